use std::fmt::Debug;

use clkit::{Pod, Result};
use clkit_testing::assert_mentions;

use crate::testing::{Target, any_queue, has_many_types, on_each_target};
use crate::{Vector, compact, compact_and_count};

/// The mask chooses about `eighths` of each eight values.
fn check<T: Pod + Debug>(target: &mut Target, len: usize, eighths: u8) -> Result<()> {
    let (values, random) = (target.noise::<T>(len), &mut target.random);
    let mask: Vec<_> =
        (0..len).map(|_| if random.u8(..8) < eighths { random.u8(1..) } else { 0 }).collect();
    let right: Vec<_> = values.iter().zip(&mask).filter(|it| *it.1 != 0).map(|it| *it.0).collect();
    let (values, mask) = (target.place(&values)?, target.place(&mask)?);

    let kept = target.poisoned(len)?;
    assert_eq!(
        compact_and_count(&target.queue, values.vector(), mask.vector(), kept.vector())?,
        right.len()
    );
    kept.assert_starts_with(&target.queue, &right)?;

    let room = right.len() / 2;
    let (short, count) = (target.poisoned(room)?, target.poisoned(1)?);
    compact(&target.queue, values.vector(), mask.vector(), short.vector(), count.vector())?;
    short.assert_starts_with(&target.queue, &right[..room])?;
    count.assert_starts_with(&target.queue, &[right.len() as u64])
}

#[test]
fn the_kept_values_match_a_filter() {
    on_each_target(|target| {
        for len in target.lens() {
            check::<f32>(target, len, 3)?;
        }
        check::<f32>(target, target.long, 0)?;
        check::<f32>(target, target.long, 8)?;
        if has_many_types(&target.queue) {
            check::<u8>(target, target.long, 1)?;
            check::<[f32; 2]>(target, target.long, 7)?;
        }
        Ok(())
    });
}

#[test]
fn bad_operands_are_refused() -> Result<()> {
    let queue = any_queue()?;
    let context = queue.context();
    let (values, kept) = (context.buffer::<u32>(4)?, context.buffer::<u32>(4)?);
    let (mask, counts) = (context.buffer::<u8>(4)?, context.buffer::<u64>(2)?);
    let error = compact_and_count(&queue, &values, &mask, &values).unwrap_err();
    assert_mentions(error, &["`kept` shares elements with `values`"]);
    let error = compact_and_count(&queue, &values, Vector::new(&mask, 3), &kept).unwrap_err();
    assert_mentions(error, &["`mask` has 3"]);
    let error = compact(&queue, &values, &mask, &kept, &counts).unwrap_err();
    assert_mentions(error, &["`count` has 2 elements, but it needs 1"]);
    let triples = context.buffer::<[u8; 3]>(4)?;
    let error = compact_and_count(&queue, &triples, &mask, &context.buffer(4)?).unwrap_err();
    assert_mentions(error, &["`values` has 3 bytes"]);
    Ok(())
}
