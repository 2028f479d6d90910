//! What each operator means.

use clkit::Scalar;

use super::code::{Code, Mask, Value, Variable};
use super::mistake::Problem;
use super::types::common;

type Outcome = Result<Value, Problem>;

pub(super) fn unary(code: &mut Code, operator: &'static str, operand: Value) -> Outcome {
    let scalar = common([&operand])?;
    Ok(match (operator, &operand) {
        ("+", _) => operand,
        // In C, `~` of a comparison is never 0. Here it means "not", as in NumPy.
        ("!", _) | ("~", Value::Truth(_)) => {
            let Mask(mask) = code.truth(&operand);
            Value::Truth(code.mask(format_args!("~{mask}")))
        }
        ("-", &Value::Literal(value)) if -value >= i64::MIN.into() => Value::Literal(-value),
        ("-", _) => {
            let operand = code.cast(&operand, scalar);
            Value::Number(code.negate(&operand))
        }
        _ => {
            require_integer(operator, scalar)?;
            let operand = code.cast(&operand, scalar);
            Value::Number(code.define(scalar, format_args!("~{operand}")))
        }
    })
}

pub(super) fn binary(
    code: &mut Code,
    operator: &'static str,
    left: Value,
    right: Value,
) -> Outcome {
    match operator {
        "&&" | "||" => {
            let (Mask(a), Mask(b)) = (code.truth(&left), code.truth(&right));
            return Ok(Value::Truth(code.mask(format_args!("{a} {} {b}", &operator[..1]))));
        }
        "&" | "|" | "^" if matches!((&left, &right), (Value::Truth(_), Value::Truth(_))) => {
            let (Mask(a), Mask(b)) = (code.truth(&left), code.truth(&right));
            return Ok(Value::Truth(code.mask(format_args!("{a} {operator} {b}"))));
        }
        "<<" | ">>" => return shift(code, operator, &left, &right).map(Value::Number),
        _ => {}
    }
    let scalar = common([&left, &right])?;
    let (a, b) = (code.cast(&left, scalar), code.cast(&right, scalar));
    let plain = format!("{a} {operator} {b}");
    Ok(Value::Number(match operator {
        "==" | "!=" | "<" | "<=" | ">" | ">=" => return Ok(Value::Truth(code.mask(plain))),
        "&" | "|" | "^" => {
            require_integer(operator, scalar).map(|()| code.define(scalar, plain))?
        }
        "%" if scalar.is_float() => code.define(scalar, format_args!("fmod({a}, {b})")),
        _ if scalar.is_float() => code.define(scalar, plain),
        "/" | "%" => divide(code, operator, &a, &b),
        _ => code.wrapping(&a, operator, &b),
    }))
}

/// `condition ? yes : no`. Both sides are computed, which is harmless.
pub(super) fn choose(code: &mut Code, condition: &Value, yes: Value, no: Value) -> Outcome {
    let (scalar, mask) = (common([&yes, &no])?, code.truth(condition));
    if let (Value::Truth(Mask(yes)), Value::Truth(Mask(no))) = (&yes, &no) {
        return Ok(Value::Truth(Mask(code.select(&mask, yes, no))));
    }
    let (yes, no) = (code.cast(&yes, scalar), code.cast(&no, scalar));
    Ok(Value::Number(code.select(&mask, &yes, &no)))
}

/// A CPU traps on a division by 0, and on that of the lowest integer by -1. Both divide by 1
/// instead, which is right for all but `x / 0`.
fn divide(code: &mut Code, operator: &str, a: &Variable, b: &Variable) -> Variable {
    let scalar = a.scalar;
    let [zero, one] = [0, 1].map(|value| code.whole_number(value, scalar));
    let is_by_zero = code.mask(format_args!("{b} == {zero}"));
    let mut divisor = code.select(&is_by_zero, &one, b);
    if !scalar.is_unsigned() {
        let lowest = code.whole_number(-1 << (8 * scalar.size() - 1), scalar);
        let overflows = code.mask(format_args!("({a} == {lowest}) & ({b} == -{one})"));
        divisor = code.select(&overflows, &one, &divisor);
    }
    let result = code.define(scalar, format_args!("{a} {operator} {divisor}"));
    code.select(&is_by_zero, &zero, &result)
}

/// OpenCL C would use only the low bits of the count.
fn shift(
    code: &mut Code,
    operator: &str,
    left: &Value,
    right: &Value,
) -> Result<Variable, Problem> {
    let scalar = common([left])?;
    require_integer(operator, scalar)?;
    require_integer(operator, common([right])?)?;
    let bits = 8 * scalar.size() as i128;
    if let &Value::Literal(count) = right
        && !(0..bits).contains(&count)
    {
        let message = format!("`{scalar}` has {bits} bits, so a shift by {count} loses them all");
        return Err(Problem::new(message, "check the count, or cast the value to `long`"));
    }
    let (value, count) = (code.cast(left, scalar), code.cast(right, Scalar::ULong));
    let limit = code.whole_number(bits, Scalar::ULong);
    let is_in_range = code.mask(format_args!("{count} < {limit}"));
    let count = code.cast(&Value::Number(count), scalar);
    let shifted = match operator {
        "<<" => code.wrapping(&value, operator, &count),
        _ => code.define(scalar, format_args!("{value} >> {count}")),
    };
    let emptied = match operator == ">>" && !scalar.is_unsigned() {
        true => code.define(scalar, format_args!("{value} >> {}", bits - 1)),
        false => code.whole_number(0, scalar),
    };
    Ok(code.select(&is_in_range, &shifted, &emptied))
}

fn require_integer(operator: &str, scalar: Scalar) -> Result<(), Problem> {
    if !scalar.is_float() {
        return Ok(());
    }
    let help = match operator {
        "^" => "write a power as `pow(x, y)`",
        _ => "cast it to an integer, such as with `(int)`",
    };
    Err(Problem::new(format!("`{operator}` needs integers, but it got a `{scalar}`"), help))
}
