//! The order of a number type's values, as kernels compute it from their bits.

use clkit::{ProgramBuilder, Scalar};
use half::{bf16, f16};

use crate::number::Number;

/// What `order.cl` must know of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order {
    pub(crate) bytes: usize,
    pub(crate) is_signed: bool,
    /// The bits of infinity, if the type is a float.
    pub(crate) infinity: Option<u64>,
}

impl Order {
    pub(crate) const fn of<T: Number>() -> Self {
        let (is_signed, infinity) = match T::SCALAR {
            Scalar::Float => (true, Some(f32::INFINITY.to_bits() as u64)),
            Scalar::Double => (true, Some(f64::INFINITY.to_bits())),
            Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long => (true, None),
            _ => (false, None),
        };
        Self { bytes: size_of::<T>(), is_signed, infinity }
    }

    const fn of_half(infinity: u16) -> Self {
        Self { bytes: 2, is_signed: true, infinity: Some(infinity as u64) }
    }

    /// Lets the program include `order.cl`. The caller defines `KEY`.
    pub(crate) fn define(self, builder: ProgramBuilder<'_>) -> ProgramBuilder<'_> {
        let builder = builder
            .header("order.cl", include_str!("order.cl"))
            .define("IS_SIGNED", u8::from(self.is_signed));
        match self.infinity {
            Some(bits) => builder.define("INFINITY_BITS", format_args!("((KEY){bits:#x})")),
            None => builder,
        }
    }
}

mod sealed {
    pub trait SortKey {
        #[doc(hidden)]
        const ORDER: super::Order;
    }

    pub trait SortIndex {}
}

/// A type that can be sorted: any [`Number`], `f16` or `bf16`.
///
/// Floats have NumPy's order. Every NaN comes after infinity. All NaNs count as equal, and so do -0
/// and +0. No device needs an extension to sort any of these types.
pub trait SortKey: clkit::Pod + sealed::SortKey {}

impl<T: Number> SortKey for T {}
impl SortKey for f16 {}
impl SortKey for bf16 {}

impl<T: Number> sealed::SortKey for T {
    const ORDER: Order = Order::of::<T>();
}

impl sealed::SortKey for f16 {
    const ORDER: Order = Order::of_half(f16::INFINITY.to_bits());
}

impl sealed::SortKey for bf16 {
    const ORDER: Order = Order::of_half(bf16::INFINITY.to_bits());
}

/// A type for the indices of [`argsort`](crate::argsort): an integer of 32 or 64 bits.
pub trait SortIndex: Number + TryFrom<usize> + sealed::SortIndex {}

macro_rules! indices {
    ($($type:ty),*) => {$(
        impl SortIndex for $type {}

        impl sealed::SortIndex for $type {}
    )*};
}

indices!(i32, u32, i64, u64);
