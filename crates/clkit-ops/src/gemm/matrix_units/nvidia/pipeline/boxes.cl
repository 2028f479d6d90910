// Hopper's copy engine. It moves a box of a matrix between global and local memory, with the
// swizzle of slab.cl. It reads zeros outside the matrix, and writes nothing there.

// PTX's tensor map, which describes a matrix and its boxes to the engine. CUDA makes these on the
// host. OpenCL's host knows no addresses, so the kernel makes them.
typedef struct {
    uint4 opaque[8];
} __attribute__((aligned(128))) Map;

// A matrix of `lines` lines of `bytes` each, which start `stride` bytes apart. A box's lines have 4
// or 8 chunks.
typedef struct {
    global const void *start;
    ulong stride;
    uint lines, bytes, box_lines, box_chunks;
} Layout;

#define SET(map, field, operands, value)                                                           \
    __asm__ volatile(HIDDEN "tensormap.replace.tile." field ".shared::cta.b1024." operands "%1;"   \
                     :: "r"(shared_address(map)), value : "memory")

// To the engine, all elements have 16 bits.
INLINE void make_map(local Map *map, Layout matrix) {
    UNROLLED for (int i = 0; i < 8; i++) map->opaque[i] = 0;
    SET(map, "global_address", "b64 [%0], ", "l"((ulong)matrix.start));
    SET(map, "global_stride", "b64 [%0], 0, ", "l"(matrix.stride));
    SET(map, "global_dim", "b32 [%0], 0, ", "r"(matrix.bytes / 2));
    SET(map, "global_dim", "b32 [%0], 1, ", "r"(matrix.lines));
    SET(map, "box_dim", "b32 [%0], 0, ", "r"(8 * matrix.box_chunks));
    SET(map, "box_dim", "b32 [%0], 1, ", "r"(matrix.box_lines));
    SET(map, "element_stride", "b32 [%0], 0, ", "r"(1));
    SET(map, "element_stride", "b32 [%0], 1, ", "r"(1));
    // These are PTX's numbers for two dimensions, `u16`, no interleaving, zeros outside the matrix,
    // and a swizzle of 128 or 64 bytes.
    SET(map, "rank", "b32 [%0], ", "r"(1));
    SET(map, "elemtype", "b32 [%0], ", "n"(1));
    SET(map, "interleave_layout", "b32 [%0], ", "n"(0));
    SET(map, "fill_mode", "b32 [%0], ", "n"(0));
    if (matrix.box_chunks == 8) SET(map, "swizzle_mode", "b32 [%0], ", "n"(3));
    else SET(map, "swizzle_mode", "b32 [%0], ", "n"(2));
}

// The engine reads maps only from global memory. A whole warp calls this, for up to 4 maps.
INLINE void publish_maps(global Map *to, local const Map *from, int count) {
    meet_warp();
    if (LANE < 8 * count) ((global uint4 *)to)[LANE] = ((local const uint4 *)from)[LANE];
    __asm__ volatile("fence.proxy.tensormap::generic.release.gpu;" ::: "memory");
}

// Each work-item calls this before it first uses a published map.
INLINE void adopt_map(global const Map *map) {
    __asm__ volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;\n"
                     // Without this wait, ptxas lets a copy start before the fence has ended.
                     "cp.async.bulk.commit_group;\ncp.async.bulk.wait_group.read 0;"
                     :: "l"((ulong)map) : "memory");
}

// Starts loading the box that begins at this line and byte. `signal` counts its bytes.
INLINE void load_box(local uint4 *to, global const Map *map, int line, uint byte,
                     local Signal *signal) {
    __asm__ volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, %3}], [%4];"
                     :: "r"(shared_address(to)), "l"((ulong)map), "r"(byte / 2), "r"(line),
                        "r"(shared_address(signal)) : "memory");
}

// Starts storing a box that the whole warp has written.
INLINE void store_box(global const Map *map, int line, uint byte, local const uint4 *from) {
    publish_to_engines();
    meet_warp();
    if (LANE == 0)
        __asm__ volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group"
                         " [%0, {%1, %2}], [%3];\ncp.async.bulk.commit_group;"
                         :: "l"((ulong)map), "r"(byte / 2), "r"(line), "r"(shared_address(from))
                         : "memory");
}

// Waits until only the warp's last `n` stores still read local memory.
#define AWAIT_STORES(n)                                                                            \
    do {                                                                                           \
        __asm__ volatile("cp.async.bulk.wait_group.read %0;" :: "n"(n) : "memory");                \
        meet_warp();                                                                               \
    } while (0)
