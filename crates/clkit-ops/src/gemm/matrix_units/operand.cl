// Brings one operand's slabs from global to local memory. Included once for A and once for B, with
// these defined:
//
//   OWN(name)  this operand's version of a name
//   EXTENT     its side of the tile: TILE_M or TILE_N
//   ALONG_K    whether its adjacent elements lie along k
//   ALIGNED    whether its lines start at multiples of 16 bytes

// A work-item moves the same chunk of every LINE_STEP-th line.
#define LINE_STEP (ITEMS / LINE_CHUNKS(ALONG_K, EXTENT))
#define CHUNKS_EACH (SLAB_CHUNKS(EXTENT) / ITEMS)
#define FIRST_LINE ((uint)get_local_id(0) / LINE_CHUNKS(ALONG_K, EXTENT))
#define CHUNK ((uint)get_local_id(0) % LINE_CHUNKS(ALONG_K, EXTENT))
#define FIRST_PLACE chunk_index(ALONG_K, EXTENT, FIRST_LINE, CHUNK)
#define PLACE(i) index_past(FIRST_PLACE, ALONG_K, EXTENT, (i) * LINE_STEP, 0)

typedef struct {
    global const FACTOR *next;
    ulong stride;
    // How much of the matrix is left, counted from `next`.
    int lines, elements;
#if IS_SPLIT
    union { float4 vectors[2]; float each[8]; } held[CHUNKS_EACH];
#elif !IS_ASYNC(ALIGNED)
    uint4 held[CHUNKS_EACH];
#endif
} OWN(reader);

// Starts at `corner`, from which `extent` rows of A or columns of B reach `depth` along k.
INLINE void OWN(open)(OWN(reader) *reader, global const FACTOR *corner, ulong stride, int extent,
                      int depth) {
    reader->next = corner + FIRST_LINE * stride + CHUNK * CHUNK_LENGTH;
    reader->stride = stride;
    reader->lines = (ALONG_K ? extent : depth) - FIRST_LINE;
    reader->elements = (ALONG_K ? depth : extent) - CHUNK * CHUNK_LENGTH;
}

// Where the work-item's chunk `i` of the next slab is, and how many of its elements exist.
INLINE global const FACTOR *OWN(source)(const OWN(reader) *reader, int i, int *count) {
    *count = i * LINE_STEP < reader->lines ? clamp(reader->elements, 0, CHUNK_LENGTH) : 0;
    return reader->next + i * LINE_STEP * reader->stride;
}

INLINE void OWN(advance)(OWN(reader) *reader) {
    reader->next += TILE_K * (ALONG_K ? 1 : reader->stride);
    reader->lines -= ALONG_K ? 0 : TILE_K;
    reader->elements -= ALONG_K ? TILE_K : 0;
}

#if IS_SPLIT

// Fetches the next slab into registers, with zeros for what lies outside the matrix.
INLINE void OWN(fetch)(OWN(reader) *reader) {
    UNROLLED for (int i = 0; i < CHUNKS_EACH; i++) {
        int count;
        global const float *from = OWN(source)(reader, i, &count);
        if (ALIGNED && count == 8) {
            reader->held[i].vectors[0] = ((global const float4 *)from)[0];
            reader->held[i].vectors[1] = ((global const float4 *)from)[1];
        } else {
            UNROLLED for (int e = 0; e < 8; e++) reader->held[i].each[e] = e < count ? from[e] : 0;
        }
    }
    OWN(advance)(reader);
}

// Splits what was fetched into a slab for each part.
INLINE void OWN(stash)(const OWN(reader) *reader, local uint4 *slabs, Watch *watch) {
    UNROLLED for (int i = 0; i < CHUNKS_EACH; i++) {
        float parts[8][PARTS];
        UNROLLED for (int e = 0; e < 8; e++) split(reader->held[i].each[e], parts[e], watch);
        UNROLLED for (int p = 0; p < PARTS; p++) {
            union { uint4 all; uint pairs[4]; } chunk;
            UNROLLED for (int e = 0; e < 8; e += 2)
                chunk.pairs[e / 2] = high_halves(parts[e][p], parts[e + 1][p]);
            int place = chunk_index(ALONG_K, EXTENT, FIRST_LINE + i * LINE_STEP, CHUNK);
            slabs[p * SLAB_CHUNKS(EXTENT) + place] = chunk.all;
        }
    }
}

#elif IS_ASYNC(ALIGNED)

// An asynchronous copy does not pass through registers, so there is nothing to fetch.
INLINE void OWN(fetch)(OWN(reader) *reader, bool is_whole) {}

// Starts copying the next slab, with zeros for what lies outside the matrix.
INLINE void OWN(copy)(OWN(reader) *reader, local uint4 *slab, bool is_whole) {
    UNROLLED for (int i = 0; i < CHUNKS_EACH; i++) {
        int count;
        global const FACTOR *from = OWN(source)(reader, i, &count);
        start_copy(slab + PLACE(i), from, is_whole ? CHUNK_LENGTH : count);
    }
    OWN(advance)(reader);
}

#else

// Fetches the next slab into registers, with zeros for what lies outside the matrix.
INLINE void OWN(fetch)(OWN(reader) *reader, bool is_whole) {
    UNROLLED for (int i = 0; i < CHUNKS_EACH; i++) {
        int count;
        global const FACTOR *from = OWN(source)(reader, i, &count);
        if (ALIGNED && (is_whole || count == CHUNK_LENGTH)) {
            reader->held[i] = *(global const uint4 *)from;
        } else if (ALIGNED && count == 0) {
            reader->held[i] = 0;
        } else {
#if FACTOR_BYTES == 8
            reader->held[i] = as_uint4((double2)(is_whole || count > 0 ? from[0] : 0,
                                                 is_whole || count > 1 ? from[1] : 0));
#else
            uint each[8];
            UNROLLED for (int e = 0; e < 8; e++) each[e] = is_whole || e < count ? from[e] : 0;
            reader->held[i] = (uint4)(each[0], each[2], each[4], each[6]) |
                              (uint4)(each[1], each[3], each[5], each[7]) << 16;
#endif
        }
    }
    OWN(advance)(reader);
}

// Stores the slab that was fetched, and fetches the next, which arrives during the products.
INLINE void OWN(copy)(OWN(reader) *reader, local uint4 *slab, bool is_whole) {
    UNROLLED for (int i = 0; i < CHUNKS_EACH; i++) slab[PLACE(i)] = reader->held[i];
    OWN(fetch)(reader, is_whole);
}

#endif

#undef OWN
#undef EXTENT
#undef ALONG_K
#undef ALIGNED
