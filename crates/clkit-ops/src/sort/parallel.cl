// The kernels for GPUs. `scatter` first sorts its tile in local memory, so that neighbouring
// work-items write to neighbouring positions.

#include "teams.cl"

#define TERM uint
#define NO_TERM 0
#include "group.cl"

// Each team takes one contiguous part of the tile. This is the index of a work-item's key i.
#define OWN(i) ((TEAM * ITEMS + (i)) * LANES + LANE)
// Each work-item also does the bookkeeping for some of the digits.
#define OWN_DIGITS (DIGITS / GROUP)

// Fills the last tile up with keys that stay at its end.
INLINE void load_keys(KEY *own, global const KEY *keys, uint count) {
    keys += OWN(0);
    if (count == TILE) {
        UNROLLED for (uint i = 0; i < ITEMS; i++) own[i] = keys[i * LANES];
    } else {
        UNROLLED for (uint i = 0; i < ITEMS; i++) {
            own[i] = OWN(i) < count ? keys[i * LANES] : LAST_KEY;
        }
    }
}

TILE_KERNEL void count_digits(COUNT_PARAMETERS) {
    local uint counts[DIGITS];
    long tile = get_group_id(0);
    uint count = tile_len(len, tile);
    KEY own[ITEMS];
    load_keys(own, keys + keys_first + tile * TILE, count);
    for (uint digit = ITEM; digit < DIGITS; digit += GROUP) counts[digit] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint i = 0; i < ITEMS; i++) atomic_inc(counts + digit_of(own[i], shift));
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint digit = ITEM; digit < DIGITS; digit += GROUP) {
        uint filling = digit == digit_of(LAST_KEY, shift) ? TILE - count : 0;
        table[CELL_OF(digit, tile)] = counts[digit] - filling;
    }
}

TILE_KERNEL void scatter(SCATTER_PARAMETERS) {
    // The sorted tile: first its keys, and then its values. WORD is the wider of the two types.
    local WORD sorted[TILE];
    // For each team and digit: first the number of keys, and then their start in `sorted`.
    local ushort counts[TEAMS * DIGITS];
    // For each digit: the distance from a key's index in `sorted` to its position in the array.
    local POSITION distances[DIGITS];
    local TERM terms[TABLE_CELLS];
#if !VOTES
    local uint masks[TEAMS * DIGITS];
#endif

    long tile = tile_from_end();
    uint count = tile_len(len, tile);
    KEY own[ITEMS];
    load_keys(own, keys + keys_first + tile * TILE, count);
    POSITION starts[OWN_DIGITS];
    for (uint i = 0; i < OWN_DIGITS; i++) starts[i] = table[CELL_OF(ITEM * OWN_DIGITS + i, tile)];
    UNROLLED for (uint i = 0; i < DIGITS / LANES; i++) {
        counts[TEAM * DIGITS + i * LANES + LANE] = 0;
#if !VOTES
        masks[TEAM * DIGITS + i * LANES + LANE] = 0;
#endif
    }
    team_barrier();

    // A key's rank is the number of earlier keys in its team that have the same digit.
    uint ranks[ITEMS];
    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        uint digit = digit_of(own[i], shift), slot = TEAM * DIGITS + digit;
#if VOTES
        uint peers = peers_by_vote(digit);
#else
        atomic_or(masks + slot, 1u << LANE);
        team_barrier();
        uint peers = masks[slot];
#endif
        ranks[i] = counts[slot] + count_ones(peers & ((1u << LANE) - 1));
        team_barrier();
        bool is_last_peer = peers >> LANE == 1;
        if (is_last_peer) {
            counts[slot] = ranks[i] + 1;
#if !VOTES
            masks[slot] = 0;
#endif
        }
        team_barrier();
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // In the sorted tile, the digits come in order, and so do the teams within a digit.
    uint total = 0;
    for (uint i = 0; i < OWN_DIGITS; i++) {
        uint digit = ITEM * OWN_DIGITS + i;
        UNROLLED for (uint team = 0; team < TEAMS; team++) total += counts[team * DIGITS + digit];
    }
    uint start = scan_group(terms, total);
    for (uint i = 0; i < OWN_DIGITS; i++) {
        uint digit = ITEM * OWN_DIGITS + i;
        distances[digit] = starts[i] - start;
        UNROLLED for (uint team = 0; team < TEAMS; team++) {
            uint keys_in_team = counts[team * DIGITS + digit];
            counts[team * DIGITS + digit] = start;
            start += keys_in_team;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        ranks[i] += counts[TEAM * DIGITS + digit_of(own[i], shift)];
    }
    UNROLLED for (uint i = 0; i < ITEMS; i++) sorted[ranks[i]] = own[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    // The keys that fill the last tile up get positions after the array's end.
    POSITION positions[ITEMS], keys_end = writes_keys ? len : 0;
    moved_keys += moved_keys_first;
    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        own[i] = sorted[i * GROUP + ITEM];
        positions[i] = distances[digit_of(own[i], shift)] + i * GROUP + ITEM;
    }
    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        if (positions[i] < keys_end) moved_keys[positions[i]] = own[i];
    }

#ifdef VALUE
    VALUE own_values[ITEMS];
    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        own_values[i] = VALUE_AT(tile * TILE + MIN(OWN(i), count - 1));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint i = 0; i < ITEMS; i++) sorted[ranks[i]] = own_values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    moved_values += moved_values_first;
    UNROLLED for (uint i = 0; i < ITEMS; i++) {
        if (positions[i] < (POSITION)len) moved_values[positions[i]] = sorted[i * GROUP + ITEM];
    }
#endif
}
