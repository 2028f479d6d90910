use super::check;

#[test]
fn macros_expand_and_conditions_follow_the_driver() {
    check(
        "#define AT(a, i) a[i]\n#define CAT(a, b) a##b\n#if CHAR_BIT == 8 && defined(M_PI)\n\
         AT(p, CAT(i, 2)) = M_PI;\n#else\nno\n#endif\n#pragma unroll CAT(1, 6)\n",
        "p [ i2 ] = M_PI ; #pragma unroll 16",
    );
}
