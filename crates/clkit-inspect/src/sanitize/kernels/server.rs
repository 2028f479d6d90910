//! Takes the layer's connections, and gives each process a thread.
//!
//! Nothing waits for these threads. All that they find goes into the records of its process.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::{env, io};

use clkit_host::message;
use clkit_host::output::Failure;
use clkit_layer::format::channel::{self, Greeting};
use clkit_layer::format::variables;
use clkit_sanitizer::Check;

use super::listener::{Connection, Listener};
use super::session::{self, Question};

/// The front end recurses over a kernel's syntax.
const STACK_SIZE: usize = 64 << 20;

/// Makes the program of `command` ask for these checks at each launch.
pub(in crate::sanitize) fn start(
    checks: &[Check],
    records: &Path,
    command: &mut Command,
) -> Result<(), Failure> {
    let listen = || {
        let listener = channel::at_address(records, Listener::bind)?;
        let (records, checks) = (records.to_owned(), checks.to_vec());
        thread::Builder::new().spawn(move || accept_all(listener, &records, &checks))
    };
    listen().map_err(|error| {
        Failure::new(
            message!(
                "cannot check kernels, because no channel to the program can be opened in `{folder}`: {error}",
                folder = records.display(),
                error
            ),
            message!("set TMPDIR (TMP on Windows) to a folder on a local disk"),
        )
    })?;
    command.env(variables::KERNELS, "1");
    turn_off_caches(command, records);
    Ok(())
}

/// A program that loads a binary from an earlier run shows no source.
fn turn_off_caches(command: &mut Command, records: &Path) {
    let empty_folder = records.join("cache");
    let settings = [
        ("OPENCV_OPENCL_CACHE_ENABLE", Path::new("0")),
        ("PYOPENCL_NO_CACHE", Path::new("1")),
        ("CLKIT_NO_CACHE", Path::new("1")),
        ("CLKIT_CACHE_DIR", &empty_folder),
    ];
    command.envs(settings.into_iter().filter(|(name, _)| env::var_os(name).is_none()));
}

/// The thread of each process, by the name of its records.
type Sessions = Mutex<HashMap<String, (Sender<Question>, JoinHandle<io::Result<()>>)>>;

/// If this fails, the channel closes. The launches then run as they are, and the report says so.
fn accept_all(mut listener: Listener, records: &Path, checks: &[Check]) -> io::Result<()> {
    let sessions = Arc::new(Sessions::default());
    loop {
        let connection = listener.accept()?;
        let (sessions, records, checks) = (sessions.clone(), records.to_owned(), checks.to_vec());
        // A process that is stopped before its greeting must not hold up the others.
        thread::Builder::new().spawn(move || pass_on(connection, &sessions, &records, checks))?;
    }
}

fn pass_on(
    mut connection: Connection,
    sessions: &Sessions,
    records: &Path,
    checks: Vec<Check>,
) -> io::Result<()> {
    let Greeting { stream, call } = channel::receive(&mut connection)?;
    let mut sessions = sessions.lock().unwrap_or_else(PoisonError::into_inner);
    sessions.retain(|_, (_, thread)| !thread.is_finished());
    if !sessions.contains_key(&stream) {
        let ((sender, questions), tail) = (mpsc::channel(), records.join(&stream));
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        let thread = builder.spawn(move || session::run(&tail, &checks, &questions))?;
        sessions.insert(stream.clone(), (sender, thread));
    }
    // If the session has just ended, the layer sees its connection close.
    let _ = sessions[&stream].0.send(Question { call, connection });
    Ok(())
}
