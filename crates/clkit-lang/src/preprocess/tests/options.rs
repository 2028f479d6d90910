use super::*;

#[test]
fn options_define_and_remove_macros_in_order() {
    let with = |options| shown(run(&input("A B(1)", options)));
    assert_eq!(with("-DA -D B(x)=x+x"), "1 1 + 1");
    assert_eq!(with("-D A= -w -DB=a==b"), "a == b ( 1 )");
    assert_eq!(with(r#"-DA="unsigned int" -D "B=long long""#), "unsigned int long long ( 1 )");
    assert_eq!(with(r#"-DA=\"a\" -DB=1 -UB"#), "\"a\" B ( 1 )");
    assert_eq!(with(r"-DA=\ -U_Pragma\ -DB=b"), r"\ b ( 1 )");
    assert_eq!(with("-D"), "expected complete build options, found `-D`");
    assert_eq!(with("-D1"), "<command line>:1: expected the name of a macro, found `1`");
    assert_eq!(with("-cl-std=CLC++2021"), "clkit cannot read C++");
}

#[test]
fn the_language_follows_the_options_and_the_device() {
    fn language(options: &str, mut device: impl DeviceMacros) -> (u32, bool, bool) {
        let it = preprocess(&input("", options), 4, &mut device).unwrap().language;
        assert_eq!(it.pointer_size, 4);
        (it.version, it.has_generic_space, it.has_double_literals)
    }
    assert_eq!(language("", DEVICE), (120, false, true));
    assert_eq!(language("-cl-single-precision-constant -cl-std=CL2.0", DEVICE), (200, true, false));
    assert_eq!(language("", [("__OPENCL_VERSION__", "110")]), (110, false, false));
    assert_eq!(language("", [("__OPENCL_C_VERSION__", "300")]), (300, false, false));
    assert_eq!(
        language("-cl-std=CL3.0", [("__opencl_c_generic_address_space", "1")]),
        (300, true, false)
    );
}

#[test]
fn a_preprocessed_text_keeps_only_the_compilers_options() {
    let options = r#"-D A="1 2" -cl-std=CL2.0 -UB -I "my inc" -Werror -include a.h -Ix -w"#;
    assert_eq!(options_without_macros(options), "-cl-std=CL2.0 -w");
}
