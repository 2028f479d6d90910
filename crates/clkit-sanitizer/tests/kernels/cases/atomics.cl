// Atomics, and memory that is handed over with fences.

void add_float(global float *target, float value) {
    uint old = as_uint(*target), seen;
    while ((seen = atomic_cmpxchg((global uint *)target, old, as_uint(as_float(old) + value))) != old) old = seen;
}

kernel void histogram(global const int *in, global int *out) {
    local int bins[4];
    int l = get_local_id(0);
    if (l < 4) bins[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&bins[in[get_global_id(0)] % 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 4) atomic_add(out + l, bins[l]);
    add_float((global float *)out + 4, 1.0f);
}

kernel void last_group_sums(global int *out, volatile global int *other, global int *zeros) {
    local int is_last;
    int l = get_local_id(0), groups = get_num_groups(0);
    if (l == 0) {
        other[get_group_id(0)] = 10;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        is_last = atomic_inc(zeros) == groups - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last && l < groups) atomic_add(out, other[l]);
    if (is_last && l == 0) *zeros = 0;
}

kernel void without_fence(global int *out, global int *other, global int *zeros) {
    if (get_local_id(0) != 0) return;
    other[get_group_id(0)] = 10; // data-race
    if (atomic_inc(zeros) == 3) *out = other[0] + other[1]; // data-race: in different work-groups
}

kernel void written_too_late(global int *out, global int *other, global int *zeros) {
    if (get_local_id(0) != 0) return;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    int ticket = atomic_inc(zeros);
    other[get_group_id(0)] = 10; // data-race
    if (ticket == 3) *out = other[0] + other[1]; // data-race: in different work-groups
}

kernel void mixed(global int *out, global int *zeros) {
    local int count;
    int i = get_global_id(0);
    if (get_local_id(0) == 0) count = 0;
    if (i == 0) *zeros = 0; // data-race
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    atomic_inc(zeros); // data-race: on `zeros[0]`
    atomic_inc(&count); // data-race
    out[i] = count; // data-race: on `count`
}
