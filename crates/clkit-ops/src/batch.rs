//! A buffer seen as several matrices of one shape.

use std::ops::Deref;

use clkit::{Buffer, Result};

use crate::matrix::Matrix;
use crate::runtime::operands::{Call, Operand};

/// Matrices of one shape and layout, at equal distances in one buffer. `B` is as for [`Matrix`].
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Batch, Matrix};
///
/// let buffer = context.buffer::<f32>(100 * 512)?;
/// let one_after_another = Batch::new(Matrix::row_major(&buffer, 32, 16), 100);
/// let always_the_same = one_after_another.stride(0);
/// // A matrix of 100 x 512, cut into 8 matrices of 64 columns.
/// let first = Matrix::row_major(&buffer, 100, 64).leading_dimension(512);
/// let side_by_side = Batch::new(first, 8).stride(64);
/// # Ok::<(), clkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Batch<B> {
    pub(crate) first: Matrix<B>,
    pub(crate) count: usize,
    pub(crate) stride: usize,
}

impl<B> Batch<B> {
    /// `count` matrices, starting with `first`. Each one starts where the next row of the previous
    /// one would start, or its next column if it is column-major.
    pub fn new(first: Matrix<B>, count: usize) -> Self {
        let stride = first.lines().0.saturating_mul(first.leading_dimension);
        Self { first, count, stride }
    }

    /// Sets the distance in elements between the starts of two matrices. Inputs may overlap each
    /// other, and a stride of 0 repeats one matrix. Outputs must not share elements.
    pub fn stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// The first matrix.
    pub fn first(&self) -> &Matrix<B> {
        &self.first
    }

    /// The number of matrices.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The distance between the starts of two matrices, as set by [`stride`](Self::stride).
    pub fn step(&self) -> usize {
        self.stride
    }
}

impl<T, B: Deref<Target = Buffer<T>>> Batch<B> {
    /// Checks a batch that kernels read.
    pub(crate) fn as_input<'n>(&self, call: Call<'_>, name: &'n str) -> Result<Operand<'n>> {
        self.extend(call, name, call.input(name, &self.nth(0))?)
    }

    /// Checks a batch that kernels write. They also read it, unless `beta` is 0.
    pub(crate) fn as_output<'n>(
        &self,
        call: Call<'_>,
        name: &'n str,
        beta: f64,
    ) -> Result<Operand<'n>> {
        let first = call.scaled_output(name, &self.nth(0), beta)?;
        let all = self.extend(call, name, first)?;
        // If any two matrices overlap, then the first overlaps the one at the same distance.
        if self.count > 1 {
            let rest = call.output(name, &self.nth(1))?.repeated(self.count - 1, self.stride);
            if first.overlaps(&rest) {
                let message = format!(
                    "with a stride of {}, the matrices of `{name}` share elements",
                    self.stride
                );
                return Err(call.usage_error(message, "give each result elements of its own"));
            }
        }
        Ok(all)
    }

    /// Checks that the last matrix fits in the buffer too, and returns all of them.
    fn extend<'n>(&self, call: Call<'_>, name: &str, first: Operand<'n>) -> Result<Operand<'n>> {
        if self.count > 1 {
            let last = self.count - 1;
            call.require_fit(&format!("{name}[{last}]"), &self.nth(last))?;
        }
        Ok(first.repeated(self.count, self.stride))
    }

    /// The matrix at `index`. It has no elements if the batch has no matrices.
    fn nth(&self, index: usize) -> Matrix<&Buffer<T>> {
        let offset = self.first.offset.saturating_add(index.saturating_mul(self.stride));
        let rows = if self.count == 0 { 0 } else { self.first.rows };
        Matrix { rows, offset, ..self.first.within(&*self.first.buffer) }
    }
}
