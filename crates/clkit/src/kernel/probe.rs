//! Finds what a typedef or struct is, which no driver tells.
//!
//! The source is compiled once more with a kernel appended for each such type. That kernel's
//! parameters point to arrays whose bounds are the answers, and the driver spells the bounds out in
//! the parameters' type names. Nothing is launched.

use std::collections::HashMap;
use std::fmt::Write;

use super::declared_parameters;
use crate::{DataType, Program, Scalar};

/// What a type turned out to be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Probed {
    Data(DataType),
    Sampler,
}

/// Resolves the unknown types of all of `program`'s kernels, as far as they can be.
pub(crate) fn resolve_all(program: &Program) -> HashMap<String, Probed> {
    let kernels = program.kernel_names().unwrap_or_default();
    let mut types: Vec<String> = kernels
        .iter()
        .filter_map(|name| declared_parameters(&program.kernel_handle(name).ok()?).ok())
        .flatten()
        .filter_map(|parameter| parameter.unresolved_type())
        .collect();
    types.sort_unstable();
    types.dedup();
    let mut found = HashMap::new();
    resolve(program, &types, &mut found);
    found
}

/// A type with no size, such as an undefined struct, fails the whole build; halving isolates it.
fn resolve(program: &Program, types: &[String], found: &mut HashMap<String, Probed>) {
    if types.is_empty() {
        return;
    }
    if let Some(probe) = program.rebuilt_with(&source(types)) {
        let answers = types.iter().enumerate();
        found.extend(
            answers.filter_map(|(index, name)| Some((name.clone(), answer(&probe, index)?))),
        );
    } else if types.len() > 1 {
        let (left, right) = types.split_at(types.len() / 2);
        resolve(program, left, found);
        resolve(program, right, found);
    }
}

/// The types that an answer can name. An answer is a position in this list, from 1; 0 is none.
fn candidates() -> impl Iterator<Item = (String, Probed)> {
    let numbers = DataType::numbers().map(|number| (number.to_string(), Probed::Data(number)));
    numbers.chain([("sampler_t".to_owned(), Probed::Sampler)])
}

fn source(types: &[String]) -> String {
    // The names have been through the preprocessor once, and must not be expanded again.
    let names = candidates()
        .map(|(name, _)| name)
        .chain(types.iter().cloned())
        .collect::<Vec<_>>()
        .join(" ");
    let words = names.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut text = String::from("\n");
    for word in words.filter(|word| word.starts_with(char::is_alphabetic)) {
        let _ = writeln!(text, "#undef {word}");
    }
    for extension in ["cl_khr_fp16", "cl_khr_fp64"] {
        let _ = writeln!(
            text,
            "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif"
        );
    }
    for (index, name) in types.iter().enumerate() {
        let is = |other: &str| format!("__builtin_types_compatible_p(__typeof__({name}), {other})");
        // Each bound is one more than its answer, as an array cannot be empty.
        let _ = writeln!(text, "__kernel void __clkit_probe_{index}(");
        let _ = writeln!(text, "__global char (*__size)[1 + sizeof(__typeof__({name}))],");
        let _ = writeln!(text, "__global char (*__which)[1");
        for (position, (candidate, meaning)) in (1..).zip(candidates()) {
            let (extension, in_arrays) = match meaning {
                Probed::Data(DataType::Number { scalar: Scalar::Double, .. }) => {
                    (Some("cl_khr_fp64"), true)
                }
                // Without the extension `half` is still a type to point to, and nothing more.
                Probed::Data(DataType::Number { scalar: Scalar::Half, width: 1 }) => (None, false),
                Probed::Data(DataType::Number { scalar: Scalar::Half, .. }) => {
                    (Some("cl_khr_fp16"), true)
                }
                Probed::Data(_) => (None, true),
                Probed::Sampler => (None, false),
            };
            let or_array = if in_arrays { is(&format!("{candidate}[]")) } else { "0".to_owned() };
            let condition = extension.map_or("1".to_owned(), |name| format!("defined({name})"));
            let _ = writeln!(
                text,
                "#if {condition}\n+ {position} * ({} | {or_array})\n#endif",
                is(&candidate)
            );
        }
        text.push_str("]) {}\n");
    }
    text
}

fn answer(probe: &Program, index: usize) -> Option<Probed> {
    let kernel = probe.kernel_handle(&format!("__clkit_probe_{index}")).ok()?;
    let parameters = declared_parameters(&kernel).ok()?;
    let bound = |position: usize| {
        let (_, rest) = parameters.get(position)?.type_name()?.split_once('[')?;
        rest.split_once(']')?.0.trim().parse::<usize>().ok()?.checked_sub(1)
    };
    match bound(1)?.checked_sub(1) {
        Some(position) => candidates().nth(position).map(|(_, meaning)| meaning),
        None => Some(Probed::Data(DataType::Aggregate { size: bound(0)? })),
    }
}
