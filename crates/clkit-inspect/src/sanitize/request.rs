//! Runs the program, and checks its calls and its kernels.

use std::path::Path;

use clkit_compile::EditorFormat;
use clkit_host::output::Failure;
use clkit_layer::format::variables;
use clkit_sanitizer::Suppressions;

use super::Check;
use super::failures::Failures;
use super::gaps::Gaps;
use super::kernels::{self, Verdicts};
use super::leaks::Leaks;
use super::ordering::{self, Ordering};
use super::report::SanitizeReport;
use super::types::{Arrays, Values};
use crate::findings::{Finding, Findings};
use crate::replay::{Observer, replay};
use crate::report::Common;
use crate::summary::Counter;
use crate::{Destination, Program};

/// What the user asked `clkit sanitize` to do.
#[derive(Debug)]
pub struct Request<'a> {
    /// The program to check.
    pub program: Program<'a>,
    /// What to check.
    pub checks: &'a [Check],
    /// Show findings as this compiler's lines.
    pub format: Option<EditorFormat>,
    /// A file that lists findings to leave out.
    pub suppress: Option<&'a Path>,
    /// Whether a kernel that was not checked is a failure.
    pub denies_unchecked: bool,
}

impl Request<'_> {
    /// Runs the program, delivers the report, and returns the exit status.
    pub fn run(&self, destination: Destination<'_>) -> i32 {
        destination.deliver(|warnings| self.sanitize(warnings))
    }

    fn sanitize(&self, warnings: &mut Vec<Failure>) -> Result<SanitizeReport, Failure> {
        let suppressions = self.suppress.map(Suppressions::read).transpose()?.unwrap_or_default();
        let checks_calls = self.checks.contains(&Check::Api);
        let mode = if checks_calls { variables::CHECK_CALLS } else { "none" };
        let in_kernels = Vec::from_iter(self.checks.iter().filter_map(|check| check.in_kernels()));
        let prepare = |records: &Path, command: &mut _| match in_kernels.is_empty() {
            true => Ok(()),
            false => kernels::start(&in_kernels, records, command),
        };
        let plan = [(variables::SANITIZE, mode.as_ref())];
        let recording = self.program.record(&plan, prepare, warnings)?;

        let (mut counter, mut gaps) = (Counter::new(false), Gaps::default());
        let mut verdicts = Verdicts::default();
        let mut api_checks: Vec<Box<dyn Observer>> = vec![
            Box::new(Failures::new(recording.ending.exit_status())),
            Box::new(Values::default()),
            Box::new(Arrays::default()),
            Box::new(Ordering::default()),
            Box::new(Leaks::default()),
        ];
        let mut observers: Vec<&mut dyn Observer> = vec![&mut counter];
        if checks_calls {
            observers.push(&mut gaps);
            observers.extend(api_checks.iter_mut().map(|it| it.as_mut() as &mut dyn Observer));
        }
        if !in_kernels.is_empty() {
            observers.push(&mut verdicts);
        }
        let mut findings = Findings::default();
        replay(&recording, &mut observers, &mut findings)?;

        let (summary, mut findings) = (counter.finish(), findings.into_sorted());
        ordering::remove_explained_failures(&mut findings);
        let subjects: Vec<_> = findings.iter().map(Finding::subject).collect();
        let unused_suppressions = suppressions.unused(&subjects);
        let suppressed = findings.extract_if(.., |it| suppressions.hides(&it.subject())).count();
        let findings = kernels::merge_launches(findings);
        Ok(SanitizeReport {
            checks: self.checks.to_vec(),
            coverage: verdicts.coverage,
            gaps: gaps.finish(),
            suppressed,
            unused_suppressions,
            format: self.format,
            denies_unchecked: self.denies_unchecked,
            common: Common::new(&self.program, &recording, summary, findings),
        })
    }
}
