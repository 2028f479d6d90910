// c = a + b over n elements of SCALAR. VECTOR is a vector of WIDTH scalars.
//
// The work is all memory traffic, so each work-item moves one whole vector. Buffers are aligned for
// any vector type. The work-item after the last whole vector takes the elements that remain.

#include "prelude.cl"

#define VECTOR JOIN(SCALAR, WIDTH)

kernel void add(global const SCALAR *a, global const SCALAR *b, global SCALAR *c, ulong n) {
    size_t i = get_global_id(0);
    size_t vectors = n / WIDTH;
    if (i < vectors) {
        ((global VECTOR *)c)[i] = ((global const VECTOR *)a)[i] + ((global const VECTOR *)b)[i];
    } else if (i == vectors) {
        for (size_t rest = vectors * WIDTH; rest < n; rest++) c[rest] = a[rest] + b[rest];
    }
}
