// The kernels of the benchmark, as a textbook writes them.

#define TILE 16
#define GROUP 256

kernel void add(global const float *a, global const float *b, global float *out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = a[i] + b[i];
}

kernel void naive_matmul(global const float *a, global const float *b, global float *out, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    out[row * n + column] = sum;
}

kernel void tiled_matmul(global const float *a, global const float *b, global float *out, int n) {
    local float left[TILE][TILE], right[TILE][TILE];
    int column = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
}

kernel void reduction(global const float *a, global float *out, int n) {
    local float sums[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    sums[l] = i < n ? a[i] : 0;
    for (int step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step) sums[l] += sums[l + step];
    }
    if (l == 0) out[get_group_id(0)] = sums[0];
}

kernel void stencil(global const float *a, global float *out, int n) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) out[i] = a[i];
    else out[i] = 0.5f * a[i] + 0.125f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

kernel void histogram(global const float *a, global uint *out, int n) {
    local uint bins[GROUP];
    int l = get_local_id(0);
    bins[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[(int)(2 * a[i] + 128)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[l], bins[l]);
}
