//! The element types of a product.

mod formats;

pub(crate) use formats::Formats;
use half::{bf16, f16};

use crate::runtime::element::Element;

/// An element type that [`gemm`](crate::gemm()) can multiply: `f32`, `f64`, [`f16`](struct@f16) or
/// [`bf16`].
pub trait Factor: Element {
    /// The type of the sums, and of `alpha` and `beta`. It is `f64` for `f64`, and `f32` for the
    /// other types.
    type Sum: Factor;
}

/// A product of such matrices can be stored as `C`, which is the type itself or its
/// [`Sum`](Factor::Sum).
pub trait MultipliesInto<C>: Factor {}

macro_rules! factors {
    ($($type:ty, summed in $sum:ty;)*) => {$(
        impl Factor for $type {
            type Sum = $sum;
        }

        impl MultipliesInto<$type> for $type {}
    )*};
}

factors! {
    f32, summed in f32;
    f64, summed in f64;
    f16, summed in f32;
    bf16, summed in f32;
}

impl MultipliesInto<f32> for f16 {}
impl MultipliesInto<f32> for bf16 {}
