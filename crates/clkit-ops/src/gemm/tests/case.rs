//! One product with random data, checked against the host's f64.

use clkit::{Queue, Result};
use fastrand::Rng;

use super::fused::gelu_bound;
use crate::epilogue::{Epilogue, Fusion};
use crate::factor::Factor;
use crate::gemm::matrix_units::Unit;
use crate::gemm::product::{Product, Shape};
use crate::runtime::element::{Element, Format};
use crate::runtime::operands::Call;
use crate::testing::{Layout, UNTOUCHED, epsilon};
use crate::{Activation, Batch, Gemm, GemmPath, GemmReport, Matrix, Vector};

/// Gives element (row, column) of A, if the first argument is true, or of B.
pub(super) type Data = fn(bool, usize, usize, &mut Rng) -> f64;

pub(super) const UNIFORM: Data = |_, _, _, random| 2.0 * random.f64() - 1.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub shape: Shape,
    /// The layouts of A, B and C.
    pub layouts: [Layout; 3],
    pub alpha: f64,
    pub beta: f64,
    pub data: Data,
    pub fusion: Fusion,
}

pub(super) struct Outcome {
    pub path: GemmPath,
    pub fell_back_because: Option<clkit::Error>,
    /// The relative Frobenius error of the finite elements.
    pub error: f64,
}

impl Case {
    /// C = A·B, all row-major and aligned.
    pub(super) fn plain(m: usize, n: usize, k: usize) -> Self {
        let layouts = [Layout { is_row_major: true, is_aligned: true }; 3];
        Self {
            shape: Shape { m, n, k },
            layouts,
            alpha: 1.0,
            beta: 0.0,
            data: UNIFORM,
            fusion: Fusion::NONE,
        }
    }

    /// The usual layout in model inference: A and B are both aligned, and both lie along k.
    pub(super) fn along_k(m: usize, n: usize, k: usize) -> Self {
        let mut case = Self::plain(m, n, k);
        case.layouts[1].is_row_major = false;
        case
    }

    /// Counting `number` up to 8 goes through every layout, each with its own mix of alignments.
    pub(super) fn numbered(number: usize, [m, n, k]: [usize; 3]) -> Self {
        let alignments = [7, 0, 5, 3, 2, 7, 6, 1][(number + number / 8) % 8];
        let layouts = [0, 1, 2].map(|bit| Layout {
            is_row_major: number >> bit & 1 == 0,
            is_aligned: alignments >> bit & 1 == 1,
        });
        let (alpha, beta) = [(1.0, 0.0), (-1.5, 0.5), (2.0, 1.0)][number % 3];
        Self { layouts, alpha, beta, ..Self::plain(m, n, k) }
    }

    /// Each size up to `most`, and often 0, 1 or a multiple of 8.
    pub(super) fn random(most: [usize; 3], random: &mut Rng) -> Self {
        let sizes = most.map(|most| match random.u8(..12) {
            0 => 0,
            1 | 2 => 1,
            3..6 => random.usize(1..=most / 8) * 8,
            _ => random.usize(2..=most),
        });
        Self::numbered(random.usize(..192), sizes)
    }

    /// Fails unless every element is within its bound, and nothing else was written.
    pub(super) fn check<T: Factor, C: Element>(
        &self,
        queue: &Queue,
        gemm: &Gemm,
        units: &[Unit],
    ) -> Result<Outcome> {
        let &Self { shape: Shape { m, n, k }, layouts, alpha, beta, data, fusion } = self;
        let mut random = Rng::with_seed((m * 1_000_003 + n * 1009 + k) as u64);
        let mut input = |is_a, layout: Layout, rows, columns| {
            let (matrix, len) = layout.matrix(rows, columns);
            let mut host = vec![T::nearest_to(f64::NAN); len];
            for (row, column) in matrix.elements() {
                host[matrix.index(row, column)] =
                    T::nearest_to(data(is_a, row, column, &mut random));
            }
            (matrix, host)
        };
        let ((a, host_a), (b, host_b)) =
            (input(true, layouts[0], m, k), input(false, layouts[1], k, n));
        let (c, len) = layouts[2].matrix(m, n);
        let mut before = vec![C::nearest_to(UNTOUCHED); len];
        for (row, column) in c.elements() {
            let old = if beta == 0.0 { f64::NAN } else { random.f64() };
            before[c.index(row, column)] = C::nearest_to(old);
        }

        let context = queue.context();
        let (on_a, on_b) = (context.buffer_from(&host_a)?, context.buffer_from(&host_b)?);
        let mut on_c = context.buffer_from(&before)?;
        let [scale, keep] = [alpha, beta].map(T::Sum::nearest_to);
        // The bias runs backwards, with gaps, if A is unaligned.
        let (Fusion { bias: per, activation }, is_dense) = (fusion, layouts[0].is_aligned);
        let len = per.map_or(0, |per| per.choose(m, n));
        let place =
            |line: usize| if is_dense { 1 + line } else { 2 * (len - line).saturating_sub(1) };
        let mut bias = vec![C::nearest_to(f64::NAN); if is_dense { len + 1 } else { 2 * len + 1 }];
        (0..len).for_each(|line| bias[place(line)] = C::nearest_to(4.0 * random.f64() - 2.0));
        let on_bias = context.buffer_from(&bias)?;
        let vector =
            Vector::new(&on_bias, len).offset(place(0)).stride(if is_dense { 1 } else { -2 });
        let product = Product::batched(
            Call::new("a test", queue),
            scale,
            Batch::new(a.within(&on_a), 1),
            Batch::new(b.within(&on_b), 1),
            keep,
            Batch::new(c.within(&mut on_c), 1),
            Epilogue { bias: per.map(|per| (per, vector)), activation },
        )?;
        let types = product.formats();
        let GemmReport { path, fell_back_because } = gemm.run_on(units, queue, product)?;
        assert!(!units.is_empty() || fell_back_because.is_none(), "{fell_back_because:?}");
        let mut after = queue.read(&on_c)?;

        let lines = |matrix: Matrix<()>, host: &[T]| -> Vec<f64> {
            matrix.elements().map(|(line, l)| host[matrix.index(line, l)].widened()).collect()
        };
        let (rows, columns) = (lines(a, &host_a), lines(b.transposed(), &host_b));
        let (mut squared_error, mut squared_norm) = (0.0, 0.0);
        for (row, column) in c.elements() {
            let index = c.index(row, column);
            let kept = if beta == 0.0 { 0.0 } else { beta * before[index].widened() };
            let added = per.map_or(0.0, |per| bias[place(per.choose(row, column))].widened());
            let (mut right, mut size) = (kept + added, kept.abs() + added.abs());
            for l in 0..if alpha == 0.0 { 0 } else { k } {
                let term = alpha * rows[row * k + l] * columns[column * k + l];
                (right, size) = (right + term, size + term.abs());
            }
            let got = std::mem::replace(&mut after[index], C::nearest_to(UNTOUCHED)).widened();
            let (slope, approximation) = match activation {
                Activation::Gelu => (1.13, gelu_bound(C::FORMAT, right)),
                _ => (1.0, 0.0),
            };
            let right = activation.of(right);
            let bound = epsilon(T::Sum::FORMAT) * (4.0 + (k as f64).sqrt()) * size * slope
                + approximation
                + epsilon(C::FORMAT) * right.abs()
                + if C::FORMAT == Format::F16 { 6e-8 } else { 0.0 };
            let stored = C::nearest_to(right).widened();
            let is_right = match stored.is_finite() {
                true => (got - right).abs() <= bound,
                false => got == stored || got.is_nan() && stored.is_nan(),
            };
            assert!(is_right, "({row}, {column}) is {got}, not {right}: {path} {types:?} {self:?}");
            if stored.is_finite() {
                squared_error += (got - right).powi(2);
                squared_norm += right.powi(2);
            }
        }
        let untouched = C::nearest_to(UNTOUCHED).widened();
        assert!(after.iter().all(|gap| gap.widened() == untouched), "a gap was written: {self:?}");
        Ok(Outcome { path, fell_back_because, error: (squared_error / squared_norm).sqrt() })
    }
}
