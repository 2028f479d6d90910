// The sum of x·y, where y is 1 unless this is a dot product. An integer RESULT has no sign, because
// in OpenCL C only that may wrap.

#define FIELDS(FIELD) FIELD(RESULT, sum, 0, 0)
#define PADDING 0

typedef struct { FIELDS(DECLARE) } State;

INLINE State term(WIDE(ELEMENT) x, WIDE(ELEMENT) y, int turn) {
    State state = {CONVERT(RESULT, x) * CONVERT(RESULT, y)};
    return state;
}

INLINE State merge(State a, State b) {
    a.sum += b.sum;
    return a;
}

INLINE WIDE(RESULT) finish(State state) { return state.sum; }
