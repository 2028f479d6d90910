//! Every job that runs in a child process.

use clkit_doctor::info;
use clkit_host::isolate::{self, Job};
use clkit_host::{survey, verify};
use clkit_workbench::{bench, run, tune};

/// If this process was started for a job, does that job and ends the process.
pub(crate) fn serve_if_requested() {
    let Some(name) = isolate::requested_job() else { return };
    match name.as_str() {
        clkit_doctor::Probe::NAME => isolate::serve::<clkit_doctor::Probe>(),
        survey::List::NAME => isolate::serve::<survey::List>(),
        verify::VectorAdd::NAME => isolate::serve::<verify::VectorAdd>(),
        info::Query::NAME => isolate::serve::<info::Query>(),
        clkit_compile::Compile::NAME => isolate::serve::<clkit_compile::Compile>(),
        clkit_compile::FindLints::NAME => isolate::serve::<clkit_compile::FindLints>(),
        run::RunKernel::NAME => isolate::serve::<run::RunKernel>(),
        tune::WorkerJob::NAME => isolate::serve::<tune::WorkerJob>(),
        tune::GemmSpaceJob::NAME => isolate::serve::<tune::GemmSpaceJob>(),
        tune::StoreTuningJob::NAME => isolate::serve::<tune::StoreTuningJob>(),
        bench::MeasureJob::NAME => isolate::serve::<bench::MeasureJob>(),
        _ => {}
    }
}
