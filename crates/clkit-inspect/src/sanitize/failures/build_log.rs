//! Shows the log of a failed build at the user's files.

use clkit_compile::{Diagnostics, diagnose_logs};
use clkit_layer::format::Process;
use clkit_source::decode;

use crate::objects::{Input, Program};
use crate::places::Place;
use crate::sanitize::source_files;

/// `None` if the driver gave no log. `host` is the line that asked for the build.
pub(super) fn diagnostics(
    program: &Program,
    host: Option<&Place>,
    process: &Process,
) -> Option<Diagnostics> {
    let logs = program.build.as_ref()?.logs.iter().map(|(_, log)| log.clone());
    let logs = Vec::from_iter(logs.filter(|log| !log.is_empty()));
    if logs.is_empty() {
        return None;
    }
    let text = match &*program.input {
        Input::Source(strings) => decode(&strings.concat()).replace("\r\n", "\n").replace('\0', ""),
        _ => String::new(),
    };
    Some(diagnose_logs(&source_files::find(&text, host, process), &logs))
}
