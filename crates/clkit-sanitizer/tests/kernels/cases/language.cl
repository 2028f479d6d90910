// Correct kernels that use much of the language. Their results must not change.

#define SQUARE(x) ((x) * (x))
typedef struct { char tag; float3 where; short counts[2][3]; } Padded;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef union { uint word; uchar bytes[4]; struct { ushort low, high; }; } Word;
typedef enum { RED, GREEN = 5 } Color;
constant float weights[] = {0.25f, 0.5f, 0.25f};

inline int sum(const int *values, int count);
int *larger(int *a, int *b) { return *a > *b ? a : b; }
inline int sum(const int *values, int count) {
    int total = 0;
    for (const int *end = values + count; values != end; values++) total += *values;
    return total;
}
Padded made(int seed) {
    Padded padded;
    padded.tag = seed;
    padded.where = (float3)(seed, 1, 2);
    for (int k = 0; k < 6; k++) padded.counts[k / 3][k % 3] = k;
    return padded;
}

kernel void records(global const int *in, global int *out, global Packed *other) {
    int i = get_global_id(0);
    Padded a = made(i), b, *both[2] = {&a, &b};
    b = a;
    both[1]->where.yz = both[0]->where.xx;
    struct { int first, second; } pair = {in[i], i[in]}, *p = &pair;
    Word word;
    word.word = in[i] * 0x01020304u;
    Color color = i % 2 ? RED : GREEN;
    int values[3] = {p->first, (*p).second, word.bytes[i % 4]};
    *larger(&values[0], values + 2) += word.high + color;
    if (i < 50) other[i].value += 1;
    out[i] = sum(values, 3) + (int)b.where.z + made(i).counts[1][i % 3] + other[i % 50 == i ? i : 50].tag
           + (int[]){1, i}[i % 2] + sizeof(in[1000]);
}

kernel void numbers(global const int *in, global int *out, constant uchar *other) {
    #pragma OPENCL FP_CONTRACT ON
    int i = get_global_id(0), exponent, k = 0;
    float x = in[i] * 0.37f, whole, total = 0;
    float4 v = (float4)x, w = (float4)(in[i], weights[i % 3], 1, 2);
    #pragma unroll
    for (int j = 0; j < 3; j++) total += weights[j] * SQUARE(x) + x * in[j];
    uchar4 small = vload4(i, other) + other[4 * i];
    v.lo += w.hi;
    v.s3++;
    short counts[4] = {0};
    counts[k++]++;
    counts[k] = counts[k - 1]--;
    counts[k] <<= 3;
    switch (in[i] % 3) {
    case 0: total *= fract(x, &whole); break;
    case 1: total += frexp(x, &exponent) + exponent;
    default: goto done;
    }
    total += whole + length((float4)made(i).where.y) + (float)sizeof(made(0)) + ((float4)vload2(0, weights).y).w;
done:
    out[i] = as_int(total + dot(v, w)) ^ max(other[i], (uchar)3) ^ small.x ^ counts[1] ^ (in + i == &in[i]);
}

kernel void callee(global const int *in, global int *out) {
    out[get_global_id(0)] = 2 * in[get_global_id(0)];
}

kernel void caller(global const int *in, global int *out) {
    callee(in, out);
    out[get_global_id(0)]++;
}

static int around(local const int *row, int l) { return row[(l + 15) % 16] + row[l] + row[(l + 1) % 16]; }

kernel void static_helper_with_local_memory(global int *out) {
    local int row[16];
    int l = get_local_id(0);
    row[l] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = around(row, l) * around(row, 15 - l) - around(row, l / 2);
}
