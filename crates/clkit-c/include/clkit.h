/* The operations of clkit, on your own OpenCL queue and buffers.
 *
 * This file is generated. To change it, edit the crate's `src` folder, and run:
 *     UPDATE_DOCS=1 cargo test -p clkit-c --lib
 *
 * - A function returns CL_SUCCESS or an OpenCL error code. clkit_last_error explains the error.
 * - An operation ends as clEnqueue* calls do, and returns without waiting for the device. Its event
 *   marks the end of several commands, so it cannot time them. You must release the event.
 * - Offsets, increments, strides and leading dimensions count elements.
 * - As in BLAS, a vector with a negative increment starts at its highest index, and its offset is
 *   still that of its lowest index.
 * - Any size may be 0. The buffer of an operand with no elements may be NULL.
 * - Operands may be parts of one buffer. An output must not share elements with another operand,
 *   unless the function says so.
 * - Any thread may call any function.
 * - The first call of each kind compiles a kernel, which is kept until clkit_release_context.
 */

#ifndef CLKIT_H
#define CLKIT_H

#include <stddef.h>

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#define CLKIT_VERSION "0.1.0"
#define CLKIT_VERSION_MAJOR 0
#define CLKIT_VERSION_MINOR 1

#ifdef __cplusplus
extern "C" {
#endif

/* The CLKIT_VERSION of the library that is running. A later one has all that this header has. */
const char *clkit_version(void);

/* This thread's last failure, in words, or "" if there was none. The text is valid until this
 * thread's next failure. */
const char *clkit_last_error(void);

/*
 * Types
 */

/* How a matrix is stored. The values are those of CBLAS. */
typedef cl_int clkit_layout;
#define CLKIT_ROW_MAJOR 101
#define CLKIT_COL_MAJOR 102

/* Whether a matrix or its transpose is used. The values are those of CBLAS. No type is
 * complex, so CLKIT_CONJ_TRANS means the same as CLKIT_TRANS. */
typedef cl_int clkit_transpose;
#define CLKIT_NO_TRANS 111
#define CLKIT_TRANS 112
#define CLKIT_CONJ_TRANS 113

/* The type of the elements of a buffer. Only clkit_transpose_matrix, clkit_compact and the
 * sorts take CLKIT_F16 and CLKIT_BF16. CLKIT_F64 needs `cl_khr_fp64` for arithmetic. */
typedef cl_int clkit_type;
#define CLKIT_F32 1
#define CLKIT_F64 2
#define CLKIT_I8 3
#define CLKIT_U8 4
#define CLKIT_I16 5
#define CLKIT_U16 6
#define CLKIT_I32 7
#define CLKIT_U32 8
#define CLKIT_I64 9
#define CLKIT_U64 10
#define CLKIT_F16 11
#define CLKIT_BF16 12

/* Whether a bias has m elements, one for each row of C, or n, one for each column. */
typedef cl_int clkit_bias_kind;
#define CLKIT_NO_BIAS 0
#define CLKIT_BIAS_PER_ROW 1
#define CLKIT_BIAS_PER_COLUMN 2

/* The function that a fused product applies last. NaN stays NaN.
 * CLKIT_GELU is x * (1 + erf(x / sqrt(2))) / 2, and not the approximation with tanh. */
typedef cl_int clkit_activation;
#define CLKIT_NO_ACTIVATION 0
#define CLKIT_RELU 1
#define CLKIT_GELU 2

/* How an input of a map spreads over the output. A scalar is the same for all elements. A
 * vector is for clkit_map, and the last three are for clkit_map_matrix, which repeats a row
 * for each row and a column for each column. */
typedef cl_int clkit_input_kind;
#define CLKIT_SCALAR 1
#define CLKIT_VECTOR 2
#define CLKIT_MATRIX 3
#define CLKIT_ROW 4
#define CLKIT_COLUMN 5

/* A value that the expression of a map uses by its `name`. Its size follows from the output's.
 * Each kind ignores the fields of the others.
 *
 *   A scalar                     `value`, which is read before the call returns
 *   A vector, a row, a column    `buffer`, `offset` and `inc`; an `inc` of 0 repeats one element
 *   A matrix                     `buffer`, `offset`, `layout` and `ld` */
typedef struct clkit_input {
    const char *name;
    clkit_input_kind kind;
    clkit_type element_type;
    const void *value;
    cl_mem buffer;
    size_t offset;
    ptrdiff_t inc;
    clkit_layout layout;
    size_t ld;
} clkit_input;

/*
 * Matrices
 *
 * If beta is 0, the output is not read. If alpha is 0, the inputs are not read, but
 * they must still be buffers that hold their matrices.
 */

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k and op(B) is k x n.
 * A, B and C hold floats. */
cl_int clkit_sgemm(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_sgemm, for `count` products.
 * A stride is the distance from one matrix to the next. For A and B it may be 0. */
cl_int clkit_sgemm_batched(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = activation(alpha * op(A) * op(B) + beta * C + bias), rounded once.
 * The types are those of clkit_sgemm, and the bias has that of C.
 * `incbias` may be 0. With CLKIT_NO_BIAS, `bias` is not used. */
cl_int clkit_sgemm_fused(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_sgemm_fused, for `count` products with one bias. */
cl_int clkit_sgemm_batched_fused(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* y = alpha * op(A) * x + beta * y, where A is m x n.
 * If m or n is 0, y does not change.
 * A, x and y have the types of clkit_sgemm. */
cl_int clkit_sgemv(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x,
    size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k and op(B) is k x n.
 * A, B and C hold doubles. */
cl_int clkit_dgemm(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, double alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, double beta, cl_mem c,
    size_t c_offset, size_t ldc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_dgemm, for `count` products.
 * A stride is the distance from one matrix to the next. For A and B it may be 0. */
cl_int clkit_dgemm_batched(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    double alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b,
    size_t b_offset, size_t ldb, size_t b_stride, double beta, cl_mem c, size_t c_offset,
    size_t ldc, size_t c_stride, size_t count,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = activation(alpha * op(A) * op(B) + beta * C + bias), rounded once.
 * The types are those of clkit_dgemm, and the bias has that of C.
 * `incbias` may be 0. With CLKIT_NO_BIAS, `bias` is not used. */
cl_int clkit_dgemm_fused(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, double alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, double beta, cl_mem c,
    size_t c_offset, size_t ldc, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_dgemm_fused, for `count` products with one bias. */
cl_int clkit_dgemm_batched_fused(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    double alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b,
    size_t b_offset, size_t ldb, size_t b_stride, double beta, cl_mem c, size_t c_offset,
    size_t ldc, size_t c_stride, size_t count, clkit_bias_kind bias_kind, cl_mem bias,
    size_t bias_offset, ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* y = alpha * op(A) * x + beta * y, where A is m x n.
 * If m or n is 0, y does not change.
 * A, x and y have the types of clkit_dgemm. */
cl_int clkit_dgemv(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    size_t m, size_t n, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x,
    size_t x_offset, ptrdiff_t incx, double beta, cl_mem y, size_t y_offset, ptrdiff_t incy,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k and op(B) is k x n.
 * A, B and C hold halves. The sums are made in float, so no extension is needed. */
cl_int clkit_hgemm(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_hgemm, for `count` products.
 * A stride is the distance from one matrix to the next. For A and B it may be 0. */
cl_int clkit_hgemm_batched(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = activation(alpha * op(A) * op(B) + beta * C + bias), rounded once.
 * The types are those of clkit_hgemm, and the bias has that of C.
 * `incbias` may be 0. With CLKIT_NO_BIAS, `bias` is not used. */
cl_int clkit_hgemm_fused(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_hgemm_fused, for `count` products with one bias. */
cl_int clkit_hgemm_batched_fused(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* y = alpha * op(A) * x + beta * y, where A is m x n.
 * If m or n is 0, y does not change.
 * A, x and y have the types of clkit_hgemm. */
cl_int clkit_hgemv(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x,
    size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k and op(B) is k x n.
 * A, B and C hold bfloat16 values. The sums are made in float. */
cl_int clkit_bgemm(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_bgemm, for `count` products.
 * A stride is the distance from one matrix to the next. For A and B it may be 0. */
cl_int clkit_bgemm_batched(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = activation(alpha * op(A) * op(B) + beta * C + bias), rounded once.
 * The types are those of clkit_bgemm, and the bias has that of C.
 * `incbias` may be 0. With CLKIT_NO_BIAS, `bias` is not used. */
cl_int clkit_bgemm_fused(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_bgemm_fused, for `count` products with one bias. */
cl_int clkit_bgemm_batched_fused(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* y = alpha * op(A) * x + beta * y, where A is m x n.
 * If m or n is 0, y does not change.
 * A, x and y have the types of clkit_bgemm. */
cl_int clkit_bgemv(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x,
    size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k and op(B) is k x n.
 * A and B hold halves, and C holds floats. */
cl_int clkit_shgemm(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_shgemm, for `count` products.
 * A stride is the distance from one matrix to the next. For A and B it may be 0. */
cl_int clkit_shgemm_batched(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = activation(alpha * op(A) * op(B) + beta * C + bias), rounded once.
 * The types are those of clkit_shgemm, and the bias has that of C.
 * `incbias` may be 0. With CLKIT_NO_BIAS, `bias` is not used. */
cl_int clkit_shgemm_fused(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_shgemm_fused, for `count` products with one bias. */
cl_int clkit_shgemm_batched_fused(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* y = alpha * op(A) * x + beta * y, where A is m x n.
 * If m or n is 0, y does not change.
 * A, x and y have the types of clkit_shgemm. */
cl_int clkit_shgemv(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x,
    size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k and op(B) is k x n.
 * A and B hold bfloat16 values, and C holds floats. */
cl_int clkit_sbgemm(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_sbgemm, for `count` products.
 * A stride is the distance from one matrix to the next. For A and B it may be 0. */
cl_int clkit_sbgemm_batched(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* C = activation(alpha * op(A) * op(B) + beta * C + bias), rounded once.
 * The types are those of clkit_sbgemm, and the bias has that of C.
 * `incbias` may be 0. With CLKIT_NO_BIAS, `bias` is not used. */
cl_int clkit_sbgemm_fused(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    clkit_transpose b_transpose, size_t m, size_t n, size_t k, float alpha, cl_mem a,
    size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c,
    size_t c_offset, size_t ldc, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_sbgemm_fused, for `count` products with one bias. */
cl_int clkit_sbgemm_batched_fused(cl_command_queue queue, clkit_layout layout,
    clkit_transpose a_transpose, clkit_transpose b_transpose, size_t m, size_t n, size_t k,
    float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
    size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
    size_t c_stride, size_t count, clkit_bias_kind bias_kind, cl_mem bias, size_t bias_offset,
    ptrdiff_t incbias, clkit_activation activation,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* y = alpha * op(A) * x + beta * y, where A is m x n.
 * If m or n is 0, y does not change.
 * A, x and y have the types of clkit_sbgemm. */
cl_int clkit_sbgemv(cl_command_queue queue, clkit_layout layout, clkit_transpose a_transpose,
    size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x,
    size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* B = the transpose of A, where A is m x n. They must not share elements. */
cl_int clkit_transpose_matrix(cl_command_queue queue, clkit_layout layout, clkit_type element_type,
    size_t m, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset,
    size_t ldb,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/*
 * Maps
 */

/* Sets each element of `output` to the value of `expression`, such as "a * x + y". The output
 * may be one of the inputs. An expression looks like one of C, but it can only compute. Each
 * new expression compiles a kernel, so pass a number that changes as a scalar. */
cl_int clkit_map(cl_command_queue queue, const char *expression, size_t num_inputs,
    const clkit_input *inputs, clkit_type output_type, size_t n, cl_mem output,
    size_t output_offset, ptrdiff_t output_inc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_map, for an output of m x n. */
cl_int clkit_map_matrix(cl_command_queue queue, const char *expression, size_t num_inputs,
    const clkit_input *inputs, clkit_type output_type, clkit_layout layout, size_t m, size_t n,
    cl_mem output, size_t output_offset, size_t output_ld,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/*
 * Reductions
 *
 * A reduction of a vector writes one element to `results`. An array has the `ndim` sizes in `shape`.
 * It is contiguous, and its last axis changes fastest. Its results have its shape without `axis`.
 * A matrix may have gaps. Its axis 0 gives a result for each column, and axis 1 for each row.
 */

/* The sum of x. `result_type` is `x_type`, or a wider type that holds all its values.
 * Integers wrap. Floats are added in a tree. */
cl_int clkit_sum(cl_command_queue queue, clkit_type x_type, clkit_type result_type, size_t n,
    cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_sum, along one axis of an array. */
cl_int clkit_sum_along(cl_command_queue queue, clkit_type x_type, clkit_type result_type,
    size_t ndim, const size_t *shape, size_t axis, cl_mem x, size_t x_offset, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_sum, along one axis of a matrix of m x n. */
cl_int clkit_sum_along_matrix(cl_command_queue queue, clkit_type x_type, clkit_type result_type,
    clkit_layout layout, size_t m, size_t n, size_t axis, cl_mem x, size_t x_offset, size_t ldx,
    cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* The sum of the products of x and y, which have one type. `result_type` is as for clkit_sum. */
cl_int clkit_dot(cl_command_queue queue, clkit_type x_type, clkit_type result_type, size_t n,
    cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy,
    cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_dot, along one axis of an array. */
cl_int clkit_dot_along(cl_command_queue queue, clkit_type x_type, clkit_type result_type,
    size_t ndim, const size_t *shape, size_t axis, cl_mem x, size_t x_offset, cl_mem y,
    size_t y_offset, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_dot, along one axis of a matrix of m x n. */
cl_int clkit_dot_along_matrix(cl_command_queue queue, clkit_type x_type, clkit_type result_type,
    clkit_layout layout, size_t m, size_t n, size_t axis, cl_mem x, size_t x_offset, size_t ldx,
    cl_mem y, size_t y_offset, size_t ldy, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* The Euclidean norm of x, in its type, which is CLKIT_F32 or CLKIT_F64. */
cl_int clkit_norm(cl_command_queue queue, clkit_type x_type, size_t n, cl_mem x, size_t x_offset,
    ptrdiff_t incx, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_norm, along one axis of an array. */
cl_int clkit_norm_along(cl_command_queue queue, clkit_type x_type, size_t ndim,
    const size_t *shape, size_t axis, cl_mem x, size_t x_offset, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_norm, along one axis of a matrix of m x n. */
cl_int clkit_norm_along_matrix(cl_command_queue queue, clkit_type x_type, clkit_layout layout,
    size_t m, size_t n, size_t axis, cl_mem x, size_t x_offset, size_t ldx, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* The least element of x, or NaN if x has one. An empty x is an error. */
cl_int clkit_min(cl_command_queue queue, clkit_type x_type, size_t n, cl_mem x, size_t x_offset,
    ptrdiff_t incx, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_min, along one axis of an array. */
cl_int clkit_min_along(cl_command_queue queue, clkit_type x_type, size_t ndim, const size_t *shape,
    size_t axis, cl_mem x, size_t x_offset, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_min, along one axis of a matrix of m x n. */
cl_int clkit_min_along_matrix(cl_command_queue queue, clkit_type x_type, clkit_layout layout,
    size_t m, size_t n, size_t axis, cl_mem x, size_t x_offset, size_t ldx, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_min, for the greatest element. */
cl_int clkit_max(cl_command_queue queue, clkit_type x_type, size_t n, cl_mem x, size_t x_offset,
    ptrdiff_t incx, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_max, along one axis of an array. */
cl_int clkit_max_along(cl_command_queue queue, clkit_type x_type, size_t ndim, const size_t *shape,
    size_t axis, cl_mem x, size_t x_offset, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_max, along one axis of a matrix of m x n. */
cl_int clkit_max_along_matrix(cl_command_queue queue, clkit_type x_type, clkit_layout layout,
    size_t m, size_t n, size_t axis, cl_mem x, size_t x_offset, size_t ldx, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* The index, from 0, of the first element that clkit_min would give. It is a cl_ulong. */
cl_int clkit_argmin(cl_command_queue queue, clkit_type x_type, size_t n, cl_mem x, size_t x_offset,
    ptrdiff_t incx, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_argmin, along one axis of an array. */
cl_int clkit_argmin_along(cl_command_queue queue, clkit_type x_type, size_t ndim,
    const size_t *shape, size_t axis, cl_mem x, size_t x_offset, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_argmin, along one axis of a matrix of m x n. */
cl_int clkit_argmin_along_matrix(cl_command_queue queue, clkit_type x_type, clkit_layout layout,
    size_t m, size_t n, size_t axis, cl_mem x, size_t x_offset, size_t ldx, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_argmin, for the greatest element. */
cl_int clkit_argmax(cl_command_queue queue, clkit_type x_type, size_t n, cl_mem x, size_t x_offset,
    ptrdiff_t incx, cl_mem results, size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_argmax, along one axis of an array. */
cl_int clkit_argmax_along(cl_command_queue queue, clkit_type x_type, size_t ndim,
    const size_t *shape, size_t axis, cl_mem x, size_t x_offset, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_argmax, along one axis of a matrix of m x n. */
cl_int clkit_argmax_along_matrix(cl_command_queue queue, clkit_type x_type, clkit_layout layout,
    size_t m, size_t n, size_t axis, cl_mem x, size_t x_offset, size_t ldx, cl_mem results,
    size_t results_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/*
 * Scans, compaction and histograms
 */

/* sums[i] = values[0] + ... + values[i]. `sum_type` is `value_type`, or a wider type that
 * holds all its values. The two vectors may be the same. */
cl_int clkit_inclusive_scan(cl_command_queue queue, clkit_type value_type, clkit_type sum_type,
    size_t n, cl_mem values, size_t values_offset, ptrdiff_t values_inc, cl_mem sums,
    size_t sums_offset, ptrdiff_t sums_inc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_inclusive_scan, but sums[i] leaves out values[i]. So sums[0] is 0. */
cl_int clkit_exclusive_scan(cl_command_queue queue, clkit_type value_type, clkit_type sum_type,
    size_t n, cl_mem values, size_t values_offset, ptrdiff_t values_inc, cl_mem sums,
    size_t sums_offset, ptrdiff_t sums_inc,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Copies the values whose cl_uchar in `mask` is not 0 to `kept`, in order, and writes their
 * number to `count` as a cl_ulong. If there are more than `capacity`, `kept` gets the first. */
cl_int clkit_compact(cl_command_queue queue, clkit_type value_type, size_t n, cl_mem values,
    size_t values_offset, ptrdiff_t values_inc, cl_mem mask, size_t mask_offset,
    ptrdiff_t mask_inc, size_t capacity, cl_mem kept, size_t kept_offset, cl_mem count,
    size_t count_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Counts the values in `bins` bins of equal width, from `low` to `high`. Each count is a
 * cl_ulong. A bin includes its lower edge, and only the last bin also includes its upper edge.
 * NaNs and the values in no bin are left out. */
cl_int clkit_histogram(cl_command_queue queue, clkit_type value_type, size_t n, cl_mem values,
    size_t values_offset, ptrdiff_t values_inc, size_t bins, double low, double high,
    cl_mem counts, size_t counts_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_histogram, with `bins` + 1 edges in ascending order. They are in the host's
 * memory, and are read before the call returns. */
cl_int clkit_histogram_with_edges(cl_command_queue queue, clkit_type value_type, size_t n,
    cl_mem values, size_t values_offset, ptrdiff_t values_inc, size_t bins, const double *edges,
    cl_mem counts, size_t counts_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_histogram, for integers. Bin i counts the values that equal i. */
cl_int clkit_bincount(cl_command_queue queue, clkit_type value_type, size_t n, cl_mem values,
    size_t values_offset, ptrdiff_t values_inc, size_t bins, cl_mem counts, size_t counts_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/*
 * Sorts
 */

/* Sorts the keys in place, in ascending order. The sort is stable. NaNs come last, and -0
 * equals +0. Its temporary memory is kept for the next sort on the same queue. */
cl_int clkit_sort(cl_command_queue queue, clkit_type key_type, size_t n, cl_mem keys,
    size_t keys_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_sort, and moves each value with the key at its index. */
cl_int clkit_sort_pairs(cl_command_queue queue, clkit_type key_type, clkit_type value_type,
    size_t n, cl_mem keys, size_t keys_offset, cl_mem values, size_t values_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* indices[i] = the index of the key that clkit_sort would put at i. The keys do not change.
 * `index_type` is an integer type of 32 or 64 bits. */
cl_int clkit_argsort(cl_command_queue queue, clkit_type key_type, clkit_type index_type, size_t n,
    cl_mem keys, size_t keys_offset, cl_mem indices, size_t indices_offset,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/*
 * Contexts, queues and buffers
 */

/* Releases the kernels, the temporary memory and the references that clkit keeps for `context`.
 * It first waits for the 16 newest queues that clkit has seen. Without this call, the
 * context is never destroyed. Make it before you release the context. A later operation on the
 * context keeps it again, and compiles its kernel again. */
cl_int clkit_release_context(cl_context context);

/* Sets how many bytes of temporary memory the queue's context may keep between operations, and
 * frees what is over that limit. The default is 1/64 of the device's memory, but at least
 * 64 MiB. The limit holds until clkit_release_context. */
cl_int clkit_set_scratch_limit(cl_command_queue queue, size_t size);

/* Frees the temporary memory that the queue's context keeps, and gives its size in bytes.
 * `size` may be NULL. Memory that the device still uses is freed when that work ends. */
cl_int clkit_release_scratch(cl_command_queue queue, size_t *size);

/* Gives an in-order queue on the best device, or on the one that the environment variable
 * CLKIT_DEVICE names. Every call gives the same queue. `context` may be NULL. Both handles
 * belong to clkit, so do not release them. */
cl_int clkit_default_queue(cl_command_queue *queue, cl_context *context);

/* Creates a buffer of `size` bytes in the queue's context. Its contents are undefined. A size
 * of 0 gives NULL, which operations take as an empty buffer. */
cl_int clkit_create_buffer(cl_command_queue queue, size_t size, cl_mem *buffer);

/* Releases a buffer of the queue's context, as clReleaseMemObject does. NULL is ignored. */
cl_int clkit_release_buffer(cl_command_queue queue, cl_mem buffer);

/*
 * Transfers
 */

/* Copies `size` bytes from `data` to `buffer`, at `byte_offset`. It returns when `data` may be
 * changed again. A large transfer goes through pinned memory where that is faster. */
cl_int clkit_write_buffer(cl_command_queue queue, cl_mem buffer, size_t byte_offset, size_t size,
    const void *data,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* Like clkit_write_buffer, in the other direction. It returns when `data` is filled. */
cl_int clkit_read_buffer(cl_command_queue queue, cl_mem buffer, size_t byte_offset, size_t size,
    void *data,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

#ifdef __cplusplus
}
#endif

#endif
