//! The grammar of expressions.
//!
//! ```text
//! choice = binary [ "?" choice ":" choice ]
//! binary = unary { operator unary }
//! unary  = ( "+" | "-" | "!" | "~" | "(" type ")" ) unary | atom
//! atom   = number | name | name "(" choice { "," choice } ")" | "(" choice ")"
//! ```

use std::f64::consts::PI;

use clkit::Scalar;

use super::code::{Code, Value};
use super::mistake::{Mistake, Problem};
use super::tokens::{Kind, Token};
use super::{functions, input_variable, operators};

/// This keeps the parser's recursion from filling the stack.
const MOST_DEPTH: usize = 64;

/// The binary operators, from the loosest to the tightest, as in C.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    ORDERINGS,
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

const ORDERINGS: &[&str] = &["<", "<=", ">", ">="];

const CONSTANTS: [(&str, f64); 3] = [("INFINITY", f64::INFINITY), ("NAN", f64::NAN), ("M_PI", PI)];

type Parsed = Result<Value, Mistake>;

struct Parser<'a> {
    /// The tokens that are left. The last one is never taken.
    tokens: &'a [Token<'a>],
    inputs: &'a [(&'a str, Scalar)],
    code: &'a mut Code,
    depth: usize,
}

/// Adds the steps of the expression to `code`, and returns its value.
pub(super) fn parse(tokens: &[Token<'_>], inputs: &[(&str, Scalar)], code: &mut Code) -> Parsed {
    let mut parser = Parser { tokens, inputs, code, depth: 0 };
    let value = parser.choice()?;
    match parser.tokens[0].kind {
        Kind::End => Ok(value),
        _ => Err(parser.unexpected("an operator")),
    }
}

impl Parser<'_> {
    fn choice(&mut self) -> Parsed {
        let (condition, mark) = (self.binary(0)?, self.tokens[0]);
        if !self.skip("?") {
            return Ok(condition);
        }
        let if_true = self.nested(Self::choice)?;
        self.expect(":")?;
        let if_false = self.nested(Self::choice)?;
        operators::choose(self.code, &condition, if_true, if_false).map_err(|it| it.at(&mark))
    }

    /// Parses operands that are joined by operators of level `loosest` or tighter.
    fn binary(&mut self, loosest: usize) -> Parsed {
        let (mut left, mut previous) = (self.unary()?, "");
        while let token @ Token { kind: Kind::Symbol(symbol), .. } = self.tokens[0]
            && let Some(level) = (loosest..LEVELS.len()).find(|&it| LEVELS[it].contains(&symbol))
        {
            if ORDERINGS.contains(&previous) && ORDERINGS.contains(&symbol) {
                let message = format!("`{symbol}` compares the result of a comparison");
                return Err(
                    Problem::new(message, "write `a < b < c` as `a < b && b < c`").at(&token)
                );
            }
            previous = symbol;
            self.advance();
            let right = self.nested(|parser| parser.binary(level + 1))?;
            left = operators::binary(self.code, symbol, left, right).map_err(|it| it.at(&token))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        let token = self.tokens[0];
        match (token.kind, self.tokens.get(1).map(|next| next.kind)) {
            (Kind::Symbol(symbol @ ("+" | "-" | "!" | "~")), _) => {
                self.advance();
                let operand = self.nested(Self::unary)?;
                operators::unary(self.code, symbol, operand).map_err(|it| it.at(&token))
            }
            (Kind::Symbol("("), Some(Kind::Type(scalar))) => {
                self.advance();
                self.advance();
                self.expect(")")?;
                let operand = self.nested(Self::unary)?;
                Ok(Value::Number(self.code.cast(&operand, scalar)))
            }
            _ => self.atom(),
        }
    }

    fn atom(&mut self) -> Parsed {
        let token = self.tokens[0];
        if self.skip("(") {
            let value = self.nested(Self::choice)?;
            return self.expect(")").map(|()| value);
        }
        if !matches!(token.kind, Kind::Name | Kind::Integer(_) | Kind::Real) {
            return Err(self.unexpected("a value"));
        }
        self.advance();
        let value = match token.kind {
            Kind::Integer(value) => Ok(Value::Literal(value.into())),
            Kind::Real => self.real(token.text),
            _ if self.skip("(") => {
                let function = functions::named(token.text).map_err(|it| it.at(&token))?;
                let arguments = self.arguments()?;
                function.call(self.code, &arguments)
            }
            _ => self.named(token.text),
        };
        value.map_err(|problem| problem.at(&token))
    }

    fn arguments(&mut self) -> Result<Vec<Value>, Mistake> {
        let mut arguments = vec![self.nested(Self::choice)?];
        while self.skip(",") {
            arguments.push(self.nested(Self::choice)?);
        }
        self.expect(")").map(|()| arguments)
    }

    fn real(&mut self, text: &str) -> Result<Value, Problem> {
        let (digits, scalar) =
            text.strip_suffix('f').map_or((text, self.code.real), |digits| (digits, Scalar::Float));
        // A `float` is read as one, because rounding twice could give its neighbour.
        let value = match scalar {
            Scalar::Float => digits.parse::<f32>().map(f64::from),
            _ => digits.parse(),
        };
        match value {
            Ok(value) if value.is_finite() => {
                Ok(Value::Number(self.code.real_number(value, scalar)))
            }
            _ => {
                let message = format!("`{text}` is too large for a `{scalar}`");
                Err(Problem::new(message, "use a smaller number, or `INFINITY`"))
            }
        }
    }

    fn named(&mut self, name: &str) -> Result<Value, Problem> {
        if let Some(index) = self.inputs.iter().position(|input| input.0 == name) {
            return Ok(Value::variable(input_variable(index), self.inputs[index].1));
        }
        if let Some(&(_, value)) = CONSTANTS.iter().find(|constant| constant.0 == name) {
            return Ok(Value::Number(self.code.real_number(value, self.code.real)));
        }
        let known = self.inputs.iter().map(|it| it.0).chain(CONSTANTS.map(|it| it.0));
        let help = format!("use one of these: {}", known.collect::<Vec<_>>().join(", "));
        Err(Problem::new(format!("no input is called `{name}`"), help))
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MOST_DEPTH {
            let message = format!("the nesting is more than {MOST_DEPTH} deep");
            return Err(
                Problem::new(message, "split the work into several maps").at(&self.tokens[0])
            );
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    fn advance(&mut self) {
        self.tokens = &self.tokens[1..];
    }

    /// Takes the next token if it is `symbol`.
    fn skip(&mut self, symbol: &'static str) -> bool {
        let is_next = self.tokens[0].kind == Kind::Symbol(symbol);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, symbol: &'static str) -> Result<(), Mistake> {
        if self.skip(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn unexpected(&self, expected: &str) -> Mistake {
        let token = &self.tokens[0];
        let found = match token.kind {
            Kind::End => "the end".to_owned(),
            _ => format!("`{}`", token.text),
        };
        let help = match token.kind {
            Kind::Type(scalar) => format!("write a cast as `({scalar})x`"),
            _ => "write one expression as in C, such as `x > 0 ? a * x : exp(x) - 1`".to_owned(),
        };
        Problem::new(format!("expected {expected}, but found {found}"), help).at(token)
    }
}
