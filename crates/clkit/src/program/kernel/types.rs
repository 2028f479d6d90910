//! The public enums for the types of OpenCL C. Their logic is in `clkit_spec`.

use std::fmt;

use clkit_spec::types as spec;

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
    /// The size in bytes.
    pub const fn size(self) -> usize {
        self.to_spec().size()
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        self.to_spec().is_float()
    }

    /// Whether this is an unsigned integer type.
    pub const fn is_unsigned(self) -> bool {
        self.to_spec().is_unsigned()
    }

    const fn to_spec(self) -> spec::Scalar {
        match self {
            Self::Char => spec::Scalar::Char,
            Self::UChar => spec::Scalar::UChar,
            Self::Short => spec::Scalar::Short,
            Self::UShort => spec::Scalar::UShort,
            Self::Int => spec::Scalar::Int,
            Self::UInt => spec::Scalar::UInt,
            Self::Long => spec::Scalar::Long,
            Self::ULong => spec::Scalar::ULong,
            Self::Half => spec::Scalar::Half,
            Self::Float => spec::Scalar::Float,
            Self::Double => spec::Scalar::Double,
        }
    }

    fn from_spec(scalar: spec::Scalar) -> Self {
        match scalar {
            spec::Scalar::Char => Self::Char,
            spec::Scalar::UChar => Self::UChar,
            spec::Scalar::Short => Self::Short,
            spec::Scalar::UShort => Self::UShort,
            spec::Scalar::Int => Self::Int,
            spec::Scalar::UInt => Self::UInt,
            spec::Scalar::Long => Self::Long,
            spec::Scalar::ULong => Self::ULong,
            spec::Scalar::Half => Self::Half,
            spec::Scalar::Float => Self::Float,
            spec::Scalar::Double => Self::Double,
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_spec().fmt(f)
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
        /// The size in bytes.
        size: usize,
    },
    /// What a `void` pointer points to.
    Void,
}

impl DataType {
    /// The size in bytes. A vector of three has the size of a vector of four, and `void` has size 0.
    pub const fn size(self) -> usize {
        self.to_spec().size()
    }

    const fn to_spec(self) -> spec::DataType {
        match self {
            Self::Number { scalar, width } => {
                spec::DataType::Number { scalar: scalar.to_spec(), width }
            }
            Self::Aggregate { size } => spec::DataType::Aggregate { size },
            Self::Void => spec::DataType::Void,
        }
    }

    pub(crate) fn from_spec(data_type: spec::DataType) -> Self {
        match data_type {
            spec::DataType::Number { scalar, width } => {
                Self::Number { scalar: Scalar::from_spec(scalar), width }
            }
            spec::DataType::Aggregate { size } => Self::Aggregate { size },
            spec::DataType::Void => Self::Void,
        }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_spec().fmt(f)
    }
}
