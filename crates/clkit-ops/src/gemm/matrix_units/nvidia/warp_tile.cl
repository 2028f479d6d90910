// How the warps divide a tile for `mma.sync`, which takes its factors from a warp's registers and
// gives blocks of 16 x 8 sums. Each warp takes up to WARP_ROWS rows of the tile.

#define LAG 0
#ifndef WARP_ROWS
#define WARP_ROWS 64
#endif
#define WARPS_M MAX(TILE_M / WARP_ROWS, 1)
#define WARPS_N (ITEMS / 32 / LAYERS / WARPS_M)
#define BLOCKS_M (TILE_M / WARPS_M / 16)
#define BLOCKS_N (TILE_N / WARPS_N / 8)
#define WARP_ROW (WARP / WARPS_N % WARPS_M * (TILE_M / WARPS_M))
#define WARP_COLUMN (WARP % WARPS_N * (TILE_N / WARPS_N))

INLINE int sum_row(int i) { return WARP_ROW + i / 4 / BLOCKS_N * 16 + i / 2 % 2 * 8 + LANE / 4; }

INLINE int sum_column(int i) { return WARP_COLUMN + i / 4 % BLOCKS_N * 8 + LANE % 4 * 2 + i % 2; }

INLINE void publish(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// The instruction reads only registers, and has finished by the time that its sums are read.
#define begin_products(sums)
#define end_products()
#define release_slabs()
