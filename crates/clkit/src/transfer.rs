//! Moving data between the host and buffers.

use std::ffi::c_void;
use std::fmt;

use bytemuck::Pod;
use clkit_sys::cl::CL_FALSE;

use crate::buffer::{Memory, zeroed_vec};
use crate::error::counted;
use crate::ffi::{call, lock};
use crate::ordering::{Links, Role};
use crate::{Buffer, Code, Error, Event, Pinned, Queue, Result};

impl Queue {
    /// The contents of `buffer`, once the commands that write it have run.
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut data = zeroed_vec(buffer.len())?;
        self.read_into(buffer, &mut data)?;
        Ok(data)
    }

    /// Copies `buffer` into a slice of the same length, once the commands that write it have run.
    pub fn read_into<T: Pod>(&self, buffer: &Buffer<T>, data: &mut [T]) -> Result<()> {
        // SAFETY: the borrow lasts until the transfer has ended.
        self.block_on(&buffer.memory, unsafe {
            self.non_blocking().start(Direction::Download, &buffer.memory, Host::of(data))?
        })
    }

    /// Copies a slice of the same length into `buffer`, and waits until that is done.
    pub fn write<T: Pod>(&self, buffer: &mut Buffer<T>, data: &[T]) -> Result<()> {
        let host = Host::of(std::ptr::from_ref(data).cast_mut());
        // SAFETY: an upload only reads, and the borrow lasts until it has ended.
        self.block_on(&buffer.memory, unsafe {
            self.non_blocking().start(Direction::Upload, &buffer.memory, host)?
        })
    }

    /// Starts a transfer that returns before it has ended.
    ///
    /// ```
    /// # let context = clkit::Context::new(&clkit::Device::best()?)?;
    /// # let queue = context.queue()?;
    /// let mut buffer = context.buffer::<u32>(3)?;
    /// let upload = queue.non_blocking().write(&mut buffer, vec![1, 2, 3])?;
    /// let download = queue.non_blocking().after(upload.event()).read(&buffer)?;
    /// // The host is free to work here.
    /// assert_eq!(download.wait()?, [1, 2, 3]);
    /// # Ok::<(), clkit::Error>(())
    /// ```
    pub fn non_blocking(&self) -> NonBlocking<'_> {
        NonBlocking { queue: self, after: Vec::new() }
    }

    /// Waits for a transfer of borrowed memory.
    fn block_on(&self, buffer: &Memory, transfer: Event) -> Result<()> {
        // Should the wait itself fail, finishing the queue is the one other way to outlast it.
        transfer.wait().inspect_err(|_| drop(self.finish()))?;
        lock(&buffer.history).forget(&transfer);
        Ok(())
    }
}

/// A transfer about to start, from [`Queue::non_blocking`].
///
/// No borrow could outlast the device, as [`std::mem::forget`] ends any borrow. So a transfer takes
/// a `Vec` and gives it back, or uses [`Pinned`] memory, which guards itself:
///
/// ```compile_fail,E0382
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// # let queue = context.queue()?;
/// # let mut buffer = context.buffer::<u32>(3)?;
/// let mut data = vec![1, 2, 3];
/// let upload = queue.non_blocking().write(&mut buffer, data)?;
/// data[0] = 7; // The transfer has it now.
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// ```compile_fail,E0502
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// # let queue = context.queue()?;
/// # let buffer = context.buffer::<u32>(3)?;
/// let mut pinned = context.pinned::<u32>(3)?;
/// let view = pinned.as_slice()?;
/// queue.non_blocking().read_pinned(&buffer, &mut pinned)?; // It would change under `view`.
/// assert_eq!(view[0], 0);
/// # Ok::<(), clkit::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct NonBlocking<'a> {
    queue: &'a Queue,
    after: Vec<Event>,
}

#[derive(Clone, Copy)]
enum Direction {
    Upload,
    Download,
}

/// The host's end of a transfer.
struct Host<'a> {
    start: *mut c_void,
    len: usize,
    pinned: Option<&'a Memory>,
}

impl<'a> Host<'a> {
    fn of<T>(data: *mut [T]) -> Self {
        Self { start: data.cast(), len: data.len(), pinned: None }
    }

    fn pinned<T>(pinned: &'a Pinned<T>) -> Self {
        Self {
            start: pinned.start.as_ptr().cast(),
            len: pinned.len(),
            pinned: Some(&pinned.memory),
        }
    }
}

impl NonBlocking<'_> {
    /// Adds an event to wait for. Earlier uses of the buffer are waited for without this.
    pub fn after(mut self, event: &Event) -> Self {
        self.after.push(event.clone());
        self
    }

    /// Starts copying `data` into a buffer of the same length.
    pub fn write<T: Pod + Send>(
        self,
        buffer: &mut Buffer<T>,
        data: Vec<T>,
    ) -> Result<Transfer<T>, TransferError<T>> {
        self.start_owned(Direction::Upload, buffer, data)
    }

    /// Starts copying `buffer` into a new `Vec`.
    pub fn read<T: Pod + Send>(self, buffer: &Buffer<T>) -> Result<Transfer<T>> {
        Ok(self.read_into(buffer, zeroed_vec(buffer.len())?)?)
    }

    /// Starts copying `buffer` into a `Vec` of the same length.
    pub fn read_into<T: Pod + Send>(
        self,
        buffer: &Buffer<T>,
        data: Vec<T>,
    ) -> Result<Transfer<T>, TransferError<T>> {
        self.start_owned(Direction::Download, buffer, data)
    }

    /// Starts copying pinned memory into a buffer of the same length.
    pub fn write_pinned<T: Pod>(self, buffer: &mut Buffer<T>, data: &Pinned<T>) -> Result<Event> {
        // SAFETY: the upload goes on `data`'s record, which keeps the host from changing or
        // freeing it meanwhile.
        unsafe { self.start(Direction::Upload, &buffer.memory, Host::pinned(data)) }
    }

    /// Starts copying `buffer` into pinned memory of the same length.
    pub fn read_pinned<T: Pod>(self, buffer: &Buffer<T>, data: &mut Pinned<T>) -> Result<Event> {
        // SAFETY: nothing borrows `data` now, and the download goes on its record, which keeps the
        // host from touching or freeing it meanwhile.
        unsafe { self.start(Direction::Download, &buffer.memory, Host::pinned(data)) }
    }

    fn start_owned<T: Pod + Send>(
        self,
        direction: Direction,
        buffer: &Buffer<T>,
        mut data: Vec<T>,
    ) -> Result<Transfer<T>, TransferError<T>> {
        let host = Host::of(std::ptr::slice_from_raw_parts_mut(data.as_mut_ptr(), data.len()));
        // SAFETY: the `Transfer` keeps the elements in place and out of reach until it has ended.
        match unsafe { self.start(direction, &buffer.memory, host) } {
            Ok(event) => Ok(Transfer { data, event }),
            Err(error) => Err(TransferError { error, data }),
        }
    }

    /// After an error, no transfer is in flight.
    ///
    /// # Safety
    /// `host` must hold the buffer's element type, and until the event completes it must stay in
    /// place, unchanged for an upload and untouched for a download.
    unsafe fn start(self, direction: Direction, buffer: &Memory, host: Host<'_>) -> Result<Event> {
        let queue = &self.queue.core;
        let (call, verb, buffer_role, host_role) = match direction {
            Direction::Upload => ("clEnqueueWriteBuffer", "writing", Role::Overwrite, Role::Read),
            Direction::Download => ("clEnqueueReadBuffer", "reading", Role::Read, Role::Overwrite),
        };
        let mut touched = smallvec::SmallVec::<[_; 2]>::new();
        touched.push((buffer, buffer_role));
        touched.extend(host.pinned.map(|pinned| (pinned, host_role)));
        for (memory, _) in &touched {
            queue.context.require_own(&memory.context, call, || memory.to_string())?;
        }
        if host.len != buffer.len {
            let message = format!(
                "{verb} {buffer}, but the host's memory holds {}",
                counted(host.len, "element")
            );
            return Err(Error::usage(Code::CL_INVALID_VALUE, call, message)
                .with_help("give both the same length"));
        }

        let event = queue.submit_for_event(&mut touched, &self.after, |links| {
            let Links { count, waits, event } = links;
            let (runtime, raw, bytes) = (queue.runtime(), buffer.raw(), buffer.bytes);
            // SAFETY: both ends are `bytes` long, and the caller keeps the host's end valid.
            unsafe {
                match direction {
                    _ if bytes == 0 => queue.enqueue_marker(links),
                    Direction::Upload => call!(
                        runtime,
                        clEnqueueWriteBuffer(
                            queue.raw(),
                            raw,
                            CL_FALSE,
                            0,
                            bytes,
                            host.start,
                            count,
                            waits,
                            event
                        )
                    ),
                    Direction::Download => call!(
                        runtime,
                        clEnqueueReadBuffer(
                            queue.raw(),
                            raw,
                            CL_FALSE,
                            0,
                            bytes,
                            host.start,
                            count,
                            waits,
                            event
                        )
                    ),
                }
            }
            .map_err(|failure| failure.during(format_args!("{verb} {buffer}")))
        })?;
        // This only starts it early. Waiting flushes again, and reports a failure.
        let _ = queue.flush();
        Ok(event)
    }
}

/// A transfer in flight, which owns its host memory until it has ended.
///
/// Dropping it lets the transfer finish, and frees the memory afterwards.
pub struct Transfer<T: Pod + Send> {
    data: Vec<T>,
    event: Event,
}

impl<T: Pod + Send> Transfer<T> {
    /// The event of its completion.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits until it has ended, and gives the host memory back.
    pub fn wait(mut self) -> Result<Vec<T>> {
        self.event.wait()?;
        Ok(std::mem::take(&mut self.data))
    }
}

impl<T: Pod + Send> Drop for Transfer<T> {
    fn drop(&mut self) {
        if !self.data.is_empty() {
            self.event.keep_until_over(std::mem::take(&mut self.data));
        }
    }
}

impl<T: Pod + Send> fmt::Debug for Transfer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transfer")
            .field("len", &self.data.len())
            .field("event", &self.event)
            .finish()
    }
}

/// A transfer that could not start, with the `Vec` that it was given. `?` turns it into an [`Error`].
pub struct TransferError<T> {
    error: Error,
    data: Vec<T>,
}

impl<T> TransferError<T> {
    /// Why it could not start.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// The `Vec`, unchanged.
    pub fn into_data(self) -> Vec<T> {
        self.data
    }
}

impl<T> From<TransferError<T>> for Error {
    fn from(refused: TransferError<T>) -> Self {
        refused.error
    }
}

impl<T> fmt::Display for TransferError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<T> fmt::Debug for TransferError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, f)
    }
}

impl<T> std::error::Error for TransferError<T> {}
