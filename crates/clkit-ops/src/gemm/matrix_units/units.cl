// The product on matrix units, which multiply 16 steps of k at a time. A work-group of ITEMS
// takes a TILE_M x TILE_N tile of C, and each work-item holds SUMS of its elements.
//
// A small tile has too few elements for a whole work-group. Then the work-items form several
// LAYERS. Each layer has sums for the whole tile, and takes its own STEPS of every slab.
//
// What is particular to a unit is in unit.cl:
//
//   sum_row(i), sum_column(i)   where sum i lies in the tile; an odd one lies right of the last
//   HAS_ASYNC_COPIES            whether the unit has start_copy
//   start_copy(to, from, count) copies `count` elements to a chunk, and fills it up with zeros
//   end_copies()                closes a group of copies
//   AWAIT_COPIES(n)             waits for all groups but the last n
//   A_COPY_STEP, B_COPY_STEP    the steps of a slab after which later slabs are copied
//   publish()                   a barrier, after which the unit sees what was stored before it
//   Pending                     what the unit keeps of unfinished products; all zeros means none
//   begin_products(sums)        opens a group of products
//   add_product(sums, pending, a, b, step, keeps)
//                               starts adding that step of two slabs to `sums` or to 0
//   end_products()              closes the group
//   LAG                         how many groups of products it is worth leaving unfinished
//   release_slabs()             waits until only the last LAG groups still read local memory
//   finish_products(sums, pending)   waits until `sums` has all products, and leaves none pending

#include <formats.cl>
#include <grid.cl>
#include <slab.cl>

// Whether an operand goes straight to local memory. Otherwise it passes through registers.
#define IS_ASYNC(aligned) (HAS_ASYNC_COPIES && !IS_SPLIT && (aligned))
#define ARE_BOTH_ASYNC IS_ASYNC(A_ALIGNED && B_ALIGNED)

#include <unit.cl>

#if IS_SPLIT
#include <plain.cl>
#include <split.cl>
#else
#define PARTS 1
#endif

#define OWN(name) a_##name
#define EXTENT TILE_M
#define ALONG_K A_ALONG_K
#define ALIGNED A_ALIGNED
#include <operand.cl>

#define OWN(name) b_##name
#define EXTENT TILE_N
#define ALONG_K B_ALONG_K
#define ALIGNED B_ALIGNED
#include <operand.cl>

typedef struct {
    uint4 a[PARTS * SLAB_CHUNKS(TILE_M)], b[PARTS * SLAB_CHUNKS(TILE_N)];
} Stage;

#define STAGES_SUMS (STAGES * PARTS * SLAB_CHUNKS(TILE_M + TILE_N) * 16 / SUM_BYTES)
#include <store.cl>

#if IS_SPLIT

INLINE void refill(local Stage *stage, a_reader *from_a, b_reader *from_b, Watch *watch) {
    a_stash(from_a, stage->a, watch);
    a_fetch(from_a);
    b_stash(from_b, stage->b, watch);
    b_fetch(from_b);
}

INLINE void add_slab(float *sums, float *fresh, local const Stage *stage) {
    Pending pending = {0};
    begin_products(fresh);
    FOR_EACH_PRODUCT_OF_PARTS(of_a, of_b, step)
        add_product(fresh, &pending, stage->a + of_a * SLAB_CHUNKS(TILE_M),
                    stage->b + of_b * SLAB_CHUNKS(TILE_N), step,
                    !IS_FIRST_PRODUCT(of_a, of_b, step));
    end_products();
    finish_products(fresh, &pending);
    UNROLLED for (int i = 0; i < SUMS; i++) sums[i] += fresh[i];
}

INLINE void sum_slabs(float *sums, local Stage *stages, a_reader *from_a, b_reader *from_b,
                      int slabs, Watch *watch) {
    a_fetch(from_a);
    b_fetch(from_b);
    refill(stages, from_a, from_b, watch);
    // Half of the work-group splits while the other half multiplies, which keeps the unit busy.
    bool splits_first = get_local_id(0) >= ITEMS / 2;
    float fresh[SUMS] = {0};
#pragma unroll 1
    for (int slab = 0; slab < slabs; slab++) {
        publish();
        if (splits_first) refill(stages + (~slab & 1), from_a, from_b, watch);
        add_slab(sums, fresh, stages + (slab & 1));
        if (!splits_first) refill(stages + (~slab & 1), from_a, from_b, watch);
    }
}

#else

// One stage is being multiplied, LAG earlier stages may still be in use, and the others are being
// filled.
#define AHEAD (STAGES - 1 - LAG)
// Whole slabs get a loop without bounds checks. But the products of the widest tile hide the checks
// of asynchronous copies, and the compiler schedules a single loop better.
#define SKIPS_CHECKS (TILE_N < 256 || !ARE_BOTH_ASYNC)

// Multiplies one slab, and copies a later one between the products, which keeps the unit busy.
// `is_whole` promises that what is read from A and B lies inside them.
INLINE void add_slab(SUM *sums, Pending *pending, local Stage *stages, uint slab,
                     a_reader *from_a, b_reader *from_b, bool is_whole) {
    local Stage *current = stages + slab % STAGES, *later = stages + (slab + AHEAD) % STAGES;
    AWAIT_COPIES(AHEAD - 1);
    publish();
    begin_products(sums);
    UNROLLED for (int step = 0; step < STEPS; step++) {
        add_product(sums, pending, current->a, current->b, step, true);
        if (step == A_COPY_STEP) a_copy(from_a, later->a, is_whole);
        if (step == B_COPY_STEP) b_copy(from_b, later->b, is_whole);
    }
    end_copies();
    end_products();
    release_slabs();
}

INLINE void sum_slabs(SUM *sums, local Stage *stages, a_reader *from_a, b_reader *from_b,
                      int slabs, int whole_slabs) {
    a_fetch(from_a, false);
    b_fetch(from_b, false);
#pragma unroll 1
    for (int slab = 0; slab < AHEAD; slab++) {
        a_copy(from_a, stages[slab].a, false);
        b_copy(from_b, stages[slab].b, false);
        end_copies();
    }
    // No product is pending yet. This call only makes the compiler zero the sums here. If it zeroed
    // them between the two loops below, it would wait for each product before it starts the next.
    Pending pending = {0};
    if (LAG > 0) finish_products(sums, &pending);

    // An operand that passes through registers is read one more slab ahead.
    int slab = 0, unchecked = SKIPS_CHECKS ? whole_slabs - AHEAD - 1 : 0;
#pragma unroll 1
    for (; slab < unchecked; slab++) add_slab(sums, &pending, stages, slab, from_a, from_b, true);
#pragma unroll 1
    for (; slab < slabs; slab++) add_slab(sums, &pending, stages, slab, from_a, from_b, false);
    finish_products(sums, &pending);
    AWAIT_COPIES(0);
}

#endif

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void multiply(PRODUCT_PARAMETERS) {
    // The swizzle repeats every 1024 bytes, and a unit may take it from the address.
    local union {
        Stage stages[STAGES];
        SUM sums[MAX(STAGES_SUMS, LAYERS * SORTED_LAYER)];
        int has_unfit;
    } room __attribute__((aligned(1024)));

    Share share = own_share(m, n, k, slice_depth);
    int rows = min(m - share.row, (ulong)TILE_M), columns = min(n - share.column, (ulong)TILE_N);
    int slabs = (share.depth + TILE_K - 1) / TILE_K;
    a += START_OF(a) + index_of(A_ALONG_K, a_stride, share.row, share.first_k);
    b += START_OF(b) + index_of(B_ALONG_K, b_stride, share.column, share.first_k);
    c += START_OF(c) + share.slice_offset + share.row * c_stride + share.column;
    a_reader from_a;
    b_reader from_b;
    a_open(&from_a, a, a_stride, rows, share.depth);
    b_open(&from_b, b, b_stride, columns, share.depth);

    SUM sums[SUMS] = {0};
#if IS_SPLIT
    Watch watch = {false, 0};
    sum_slabs(sums, room.stages, &from_a, &from_b, slabs, &watch);
    bool starts_again = is_true_of_any(has_met_unfit(&watch), &room.has_unfit);
    UNROLLED for (int i = 0; i < SUMS; i++) sums[i] = starts_again ? 0 : sums[i];
    sum_plainly(sums, room.sums, rows, columns, starts_again ? share.depth : 0, a, a_stride, b,
                b_stride);
#else
    int whole_slabs = rows == TILE_M && columns == TILE_N ? share.depth / TILE_K : 0;
    sum_slabs(sums, room.stages, &from_a, &from_b, slabs, whole_slabs);
#endif

    store_tile(sums, room.sums, rows, columns, alpha, beta, c, c_stride,
               bias_from(WHOLE_BIAS, share.row, share.column));
}
