// Counts values in bins. Each work-group counts its tile in local memory if there are at most
// LOCAL_BINS bins, and then adds its counts to the result.

#include "tiles.cl"
#include "order.cl"

#ifdef __ENDIAN_LITTLE__
#define LOW_HALF 0
#else
#define LOW_HALF 1
#endif

// Many devices have no 64-bit atomics. So a count is two words, and the addition that makes the low
// word wrap also adds the carry.
INLINE void add_to_count(global uint *count, uint amount) {
    if (atomic_add(count + LOW_HALF, amount) > UINT_MAX - amount) atomic_inc(count + 1 - LOW_HALF);
}

// The bin of an ordinal that is at least starts[0]. It is the last bin that starts at or before it.
INLINE uint search(global const ulong *starts, uint bins, KEY place, uint guess) {
    if (starts[guess] <= place && (guess + 1 == bins || place < starts[guess + 1])) return guess;
    uint low = 0, high = bins;
    while (high - low > 1) {
        uint middle = low + (high - low) / 2;
        if (starts[middle] <= place) low = middle;
        else high = middle;
    }
    return low;
}

TILE_KERNEL void clear(global ulong *counts, ulong counts_first, long counts_stride, ulong len) {
    long tile = get_group_id(0);
    uint count = tile_len(len, tile);
    counts += (long)counts_first + tile * TILE * counts_stride;
    for (uint i = ITEM; i < count; i += GROUP) AT(counts, i) = 0;
}

// Counts the values whose ordinals are from `lowest` to `highest`. If `has_starts` is 0, each of
// those ordinals has a bin of its own. Otherwise `starts` holds the lowest ordinal of each bin, and
// (value - origin) * scale is a guess that often saves the search.
TILE_KERNEL void count_tiles(global const KEY *values, ulong values_first, long values_stride,
                             ulong len, ulong lowest, ulong highest, uint bins,
                             uint has_starts, global const ulong *starts, float origin, float scale,
                             global uint *counts, ulong counts_first, long counts_stride) {
    local uint tile_counts[LOCAL_BINS];
    uint local_bins = bins <= LOCAL_BINS ? bins : 0;
    long tile = get_group_id(0);
    uint count = tile_len(len, tile);
    values += (long)values_first + tile * TILE * values_stride;
    counts += 2 * counts_first;
    counts_stride *= 2;

    for (uint bin = ITEM; bin < local_bins; bin += GROUP) tile_counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = ITEM; i < count; i += GROUP) {
        KEY value = AT(values, i), place = ordinal(value);
        if (place < (KEY)lowest || place > (KEY)highest) continue;
        uint bin = (uint)(place - (KEY)lowest);
        if (has_starts) {
            float guess = ((float)JOIN(as_, VALUE)(value) - origin) * scale;
            guess = fmin(fmax(guess, 0.0f), 0x1p31f);
            bin = search(starts, bins, place, min((uint)guess, bins - 1));
        }
        if (local_bins == 0) add_to_count(&AT(counts, bin), 1);
        else if (GROUP == 1) tile_counts[bin]++;
        else atomic_inc(tile_counts + bin);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = ITEM; bin < local_bins; bin += GROUP) {
        if (tile_counts[bin] > 0) add_to_count(&AT(counts, bin), tile_counts[bin]);
    }
}
