//! The element types that operations take.

pub(crate) mod sealed {
    pub trait Number {
        /// The same type in OpenCL C.
        #[doc(hidden)]
        const SCALAR: clkit::Scalar;

        /// The type that kernels compute in. Integers are unsigned, because in OpenCL C only those
        /// may wrap.
        #[doc(hidden)]
        const COMPUTED_AS: clkit::Scalar;
    }
}

/// `f32`, `f64`, or an integer of 8 to 64 bits.
pub trait Number: clkit::Pod + Send + Sync + sealed::Number {}

macro_rules! numbers {
    ($($type:ty: $scalar:ident, computed as $computed:ident;)*) => {$(
        impl Number for $type {}

        impl sealed::Number for $type {
            const SCALAR: clkit::Scalar = clkit::Scalar::$scalar;
            const COMPUTED_AS: clkit::Scalar = clkit::Scalar::$computed;
        }
    )*};
}

numbers! {
    f32: Float, computed as Float;
    f64: Double, computed as Double;
    i8: Char, computed as UChar;
    u8: UChar, computed as UChar;
    i16: Short, computed as UShort;
    u16: UShort, computed as UShort;
    i32: Int, computed as UInt;
    u32: UInt, computed as UInt;
    i64: Long, computed as ULong;
    u64: ULong, computed as ULong;
}

/// A type whose sums may have the type `S`. That is the same type, or a wider one that holds every
/// value: a wider integer for an integer, and `f64` for `f32`.
pub trait SumsInto<S: Number>: Number {}

impl<T: Number> SumsInto<T> for T {}

macro_rules! widenings {
    ($($type:ty: $($sum:ty),*;)*) => {$($(impl SumsInto<$sum> for $type {})*)*};
}

widenings! {
    f32: f64;
    i8: i16, i32, i64;
    u8: i16, u16, i32, u32, i64, u64;
    i16: i32, i64;
    u16: i32, u32, i64, u64;
    i32: i64;
    u32: i64, u64;
}
