//! Finds the buffers and images that `--print`, `--save` and `--expect` name.
//!
//! This is done before the launch, so that a mistake in these flags costs no time.

use std::path::Path;

use clkit_data::{ElementKind, Layout};
use clkit_host::message;
use clkit_host::output::Failure;

use super::argument::{ArgumentBuilder, Memory};
use super::call::KernelCall;
use super::compare::Comparison;
use super::error::LaunchError;
use super::launcher::Launcher;

/// What a buffer or an image must hold after the launch.
pub(crate) struct Expectation {
    /// The index of its parameter.
    pub(crate) index: usize,
    pub(crate) bytes: Vec<u8>,
    /// The largest error in the expected values, if they come from a file that rounds them.
    pub(crate) rounding: Option<f64>,
    pub(crate) origin: Origin,
}

/// Where expected values come from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// With `is_exact`, every bit must be the same, and no tolerance applies.
    Capture {
        is_exact: bool,
    },
    /// The user has written out each number. So a struct is compared byte by byte.
    List,
    Other,
}

impl Launcher {
    /// The parameter's index and the memory for each `--print`.
    pub(crate) fn to_print(&self, call: &KernelCall) -> Result<Vec<(usize, &Memory)>, LaunchError> {
        call.flags.data.print.iter().map(|name| self.find_memory(call, "--print", name)).collect()
    }

    /// The parameter's index, the memory and the file for each `--save`.
    pub(crate) fn to_save<'a>(
        &self,
        call: &'a KernelCall,
    ) -> Result<Vec<(usize, &Memory, &'a Path)>, LaunchError> {
        let mut targets = Vec::new();
        for save in &call.flags.data.save {
            let (index, memory) = self.find_memory(call, "--save", &save.name)?;
            let path = Path::new(save.value.strip_prefix('@').unwrap_or(&save.value));
            let checked = memory.check_destination(path);
            checked.map_err(|error| call.wrong_value("--save", index, error))?;
            if targets.iter().any(|&(_, _, other)| is_same_file(other, path)) {
                let message = message!("--save names `{path}` twice", path = path.display());
                let help = message!("give each buffer a file of its own");
                return Err(Failure::new(message, help).misuse().into());
            }
            targets.push((index, memory, path));
        }
        Ok(targets)
    }

    /// Makes or reads the values of each `--expect`. With no such flag, it reads a capture's.
    pub(crate) fn expectations(
        &self,
        call: &KernelCall,
        warnings: &mut Vec<Failure>,
    ) -> Result<Vec<Expectation>, LaunchError> {
        if let Some(replay) = call.replay.as_ref().filter(|_| call.flags.data.expect.is_empty()) {
            return replay.expectations(self, call, warnings);
        }
        let mut builder = ArgumentBuilder::new(&self.queue, call, warnings)?;
        let expectations = call.flags.data.expect.iter().map(|expect| {
            let (index, memory) = self.find_memory(call, "--expect", &expect.name)?;
            let (bytes, rounding) = builder
                .build_expected(index, memory, &expect.value)
                .map_err(|error| call.wrong_value("--expect", index, error))?;
            let is_list = ArgumentBuilder::lists_bytes(&expect.value);
            let origin = if is_list { Origin::List } else { Origin::Other };
            Ok(Expectation { index, bytes, rounding, origin })
        });
        expectations.collect()
    }

    /// Reads a buffer or an image from the device, and compares it with what was expected.
    pub(crate) fn compare(
        &self,
        call: &KernelCall,
        expected: &Expectation,
    ) -> Result<Comparison, LaunchError> {
        let memory = self.memory(expected.index).expect("only memory has an expectation");
        let got = memory.read(&self.queue)?;
        let name = call.parameter_name(expected.index);
        let layout = (expected.origin != Origin::List).then(|| self.layout(call, expected.index));
        let element = (memory.element(), layout.flatten());
        Ok(call.flags.data.tolerance.compare(&name, element, &got, expected))
    }

    /// The fields of the structs in a buffer, if it holds whole structs whose fields are known.
    pub(crate) fn layout<'a>(&self, call: &'a KernelCall, index: usize) -> Option<&'a Layout> {
        let Memory::Buffer { element, .. } = self.memory(index)? else { return None };
        (element.kind == ElementKind::Struct).then(|| call.layout(&self.queue, index).ok())?
    }

    fn find_memory(
        &self,
        call: &KernelCall,
        flag: &str,
        name: &str,
    ) -> Result<(usize, &Memory), LaunchError> {
        let index = call.require_parameter(name)?;
        let memory = self.memory(index).ok_or_else(|| {
            let problem = message!("{flag} {name}: that is no buffer or image", flag, name);
            LaunchError::WrongValue { parameter: index, failure: call.misuse(problem) }
        })?;
        Ok((index, memory))
    }
}

/// Whether both paths lead to one file, which may not exist yet.
fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_real_folder)
    };
    first == second || resolve(first).is_some_and(|first| Some(first) == resolve(second))
}
