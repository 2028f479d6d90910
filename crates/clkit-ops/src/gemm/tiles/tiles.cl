// The product on a GPU. A work-group takes a TILE_M x TILE_N tile of C, and walks along k in slabs
// of TILE_K that pass through local memory. Each work-item sums ITEM_M x ITEM_N elements in
// registers. The next slab is loaded while the current one is multiplied, and the same is done for
// the factors of each step of k.

#include <formats.cl>
#include <grid.cl>

#define ITEMS_M (TILE_M / ITEM_M)
#define ITEMS_N (TILE_N / ITEM_N)
#define ITEMS (ITEMS_M * ITEMS_N)

// The row or column in the tile of sum i, for the work-item at `position` among `items`.
#define PLACE(i, items, position) (((i) / WIDTH * (items) + (position)) * WIDTH + (i) % WIDTH)

#define ALIGNED 0
#define UNALIGNED 1
#define GUARDED 2

typedef union { JOIN(FACTOR, WIDTH) all; FACTOR each[WIDTH]; } Factors;
typedef union { JOIN(SUM, WIDTH) all; SUM each[WIDTH]; } Sums;

#define OWN(name) a_##name
#define EXTENT TILE_M
#define SHARE ITEM_M
#define ALONG_K A_ALONG_K
#define ACCESS A_ACCESS
#include <operand.cl>

#define OWN(name) b_##name
#define EXTENT TILE_N
#define SHARE ITEM_N
#define ALONG_K B_ALONG_K
#define ACCESS B_ACCESS
#include <operand.cl>

// In a fully unrolled slab, AMD's compiler reads the factors of all steps first, and runs out of
// registers.
#ifdef __AMDGCN__
#define STEPS_UNROLLED _Pragma("unroll 2")
#else
#define STEPS_UNROLLED UNROLLED
#endif

INLINE void add_slab(SUM sums[ITEM_M][ITEM_N], local const a_slab *a, local const b_slab *b, int y,
                     int x) {
    STEPS_UNROLLED for (int step = 0; step < TILE_K; step++) {
        SUM a_factors[ITEM_M], b_factors[ITEM_N];
        a_take(a_factors, a, step, y);
        b_take(b_factors, b, step, x);
        UNROLLED for (int i = 0; i < ITEM_M; i++) UNROLLED for (int j = 0; j < ITEM_N; j++)
            sums[i][j] += a_factors[i] * b_factors[j];
    }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void multiply(PRODUCT_PARAMETERS) {
    local a_slab a_slabs[2];
    local b_slab b_slabs[2];

    // A tile that would cross the edge of C is moved back inside, so that no load needs a guard.
    Share share = own_share(m, n, k, slice_depth);
    ulong top = A_ACCESS == GUARDED ? 0 : min(share.row, m - TILE_M);
    ulong left = B_ACCESS == GUARDED ? 0 : min(share.column, n - TILE_N);

    // Each four work-items form a square, so that every read of local memory is shared by a pair.
    int item = get_local_id(0);
    int y = item / (2 * ITEMS_N) * 2 + item % 2, x = item / 2 % ITEMS_N;

    a_reader from_a;
    b_reader from_b;
    a_open(&from_a, a + START_OF(a), a_stride, top, m, share.first_k);
    b_open(&from_b, b + START_OF(b), b_stride, left, n, share.first_k);

    // The last slab may be thinner than TILE_K. Doing it first keeps its guards out of the loop.
    int slabs_left = (share.depth - 1) / TILE_K;
    ulong last_k = (ulong)slabs_left * TILE_K;
    a_fetch_guarded(&from_a, last_k, share.depth - last_k);
    b_fetch_guarded(&from_b, last_k, share.depth - last_k);
    a_stash(&from_a, a_slabs);
    b_stash(&from_b, b_slabs);

#if defined(cl_intel_subgroups) || defined(__AMDGCN__)
    // Intel's GPU compiler (IGC 1.0.12504, in Debian 12) can overflow its stack on a variable that
    // a loop changes only in some rounds. So it gets a simpler loop, which has no conditions.
    // AMD's compiler needs this loop too, because the other one must be fully unrolled.
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM sums[ITEM_M][ITEM_N] = {{0}};
    int current = 0;
    for (; slabs_left > 0; slabs_left--) {
        a_fetch_next(&from_a);
        b_fetch_next(&from_b);
        add_slab(sums, a_slabs + current, b_slabs + current, y, x);
        current ^= 1;
        a_stash(&from_a, a_slabs + current);
        b_stash(&from_b, b_slabs + current);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    add_slab(sums, a_slabs + current, b_slabs + current, y, x);
#else
    if (slabs_left > 0) {
        a_fetch_next(&from_a);
        b_fetch_next(&from_b);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    SUM sums[ITEM_M][ITEM_N] = {{0}}, a_factors[2][ITEM_M], b_factors[2][ITEM_N];
    a_take(a_factors[0], a_slabs, 0, y);
    b_take(b_factors[0], b_slabs, 0, x);
    int current = 0;
    do {
        UNROLLED for (int step = 0; step < TILE_K; step++) {
            if (step == TILE_K - 1) {
                current ^= 1;
                a_stash(&from_a, a_slabs + current);
                b_stash(&from_b, b_slabs + current);
                // These loads come before the barrier. After it, compilers would delay them until
                // they are needed.
                if (slabs_left > 1) {
                    a_fetch_next(&from_a);
                    b_fetch_next(&from_b);
                }
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            a_take(a_factors[~step & 1], a_slabs + current, (step + 1) % TILE_K, y);
            b_take(b_factors[~step & 1], b_slabs + current, (step + 1) % TILE_K, x);
            // The order zigzags, so that each product shares a factor with the previous one. That
            // saves a register read.
            UNROLLED for (int i = 0; i < ITEM_M; i++) UNROLLED for (int t = 0; t < ITEM_N; t++) {
                int j = i % 2 ? ITEM_N - 1 - t : t;
                sums[i][j] += a_factors[step & 1][i] * b_factors[step & 1][j];
            }
        }
    } while (slabs_left-- > 0);
#endif

    // If the tile was moved, only the part that no other tile covers is stored.
    c += START_OF(c) + share.slice_offset + top * c_stride + left;
    int first_row = share.row - top, rows = min(m - top, (ulong)TILE_M);
    int first_column = share.column - left, columns = min(n - left, (ulong)TILE_N);
    Bias bias = bias_from(WHOLE_BIAS, top, left);
    SUM of_columns[ITEM_N];
    UNROLLED for (int j = 0; j < ITEM_N; j++)
        of_columns[j] = column_bias(bias, PLACE(j, ITEMS_N, x), columns);
    UNROLLED for (int i = 0; i < ITEM_M; i++) {
        int row = PLACE(i, ITEMS_M, y);
        if (row < first_row || row >= rows) continue;
        SUM of_row = row_bias(bias, row);
        UNROLLED for (int j = 0; j < ITEM_N; j += C_ALIGNED ? WIDTH : 1) {
            int column = PLACE(j, ITEMS_N, x);
            if (column < first_column || column >= columns) continue;
#if C_ALIGNED
            UPDATE_VECTOR(WIDTH, c + row * c_stride + column, alpha, &sums[i][j], beta, of_row,
                          &of_columns[j]);
#else
            update(c + row * c_stride + column, alpha, sums[i][j], beta,
                   EITHER_BIAS(of_row, of_columns[j]));
#endif
        }
    }
}
