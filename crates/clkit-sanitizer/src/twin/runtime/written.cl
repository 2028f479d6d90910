// Finds reads of private variables and of buffers that nothing has written. `races.cl` does that for
// local memory.
//
// A read passes if any of its bytes was written, since a struct's padding and a vector's unused
// components never are.

CLKIT_INLINE uint clkit_cell_shift(clkit_object object) {
    return object.flags & CLKIT_CELL_SHIFT;
}

CLKIT_INLINE void clkit_report_unwritten(CLKIT_STATE, uint site, clkit_object object, ulong address) {
    clkit_report(clkit, CLKIT_UNWRITTEN, site, object.id, address - object.base, 0);
}

CLKIT_INLINE void clkit_set(clkit_object object, ulong address, uint size) {
    if (!(object.flags & CLKIT_STARTS_UNSET)) return;
    uint shift = clkit_cell_shift(object), first = (uint)(address - object.base) >> shift;
    for (uint cell = 0; cell < size >> shift; cell++) object.set[first + cell] = 1;
}

// The caller uses 0 in place of a variable that is not set. A compiler may delete code that reads one.
CLKIT_INLINE bool clkit_is_set(CLKIT_STATE, uint site, clkit_object object, ulong address, uint size) {
    if (!(object.flags & CLKIT_STARTS_UNSET)) return true;
    uint shift = clkit_cell_shift(object), first = (uint)(address - object.base) >> shift, any = 0;
    for (uint cell = 0; cell < size >> shift; cell++) any |= object.set[first + cell];
    if (!any) clkit_report_unwritten(clkit, site, object, address);
    return any;
}

CLKIT_INLINE void clkit_mark_written(clkit_object object, ulong address, uint size) {
    if (!object.written) return;
    volatile global uchar *marks = object.written + (address - object.base);
    if (clkit_cell_shift(object) >= 2) {
        for (uint word = 0; word < size / 4; word++) ((volatile global uint *)marks)[word] = ~0u;
    } else {
        for (uint byte = 0; byte < size; byte++) marks[byte] = 1;
    }
}

CLKIT_INLINE void clkit_check_written(CLKIT_STATE, uint site, clkit_object object, ulong address, uint size) {
    if (!object.written) return;
    volatile global uchar *marks = object.written + (address - object.base);
    uint byte = 0;
    while (byte < size && !marks[byte]) byte++;
    if (byte == size) clkit_report_unwritten(clkit, site, object, address);
}
