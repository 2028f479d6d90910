//! Splits an expression into tokens.

use clkit::Scalar;

use super::mistake::{Mistake, Problem};

/// This limits the time that a driver needs to compile an expression.
const MOST_TOKENS: usize = 2000;

/// A symbol comes before any symbol that it starts with.
const SYMBOLS: [&str; 25] = [
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "<", ">", "+", "-", "*", "/", "%", "&", "|",
    "^", "~", "!", "?", ":", "(", ")", ",",
];

const TYPES: [Scalar; 10] = {
    use Scalar::*;
    [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Double]
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Name,
    Type(Scalar),
    Integer(u64),
    /// A number with a point or an exponent. Its value depends on its type.
    Real,
    Symbol(&'static str),
    End,
}

/// The tokens of `text`. The last one is [`Kind::End`].
pub(super) fn split(text: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        rest = rest.trim_ascii_start();
        let (len, kind) = first_token(rest);
        let token = |kind| Token { kind, text: &rest[..len], start: text.len() - rest.len() };
        let token = token(kind.map_err(|problem| problem.at(&token(Kind::End)))?);
        tokens.push(token);
        if token.kind == Kind::End {
            return Ok(tokens);
        }
        if tokens.len() > MOST_TOKENS {
            let message = format!("there are more than {MOST_TOKENS} names, numbers and symbols");
            return Err(Problem::new(message, "split the work into several maps").at(&token));
        }
        rest = &rest[len..];
    }
}

/// The length in bytes and the kind of the token that `text` starts with.
fn first_token(text: &str) -> (usize, Result<Kind, Problem>) {
    let Some(first) = text.chars().next() else { return (0, Ok(Kind::End)) };
    if first.is_ascii_alphabetic() || first == '_' {
        let len = text.bytes().take_while(|&byte| is_in_word(byte)).count();
        let scalar = TYPES.into_iter().find(|scalar| scalar.to_string() == text[..len]);
        return (len, Ok(scalar.map_or(Kind::Name, Kind::Type)));
    }
    if text.strip_prefix('.').unwrap_or(text).starts_with(|it: char| it.is_ascii_digit()) {
        let len = number_len(text.as_bytes());
        return (len, number(&text[..len]));
    }
    let refuse = |len, help| {
        let message = format!("`{}` is not allowed", text[..len].escape_debug());
        (len, Err(Problem::new(message, help)))
    };
    match text.as_bytes() {
        [b'*', b'*', ..] => refuse(2, "write a power as `pow(x, y)`"),
        [b'+', b'+', ..] | [b'-', b'-', ..] => refuse(2, "an expression cannot change its inputs"),
        _ => match (SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol)), first) {
            (Some(symbol), _) => (symbol.len(), Ok(Kind::Symbol(symbol))),
            (None, '[') => refuse(1, "a name alone stands for the current element"),
            (None, '=') => refuse(1, "write only the value of the output, and compare with `==`"),
            _ => {
                refuse(first.len_utf8(), "use only names, numbers, operators, casts and functions")
            }
        },
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Letters that follow a number count as part of it, so that `2x` is one mistake.
fn number_len(text: &[u8]) -> usize {
    let is_decimal = !matches!(text, [b'0', b'x' | b'X', ..]);
    let continues = |at: usize| match text[at] {
        b'+' | b'-' => is_decimal && text[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte == b'.' || is_in_word(byte),
    };
    (1..text.len()).find(|&at| !continues(at)).unwrap_or(text.len())
}

fn number(text: &str) -> Result<Kind, Problem> {
    let integer = |digits, radix| u64::from_str_radix(digits, radix).ok().map(Kind::Integer);
    let kind = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
        _ if text.contains(['.', 'e', 'E']) => {
            text.strip_suffix('f').unwrap_or(text).parse::<f64>().ok().map(|_| Kind::Real)
        }
        // C would read this in base 8.
        [b'0', _, ..] => None,
        _ => integer(text, 10),
    };
    let help = "write it like `12`, `0xff`, `1.5e-3` or `1.5f`; a whole number has at most 64 bits";
    kind.ok_or_else(|| Problem::new(format!("`{text}` is not a valid number"), help))
}
