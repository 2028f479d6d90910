//! Puts a refused argument into words.

use super::{Payload, Value};
use crate::error::counted;
use crate::{Access, Code, DataType, Error, Kernel, Parameter, ParameterKind as Kind, Scalar};

/// Why an argument does not suit its parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Mismatch {
    Type,
    /// An integer of the other signedness, whose value would change.
    OutOfRange,
    /// Scalars for vectors of three, in a number that leaves no room for the padding.
    PackedTriples,
    Empty,
    WritesReadOnly,
    ReadsWriteOnly,
    /// An image that allows only this.
    ImageAccess(Access),
}

impl Mismatch {
    #[cold]
    pub fn into_error(self, kernel: &Kernel, parameter: &Parameter, value: &Value<'_>) -> Error {
        let given = describe(value);
        let (problem, help) = match self {
            Self::Type => {
                let is_struct = matches!(parameter.data_type(), Some(DataType::Aggregate { .. }));
                let is_image = matches!(value.payload, Payload::Image { .. });
let sized = value.host_type.filter(|given| !is_image && (is_struct || given.scalar.is_none()));
                let size = sized.map(|given| format!(" ({})", counted(given.size, "byte")));
                (format!("{given}{} was given", size.unwrap_or_default()), remedy(parameter))
            }
            Self::OutOfRange => (format!("{given} outside its range was given"), remedy(parameter)),
            Self::PackedTriples => (format!("{given} was given, and a vector of three takes the room of four"), remedy(parameter)),
            Self::Empty => (format!("{given} was given, and it has no size"), "pass a value of at least one byte".into()),
            Self::WritesReadOnly => (
                format!("{given} was given by `&mut`, and it is read-only"),
                "make the buffer with `Access::ReadWrite`, or pass it by `&` if the kernel only reads it".into(),
            ),
            Self::ReadsWriteOnly => (
                format!("{given} was given, and it is write-only"),
                "make the buffer with `Access::ReadWrite`".into(),
            ),
            Self::ImageAccess(allowed) => (
                format!("{given} was given, and it is `{}`", qualifier(allowed)),
                "make the image with `Access::ReadWrite`".into(),
            ),
        };
        let message = format!(
            "{} is {}, but {problem}",
            kernel.describe_argument(parameter),
            wanted(parameter)
        );
        Error::usage(Code::CL_INVALID_ARG_VALUE, "clSetKernelArg", message).with_help(help)
    }
}

/// "a `usize`", "buffer `a` of 4 `i32`".
pub(super) fn describe(value: &Value<'_>) -> String {
    match (value.payload, value.host_type) {
        (Payload::Bytes(_), Some(host_type)) => with_article(&host_type.name()),
        (Payload::Bytes(bytes), None) => format!("a value of {}", counted(bytes.len(), "byte")),
        (Payload::Buffer { buffer, .. }, _) => buffer.memory.to_string(),
        (Payload::Svm { memory, .. }, _) => memory.to_string(),
        (Payload::Image { image, .. }, _) => image.memory.to_string(),
        (Payload::Sampler(_), _) => "a sampler".into(),
        (Payload::Pointer(_), Some(element)) => format!("an `SvmPointer<{}>`", element.name()),
        (Payload::Pointer(_), None) => "an `SvmPointer`".into(),
        (Payload::Local { .. }, Some(element)) => format!("a `Local<{}>`", element.name()),
        (Payload::Local { .. }, None) => "a `Local`".into(),
        (Payload::Null, _) => "`Null`".into(),
    }
}

/// "`int`", "`global real*` (`real` is `float`)".
fn wanted(parameter: &Parameter) -> String {
    let declared = parameter.declared_type();
    if let Some(access) = parameter.image_access {
        return format!("`{} {declared}`", qualifier(access));
    }
    let name = parameter.type_name().unwrap_or_default().trim_end_matches('*');
    match parameter.data_type() {
        Some(size @ DataType::Aggregate { .. }) => format!("`{declared}` (`{name}` is {size})"),
        Some(resolved) if resolved.to_string() != name && !name.contains('[') => {
            format!("`{declared}` (`{name}` is `{resolved}`)")
        }
        _ => format!("`{declared}`"),
    }
}

fn qualifier(access: Access) -> &'static str {
    match access {
        Access::ReadWrite => "read_write",
        Access::ReadOnly => "read_only",
        Access::WriteOnly => "write_only",
    }
}

fn remedy(parameter: &Parameter) -> String {
    let rust_type = match parameter.data_type() {
        Some(DataType::Number { scalar, width: 1 }) => scalar.rust_name(),
        Some(DataType::Number { scalar, width }) => format!("clkit::vector::{scalar:?}{width}"),
        _ => "T".to_owned(),
    };
    let argument = match parameter.kind() {
        Some(Kind::Value) if rust_type == "T" => "a `T`".to_owned(),
        Some(Kind::Value) => with_article(&rust_type),
        Some(Kind::Local) => format!("`Local::<{rust_type}>::new(len)`"),
        Some(Kind::Global | Kind::Constant) if parameter.is_const() => {
            format!("a `&Buffer<{rust_type}>`")
        }
        Some(Kind::Global) => format!("a `&mut Buffer<{rust_type}>` or `&Buffer<{rust_type}>`"),
        Some(Kind::Image) => "an `Image` of that kind, by `&` or `&mut`".to_owned(),
        Some(Kind::Sampler) => "a `&Sampler`".to_owned(),
        _ => return "launch kernels that take pipes or queues through `Kernel::as_raw`".into(),
    };
    match parameter.data_type() {
        Some(size @ DataType::Aggregate { .. }) => format!(
            "pass {argument}, where `T` is a `#[repr(C)]` struct of {size} with the same fields and padding"
        ),
        Some(DataType::Number { scalar: Scalar::Half, .. }) if cfg!(not(feature = "half")) => {
            format!("pass {argument} with clkit's `half` feature on, or the bits as `u16`")
        }
        _ => format!("pass {argument}"),
    }
}

/// "an `i32`", "an `f32`", "a `u32`".
fn with_article(name: &str) -> String {
    let article = if name.starts_with(['i', 'f', 'A', 'E', 'I', 'O']) { "an" } else { "a" };
    format!("{article} `{name}`")
}
