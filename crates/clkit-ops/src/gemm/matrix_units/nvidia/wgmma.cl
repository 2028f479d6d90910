// Hopper's tensor cores through `wgmma`, with which 4 warps multiply 64 x 16 by 16 x TILE_N
// straight from local memory, and continue while the instruction runs.
//
// The driver compiles for sm_90, which lacks `wgmma`. So each such instruction is a comment that
// starts with HIDDEN, until the host reveals it. The host also writes sums.cl, in which
// OPERAND_0 names the first operand after the sums, and so on.

#include <ptx.cl>
#include <sums.cl>

#define LAG 1
// Early copies were measured to be faster, except for the widest tile with B along k.
#define A_COPY_STEP (TILE_N == 256 && B_ALONG_K && ARE_BOTH_ASYNC ? STEPS - 1 : 0)
#define B_COPY_STEP A_COPY_STEP

// The hardware keeps the unfinished products.
typedef struct { int unused; } Pending;

INLINE int sum_row(int i) { return WARP * 16 + i / 2 % 2 * 8 + LANE / 4; }

INLINE int sum_column(int i) { return i / 4 * 8 + LANE % 4 * 2 + i % 2; }

INLINE void publish(void) {
    publish_to_engines();
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Keeps the compiler from moving a use of the sums past this point, as it cannot see the wait.
INLINE void pin(float *sums) {
    UNROLLED for (int i = 0; i < SUMS; i++) __asm__ volatile("" : "+f"(sums[i]) :: "memory");
}

INLINE void begin_products(float *sums) {
    pin(sums);
    __asm__ volatile(HIDDEN "wgmma.fence.sync.aligned;" ::: "memory");
}

INLINE void end_products(void) {
    __asm__ volatile(HIDDEN "wgmma.commit_group.sync.aligned;" ::: "memory");
}

INLINE void release_slabs(void) {
    __asm__ volatile(HIDDEN "wgmma.wait_group.sync.aligned %0;" :: "n"(LAG) : "memory");
}

INLINE void finish_products(float *sums, Pending *pending) {
    __asm__ volatile(HIDDEN "wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(sums);
}

// A matrix descriptor for one step of a slab, from row or column `first` on. It counts in chunks.
INLINE ulong describe(local const uint4 *slab, bool along_k, int extent, int first, int step) {
    int line = along_k ? first : 16 * step, chunk = along_k ? 2 * step : first / 8;
    uint start = shared_address(slab) / 16 + unswizzled(along_k, extent, line, chunk);
    uint strip = STRIP_CHUNKS(along_k, extent);
    uint to_next_strip = along_k ? 1 : TILE_K * strip, to_next_8_lines = 8 * strip;
    uint swizzle = strip == 8 ? 1 : strip == 4 ? 2 : 3;
    return upsample(swizzle << 30 | to_next_8_lines, to_next_strip << 16 | (start & 0x3fff));
}

// The instruction up to its factors. Operand 0 says whether it keeps the sums.
#define WGMMA                                                                                      \
    "{\n.reg .pred keeps;\nsetp.ne.b32 keeps, " OPERAND_0 ", 0;\n"                                 \
    HIDDEN "wgmma.mma_async.sync.aligned.m64n" QUOTED(TILE_N) "k16." PTX_TYPES " " SUM_OPERANDS ", "

INLINE void add_product(float *sums, Pending *pending, local const uint4 *a, local const uint4 *b,
                        int step, bool keeps) {
    __asm__ volatile(WGMMA OPERAND_1 ", " OPERAND_2 ", keeps, 1, 1, "
                     OPERAND_3 ", " OPERAND_4 ";\n}"
                     : SUM_CONSTRAINTS
                     : "r"((int)keeps), "l"(describe(a, A_ALONG_K, TILE_M, WARP / 4 * 64, step)),
                       "l"(describe(b, B_ALONG_K, TILE_N, 0, step)),
                       "n"(1 - A_ALONG_K), "n"(1 - B_ALONG_K)
                     : "memory");
}

// Makes the compiler finish computing these factors here, before `begin_products`.
INLINE uint4 pinned(uint4 a) {
    uint x = a.x, y = a.y, z = a.z, w = a.w;
    __asm__ volatile("" : "+r"(x), "+r"(y), "+r"(z), "+r"(w) :: "memory");
    return (uint4)(x, y, z, w);
}

// Like `add_product`, but `a` has a lane's factors as `mma.sync` takes them, and B lies along k.
INLINE void add_product_from_registers(float *sums, uint4 a, local const uint4 *b, int step,
                                       bool keeps) {
    __asm__ volatile(WGMMA "{" OPERAND_1 ", " OPERAND_2 ", " OPERAND_3 ", " OPERAND_4 "}, "
                     OPERAND_5 ", keeps, 1, 1, 0;\n}"
                     : SUM_CONSTRAINTS
                     : "r"((int)keeps), "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w),
                       "l"(describe(b, true, TILE_N, 0, step))
                     : "memory");
}
