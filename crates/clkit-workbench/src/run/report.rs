//! The report of `clkit run`, as text and as JSON.

use std::fmt;

use clkit_compile::Diagnostics;
use clkit_host::output::Report;
use clkit_host::printable::printable;
use clkit_host::say;
use clkit_sanitizer::Check;
use serde::Serialize;

use super::coverage::Coverage;
use super::outputs::{Printed, RunOutputs, write_saved};
use super::results::Results;
use super::violation::{Violation, serialize_summaries};
use crate::launch::{Comparison, Overrun, ReplayVerdict, median};

/// The results of a kernel, or the compiler's errors.
#[derive(Debug, Serialize)]
pub struct RunReport(Content);

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Content {
    Finished(Box<Finished>),
    NotCompiled { diagnostics: Diagnostics },
}

#[derive(Debug, Serialize)]
struct Finished {
    kernel: String,
    device: String,
    /// The median time of the timed launches.
    kernel_ms: f64,
    /// The number of timed launches.
    launches: usize,
    #[serde(flatten)]
    outputs: Printed,
    /// The output of the kernel's `printf` calls.
    printed: String,
    comparisons: Vec<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<ReplayVerdict>,
    overruns: Vec<Overrun>,
    #[serde(serialize_with = "serialize_summaries")]
    violations: Vec<Violation>,
    #[serde(flatten)]
    coverage: Option<Coverage>,
    /// Whether a check has left something open.
    undecided: bool,
    /// Whether it is still open if the kernel uses uninitialised values.
    #[serde(skip)]
    doubts_values: bool,
    saved: Vec<String>,
}

impl RunReport {
    pub(super) fn finished(device: &str, results: Results, printed: String) -> Self {
        let Results {
            kernel,
            times,
            outputs,
            comparisons,
            replay,
            overruns,
            violations,
            coverage,
            is_undecided,
            saved,
        } = results;
        Self(Content::Finished(Box::new(Finished {
            kernel,
            device: device.to_owned(),
            kernel_ms: median(&times).as_nanos() as f64 / 1e6,
            launches: times.len(),
            outputs: Printed(outputs),
            printed,
            comparisons,
            replay,
            overruns,
            violations,
            undecided: is_undecided || coverage.as_ref().is_some_and(|it| !it.gaps.is_empty()),
            doubts_values: is_undecided,
            coverage,
            saved,
        })))
    }

    pub(super) fn not_compiled(diagnostics: Diagnostics) -> Self {
        Self(Content::NotCompiled { diagnostics })
    }

    /// What `--print` and `--save` gave, or `None` if the run found any error.
    pub(crate) fn into_outputs(self) -> Option<RunOutputs> {
        match (self.is_ok(), self.0) {
            (true, Content::Finished(run)) => {
                Some(RunOutputs { outputs: run.outputs, saved: run.saved })
            }
            _ => None,
        }
    }
}

impl Report for RunReport {
    fn is_ok(&self) -> bool {
        let Content::Finished(run) = &self.0 else { return false };
        run.overruns.is_empty()
            && run.violations.is_empty()
            && run.comparisons.iter().all(|comparison| comparison.mismatches == 0)
    }
}

impl fmt::Display for RunReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Content::Finished(run) => run.fmt(f),
            Content::NotCompiled { diagnostics } => diagnostics.fmt(f),
        }
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.printed.lines() {
            // Kernels use tabs to print tables, so tabs are not escaped.
            writeln!(f, "{}", line.split('\t').map(printable).collect::<Vec<_>>().join("\t"))?;
        }
        self.outputs.fmt(f)?;
        self.violations.iter().try_for_each(|violation| violation.fmt(f))?;
        let lacks_bounds =
            self.coverage.as_ref().is_some_and(|it| !it.checks.contains(&Check::Bounds));
        self.overruns.iter().try_for_each(|overrun| overrun.write(f, lacks_bounds))?;
        self.comparisons.iter().try_for_each(|comparison| comparison.fmt(f))?;
        self.replay.iter().try_for_each(|verdict| verdict.fmt(f))?;
        if self.doubts_values {
            say!(
                f,
                "undecided: clkit cannot tell whether the kernel uses uninitialised values; see the warnings"
            )?;
        }
        let is_clean = self.violations.is_empty() && self.overruns.is_empty() && !self.undecided;
        self.coverage.iter().try_for_each(|coverage| coverage.write(f, is_clean))?;
        write_saved(f, &self.saved)?;

        let Self { kernel, device, kernel_ms, launches, .. } = self;
        let decimals = if *kernel_ms < 0.1 { 4 } else { 3 };
        let ms = format!("{kernel_ms:.decimals$}");
        match launches {
            1 => say!(f, "{kernel}: {ms} ms on {device} (one launch)", kernel, ms, device),
            _ => say!(
                f,
                "{kernel}: {ms} ms on {device} (median of {launches} launches)",
                kernel,
                ms,
                device,
                launches
            ),
        }
    }
}
