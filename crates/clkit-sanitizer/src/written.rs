//! Which bytes of each buffer have been given a value.
//!
//! The host knows what the host has written. Only the device knows what a kernel has written, so a
//! buffer gets a *shadow* there when a twin first uses it. Changes to shadows wait in a list until the
//! next launch, because the device can only be reached then.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use rangemap::RangeSet;
use rustc_hash::FxHashMap;

use crate::{Device, DeviceError, Handle};

/// With more written ranges than this, one upload is faster than a fill for each.
const MOST_FILLS: usize = 32;

/// The written bytes of the root buffers of one context.
///
/// A buffer that was never passed to [`Self::create`] counts as fully written.
#[derive(Debug, Default)]
pub struct Written {
    buffers: FxHashMap<Handle, Buffer>,
    /// The changes that the shadows still lack, from the oldest.
    pending: Vec<Change>,
    /// The shadows that have memory on the device.
    allocated: Vec<Rc<Shadow>>,
}

#[derive(Debug)]
struct Buffer {
    size: u64,
    /// The bytes that are surely written. Without a shadow, no others are.
    known: RangeSet<u64>,
    shadow: Option<Rc<Shadow>>,
}

/// One byte on the device for each byte of a buffer. A pending copy keeps it after the buffer has gone.
#[derive(Debug)]
struct Shadow {
    size: u64,
    /// `None` until [`Change::Create`] is made, and after a change has failed.
    memory: Cell<Option<Handle>>,
}

#[derive(Debug)]
enum Change {
    Create(Rc<Shadow>, RangeSet<u64>),
    Fill(Rc<Shadow>, Range<u64>, bool),
    Copy { from: (Rc<Shadow>, u64), to: (Rc<Shadow>, u64), size: u64 },
}

impl Written {
    /// Adds a buffer in which nothing is written. It replaces an earlier buffer with this handle.
    pub fn create(&mut self, root: Handle, size: u64) {
        let (known, shadow) = Default::default();
        let buffer = Buffer { size, known, shadow };
        self.buffers.insert(root, buffer);
    }

    /// Drops a buffer that no longer exists.
    pub fn forget(&mut self, root: Handle) {
        self.buffers.remove(&root);
    }

    /// Marks some bytes as written.
    pub fn write(&mut self, root: Handle, bytes: Range<u64>) {
        let Some(buffer) = self.buffers.get_mut(&root) else {
            return;
        };
        let bytes = bytes.start..bytes.end.min(buffer.size);
        if buffer.knows(&bytes) {
            return;
        }
        buffer.known.insert(bytes.clone());
        if buffer.knows(&(0..buffer.size)) {
            buffer.shadow = None;
        } else if let Some(shadow) = &buffer.shadow {
            self.pending.push(Change::Fill(shadow.clone(), bytes, true));
        }
    }

    /// Marks all bytes as written.
    pub fn write_all(&mut self, root: Handle) {
        self.write(root, 0..u64::MAX);
    }

    /// Gives `size` bytes at `to` the state of those at `from`. Each place is a root and an offset.
    pub fn copy(&mut self, from: (Handle, u64), to: (Handle, u64), size: u64) {
        let (read, written) = (from.1..from.1 + size, to.1..to.1 + size);
        let source = self.buffers.get(&from.0);
        let Some(source) = source.filter(|source| !source.knows(&read)) else {
            return self.write(to.0, written);
        };
        let moved = |part: &Range<u64>| {
            part.start.max(read.start) - from.1 + to.1..part.end.min(read.end) - from.1 + to.1
        };
        let known: Vec<_> = source.known.overlapping(&read).map(moved).collect();
        let source = source.shadow.clone();
        let Some(target) = self.buffers.get_mut(&to.0) else {
            return;
        };

        if let Some(source) = source {
            let (from, to) = ((source, from.1), (target.shadow(&mut self.pending), to.1));
            self.pending.push(Change::Copy { from, to, size });
        } else if let Some(shadow) = &target.shadow {
            let fill =
                |bytes: &Range<u64>, state| Change::Fill(shadow.clone(), bytes.clone(), state);
            self.pending.push(fill(&written, false));
            self.pending.extend(known.iter().map(|part| fill(part, true)));
        }
        target.known.remove(written);
        target.known.extend(known);
    }

    /// The buffer's shadow, up to date: one byte for each byte of `root`, which is 0 if that is not
    /// written. A twin sets the bytes that it writes. `None` if all of the buffer is written.
    ///
    /// # Errors
    ///
    /// If the device fails. The buffers whose state is then unknown count as fully written.
    pub fn shadow(
        &mut self,
        device: &mut dyn Device,
        root: Handle,
    ) -> Result<Option<Handle>, DeviceError> {
        let buffer = self.buffers.get_mut(&root);
        let buffer = buffer.filter(|buffer| !buffer.knows(&(0..buffer.size)));
        let shadow = buffer.map(|buffer| buffer.shadow(&mut self.pending));
        self.update(device)?;
        Ok(shadow.and_then(|shadow| shadow.memory.get()))
    }

    /// Releases all shadows. Every buffer then counts as fully written.
    pub fn close(&mut self, device: &mut dyn Device) {
        self.buffers.clear();
        self.pending.clear();
        self.release_unused(device);
    }

    /// Makes the pending changes, and releases the shadows that nothing needs.
    fn update(&mut self, device: &mut dyn Device) -> Result<(), DeviceError> {
        self.release_unused(device);
        let mut result = Ok(());
        for change in std::mem::take(&mut self.pending) {
            let target = change.target();
            // With no other owner, neither a buffer nor a later change has the shadow.
            let owners = 1 + usize::from(target.memory.get().is_some());
            if Rc::strong_count(target) == owners {
                continue;
            }
            let made = change.make(device, &mut self.allocated);
            if !matches!(made, Ok(true)) {
                self.give_up(device, target);
            }
            result = result.and(made.map(drop));
        }
        self.release_unused(device);
        result
    }

    /// Drops a shadow that has missed a change, so that it causes no false finding.
    fn give_up(&mut self, device: &mut dyn Device, shadow: &Rc<Shadow>) {
        let is_it = |other: &Rc<Shadow>| Rc::ptr_eq(other, shadow);
        self.allocated.retain(|other| !is_it(other));
        self.buffers.retain(|_, buffer| !buffer.shadow.as_ref().is_some_and(is_it));
        if let Some(memory) = shadow.memory.take() {
            device.release(memory);
        }
    }

    fn release_unused(&mut self, device: &mut dyn Device) {
        self.allocated.retain(|shadow| {
            let is_used = Rc::strong_count(shadow) > 1;
            if let (false, Some(memory)) = (is_used, shadow.memory.get()) {
                device.release(memory);
            }
            is_used
        });
    }
}

impl Buffer {
    fn knows(&self, bytes: &Range<u64>) -> bool {
        bytes.is_empty() || self.known.gaps(bytes).next().is_none()
    }

    /// The shadow. A new one starts from what the host knows now.
    fn shadow(&mut self, pending: &mut Vec<Change>) -> Rc<Shadow> {
        let shadow = self.shadow.get_or_insert_with(|| {
            let (size, memory) = (self.size, Cell::new(None));
            let shadow = Rc::new(Shadow { size, memory });
            pending.push(Change::Create(shadow.clone(), self.known.clone()));
            shadow
        });
        shadow.clone()
    }
}

impl Change {
    fn target(&self) -> &Rc<Shadow> {
        match self {
            Self::Create(shadow, _) | Self::Fill(shadow, ..) => shadow,
            Self::Copy { to, .. } => &to.0,
        }
    }

    /// Returns false if one of the shadows was given up.
    fn make(
        &self,
        device: &mut dyn Device,
        allocated: &mut Vec<Rc<Shadow>>,
    ) -> Result<bool, DeviceError> {
        match (self, self.target().memory.get()) {
            (Self::Create(shadow, known), _) => {
                let memory = device.allocate(shadow.size)?;
                shadow.memory.set(Some(memory));
                allocated.push(shadow.clone());
                mark(device, memory, known)?;
            }
            (Self::Fill(_, bytes, state), Some(memory)) => {
                device.fill(memory, bytes.start, bytes.end - bytes.start, (*state).into())?;
            }
            (Self::Copy { from, to, size }, Some(memory)) => match from.0.memory.get() {
                Some(source) => device.copy((source, from.1), (memory, to.1), *size)?,
                None => return Ok(false),
            },
            (_, None) => return Ok(false),
        }
        Ok(true)
    }
}

/// Marks `known` in a new shadow.
fn mark(device: &mut dyn Device, memory: Handle, known: &RangeSet<u64>) -> Result<(), DeviceError> {
    if known.len() <= MOST_FILLS {
        let mut parts = known.iter();
        return parts
            .try_for_each(|part| device.fill(memory, part.start, part.end - part.start, 1));
    }
    let mut bytes = Vec::new();
    for part in known.iter() {
        bytes.resize(part.start as usize, 0);
        bytes.resize(part.end as usize, 1);
    }
    device.write(memory, &bytes)
}

#[cfg(test)]
mod tests;
