// Moves WIDTH elements at once between memory and a vector. `wide.rs` describes the spacings.

#define WIDE(T) JOIN(T, WIDTH)
#define CONVERT(T, vector) JOIN(convert_, WIDE(T))(vector)

// Takes `yes` where `mask` has all bits set. M is the signed integer with the size of T. On rusticl,
// `select` never takes `yes` in a vector of 64-bit elements.
#define AS(T, vector) JOIN(as_, WIDE(T))(vector)
#define CHOOSE(T, M, mask, yes, no)                                         \
    (sizeof(T) == 8 ? AS(T, bitselect(AS(M, no), AS(M, yes), CONVERT(M, mask))) \
                    : select(no, yes, CONVERT(M, mask)))

#define ALIGNED 0
#define CONTIGUOUS 1
#define REPEATED 2
#define STRIDED 3

// Reads `count` elements that are `step` apart, and fills the rest of `vector` with `padding`.
// Bytes are padded first, because rusticl loses a `char` padding that `?:` chooses.
#define LOAD(T, vector, spacing, address, step, count, padding)                             \
    {                                                                                       \
        global const T *from = (address);                                                   \
        if ((spacing) == STRIDED || (count) < WIDTH) {                                      \
            T each[WIDTH];                                                                  \
            if (sizeof(T) == 1) {                                                           \
                WIDE(vstore)((WIDE(T))((T)(padding)), 0, each);                             \
                UNROLLED for (int e = 0; e < WIDTH; e++)                                    \
                    if (e < (count)) each[e] = from[e * (step)];                            \
            } else {                                                                        \
                UNROLLED for (int e = 0; e < WIDTH; e++)                                    \
                    each[e] = e < (count) ? from[e * (step)] : (T)(padding);                \
            }                                                                               \
            vector = WIDE(vload)(0, each);                                                  \
        } else if ((spacing) == ALIGNED) {                                                  \
            vector = *(global const WIDE(T) *)from;                                         \
        } else if ((spacing) == CONTIGUOUS) {                                               \
            vector = WIDE(vload)(0, from);                                                  \
        } else {                                                                            \
            vector = (WIDE(T))(*from);                                                      \
        }                                                                                   \
    }

// Writes the first `count` elements of `vector`, `step` apart.
#define STORE(T, vector, spacing, address, step, count)                                     \
    {                                                                                       \
        global T *to = (address);                                                           \
        if ((spacing) == STRIDED || (count) < WIDTH) {                                      \
            T each[WIDTH];                                                                  \
            WIDE(vstore)(vector, 0, each);                                                  \
            UNROLLED for (int e = 0; e < WIDTH; e++)                                        \
                if (e < (count)) to[e * (step)] = each[e];                                  \
        } else if ((spacing) == ALIGNED) {                                                  \
            *(global WIDE(T) *)to = vector;                                                 \
        } else {                                                                            \
            WIDE(vstore)(vector, 0, to);                                                    \
        }                                                                                   \
    }
