//! Moving data between the host and buffers.

mod direction;
mod mapped;
mod owned;
mod pool;
mod regions;
mod staged;

use bytemuck::Pod;
use clkit_sys::cl;
use direction::Direction;
pub use owned::{Transfer, TransferError, TransferFuture};
pub(crate) use pool::{CoreShare, Pool, Stager, is_large};
use smallvec::SmallVec;
pub(crate) use staged::join_or_resume_panic;

use crate::memory::allocation::{Memory, zeroed_vec};
use crate::memory::history::Role;
use crate::{Buffer, Event, NonBlocking, Pinned, Queue, Result};

impl Queue {
    /// The contents of `buffer`, once the commands that write it have run.
    pub fn read<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut data = zeroed_vec(buffer.len())?;
        self.read_into(buffer, &mut data)?;
        Ok(data)
    }

    /// Copies `buffer` into a slice of the same length, once the commands that write it have run.
    ///
    /// Large transfers are [staged](crate::Context::set_staging_limit) where that is faster.
    /// On PoCL, one of 128 KiB or more may map the buffer, and a trace then shows it as a map.
    pub fn read_into<T: Pod>(&self, buffer: &Buffer<T>, data: &mut [T]) -> Result<()> {
        Direction::Download.check(&self.core, buffer.memory(), data.len())?;
        let mut stager = self.stager(size_of_val(data), CoreShare::ALL);
        self.download(stager.as_mut(), buffer.memory(), bytemuck::cast_slice_mut(data))
    }

    /// Copies a slice of the same length into `buffer`, and waits until that is done. A driver may
    /// return as soon as it has copied the data, but later commands still see the write.
    ///
    /// Large transfers are [staged](crate::Context::set_staging_limit) where that is faster.
    /// On PoCL, one of 128 KiB or more may map the buffer, and a trace then shows it as a map.
    pub fn write<T: Pod>(&self, buffer: &mut Buffer<T>, data: &[T]) -> Result<()> {
        Direction::Upload.check(&self.core, buffer.memory(), data.len())?;
        let mut stager = self.stager(size_of_val(data), CoreShare::ALL);
        self.upload(stager.as_mut(), buffer.memory(), bytemuck::cast_slice(data))
    }

    /// `buffer` must belong to this queue's context.
    pub(crate) fn download(
        &self,
        stager: Option<&mut Stager>,
        buffer: &Memory,
        data: &mut [u8],
    ) -> Result<()> {
        assert_eq!(buffer.bytes, data.len());
        match stager.filter(|_| is_large(data.len())) {
            Some(stager) => {
                self.run_as_command(buffer, Role::Read, || stager.download(buffer, data))
            }
            // SAFETY: the lengths are equal, and the borrow outlasts the call.
            None => unsafe { self.transfer(Direction::Download, buffer, data.as_mut_ptr()) },
        }
    }

    /// `buffer` must belong to this queue's context.
    pub(crate) fn upload(
        &self,
        stager: Option<&mut Stager>,
        buffer: &Memory,
        data: &[u8],
    ) -> Result<()> {
        assert_eq!(buffer.bytes, data.len());
        match stager.filter(|_| is_large(data.len())) {
            Some(stager) => {
                self.run_as_command(buffer, buffer.overwritten(), || stager.upload(buffer, data))
            }
            // SAFETY: the lengths are equal, an upload only reads, and the borrow outlasts the call.
            None => unsafe { self.transfer(Direction::Upload, buffer, data.as_ptr().cast_mut()) },
        }
    }

    /// # Safety
    /// `host` must be as long as `buffer`, and be readable, and for a download also writable,
    /// until the call returns.
    unsafe fn transfer(&self, direction: Direction, buffer: &Memory, host: *mut u8) -> Result<()> {
        if buffer.bytes == 0 {
            return self.marker()?.wait();
        }
        let whole = |start| std::ptr::slice_from_raw_parts_mut(start, buffer.bytes);
        // SAFETY: the caller's promise.
        unsafe {
            self.core.lend(whole(host), direction == Direction::Download, |host| {
                self.core.submit_and_wait(buffer, direction.role(buffer), |event_args, blocking| {
                    let (queue, host) = (&self.core, whole(host));
                    if blocking == cl::CL_TRUE && direction.gains_by_mapping(queue, buffer, host) {
                        return direction.copy_mapped(queue, event_args, buffer, host);
                    }
                    direction.enqueue(queue, event_args, blocking, buffer, 0, host)
                })
            })
        }
    }
}

impl NonBlocking<'_> {
    /// Starts copying `data` into a buffer of the same length.
    pub fn write<T: Pod + Send>(
        self,
        buffer: &mut Buffer<T>,
        data: Vec<T>,
    ) -> Result<Transfer<T>, TransferError<T>> {
        // SAFETY: the `Transfer` keeps the elements.
        Transfer::start(data, |host| unsafe {
            self.transfer(Direction::Upload, buffer, host, None)
        })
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
        // SAFETY: the `Transfer` keeps the elements.
        Transfer::start(data, |host| unsafe {
            self.transfer(Direction::Download, buffer, host, None)
        })
    }

    /// Starts copying pinned memory into a buffer of the same length.
    pub fn write_pinned<T: Pod>(self, buffer: &mut Buffer<T>, data: &Pinned<T>) -> Result<Event> {
        let guard = Some((&data.memory, Role::Read));
        // SAFETY: the upload is recorded in the history of `data`, so the host cannot change or
        // free it meanwhile.
        unsafe { self.transfer(Direction::Upload, buffer, data.elements(), guard) }
    }

    /// Starts copying `buffer` into pinned memory of the same length.
    pub fn read_pinned<T: Pod>(self, buffer: &Buffer<T>, data: &mut Pinned<T>) -> Result<Event> {
        let guard = Some((&data.memory, Role::Overwrite));
        // SAFETY: nothing borrows `data` now. The download is recorded in its history, so the host
        // cannot use or free it meanwhile.
        unsafe { self.transfer(Direction::Download, buffer, data.elements(), guard) }
    }

    /// # Safety
    /// Until the event has ended,, `host` must stay in place: unchanged for an upload, and
    /// untouched for a download.
    unsafe fn transfer<T>(
        self,
        direction: Direction,
        buffer: &Buffer<T>,
        host: *mut [T],
        pinned: Option<(&Memory, Role)>,
    ) -> Result<Event> {
        let (queue, buffer) = (self.core(), buffer.memory());
        direction.check(queue, buffer, host.len())?;
        let mut used: SmallVec<[_; 2]> = pinned.into_iter().collect();
        used.push((buffer, direction.role(buffer)));
        self.start(direction.call(), &mut used, |event_args| {
            let host = std::ptr::slice_from_raw_parts_mut(host.cast(), buffer.bytes);
            // SAFETY: the lengths are equal, and the caller keeps the host's memory valid.
            unsafe { direction.enqueue(queue, event_args, cl::CL_FALSE, buffer, 0, host) }
        })
    }
}
