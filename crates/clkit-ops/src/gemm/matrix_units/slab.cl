// How factors lie in local memory. A slab is one tile's part of A or B, TILE_K deep, in chunks of
// 16 bytes. It keeps the matrix's own orientation, since matrix units transpose as they read.

#define IS_SPLIT (FACTOR_BYTES == 4)
// A work-item's sums, its steps of 16 in a slab, and its layer. units.cl explains layers.
#define SUMS (LAYERS * TILE_M * TILE_N / ITEMS)
#define STEPS (TILE_K / 16 / LAYERS)
#define LAYER (LAYERS == 1 ? 0 : (uint)get_local_id(0) / (ITEMS / LAYERS))

// The elements in a chunk. An f32 is stored as parts of 16 bits.
#define CHUNK_LENGTH (FACTOR_BYTES == 8 ? 2 : 8)
#define SLAB_LINES(along_k, extent) ((along_k) ? (extent) : TILE_K)
#define LINE_CHUNKS(along_k, extent) (((along_k) ? TILE_K : (extent)) / CHUNK_LENGTH)
#define SLAB_CHUNKS(extent) ((extent) * TILE_K / CHUNK_LENGTH)
// Longer lines are cut into strips of 128 bytes, stored one strip after another.
#define STRIP_CHUNKS(along_k, extent) MIN(LINE_CHUNKS(along_k, extent), 8)

INLINE int unswizzled(bool along_k, int extent, int line, int chunk) {
    int strip = STRIP_CHUNKS(along_k, extent);
    return (chunk / strip * SLAB_LINES(along_k, extent) + line) * strip + chunk % strip;
}

// Chunks are permuted within each 128 bytes, so that those of 8 lines fall into different banks.
INLINE int swizzled(int index, int strip) { return index ^ (index >> 3 & (strip - 1)); }

INLINE int chunk_index(bool along_k, int extent, int line, int chunk) {
    return swizzled(unswizzled(along_k, extent, line, chunk), STRIP_CHUNKS(along_k, extent));
}

// The index of the chunk that is `lines` and `chunks` past the one at `index`. Neither addition may
// carry. If the distance is a constant, most of it becomes an offset in the instruction.
INLINE uint index_past(uint index, bool along_k, int extent, int lines, int chunks) {
    uint distance = chunk_index(along_k, extent, lines, chunks);
    return (index ^ distance % 8) + distance / 8 * 8;
}
