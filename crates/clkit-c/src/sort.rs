//! Sorts.

use clkit_ops::{argsort, sort, sort_pairs};

use super::types::*;

operations! {
    /// Sorts the keys in place, in ascending order. The sort is stable. NaNs come last, and -0
    /// equals +0. Its temporary memory is kept for the next sort on the same queue.
    fn clkit_sort(call, key_type: clkit_type, n: usize, keys: cl_mem, keys_offset: usize) {
        with_type!(key_type as K in keys => {
            let keys = call.vector::<K>("keys", n, (keys, keys_offset, 1))?;
            sort(call.queue, &keys)
        })
    }

    /// Like clkit_sort, and moves each value with the key at its index.
    fn clkit_sort_pairs(
        call, key_type: clkit_type, value_type: clkit_type, n: usize,
        keys: cl_mem, keys_offset: usize, values: cl_mem, values_offset: usize,
    ) {
        with_type!(key_type as K in keys => with_type!(value_type as V in bits => {
            let keys = call.vector::<K>("keys", n, (keys, keys_offset, 1))?;
            let values = call.vector::<V>("values", n, (values, values_offset, 1))?;
            sort_pairs(call.queue, &keys, &values)
        }))
    }

    /// indices[i] = the index of the key that clkit_sort would put at i. The keys do not change.
    /// `index_type` is an integer type of 32 or 64 bits.
    fn clkit_argsort(
        call, key_type: clkit_type, index_type: clkit_type, n: usize,
        keys: cl_mem, keys_offset: usize, indices: cl_mem, indices_offset: usize,
    ) {
        with_type!(key_type as K in keys => with_type!(index_type as I in [i32, u32, i64, u64] => {
            let keys = call.vector::<K>("keys", n, (keys, keys_offset, 1))?;
            let indices = call.vector::<I>("indices", n, (indices, indices_offset, 1))?;
            argsort(call.queue, &keys, &indices)
        }))
    }
}
