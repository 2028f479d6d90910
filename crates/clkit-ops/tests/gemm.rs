//! `gemm` as its users see it. Its kernels have tests of their own, beside them.

use clkit::{Access, Buffer, Context, ErrorKind, Queue, Result};
use clkit_ops::half::bf16;
use clkit_ops::{Gemm, Matrix, Precision, Tuning, gemm};
use clkit_testing::*;

/// Small whole numbers, whose products are exact in every type.
fn values(len: usize) -> Vec<f32> {
    (0..len).map(|i| (i * i % 7) as f32 - 3.0).collect()
}

/// The product of `values(m * k)` and `values(k * n)`, all row-major.
fn product(m: usize, n: usize, k: usize) -> Vec<f32> {
    let (a, b) = (values(m * k), values(k * n));
    (0..m * n).map(|i| (0..k).map(|l| a[i / n * k + l] * b[l * n + i % n]).sum()).collect()
}

fn multiply(queue: &Queue, [m, n, k]: [usize; 3], c: &mut Buffer<f32>) -> Result<()> {
    let context = queue.context();
    let (a, b) = (context.buffer_from(&values(m * k))?, context.buffer_from(&values(k * n))?);
    let (a, b) = (Matrix::row_major(&a, m, k), Matrix::row_major(&b, k, n));
    gemm(queue, 1.0, a, b, 0.0, Matrix::row_major(c, m, n)).map(drop)
}

#[test]
fn threads_with_queues_of_their_own_share_a_context() {
    on_each_driver(|context| {
        let work = |side: usize| {
            let (queue, mut c) = (context.queue()?, context.buffer(side * 30)?);
            for k in [9, 17] {
                multiply(&queue, [side, 30, k], &mut c)?;
                assert_eq!(queue.read(&c)?, product(side, 30, k));
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let threads = [19, 20, 21].map(|side| scope.spawn(move || work(side)));
            threads.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    });
}

#[test]
fn a_large_product_is_whole_on_pocl_and_rusticl() -> Result<()> {
    let (side, k) = (600, 1024);
    for driver in [POCL, RUSTICL] {
        let context = Context::new(&device_of(driver))?;
        let (queue, mut c) = (context.queue()?, context.buffer(side * side)?);
        let ones = context.buffer_from(&vec![1.0f32; side * k])?;
        let a = Matrix::row_major(&ones, side, k);
        gemm(&queue, 1.0, a, a.transposed(), 0.0, Matrix::row_major(&mut c, side, side))?;
        assert_eq!(queue.read(&c)?.iter().position(|&sum| sum != k as f32), None, "{driver}");
    }
    Ok(())
}

#[test]
fn halves_and_split_floats_work_on_any_device() {
    on_each_driver(|context| {
        let (queue, side) = (context.queue()?, 28);
        let floats = context.buffer_from(&values(side * side))?;
        let halves: Vec<_> = values(side * side).into_iter().map(bf16::from_f32).collect();
        let halves = context.buffer_from(&halves)?;
        let mut c = context.buffer::<f32>(side * side)?;

        let a = Matrix::row_major(&halves, side, side);
        gemm(&queue, 3.0, a, a, 0.0, Matrix::row_major(&mut c, side, side))?;
        let (a, split) =
            (Matrix::row_major(&floats, side, side), Gemm::new().precision(Precision::Split));
        split.run(&queue, -2.0, a, a, 1.0, Matrix::row_major(&mut c, side, side))?;
        assert_eq!(queue.read(&c)?, product(side, side, side));
        Ok(())
    });
}

#[test]
fn extra_memory_stays_within_that_of_the_inputs_by_proxy() -> Result<()> {
    // The first shape is packed, and ends within a panel. The second is split into slices on a GPU.
    for (kind, [m, n, k]) in [(&[][..], [301, 290, 200]), (&["DISCRETE"], [16, 16, 2000])] {
        let memory = format!("MEMORY={}", size_of::<f32>() * (m * n + 2 * (m * k + k * n)));
        let proxy = Proxy::new(&[&[memory.as_str()], kind].concat());
        let context = Context::new(&proxy.device())?;
        let (queue, mut c) = (context.queue()?, context.buffer(m * n)?);
        multiply(&queue, [m, n, k], &mut c)?;
        assert_eq!(queue.read(&c)?, product(m, n, k));
        drop((context, queue, c));
        assert_eq!(proxy.leaked_objects(), 0);
    }
    Ok(())
}

#[test]
fn mistakes_are_refused_and_leave_c_alone_on_pocl() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let queue = context.queue()?;
    let make = |access| context.buffer_builder().access(access).copy_of(&[5.0f32; 12]);
    let (input, write_only) = (make(Access::ReadOnly)?, make(Access::WriteOnly)?);
    let (a, b) = (Matrix::row_major(&input, 3, 4), Matrix::column_major(&input, 4, 3));
    let refusal = |a, b, beta, mut c: Buffer<f32>, side| {
        let error =
            gemm(&queue, 1.0, a, b, beta, Matrix::row_major(&mut c, side, side)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert!(queue.read(&c).unwrap().iter().all(|&element| element == 5.0));
        error
    };
    let c = || make(Access::ReadWrite);
    let shared = c()?;
    let cases = [
        (refusal(a, a, 0.0, c()?, 3), "`a` is 3 x 4, `b` is 3 x 4"),
        (refusal(a, b, 0.0, c()?, 2), "`c` is 2 x 2"),
        (refusal(a.offset(1), b, 0.0, c()?, 3), "needs 13 elements, but its buffer has 12"),
        (refusal(a, b.leading_dimension(3), 0.0, c()?, 3), "each column of `b` has 4"),
        (refusal(a, b.leading_dimension(usize::MAX), 0.0, c()?, 3), "its buffer has 12"),
        (refusal(a.offset(usize::MAX), b, 0.0, c()?, 3), "its buffer has 12"),
        (refusal(b, a, 0.0, c()?, 4), "`c` (4 x 4, row-major"),
        (refusal(Matrix::row_major(&write_only, 3, 4), b, 0.0, c()?, 3), "`a` is write-only"),
        (refusal(a, b, 0.0, make(Access::ReadOnly)?, 3), "`c` is read-only"),
        (refusal(a, b, 1.0, make(Access::WriteOnly)?, 3), "`beta` is not 0"),
        (
            refusal(a, Matrix::row_major(&shared, 4, 3), 0.0, shared.slice(..)?, 3),
            "elements with `b`",
        ),
    ];
    for (error, reason) in cases {
        assert_mentions(error, &[reason]);
    }

    let mut c = make(Access::WriteOnly)?;
    let for_doubles = Gemm::new().tuning(Tuning::default_for::<f64>(context.device())?);
    let error = for_doubles.run(&queue, 1.0, a, b, 0.0, Matrix::row_major(&mut c, 3, 3));
    assert_mentions(error.unwrap_err(), &["the tuning is for f64"]);
    gemm(&queue, 1.0, a, b, 0.0, Matrix::row_major(&mut c, 3, 3))?;
    assert_eq!(queue.read(&c)?[8..10], [100.0, 5.0]);
    Ok(())
}

#[test]
fn doubles_are_refused_on_rusticl() -> Result<()> {
    let context = Context::new(&device_of(RUSTICL))?;
    let (a, mut c) = (context.buffer::<f64>(1)?, context.buffer(1)?);
    let (a, c) = (Matrix::row_major(&a, 1, 1), Matrix::row_major(&mut c, 1, 1));
    let error = gemm(&context.queue()?, 1.0, a, a, 0.0, c).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_mentions(error, &["cl_khr_fp64"]);
    Ok(())
}
