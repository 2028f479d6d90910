//! Vectors and matrices, from the arguments that BLAS has for them.

use clkit::{Buffer, Pod, Result};
use clkit_ops::{Matrix, Vector};

use super::call::Call;
use super::status::invalid;
use super::types::*;

/// A [`Vector`] with its buffer.
pub(super) struct OwnedVector<T> {
    buffer: Buffer<T>,
    len: usize,
    lowest: usize,
    increment: isize,
}

/// A [`Matrix`] with its buffer.
pub(super) struct OwnedMatrix<T> {
    buffer: Buffer<T>,
    shape: Shape,
    offset: usize,
    leading_dimension: usize,
}

/// The size and the layout of a matrix.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    rows: usize,
    columns: usize,
    is_row_major: bool,
}

impl Call<'_> {
    pub(super) fn vector<T: Pod>(
        &self,
        name: &str,
        len: usize,
        (raw, lowest, increment): (cl_mem, usize, isize),
    ) -> Result<OwnedVector<T>> {
        // Only such a vector would start before its buffer, and Rust's advice for that is not BLAS's.
        if increment < 0 && len.saturating_sub(1).checked_mul(increment.unsigned_abs()).is_none() {
            let message = format!("`{name}` cannot have {len} elements that are {increment} apart");
            return Err(invalid(message, "check its length and its increment"));
        }
        Ok(OwnedVector { buffer: self.buffer(name, raw, len == 0)?, len, lowest, increment })
    }

    pub(super) fn matrix<T: Pod>(
        &self,
        name: &str,
        shape: Shape,
        (raw, offset, leading_dimension): (cl_mem, usize, usize),
    ) -> Result<OwnedMatrix<T>> {
        let buffer = self.buffer(name, raw, shape.rows == 0 || shape.columns == 0)?;
        Ok(OwnedMatrix { buffer, shape, offset, leading_dimension })
    }
}

impl<'a, T> From<&'a OwnedVector<T>> for Vector<'a, T> {
    fn from(vector: &'a OwnedVector<T>) -> Self {
        let &OwnedVector { ref buffer, len, lowest, increment } = vector;
        // In BLAS, a vector with a negative increment starts at its highest index. A result that
        // saturates is outside every buffer, so the operation refuses it.
        let span = len.saturating_sub(1).saturating_mul(increment.min(0).unsigned_abs());
        Vector::new(buffer, len).offset(lowest.saturating_add(span)).stride(increment)
    }
}

impl<T> OwnedMatrix<T> {
    pub(super) fn input(&self) -> Matrix<&Buffer<T>> {
        self.shape
            .within(&self.buffer)
            .offset(self.offset)
            .leading_dimension(self.leading_dimension)
    }

    pub(super) fn output(&mut self) -> Matrix<&mut Buffer<T>> {
        let matrix = self.shape.within(&mut self.buffer);
        matrix.offset(self.offset).leading_dimension(self.leading_dimension)
    }
}

impl Shape {
    pub(super) fn new(layout: clkit_layout, rows: usize, columns: usize) -> Result<Self> {
        match layout {
            CLKIT_ROW_MAJOR => Ok(Self { rows, columns, is_row_major: true }),
            CLKIT_COL_MAJOR => Ok(Self { rows, columns, is_row_major: false }),
            _ => Err(invalid(
                format!("`layout` is {layout}"),
                "use CLKIT_ROW_MAJOR or CLKIT_COL_MAJOR",
            )),
        }
    }

    /// The same size. If `is_transposed`, the memory holds the transpose of this matrix.
    pub(super) fn stored(self, is_transposed: bool) -> Self {
        Self { is_row_major: self.is_row_major != is_transposed, ..self }
    }

    fn within<B>(self, buffer: B) -> Matrix<B> {
        match self.is_row_major {
            true => Matrix::row_major(buffer, self.rows, self.columns),
            false => Matrix::column_major(buffer, self.rows, self.columns),
        }
    }
}
