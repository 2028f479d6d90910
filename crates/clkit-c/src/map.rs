//! Element-wise maps.

use std::ffi::{c_char, c_void};

use clkit::Result;
use clkit_ops::{Input, Number, map, map_matrix};

use super::call::{Call, array, require_pointer, text};
use super::operands::{OwnedMatrix, OwnedVector, Shape};
use super::status::invalid;
use super::types::*;

constants! {
    /// How an input of a map spreads over the output. A scalar is the same for all elements. A
    /// vector is for clkit_map, and the last three are for clkit_map_matrix, which repeats a row
    /// for each row and a column for each column.
    type clkit_input_kind {
        CLKIT_SCALAR = 1,
        CLKIT_VECTOR = 2,
        CLKIT_MATRIX = 3,
        CLKIT_ROW = 4,
        CLKIT_COLUMN = 5,
    }
}

structure! {
    /// A value that the expression of a map uses by its `name`. Its size follows from the output's.
    /// Each kind ignores the fields of the others.
    ///
    ///   A scalar                     `value`, which is read before the call returns
    ///   A vector, a row, a column    `buffer`, `offset` and `inc`; an `inc` of 0 repeats one element
    ///   A matrix                     `buffer`, `offset`, `layout` and `ld`
    struct clkit_input {
        name: *const c_char,
        kind: clkit_input_kind,
        element_type: clkit_type,
        value: *const c_void,
        buffer: cl_mem,
        offset: usize,
        inc: isize,
        layout: clkit_layout,
        ld: usize,
    }
}

operations! {
    /// Sets each element of `output` to the value of `expression`, such as "a * x + y". The output
    /// may be one of the inputs. An expression looks like one of C, but it can only compute. Each
    /// new expression compiles a kernel, so pass a number that changes as a scalar.
    fn clkit_map(
        call, expression: *const c_char, num_inputs: usize, inputs: *const clkit_input,
        output_type: clkit_type, n: usize, output: cl_mem, output_offset: usize, output_inc: isize,
    ) {
        // SAFETY: the C caller's promise.
        let expression = unsafe { text("expression", expression)? };
        // SAFETY: the C caller's promise.
        let sources = unsafe { sources(call, inputs, num_inputs, None, n)? };
        let inputs: Vec<_> = sources.iter().map(|(name, source)| source.input(name)).collect();
        with_type!(output_type as T in numbers => {
            let output = call.vector::<T>("output", n, (output, output_offset, output_inc))?;
            map(call.queue, expression, &inputs, &output)
        })
    }

    /// Like clkit_map, for an output of m x n.
    fn clkit_map_matrix(
        call, expression: *const c_char, num_inputs: usize, inputs: *const clkit_input,
        output_type: clkit_type, layout: clkit_layout, m: usize, n: usize,
        output: cl_mem, output_offset: usize, output_ld: usize,
    ) {
        // SAFETY: the C caller's promise.
        let expression = unsafe { text("expression", expression)? };
        // SAFETY: the C caller's promise.
        let sources = unsafe { sources(call, inputs, num_inputs, Some(m), n)? };
        let inputs: Vec<_> = sources.iter().map(|(name, source)| source.input(name)).collect();
        let shape = Shape::new(layout, m, n)?;
        with_type!(output_type as T in numbers => {
            let output = call.matrix::<T>("output", shape, (output, output_offset, output_ld))?;
            map_matrix(call.queue, expression, &inputs, output.input())
        })
    }
}

/// What an [`Input`] borrows.
enum Source<T> {
    Scalar(T),
    Vector(OwnedVector<T>),
    Row(OwnedVector<T>),
    Column(OwnedVector<T>),
    Matrix(OwnedMatrix<T>),
}

/// A [`Source`] of any type.
trait AnySource {
    fn input<'a>(&'a self, name: &'a str) -> Input<'a>;
}

impl<T: Number> AnySource for Source<T> {
    fn input<'a>(&'a self, name: &'a str) -> Input<'a> {
        match self {
            Self::Scalar(value) => Input::scalar(name, *value),
            Self::Vector(vector) => Input::vector(name, vector),
            Self::Row(row) => Input::row(name, row),
            Self::Column(column) => Input::column(name, column),
            Self::Matrix(matrix) => Input::matrix(name, matrix.input()),
        }
    }
}

/// The named sources for an output of `rows` x `n`, or with no `rows`, for a vector of `n`.
///
/// # Safety
/// `inputs` must be null, or point to `count` inputs whose pointers are null or valid.
unsafe fn sources<'a>(
    call: &Call<'_>,
    inputs: *const clkit_input,
    count: usize,
    rows: Option<usize>,
    n: usize,
) -> Result<Vec<(&'a str, Box<dyn AnySource>)>> {
    let convert = |input: &clkit_input| {
        let &clkit_input { kind, element_type, value, buffer, offset, inc, layout, ld, .. } = input;
        // SAFETY: the caller's promise.
        let name = unsafe { text("name", input.name)? };
        with_type!(element_type as T in numbers => {
            let vector = |len| call.vector::<T>(name, len, (buffer, offset, inc));
            let source = match (kind, rows) {
                (CLKIT_SCALAR, _) => {
                    require_pointer(name, value)?;
                    // SAFETY: the caller's promise.
                    Source::Scalar(unsafe { value.cast::<T>().read_unaligned() })
                }
                (CLKIT_VECTOR, None) => Source::Vector(vector(n)?),
                (CLKIT_ROW, Some(_)) => Source::Row(vector(n)?),
                (CLKIT_COLUMN, Some(m)) => Source::Column(vector(m)?),
                (CLKIT_MATRIX, Some(m)) => {
                    let shape = Shape::new(layout, m, n)?;
                    Source::Matrix(call.matrix(name, shape, (buffer, offset, ld))?)
                }
                _ => return Err(wrong_kind(name, kind, rows.is_some())),
            };
            Ok((name, Box::new(source) as Box<dyn AnySource>))
        })
    };
    // SAFETY: the caller's promise.
    unsafe { array("inputs", inputs, count)? }.iter().map(convert).collect()
}

fn wrong_kind(name: &str, kind: clkit_input_kind, is_for_matrix: bool) -> clkit::Error {
    let help = match is_for_matrix {
        true => "use CLKIT_SCALAR, CLKIT_MATRIX, CLKIT_ROW or CLKIT_COLUMN",
        false => "use CLKIT_SCALAR or CLKIT_VECTOR",
    };
    invalid(format!("the `kind` of `{name}` is {kind}, which this call does not take"), help)
}
