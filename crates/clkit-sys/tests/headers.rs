//! Holds the declarations against the system's OpenCL headers, by having a C compiler compare them.
#![cfg(target_os = "linux")]

use std::fmt::Write;
use std::process::Command;

use clkit_sys::{FUNCTIONS, Function, Release};

/// Newer than the headers of the distributions that we test on.
const UNRELEASED: Release = (3, 1);

const CALLBACKS: &str = "
    typedef void (*ErrorCallback)(const char *, const void *, size_t, void *);
    typedef void (*ContextCallback)(cl_context, void *);
    typedef void (*MemoryCallback)(cl_mem, void *);
    typedef void (*ProgramCallback)(cl_program, void *);
    typedef void (*EventCallback)(cl_event, cl_int, void *);
    typedef void (*NativeKernel)(void *);
    typedef void (*SvmFreeCallback)(cl_command_queue, cl_uint, void **, void *);
";

fn c_type(rust: &str) -> String {
    match rust.split_once(' ') {
        Some(("*const", pointee)) => format!("{} const *", c_type(pointee)),
        Some(("*mut", pointee)) => format!("{} *", c_type(pointee)),
        _ => match rust {
            "()" | "c_void" => "void",
            "c_char" => "char",
            "c_uchar" => "unsigned char",
            "usize" => "size_t",
            other => other,
        }
        .to_owned(),
    }
}

/// Runs the C compiler over `body` after the headers for `target`; gives its output and complaints.
fn compile(target: Release, flags: &[&str], body: &str) -> (String, String) {
    let source = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    std::fs::write(&source, format!("#include <stddef.h>\n#include <CL/cl.h>\n{body}")).unwrap();
    let output = Command::new("cc")
        .arg(format!("-DCL_TARGET_OPENCL_VERSION={}{}0", target.0, target.1))
        .args(flags)
        .arg(source.path())
        .output()
        .unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn signatures_and_slots_match() {
    let mut body = format!("#include <CL/cl_icd.h>\n{CALLBACKS}");
    for Function { name, slot, parameters, returns, .. } in
        FUNCTIONS.iter().filter(|function| function.since < UNRELEASED)
    {
        let types: Vec<_> = parameters.iter().map(|(_, rust)| c_type(rust)).collect();
        let types = if types.is_empty() { "void".to_owned() } else { types.join(", ") };
        let returns = c_type(returns);
        writeln!(
            body,
            "_Static_assert(__builtin_types_compatible_p(__typeof__({name}), {returns}({types})), \
             \"signature of {name}\");\n\
             _Static_assert(offsetof(cl_icd_dispatch, {name}) == {slot} * sizeof(void *), \
             \"slot of {name}\");"
        )
        .unwrap();
    }
    let flags = ["-fsyntax-only", "-w", "-DCL_USE_DEPRECATED_OPENCL_1_0_APIS"];
    assert_eq!(compile((3, 0), &flags, &body).1, "");
}

#[test]
fn each_release_has_exactly_the_declared_functions() {
    for release in [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 0)] {
        let (header, _) = compile(release, &["-E", "-DCL_USE_DEPRECATED_OPENCL_1_0_APIS"], "");
        let mut theirs: Vec<_> = header
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| {
                word.strip_prefix("cl").is_some_and(|rest| rest.starts_with(char::is_uppercase))
            })
            .collect();
        let mut ours: Vec<_> =
            FUNCTIONS.iter().filter(|f| f.since <= release).map(|f| f.name).collect();
        theirs.sort_unstable();
        ours.sort_unstable();
        assert_eq!(ours, theirs, "OpenCL {release:?}");
    }
}

#[test]
fn deprecations_match() {
    let uses: String = FUNCTIONS
        .iter()
        .filter(|function| function.since < UNRELEASED)
        .map(|function| format!("void *use_{0} = {0};\n", function.name))
        .collect();
    // The headers warn of a function unless the program targets a release before its deprecation.
    // Those deprecated in 1.1 are hidden altogether, which is a complaint too.
    for release in [(1, 2), (2, 0), (2, 2), (3, 0)] {
        let (_, complaints) = compile(release, &["-fsyntax-only"], &uses);
        for function in FUNCTIONS.iter().filter(|function| function.since <= release) {
            let deprecated = function.deprecated.is_some_and(|since| since <= release);
            let named = complaints.contains(&format!("use_{} =", function.name));
            assert_eq!(named, deprecated, "{} in OpenCL {release:?}", function.name);
        }
    }
}
