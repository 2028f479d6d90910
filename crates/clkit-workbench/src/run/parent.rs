//! The parent's part: chooses the device, starts the child, and explains a crash or a hang.

use clkit_compile::Diagnostics;
use clkit_host::isolate::{Death, Ending};
use clkit_host::message::{ToMessage, indented};
use clkit_host::output::Failure;
use clkit_host::settings::Settings;
use clkit_host::survey::{Address, Survey};
use clkit_host::{counted, message};

use super::job::RunKernel;
use super::oclgrind::{self, Checks};
use super::report::RunReport;
use super::stage::{Progress, Stage};
use crate::launch::{LaunchError, LaunchFlags, TRY_SANITIZE};

/// Runs the kernel on the chosen device, or in Oclgrind with `--sanitize`.
///
/// With `is_json`, the report has every element of a long output.
pub fn run(
    settings: &Settings,
    flags: &LaunchFlags,
    is_json: bool,
    warnings: &mut Vec<Failure>,
) -> Result<RunReport, Failure> {
    let flags = &flags.clone().completed()?;
    if flags.sanitize {
        return run_on(settings, &oclgrind::find()?, oclgrind::NAME, flags, is_json, warnings);
    }
    let survey = Survey::take(settings, warnings);
    let device = survey.candidates()?[0];
    run_on(settings, &device.address, &device.facts.name, flags, is_json, warnings)
}

/// Like [`run`], on a device that the caller has chosen.
pub(crate) fn run_on(
    settings: &Settings,
    address: &Address,
    device_name: &str,
    flags: &LaunchFlags,
    is_json: bool,
    warnings: &mut Vec<Failure>,
) -> Result<RunReport, Failure> {
    let checks = if flags.sanitize { Checks::All } else { Checks::Accesses };
    let mut job = RunKernel {
        address: address.clone(),
        flags: flags.clone(),
        timeout: settings.isolation.timeout,
        prints_all_elements: is_json,
        checks: device_name.starts_with(oclgrind::NAME).then_some(checks),
    };
    let mut has_warnings = false;
    let (mut watched, stage) = loop {
        let (mut stage, mut has_given_up) = (Stage::Compiling, false);
        let watched = settings.isolation.watch(&job, |progress| match progress {
            Progress::Entered(reached) => {
                has_warnings |= matches!(reached, Stage::CompiledWithWarnings);
                stage = reached;
            }
            Progress::Warning(warning) => warnings.push(warning),
            Progress::SimulationFailed => has_given_up = true,
        });
        let has_crashed = matches!(watched.answer, Err(Ending::Crashed(_)))
            && matches!(stage, Stage::Launching { .. });
        if job.checks != Some(Checks::All) || !(has_given_up || has_crashed) {
            break (watched, stage);
        }
        job.checks = Some(Checks::AllButUninitialized);
        warnings.push(Failure::new(
            message!(
                "uninitialised values were not checked: Oclgrind fails at that on this kernel"
            ),
            message!("a common cause is a function with a pointer argument, such as `sincos`"),
        ));
    };
    let is_one_source =
        flags.capture().is_ok_and(|it| it.is_none_or(|it| flags.is_one_source(&it)));
    // With its usual cache, PoCL gives the warnings of the file as it was before an edit.
    let compile_again = || {
        is_one_source.then_some(())?;
        clkit_compile::compile_again(settings, address, flags.file.as_ref(), &flags.compiler)
    };
    if let Some(compilation) = has_warnings.then(compile_again).flatten() {
        warnings.extend(compiler_warnings(&compilation.diagnostics));
    }
    if is_one_source && !matches!(stage, Stage::Compiling) {
        warnings.extend(clkit_compile::lint_warning(
            settings,
            flags.file.as_ref(),
            &flags.compiler,
        ));
    }
    let printed = watched.excerpt.take().unwrap_or_default();
    if printed.is_cut {
        let message = message!("the kernel printed over 16 MiB, and only the end is kept");
        warnings.push(Failure::new(message, message!("print from fewer work-items")));
    }
    if flags.sanitize && matches!(watched.answer, Ok(Err(LaunchError::DoesNotCompile(_)))) {
        warnings.push(Failure::new(
            message!(
                "--sanitize uses Oclgrind's compiler, which lacks many features of real devices"
            ),
            message!("run `clkit check` to see whether the kernel compiles for your device"),
        ));
    }
    let explain = |death| {
        let in_simulator = job.checks.and_then(|_| explain_simulator_death(&death, &stage));
        in_simulator.unwrap_or_else(|| explain_death(&death, stage, device_name))
    };
    match watched.into_result().map_err(explain)? {
        Ok(results) => Ok(RunReport::finished(device_name, results, printed.text)),
        Err(LaunchError::DoesNotCompile(diagnostics)) => {
            let with_hints = compile_again().filter(|compilation| !compilation.compiles);
            Ok(RunReport::not_compiled(with_hints.map_or(diagnostics, |it| it.diagnostics)))
        }
        Err(LaunchError::WrongValue { failure, .. } | LaunchError::Other(failure)) => Err(failure),
    }
}

/// The first few warnings, as one warning of the command.
fn compiler_warnings(diagnostics: &Diagnostics) -> Option<Failure> {
    const MAX_SHOWN: usize = 10;
    let count = diagnostics.warning_count();
    let heading = counted!(
        count,
        "the compiler gave {count} warning:",
        "the compiler gave {count} warnings:"
    );
    let message = heading + indented(diagnostics.warnings().take(MAX_SHOWN));
    (count > 0).then(|| Failure::new(message, message!("`clkit check` shows the source lines")))
}

/// Oclgrind survives a kernel's invalid accesses, and is slow. So its death proves no error.
fn explain_simulator_death(death: &Death, stage: &Stage) -> Option<Failure> {
    let Stage::Launching { kernel } = stage else { return None };
    match &death.ending {
        Ending::Hung(seconds) => Some(Failure::new(
            message!(
                "kernel `{kernel}` timed out: its simulation did not end within {seconds} s",
                kernel,
                seconds
            ),
            message!(
                "Oclgrind is thousands of times slower than a real device: use smaller sizes, or \
                 allow more with --timeout; if it still does not end, look for an endless loop"
            ),
        )),
        Ending::Crashed(_) => {
            let doing = message!("running kernel `{kernel}`", kernel);
            let help = message!("the kernel was not checked; try smaller sizes, or another device");
            Some(death.blame_with(message!("the simulator Oclgrind"), doing, help))
        }
        _ => None,
    }
}

/// Blames the kernel if the child died during a launch, and the driver otherwise.
fn explain_death(death: &Death, stage: Stage, device: &str) -> Failure {
    let driver = message!("the driver of {device}", device);
    match (stage, &death.ending) {
        (Stage::Compiling | Stage::CompiledWithWarnings, _) => {
            death.blame(driver, message!("compiling"))
        }
        (Stage::MovingData, _) => death.blame(driver, message!("moving the data")),
        (Stage::Launching { kernel }, Ending::Hung(seconds)) => Failure::new(
            message!(
                "kernel `{kernel}` timed out: it did not end within {seconds} s, and was stopped",
                kernel,
                seconds
            ),
            message!(
                "look for an endless loop, or a barrier that only some work-items reach; if it is \
                 only slow, allow more with --timeout"
            ),
        ),
        (Stage::Launching { kernel }, _) => {
            let kernel = message!("kernel `{kernel}`", kernel);
            let doing = message!("running on {device}", device);
            death.blame_with(kernel, doing, TRY_SANITIZE.to_message())
        }
    }
}
