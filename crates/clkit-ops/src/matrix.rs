//! A buffer seen as a matrix.

use std::borrow::{Borrow, BorrowMut};
use std::ops::Range;

use clkit::Buffer;

/// Where a matrix lies in a buffer. `B` is `&Buffer<T>` for an input, or `&mut Buffer<T>` for an
/// output. An operation checks that the matrix fits in its buffer. A `Matrix<Buffer<T>>` owns its
/// buffer, and lends it with [`view`](Self::view) and [`view_mut`](Self::view_mut).
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::Matrix;
///
/// let buffer = context.buffer::<f32>(100 * 200)?;
/// let whole = Matrix::row_major(&buffer, 100, 200);
/// let transpose = whole.transposed();
/// // Two ways to get rows 10 to 39 and columns 5 to 24 of the whole.
/// let block = Matrix::row_major(&buffer, 30, 20).leading_dimension(200).offset(10 * 200 + 5);
/// let same = whole.submatrix(10..40, 5..25);
/// assert_eq!((same.rows(), same.columns()), (block.rows(), block.columns()));
/// assert_eq!((same.start(), same.strides()), (block.start(), block.strides()));
/// # Ok::<(), clkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Matrix<B> {
    pub(crate) buffer: B,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) is_row_major: bool,
    pub(crate) leading_dimension: usize,
    pub(crate) offset: usize,
}

impl<B> Matrix<B> {
    /// A matrix stored row after row, as in C and Rust.
    pub fn row_major(buffer: B, rows: usize, columns: usize) -> Self {
        Self { buffer, rows, columns, is_row_major: true, leading_dimension: columns, offset: 0 }
    }

    /// A matrix stored column after column, as in Fortran.
    pub fn column_major(buffer: B, rows: usize, columns: usize) -> Self {
        Self::row_major(buffer, columns, rows).transposed()
    }

    /// Sets the distance in elements between the starts of two rows, or of two columns in a
    /// column-major matrix. By default there is no gap between them.
    pub fn leading_dimension(self, leading_dimension: usize) -> Self {
        Self { leading_dimension, ..self }
    }

    /// The index of the matrix's first element in the buffer. The default is 0.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// The matrix's transpose, in the same memory.
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, is_row_major: !self.is_row_major, ..self }
    }

    /// The block with these rows and columns, in the same memory.
    ///
    /// # Panics
    /// If a range ends after the matrix does.
    #[track_caller]
    pub fn submatrix(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        self.block(&rows, &columns)
    }

    /// The same matrix with a reference to its buffer, as operations take their inputs.
    pub fn view<T>(&self) -> Matrix<&Buffer<T>>
    where
        B: Borrow<Buffer<T>>,
    {
        self.within(self.buffer.borrow())
    }

    /// The same matrix with a mutable reference to its buffer, as [`gemm`](crate::gemm()) takes its
    /// output.
    pub fn view_mut<T>(&mut self) -> Matrix<&mut Buffer<T>>
    where
        B: BorrowMut<Buffer<T>>,
    {
        self.within(()).within(self.buffer.borrow_mut())
    }

    /// The buffer that holds the elements.
    pub fn buffer(&self) -> &B {
        &self.buffer
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether the matrix is stored row after row.
    pub fn is_row_major(&self) -> bool {
        self.is_row_major
    }

    /// The index of the first element in the buffer, as set by [`offset`](Self::offset).
    pub fn start(&self) -> usize {
        self.offset
    }

    /// The elements from one row to the next, and from one column to the next. One of them is 1,
    /// and the other is the leading dimension.
    pub fn strides(&self) -> (usize, usize) {
        if self.is_row_major { (self.leading_dimension, 1) } else { (1, self.leading_dimension) }
    }

    /// The sub-matrix with these rows and columns.
    #[track_caller]
    pub(crate) fn block(self, rows: &Range<usize>, columns: &Range<usize>) -> Self {
        assert!(
            rows.end <= self.rows && columns.end <= self.columns,
            "rows {rows:?} and columns {columns:?} are not inside a matrix of {} x {}",
            self.rows,
            self.columns
        );
        let offset = self.index(rows.start, columns.start);
        Self { rows: rows.len(), columns: columns.len(), offset, ..self }
    }

    /// A matrix with the same shape and position in another buffer.
    pub(crate) fn within<O>(&self, buffer: O) -> Matrix<O> {
        let &Self { rows, columns, is_row_major, leading_dimension, offset, .. } = self;
        Matrix { buffer, rows, columns, is_row_major, leading_dimension, offset }
    }

    pub(crate) fn index(&self, row: usize, column: usize) -> usize {
        self.offset + row * self.strides().0 + column * self.strides().1
    }

    /// The number of lines (runs of adjacent elements), and the length of each.
    pub(crate) fn lines(&self) -> (usize, usize) {
        if self.is_row_major { (self.rows, self.columns) } else { (self.columns, self.rows) }
    }

    /// Whether every line starts at a multiple of `width` elements.
    pub(crate) fn is_aligned_to(&self, width: usize) -> bool {
        self.offset.is_multiple_of(width) && self.leading_dimension.is_multiple_of(width)
    }
}
