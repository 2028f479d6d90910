//! The types and the values of expressions.

use super::*;

const NUMBERS: &str = "bool b; uchar c; int i; uint u; long l; half h; float f; double d;
    char4 c4; int4 i4; float3 f3; float4 f4; double2 d2;";

#[test]
fn a_literal_has_the_first_type_that_holds_it() {
    check_types(
        "",
        &[
            ("2147483647", "int"),
            ("2147483648", "long"),
            ("0x80000000", "uint"),
            ("4294967296u", "ulong"),
            ("1L", "long"),
            ("1LL", "?"),
            ("'a'", "int"),
            ("1e3", "double"),
            ("0x1p3f", "float"),
            ("1.h", "half"),
            (r#""a\n\x41\101" "é""#, "constant char[7]"),
        ],
    );
}

#[test]
fn a_plain_fraction_is_a_float_on_a_device_without_doubles() {
    let mut tokens = tokens("void f() { 0x1.8p1; }", "120");
    tokens.language.has_double_literals = false;
    let unit = parse(tokens).unwrap();
    let literal = statements(&unit)[0].expressions()[0];
    assert!(matches!(literal.kind, ExprKind::Float(3.0)));
    assert_eq!(literal.ty.kind, Kind::Scalar(Scalar::Float));
}

#[test]
fn scalars_have_the_usual_conversions() {
    check_types(
        NUMBERS,
        &[
            ("c + c", "int"),
            ("-b", "int"),
            ("i + u", "uint"),
            ("u + l", "long"),
            ("l * h", "half"),
            ("h + f", "float"),
            ("f / d", "double"),
            ("c << l", "int"),
            ("d < d", "int"),
            ("c += d", "uchar"),
            ("c++", "uchar"),
            ("i ? c : c", "int"),
            ("i, f", "float"),
        ],
    );
}

#[test]
fn vectors_are_not_promoted() {
    check_types(
        NUMBERS,
        &[
            ("-c4", "char4"),
            ("2 * f4", "float4"),
            ("c4 << i", "char4"),
            ("d2 < d", "long2"),
            ("!f3", "int3"),
            ("c4 && c4", "char4"),
            ("i4 ? f : 0", "float4"),
            ("i ? f4 : 0", "float4"),
            ("f4[i]", "float"),
            ("(float4)(f3, 1).xy", "float2"),
            ("(float4)(float)i", "float4"),
        ],
    );
}

#[test]
fn what_depends_on_an_unknown_name_is_unknown() {
    check_types(
        NUMBERS,
        &[
            ("vendor(i)", "?"),
            ("VENDOR + 1", "?"),
            ("VENDOR < 1", "?"),
            ("VENDOR ? 1 : 2", "?"),
            ("&VENDOR", "?"),
            ("&i - VENDOR", "?"),
            ("&i + VENDOR", "int *"),
            ("f4 * VENDOR", "float4"),
            ("max(i, VENDOR)", "?"),
        ],
    );
}

#[test]
fn a_builtin_has_the_result_of_its_best_overload() {
    check_types(
        NUMBERS,
        &[
            ("get_global_id(0)", "size_t"),
            ("pow(f, 2)", "float"),
            ("sqrt(i)", "?"),
            ("max(c, c)", "uchar"),
            ("max(i, u)", "?"),
            ("mad24(c, c, 1)", "int"),
            ("step(f, f4)", "float4"),
            ("abs(c4)", "uchar4"),
            ("upsample(c, c)", "ushort"),
            ("dot(d2, d2)", "double"),
            ("isnan(d)", "int"),
            ("isnan(d2)", "long2"),
            ("sincos(h, &f)", "float"),
            ("native_sin(d)", "?"),
            ("select(f4, f4, i4)", "float4"),
            ("convert_uchar4_sat_rte(f4)", "uchar4"),
            ("as_uint(f)", "uint"),
            ("vload3(0, &c)", "uchar3"),
            ("vloada_half4(0, &h)", "float4"),
            ("shuffle(f4, (uint2)0)", "float2"),
            ("atom_add(&l, 1)", "long"),
            ("work_group_reduce_add(u)", "uint"),
            ("sub_group_broadcast(c, 0)", "?"),
            ("M_PI_2_F", "float"),
            ("M_SQRT1_2", "double"),
        ],
    );
}

#[test]
fn images_and_atomics_decide_their_results() {
    let declarations =
        "image2d_depth_t depth; image3d_t cube; global atomic_uint *a; const int *p;";
    check_in(
        "200",
        declarations,
        &[
            ("read_imagef(depth, (int2)0)", "float"),
            ("read_imageui(cube, (int4)0)", "uint4"),
            ("get_image_dim(cube)", "int4"),
            ("atomic_fetch_or_explicit(a, 1, memory_order_relaxed)", "uint"),
            ("atomic_compare_exchange_weak(a, 0, 1)", "bool"),
            ("to_local(p)", "local const int *"),
        ],
        |unit, it| unit.describe(&it.ty),
    );
}

#[test]
fn pointers_keep_their_space_and_qualifiers() {
    let declarations = "typedef struct { int n[2]; float4 v; } S; @
        global int *g; const global S *s; local int l[2][3]; global void *v; int i;";
    check_types(
        declarations,
        &[
            ("1[g]", "global int"),
            ("1 + g", "global int *"),
            ("g - g", "ptrdiff_t"),
            ("&s->n[1]", "global const int *"),
            ("s->v.xy", "global const float2"),
            ("l + 1", "local int (*)[3]"),
            ("&g", "global int **"),
            ("i ? NULL : l[0]", "local int *"),
            ("i ? (void *)0 : g", "global int *"),
            ("i ? g : 1 - 1", "global int *"),
            ("i ? g : s->n", "global const int *"),
            ("i ? g : v", "global void *"),
            ("i ? g : *l", "?"),
            ("i ? *s : *s", "S"),
            ("(const int)i", "int"),
        ],
    );
}

#[test]
fn a_swizzle_names_positions() {
    let declarations = "float3 t; global int16 *p;";
    check_in(
        "120",
        declarations,
        &[
            ("t.zyx", "[2, 1, 0]"),
            ("t.gb", "[1, 2]"),
            ("t.hi", "[2, 3]"),
            ("t.odd", "[1, 3]"),
            ("p->sF0a", "[15, 0, 10]"),
            ("p->lo.even", "[0, 2, 4, 6]"),
        ],
        |_, it| match &it.kind {
            ExprKind::Swizzle(_, positions) => format!("{positions:?}"),
            other => panic!("{other:?}"),
        },
    );
}

#[test]
fn constants_fold_with_the_widths_of_c() {
    let declarations = "enum { A = 4, B }; constant uchar K = 257; @
        const int n = B * 2; int plain = 1; const volatile int changing = 1;";
    check_values(
        declarations,
        &[
            ("n + K", "11"),
            ("-1 < 1u", "0"),
            ("-1L < 1u", "1"),
            ("1 << 33", "2"),
            ("-8 >> 1", "-4"),
            ("~0u >> 1", "2147483647"),
            ("-7 / 2 * 10 + -7 % 2", "-31"),
            ("ULONG_MAX * ULONG_MAX", "1"),
            ("(char)200", "-56"),
            ("(int)2.9f", "2"),
            ("(int)1e20", "?"),
            ("1 ? -1 : 0u", "4294967295"),
            (r"'\377' + 010 + 0b11", "10"),
            ("sizeof(float3) + vec_step(float3)", "20"),
            ("0 && plain++", "0"),
            ("plain++ && 0", "?"),
            ("1 / 0", "?"),
            ("plain", "?"),
            ("changing", "?"),
            ("sizeof(event_t)", "?"),
        ],
    );
}

#[test]
fn a_call_finds_its_overload() {
    let declarations = "#define OVERLOAD __attribute__((overloadable))
        typedef struct { int n; } S;
        char OVERLOAD f(int); short OVERLOAD f(float); long OVERLOAD f(global int *);
        uint OVERLOAD f(const global int *); uchar OVERLOAD f(local int *);
        ulong OVERLOAD dot(S a, S b); bool rotate(uint a, uint b); @
        global int *g; const global int *c; local int l[1]; S s; float2 v;";
    check_types(
        declarations,
        &[
            ("f('a')", "char"),
            ("f((short)1)", "char"),
            ("f(1.f)", "short"),
            ("f(g)", "long"),
            ("f(c)", "uint"),
            ("f(l)", "uchar"),
            ("dot(s, s)", "ulong"),
            ("dot(v, v)", "float"),
            ("rotate(1, 2)", "bool"),
            ("(max)(1, 2)", "int"),
        ],
    );
}
