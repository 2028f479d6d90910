//! The product of a matrix and a vector.

mod division;
mod kernels;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use clkit::{ArgList, Buffer, Kernel, Null, Queue, Result, Untyped};
use division::{Division, Work};
use kernels::{Kernels, Variant};

use crate::epilogue::Epilogue;
use crate::factor::{Factor, Formats, MultipliesInto};
use crate::matrix::Matrix;
use crate::runtime::element::Element;
use crate::runtime::hardware::Hardware;
use crate::runtime::launch::VECTOR_BYTES;
use crate::runtime::operands::Call;
use crate::runtime::scratch::{SCRATCH_BYTES, with_scratch};
use crate::vector::Vector;

/// Sets `y` to `alpha`·`a`·`x` + `beta`·`y`. The types are those of [`gemm`](crate::gemm()).
///
/// The rules of BLAS apply. With `beta` = 0, `y` is not read. With `alpha` = 0, `a` and `x` are
/// not. If `a` has no rows or no columns, nothing is done, so `y` is not even scaled.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Matrix, gemv};
///
/// let queue = context.queue()?;
/// let a = context.buffer_from(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
/// let (x, mut y) = (context.buffer_from(&[1.0, 0.0, 10.0])?, context.buffer(2)?);
/// gemv(&queue, 1.0, Matrix::row_major(&a, 2, 3), &x, 0.0, &mut y)?;
/// assert_eq!(queue.read(&y)?, [31.0, 64.0]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If the shapes do not agree, an operand does not fit its buffer, `y` shares elements with `a` or
/// `x`, a buffer's [access](clkit::Access) forbids its use, or `T` is `f64` and one of the
/// context's devices lacks it.
pub fn gemv<'a, T: MultipliesInto<Y>, Y: Factor>(
    queue: &Queue,
    alpha: T::Sum,
    a: Matrix<&Buffer<T>>,
    x: impl Into<Vector<'a, T>>,
    beta: T::Sum,
    y: impl Into<Vector<'a, Y>>,
) -> Result<()> {
    let (call, x, y) = (Call::new("clkit_ops::gemv", queue), x.into(), y.into());
    call.require_len("x", x.len, a.columns, "column of `a`")?;
    call.require_len("y", y.len, a.rows, "row of `a`")?;
    let inputs = [call.input("a", &a)?, call.input("x", x)?];
    call.require_apart(&call.scaled_output("y", y, beta.widened())?, &inputs)?;
    if a.rows == 0 || a.columns == 0 || alpha.widened() == 0.0 && beta.widened() == 1.0 {
        return Ok(());
    }
    // SAFETY: all of that was just checked.
    unsafe { VectorProduct { alpha, beta, a, x, y, epilogue: Epilogue::NONE }.launch(call) }
}

/// y = alpha·A·x + beta·y.
pub(crate) struct VectorProduct<'a, T: Factor, Y> {
    pub alpha: T::Sum,
    pub beta: T::Sum,
    pub a: Matrix<&'a Buffer<T>>,
    pub x: Vector<'a, T>,
    pub y: Vector<'a, Y>,
    /// The epilogue for y as a matrix of one column.
    pub epilogue: Epilogue<'a, Y>,
}

impl<T: Factor, Y: Element> VectorProduct<'_, T, Y> {
    /// # Safety
    /// The shapes must agree, and A must have elements. Each operand must lie inside its buffer.
    /// The elements of y must be distinct, and not be among those of A, x or the bias.
    pub(crate) unsafe fn launch(mut self, call: Call<'_>) -> Result<()> {
        self.simplify();
        let (queue, hardware) = (call.queue, Hardware::of_queue(call.queue)?);
        let formats =
            Formats { factor: T::FORMAT, output: Y::FORMAT, fusion: self.epilogue.fusion() };
        let variant = Variant::new(formats, &hardware, self.aligned_width());
        let Kernels { multiply_rows, multiply_columns, add_slices } = variant.kernels(call)?;
        let (m, k, is_row_major) = (self.a.rows, self.a.columns, self.a.is_row_major);
        let work = Work {
            m,
            k,
            is_row_major,
            width: variant.width,
            element_bytes: size_of::<T>(),
            compute_units: hardware.compute_units,
            room: SCRATCH_BYTES.min(hardware.buffer_bytes) / size_of::<T::Sum>(),
        };
        let division = variant.gpu_items.map_or_else(|| work.on_cpu(), |items| work.on_gpu(items));
        let Division { height, slices, adding_height, .. } = division;

        let items = variant.gpu_items.unwrap_or(1);
        let run = |kernel: &Kernel, groups: usize, arguments: &ArgList<'_>| {
            // SAFETY: the caller's promise. The kernels were built for these types and alignments,
            // and each element of y and each partial sum belongs to one work-item.
            unsafe { queue.launch_builder(kernel, groups * items).local(items).run(arguments) }
        };
        let multiply = if is_row_major { &multiply_rows } else { &multiply_columns };
        let groups = m.div_ceil(height) * slices;
        if slices == 1 {
            return run(multiply, groups, &self.product_arguments(division, None));
        }
        with_scratch(queue, "gemv's scratch", slices * m, |partial| {
            run(multiply, groups, &self.product_arguments(division, Some(partial)))?;
            let mut arguments = self.result_arguments(adding_height);
            arguments.push(slices as u64).push(&*partial);
            run(&add_slices, m.div_ceil(adding_height), &arguments)
        })
    }

    /// Replaces what does not affect the result by what is fastest.
    fn simplify(&mut self) {
        let Self { alpha, a, x, y, .. } = self;
        let (row_step, column_step) = a.strides();
        if a.rows == 1 && column_step == 1 {
            *a = Matrix::row_major(a.buffer, 1, a.columns).offset(a.offset);
        } else if a.columns == 1 && row_step == 1 {
            *a = Matrix::column_major(a.buffer, a.rows, 1).offset(a.offset);
        }
        if x.len == 1 {
            x.stride = 1;
        }
        if y.len == 1 {
            y.stride = 1;
        }
        // With no columns, the kernels read neither A nor x.
        if alpha.widened() == 0.0 {
            a.columns = 0;
        }
    }

    /// How many elements a GPU can load at once.
    fn aligned_width(&self) -> usize {
        let (Self { a, x, .. }, width) = (self, VECTOR_BYTES / size_of::<T>());
        let is_x_suited = !a.is_row_major || x.stride == 1 && x.offset.is_multiple_of(width);
        let is_a_suited = a.is_aligned_to(width) && a.lines().1.is_multiple_of(width);
        if is_a_suited && is_x_suited { width } else { 1 }
    }

    /// The values of `RESULT_PARAMETERS`.
    fn result_arguments(&self, height: usize) -> ArgList<'_> {
        let (mut arguments, y) = (ArgList::new(), self.y);
        arguments.push(y.len as u64).push(height as u32).push(self.alpha).push(self.beta);
        arguments.push(Untyped(y.buffer)).push(y.offset as i64).push(y.stride as i64);
        self.epilogue.push_bias(&mut arguments);
        arguments
    }

    /// The values of `PRODUCT_PARAMETERS`.
    fn product_arguments<'s>(
        &'s self,
        division: Division,
        partial: Option<&'s Buffer<T::Sum>>,
    ) -> ArgList<'s> {
        let (mut arguments, Self { a, x, .. }) = (self.result_arguments(division.height), self);
        arguments.push(a.columns as u64).push(division.depth as u64);
        match partial {
            Some(partial) => arguments.push(partial),
            None => arguments.push(Null),
        };
        arguments.push(Untyped(a.buffer)).push(a.offset as u64).push(a.leading_dimension as u64);
        arguments.push(Untyped(x.buffer)).push(x.offset as i64).push(x.stride as i64);
        arguments
    }
}
