// A matrix unit in plain OpenCL C. Like a real one, it rounds each step's sum toward zero, and a
// product is missing from the sums until the next one starts or the kernel waits for it.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifndef HAS_ASYNC_COPIES
#define HAS_ASYNC_COPIES 1
#endif
#define LAG (STAGES > 2)
#define A_COPY_STEP (STEPS - 1)
#define B_COPY_STEP 0
#define publish() barrier(CLK_LOCAL_MEM_FENCE)
#define end_copies()
#define AWAIT_COPIES(n)
#define begin_products(sums)
#define end_products()
#define release_slabs()

typedef struct {
    double products[SUMS];
} Pending;

INLINE int sum_row(int i) { return (get_local_id(0) * SUMS + i) / TILE_N % TILE_M; }

INLINE int sum_column(int i) { return (get_local_id(0) * SUMS + i) % TILE_N; }

INLINE void start_copy(local uint4 *to, global const FACTOR *from, int count) {
    for (int e = 0; e < CHUNK_LENGTH; e++) ((local FACTOR *)to)[e] = e < count ? from[e] : 0;
}

static double factor_at(local const uint4 *slab, bool along_k, int extent, int across, int deep) {
    int line = along_k ? across : deep, element = along_k ? deep : across;
    local const uint4 *chunk = slab + chunk_index(along_k, extent, line, element / CHUNK_LENGTH);
#if IS_SPLIT
    return from_bf16(((local const ushort *)chunk)[element % CHUNK_LENGTH]);
#else
    return from_factor(((local const FACTOR *)chunk)[element % CHUNK_LENGTH]);
#endif
}

static void finish_products(SUM *sums, Pending *pending) {
#pragma unroll 1
    for (int i = 0; i < SUMS; i++) {
        double sum = sums[i] + pending->products[i];
        SUM nearest = sum;
        sums[i] = fabs(nearest) > fabs(sum) && isfinite(nearest) ? nextafter(nearest, 0) : nearest;
        pending->products[i] = 0;
    }
}

static void add_product(SUM *sums, Pending *pending, local const uint4 *a, local const uint4 *b,
                        int step, bool keeps) {
    finish_products(sums, pending);
    int first = 16 * (LAYER * STEPS + step);
#pragma unroll 1
    for (int i = 0; i < SUMS; i++) {
        double product = 0;
#pragma unroll 1
        for (int deep = first; deep < first + 16; deep++)
            product += factor_at(a, A_ALONG_K, TILE_M, sum_row(i), deep) *
                       factor_at(b, B_ALONG_K, TILE_N, sum_column(i), deep);
        pending->products[i] = product;
        if (!keeps) sums[i] = 0;
    }
}
