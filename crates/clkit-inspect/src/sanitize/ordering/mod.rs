//! Finds memory that two things use with nothing to order them.
//!
//! | File | Job |
//! |---|---|
//! | `order.rs` | Which commands are known to end before a command, or before the host goes on |
//! | `access.rs` | What each command does to which bytes |
//! | `clash.rs` | Whether two such accesses exclude each other |
//! | `conflicts.rs` | Two commands that use the same memory |
//! | `mappings.rs` | A command that uses mapped memory, and an unmap without a map |
//! | `host_memory.rs` | The host uses memory that a transfer owns |
//!
//! Where the records leave a doubt, commands count as ordered. So a mistake may be missed, but a
//! correct program is not blamed.

mod access;
mod clash;
mod command_set;
mod conflicts;
mod host_memory;
mod mappings;
mod order;
mod region;

use clkit_layer::format::Note;
use clkit_layer::read::Call;

pub(super) use self::access::{Access, Effect, of as accesses_of};
use self::conflicts::Conflicts;
use self::host_memory::HostMemory;
use self::mappings::Mappings;
pub(super) use self::mappings::remove_explained_failures;
pub(super) use self::order::Order;
use crate::findings::Findings;
use crate::replay::{Observer, Process};

#[derive(Default)]
pub(super) struct Ordering {
    order: Order,
    conflicts: Conflicts,
    mappings: Mappings,
    host_memory: HostMemory,
}

impl Observer for Ordering {
    fn entered(&mut self, call: &Call, process: &Process<'_>, findings: &mut Findings) {
        // The notes are about the time before the call, so they come before what it waits for.
        self.host_memory.enter(call, &self.order, process, findings);
        self.mappings.enter(call, process, findings);
        self.order.enter(call);
    }

    fn returned(&mut self, call: &Call, process: &Process<'_>, findings: &mut Findings) {
        self.host_memory.leave(call);
        let Some(command) = self.order.leave(call, &process.objects) else { return };
        let mut accesses = access::of(call, process);
        let mapped = self.mappings.leave(call, &command, &mut accesses, process, findings);
        self.host_memory.add(call, &command, mapped, &self.order, process);
        self.conflicts.add(&command, accesses, findings);
    }

    fn noted_at_exit(&mut self, note: &Note, process: &Process<'_>, findings: &mut Findings) {
        self.host_memory.report(note, None, &self.order, process, findings);
    }

    fn ended(&mut self, open_calls: &[&Call], process: &Process<'_>, findings: &mut Findings) {
        let Self { order, host_memory, .. } = std::mem::take(self);
        // A program that was stopped, or has a thread in a call, may have been about to wait.
        if process.stream.has_exited && open_calls.is_empty() {
            host_memory.report_unawaited(&order, findings);
        }
    }
}
