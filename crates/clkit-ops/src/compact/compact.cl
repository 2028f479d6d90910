// Copies the values whose mask is not 0. VALUE is an unsigned integer of the values' size.
// `count_tiles` counts those values in each tile. The host scans the counts, and `compact_tiles`
// then writes each tile's values after those of all tiles before it.

#include "tiles.cl"

#define TERM uint
#define NO_TERM 0
#include "group.cl"

TILE_KERNEL void count_tiles(global const uchar *mask, ulong mask_first, long mask_stride,
                             ulong len, global ulong *counts) {
    long tile = get_group_id(0);
    uint count = tile_len(len, tile), chosen = 0;
    mask += (long)mask_first + tile * TILE * mask_stride;
    for (uint i = ITEM; i < count; i += GROUP) chosen += AT(mask, i) != 0;

    local TERM table[TABLE_CELLS];
    scan_group(table, chosen);
    if (ITEM == 0) counts[tile] = table[TOTAL_CELL];
}

// `counts` holds the inclusive scan of the tiles' counts. `kept` has space for `room` values.
TILE_KERNEL void compact_tiles(global const VALUE *values, ulong values_first, long values_stride,
                               global const uchar *mask, ulong mask_first, long mask_stride,
                               ulong len, global const ulong *counts,
                               global VALUE *kept, ulong kept_first, long kept_stride, ulong room,
                               global ulong *total, ulong total_first) {
    long tile = tile_from_end();
    uint count = tile_len(len, tile);
    values += (long)values_first + tile * TILE * values_stride;
    mask += (long)mask_first + tile * TILE * mask_stride;
    kept += kept_first;
    ulong start = tile > 0 ? counts[tile - 1] : 0;
    if (get_global_id(0) == 0) total[total_first] = counts[tile];

    // The first step lists the indices of the chosen values, and the second copies those values.
#if GROUP == 1
    // A branch on the mask would often be mispredicted, so each index is written. The next one
    // overwrites it if it is not chosen.
    ushort indices[TILE];
    uint chosen = 0;
    for (uint i = 0; i < count; i++) {
        indices[chosen] = i;
        chosen += AT(mask, i) != 0;
    }
#else
    local ushort indices[TILE];
    local TERM table[TABLE_CELLS];
    uint first = ITEM * ITEMS, flags = 0, own = 0;
    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        uint flag = first + i < count && AT(mask, first + i) != 0;
        flags |= flag << i;
        own += flag;
    }
    uint next = scan_group(table, own), chosen = table[TOTAL_CELL];
    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        if (flags >> i & 1) indices[next++] = first + i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    uint fitting = (uint)min((ulong)chosen, room - min(start, room));
    for (uint i = ITEM; i < fitting; i += GROUP) AT(kept, start + i) = AT(values, indices[i]);
}
