// Races, and the orders that prevent them.

kernel void reduction(global const int *in, global int *out, local int *scratch) {
    int l = get_local_id(0);
    scratch[l] = in[get_global_id(0)];
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step) scratch[l] += scratch[l + step];
    }
    if (l == 0) out[get_group_id(0)] = scratch[0];
}

kernel void harmless(global int *out, global uchar *other, global int4 *zeros) {
    local int flag, table[16];
    int i = get_global_id(0), l = get_local_id(0);
    // The same value, neighbouring bytes, and different components.
    flag = 1;
    out[63] = 7;
    other[i] = i;
    if (i == 0) zeros[0].x = 1;
    if (i == 40) zeros[0].wy = (int2)(2, 3);
    table[l] = l;
    if (i < 48) out[i] = i;
    // Many barriers do not bring the first count back.
    for (int k = 0; k < 1100; k++) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (l == 0 && i < 48) out[i] += out[i + 1] + table[15] + flag;
}

kernel void in_local(global const int *in, global int *out) {
    local int a[16], b[17], c[16], last;
    int i = get_global_id(0), l = get_local_id(0);
    b[l] = c[l] = l;
    b[16] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[l] = in[i]; // data-race: on `a[
    int sum = a[15 - l]; // data-race: one work-item wrote it and another one read it, with no barrier
    b[l] += b[l + 1]; // data-race: on `b[
    last = l; // data-race: on `last`: two work-items wrote it
    sum += c[0]; // data-race
    if (l == 15) c[0] = 1; // data-race: on `c[0]`
    out[i] = sum;
}

kernel void in_global(global int *in, global int *out, global int *same_as_out, global int *zeros, global int *other) {
    int i = get_global_id(0), l = get_local_id(0);
    zeros[0] += 1; // data-race: on `zeros[0]`
    if (l == 0) zeros[1] = i; // data-race: on `zeros[1]`: two work-items wrote it, in different work-groups
    if (i < 2) out[i] = 1; // data-race
    int sum = i == 63 ? same_as_out[1] : 0; // data-race: in different work-groups
    in[i] = l; // data-race
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += in[i ^ 1]; // data-race: with no barrier for global memory between them
    other[i] = sum; // data-race
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[2 + i % 62] = 0 * other[i ^ 16] + 5 * (i % 62 < 2 ? 1 : i); // data-race: in different work-groups
}
