//! The parent's part: chooses the device, starts the child, and explains a crash or a hang.

use std::path::Path;

use clkit_compile::Diagnostics;
use clkit_host::isolate::{Death, Ending};
use clkit_host::message::{Message, ToMessage, indented};
use clkit_host::output::Failure;
use clkit_host::printable::printable_lines;
use clkit_host::settings::Settings;
use clkit_host::survey::{Address, Survey};
use clkit_host::{counted, message};
use clkit_sanitizer::Suppressions;

use super::job::RunKernel;
use super::oclgrind::{self, Checks};
use super::report::RunReport;
use super::results::Results;
use super::stage::{Progress, Stage};
use crate::launch::{LaunchError, LaunchFlags, SanitizerKind, TRY_SANITIZE};

/// Runs the kernel on the chosen device. `--sanitize` uses Oclgrind if it cannot use that device.
///
/// With `is_json`, the report has every element of a long output.
pub fn run(
    settings: &Settings,
    flags: &LaunchFlags,
    is_json: bool,
    warnings: &mut Vec<Failure>,
) -> Result<RunReport, Failure> {
    let flags = flags.clone().completed()?;
    let rules = flags.sanitize.suppress.as_ref().map(|file| Suppressions::read(file.as_ref()));
    let request = Request { flags, suppressions: rules.transpose()?.unwrap_or_default(), is_json };
    if request.flags.sanitize.is_simulated() {
        return supervise(settings, &oclgrind::find()?, oclgrind::NAME, request, warnings);
    }
    let survey = Survey::take(settings, warnings);
    match survey.candidates() {
        Ok(found) => {
            supervise(settings, &found[0].address, &found[0].facts.name, request, warnings)
        }
        Err(reason) if request.flags.sanitize.is_on() => {
            simulate_instead(settings, reason, request, warnings)
        }
        Err(failure) => Err(failure),
    }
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
    let request = Request { flags: flags.clone(), suppressions: Suppressions::default(), is_json };
    supervise(settings, address, device_name, request, warnings)
}

/// What the user has asked for, apart from the device.
struct Request {
    flags: LaunchFlags,
    suppressions: Suppressions,
    is_json: bool,
}

/// Uses Oclgrind, because `reason` keeps clkit's own checks from running.
fn simulate_instead(
    settings: &Settings,
    Failure { message: reason, help, .. }: Failure,
    request: Request,
    warnings: &mut Vec<Failure>,
) -> Result<RunReport, Failure> {
    let reason = reason.map_verbatim(&printable_lines);
    let address = oclgrind::find().map_err(|missing| {
        let message =
            message!("--sanitize needs Oclgrind here, which was not found: {reason}", reason);
        Failure { message, ..missing }
    })?;
    warnings.push(Failure::new(
        message!("--sanitize uses the simulator Oclgrind: {reason}", reason),
        help,
    ));
    supervise(settings, &address, oclgrind::NAME, request, warnings)
}

/// Starts the child, again if a check fails, and turns its answer into a report.
fn supervise(
    settings: &Settings,
    address: &Address,
    device_name: &str,
    Request { mut flags, suppressions, is_json }: Request,
    warnings: &mut Vec<Failure>,
) -> Result<RunReport, Failure> {
    let is_simulator = device_name.starts_with(oclgrind::NAME);
    if is_simulator && flags.sanitize.is_on() {
        flags.sanitize.sanitizer = Some(SanitizerKind::Oclgrind);
    }
    let mut job = RunKernel {
        address: address.clone(),
        flags: flags.clone(),
        timeout: settings.isolation.timeout,
        prints_all_elements: is_json,
        checks: is_simulator.then(|| Checks::of(&flags.sanitize)),
        suppressions,
    };
    let earlier_warnings = warnings.len();
    let mut has_warnings = false;
    let (mut watched, stage) = loop {
        let (mut stage, mut has_given_up) = (Stage::Compiling, false);
        let watched = settings.isolation.watch(&job, |progress| match progress {
            Progress::Entered(reached) => {
                has_warnings |= matches!(reached, Stage::CompiledWithWarnings);
                stage = reached;
            }
            Progress::Warning(warning) => warnings.push(warning),
            Progress::ChecksFailed => has_given_up = true,
        });
        if flags.sanitize.sanitizer == Some(SanitizerKind::Device)
            && let Some(reason) = why_unchecked(&watched.answer, &stage, has_given_up)
        {
            // The simulation gives the same warnings again.
            warnings.truncate(earlier_warnings);
            let reason = message!(
                "the kernel cannot be checked on {device_name}: {reason}",
                device_name,
                reason
            );
            if !flags.compiler.files(flags.file.as_ref()).all(Path::is_file) {
                let help = message!(
                    "a pipe can be read only once, so give a file, or --sanitize=oclgrind"
                );
                return Err(Failure::new(reason.map_verbatim(&printable_lines), help).misuse());
            }
            let help = message!("the simulator is slow, so use small sizes");
            let request = Request { flags, suppressions: job.suppressions, is_json };
            return simulate_instead(settings, Failure::new(reason, help), request, warnings);
        }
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
    if flags.sanitize.is_simulated()
        && matches!(watched.answer, Ok(Err(LaunchError::DoesNotCompile(_))))
    {
        warnings.push(Failure::new(
            message!("this is Oclgrind's compiler, which lacks many features of real devices"),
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

/// Why clkit's own checks gave no result, if that is the fault of the checks or of the driver.
fn why_unchecked(
    answer: &Result<Result<Results, LaunchError>, Ending>,
    stage: &Stage,
    has_given_up: bool,
) -> Option<Message> {
    match (answer, stage) {
        (Ok(Err(LaunchError::Other(failure))), _) if has_given_up => Some(failure.message.clone()),
        (Err(Ending::Crashed(_) | Ending::Hung(_)), Stage::Checking) => {
            Some(message!("the driver crashed or hung as it prepared the checks"))
        }
        (Err(Ending::Crashed(_)), Stage::Launching { .. }) => {
            Some(message!("it crashed as it ran with the checks"))
        }
        _ => None,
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
        (Stage::Checking, _) => death.blame(driver, message!("preparing the checks")),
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
