use std::fmt::Debug;

use clkit::Result;
use clkit_testing::assert_mentions;

use super::LOCAL_BINS;
use crate::testing::{Target, any_queue, has_f64, has_many_types, on_each_target};
use crate::{Bins, Number, histogram};

fn assert_counts<T: Number + Debug>(
    target: &mut Target,
    values: &[T],
    bins: Bins<'_>,
    right: &[u64],
) -> Result<()> {
    let (values, counts) = (target.place(values)?, target.poisoned(right.len())?);
    histogram(&target.queue, values.vector(), bins, counts.vector())?;
    counts.assert_starts_with(&target.queue, right)
}

/// `edges` are those that `bins` stands for.
fn check<T: Number + Debug + Into<f64>>(
    target: &mut Target,
    values: &[T],
    bins: Bins<'_>,
    edges: &[f64],
) -> Result<()> {
    let (mut right, lower_edges) = (vec![0; edges.len() - 1], &edges[..edges.len() - 1]);
    for value in values.iter().map(|&value| value.into()) {
        if (edges[0]..=edges[edges.len() - 1]).contains(&value) {
            right[lower_edges.partition_point(|&edge| edge <= value) - 1] += 1;
        }
    }
    assert_counts(target, values, bins, &right)
}

fn check_even<T: Number + Debug + Into<f64>>(
    target: &mut Target,
    values: &[T],
    [low, high]: [f64; 2],
    bins: usize,
) -> Result<()> {
    let width = (high - low) / bins as f64;
    let edges: Vec<_> = (0..bins).map(|bin| bin as f64 * width + low).chain([high]).collect();
    check(target, values, Bins::Even { low, high }, &edges)
}

fn check_floats(target: &mut Target) -> Result<()> {
    // Many of these values are the nearest `f32` to an edge.
    let mut tenths = Vec::new();
    for len in target.lens() {
        tenths = (0..len).map(|_| f32::from(target.random.i8(..)) / 10.0).collect();
        check_even(target, &tenths, [-3.0, 7.0], 50)?;
    }
    check_even(target, &tenths, [-3.0, 7.0], LOCAL_BINS + 1)?;

    let mut noise = target.noise::<f32>(target.long);
    noise.extend([0.0, -0.0, 1e-44, -1e-44, f32::MAX, f32::INFINITY, -f32::INFINITY, f32::NAN]);
    let edges = [-f64::INFINITY, -1e300, -1.0, -0.0, 1e-60, 1e-40, 2.0, 2.0, 1e300, f64::INFINITY];
    check(target, &noise, Bins::Edges(&edges), &edges)?;
    check(target, &noise, Bins::Edges(&edges[2..8]), &edges[2..8])
}

fn check_other_types(target: &mut Target) -> Result<()> {
    let bytes = target.noise::<i8>(target.long);
    for range in [[-128.0, 128.0], [-500.5, 500.5], [-3.5, 9.0], [200.0, 300.0], [0.25, 0.75]] {
        check_even(target, &bytes, range, 16)?;
    }
    for bins in [1, 100, 300] {
        let edges: Vec<_> = (0..=bins).map(|bin| f64::from(bin) - 0.5).collect();
        check(target, &bytes, Bins::Indices, &edges)?;
    }
    // An `f64` cannot tell these values from the edges.
    let large = [(1 << 60) - 1, 1 << 60, 1 << 61, (1 << 61) + 1, u64::MAX];
    let [low, middle, high] = [60, 61, 64].map(|power| 2f64.powi(power));
    assert_counts(target, &large, Bins::Edges(&[0.0, low, middle]), &[1, 2])?;
    assert_counts(target, &large, Bins::Edges(&[low, middle, high, 2.0 * high]), &[1, 3, 0])?;
    if has_f64(&target.queue) {
        let values = [-0.0, 0.1f64.next_down(), 0.1, 0.2, 0.2f64.next_up(), f64::NAN];
        assert_counts(target, &values, Bins::Even { low: 0.0, high: 0.2 }, &[2, 2])?;
    }
    Ok(())
}

#[test]
fn counts_match_a_search_on_the_host() {
    on_each_target(|target| {
        check_floats(target)?;
        if has_many_types(&target.queue) { check_other_types(target) } else { Ok(()) }
    });
}

#[test]
fn bad_bins_are_refused_and_the_counts_stay() -> Result<()> {
    let queue = any_queue()?;
    let (values, counts) =
        (queue.context().buffer::<f32>(4)?, queue.context().buffer_from(&[7, 8])?);
    for (bins, text) in [
        (Bins::Even { low: 1.0, high: 1.0 }, "from 1.0 to 1.0"),
        (Bins::Even { low: 0.0, high: f64::INFINITY }, "from 0.0 to inf"),
        (Bins::Edges(&[0.0, 1.0]), "`counts` has 2 elements, but it needs 1"),
        (Bins::Edges(&[0.0, 2.0, 1.0]), "edge 1 is 2.0, and the next is 1.0"),
        (Bins::Edges(&[f64::NAN, 0.0, 1.0]), "edge 0 is NaN"),
        (Bins::Indices, "needs integers"),
    ] {
        assert_mentions(histogram(&queue, &values, bins, &counts).unwrap_err(), &[text]);
    }
    assert_eq!(queue.read(&counts)?, [7, 8]);
    Ok(())
}
