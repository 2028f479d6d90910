// The element that BEATS all others, or its index if FINDS_INDEX. A NaN beats every number, and of
// equal elements the first one wins. PADDING comes from the host: it is the value that beats none.

// A State holds its element as a VALUE. VALUE_MASK is the signed integer of that size.
#if FINDS_INDEX
#define FIELDS(FIELD) FIELD(VALUE, value, 0, PADDING) FIELD(ulong, index, 1, ULONG_MAX)
#else
#define FIELDS(FIELD) FIELD(VALUE, value, 0, PADDING)
#endif

#if IS_FLOAT
#define IS_NAN(x) isnan(x)
#else
#define IS_NAN(x) ((x) != (x))
#endif

// rusticl keeps a struct that has padding in memory, and then takes many seconds to compile.
typedef struct __attribute__((packed, aligned(sizeof(WIDE(VALUE))))) { FIELDS(DECLARE) } State;

#if !FINDS_INDEX

INLINE State term(WIDE(ELEMENT) x, WIDE(ELEMENT) y, int turn) {
    State state;
    state.value = x;
    return state;
}

#elif !MERGING

// Comparing 64-bit indices for each element would take longer than reading it. So a work-item only
// notes the turn of the best element so far. TURN is the unsigned integer with the size of ELEMENT.
#define HAS_TALLY
typedef struct {
    WIDE(ELEMENT) value;
    WIDE(TURN) turn;
} Tally;

INLINE Tally term(WIDE(ELEMENT) x, WIDE(ELEMENT) y, int turn) {
    Tally tally = {x, (WIDE(TURN))((TURN)turn)};
    return tally;
}

INLINE Tally empty_tally(void) {
    WIDE(ELEMENT) padding = (WIDE(ELEMENT))((ELEMENT)PADDING);
    return term(padding, padding, 0);
}

// `b` comes after `a`, so it loses a tie. MASK is the signed integer with the size of ELEMENT.
INLINE Tally append(Tally a, Tally b) {
    WIDE(MASK) b_wins = ((b.value BEATS a.value) | IS_NAN(b.value)) & ~IS_NAN(a.value);
    a.value = CHOOSE(ELEMENT, MASK, b_wins, b.value, a.value);
    a.turn = CHOOSE(TURN, MASK, b_wins, b.turn, a.turn);
    return a;
}

// Where a work-item had no element, the index is past the lane's end, so it loses every tie.
INLINE State state_of(Tally tally, WIDE(ulong) first, ulong hop) {
    State state;
    state.value = CONVERT(VALUE, tally.value);
    state.index = first + CONVERT(ulong, tally.turn) * hop;
    return state;
}

#endif

INLINE State merge(State a, State b) {
    WIDE(VALUE_MASK) b_wins = (b.value BEATS a.value) | IS_NAN(b.value);
#if FINDS_INDEX
    WIDE(VALUE_MASK) a_loses = ~((a.value BEATS b.value) | IS_NAN(a.value));
    b_wins = (b_wins & a_loses) | ((b_wins | a_loses) & CONVERT(VALUE_MASK, b.index < a.index));
    a.index = CHOOSE(ulong, long, b_wins, b.index, a.index);
#endif
    a.value = CHOOSE(VALUE, VALUE_MASK, b_wins, b.value, a.value);
    return a;
}

#if FINDS_INDEX
INLINE WIDE(RESULT) finish(State state) { return state.index; }
#else
INLINE WIDE(RESULT) finish(State state) { return state.value; }
#endif
