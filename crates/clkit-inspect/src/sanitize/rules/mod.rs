//! What is wrong with one call. A rule says only what the records show.

mod arguments;
mod cause;
mod handles;
mod history;
mod launches;
mod memory;
mod programs;
mod queries;
mod released;
mod transfers;
mod versions;

use clkit_layer::read::Call;

pub(super) use cause::{Cause, Proof};
pub(super) use handles::handles_of;
pub(super) use history::History;
pub(super) use launches::unset_arguments;
pub(super) use programs::build_of;

use crate::objects::Objects;

/// What a rule may look at.
#[derive(Clone, Copy)]
pub(super) struct Evidence<'a> {
    pub(super) call: &'a Call,
    pub(super) objects: &'a Objects,
    pub(super) history: &'a History,
}

impl Evidence<'_> {
    /// The first rule that a call breaks as it begins. The driver may never return from it.
    pub(super) fn before_call(self) -> Option<Cause> {
        released::check(self)
            .or_else(|| handles::check(self))
            .or_else(|| arguments::check(self))
            .or_else(|| launches::check(self))
            .or_else(|| memory::check(self))
            .or_else(|| transfers::check(self))
            .or_else(|| programs::check(self))
    }

    /// The mistake that the driver's answer shows, although the call has succeeded.
    pub(super) fn after_success(self) -> Option<Cause> {
        queries::explain_success(self)
    }

    /// Whether a driver may refuse a launch that has just begun.
    pub(super) fn is_doubtful_launch(self) -> bool {
        self.before_call().is_some() || launches::has_wrong_sizes(self)
    }

    /// The cause that the driver's answer shows.
    pub(super) fn after_failure(self) -> Option<Cause> {
        arguments::explain(self)
            .or_else(|| launches::explain(self))
            .or_else(|| programs::explain(self))
            .or_else(|| memory::explain(self))
            .or_else(|| versions::explain(self))
            .or_else(|| queries::explain(self))
    }
}
