//! Reductions of every shape and layout, on values whose results are exact.

use std::fmt::Debug;

use clkit::{Access, Context, Queue, Result};
use clkit_testing::{Proxy, assert_mentions, on_each_driver};
use fastrand::Rng;

use crate::runtime::hardware::Hardware;
use crate::testing::{
    Placed, any_queue, assert_same, has_f64, has_many_types, is_oclgrind, is_thorough,
    on_each_queue,
};
use crate::{
    Input, Lanes, Matrix, Number, Vector, argmax, argmax_to_host, argmin, dot, map, max,
    max_to_host, min, sum, sum_to_host,
};

/// Shapes that take one pass and several, with whole vectors and with parts of them.
fn shapes(queue: &Queue, random: &mut Rng) -> Vec<[usize; 3]> {
    let mut shapes = vec![[1, 1, 1], [1, 37, 1], [3, 300, 1], [2, 70, 8], [2, 1100, 3], [0, 3, 2]];
    if !is_oclgrind(queue) {
        shapes.extend([[1, 300_007, 1], [2, 40_000, 1], [1, 9000, 2], [2, 35, 2100]]);
        shapes.extend((0..6).map(|_| [1..6, 1..400, 2..40].map(|range| random.usize(range))));
    }
    shapes
}

/// Compares `operation` along the middle axis of each shape with `reference` of each lane.
fn check<T: Number + PartialOrd + Debug, R: Number + PartialOrd + Debug>(
    queue: &Queue,
    random: &mut Rng,
    value: impl Fn(&mut Rng) -> T,
    operation: impl for<'a> Fn(Lanes<'a, T>, Vector<'a, R>) -> Result<()>,
    reference: impl Fn(&[T]) -> R,
) -> Result<()> {
    let context = queue.context();
    for shape @ [outer, len, inner] in shapes(queue, random) {
        let values: Vec<_> = (0..outer * len * inner).map(|_| value(random)).collect();
        let lane = |at: usize| -> Vec<_> {
            (0..len).map(|a| values[(at / inner * len + a) * inner + at % inner]).collect()
        };
        let expected: Vec<_> = (0..outer * inner).map(|at| reference(&lane(at))).collect();
        let x_at = (random.usize(0..3) * 2, if is_thorough() && random.bool() { -2 } else { 1 });
        let x = Placed::holding(context, &values, x_at)?;
        let results_at = (random.usize(0..5), [1, 1, -1, 3][random.usize(..4)]);
        let results = Placed::poisoned(context, expected.len(), results_at)?;
        operation(Lanes::along(x.vector(), &shape, 1), results.vector())?;
        let case = format!("{shape:?} of {} at {x_at:?}, to {results_at:?}", T::SCALAR);
        assert_same(&results.read(queue)?, &expected, &case);
    }
    Ok(())
}

/// The index of the first NaN, or else of the first element that no other beats.
fn first_best<T: PartialOrd>(lane: &[T], beats: fn(&T, &T) -> bool) -> usize {
    let best =
        (0..lane.len()).reduce(|best, at| if beats(&lane[at], &lane[best]) { at } else { best });
    lane.iter().position(|it| it.partial_cmp(it).is_none()).or(best).unwrap()
}

/// A few values, so that there are ties. NaN is rare, so that some lanes have none.
fn float_with_ties(random: &mut Rng) -> f32 {
    match random.u32(..600) {
        0 => f32::NAN,
        1 => f32::INFINITY,
        2 => f32::NEG_INFINITY,
        other => (other % 50) as f32 - 60.0,
    }
}

#[test]
fn small_integers_are_summed_in_a_wider_type() {
    on_each_queue(|queue, random| {
        let total = |lane: &[i8]| lane.iter().map(|&it| i64::from(it)).sum::<i64>();
        check(queue, random, |it| it.i8(..), |x, sums| sum(queue, x, sums), total)
    });
}

#[test]
fn argmax_takes_the_first_nan_or_the_first_of_equals() {
    on_each_queue(|queue, random| {
        let index = |lane: &[f32]| first_best(lane, f32::gt) as u64;
        check(queue, random, float_with_ties, |x, indices| argmax(queue, x, indices), index)
    });
}

#[test]
fn the_greatest_byte_and_its_index_are_found() {
    on_each_queue(|queue, _| {
        let mut values = vec![0u8; if is_oclgrind(queue) { 500 } else { 5000 }];
        values[2] = 200;
        let x = queue.context().buffer_from(&values)?;
        assert_eq!((max_to_host(queue, &x)?, argmax_to_host(queue, &x)?), (200, 2));
        Ok(())
    });
}

#[test]
fn other_types_are_right() {
    macro_rules! check_type {
        ($queue:ident, $random:ident, $type:ty, $value:expr) => {{
            let (low, high) = (
                |it: &[$type]| first_best(it, <$type>::lt),
                |it: &[$type]| first_best(it, <$type>::gt),
            );
            check($queue, $random, $value, |x, to| min($queue, x, to), |it| it[low(it)])?;
            check($queue, $random, $value, |x, to| max($queue, x, to), |it| it[high(it)])?;
            check($queue, $random, $value, |x, to| argmin($queue, x, to), |it| low(it) as u64)?;
            check($queue, $random, $value, |x, to| argmax($queue, x, to), |it| high(it) as u64)?;
        }};
    }
    macro_rules! check_integers {
        ($queue:ident, $random:ident, $($type:ident)*) => {$(
            check_type!($queue, $random, $type, |it| it.$type(..));
            let total = |lane: &[$type]| lane.iter().copied().fold(0, $type::wrapping_add);
            check($queue, $random, |it| it.$type(..), |x, to| sum($queue, x, to), total)?;
        )*};
    }
    on_each_queue(|queue, random| {
        if is_thorough() {
            check_integers!(queue, random, i8 u8 i16 u16 i32 u32 i64 u64);
            check_type!(queue, random, f32, float_with_ties);
        }
        if has_many_types(queue) && has_f64(queue) {
            check_type!(queue, random, f64, |it| f64::from(float_with_ties(it)));
        }
        Ok(())
    });
}

#[test]
fn the_limits_of_a_type_do_not_lose_to_the_padding() {
    on_each_queue(|queue, _| {
        let context = queue.context();
        let (x, least, index) =
            (context.buffer_from(&[u16::MAX; 5])?, context.buffer(1)?, context.buffer_from(&[9])?);
        min(queue, &x, &least)?;
        argmin(queue, &x, &index)?;
        assert_eq!((queue.read(&least)?, queue.read(&index)?), (vec![u16::MAX], vec![0]));
        assert_eq!(max_to_host(queue, &context.buffer_from(&[i32::MIN; 5])?)?, i32::MIN);
        assert_eq!(max_to_host(queue, &context.buffer_from(&[i8::MIN; 3])?)?, i8::MIN);
        Ok(())
    });
}

#[test]
fn a_byte_can_count_all_the_turns_of_a_work_item() -> Result<()> {
    // With one core, this length gives each work-item the most vectors that it can get.
    const LEN: usize = 1 << 18;
    let one_core = |real| Hardware { is_cpu: true, compute_units: 1, ..real };
    let context = Hardware::pretend(any_queue()?.device(), one_core)?;
    let (queue, mut values) = (context.queue()?, vec![-7i8; LEN]);
    // Each new element is the first of the greatest.
    for index in (LEN - 5000..LEN).rev().step_by(199) {
        values[index] = 3;
        assert_eq!(argmax_to_host(&queue, &context.buffer_from(&values)?)?, index as u64);
    }
    Ok(())
}

#[test]
fn dot_takes_rows_and_columns_of_different_layouts() {
    on_each_queue(|queue, random| {
        let (context, rows, columns) = (queue.context(), 21, 45);
        let [a, b] = [(); 2].map(|()| (0..1200).map(|_| random.i16(..)).collect::<Vec<_>>());
        let (a_buffer, b_buffer) = (context.buffer_from(&a)?, context.buffer_from(&b)?);
        let x = Matrix::row_major(&a_buffer, rows, columns).leading_dimension(48).offset(4);
        let y = Matrix::column_major(&b_buffer, rows, columns).leading_dimension(23).offset(1);
        let product = |r, c| i64::from(a[x.index(r, c)]) * i64::from(b[y.index(r, c)]);

        let of_rows = Placed::<i64>::poisoned(context, rows, (1, 1))?;
        dot(queue, Lanes::rows(x), Lanes::rows(y), of_rows.vector())?;
        let expected: Vec<i64> =
            (0..rows).map(|r| (0..columns).map(|c| product(r, c)).sum()).collect();
        assert_eq!(of_rows.read(queue)?, expected);

        let of_columns = Placed::<i64>::poisoned(context, columns, (0, -1))?;
        dot(queue, Lanes::columns(x), Lanes::columns(y), of_columns.vector())?;
        let expected: Vec<i64> =
            (0..columns).map(|c| (0..rows).map(|r| product(r, c)).sum()).collect();
        assert_eq!(of_columns.read(queue)?, expected);
        Ok(())
    });
}

#[test]
fn a_map_and_a_reduction_run_on_opencl_1_1_by_proxy() -> Result<()> {
    let queue = Context::new(&Proxy::limited_to(1, 1).device())?.queue()?;
    let x = queue.context().buffer_from(&[1i8, 2, 3])?;
    map(&queue, "a * x", &[Input::scalar("a", -2i16), Input::vector("x", &x)], &x)?;
    assert_eq!(sum_to_host(&queue, &x)?, -12);
    Ok(())
}

#[test]
fn indices_pass_32_bits() {
    on_each_queue(|queue, _| {
        let len = if is_thorough() && !is_oclgrind(queue) { (1 << 32) + 5 } else { 5 };
        let three = queue.context().buffer_from(&[3i8])?;
        assert_eq!(sum_to_host(queue, Vector::new(&three, len).stride(0))?, 3 * len as i64);
        Ok(())
    });
}

#[test]
fn unsuitable_operands_are_refused() {
    on_each_driver(|context| {
        let (queue, x, to) =
            (context.queue()?, context.buffer::<i32>(6)?, context.buffer_from(&[7; 3])?);
        let read_only = context.buffer_builder().access(Access::ReadOnly).zeroed::<i32>(1)?;
        let (one, matrix) = (Vector::new(&to, 1), Matrix::row_major(&x, 2, 3));
        let endless = Vector::new(&x, usize::MAX).stride(0);
        let cases: [(Result<()>, _); 11] = [
            (sum(&queue, &x, &to), "`results` has 3 elements, but it needs 1"),
            (sum(&queue, Lanes::rows(matrix), &to), "but it needs 2"),
            (sum(&queue, Lanes::along(&x, &[2, 3], 2), &to), "has 2 axes, so no axis 2"),
            (sum(&queue, Lanes::along(&x, &[3, 3], 0), &to), "`x` has 6 elements, but it needs 9"),
            (sum(&queue, Lanes::along(&x, &[usize::MAX; 3], 1), &to), "`x` has 6 elements"),
            (sum(&queue, endless, one), "`x` has more than"),
            (sum(&queue, Lanes::along(endless, &[3, 1 << 63], 1), &to), "`x` has more than"),
            (sum(&queue, &to, one), "`results` shares elements with `x`"),
            (sum(&queue, &x, &read_only), "`results` is read-only"),
            (dot(&queue, &x, Vector::new(&x, 5), one), "`x` has 6 elements, but `y` has 5"),
            (max(&queue, Vector::new(&x, 0), one), "no elements to choose from"),
        ];
        for (outcome, reason) in cases {
            assert_mentions(outcome.unwrap_err(), &[reason]);
        }
        assert_eq!(queue.read(&to)?, [7; 3]);
        Ok(())
    });
}
