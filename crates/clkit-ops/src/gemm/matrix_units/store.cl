// Stores a tile of C. A unit leaves each work-item scattered pairs of sums, which would fill only
// half of each memory transaction, so they are first sorted into rows in local memory. The layers
// are added up from there.

// The padding spreads the pairs of different rows over the banks. It also holds a row's bias.
#define SORTED_PITCH (TILE_N + 8)
#define FITS(rows) (LAYERS * (rows) * SORTED_PITCH <= STAGES_SUMS)
#define SORTED_ROWS (FITS(TILE_M) ? TILE_M : FITS(TILE_M / 2) ? TILE_M / 2 : TILE_M / 4)
#define SORTED_LAYER (SORTED_ROWS * SORTED_PITCH)
#define STORE_WIDTH (C_ALIGNED ? 4 : 1)

#if BIAS == PER_ROW && ITEMS < TILE_M
#error "each row needs a work-item to load its bias"
#endif

// `room` may be in use until the call. `c` and `bias` start at the tile's corner.
INLINE void store_tile(const SUM *sums, local SUM *room, int rows, int columns, SUM alpha, SUM beta,
                       global OUTPUT *c, ulong c_stride, Bias bias) {
    // A work-item stores the same columns of every row. The bias arrives while the sums are sorted.
    SUM of_columns[STORE_WIDTH];
    UNROLLED for (int e = 0; e < STORE_WIDTH; e++)
        of_columns[e] =
            column_bias(bias, (uint)get_local_id(0) * STORE_WIDTH % TILE_N + e, columns);
    SUM of_own_row = row_bias(bias, min((int)get_local_id(0), rows - 1));

    local SUM *own_layer = room + LAYER * SORTED_LAYER;
    UNROLLED for (int top = 0; top < TILE_M; top += SORTED_ROWS) {
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED for (int i = 0; i < SUMS; i += 2) {
            uint row = sum_row(i) - top;
            if (SORTED_ROWS == TILE_M || row < SORTED_ROWS)
                *(local JOIN(SUM, 2) *)(own_layer + row * SORTED_PITCH + sum_column(i)) =
                    (JOIN(SUM, 2))(sums[i], sums[i + 1]);
        }
        uint own_row = get_local_id(0) - top;
        if (BIAS == PER_ROW && own_row < SORTED_ROWS)
            room[own_row * SORTED_PITCH + TILE_N] = of_own_row;
        barrier(CLK_LOCAL_MEM_FENCE);

        uint first = get_local_id(0) * STORE_WIDTH, column = first % TILE_N;
        int end = column < columns ? min(rows - top, SORTED_ROWS) : 0;
        for (int row = first / TILE_N; row < end; row += ITEMS * STORE_WIDTH / TILE_N) {
            local const SUM *sorted = room + row * SORTED_PITCH + column;
            SUM of_row = BIAS == PER_ROW ? room[row * SORTED_PITCH + TILE_N] : 0;
#if C_ALIGNED
            union { JOIN(SUM, 4) all; SUM each[4]; } four = {*(local const JOIN(SUM, 4) *)sorted};
            UNROLLED for (int layer = 1; layer < LAYERS; layer++)
                four.all += *(local const JOIN(SUM, 4) *)(sorted + layer * SORTED_LAYER);
            UPDATE_VECTOR(4, c + (top + row) * c_stride + column, alpha, four.each, beta, of_row,
                          of_columns);
#else
            SUM sum = *sorted;
            UNROLLED for (int layer = 1; layer < LAYERS; layer++)
                sum += sorted[layer * SORTED_LAYER];
            update(c + (top + row) * c_stride + column, alpha, sum, beta,
                   EITHER_BIAS(of_row, of_columns[0]));
#endif
        }
    }
}
