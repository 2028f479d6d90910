// Reads of memory that nothing has written.

typedef struct { char tag; int value; } Padded;
void set(int *p) { *p = 1; }

kernel void written_first(global int *out, global Padded *fresh, int n) {
    local float4 vectors[16];
    local int flag;
    int i = get_global_id(0), l = get_local_id(0), by_helper, maybe, values[4];
    set(&by_helper);
    if (n > 0) maybe = 1;
    for (int k = 0; k < 4; k++) values[k] = k;
    vectors[l].xyz = (float3)(l);
    atomic_xchg(&flag, 3);
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 copy = vectors[15 - l];
    out[i] = by_helper + (n > 0 ? maybe : 0) + values[i % 4] + copy.x + flag;
    if (i < 32) {
        fresh[i].value = i;
        Padded padded = fresh[i];
        out[i] += padded.value;
    }
}

kernel void never_written(global int *out, global int *fresh, local int *scratch, int n) {
    local int count;
    local float4 vector;
    int i = get_global_id(0), l = get_local_id(0), maybe, values[4], sum = 0;
    if (l < 15) scratch[l] = l;
    if (l == 0) vector.x = 1;
    if (i > 0) fresh[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += scratch[15 - l]; // uninitialized-read: read `scratch[15]`, but nothing has written it
    sum += fresh[i]; // uninitialized-read: `fresh[0]`
    sum += vector.y; // uninitialized-read: `vector`
    atomic_inc(&count); // uninitialized-read: `count`
    if (n < 0) maybe = 1;
    sum += maybe; // uninitialized-read: `maybe`
    values[0] = 1;
    sum += values[n / 32]; // uninitialized-read: `values[2]`
    for (int s; s < 2; s++) sum++; // uninitialized-read: `s`
    out[i] = sum;
}

void move(int *to, local int *from) { *to = *from; }

kernel void copied_and_dropped(global int *out, global int *fresh, local int *scratch) {
    local int moved[16];
    int i = get_global_id(0), l = get_local_id(0), maybe, by_helper, kept[2], replaced = 0;
    if (l < 8) scratch[l] = fresh[i] = maybe = i;
    const float early = (float)fresh[i], unused = scratch[l];
    kept[l & 1] = maybe;
    moved[15 - l] = scratch[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    move(&by_helper, moved + 15 - l);
    int2 pair = vload2(l / 2, scratch);
    int again = by_helper;
    replaced = again;
    replaced = 5;
    out[i] = l < 8 ? early + kept[l & 1] + again + pair.x : replaced;
}

kernel void copied_and_used(global int *out, global int *fresh, local int *scratch) {
    local int moved[16];
    int i = get_global_id(0), l = get_local_id(0), unset, later = 0, by_helper;
    const int stored = fresh[i]; // uninitialized-read: `fresh[
    out[i] = stored;
    later = unset; // uninitialized-read: `unset`
    if (later) out[i] = 1;
    moved[l] = scratch[l]; // uninitialized-read: `scratch[
    barrier(CLK_LOCAL_MEM_FENCE);
    move(&by_helper, moved + 15 - l);
    out[i] += by_helper;
    int2 pair = 0;
    pair.y = fresh[i]; // uninitialized-read: `fresh[
    int4 loaded = vload4(l & 3, scratch); // uninitialized-read: `scratch[
    out[i] += pair.y + loaded.x;
}

kernel void partly_set(global float4 *out, local float4 *scratch) {
    local float4 tile[2];
    float4 v, u;
    Padded padded;
    if (get_global_id(0) != 0) return;
    v.xz = 1;
    padded.tag = 1;
    tile[1].x = scratch[1].x = 1;
    float4 w = v;
    Padded copy = padded;
    u = w;
    out[0].xyz = (float3)(u.x, u.z, copy.tag);
    out[1] = w; // uninitialized-read: a component of `w`
    out[2].x = u.y; // uninitialized-read: a component of `u`
    out[3].x = copy.value; // uninitialized-read: `copy`
    out[4] = tile[1]; // uninitialized-read: a component of `tile[1]`
    out[5] = scratch[1]; // uninitialized-read: a component of `scratch[1]`
}

float second(float value, local const float *unwritten) {
    value = *unwritten;
    return 2;
}

kernel void only_moved(global float *out, local float *scratch) {
    local float4 tile[16];
    int l = get_local_id(0);
    float4 color, copy = 0;
    float pair[2] = {1, 2};
    color.xyz = tile[l].xyz = (float3)(1, 2, l);
    pair[1] = scratch[l];
    copy.w = scratch[l];
    float4 swapped = 2 * color.zyxw + tile[l].wzyx.wzyx.zyxw;
    float max = 2;
    swapped.xy += max * (copy.zx + tile[l].zx) + (copy * 2).xy;
    out[get_global_id(0)] = swapped.x + pair[0] + copy.x + second(1, scratch);
}
