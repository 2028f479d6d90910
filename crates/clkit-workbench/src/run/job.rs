//! The child's part: compiles the kernel, launches it once for the results, and then times it.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use clkit::Program;
use clkit_host::isolate::{Job, checkpoint, excerpt};
use clkit_host::message;
use clkit_host::output::Failure;
use clkit_host::survey::Address;
use clkit_sanitizer::{Check, Gap, Outcome, Suppressions};
use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::oclgrind::{Checks, Log, SourceFacts, Verdict};
use super::outputs::PrintedMemory;
use super::results::Results;
use super::stage::{OTHER_LIMIT, Progress, Stage, with_warnings};
use super::violation::Violation;
use crate::launch::{Command, KernelCall, LaunchError, LaunchFlags, Launcher, SanitizerKind};

/// Without `--repeat`, timing stops after this time or after [`MAX_TIMED_LAUNCHES`].
const TIMING_BUDGET: Duration = Duration::from_millis(500);
const MAX_TIMED_LAUNCHES: u32 = 20;

/// The job that runs a user's kernel.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunKernel {
    pub(super) address: Address,
    pub(super) flags: LaunchFlags,
    pub(super) timeout: Option<Duration>,
    /// If not set, `--print` gives only the start and the end of a long output.
    pub(super) prints_all_elements: bool,
    /// What to look for, if the device is Oclgrind.
    pub(super) checks: Option<Checks>,
    pub(super) suppressions: Suppressions,
}

impl Job for RunKernel {
    const NAME: &str = "launch";
    type Output = Result<Results, LaunchError>;

    fn time_limit(&self) -> Duration {
        OTHER_LIMIT
    }

    fn environment(&self) -> Vec<(OsString, Option<OsString>)> {
        self.checks.map(Checks::environment).unwrap_or_default()
    }

    fn run(self) -> Self::Output {
        Stage::Compiling.enter(self.timeout);
        let log = self.checks.map(|_| Log::open()).transpose()?;
        let context = self.address.context()?;
        let program = self.flags.build(&context)?;
        if !program.diagnostics(context.device())?.is_empty() {
            Stage::CompiledWithWarnings.enter(self.timeout);
        }
        let call = KernelCall::new(&program, context.device(), &self.flags, Command::Run)?;
        let mut launcher = Launcher::new(&context)?;

        Stage::MovingData.enter(self.timeout);
        with_warnings(|warnings| launcher.set_arguments(&call, warnings))?;
        let mut results = self.launch_for_results(&launcher, &call, &program, log.as_ref())?;
        if !results.has_memory_error() && !self.flags.sanitize.is_on() {
            results.times = self.time(&mut launcher, &call)?;
        }
        Ok(results)
    }
}

impl RunKernel {
    /// Launches the kernel once, and then checks, prints and saves what it wrote.
    fn launch_for_results(
        &self,
        launcher: &Launcher,
        call: &KernelCall,
        program: &Program,
        log: Option<&Log>,
    ) -> Result<Results, LaunchError> {
        let (to_print, to_save) = (launcher.to_print(call)?, launcher.to_save(call)?);
        let expectations = with_warnings(|warnings| launcher.expectations(call, warnings))?;

        let mut results = Results { kernel: call.kernel.name().into(), ..Results::default() };
        let (sanitizer, checks) = (self.flags.sanitize.sanitizer, self.flags.sanitize.checks());
        let mut gaps = Vec::new();
        if sanitizer == Some(SanitizerKind::Device) && !checks.is_empty() {
            gaps = self.launch_sanitized(launcher, call, &mut results)?;
        } else {
            results.times.push(excerpt(|| self.launch(launcher, call))?);
        }
        results.overruns = launcher.overruns(call)?;
        if let Some(log) = log {
            self.judge(call.kernel.name(), &program.locate(&log.read()?), &mut results)?;
            gaps.extend(
                unwatched_buffers(launcher, call).filter(|gap| checks.contains(&gap.check)),
            );
        }
        if let Some(sanitizer) = sanitizer {
            let subject = |violation: &Violation| violation.subject(call.kernel.name());
            let subjects: Vec<_> = results.violations.iter().map(subject).collect();
            let unused_suppressions = self.suppressions.unused(&subjects);
            results.violations.retain(|violation| !self.suppressions.hides(&subject(violation)));
            let suppressed = subjects.len() - results.violations.len();
            results.coverage =
                Some(Coverage { sanitizer, checks, gaps, suppressed, unused_suppressions });
        }
        for (index, memory) in to_print {
            let (name, bytes) = (call.parameter_name(index), memory.read(&launcher.queue)?);
            let element = (memory.element(), launcher.layout(call, index));
            let output = PrintedMemory::new(name, element, &bytes, self.prints_all_elements);
            results.outputs.push(output);
        }
        for expectation in expectations {
            results.comparisons.push(launcher.compare(call, &expectation)?);
        }
        results.replay = call.replay.as_ref().and_then(|it| it.verdict(call, &results.comparisons));
        if !results.has_memory_error() {
            for (index, memory, path) in to_save {
                let bytes = memory.read(&launcher.queue)?;
                with_warnings(|warnings| memory.save(path, bytes, warnings))
                    .map_err(|error| call.wrong_value("--save", index, error))?;
                results.saved.push(path.display().to_string());
            }
        }
        Ok(results)
    }

    /// Launches the kernel with clkit's own checks. Returns what those left out.
    fn launch_sanitized(
        &self,
        launcher: &Launcher,
        call: &KernelCall,
        results: &mut Results,
    ) -> Result<Vec<Gap>, LaunchError> {
        let (kernel, timeout) = (results.kernel.clone(), self.timeout);
        Stage::Checking.enter(timeout);
        let (outcome, time) = launcher.launch_sanitized(call, move |run| {
            Stage::Launching { kernel: kernel.clone() }.enter(timeout);
            excerpt(run);
            Stage::Checking.enter(timeout);
        })?;
        Stage::MovingData.enter(timeout);
        match outcome {
            Outcome::Ran { findings, gaps } => {
                results.times.push(time);
                results.violations = findings.into_iter().map(Violation::OnDevice).collect();
                Ok(gaps)
            }
            Outcome::NotRun(reason) => {
                checkpoint(&Progress::ChecksFailed);
                Err(Failure::new(reason, message!("try --sanitize=oclgrind")).into())
            }
        }
    }

    /// Judges Oclgrind's log. Fails if it shows no error, but the simulation was not complete.
    fn judge(&self, kernel: &str, log: &str, results: &mut Results) -> Result<(), Failure> {
        let (verdict, checks) =
            (Verdict::of(log, &SourceFacts::read(&self.flags)), self.flags.sanitize.checks());
        let wanted =
            verdict.violations.iter().filter(|it| it.check().is_none_or(|it| checks.contains(&it)));
        results.violations = wanted.cloned().map(Violation::Simulated).collect();
        if let Some(reason) = &verdict.stopped_by
            && results.violations.iter().all(|it| self.suppressions.hides(&it.subject(kernel)))
        {
            checkpoint(&Progress::ChecksFailed);
            return Err(Failure::new(
                message!(
                    "the simulator Oclgrind cannot run this kernel to its end: {reason}",
                    reason
                ),
                message!("this shows no error in the kernel; run it on another device"),
            ));
        }
        with_warnings(|warnings| warnings.extend(verdict.warnings()));
        let has_dropped_check =
            self.checks == Some(Checks::AllButUninitialized) && checks.contains(&Check::Uninit);
        results.is_undecided = verdict.is_undecided() || has_dropped_check;
        Ok(())
    }

    /// Times further launches. The launch for the results has warmed up the device.
    fn time(
        &self,
        launcher: &mut Launcher,
        call: &KernelCall,
    ) -> Result<Vec<Duration>, LaunchError> {
        let (budget, max_launches) = match self.flags.repeat {
            Some(count) => (Duration::MAX, count),
            None => (TIMING_BUDGET, MAX_TIMED_LAUNCHES),
        };
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.len() < max_launches as usize && (times.is_empty() || start.elapsed() < budget)
        {
            launcher.restore_inputs()?;
            times.push(self.launch(launcher, call)?);
        }
        Ok(times)
    }

    fn launch(&self, launcher: &Launcher, call: &KernelCall) -> Result<Duration, LaunchError> {
        Stage::Launching { kernel: call.kernel.name().into() }.enter(self.timeout);
        let time = launcher.launch(call)?;
        Stage::MovingData.enter(self.timeout);
        Ok(time)
    }
}

/// A gap for each `uninit:N`. The library writes every buffer, so Oclgrind takes it for initialised.
fn unwatched_buffers(launcher: &Launcher, call: &KernelCall) -> impl Iterator<Item = Gap> {
    launcher.memories().filter(|(_, memory)| memory.is_uninit()).map(|(index, _)| {
        let name = call.parameter_name(index);
        let reason = message!("in Oclgrind, all of `{name}` counts as written", name);
        Gap { check: Check::Uninit, reason }
    })
}
