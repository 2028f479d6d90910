// The kernels for CPUs. One work-item goes through a tile in order.

TILE_KERNEL void count_digits(COUNT_PARAMETERS) {
    long tile = get_group_id(0);
    uint count = tile_len(len, tile), counts[DIGITS];
    keys += keys_first + tile * TILE;
    for (uint digit = 0; digit < DIGITS; digit++) counts[digit] = 0;
    for (uint i = 0; i < count; i++) counts[digit_of(keys[i], shift)]++;
    for (uint digit = 0; digit < DIGITS; digit++) table[CELL_OF(digit, tile)] = counts[digit];
}

TILE_KERNEL void scatter(SCATTER_PARAMETERS) {
    long tile = get_group_id(0);
    uint count = tile_len(len, tile);
    keys += keys_first + tile * TILE;
    POSITION next[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++) next[digit] = table[CELL_OF(digit, tile)];
    for (uint i = 0; i < count; i++) {
        KEY key = keys[i];
        POSITION position = next[digit_of(key, shift)]++;
        if (position >= len) continue;
        if (writes_keys) moved_keys[moved_keys_first + position] = key;
#ifdef VALUE
        moved_values[moved_values_first + position] = VALUE_AT(tile * TILE + i);
#endif
    }
}
