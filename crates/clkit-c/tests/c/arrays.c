/* Maps, scans, sorts and transfers. */

#include "check.h"

static cl_int ints[] = {99, 3, -1, 4, 1, 5, 0};
/* `x` holds `ints`, and is used from offset 1. `out` takes the results of any type. */
static cl_mem x, out;

static void maps(void) {
    float a = 0.5f;
    clkit_input vectors[] = {
        {.name = "a", .kind = CLKIT_SCALAR, .element_type = CLKIT_F32, .value = &a},
        {.name = "x", .kind = CLKIT_VECTOR, .element_type = CLKIT_I32, .buffer = x, .offset = 1, .inc = -2},
    };
    OK(clkit_map(queue, "a * x", 2, vectors, CLKIT_F32, 3, out, 0, 1, NO_EVENTS));
    HOLDS(out, float, 2.5f, 2, 1.5f);

    clkit_input matrices[] = {
        {"m", CLKIT_MATRIX, CLKIT_I32, NULL, x, 1, 0, CLKIT_COL_MAJOR, 2},
        {"r", CLKIT_ROW, CLKIT_I32, NULL, x, 3, 1, 0, 0},
        {"c", CLKIT_COLUMN, CLKIT_I32, NULL, x, 1, 3, 0, 0},
    };
    OK(clkit_map_matrix(queue, "m + 10 * r + 100 * c", 3, matrices, CLKIT_I32, CLKIT_ROW_MAJOR, 2, 3, out, 0, 3, NO_EVENTS));
    HOLDS(out, cl_int, 343, 314, 355, 139, 111, 150);
}

/* Each constant stands for its own type: these bytes are another number in each type. */
static void types(void) {
    static const cl_ulong bytes = 0xc0000000c000f0f0;
    const double as[] = {-2.0147056579589844, -2.000001430538866, -16, 240, -3856, 61680, -1073680144,
                         3221287152, -4611686015206100752.0, 13835058058503450864.0};
    for (clkit_type type = CLKIT_F32; type <= CLKIT_U64; type++) {
        clkit_input input = {.name = "a", .kind = CLKIT_SCALAR, .element_type = type, .value = &bytes};
        double found[1];
        OK(clkit_map(queue, "a", 1, &input, CLKIT_F64, 1, out, 0, 1, NO_EVENTS));
        READ(out, found);
        CHECK(fabs(found[0] / as[type - CLKIT_F32] - 1) < 1e-9);
    }
}

static void scans(void) {
    OK(clkit_inclusive_scan(queue, CLKIT_I32, CLKIT_I64, 6, x, 1, 1, out, 0, 1, NO_EVENTS));
    HOLDS(out, cl_long, 3, 2, 6, 7, 12, 12);
    OK(clkit_exclusive_scan(queue, CLKIT_I32, CLKIT_I64, 6, x, 1, 1, out, 0, -1, NO_EVENTS));
    HOLDS(out, cl_long, 12, 7, 6, 2, 3, 0);

    cl_uchar mask[] = {0, 0, 7, 1, 0, 1, 0};
    OK(clkit_compact(queue, CLKIT_I32, 6, x, 1, 1, BUFFER(mask), 1, 1, 2, out, 0, out, 1, NO_EVENTS));
    HOLDS(out, cl_int, -1, 4, 3, 0);

    double edges[] = {-5, 0, 4.5};
    OK(clkit_histogram(queue, CLKIT_I32, 6, x, 1, 1, 2, 0, 4, out, 0, NO_EVENTS));
    OK(clkit_histogram_with_edges(queue, CLKIT_I32, 6, x, 1, 1, 2, edges, out, 2, NO_EVENTS));
    OK(clkit_bincount(queue, CLKIT_I32, 6, x, 1, 1, 4, out, 4, NO_EVENTS));
    HOLDS(out, cl_ulong, 2, 2, 1, 4, 1, 1, 0, 1);
}

static void sorts(void) {
    OK(clkit_argsort(queue, CLKIT_I32, CLKIT_U32, 6, x, 1, out, 0, NO_EVENTS));
    HOLDS(out, cl_uint, 1, 5, 3, 0, 2, 4);
    cl_mem keys = BUFFER(ints);
    OK(clkit_sort_pairs(queue, CLKIT_I32, CLKIT_F32, 6, keys, 1, out, 0, NO_EVENTS));
    HOLDS(keys, cl_int, 99, -1, 0, 1, 3, 4, 5);
    HOLDS(out, cl_uint, 5, 4, 0, 1, 3, 2);

    /* These halves are NaN, 1, 0, -0 and -2. As bfloat16 values, the first is only large. */
    cl_half halves[] = {0xfe00, 0x3c00, 0x0000, 0x8000, 0xc000};
    keys = BUFFER(halves);
    OK(clkit_sort(queue, CLKIT_F16, 5, keys, 0, NO_EVENTS));
    HOLDS(keys, cl_half, 0xc000, 0x0000, 0x8000, 0x3c00, 0xfe00);
    OK(clkit_sort(queue, CLKIT_BF16, 5, keys, 0, NO_EVENTS));
    HOLDS(keys, cl_ushort, 0xfe00, 0xc000, 0x0000, 0x8000, 0x3c00);
}

static void transfers(void) {
    enum { SIZE = 1 << 20 };
    static unsigned char sent[SIZE], received[SIZE];
    for (int i = 0; i < SIZE; i += 1001) sent[i] = (unsigned char)rand();
    cl_mem buffer, empty = x;
    OK(clkit_create_buffer(queue, SIZE + 3, &buffer));
    OK(clkit_write_buffer(queue, buffer, 3, SIZE, sent, NO_EVENTS));
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 3, SIZE, received, NO_EVENTS));
    CHECK(memcmp(received, sent, SIZE) == 0);
    OK(clkit_read_buffer(queue, buffer, 4, SIZE - 1, received, NO_EVENTS));
    CHECK(memcmp(received, sent + 1, SIZE - 1) == 0);
    OK(clkit_release_buffer(queue, buffer));

    OK(clkit_create_buffer(queue, 0, &empty));
    CHECK(empty == NULL);
    OK(clkit_write_buffer(queue, empty, 0, 0, NULL, NO_EVENTS));
    OK(clkit_read_buffer(queue, empty, 0, 0, NULL, NO_EVENTS));
    OK(clkit_sort(queue, CLKIT_BF16, 0, empty, 0, NO_EVENTS));
    OK(clkit_release_buffer(queue, empty));
}

int main(void) {
    unsigned char poison[64];
    memset(poison, 0xee, sizeof poison);
    char version[32];
    sprintf(version, "%d.%d.", CLKIT_VERSION_MAJOR, CLKIT_VERSION_MINOR);
    CHECK(strcmp(clkit_version(), CLKIT_VERSION) == 0 && strstr(CLKIT_VERSION, version) != NULL);
    start();
    x = buffer_of(CL_MEM_READ_ONLY, sizeof ints, ints);
    out = BUFFER(poison);
    maps();
    types();
    scans();
    sorts();
    transfers();
    return 0;
}
