// The product of aligned matrices on Hopper, as a pipeline whose loops have no barriers.
//
// Each compute unit has one work-group, which takes one tile after another. One work-item has the
// copy engine fill the stages. ITEMS others multiply them with the instructions of unit.cl, as in
// units.cl. So the first slabs of a tile arrive while the previous one is still being stored.
//
// There is only one product, and it has no slices. C's rows are multiples of 16 bytes long.

#include <formats.cl>
#include <grid.cl>
#include <slab.cl>

// Each warp takes whole rows of the tile.
#define WARP_ROWS 16

#include <unit.cl>
#include <signals.cl>
#include <boxes.cl>
#include <outbox.cl>
#if IS_SPLIT
#include <split.cl>
#endif
#include <stages.cl>

// Work-items get their roles in teams of 4 warps, because only those can trade registers. The teams
// that multiply come first.
#define TEAM 128
#define LOADER ITEMS
#define FIRST_SPLITTER (ITEMS + TEAM)
#define SET_REGISTERS(change, count)                                                               \
    __asm__ volatile(HIDDEN "setmaxnreg." change ".sync.aligned.u32 %0;" :: "n"(count) : "memory")
// If only one team multiplies, all have enough registers from the start.
#define TRADES_REGISTERS (ITEMS > TEAM)
// A team waits until the others have given up the registers that it asks for. So these must add up
// to no more than the teams start with, which is 3 x 168, or 4 x 128 with the team that splits.
#define LOADER_REGISTERS 24
#define SPLITTER_REGISTERS 72
#define MULTIPLIER_REGISTERS (IS_SPLIT ? 208 : 240)

#if IS_SPLIT
#include <splitting.cl>
#else

// Adds one tile's product to `sums`. While a team waits for its products, the other team keeps the
// tensor cores busy.
INLINE void sum_slabs(SUM *sums, local Room *room, Turn *turn, uint k) {
    FOR_EACH_SLAB(deep, k, *turn) {
        local Stage *stage = room->stages + turn->stage;
        Pending pending = {0};
        await_phase(room->filled + turn->stage, turn->is_odd);
        begin_products(sums);
        UNROLLED for (int step = 0; step < STEPS; step++)
            add_product(sums, &pending, stage->a, stage->b, step, true);
        end_products();
        finish_products(sums, &pending);
#if FACTOR_BYTES == 8
        // This unit reads the stage with ordinary loads, which the engine's next copy could
        // overtake.
        publish_to_engines();
        meet_warp();
#endif
        arrive_if(LANE == 0, room->emptied + turn->stage);
    }
}

#endif

kernel __attribute__((reqd_work_group_size(ITEMS + (IS_SPLIT ? 2 : 1) * TEAM, 1, 1)))
void multiply(PRODUCT_PARAMETERS, global ulong *scratch) {
    // The swizzle repeats every 1024 bytes.
    local Room room __attribute__((aligned(1024)));
    global Map *maps = (global Map *)(scratch + RESIDENT_SCRATCH * get_group_id(0));
    uint item = get_local_id(0);
    a += a_offset;
    b += b_offset;
    c += c_offset;

    if (WARP == LOADER / 32) {
        Layout of_a = layout_of(a, a_stride, A_ALONG_K, TILE_M, m, k);
        Layout of_b = layout_of(b, b_stride, B_ALONG_K, TILE_N, n, k);
        Layout of_c = {c, c_stride * OUTPUT_BYTES, m, n * OUTPUT_BYTES, BOX_ROWS, BOX_CHUNKS};
        Layout own = LANE == A_MAP ? of_a : LANE == B_MAP ? of_b : of_c;
        local Map *drafts = (local Map *)room.outboxes;
        if (LANE < MAPS) make_map(drafts + LANE, own);
        publish_maps(maps, drafts, MAPS);
    } else if (item < STAGES) {
        create_signal(room.filled + item, 1);
        create_signal(room.emptied + item, ITEMS / 32);
#if IS_SPLIT
        create_signal(room.split + item, TEAM / 32);
#endif
    }
    publish_to_engines();
    barrier(CLK_LOCAL_MEM_FENCE);

#if IS_SPLIT
    if (item >= FIRST_SPLITTER) {
        SET_REGISTERS("dec", SPLITTER_REGISTERS);
        split_tiles(&room, item - FIRST_SPLITTER, m, n, k);
        return;
    }
#endif
    if (item >= LOADER) {
        if (TRADES_REGISTERS) SET_REGISTERS("dec", LOADER_REGISTERS);
        if (item == LOADER) load_tiles(&room, maps, m, n, k);
        return;
    }
    if (TRADES_REGISTERS) SET_REGISTERS("inc", MULTIPLIER_REGISTERS);
    if (LANE == 0) adopt_map(maps + C_MAP);
    meet_warp();
    // The second team starts late, so that each team multiplies while the other one stores. With
    // wider factors, the products take so long that the stages are better used for loading ahead.
    if (FACTOR_BYTES == 2 && item >= TEAM && k > STAGES / 2 * TILE_K)
        await_phase(room.filled + STAGES / 2, false);

    Turn turn = {0, false};
    FOR_EACH_OWN_TILE(tile, m, n) {
        uint2 place = place_of(tile, m, n);
        int top = place.x * TILE_M, left = place.y * TILE_N, rows = m - top, columns = n - left;
        SUM sums[SUMS] = {0};
#if IS_SPLIT
        if (!sum_split_slabs(sums, &room, &turn, k))
            sum_plainly(sums, rows, columns, k, a + index_of(A_ALONG_K, a_stride, top, 0), a_stride,
                        b + index_of(B_ALONG_K, b_stride, left, 0), b_stride);
        // There are no registers to hold the bias during the products.
        TileBias bias = load_bias(bias_from(WHOLE_BIAS, top, left), rows, columns);
#else
        TileBias bias = load_bias(bias_from(WHOLE_BIAS, top, left), rows, columns);
        sum_slabs(sums, &room, &turn, k);
#endif
        scale_and_add_bias(sums, alpha, &bias);
        if (beta != 0) add_old(sums, beta, c + top * c_stride + left, c_stride, rows, columns);
        send(sums, room.outboxes[WARP], maps + C_MAP, top, left);
    }
    // Local memory must outlive the stores.
    AWAIT_STORES(0);
}
