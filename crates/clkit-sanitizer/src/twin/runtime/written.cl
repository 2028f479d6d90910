// Finds uses of private variables and of buffers that nothing has written. `races.cl` keeps the marks
// of local memory.
//
// The mark of a value is CLKIT_UNSET, CLKIT_SET, or CLKIT_COPIED plus the position of a slot. That slot
// has the read that copied the value from unwritten memory. It becomes a finding when a copy is used.
//
// A read has the best mark of its cells. So it passes if only some were written, since a struct's
// padding and a vector's unused components never are. A copy between private variables keeps such
// holes: above its mark, it has one bit for each sixteenth of the value that is not set.

#define CLKIT_HOLES_SHIFT 8
#define CLKIT_WITHOUT_HOLES(mark) ((mark) & ((1 << CLKIT_HOLES_SHIFT) - 1))

// The bits of the sixteenths that one of `count` cells touches.
CLKIT_INLINE uint clkit_sixteenths(uint cell, uint count) {
    return ((1u << (16 * (cell + 1) + count - 1) / count) - (1u << 16 * cell / count)) << CLKIT_HOLES_SHIFT;
}

CLKIT_INLINE uint clkit_best_mark(uint a, uint b) {
    return a == CLKIT_SET || b == CLKIT_SET ? CLKIT_SET : max(a, b);
}

CLKIT_INLINE uint clkit_cell_shift(clkit_object object) {
    return object.flags & CLKIT_CELL_SHIFT;
}

// Returns the mark for a copy of the value.
CLKIT_STATIC __attribute__((noinline)) uint clkit_record_unwritten(global ulong *report, ulong who, uint site,
                                                                   uint object, ulong offset, uint mark,
                                                                   uint is_copy) {
    uint position = mark - CLKIT_COPIED;
    if (mark == CLKIT_UNSET) position = clkit_slot(report, who, CLKIT_UNWRITTEN, site, object, offset, 0);
    if (!is_copy) clkit_count(report, position);
    return position < CLKIT_SLOT_COUNT ? CLKIT_COPIED + position : CLKIT_SET;
}

CLKIT_INLINE void clkit_check_mark(CLKIT_STATE, uint site, clkit_object object, ulong address, uint mark,
                                   bool is_copy) {
    if (mark == CLKIT_SET) return;
    mark = clkit_record_unwritten(clkit->report, clkit->who, site, object.id, address - object.base, mark, is_copy);
    if (is_copy) clkit->copied_mark = mark;
}

CLKIT_INLINE uint clkit_take_mark(CLKIT_STATE) {
    uint mark = clkit->copied_mark;
    clkit->copied_mark = CLKIT_SET;
    return mark;
}

CLKIT_INLINE void clkit_fill(private uchar *marks, uint count, uint mark) {
    for (uint cell = 0; cell < count; cell++) {
        bool is_hole = mark >> CLKIT_HOLES_SHIFT && !(~mark & clkit_sixteenths(cell, count));
        marks[cell] = is_hole ? CLKIT_UNSET : CLKIT_WITHOUT_HOLES(mark);
    }
}

CLKIT_INLINE void clkit_set(clkit_object object, ulong address, uint size, uint mark) {
    if (!(object.flags & CLKIT_STARTS_UNSET)) return;
    uint shift = clkit_cell_shift(object), first = (uint)(address - object.base) >> shift;
    clkit_fill(object.set + first, size >> shift, mark);
}

// The caller uses 0 in place of a variable that is not set. A compiler may delete code that reads one.
CLKIT_INLINE bool clkit_is_set(CLKIT_STATE, uint site, clkit_object object, ulong address, uint size,
                               bool is_copy, bool is_one_piece) {
    if (!(object.flags & CLKIT_STARTS_UNSET)) return true;
    uint shift = clkit_cell_shift(object), first = (uint)(address - object.base) >> shift, mark = CLKIT_UNSET;
    uint count = size >> shift, holes = clkit_sixteenths(0, 1);
    for (uint cell = 0; cell < count; cell++) {
        mark = clkit_best_mark(mark, object.set[first + cell]);
        if (object.set[first + cell] == CLKIT_SET) holes &= ~clkit_sixteenths(cell, count);
    }
    if (is_copy && is_one_piece && mark == CLKIT_SET) clkit->copied_mark |= holes;
    clkit_check_mark(clkit, site, object, address, mark, is_copy);
    return mark != CLKIT_UNSET;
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

CLKIT_INLINE void clkit_check_written(CLKIT_STATE, uint site, clkit_object object, ulong address, uint size,
                                      bool is_copy) {
    if (!object.written) return;
    volatile global uchar *marks = object.written + (address - object.base);
    uint byte = 0;
    while (byte < size && !marks[byte]) byte++;
    if (byte == size) clkit_check_mark(clkit, site, object, address, CLKIT_UNSET, is_copy);
}
