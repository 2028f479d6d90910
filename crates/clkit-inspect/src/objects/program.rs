//! A program, and its last build.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use clkit_layer::format::channel::binary_hash;
use clkit_layer::format::cl::*;
use clkit_layer::format::{Function, Note, Parameter as P};
use clkit_layer::read::Call;
use clkit_source::{decode, tidy};
use clkit_spec::types::DataType;

use super::facts::Facts;
use super::typedefs::Typedefs;
use super::{Objects, Origin};

/// A build replaces this value, so a kernel keeps the program as it was when the kernel was made.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) created: Origin,
    pub(crate) input: Rc<Input>,
    /// The program that its binaries were read from, if that was in this process.
    pub(crate) original: Option<Rc<Program>>,
    /// `None` before the first build, compile or link.
    pub(crate) build: Option<Build>,
    /// Earlier builds that still hold for other devices, oldest first.
    other_builds: Vec<Build>,
}

/// What a program was made from.
#[derive(Debug)]
pub(crate) enum Input {
    /// The strings of OpenCL C, in their order.
    Source(Vec<Vec<u8>>),
    /// A binary for each device.
    Binaries(Vec<Vec<u8>>),
    SpirV(Vec<u8>),
    BuiltIn,
    Linked(Vec<Rc<Program>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Build {
    /// The devices that it is for. An empty list means all.
    devices: Vec<u64>,
    /// When its call began.
    pub(crate) started: u64,
    pub(crate) options: Vec<u8>,
    pub(crate) working_folder: PathBuf,
    /// The headers that were given to `clCompileProgram`, with their names.
    pub(crate) headers: Vec<(Vec<u8>, Rc<Program>)>,
    pub(crate) succeeded: bool,
    /// Each device, with its log.
    pub(crate) logs: Vec<(u64, String)>,
    typedefs: OnceCell<Typedefs>,
}

impl Program {
    pub(super) fn new(call: &Call, created: Origin, objects: &Objects) -> Self {
        let texts = |parameter| call.texts(parameter).map(<[u8]>::to_vec).collect();
        let input = match call.function {
            Function::clCreateProgramWithSource => Input::Source(texts(P::texts)),
            Function::clCreateProgramWithBinary => Input::Binaries(texts(P::binaries)),
            Function::clCreateProgramWithIL => Input::SpirV(call.bytes(P::il).to_vec()),
            Function::clLinkProgram => Input::Linked(programs(call, P::inputs, objects).collect()),
            _ => Input::BuiltIn,
        };
        let build = call.function.is_build().then(|| Build::new(call, call.result, objects));
        let binary = call.texts(P::binaries).next().filter(|_| !objects.binaries.is_empty());
        let original = binary.and_then(|it| objects.binaries.get(&binary_hash(it))).cloned();
        Self { created, input: Rc::new(input), original, build, other_builds: Vec::new() }
    }

    /// The source strings as one text. `None` if it was not made from source.
    pub(crate) fn text(&self) -> Option<String> {
        let Input::Source(strings) = &*self.input else { return None };
        // Many programs count the NUL at the end of a string in its length.
        let bytes = Vec::from_iter(strings.iter().flatten().copied().filter(|&byte| byte != 0));
        tidy(&decode(&bytes))
    }

    /// The last build for this device. A binary may be loaded on another one, which gets any build.
    pub(crate) fn build_for(&self, device: u64) -> Option<&Build> {
        let mut builds = self.other_builds.iter().chain(&self.build);
        let own = builds.rfind(|it| it.devices.is_empty() || it.devices.contains(&device));
        own.or(self.build.as_ref())
    }

    /// The typedef or struct of this name, if the source leaves no doubt about it.
    pub(super) fn data_type(&self, name: &str) -> Option<DataType> {
        let (Input::Source(strings), Some(build)) = (&*self.input, &self.build) else {
            return None;
        };
        let read = || {
            Typedefs::read(
                &String::from_utf8_lossy(&strings.concat()),
                &String::from_utf8_lossy(&build.options),
            )
        };
        build.typedefs.get_or_init(read).get(name)
    }

    /// This program after a call that has built or compiled it.
    pub(super) fn built_by(&self, call: &Call, objects: &Objects) -> Self {
        let mut program = self.clone();
        let build = Build::new(call, call.subject(), objects);
        program.other_builds.extend(program.build.take());
        program
            .other_builds
            .retain(|old| !build.devices.is_empty() && old.devices != build.devices);
        Self { build: Some(build), ..program }
    }
}

impl Build {
    fn new(call: &Call, program: u64, objects: &Objects) -> Self {
        let devices = Facts::noted(call, program, 0).list(CL_PROGRAM_DEVICES);
        let facts = Vec::from_iter(devices.iter().map(|&it| (it, Facts::noted(call, program, it))));
        // A build with a callback may return success, and fail later.
        let has_failed = facts.iter().any(|(_, facts)| {
            facts.number(CL_PROGRAM_BUILD_STATUS).is_some_and(|it| it as i32 == CL_BUILD_ERROR)
        });
        let log =
            |(device, facts): &(u64, Facts)| Some((*device, facts.text(CL_PROGRAM_BUILD_LOG)?));
        let names = call.texts(P::header_names).map(<[u8]>::to_vec);
        let working_folder = call.notes.iter().find_map(|note| match note {
            Note::WorkingFolder { folder } => Some(folder.into()),
            _ => None,
        });
        Self {
            devices: call.list(P::devices).to_vec(),
            started: call.started,
            working_folder: working_folder.unwrap_or_default(),
            options: call.bytes(P::options).to_vec(),
            headers: names.zip(programs(call, P::headers, objects)).collect(),
            succeeded: call.succeeded() && !has_failed,
            logs: facts.iter().filter_map(log).collect(),
            typedefs: OnceCell::new(),
        }
    }
}

fn programs(call: &Call, list: P, objects: &Objects) -> impl Iterator<Item = Rc<Program>> {
    call.list(list).iter().filter_map(|&handle| objects.program(handle).cloned())
}
