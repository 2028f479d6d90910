// Tensor cores for `f64`, through `mma.sync`. They round as `fma` does.

#include <ptx.cl>
#include <warp_tile.cl>

#define A_COPY_STEP 0
#define B_COPY_STEP 0

typedef struct { int unused; } Pending;

// A lane's two factors of one row of A or column of B, for half a step. The order along k does not
// matter if A and B agree, so this is the order that has no bank conflicts in either orientation.
INLINE double2 load_pair(local const uint4 *slab, bool along_k, int extent, uint first, int past,
                         int step, int part) {
    uint across = first + LANE / 4, deep = LANE % 4 * 2 + (LANE / 2 % 2 ^ part);
    // The compiler would start ordinary loads so early that it ran out of registers.
    double pair[2];
    if (along_k) {
        uint index = chunk_index(true, extent, across, deep);
        index = index_past(index, true, extent, past, 8 * step);
        __asm__ volatile("ld.shared.v2.f64 {%0, %1}, [%2];" : "=d"(pair[0]), "=d"(pair[1])
                         : "r"(shared_address(slab) + 16 * index) : "memory");
    } else {
        UNROLLED for (int e = 0; e < 2; e++) {
            uint index = chunk_index(false, extent, 2 * deep + e, across / 2);
            index = index_past(index, false, extent, 16 * step, past / 2);
            __asm__ volatile("ld.shared.f64 %0, [%1];" : "=d"(pair[e])
                             : "r"(shared_address(slab) + 16 * index + across % 2 * 8) : "memory");
        }
    }
    return (double2)(pair[0], pair[1]);
}

#ifdef SM_80

// This generation multiplies only 8 x 4 by 4 x 8 at once.
INLINE void mma_quarter(double *sums, double a, double b) {
    __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sums[0]), "+d"(sums[1]) : "d"(a), "d"(b));
}

INLINE void mma(double *sums, double2 upper, double2 lower, double2 b) {
    mma_quarter(sums, upper.x, b.x);
    mma_quarter(sums + 2, lower.x, b.x);
    mma_quarter(sums, upper.y, b.y);
    mma_quarter(sums + 2, lower.y, b.y);
}

#else

INLINE void mma(double *sums, double2 upper, double2 lower, double2 b) {
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                     : "d"(upper.x), "d"(lower.x), "d"(upper.y), "d"(lower.y), "d"(b.x), "d"(b.y));
}

#endif

INLINE void add_product(double *sums, Pending *pending, local const uint4 *a, local const uint4 *b,
                        int step, bool keeps) {
    UNROLLED for (int part = 0; part < 2; part++) {
        double2 rows[2 * BLOCKS_M];
        UNROLLED for (int i = 0; i < 2 * BLOCKS_M; i++)
            rows[i] = load_pair(a, A_ALONG_K, TILE_M, WARP_ROW, 8 * i, step, part);
        UNROLLED for (int j = 0; j < BLOCKS_N; j++) {
            double2 column = load_pair(b, B_ALONG_K, TILE_N, WARP_COLUMN, 8 * j, step, part);
            UNROLLED for (int i = 0; i < BLOCKS_M; i++)
                mma(sums + 4 * (i * BLOCKS_N + j), rows[2 * i], rows[2 * i + 1], column);
        }
    }
}

#define finish_products(sums, pending)
