// Split f32 in the pipeline. The six products of a slab would read local memory for longer than the
// tensor cores need. So only B's parts go there, from 4 warps that do nothing else. The warps that
// multiply split their own rows of A, and keep those parts in registers.

#if TILE_K != 32 || TILE_N != 128
#error "a line of a box must have 32 elements, and each column of B needs a splitting work-item"
#endif

// Four steps of one row of A or column of B, from a slab as the engine has copied it.
INLINE float4 read_four(local const uint4 *slab, bool along_k, uint across, uint deep) {
    if (along_k) return as_float4(slab[swizzled(across * 8 + deep / 4, 8)]);
    float four[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        uint index = swizzled((across / 32 * TILE_K + deep + i) * 8 + across % 32 / 4, 8);
        four[i] = ((local const float *)(slab + index))[across % 4];
    }
    return (float4)(four[0], four[1], four[2], four[3]);
}

// Each four lanes share a row of A, and each has two pairs of it for a step. This gives the parts
// of one lane's pairs. Any order along k is right if A and B agree, and this one has few bank
// conflicts.
INLINE void split_pairs(uint2 parts[PARTS], local const uint4 *slab, bool along_k, uint across,
                        uint lane, int step, Watch *watch) {
    float4 four = read_four(slab, along_k, across, 8 * lane + 4 * (step ^ lane / 2));
    float each[4][PARTS];
    split(four.x, each[0], watch);
    split(four.y, each[1], watch);
    split(four.z, each[2], watch);
    split(four.w, each[3], watch);
    UNROLLED for (int p = 0; p < PARTS; p++)
        parts[p] = (uint2)(high_halves(each[0][p], each[1][p]),
                           high_halves(each[2][p], each[3][p]));
}

// Splits one column of each slab of B. Its parts always lie along k.
INLINE void split_tiles(local Room *room, uint column, uint m, uint n, uint k) {
    Turn turn = {0, false};
    FOR_EACH_OWN_TILE(tile, m, n) FOR_EACH_SLAB(deep, k, turn) {
        local Stage *stage = room->stages + turn.stage;
        await_phase(room->filled + turn.stage, turn.is_odd);
        Watch watch = {false, 0};
        UNROLLED for (int step = 0; step < STEPS; step++) {
            uint2 of[4][PARTS];
            UNROLLED for (int lane = 0; lane < 4; lane++)
                split_pairs(of[lane], stage->b, B_ALONG_K, column, lane, step, &watch);
            UNROLLED for (int p = 0; p < PARTS; p++) {
                uint8 both = (uint8)(of[0][p], of[1][p], of[2][p], of[3][p]);
                stage->b_parts[p][chunk_index(true, TILE_N, column, 2 * step)] = both.even;
                stage->b_parts[p][chunk_index(true, TILE_N, column, 2 * step + 1)] = both.odd;
            }
        }
        bool has_unfit = is_true_in_warp(has_met_unfit(&watch));
        if (LANE == 0) room->has_unfit[turn.stage][column / 32] = has_unfit;
        publish_to_engines();
        meet_warp();
        arrive_if(LANE == 0, room->split + turn.stage);
    }
}

// Adds one tile's product to `sums`. Returns whether all values that the warp needed could be
// split.
INLINE bool sum_split_slabs(float *sums, local Room *room, Turn *turn, uint k) {
    Watch watch = {false, 0};
    uint has_unfit = false;
    float fresh[SUMS] = {0};
    FOR_EACH_SLAB(deep, k, *turn) {
        local Stage *stage = room->stages + turn->stage;
        await_phase(room->filled + turn->stage, turn->is_odd);
        uint4 a[PARTS][STEPS];
        UNROLLED for (int step = 0; step < STEPS; step++) {
            uint2 upper[PARTS], lower[PARTS];
            split_pairs(upper, stage->a, A_ALONG_K, sum_row(0), LANE % 4, step, &watch);
            split_pairs(lower, stage->a, A_ALONG_K, sum_row(2), LANE % 4, step, &watch);
            UNROLLED for (int p = 0; p < PARTS; p++)
                a[p][step] = pinned((uint4)(upper[p].x, lower[p].x, upper[p].y, lower[p].y));
        }

        await_phase(room->split + turn->stage, turn->is_odd);
        UNROLLED for (int warp = 0; warp < 4; warp++)
            has_unfit |= room->has_unfit[turn->stage][warp];
        begin_products(fresh);
        FOR_EACH_PRODUCT_OF_PARTS(of_a, of_b, step)
            add_product_from_registers(fresh, a[of_a][step], stage->b_parts[of_b], step,
                                       !IS_FIRST_PRODUCT(of_a, of_b, step));
        end_products();
        finish_products(fresh, 0);
        arrive_if(LANE == 0, room->emptied + turn->stage);
        UNROLLED for (int i = 0; i < SUMS; i++) sums[i] += fresh[i];
    }
    return !is_true_in_warp(has_unfit || has_met_unfit(&watch));
}

// Sets the warp's sums in plain f32, straight from global memory. `a` and `b` point to the tile's
// first factors. The last row and column are read again in the place of those that do not exist.
INLINE void sum_plainly(float *sums, int rows, int columns, uint k, global const float *a,
                        ulong a_stride, global const float *b, ulong b_stride) {
    UNROLLED for (int i = 0; i < SUMS; i++) sums[i] = 0;
#pragma unroll 1
    for (uint deep = 0; deep < k; deep++) {
        float of_rows[2], of_columns[TILE_N / 32];
        UNROLLED for (int i = 0; i < 2; i++)
            of_rows[i] = a[index_of(A_ALONG_K, a_stride, min(sum_row(2 * i), rows - 1), deep)];
        UNROLLED for (int i = 0; i < TILE_N / 32; i++) {
            int column = min(32 * i + (int)LANE, columns - 1);
            of_columns[i] = b[index_of(B_ALONG_K, b_stride, column, deep)];
        }
        UNROLLED for (int i = 0; i < SUMS; i++)
            sums[i] += of_rows[i / 2 % 2] * of_own_column(of_columns, i);
    }
}
