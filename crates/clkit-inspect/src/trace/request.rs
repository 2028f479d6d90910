//! Runs the program, and adds up its calls.

use clkit_host::output::Failure;

use super::TimelineFiles;
use super::advice::{advisers, idle_gpu};
use super::call_list::CallList;
use super::report::TraceReport;
use super::wall_time::Activities;
use crate::capture::{self, LaunchFinder};
use crate::findings::Findings;
use crate::replay::{Observer, replay};
use crate::report::Common;
use crate::summary::Counter;
use crate::{Destination, Program};

/// What the user asked `clkit trace` to do.
#[derive(Debug)]
pub struct Request<'a> {
    /// The program to trace.
    pub program: Program<'a>,
    /// Whether each call is printed before the report.
    pub lists_calls: bool,
    /// A launch to save.
    pub capture: Option<capture::Request<'a>>,
    /// Where the timeline goes.
    pub timeline: TimelineFiles<'a>,
}

impl Request<'_> {
    /// Runs the program, delivers the report, and returns the exit status.
    pub fn run(&self, destination: Destination<'_>) -> i32 {
        destination.deliver(|warnings| {
            self.timeline.check(destination.file)?;
            self.trace(warnings)
        })
    }

    fn trace(&self, warnings: &mut Vec<Failure>) -> Result<TraceReport, Failure> {
        let plan = self.capture.map(|it| it.prepare()).transpose()?.unwrap_or_default();
        let plan = Vec::from_iter(plan.iter().map(|(name, value)| (*name, &**value)));
        let recording = self.program.record(&plan, |_, _| Ok(()), warnings)?;

        let (mut counter, mut activities) = (Counter::new(true), Activities::default());
        let mut finder = self.capture.map(LaunchFinder::new);
        let (mut advisers, mut call_list) = (advisers(), self.lists_calls.then(CallList::new));
        let mut observers: Vec<&mut dyn Observer> = vec![&mut counter, &mut activities];
        observers.extend(advisers.iter_mut().map(|it| it.as_mut() as &mut dyn Observer));
        observers.extend(call_list.iter_mut().map(|it| it as &mut dyn Observer));
        observers.extend(finder.as_mut().map(|it| it as &mut dyn Observer));
        let mut findings = Findings::default();
        replay(&recording, &mut observers, &mut findings)?;
        // The program may have run for hours, so its report outlives a file that cannot be written.
        let (capture, uncaptured) = match finder.map(|it| it.save(&recording, warnings)).transpose()
        {
            Ok(capture) => (capture, None),
            Err(failure) => (None, Some(failure)),
        };

        let summary = counter.finish();
        idle_gpu(&summary, self.program.settings).into_iter().for_each(|it| findings.add(it));
        let common = Common::new(&self.program, &recording, summary, findings.into_sorted());
        let report =
            TraceReport { common, wall: activities.split(recording.wall), capture, error: None };
        let mut unwritten = uncaptured.into_iter().chain(self.timeline.write(&recording, &report));
        let error = unwritten.next();
        warnings.extend(unwritten);
        Ok(TraceReport { error, ..report })
    }
}
