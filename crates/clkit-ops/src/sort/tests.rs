use std::fmt::Debug;

use clkit::{Pod, Result};
use clkit_testing::assert_mentions;
use half::{bf16, f16};

use super::passes::{Task, run_with_positions};
use crate::runtime::operands::Call;
use crate::testing::{Target, any_queue, has_many_types, on_each_target};
use crate::{SortIndex, SortKey, Vector, argsort, release_scratch, sort, sort_pairs};

trait Key: SortKey + PartialOrd + Debug {}

impl<K: SortKey + PartialOrd + Debug> Key for K {}

const FLOATS: [f32; 8] =
    [0.0, -0.0, f32::NAN, -f32::NAN, f32::INFINITY, -f32::INFINITY, 1e-44, -1e-44];

/// Random keys, of which about half are from `repeated`.
fn random_keys<K: Key>(target: &mut Target, len: usize, repeated: &[K]) -> Vec<K> {
    let mut keys = target.noise(len);
    for key in &mut keys {
        *key = *repeated.get(target.random.usize(..2 * repeated.len())).unwrap_or(key);
    }
    keys
}

fn stable_order<K: Key>(keys: &[K]) -> Vec<usize> {
    let is_nan = |i: usize| keys[i].partial_cmp(&keys[i]).is_none();
    let mut order: Vec<_> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| keys[a].partial_cmp(&keys[b]).unwrap_or(is_nan(a).cmp(&is_nan(b))));
    order
}

fn gather<T: Copy>(elements: &[T], order: &[usize]) -> Vec<T> {
    order.iter().map(|&index| elements[index]).collect()
}

fn check_sort<K: Key>(target: &mut Target, keys: &[K]) -> Result<()> {
    let placed = target.place_with_stride(keys, 1)?;
    sort(&target.queue, placed.vector())?;
    placed.assert_starts_with(&target.queue, &gather(keys, &stable_order(keys)))
}

/// Checks `sort_pairs` with values of the type `I`, and `argsort`. The two share their kernels.
fn check_pairs<K: Key, I: SortIndex + Debug>(target: &mut Target, keys: &[K]) -> Result<()> {
    let (order, noise) = (stable_order(keys), target.noise::<I>(keys.len()));
    let placed = target.place_with_stride(keys, 1)?;
    let (indices, values) =
        (target.place_with_stride(&noise, 1)?, target.place_with_stride(&noise, 1)?);
    let queue = &target.queue;

    argsort(queue, placed.vector(), indices.vector())?;
    let right: Vec<_> = order.iter().flat_map(|&index| I::try_from(index).ok()).collect();
    indices.assert_starts_with(queue, &right)?;
    placed.assert_starts_with(queue, keys)?;

    sort_pairs(queue, placed.vector(), values.vector())?;
    placed.assert_starts_with(queue, &gather(keys, &order))?;
    values.assert_starts_with(queue, &gather(&noise, &order))
}

/// Arrays of 2^31 keys or more get kernels with positions of 64 bits.
fn check_wide_positions<V: Pod + Debug>(target: &mut Target) -> Result<()> {
    let (keys, values) = (target.noise::<i16>(target.long), target.noise::<V>(target.long));
    let placed = (target.place_with_stride(&keys, 1)?, target.place_with_stride(&values, 1)?);
    let (call, task) = (Call::new("test", &target.queue), Task::Pairs(placed.1.vector()));
    // SAFETY: each vector is contiguous, and fits in a buffer of its own. Their lengths are equal.
    unsafe { run_with_positions::<u64, _, _>(call, placed.0.vector(), task)? };
    placed.1.assert_starts_with(&target.queue, &gather(&values, &stable_order(&keys)))
}

fn check_other_types(target: &mut Target) -> Result<()> {
    let len = target.long;
    let keys = random_keys(target, len, &[i64::MIN, -1, i64::MAX]);
    check_sort(target, &keys)?;
    let keys = random_keys(target, len, &FLOATS.map(f16::from_f32));
    check_sort(target, &keys)?;
    let keys = random_keys(target, len, &FLOATS.map(bf16::from_f32));
    check_sort(target, &keys)?;
    let keys = random_keys(target, len, &[i8::MIN, i8::MAX]);
    check_pairs::<_, i64>(target, &keys)?;
    let keys = random_keys(target, len / 2, &FLOATS.map(f64::from));
    check_pairs::<_, i32>(target, &keys)?;
    check_wide_positions::<u8>(target)
}

#[test]
fn sorts_match_a_stable_sort_on_the_host() {
    on_each_target(|target| {
        for len in target.lens() {
            let keys = random_keys(target, len, &FLOATS);
            check_pairs::<f32, u32>(target, &keys)?;
        }
        let keys = random_keys(target, target.long, &[0, u32::MAX]);
        check_sort(target, &keys)?;
        // The context has kept two copies of the longest keys, and one of the values.
        assert!(release_scratch(target.queue.context())? > 12 * target.long);
        if has_many_types(&target.queue) { check_other_types(target) } else { Ok(()) }
    });
}

#[test]
fn bad_operands_are_refused() -> Result<()> {
    let queue = any_queue()?;
    let buffer = queue.context().buffer::<i32>(10)?;
    let part = |offset, len| Vector::new(&buffer, len).offset(offset);
    assert_mentions(sort(&queue, part(8, 4)).unwrap_err(), &["`keys`", "reaches index 11"]);
    assert_mentions(sort(&queue, part(0, 4).stride(2)).unwrap_err(), &["a stride of 2"]);
    let error = sort_pairs(&queue, part(0, 4), part(3, 4)).unwrap_err();
    assert_mentions(error, &["`values` shares elements with `keys`"]);
    let error = argsort(&queue, part(0, 4), part(4, 5)).unwrap_err();
    assert_mentions(error, &["`keys` has 4 elements, but `indices` has 5"]);
    let error = argsort(&queue, part(0, (1 << 31) + 1), part(4, 5)).unwrap_err();
    assert_mentions(error, &["too many for indices of i32"]);
    Ok(())
}
