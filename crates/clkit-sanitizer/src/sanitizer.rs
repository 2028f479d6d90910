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
    /// All launches share it, because a GPU is slow to allocate.
    report: Option<Handle>,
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
        Self {
            checks: checks.to_vec(),
            macros: Macros::default(),
            report: None,
            programs: FxHashMap::default(),
        }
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
        let result = self.report(device).and_then(|report| {
            let builds = self.builds(device, launch)?;
            let (layout, shadow) = allocate_shadow(device, &builds.twin, launch)?;
            let run = Run { device, written, launch, layout, report, shadow };
            let outcome = run.run(builds);
            shadow.into_iter().for_each(|shadow| device.release(shadow));
            outcome
        });
        if result.is_err() {
            launch.arguments.iter().for_each(|it| count_as_written(it, written));
        }
        result.or_else(|stop| match stop {
            Stop::NotRun(reason) => Ok(Outcome::NotRun(reason)),
            Stop::Failed(error) => Err(error),
        })
    }

    /// Releases all that it keeps on the device.
    pub fn close(&mut self, device: &mut dyn Device) {
        self.report.take().into_iter().for_each(|report| device.release(report));
        let twins = self.programs.drain().flat_map(|(_, twins)| twins);
        let builds = twins.flat_map(|it| it.kernels.into_values().flatten());
        for kernel in builds.flat_map(|it| it.variants.into_values().flatten()) {
            device.release_kernel(kernel);
        }
    }

    fn report(&mut self, device: &mut dyn Device) -> Result<Handle, Stop> {
        let words = runtime::ARGUMENTS + runtime::ARGUMENT_WORDS * MOST_ARGUMENTS as u64;
        match self.report {
            Some(report) => Ok(report),
            None => Ok(*self.report.insert(device.allocate(words * WORD).map_err(refused)?)),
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

/// The best layout that the device has room for, and its global shadow.
fn allocate_shadow(
    device: &mut dyn Device,
    twin: &Twin,
    launch: &Launch,
) -> Result<(Layout, Option<Handle>), Stop> {
    let items = launch.range.global.iter().fold(1u64, |all, &side| all.saturating_mul(side));
    let reason = if launch.arguments.len() != twin.parameter_count {
        message!("clkit and the driver disagree about its parameters")
    } else if twin.parameter_count > MOST_ARGUMENTS {
        message!("it has over {most} parameters", most = MOST_ARGUMENTS)
    } else if items > MOST_WORK_ITEMS {
        message!("it has over {most} work-items", most = MOST_WORK_ITEMS)
    } else {
        for layout in Layout::candidates(twin, launch, device.limits()) {
            let size = Some(layout.global_words * WORD).filter(|&size| size > 0);
            if let Ok(shadow) = size.map(|size| device.allocate(size)).transpose() {
                return Ok((layout, shadow));
            }
        }
        message!("there is no room for its shadow memory")
    };
    Err(Stop::NotRun(reason))
}

/// One launch of a twin.
struct Run<'a> {
    device: &'a mut dyn Device,
    written: &'a mut Written,
    launch: &'a Launch<'a>,
    layout: Layout,
    report: Handle,
    /// The global shadow, if one is needed.
    shadow: Option<Handle>,
}

impl Run<'_> {
    fn run(self, Builds { twin, variants }: &mut Builds) -> Result<Outcome, Stop> {
        let (Launch { arguments, range, .. }, report) = (self.launch, self.report);
        let layout = &self.layout;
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
        let mut gaps = [twin.model.gaps.clone(), layout.gaps(twin, self.launch)].concat();
        let mut values = Vec::from_iter(arguments.iter().map(Argument::as_value));
        values.extend(twin.hidden(&layout.variant).into_iter().map(|hidden| match hidden {
            Hidden::Report => Value::Object(report),
            Hidden::GlobalShadow => Value::Object(self.shadow.unwrap_or(Handle::NULL)),
            Hidden::LocalShadow => Value::Local(layout.local_words * WORD),
            Hidden::Written(position) => {
                let marks = marks(self.device, self.written, &arguments[position]);
                Value::Object(marks.map_err(|gap| gaps.push(gap)).unwrap_or(Handle::NULL))
            }
        }));
        self.device.write(report, &layout.empty_report(twin, self.launch)).map_err(refused)?;
        self.device.launch(kernel, &values, range).map_err(refused)?;

        let bytes = self.device.read(report, WORD * runtime::ARGUMENTS).map_err(Stop::Failed)?;
        let (findings, lost) = report::read(&bytes, twin, self.launch);
        if lost.iter().any(|gap| gap.check == Check::Uninit) {
            arguments.iter().for_each(|it| count_as_written(it, self.written));
        }
        gaps.extend(lost);
        Ok(Outcome::Ran { findings, gaps })
    }
}

/// The marks of a buffer's written bytes. They are null if all its bytes are written.
fn marks(
    device: &mut dyn Device,
    written: &mut Written,
    argument: &Argument,
) -> Result<Handle, Gap> {
    let Argument::Buffer(buffer) = argument else { return Ok(Handle::NULL) };
    let marks = written.shadow(device, buffer.root).map_err(|DeviceError(error)| Gap {
        check: Check::Uninit,
        reason: message!("a buffer was left out, as it has no shadow memory: {error}", error),
    })?;
    Ok(marks.unwrap_or(Handle::NULL))
}

/// With more, a stamp would have no room to count barriers.
const MOST_WORK_ITEMS: u64 = 1 << 33;
/// The report has room for so many.
const MOST_ARGUMENTS: usize = 1024;
