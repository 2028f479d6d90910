//! Sample rows of the product in `f64`, to judge results by.

use std::thread;

use clkit_ops::Activation;

use crate::case::Case;
use crate::element::Element;
use crate::problem::{Problem, share_of};

const SAMPLE_ROWS: usize = 32;
/// Columns summed at a time, so that their sums stay in the first-level cache.
const BLOCK_COLUMNS: usize = 64;

#[derive(Clone)]
pub struct Reference {
    rows: Vec<usize>,
    /// For each column, its values in `rows`.
    columns: Vec<[f64; SAMPLE_ROWS]>,
    /// The error past which a result is wrong. It is too small for `tf32` to pass as `f32`.
    pub tolerance: f64,
}

impl Reference {
    pub fn of<T: Element>(problem: &Problem<T>) -> Self {
        let Case { m, n, k, transposed: [a_transposed, b_transposed], .. } = problem.case;
        let rows = sample_rows(m);
        let a =
            |row: usize, p: usize| problem.a[if a_transposed { p * m + row } else { row * k + p }];
        let b = |p: usize, column: usize| {
            problem.b[if b_transposed { column * k + p } else { p * n + column }]
        };
        let a_column =
            |p| std::array::from_fn(|i| rows.get(i).map_or(0.0, |&row| a(row, p).into()));
        let a_columns: Vec<[f64; SAMPLE_ROWS]> = (0..k).map(a_column).collect();

        let sum_block = &|block: &mut [[f64; SAMPLE_ROWS]], first_column: usize| {
            for (p, a_column) in a_columns.iter().enumerate() {
                for (sums, column) in block.iter_mut().zip(first_column..) {
                    let b: f64 = b(p, column).into();
                    sums.iter_mut().zip(a_column).for_each(|(sum, a)| *sum += a * b);
                }
            }
        };
        let (mut columns, share) = (vec![[0.0; SAMPLE_ROWS]; n], share_of(n));
        thread::scope(|scope| {
            for (part, start) in columns.chunks_mut(share).zip((0..).step_by(share)) {
                let blocks = part.chunks_mut(BLOCK_COLUMNS).zip((start..).step_by(BLOCK_COLUMNS));
                scope.spawn(move || blocks.for_each(|(block, first)| sum_block(block, first)));
            }
        });
        Self { rows, columns, tolerance: T::EPSILON + 2.0 * (k as f64).sqrt() * T::SUM_EPSILON }
    }

    /// The same rows with the problem's bias and activation.
    pub fn fused<T: Element>(&self, problem: &Problem<T>) -> Self {
        let (mut fused, case) = (self.clone(), problem.case);
        for (column, sums) in fused.columns.iter_mut().enumerate() {
            for (sum, &row) in sums.iter_mut().zip(&self.rows) {
                let x = *sum + problem.bias[if case.is_bias_per_row { row } else { column }].into();
                *sum = match case.activation {
                    Some(Activation::Relu) => x.max(0.0),
                    Some(Activation::Gelu) => 0.5 * x * libm::erfc(-x / 2f64.sqrt()),
                    _ => x,
                };
            }
        }
        fused
    }

    /// The relative Frobenius error in the sample rows, or NaN if any row is not finite.
    pub fn error_of<T: Element>(&self, c: &[T]) -> f64 {
        if !is_finite(c) {
            return f64::NAN;
        }
        let (mut error, mut norm) = (0.0, 0.0);
        for (column, expected) in self.columns.iter().enumerate() {
            for (row, expected) in self.rows.iter().zip(expected) {
                let found: f64 = c[row * self.columns.len() + column].into();
                error += (found - expected).powi(2);
                norm += expected.powi(2);
            }
        }
        (error / norm).sqrt()
    }
}

/// Rows at even steps from the first to the last.
fn sample_rows(m: usize) -> Vec<usize> {
    let mut rows: Vec<_> = (0..SAMPLE_ROWS).map(|i| i * (m - 1) / (SAMPLE_ROWS - 1)).collect();
    rows.dedup();
    rows
}

fn is_finite<T: Element>(values: &[T]) -> bool {
    let check = |part: &[T]| part.iter().all(|&value| f64::is_finite(value.into()));
    thread::scope(|scope| {
        let parts = values.chunks(share_of(values.len()));
        let checks: Vec<_> = parts.map(|part| scope.spawn(move || check(part))).collect();
        checks.into_iter().all(|check| check.join().unwrap_or(false))
    })
}
