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
//
// A work-item collects its own vectors, in order, in a Tally. That is a State, unless the operation
// defines HAS_TALLY and a cheaper type. A work-item's first vector has turn 0, and so on.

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

#ifndef HAS_TALLY
#define Tally State
#define empty_tally identity
#define append merge
#define state_of(tally, first, hop) (tally)
#endif

// The tally of the `count` elements from (o, a, i) on.
INLINE Tally load(global const SOURCE *x, long4 x_place, global const SOURCE *y, long4 y_place,
                  ulong elements, ulong o, ulong a, ulong i, int count, int turn) {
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
    return term(xs, ys, turn);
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
    ulong start = part * part_len + member * STEP;

#define LOAD_AT(a, count, turn) \
    load(x, x_place, y, y_place, outer * len * inner, o, a, i, count, turn)
    Tally tallies[SPAN];
    for (int s = 0; s < span; s++) tallies[s] = empty_tally();
    int turn = 0;
    for (ulong a = start; a < end; a += BLOCK * hop, turn += BLOCK) {
        for (int s = 0; s < span; s++) {
            ulong i = first_lane + s * WIDTH;
            int lanes = ACROSS ? MIN(inner - i, WIDTH) : WIDTH;
            Tally block;
            if (UNROLLS && lanes == WIDTH && a + (BLOCK - 1) * hop + STEP <= end) {
                block = LOAD_AT(a, WIDTH, turn);
                UNROLLED for (int k = 1; k < BLOCK; k++)
                    block = append(block, LOAD_AT(a + k * hop, WIDTH, turn + k));
            } else {
                block = empty_tally();
                int next = turn;
                for (ulong b = a; b < MIN(a + BLOCK * hop, end); b += hop, next++)
                    block = append(block, LOAD_AT(b, ACROSS ? lanes : MIN(end - b, WIDTH), next));
            }
            tallies[s] = append(tallies[s], block);
        }
    }

#define FIRST_INDICES ((WIDE(ulong))(start) + (WIDE(ulong))(POSITIONS) * (ulong)!ACROSS)
    State total = state_of(tallies[0], FIRST_INDICES, hop);
#if GROUP > 1
    // SPAN is 1 here. In each round, the upper half of the team hands its totals to the lower half.
    local State handed[GROUP];
    for (uint left = team / 2; left > 0; left /= 2) {
        if (member >= left && member < 2 * left) handed[id] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < left) total = merge(total, handed[id + left * side]);
    }
#endif

    for (int s = 0; s < span && member == 0 && o < outer; s++) {
        if (s > 0) total = state_of(tallies[s], FIRST_INDICES, hop);
        if (!ACROSS) total = fold(total);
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
