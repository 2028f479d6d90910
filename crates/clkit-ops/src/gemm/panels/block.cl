// The block of sums that a CPU keeps in vector registers.

#include <formats.cl>
#include <epilogue.cl>

#define PANEL_N (VECTORS * WIDTH)
#define VECTOR JOIN(SUM, WIDTH)
#define EACH_VECTOR                                                                                \
    UNROLLED for (int i = 0; i < PANEL_M; i++) UNROLLED for (int j = 0; j < VECTORS; j++)

// A PANEL_M x PANEL_N block of sums.
typedef union {
    VECTOR vectors[PANEL_M][VECTORS];
    SUM each[PANEL_M][PANEL_N];
} Block;

#if IS_FUSED

#define EACH_COLUMN UNROLLED for (int j = 0; j < PANEL_N; j++)

// Compilers do not vectorize calls of built-in functions, so the activation gets whole vectors.
INLINE void store_block(const Block *block, int rows, int columns, SUM alpha, SUM beta,
                        global OUTPUT *c, ulong c_stride, Bias bias) {
    SUM of_columns[PANEL_N];
    for (int j = 0; j < PANEL_N; j++) of_columns[j] = column_bias(bias, j, columns);
    for (int i = 0; i < rows; i++, c += c_stride) {
        union { VECTOR vectors[VECTORS]; SUM each[PANEL_N]; } row;
        SUM of_row = row_bias(bias, i);
        EACH_COLUMN
            row.each[j] = BIASED(alpha * block->each[i][j], EITHER_BIAS(of_row, of_columns[j]));
        if (beta != 0)
            for (int j = 0; j < columns; j++) row.each[j] += beta * from_output(c[j]);
        UNROLLED for (int j = 0; j < VECTORS; j++) ACTIVATE(VECTOR, row.vectors[j]);
        if (columns == PANEL_N)
            EACH_COLUMN c[j] = to_output(row.each[j]);
        else
            for (int j = 0; j < columns; j++) c[j] = to_output(row.each[j]);
    }
}

#else

INLINE void store_block(const Block *block, int rows, int columns, SUM alpha, SUM beta,
                        global OUTPUT *c, ulong c_stride, Bias bias) {
    for (int i = 0; i < rows; i++, c += c_stride)
        if (columns == PANEL_N && beta == 0)
            UNROLLED for (int j = 0; j < PANEL_N; j++) c[j] = to_output(alpha * block->each[i][j]);
        else
            for (int j = 0; j < columns; j++) update(c + j, alpha, block->each[i][j], beta, 0);
}

#endif
