//! Tests of the parser, through its public function. The expected types and layouts are clang's.

mod declarations;
mod errors;
mod expressions;
mod properties;
mod shapes;

use std::path::Path;

use clkit_source::Disk;

use crate::tree::*;
use crate::{Error, Input, Span, Tokens, parse, preprocess};

fn tokens(text: &str, version: &str) -> Tokens {
    let folder = Path::new("/nowhere");
    let input = Input { name: "k.cl", text, options: "", headers: &[], folder, files: &Disk };
    let mut device = [("__OPENCL_C_VERSION__", version), ("cl_khr_fp64", "1")];
    preprocess(&input, 8, &mut device).unwrap()
}

fn try_read(text: &str) -> Result<Unit, Error> {
    parse(tokens(text, "120"))
}

#[track_caller]
fn read(text: &str) -> Unit {
    try_read(text).unwrap()
}

/// The tokens of a span, with blanks between them.
fn text(unit: &Unit, span: Span) -> String {
    Vec::from_iter(unit.tokens.list[span.range()].iter().map(|it| &*it.text)).join(" ")
}

/// The statements of the last function that has a body.
#[track_caller]
fn statements(unit: &Unit) -> Vec<&Statement> {
    let body = unit.functions.iter().rev().find_map(|function| function.body.as_ref());
    body.unwrap().as_ref().unwrap().children()
}

/// Puts each expression in a function after `declarations`, and compares what `show` says of it.
#[track_caller]
fn check_in(
    version: &str,
    declarations: &str,
    cases: &[(&str, &str)],
    show: impl Fn(&Unit, &Expr) -> String,
) {
    let (outside, inside) = declarations.split_once('@').unwrap_or(("", declarations));
    let found = cases.iter().map(|(expression, _)| {
        let source = format!("{outside}\nvoid test() {{ {inside}\n{expression}; }}");
        let unit = parse(tokens(&source, version)).unwrap();
        let last = statements(&unit).pop().unwrap();
        (*expression, show(&unit, last.expressions()[0]))
    });
    let wrong = found.zip(cases).filter(|((_, found), (_, expected))| found != expected);
    assert_eq!(wrong.map(|(found, _)| found).collect::<Vec<_>>(), []);
}

/// Checks types in OpenCL C 1.2. What is before an `@` in `declarations` is outside the function.
#[track_caller]
fn check_types(declarations: &str, cases: &[(&str, &str)]) {
    check_in("120", declarations, cases, |unit, it| unit.describe(&it.ty));
}

#[track_caller]
fn check_values(declarations: &str, cases: &[(&str, &str)]) {
    check_in("120", declarations, cases, |unit, it| {
        unit.constant(it).map_or("?".to_owned(), |value| value.to_string())
    });
}
