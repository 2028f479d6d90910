//! The runs of elements that a reduction turns into one result each.

use clkit::{Buffer, Result};

use crate::matrix::Matrix;
use crate::runtime::operands::{Call, Operand};
use crate::vector::Vector;

/// The input of a reduction: equally long runs of elements, each of which gives one result.
///
/// A `&Buffer<T>` or a [`Vector`] converts to a single lane.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Lanes, Matrix, sum};
///
/// let queue = context.queue()?;
/// let (x, sums) = (context.buffer_from(&[1, 2, 3, 4, 5, 6, 7, 8])?, context.buffer::<i32>(4)?);
/// sum(&queue, Lanes::columns(Matrix::row_major(&x, 2, 4)), &sums)?;
/// assert_eq!(queue.read(&sums)?, [6, 8, 10, 12]);
/// sum(&queue, Lanes::along(&x, &[2, 2, 2], 1), &sums)?;
/// assert_eq!(queue.read(&sums)?, [4, 6, 12, 14]);
/// # Ok::<(), clkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Lanes<'a, T>(Form<'a, T>);

#[derive(Clone, Copy, Debug)]
enum Form<'a, T> {
    Array { elements: Vector<'a, T>, shape: Shape },
    NoSuchAxis { axis: usize, axes: usize },
    Rows(Matrix<&'a Buffer<T>>),
    Columns(Matrix<&'a Buffer<T>>),
}

/// `outer` x `inner` lanes of `len` elements. Lane (`o`, `i`) gives result `o * inner + i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub outer: usize,
    pub len: usize,
    pub inner: usize,
}

/// The offset of an input, and the step in its buffer for each axis of its [`Shape`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub offset: i64,
    pub outer: i64,
    pub along: i64,
    pub inner: i64,
}

/// Lanes that lie inside their buffer.
pub(super) struct Checked<'a, T> {
    pub buffer: &'a Buffer<T>,
    pub operand: Operand<'a>,
    pub shape: Shape,
    pub place: Place,
}

impl<'a, T> Lanes<'a, T> {
    /// The lanes along one axis of an array, whose last axis changes fastest, as in C and NumPy. The
    /// results have the array's shape without that axis, in the same order.
    pub fn along(elements: impl Into<Vector<'a, T>>, shape: &[usize], axis: usize) -> Self {
        let elements = elements.into();
        let Some(&len) = shape.get(axis) else {
            return Self(Form::NoSuchAxis { axis, axes: shape.len() });
        };
        let [outer, inner] = [&shape[..axis], &shape[axis + 1..]]
            .map(|sizes| sizes.iter().copied().fold(1, usize::saturating_mul));
        Self(Form::Array { elements, shape: Shape { outer, len, inner } })
    }

    /// The rows of a matrix, so there is one result for each row.
    pub fn rows(matrix: Matrix<&'a Buffer<T>>) -> Self {
        Self(Form::Rows(matrix))
    }

    /// The columns of a matrix, so there is one result for each column.
    pub fn columns(matrix: Matrix<&'a Buffer<T>>) -> Self {
        Self(Form::Columns(matrix))
    }

    pub(super) fn check(self, call: Call<'_>, name: &'a str) -> Result<Checked<'a, T>> {
        let rows_of = |matrix: Matrix<&'a Buffer<T>>, operand| {
            let (outer, along) = (matrix.strides().0 as i64, matrix.strides().1 as i64);
            let shape = Shape { outer: matrix.rows, len: matrix.columns, inner: 1 };
            let place = Place { offset: matrix.offset as i64, outer, along, inner: 0 };
            Checked { buffer: matrix.buffer, operand, shape, place }
        };
        match self.0 {
            Form::Rows(matrix) => Ok(rows_of(matrix, call.input(name, &matrix)?)),
            Form::Columns(matrix) => Ok(rows_of(matrix.transposed(), call.input(name, &matrix)?)),
            Form::NoSuchAxis { axis, axes } => {
                let message = format!("the shape of `{name}` has {axes} axes, so no axis {axis}");
                Err(call.usage_error(message, "count the axes from 0"))
            }
            Form::Array { elements, mut shape } => {
                let needed = shape.lanes().saturating_mul(shape.len);
                call.require_len(name, elements.len, needed, "position in its shape")?;
                let operand = call.input(name, elements)?;
                let mut place = Place::packed(shape, elements.offset, elements.stride);
                // This gives equal lanes an equal shape, however they were described.
                if shape.outer == 1 {
                    (shape, place) = (shape.swapped(), place.swapped());
                }
                Ok(Checked { buffer: elements.buffer, operand, shape, place })
            }
        }
    }
}

impl Shape {
    pub(super) fn lanes(self) -> usize {
        self.outer.saturating_mul(self.inner)
    }

    /// Exchanges `outer` and `inner`. If one of them is 1, the results keep their order.
    pub(super) fn swapped(self) -> Self {
        Self { outer: self.inner, inner: self.outer, ..self }
    }
}

impl Place {
    /// The place of an array whose elements are all `stride` apart. A step can wrap only if its axis
    /// never uses it.
    pub(super) fn packed(shape: Shape, offset: usize, stride: isize) -> Self {
        let along = (stride as i64).wrapping_mul(shape.inner as i64);
        let outer = along.wrapping_mul(shape.len as i64);
        Self { offset: offset as i64, outer, along, inner: stride as i64 }
    }

    /// The same place for a [swapped](Shape::swapped) shape.
    pub(super) fn swapped(self) -> Self {
        Self { outer: self.inner, inner: self.outer, ..self }
    }

    /// The place as the kernel takes it.
    pub(super) fn argument(self) -> [i64; 4] {
        [self.offset, self.outer, self.along, self.inner]
    }
}

impl<'a, T, V: Into<Vector<'a, T>>> From<V> for Lanes<'a, T> {
    fn from(vector: V) -> Self {
        let elements = vector.into();
        Self(Form::Array { elements, shape: Shape { outer: 1, len: elements.len, inner: 1 } })
    }
}
