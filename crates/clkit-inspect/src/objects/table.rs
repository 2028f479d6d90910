//! Every object by its handle, and how calls change them.

use std::rc::Rc;

use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Kind, Note, Parameter as P, Returns, Shape};
use clkit_layer::read::Call;
use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::{Argument, Device, Kernel, Memory, Program};
use crate::places::Place;

/// The call that did something to an object.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) call: u64,
    pub(crate) function: Function,
    pub(crate) place: Option<Rc<Place>>,
}

#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) kind: Kind,
    pub(crate) created: Origin,
    /// The references that the program holds.
    pub(crate) references: i64,
    /// The call that gave up the last reference.
    pub(crate) released: Option<Origin>,
    /// The handle of its context, or 0 if that is unknown.
    pub(crate) context: u64,
    pub(crate) detail: Detail,
}

#[derive(Debug)]
pub(crate) enum Detail {
    Context(Vec<Rc<Device>>),
    Queue(Queue),
    Memory(Rc<Memory>),
    Program(Rc<Program>),
    Kernel(Box<Kernel>),
    /// An event or a sampler. The call that created an event is its command.
    None,
}

#[derive(Debug)]
pub(crate) struct Queue {
    pub(crate) device: Option<Rc<Device>>,
    /// The flags that the program asked for.
    pub(crate) properties: u64,
}

/// A released object stays here until a new one gets its handle.
#[derive(Debug, Default)]
pub(crate) struct Objects {
    by_handle: FxHashMap<u64, Object>,
    devices: FxHashMap<u64, Rc<Device>>,
    /// The program of each binary that was read, by its hash. Only checks of kernels have these.
    pub(super) binaries: FxHashMap<u64, Rc<Program>>,
}

macro_rules! getters {
    ($($name:ident: $variant:ident -> $type:ty,)*) => {$(
        #[inline]
        pub(crate) fn $name(&self, handle: u64) -> Option<&$type> {
            match &self.get(handle)?.detail {
                Detail::$variant(detail) => Some(detail),
                _ => None,
            }
        }
    )*};
}

impl Objects {
    #[inline]
    pub(crate) fn get(&self, handle: u64) -> Option<&Object> {
        self.by_handle.get(&handle)
    }

    getters! {
        devices_of_context: Context -> [Rc<Device>],
        queue: Queue -> Queue,
        memory: Memory -> Rc<Memory>,
        program: Program -> Rc<Program>,
        kernel: Kernel -> Kernel,
    }

    pub(crate) fn device(&self, handle: u64) -> Option<&Rc<Device>> {
        self.devices.get(&handle)
    }

    /// The device of the queue that a call uses.
    #[inline]
    pub(crate) fn device_of(&self, call: &Call) -> Option<&Rc<Device>> {
        self.queue(call.get(P::queue))?.device.as_ref()
    }

    /// All objects with their handles, in no order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, &Object)> {
        self.by_handle.iter().map(|(&handle, object)| (handle, object))
    }

    pub(crate) fn context_of(&self, handle: u64) -> u64 {
        self.get(handle).map_or(0, |object| object.context)
    }

    /// References are counted when a call begins. Before a release returns, another thread may
    /// already have a new object with the same handle.
    #[inline]
    pub(crate) fn enter(&mut self, call: &Call, place: Option<Rc<Place>>) {
        let change = call.function.reference_change();
        if change != 0
            && !call.notes.iter().any(|it| matches!(it, Note::Released { is_refused: true, .. }))
            && let Some(object) = self.by_handle.get_mut(&call.subject())
            && call.function.parameters()[0].1 == Shape::Handle(object.kind)
        {
            object.references += change;
            object.released = (object.references == 0).then(|| Origin::of(call, place));
        }
    }

    #[inline]
    pub(crate) fn leave(&mut self, call: &Call, place: Option<Rc<Place>>) {
        use Function::*;
        let origin = Origin::of(call, place);
        match (call.function, call.function.returns()) {
            // A failed link may return a program too.
            (_, Returns::Object(kind)) if call.result != 0 => {
                self.add(call, call.result, kind, origin)
            }
            (clBuildProgram | clCompileProgram, _) => self.build(call),
            _ if !call.succeeded() => {}
            (clSetKernelArg | clSetKernelArgSVMPointer, _) => self.set_argument(call, origin),
            (clSetKernelExecInfo, _) => {
                self.kernel_mut(call.subject()).into_iter().for_each(|it| it.reaches_svm = true);
            }
            (clGetProgramInfo, _) => self.remember_binaries(call),
            (clCreateKernelsInProgram, _) => {
                for &kernel in call.list(P::kernels) {
                    self.add(call, kernel, Kind::Kernel, origin.clone());
                }
            }
            // It may have created an object with the handle of a released one.
            (Extension, _) => self.by_handle.retain(|_, object| object.references > 0),
            _ => {
                if let Some(event) = call.new_event() {
                    self.add(call, event, Kind::Event, origin);
                }
            }
        }
    }

    fn add(&mut self, call: &Call, handle: u64, kind: Kind, created: Origin) {
        let detail = match kind {
            Kind::Context => Detail::Context(self.add_devices(call)),
            Kind::Queue => Detail::Queue(self.new_queue(call)),
            Kind::Memory => Detail::Memory(Rc::new(Memory::new(call, created.clone(), self))),
            Kind::Program => Detail::Program(Rc::new(Program::new(call, created.clone(), self))),
            Kind::Kernel => Detail::Kernel(Box::new(Kernel::new(call, handle, self))),
            _ => Detail::None,
        };
        let context = if kind == Kind::Context { handle } else { self.context_of(call.subject()) };
        let object = Object { kind, created, references: 1, released: None, context, detail };
        self.by_handle.insert(handle, object);
    }

    /// Returns the devices of a new context.
    fn add_devices(&mut self, call: &Call) -> Vec<Rc<Device>> {
        let handles = Facts::noted(call, call.result, 0).list(CL_CONTEXT_DEVICES);
        let described = handles.iter().filter_map(|&handle| Device::noted(call, handle));
        self.devices.extend(described.map(|device| (device.handle, Rc::new(device))));
        handles.iter().filter_map(|&handle| self.device(handle).cloned()).collect()
    }

    fn new_queue(&self, call: &Call) -> Queue {
        let properties = match call.function {
            Function::clCreateCommandQueue => call.get(P::properties),
            _ => {
                let mut pairs = call.list(P::properties).chunks_exact(2);
                pairs.find(|pair| pair[0] == CL_QUEUE_PROPERTIES).map_or(0, |pair| pair[1])
            }
        };
        Queue { device: self.device(call.get(P::device)).cloned(), properties }
    }

    fn build(&mut self, call: &Call) {
        let built = self.program(call.subject()).map(|program| program.built_by(call, self));
        if let Some((built, object)) = built.zip(self.by_handle.get_mut(&call.subject())) {
            object.detail = Detail::Program(Rc::new(built));
        }
    }

    fn set_argument(&mut self, call: &Call, origin: Origin) {
        let handle = Argument::handle_in(call.bytes(P::value));
        let memory = handle.and_then(|handle| self.memory(handle)).cloned();
        if let Some(kernel) = self.kernel_mut(call.subject()) {
            kernel.set_argument(call, origin, memory);
        }
    }

    #[inline]
    fn kernel_mut(&mut self, handle: u64) -> Option<&mut Kernel> {
        match &mut self.by_handle.get_mut(&handle)?.detail {
            Detail::Kernel(kernel) => Some(kernel),
            _ => None,
        }
    }

    fn remember_binaries(&mut self, call: &Call) {
        for note in &call.notes {
            if let (Note::Binaries { hashes }, Some(program)) = (note, self.program(call.subject()))
            {
                let program = program.original.as_ref().unwrap_or(program).clone();
                self.binaries.extend(hashes.iter().map(|&hash| (hash, program.clone())));
            }
        }
    }
}

impl Origin {
    #[inline]
    pub(crate) fn of(call: &Call, place: Option<Rc<Place>>) -> Self {
        Self { call: call.index, function: call.function, place }
    }
}
