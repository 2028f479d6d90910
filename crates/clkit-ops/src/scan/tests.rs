use std::fmt::Debug;

use clkit::Result;
use clkit_testing::assert_mentions;

use crate::runtime::hardware::Hardware;
use crate::testing::{Target, any_queue, has_f64, has_many_types, on_each_target};
use crate::{Number, SumsInto, Vector, exclusive_scan, inclusive_scan};

/// Checks both scans of `values`. `add` must be exact for them, so that its order does not matter.
fn check<T: SumsInto<S> + Debug, S: Number + Debug>(
    target: &mut Target,
    values: &[T],
    add: impl Fn(S, T) -> S,
) -> Result<()> {
    let mut right = vec![S::zeroed()];
    for (i, &value) in values.iter().enumerate() {
        right.push(add(right[i], value));
    }
    let (len, input) = (values.len(), target.place(values)?);
    let (inclusive, exclusive) = (target.poisoned(len)?, target.poisoned(len)?);
    inclusive_scan(&target.queue, input.vector(), inclusive.vector())?;
    exclusive_scan(&target.queue, input.vector(), exclusive.vector())?;
    inclusive.assert_starts_with(&target.queue, &right[1..])?;
    exclusive.assert_starts_with(&target.queue, &right[..len])?;
    input.assert_starts_with(&target.queue, values)
}

fn check_integers<T: SumsInto<S> + Debug, S: Number + Debug + From<T>>(
    target: &mut Target,
    add: fn(S, S) -> S,
) -> Result<()> {
    target.lens().into_iter().try_for_each(|len| {
        let values = target.noise::<T>(len);
        check(target, &values, |sum, value| add(sum, value.into()))
    })
}

fn check_special_floats(target: &mut Target) -> Result<()> {
    let len = target.long;
    let mut values = vec![-0.0; len];
    values[len - 9] = f32::INFINITY;
    let (in_place, queue) = (target.place_with_stride(&values, 1)?, &target.queue);
    inclusive_scan(queue, in_place.vector(), in_place.vector())?;
    values[len - 9..].fill(f32::INFINITY);
    in_place.assert_starts_with(queue, &values)?;
    exclusive_scan(queue, in_place.vector(), in_place.vector())?;
    values[..=len - 9].fill(0.0);
    in_place.assert_starts_with(queue, &values)
}

#[test]
fn sums_match_a_loop() {
    on_each_target(|target| {
        for len in target.lens() {
            let values: Vec<_> = (0..len).map(|_| f32::from(target.random.i8(-9..10))).collect();
            check(target, &values, |sum: f32, value| sum + value)?;
        }
        check_special_floats(target)?;
        if has_many_types(&target.queue) {
            check_integers::<i8, i64>(target, i64::wrapping_add)?;
            check_integers::<u16, u32>(target, u32::wrapping_add)?;
            check_integers::<u8, u8>(target, u8::wrapping_add)?;
            check_integers::<i16, i16>(target, i16::wrapping_add)?;
            if has_f64(&target.queue) {
                check(target, &vec![1.0 + 0.5f64.powi(30); target.long], |sum: f64, it| sum + it)?;
            }
        }
        Ok(())
    });
}

#[test]
fn tiles_nest_to_any_depth_and_keep_the_rounding_error_small() -> Result<()> {
    // A tile has 32 elements, so this length needs four levels.
    const LEN: usize = 100_000;
    let tiny = |hardware| Hardware { is_cpu: false, group_size: 2, ..hardware };
    let context = Hardware::pretend(any_queue()?.device(), tiny)?;
    let (queue, sums) = (context.queue()?, context.buffer::<f32>(LEN)?);
    inclusive_scan(&queue, Vector::new(&context.buffer_from(&[0.1f32])?, LEN).stride(0), &sums)?;
    for (i, sum) in queue.read(&sums)?.into_iter().enumerate() {
        // A simple loop ends with an error of more than 1e-4.
        let error = f64::from(sum) / (f64::from(0.1f32) * (i + 1) as f64) - 1.0;
        assert!(error.abs() < 1e-6, "sum {i} is {sum}");
    }
    Ok(())
}

#[test]
fn bad_operands_are_refused() -> Result<()> {
    let queue = any_queue()?;
    let buffer = queue.context().buffer::<u32>(10)?;
    let part = |offset, len| Vector::new(&buffer, len).offset(offset);
    let error = |values, sums| inclusive_scan(&queue, values, sums).unwrap_err();
    assert_mentions(error(part(0, 4), part(5, 5)), &["`values` has 4 elements", "`sums` has 5"]);
    assert_mentions(error(part(0, 4), part(1, 4)), &["`sums` shares elements with `values`"]);
    assert_mentions(error(part(0, 4), part(7, 4)), &["`sums`", "reaches index 10"]);
    Ok(())
}
