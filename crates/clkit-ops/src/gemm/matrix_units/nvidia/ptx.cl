// What all kinds of tensor core instruction have in common. The host defines SM_75 for compute
// capability 7.5.

#define QUOTE(text) #text
#define QUOTED(macro) QUOTE(macro)
#if IS_SPLIT
#define PTX_TYPES "f32.bf16.bf16"
#else
#define PTX_TYPES "f32." QUOTED(FACTOR_FORMAT) "." QUOTED(FACTOR_FORMAT)
#endif

#define WARP ((uint)get_local_id(0) / 32)
#define LANE ((uint)get_local_id(0) % 32)

// The driver's local pointers are offsets into PTX's shared memory.
INLINE uint shared_address(local const void *place) { return (uint)(size_t)place; }

// Hopper's copy engine and `wgmma` see a work-item's stores to local memory only after this.
#define publish_to_engines() __asm__ volatile("fence.proxy.async.shared::cta;" ::: "memory")

#ifdef SM_75

#define HAS_ASYNC_COPIES 0
#define end_copies()
#define AWAIT_COPIES(n)

#else

#define HAS_ASYNC_COPIES 1
// A shallow slab takes only a short piece of each line, so the cache should read further ahead.
#if TILE_K <= 32
#define PREFETCH ".L2::256B"
#else
#define PREFETCH ".L2::128B"
#endif

INLINE void start_copy(local uint4 *to, global const FACTOR *from, int count) {
    __asm__ volatile("cp.async.cg.shared.global" PREFETCH " [%0], [%1], 16, %2;"
                     :: "r"(shared_address(to)), "l"((ulong)from), "r"(FACTOR_BYTES * count)
                     : "memory");
}

INLINE void end_copies(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

#define AWAIT_COPIES(n) __asm__ volatile("cp.async.wait_group %0;" :: "n"(n) : "memory")

#endif
