//! Decides from the records whether a launch can be checked.

use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_layer::format::cl::CL_DEVICE_VERSION;
use clkit_layer::format::{LOWEST_ADDRESS, Parameter as P};
use clkit_layer::read::Call;
use clkit_sanitizer::{Handle, Range};

use crate::objects::{Argument, Device, Kernel, Objects};
use crate::sanitize::ordering::Order;
use crate::sanitize::rules::Evidence;

/// A launch, as it was when its call began.
pub(super) struct Launch {
    pub(super) context: u64,
    pub(super) queue: Handle,
    pub(super) device: Rc<Device>,
    pub(super) kernel: Kernel,
    pub(super) range: Range,
    pub(super) wait_list: Vec<u64>,
}

impl Launch {
    /// The error says why the launch must run as it is.
    pub(super) fn of(evidence: Evidence<'_>, order: &Order) -> Result<Self, Message> {
        let Evidence { call, objects, history } = evidence;
        let known = objects.kernel(call.get(P::kernel)).zip(objects.device_of(call));
        let (kernel, device) = known.ok_or_else(|| {
            message!("its kernel or its queue was made by an extension, or before a `fork`")
        })?;
        let version = device.facts.text(CL_DEVICE_VERSION).unwrap_or_default();
        // A twin might be accepted where the kernel is not, so the driver must get such a launch.
        if evidence.is_doubtful_launch() {
            return Err(message!(
                "the sizes or the arguments of the launch break a rule of OpenCL, though this driver \
                 accepts them"
            ));
        } else if version.as_str() < "OpenCL 1.2" {
            return Err(message!(
                "the checks need OpenCL 1.2, and its device has {version}",
                version
            ));
        } else if history.has_unseen_arguments {
            return Err(message!("the program sets arguments through an extension"));
        } else if history.has_unseen_objects && has_unclear_argument(kernel, objects) {
            return Err(message!(
                "the driver does not describe its parameters, and an argument may be memory from an extension"
            ));
        } else if kernel.reaches_svm {
            return Err(message!("it was given pointers or settings with `clSetKernelExecInfo`"));
        } else if order.may_wait_for_host(call) {
            return Err(message!(
                "a check waits for the kernel, and this launch may depend on a semaphore, or on a user event that was not set yet"
            ));
        }
        let (global, local) = call.work_sizes();
        let (offset, local) = (call.list(P::offset).to_vec(), local.unwrap_or_default().to_vec());
        Ok(Self {
            context: objects.context_of(call.subject()),
            queue: Handle(call.subject()),
            device: device.clone(),
            kernel: kernel.clone(),
            range: Range { offset, global: global.to_vec(), local },
            wait_list: call.list(P::wait_list).to_vec(),
        })
    }
}

/// Whether some bytes may be a number, or the handle of an object that the records do not have.
fn has_unclear_argument(kernel: &Kernel, objects: &Objects) -> bool {
    let undescribed =
        kernel.parameters.iter().zip(&kernel.arguments).filter(|it| it.0.kind.is_none());
    let mut words =
        undescribed.filter_map(|(_, given)| Argument::handle_in(&given.as_ref()?.value));
    words.any(|word| word >= LOWEST_ADDRESS && objects.get(word).is_none())
}

/// Whether a launch has no work-items, and so nothing to check.
pub(super) fn is_empty(call: &Call) -> bool {
    let (global, _) = call.work_sizes();
    global.is_empty() || global.contains(&0)
}

/// Why a launch from a callback is not checked.
pub(super) fn in_callback() -> Message {
    message!("a check waits for the kernel, and this launch is in a callback, which must not wait")
}
