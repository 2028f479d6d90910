// Accesses outside their objects. A bad access is not made, so one kernel can have many.

typedef struct { int id; float values[4]; int after; } Item;
constant int table[4] = {1, 2, 3, 4};

kernel void buffers(global const int *in, global int *out, global int *none, local int *scratch, int n) {
    int i = get_global_id(0), sum = 0;
    if (i != 63) return;
    sum += in[i + 1]; // out-of-bounds: kernel `buffers` read `in[64]`, but `in` has 64 elements
    out[i + 100000] = 1; // out-of-bounds: wrote `out[100063]`
    out[-1] += 1; // out-of-bounds: wrote `out[-1]`
    sum += vload4(0, in + 61).x; // out-of-bounds: `in[61]` to `in[64]`
    vstore3((int3)(1), 21, out); // out-of-bounds: `out[63]` to `out[65]`
    vstore_half(1.0f, 128, (global half *)out); // out-of-bounds: wrote `out[64]`
    sum += ((global const int4 *)in)[16].x; // out-of-bounds: `in[64]` to `in[67]`
    atomic_inc(out + n); // out-of-bounds: wrote `out[64]`
    sum += sincos(1.0f, (global float *)out + n); // out-of-bounds: wrote `out[64]`
    scratch[16] = 1; // out-of-bounds: `scratch` has 16 elements
    none[3] = 1; // null-pointer: through `none`
    global int *null = 0;
    *null = 1; // null-pointer: through a null pointer
    sum += *(global const int *)((global const char *)in + 2); // misaligned-access: at byte 2 of `in`
    sum += (*(global const int4 *)(in + 1)).y; // misaligned-access: not a multiple of 16
    out[i] = sum + vload3(0, in + 61).z;
}

kernel void arrays(global Item *out, int n) {
    local int tile[4][4];
    int own[8] = {0};
    Item item = {0};
    int4 lanes = 0;
    int four = n / 16, sum = 0;
    if (get_global_id(0) != 0) return;
    tile[four][0] = 1; // out-of-bounds: wrote `tile[4]`, but `tile` has 4 elements
    tile[0][four] = 1; // out-of-bounds: wrote `tile[0][4]`, but `tile[0]` has 4 elements
    own[2 * four] = 1; // out-of-bounds: wrote `own[8]`
    sum += table[four]; // out-of-bounds: read `table[4]`
    item.values[four] = 1; // out-of-bounds: `item.values` has 4 elements
    out[1].values[four] = 1; // out-of-bounds: `out[1].values` has 4 elements
    out[10].after = 1; // out-of-bounds: wrote `out[10]`, but `out` has 10 elements
    sum += (&four)[1]; // out-of-bounds: 4 bytes at byte 4 of `four`
    sum += (lanes + 1)[four]; // out-of-bounds: has 4 elements
    event_t events[2];
    events[four] = events[four - 4]; // out-of-bounds: wrote `events[4]`
    sum += "abc"[four]; // out-of-bounds: has 4 elements
    out->id = sum + item.after + own[0] + lanes.x;
}

int *after(int *p) { return p + 8; }
void put(global int *p, int index) {
    p[index] = 1; // out-of-bounds: wrote `other[64]`
}
typedef struct { global int *data; } View;

kernel void pointers(global int *out, global int *other, int n) {
    int own[8] = {0};
    if (get_global_id(0) != 0) return;
    global int *p = n > 0 ? other : out, *q;
    put(p, n);
    put(out, n - 1);
    q = p = out + 60;
    while (q != out + 65) *q++ = 1; // out-of-bounds: wrote `out[64]`
    *after(own) = 1; // out-of-bounds: wrote `own[8]`
    View view = {out};
    view.data[1] = 1;
    view.data[1 << 24] = 1; // out-of-bounds: points into none of its buffers
    *(global int *)((size_t)other + 4) = 1;
    out[2] = n;
}

kernel void flags(global int *read_only_ints, global int *write_only_ints) {
    int i = get_global_id(0);
    read_only_ints[i] = 1; // forbidden-access: CL_MEM_READ_ONLY
    write_only_ints[i] += 1; // forbidden-access: read `write_only_ints[
}
