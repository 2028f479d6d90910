//! The built-in names of types and constants.

use super::{aliased, number, pointer_sized};
use crate::Language;
use crate::tree::{ImageShape, Kind, Scalar, Space, Type};

/// The width that ends a name such as `float4` or `vload4`.
pub(super) fn width(digits: &str) -> Option<u8> {
    match digits {
        "" => Some(1),
        "2" | "3" | "4" | "8" | "16" => digits.parse().ok(),
        _ => None,
    }
}

/// The scalar or the vector with a name such as `uint` or `float4`.
pub(super) fn named_number(name: &str) -> Option<Kind> {
    let component = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let scalar = match component {
        "char" => Scalar::Char,
        "uchar" => Scalar::UChar,
        "short" => Scalar::Short,
        "ushort" => Scalar::UShort,
        "int" => Scalar::Int,
        "uint" => Scalar::UInt,
        "long" => Scalar::Long,
        "ulong" => Scalar::ULong,
        "half" => Scalar::Half,
        "float" => Scalar::Float,
        "double" => Scalar::Double,
        _ => return None,
    };
    Some(number(scalar, width(&name[component.len()..])?))
}

/// The built-in type with this name.
pub(in crate::parse) fn named_type(name: &str, language: Language) -> Option<Type> {
    let image = |dimensions| {
        let (is_array, is_depth) = (name.contains("_array"), name.contains("_depth"));
        aliased(name, Kind::Image(ImageShape { dimensions, is_array, is_depth }))
    };
    Some(match name {
        "void" => Kind::Void.into(),
        "bool" | "_Bool" => Kind::Bool.into(),
        "size_t" | "uintptr_t" => pointer_sized(name, true, language),
        "ptrdiff_t" | "intptr_t" => pointer_sized(name, false, language),
        "cl_mem_fence_flags" => aliased(name, Kind::Scalar(Scalar::UInt)),
        "sampler_t" => Kind::Sampler.into(),
        "image1d_t" | "image1d_array_t" | "image1d_buffer_t" => image(1),
        "image2d_t" | "image2d_array_t" | "image2d_depth_t" | "image2d_array_depth_t" => image(2),
        "image3d_t" => image(3),
        "event_t" | "queue_t" | "clk_event_t" | "ndrange_t" | "reserve_id_t" => {
            Kind::Opaque(name.into()).into()
        }
        _ if name.starts_with("image2d_") && name.contains("_msaa_") && name.ends_with("_t") => {
            Kind::Opaque(name.into()).into()
        }
        // Each driver chooses the integers behind these.
        "memory_order" | "memory_scope" | "kernel_enqueue_flags_t" | "clk_profiling_info" => {
            aliased(name, Kind::Unknown)
        }
        "atomic_flag" => aliased(name, Kind::Atomic(Scalar::Int)),
        _ => match name.strip_prefix("atomic_") {
            Some(held) if held.starts_with("atomic_") => return None,
            Some(held) => match named_type(held, language)?.kind {
                Kind::Scalar(it) if it.size() >= 4 || it.is_float() => {
                    aliased(name, Kind::Atomic(it))
                }
                _ => return None,
            },
            None => named_number(name)?.into(),
        },
    })
}

/// The type of the built-in constant with this name.
pub(in crate::parse) fn builtin_constant(name: &str, language: Language) -> Option<Type> {
    let scalar = match name {
        "NULL" => {
            let space = if language.has_generic_space { Space::Generic } else { Space::Private };
            return Some(Type::pointer(Type::from(Kind::Void).placed(space)));
        }
        "true" | "false" => return Some(Kind::Bool.into()),
        "MAXFLOAT" | "HUGE_VALF" | "INFINITY" | "NAN" => Scalar::Float,
        "CHAR_BIT" | "CHAR_MAX" | "CHAR_MIN" | "SCHAR_MAX" | "SCHAR_MIN" | "UCHAR_MAX"
        | "SHRT_MAX" | "SHRT_MIN" | "USHRT_MAX" | "INT_MAX" | "INT_MIN" | "FP_ILOGB0"
        | "FP_ILOGBNAN" => Scalar::Int,
        "UINT_MAX" => Scalar::UInt,
        "LONG_MAX" | "LONG_MIN" => Scalar::Long,
        "ULONG_MAX" => Scalar::ULong,
        "CLK_NULL_QUEUE" | "CLK_NULL_EVENT" | "CLK_NULL_RESERVE_ID" => return Some(Type::default()),
        _ => match name.split_once('_')? {
            ("CLK", _) => Scalar::Int,
            ("FLT" | "DBL" | "HALF", "DIG" | "MANT_DIG" | "RADIX")
            | ("FLT" | "DBL" | "HALF", "MAX_EXP" | "MIN_EXP" | "MAX_10_EXP" | "MIN_10_EXP") => {
                Scalar::Int
            }
            ("FLT", "MAX" | "MIN" | "EPSILON") => Scalar::Float,
            ("HALF", "MAX" | "MIN" | "EPSILON") => Scalar::Half,
            ("DBL", "MAX" | "MIN" | "EPSILON") => plain_float(language),
            ("M", rest) => match rest.rsplit_once('_') {
                Some((number, "F")) if is_math_constant(number) => Scalar::Float,
                Some((number, "H")) if is_math_constant(number) => Scalar::Half,
                _ if is_math_constant(rest) => plain_float(language),
                _ => return None,
            },
            _ => return None,
        },
    };
    Some(Kind::Scalar(scalar).into())
}

/// The type of a literal with no suffix. Drivers define their constants as such literals.
fn plain_float(language: Language) -> Scalar {
    if language.has_double_literals { Scalar::Double } else { Scalar::Float }
}

fn is_math_constant(name: &str) -> bool {
    matches!(name, "E" | "LOG2E" | "LOG10E" | "LN2" | "LN10" | "SQRT2" | "SQRT1_2")
        || matches!(name, "PI" | "PI_2" | "PI_4" | "1_PI" | "2_PI" | "2_SQRTPI")
}
