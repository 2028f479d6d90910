// Barriers whose conditions may differ between work-items.

int group_sum(local int *scratch, int value) {
    int l = get_local_id(0), sum = 0;
    if (value < 0) return -1;
    scratch[l] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++) sum += scratch[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}

// The conditions come from memory, so only a run can show that they agree.
kernel void uniform_after_all(global const int *in, global int *out, local int *scratch) {
    const int HALF = 1, WHOLE = 2 * HALF;
    int i = get_global_id(0), rounds = in[3 + get_group_id(0)], total = 0;
    if (in[i] >= 48) return;
    for (int round = 0; round < rounds; round++) {
        int sum = group_sum(scratch, in[i] + round), parts[WHOLE] = {sum, round};
        global const int *next = in + round;
        if (*next == 1) continue;
        for (int k = 0; k < 5; k++) {
            if (k == 2) break;
            total += parts[k];
        }
        if (sum > 650) break;
        else total += group_sum(scratch, 1);
    }
    do barrier(CLK_LOCAL_MEM_FENCE);
    while (--rounds > 2);
    if (i % 2 && in[0] == 1) barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = total + group_sum(scratch, group_sum(scratch, rounds));
}

// PoCL would drop the inner condition from a twin that could jump over the barrier.
kernel void under_a_uniform_condition(global const int *in, global int *out, local int *scratch, int n) {
    int i = get_global_id(0), l = get_local_id(0);
    if (n > 0) {
        scratch[l] = in[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l != 2) out[i] = scratch[l ^ 1];
    }
    out[i] += 100;
}

void wait(void) {
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence: only 1 of the 16
}

kernel void divergent(global int *out, int n) {
    int i = get_global_id(0), l = get_local_id(0);
    if (l < 4) barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence: only 4 of the 16 work-items of a work-group reached this barrier
    else barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence: only 12 of the 16
    for (int k = l; k < 20; k += 16) barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence: only 4 of the 16
    if (l == 0) wait();
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n - 2) return;
    barrier(CLK_LOCAL_MEM_FENCE); // barrier-divergence: only 14 of the 16
    out[i] = 1;
}
