//! The constants of the header, and the way from a `clkit_type` to a Rust type.

use clkit::{Error, Result};
pub(super) use clkit_ops::half::{bf16, f16};
pub(super) use clkit_sys::cl::{cl_command_queue, cl_context, cl_event, cl_mem, cl_uint};

use super::status::invalid;

constants! {
    /// How a matrix is stored. The values are those of CBLAS.
    type clkit_layout {
        CLKIT_ROW_MAJOR = 101,
        CLKIT_COL_MAJOR = 102,
    }

    /// Whether a matrix or its transpose is used. The values are those of CBLAS. No type is
    /// complex, so CLKIT_CONJ_TRANS means the same as CLKIT_TRANS.
    type clkit_transpose {
        CLKIT_NO_TRANS = 111,
        CLKIT_TRANS = 112,
        CLKIT_CONJ_TRANS = 113,
    }

    /// The type of the elements of a buffer. Only clkit_transpose_matrix, clkit_compact and the
    /// sorts take CLKIT_F16 and CLKIT_BF16. CLKIT_F64 needs `cl_khr_fp64` for arithmetic.
    type clkit_type {
        CLKIT_F32 = 1,
        CLKIT_F64 = 2,
        CLKIT_I8 = 3,
        CLKIT_U8 = 4,
        CLKIT_I16 = 5,
        CLKIT_U16 = 6,
        CLKIT_I32 = 7,
        CLKIT_U32 = 8,
        CLKIT_I64 = 9,
        CLKIT_U64 = 10,
        CLKIT_F16 = 11,
        CLKIT_BF16 = 12,
    }
}

/// A Rust type that has a `clkit_type`.
pub(super) trait Element {
    const TYPE: clkit_type;
}

macro_rules! elements {
    ($($constant:ident: $type:ty),*) => {
        $(impl Element for $type {
            const TYPE: clkit_type = $constant;
        })*

        /// Each type's constant, the constant's name, and the bytes of an element.
        const ELEMENTS: &[(clkit_type, &str, usize)] =
            &[$(($constant, stringify!($constant), size_of::<$type>())),*];
    };
}

elements! {
    CLKIT_F32: f32, CLKIT_F64: f64, CLKIT_I8: i8, CLKIT_U8: u8, CLKIT_I16: i16, CLKIT_U16: u16,
    CLKIT_I32: i32, CLKIT_U32: u32, CLKIT_I64: i64, CLKIT_U64: u64, CLKIT_F16: f16, CLKIT_BF16: bf16
}

/// Evaluates `body` with `T` as the Rust type of a `clkit_type`, or fails if that is not in the set.
/// With `bits`, `T` is the unsigned integer of the same size.
macro_rules! with_type {
    ($given:ident as $T:ident in numbers => $body:expr) => {
        with_type!($given as $T in [f32, f64, i8, u8, i16, u16, i32, u32, i64, u64] => $body)
    };
    ($given:ident as $T:ident in keys => $body:expr) => {
        with_type!(
            $given as $T in [f32, f64, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16] => $body
        )
    };
    ($given:ident as $T:ident in bits => $body:expr) => {{
        let unsigned = unsigned_like(stringify!($given), $given)?;
        with_type!(unsigned as $T in [u8, u16, u32, u64] => $body)
    }};
    ($given:ident as $T:ident in [$($type:ty),*] => $body:expr) => {
        match $given {
            $(<$type>::TYPE => {
                type $T = $type;
                $body
            })*
            _ => Err(wrong_type(stringify!($given), $given, &[$(<$type>::TYPE),*])),
        }
    };
}

/// Like `with_type`, for values of the type `T` and their sums of the type `S`.
macro_rules! with_sum_types {
    ($values:ident as $T:ident, $sums:ident as $S:ident => $body:expr) => {
        with_sum_types!($values as $T, $sums as $S => $body;
            f32: [f32, f64],
            f64: [f64],
            i8: [i8, i16, i32, i64],
            u8: [u8, i16, u16, i32, u32, i64, u64],
            i16: [i16, i32, i64],
            u16: [u16, i32, u32, i64, u64],
            i32: [i32, i64],
            u32: [u32, i64, u64],
            i64: [i64],
            u64: [u64]
        )
    };
    ($values:ident as $T:ident, $sums:ident as $S:ident => $body:expr; $($type:ty: $wider:tt),*) => {
        match $values {
            $(<$type>::TYPE => {
                type $T = $type;
                with_type!($sums as $S in $wider => $body)
            })*
            _ => Err(wrong_type(stringify!($values), $values, &[$(<$type>::TYPE),*])),
        }
    };
}

pub(super) fn unsigned_like(name: &str, given: clkit_type) -> Result<clkit_type> {
    match ELEMENTS.iter().find(|element| element.0 == given) {
        Some((.., 1)) => Ok(CLKIT_U8),
        Some((.., 2)) => Ok(CLKIT_U16),
        Some((.., 4)) => Ok(CLKIT_U32),
        Some(_) => Ok(CLKIT_U64),
        None => Err(wrong_type(name, given, &Vec::from_iter(ELEMENTS.iter().map(|it| it.0)))),
    }
}

pub(super) fn wrong_type(name: &str, given: clkit_type, allowed: &[clkit_type]) -> Error {
    let name_of = |wanted: &clkit_type| match ELEMENTS.iter().find(|element| element.0 == *wanted) {
        Some((_, name, _)) => name.to_string(),
        None => wanted.to_string(),
    };
    let allowed: Vec<_> = allowed.iter().map(name_of).collect();
    let message = format!("`{name}` is {}, which this call does not take", name_of(&given));
    invalid(message, format!("use one of these: {}", allowed.join(", ")))
}
