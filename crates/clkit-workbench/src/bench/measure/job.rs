//! The child process that runs benchmarks on one device.

use std::time::{Duration, Instant};

use clkit_host::isolate::{Job, checkpoint, each_at_once};
use clkit_host::message;
use clkit_host::message::Message;
use clkit_host::output::{Failure, remark};
use clkit_host::survey::Address;
use serde::{Deserialize, Serialize};

use super::context::BenchContext;
use super::hardware::DeviceFacts;
use super::outcome::{NotMeasured, Outcome};
use super::step::Step;
use super::{arithmetic, gemm, gemv, latency, memory, scan, sort, sum, transfer, transpose};
use crate::bench::benchmarks::{Benchmark, Operation, Workload, selected};

/// Runs benchmarks on one device, and sends each outcome as a checkpoint.
#[derive(Debug, Serialize, Deserialize)]
pub struct MeasureJob {
    pub(crate) address: Address,
    pub(crate) names: Vec<String>,
    pub(crate) size: Option<usize>,
    /// Whether transfers are also timed at smaller sizes.
    pub(crate) sweeps_transfers: bool,
    /// Whether to build all programs first, in parallel, and not each one when it is needed.
    pub(crate) builds_ahead: bool,
    /// Whether to print how long each stage took.
    pub(crate) is_verbose: bool,
}

impl Job for MeasureJob {
    const NAME: &str = "bench";
    const IS_CANCELLED_BY_INTERRUPT: bool = true;
    /// The job may end before its last benchmark. Another child then runs the remaining ones.
    type Output = Result<(), Failure>;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(60)
    }

    fn run(self) -> Self::Output {
        let bench = self.log_time(message!("opening"), || {
            BenchContext::open(&self.address, self.size, self.sweeps_transfers)
        })?;
        checkpoint(&Step::Opened(DeviceFacts::of(bench.queue.device())?));
        if self.builds_ahead {
            self.build_ahead(&bench)?;
        }
        checkpoint(&Step::Ready);
        for benchmark in selected(&self.names) {
            let outcome = self.log_time(Message::verbatim(benchmark.name), || {
                measure(&bench, benchmark.workload)
            });
            let has_failed = matches!(outcome, Err(NotMeasured::Failed(_)));
            checkpoint(&Step::Finished(outcome));
            // After a failure, a GPU's driver may refuse all further work in this process.
            if has_failed {
                break;
            }
        }
        Ok(())
    }
}

fn measure(bench: &BenchContext, workload: Workload) -> Outcome {
    match workload {
        Workload::Memory(access) => memory::measure(bench, access),
        Workload::Add => memory::add(bench),
        Workload::Compute(number) => arithmetic::measure(bench, number),
        Workload::Launch => latency::measure(bench),
        Workload::Transfer(kind) => transfer::measure(bench, kind),
        Workload::Gemm(gemm_type) => gemm::measure(bench, gemm_type),
        Workload::Operation(Operation::Gemv) => gemv::measure(bench),
        Workload::Operation(Operation::Transpose) => transpose::measure(bench),
        Workload::Operation(Operation::Sum) => sum::measure(bench),
        Workload::Operation(Operation::Scan) => scan::measure(bench),
        Workload::Operation(Operation::Sort) => sort::measure(bench),
    }
}

impl MeasureJob {
    /// The builds take longer than all the measurements, so they run in parallel. They end before
    /// the first measurement starts, so that they cannot disturb it.
    fn build_ahead(&self, bench: &BenchContext) -> Result<(), Failure> {
        type Build<'a> = Box<dyn Fn() -> Result<(), NotMeasured> + Sync + 'a>;
        let workloads: Vec<_> = selected(&self.names).map(|it| it.workload).collect();
        let mut builds: Vec<(_, Build)> = vec![
            (message!("the common kernels"), Box::new(|| Ok(bench.kernel("total").map(drop)?))),
            (
                Message::verbatim("compute"),
                Box::new(|| arithmetic::build_together(bench, &workloads)),
            ),
        ];
        for Benchmark { name, workload, .. } in selected(&self.names) {
            let name = Message::verbatim(name);
            match *workload {
                Workload::Add => builds.push((name, Box::new(|| memory::build_add(bench)))),
                Workload::Gemm(kind) => {
                    builds.push((name, Box::new(move || gemm::build(bench, kind))))
                }
                _ => {}
            }
        }
        let outcomes = each_at_once(&builds, |(name, build)| {
            let outcome = self.log_time(message!("building {name}", name), build);
            checkpoint(&Step::Working);
            outcome
        });
        outcomes.into_iter().try_for_each(|outcome| match outcome {
            Err(NotMeasured::Failed(failure)) => Err(failure),
            _ => Ok(()),
        })
    }

    fn log_time<T>(&self, what: Message, work: impl FnOnce() -> T) -> T {
        let clock = Instant::now();
        let result = work();
        if self.is_verbose {
            let seconds = format!("{:.2}", clock.elapsed().as_secs_f64());
            remark(message!("{what} took {seconds} s", what, seconds) + Message::verbatim('\n'));
        }
        result
    }
}
