//! Turns the program of the launch into the files and options of a capture.

use clkit_capture::{self as capture, Draft, Form};
use clkit_host::message;
use clkit_host::message::Message;
use clkit_host::output::Failure;
use clkit_source::{decode, tokens};

use super::launch::Launch;
use super::sources::Sources;
use crate::objects::{Input, Program};

/// Adds the program's files to `draft`.
pub(super) fn add(
    draft: &mut Draft,
    launch: &Launch,
    warnings: &mut Vec<Failure>,
) -> Result<capture::Program, Failure> {
    let built = launch.kernel.program.as_deref().and_then(|it| Some((it, it.build.as_ref()?)));
    let (program, build) = built.ok_or_else(|| {
        unsupported(message!("its program was made by an extension, or inside a build's callback"))
    })?;
    let options = decode(&build.options).trim().to_owned();
    let (form, name, bytes) = match &*program.input {
        Input::Source(_) => return add_sources(draft, launch, program, warnings),
        Input::Linked(_) => {
            let program = add_sources(draft, launch, program, warnings)?;
            return Ok(capture::Program { link_options: options, ..program });
        }
        Input::BuiltIn => return Err(unsupported(message!("it is built into the device"))),
        Input::SpirV(_) if launch.is_specialized => {
            return Err(unsupported(message!("its SPIR-V has specialization constants")));
        }
        Input::SpirV(module) => (Form::Spirv, "program.spv", module),
        Input::Binaries(binaries) => {
            warnings.push(Failure::new(
                message!(
                    "the program gave no source, so the capture has a binary for this device only"
                ),
                message!("if the program keeps a cache of kernels, empty it and capture again"),
            ));
            let position =
                build.logs.iter().position(|(device, _)| *device == launch.device.handle);
            let binary = binaries.get(position.unwrap_or(0));
            let binary =
                binary.ok_or_else(|| unsupported(message!("it has no binary for its device")))?;
            (Form::Binary, "program.bin", binary)
        }
    };
    let file = draft.add(name, bytes.clone());
    Ok(capture::Program { form, file, options, ..capture::Program::default() })
}

fn add_sources(
    draft: &mut Draft,
    launch: &Launch,
    program: &Program,
    warnings: &mut Vec<Failure>,
) -> Result<capture::Program, Failure> {
    let mut units = Vec::new();
    collect_units(program, &mut units)?;
    // The source with the kernel comes first, as it is the one that a FILE replaces.
    let mentions =
        |text: &str, words: &[&str]| tokens(text).windows(words.len()).any(|it| it == words);
    let name = &*launch.kernel.name;
    units.sort_by_cached_key(|(text, _)| {
        let is_kernel = |word| mentions(text, &[word, "void", name]);
        (!is_kernel("kernel") && !is_kernel("__kernel"), !mentions(text, &[name]))
    });

    let mut sources = Sources::new(draft);
    let mut linked = Vec::new();
    for (number, (text, unit)) in (1..).zip(units) {
        let name = if number == 1 { "source.cl".into() } else { format!("source-{number}.cl") };
        linked.push(sources.add_unit(&name, &text, unit));
    }
    let headers = sources.finish(warnings);
    let capture::Unit { file, options } = linked.remove(0);
    Ok(capture::Program { file, options, headers, linked, ..capture::Program::default() })
}

/// Adds each source of `program` with its text, also those inside libraries. There is at least one.
fn collect_units<'a>(
    program: &'a Program,
    units: &mut Vec<(String, &'a Program)>,
) -> Result<(), Failure> {
    match (&*program.input, program.text()) {
        (_, Some(text)) => units.push((text, program)),
        (Input::Linked(inputs), _) if !inputs.is_empty() => {
            inputs.iter().try_for_each(|input| collect_units(input, units))?;
        }
        _ => return Err(unsupported(message!("it was linked from a part that has no source"))),
    }
    Ok(())
}

fn unsupported(reason: Message) -> Failure {
    Failure::new(reason, message!("make the program build this kernel from its source"))
}
