//! What the rules need to know of earlier calls, and the objects do not keep.

use std::rc::Rc;

use clkit_layer::format::cl::CL_QUEUE_PROFILING_ENABLE;
use clkit_layer::format::{Function, Parameter as P};
use clkit_layer::read::Call;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::objects::Origin;
use crate::places::Place;
use crate::replay::Process;

#[derive(Default)]
pub(in crate::sanitize) struct History {
    /// Whether an extension may have created objects, or set arguments.
    pub(in crate::sanitize) has_unseen_objects: bool,
    pub(in crate::sanitize) has_unseen_arguments: bool,
    /// The platforms and devices that the program has been given.
    pub(in crate::sanitize) found: FxHashSet<u64>,
    /// The pointers that `clSVMAlloc` has returned, and that are not given to `clSVMFree` yet.
    pub(super) svm: FxHashSet<u64>,
    /// For each event from a queue that has no profiling, the creation of that queue.
    pub(super) untimed_events: FxHashMap<u64, Origin>,
    /// Where memory was last released, by the call that created it. A kernel may still have it as an
    /// argument when another object has its handle.
    pub(super) memory_releases: FxHashMap<u64, Rc<Place>>,
}

impl History {
    pub(in crate::sanitize) fn entered(&mut self, call: &Call, process: &Process<'_>) {
        if call.function == Function::Extension {
            let name = call.name();
            self.has_unseen_objects |= name.starts_with("clCreate") || name.starts_with("clImport");
            self.has_unseen_arguments |= name.starts_with("clSetKernelArg");
        } else if call.function == Function::clReleaseMemObject
            && let Some(object) = process.objects.get(call.subject())
            && object.references == 1
        {
            self.memory_releases.extend(process.place_of(call).map(|it| (object.created.call, it)));
        }
    }

    pub(in crate::sanitize) fn returned(&mut self, call: &Call, process: &Process<'_>) {
        use Function::*;
        if matches!(call.function, clGetPlatformIDs | clGetDeviceIDs | clCreateSubDevices) {
            self.found.extend(call.list(P::platforms).iter().chain(call.list(P::devices)));
        } else if call.function == clSVMAlloc && call.result != 0 {
            self.svm.insert(call.result);
        } else if call.function == clSVMFree {
            self.svm.remove(&call.get(P::pointer));
        } else if call.function == clCreateUserEvent {
            self.untimed_events.remove(&call.result);
        } else if let Some(event) = call.new_event() {
            let (objects, queue) = (&process.objects, call.subject());
            let is_untimed = objects
                .queue(queue)
                .is_some_and(|it| it.properties & CL_QUEUE_PROFILING_ENABLE == 0);
            match objects.get(queue).filter(|_| is_untimed) {
                Some(queue) => self.untimed_events.insert(event, queue.created.clone()),
                None => self.untimed_events.remove(&event),
            };
        }
    }
}
