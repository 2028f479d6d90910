//! Keeps a kernel's arguments on the device, for any number of launches.

use std::time::Duration;

use clkit::{ArgList, Context, Queue};
use clkit_host::output::Failure;

use super::argument::{Argument, ArgumentBuilder, CapturedArguments, Memory, Overrun};
use super::call::{Given, KernelCall};
use super::enqueue::launch_and_wait;
use super::error::LaunchError;

/// A queue, and the arguments of the latest [`KernelCall`].
pub(crate) struct Launcher {
    pub(crate) queue: Queue,
    arguments: Vec<KeptArgument>,
}

struct KeptArgument {
    /// Describes the parameter and the text that the argument was made from.
    key: String,
    argument: Argument,
}

impl Launcher {
    pub(crate) fn new(context: &Context) -> clkit::Result<Self> {
        Ok(Self { queue: context.queue_builder().profiling(true).build()?, arguments: Vec::new() })
    }

    /// Makes the arguments of `call`. An argument that the previous call had too is reused.
    pub(crate) fn set_arguments(
        &mut self,
        call: &KernelCall,
        warnings: &mut Vec<Failure>,
    ) -> Result<(), LaunchError> {
        let arguments = call.arguments()?;
        let given = || call.parameters().iter().zip(&arguments).enumerate();
        let wrong = |flag, index| move |error| call.wrong_value(flag, index, error);
        let mut builder = ArgumentBuilder::new(&self.queue, call, warnings)?;
        for (index, (parameter, given)) in given() {
            if let Given::Text(text) = given {
                builder.reserve(parameter, text).map_err(wrong("--arg", index))?;
            }
        }
        let mut captured = CapturedArguments::default();
        let mut previous = std::mem::take(&mut self.arguments).into_iter();
        for (index, (parameter, &given)) in given() {
            let key = match given {
                // The variants that `tune` tries may differ in the layout of a struct.
                Given::Text(text) if ArgumentBuilder::needs_fields(parameter, text) => {
                    format!("{parameter:?} {text} {:?}", call.layout(&self.queue, index).ok())
                }
                Given::Text(text) => format!("{parameter:?} {text}"),
                // Captured arguments may share memory, so they are all kept, or all made again.
                Given::Captured(..) => format!("{:?}", call.parameters()),
            };
            let argument = match (previous.next().filter(|kept| kept.key == key), given) {
                (Some(kept), _) => kept.argument,
                (None, Given::Text(text)) => {
                    builder.build(index, parameter, text).map_err(wrong("--arg", index))?
                }
                (None, Given::Captured(capture, value)) => captured
                    .build(&builder, capture, (index, parameter), value)
                    .map_err(wrong("--replay", index))?,
            };
            self.arguments.push(KeptArgument { key, argument });
        }
        Ok(())
    }

    /// A text that changes whenever the argument with this index has to be made again.
    pub(crate) fn argument_key(&self, index: usize) -> &str {
        &self.arguments[index].key
    }

    /// The argument with this index, if it is a buffer or an image.
    pub(crate) fn memory(&self, index: usize) -> Option<&Memory> {
        match &self.arguments.get(index)?.argument {
            Argument::Memory(memory) => Some(memory),
            _ => None,
        }
    }

    /// The buffers and images, each with its parameter's index.
    pub(crate) fn memories(&self) -> impl Iterator<Item = (usize, &Memory)> {
        (0..self.arguments.len()).filter_map(|index| Some((index, self.memory(index)?)))
    }

    /// Writes the inputs to the device again. On its own output, a kernel may take another path or
    /// never end.
    pub(crate) fn restore_inputs(&mut self) -> clkit::Result<()> {
        self.arguments.iter_mut().try_for_each(|kept| match &mut kept.argument {
            Argument::Memory(memory) => memory.restore_input(&self.queue),
            _ => Ok(()),
        })
    }

    /// Runs the kernel to its end, and returns the time that it took.
    pub(crate) fn launch(&self, call: &KernelCall) -> Result<Duration, LaunchError> {
        launch_and_wait(&self.queue, call, &self.argument_list())
    }

    pub(super) fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().map(|kept| &kept.argument)
    }

    pub(super) fn argument_list(&self) -> ArgList<'_> {
        let mut list = ArgList::new();
        self.arguments().for_each(|argument| argument.push_onto(&mut list));
        list
    }

    /// The writes that launches have made just outside the buffers.
    pub(crate) fn overruns(&self, call: &KernelCall) -> clkit::Result<Vec<Overrun>> {
        let mut overruns = Vec::new();
        for (index, memory) in self.memories() {
            overruns.extend(memory.overruns(&self.queue, &call.parameter_name(index))?);
        }
        Ok(overruns)
    }
}
