//! Adds clkit's own warnings to those of a driver. `clkit-lang` has the rules.

mod job;
mod macros;
mod text;

use std::path::Path;

use clkit_host::message::{Message, indented};
use clkit_host::output::Failure;
use clkit_host::settings::Settings;
use clkit_host::survey::Address;
use clkit_host::{counted, message};
use clkit_lang::lints::IDS;

pub use self::job::FindLints;
use self::job::Found;
use crate::build_flags::BuildFlags;
use crate::compilation::Compilation;
use crate::diagnostics::{Diagnostic, Diagnostics, Severity};
use crate::kernel_file::printable_path;

/// `--allow`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LintFlags {
    /// Do not warn of this lint. You can repeat the flag
    #[arg(long, value_name = "LINT", value_delimiter = ',', value_parser = IDS)]
    allow: Vec<String>,
}

/// Adds the lints of `file` to its compilation, if it compiles. A note says if they could not run.
pub fn add_lints(
    settings: &Settings,
    address: &Address,
    (file, flags): (&Path, &BuildFlags),
    LintFlags { allow }: &LintFlags,
    compilation: &mut Compilation,
) {
    let Some(pointer_size) = compilation.pointer_size.filter(|_| compilation.compiles) else {
        return;
    };
    let device = Some(address.clone());
    let job = FindLints { device, pointer_size, file: file.into(), flags: flags.clone() };
    let Found { lints, gaps } = job.in_child(settings);
    let diagnostics = &mut compilation.diagnostics;
    // Some drivers have a warning of their own. With it gone, all drivers say the same.
    diagnostics.remove(|it| lints.iter().any(|lint| lint.is_repeated_by(it)));
    let is_allowed = |it: &Diagnostic| it.id.as_ref().is_some_and(|id| allow.contains(id));
    for lint in lints.into_iter().filter(|it| !it.is_silenced && !is_allowed(&it.warning)) {
        diagnostics.0.extend([lint.warning].into_iter().chain(lint.notes));
    }
    let note = |gap| Diagnostic {
        id: Some("lints-not-run".into()),
        ..Diagnostic::new(Severity::Note, gap).in_file(&printable_path(file))
    };
    // A note belongs to the diagnostic before it, so one that stands alone comes first.
    diagnostics.0.splice(..0, gaps.into_iter().map(note));
}

/// The lints of a file that compiles, as one warning of a command. No driver is loaded, so a file
/// whose conditions need the device's macros gets none.
pub fn lint_warning(settings: &Settings, file: &Path, flags: &BuildFlags) -> Option<Failure> {
    const MOST_SHOWN: usize = 10;
    // A pipe can be read only once.
    flags.files(file).all(Path::is_file).then_some(())?;
    let pointer_size = size_of::<usize>() as u8;
    let job = FindLints { device: None, pointer_size, file: file.into(), flags: flags.clone() };
    let shown = job.in_child(settings).lints.into_iter().filter(|it| !it.is_silenced);
    let lints = Diagnostics(shown.map(|it| it.warning).collect());
    let count = lints.warning_count();
    let heading: Message =
        counted!(count, "the source has {count} lint:", "the source has {count} lints:");
    let help = message!("`clkit check` shows each with its fix, and how to silence it");
    (count > 0).then(|| Failure::new(heading + indented(lints.warnings().take(MOST_SHOWN)), help))
}
