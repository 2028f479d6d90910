//! Compares `gemv` with the host's f64, on both sets of kernels.

use clkit::{Access, Context, ErrorKind, Queue, Result};
use clkit_testing::*;
use fastrand::Rng;
use half::{bf16, f16};

use crate::factor::{Factor, MultipliesInto};
use crate::runtime::element::Element;
use crate::runtime::hardware::Hardware;
use crate::testing::{
    Layout, UNTOUCHED, epsilon, has_f64, has_many_types, is_oclgrind, is_thorough, lazy_zeros,
    on_each_path,
};
use crate::{Matrix, Vector, gemv};

#[derive(Clone, Copy, Debug)]
struct Case {
    m: usize,
    k: usize,
    layout: Layout,
    /// The strides of x and y.
    strides: [isize; 2],
    alpha: f64,
    beta: f64,
}

/// The index of each element of a vector, and the length of a buffer with gaps around them.
fn spread(len: usize, stride: isize) -> (Vec<usize>, usize) {
    let span = (len - 1) * stride.unsigned_abs();
    let first = if stride < 0 { 8 + span } else { 8 };
    ((0..len).map(|i| first.wrapping_add_signed(i as isize * stride)).collect(), span + 11)
}

impl Case {
    fn dense(m: usize, k: usize, is_row_major: bool) -> Self {
        let layout = Layout { is_row_major, is_aligned: true };
        Self { m, k, layout, strides: [1, 1], alpha: 1.0, beta: 0.0 }
    }

    fn random(most: usize, random: &mut Rng) -> Self {
        let [m, k] = [(); 2].map(|()| match random.u8(..6) {
            0 => random.usize(1..4),
            1..4 => random.usize(1..=most / 8) * 8,
            _ => random.usize(1..=most),
        });
        let layout = Layout { is_row_major: random.bool(), is_aligned: random.u8(..3) > 0 };
        let strides = [[1, 1, 1, -1, 3, 0], [1, 1, 2, -1, -3, 1]].map(|it| it[random.usize(..6)]);
        let (alpha, beta) = [(1.0, 0.0), (-1.5, 0.5), (2.0, 1.0)][random.usize(..3)];
        Self { m, k, layout, strides, alpha, beta }
    }

    /// Fails unless every element is within its bound, and nothing else was written. All that must
    /// not be read is NaN.
    fn check<T: MultipliesInto<Y>, Y: Factor>(self, queue: &Queue) -> Result<()> {
        let Self { m, k, layout, strides, alpha, beta } = self;
        let mut random = Rng::with_seed((m * 1009 + k) as u64);
        let mut value = |factor: f64| if factor == 0.0 { f64::NAN } else { random.f64() - 0.4 };
        let (a, a_len) = layout.matrix(m, k);
        let ((x_at, x_len), (y_at, y_len)) = (spread(k, strides[0]), spread(m, strides[1]));
        let [mut host_a, mut host_x] = [a_len, x_len].map(|len| vec![T::nearest_to(f64::NAN); len]);
        let mut before = vec![Y::nearest_to(UNTOUCHED); y_len];
        a.elements().for_each(|(i, l)| host_a[a.index(i, l)] = T::nearest_to(value(alpha)));
        x_at.iter().for_each(|&at| host_x[at] = T::nearest_to(value(alpha)));
        y_at.iter().for_each(|&at| before[at] = Y::nearest_to(value(beta)));

        let context = queue.context();
        let (on_a, on_x) = (context.buffer_from(&host_a)?, context.buffer_from(&host_x)?);
        let on_y = context.buffer_from(&before)?;
        let x = Vector::new(&on_x, k).offset(x_at[0]).stride(strides[0]);
        let y = Vector::new(&on_y, m).offset(y_at[0]).stride(strides[1]);
        let [scale, keep] = [alpha, beta].map(T::Sum::nearest_to);
        gemv(queue, scale, a.within(&on_a), x, keep, y)?;

        let mut after = queue.read(&on_y)?;
        for (row, &at) in y_at.iter().enumerate() {
            let kept = if beta == 0.0 { 0.0 } else { beta * before[at].widened() };
            let (mut right, mut size) = (kept, kept.abs());
            for l in 0..if alpha == 0.0 { 0 } else { k } {
                let term = alpha * host_a[a.index(row, l)].widened() * host_x[x_at[l]].widened();
                (right, size) = (right + term, size + term.abs());
            }
            let got = std::mem::replace(&mut after[at], Y::nearest_to(UNTOUCHED)).widened();
            let bound = 16.0 * epsilon(T::Sum::FORMAT) * size + epsilon(Y::FORMAT) * right.abs();
            assert!((got - right).abs() <= bound + 6e-8, "{row} is {got}, not {right}: {self:?}");
        }
        let untouched = Y::nearest_to(UNTOUCHED).widened();
        assert!(after.iter().all(|gap| gap.widened() == untouched), "a gap was written: {self:?}");
        Ok(())
    }
}

fn check_random<T: MultipliesInto<Y>, Y: Factor>(queue: &Queue) -> Result<()> {
    let (count, most) = if is_oclgrind(queue) { (10, 48) } else { (60, 400) };
    let mut random = Rng::with_seed(size_of::<T>() as u64);
    (0..count).try_for_each(|_| Case::random(most, &mut random).check::<T, Y>(queue))
}

#[test]
fn random_products_are_right() {
    on_each_path(|queue| {
        check_random::<f32, f32>(queue)?;
        for (is_row_major, beta) in [(true, 0.0), (false, 0.5)] {
            Case { alpha: 0.0, beta, ..Case::dense(40, 16, is_row_major) }
                .check::<f32, f32>(queue)?;
        }
        // These are cut into slices. On llvmpipe, one work-item could not finish the longest.
        let long = if is_oclgrind(queue) { 4200 } else { 300_000 };
        for (m, k) in [(3, long), (1, long + 1), (long / 4, 3), (36, long / 20)] {
            let case = Case { alpha: -2.0, beta: 0.5, strides: [1, -2], ..Case::dense(m, k, true) };
            case.check::<f32, f32>(queue)?;
            Case::dense(m, k, false).check::<f32, f32>(queue)?;
        }
        if !is_oclgrind(queue) {
            // A GPU gives each column of a large and unaligned matrix to a whole work-group.
            Case::dense(2051, 2047, false).check::<f32, f32>(queue)?;
        }
        Ok(())
    });
}

#[test]
fn other_types_are_right() {
    on_each_path(|queue| {
        if has_many_types(queue) {
            check_random::<f16, f16>(queue)?;
            check_random::<bf16, f32>(queue)?;
            if has_f64(queue) {
                check_random::<f64, f64>(queue)?;
            }
        }
        if is_thorough() {
            check_random::<f16, f32>(queue)?;
            check_random::<bf16, bf16>(queue)?;
        }
        Ok(())
    });
}

#[test]
fn lines_past_2_to_the_32_bytes_work_on_pocl() -> Result<()> {
    const N: usize = 41;
    const STRIDE: usize = 56_000_001;
    let value = |row: usize, column: usize| ((row * 7 + column * 3) % 5) as f32 - 2.0;
    for is_cpu in [true, false] {
        let context = Hardware::pretend(&device_of(POCL), |real| Hardware { is_cpu, ..real })?;
        let (queue, far) = (context.queue()?, lazy_zeros(&context, N * STRIDE)?);
        for row in 0..N {
            let line: Vec<_> = (0..N).map(|column| bf16::from_f32(value(row, column))).collect();
            queue.write(&mut far.slice(row * STRIDE..row * STRIDE + N)?, &line)?;
        }
        // x is the first column of A, from the bottom up.
        let a = Matrix::row_major(&far, N, N).leading_dimension(STRIDE);
        let x = Vector::new(&far, N).offset((N - 1) * STRIDE).stride(-(STRIDE as isize));
        let mut y = context.buffer_from(&[f32::NAN; N])?;
        gemv(&queue, 1.0, a, x, 0.0, &mut y)?;
        gemv(&queue, 1.0, a.transposed(), x, 1.0, &mut y)?;
        let sum = |i| (0..N).map(|l| (value(i, l) + value(l, i)) * value(N - 1 - l, 0)).sum();
        assert_eq!(queue.read(&y)?, (0..N).map(sum).collect::<Vec<f32>>());
    }
    Ok(())
}

#[test]
fn operands_can_be_parts_of_one_matrix() {
    on_each_driver(|context| {
        let queue = context.queue()?;
        let all = context.buffer_from(&[1.0f32, 2.0, 0.0, 3.0, 4.0, 0.0, 10.0, 1.0, 7.0])?;
        let a = Matrix::row_major(&all, 2, 2).leading_dimension(3);
        let (x, y) = (Vector::new(&all, 2).offset(6), Vector::new(&all, 2).offset(2).stride(3));
        gemv(&queue, 1.0, a, x, 0.0, y)?;
        assert_eq!(queue.read(&all)?, [1.0, 2.0, 12.0, 3.0, 4.0, 34.0, 10.0, 1.0, 7.0]);
        Ok(())
    });
}

#[test]
fn mistakes_and_empty_matrices_leave_y_alone_on_pocl() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let queue = context.queue()?;
    let make = |access| context.buffer_builder().access(access).copy_of(&[5.0f32; 6]);
    let (input, output) = (make(Access::ReadWrite)?, make(Access::ReadWrite)?);
    let write_only = make(Access::WriteOnly)?;
    let (a, x, y) =
        (Matrix::row_major(&input, 2, 3), Vector::new(&input, 3), Vector::new(&output, 2));
    let cases = [
        (a.transposed(), x, y, "`x` has 3 elements, but it needs 2"),
        (a, x, Vector::new(&output, 3), "`y` has 3 elements, but it needs 2"),
        (a.offset(1), x, y, "needs 7 elements"),
        (a, x.stride(-1), y, "reaches index -2"),
        (a, x, y.stride(0), "its stride is 0"),
        (a, x, Vector::new(&input, 2).offset(4), "`y` shares elements with `a`"),
        (a, Vector::new(&output, 3).offset(1), y, "`y` shares elements with `x`"),
        (a, x, Vector::new(&write_only, 2), "`beta` is not 0"),
    ];
    for (a, x, y, reason) in cases {
        let error = gemv(&queue, 1.0, a, x, 2.0, y).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
        assert_mentions(error, &[reason]);
    }
    gemv(&queue, 1.0, Matrix::row_major(&input, 2, 0), Vector::new(&input, 0), 0.0, y)?;
    gemv(&queue, 1.0, Matrix::row_major(&input, 0, 3), x, 0.0, Vector::new(&output, 0))?;
    assert_eq!([queue.read(&input)?, queue.read(&output)?], [[5.0; 6]; 2]);
    Ok(())
}
