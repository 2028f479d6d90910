//! Finds each process's stream, and joins its two files.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::mem::offset_of;
use std::path::{Path, PathBuf};

use super::Reader;
use crate::format::Process;
use crate::format::files::{ALL_WRITTEN, BLOCK_SIZE, BLOCKS, FAILURE, TAIL, TailHeader};

/// The records of one process, as they were when this was made.
#[derive(Debug)]
pub struct Stream {
    /// The process.
    pub process: Process,
    /// Whether the process ended by `exit` or by returning from `main`.
    pub has_exited: bool,
    /// The size of the records in bytes.
    pub length: u64,
    tail: PathBuf,
}

/// Makes an empty folder ready for records.
pub fn prepare(folder: &Path) -> io::Result<()> {
    File::create(folder.join(ALL_WRITTEN)).map(drop)
}

/// Fails with the error of a process that could not write all of its records.
pub fn check_written(folder: &Path) -> io::Result<()> {
    for tail in tails_in(folder)? {
        let header = header_of(&tail)?;
        let failure = header.get(offset_of!(TailHeader, failure)..).and_then(<[u8]>::first_chunk);
        if let Some(code @ 1..) = failure.map(|&bytes| i32::from_ne_bytes(bytes)) {
            return Err(io::Error::from_raw_os_error(code));
        }
    }
    if folder.join(ALL_WRITTEN).exists() {
        return Ok(());
    }
    let code = fs::read_dir(folder)?.flatten().find_map(|entry| {
        entry.file_name().to_str()?.strip_suffix(FAILURE)?.trim_end_matches('.').parse().ok()
    });
    // A file that could be deleted but not renamed had no room for its new name.
    Err(code.map_or_else(|| io::ErrorKind::StorageFull.into(), io::Error::from_raw_os_error))
}

/// The streams in `folder`, in the order in which the processes first called OpenCL.
pub fn streams_in(folder: &Path) -> io::Result<Vec<Stream>> {
    let mut streams = Vec::new();
    for tail in tails_in(folder)? {
        streams.extend(Stream::open(&tail)?);
    }
    streams.sort_by_key(|stream| stream.process.started);
    Ok(streams)
}

fn tails_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths: Vec<_> = paths.collect::<io::Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == TAIL));
    Ok(paths)
}

impl Stream {
    /// Opens the stream with this tail file. Returns `None` if it has no record.
    pub fn open(tail: &Path) -> io::Result<Option<Self>> {
        let header = header_of(tail)?;
        let length = length_in(&header);
        if length == 0 || header.len() < size_of::<TailHeader>() {
            return Ok(None);
        }
        let (process, _) = Reader::start(Input::new(tail, Some(length)))?;
        let has_exited = header[offset_of!(TailHeader, has_exited)] != 0;
        Ok(Some(Self { process, has_exited, length, tail: tail.into() }))
    }

    /// Starts to read the records. This can be done more than once.
    pub fn read(&self) -> io::Result<Reader> {
        Ok(Reader::start(Input::new(&self.tail, Some(self.length)))?.1)
    }

    /// Like [`Self::read`], but the reader also gets the records that the process adds later.
    pub fn follow(&self) -> io::Result<Reader> {
        Ok(Reader::start(Input::new(&self.tail, None))?.1)
    }
}

/// The two files of a stream as one. The process may still be writing them.
///
/// They are not kept open, because a program may have thousands of processes.
#[derive(Debug)]
pub(super) struct Input {
    tail: PathBuf,
    position: u64,
    /// `None` to go as far as the process has written.
    end: Option<u64>,
}

impl Input {
    fn new(tail: &Path, end: Option<u64>) -> BufReader<Self> {
        BufReader::with_capacity(BLOCK_SIZE, Self { tail: tail.into(), position: 0, end })
    }
}

impl Read for Input {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let (tail, blocks) =
            (File::open(&self.tail)?, File::open(self.tail.with_extension(BLOCKS))?);
        let left =
            self.end.map_or_else(|| present_length(&tail), Ok)?.saturating_sub(self.position);
        let start = (self.position % BLOCK_SIZE as u64) as usize;
        let count = left.min(room.len().min(BLOCK_SIZE - start) as u64);
        let room = &mut room[..count as usize];
        // The process uses its tail again only after it has saved it. So the tail is read first, and
        // what it gave is right unless the blocks have those bytes by now.
        read_at(&tail, (size_of::<TailHeader>() + start) as u64, room)?;
        let saved = blocks.metadata()?.len().saturating_sub(self.position).min(count);
        read_at(&blocks, self.position, &mut room[..saved as usize])?;
        self.position += count;
        Ok(room.len())
    }
}

/// A read of a file is not atomic, so a length counts only if it is read twice.
fn present_length(tail: &File) -> io::Result<u64> {
    let (mut first, mut second) = ([0; 8], [1; 8]);
    while first != second {
        read_at(tail, 0, &mut first)?;
        read_at(tail, 0, &mut second)?;
    }
    Ok(length_in(&first))
}

fn read_at(mut file: &File, offset: u64, room: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(room)
}

/// It is too short if the process was killed as it made the file.
fn header_of(tail: &Path) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    File::open(tail)?.take(size_of::<TailHeader>() as u64).read_to_end(&mut header)?;
    Ok(header)
}

fn length_in(header: &[u8]) -> u64 {
    header.first_chunk().map_or(0, |&bytes| u64::from_ne_bytes(bytes))
}
