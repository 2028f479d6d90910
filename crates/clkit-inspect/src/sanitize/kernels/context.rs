//! The sanitizers of one context, and the check of one launch.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_layer::format::cl::*;
use clkit_sanitizer::{
    self as sanitizer, Argument, Check, DeviceError, Handle, Limits, Outcome, Sanitizer, Source,
};
use rustc_hash::FxHashMap;

use super::device::{RemoteDevice, Workplace};
use super::launch::Launch;
use super::remote::{Patience, Remote, Room};
use super::verdicts::Verdict;
use super::writes::Buffers;

/// What is kept for one context of the program.
#[derive(Default)]
pub(super) struct Context {
    pub(super) buffers: Buffers,
    /// By the handle of the device.
    sanitizers: FxHashMap<u64, (Sanitizer, Workplace)>,
}

/// What the check of a launch needs, besides its context.
pub(super) struct Checker<'a> {
    pub(super) checks: &'a [Check],
    pub(super) remote: &'a mut Remote,
    pub(super) patience: &'a mut Patience,
}

impl Context {
    /// Runs a twin in place of the launch, if it can. After an error, nothing has run.
    pub(super) fn check(
        &mut self,
        checker: &mut Checker<'_>,
        launch: &Launch,
        program: &Rc<[Source]>,
        arguments: &[Argument],
    ) -> Result<Verdict, Message> {
        checker.wait_for_turn(launch)?;
        let (sanitizer, workplace) = match self.sanitizers.entry(launch.device.handle) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let workplace = checker.workplace(launch).map_err(|DeviceError(error)| error)?;
                new.insert((Sanitizer::new(checker.checks), workplace))
            }
        };
        let mut device = checker.device(*workplace, launch.queue);
        let (kernel, range) = (&*launch.kernel.name, &launch.range);
        let launch = sanitizer::Launch { program, kernel, arguments, range };
        let outcome = sanitizer.launch(&mut device, &mut self.buffers.written, &launch);
        Ok(match device.failure.map_or(outcome, Err) {
            Ok(Outcome::Ran { findings, gaps }) => Verdict::Checked { findings, gaps },
            Ok(Outcome::NotRun(reason)) => Verdict::Unchecked(reason),
            Err(DeviceError(error)) => {
                // The twin may have stopped halfway, or may run later. None of its memory is used again.
                std::mem::take(self).close(checker);
                Verdict::Unchecked(message!("its checked form gave no result: {error}", error))
            }
        })
    }

    /// Releases all that the checks have made.
    pub(super) fn close(mut self, checker: &mut Checker<'_>) {
        for (mut sanitizer, workplace) in self.sanitizers.into_values() {
            let mut device = checker.device(workplace, workplace.queue);
            self.buffers.written.close(&mut device);
            sanitizer.close(&mut device);
            let _ =
                checker.remote.call(remote_call!(clReleaseCommandQueue(queue = workplace.queue)));
        }
    }
}

impl Checker<'_> {
    fn device(&mut self, workplace: Workplace, queue: Handle) -> RemoteDevice<'_> {
        RemoteDevice::new(self.remote, self.patience, workplace, queue)
    }

    /// Waits for all that the launch must wait for. The driver also judges the wait list here.
    fn wait_for_turn(&mut self, Launch { queue, wait_list, .. }: &Launch) -> Result<(), Message> {
        let failed =
            |DeviceError(error)| message!("the wait for earlier commands failed: {error}", error);
        let marker = remote_call!(clEnqueueMarkerWithWaitList(
            queue = *queue,
            wait_count = wait_list.len() as u64,
            wait_list = wait_list.as_slice(),
            event = Room(size_of::<usize>() as u64)
        ));
        let event = Handle(self.remote.number(marker).map_err(failed)?);
        let has_ended = self.remote.wait((*queue, event), CL_RUNNING, self.patience);
        let _ = self.remote.call(remote_call!(clReleaseEvent(event = event)));
        has_ended.map_err(failed)?.then_some(()).ok_or_else(|| {
            message!(
                "earlier commands took long to end, and a user event, a callback or a native kernel may have held them up"
            )
        })
    }

    fn workplace(&mut self, launch: &Launch) -> Result<Workplace, DeviceError> {
        let (context, device) = (Handle(launch.context), Handle(launch.device.handle));
        let fact = |property| launch.device.facts.number(property).unwrap_or(0);
        let limits = Limits {
            pointer_size: (fact(CL_DEVICE_ADDRESS_BITS) / 8) as u8,
            local_memory: fact(CL_DEVICE_LOCAL_MEM_SIZE),
            largest_buffer: fact(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        };
        let queue = remote_call!(clCreateCommandQueue(context = context, device = device));
        Ok(Workplace { context, device, queue: self.remote.create(queue)?, limits })
    }
}
