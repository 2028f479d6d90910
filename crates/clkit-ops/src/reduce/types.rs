//! The element types that only some reductions take.

use crate::number::{Number, SumsInto};

/// `f32` or `f64`.
pub trait Real: Number {}

impl Real for f32 {}
impl Real for f64 {}

/// A [`Number`], with the type that NumPy gives its sums.
pub trait Summand: SumsInto<Self::Total> {
    /// `i64` for a signed integer, `u64` for an unsigned one, and a float's own type.
    type Total: Number;
}

macro_rules! summands {
    ($($total:ty: $($type:ty),*;)*) => {$($(
        impl Summand for $type {
            type Total = $total;
        }
    )*)*};
}

summands! {
    f32: f32;
    f64: f64;
    i64: i8, i16, i32, i64;
    u64: u8, u16, u32, u64;
}
