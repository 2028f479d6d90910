//! Batches of products, and products within one buffer.

use clkit::{Context, Queue, Result};
use clkit_testing::*;
use half::bf16;

use super::support::{gemm_with_panels, gemm_with_small_tiles};
use super::units;
use crate::epilogue::{Epilogue, Per};
use crate::factor::Factor;
use crate::gemm::matrix_units::Unit;
use crate::gemm::product::Product;
use crate::runtime::element::Element;
use crate::runtime::operands::Call;
use crate::testing::{Layout, UNTOUCHED, is_oclgrind};
use crate::{Activation, Batch, Gemm, GemmPath, Matrix, Vector, gemm, gemm_batched};

fn check<T: Factor<Sum = f32>>(
    queue: &Queue,
    way: (&Gemm, &[Unit]),
    sizes: [usize; 4],
    number: usize,
) -> Result<GemmPath> {
    check_fused::<T>(queue, way, sizes, number, None)
}

/// Checks `count` products of small whole numbers, whose sums are exact. `number` chooses the
/// layouts, the strides, alpha and beta. With a bias, the products also get ReLU.
fn check_fused<T: Factor<Sum = f32>>(
    queue: &Queue,
    (gemm, units): (&Gemm, &[Unit]),
    [count, m, n, k]: [usize; 4],
    number: usize,
    per: Option<Per>,
) -> Result<GemmPath> {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let (alpha, beta) = [(1.0, 0.0), (-2.0, 0.5), (0.0, 2.0), (3.0, 1.0)][number % 4];
    let mut batch = |bit: usize, rows, columns, gap: f64, is_read: bool| {
        let layout = Layout { is_row_major: number >> bit & 1 == 0, is_aligned: number % 3 != 2 };
        let (first, len) = layout.matrix(rows, columns);
        // An odd stride spoils the alignment of all but the first matrix.
        let stride = match number % 3 {
            0 => len.next_multiple_of(8),
            1 if bit == 1 => 0,
            _ => len | 1,
        };
        let mut host = vec![gap; len + count * stride];
        for (copy, (i, j)) in (0..count).flat_map(|it| first.elements().map(move |at| (it, at))) {
            host[copy * stride + first.index(i, j)] =
                if is_read { random.i8(-4..5).into() } else { f64::NAN };
        }
        (first, stride, host)
    };
    let (a, a_step, host_a) = batch(0, m, k, f64::NAN, alpha != 0.0);
    let (b, b_step, host_b) = batch(1, k, n, f64::NAN, alpha != 0.0);
    let (c, c_step, mut host_c) = batch(2, m, n, UNTOUCHED, beta != 0.0);

    let context = queue.context();
    let upload = |host: &[f64]| context.buffer_from(&converted::<T>(host));
    let (on_a, on_b) = (upload(&host_a)?, upload(&host_b)?);
    let mut on_c = context.buffer_from(&converted::<f32>(&host_c))?;
    let bias: Vec<f64> = (0..m.max(n)).map(|_| random.i8(-9..10).into()).collect();
    let on_bias = context.buffer_from(&converted::<f32>(&bias))?;
    let activation = if per.is_some() { Activation::Relu } else { Activation::Identity };
    let product = Product::batched(
        Call::new("a test", queue),
        alpha as f32,
        Batch::new(a.within(&on_a), count).stride(a_step),
        Batch::new(b.within(&on_b), count).stride(b_step),
        beta as f32,
        Batch::new(c.within(&mut on_c), count).stride(c_step),
        Epilogue {
            bias: per.map(|per| (per, Vector::new(&on_bias, per.choose(m, n)))),
            activation,
        },
    )?;
    let report = gemm.run_on(units, queue, product)?;
    assert!(report.fell_back_because.is_none(), "{report:?}");

    for (copy, (i, j)) in (0..count).flat_map(|it| c.elements().map(move |at| (it, at))) {
        let term =
            |l| host_a[copy * a_step + a.index(i, l)] * host_b[copy * b_step + b.index(l, j)];
        let sum = if alpha == 0.0 { 0.0 } else { (0..k).map(term).sum() };
        let element = &mut host_c[copy * c_step + c.index(i, j)];
        let kept = if beta == 0.0 { 0.0 } else { beta * *element };
        *element =
            activation.of(alpha * sum + kept + per.map_or(0.0, |per| bias[per.choose(i, j)]));
    }
    assert!(queue.read(&on_c)? == converted::<f32>(&host_c), "{count} {m} {n} {k}, {number}");
    Ok(report.path)
}

fn converted<T: Element>(values: &[f64]) -> Vec<T> {
    values.iter().map(|&value| T::nearest_to(value)).collect()
}

#[test]
fn batches_are_right_on_every_driver() {
    on_each_driver(|context| {
        let (queue, gemm) = (context.queue()?, Gemm::new());
        let mut shapes =
            vec![[3, 20, 17, 9], [2, 3, 2, 30], [4, 5, 6, 7], [0, 4, 4, 4], [3, 4, 4, 0]];
        if !is_oclgrind(&queue) {
            // These need several blocks, several packings, several launches, and a launch each.
            shapes.extend([[2, 200, 33, 5], [3, 7, 40, 300], [66_000, 1, 2, 1], [2, 1, 90, 3000]]);
            shapes.extend([[5, 32, 32, 32], [2, 6, 5, 1000], [1, 9, 9, 9]]);
        }
        for (number, &shape) in shapes.iter().enumerate() {
            check::<f32>(&queue, (&gemm, &[]), shape, number)?;
            check::<f32>(&queue, (&gemm, &[]), shape, number + 13)?;
        }
        Ok(())
    });
}

#[test]
fn batches_are_right_in_tiles_and_on_matrix_units() -> Result<()> {
    let queue = Context::new(&device_of(OCLGRIND))?.queue()?;
    let tiles = gemm_with_small_tiles::<f32>(&queue)?;
    for number in [0, 1, 5] {
        check::<f32>(&queue, (&tiles, &[]), [3, 20, 24, 19], number)?;
    }
    let queue = Context::new(&device_of(POCL))?.queue()?;
    let path = check::<bf16>(&queue, (&Gemm::new(), &[units::EMULATED]), [3, 40, 24, 40], 1)?;
    assert_eq!(path, units::EMULATED.path);
    Ok(())
}

#[test]
fn fused_batches_are_right_on_each_path() -> Result<()> {
    let queue = Context::new(&device_of(OCLGRIND))?.queue()?;
    let (tiles, panels) = (gemm_with_small_tiles::<f32>(&queue)?, gemm_with_panels::<f32>(&queue)?);
    // Number 6 has an alpha of 0.
    for (number, per) in [(0, Per::Column), (5, Per::Column), (6, Per::Row)] {
        check_fused::<f32>(&queue, (&tiles, &[]), [2, 20, 24, 9], number, Some(per))?;
    }
    for per in [Per::Row, Per::Column] {
        check_fused::<f32>(&queue, (&panels, &[]), [2, 100, 19, 2], 1, Some(per))?;
    }
    let way = (&Gemm::new(), &[units::EMULATED][..]);
    let path = check_fused::<bf16>(&queue, way, [2, 17, 8, 8], 0, Some(Per::Row))?;
    assert_eq!(path, units::EMULATED.path);
    Ok(())
}

#[test]
fn batches_of_halves_are_right_on_each_device_s_own_units() {
    on_each_driver(|context| {
        let queue = context.queue()?;
        let units = crate::gemm::matrix_units::units_for::<bf16>(&queue)?;
        for unit in units.iter().filter(|unit| !unit.is_for_aligned) {
            let path = check::<bf16>(&queue, (&Gemm::new(), &[*unit]), [5, 136, 72, 40], 0)?;
            assert_eq!(path, unit.path);
            let way = (&Gemm::new(), &[*unit][..]);
            let path = check_fused::<bf16>(&queue, way, [5, 136, 72, 40], 0, Some(Per::Column))?;
            assert_eq!(path, unit.path);
        }
        check::<bf16>(&queue, (&Gemm::new(), &units), [2, 8, 24, 16], 0).map(drop)
    });
}

#[test]
fn a_step_of_a_blocked_factorisation_works_in_one_buffer() {
    const SIDE: usize = 28;
    const DONE: usize = 8;
    const REST: usize = SIDE - DONE;
    on_each_driver(|context| {
        let before: Vec<_> = (0..SIDE * SIDE).map(|i| (i * i % 11) as f32 - 5.0).collect();
        let (queue, all) = (context.queue()?, context.buffer_from(&before)?);
        let whole = Matrix::row_major((), SIDE, SIDE);
        let (done, rest) = (0..DONE, DONE..SIDE);
        let (left, top) = (whole.block(&rest, &done), whole.block(&done, &rest));
        let (a, b, c) = (left.within(&all), top.within(&all), whole.block(&rest, &rest));

        let too_far_left = c.offset(c.offset - 1);
        let error = gemm(&queue, -1.0, a, b, 1.0, too_far_left.within(&mut all.slice(..)?));
        assert_mentions(error.unwrap_err(), &["`c` shares elements with `a`"]);
        let mut lower = all.slice(DONE * SIDE..)?;
        let error = gemm(&queue, -1.0, a, b, 1.0, c.offset(DONE).within(&mut lower));
        assert_mentions(error.unwrap_err(), &["the slices overlap"]);
        gemm(&queue, -1.0, a, b, 1.0, c.within(&mut all.slice(..)?))?;

        let mut expected = before.clone();
        for (i, j) in (0..REST * REST).map(|at| (at / REST, at % REST)) {
            let term = |l| before[left.index(i, l)] * before[top.index(l, j)];
            expected[c.index(i, j)] -= (0..DONE).map(term).sum::<f32>();
        }
        assert_eq!(queue.read(&all)?, expected);
        Ok(())
    });
}

#[test]
fn outputs_may_interleave_but_not_overlap_on_pocl() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let queue = context.queue()?;
    let input = context.buffer_from(&[1.0f32, 0.0, 0.0, 1.0, 1.0, 2.0, 3.0, 4.0])?;
    let (mut output, mut alias) = (context.buffer_from(&[5.0f32; 8])?, input.slice(..)?);
    let a = Batch::new(Matrix::row_major(&input, 2, 2), 2);
    let first = Matrix::row_major((), 2, 2).leading_dimension(4);
    let mut run = |a, b, count, stride| {
        let c = Batch::new(first.within(&mut output), count).stride(stride);
        gemm_batched(&queue, 1.0, a, b, 0.0, c)
    };
    let refusals = [
        (run(a, a, 1, 2), "`a` has 2 matrices, `b` has 2 and `c` has 1"),
        (run(a, a, 2, 0), "the matrices of `c` share elements"),
        (run(a, a, 2, 1), "the matrices of `c` share elements"),
        (run(a, a, 2, 3), "`c[1]` (2 x 2"),
        (run(a, a.stride(5), 2, 2), "`b[1]` (2 x 2"),
        (run(a.stride(usize::MAX), a, 2, 2), "`a[1]` (2 x 2"),
    ];
    for (outcome, reason) in refusals {
        assert_mentions(outcome.unwrap_err(), &[reason]);
    }
    run(a, a, 2, 2)?;
    assert_eq!(queue.read(&output)?, [1.0, 0.0, 7.0, 10.0, 0.0, 1.0, 15.0, 22.0]);

    // Only the first C and the last A are the same element.
    let a = Batch::new(Matrix::row_major(&input, 1, 1), 3).stride(2);
    let c = Batch::new(Matrix::row_major(&mut alias, 1, 1).offset(4), 3);
    let error = gemm_batched(&queue, 1.0, a, a, 0.0, c).unwrap_err();
    assert_mentions(error, &["`c` shares elements with `a`"]);
    Ok(())
}
