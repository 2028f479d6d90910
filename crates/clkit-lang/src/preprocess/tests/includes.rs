use super::*;

/// Preprocesses `text` in a folder that has `files`.
fn among(files: &[(&str, &[u8])], headers: &[(&str, &str)], text: &str, options: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let headers = Vec::from_iter(headers.iter().map(|&(name, text)| (name.into(), text.into())));
    shown(run(&Input { headers: &headers, folder: folder.path(), ..input(text, options) }))
}

#[test]
fn a_quoted_name_is_looked_for_beside_its_includer_first() {
    let files: [(_, &[u8]); 3] = [
        ("lib/a.h", b"#include \"b.h\"\n#include <b.h>"),
        ("lib/b.h", b"beside"),
        ("my inc/b.h", b"searched"),
    ];
    assert_eq!(among(&files, &[], "#include \"lib/a.h\"", "-I \"my inc\""), "beside searched");
}

#[test]
fn headers_in_memory_come_before_folders() {
    let headers = [("lib/a.h", "#include \"b.h\"\n__INCLUDE_LEVEL__"), ("lib/b.h", "b")];
    assert_eq!(among(&[("inc/lib/a.h", b"disk")], &headers, "#include <lib/a.h>", "-Iinc"), "b 1");
}

#[test]
fn macros_may_name_the_file() {
    let text =
        "#define Q(x) #x\n#define X(x) Q(x)\n#include X(DIR/a.h)\n#define H <DIR/a.h>\n#include H";
    assert_eq!(among(&[("inc/a.h", b"a")], &[], text, "-DDIR=inc"), "a a");
}

#[test]
fn pragma_once_knows_a_file_by_any_name() {
    let text = "#include \"inc/a.h\"\n#include \"inc/../inc/a.h\"";
    assert_eq!(among(&[("inc/a.h", b"#pragma once\na")], &[], text, ""), "a");
}

#[test]
fn include_next_goes_on_in_later_folders() {
    let files: [(_, &[u8]); 2] = [("1/a.h", b"one\n#include_next <a.h>"), ("2/a.h", b"two")];
    assert_eq!(among(&files, &[], "#include <a.h>", "-I1 -I2"), "one two");
}

#[test]
fn has_include_looks_for_the_file() {
    let text =
        "#if defined __has_include && __has_include(<a.h>) && !__has_include(\"b.h\")\nyes\n#endif";
    assert_eq!(among(&[("a.h", b"")], &[], text, ""), "yes");
}

#[test]
fn an_option_includes_a_file_after_all_definitions() {
    assert_eq!(among(&[("a.h", b"\xFF\xFEN\0\r\0\n\0")], &[], "x", "-include a.h -DN=1"), "1 x");
}

#[test]
fn an_error_names_the_file_that_has_it() {
    let headers = [("a.h", "\n#include \"none.h\""), ("open.h", "#if 1")];
    assert_eq!(
        among(&[], &headers, "#include <a.h>", ""),
        "a.h:2: cannot read the included file `none.h`"
    );
    assert_eq!(
        among(&[], &headers, "#include <open.h>\n#endif", ""),
        "open.h:1: expected `#endif`, found `the end`"
    );
}
