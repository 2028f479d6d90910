/* Each reduction: of a vector, along each axis of an array, and along each axis of a matrix. */

#include "check.h"

/* One matrix of 2 x 3, from offset 1: first as an array, and then by columns, with gaps. */
static float packed[] = {99, 3, -8, 12, 4, 6, -5}, spread[] = {99, 3, 4, 99, -8, 6, 99, 12, -5};
/* A second matrix, for the dot products. It has an offset of 0, and larger gaps. */
static float packed_y[] = {1, 2, 3, 4, 5, 6}, spread_y[] = {1, 4, 99, 99, 2, 5, 99, 99, 3, 6};
static const size_t shape[] = {2, 3};
static cl_mem array, matrix, array_y, matrix_y, out;

#define LIST(...) __VA_ARGS__

/* The results start at offset 1 of a new buffer, whose other elements must stay 0. */
#define GIVES(call, type, ...)              \
    do {                                    \
        cl_ulong zeros[5] = {0};            \
        out = BUFFER(zeros);                \
        OK(call);                           \
        HOLDS(out, type, 0, __VA_ARGS__, 0); \
    } while (0)

#define ALONG(name, types, axis, y_of_array, y_of_matrix, type, ...)                                    \
    GIVES(name##_along(queue, LIST types, 2, shape, axis, array, 1, LIST y_of_array out, 1, NO_EVENTS), \
          type, __VA_ARGS__);                                                                           \
    GIVES(name##_along_matrix(queue, LIST types, CLKIT_COL_MAJOR, 2, 3, axis, matrix, 1, 3,             \
                              LIST y_of_matrix out, 1, NO_EVENTS),                                      \
          type, __VA_ARGS__)

/* The vector is the last column, backwards: -5 and 12. */
#define REDUCES(name, types, type, of_vector, of_columns, of_rows)                      \
    GIVES(name(queue, LIST types, 2, array, 3, -3, out, 1, NO_EVENTS), type, of_vector); \
    ALONG(name, types, 0, (), (), type, LIST of_columns);                               \
    ALONG(name, types, 1, (), (), type, LIST of_rows)

int main(void) {
    start();
    array = BUFFER(packed), matrix = BUFFER(spread);
    array_y = BUFFER(packed_y), matrix_y = BUFFER(spread_y);

    REDUCES(clkit_sum, (CLKIT_F32, CLKIT_F64), double, 7, (7, -2, 7), (7, 5));
    REDUCES(clkit_min, (CLKIT_F32), float, -5, (3, -8, -5), (-8, -5));
    REDUCES(clkit_max, (CLKIT_F32), float, 12, (4, 6, 12), (12, 6));
    REDUCES(clkit_argmin, (CLKIT_F32), cl_ulong, 0, (0, 0, 1), (1, 2));
    REDUCES(clkit_argmax, (CLKIT_F32), cl_ulong, 1, (1, 1, 0), (2, 1));

    GIVES(clkit_norm(queue, CLKIT_F32, 2, array, 3, -3, out, 1, NO_EVENTS), float, 13);
    ALONG(clkit_norm, (CLKIT_F32), 0, (), (), float, 5, 10, 13);

    GIVES(clkit_dot(queue, CLKIT_F32, CLKIT_F32, 2, array, 3, -3, array_y, 1, 2, out, 1, NO_EVENTS), float, 38);
    ALONG(clkit_dot, (CLKIT_F32, CLKIT_F32), 0, (array_y, 0, ), (matrix_y, 0, 4, ), float, 19, 14, 6);
    ALONG(clkit_dot, (CLKIT_F32, CLKIT_F32), 1, (array_y, 0, ), (matrix_y, 0, 4, ), float, 23, 16);

    /* A sum of nothing is 0, and needs no buffer. */
    OK(clkit_sum(queue, CLKIT_F32, CLKIT_F32, 0, NULL, 0, 1, array, 0, NO_EVENTS));
    HOLDS(array, float, 0, 3);
    return 0;
}
