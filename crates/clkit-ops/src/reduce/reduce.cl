// One pass of a reduction along the middle axis of an outer x len x inner array.
//
// The axis is cut into `parts` parts. If there is only one, the pass writes the results. Otherwise
// it writes a partial State for each part, and a MERGING pass reduces those. No running sum has
// more than a few dozen terms, so the error grows with the logarithm of the length.
//
// A vector holds neighbours on the axis, or, if ACROSS, one element each of neighbouring lanes. A
// job is one part of one lane, or of SPAN vectors of lanes. `team` work-items share a job, and the
// work-items of `side` jobs alternate, so that neighbouring work-items read neighbouring memory.
//
// `operation.cl` defines State and its FIELDS, the PADDING that changes no result, and the functions
// `term`, `merge` and `finish`. A place holds an offset, and the steps of the three axes.

#include "prelude.cl"
#include "wide.cl"

#define DECLARE(T, field, plane, identity) WIDE(T) field;
#include "operation.cl"

// How far one vector advances on the axis.
#define STEP (ACROSS ? 1 : WIDTH)
#define INDEX(place) ((long)o * place.s1 + (long)a * place.s2 + (long)i * place.s3)
#define NEXT(place) (ACROSS ? place.s3 : place.s2)

// Each field of the partial states has a plane of its own, with room for `states` ulongs.
#define PLANE(T, start, plane, states) ((global T *)((start) + (plane) * (states)))

#if MERGING
#define SOURCE ulong
#else
#define SOURCE ELEMENT
#endif

INLINE State identity(void) {
    State state;
#define RESET(T, field, plane, identity) state.field = (WIDE(T))((T)(identity));
    FIELDS(RESET)
    return state;
}

// The state of the `count` elements from (o, a, i) on.
INLINE State load(global const SOURCE *x, long4 x_place, global const SOURCE *y, long4 y_place,
                  ulong elements, ulong o, ulong a, ulong i, int count) {
#if MERGING
    State state;
#define READ(T, field, plane, identity)                                                       \
    LOAD(T, state.field, STRIDED, PLANE(const T, x + x_place.s0, plane, elements) + INDEX(x_place), \
         NEXT(x_place), count, identity)
    FIELDS(READ)
    return state;
#else
    WIDE(ELEMENT) xs, ys = (WIDE(ELEMENT))((ELEMENT)1);
    LOAD(ELEMENT, xs, X_SPACING, x + (x_place.s0 + INDEX(x_place)), NEXT(x_place), count, PADDING)
#ifdef Y_SPACING
    LOAD(ELEMENT, ys, Y_SPACING, y + (y_place.s0 + INDEX(y_place)), NEXT(y_place), count, PADDING)
#endif
    return term(xs, ys, ACROSS ? (WIDE(ulong))(a) : (WIDE(ulong))(a) + (WIDE(ulong))(POSITIONS));
#endif
}

// Merges the elements of a vector with each other.
INLINE State fold(State state) {
    UNROLLED for (int left = WIDTH; left > 1; left /= 2) {
        State even, odd;
#define SPLIT(T, field, plane, identity)                           \
    even.field = (WIDE(T))(state.field.even, state.field.even); \
    odd.field = (WIDE(T))(state.field.odd, state.field.odd);
        FIELDS(SPLIT)
        state = merge(even, odd);
    }
    return state;
}

kernel void reduce(global const SOURCE *x, long4 x_place, global const SOURCE *y, long4 y_place,
                   ulong outer, ulong len, ulong inner, ulong parts, ulong part_len, ulong chunks,
                   uint team, uint side, ulong first_group, global ulong *partials,
                   ulong partials_offset, global RESULT *results, long offset, long stride) {
    uint id = get_local_id(0), member = id / side % team;
    ulong job = (first_group + get_group_id(0)) * ((uint)get_local_size(0) / team) +
                id / (side * team) * side + id % side;
    ulong o = job / chunks / parts, part = job / chunks % parts;
    ulong first_lane = job % chunks * (SPAN * WIDTH);
    int span = SPAN == 1 ? 1 : MIN((inner - first_lane + WIDTH - 1) / WIDTH, SPAN);
    ulong end = o < outer ? MIN((part + 1) * part_len, len) : 0, hop = team * STEP;

#define LOAD_AT(a, count) load(x, x_place, y, y_place, outer * len * inner, o, a, i, count)
    State totals[SPAN];
    for (int s = 0; s < span; s++) totals[s] = identity();
    for (ulong a = part * part_len + member * STEP; a < end; a += BLOCK * hop) {
        for (int s = 0; s < span; s++) {
            ulong i = first_lane + s * WIDTH;
            int lanes = ACROSS ? MIN(inner - i, WIDTH) : WIDTH;
            State block;
            if (UNROLLS && lanes == WIDTH && a + (BLOCK - 1) * hop + STEP <= end) {
                block = LOAD_AT(a, WIDTH);
                UNROLLED for (int k = 1; k < BLOCK; k++)
                    block = merge(block, LOAD_AT(a + k * hop, WIDTH));
            } else {
                block = identity();
                for (ulong b = a; b < MIN(a + BLOCK * hop, end); b += hop)
                    block = merge(block, LOAD_AT(b, ACROSS ? lanes : MIN(end - b, WIDTH)));
            }
            totals[s] = merge(totals[s], block);
        }
    }

#if GROUP > 1
    // In each round, the upper half of the team hands its totals to the lower half.
    local State handed[GROUP];
    for (uint left = team / 2; left > 0; left /= 2) {
        if (member >= left && member < 2 * left) handed[id] = totals[0];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < left) totals[0] = merge(totals[0], handed[id + left * side]);
    }
#endif

    for (int s = 0; s < span && member == 0 && o < outer; s++) {
        State total = ACROSS ? totals[s] : fold(totals[s]);
        ulong i = first_lane + s * WIDTH, at = (o * parts + part) * inner + i;
        int lanes = ACROSS ? MIN(inner - i, WIDTH) : 1;
        if (parts == 1) {
            WIDE(RESULT) result = finish(total);
            STORE(RESULT, result, stride == 1 ? CONTIGUOUS : STRIDED,
                  results + (offset + (long)at * stride), stride, lanes)
        } else {
#define WRITE(T, field, plane, identity)  \
    STORE(T, total.field, CONTIGUOUS, \
          PLANE(T, partials + partials_offset, plane, outer * parts * inner) + at, 1, lanes)
            FIELDS(WRITE)
        }
    }
}
