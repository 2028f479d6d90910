//! Reductions, of a vector or along one axis of an array or a matrix.

use clkit::{Pod, Result};
use clkit_ops::Lanes;

use super::call::{Call, array};
use super::operands::{OwnedVector, Shape};
use super::status::invalid;
use super::types::*;

/// Each row names a reduction's three C functions. Then come its Rust function, its inputs, and
/// its parameters for types, with the macro call that turns them into `T` and `R`.
macro_rules! reductions {
    ($(
        $(#[doc = $doc:expr])*
        $whole:ident, $along:ident, $along_matrix:ident
            = $function:ident($($x:ident, $offset:ident, $inc:ident, $ld:ident);*),
        [$($type:ident),*] $dispatch:ident!($($types:tt)*) -> $R:ty;
    )*) => {
        operations! {$(
            $(#[doc = $doc])*
            fn $whole(
                call, $($type: clkit_type,)* n: usize, $($x: cl_mem, $offset: usize, $inc: isize,)*
                results: cl_mem, results_offset: usize,
            ) {
                $dispatch!($($types)* => {
                    $(let $x = call.vector::<T>(stringify!($x), n, ($x, $offset, $inc))?;)*
                    let results = call.vector::<$R>("results", 1, (results, results_offset, 1))?;
                    clkit_ops::$function(call.queue, $(Lanes::along(&$x, &[n], 0),)* &results)
                })
            }

            #[doc = concat!("Like ", stringify!($whole), ", along one axis of an array.")]
            fn $along(
                call, $($type: clkit_type,)* ndim: usize, shape: *const usize, axis: usize,
                $($x: cl_mem, $offset: usize,)* results: cl_mem, results_offset: usize,
            ) {
                // SAFETY: the C caller's promise.
                let axes = Axes::new(unsafe { array("shape", shape, ndim)? }, axis)?;
                $dispatch!($($types)* => {
                    $(let $x = axes.elements::<T>(call, stringify!($x), $x, $offset)?;)*
                    let results = (results, results_offset, 1);
                    let results = call.vector::<$R>("results", axes.lanes, results)?;
                    $(let $x = Lanes::along(&$x, axes.shape, axis);)*
                    clkit_ops::$function(call.queue, $($x,)* &results)
                })
            }

            #[doc = concat!("Like ", stringify!($whole), ", along one axis of a matrix of m x n.")]
            fn $along_matrix(
                call, $($type: clkit_type,)* layout: clkit_layout, m: usize, n: usize, axis: usize,
                $($x: cl_mem, $offset: usize, $ld: usize,)* results: cl_mem, results_offset: usize,
            ) {
                let (shape, lanes) = (Shape::new(layout, m, n)?, Axes::new(&[m, n], axis)?.lanes);
                $dispatch!($($types)* => {
                    $(let $x = call.matrix::<T>(stringify!($x), shape, ($x, $offset, $ld))?;)*
                    let results = call.vector::<$R>("results", lanes, (results, results_offset, 1))?;
                    let lanes_of = if axis == 0 { Lanes::columns } else { Lanes::rows };
                    clkit_ops::$function(call.queue, $(lanes_of($x.input()),)* &results)
                })
            }
        )*}
    };
}

reductions! {
    /// The sum of x. `result_type` is `x_type`, or a wider type that holds all its values.
    /// Integers wrap. Floats are added in a tree.
    clkit_sum, clkit_sum_along, clkit_sum_along_matrix = sum(x, x_offset, incx, ldx),
        [x_type, result_type] with_sum_types!(x_type as T, result_type as R) -> R;

    /// The sum of the products of x and y, which have one type. `result_type` is as for clkit_sum.
    clkit_dot, clkit_dot_along, clkit_dot_along_matrix
        = dot(x, x_offset, incx, ldx; y, y_offset, incy, ldy),
        [x_type, result_type] with_sum_types!(x_type as T, result_type as R) -> R;

    /// The Euclidean norm of x, in its type, which is CLKIT_F32 or CLKIT_F64.
    clkit_norm, clkit_norm_along, clkit_norm_along_matrix = norm(x, x_offset, incx, ldx),
        [x_type] with_type!(x_type as T in [f32, f64]) -> T;

    /// The least element of x, or NaN if x has one. An empty x is an error.
    clkit_min, clkit_min_along, clkit_min_along_matrix = min(x, x_offset, incx, ldx),
        [x_type] with_type!(x_type as T in numbers) -> T;

    /// Like clkit_min, for the greatest element.
    clkit_max, clkit_max_along, clkit_max_along_matrix = max(x, x_offset, incx, ldx),
        [x_type] with_type!(x_type as T in numbers) -> T;

    /// The index, from 0, of the first element that clkit_min would give. It is a cl_ulong.
    clkit_argmin, clkit_argmin_along, clkit_argmin_along_matrix = argmin(x, x_offset, incx, ldx),
        [x_type] with_type!(x_type as T in numbers) -> u64;

    /// Like clkit_argmin, for the greatest element.
    clkit_argmax, clkit_argmax_along, clkit_argmax_along_matrix = argmax(x, x_offset, incx, ldx),
        [x_type] with_type!(x_type as T in numbers) -> u64;
}

/// The shape of an array, with the number of its lanes along one axis and the length of each.
struct Axes<'a> {
    shape: &'a [usize],
    lanes: usize,
    len: usize,
}

impl<'a> Axes<'a> {
    fn new(shape: &'a [usize], axis: usize) -> Result<Self> {
        let Some(&len) = shape.get(axis) else {
            let message = format!("`axis` is {axis}, but the number of axes is {}", shape.len());
            return Err(invalid(message, "count the axes from 0"));
        };
        let others = shape[..axis].iter().chain(&shape[axis + 1..]);
        Ok(Self { shape, lanes: others.copied().fold(1, usize::saturating_mul), len })
    }

    fn elements<T: Pod>(
        &self,
        call: &Call<'_>,
        name: &str,
        raw: cl_mem,
        offset: usize,
    ) -> Result<OwnedVector<T>> {
        call.vector(name, self.lanes.saturating_mul(self.len), (raw, offset, 1))
    }
}
