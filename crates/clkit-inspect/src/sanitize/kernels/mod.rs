//! The checks inside kernels. They run while the program does, and its launches wait for them.
//!
//! | File | Job |
//! |---|---|
//! | `server.rs` | Takes the layer's connections, and gives each process a thread |
//! | `session.rs` | Follows the records of one process, and answers its layer |
//! | `launch.rs` | Whether a launch can be checked |
//! | `arguments.rs`, `sources.rs` | A launch's arguments and program, as the sanitizer takes them |
//! | `context.rs` | The sanitizers of one context, and the check of one launch |
//! | `writes.rs` | Which bytes the host's calls give a value |
//! | `device.rs`, `remote.rs` | The sanitizer's device, through calls that the layer makes |
//! | `verdicts.rs` | After the run, turns what was found into the report's findings |

#[macro_use]
mod remote;

mod arguments;
mod context;
mod device;
mod launch;
#[cfg_attr(unix, path = "listener/unix.rs")]
#[cfg_attr(windows, path = "listener/windows.rs")]
mod listener;
mod server;
mod session;
mod sources;
mod verdicts;
mod writes;

pub(super) use server::start;
pub(super) use verdicts::{Coverage, Unchecked, Verdicts, merge_launches};
