// A team is LANES neighbouring work-items, which rank one key each at the same time. Each work-item
// must learn its peers: the members of its team whose key has the same digit, as one bit for each.

#define LANES (GROUP < 32 ? GROUP : 32)
#define TEAMS (GROUP / LANES)
#define TEAM (ITEM / LANES)
#define LANE (ITEM % LANES)

#if __OPENCL_C_VERSION__ >= 120
#define count_ones popcount
#else
INLINE uint count_ones(uint bits) {
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return ((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}
#endif

// A whole warp finds its peers by votes. Any other team sets bits in a mask for each digit.
#define VOTES (USES_PTX && LANES == 32)

#if VOTES

// On NVIDIA's GPUs a team is a warp, which has its own barrier.
INLINE void team_barrier(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// The warp votes on each bit of the digit. That is much faster than `match.any`.
INLINE uint peers_by_vote(uint digit) {
    uint peers = ~0u;
    UNROLLED for (uint bit = 1; bit < DIGITS; bit *= 2) {
        uint alike;
        __asm__ volatile("{ .reg .pred is_set;\n"
                         "  setp.ne.u32 is_set, %1, 0;\n"
                         "  vote.sync.ballot.b32 %0, is_set, 0xffffffff;\n"
                         "  @!is_set not.b32 %0, %0; }"
                         : "=r"(alike) : "r"(digit & bit));
        peers &= alike;
    }
    return peers;
}

#else

INLINE void team_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

#endif
