// The product on a CPU. A and B are first copied into panels, PANEL_M rows or PANEL_N columns wide
// and stored k by k, so that the multiplier reads both straight through. It keeps a
// PANEL_M x PANEL_N block of sums in vector registers. Every work-group is one work-item.

#include <block.cl>

// Packs a patch of PATCH_PANELS panels by PATCH_DEPTH, out of `count` rows of A or columns of B,
// which lie `stride` apart. The last panel is filled up with zeros.
#define PACK(name, PANEL)                                                                          \
    kernel void name(global const FACTOR *restrict matrix, ulong offset, ulong stride,             \
                     ulong k_stride, ulong count, ulong k, global SUM *restrict panels,            \
                     ulong panels_offset) {                                                        \
        ulong first = get_global_id(0) * PATCH_PANELS * PANEL;                                     \
        ulong end = min(count, first + PATCH_PANELS * PANEL);                                      \
        ulong first_k = get_global_id(1) * PATCH_DEPTH;                                            \
        int depth = min(k - first_k, (ulong)PATCH_DEPTH);                                          \
        for (ulong line = first; line < end; line += PANEL) {                                      \
            global const FACTOR *from = matrix + offset + line * stride + first_k * k_stride;      \
            global SUM *to = panels + panels_offset + line * k + first_k * PANEL;                  \
            int width = min(end - line, (ulong)PANEL);                                             \
            if (width == PANEL && stride == 1)                                                     \
                for (int step = 0; step < depth; step++, from += k_stride, to += PANEL)            \
                    UNROLLED for (int i = 0; i < PANEL; i++) to[i] = from_factor(from[i]);         \
            else                                                                                   \
                for (int step = 0; step < depth; step++, from += k_stride, to += PANEL)            \
                    UNROLLED for (int i = 0; i < PANEL; i++)                                       \
                        to[i] = i < width ? from_factor(from[i * stride]) : 0;                     \
        }                                                                                          \
    }

PACK(pack_a, PANEL_M)
PACK(pack_b, PANEL_N)

// Multiplies one panel of A by one of B.
INLINE void multiply_pair(global const SUM *a, global const VECTOR *b, int k, Block *product) {
    // This is separate from `product`, because an array that is indexed at run time cannot stay in
    // registers.
    VECTOR sums[PANEL_M][VECTORS] = {{0}};
#pragma unroll 4
    for (int step = 0; step < k; step++, a += PANEL_M, b += VECTORS)
        EACH_VECTOR sums[i][j] += a[i] * b[j];
    EACH_VECTOR product->vectors[i][j] = sums[i][j];
}

// A work-item takes a part of C, in whole panels. `scratch` starts with B's panels. Where k comes
// in several portions, it also carries the sums from each to the next.
kernel void multiply(global SUM *scratch, ulong carried_offset, ulong a_offset, ulong m, ulong n,
                     ulong k, ulong height, ulong width, int is_first, int is_last, SUM alpha,
                     SUM beta, global OUTPUT *c, ulong c_offset, ulong c_stride BIAS_PARAMETERS) {
    ulong top = get_global_id(0) * height, bottom = min(m, top + height);
    ulong left = get_global_id(1) * width, right = min(n, left + width);
    ulong padded_m = (m + PANEL_M - 1) / PANEL_M * PANEL_M;
    for (ulong column = left; column < right; column += PANEL_N)
        for (ulong row = top; row < bottom; row += PANEL_M) {
            Block block;
            multiply_pair(scratch + a_offset + row * k, (global VECTOR *)(scratch + column * k), k,
                          &block);
            global VECTOR *carried =
                (global VECTOR *)(scratch + carried_offset + column * padded_m + row * PANEL_N);
            if (!is_first) EACH_VECTOR block.vectors[i][j] += carried[i * VECTORS + j];
            if (is_last)
                store_block(&block, min(m - row, (ulong)PANEL_M), min(n - column, (ulong)PANEL_N),
                            alpha, beta, c + c_offset + row * c_stride + column, c_stride,
                            bias_from(WHOLE_BIAS, row, column));
            else
                EACH_VECTOR carried[i * VECTORS + j] = block.vectors[i][j];
        }
}
