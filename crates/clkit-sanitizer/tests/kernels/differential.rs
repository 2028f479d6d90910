//! Compares the findings for generated kernels with what was planted, and with Oclgrind's reports.
//!
//! `CLKIT_TEST_SEEDS=FIRST..END` chooses other kernels than the usual ones.

use std::collections::BTreeSet;

use clkit::Context;
use clkit_sanitizer::Source;
use clkit_testing::{OCLGRIND, device_of, is_own_process, own_process};

use crate::generated::{Bug, Case, KERNEL, bugs};
use crate::harness::{Bench, on_each_device, source};

const SEEDS: &str = "CLKIT_TEST_SEEDS";
/// Tells a child process which kernel of its seed to run.
const HAS_BUG: &str = "CLKIT_TEST_HAS_BUG";

/// One seed for each kind of finding. A driver takes seconds to compile a twin.
const FEW_SEEDS: [u64; 4] = [4, 7, 10, 30];

fn cases(usual: impl IntoIterator<Item = u64>) -> Vec<Case> {
    let seeds = std::env::var(SEEDS).map_or(Vec::from_iter(usual), |text| {
        let ends = text.split_once("..").and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        ends.map(|(first, end)| (first..end).collect()).expect("CLKIT_TEST_SEEDS is like 0..100")
    });
    assert!(!seeds.is_empty(), "CLKIT_TEST_SEEDS has no seed");
    seeds.into_iter().flat_map(Case::pair).collect()
}

impl Case {
    fn title(&self) -> String {
        let bug = self.bug.map(|it| format!("`{}` in \"{}\"", it.name, it.template.title()));
        format!("seed {} with {}", self.seed, bug.as_deref().unwrap_or("no bug"))
    }

    fn set_sizes(&self, bench: &mut Bench) {
        bench.range = self.range.clone();
        bench.count = self.range.global.iter().product::<u64>() as usize;
    }

    /// All that is needed to repeat a failure.
    fn describe(&self, fault: &str) -> String {
        format!("FAULT: {}: {fault}\n{:?}\n{}\n", self.title(), self.range, self.text)
    }
}

fn check_twin(bench: &mut Bench, case: &Case) -> Result<(), String> {
    case.set_sizes(bench);
    let source = source(&case.text);
    // The kernel runs first, so that the last line of the output says who has crashed or hung.
    println!("{}", case.title());
    let expected = case.bug.is_none().then(|| bench.run(&source, KERNEL));
    println!("its twin");
    let checked = bench.check(&[source], KERNEL)?;
    if let Some(gap) = checked.gaps.first() {
        return Err(gap.reason.english());
    }
    let found = checked.findings.iter().flat_map(|finding| {
        finding.accesses.iter().map(|access| (Some(&*finding.id), access.line))
    });
    let planted = case.lines().into_iter().map(|line| (case.bug.map(Bug::id), line));
    if BTreeSet::from_iter(found) != BTreeSet::from_iter(planted) {
        let texts = String::from_iter(checked.findings.iter().map(|it| it.text(&[]).to_string()));
        return Err(format!("the bug is at lines {:?}, but found:\n{texts}", case.lines()));
    }
    let pairs = checked.out.iter().zip(expected.iter().flatten());
    match pairs.enumerate().find(|(_, (ours, theirs))| ours != theirs) {
        Some((index, (ours, theirs))) => Err(format!("out[{index}] is {ours}, not {theirs}")),
        None => Ok(()),
    }
}

#[test]
fn twins_find_exactly_what_was_planted() {
    let cases = cases(FEW_SEEDS);
    on_each_device(|bench| {
        let fault = |case: &Case| check_twin(bench, case).err().map(|it| case.describe(&it));
        let faults = String::from_iter(cases.iter().filter_map(fault));
        assert!(faults.is_empty(), "{faults}");
    });
}

/// The id and the lines of each of Oclgrind's reports.
fn reports(log: &str) -> Vec<(&str, BTreeSet<usize>)> {
    const IDS: [(&str, &str); 6] = [
        ("Invalid read", "out-of-bounds"),
        ("Invalid write", "out-of-bounds"),
        ("exceeds static array size", "out-of-bounds"),
        ("data race", "data-race"),
        ("ninitialized", "uninitialized-read"),
        ("divergence", "barrier-divergence"),
    ];
    let mut reports = Vec::<(_, BTreeSet<_>)>::new();
    for line in log.lines().filter(|it| !it.trim().is_empty()) {
        if !line.starts_with('\t') {
            let id = IDS.iter().find(|it| line.contains(it.0)).map_or(line, |it| it.1);
            reports.push((id, BTreeSet::new()));
        } else if let Some(rest) = line.strip_prefix("\tAt line ") {
            let number = rest.split(' ').next().unwrap().parse::<usize>().unwrap();
            reports.last_mut().unwrap().1.insert(number);
        }
    }
    reports
}

fn agrees(case: &Case, log: &str) -> bool {
    let reports = reports(log);
    let Some(bug) = case.bug else { return reports.is_empty() };
    let mut of_its_kind = reports.iter().filter(|it| it.0 == bug.id());
    // Oclgrind follows a value that is not set through arithmetic, so it may name a later line.
    of_its_kind.any(|(id, lines)| *id == "uninitialized-read" || !lines.is_disjoint(&case.lines()))
}

/// Oclgrind's reports for one case, or `None` if it has crashed.
fn simulate(case: &Case, checks_uninit: bool) -> Option<String> {
    let mut command = own_process(&[], "differential::oclgrind_finds_what_was_planted");
    command.env(SEEDS, format!("{}..{}", case.seed, case.seed + 1));
    command.env(HAS_BUG, case.bug.is_some().to_string());
    command.envs([("OCLGRIND_DATA_RACES", "1"), ("OCLGRIND_MAX_ERRORS", "20000")]);
    command.env("OCLGRIND_UNINITIALIZED", if checks_uninit { "1" } else { "0" });
    let output = command.output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// Together with the test above, this shows that twins and Oclgrind find the same.
#[test]
fn oclgrind_finds_what_was_planted() {
    let cases = cases(0..bugs().len() as u64);
    if is_own_process() {
        let case = &cases[usize::from(std::env::var(HAS_BUG).unwrap() == "true")];
        let mut bench = Bench::new(Context::new(&device_of(OCLGRIND)).unwrap());
        case.set_sizes(&mut bench);
        // An optimiser may remove a bug.
        let options = "-cl-opt-disable -w".into();
        bench.run(&Source { options, ..source(&case.text) }, KERNEL);
        return;
    }
    let (mut faults, mut left_out) = (String::new(), 0);
    for case in &cases {
        // The check for uninitialised values crashes on some valid kernels.
        let log = match simulate(case, true) {
            None if case.bug.is_some_and(|it| it.id() == "uninitialized-read") => {
                left_out += 1;
                continue;
            }
            log => log.or_else(|| simulate(case, false)).expect("Oclgrind runs the kernel"),
        };
        faults.extend((!agrees(case, &log)).then(|| case.describe(&format!("{log:.1000}"))));
    }
    assert!(faults.is_empty(), "{faults}");
    println!("Oclgrind has crashed on {left_out} of {} kernels.", cases.len());
    assert!(left_out * 10 <= cases.len());
}
