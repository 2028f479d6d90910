//! Builds, checks and times the variants of a user's kernel, in a worker.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use clkit::Context;
use clkit_host::message;
use clkit_host::output::Failure;
use serde::{Deserialize, Serialize};

use super::variant_flags::VariantFlags;
use crate::launch::{Command, Comparison, Expectation, KernelCall, LaunchError, Launcher, Origin};
use crate::tune::fault::{Cause, Fault, Status};
use crate::tune::request::KernelFlags;
use crate::tune::search::Point;
use crate::tune::tunable::{Checked, TimeLimits, Tunable};

/// What a worker needs to know about the kernel.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct KernelTask {
    pub(super) file: OsString,
    pub(super) flags: KernelFlags,
    /// The first variant that works saves its outputs here. The other variants must match them.
    pub(super) reference_folder: OsString,
}

pub(crate) struct TunableKernel {
    variant_flags: VariantFlags,
    launcher: Launcher,
    reference_folder: PathBuf,
    expectations: Vec<Expectation>,
    /// Describes the flags and arguments for which `expectations` were loaded.
    expectations_key: String,
    /// The warnings about the data files that have been read.
    warnings: Vec<Failure>,
}

impl TunableKernel {
    pub(crate) fn new(context: &Context, task: &KernelTask) -> Result<Self, Failure> {
        Ok(Self {
            variant_flags: VariantFlags::new(&task.file, &task.flags)?,
            launcher: Launcher::new(context)?,
            reference_folder: task.reference_folder.clone().into(),
            expectations: Vec::new(),
            expectations_key: String::new(),
            warnings: Vec::new(),
        })
    }

    /// The indices of the buffers and images that the kernel may write.
    fn outputs(&self) -> impl Iterator<Item = usize> {
        self.launcher.memories().filter(|(_, it)| !it.is_const()).map(|(index, _)| index)
    }

    /// Saves the outputs for the other workers. Returns whether the kernel changed any of them.
    fn save_reference(&self) -> Result<bool, Fault> {
        let mut has_changed = false;
        for (index, memory) in self.launcher.memories().filter(|(_, it)| !it.is_const()) {
            let bytes = memory.read(&self.launcher.queue)?;
            has_changed |= bytes != memory.input();
            fs::write(self.reference_folder.join(index.to_string()), bytes).map_err(|error| {
                let message = message!("cannot keep the first variant's output: {error}", error);
                let help = message!("make room in the temporary folder, or give --expect");
                Failure::new(message, help)
            })?;
        }
        Ok(has_changed)
    }

    fn load_reference(&self, call: &KernelCall, index: usize) -> Result<Expectation, Fault> {
        let length = self.launcher.memory(index).map(|memory| memory.input().len());
        match fs::read(self.reference_folder.join(index.to_string())) {
            Ok(bytes) if Some(bytes.len()) == length => {
                Ok(Expectation { index, bytes, rounding: None, origin: Origin::Other })
            }
            _ => {
                let name = call.parameter_name(index);
                let message = message!(
                    "the first variant had no `{name}` of this size to compare with; give --expect",
                    name
                );
                Err(Fault::new(Status::Wrong, message))
            }
        }
    }

    /// Most variants have the same expected output as the one before, so it is not read again.
    fn load_expectations(&mut self, call: &KernelCall) -> Result<(), Fault> {
        let expect_flags = &call.flags.data.expect;
        let argument_keys: Vec<_> =
            self.launcher.memories().map(|(index, _)| self.launcher.argument_key(index)).collect();
        let key = format!("{expect_flags:?} {argument_keys:?}");
        if key != self.expectations_key {
            self.expectations = match call.has_expectations() {
                false => self
                    .outputs()
                    .map(|it| self.load_reference(call, it))
                    .collect::<Result<_, _>>()?,
                true => self
                    .launcher
                    .expectations(call, &mut self.warnings)
                    .map_err(|error| self.fault_of(call, error))?,
            };
            self.expectations_key = key;
        }
        Ok(())
    }

    fn launch(&mut self, call: &KernelCall, limits: TimeLimits) -> Result<Duration, Fault> {
        self.launcher.restore_inputs()?;
        // If the device refuses a size, only this variant is at fault, and not the flags.
        limits.during_launch(|| self.launcher.launch(call)).map_err(|error| match &error {
            LaunchError::Other(failure) if failure.is_misuse => {
                Fault { cause: Cause::NotRun, ..error.into() }
            }
            _ => error.into(),
        })
    }

    /// Makes the arguments. Also loads the expected output, unless this variant is the reference.
    fn prepare_data(&mut self, call: &KernelCall, is_reference: bool) -> Result<(), Fault> {
        self.launcher
            .set_arguments(call, &mut self.warnings)
            .map_err(|error| self.fault_of(call, error))?;
        if is_reference { Ok(()) } else { self.load_expectations(call) }
    }

    /// Records whether a wrong value depends on a parameter, so that it may suit another variant.
    fn fault_of(&self, call: &KernelCall, error: LaunchError) -> Fault {
        let LaunchError::WrongValue { parameter, failure } = error else { return error.into() };
        let mut varying = self.variant_flags.names_with_varying_values();
        let depends_on_variant = varying.any(|name| call.find_parameter(name) == Some(parameter));
        Fault {
            cause: Cause::WrongFlag { help: failure.help.clone(), depends_on_variant },
            ..failure.into()
        }
    }
}

impl Tunable for TunableKernel {
    type Built = KernelCall;

    fn build(&mut self, point: &Point) -> Result<KernelCall, Fault> {
        let flags = self.variant_flags.for_variant(point)?;
        let build = || -> Result<KernelCall, LaunchError> {
            let program = flags.build(self.launcher.queue.context())?;
            let macro_flags = self.variant_flags.macro_flags();
            KernelCall::new(
                &program,
                self.launcher.queue.context().device(),
                &flags,
                Command::Tune { macro_flags },
            )
        };
        build().map_err(|error| match error {
            LaunchError::Other(failure) if !failure.is_misuse => {
                Fault::new(Status::BuildFailed, failure.message)
            }
            _ => Fault { status: Status::BuildFailed, ..error.into() },
        })
    }

    fn check(
        &mut self,
        call: &KernelCall,
        limits: TimeLimits,
        is_first: bool,
    ) -> Result<Checked, Fault> {
        let is_reference = is_first && !call.has_expectations();
        self.prepare_data(call, is_reference)?;
        if is_first {
            // Only the winner prints and saves, but a mistake in those flags should be found early.
            self.launcher.to_print(call).and(self.launcher.to_save(call))?;
        }
        self.launch(call, limits)?;
        if let Some(overrun) = self.launcher.overruns(call)?.first() {
            let (name, index, length) = (&overrun.name, overrun.first, overrun.length);
            let message = message!(
                "it wrote {name}[{index}], out of bounds of its {length} elements",
                name,
                index,
                length
            );
            return Err(Fault { status: Status::Wrong, message, cause: Cause::RunFailed });
        }
        for expectation in &self.expectations {
            require_equal(&self.launcher.compare(call, expectation)?)?;
        }
        let changes_nothing = is_reference && !self.save_reference()?;
        let warning = changes_nothing.then(|| {
            let message = message!(
                "the first variant changed no buffer, so one that does nothing counts as correct"
            );
            let help =
                message!("give inputs that the kernel changes, such as random:N, or --expect");
            Failure::new(message, help)
        });
        Ok(Checked {
            kernel: call.kernel.name().into(),
            data_bytes: self.launcher.memories().map(|(_, it)| it.input().len() as u64).sum(),
            device_bytes: self.launcher.queue.device().global_mem_size()?,
            warnings: self.warnings.iter().cloned().chain(warning).collect(),
        })
    }

    fn prepare_launches(
        &mut self,
        call: &KernelCall,
        limits: TimeLimits,
    ) -> Result<impl FnMut() -> Result<Duration, Fault>, Fault> {
        self.launcher.set_arguments(call, &mut self.warnings)?;
        Ok(move || self.launch(call, limits))
    }
}

fn require_equal(
    Comparison { name, values, mismatches, first, .. }: &Comparison,
) -> Result<(), Fault> {
    let Some(first) = first.first() else { return Ok(()) };
    let message = message!(
        "{element} is {got}, expected {expected}; {mismatches} of {values} values differ",
        element = format!("{name}{}", first.place()),
        got = first.got,
        expected = first.expected,
        mismatches,
        values
    );
    Err(Fault::new(Status::Wrong, message))
}
