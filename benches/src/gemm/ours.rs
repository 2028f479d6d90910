//! `clkit_ops::Gemm` as a contender.

use clkit::{Buffer, Queue};
use clkit_ops::{Gemm, GemmPath, Matrix, Precision};

use crate::Outcome;
use crate::case::{Case, Mode};
use crate::contest::{Boxed, Contender};
use crate::element::Element;

struct Ours<'a, T> {
    queue: &'a Queue,
    case: Case,
    gemm: Gemm,
    factors: &'a [Buffer<T>; 2],
    bias: Buffer<T>,
    c: Buffer<T>,
    path: Option<GemmPath>,
}

pub fn contender<'a, T: Element>(
    queue: &'a Queue,
    case: Case,
    factors: &'a [Buffer<T>; 2],
    bias: &[T],
) -> Outcome<Boxed<'a, T>> {
    let precision = if case.mode == Mode::Split { Precision::Split } else { Precision::Plain };
    let mut gemm = Gemm::new().precision(precision);
    if let Some(path) = case.path {
        gemm = gemm.path(path);
    }
    let c = queue.context().buffer(case.m * case.n)?;
    let bias = queue.context().buffer_from(bias)?;
    Ok(Box::new(Ours { queue, case, gemm, factors, bias, c, path: None }))
}

impl<T: Element> Contender<T> for Ours<'_, T> {
    fn multiply(&mut self, calls: usize) -> Outcome<()> {
        let Case { m, n, k, transposed, .. } = self.case;
        let factor = |which: usize, rows, columns| match transposed[which] {
            false => Matrix::row_major(&self.factors[which], rows, columns),
            true => Matrix::column_major(&self.factors[which], rows, columns),
        };
        let fused = self.case.activation.map(|activation| {
            let fused = self.gemm.clone().fused().activation(activation);
            match self.case.is_bias_per_row {
                true => fused.bias_per_row(&self.bias),
                false => fused.bias_per_column(&self.bias),
            }
        });
        for _ in 0..calls {
            let (a, b, c) =
                (factor(0, m, k), factor(1, k, n), Matrix::row_major(&mut self.c, m, n));
            let report = match &fused {
                Some(fused) => fused.run(self.queue, T::ALPHA, a, b, T::BETA, c),
                None => self.gemm.run(self.queue, T::ALPHA, a, b, T::BETA, c),
            };
            self.path = Some(report?.path);
        }
        Ok(self.queue.finish()?)
    }

    fn poison(&mut self) -> Outcome<()> {
        self.queue.fill(&mut self.c, T::POISON)?;
        Ok(self.queue.finish()?)
    }

    fn read(&self, c: &mut [T]) -> Outcome<()> {
        Ok(self.queue.read_into(&self.c, c)?)
    }

    fn is_fused(&self) -> bool {
        self.case.activation.is_some()
    }

    fn path(&self) -> Option<String> {
        self.path.map(|path| path.to_string())
    }
}
