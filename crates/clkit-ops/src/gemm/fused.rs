//! A product with a bias and an activation.

use clkit::{Buffer, Queue, Result};

use super::product::{BATCHED_CALL, CALL, Product};
use super::{Gemm, GemmReport};
use crate::batch::Batch;
use crate::epilogue::{Activation, Epilogue, Per};
use crate::factor::{Factor, MultipliesInto};
use crate::matrix::Matrix;
use crate::runtime::operands::Call;
use crate::vector::Vector;

/// Computes C = activation(alpha·A·B + beta·C + bias), with no extra pass over C.
/// [`Gemm::fused`] makes one.
///
/// The bias has the type of C. Everything is computed in the [type of the sums](Factor::Sum), and
/// rounded to the type of C once.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Activation, Gemm, Matrix};
///
/// let queue = context.queue()?;
/// let a = context.buffer_from(&[1.0f32, 2.0, 3.0, 4.0])?;
/// let (bias, mut c) = (context.buffer_from(&[-10.0f32, 0.5])?, context.buffer(4)?);
/// let a = Matrix::row_major(&a, 2, 2);
/// let layer = Gemm::new().fused().bias_per_column(&bias).activation(Activation::Relu);
/// layer.run(&queue, 1.0, a, a, 0.0, Matrix::row_major(&mut c, 2, 2))?;
/// assert_eq!(queue.read(&c)?, [0.0, 10.5, 5.0, 22.5]);
/// # Ok::<(), clkit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct FusedGemm<'a, C> {
    gemm: Gemm,
    epilogue: Epilogue<'a, C>,
}

impl Gemm {
    /// Keeps these options, and lets you add a bias and an activation.
    pub fn fused<'a, C: Factor>(self) -> FusedGemm<'a, C> {
        FusedGemm { gemm: self, epilogue: Epilogue::NONE }
    }
}

impl<'a, C: Factor> FusedGemm<'a, C> {
    /// Adds element j of `bias` to all of column j, as a linear layer does. This replaces any
    /// earlier bias.
    pub fn bias_per_column(mut self, bias: impl Into<Vector<'a, C>>) -> Self {
        self.epilogue.bias = Some((Per::Column, bias.into()));
        self
    }

    /// Adds element i of `bias` to all of row i. This replaces any earlier bias.
    pub fn bias_per_row(mut self, bias: impl Into<Vector<'a, C>>) -> Self {
        self.epilogue.bias = Some((Per::Row, bias.into()));
        self
    }

    /// Applies this function last.
    pub fn activation(mut self, activation: Activation) -> Self {
        self.epilogue.activation = activation;
        self
    }

    /// Like [`Gemm::run`], with the bias and the activation.
    ///
    /// # Errors
    /// The errors of [`Gemm::run`]. It also fails if the bias has the wrong length, does not fit
    /// its buffer, cannot be read by kernels, or shares elements with `c`.
    pub fn run<T: MultipliesInto<C>>(
        &self,
        queue: &Queue,
        alpha: T::Sum,
        a: Matrix<&Buffer<T>>,
        b: Matrix<&Buffer<T>>,
        beta: T::Sum,
        c: Matrix<&mut Buffer<C>>,
    ) -> Result<GemmReport> {
        let (a, b, c) = (Batch::new(a, 1), Batch::new(b, 1), Batch::new(c, 1));
        let call = Call::new(CALL, queue);
        self.gemm.run_product(queue, Product::batched(call, alpha, a, b, beta, c, self.epilogue)?)
    }

    /// Like [`Gemm::run_batched`], with the same bias and activation for each product.
    ///
    /// # Errors
    /// The errors of [`Gemm::run_batched`] and of [`run`](Self::run).
    pub fn run_batched<T: MultipliesInto<C>>(
        &self,
        queue: &Queue,
        alpha: T::Sum,
        a: Batch<&Buffer<T>>,
        b: Batch<&Buffer<T>>,
        beta: T::Sum,
        c: Batch<&mut Buffer<C>>,
    ) -> Result<GemmReport> {
        let call = Call::new(BATCHED_CALL, queue);
        self.gemm.run_product(queue, Product::batched(call, alpha, a, b, beta, c, self.epilogue)?)
    }
}
