// The element types. The host names FACTOR_FORMAT (A and B), SUM_FORMAT and OUTPUT_FORMAT (C), each
// f32, f64, f16 or bf16. f16 and bf16 are passed as ushort, so no device needs cl_khr_fp16.

#include <prelude.cl>

#if SUM_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// These are macros, because a typedef in a kernel's parameters makes clkit compile it twice.
#define type_f32 float
#define type_f64 double
#define type_f16 ushort
#define type_bf16 ushort
#define FACTOR JOIN(type_, FACTOR_FORMAT)
#define SUM JOIN(type_, SUM_FORMAT)
#define OUTPUT JOIN(type_, OUTPUT_FORMAT)

#define from_f32(x) (x)
#define from_f64(x) (x)
#define to_f32(x) (x)
#define to_f64(x) (x)

INLINE float from_f16(ushort bits) { return vload_half(0, (private half *)&bits); }

INLINE float from_bf16(ushort bits) { return as_float((uint)bits << 16); }

INLINE ushort to_f16(float x) {
    ushort bits;
    vstore_half_rte(x, 0, (private half *)&bits);
    return bits;
}

// Rounds to nearest, ties to even.
INLINE ushort to_bf16(float x) {
    uint bits = as_uint(x);
    return isnan(x) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#define from_factor JOIN(from_, FACTOR_FORMAT)
#define from_output JOIN(from_, OUTPUT_FORMAT)
#define to_output JOIN(to_, OUTPUT_FORMAT)
