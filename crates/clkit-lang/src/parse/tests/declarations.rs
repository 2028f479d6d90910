//! Declarators, address spaces, layouts and initializers.

use super::*;

#[test]
fn declarators_apply_from_the_name_outwards() {
    let declarations = "typedef int Row[3]; typedef float V __attribute__((ext_vector_type(4)));
        typedef int W __attribute__((vector_size(8))); typedef unsigned int uint; @
        int *a[2], (*b)[2], c[2][3], *const *volatile d; long unsigned const e; const Row r;
        V v; W w; __typeof__(b) t; __typeof__(*r + 1u) u; short Row;";
    check_types(
        declarations,
        &[
            ("a", "int *[2]"),
            ("b", "int (*)[2]"),
            ("c", "int[2][3]"),
            ("d", "int *const *volatile"),
            ("e", "const ulong"),
            ("r[0]", "const int"),
            ("v + v", "float4"),
            ("w + w", "int2"),
            ("t", "int (*)[2]"),
            ("u", "uint"),
            ("Row", "short"),
        ],
    );
}

#[test]
fn an_enum_is_the_integer_that_holds_its_values() {
    let declarations = "enum { A } a; enum { B = -1 } b; enum { C = 1L << 32, D = 0 } c;
        enum __attribute__((packed)) { E = 200 } e; enum { F = VENDOR } f;";
    check_types(
        declarations,
        &[
            ("a", "uint"),
            ("A", "int"),
            ("b", "int"),
            ("c", "ulong"),
            ("C", "ulong"),
            ("D", "int"),
            ("e", "uchar"),
            ("f", "?"),
        ],
    );
}

#[test]
fn a_vendors_type_is_unknown_but_not_fatal() {
    let declarations = "vendor_t f(global vendor_t *p, vendor_t); @
        vendor_t a; vendor_t *b = 0; int i;";
    check_types(
        declarations,
        &[
            ("a.x", "?"),
            ("b", "vendor_t *"),
            ("(vendor_t)-i", "vendor_t"),
            ("(Vendor)i", "Vendor"),
            ("(Vendor **)b", "Vendor **"),
            ("(VENDOR) - i", "?"),
        ],
    );
}

#[test]
fn the_default_space_depends_on_the_version() {
    let source = "typedef local int L; int a; const sampler_t b = 0;
        void f(int *c, int d[], L *e) { int g; static int h; int *i[1]; }";
    let spaces = |version| {
        let unit = parse(tokens(source, version)).unwrap();
        let last = |ty| std::iter::successors(Some(ty), |ty: &&Type| ty.target()).last().unwrap();
        Vec::from_iter(unit.variables.iter().map(|it| last(&it.ty).space))
    };
    use Space::*;
    assert_eq!(
        spaces("120"),
        [Constant, Constant, Private, Private, Local, Private, Constant, Private]
    );
    assert_eq!(
        spaces("200"),
        [Global, Constant, Generic, Private, Local, Private, Global, Generic]
    );
}

/// The offsets, the size and the alignment of `struct S`.
fn layout(source: &str) -> Option<(Vec<u64>, u64, u64)> {
    let unit = read(&source.replace("PACKED", "__attribute__((packed))"));
    let record = unit.records.iter().find(|it| it.tag.as_deref() == Some("S")).unwrap();
    Some((record.fields.iter().map(|it| it.offset).collect(), record.size?, record.alignment))
}

#[test]
fn records_have_the_drivers_layout() {
    let check = |source, offsets: &[u64], size, alignment| {
        assert_eq!(layout(source), Some((offsets.to_vec(), size, alignment)), "{source}");
    };
    check("struct S { char c; float3 v; short s; };", &[0, 16, 32], 48, 16);
    check("union S { char c[5]; int i; };", &[0, 0], 8, 4);
    check("struct S { bool b; struct S *next; int rest[]; };", &[0, 8, 16], 16, 8);
    check("struct S { char c; union { int i; long l; }; };", &[0, 8], 16, 8);
    check("struct PACKED S { char c; int i; };", &[0, 1], 5, 1);
    check("typedef struct S { char c; int i; } PACKED T;", &[0, 1], 5, 1);
    check("typedef struct S { char c; int i; } T PACKED;", &[0, 4], 8, 4);
    check("struct S { char c; int i PACKED; _Alignas(8) char d; };", &[0, 1, 8], 16, 8);
    check("struct S { char c; } __attribute__((aligned(32)));", &[0], 32, 32);
    check("typedef int4 __attribute__((aligned(4))) V; struct S { char c; V v; };", &[0, 4], 20, 4);
    check("#pragma pack(push, 2)\nstruct S { char c; long l; };", &[0, 2], 10, 2);
    check(
        "#pragma pack(push, 2)\n#pragma pack(pop)\nstruct S { char c; long l; };",
        &[0, 8],
        16,
        8,
    );
}

#[test]
fn a_layout_that_the_driver_decides_is_unknown() {
    for source in [
        "struct S { vendor_t v; };",
        "struct S { int a[VENDOR]; };",
        "struct S { int a : 3; };",
        "struct S { long long a; };",
        "struct S { int a __attribute__((aligned)); };",
        "#pragma pack(VENDOR)\nstruct S { int a; };",
    ] {
        assert_eq!(layout(source), None, "{source}");
    }
}

#[test]
fn a_member_has_its_offset_and_the_alignment_of_its_place() {
    let declarations = "struct { char c; struct { char d; long l; }; } a;
        struct __attribute__((packed)) { char c; struct { int i, j; } s; int n[2]; } p;";
    check_in(
        "120",
        declarations,
        &[
            ("a.l", "at 16, aligned to 8"),
            ("p.s.j", "at 4, aligned to 1"),
            ("p.n", "at 9, aligned to 1"),
        ],
        |unit, it| {
            let ExprKind::Member { offset, .. } = it.kind else { panic!("{it:?}") };
            format!("at {offset}, aligned to {}", unit.alignment_of(it.ty.innermost()).unwrap())
        },
    );
}

#[test]
fn an_initializer_gives_an_array_its_length() {
    let declarations = "typedef struct { int x, y; } P; typedef struct { P p[2]; char s[4]; } Q;
        typedef union { char c[5]; int i; } U; @ P p; char s[] = \"abc\";";
    check_types(
        declarations,
        &[
            ("s", "char[4]"),
            (r#"(char[]){"abc"}"#, "char[4]"),
            (r#"(char[][4]){"a", "b"}"#, "char[2][4]"),
            ("(int[]){1, [7] = 2, 3, [0] = 4,}", "int[9]"),
            ("(int[]){[1 ... 4] = 1}", "int[5]"),
            ("(int[]){[VENDOR] = 1}", "int[]"),
            ("(int[][2]){1, 2, {3}, 4}", "int[3][2]"),
            ("(float4[]){1, 2, 3}", "float4[3]"),
            ("(P[]){1, 2, 3}", "P[2]"),
            ("(P[]){vendor(), 2}", "P[]"),
            (r#"(Q[]){p, p, "abc", 1}"#, "Q[2]"),
            (r#"(Q[]){[1].p[1].y = 1, "a", 2}"#, "Q[3]"),
            ("(U[]){1, 2, 3, 4, 5, 6}", "U[2]"),
        ],
    );
}

#[test]
fn declarations_of_one_function_are_linked() {
    let unit = read(
        "static int f(); int g(void), h(int);
        __attribute__((overloadable)) int o(int a) { int g(void); return f(); }
        __attribute__((overloadable)) int o(float);
        int f(void) { return 0; }",
    );
    let links =
        unit.functions.iter().map(|it| (&*it.name, it.first.0, it.definition.map(|it| it.0)));
    assert_eq!(
        Vec::from_iter(links),
        [
            ("f", 0, Some(6)),
            ("g", 1, None),
            ("h", 2, None),
            ("o", 3, Some(3)),
            ("g", 1, None),
            ("o", 5, None),
            ("f", 0, Some(6))
        ]
    );
    assert!(unit.functions[6].is_static);
}

#[test]
fn a_kernel_has_its_marks_and_parameters() {
    let unit = read(
        "__kernel __attribute__((noinline)) void __attribute__((vec_type_hint(int)))
        k(read_only image1d_buffer_t i, global float a[static 4], const int) {}",
    );
    let kernel = &unit.functions[0];
    let marks = Vec::from_iter(kernel.kernel_marks.iter().map(|it| text(&unit, *it)));
    assert_eq!(marks, ["__kernel", "__attribute__ ( ( vec_type_hint ( int ) ) )"]);
    let parameters = kernel.parameters.iter().map(|it| &unit[*it]);
    let shown = parameters.map(|it| format!("{}: {}", text(&unit, it.span), unit.describe(&it.ty)));
    assert_eq!(
        Vec::from_iter(shown),
        ["i: image1d_buffer_t", "a: global float *", "const int: const int"]
    );
    assert_eq!(
        text(&unit, kernel.parameter_list),
        "read_only image1d_buffer_t i , global float a [ static 4 ] , const int"
    );
}
