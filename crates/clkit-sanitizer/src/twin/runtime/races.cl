// Finds data races.
//
// An object is divided into cells, as large as its smallest access. Each cell has a word in the shadow
// for its last write. If the kernel reads the object, two more words keep two readers. One would not
// do: a work-item that reads and then writes would hide the other reader. A word has, from the top:
//
//     barriers passed | work-group | work-item | kind | fences passed | site | hash of the value
//
// The first three are the stamp. Two accesses are concurrent if different work-items made them with no
// barrier between them. The count of barriers starts at 1, so an empty word is concurrent with nothing.

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define CLKIT_KIND_SHIFT (CLKIT_STAMP_SHIFT - 2)
#define CLKIT_FENCES_SHIFT (CLKIT_STAMP_SHIFT - 4)
#define CLKIT_MOST_FENCES 3
#define CLKIT_HASH_MASK ((1u << CLKIT_HASH_BITS) - 1)

CLKIT_INLINE bool clkit_is_local(clkit_object object) {
    return object.flags & CLKIT_LOCAL;
}

CLKIT_INLINE ulong clkit_load(CLKIT_STATE, clkit_object object, ulong index) {
    return clkit_is_local(object) ? clkit->local_shadow[(uint)index] : clkit->shadow[index];
}

CLKIT_INLINE void clkit_store(CLKIT_STATE, clkit_object object, ulong index, ulong word) {
    if (clkit_is_local(object)) clkit->local_shadow[(uint)index] = word;
    else clkit->shadow[index] = word;
}

// Returns the word of a write that came before, or at the same moment.
CLKIT_INLINE ulong clkit_swap(CLKIT_STATE, clkit_object object, ulong index, ulong word) {
#ifdef cl_khr_int64_base_atomics
    if (clkit_is_local(object)) return atom_xchg(clkit->local_shadow + (uint)index, word);
    return atom_xchg(clkit->shadow + index, word);
#else
    ulong before = clkit_load(clkit, object, index);
    clkit_store(clkit, object, index, word);
    ulong after = clkit_load(clkit, object, index);
    return after == word ? before : after;
#endif
}

CLKIT_INLINE ulong clkit_word(CLKIT_STATE, uint site, clkit_object object, uint kind) {
    ulong stamp = clkit_is_local(object) ? clkit->local_stamp : clkit->global_stamp;
    uint shared_site = site >> CLKIT_SITE_BITS;
    return stamp | (kind << CLKIT_KIND_SHIFT | clkit->fences << CLKIT_FENCES_SHIFT | shared_site << CLKIT_HASH_BITS);
}

CLKIT_INLINE uint clkit_kind(ulong word) {
    return (uint)word >> CLKIT_KIND_SHIFT & 3;
}

// A write that only copies unwritten memory has the kind of a read, and its mark in place of a hash.
CLKIT_INLINE uint clkit_mark_of(ulong write) {
    return clkit_kind(write) == CLKIT_WRITE ? CLKIT_SET : (uint)write & CLKIT_HASH_MASK;
}

CLKIT_INLINE bool clkit_is_concurrent(CLKIT_STATE, clkit_object object, ulong mine, ulong other) {
    ulong difference = mine ^ other, lowest = 1UL << CLKIT_STAMP_SHIFT;
    bool is_since_last_barrier = CLKIT_CHECKS_WITHIN_GROUPS && difference - lowest < clkit->tick - lowest;
    bool is_other_group = !clkit_is_local(object) && other >= clkit->tick && (difference & clkit->group_mask);
    return is_since_last_barrier | is_other_group;
}

// Work-items can also hand memory over: one writes, passes a fence and makes an atomic, and another one
// sees that atomic and reads. Each work-group has a row in `handovers`:
#define CLKIT_BARRIERS_BEFORE_ATOMIC 0
#define CLKIT_HAS_ACQUIRED 1
#define CLKIT_FENCES_BEFORE_ATOMIC 2

CLKIT_INLINE void clkit_find_handovers(CLKIT_STATE) {
    clkit->handovers = (volatile global uint *)(clkit->shadow + clkit->report[CLKIT_HANDOVERS_START]);
}

CLKIT_INLINE volatile global uint *clkit_handovers(CLKIT_STATE, ulong who) {
    return clkit->handovers + (who >> clkit->item_bits) * (CLKIT_FENCES_BEFORE_ATOMIC + clkit->items_in_full_group);
}

CLKIT_INLINE uint clkit_barriers_passed(CLKIT_STATE, ulong word) {
    return word >> (63 - clz(clkit->tick));
}

CLKIT_INLINE void clkit_fence(CLKIT_STATE) {
    if (CLKIT_HAS_HANDOVERS) clkit->fences = min(clkit->fences + 1, (uint)CLKIT_MOST_FENCES);
}

// Always true, but only once the row is written. So the kernel's atomic, which depends on it, comes later.
// A fence would not do: Mesa takes one for a barrier.
CLKIT_INLINE bool clkit_release(CLKIT_STATE, clkit_object object) {
    if (!CLKIT_HAS_HANDOVERS) return true;
    volatile global uint *row = clkit_handovers(clkit, clkit->who);
    volatile global uint *fences = row + CLKIT_FENCES_BEFORE_ATOMIC + clkit->item;
    uint barriers = clkit_is_local(object) ? 0 : clkit_barriers_passed(clkit, clkit->global_stamp);
    bool has_new_fence = clkit->fences && *fences < clkit->fences;
    bool has_new_barrier = barriers > 1 && row[CLKIT_BARRIERS_BEFORE_ATOMIC] < barriers;
    if (!has_new_fence && !has_new_barrier) return true;
    uint before = atomic_max(fences, clkit->fences) | atomic_max(row + CLKIT_BARRIERS_BEFORE_ATOMIC, barriers);
    return before != ~0u;
}

CLKIT_INLINE void clkit_acquire(CLKIT_STATE, clkit_object object) {
    if (!CLKIT_HAS_HANDOVERS) return;
    if (!clkit_is_local(object) && !(clkit->acquired & CLKIT_GLOBAL)) {
        clkit_handovers(clkit, clkit->who)[CLKIT_HAS_ACQUIRED] = 1;
    }
    clkit->acquired |= clkit_is_local(object) ? CLKIT_LOCAL : CLKIT_GLOBAL;
}

// It is not known which atomic a work-item has seen. So any atomic counts, and no false alarm arises.
CLKIT_INLINE bool clkit_was_handed_over(CLKIT_STATE, ulong other) {
    if (!CLKIT_HAS_HANDOVERS) return false;
    ulong who = (other & (clkit->tick - 1)) >> CLKIT_STAMP_SHIFT;
    uint item = who & ((1u << clkit->item_bits) - 1);
    volatile global uint *row = clkit_handovers(clkit, who);
    uint fences = item < clkit->items_in_full_group ? row[CLKIT_FENCES_BEFORE_ATOMIC + item] : 0;
    // The atomic that hands memory over goes with it.
    uint is_atomic = clkit_kind(other) == CLKIT_ATOMIC || clkit_kind(other) == CLKIT_POLL;
    bool is_fenced = fences == CLKIT_MOST_FENCES || (fences && fences + is_atomic > ((uint)other >> CLKIT_FENCES_SHIFT & 3));
    if ((who ^ clkit->who) >> clkit->item_bits == 0) return is_fenced && clkit->acquired;
    uint barriers = row[CLKIT_BARRIERS_BEFORE_ATOMIC];
    bool is_released = is_fenced || (barriers > 1 && barriers + is_atomic > clkit_barriers_passed(clkit, other));
    return is_released && clkit_handovers(clkit, clkit->who)[CLKIT_HAS_ACQUIRED];
}

// The first race that an access has found.
typedef struct {
    ulong other, cell;
} clkit_race;

CLKIT_INLINE void clkit_compare(CLKIT_STATE, private clkit_race *race, clkit_object object, ulong cell,
                                ulong mine, ulong other) {
    if (!(object.flags & CLKIT_MAY_RACE) || !clkit_is_concurrent(clkit, object, mine, other)) return;
    // After the count of barriers has run over, a stamp proves nothing.
    if (race->other || mine < clkit->tick || clkit_was_handed_over(clkit, other)) return;
    race->other = other;
    race->cell = cell;
}

CLKIT_INLINE void clkit_report_race(CLKIT_STATE, uint site, clkit_object object, clkit_race race) {
    if (race.other) clkit_report(clkit, CLKIT_RACE, site, object.id, race.cell << clkit_cell_shift(object), race.other);
}

CLKIT_INLINE ulong clkit_first_word(clkit_object object, ulong cell) {
    return object.cells + cell * (object.flags & CLKIT_KEEPS_READERS ? 3 : 1);
}

// A read or an atomic. Atomics are kept with the readers, since they do not race with each other.
// Returns the mark of the value, if that is in local memory.
CLKIT_INLINE uint clkit_shadow_read(CLKIT_STATE, uint site, clkit_object object, ulong address, uint size,
                                    uint kind, bool writes) {
    if (!(object.flags & CLKIT_HAS_SHADOW)) return CLKIT_SET;
    uint shift = clkit_cell_shift(object), mark = CLKIT_UNSET;
    ulong mine = clkit_word(clkit, site, object, kind);
    clkit_race race = {0, 0};
    for (uint step = 0; step < size >> shift; step++) {
        ulong cell = ((address - object.base) >> shift) + step, at = clkit_first_word(object, cell);
        if (object.flags & CLKIT_KEEPS_READERS) {
            ulong first = clkit_load(clkit, object, at + 1);
            if (object.flags & CLKIT_MIXES_ATOMICS) {
                ulong second = clkit_load(clkit, object, at + 2);
                if ((clkit_kind(first) ^ kind) == CLKIT_ATOMIC) clkit_compare(clkit, &race, object, cell, mine, first);
                if ((clkit_kind(second) ^ kind) == CLKIT_ATOMIC) clkit_compare(clkit, &race, object, cell, mine, second);
            }
            bool is_second = clkit_is_concurrent(clkit, object, mine, first);
            if (!is_second) {
                clkit_store(clkit, object, at + 1, mine);
                is_second = clkit_load(clkit, object, at + 1) != mine;
            }
            if (is_second) clkit_store(clkit, object, at + 2, mine);
        }
        ulong write = clkit_load(clkit, object, at);
        clkit_compare(clkit, &race, object, cell, mine, write);
        mark = clkit_best_mark(mark, clkit_mark_of(write));
        // An atomic gives the cell a value, with a stamp that races with nothing.
        if (writes && clkit_is_local(object) && clkit_mark_of(write) != CLKIT_SET) {
            clkit_store(clkit, object, at, CLKIT_WRITE << CLKIT_KIND_SHIFT);
        }
    }
    clkit_report_race(clkit, site, object, race);
    return CLKIT_CHECKS_UNINIT && clkit_is_local(object) ? mark : CLKIT_SET;
}

// Each byte of memory gets `scale` bytes of `value`. Bytes after `value_size` are padding.
CLKIT_INLINE void clkit_shadow_write(CLKIT_STATE, uint site, clkit_object object, ulong address, uint size,
                                     private const uchar *value, uint value_size, uint scale, uint mark) {
    if (!(object.flags & CLKIT_HAS_SHADOW)) return;
    uint shift = clkit_cell_shift(object), bytes = scale << shift;
    clkit_race race = {0, 0};
    for (uint step = 0; step < size >> shift; step++) {
        ulong cell = ((address - object.base) >> shift) + step, at = clkit_first_word(object, cell);
        // Memory cannot show whether two writes agree, as the other one may not have arrived.
        uint hash = 0;
        for (uint byte = step * bytes; byte < (step + 1) * bytes && byte < value_size; byte++) {
            hash = (hash + value[byte]) * 0x9E3779B1u;
        }
        ulong mine = clkit_word(clkit, site, object, CLKIT_WRITE) | hash >> (32 - CLKIT_HASH_BITS);
        if (mark != CLKIT_SET) mine = clkit_word(clkit, site, object, CLKIT_READ) | mark;
        ulong write = clkit_swap(clkit, object, at, mine);
        if ((write ^ mine) & CLKIT_HASH_MASK) clkit_compare(clkit, &race, object, cell, mine, write);
        if (object.flags & CLKIT_KEEPS_READERS) {
            clkit_compare(clkit, &race, object, cell, mine, clkit_load(clkit, object, at + 1));
            clkit_compare(clkit, &race, object, cell, mine, clkit_load(clkit, object, at + 2));
        }
    }
    clkit_report_race(clkit, site, object, race);
}

#if CLKIT_LOCAL_SHADOW_IS_GLOBAL
CLKIT_INLINE void clkit_find_local_shadow(CLKIT_STATE) {
    ulong group = clkit->who >> clkit->item_bits;
    clkit->local_shadow = clkit->shadow + clkit->report[CLKIT_LOCAL_START] + group * clkit->report[CLKIT_LOCAL_WORDS];
}
#else
CLKIT_INLINE void clkit_clear_local_shadow(CLKIT_STATE, local ulong *shadow) {
    clkit->local_shadow = shadow;
    uint words = clkit->report[CLKIT_LOCAL_WORDS];
    for (uint index = clkit->item; index < words; index += clkit->items) clkit->local_shadow[index] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}
#endif
