// Makes the keys of the sort benchmark, and checks them after the sort.
//
// Key i is a hash of i, and the hash can be undone. If n keys ascend strictly, and each is the hash
// of an index below n, then they are exactly the keys that were made.

uint fold(uint x) { return x ^ x >> 16; }

kernel void make_keys(global uint *keys, uint n, uint count) {
    FOR_SHARE(i, count, n) keys[i] = fold(fold(i * SCATTER) * SCATTER);
}

// GATHER is the inverse of SCATTER modulo 2^32, and `fold` is its own inverse.
#define GATHER 0x0E8B2F51u

kernel void count_right_keys(global const uint *keys, uint n, uint count, global uint *parts) {
    uint right = 0;
    FOR_SHARE(i, count, n) {
        uint index = fold(fold(keys[i]) * GATHER) * GATHER;
        right += index < n && (i == 0 || keys[i - 1] < keys[i]);
    }
    parts[get_global_id(0)] = right;
}
