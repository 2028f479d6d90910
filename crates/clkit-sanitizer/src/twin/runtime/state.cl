// What a twin knows while it runs. The constants with no definition here come from `definitions.rs`.

#if __OPENCL_C_VERSION__ >= 120
#define CLKIT_STATIC static
#else
#define CLKIT_STATIC
#endif

// After inlining, most of an object is constant, and the state lives in registers.
#define CLKIT_INLINE CLKIT_STATIC __attribute__((always_inline))

// A generic pointer and a named one may give different numbers for the same byte.
#if CLKIT_HAS_GENERIC_SPACE
#define CLKIT_ADDRESS(pointer) ((ulong)(size_t)(const volatile void *)(pointer))
#else
#define CLKIT_ADDRESS(pointer) ((ulong)(size_t)(pointer))
#endif
#define CLKIT_CONSTANT_ADDRESS(pointer) ((ulong)(size_t)(pointer))

// The variable, buffer or image that a pointer was made from. Each pointer has one as its companion.
typedef struct {
    ulong base;
    // The size for reads and for writes. It is 0 if the buffer's flags forbid them.
    ulong readable, writable;
    // Where its cells begin in the shadow.
    ulong cells;
    // For a buffer, one byte for each byte. It is null if all bytes have been written.
    volatile global uchar *written;
    // For a private variable, the mark of each cell.
    private uchar *set;
    uint id, flags;
} clkit_object;

// One work-item's state.
typedef struct {
    global ulong *report;
    volatile global ulong *shadow;
    volatile CLKIT_LOCAL_SHADOW_SPACE ulong *local_shadow;
    volatile global uint *handovers;
    volatile local uint *votes;
    // The work-group's number, and below it the work-item's number in `item_bits` bits.
    ulong who;
    uint item, item_bits, items, items_in_full_group;
    // See `races.cl`.
    ulong local_stamp, global_stamp, tick, group_mask;
    uint fences, acquired;
    // See `barriers.cl`.
    uint waits_for, votes_so_far, open_copy;
    uint bad_accesses;
    // The mark of the value that a plain copy has just read. At other times it is CLKIT_SET.
    uint copied_mark;
    // The companion of the pointer that a function has just returned.
    clkit_object returned;
#if CLKIT_LISTED
    // The objects that a pointer with no companion may point into.
    clkit_object listed[CLKIT_LISTED];
#endif
} clkit_state;

#define CLKIT_STATE private clkit_state *clkit

// Keeps the first hit of each kind at each site. Returns its slot, or CLKIT_SLOT_COUNT if all are taken.
CLKIT_INLINE uint clkit_slot(global ulong *report, ulong who, uint problem, uint site, uint object, ulong a, ulong b) {
    uint other_site = problem == CLKIT_RACE ? ((uint)b >> CLKIT_HASH_BITS) & CLKIT_SHARED_SITE_MASK : 0;
    site &= (1 << CLKIT_SITE_BITS) - 1;
    uint key = problem << 28 | ((object * 37 + other_site) & 1023) << CLKIT_SITE_BITS | site;
    for (uint tries = 0; tries < CLKIT_SLOT_COUNT; tries++) {
        uint position = ((key * 0x9E3779B1u >> 16) + tries) % CLKIT_SLOT_COUNT;
        global ulong *slot = report + CLKIT_SLOTS + position * CLKIT_SLOT_WORDS;
        volatile global uint *head = (volatile global uint *)slot;
        uint owner = head[0] ? head[0] : atomic_cmpxchg(head, 0, key);
        if (owner == 0) {
            slot[1] = who;
            slot[2] = (ulong)problem << 32 | site;
            slot[3] = (ulong)other_site << 32 | object;
            slot[4] = a;
            slot[5] = b;
        }
        if (owner == 0 || owner == key) return position;
    }
    return CLKIT_SLOT_COUNT;
}

CLKIT_INLINE void clkit_count(global ulong *report, uint position) {
    volatile global uint *head = (volatile global uint *)(report + CLKIT_SLOTS + position * CLKIT_SLOT_WORDS);
    if (position < CLKIT_SLOT_COUNT && head[1] < CLKIT_LARGEST_COUNT) atomic_inc(head + 1);
}

CLKIT_STATIC __attribute__((noinline)) void clkit_record(global ulong *report, ulong who, uint problem,
                                                         uint site, uint object, ulong a, ulong b) {
    clkit_count(report, clkit_slot(report, who, problem, site, object, a, b));
}

CLKIT_INLINE void clkit_report(CLKIT_STATE, uint problem, uint site, uint object, ulong a, ulong b) {
    clkit_record(clkit->report, clkit->who, problem, site, object, a, b);
}

CLKIT_INLINE uint clkit_bits_for(ulong largest) {
    return 64 - clz(largest);
}

#if __OPENCL_C_VERSION__ >= 200
#define CLKIT_FULL_SIZE get_enqueued_local_size
#else
#define CLKIT_FULL_SIZE get_local_size
#endif

CLKIT_INLINE void clkit_start(CLKIT_STATE, global ulong *report) {
    uint width = CLKIT_FULL_SIZE(0), height = CLKIT_FULL_SIZE(1), depth = CLKIT_FULL_SIZE(2);
    ulong columns = get_num_groups(0), rows = get_num_groups(1);
    ulong group = (get_group_id(2) * rows + get_group_id(1)) * columns + get_group_id(0);
    clkit->report = report;
    clkit->copied_mark = CLKIT_SET;
    clkit->items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    clkit->items_in_full_group = width * height * depth;
    // One more number than the work-items need stands for an async copy.
    clkit->item_bits = clkit_bits_for(clkit->items_in_full_group);
    clkit->item = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    clkit->who = group << clkit->item_bits | clkit->item;

    uint who_bits = clkit->item_bits + clkit_bits_for(columns * rows * get_num_groups(2) - 1);
    clkit->tick = 1UL << (CLKIT_STAMP_SHIFT + who_bits);
    clkit->group_mask = clkit->tick - (1UL << (CLKIT_STAMP_SHIFT + clkit->item_bits));
    clkit->local_stamp = clkit->global_stamp = clkit->tick | clkit->who << CLKIT_STAMP_SHIFT;

    // The driver may have chosen the size, so the host must be told.
    if (clkit->who == 0) {
        report[CLKIT_GROUP_SIZE] = width;
        report[CLKIT_GROUP_SIZE + 1] = height;
        report[CLKIT_GROUP_SIZE + 2] = depth;
    }
}
