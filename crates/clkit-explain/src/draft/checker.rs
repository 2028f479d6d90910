//! Checks the code of one attempt, and says what is wrong with it.

use clkit_compile::{CompilerFlags, Diagnostics, LintFlags, add_lints};
use clkit_host::message;
use clkit_host::message::Message;
use clkit_host::output::Failure;
use clkit_host::redactor::{Redactor, clipped};
use clkit_host::settings::Settings;
use clkit_host::survey::Found;

use super::guard;

const FILE_NAME: &str = "draft.cl";
const MAX_DIAGNOSTICS: usize = 4000;

/// Checks the model's code with the user's device and compiler flags.
pub(crate) struct Checker<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) device: &'a Found,
    pub(crate) flags: &'a CompilerFlags,
    pub(crate) redactor: &'a Redactor,
}

pub(super) enum Verdict {
    /// `lints` has the form of a `problem`.
    Compiles { kernels: Vec<String>, lints: Option<Vec<Message>> },
    /// `problem` has one message for each line. The model reads it, and so may the user.
    Rejected { problem: Vec<Message> },
}

impl Checker<'_> {
    pub(super) fn check(&self, source: &str, is_truncated: bool) -> Result<Verdict, Failure> {
        let problem = match guard::find_forbidden(source) {
            // The code that did arrive may compile, although a kernel is missing from it.
            _ if is_truncated => message!("The reply reached the length limit. Make it shorter."),
            _ if source.trim().is_empty() => message!("The reply holds no code."),
            Some(found) => message!("The file has to stand alone, and may not use {found}.", found),
            None => return self.compile(source),
        };
        Ok(Verdict::Rejected { problem: vec![problem] })
    }

    fn compile(&self, source: &str) -> Result<Verdict, Failure> {
        let unwritable = |error: std::io::Error| {
            let message = message!("cannot write a temporary file: {error}", error);
            Failure::new(
                message,
                message!("check the space and the rights in the temporary folder"),
            )
        };
        let folder = clkit_files::ScratchFolder::new().map_err(unwritable)?;
        let file = folder.path().join(FILE_NAME);
        std::fs::write(&file, source).map_err(unwritable)?;
        let (settings, flags) = (self.settings, self.flags.clone().into());
        let mut compilation = clkit_compile::compile(settings, self.device, &file, &flags)?;
        let address = &self.device.address;
        add_lints(settings, address, (&file, &flags), &LintFlags::default(), &mut compilation);
        let names = compilation.kernels.iter().map(|kernel| self.redactor.clean(&kernel.name));
        let kernels: Vec<_> = names.collect();
        let explain = |heading, diagnostics: &Diagnostics| {
            let log = self.redactor.clean_log(&diagnostics.english());
            let log = log.replace(&*file.to_string_lossy(), FILE_NAME);
            let log = guard::without_quotes_of_other_files(&log, source);
            let log = clipped(log.trim(), MAX_DIAGNOSTICS);
            [heading].into_iter().chain(log.lines().map(Message::verbatim)).collect()
        };
        let problem = match (compilation.compiles, kernels.is_empty()) {
            (true, false) => {
                let lints = compilation.diagnostics.into_lints();
                let lints = (lints.warning_count() > 0).then(|| {
                    explain(message!("It compiles, but is likely wrong or slow:"), &lints)
                });
                return Ok(Verdict::Compiles { kernels, lints });
            }
            (true, true) => vec![message!("The file defines no __kernel function.")],
            (false, _) => explain(message!("It does not compile:"), &compilation.diagnostics),
        };
        Ok(Verdict::Rejected { problem })
    }
}
