//! The named inputs of a map, with their element types erased.

use std::fmt::Debug;

use clkit::{ArgList, Buffer, Result, Scalar};

use crate::matrix::Matrix;
use crate::number::Number;
use crate::runtime::operands::{Call, Operand};
use crate::vector::Vector;

/// A value that the expression of a [`map`](crate::map()) can use by its name.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Input<'a> {
    pub(super) name: &'a str,
    pub(super) scalar: Scalar,
    pub(super) source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Source<'a> {
    /// The scalar's bytes come first.
    Scalar([u8; 8]),
    Array(&'a dyn AnyBuffer, Form),
}

/// Where an array lies in its buffer, and how it spreads over the output.
#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    Line { role: Role, len: usize, offset: usize, stride: isize },
    Matrix(Matrix<()>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// One element for the whole output.
    Scalar,
    Vector,
    Row,
    Column,
}

impl<'a> Input<'a> {
    /// One value for all elements. Another value does not need another kernel, as a number in the
    /// expression does.
    pub fn scalar<T: Number>(name: &'a str, value: T) -> Self {
        let mut bytes = [0; 8];
        bytes[..size_of::<T>()].copy_from_slice(clkit::bytemuck::bytes_of(&value));
        Self { name, scalar: T::SCALAR, source: Source::Scalar(bytes) }
    }

    /// One value for all elements, from a buffer or a [`Vector`] of one element. So the result of a
    /// reduction can be used without a wait for the device.
    pub fn device_scalar<T: Number>(name: &'a str, value: impl Into<Vector<'a, T>>) -> Self {
        Self::line(name, Role::Scalar, value.into())
    }

    /// A vector as long as the output of [`map`](crate::map()).
    pub fn vector<T: Number>(name: &'a str, vector: impl Into<Vector<'a, T>>) -> Self {
        Self::line(name, Role::Vector, vector.into())
    }

    /// A matrix with the shape of the output of [`map_matrix`](crate::map_matrix), in any layout.
    pub fn matrix<T: Number>(name: &'a str, matrix: Matrix<&'a Buffer<T>>) -> Self {
        let source = Source::Array(matrix.buffer, Form::Matrix(matrix.within(())));
        Self { name, scalar: T::SCALAR, source }
    }

    /// One row, which is repeated for each row of the output of [`map_matrix`](crate::map_matrix).
    pub fn row<T: Number>(name: &'a str, row: impl Into<Vector<'a, T>>) -> Self {
        Self::line(name, Role::Row, row.into())
    }

    /// One column, which is repeated for each column of the output of
    /// [`map_matrix`](crate::map_matrix).
    pub fn column<T: Number>(name: &'a str, column: impl Into<Vector<'a, T>>) -> Self {
        Self::line(name, Role::Column, column.into())
    }

    fn line<T: Number>(name: &'a str, role: Role, vector: Vector<'a, T>) -> Self {
        let source = Source::Array(vector.buffer, Form::of_line(role, vector));
        Self { name, scalar: T::SCALAR, source }
    }
}

impl Form {
    pub(super) fn of_line<T>(role: Role, vector: Vector<'_, T>) -> Self {
        Self::Line { role, len: vector.len, offset: vector.offset, stride: vector.stride }
    }

    /// Fails unless an input of this form has a value for each element of `output`.
    pub(super) fn require_match(self, call: Call<'_>, name: &str, output: Self) -> Result<()> {
        let refuse = |message, help| Err(call.usage_error(format!("`{name}` {message}"), help));
        match (self, output) {
            (Self::Line { role: Role::Scalar, len, .. }, _) => match len {
                1 => Ok(()),
                _ => refuse(format!("is a scalar, but it has {len} elements"), "give it only one"),
            },
            (Self::Line { role: Role::Vector, len, .. }, Self::Line { len: needed, .. }) => {
                call.require_same_len(&[("output", needed), (name, len)])
            }
            (_, Self::Line { .. }) => refuse(
                "is a matrix, a row or a column, but `output` is a vector".to_owned(),
                "use `Input::vector`, or `map_matrix`",
            ),
            (Self::Line { role, len, .. }, Self::Matrix(output)) => match role {
                Role::Row => call.require_len(name, len, output.columns, "column of `output`"),
                Role::Column => call.require_len(name, len, output.rows, "row of `output`"),
                _ => refuse(
                    "is a vector, but `output` is a matrix".to_owned(),
                    "use `Input::row`, `Input::column` or `Input::matrix`",
                ),
            },
            (Self::Matrix(input), Self::Matrix(output)) => {
                let [found, needed] = [input, output].map(|it| (it.rows, it.columns));
                if found == needed {
                    return Ok(());
                }
                let [found, needed] = [found, needed].map(|it| format!("{} x {}", it.0, it.1));
                refuse(format!("is {found}, but `output` is {needed}"), "give them the same shape")
            }
        }
    }
}

/// A buffer of any [`Number`].
pub(super) trait AnyBuffer: Debug + Sync {
    fn check_input<'n>(&self, call: Call<'_>, name: &'n str, form: Form) -> Result<Operand<'n>>;

    fn push_to<'a>(&'a self, arguments: &mut ArgList<'a>);
}

impl<T: Number> AnyBuffer for Buffer<T> {
    fn check_input<'n>(&self, call: Call<'_>, name: &'n str, form: Form) -> Result<Operand<'n>> {
        match form {
            Form::Line { len, offset, stride, .. } => {
                call.input(name, Vector { buffer: self, len, offset, stride })
            }
            Form::Matrix(matrix) => call.input(name, &matrix.within(self)),
        }
    }

    fn push_to<'a>(&'a self, arguments: &mut ArgList<'a>) {
        arguments.push(self);
    }
}
