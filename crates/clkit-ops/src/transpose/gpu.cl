// Moves a matrix on a GPU. The source has `lines` runs of `length` adjacent elements. ITEMS, the
// size of a work-group, and SIDE are powers of two.

#include <prelude.cl>

#define EACH_TURN(count) UNROLLED for (int turn = 0; turn < (count); turn++)

// The lines of the target run across those of the source. A square tile passes through local
// memory, so that neighbouring work-items both read and write neighbouring elements.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void turn_tiles(ulong lines, ulong length,
                global const ELEMENT *restrict from, ulong from_offset, ulong from_stride,
                global ELEMENT *restrict to, ulong to_offset, ulong to_stride) {
    // The padding spreads a column of the tile over the banks.
    local ELEMENT tile[SIDE][SIDE + 1];
    // Neighbouring work-groups write neighbouring tiles, which is faster than reading such tiles.
    uint down = (lines + SIDE - 1) / SIDE, group = get_group_id(0);
    ulong top = (ulong)(group % down) * SIDE, left = (ulong)(group / down) * SIDE;
    int height = min(lines - top, (ulong)SIDE), width = min(length - left, (ulong)SIDE);
    int x = get_local_id(0) % SIDE, y = get_local_id(0) / SIDE;
    const int hop = ITEMS / SIDE;

    // All loads start before the first is used.
    ELEMENT held[SIDE * SIDE / ITEMS];
    ulong at = from_offset + (top + y) * from_stride + left + x;
    EACH_TURN(SIDE * SIDE / ITEMS) {
        held[turn] = 0;
        if (x < width && y + turn * hop < height) held[turn] = from[at + turn * hop * from_stride];
    }
    EACH_TURN(SIDE * SIDE / ITEMS) tile[y + turn * hop][x] = held[turn];
    barrier(CLK_LOCAL_MEM_FENCE);

    at = to_offset + (left + y) * to_stride + top + x;
    EACH_TURN(SIDE * SIDE / ITEMS)
        if (x < height && y + turn * hop < width)
            to[at + turn * hop * to_stride] = tile[x][y + turn * hop];
}

// Copies directly, with any strides. This is for matrices with the same layout, and for those that
// would leave most of a tile empty. A work-group takes a patch of PATCH elements, with 2^shift
// of them in each line.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void copy_patches(ulong lines, ulong length, uint shift,
                  global const ELEMENT *restrict from, ulong from_offset, ulong from_stride,
                  ulong from_step,
                  global ELEMENT *restrict to, ulong to_offset, ulong to_stride, ulong to_step) {
    uint across = ((length - 1) >> shift) + 1, group = get_group_id(0);
    ulong top = (ulong)(group / across) * (PATCH >> shift), left = (ulong)(group % across) << shift;
    EACH_TURN(PATCH / ITEMS) {
        uint index = turn * ITEMS + get_local_id(0);
        ulong line = top + (index >> shift), place = left + (index & ((1u << shift) - 1));
        if (line < lines && place < length)
            to[to_offset + line * to_stride + place * to_step] =
                from[from_offset + line * from_stride + place * from_step];
    }
}
