use super::*;
use crate::{Excerpt, Span};

fn marked(Excerpt { file, line, text, part }: Excerpt) -> String {
    format!("{file}:{line}: {}«{}»{}", &text[..part.start], &text[part.clone()], &text[part.end..])
}

fn place(text: &str, start: u32, end: u32) -> String {
    marked(run(&input(text, "")).unwrap().excerpt(Span { start, end }))
}

#[test]
fn a_span_is_shown_in_its_first_line() {
    assert_eq!(place("\n/* é */ a = b[1];", 2, 6), "k.cl:2: /* é */ a = «b[1]»;");
    assert_eq!(place("a = b +  \n c;", 2, 5), "k.cl:1: a = «b +»  ");
    assert_eq!(place("a \\\n??(b??) lo\\\nng", 1, 4), "k.cl:2: «??(b??)» lo\\");
    assert_eq!(place("a \\\n??(b??) lo\\\nng", 4, 5), "k.cl:2: ??(b??) «lo»\\");
    assert_eq!(place("a \\\\\nb", 1, 2), "k.cl:1: a «\\»\\");
    assert_eq!(place(" #pragma unroll // why", 0, 1), "k.cl:1:  «#pragma unroll» // why");
}

#[test]
fn any_span_has_a_place() {
    assert_eq!(place("a b c", 1, 1), "k.cl:1: a «b» c");
    assert_eq!(place("a b c", 3, 4), "k.cl:1: a b «c»");
    assert_eq!(place("", 0, 1), ":0: «»");
}

#[test]
fn an_argument_is_shown_where_it_is_written_and_a_body_at_its_use() {
    let text = "#define AT(a, i) a[i]\n#define GET(i) AT(p, i)\nx = GET(n + 1);";
    assert_eq!(place(text, 4, 7), "k.cl:3: x = GET(«n + 1»);");
    assert_eq!(place(text, 2, 3), "k.cl:3: x = «GET(n + 1)»;");
    assert_eq!(place(text, 0, 5), "k.cl:3: «x = GET(n + 1)»;");
    assert_eq!(
        place("#define N 4\n#define SWAP(a, b) b a\nSWAP(x, N)", 0, 2),
        "k.cl:3: SWAP(«x, N»)"
    );
    assert_eq!(place("#define F(x) -x\n#define G F\ny G(1) z", 1, 2), "k.cl:3: y «G(1)» z");
}

#[test]
fn the_chain_of_macros_starts_with_the_innermost() {
    let tokens = run(&input("#define GET(i) 1 + AT(p, i)\nGET(n)", "-DAT(a,i)=a[i]")).unwrap();
    let chain = |index| {
        Vec::from_iter(
            tokens
                .macro_chain(index)
                .into_iter()
                .map(|(name, it)| format!("{name} {}", marked(it))),
        )
    };
    assert_eq!(
        chain(3),
        [
            "AT <command line>:1: #define AT(a,i) a«[»i]",
            "GET k.cl:1: #define GET(i) 1 + «AT(p, i)»"
        ]
    );
    assert_eq!(chain(4), [""; 0]);
}

#[test]
fn places_follow_line_directives() {
    let text = "a\n#line 10 \"C:\\\\k \\\"1\\\".cl\"\n\nb\n#if 0\n#line 1\n#endif\nc";
    assert_eq!(place(text, 0, 3), "k.cl:1: «a»");
    assert_eq!(place(text, 1, 2), "C:\\k \"1\".cl:11: «b»");
    assert_eq!(place(text, 2, 3), "C:\\k \"1\".cl:15: «c»");
}
