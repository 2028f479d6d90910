// Common code for the kernels that give each work-group a TILE_M x TILE_N tile of C.
//
// Dimension 0 of the launch counts tiles. Dimension 1 counts slices of k, each `slice_depth` deep;
// with several, C is a stack of m x n partial sums. A is m x k and B is k x n; A_ALONG_K and
// B_ALONG_K say whether their adjacent elements lie along k. C is row-major. If IS_BATCH is set,
// dimension 2 counts products.

#include <epilogue.cl>

#define PRODUCT_PARAMETERS                                                                         \
    ulong m, ulong n, ulong k, ulong slice_depth, SUM alpha, SUM beta,                             \
    global const FACTOR *restrict a, ulong a_offset, ulong a_stride,                               \
    global const FACTOR *restrict b, ulong b_offset, ulong b_stride,                               \
    global OUTPUT *restrict c, ulong c_offset, ulong c_stride,                                     \
    ulong a_step, ulong b_step, ulong c_step BIAS_PARAMETERS

// The index of the first element of this work-group's A, B or C.
#define START_OF(matrix) (matrix##_offset + (IS_BATCH ? get_group_id(2) * matrix##_step : 0))

// Tiles are assigned in bands of this many rows, so that tiles that run at the same time share
// their parts of A and B in the cache.
#define BAND 16

#define TILES_DOWN(m) ((uint)((m + TILE_M - 1) / TILE_M))
#define TILES_ACROSS(n) ((uint)((n + TILE_N - 1) / TILE_N))

// How many tiles are above and left of the one with this number.
INLINE uint2 place_of(uint tile, ulong m, ulong n) {
    uint band = tile / TILES_ACROSS(n) / BAND * BAND;
    uint within = tile - band * TILES_ACROSS(n), height = min(TILES_DOWN(m) - band, (uint)BAND);
    return (uint2)(band + within % height, within / height);
}

// One work-group's part of the product.
typedef struct {
    ulong row, column;
    ulong first_k, depth;
    ulong slice_offset;
} Share;

INLINE Share own_share(ulong m, ulong n, ulong k, ulong slice_depth) {
    uint2 place = place_of(get_group_id(0), m, n);
    ulong slice = get_group_id(1), first_k = slice * slice_depth;
    Share share = {
        (ulong)place.x * TILE_M, (ulong)place.y * TILE_N,
        first_k, min(slice_depth, k - first_k),
        slice * m * n,
    };
    return share;
}

// The index of the element at step `k` of row `across` of A, or of column `across` of B.
INLINE ulong index_of(bool along_k, ulong stride, ulong across, ulong k) {
    return along_k ? across * stride + k : k * stride + across;
}
