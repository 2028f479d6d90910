// Stores a warp's 16 rows of a tile. They go into an outbox in local memory, one box at a time. The
// copy engine takes them from there, while the warp already multiplies its next tile.
//
// A lane's sums come in fours: two adjacent ones of its upper row, and the two 8 rows below them.
// The next four are 8 columns to the right.

#define BOX_ROWS 16
#define BOX_CHUNKS MIN(TILE_N * OUTPUT_BYTES / 16, 8)
#define BOX_COLUMNS (BOX_CHUNKS * 16 / OUTPUT_BYTES)
#define BOXES (TILE_N / BOX_COLUMNS)
#define BOX_SUMS (SUMS / BOXES)
// A warp fills one outbox while another is being stored. Each tile starts with the first.
#define OUTBOXES (BOXES % 2 ? BOXES : 2)

typedef struct {
    uint4 chunks[BOX_ROWS * BOX_CHUNKS];
} Outbox;

typedef JOIN(OUTPUT, 2) Pair;

// The bias of a tile. A lane has that of its own two rows, or that of every 32nd column.
typedef struct {
    SUM of_rows[2], of_columns[TILE_N / 32];
} TileBias;

// `bias` starts at the tile's corner. C has this many rows and columns from there on.
INLINE TileBias load_bias(Bias bias, int rows, int columns) {
    TileBias loaded;
    UNROLLED for (int i = 0; i < 2; i++)
        loaded.of_rows[i] = row_bias(bias, min(sum_row(2 * i), rows - 1));
    UNROLLED for (int i = 0; i < TILE_N / 32; i++)
        loaded.of_columns[i] = column_bias(bias, 32 * i + LANE, columns);
    return loaded;
}

// The value for the column of sum `i`, if each lane has those of every 32nd column. Each 16 sums of
// a lane lie in the same 32 columns.
INLINE SUM of_own_column(const SUM *of_columns, int i) {
    union { SUM all; uint words[SUM_BYTES / 4]; } moved = {of_columns[i / 16]};
    UNROLLED for (int word = 0; word < SUM_BYTES / 4; word++)
        __asm__("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;"
                : "+r"(moved.words[word]) : "r"(sum_column(i % 16)));
    return moved.all;
}

INLINE void scale_and_add_bias(SUM *sums, SUM alpha, const TileBias *bias) {
    UNROLLED for (int i = 0; i < SUMS; i += 4) UNROLLED for (int e = 0; e < 2; e++) {
        SUM of_column = of_own_column(bias->of_columns, i + e);
        UNROLLED for (int row = 0; row < 2; row++) {
            SUM *sum = sums + i + 2 * row + e;
            *sum = BIASED(alpha * *sum, EITHER_BIAS(bias->of_rows[row], of_column));
        }
    }
}

// Adds beta times the old tile at `corner`. C has this many rows and columns from there on.
INLINE void add_old(SUM *sums, SUM beta, global const OUTPUT *corner, ulong stride, int rows,
                    int columns) {
    UNROLLED for (int row = 0; row < 2; row++) {
        if (sum_row(2 * row) >= rows) continue;
        global const OUTPUT *own = corner + sum_row(2 * row) * stride + sum_column(0);
        int own_columns = columns - sum_column(0);
        UNROLLED for (int i = 0; i < SUMS; i += 4) {
            Pair old = 2 * i < own_columns ? *(global const Pair *)(own + 2 * i) : (Pair)0;
            sums[i + 2 * row] += beta * from_output(old.x);
            sums[i + 2 * row + 1] += beta * from_output(old.y);
        }
    }
}

INLINE Pair to_pair(SUM first, SUM second) {
    ACTIVATE(SUM, first);
    ACTIVATE(SUM, second);
#if OUTPUT_BYTES == 2
    uint pair;
    __asm__("cvt.rn." QUOTED(OUTPUT_FORMAT) "x2.f32 %0, %1, %2;"
            : "=r"(pair) : "f"(second), "f"(first));
    return as_ushort2(pair);
#else
    return (Pair)(first, second);
#endif
}

// Starts storing the warp's part of the tile whose corner is at this row and column of C.
INLINE void send(const SUM *sums, local Outbox *outboxes, global const Map *map, int top,
                 int left) {
    UNROLLED for (int box = 0; box < BOXES; box++) {
        Pair pairs[BOX_SUMS / 2];
        UNROLLED for (int i = 0; i < BOX_SUMS; i += 2)
            pairs[i / 2] = to_pair(sums[box * BOX_SUMS + i], sums[box * BOX_SUMS + i + 1]);

        local uint4 *chunks = outboxes[box % OUTBOXES].chunks;
        AWAIT_STORES(OUTBOXES - 1);
        UNROLLED for (int i = 0; i < BOX_SUMS; i += 2) {
            uint byte = sum_column(i) * OUTPUT_BYTES;
            uint index = swizzled(sum_row(i) % BOX_ROWS * BOX_CHUNKS + byte / 16, BOX_CHUNKS);
            ((local Pair *)(chunks + index))[byte % 16 / sizeof(Pair)] = pairs[i / 2];
        }
        store_box(map, top + WARP * BOX_ROWS, (left + box * BOX_COLUMNS) * OUTPUT_BYTES, chunks);
    }
}
