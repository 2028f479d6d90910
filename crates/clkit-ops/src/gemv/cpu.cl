// The product on a CPU. Every work-group is one work-item. It reads LINES lines of A at a time,
// in vectors of WIDTH, which the CPU prefetches as separate streams.

#include <parts.cl>

#define VECTOR JOIN(SUM, WIDTH)
#define load_vector(address) JOIN(vload, WIDTH)(0, address)
#define store_vector(vector, address) JOIN(vstore, WIDTH)(vector, 0, address)

#define load_f32 load_vector
#define load_f64 load_vector
#define load_f16(address) JOIN(vload_half, WIDTH)(0, (global const half *)(address))
#define load_bf16(address)                                                                         \
    JOIN(as_float, WIDTH)(JOIN(convert_uint, WIDTH)(load_vector(address)) << 16)
#define load_factors JOIN(load_, FACTOR_FORMAT)

#define EACH_LINE UNROLLED for (int l = 0; l < LINES; l++)

INLINE VECTOR gather(global const FACTOR *x, long step) {
    SUM each[WIDTH];
    UNROLLED for (int e = 0; e < WIDTH; e++) each[e] = from_factor(x[e * step]);
    return load_vector(each);
}

INLINE SUM total(VECTOR sums) {
    SUM each[WIDTH], sum = 0;
    store_vector(sums, each);
    UNROLLED for (int e = 0; e < WIDTH; e++) sum += each[e];
    return sum;
}

// For a row-major A.
kernel void multiply_rows(PRODUCT_PARAMETERS) {
    Part part = own_part(m, height, k, depth);
    a += a_offset + part.top * a_stride + part.first_k;
    x += x_first + (long)part.first_k * x_step;
    for (int row = 0; row < part.rows; row += LINES) {
        // The last row is read again in the place of those that do not exist.
        ulong starts[LINES];
        VECTOR sums[LINES];
        EACH_LINE starts[l] = min(row + l, part.rows - 1) * a_stride;
        EACH_LINE sums[l] = 0;
        int at = 0;
        for (; at + WIDTH <= part.steps; at += WIDTH) {
            VECTOR factors = x_step == 1 ? load_factors(x + at) : gather(x + at * x_step, x_step);
            EACH_LINE sums[l] += load_factors(a + starts[l] + at) * factors;
        }
        SUM totals[LINES];
        EACH_LINE totals[l] = total(sums[l]);
        for (; at < part.steps; at++)
            EACH_LINE totals[l] += from_factor(a[starts[l] + at]) * from_factor(x[at * x_step]);
        EACH_LINE if (row + l < part.rows) STORE(part, row + l, totals[l]);
    }
}

// Adds `count` columns of A, each times its element of x, to `sums`.
INLINE void add_columns(SUM *sums, int rows, int count, global const FACTOR *a, ulong a_stride,
                        global const FACTOR *x, long x_step) {
    SUM factors[LINES];
    EACH_LINE factors[l] = l < count ? from_factor(x[l * x_step]) : 0;
    int row = 0;
    for (; row + WIDTH <= rows; row += WIDTH) {
        VECTOR sum = 0;
        EACH_LINE if (l < count) sum += load_factors(a + l * a_stride + row) * factors[l];
        store_vector(load_vector(sums + row) + sum, sums + row);
    }
    for (; row < rows; row++) {
        SUM sum = 0;
        EACH_LINE if (l < count) sum += from_factor(a[l * a_stride + row]) * factors[l];
        sums[row] += sum;
    }
}

// For a column-major A. `height` is at most MOST_ROWS, so the sums stay in the fastest cache.
kernel void multiply_columns(PRODUCT_PARAMETERS) {
    Part part = own_part(m, height, k, depth);
    a += a_offset + part.first_k * a_stride + part.top;
    x += x_first + (long)part.first_k * x_step;
    SUM sums[MOST_ROWS];
    for (int row = 0; row < part.rows; row++) sums[row] = 0;
    int step = 0;
    for (; step + LINES <= part.steps; step += LINES)
        add_columns(sums, part.rows, LINES, a + step * a_stride, a_stride, x + step * x_step,
                    x_step);
    for (; step < part.steps; step++)
        add_columns(sums, part.rows, 1, a + step * a_stride, a_stride, x + step * x_step, x_step);
    for (int row = 0; row < part.rows; row++) STORE(part, row, sums[row]);
}

kernel void add_slices(RESULT_PARAMETERS, ulong slices, global const SUM *partial) {
    ulong top = get_group_id(0) * (ulong)height, bottom = min(m, top + height);
    for (ulong row = top; row < bottom; row++) SET_RESULT(row, sum_of(partial + row, slices, m));
}
