// Tensor cores through `mma.sync`, which multiplies 16 x 16 by 16 x 8 from a warp's registers.

#include <ptx.cl>
#include <warp_tile.cl>

// A step is multiplied while the next one is loaded, even across a barrier. There are not enough
// registers for that if an operand passes through them.
#define DEFERS_PRODUCTS ARE_BOTH_ASYNC
// Too many asynchronous copies at once would delay the loads of the next step.
#define A_COPY_STEP (ARE_BOTH_ASYNC && STEPS > 1 ? 1 : 0)
#define B_COPY_STEP 0

// A warp's factors for one step. Each element of `b` is two blocks.
typedef struct {
    uint4 a[BLOCKS_M], b[BLOCKS_N / 2];
} Pending;

// One step of 16 rows of A or columns of B, which start 16 * `block` after `first`. The result is
// four 8 x 8 matrices, in the order in which `mma` takes them. Each lane names one line of one.
INLINE uint4 load_block(local const uint4 *slab, bool is_a, uint first, int block, int step) {
    bool along_k = is_a ? A_ALONG_K : B_ALONG_K;
    int extent = is_a ? TILE_M : TILE_N;
    uint across = first / 8 + (is_a ? LANE / 8 % 2 : LANE / 16);
    uint deep = 2 * STEPS * LAYER + (is_a ? LANE / 16 : LANE / 8 % 2);
    uint line = 8 * (along_k ? across : deep) + LANE % 8, chunk = along_k ? deep : across;
    uint index = index_past(chunk_index(along_k, extent, line, chunk), along_k, extent,
                            16 * (along_k ? block : step), 2 * (along_k ? step : block));
    uint address = shared_address(slab) + 16 * index, x, y, z, w;
    if (along_k)
        __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(address) : "memory");
    else
        __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(address) : "memory");
    return (uint4)(x, y, z, w);
}

#ifdef SM_75

// This generation multiplies only half a step at once.
INLINE void mma_half(float *sums, uint2 a, uint b) {
    __asm__ volatile("mma.sync.aligned.m16n8k8.row.col." PTX_TYPES ".f32 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(a.x), "r"(a.y), "r"(b));
}

INLINE void mma(float *sums, uint4 a, uint2 b) {
    mma_half(sums, a.lo, b.x);
    mma_half(sums, a.hi, b.y);
}

#else

INLINE void mma(float *sums, uint4 a, uint2 b) {
    __asm__ volatile("mma.sync.aligned.m16n8k16.row.col." PTX_TYPES ".f32 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

#endif

// Every other row of blocks runs backwards, so each product shares a factor with the one before.
INLINE void multiply_blocks(float *sums, const Pending *blocks) {
    UNROLLED for (int i = 0; i < BLOCKS_M; i++) UNROLLED for (int n = 0; n < BLOCKS_N; n++) {
        int j = i % 2 ? BLOCKS_N - 1 - n : n;
        uint4 pair = blocks->b[j / 2];
        mma(sums + 4 * (i * BLOCKS_N + j), blocks->a[i], j % 2 ? pair.hi : pair.lo);
    }
}

INLINE void add_product(float *sums, Pending *pending, local const uint4 *a, local const uint4 *b,
                        int step, bool keeps) {
    Pending loaded;
    UNROLLED for (int j = 0; j < BLOCKS_N / 2; j++)
        loaded.b[j] = load_block(b, false, WARP_COLUMN, j, step);
    UNROLLED for (int i = 0; i < BLOCKS_M; i++)
        loaded.a[i] = load_block(a, true, WARP_ROW, i, step);
    if (DEFERS_PRODUCTS) multiply_blocks(sums, pending);
    UNROLLED for (int i = 0; i < SUMS; i++) sums[i] = keeps ? sums[i] : 0;
    if (DEFERS_PRODUCTS) *pending = loaded;
    else multiply_blocks(sums, &loaded);
}

INLINE void finish_products(float *sums, Pending *pending) {
    if (DEFERS_PRODUCTS) multiply_blocks(sums, pending);
    *pending = (Pending){0};
}
