//! Runs a twin in place of a kernel.

use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::Message;
use rustc_hash::FxHashMap;

use crate::front_end::Macros;
use crate::program::Program;
use crate::shadows::{Layout, WORD};
use crate::twin::{Hidden, Twin, Variant, runtime};
use crate::{
    Argument, Check, Device, DeviceError, Gap, Handle, Launch, Outcome, Source, Value, Written,
    report,
};

/// Checks the launches on one device of one context.
#[derive(Debug)]
pub struct Sanitizer {
    checks: Vec<Check>,
    macros: Macros,
    programs: FxHashMap<Rc<[Source]>, Result<Twins, Message>>,
}

/// The twins of one program, by their kernel's name.
#[derive(Debug)]
struct Twins {
    program: Rc<Program>,
    kernels: FxHashMap<String, Result<Builds, Message>>,
}

/// A twin, and the driver's kernel for each variant that was needed.
#[derive(Debug)]
struct Builds {
    twin: Twin,
    variants: FxHashMap<Variant, Result<Handle, Message>>,
}

/// Why a launch has no findings.
enum Stop {
    NotRun(Message),
    Failed(DeviceError),
}

impl From<&mut Message> for Stop {
    fn from(reason: &mut Message) -> Self {
        Self::NotRun(reason.clone())
    }
}

fn refused(DeviceError(error): DeviceError) -> Stop {
    Stop::NotRun(message!("the driver refused the checked kernel: {error}", error))
}

impl Sanitizer {
    /// A sanitizer that makes these checks.
    pub fn new(checks: &[Check]) -> Self {
        Self { checks: checks.to_vec(), macros: Macros::default(), programs: FxHashMap::default() }
    }

    /// Runs the kernel's twin, and waits for it.
    ///
    /// # Errors
    ///
    /// If the device failed after the twin was enqueued.
    pub fn launch(
        &mut self,
        device: &mut dyn Device,
        written: &mut Written,
        launch: &Launch,
    ) -> Result<Outcome, DeviceError> {
        let mut own_buffers = Vec::new();
        let result = self.builds(device, launch).and_then(|builds| {
            Run { device, written, launch, own_buffers: &mut own_buffers, gaps: Vec::new() }
                .run(builds)
        });
        own_buffers.into_iter().for_each(|buffer| device.release(buffer));
        if result.is_err() {
            launch.arguments.iter().for_each(|it| count_as_written(it, written));
        }
        result.or_else(|stop| match stop {
            Stop::NotRun(reason) => Ok(Outcome::NotRun(reason)),
            Stop::Failed(error) => Err(error),
        })
    }

    /// Releases the twins.
    pub fn close(&mut self, device: &mut dyn Device) {
        let twins = self.programs.drain().flat_map(|(_, twins)| twins);
        let builds = twins.flat_map(|it| it.kernels.into_values().flatten());
        for kernel in builds.flat_map(|it| it.variants.into_values().flatten()) {
            device.release_kernel(kernel);
        }
    }

    fn builds(&mut self, device: &mut dyn Device, launch: &Launch) -> Result<&mut Builds, Stop> {
        let twins = self.programs.entry(launch.program.clone()).or_insert_with(|| {
            let program = Rc::new(Program::read(launch.program, device, &mut self.macros)?);
            Ok(Twins { program, kernels: FxHashMap::default() })
        });
        let Twins { program, kernels } = twins.as_mut()?;
        let builds = kernels.entry(launch.kernel.into()).or_insert_with(|| {
            let twin = Twin::new(program, launch.kernel, &self.checks)?;
            Ok(Builds { twin, variants: FxHashMap::default() })
        });
        Ok(builds.as_mut()?)
    }
}

/// For memory that a kernel may write unseen.
fn count_as_written(argument: &Argument, written: &mut Written) {
    match argument {
        Argument::Buffer(it) if it.is_writable => {
            written.write(it.root, it.origin..it.origin + it.size)
        }
        Argument::Image(image) => image.root.into_iter().for_each(|root| written.write_all(root)),
        _ => {}
    }
}

/// One launch of a twin.
struct Run<'a> {
    device: &'a mut dyn Device,
    written: &'a mut Written,
    launch: &'a Launch<'a>,
    /// The buffers to release afterwards.
    own_buffers: &'a mut Vec<Handle>,
    gaps: Vec<Gap>,
}

impl Run<'_> {
    fn run(mut self, Builds { twin, variants }: &mut Builds) -> Result<Outcome, Stop> {
        let Launch { arguments, range, .. } = self.launch;
        if arguments.len() != twin.parameter_count {
            return Err(Stop::NotRun(message!(
                "clkit and the driver disagree about its parameters"
            )));
        } else if range.global.iter().map(|&it| u128::from(it)).product::<u128>() > MOST_WORK_ITEMS
        {
            return Err(Stop::NotRun(message!(
                "it has over {most} work-items",
                most = MOST_WORK_ITEMS
            )));
        }
        let empty = self.allocate(
            WORD * (runtime::ARGUMENTS + runtime::ARGUMENT_WORDS * arguments.len() as u64),
        );
        let report = empty.map_err(refused)?;
        let (layout, shadow) = self.allocate_shadow(twin)?;
        let kernel = variants.entry(layout.variant.clone()).or_insert_with(|| {
            let options = format!("{} -w", twin.program.options);
            let built = self.device.build(&twin.units(&layout.variant), &options, &twin.kernel);
            built.map_err(|DeviceError(log)| {
                message!("the checked kernel does not build: {log}", log)
            })
        });
        let kernel = *kernel.as_mut()?;

        let hidden_objects =
            twin.objects().filter(|(object, usage)| usage.is_hidden || object.buffer().is_none());
        for position in hidden_objects.filter_map(|(object, _)| object.argument()) {
            count_as_written(&arguments[position], self.written);
        }
        let mut values = Vec::from_iter(arguments.iter().map(Argument::as_value));
        values.extend(twin.hidden(&layout.variant).into_iter().map(|hidden| match hidden {
            Hidden::Report => Value::Object(report),
            Hidden::GlobalShadow => Value::Object(shadow),
            Hidden::LocalShadow => Value::Local(layout.local_words * WORD),
            Hidden::Written(position) => Value::Object(self.marks(&arguments[position])),
        }));
        self.device.write(report, &layout.empty_report(twin, self.launch)).map_err(refused)?;
        self.device.launch(kernel, &values, range).map_err(refused)?;

        let bytes = self.device.read(report, WORD * runtime::ARGUMENTS).map_err(Stop::Failed)?;
        let (findings, gaps) = report::read(&bytes, twin, self.launch);
        let gaps =
            [twin.model.gaps.clone(), layout.gaps(twin, self.launch), self.gaps, gaps].concat();
        Ok(Outcome::Ran { findings, gaps })
    }

    fn allocate(&mut self, size: u64) -> Result<Handle, DeviceError> {
        self.device.allocate(size).inspect(|&buffer| self.own_buffers.push(buffer))
    }

    /// The best layout that the device has room for, and its global shadow.
    fn allocate_shadow(&mut self, twin: &Twin) -> Result<(Layout, Handle), Stop> {
        let layouts = Layout::candidates(twin, self.launch, self.device.limits());
        let allocated = layouts.into_iter().find_map(|layout| match layout.global_words {
            0 => Some((layout, Handle::NULL)),
            words => self.allocate(words * WORD).ok().map(|shadow| (layout, shadow)),
        });
        allocated.ok_or_else(|| Stop::NotRun(message!("there is no room for its shadow memory")))
    }

    /// The marks of a buffer's written bytes. They are null if all its bytes are written.
    fn marks(&mut self, argument: &Argument) -> Handle {
        let Argument::Buffer(buffer) = argument else { return Handle::NULL };
        let marks =
            self.written.shadow(self.device, buffer.root).unwrap_or_else(|DeviceError(error)| {
                let reason =
                    message!("a buffer was left out, as it has no shadow memory: {error}", error);
                self.gaps.push(Gap { check: Check::Uninit, reason });
                None
            });
        marks.unwrap_or(Handle::NULL)
    }
}

/// With more, a stamp would have no room to count barriers.
const MOST_WORK_ITEMS: u128 = 1 << 33;
