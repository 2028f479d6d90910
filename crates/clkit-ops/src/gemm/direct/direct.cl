// Kernels with no tiles. C is row-major, and has `count` elements.

#include <formats.cl>
#include <epilogue.cl>

// A batch of products, straight from A and B, with one work-item for each element of C. Element
// (i, l) of product p's A is at p * a_step + i * a_stride + l * a_k_stride, and likewise for B.
kernel void multiply(ulong count, ulong m, ulong n, ulong k, SUM alpha, SUM beta,
                     global const FACTOR *a, ulong a_offset, ulong a_step, ulong a_stride,
                     ulong a_k_stride,
                     global const FACTOR *b, ulong b_offset, ulong b_step, ulong b_stride,
                     ulong b_k_stride,
                     global OUTPUT *c, ulong c_offset, ulong c_step, ulong c_stride
                     BIAS_PARAMETERS) {
    ulong index = get_global_id(0), product = index / n / m;
    ulong row = index / n % m, column = index % n;
    if (index >= count) return;
    a += a_offset + product * a_step + row * a_stride;
    b += b_offset + product * b_step + column * b_stride;
    c += product * c_step;

    // Small products with a large k use this kernel. One running sum would lose their small terms,
    // so the terms are summed in blocks.
    SUM sum = 0;
    for (ulong first = 0; first < k; first += 256) {
        SUM part = 0;
        for (ulong l = first, end = min(k, first + 256); l < end; l++)
            part += from_factor(a[l * a_k_stride]) * from_factor(b[l * b_k_stride]);
        sum += part;
    }
    update(c + c_offset + row * c_stride + column, alpha, sum, beta,
           bias_at(WHOLE_BIAS, row, column));
}

// Finishes a product from a stack of partial sums. The work-items along dimension 1 of a work-group
// share the slices of one element.
kernel void add_slices(uint count, uint n, SUM alpha, SUM beta, global const SUM *partial,
                       uint slices, global OUTPUT *c, ulong c_offset, ulong c_stride
                       BIAS_PARAMETERS) {
    local SUM shares[MOST_ITEMS];
    uint index = get_global_id(0), row = index / n, column = index % n;
    uint width = get_local_size(0), sharers = get_local_size(1), own = get_local_id(1);
    SUM sum = 0;
#pragma unroll 8
    for (uint slice = own; slice < (index < count ? slices : 0); slice += sharers)
        sum += partial[(ulong)slice * count + index];
    shares[own * width + get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (own > 0 || index >= count) return;
    for (uint other = 1; other < sharers; other++) sum += shares[other * width + get_local_id(0)];
    update(c + c_offset + row * c_stride + column, alpha, sum, beta,
           bias_at(WHOLE_BIAS, row, column));
}
