/* Each bad argument gives a status and a message, and changes no buffer. */

#include "check.h"

#include <stdint.h>

#define FAILS(status, words, call)                        \
    do {                                                  \
        CHECK((call) == status);                          \
        CHECK(strstr(clkit_last_error(), words) != NULL); \
    } while (0)
#define INVALID(words, call) FAILS(CL_INVALID_VALUE, words, call)

static cl_mem x, y;

static cl_int gemm(clkit_layout layout, clkit_transpose tb, size_t m, cl_mem a, size_t lda, cl_mem c) {
    return clkit_sgemm(queue, layout, CLKIT_NO_TRANS, tb, m, 2, 2, 1, a, 0, lda, x, 0, 2, 0, c, 0, 2, NO_EVENTS);
}

static cl_int batched(size_t c_stride, size_t count) {
    return clkit_sgemm_batched(queue, 101, 111, 111, 1, 1, 1, 1, x, 0, 1, 0, x, 0, 1, 0, 0, y, 0, 1, c_stride, count, NO_EVENTS);
}

static cl_int gemv(size_t x_offset, ptrdiff_t incx) {
    return clkit_sgemv(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, 2, 2, 1, x, 0, 2, x, x_offset, incx, 0, y, 0, 1, NO_EVENTS);
}

static cl_int map(const char *expression, clkit_input input) {
    return clkit_map(queue, expression, 1, &input, CLKIT_F32, 4, y, 0, 1, NO_EVENTS);
}

static void matrices(void) {
    INVALID("in clkit_sgemm: `layout` is 7", gemm(7, 111, 2, x, 2, y));
    INVALID("`b_transpose` is 114", gemm(101, 114, 2, x, 2, y));
    INVALID("in clkit_sgemm: each row of `a` has 2", gemm(101, 111, 2, x, 1, y));
    INVALID("needs 6 elements, but its buffer has 4", gemm(101, 111, 3, x, 2, y));
    INVALID("but its buffer has 4", gemm(101, 111, (size_t)-1, x, (size_t)-1, y));
    INVALID("`c` shares elements with `b`", gemm(101, 111, 2, y, 2, x));
    INVALID("`c` shares elements with `a`", gemm(101, 111, 2, y, 2, sub_buffer(y, 0, 16)));
    INVALID("in clkit_sgemm_batched:", batched(0, 2));
    INVALID("in clkit_sgemm_batched:", batched(1, (size_t)-1));
    INVALID("`incx` is 0", gemv(0, 0));
    INVALID("reaches index 4", gemv(1, -3));
    INVALID("reaches index", gemv((size_t)-1, PTRDIFF_MIN));
    INVALID("check its length and its increment", clkit_sum(queue, CLKIT_F32, CLKIT_F32, 4, x, 0, PTRDIFF_MIN, y, 0, NO_EVENTS));
}

static void handles(float *values) {
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2};
    cl_mem image = clCreateImage(context, 0, &format, &shape, NULL, NULL);
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem foreign = clCreateBuffer(other, 0, 16, NULL, NULL);
    FAILS(CL_INVALID_MEM_OBJECT, "`a` is NULL", gemm(101, 111, 2, NULL, 2, y));
    FAILS(CL_INVALID_MEM_OBJECT, "`a` is NULL", clkit_sgemm(queue, 101, 111, 111, 2, 2, 2, 0, NULL, 0, 2, x, 0, 2, 0, y, 0, 2, NO_EVENTS));
    FAILS(CL_INVALID_MEM_OBJECT, "`a` is not a buffer", gemm(101, 111, 2, image, 2, y));
    FAILS(CL_INVALID_CONTEXT, "`c` belongs to another context", gemm(101, 111, 2, x, 2, foreign));
    INVALID("`c` is read-only", gemm(101, 111, 2, x, 2, buffer_of(CL_MEM_READ_ONLY, 16, values)));
    FAILS(CL_INVALID_COMMAND_QUEUE, "`queue` is NULL", clkit_sort(NULL, CLKIT_F32, 4, y, 0, NO_EVENTS));
    FAILS(CL_INVALID_CONTEXT, "`context` is NULL", clkit_release_context(NULL));
    FAILS(CL_INVALID_CONTEXT, "another context", clkit_release_buffer(queue, foreign));
    OK(clkit_release_context(other));

    cl_event none = NULL, event = NULL;
    FAILS(CL_INVALID_EVENT_WAIT_LIST, "is 1, but the list is NULL", clkit_sort(queue, CLKIT_F32, 4, y, 0, 1, NULL, &event));
    FAILS(CL_INVALID_EVENT_WAIT_LIST, "is 0, but the list is not", clkit_sort(queue, CLKIT_F32, 4, y, 0, 0, &none, &event));
    FAILS(CL_INVALID_EVENT_WAIT_LIST, "[0]` is NULL", clkit_sort(queue, CLKIT_F32, 4, y, 0, 1, &none, &event));
    INVALID("reaches index 4", clkit_sort(queue, CLKIT_F32, 4, y, 1, 0, NULL, &event));
    CHECK(event == NULL);
}

static void arrays(void) {
    size_t shape[] = {2, (size_t)-1};
    INVALID("`key_type` is 0", clkit_sort(queue, 0, 4, y, 0, NO_EVENTS));
    INVALID("`value_type` is 13", clkit_sort_pairs(queue, CLKIT_F32, 13, 4, y, 0, x, 0, NO_EVENTS));
    INVALID("`index_type` is CLKIT_U8", clkit_argsort(queue, CLKIT_F32, CLKIT_U8, 4, x, 0, y, 0, NO_EVENTS));
    INVALID("these: CLKIT_F32, CLKIT_F64", clkit_sum(queue, CLKIT_F32, CLKIT_I32, 4, x, 0, 1, y, 0, NO_EVENTS));
    INVALID("`x_type` is CLKIT_I32", clkit_norm(queue, CLKIT_I32, 4, x, 0, 1, y, 0, NO_EVENTS));
    INVALID("in clkit_min:", clkit_min(queue, CLKIT_F32, 0, x, 0, 1, y, 0, NO_EVENTS));
    INVALID("`axis` is 2, but the number of axes is 2", clkit_max_along(queue, CLKIT_F32, 2, shape, 2, x, 0, y, 0, NO_EVENTS));
    INVALID("reaches index", clkit_max_along(queue, CLKIT_F32, 2, shape, 1, x, 0, y, 0, NO_EVENTS));
    INVALID("`axis` is 2", clkit_max_along_matrix(queue, CLKIT_F32, 101, 2, 2, 2, x, 0, 2, y, 0, NO_EVENTS));
    INVALID("needs 5 elements", clkit_max_along_matrix(queue, CLKIT_F32, 101, 2, 2, 0, x, 0, 3, y, 0, NO_EVENTS));
    INVALID("fewer than 2^32 bins", clkit_histogram(queue, CLKIT_F32, 4, x, 0, 1, (size_t)-1, 0, 1, y, 0, NO_EVENTS));
    INVALID("in clkit_histogram:", clkit_histogram(queue, CLKIT_F32, 4, x, 0, 1, 2, NAN, 1, y, 0, NO_EVENTS));
    INVALID("in clkit_inclusive_scan:", clkit_inclusive_scan(queue, CLKIT_F32, CLKIT_F32, 4, x, 0, 1, y, 0, 0, NO_EVENTS));
    INVALID("`shape` is NULL", clkit_max_along(queue, CLKIT_F32, 2, NULL, 0, x, 0, y, 0, NO_EVENTS));
    INVALID("`edges` is NULL", clkit_histogram_with_edges(queue, CLKIT_F32, 4, x, 0, 1, 2, NULL, y, 0, NO_EVENTS));

    clkit_input input = {"x", CLKIT_VECTOR, CLKIT_F32, NULL, x, 0, 1, 0, 0};
    INVALID("`expression` is NULL", map(NULL, input));
    INVALID("`expression` is not UTF-8", map("\xff", input));
    INVALID("`^` needs integers", map("x ^ 2", input));
    INVALID("`inputs` cannot have", clkit_map(queue, "x", (size_t)-1, &input, CLKIT_F32, 4, y, 0, 1, NO_EVENTS));
    static char brackets[100000];
    memset(brackets, '(', sizeof brackets - 1);
    INVALID("in clkit_map:", map(brackets, input));
    input.kind = CLKIT_ROW;
    INVALID("the `kind` of `x` is 4", map("x", input));
    input.kind = CLKIT_SCALAR;
    INVALID("`x` is NULL", map("x", input));
    input.name = NULL;
    INVALID("`name` is NULL", map("x", input));
}

static void transfers(float *values) {
    cl_mem made = NULL;
    INVALID("16 bytes at byte 1 do not fit", clkit_write_buffer(queue, y, 1, 16, values, NO_EVENTS));
    INVALID("do not fit", clkit_read_buffer(queue, y, (size_t)-1, 2, values, NO_EVENTS));
    INVALID("`data` is NULL", clkit_write_buffer(queue, y, 0, 16, NULL, NO_EVENTS));
    INVALID("`data` is NULL", clkit_read_buffer(queue, y, 0, 16, NULL, NO_EVENTS));
    cl_mem hidden = buffer_of(CL_MEM_HOST_NO_ACCESS, 16, values);
    cl_mem readable = buffer_of(CL_MEM_HOST_READ_ONLY, 16, values);
    cl_mem writable = buffer_of(CL_MEM_HOST_WRITE_ONLY, 16, values);
    FAILS(CL_INVALID_OPERATION, "CL_MEM_HOST_NO_ACCESS", clkit_read_buffer(queue, hidden, 0, 16, values, NO_EVENTS));
    FAILS(CL_INVALID_OPERATION, "CL_MEM_HOST_READ_ONLY", clkit_write_buffer(queue, readable, 0, 16, values, NO_EVENTS));
    FAILS(CL_INVALID_OPERATION, "CL_MEM_HOST_WRITE_ONLY", clkit_read_buffer(queue, writable, 0, 16, values, NO_EVENTS));
    OK(clkit_read_buffer(queue, readable, 0, 16, values, NO_EVENTS));
    OK(clkit_write_buffer(queue, writable, 0, 16, values, NO_EVENTS));
    INVALID("`buffer` is NULL", clkit_create_buffer(queue, 16, NULL));
    INVALID("`queue` is NULL", clkit_default_queue(NULL, NULL));
    FAILS(CL_INVALID_BUFFER_SIZE, "creating a buffer of", clkit_create_buffer(queue, (size_t)-1, &made));
    CHECK(made == NULL);
}

int main(void) {
    float values[] = {4, 3, 2, 1};
    CHECK(strcmp(clkit_last_error(), "") == 0);
    start();
    x = BUFFER(values);
    y = BUFFER(values);
    matrices();
    handles(values);
    arrays();
    transfers(values);
    HOLDS(x, float, 4, 3, 2, 1);
    HOLDS(y, float, 4, 3, 2, 1);
    return 0;
}
