use super::check;

#[test]
fn conditions_have_the_arithmetic_of_c() {
    for condition in [
        "1 + 2 * 3 - 8 / 2 % 3 == 6",
        "(1 << 4 | 3 & ~1 ^ 8) == 26",
        "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "-1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0",
        "0x1F == 31 && 017 == 15 && 0b101 == 5 && 1UL == 1",
        "0xFFFFFFFFFFFFFFFF + 1 != 0",
        r"'a' == 97 && '\n' == 10 && '\377' == -1 && '\x41' == 'A' && '\'' == 39 && 'ab' == 0x6162",
        "(0 ? 1 : 0 ? 2 : 3) == 3 && (1, 2) == 2",
        "(1 || 1 / 0) && !(0 && 1 % 0) && (1 ? 1 : 1 / 0)",
        "true && !false && !unknown",
        "defined N && defined(N) && !defined unknown && HAS_N && N == 4",
    ] {
        let text = format!(
            "#define N 4\n#define HAS_N defined(N)\n#if {condition}\nyes\n#endif\n#if !({condition})\nno\n#endif"
        );
        check(&text, "yes");
    }
}

#[test]
fn only_the_first_true_branch_is_kept() {
    check("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
    check("#ifdef A\na\n#elifndef B\nb\n#endif B", "b");
    check("#if 0\n#if 1\na\n#else\nb\n#endif\n#else\nc\n#endif", "c");
}

#[test]
fn a_skipped_group_may_hold_anything() {
    check(
        "#if 0\nit's @ \"open\n#nonsense\n#if ((\n#error\n#endif\n#include <none>\n/*\n#else\n*/\n#endif\nx",
        "x",
    );
}

#[test]
fn a_bad_condition_is_an_error() {
    check("#if 1 / 0\n#endif", "k.cl:1: expected a divisor, found `0`");
    check("#if 1.5\n#endif", "k.cl:1: expected an integer, found `1.5`");
    check("#if F(1)\n#endif", "k.cl:1: expected an operator, found `(`");
    check("#if\n#endif", "k.cl:1: expected a value, found `the end`");
    check("\n#if 1\nx", "k.cl:2: expected `#endif`, found `the end`");
    check("#if 1\n#else\n#else\n#endif", "k.cl:3: expected `#endif`, found `else`");
    check("#endif", "k.cl:1: expected an `#if` before this line, found `endif`");
}
