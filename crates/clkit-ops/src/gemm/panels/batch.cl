// Small products on a CPU, in one launch and with no scratch memory. Every work-group is one
// work-item. It takes one panel of B, and `height` rows of C, which are at most BLOCKS blocks. It
// packs the panel into private memory, DEPTH steps at a time, and reads A where it is.

#include <block.cl>

typedef union {
    VECTOR vectors[DEPTH][VECTORS];
    SUM each[DEPTH][PANEL_N];
} Panel;

// Packs `columns` columns, which lie `stride` apart, and fills the panel up with zeros.
INLINE void pack(Panel *panel, global const FACTOR *b, ulong stride, ulong k_stride, int columns,
                 int depth) {
    if (columns == PANEL_N && stride == 1)
        for (int step = 0; step < depth; step++)
            UNROLLED for (int j = 0; j < PANEL_N; j++)
                panel->each[step][j] = from_factor(b[step * k_stride + j]);
    else
        for (int step = 0; step < depth; step++)
            UNROLLED for (int j = 0; j < PANEL_N; j++)
                panel->each[step][j] =
                    j < columns ? from_factor(b[step * k_stride + j * stride]) : 0;
}

// Multiplies `rows` rows of A by the panel. The last row is read again in the place of those that
// do not exist.
INLINE void add_product(Block *block, bool is_first, global const FACTOR *a, ulong stride,
                        ulong k_stride, int rows, const Panel *panel, int depth) {
    // With offsets in place of these pointers, LLVM adds them as a vector, and the loop is slower.
    global const FACTOR *lines[PANEL_M];
    UNROLLED for (int i = 0; i < PANEL_M; i++) lines[i] = a + min(i, rows - 1) * stride;
    VECTOR sums[PANEL_M][VECTORS] = {{0}};
    for (int step = 0; step < depth; step++)
        EACH_VECTOR sums[i][j] += from_factor(lines[i][step * k_stride]) * panel->vectors[step][j];
    if (!is_first) EACH_VECTOR sums[i][j] += block->vectors[i][j];
    EACH_VECTOR block->vectors[i][j] = sums[i][j];
}

kernel void multiply(ulong m, ulong n, ulong k, ulong height, SUM alpha, SUM beta,
                     global const FACTOR *a, ulong a_offset, ulong a_step, ulong a_stride,
                     ulong a_k_stride,
                     global const FACTOR *b, ulong b_offset, ulong b_step, ulong b_stride,
                     ulong b_k_stride,
                     global OUTPUT *c, ulong c_offset, ulong c_step, ulong c_stride
                     BIAS_PARAMETERS) {
    ulong left = get_global_id(0) * PANEL_N, top = get_global_id(1) * height;
    int columns = min(n - left, (ulong)PANEL_N), rows = min(m - top, height);
    a += a_offset + get_global_id(2) * a_step + top * a_stride;
    b += b_offset + get_global_id(2) * b_step + left * b_stride;
    c += c_offset + get_global_id(2) * c_step + top * c_stride + left;

    Panel panel;
    Block blocks[BLOCKS];
    for (ulong first = 0; first < k; first += DEPTH) {
        int depth = min(k - first, (ulong)DEPTH);
        pack(&panel, b + first * b_k_stride, b_stride, b_k_stride, columns, depth);
        for (int row = 0; row < rows; row += PANEL_M)
            add_product(blocks + row / PANEL_M, first == 0, a + row * a_stride + first * a_k_stride,
                        a_stride, a_k_stride, rows - row, &panel, depth);
    }
    for (int row = 0; row < rows; row += PANEL_M)
        store_block(blocks + row / PANEL_M, min(rows - row, PANEL_M), columns, alpha, beta,
                    c + row * c_stride, c_stride, bias_from(WHOLE_BIAS, top + row, left));
}
