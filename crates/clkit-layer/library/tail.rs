//! Puts a stream into its two files, which `src/format/files.rs` describes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::{process, ptr, slice};

use crate::format::files::{
    ALL_WRITTEN, BLOCK_SIZE, BLOCKS, FAILURE, TAIL, TailHeader, marker_name,
};
use crate::os;

/// The header of this process. The exit handler must reach it without a lock.
static HEADER: AtomicPtr<TailHeader> = AtomicPtr::new(ptr::null_mut());
/// Like [`HEADER`], but a forked child keeps its parent's until it has its own.
static NEAREST_HEADER: AtomicPtr<TailHeader> = AtomicPtr::new(ptr::null_mut());

pub(crate) struct Tail {
    header: &'static TailHeader,
    block: &'static mut [u8],
    length: u64,
    blocks: PathBuf,
}

impl Tail {
    /// Creates the files. A failure is reported to the command.
    pub(crate) fn create(folder: &Path) -> Option<Self> {
        Self::try_create(folder).inspect_err(|error| report_failure(folder, error)).ok()
    }

    fn try_create(folder: &Path) -> io::Result<Self> {
        mark_watched(folder)?;
        // A process keeps its id when it runs another program, and ids are used again.
        let mut attempt = 0;
        let (mut file, path) = loop {
            let path = folder.join(format!("{}-{attempt}.{TAIL}", process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                file => break (file?, path),
            }
        };
        let blocks = path.with_extension(BLOCKS);
        File::create(&blocks)?;
        // On a full disk, a write to a mapped hole would kill the process. So the file has no hole.
        let size = size_of::<TailHeader>() + BLOCK_SIZE;
        os::check_file_size(size as u64)?;
        file.write_all(&vec![0; size])?;
        let header = os::map_for_good(&file, size)?.cast::<TailHeader>();
        HEADER.store(header, Ordering::Release);
        NEAREST_HEADER.store(header, Ordering::Release);
        // SAFETY: the mapping is aligned to a page, holds zeros for a header and a block, is never
        // unmapped, and is written only through this value.
        let (header, block) =
            unsafe { (&*header, slice::from_raw_parts_mut(header.add(1).cast(), BLOCK_SIZE)) };
        Ok(Self { header, block, length: 0, blocks })
    }

    pub(crate) fn name(&self) -> Option<String> {
        Some(self.blocks.with_extension(TAIL).file_name()?.to_str()?.into())
    }

    /// Adds whole records. Returns false after a failure, which is reported to the command.
    #[inline]
    pub(crate) fn append(&mut self, mut records: &[u8]) -> bool {
        while !records.is_empty() {
            let room = &mut self.block[(self.length % BLOCK_SIZE as u64) as usize..];
            let (part, rest) = records.split_at(records.len().min(room.len()));
            room[..part.len()].copy_from_slice(part);
            if part.len() == room.len() && !self.save_block() {
                return false;
            }
            self.length += part.len() as u64;
            records = rest;
        }
        self.header.length.store(self.length, Ordering::Release);
        true
    }

    /// The file is not kept open, because a program may close descriptors and use their numbers.
    #[cold]
    fn save_block(&self) -> bool {
        let saved = os::check_file_size((self.length + 1).next_multiple_of(BLOCK_SIZE as u64))
            .and_then(|()| File::options().append(true).open(&self.blocks))
            .and_then(|mut file| file.write_all(self.block));
        if let (Err(error), Some(folder)) = (&saved, self.blocks.parent()) {
            report_failure(folder, error);
        }
        saved.is_ok()
    }
}

/// Tells the command that the layer is in this process.
pub(crate) fn mark_watched(folder: &Path) -> io::Result<()> {
    File::create(folder.join(marker_name(process::id()))).map(drop)
}

fn report_failure(folder: &Path, error: &io::Error) {
    // A header stays in reach even if the process gives up its rights, or changes its root folder.
    // SAFETY: a header is never unmapped.
    if let Some(header) = unsafe { NEAREST_HEADER.load(Ordering::Acquire).as_ref() }
        && let Some(code) = error.raw_os_error()
    {
        return header.failure.store(code, Ordering::Release);
    }
    let sign = folder.join(ALL_WRITTEN);
    let rename = |code| fs::rename(&sign, folder.join(format!("{code}.{FAILURE}"))).is_ok();
    if !error.raw_os_error().is_some_and(rename) {
        // Another process may have reported a failure already.
        let _ = fs::remove_file(sign);
    }
}

pub(crate) fn mark_exited() {
    // SAFETY: a header is never unmapped.
    if let Some(header) = unsafe { HEADER.load(Ordering::Acquire).as_ref() } {
        header.has_exited.store(true, Ordering::Release);
    }
}

/// Keeps a forked child from marking its parent's header.
pub(crate) fn forget() {
    HEADER.store(ptr::null_mut(), Ordering::Release);
}
