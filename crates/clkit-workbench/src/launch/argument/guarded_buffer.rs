//! A buffer between two guard zones, which show whether a kernel wrote out of bounds.

use std::ops::Range;
use std::rc::Rc;

use clkit::{Buffer, Queue};
use clkit_sanitizer::Handle;
use serde::{Deserialize, Serialize};

/// The size of one zone. It is a multiple of every device's alignment, and more than a whole
/// work-group writes.
pub(super) const ZONE_BYTES: usize = 1 << 16;

pub(crate) struct GuardedBuffer {
    /// The part that is passed to the kernel.
    pub(super) inside: Rc<Buffer<u8>>,
    /// The buffer that `inside` is a [part](Self::part) of, and the bytes before it there.
    parent: Option<(Rc<Buffer<u8>>, usize)>,
    /// The zone before the buffer, and the zone after it.
    zones: [Option<Rc<Buffer<u8>>>; 2],
    /// What both zones are filled with.
    pattern: Rc<[u8]>,
}

/// A kernel's writes beyond one end of a buffer.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Overrun {
    pub(crate) name: String,
    /// The number of elements in the buffer.
    pub(crate) length: usize,
    /// The lowest index that was written. An index before the start of the buffer is negative.
    pub(crate) first: i64,
    /// The highest index that was written.
    pub(crate) last: i64,
}

impl GuardedBuffer {
    /// Makes a buffer of `size` bytes. Each buffer of a launch needs a different `seed`.
    pub(super) fn new(
        queue: &Queue,
        name: &str,
        size: usize,
        has_zones: bool,
        seed: u64,
    ) -> clkit::Result<Self> {
        let after = if has_zones { ZONE_BYTES } else { 0 };
        // On a remote device, a kernel cannot take a slice that starts later than its buffer.
        let before = if queue.device().is_remote() { 0 } else { after };
        let whole = queue.context().buffer_builder().name(name).zeroed(before + size + after)?;
        let (pattern, mut zones) = (pattern(seed), [None, None]);
        for (slot, zone) in zones.iter_mut().zip([0..before, before + size..whole.len()]) {
            if !zone.is_empty() {
                let mut filled = whole.slice(zone)?;
                queue.write(&mut filled, &pattern)?;
                *slot = Some(Rc::new(filled));
            }
        }
        let inside = Rc::new(whole.slice(before..before + size)?);
        Ok(Self { inside, parent: None, zones, pattern: pattern.into() })
    }

    /// A range of this buffer, with the zones that it touches.
    pub(super) fn part(&self, range: Range<usize>) -> clkit::Result<Self> {
        let touches = [range.start == 0, range.end == self.inside.len()];
        let zones = [0, 1].map(|end| self.zones[end].clone().filter(|_| touches[end]));
        let (inside, parent) = match touches {
            [true, true] => (Rc::clone(&self.inside), None),
            _ => (
                Rc::new(self.inside.slice(range.clone())?),
                Some((Rc::clone(&self.inside), range.start)),
            ),
        };
        Ok(Self { inside, parent, zones, pattern: Rc::clone(&self.pattern) })
    }

    /// The buffer as the sanitizer sees it. The zones are outside it.
    pub(super) fn for_sanitizer(&self) -> clkit::Result<clkit_sanitizer::Argument> {
        let mut argument = clkit_sanitizer::Argument::buffer(&self.inside)?;
        if let (clkit_sanitizer::Argument::Buffer(buffer), Some((parent, origin))) =
            (&mut argument, &self.parent)
        {
            (buffer.root, buffer.origin) = (Handle::of(parent.as_raw()?), *origin as u64);
        }
        Ok(argument)
    }

    pub(super) fn write(&self, queue: &Queue, bytes: &[u8]) -> clkit::Result<()> {
        queue.write(&mut self.inside.slice(..)?, bytes)
    }

    /// One overrun for each zone that no longer holds its pattern.
    pub(super) fn overruns(
        &self,
        queue: &Queue,
        name: &str,
        element_size: usize,
    ) -> clkit::Result<Vec<Overrun>> {
        let Self { zones, pattern, .. } = self;
        let mut overruns = Vec::new();
        for (zone, start) in zones.iter().zip([-(ZONE_BYTES as i64), self.inside.len() as i64]) {
            let Some(zone) = zone else { continue };
            let contents = queue.read(zone)?;
            let changed = (0..ZONE_BYTES).filter(|&at| contents[at] != pattern[at]);
            let mut elements =
                changed.map(|at| (start + at as i64).div_euclid(element_size as i64));
            if let Some(first) = elements.next() {
                let length = self.inside.len() / element_size;
                let last = elements.next_back().unwrap_or(first);
                overruns.push(Overrun { name: name.to_owned(), length, first, last });
            }
        }
        Ok(overruns)
    }
}

/// The bytes for a zone. As floats of any type they are small, ordinary numbers, so `+=` and `*=`
/// change them. Each buffer has its own seed, so a copy from one buffer's zone to another's is
/// detected too.
fn pattern(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    // Kernels most often write small integers, so no byte has a small value.
    (0..ZONE_BYTES / 2).flat_map(|_| [random.u8(0x81..0xF0), 0x40]).collect()
}
