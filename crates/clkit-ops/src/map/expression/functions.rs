//! The functions that an expression may call. None takes a pointer, and all are defined for any
//! arguments.

use super::code::{Code, Value, Variable};
use super::mistake::Problem;
use super::types::common;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// OpenCL C's own function of floats.
    Real,
    /// OpenCL C's own test of a float.
    Test,
    /// A function of any type. OpenCL C's own is undefined for some arguments.
    Ordering,
}

/// The kind, the number of arguments and the names.
const FUNCTIONS: [(Kind, usize, &str); 7] = [
    (Kind::Ordering, 1, "abs"),
    (Kind::Ordering, 2, "min max"),
    (Kind::Ordering, 3, "clamp"),
    (
        Kind::Real,
        1,
        "sqrt rsqrt cbrt fabs exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan \
         sinh cosh tanh asinh acosh atanh erf erfc floor ceil trunc round rint",
    ),
    (Kind::Real, 2, "pow hypot fmod fmin fmax copysign atan2"),
    (Kind::Real, 3, "fma"),
    (Kind::Test, 1, "isnan isinf isfinite"),
];

pub(super) struct Function {
    name: &'static str,
    kind: Kind,
    arity: usize,
}

fn all() -> impl Iterator<Item = Function> {
    let row = |(kind, arity, names): (_, _, &'static str)| {
        names.split(' ').map(move |name| Function { name, kind, arity })
    };
    FUNCTIONS.into_iter().flat_map(row)
}

pub(super) fn named(name: &str) -> Result<Function, Problem> {
    all().find(|function| function.name == name).ok_or_else(|| {
        let names: Vec<_> = all().map(|function| function.name).collect();
        let help = format!("use one of these: {}", names.join(", "));
        Problem::new(format!("`{name}` is not a function that a map can call"), help)
    })
}

impl Function {
    pub(super) fn call(&self, code: &mut Code, arguments: &[Value]) -> Result<Value, Problem> {
        let &Self { name, kind, arity } = self;
        if arguments.len() != arity {
            let noun = if arity == 1 { "argument" } else { "arguments" };
            let message = format!("`{name}` takes {arity} {noun}, but it got {}", arguments.len());
            let example = ["x", "y", "z"][..arity].join(", ");
            return Err(Problem::new(message, format!("write `{name}({example})`")));
        }
        let scalar = match common(arguments)? {
            scalar if scalar.is_float() || kind == Kind::Ordering => scalar,
            _ => code.real,
        };
        let is_truth =
            kind == Kind::Ordering && arguments.iter().all(|it| matches!(it, Value::Truth(_)));
        let arguments: Vec<_> = arguments.iter().map(|it| code.cast(it, scalar)).collect();
        let list = arguments.iter().map(Variable::to_string).collect::<Vec<_>>().join(", ");
        let result = Value::Number(match (kind, &arguments[..]) {
            (Kind::Ordering, [x]) => magnitude(code, x),
            (Kind::Ordering, [a, b]) => extreme(code, a, if name == "min" { "<" } else { ">" }, b),
            (Kind::Ordering, [x, low, high]) => {
                let raised = extreme(code, x, ">", low);
                extreme(code, &raised, "<", high)
            }
            (Kind::Test, _) => return Ok(Value::Truth(code.mask(format_args!("{name}({list})")))),
            _ => code.define(scalar, format_args!("{name}({list})")),
        });
        Ok(if is_truth { Value::Truth(code.truth(&result)) } else { result })
    }
}

fn magnitude(code: &mut Code, x: &Variable) -> Variable {
    if x.scalar.is_float() {
        return code.define(x.scalar, format_args!("fabs({x})"));
    }
    let (zero, negated) = (code.whole_number(0, x.scalar), code.negate(x));
    let is_negative = code.mask(format_args!("{x} < {zero}"));
    code.select(&is_negative, &negated, x)
}

/// `a` if it `beats` `b` or is NaN, and otherwise `b`.
fn extreme(code: &mut Code, a: &Variable, beats: &str, b: &Variable) -> Variable {
    let wins = match a.scalar.is_float() {
        true => code.mask(format_args!("({a} {beats} {b}) | isnan({a})")),
        false => code.mask(format_args!("{a} {beats} {b}")),
    };
    code.select(&wins, a, b)
}
