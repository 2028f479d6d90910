/* Products and transposes. All values are small whole numbers, so the results are exact. */

#include "check.h"

enum { M = 5, N = 4, K = 3, LD = 16, SIZE = 1024 };

/* All operands are parts of this one buffer. The host does each product on `host` too. */
static float host[SIZE];
static cl_mem all;

static void refill(void) {
    for (int i = 0; i < SIZE; i++) host[i] = (float)(rand() % 9 - 4);
    all = BUFFER(host);
}

static void compare(void) {
    float found[SIZE];
    READ(all, found);
    for (int i = 0; i < SIZE; i++) CHECK(found[i] == host[i]);
}

static float *at(clkit_layout layout, clkit_transpose transpose, int offset, int row, int column) {
    int by_rows = (layout == CLKIT_ROW_MAJOR) == (transpose == CLKIT_NO_TRANS);
    return &host[offset + (by_rows ? row * LD + column : column * LD + row)];
}

static void multiply(clkit_layout layout, clkit_transpose ta, clkit_transpose tb, int a, int b, int c) {
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            float sum = 0, *result = at(layout, CLKIT_NO_TRANS, c, i, j);
            for (int l = 0; l < K; l++) sum += *at(layout, ta, a, i, l) * *at(layout, tb, b, l, j);
            *result = 2 * sum + 3 * *result;
        }
    }
}

/* The three matrices lie side by side, so their rows interleave. */
static void gemm(clkit_layout layout, clkit_transpose ta, clkit_transpose tb) {
    refill();
    OK(clkit_sgemm(queue, layout, ta, tb, M, N, K, 2, all, 1, LD, all, 6, LD, 3, all, 11, LD, NO_EVENTS));
    multiply(layout, ta, tb, 1, 6, 11);
    compare();
}

static void batched(void) {
    refill();
    OK(clkit_sgemm_batched(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_TRANS, M, N, K, 2,
                           all, 1, LD, 80, all, 6, LD, 0, 3, all, 400, LD, 96, 3, NO_EVENTS));
    for (int i = 0; i < 3; i++) {
        multiply(CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_TRANS, 1 + 80 * i, 6, 400 + 96 * i);
    }
    compare();
}

static float *element(int offset, int len, int inc, int i) {
    return &host[offset + (inc > 0 ? i : i - (len - 1)) * inc];
}

static void gemv(clkit_layout layout, clkit_transpose ta, int incx, int incy) {
    int rows = ta == CLKIT_NO_TRANS ? M : N, columns = M + N - rows;
    refill();
    OK(clkit_sgemv(queue, layout, ta, M, N, 2, all, 1, LD, all, 200, incx, 3, all, 300, incy, NO_EVENTS));
    for (int i = 0; i < rows; i++) {
        float sum = 0, *y = element(300, rows, incy, i);
        for (int j = 0; j < columns; j++) sum += *at(layout, ta, 1, i, j) * *element(200, columns, incx, j);
        *y = 2 * sum + 3 * *y;
    }
    compare();
}

static void transpose(clkit_layout layout) {
    refill();
    OK(clkit_transpose_matrix(queue, layout, CLKIT_F32, M, N, all, 1, LD, all, 8, LD, NO_EVENTS));
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) *at(layout, CLKIT_TRANS, 8, i, j) = *at(layout, CLKIT_NO_TRANS, 1, i, j);
    }
    compare();
}

/* Multiplies matrices of 2 x 2. */
#define SQUARE(function, k, alpha, a, b, beta, c)                                                  \
    OK(function(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_NO_TRANS, 2, 2, k, alpha, a, 0, 2, b, \
                0, 2, beta, c, 0, 2, NO_EVENTS))

static void rules_of_blas(void) {
    float values[] = {1, 2, 3, 4}, nans[] = {NAN, NAN, NAN, NAN};
    cl_mem a = BUFFER(values), poison = BUFFER(nans), c = BUFFER(nans);
    SQUARE(clkit_sgemm, 2, 1, a, a, 0, c);
    HOLDS(c, float, 7, 10, 15, 22);
    SQUARE(clkit_sgemm, 2, 0, poison, poison, 2, c);
    HOLDS(c, float, 14, 20, 30, 44);
    SQUARE(clkit_sgemm, 0, 1, NULL, NULL, 0.5f, c);
    HOLDS(c, float, 7, 10, 15, 22);
    OK(clkit_sgemv(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, 4, 0, 1, NULL, 0, 1, NULL, 0, 1, 0, c, 0, 1, NO_EVENTS));
    OK(clkit_sgemm(queue, CLKIT_COL_MAJOR, CLKIT_TRANS, CLKIT_TRANS, 0, 2, 2, 1, NULL, 0, 2, a, 0, 2, 0, NULL, 0, 1, NO_EVENTS));
    HOLDS(c, float, 7, 10, 15, 22);
}

static void sub_buffers(void) {
    refill();
    OK(clkit_sgemm(queue, CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_NO_TRANS, M, N, K, 2,
                   sub_buffer(all, 0, 1024), 1, LD, sub_buffer(all, 1024, 1022), 6, LD, 3,
                   sub_buffer(all, 2048, 1024), 11, LD, NO_EVENTS));
    multiply(CLKIT_ROW_MAJOR, CLKIT_NO_TRANS, CLKIT_NO_TRANS, 1, 256 + 6, 512 + 11);
    compare();
}

int main(void) {
    start();
    for (clkit_layout layout = CLKIT_ROW_MAJOR; layout <= CLKIT_COL_MAJOR; layout++) {
        for (clkit_transpose ta = CLKIT_NO_TRANS; ta <= CLKIT_CONJ_TRANS; ta++) {
            gemm(layout, ta, CLKIT_NO_TRANS);
            gemm(layout, ta, CLKIT_TRANS);
            gemv(layout, ta, -2, 3);
            gemv(layout, ta, 2, -3);
        }
        transpose(layout);
    }
    batched();
    rules_of_blas();
    sub_buffers();
    return 0;
}
