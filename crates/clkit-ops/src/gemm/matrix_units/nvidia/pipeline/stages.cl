// The ring of stages that slabs pass through, and the work-item that has them loaded.

#define COPIED_CHUNKS(extent) ((extent) * TILE_K * FACTOR_BYTES / 16)
#define COPIED_LINE_CHUNKS(along_k, extent) (((along_k) ? TILE_K : (extent)) * FACTOR_BYTES / 16)

typedef struct {
    uint4 a[COPIED_CHUNKS(TILE_M)], b[COPIED_CHUNKS(TILE_N)];
#if IS_SPLIT
    uint4 b_parts[PARTS][SLAB_CHUNKS(TILE_N)];
#endif
} Stage;

typedef struct {
    Stage stages[STAGES];
    Outbox outboxes[ITEMS / 32][OUTBOXES];
    Signal filled[STAGES], emptied[STAGES];
#if IS_SPLIT
    Signal split[STAGES];
    // For each of the 4 splitting warps, whether it met a value that cannot be split.
    uint has_unfit[STAGES][4];
#endif
} Room;

// A work-group's maps are in this order.
enum { A_MAP, B_MAP, C_MAP, MAPS };
// This does not compile unless the maps fill the scratch memory that the host gives a work-group.
typedef char maps_fit[MAPS * sizeof(Map) == RESIDENT_SCRATCH * sizeof(ulong) ? 1 : -1];

// A place in the ring, and whether the round through it is an odd one.
typedef struct {
    uint stage, is_odd;
} Turn;

INLINE Turn next_turn(Turn turn) {
    bool is_last = turn.stage == STAGES - 1;
    return (Turn){is_last ? 0 : turn.stage + 1, turn.is_odd ^ is_last};
}

#define FOR_EACH_OWN_TILE(tile, m, n)                                                              \
    for (uint tile = get_group_id(0); tile < TILES_DOWN(m) * TILES_ACROSS(n);                      \
         tile += get_num_groups(0))

#define FOR_EACH_SLAB(deep, k, turn)                                                               \
    _Pragma("unroll 1") for (uint deep = 0; deep < k; deep += TILE_K, turn = next_turn(turn))

// A box of A or B is one strip of a slab. `count` is the number of A's rows or B's columns.
INLINE Layout layout_of(global const FACTOR *start, ulong stride, bool along_k, int extent,
                        uint count, uint k) {
    return (Layout){
        start, stride * FACTOR_BYTES, along_k ? count : k, (along_k ? k : count) * FACTOR_BYTES,
        SLAB_LINES(along_k, extent), MIN(COPIED_LINE_CHUNKS(along_k, extent), 8),
    };
}

// Starts loading the slab that begins at row `first` of A, or that column of B, and at `deep`.
INLINE void load_slab(local uint4 *slab, global const Map *map, bool along_k, int extent,
                      uint first, uint deep, local Signal *filled) {
    UNROLLED for (int chunk = 0; chunk < COPIED_LINE_CHUNKS(along_k, extent); chunk += 8)
        load_box(slab + chunk * SLAB_LINES(along_k, extent), map, along_k ? first : deep,
                 (along_k ? deep : first) * FACTOR_BYTES + 16 * chunk, filled);
}

INLINE void load_tiles(local Room *room, global const Map *maps, uint m, uint n, uint k) {
    adopt_map(maps + A_MAP);
    adopt_map(maps + B_MAP);
    Turn turn = {0, false};
    FOR_EACH_OWN_TILE(tile, m, n) {
        uint2 place = place_of(tile, m, n);
        FOR_EACH_SLAB(deep, k, turn) {
            local Stage *stage = room->stages + turn.stage;
            local Signal *filled = room->filled + turn.stage;
            // The stage was emptied in the round before.
            await_phase(room->emptied + turn.stage, !turn.is_odd);
            expect_bytes(filled, sizeof stage->a + sizeof stage->b);
            load_slab(stage->a, maps + A_MAP, A_ALONG_K, TILE_M, place.x * TILE_M, deep, filled);
            load_slab(stage->b, maps + B_MAP, B_ALONG_K, TILE_N, place.y * TILE_N, deep, filled);
        }
    }
}
