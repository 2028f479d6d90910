//! Writes `include/clkit.h`, from the frame in `header.h` and the declarations in this crate.

use super::{blas, contexts, map, reduce, scan, sort, transfer, types};

const WIDTH: usize = 100;

/// A function, a struct or a set of constants.
pub(super) struct Item {
    pub doc: &'static [&'static str],
    pub name: &'static str,
    /// The names, each with its Rust type or its value.
    pub parts: &'static [(&'static str, &'static str)],
}

const PRODUCTS: &str = "Matrices
 *
 * If beta is 0, the output is not read. If alpha is 0, the inputs are not read, but
 * they must still be buffers that hold their matrices.";
const REDUCTIONS: &str = "Reductions
 *
 * A reduction of a vector writes one element to `results`. An array has the `ndim` sizes in `shape`.
 * It is contiguous, and its last axis changes fastest. Its results have its shape without `axis`.
 * A matrix may have gaps. Its axis 0 gives a result for each column, and axis 1 for each row.";

fn header() -> String {
    let mut blocks = vec![heading("Types")];
    blocks.extend(
        [types::CONSTANTS, blas::CONSTANTS, map::CONSTANTS].into_iter().flatten().map(constants),
    );
    blocks.push(structure(&map::STRUCTURE));
    for (title, functions) in [
        (PRODUCTS, blas::FUNCTIONS),
        ("Maps", map::FUNCTIONS),
        (REDUCTIONS, reduce::FUNCTIONS),
        ("Scans, compaction and histograms", scan::FUNCTIONS),
        ("Sorts", sort::FUNCTIONS),
        ("Contexts, queues and buffers", contexts::FUNCTIONS),
        ("Transfers", transfer::FUNCTIONS),
    ] {
        blocks.push(heading(title));
        blocks.extend(functions.iter().map(function));
    }
    include_str!("header.h")
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@MAJOR@", env!("CARGO_PKG_VERSION_MAJOR"))
        .replace("@MINOR@", env!("CARGO_PKG_VERSION_MINOR"))
        .replace("@ITEMS@", &blocks.join("\n"))
}

fn heading(title: &str) -> String {
    format!("/*\n * {title}\n */\n")
}

fn comment(item: &Item) -> String {
    let lines = item.doc.iter().map(|line| line.strip_prefix(' ').unwrap_or(line));
    format!("/* {} */\n", Vec::from_iter(lines).join("\n * ")).replace(" \n", "\n")
}

fn constants(item: &Item) -> String {
    let values = item.parts.iter().map(|(name, value)| format!("#define {name} {value}\n"));
    format!("{}typedef cl_int {};\n{}", comment(item), item.name, String::from_iter(values))
}

fn structure(item: &Item) -> String {
    let fields = item.parts.iter().map(|part| format!("    {};\n", variable(part)));
    let (name, fields) = (item.name, String::from_iter(fields));
    format!("{}typedef struct {name} {{\n{fields}}} {name};\n", comment(item))
}

fn function(item: &Item) -> String {
    let mut lines = vec![format!("cl_int {}(", item.name)];
    for parameter in item.parts.iter().map(variable) {
        // The wait list starts a line of its own.
        let line = lines.last_mut().unwrap();
        if line.len() + parameter.len() + 2 > WIDTH || parameter.ends_with("in_wait_list") {
            line.pop();
            lines.push(format!("    {parameter}, "));
        } else {
            *line += &format!("{parameter}, ");
        }
    }
    format!("{}{});\n", comment(item), lines.join("\n").trim_end_matches(", "))
}

fn variable(&(name, rust): &(&str, &str)) -> String {
    let c = |rust| match rust {
        "usize" => "size_t",
        "isize" => "ptrdiff_t",
        "f32" => "float",
        "f64" => "double",
        "c_char" => "char",
        "c_void" => "void",
        same => same,
    };
    // `stringify!` may put a space after the star.
    match rust.trim_start_matches(['*', ' ']).split_once(' ') {
        Some(("const", target)) => format!("const {} *{name}", c(target)),
        Some(("mut", target)) => format!("{} *{name}", c(target)),
        _ => format!("{} {name}", c(rust)),
    }
}

#[test]
fn the_header_is_current() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/clkit.h");
        return std::fs::write(path, header()).unwrap();
    }
    let is_current = include_str!("../include/clkit.h") == header();
    assert!(is_current, "run: UPDATE_DOCS=1 cargo test -p clkit-c --lib");
}
