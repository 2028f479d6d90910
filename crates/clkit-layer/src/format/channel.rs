//! The channel over which the library lets the command check a launch.
//!
//! The library connects for one call of the program, and sends a [`Greeting`]. It then gives a
//! [`Reply`] to each [`Request`], until [`Request::Done`] or the end of the connection.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Write};
use std::path::Path;

use super::encoding::{Decoder, Encoder, Field, record};

record! {
    /// Which call waits for the command. Its beginning is in the records already.
    #[derive(Debug)]
    struct Greeting {
        /// The name of the process's tail file.
        stream: String,
        /// The index of the call.
        call: u64,
    }
}

record! {
    /// An argument of a call that the command asks for.
    #[derive(Clone, Debug)]
    enum Operand {
        /// A number or a handle.
        Word {
            /// Its value.
            word: u64,
        },
        /// A pointer to these bytes.
        Input {
            /// The bytes.
            bytes: Vec<u8>,
        },
        /// A pointer to a pointer to these bytes.
        Indirect {
            /// The bytes.
            bytes: Vec<u8>,
        },
        /// A pointer to room that the call fills. A call has at most one.
        Output {
            /// The number of bytes.
            size: u64,
        },
    }
}

record! {
    /// What the command wants of the library. None of these calls is recorded.
    #[derive(Debug)]
    enum Request {
        /// Make a call.
        Call {
            /// The function's position in [`Function::ALL`](super::Function::ALL).
            function: u64,
            /// Its arguments.
            operands: Vec<Operand>,
        },
        /// Call `clEnqueueNDRangeKernel`. If that succeeds, it replaces the program's launch.
        Twin {
            /// Its arguments. The library supplies the place for the event, and owns the event.
            operands: Vec<Operand>,
        },
        /// Go on with the program's call. There is no reply.
        Done {
            /// What to put into a [`Note::Verdict`](super::Note::Verdict), unless it is empty.
            verdict: Vec<u8>,
        },
    }
}

record! {
    /// The result of a call.
    #[derive(Debug)]
    struct Reply {
        /// The bits of its status code.
        status: u64,
        /// The object that it returned, or a twin's event.
        object: u64,
        /// The content of its [`Operand::Output`].
        output: Vec<u8>,
        /// Whether the program has a user event, a callback or a native kernel that may hold up a
        /// queue. A wait could then last for ever.
        may_be_held: bool,
    }
}

/// Writes one message, after its length.
pub fn send(connection: &mut impl Write, message: &impl Field) -> io::Result<()> {
    let mut encoder = Encoder::default();
    encoder.output.extend(0u64.to_ne_bytes());
    message.encode(&mut encoder);
    let (length, body) = encoder.output.split_at_mut(size_of::<u64>());
    length.copy_from_slice(&(body.len() as u64).to_ne_bytes());
    connection.write_all(&encoder.output)
}

/// Reads what [`send`] wrote.
pub fn receive<T: Field>(connection: &mut impl Read) -> io::Result<T> {
    let mut length = [0; size_of::<u64>()];
    connection.read_exact(&mut length)?;
    let (length, mut body) = (u64::from_ne_bytes(length), Vec::new());
    body.try_reserve_exact(length as usize).map_err(io::Error::other)?;
    connection.take(length).read_to_end(&mut body)?;
    T::decode(&mut Decoder::new(body.as_slice()))
}

/// Gives `open` the channel's address for this folder of records: a socket in it.
#[cfg(unix)]
pub fn at_address<T>(records: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    use std::os::fd::AsRawFd;
    const NAME: &str = "channel";
    /// The bytes of `sun_path`.
    const ROOM: usize = 108;
    let path = records.join(NAME);
    if path.as_os_str().len() < ROOM {
        return open(&path);
    }
    let folder = std::fs::File::open(records)?;
    open(format!("/proc/self/fd/{}/{NAME}", folder.as_raw_fd()).as_ref())
}

/// Gives `open` the channel's address for this folder of records: a pipe with its random name.
#[cfg(windows)]
pub fn at_address<T>(records: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    open(format!(r"\\.\pipe\{}", records.file_name().unwrap_or_default().display()).as_ref())
}

/// Tells one program binary from all others. One compiler builds both sides, so they agree.
pub fn binary_hash(binary: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(binary);
    hasher.finish()
}
