//! Lets a run of plain launches skip the bookkeeping in [`ordering`](crate::ordering).
//!
//! A streak is a stretch of one queue's commands, none of which made an event. Once an allocation's
//! history says "used on this queue, with no event", further such uses change nothing in it. So the
//! allocation is stamped with the streak, and a launch whose memory all bears the stamp takes one
//! lock in place of one for each buffer. Whoever needs to wait for such a use must first get an
//! event from that queue, which ends the streak.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::ordering::Role;

/// One streak, distinct from all others on any queue. It is even; a stamp adds 1 for a write.
pub(crate) struct Streak(u64);

/// The streak in which an allocation was last used. The queue's lock on its streak orders access.
#[derive(Default)]
pub(crate) struct Stamp(AtomicU64);

impl Streak {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(2);
        Self(NEXT.fetch_add(2, Relaxed))
    }

    #[inline]
    pub fn covers(&self, stamp: &Stamp, role: Role) -> bool {
        (self.0 + u64::from(role != Role::Read)..=self.0 + 1).contains(&stamp.0.load(Relaxed))
    }

    /// Notes that the allocation's history now holds a use in this role.
    pub fn stamp(&self, stamp: &Stamp, role: Role) {
        if !self.covers(stamp, role) {
            stamp.0.store(self.0 + u64::from(role != Role::Read), Relaxed);
        }
    }
}
