use super::check;

#[test]
fn lines_are_joined_before_tokens_are_made() {
    check("fl\\\noat x = 1.\\  \n5e+3f; // gone \\\nalso gone\ny", "float x = 1.5e+3f ; y");
    check("a/**/b /\\\n* c *\\\n/ \"/* d */\" '\"' '\\''", "a b \"/* d */\" '\"' '\\''");
    check("\u{feff}#define A \\\r\n 1\r\nA\rA\u{a0}größe", "1 1 größe");
    check("a+++++b>>=1..2 ...0x1p-3 L'x'", "a ++ ++ + b >>= 1..2 ... 0x1p-3 L'x'");
}

#[test]
fn digraphs_and_trigraphs_get_their_usual_spelling() {
    check("%:define C(a, b) a %:%: b\n<% x<:C(1, 2):> %>", "{ x [ 12 ] }");
    check("??=define A 1 ??/\n ??! 2\nx??(A??) ? ?:", "x [ 1 | 2 ] ? ? :");
}

#[test]
fn only_a_hash_that_starts_a_line_is_a_directive() {
    check("/* a\n*/ # /* b\n*/ define A 1\n#\nA # define", "1 # define");
    check("#define H #\nH define A 1\nA", "# define A 1 A");
}

#[test]
fn a_macro_with_parameters_needs_parentheses() {
    check(
        "#define F(x) [x]\n#define G (x)\nF + F\n(1) F((a, b)) F() G",
        "F + [ 1 ] [ ( a , b ) ] [ ] ( x )",
    );
    check("#define F() 1\n#define OPEN (\nF( ) F OPEN )", "1 F ( )");
    check("#define F(x) x\nF(\n#ifdef F\nyes\n#else\nno\n#endif\n)", "yes");
}

#[test]
fn a_macro_does_not_expand_inside_itself() {
    check("#define n n + 1\n#define ID(x) x\nID(ID(n))", "n + 1");
    check("#define A a B\n#define B b A\nA B", "a b A b a B");
    check("#define ID(x) x\nID(ID)(1)", "ID ( 1 )");
    check("#define ID(x) x\n#define A ID(A\nA)", "A");
}

#[test]
fn an_expansion_may_take_its_arguments_from_the_text_after_it() {
    check("#define UP(x) x DOWN\n#define DOWN(x) x UP\nUP(1)(2)(3)", "1 2 3 DOWN");
    check(
        "#define NONE\n#define LATER(f) f NONE\n#define ID(x) x\n#define ONE() 1\nLATER(ONE)() ID(LATER(ONE)())",
        "ONE ( ) 1",
    );
}

#[test]
fn a_hash_makes_a_string() {
    let macros = "#define Q(x) #x\n#define X(x) Q(x)\n#define N 4\n#define NONE\n";
    check(&format!("{macros}Q(N) X(N) Q() Q(  a  +/**/b\nc-d )"), r#""N" "4" "" "a + b c-d""#);
    check(&format!(r#"{macros}Q("a\n" '"') X(a NONE+N/b.h)"#), r#""\"a\\n\" '\"'" "a +4/b.h""#);
}

#[test]
fn two_hashes_join_tokens() {
    let macros = "#define C(a, b) a ## b\n#define X(a, b) C(a, b)\n#define N 4\n#define intN no\n";
    check(
        &format!("{macros}C(int, N) X(int, N) C(, N) C(N, ) C(,) C(<, <=) C(a b, c d)"),
        "no int4 4 4 <<= a bc d",
    );
    check("#define C(a, b, c) x a##b##c\nC(,,3) C(1,,3) C(1e,-,3)", "x 3 x 13 x 1e-3");
    check("#define C(a, b) a##b\nC(+, x)", "k.cl:2: expected one token from `##`, found `+x`");
}

#[test]
fn the_last_parameter_may_take_many_arguments() {
    check(
        "#define F(...) f(__VA_ARGS__) #__VA_ARGS__\nF(1,  2) F()",
        r#"f ( 1 , 2 ) "1, 2" f ( ) """#,
    );
    check(
        "#define F(a, rest...) f(a, ## rest)\nF(1) F(1,) F(1, 2, 3)",
        "f ( 1 ) f ( 1 , ) f ( 1 , 2 , 3 )",
    );
    check(
        "#define NONE\n#define F(a, ...) a __VA_OPT__(+ g(__VA_ARGS__));\nF(1) F(1, NONE) F(1, 2)",
        "1 ; 1 ; 1 + g ( 2 ) ;",
    );
}

#[test]
fn built_in_macros_follow_the_text() {
    check("#define L __LINE__\n__FILE__ L\n\\\nL __COUNTER__ __COUNTER__", "\"k.cl\" 2 4 0 1");
    check("#line 40 \"a\\\\b.cl\"\n__FILE__ __LINE__\n# 7\n__LINE__", "\"a\\\\b.cl\" 40 7");
    check("#define TWICE(x) x x\n#define DROP(x)\nDROP(__COUNTER__) TWICE(__COUNTER__)", "0 0");
}

#[test]
fn a_pragma_is_one_token() {
    check("#define N 4\n#pragma unroll N/2 // why\nfor", "#pragma unroll 4/2 for");
    check(
        "#define enable 1\n# pragma OPENCL EXTENSION all : enable",
        "#pragma OPENCL EXTENSION all : enable",
    );
    check(
        "#define N 4\n#define P(x) _Pragma(#x)\n#define ID(x) x\nID(a P(unroll N) b)",
        "a #pragma unroll 4 b",
    );
    check(
        "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA",
        "A 1",
    );
}

#[test]
fn mistakes_are_named_with_their_line() {
    check("#define F(a, b)\n\nF(1)", "k.cl:3: expected one more argument, found `)`");
    check("#define F(a)\nF(1, 2)", "k.cl:2: expected `)`, found `,`");
    check("#define F(a)\nF(1\n\n", "k.cl:2: expected `)`, found `the end`");
    check("#define F(a) #b", "k.cl:1: expected a parameter, found `b`");
    check("#define F(a, a)", "k.cl:1: expected a new name, found `a`");
    check("#define F a ##", "k.cl:1: expected a token after `##`, found `the end`");
    check("#define 1", "k.cl:1: expected the name of a macro, found `1`");
    check("#defin A", "k.cl:1: expected a directive, found `defin`");
    check("#warning go on\n#error don't  go on", "k.cl:2: #error don't  go on");
}
