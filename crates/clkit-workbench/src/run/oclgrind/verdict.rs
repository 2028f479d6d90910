//! Decides which of Oclgrind's reports show an error in the kernel.
//!
//! Other reports come from the simulator's limits, or from its check for uninitialised values. The
//! false reports that are known here were seen with Oclgrind 21.10.

use std::collections::HashMap;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_host::output::Failure;
use clkit_sanitizer::Check;

use super::source_facts::SourceFacts;
use super::unset_variables::Program;
use super::violations::{Report, Summary, add_once, parse_reports};

/// What a simulation has shown.
#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) violations: Vec<Summary>,
    /// The reports of uninitialised values that may be false.
    doubts: Vec<Summary>,
    /// Why the simulation did not check the whole launch.
    pub(crate) stopped_by: Option<Message>,
}

impl Verdict {
    pub(crate) fn of(log: &str, source: &SourceFacts) -> Self {
        let reports = parse_reports(log);
        // Oclgrind takes what these functions give for uninitialised, and all that follows from it.
        let has_lost_track = source.has_strided_copy
            || source.reads_image
            || reports.iter().any(|it| is_about_uninitialized(it) && is_exchange(it));
        let mut verdict = Self::default();
        if log.contains("errors generated - suppressing further errors") {
            verdict.stopped_by = Some(message!("it has too much to report"));
        }
        let program = Program::new(&source.code);
        // Every work-item repeats a report, and the source is searched only once for it.
        let mut causes = HashMap::new();
        for mut report in reports {
            if report.is_fatal && !report.instruction.contains("@llvm.trap") {
                verdict.stopped_by = Some(Message::verbatim(report.violation.message));
            } else if !is_about_uninitialized(&report) {
                add_once(&mut verdict.violations, report.violation);
            } else if !stores_padding(&report, source) {
                let cause = causes.entry(report.instruction.clone());
                report.violation.cause =
                    cause.or_insert_with(|| cause_of(&report, &program)).clone();
                let is_doubtful = report.violation.cause.is_none()
                    && (has_lost_track || may_be_unused(&report, source));
                let list = if is_doubtful { &mut verdict.doubts } else { &mut verdict.violations };
                add_once(list, report.violation);
            }
        }
        verdict
    }

    /// Whether Oclgrind reported something that is neither shown to be true, nor to be false.
    pub(crate) fn is_undecided(&self) -> bool {
        !self.doubts.is_empty()
    }

    /// A warning for each report that may be false.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = Failure> {
        let accesses = self.doubts.iter().flat_map(|doubt| &doubt.accesses);
        accesses.map(|access| {
            Failure::new(
                message!(
                    "{place}: a value may be uninitialised here, and clkit cannot tell",
                    place = access.place()
                ),
                message!(
                    "check that it is set before it is used; Oclgrind also says this wrongly of \
                     padding, parts of vectors, images, `select`, `atomic_xchg` and strided copies"
                ),
            )
        })
    }
}

/// The variable that makes a report of an uninitialised value true, if the source shows one.
fn cause_of(report: &Report, program: &Program<'_>) -> Option<Message> {
    let line = report.violation.accesses.first()?.source.as_deref()?;
    let function = called_function(report);
    if function == Some("select") {
        return None;
    }
    let reads_all = |name: &&str| {
        let geometric = ["dot", "length", "distance", "normalize"];
        geometric.contains(&name.trim_start_matches("fast_"))
            || name.starts_with("vstore") && report.instruction.contains("addrspace(1)")
    };
    program.unset_read(line, function.filter(reads_all))
}

/// The name of a built-in function is mangled, as in `@_Z3dotDv4_fS_`.
fn called_function(report: &Report) -> Option<&str> {
    let (_, mangled) = report.instruction.split_once("@_Z")?;
    let (length, rest) = mangled.split_at(mangled.find(|c: char| !c.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}

fn is_about_uninitialized(report: &Report) -> bool {
    report.violation.check() == Some(Check::Uninit)
}

fn is_exchange(report: &Report) -> bool {
    ["atomic_xchg", "atom_xchg"].iter().any(|name| report.instruction.contains(name))
}

/// A vector of three is stored as a vector of four, whose last component is undefined.
fn may_store_three(report: &Report, source: &SourceFacts) -> bool {
    source.may_have_vector_of_three && report.instruction.starts_with("store <4 x")
}

/// The undefined component is visible in the instruction if the vector is a constant.
fn stores_padding(report: &Report, source: &SourceFacts) -> bool {
    may_store_three(report, source) && report.instruction.contains(" undef>")
}

/// Whether the uninitialised part of the value may have no effect on the results.
fn may_be_unused(report: &Report, source: &SourceFacts) -> bool {
    let instruction = &report.instruction;
    // A struct is copied with its padding, and `select` ignores one argument.
    let ignores_part = ["@llvm.memcpy", "@_Z6select"].iter().any(|it| instruction.contains(it));
    // Oclgrind checks every component of an argument, even if its result is never read. It also
    // loses track in some selections, such as `.hi.odd`.
    let passes_vector = instruction.contains("call ")
        && instruction.split_once('@').is_some_and(|(_, call)| call.contains('<'));
    // An assignment to one component in local memory loads and stores the whole vector.
    let stores_local_vector =
        instruction.starts_with("store <") && instruction.contains("addrspace(3)");
    ignores_part || passes_vector || stores_local_vector || may_store_three(report, source)
}
