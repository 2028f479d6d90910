// The block of sums that a CPU keeps in vector registers.

#include <formats.cl>

#define PANEL_N (VECTORS * WIDTH)
#define VECTOR JOIN(SUM, WIDTH)
#define EACH_VECTOR                                                                                \
    UNROLLED for (int i = 0; i < PANEL_M; i++) UNROLLED for (int j = 0; j < VECTORS; j++)

// A PANEL_M x PANEL_N block of sums.
typedef union {
    VECTOR vectors[PANEL_M][VECTORS];
    SUM each[PANEL_M][PANEL_N];
} Block;

INLINE void store_block(const Block *block, int rows, int columns, SUM alpha, SUM beta,
                        global OUTPUT *c, ulong c_stride) {
    for (int i = 0; i < rows; i++, c += c_stride)
        if (columns == PANEL_N && beta == 0)
            UNROLLED for (int j = 0; j < PANEL_N; j++) c[j] = to_output(alpha * block->each[i][j]);
        else
            for (int j = 0; j < columns; j++) update(c + j, alpha, block->each[i][j], beta);
}
