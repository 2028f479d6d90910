//! Element-wise maps from an expression.
//!
//! A call is checked and laid on a `grid`. Its `variant` builds the kernel, around the code that
//! `expression` writes.

mod expression;
mod grid;
mod input;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod variant;

use std::ops::Deref;

use clkit::{ArgList, Buffer, Bytes, Queue, Result};
use grid::{Grid, Place};
pub use input::Input;
use input::{Form, Role, Source};
use variant::{Parameter, Variant};

use crate::matrix::Matrix;
use crate::number::Number;
use crate::runtime::hardware::Hardware;
use crate::runtime::kernels::cached;
use crate::runtime::launch::{GROUP_SIZE, VECTOR_BYTES, group_size, launches};
use crate::runtime::operands::{Call, Operand};
use crate::runtime::wide::{Spacing, serial_width};
use crate::vector::Vector;

/// With more, the kernel's parameters could pass the 1,024 bytes that every device allows.
const MOST_INPUTS: usize = 30;
/// How many vectors a work-item computes on a CPU.
const SERIAL_RUN: usize = 2048;

/// Sets each element of `output` to the value of `expression` for the same element of the inputs.
/// `output` may be one of the inputs.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Input, map};
///
/// let queue = context.queue()?;
/// let (x, y) = (context.buffer_from(&[1u8, 2, 3])?, context.buffer_from(&[0.5f32, -9.0, 1.0])?);
/// let inputs = [Input::scalar("a", 2.0f32), Input::vector("x", &x), Input::vector("y", &y)];
/// map(&queue, "max(a * x + y, 0)", &inputs, &y)?;
/// assert_eq!(queue.read(&y)?, [2.5, 0.0, 7.0]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// The context keeps a kernel for each expression. So pass a number that changes as a
/// [scalar](Input::scalar).
///
/// # Expressions
/// An expression looks like one of C, but it can only compute, and every result is defined.
///
/// | Part | Forms |
/// |---|---|
/// | Values | Inputs, `12`, `0xff`, `1.5e-3`, `1.5f`, `INFINITY`, `NAN`, `M_PI` |
/// | Operators | `+ - * / %`, `<< >> & ^ ~` and <code>&#124;</code>, comparisons, `! &&` and <code>&#124;&#124;</code>, `?:`. Unlike in C, `~` of a comparison means "not". |
/// | Casts | `(char)`, `(uchar)`, and so on to `(ulong)`, `(float)`, `(double)` |
/// | Functions of any type | `abs min max clamp` |
/// | Functions of floats | `sqrt rsqrt cbrt pow hypot fma fmod fabs fmin fmax copysign exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc floor ceil trunc round rint isnan isinf isfinite` |
///
/// - Types combine as in C, but a signed integer and a `uint` give a `long`. A signed integer and a
///   `ulong` need a cast. A whole number takes the type of the other operand if it fits.
/// - A number such as `0.1` is a `double` if an input, the output or a cast is one. Otherwise it is
///   a `float`.
/// - Integers wrap. Their division rounds toward zero, and `x / 0` and `x % 0` are 0. A shift by a
///   negative or too large count shifts all bits out.
/// - The result is cast to the output's type. Casts work as Rust's `as` does.
/// - `min`, `max` and `clamp` give NaN if an argument is NaN.
///
/// # Errors
/// If the expression has a mistake, there are more than 30 inputs, the lengths differ, or an operand
/// does not fit its buffer or its [access](clkit::Access). Also if `output` overlaps an input without
/// being the same, or the map uses `f64` and one of the context's devices lacks it.
pub fn map<'a, T: Number>(
    queue: &Queue,
    expression: &str,
    inputs: &[Input<'_>],
    output: impl Into<Vector<'a, T>>,
) -> Result<()> {
    let (call, output) = (Call::new("clkit_ops::map", queue), output.into());
    let form = Form::of_line(Role::Vector, output);
    check_inputs(call, inputs, &call.output("output", output)?, form)?;
    run(call, expression, inputs, output.buffer, form)
}

/// Like [`map()`], for matrices. An input may also be one [row](Input::row) or one
/// [column](Input::column), which is repeated. `output` may hold a `&Buffer` or a `&mut Buffer`.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Input, Matrix, map_matrix};
///
/// let queue = context.queue()?;
/// let (x, bias) = (context.buffer_from(&[1, 2, 3, 4])?, context.buffer_from(&[10, 20])?);
/// let matrix = Matrix::row_major(&x, 2, 2);
/// let inputs = [Input::matrix("x", matrix), Input::row("bias", &bias)];
/// map_matrix(&queue, "x + bias", &inputs, matrix)?;
/// assert_eq!(queue.read(&x)?, [11, 22, 13, 24]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// The errors of [`map()`], with shapes in place of lengths.
pub fn map_matrix<T: Number>(
    queue: &Queue,
    expression: &str,
    inputs: &[Input<'_>],
    output: Matrix<impl Deref<Target = Buffer<T>>>,
) -> Result<()> {
    // A caller's `Deref` could give one buffer to the checks and another to the kernel.
    let output = output.within(&*output.buffer);
    let (call, form) = (Call::new("clkit_ops::map_matrix", queue), Form::Matrix(output.within(())));
    check_inputs(call, inputs, &call.output("output", &output)?, form)?;
    run(call, expression, inputs, output.buffer, form)
}

fn check_inputs(
    call: Call<'_>,
    inputs: &[Input<'_>],
    output: &Operand<'_>,
    output_form: Form,
) -> Result<()> {
    if inputs.len() > MOST_INPUTS {
        let message = format!("there are {} inputs, but the most is {MOST_INPUTS}", inputs.len());
        return Err(call.usage_error(message, "split the work into several maps"));
    }
    for input in inputs {
        if let Source::Array(buffer, form) = input.source {
            form.require_match(call, input.name, output_form)?;
            call.require_apart_or_same(output, &[buffer.check_input(call, input.name, form)?])?;
        }
    }
    Ok(())
}

/// Launches a map whose operands have been checked.
fn run<T: Number>(
    call: Call<'_>,
    expression: &str,
    inputs: &[Input<'_>],
    output: &Buffer<T>,
    form: Form,
) -> Result<()> {
    let (queue, hardware) = (call.queue, Hardware::of_queue(call.queue)?);
    let arrays = inputs.iter().filter_map(|input| match input.source {
        Source::Array(_, form) => Some((form, input.scalar.size())),
        Source::Scalar(_) => None,
    });
    let Grid { rows, columns, places } = Grid::new(form, arrays.clone().map(|(form, _)| form));
    let widest = arrays.fold(size_of::<T>(), |widest, (_, bytes)| widest.max(bytes));
    let (width, run, group) = match serial_width(&hardware) {
        Some(width) => (width, SERIAL_RUN, 1),
        None => (VECTOR_BYTES / widest, 1, GROUP_SIZE),
    };
    let spacing =
        |it: Place| Spacing::of(it.column_step, &[it.offset, it.row_step], width, &hardware);

    let mut array_places = places[1..].iter();
    let input_places: Vec<_> = (inputs.iter())
        .map(|it| matches!(it.source, Source::Array(..)).then(|| array_places.next())?.copied())
        .collect();
    let parameters = inputs.iter().zip(&input_places).map(|(input, place)| Parameter {
        name: input.name.to_owned(),
        scalar: input.scalar,
        spacing: place.map(spacing),
    });
    let variant = Variant {
        expression: expression.to_owned(),
        inputs: parameters.collect(),
        output: (T::SCALAR, spacing(places[0])),
        width,
        run,
    };
    let kernel = cached(queue.context(), variant, |variant| variant.build(call))?;

    let (group, row_vectors) = (group_size(queue, &kernel, group)?, columns.div_ceil(width));
    for (first_group, work_items) in launches((rows * row_vectors).div_ceil(run * group), group) {
        let mut arguments = ArgList::new();
        arguments.push(first_group).push(rows as u64).push(columns as u64).push(row_vectors as u64);
        places[0].push_to(arguments.push(output));
        for (input, place) in inputs.iter().zip(&input_places) {
            match &input.source {
                Source::Array(buffer, _) => buffer.push_to(&mut arguments),
                Source::Scalar(bytes) => _ = arguments.push(Bytes(&bytes[..input.scalar.size()])),
            }
            if let Some(place) = place {
                place.push_to(&mut arguments);
            }
        }
        // SAFETY: every element of the grid lies inside each operand's buffer, and the expression's
        // code uses no memory. An element of the output is written by one work-item, and no other
        // work-item reads it.
        unsafe { queue.launch_builder(&kernel, work_items).local(group).run(&arguments)? };
    }
    Ok(())
}
