//! The shape of the tree, and its spans.

use super::*;

/// The tokens of an expression, with `‹` and `›` around each child that has children.
fn marked(unit: &Unit, expression: &Expr) -> String {
    let (mut shown, mut start) = (String::new(), expression.span.start);
    for child in expression.children().filter(|child| child.children().next().is_some()) {
        shown += &text(unit, Span { start, end: child.span.start });
        shown += &format!("‹{}›", marked(unit, child));
        start = child.span.end;
    }
    (shown + &text(unit, Span { start, ..expression.span })).replace(' ', "")
}

/// The tokens of each statement at any depth in a body.
fn spans(body: &str) -> Vec<String> {
    let unit = read(&format!("void f(int a, int b) {{\n{body}\n}}"));
    let all = statements(&unit).into_iter().flat_map(Statement::descendants);
    all.map(|it| text(&unit, it.span)).collect()
}

#[test]
fn operators_nest_by_precedence_and_parentheses_belong_to_the_parent() {
    let declarations = "int a, b, *p; struct S { int x; } s;";
    check_in(
        "120",
        declarations,
        &[
            ("a - b - a * b", "‹a-b›-‹a*b›"),
            ("a || b && a | b ^ a & b", "a||‹b&&‹a|‹b^‹a&b››››"),
            ("a == b < a << b + a", "a==‹b<‹a<<‹b+a›››"),
            ("a = b >>= a ? b : a ? 1 : 2", "a=‹b>>=‹a?b:‹a?1:2›››"),
            ("((a + b))", "a+b"),
            ("((a + b)) * (a)", "((‹a+b›))*(a)"),
            ("(p + 1)[a]++", "‹(‹p+1›)[a]›++"),
            ("-(int)*p++", "-‹(int)‹*‹p++›››"),
            ("(int2)(-a, b).x", "‹(int2)(‹-a›,b)›.x"),
            ("(struct S){.x = -a}.x", "‹(structS)‹{.x=‹-a›}››.x"),
            ("sizeof(a + b) + sizeof a", "sizeof(a+b)+sizeofa"),
        ],
        marked,
    );
}

#[test]
fn a_loop_keeps_its_hints_and_other_directives_stand_alone() {
    let body =
        "#pragma OPENCL FP_CONTRACT ON\n#pragma unroll\nwhile (a)\n#pragma x\n a\n#pragma y\n++;
        __attribute__((opencl_unroll_hint)) for (;;) {\n#pragma z\n}";
    assert_eq!(
        spans(body),
        [
            "#pragma OPENCL FP_CONTRACT ON",
            "#pragma unroll while ( a ) #pragma x a #pragma y ++ ;",
            "#pragma x a #pragma y ++ ;",
            "__attribute__ ( ( opencl_unroll_hint ) ) for ( ; ; ) { #pragma z }",
            "{ #pragma z }",
            "#pragma z",
        ]
    );
}

#[test]
fn statements_have_their_parts() {
    assert_eq!(
        spans("if (a) if (b) ; else return;"),
        ["if ( a ) if ( b ) ; else return ;", "if ( b ) ; else return ;", ";", "return ;"]
    );
    assert_eq!(
        spans("for (int i; i; ) break;"),
        ["for ( int i ; i ; ) break ;", "int i ;", "break ;"]
    );
    assert_eq!(
        spans("case 1 ? 2 : 3: x: goto x;"),
        ["case 1 ? 2 : 3 : x : goto x ;", "x : goto x ;", "goto x ;"]
    );
}

#[test]
fn a_name_means_its_innermost_declaration() {
    let unit = read("typedef int T; void f(int a) { for (T a;;) { T T = a; T * a; } T b = a; }");
    let uses = statements(&unit).into_iter().flat_map(Statement::all_expressions);
    let ids = uses.filter_map(|it| match it.kind {
        ExprKind::Variable(id) => Some(id.0),
        _ => None,
    });
    assert_eq!(Vec::from_iter(ids), [1, 2, 1, 0]);
}

#[test]
fn assembly_has_its_operands() {
    let unit = read(
        r#"void f(int a) { asm volatile("x" : [o] "=r"(a) : "r"(a + 1), "n"(2) : "memory"); }"#,
    );
    let StatementKind::Assembly { outputs, inputs, changes_memory } = &statements(&unit)[0].kind
    else {
        panic!()
    };
    let texts = |list: &[Expr]| Vec::from_iter(list.iter().map(|it| text(&unit, it.span)));
    assert_eq!(texts(outputs), ["a"]);
    assert_eq!(texts(inputs), ["a + 1", "2"]);
    assert!(changes_memory);
}
