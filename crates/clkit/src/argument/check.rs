//! Whether an argument suits a parameter. The rules are listed on [`Arg`](crate::Arg).

use super::mismatch::Mismatch;
use super::{Payload, Value};
use crate::buffer::BufferCore;
use crate::types::HostType;
use crate::{Access, DataType, ImageKind, Parameter, ParameterKind as Kind, Scalar};

#[inline]
pub(crate) fn check(parameter: &Parameter, value: &Value<'_>) -> Result<(), Mismatch> {
    let require = |holds, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    let elements = || {
        let types = parameter.data_type().zip(value.host_type);
        let suits =
            |(pointee, element)| is_exactly(pointee, element) || points_to(pointee, element);
        require(types.is_none_or(suits), Mismatch::Type)
    };
    match (parameter.kind(), value.payload) {
        // An empty struct aborts PoCL.
        (_, Payload::Bytes([])) => Err(Mismatch::Empty),
        (None, _) | (Some(Kind::Global | Kind::Constant), Payload::Null) => Ok(()),
        (Some(Kind::Sampler), Payload::Sampler(_)) => Ok(()),
        (Some(Kind::Global | Kind::Constant), Payload::Pointer(_)) => elements(),
        (
            Some(Kind::Global | Kind::Constant),
            Payload::Buffer { buffer: BufferCore { memory, .. }, mutable }
            | Payload::Svm { memory, mutable, .. },
        ) => {
            elements()?;
            if let Some(triple @ DataType::Number { width: 3, .. }) = parameter.data_type() {
                let whole = value.host_type.is_none() || memory.bytes.is_multiple_of(triple.size());
                require(whole, Mismatch::PackedTriples)?;
            }
            match memory.access {
                Access::ReadWrite => Ok(()),
                Access::ReadOnly => {
                    require(!mutable || parameter.is_const(), Mismatch::WritesReadOnly)
                }
                Access::WriteOnly => require(!parameter.is_const(), Mismatch::ReadsWriteOnly),
            }
        }
        (Some(Kind::Image), Payload::Image { image, .. }) => {
            // A typedef hides the kind.
            let declared = parameter.type_name().and_then(ImageKind::of_type);
            require(declared.is_none_or(|kind| kind == image.shape.kind()), Mismatch::Type)?;
            let allowed = image.memory.access;
            let suits = allowed == Access::ReadWrite || parameter.image_access == Some(allowed);
            require(suits, Mismatch::ImageAccess(allowed))
        }
        (Some(Kind::Local), Payload::Local { .. }) => elements(),
        (Some(Kind::Value), Payload::Bytes(bytes)) => {
            let Some(wanted) = parameter.data_type() else { return Ok(()) };
            require(bytes.len() == wanted.size(), Mismatch::Type)?;
            match (wanted, value.host_type.and_then(|given| given.scalar)) {
                (DataType::Number { scalar, width }, Some(given)) if given != scalar => {
                    require(same_bits(scalar, given), Mismatch::Type)?;
                    require(reads_the_same(bytes, scalar, width, given), Mismatch::OutOfRange)
                }
                _ => Ok(()),
            }
        }
        _ => Err(Mismatch::Type),
    }
}

/// The usual case, which is worth keeping short.
#[inline]
fn is_exactly(pointee: DataType, element: HostType) -> bool {
    matches!(pointee, DataType::Number { scalar, width: 1 } if Some(scalar) == element.scalar)
}

fn points_to(pointee: DataType, element: HostType) -> bool {
    // Whole elements make up the one or the other. This is what tells `[f32; 3]` from `float3`.
    let tiles = || {
        let (larger, smaller) =
            (pointee.size().max(element.size), pointee.size().min(element.size));
        larger == smaller || larger.checked_rem(smaller) == Some(0)
    };
    match (pointee, element.scalar) {
        (
            DataType::Void | DataType::Number { scalar: Scalar::Char | Scalar::UChar, width: 1 },
            _,
        ) => true,
        (DataType::Number { scalar, .. }, Some(given)) => {
            (scalar == given || same_bits(scalar, given)) && tiles()
        }
        (DataType::Number { .. }, None) => element.size.is_multiple_of(pointee.size()),
        (DataType::Aggregate { .. }, Some(_)) => tiles(),
        (DataType::Aggregate { size }, None) => element.size == size,
    }
}

/// Whether two scalars differ only in sign, or are `half` and the integer that hosts keep it in.
fn same_bits(one: Scalar, other: Scalar) -> bool {
    use Scalar::{Half, UShort};
    matches!((one, other), (Half, UShort) | (UShort, Half))
        || (one.size() == other.size() && !one.is_float() && !other.is_float())
}

/// Whether each component means the same number, signed or not. Single bytes are often text.
fn reads_the_same(bytes: &[u8], wanted: Scalar, width: usize, given: Scalar) -> bool {
    let top = if cfg!(target_endian = "little") { wanted.size() - 1 } else { 0 };
    wanted.is_float()
        || given.is_float()
        || (wanted, given) == (Scalar::Char, Scalar::UChar)
        || bytes.chunks_exact(wanted.size()).take(width).all(|component| component[top] < 0x80)
}
