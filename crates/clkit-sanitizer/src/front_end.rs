//! Reads a text as the device's compiler does.

use clkit_host::message::Message;
use clkit_lang::tree::Unit;
use clkit_lang::{Error, Input, KnownMacros, options_without_macros, parse, preprocess, probe};
use clkit_source::Disk;
use rustc_hash::FxHashMap;

use crate::{Device, DeviceError, Source};

/// The driver's macros, by the options that they were asked with.
pub(crate) type Macros = FxHashMap<String, KnownMacros>;

impl Source {
    /// Preprocesses and parses the text. `device` runs a small kernel to tell its own macros.
    pub fn parse(&self, device: &mut dyn Device) -> Result<Unit, Message> {
        self.parse_with(device, &mut Macros::default()).map_err(Message::verbatim)
    }

    /// Like [`Self::parse`], but asks only for the macros that are not known yet.
    pub(crate) fn parse_with(
        &self,
        device: &mut dyn Device,
        macros: &mut Macros,
    ) -> Result<Unit, Error> {
        let Self { name, text, options, headers, folder } = self;
        let input = Input { name, text, options, headers, folder, files: &Disk };
        let (pointer_size, options) =
            (device.limits().pointer_size, options_without_macros(options));
        let mut known = macros.entry(options.clone()).or_default().with(|source, size| {
            run_probe(device, source, &options, size).map_err(|error| error.0.english())
        });
        preprocess(&input, pointer_size, &mut known).and_then(parse)
    }
}

fn run_probe(
    device: &mut dyn Device,
    source: &str,
    options: &str,
    size: u64,
) -> Result<Vec<u8>, DeviceError> {
    let kernel = device.build(&[source.to_owned()], options, probe::KERNEL)?;
    let answers = device.allocate(size).and_then(|buffer| {
        let answers = device.run_task(kernel, buffer).and_then(|()| device.read(buffer, size));
        device.release(buffer);
        answers
    });
    device.release_kernel(kernel);
    answers
}
