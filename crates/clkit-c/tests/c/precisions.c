/* Each product in each of its types. All values are small whole numbers, so the results are exact. */

#include "check.h"

typedef enum { FLOAT, DOUBLE, HALF, BFLOAT } Format;
enum { LEN = 8 };

/* Writes LEN positive whole numbers below 256 in this format, and returns their size. */
static size_t encode(Format format, const float *values, void *bytes) {
    for (int i = 0; i < LEN; i++) {
        cl_uint bits;
        memcpy(&bits, &values[i], sizeof bits);
        if (format == FLOAT) ((float *)bytes)[i] = values[i];
        if (format == DOUBLE) ((double *)bytes)[i] = values[i];
        if (format == HALF) ((cl_half *)bytes)[i] = (cl_half)((bits >> 13) - ((127 - 15) << 10));
        if (format == BFLOAT) ((cl_ushort *)bytes)[i] = (cl_ushort)(bits >> 16);
    }
    return LEN * (format == DOUBLE ? 8 : format == FLOAT ? 4 : 2);
}

static cl_mem counting(Format format) {
    double bytes[LEN];
    return buffer_of(0, encode(format, (float[LEN]){1, 2, 3, 4, 5, 6, 7, 8}, bytes), bytes);
}

static int holds(cl_mem buffer, Format format, const float *values) {
    double expected[LEN], found[LEN];
    size_t size = encode(format, values, expected);
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, found, NO_EVENTS));
    return memcmp(found, expected, size) == 0;
}

/* Alpha is 2 and beta is 3. Each buffer starts with the numbers from 1 to 8. */
#define PRODUCTS(prefix, input, output)                                                               \
    do {                                                                                              \
        cl_mem a = counting(input), c = counting(output);                                             \
        OK(prefix##gemm(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_NO_TRANS, 2, 2, 2, 2, a, 0, 2,  \
                        a, 4, 2, 3, c, 0, 2, NO_EVENTS));                                             \
        CHECK(holds(c, output, (float[LEN]){41, 50, 95, 112, 5, 6, 7, 8}));                           \
        c = counting(output);                                                                         \
        OK(prefix##gemm_batched(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_NO_TRANS, 2, 2, 2, 2,   \
                                a, 0, 2, 4, a, 0, 2, 0, 3, c, 0, 2, 4, 2, NO_EVENTS));                \
        CHECK(holds(c, output, (float[LEN]){17, 26, 39, 56, 61, 86, 83, 116}));                       \
        c = counting(output);                                                                         \
        OK(prefix##gemv(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, 2, 2, 2, a, 0, 2, a, 4, 1, 3, c, 1,   \
                        1, NO_EVENTS));                                                               \
        CHECK(holds(c, output, (float[LEN]){1, 40, 87, 4, 5, 6, 7, 8}));                              \
    } while (0)

int main(void) {
    start();
    PRODUCTS(clkit_s, FLOAT, FLOAT);
    PRODUCTS(clkit_d, DOUBLE, DOUBLE);
    PRODUCTS(clkit_h, HALF, HALF);
    PRODUCTS(clkit_b, BFLOAT, BFLOAT);
    PRODUCTS(clkit_sh, HALF, FLOAT);
    PRODUCTS(clkit_sb, BFLOAT, FLOAT);
    return 0;
}
