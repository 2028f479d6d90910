//! Reads a text as the device's compiler does.

use clkit_host::message::Message;
use clkit_lang::tree::Unit;
use clkit_lang::{Input, KnownMacros, options_without_macros, parse, preprocess, probe};
use clkit_source::Disk;

use crate::{Device, DeviceError, Source};

impl Source {
    /// Preprocesses and parses the text. `device` runs a small kernel to tell its own macros.
    pub fn parse(&self, device: &mut dyn Device) -> Result<Unit, Message> {
        let Self { name, text, options, headers, folder } = self;
        let input = Input { name, text, options, headers, folder, files: &Disk };
        let (pointer_size, options) =
            (device.limits().pointer_size, options_without_macros(options));
        let mut known = KnownMacros::default();
        let mut macros = known.with(|source, size| {
            run_probe(device, source, &options, size).map_err(|error| error.0.english())
        });
        preprocess(&input, pointer_size, &mut macros).and_then(parse).map_err(Message::verbatim)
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
