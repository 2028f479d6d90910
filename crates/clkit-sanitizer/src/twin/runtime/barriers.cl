// Barriers and async copies.
//
// In a masked twin, every work-item comes to every barrier. One that the kernel would not bring there
// has `waits_for` set, and does nothing on the way. `rewrite/masked.rs` explains that.

#define CLKIT_IS_ACTIVE (!CLKIT_IS_MASKED || !clkit->waits_for)

CLKIT_INLINE void clkit_clear_votes(CLKIT_STATE, local uint *votes) {
    clkit->votes = votes;
    if (clkit->item == 0) clkit->votes[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLKIT_INLINE uint clkit_count_active(CLKIT_STATE) {
#if CLKIT_IS_MASKED
    if (!clkit->waits_for) atomic_inc(clkit->votes);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint count = clkit->votes[0] - clkit->votes_so_far;
    barrier(CLK_LOCAL_MEM_FENCE);
    clkit->votes_so_far += count;
    return count;
#else
    return clkit->items;
#endif
}

// Returns how many work-items have come. That must be all of them, or none.
CLKIT_INLINE uint clkit_meet(CLKIT_STATE, uint site) {
    uint count = clkit_count_active(clkit);
    if (CLKIT_CHECKS_BARRIERS && count && !CLKIT_IS_ACTIVE) {
        clkit_report(clkit, CLKIT_ABSENT, site, CLKIT_NULL, count, clkit->items);
    }
    return count;
}

CLKIT_INLINE ulong clkit_next_stamp(CLKIT_STATE, uint site, ulong stamp) {
    if (stamp < clkit->tick) return stamp;
    stamp += clkit->tick;
    if (stamp < clkit->tick) clkit_report(clkit, CLKIT_TOO_MANY_BARRIERS, site, CLKIT_NULL, 0, 0);
    return stamp;
}

CLKIT_INLINE void clkit_pass_barrier(CLKIT_STATE, uint site, cl_mem_fence_flags flags) {
    if (!clkit_meet(clkit, site) || !CLKIT_CHECKS_RACES) return;
    if (flags & CLK_LOCAL_MEM_FENCE || CLKIT_HAS_FENCES) {
        clkit->local_stamp = clkit_next_stamp(clkit, site, clkit->local_stamp);
    }
    // A fence before the barrier does what the barrier's own flag would do.
    if (flags & ~CLK_LOCAL_MEM_FENCE || CLKIT_HAS_FENCES) {
        clkit->global_stamp = clkit_next_stamp(clkit, site, clkit->global_stamp);
    }
}

CLKIT_INLINE void clkit_before_barrier(CLKIT_STATE, uint site, cl_mem_fence_flags flags) {
    clkit_pass_barrier(clkit, site, flags);
    if (CLKIT_LOCAL_SHADOW_IS_GLOBAL) mem_fence(CLK_GLOBAL_MEM_FENCE);
}

// The work-items have marked the shadow for the copies. The barrier lets all of them see that.
CLKIT_INLINE void clkit_after_copies(CLKIT_STATE, uint site) {
    clkit_pass_barrier(clkit, site, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (CLKIT_IS_ACTIVE) clkit->open_copy = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// After 65,535 passes of all loops together, llvmpipe ends each loop after one pass. The checks have
// loops too, so a twin gets there sooner than its kernel. Other compilers remove this code.
CLKIT_INLINE void clkit_check_loops(CLKIT_STATE) {
    uint passes = 0, wanted = 2 + (uint)get_num_groups(0) % 2;
    while (passes < wanted) passes++;
    if (passes != wanted) clkit_report(clkit, CLKIT_LOOPS_CUT, 0, CLKIT_NULL, 0, 0);
}

CLKIT_INLINE void clkit_finish(CLKIT_STATE) {
    clkit_check_loops(clkit);
    if (CLKIT_CHECKS_BARRIERS && clkit->open_copy && clkit->item == 0) {
        clkit_report(clkit, CLKIT_OPEN_COPY, clkit->open_copy - 1, CLKIT_NULL, 0, 0);
    }
}

// One end of an async copy.
typedef struct {
    clkit_object object;
    ulong address, step;
    uint site;
} clkit_copy_end;

CLKIT_INLINE clkit_copy_end clkit_end(uint site, clkit_object object, ulong address, ulong step) {
    clkit_copy_end end = {object, address, step, site};
    return end;
}

CLKIT_INLINE bool clkit_all_agree(CLKIT_STATE, uint site, ulong digest) {
#if CLKIT_CHECKS_BARRIERS && CLKIT_HAS_COPIES
    uint mine = digest ^ digest >> 32;
    if (clkit->item == 0) clkit->votes[1] = mine, clkit->votes[2] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (clkit->votes[1] != mine && CLKIT_IS_ACTIVE) clkit->votes[2] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    bool differs = clkit->votes[1] != mine, all_agree = clkit->votes[2];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (differs && site != ~0u) clkit_report(clkit, CLKIT_DIFFERENT_COPY, site, CLKIT_NULL, 0, 0);
    return all_agree;
#else
    return true;
#endif
}

// Checks a copy of `count` elements of `size` bytes, and returns how many the driver may copy. The
// source is given once more, as a pointer to its own space.
CLKIT_INLINE size_t clkit_copy(CLKIT_STATE, clkit_copy_end to, clkit_copy_end from, ulong count, uint size,
                               global const uchar *global_source, local const uchar *local_source) {
    bool is_whole_group = clkit_meet(clkit, to.site) == clkit->items;
    ulong digest = ((to.address * 1000003 + from.address) * 1000003 + count) * 1000003 + to.step + from.step;
    if (!clkit_all_agree(clkit, is_whole_group ? to.site : ~0u, digest) || !is_whole_group) return 0;
    clkit->open_copy = to.site + 1;
    if (count == 0) return 0;

    ulong who = clkit->who, local_stamp = clkit->local_stamp, global_stamp = clkit->global_stamp;
    ulong whole_group = (1UL << clkit->item_bits) - 1;
    clkit->who |= whole_group;
    clkit->local_stamp |= whole_group << CLKIT_STAMP_SHIFT;
    clkit->global_stamp |= whole_group << CLKIT_STAMP_SHIFT;

    ulong to_size = mad_sat(count - 1, to.step, (ulong)size), from_size = mad_sat(count - 1, from.step, (ulong)size);
    bool to_fits = clkit_fits(to.address - to.object.base, to_size, to.object.writable);
    bool from_fits = clkit_fits(from.address - from.object.base, from_size, from.object.readable);
    if (clkit->item == 0) {
        if (!to_fits) clkit_refuse(clkit, to.site, to.object.id, to.address - to.object.base, to_size);
        if (!from_fits) clkit_refuse(clkit, from.site, from.object.id, from.address - from.object.base, from_size);
    }
    for (ulong index = clkit->item; to_fits && from_fits && index < count; index += clkit->items) {
        ulong offset = index * from.step, target = to.address + index * to.step;
        uchar value[128];
        for (uint byte = 0; byte < size; byte++) {
            value[byte] = global_source ? global_source[offset + byte] : local_source[offset + byte];
        }
        clkit_check_written(clkit, from.site, from.object, from.address + offset, size, false);
        uint mark = clkit_shadow_read(clkit, from.site, from.object, from.address + offset, size, CLKIT_READ, false);
        clkit_check_mark(clkit, from.site, from.object, from.address + offset, mark, false);
        clkit_mark_written(to.object, target, size);
        clkit_shadow_write(clkit, to.site, to.object, target, size, value, size, 1, CLKIT_SET);
    }

    clkit->who = who;
    clkit->local_stamp = local_stamp;
    clkit->global_stamp = global_stamp;
    return (to_fits && from_fits) || !CLKIT_CHECKS_BOUNDS ? count : 0;
}
