//! Builds the kernel for one pass of one operation.

use clkit::{Kernel, Result, Scalar};

use crate::runtime::operands::Call;
use crate::runtime::wide::{Spacing, integer, wide_program};

/// How many vectors a work-item loads before it adds them to its total.
pub(super) const BLOCK: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// With a second input, this is the dot product.
    Sum,
    Norm,
    Extreme {
        is_max: bool,
        finds_index: bool,
    },
}

/// An operation with its types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reduction {
    pub operation: Operation,
    pub element: Scalar,
    pub result: Scalar,
}

/// Everything that the kernel's source depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub reduction: Reduction,
    /// The spacing of each input. A pass that merges partial states has neither.
    pub spacings: [Option<Spacing>; 2],
    /// Whether a vector has elements of several lanes, and not of one.
    pub is_across: bool,
    pub width: usize,
    /// How many vectors of lanes one work-item has.
    pub span: usize,
    /// The largest work-group.
    pub group: usize,
    /// Whether whole blocks have unrolled code of their own.
    pub unrolls: bool,
}

impl Operation {
    /// How many values a partial state has. Each takes at most 8 bytes.
    pub(super) fn fields(self) -> usize {
        match self {
            Self::Sum | Self::Extreme { finds_index: false, .. } => 1,
            Self::Extreme { finds_index: true, .. } => 2,
            Self::Norm => 3,
        }
    }
}

impl Variant {
    pub(super) fn build(&self, call: Call<'_>) -> Result<Kernel> {
        let Reduction { operation, element, result } = self.reduction;
        let types =
            [("ELEMENT", element), ("RESULT", result), ("MASK", integer(element.size(), false))];
        let positions: Vec<_> = (0..self.width).map(|position| position.to_string()).collect();
        let mut builder = wide_program(call, &types, self.width)?
            .define("POSITIONS", positions.join(", "))
            .define("MERGING", u8::from(self.spacings[0].is_none()))
            .define("ACROSS", u8::from(self.is_across))
            .define("BLOCK", BLOCK)
            .define("UNROLLS", u8::from(self.unrolls))
            .define("SPAN", self.span)
            .define("GROUP", self.group);
        for (name, spacing) in ["X_SPACING", "Y_SPACING"].into_iter().zip(self.spacings) {
            if let Some(spacing) = spacing {
                builder = builder.define(name, spacing);
            }
        }
        // rusticl gives wrong results for a packed state that has bytes before its indices.
        let is_widened = operation.fields() > 1 && element.size() == 1;
        let value = if is_widened { Scalar::Int } else { element };
        let builder = match operation {
            Operation::Sum => builder.header("operation.cl", include_str!("sum.cl")),
            Operation::Norm => builder.header("operation.cl", include_str!("norm.cl")),
            Operation::Extreme { is_max, finds_index } => builder
                .header("operation.cl", include_str!("extreme.cl"))
                .define("VALUE", value)
                .define("VALUE_MASK", integer(value.size(), false))
                .define("BEATS", if is_max { ">" } else { "<" })
                .define("PADDING", limits(element)[usize::from(!is_max)])
                .define("TURN", integer(element.size(), true))
                .define("IS_FLOAT", u8::from(element.is_float()))
                .define("FINDS_INDEX", u8::from(finds_index)),
        };
        builder.build(include_str!("reduce.cl"))?.kernel("reduce")
    }
}

/// The lowest and the highest value of a type, in OpenCL C.
fn limits(scalar: Scalar) -> [&'static str; 2] {
    match scalar {
        Scalar::Char => ["CHAR_MIN", "CHAR_MAX"],
        Scalar::UChar => ["0", "UCHAR_MAX"],
        Scalar::Short => ["SHRT_MIN", "SHRT_MAX"],
        Scalar::UShort => ["0", "USHRT_MAX"],
        Scalar::Int => ["INT_MIN", "INT_MAX"],
        Scalar::UInt => ["0", "UINT_MAX"],
        Scalar::Long => ["LONG_MIN", "LONG_MAX"],
        Scalar::ULong => ["0", "ULONG_MAX"],
        _ => ["-INFINITY", "INFINITY"],
    }
}
