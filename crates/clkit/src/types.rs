//! Types as OpenCL C sees them, and as the host does.

use std::fmt;

use bytemuck::Pod;

use crate::vector::{scalar_named, scalar_of};

/// A number type of OpenCL C. It displays as its name there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `i8`.
    Char,
    /// `u8`.
    UChar,
    /// `i16`.
    Short,
    /// `u16`.
    UShort,
    /// `i32`.
    Int,
    /// `u32`.
    UInt,
    /// `i64`.
    Long,
    /// `u64`.
    ULong,
    /// `half::f16`.
    Half,
    /// `f32`.
    Float,
    /// `f64`.
    Double,
}

impl Scalar {
    pub(crate) const ALL: [Self; 11] = {
        use Scalar::*;
        [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    /// Its size in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Char | Self::UChar => 1,
            Self::Short | Self::UShort | Self::Half => 2,
            Self::Int | Self::UInt | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    pub(crate) const fn is_unsigned(self) -> bool {
        matches!(self, Self::UChar | Self::UShort | Self::UInt | Self::ULong)
    }

    pub(crate) fn rust_name(self) -> String {
        let family = match self {
            _ if self.is_float() => 'f',
            _ if self.is_unsigned() => 'u',
            _ => 'i',
        };
        format!("{family}{}", self.size() * 8)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A type of OpenCL C, with typedefs resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DataType {
    /// A scalar, an enum or a vector.
    #[non_exhaustive]
    Number {
        /// The type of each component.
        scalar: Scalar,
        /// How many components there are: 1, 2, 3, 4, 8 or 16.
        width: usize,
    },
    /// A struct or union, or anything else of which only the size is known.
    #[non_exhaustive]
    Aggregate {
        /// Its size in bytes.
        size: usize,
    },
    /// What a `void` pointer points to.
    Void,
}

impl DataType {
    /// Every scalar and vector type.
    pub(crate) fn numbers() -> impl Iterator<Item = Self> {
        Scalar::ALL
            .into_iter()
            .flat_map(|scalar| [1, 2, 3, 4, 8, 16].map(|width| Self::Number { scalar, width }))
    }

    /// Its size in bytes, which for a vector of three is that of four; 0 for `void`.
    pub const fn size(self) -> usize {
        match self {
            Self::Number { scalar, width } => scalar.size() * width.next_power_of_two(),
            Self::Aggregate { size } => size,
            Self::Void => 0,
        }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number { scalar, width: 1 } => write!(f, "{scalar}"),
            Self::Number { scalar, width } => write!(f, "{scalar}{width}"),
            Self::Aggregate { size } => f.write_str(&crate::error::counted(*size, "byte")),
            Self::Void => f.write_str("void"),
        }
    }
}

/// What is known of a Rust type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HostType {
    /// `None` for a struct, whose fields cannot be seen.
    pub scalar: Option<Scalar>,
    pub size: usize,
    name: &'static str,
}

impl HostType {
    #[inline]
    pub fn of<T: Pod>() -> Self {
        let name = std::any::type_name::<T>();
        let scalar = scalar_of::<T>().or_else(|| scalar_named(innermost(name)?));
        Self { scalar, size: size_of::<T>(), name }
    }

    pub fn name(&self) -> String {
        short_name(self.name)
    }
}

/// What an array or `Wrapping` holds, at any depth. No type id can be matched against every length,
/// so this goes by name; were names to change, such types would be checked by size alone.
#[inline]
fn innermost(name: &str) -> Option<&str> {
    let wrapping = || std::any::type_name::<std::num::Wrapping<u8>>().trim_end_matches("u8>");
    let inner = name.strip_prefix('[').or_else(|| name.strip_prefix(wrapping()))?;
    innermost(inner).or_else(|| inner.split([';', '>']).next())
}

/// A Rust type's name without its module paths.
pub(crate) fn short_name(full: &str) -> String {
    let segments = full.split_inclusive(['<', '[', ' ']);
    segments.map(|segment| segment.rsplit("::").next().unwrap_or(segment)).collect()
}
