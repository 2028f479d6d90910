use super::*;

/// The result on the 1 MB of stack that Windows gives a main thread.
fn on_small_stack(text: String, header: &str) -> String {
    let headers = [("a.h".into(), header.into())];
    let work = move || shown(run(&Input { headers: &headers, ..input(&text, "") }));
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap()
}

fn nested(open: &str, depth: usize) -> String {
    format!("{}1{}", open.repeat(depth), ")".repeat(depth))
}

#[test]
fn deep_nesting_is_refused() {
    let arguments = |depth| on_small_stack(format!("#define F(x) x\n{}", nested("F(", depth)), "");
    assert_eq!(arguments(128), "1");
    assert_eq!(arguments(1000), "k.cl:2: more than 128 levels of macro arguments");
    let condition = |depth| on_small_stack(format!("#if {}\nyes\n#endif", nested("(", depth)), "");
    assert_eq!(condition(255), "yes");
    assert_eq!(condition(1000), "k.cl:1: more than 256 levels of nesting in `#if`");
}

#[test]
fn long_chains_need_no_stack() {
    let chain =
        String::from_iter((0..10_000).map(|it| format!("#if 1\n#define M{it} M{}\n", it + 1)));
    assert_eq!(on_small_stack(chain + &"#endif\n".repeat(10_000) + "M0", ""), "M10000");
}

#[test]
fn includes_that_never_end_are_refused() {
    let include = "#include <a.h>\n";
    assert_eq!(on_small_stack(include.into(), include), "a.h:1: more than 200 levels of includes");
    let tree = format!("#if __INCLUDE_LEVEL__ < 50\n{include}{include}#endif");
    assert!(on_small_stack(include.into(), &tree).ends_with("more than 50000 includes"));
}

#[test]
fn an_explosion_of_tokens_or_of_bytes_is_refused() {
    for body in [&"x ".repeat(100), "JOIN(x)", "QUOTE(x x)"] {
        let text = format!(
            "#define JOIN(x) x##x\n#define QUOTE(x) #x\n#define F(x) {body}\n{}",
            nested("F(", 60)
        );
        assert_eq!(on_small_stack(text, ""), "k.cl:4: more than 10000000 steps of preprocessing");
    }
}
