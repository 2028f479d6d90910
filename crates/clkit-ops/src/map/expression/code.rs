//! The OpenCL C of an expression: one statement on vectors for each step.

use std::fmt::{self, Display};

use clkit::Scalar;

use crate::runtime::wide::integer;

/// The value of a part of an expression.
#[derive(Clone, Debug)]
pub(super) enum Value {
    /// A whole number, which has no type yet. It fits in a `long` or in a `ulong`.
    Literal(i128),
    /// True or false, which counts as 1 or 0.
    Truth(Mask),
    Number(Variable),
}

/// A vector in the code. `Display` gives its name.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    name: String,
    pub scalar: Scalar,
}

/// A vector of `int`, with all bits set where it is true.
#[derive(Clone, Debug)]
pub(super) struct Mask(pub Variable);

pub(super) struct Code {
    width: usize,
    /// The type of a number such as `0.1`.
    pub real: Scalar,
    statements: Vec<String>,
}

impl Value {
    pub(super) fn variable(name: String, scalar: Scalar) -> Self {
        Self::Number(Variable { name, scalar })
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Code {
    pub(super) fn new(width: usize, real: Scalar) -> Self {
        Self { width, real, statements: Vec::new() }
    }

    /// All statements, and a last one that returns `result` as `scalar`.
    pub(super) fn returning(mut self, result: &Value, scalar: Scalar) -> String {
        let result = self.cast(result, scalar);
        self.statements.concat() + &format!("    return {result};\n")
    }

    /// Adds a statement that keeps `value` in a new variable.
    pub(super) fn define(&mut self, scalar: Scalar, value: impl Display) -> Variable {
        let name = format!("step{}", self.statements.len());
        self.statements.push(format!("    {scalar}{} {name} = {value};\n", self.width));
        Variable { name, scalar }
    }

    /// Keeps the result of comparing vectors, whose elements are as wide as theirs.
    pub(super) fn mask(&mut self, comparison: impl Display) -> Mask {
        let width = self.width;
        Mask(self.define(Scalar::Int, format_args!("convert_int{width}({comparison})")))
    }

    pub(super) fn real_number(&mut self, value: f64, scalar: Scalar) -> Variable {
        let bits = match scalar {
            Scalar::Float => format!("{:#x}U", (value as f32).to_bits()),
            _ => format!("{:#x}UL", value.to_bits()),
        };
        self.define(scalar, format!("({scalar}{})(as_{scalar}({bits}))", self.width))
    }

    pub(super) fn whole_number(&mut self, value: i128, scalar: Scalar) -> Variable {
        match scalar {
            Scalar::Float => self.real_number((value as f32).into(), scalar),
            Scalar::Double => self.real_number(value as f64, scalar),
            _ => {
                let (width, bits) = (self.width, value as u64);
                self.define(scalar, format_args!("({scalar}{width})(({scalar}){bits:#x}UL)"))
            }
        }
    }

    /// Converts as Rust's `as` does.
    pub(super) fn cast(&mut self, value: &Value, to: Scalar) -> Variable {
        let convert = format!("convert_{to}{}", self.width);
        match value {
            &Value::Literal(literal) => self.whole_number(literal, to),
            Value::Truth(Mask(mask)) => self.define(to, format_args!("{convert}(-{mask})")),
            Value::Number(from) if from.scalar == to => from.clone(),
            Value::Number(from) if from.scalar.is_float() && !to.is_float() => {
                self.saturate(from, to)
            }
            Value::Number(from) => self.define(to, format_args!("{convert}({from})")),
        }
    }

    /// Casts a float to an integer. Only values in range are converted, so that no result
    /// depends on the driver.
    fn saturate(&mut self, from: &Variable, to: Scalar) -> Variable {
        let count = 1i128 << (8 * to.size());
        let lowest = if to.is_unsigned() { 0 } else { -count / 2 };
        let [low, end, zero] =
            [lowest, lowest + count, 0].map(|it| self.whole_number(it, from.scalar));
        let is_low = self.mask(format_args!("{from} <= {low}"));
        let is_high = self.mask(format_args!("{from} >= {end}"));
        let is_inside = self.mask(format_args!("({from} > {low}) & ({from} < {end})"));
        let inside = self.select(&is_inside, from, &zero);
        let converted = self.define(to, format!("convert_{to}{}({inside})", self.width));
        let [least, most] = [lowest, lowest + count - 1].map(|it| self.whole_number(it, to));
        let raised = self.select(&is_low, &least, &converted);
        self.select(&is_high, &most, &raised)
    }

    /// Where `value` is not 0.
    pub(super) fn truth(&mut self, value: &Value) -> Mask {
        match value {
            &Value::Literal(literal) => {
                Mask(self.whole_number(-i128::from(literal != 0), Scalar::Int))
            }
            Value::Truth(mask) => mask.clone(),
            Value::Number(number) => {
                let zero = self.whole_number(0, number.scalar);
                self.mask(format_args!("{number} != {zero}"))
            }
        }
    }

    pub(super) fn select(&mut self, Mask(mask): &Mask, yes: &Variable, no: &Variable) -> Variable {
        let (scalar, signed) = (yes.scalar, integer(yes.scalar.size(), false));
        self.define(scalar, format_args!("CHOOSE({scalar}, {signed}, {mask}, {yes}, {no})"))
    }

    /// Applies an operator to integers of one type. It computes without a sign, because in OpenCL C
    /// only that may wrap.
    pub(super) fn wrapping(&mut self, a: &Variable, operator: &str, b: &Variable) -> Variable {
        let as_own = format!("as_{}{}", a.scalar, self.width);
        let as_unsigned = format!("as_{}{}", integer(a.scalar.size(), true), self.width);
        self.define(
            a.scalar,
            format_args!("{as_own}({as_unsigned}({a}) {operator} {as_unsigned}({b}))"),
        )
    }

    pub(super) fn negate(&mut self, value: &Variable) -> Variable {
        if value.scalar.is_float() {
            return self.define(value.scalar, format_args!("-{value}"));
        }
        let zero = self.whole_number(0, value.scalar);
        self.wrapping(&zero, "-", value)
    }
}
