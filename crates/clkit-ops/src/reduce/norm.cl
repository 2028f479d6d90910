// The Euclidean norm. The squares of small, middle and large elements have separate sums, as in
// Blue's algorithm. Small and large elements are scaled by a power of two first, so that no square
// underflows, and a sum overflows only if the norm does.

#ifdef NEEDS_FP64
#define SMALL 0x1p-500
#define LARGE 0x1p450
#define UP 563
#define DOWN 514
#define TWO_TO(power) ALL(as_double((ulong)(1023 + (power)) << 52))
#else
#define SMALL 0x1p-60f
#define LARGE 0x1p30f
#define UP 86
#define DOWN 66
#define TWO_TO(power) ALL(as_float((uint)(127 + (power)) << 23))
#endif

#define FIELDS(FIELD) \
    FIELD(RESULT, small, 0, 0) FIELD(RESULT, middle, 1, 0) FIELD(RESULT, large, 2, 0)
#define PADDING 0
#define ALL(value) ((WIDE(RESULT))((RESULT)(value)))
#define IF(mask, yes, no) CHOOSE(RESULT, MASK, mask, yes, no)

typedef struct { FIELDS(DECLARE) } State;

// A NaN counts as a middle element.
INLINE State term(WIDE(ELEMENT) x, WIDE(ELEMENT) y, int turn) {
    WIDE(MASK) is_small = fabs(x) < SMALL, is_large = fabs(x) > LARGE;
    x *= IF(is_small, TWO_TO(UP), IF(is_large, TWO_TO(-DOWN), ALL(1)));
    x *= x;
    State state = {IF(is_small, x, ALL(0)), IF(is_small | is_large, ALL(0), x),
                   IF(is_large, x, ALL(0))};
    return state;
}

INLINE State merge(State a, State b) {
    a.small += b.small;
    a.middle += b.middle;
    a.large += b.large;
    return a;
}

// Adds the sums at the scale of the largest one that matters.
INLINE WIDE(RESULT) finish(State sums) {
    WIDE(RESULT) small = sqrt(sums.small + ldexp(sums.middle, 2 * UP)) * TWO_TO(-UP);
    WIDE(RESULT) large = sqrt(sums.large + ldexp(sums.middle, -2 * DOWN)) * TWO_TO(DOWN);
    WIDE(RESULT) middle = sqrt(sums.middle + ldexp(sums.small, -2 * UP));
    return IF(sums.large > ALL(0), large, IF(sums.middle < SMALL, small, middle));
}
