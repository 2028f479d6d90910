//! Runs each kernel in `cases/`.
//!
//! A line with a mistake ends in `// ID: text`, where the text is a part of the finding's message.
//! The other line of a race ends in `// data-race`. A kernel must have exactly these findings. One with
//! none must give the same results as its twin.

use std::collections::BTreeSet;

use clkit_sanitizer::Finding;

use crate::harness::{Bench, on_each_device, source};

const IDS: &[&str] = &[
    "out-of-bounds",
    "null-pointer",
    "misaligned-access",
    "forbidden-access",
    "image-coordinates",
    "data-race",
    "uninitialized-read",
    "barrier-divergence",
    "unfinished-copy",
];

/// A line, an id, and a part of the message.
type Note<'a> = (usize, &'a str, &'a str);

/// Each kernel's name with its notes. A helper's notes belong to the next kernel.
fn kernels(text: &str) -> Vec<(&str, Vec<Note<'_>>)> {
    let (mut kernels, mut name, mut notes) = (Vec::new(), None, Vec::new());
    for (line, code) in (1..).zip(text.lines()) {
        name = code.strip_prefix("kernel void ").and_then(|it| it.split('(').next()).or(name);
        if let Some((_, note)) = code.split_once(" // ") {
            let (id, message) = note.split_once(": ").unwrap_or((note, ""));
            notes.extend(IDS.contains(&id).then_some((line, id, message)));
        }
        if code == "}" {
            kernels.extend(name.take().map(|name| (name, std::mem::take(&mut notes))));
        }
    }
    kernels
}

/// What is wrong with the twin of one kernel.
fn faults(bench: &mut Bench, text: &str, kernel: &str, notes: &[Note]) -> Vec<String> {
    let source = source(text);
    let checked = match bench.check(std::slice::from_ref(&source), kernel) {
        Ok(checked) => checked,
        Err(reason) => return vec![reason],
    };
    let is_at = |finding: &Finding, &(line, id, _): &Note| {
        finding.id == id && finding.accesses.iter().any(|it| it.line == line)
    };
    let mut faults = Vec::from_iter(checked.gaps.iter().map(|gap| gap.reason.english()));
    for note in notes {
        let says = |it: &Finding| is_at(it, note) && it.message.english().contains(note.2);
        faults.extend((!checked.findings.iter().any(says)).then(|| format!("missed {note:?}")));
    }
    let noted = BTreeSet::from_iter(notes.iter().map(|&(line, id, _)| (line, id)));
    for finding in &checked.findings {
        let lines = finding.accesses.iter().map(|it| (it.line, &*finding.id));
        if !faults.is_empty() || !noted.is_superset(&lines.collect()) {
            faults.push(format!("found {}", finding.text(&[])));
        }
    }
    if notes.is_empty() {
        let expected = bench.run(&source, kernel);
        faults.extend(
            (checked.out != expected).then(|| format!("{:?} is not {expected:?}", checked.out)),
        );
    }
    faults
}

fn check_file(text: &str) {
    let kernels = kernels(text);
    assert!(!kernels.is_empty());
    on_each_device(|bench| {
        let mut all = String::new();
        for (kernel, notes) in &kernels {
            all.extend(
                faults(bench, text, kernel, notes).iter().map(|it| format!("{kernel}: {it}\n")),
            );
        }
        assert!(all.is_empty(), "{all}");
    });
}

macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check_file(include_str!(concat!("cases/", stringify!($name), ".cl")));
        }
    )*};
}
files!(atomics, barriers, bounds, copies, images, language, races, samplers, uninit);
