// How warps wait for each other, and for the copy engine. A signal is PTX's `mbarrier`. It counts
// arrivals and copied bytes, and begins a new phase whenever it has all of them.

typedef ulong Signal;

INLINE void meet_warp(void) { __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

INLINE bool is_true_in_warp(bool claim) {
    uint lanes;
    __asm__ volatile("{\n.reg .pred claim;\nsetp.ne.b32 claim, %1, 0;\n"
                     "vote.sync.ballot.b32 %0, claim, 0xffffffff;\n}"
                     : "=r"(lanes) : "r"((int)claim));
    return lanes != 0;
}

// Nobody may use the signal before `publish_to_engines` and a barrier.
INLINE void create_signal(local Signal *signal, uint arrivals) {
    __asm__ volatile("mbarrier.init.shared::cta.b64 [%0], %1;"
                     :: "r"(shared_address(signal)), "r"(arrivals) : "memory");
}

// Waits for the end of the latest even or odd phase. At the start, an odd one counts as ended.
INLINE void await_phase(local Signal *signal, uint is_odd) {
    __asm__ volatile("{\n.reg .pred ended;\nagain:\n"
                     "mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
                     "@!ended bra again;\n}"
                     :: "r"(shared_address(signal)), "r"(is_odd) : "memory");
}

// Arrives, and makes the phase also wait until copies have brought this many bytes.
INLINE void expect_bytes(local Signal *signal, uint bytes) {
    __asm__ volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                     :: "r"(shared_address(signal)), "r"(bytes) : "memory");
}

// The condition is inside the instruction, because a branch would make the compiler wait for the
// unfinished products.
INLINE void arrive_if(bool condition, local Signal *signal) {
    __asm__ volatile("{\n.reg .pred arrives;\nsetp.ne.b32 arrives, %1, 0;\n"
                     "@arrives mbarrier.arrive.shared::cta.b64 _, [%0];\n}"
                     :: "r"(shared_address(signal)), "r"((int)condition) : "memory");
}
