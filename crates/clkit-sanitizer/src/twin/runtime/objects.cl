// Makes objects, and checks that an access is inside its object.

CLKIT_INLINE clkit_object clkit_variable(uint id, uint flags, ulong base, ulong size, ulong cells,
                                         private uchar *set) {
    clkit_object object = {base, size, size, cells, 0, set, id, flags};
    return object;
}

// The companion of a null pointer, of a pointer with no known object, or of a constant sampler.
CLKIT_INLINE clkit_object clkit_no_object(uint id, uint flags) {
    return clkit_variable(id, flags, 0, 0, 0, 0);
}

CLKIT_INLINE clkit_object clkit_argument(CLKIT_STATE, uint id, uint flags, ulong base, uint position,
                                         global uchar *written) {
    global ulong *given = clkit->report + CLKIT_ARGUMENTS + position * CLKIT_ARGUMENT_WORDS;
    clkit_object object = {base, given[0], given[1], given[2], 0, 0, id, flags};
    if (written) object.written = written + given[3];
    return object;
}

CLKIT_INLINE clkit_object clkit_sampler_argument(CLKIT_STATE, uint position) {
    return clkit_no_object(CLKIT_NULL, clkit->report[CLKIT_ARGUMENTS + position * CLKIT_ARGUMENT_WORDS]);
}

CLKIT_INLINE bool clkit_fits(ulong offset, ulong size, ulong room) {
    // The right side is the same in every pass of a loop.
    return offset < (room < size ? 0 : room - size + 1);
}

// A pointer that came from memory or from an integer may point into any listed object.
CLKIT_INLINE clkit_object clkit_find(CLKIT_STATE, clkit_object object, uint spaces, ulong address, ulong size) {
    if (object.id != CLKIT_UNKNOWN) return object;
#if CLKIT_LISTED
    for (uint index = 0; index < CLKIT_LISTED; index++) {
        clkit_object listed = clkit->listed[index];
        ulong room = max(listed.readable, listed.writable);
        if ((listed.flags & spaces) && clkit_fits(address - listed.base, size, room)) return listed;
    }
#endif
    if (spaces & CLKIT_UNLISTED_SPACES) object.readable = object.writable = ULONG_MAX;
    return object;
}

CLKIT_INLINE bool clkit_refuse(CLKIT_STATE, uint site, uint object, ulong a, ulong b) {
    if (CLKIT_CHECKS_BOUNDS) {
        clkit->bad_accesses++;
        clkit_report(clkit, CLKIT_BAD_ACCESS, site, object, a, b);
    }
    return false;
}

// Without checks, a loop that runs out of its buffer may end by chance, or by a crash.
CLKIT_INLINE bool clkit_must_leave(CLKIT_STATE, uint bad_accesses_before) {
    if (clkit->bad_accesses - bad_accesses_before < CLKIT_MOST_BAD_ACCESSES) return false;
    clkit_report(clkit, CLKIT_LOOP_LEFT, 0, CLKIT_NULL, 0, 0);
    return true;
}

CLKIT_INLINE bool clkit_index(CLKIT_STATE, uint site, long index, ulong length) {
    return (ulong)index < length || clkit_refuse(clkit, site, CLKIT_NULL, index, 0);
}

CLKIT_INLINE bool clkit_inside(CLKIT_STATE, uint site, clkit_object object, ulong address, ulong size,
                               uint alignment, bool reads, bool writes) {
    ulong offset = address - object.base;
    ulong room = reads && writes ? min(object.readable, object.writable) : writes ? object.writable : object.readable;
    bool is_good = clkit_fits(offset, size, room) & (((uint)address & (alignment - 1)) == 0);
    return is_good || clkit_refuse(clkit, site, object.id, offset, size);
}

// The pixel that a sampler takes for these coordinates.
CLKIT_INLINE int4 clkit_sampled(clkit_object sampler, float4 coordinates, int4 size) {
    if (sampler.flags & CLKIT_NORMALIZED) coordinates *= convert_float4(size);
    return convert_int4_sat_rtn(coordinates);
}

// A pixel's address in an image's object. It is -1 outside the image.
CLKIT_INLINE long clkit_pixel(int4 pixel, int4 size) {
    if ((uint)pixel.x >= size.x || (uint)pixel.y >= size.y || (uint)pixel.z >= size.z) return -1;
    return (((long)pixel.z * size.y + pixel.y) * size.x + pixel.x) * CLKIT_PIXEL_SIZE;
}

// Reports the first coordinate that is outside: its value, which one it is, and the image's size there.
CLKIT_INLINE bool clkit_outside_image(CLKIT_STATE, uint site, clkit_object image, int4 pixel, int4 size) {
    uint axis = (uint)pixel.x >= size.x ? 0 : (uint)pixel.y >= size.y ? 1 : 2;
    int value = axis == 0 ? pixel.x : axis == 1 ? pixel.y : pixel.z;
    int length = axis == 0 ? size.x : axis == 1 ? size.y : size.z;
    return clkit_refuse(clkit, site, image.id, (long)value, upsample(axis, (uint)length));
}
