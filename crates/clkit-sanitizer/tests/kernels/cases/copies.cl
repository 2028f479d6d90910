// Async copies.

kernel void through_local(global const int *in, global int *out, local int *scratch) {
    local int evens[8];
    int first = get_group_id(0) * 16, l = get_local_id(0);
    event_t events[2];
    events[0] = async_work_group_copy(scratch, in + first, 16, 0);
    events[1] = async_work_group_strided_copy(evens, in + first, 8, 2, 0);
    wait_group_events(2, events);
    scratch[15 - l] += evens[l / 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t back = async_work_group_copy(out + first, scratch, 16, 0);
    wait_group_events(1, &back);
}

kernel void mistakes(global const int *in, global int *out, local int *scratch) {
    int l = get_local_id(0);
    event_t event = async_work_group_copy(scratch, in, 17, 0); // out-of-bounds: wrote `scratch[0]` to `scratch[16]`
    wait_group_events(1, &event);
    event = async_work_group_copy(scratch, in + l, 1, 0); // barrier-divergence: different arguments
    wait_group_events(1, &event);
    if (l == 0) event = async_work_group_copy(scratch, in, 16, 0); // barrier-divergence: reached this async copy
    event = async_work_group_copy(scratch, in, 16, 0); // data-race
    out[get_global_id(0)] = scratch[l]; // data-race: on `scratch[
    wait_group_events(1, &event);
    barrier(CLK_LOCAL_MEM_FENCE);
    async_work_group_copy(scratch, in, 16, 0); // unfinished-copy: ended before it waited
}
