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
