// The product on a GPU. The speed of memory is the limit, so neighbouring work-items read
// neighbouring pieces of A, and each starts several loads before it uses the first. A piece is
// WIDTH aligned elements. ITEMS, the size of a work-group, and `height` are powers of two.

#include <parts.cl>

#define EACH_LOAD UNROLLED for (int l = 0; l < LOADS; l++)
#define EACH_ELEMENT UNROLLED for (int e = 0; e < WIDTH; e++)

#if WIDTH == 1
#define PIECE FACTOR
#else
#define PIECE JOIN(FACTOR, WIDTH)
#endif

#define LOAD(address) (*(global const PIECE *)(address))

// An array of such unions would become 128-bit integers, which Oclgrind cannot run.
INLINE void unpack(PIECE piece, SUM *elements) {
    union { PIECE all; FACTOR each[WIDTH]; } parts = {piece};
    EACH_ELEMENT elements[e] = from_factor(parts.each[e]);
}

INLINE void add_products(SUM *sums, PIECE from_a, PIECE from_x) {
    SUM a[WIDTH], x[WIDTH];
    unpack(from_a, a);
    unpack(from_x, x);
    EACH_ELEMENT sums[e] += a[e] * x[e];
}

INLINE void add_multiples(SUM *sums, PIECE from_a, FACTOR from_x) {
    SUM a[WIDTH];
    unpack(from_a, a);
    EACH_ELEMENT sums[e] += a[e] * from_factor(from_x);
}

// Adds up the first `width` sums of `count` work-items that lie `spacing` apart. This work-item is
// at `position` among them, and the one at 0 gets the totals. `room` has width * ITEMS elements.
INLINE void add_up(SUM *sums, int width, local SUM *room, int position, int count, int spacing) {
    local SUM *own = room + get_local_id(0);
    for (int left = count / 2; left > 0; left /= 2) {
        if (position >= left && position < 2 * left)
            UNROLLED for (int e = 0; e < width; e++) own[e * ITEMS] = sums[e];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (position < left)
            UNROLLED for (int e = 0; e < width; e++) sums[e] += own[e * ITEMS + left * spacing];
    }
}

// For a row-major A. Several work-items share each row. If WIDTH is not 1, x is contiguous and
// aligned.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void multiply_rows(PRODUCT_PARAMETERS) {
    local SUM room[ITEMS];
    Part part = own_part(m, height, k, depth);
    int lanes = ITEMS / height, item = get_local_id(0), lane = item % lanes, row = item / lanes;

    SUM sums[WIDTH] = {0};
    if (row < part.rows) {
        global const FACTOR *line = a + (a_offset + (part.top + row) * a_stride + part.first_k);
        long x_start = x_first + (long)part.first_k * x_step;
        int at = lane * WIDTH, hop = lanes * WIDTH;
        for (; at + (LOADS - 1) * hop < part.steps; at += LOADS * hop) {
            PIECE from_a[LOADS], from_x[LOADS];
            EACH_LOAD from_a[l] = LOAD(line + (at + l * hop));
            EACH_LOAD from_x[l] = LOAD(x + (x_start + (at + l * hop) * x_step));
            EACH_LOAD add_products(sums, from_a[l], from_x[l]);
        }
        for (; at < part.steps; at += hop)
            add_products(sums, LOAD(line + at), LOAD(x + (x_start + at * x_step)));
    }
    UNROLLED for (int e = 1; e < WIDTH; e++) sums[0] += sums[e];
    add_up(sums, 1, room, lane, lanes, 1);
    if (lane == 0 && row < part.rows) STORE(part, row, sums[0]);
}

// For a column-major A. A work-item has WIDTH rows. The work-group forms layers, which take the
// columns in turn.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void multiply_columns(PRODUCT_PARAMETERS) {
    local SUM room[WIDTH * ITEMS];
    Part part = own_part(m, height, k, depth);
    int lanes = height / WIDTH, layers = ITEMS / lanes, item = get_local_id(0);
    int row = item % lanes * WIDTH, layer = item / lanes;

    SUM sums[WIDTH] = {0};
    if (row < part.rows) {
        ulong a_at = a_offset + (part.first_k + layer) * a_stride + part.top + row;
        long x_at = x_first + (long)(part.first_k + layer) * x_step;
        ulong a_hop = layers * a_stride;
        long x_hop = layers * x_step;
        int step = layer;
        for (; step + (LOADS - 1) * layers < part.steps; step += LOADS * layers) {
            PIECE from_a[LOADS];
            FACTOR from_x[LOADS];
            EACH_LOAD from_a[l] = LOAD(a + (a_at + l * a_hop));
            EACH_LOAD from_x[l] = x[x_at + l * x_hop];
            EACH_LOAD add_multiples(sums, from_a[l], from_x[l]);
            a_at += LOADS * a_hop;
            x_at += LOADS * x_hop;
        }
        for (; step < part.steps; step += layers, a_at += a_hop, x_at += x_hop)
            add_multiples(sums, LOAD(a + a_at), x[x_at]);
    }
    add_up(sums, WIDTH, room, layer, layers, lanes);
    if (layer == 0 && row < part.rows) EACH_ELEMENT STORE(part, row + e, sums[e]);
}

// The work-group forms layers, which take the slices in turn.
kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1)))
void add_slices(RESULT_PARAMETERS, ulong slices, global const SUM *partial) {
    local SUM room[ITEMS];
    uint layers = ITEMS / height, item = get_local_id(0), layer = item / height;
    ulong row = get_group_id(0) * (ulong)height + item % height;
    SUM sum = 0;
    if (row < m && layer < slices)
        sum = sum_of(partial + (layer * m + row), (slices - layer - 1) / layers + 1, layers * m);
    add_up(&sum, 1, room, layer, layers, height);
    if (row < m && layer == 0) SET_RESULT(row, sum);
}
