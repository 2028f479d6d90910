//! Translates a map's expression to OpenCL C.
//!
//! This is what keeps a map safe. No text of the user reaches the driver: inputs are numbered,
//! numbers are written again from their values, and operators and functions come from tables. The
//! code has no pointers, no loops and no undefined arithmetic.
//!
//! `tokens` splits the text and `parser` follows the grammar. `operators` and `functions` check the
//! `types` of each step, and add it to the `code`.

mod code;
mod functions;
mod mistake;
mod operators;
mod parser;
mod tokens;
mod types;

use clkit::{Result, Scalar};
use code::Code;
use tokens::Kind;

use crate::runtime::operands::Call;

pub(super) struct Translation {
    /// The statements of a function that returns the result, from vectors of the inputs.
    pub body: String,
    /// The widest floating-point type that the statements may use.
    pub real: Scalar,
}

/// The name that the code uses for an input.
pub(super) fn input_variable(index: usize) -> String {
    format!("input{index}")
}

/// Translates `text` to code for vectors of `width` elements.
pub(super) fn translate(
    call: Call<'_>,
    text: &str,
    inputs: &[(&str, Scalar)],
    output: Scalar,
    width: usize,
) -> Result<Translation> {
    check_names(call, inputs)?;
    let tokens = tokens::split(text).map_err(|mistake| mistake.error(call, text))?;
    let has_double = output == Scalar::Double
        || inputs.iter().any(|input| input.1 == Scalar::Double)
        || tokens.iter().any(|token| token.kind == Kind::Type(Scalar::Double));
    let real = if has_double { Scalar::Double } else { Scalar::Float };
    let mut code = Code::new(width, real);
    let result =
        parser::parse(&tokens, inputs, &mut code).map_err(|mistake| mistake.error(call, text))?;
    Ok(Translation { body: code.returning(&result, output), real })
}

fn check_names(call: Call<'_>, inputs: &[(&str, Scalar)]) -> Result<()> {
    for (index, &(name, _)) in inputs.iter().enumerate() {
        let tokens = tokens::split(name).unwrap_or_default();
        if !tokens.first().is_some_and(|token| token.kind == Kind::Name && token.text == name) {
            let help = "use letters, digits and `_`, start with a letter, and avoid names of types";
            return Err(call.usage_error(format!("{name:?} cannot name an input"), help));
        }
        if inputs[..index].iter().any(|earlier| earlier.0 == name) {
            let message = format!("two inputs are called `{name}`");
            return Err(call.usage_error(message, "give each input a name of its own"));
        }
    }
    Ok(())
}
