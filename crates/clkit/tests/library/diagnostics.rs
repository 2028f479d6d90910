//! Errors and warnings point to the user's own files and lines, on every driver.

use std::fs;

use clkit::{Context, Diagnostic, Result, Severity};
use clkit_testing::{
    OCLGRIND, assert_mentions, device_of, in_own_process, is_own_process, on_each_driver,
    own_process,
};

use crate::{is_on, run};

fn place(diagnostic: &Diagnostic) -> (&str, usize, usize) {
    (diagnostic.file(), diagnostic.line().unwrap(), diagnostic.column().unwrap())
}

#[test]
fn an_error_in_a_macro_has_its_use_and_its_definition() {
    on_each_driver(|context| {
        let builder = context
            .program_builder()
            .define("UNUSED", 1)
            .header("outer.h", "// 一\n#include \"inner.h\"\n")
            .header("inner.h", "\n#define NEXT(x) /* 二 */ (x + step_size)\n");
        let line = "\t/* 三 */ *o = NEXT(1);";
        let source = format!("#include \"outer.h\"\nkernel void k(global int *o) {{\n{line}\n}}");
        let error = builder.build(&source).unwrap_err();
        let [cause, note] = error.diagnostics() else { panic!("{:#?}", error.diagnostics()) };
        assert_eq!((cause.severity(), place(cause)), (Severity::Error, ("<source>", 3, 15)));
        assert_eq!(cause.source_line(), Some(line));
        assert_mentions(cause.message(), &["step_size"]);
        assert_eq!((note.severity(), place(note)), (Severity::Note, ("inner.h", 2, 30)));
        Ok(())
    });
}

#[test]
fn an_undefined_function_is_shown_where_it_is_called() {
    on_each_driver(|context| {
        let source = "int absent(int x);\nkernel void k(global int *o) {\n    *o = absent(*o);\n}";
        let error = crate::kernel(context, source).unwrap_err();
        let places: Vec<_> = error.diagnostics().iter().map(place).collect();
        assert_eq!(places, [("<source>", 3, 10)], "{error}");
        assert_mentions(error, &["absent"]);
        Ok(())
    });
}

#[test]
fn a_program_that_built_has_its_warnings() {
    on_each_driver(|context| {
        // The name is new each time, because PoCL reuses the log of code that it has already built.
        let source = format!("\n#warning mind this\nkernel void k{}() {{}}", fastrand::u64(..));
        let program = context.build(&source)?;
        let warnings = program.diagnostics(context.device())?;
        let found: Vec<_> = warnings.iter().map(|it| (it.severity(), place(it))).collect();
        // rusticl keeps no log of a build that works.
        let expected = [(Severity::Warning, ("<source>", 2, 2))];
        assert_eq!(found, expected[..usize::from(!is_on(context, "rusticl"))]);
        Ok(())
    });
}

#[test]
fn oclgrinds_reports_are_located() -> Result<()> {
    const FOLDER: &str = "CLKIT_TEST_FOLDER";
    let context = Context::new(&device_of(OCLGRIND))?;
    if is_own_process() {
        let folder = std::path::PathBuf::from(std::env::var_os(FOLDER).unwrap());
        let kernel = context.build_file(folder.join("main.cl"))?.kernel("k")?;
        let queue = context.queue()?;
        run(&queue, &kernel, (&context.buffer::<i32>(1)?,))?;
        return queue.finish();
    }
    let folder = tempfile::tempdir().unwrap();
    let [main, header] = ["main.cl", "inc/x.h"].map(|name| folder.path().join(name));
    fs::create_dir(header.parent().unwrap()).unwrap();
    fs::write(&header, "\n\nvoid second(global int *o) {\n  /* 中 */ o[2] = 2;\n}\n").unwrap();
    let text = "void first(global int *o) { o[1] = 1; }\n#include \"inc/x.h\"\n\
                kernel void k(global int *o) {\n  first(o); second(o);\n  o[3] = 3;\n}\n";
    fs::write(&main, text).unwrap();

    // Oclgrind reports on standard error, with paths that start from the current folder.
    let mut command = own_process(&[], "diagnostics::oclgrinds_reports_are_located");
    let printed = in_own_process(command.env(FOLDER, folder.path()).current_dir(&folder));
    let report = context.build_file(&main)?.locate(&printed);
    assert_mentions(
        report,
        &[
            &format!("At line 1 (column 34) of {}:\n\t  void first(", main.display()),
            &format!("At line 4 (column 16) of {}:\n\t  /* 中 */ o[2] = 2;\n", header.display()),
            &format!("At line 5 (column 8) of {}:\n\t  o[3] = 3;\n", main.display()),
        ],
    );
    Ok(())
}

#[test]
fn a_build_that_the_proxy_refuses_with_parameter_names_is_made_without_them() -> Result<()> {
    let proxy = clkit_testing::Proxy::new(&["NO_ARG_INFO"]);
    let program = clkit::Context::new(&proxy.device())?.build("kernel void empty() {}")?;
    assert_eq!(program.kernel_names()?, ["empty"]);
    Ok(())
}
