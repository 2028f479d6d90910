//! Compiles each file on each chosen device.

use std::path::{Path, PathBuf};

use clkit_compile::{
    BuildFlags, Compilation, LintFlags, add_lints, advise, compile, printable_path,
    require_readable,
};
use clkit_host::message;
use clkit_host::output::{Failure, progress};
use clkit_host::settings::Settings;
use clkit_host::survey::{Found, Survey};

use super::report::{CheckReport, FileResult, Format};

/// What the user asked `clkit check` to do.
#[derive(Debug)]
pub struct Request<'a> {
    /// The source files.
    pub files: &'a [PathBuf],
    /// Whether the files are one program. If not, each is compiled separately.
    pub join: bool,
    /// The options for the compiler.
    pub flags: &'a BuildFlags,
    /// Whether to compile on every device that matches, and not only on the best one.
    pub on_every_device: bool,
    /// How the text report shows diagnostics.
    pub format: Format,
    /// The lints to leave out.
    pub lints: &'a LintFlags,
    /// Whether a file with a warning fails.
    pub denies_warnings: bool,
}

impl Request<'_> {
    /// Compiles the files. It stops early only for a mistake in the request.
    pub fn check(
        &self,
        settings: &Settings,
        warnings: &mut Vec<Failure>,
    ) -> Result<CheckReport, Failure> {
        let (mut flags, mut files) = (self.flags.clone(), self.files);
        if self.join && !files.is_empty() {
            let earlier;
            (earlier, files) = files.split_at(files.len() - 1);
            flags.with.extend(earlier.iter().map(Into::into));
        }
        files.iter().flat_map(|file| flags.files(file)).try_for_each(require_readable)?;
        let survey = Survey::take(settings, warnings);
        let mut devices = survey.candidates()?;
        if !self.on_every_device {
            devices.truncate(1);
        }
        let mut results = Vec::new();
        for file in files {
            for device in &devices {
                results.push(self.check_file(settings, device, file, &flags)?);
            }
        }
        let wants_all_devices = self.on_every_device && settings.selector.is_none();
        Ok(CheckReport {
            results,
            format: self.format,
            has_several_devices: devices.len() > 1,
            has_missed_devices: wants_all_devices && survey.is_partial,
        })
    }

    fn check_file(
        &self,
        settings: &Settings,
        device: &Found,
        file: &Path,
        flags: &BuildFlags,
    ) -> Result<FileResult, Failure> {
        let name = printable_path(file);
        progress(message!("Compiling {name} on {device}...", name, device = device.facts.name));
        let outcome = compile(settings, device, file, flags);
        let tested = !outcome.as_ref().is_err_and(|failure| failure.is_inconclusive);
        let compilation = match outcome {
            Ok(mut compilation) => {
                let named: Vec<_> = self.files.iter().map(PathBuf::as_path).collect();
                advise(settings, &device.address, (file, flags), &named, &mut compilation);
                add_lints(settings, &device.address, (file, flags), self.lints, &mut compilation);
                compilation
            }
            Err(failure) if failure.is_misuse => return Err(failure),
            Err(failure) => Compilation::from_failure(file, failure),
        };
        let with = flags.with.iter().map(|file| printable_path(file.as_ref())).collect();
        let result = FileResult::new(name, with, device, compilation, tested);
        Ok(if self.denies_warnings { result.denying_warnings() } else { result })
    }
}
