//! Finds the texts that a kernel was built from.

use std::time::{Duration, UNIX_EPOCH};

use clkit_host::message;
use clkit_host::message::Message;
use clkit_layer::format::Process;
use clkit_sanitizer::Source;
use clkit_source::{decode, is_self_contained};

use crate::objects::{Build, Input, Program};

/// One text of a program.
pub(super) struct Unit<'a> {
    /// Its name in findings, unless its file is found.
    pub(super) name: String,
    pub(super) program: &'a Program,
    build: &'a Build,
}

/// The texts of `program` for one device. The error says why some are unknown.
pub(super) fn units(program: Option<&Program>, device: u64) -> Result<Vec<Unit<'_>>, Message> {
    let mut units = Vec::new();
    collect(program.ok_or_else(unseen)?, device, &mut units).map(|()| units)
}

fn collect<'a>(
    program: &'a Program,
    device: u64,
    units: &mut Vec<Unit<'a>>,
) -> Result<(), Message> {
    match (&*program.input, &program.original) {
        (_, Some(original)) => collect(original, device, units),
        (Input::Source(_), _) => {
            let name = match units.len() {
                0 => "<source>".into(),
                earlier => format!("<source {}>", earlier + 1),
            };
            units.push(Unit {
                name,
                program,
                build: program.build_for(device).ok_or_else(unseen)?,
            });
            Ok(())
        }
        (Input::Linked(parts), _) if parts.is_empty() => Err(unseen()),
        (Input::Linked(parts), _) => parts.iter().try_for_each(|part| collect(part, device, units)),
        (Input::Binaries(_), _) => Err(message!(
            "the program loaded a binary, and the checks need the source. If the program keeps a cache of kernels, empty it or turn it off"
        )),
        (Input::SpirV(_), _) => {
            Err(message!("the program loaded SPIR-V, and the checks need OpenCL C"))
        }
        (Input::BuiltIn, _) => Err(message!("it is built into the device")),
    }
}

fn unseen() -> Message {
    message!("its program was made by an extension, or it was made inside a build's callback")
}

impl Unit<'_> {
    pub(super) fn to_source(&self, process: &Process) -> Result<Source, Message> {
        let text_of =
            |program: &Program| program.text().ok_or_else(|| message!("its source is not text"));
        let headers = self.build.headers.iter();
        let headers =
            headers.map(|(name, header)| Ok((decode(name).to_string(), text_of(header)?)));
        let (text, options) = (text_of(self.program)?, decode(&self.build.options).to_string());
        // With no time, all builds of one text share their twins.
        let reads_files = !is_self_contained(&text) || options.contains("-include");
        let built = UNIX_EPOCH + Duration::from_nanos(process.started + self.build.started);
        Ok(Source {
            name: self.name.clone(),
            text,
            options,
            headers: headers.collect::<Result<_, Message>>()?,
            folder: self.build.working_folder.clone(),
            built: reads_files.then_some(built),
        })
    }
}
