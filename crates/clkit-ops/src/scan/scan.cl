// Running sums of VALUE, as SUM. `sum_tiles` finds the total of each tile. The host scans those
// totals, and `scan_tiles` then starts each tile from the total of all tiles before it.

#include "tiles.cl"

// The sum of no terms. For floats it is -0, because adding +0 would turn a -0 into +0.
#define NOTHING ((SUM)(-(SUM)0))

// Elements move in chunks of WIDTH.
#if GROUP == 1
#define WIDTH 8
#else
#define WIDTH 4
#endif
#define SUMS JOIN(SUM, WIDTH)
#define CHUNKS (ITEMS / WIDTH)

// On a GPU, only a cast pointer gives one wide access, and it must be aligned.
#if GROUP == 1
#define IS_ALIGNED(x) true
#define LOAD(x) vload8(0, x)
#define STORE(chunk, x) vstore8(chunk, 0, x)
#else
#define IS_ALIGNED(x) ((size_t)(x) % (WIDTH * sizeof *(x)) == 0)
#define LOAD(x) (*(global const JOIN(VALUE, WIDTH) *)(x))
#define STORE(chunk, x) (*(global SUMS *)(x) = (chunk))
#endif

#define LOAD_SUMS(x) JOIN(convert_, SUMS)(LOAD(x))

// Whether a whole chunk of `x` can move in one piece.
#define IS_DENSE(x) (x##_stride == 1 && IS_ALIGNED(x))

// The chunk that starts at element `first`, in a tile of `count` elements.
INLINE SUMS gather(global const VALUE *x, long x_stride, uint first, uint count) {
    SUM parts[WIDTH];
    UNROLLED for (uint i = 0; i < WIDTH; i++) {
        parts[i] = first + i < count ? (SUM)AT(x, first + i) : NOTHING;
    }
    return JOIN(vload, WIDTH)(0, parts);
}

INLINE void store_chunk(SUMS chunk, global SUM *x, long x_stride, uint first, uint count) {
    if (IS_DENSE(x) && first + WIDTH <= count) {
        STORE(chunk, x + first);
        return;
    }
    SUM parts[WIDTH];
    JOIN(vstore, WIDTH)(chunk, 0, parts);
    UNROLLED for (uint i = 0; i < WIDTH; i++) {
        if (first + i < count) AT(x, first + i) = parts[i];
    }
}

#if GROUP == 1

INLINE SUMS load_chunk(global const VALUE *x, long x_stride, uint first, uint count) {
    if (IS_DENSE(x) && first + WIDTH <= count) return LOAD_SUMS(x + first);
    return gather(x, x_stride, first, count);
}

INLINE SUMS shifted(SUMS x) { return (SUMS)(NOTHING, x.s0123, x.s45, x.s6); }

INLINE SUMS scan_chunk(SUMS x) {
    x += shifted(x);
    x += (SUMS)(NOTHING, NOTHING, x.s0123, x.s45);
    return x + (SUMS)(NOTHING, NOTHING, NOTHING, NOTHING, x.s0123);
}

#else

INLINE SUMS shifted(SUMS x) { return (SUMS)(NOTHING, x.s01, x.s2); }

INLINE SUMS scan_chunk(SUMS x) {
    x.s1 += x.s0;
    x.s2 += x.s1;
    x.s3 += x.s2;
    return x;
}

// A work-item takes four chunks, one from each quarter of the tile, so that neighbours access
// neighbouring memory. The four quarters are scanned at once, as the parts of a vector.
#define TERM SUMS
#define NO_TERM ((SUMS)(NOTHING))
#include "group.cl"
#define CHUNK_START(quarter) (((quarter) * GROUP + ITEM) * WIDTH)

// With no branch between the loads of a dense tile, all of them are in flight at once.
INLINE void load_chunks(SUMS *chunks, global const VALUE *x, long x_stride, uint count) {
    if (IS_DENSE(x) && count == TILE) {
        UNROLLED for (uint i = 0; i < CHUNKS; i++) chunks[i] = LOAD_SUMS(x + CHUNK_START(i));
        return;
    }
    UNROLLED for (uint i = 0; i < CHUNKS; i++) {
        chunks[i] = gather(x, x_stride, CHUNK_START(i), count);
    }
}

#endif

TILE_KERNEL void sum_tiles(global const VALUE *values, ulong values_first, long values_stride,
                           ulong len, global SUM *totals) {
    long tile = get_group_id(0);
    uint count = tile_len(len, tile);
    values += (long)values_first + tile * TILE * values_stride;
    SUMS sums = (SUMS)(NOTHING);
#if GROUP == 1
    for (uint i = 0; i < count; i += WIDTH) sums += load_chunk(values, values_stride, i, count);
    totals[tile] = scan_chunk(sums).s7;
#else
    local TERM table[TABLE_CELLS];
    SUMS chunks[CHUNKS];
    load_chunks(chunks, values, values_stride, count);
    UNROLLED for (uint i = 0; i < CHUNKS; i++) sums += chunks[i];
    scan_group(table, sums);
    if (ITEM == 0) totals[tile] = scan_chunk(table[TOTAL_CELL]).s3;
#endif
}

// `totals` holds the inclusive scan of the tiles' totals. The first tile does not read it. `sums`
// may be the same vector as `values`, because a work-item reads each chunk before it writes it.
TILE_KERNEL void scan_tiles(global const VALUE *values, ulong values_first, long values_stride,
                            ulong len, global const SUM *totals,
                            global SUM *sums, ulong sums_first, long sums_stride,
                            uint is_exclusive) {
    long tile = tile_from_end();
    uint count = tile_len(len, tile);
    values += (long)values_first + tile * TILE * values_stride;
    sums += (long)sums_first + tile * TILE * sums_stride;
    // An exclusive scan starts with +0.
    SUM start = is_exclusive ? (SUM)0 : NOTHING;
    if (tile > 0) start += totals[tile - 1];

#if GROUP == 1
    SUMS before = (SUMS)(NOTHING);
    for (uint i = 0; i < count; i += WIDTH) {
        SUMS chunk = scan_chunk(load_chunk(values, values_stride, i, count));
        SUMS in_tile = before + (is_exclusive ? shifted(chunk) : chunk);
        store_chunk((SUMS)(start) + in_tile, sums, sums_stride, i, count);
        before += (SUMS)(chunk.s7);
    }
#else
    local TERM table[TABLE_CELLS];
    SUMS chunks[CHUNKS];
    load_chunks(chunks, values, values_stride, count);
    UNROLLED for (uint i = 0; i < CHUNKS; i++) chunks[i] = scan_chunk(chunks[i]);

    SUMS before = scan_group(table, (SUMS)(chunks[0].s3, chunks[1].s3, chunks[2].s3, chunks[3].s3));
    before += shifted(scan_chunk(table[TOTAL_CELL]));
    SUM before_chunk[CHUNKS] = {before.s0, before.s1, before.s2, before.s3};
    UNROLLED for (uint i = 0; i < CHUNKS; i++) {
        SUMS in_tile = (SUMS)(before_chunk[i]) + (is_exclusive ? shifted(chunks[i]) : chunks[i]);
        store_chunk((SUMS)(start) + in_tile, sums, sums_stride, CHUNK_START(i), count);
    }
#endif
}
