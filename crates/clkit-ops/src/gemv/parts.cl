// What gemv's kernels for CPUs and for GPUs share.
//
// A is m x k. Its rows are cut into blocks of `height`, and k is cut into slices of `depth`. A
// work-group takes one slice of one block. With several slices, the sums go to `partial`, and
// `add_slices` finishes them. Element i of x is at x_first + i * x_step, and likewise for y.

#include <formats.cl>
#include <epilogue.cl>

#define RESULT_PARAMETERS                                                                          \
    ulong m, uint height, SUM alpha, SUM beta, global OUTPUT *y, long y_first, long y_step         \
    BIAS_PARAMETERS

#define PRODUCT_PARAMETERS                                                                         \
    RESULT_PARAMETERS, ulong k, ulong depth, global SUM *partial,                                  \
    global const FACTOR *restrict a, ulong a_offset, ulong a_stride,                               \
    global const FACTOR *restrict x, long x_first, long x_step

// One work-group's part of the product.
typedef struct {
    ulong top, slice, first_k;
    int rows, steps;
} Part;

INLINE Part own_part(ulong m, uint height, ulong k, ulong depth) {
    Part part;
    // The division is slow on a GPU, and most products have one slice.
    part.slice = depth < k ? get_group_id(0) / ((m + height - 1) / height) : 0;
    part.top = get_group_id(0) * (ulong)height;
    if (depth < k) part.top -= part.slice * ((m + height - 1) / height * height);
    part.first_k = part.slice * depth;
    part.rows = min(m - part.top, (ulong)height);
    part.steps = min(k - part.first_k, depth);
    return part;
}

#define SET_RESULT(row, sum)                                                                       \
    update(y + (y_first + (long)(row) * y_step), alpha, sum, beta, bias_at(WHOLE_BIAS, row, 0))

#define STORE(part, row, sum)                                                                      \
    do {                                                                                           \
        if (depth < k) partial[(part).slice * m + (part).top + (row)] = (sum);                     \
        else SET_RESULT((part).top + (row), sum);                                                  \
    } while (0)

// Adds up `count` values that lie `stride` apart. One running sum would lose the small values of a
// long list, so they are summed in blocks.
INLINE SUM sum_of(global const SUM *values, ulong count, ulong stride) {
    SUM sum = 0;
    for (ulong first = 0; first < count; first += 256) {
        SUM block = 0;
        for (ulong i = first, end = min(count, first + 256); i < end; i++)
            block += values[i * stride];
        sum += block;
    }
    return sum;
}
