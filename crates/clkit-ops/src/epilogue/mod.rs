//! The bias and the activation that a product's kernels apply before they store C.

use clkit::{ArgList, ProgramBuilder, Result, Untyped};

use crate::runtime::element::Element;
use crate::runtime::operands::{Call, Operand};
use crate::vector::Vector;

/// A function that a [`FusedGemm`](crate::FusedGemm) applies to each element. NaN stays NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activation {
    /// x itself.
    #[default]
    Identity,
    /// 0 if x is negative, and otherwise x.
    Relu,
    /// x·(1 + erf(x/√2))/2. This is PyTorch's default GELU, and not the approximation with tanh.
    Gelu,
}

impl Activation {
    /// The function in `f64`, to check kernels with.
    pub(crate) fn of(self, x: f64) -> f64 {
        match self {
            Self::Relu if x < 0.0 => 0.0,
            Self::Identity | Self::Relu => x,
            Self::Gelu if x == f64::NEG_INFINITY => 0.0,
            Self::Gelu => x * (0.5 * libm::erfc(-x * std::f64::consts::FRAC_1_SQRT_2)),
        }
    }
}

/// What a bias has one element for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Per {
    Row,
    Column,
}

impl Per {
    pub(crate) fn choose<V>(self, of_row: V, of_column: V) -> V {
        if self == Self::Row { of_row } else { of_column }
    }
}

/// What kernels need to know of an [`Epilogue`] when they are compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fusion {
    pub bias: Option<Per>,
    pub activation: Activation,
}

impl Fusion {
    pub(crate) const NONE: Self = Self { bias: None, activation: Activation::Identity };

    /// Lets the program include `epilogue.cl`.
    pub(crate) fn add_to(self, builder: ProgramBuilder<'_>) -> ProgramBuilder<'_> {
        let activation = match self.activation {
            Activation::Identity => "IDENTITY",
            Activation::Relu => "RELU",
            Activation::Gelu => "GELU",
        };
        builder
            .header("epilogue.cl", include_str!("epilogue.cl"))
            .define("BIAS", self.bias.map_or("NO_BIAS", |per| per.choose("PER_ROW", "PER_COLUMN")))
            .define("ACTIVATION", activation)
    }
}

/// The bias and the activation for one C, or for each C of a batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Epilogue<'a, C> {
    pub bias: Option<(Per, Vector<'a, C>)>,
    pub activation: Activation,
}

impl<'a, C: Element> Epilogue<'a, C> {
    pub(crate) const NONE: Self = Self { bias: None, activation: Activation::Identity };

    pub(crate) fn fusion(&self) -> Fusion {
        Fusion { bias: self.bias.map(|(per, _)| per), activation: self.activation }
    }

    /// Checks the bias against `c`, whose matrices have this many rows and columns.
    pub(crate) fn check(
        &self,
        call: Call<'_>,
        c: &Operand<'_>,
        [rows, columns]: [usize; 2],
    ) -> Result<()> {
        let Some((per, bias)) = self.bias else { return Ok(()) };
        let (len, each) = per.choose((rows, "row of `c`"), (columns, "column of `c`"));
        call.require_len("bias", bias.len, len, each)?;
        call.require_apart(c, &[call.input("bias", bias)?])
    }

    /// The epilogue for the transpose of C.
    pub(crate) fn transposed(self) -> Self {
        let bias = self.bias.map(|(per, bias)| (per.choose(Per::Column, Per::Row), bias));
        Self { bias, ..self }
    }

    /// The epilogue for the part of C that starts at this element.
    pub(crate) fn starting_at(self, row: usize, column: usize) -> Self {
        let bias = self.bias.map(|(per, bias)| {
            let skipped = per.choose(row, column);
            let offset = bias.offset.wrapping_add_signed(skipped as isize * bias.stride);
            (per, Vector { len: bias.len - skipped, offset, ..bias })
        });
        Self { bias, ..self }
    }

    /// Adds the values of `BIAS_PARAMETERS`.
    pub(crate) fn push_bias(self, arguments: &mut ArgList<'a>) {
        if let Some((_, bias)) = self.bias {
            arguments.push(Untyped(bias.buffer)).push(bias.offset as i64).push(bias.stride as i64);
        }
    }
}
