//! The value of a flag, with expressions that are evaluated for each variant.

use clkit_host::output::Failure;

use super::scope::{Formula, Scope};
use crate::launch::Sizes;

/// In a value, each of these is followed by a count.
const PREFIXES_WITH_COUNT: [&str; 6] = ["zeros:", "uninit:", "fill:", "iota:", "random:", "local:"];

pub(super) struct FlagText(pub(super) Vec<Piece>);

pub(super) enum Piece {
    Literal(String),
    Formula { formula: Formula, minimum: i64 },
}

impl FlagText {
    pub(super) fn of_sizes(
        scope: &Scope,
        flag: &str,
        text: &str,
        minimum: i64,
    ) -> Result<Self, Failure> {
        // Like `run`, accept plain sizes in the form `1024x768`.
        let text = if Sizes::parse(text).is_ok() { &text.replace(['x', 'X'], ",") } else { text };
        Self::of_list(scope, flag, text, ",", minimum)
    }

    /// A count is one expression, or a shape such as `WxH`.
    fn of_count(scope: &Scope, flag: &str, text: &str) -> Result<Self, Failure> {
        match scope.formula(flag, text) {
            Ok(formula) => Ok(Self(vec![Piece::Formula { formula, minimum: 1 }])),
            Err(failure) => Self::of_list(scope, flag, text, "x", 1).map_err(|_| failure),
        }
    }

    fn of_list(
        scope: &Scope,
        flag: &str,
        text: &str,
        separator: &str,
        minimum: i64,
    ) -> Result<Self, Failure> {
        let mut pieces = Vec::new();
        for size in text.split(separator) {
            pieces.extend([
                Piece::Formula { formula: scope.formula(flag, size)?, minimum },
                Piece::Literal(separator.into()),
            ]);
        }
        pieces.pop();
        Ok(Self(pieces))
    }

    /// The value of `--arg` or `--expect`. A count or a number in it may be an expression. All
    /// other text stays as it is, and the launch checks it.
    pub(super) fn of_value(scope: &Scope, flag: &str, text: &str) -> Result<Self, Failure> {
        // The count before a struct, as in `fill:N:{id=1}`, may still be an expression.
        if let Some(brace) = text.find('{').filter(|_| !text.starts_with('@')) {
            let mut pieces = Self::of_value(scope, flag, &text[..brace])?.0;
            pieces.push(Piece::Literal(text[brace..].into()));
            return Ok(Self(pieces));
        }
        if text.contains(['@', '[']) {
            return Ok(Self(vec![Piece::Literal(text.into())]));
        }
        let (mut pieces, mut is_count) = (Vec::new(), false);
        for chunk in text.split_inclusive([':', ',']) {
            let part = chunk.trim_end_matches([':', ',']);
            let is_arithmetic = || {
                part.trim().chars().skip(1).any(|c| "+-*/%<>".contains(c))
                    && scope.formula(flag, part).is_ok()
            };
            let varies = match is_count {
                true => Sizes::parse_shape(part).is_err(),
                false => !chunk.ends_with(':') && (scope.is_mentioned_in(part) || is_arithmetic()),
            };
            match (varies, is_count) {
                (true, true) => pieces.extend(Self::of_count(scope, flag, part)?.0),
                (true, false) => {
                    let formula = scope.formula(flag, part)?;
                    pieces.push(Piece::Formula { formula, minimum: i64::MIN });
                }
                (false, _) => pieces.push(Piece::Literal(part.into())),
            }
            let separator = &chunk[part.len()..];
            pieces.push(Piece::Literal(separator.into()));
            is_count = PREFIXES_WITH_COUNT.contains(&chunk.trim_start());
        }
        Ok(Self(pieces))
    }

    pub(super) fn for_variant(&self, scope: &Scope, point: &[usize]) -> Result<String, Failure> {
        let each = self.0.iter().map(|piece| match piece {
            Piece::Literal(text) => Ok(text.clone()),
            Piece::Formula { formula, minimum } => {
                scope.value(formula, point, *minimum).map(|it| it.to_string())
            }
        });
        each.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::NamedValue;
    use crate::tune::request::KernelFlags;

    #[test]
    fn only_counts_and_numbers_that_are_expressions_are_filled_in() {
        let parameters = vec![NamedValue::parse("T=4,8").unwrap()];
        let scope = Scope::new(&KernelFlags { parameters, ..KernelFlags::default() }).unwrap();
        let for_variant = |text| {
            FlagText::of_value(&scope, "--arg", text).unwrap().for_variant(&scope, &[1]).unwrap()
        };
        for (text, expected) in [
            ("local:T*T", "local:64"),
            ("fill:64/T:T,0.5,-T,1e-3", "fill:8:8,0.5,-8,1e-3"),
            ("uint:zeros:32*32", "uint:zeros:1024"),
            ("32*32", "1024"),
            ("uninit:T*2", "uninit:16"),
            ("fill:T:{T=1,a=[1,-2]}", "fill:8:{T=1,a=[1,-2]}"),
            ("zeros:TxT/2", "zeros:8x4"),
        ] {
            assert_eq!(for_variant(text), expected);
        }
        for kept in [
            "@T.npy",
            "[1,2]",
            "zeros:640x480",
            "0xff",
            "-0",
            "-inf",
            "1e+5",
            "linear,clamp-to-edge",
            "",
        ] {
            assert_eq!(for_variant(kept), kept);
        }
    }
}
