/* Products with a bias and an activation. */

#include "check.h"

/* A is the identity, so that C = activation(B + bias). B is 2 x 3 in either layout. */
static float identity[] = {1, 0, 0, 1}, b_values[] = {1, -2, 3, -4, 5, -6}, zeros[12];
static float bias_values[] = {99, 10, 3, -1};
static cl_mem a, b, bias, c;

static cl_int fused(clkit_layout layout, clkit_bias_kind kind, cl_mem vector, size_t offset,
                    ptrdiff_t increment, clkit_activation activation) {
    size_t ld = layout == CLKIT_ROW_MAJOR ? 3 : 2;
    return clkit_sgemm_fused(queue, layout, CLKIT_NO_TRANS, CLKIT_NO_TRANS, 2, 3, 2, 1, a, 0, 2, b, 0,
                             ld, 0, c, 0, ld, kind, vector, offset, increment, activation, NO_EVENTS);
}

static void each_kind_and_layout(void) {
    OK(fused(CLKIT_ROW_MAJOR, CLKIT_BIAS_PER_COLUMN, bias, 1, 1, CLKIT_NO_ACTIVATION));
    HOLDS(c, float, 11, 1, 2, 6, 8, -7);
    OK(fused(CLKIT_COL_MAJOR, CLKIT_BIAS_PER_COLUMN, bias, 1, 1, CLKIT_RELU));
    HOLDS(c, float, 11, 8, 6, 0, 4, 0);
    OK(fused(CLKIT_ROW_MAJOR, CLKIT_BIAS_PER_ROW, bias, 1, -2, CLKIT_RELU));
    HOLDS(c, float, 0, 0, 2, 6, 15, 4);

    const double gelu[] = {0.84134475, -0.04550026, 2.99595031, -0.00012668, 4.99999857, 0};
    float found[6];
    OK(fused(CLKIT_ROW_MAJOR, CLKIT_NO_BIAS, NULL, 0, 0, CLKIT_GELU));
    READ(c, found);
    for (int i = 0; i < 6; i++) CHECK(fabs(found[i] - gelu[i]) < 1e-6);
}

#define REFUSED(words, ...) \
    CHECK(fused(CLKIT_ROW_MAJOR, __VA_ARGS__) != CL_SUCCESS && strstr(clkit_last_error(), words))

static void mistakes(void) {
    c = BUFFER(zeros);
    REFUSED("`bias_kind` is 7", 7, bias, 0, 1, CLKIT_RELU);
    REFUSED("`activation` is -1", CLKIT_NO_BIAS, NULL, 0, 1, -1);
    REFUSED("`bias`", CLKIT_BIAS_PER_ROW, NULL, 0, 1, CLKIT_RELU);
    REFUSED("reaches index 4", CLKIT_BIAS_PER_COLUMN, bias, 2, 1, CLKIT_RELU);
    REFUSED("`c` shares elements with `bias`", CLKIT_BIAS_PER_COLUMN, c, 5, 1, CLKIT_RELU);
    HOLDS(c, float, 0, 0, 0, 0, 0, 0);
}

/* With A = (3), B = (1, -2) and a bias of (1, 2), each product gives (4, 0). */
#define IN_TYPES(prefix, Output, factors, biases, four)                                               \
    do {                                                                                              \
        cl_mem x = BUFFER(factors), y = BUFFER(biases), z = buffer_of(0, 6 * sizeof(Output), ones);   \
        OK(prefix##gemm_fused(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_NO_TRANS, 1, 2, 1, 1,     \
                              x, 0, 1, x, 1, 2, 0, z, 0, 2, CLKIT_BIAS_PER_COLUMN, y, 0, 1,           \
                              CLKIT_RELU, NO_EVENTS));                                                \
        OK(prefix##gemm_batched_fused(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_NO_TRANS, 1, 2,   \
                                      1, 1, x, 0, 1, 0, x, 1, 2, 0, 0, z, 2, 2, 2, 2,                 \
                                      CLKIT_BIAS_PER_COLUMN, y, 0, 1, CLKIT_RELU, NO_EVENTS));        \
        HOLDS(z, Output, four, 0, four, 0, four, 0);                                                  \
    } while (0)

static void each_type(void) {
    float s[] = {3, 1, -2}, s_bias[] = {1, 2};
    double d[] = {3, 1, -2}, d_bias[] = {1, 2}, ones[6];
    cl_half h[] = {0x4200, 0x3c00, 0xc000}, h_bias[] = {0x3c00, 0x4000};
    cl_ushort bf[] = {0x4040, 0x3f80, 0xc000}, bf_bias[] = {0x3f80, 0x4000};
    memset(ones, 1, sizeof ones);
    IN_TYPES(clkit_s, float, s, s_bias, 4);
    IN_TYPES(clkit_d, double, d, d_bias, 4);
    IN_TYPES(clkit_h, cl_half, h, h_bias, 0x4400);
    IN_TYPES(clkit_b, cl_ushort, bf, bf_bias, 0x4080);
    IN_TYPES(clkit_sh, float, h, s_bias, 4);
    IN_TYPES(clkit_sb, float, bf, s_bias, 4);
}

int main(void) {
    start();
    a = BUFFER(identity), b = BUFFER(b_values), bias = BUFFER(bias_values), c = BUFFER(zeros);
    each_kind_and_layout();
    mistakes();
    each_type();
    return 0;
}
