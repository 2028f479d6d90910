//! Names what was not checked, so that a clean report does not promise too much.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::{Message, quoted};
use clkit_host::printable::printable;
use clkit_layer::format::{Function, Note, Parameter as P};
use clkit_layer::read::Call;
use serde::Serialize;

use crate::findings::Findings;
use crate::replay::{Observer, Process};

/// A sentence lists this many names.
const MOST_NAMES: usize = 8;

/// Something in the host's calls that was not checked.
#[derive(Debug, Serialize)]
pub(super) struct Gap {
    id: &'static str,
    pub(super) message: Message,
    /// All of the functions or kernels that it is about.
    names: BTreeSet<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Gaps {
    extensions: BTreeSet<Rc<str>>,
    undescribed_kernels: BTreeSet<Rc<str>>,
    kernels_with_typedefs: BTreeSet<Rc<str>>,
    unwatched_transfers: BTreeSet<Rc<str>>,
}

/// The first few names, and the number of the others.
pub(super) fn some_of(names: impl ExactSizeIterator<Item: Display>) -> Message {
    let more = names.len().saturating_sub(MOST_NAMES);
    let names = quoted(names.take(MOST_NAMES).map(|name| printable(&name.to_string())));
    if more == 0 { names } else { message!("{names} and {more} more", names, more) }
}

impl Gaps {
    pub(super) fn finish(self) -> Vec<Gap> {
        let gap = |id, names: BTreeSet<Rc<str>>, describe: fn(Message) -> Message| {
            (!names.is_empty()).then(|| Gap { id, message: describe(some_of(names.iter())), names })
        };
        let gaps = [
            gap("extension-calls", self.extensions, |names| {
                message!("the arguments and results of {names}, from extensions", names)
            }),
            gap("undescribed-parameters", self.undescribed_kernels, |names| {
                message!(
                    "the arguments of {names}, as the driver did not describe the parameters",
                    names
                )
            }),
            gap("unresolved-types", self.kernels_with_typedefs, |names| {
                message!(
                    "the sizes and types of the typedefs and structs that are passed to {names}",
                    names
                )
            }),
            gap("unwatched-memory", self.unwatched_transfers, |names| {
                message!(
                    "early use of the host memory of some non-blocking calls of {names}",
                    names
                )
            }),
        ];
        gaps.into_iter().flatten().collect()
    }
}

impl Observer for Gaps {
    fn returned(&mut self, call: &Call, _: &Process<'_>, _: &mut Findings) {
        let may_block = call.function.position(P::blocking).is_some();
        let is_watchable =
            matches!(call.function, Function::clEnqueueReadBuffer | Function::clEnqueueWriteBuffer)
                && !call.notes.iter().any(|it| matches!(it, Note::Unwatched {}));
        if may_block && !call.waits() && call.succeeded() && !is_watchable {
            self.unwatched_transfers.insert(call.function.name().into());
        }
    }

    fn entered(&mut self, call: &Call, process: &Process<'_>, _: &mut Findings) {
        if call.function == Function::Extension {
            self.extensions.insert(call.name().into());
        } else if call.function.is_launch()
            && let Some(kernel) = process.objects.kernel(call.get(P::kernel))
        {
            if kernel.parameters.iter().any(|it| it.kind.is_none()) {
                self.undescribed_kernels.insert(kernel.name.clone());
            } else if kernel.parameters.iter().any(|it| it.lacks_data_type()) {
                self.kernels_with_typedefs.insert(kernel.name.clone());
            }
        }
    }
}
