//! Tells the user what to do about a compile's result.
//!
//! A real project's kernel often compiles only with what its host program adds: macros, include
//! folders and other files. [`guesses`] proposes such flags, and [`experiments`] keeps those that
//! the compiler confirms. Other errors get the hint of their rule, in [`hints`].

mod code;
mod constants;
mod experiments;
mod guesses;
mod hints;
mod known_error;
mod nearby;
mod remedy;
mod unchecked;

use std::path::Path;

use clkit_host::settings::Settings;
use clkit_host::survey::Address;
use clkit_source::{Disk, LogReader, Source, code_lines};

use self::experiments::Subject;
use crate::build_flags::BuildFlags;
use crate::compilation::Compilation;
use crate::diagnostics::Diagnostics;

/// Adds hints to the result of compiling `file`, and shows errors with one cause only once.
///
/// `other_files` are files that the user named too, which may define what this one lacks.
pub fn advise(
    settings: &Settings,
    address: &Address,
    (file, flags): (&Path, &BuildFlags),
    other_files: &[&Path],
    compilation: &mut Compilation,
) {
    let subject = Subject { settings, address, file, flags, other_files };
    if compilation.compiles {
        unchecked::report_kernels(&subject, compilation);
    } else {
        let outcome = experiments::search(&subject, compilation);
        let (code, options) = (flags.code(file), Some(&flags.options.options[..]));
        hints::add(&hints::Subject { code, options }, compilation, outcome);
    }
    unchecked::report_raw_strings(&subject, compilation);
}

/// Compiles a file that the caller's own child has compiled, and adds hints to its errors.
///
/// Returns `None` if the driver fails, or if `file` is a pipe, which can be read only once.
pub fn compile_again(
    settings: &Settings,
    address: &Address,
    file: &Path,
    flags: &BuildFlags,
) -> Option<Compilation> {
    let subject = Subject { settings, address, file, flags, other_files: &[] };
    let mut compilation = subject.compile(flags)?;
    if !compilation.compiles {
        advise(settings, address, (file, flags), &[], &mut compilation);
    }
    Some(compilation)
}

/// The diagnostics, with hints, of a build that failed in another program. It has a log for each device.
pub fn diagnose_logs(source: &Source, logs: &[String]) -> Diagnostics {
    let logs = Vec::from_iter(logs.iter().map(|log| source.restore_log(log)));
    let reader = LogReader { name: source.name(), sources: vec![source], files: &Disk };
    let diagnostics = Diagnostics::from_parsed(&reader.errors(&logs));
    let mut compilation = Compilation::rejected(diagnostics);
    let subject = hints::Subject { code: code_lines(source.text()), options: None };
    hints::add(&subject, &mut compilation, None);
    compilation.diagnostics
}
