//! A kernel, and the arguments that are set.

use std::rc::Rc;

use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Note, Parameter as P};
use clkit_layer::read::Call;
use clkit_spec::parameter::{ArgInfo, Parameter};

use super::facts::{Facts, number_in};
use super::{Memory, Objects, Origin, Program};

#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pub(crate) name: Rc<str>,
    pub(crate) program: Option<Rc<Program>>,
    /// Each has only its index, unless the layer has asked for more and the driver has answered.
    pub(crate) parameters: Vec<Parameter>,
    /// The last value that the driver accepted for each parameter.
    pub(crate) arguments: Vec<Option<Argument>>,
    /// Whether `clSetKernelExecInfo` has told it of memory that is not an argument.
    pub(crate) reaches_svm: bool,
    /// For each device, the properties that `OF_KERNEL_ON_DEVICE` in the layer's `facts.rs` lists.
    on_devices: Vec<(u64, Facts)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub(crate) set: Origin,
    /// The size that was given.
    pub(crate) size: u64,
    /// Empty if the pointer was null, as it is for local memory.
    pub(crate) value: Vec<u8>,
    /// The memory whose handle the value is.
    pub(crate) memory: Option<Rc<Memory>>,
}

impl Kernel {
    /// A kernel that `call` has created.
    pub(super) fn new(call: &Call, handle: u64, objects: &Objects) -> Self {
        if let Some(original) = objects.kernel(call.subject()) {
            return original.clone();
        }
        // The index 0 and "no detail" look alike, but their properties differ.
        let facts = |detail| Facts::noted(call, handle, detail);
        let count = facts(0).number(CL_KERNEL_NUM_ARGS).unwrap_or(0);
        let devices = call.notes.iter().filter_map(|note| match *note {
            Note::Answer { subject, detail, property: CL_KERNEL_WORK_GROUP_SIZE, .. } => {
                (subject == handle).then_some(detail)
            }
            _ => None,
        });
        let program = objects.program(call.subject());
        let parameter = |index| parameter(index as u32, &facts(index), program.map(Rc::as_ref));
        Self {
            name: facts(0).text(CL_KERNEL_FUNCTION_NAME).unwrap_or_default().into(),
            program: program.cloned(),
            parameters: (0..count).map(parameter).collect(),
            arguments: vec![None; count as usize],
            reaches_svm: false,
            on_devices: devices.map(|device| (device, facts(device))).collect(),
        }
    }

    pub(crate) fn on_device(&self, device: u64) -> Option<&Facts> {
        self.on_devices.iter().find(|(handle, _)| *handle == device).map(|(_, facts)| facts)
    }

    /// The memory that a launch would get, with the parameter that takes it.
    pub(crate) fn memory(&self) -> impl Iterator<Item = (&Parameter, &Rc<Memory>)> {
        let pairs = self.parameters.iter().zip(&self.arguments);
        pairs.filter_map(|(parameter, it)| Some((parameter, it.as_ref()?.memory.as_ref()?)))
    }

    pub(super) fn set_argument(&mut self, call: &Call, set: Origin, memory: Option<Rc<Memory>>) {
        let Some(slot) = self.arguments.get_mut(call.get(P::index) as usize) else { return };
        // Programs set arguments millions of times, so the old value's room is used again.
        let mut value = slot.take().map(|old| old.value).unwrap_or_default();
        value.clear();
        match call.function {
            Function::clSetKernelArg => value.extend(call.bytes(P::value)),
            _ => value.extend((call.get(P::pointer) as usize).to_ne_bytes()),
        }
        let size = if value.is_empty() { call.get(P::size) } else { value.len() as u64 };
        *slot = Some(Argument { set, size, value, memory });
    }
}

impl Argument {
    /// The handle that the bytes of an argument would be.
    pub(crate) fn handle_in(value: &[u8]) -> Option<u64> {
        number_in(value).filter(|_| value.len() == size_of::<usize>())
    }
}

fn parameter(index: u32, facts: &Facts, program: Option<&Program>) -> Parameter {
    let number = |property| facts.number(property).map(|value| value as u32);
    let info = || {
        Some(ArgInfo {
            type_name: facts.text(CL_KERNEL_ARG_TYPE_NAME)?,
            qualifiers: number(CL_KERNEL_ARG_TYPE_QUALIFIER)?,
            access: number(CL_KERNEL_ARG_ACCESS_QUALIFIER)?,
            address_space: number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?,
            name: facts.text(CL_KERNEL_ARG_NAME).unwrap_or_default(),
        })
    };
    let Some(info) = info() else { return Parameter { index, ..Parameter::default() } };
    let parameter = Parameter::from_arg_info(index, info);
    let from_source = || program?.data_type(&parameter.unresolved_type()?);
    Parameter { data_type: parameter.data_type.or_else(from_source), ..parameter }
}
