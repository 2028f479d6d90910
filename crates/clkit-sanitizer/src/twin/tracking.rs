//! Decides what a twin keeps for each object.

use clkit_lang::tree::Space;

use super::model::{Object, Storage};
use super::usage::Usage;
use super::{Twin, runtime};
use crate::Check;

/// What a launch decides about a twin's text. Each variant is a build of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// For each argument, the first one that shares memory with it.
    pub(crate) aliases: Vec<usize>,
    /// Whether there is room for the shadows of buffers and images.
    pub(crate) has_global_shadow: bool,
    /// Where the shadow of local memory is. `None` if there is no room for it.
    pub(crate) local_shadow: Option<Space>,
    /// The size of a work-group, if the compiler must leave enough registers for it.
    pub(crate) group_size: Option<[u64; 3]>,
}

/// What is kept for one object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracking {
    /// The bytes in a cell.
    cell: u64,
    /// The flags of the object in the runtime.
    pub(super) flags: u64,
}

impl Tracking {
    pub(crate) fn cells_in(self, bytes: u64) -> u64 {
        bytes.div_ceil(self.cell)
    }

    /// The words of shadow for so many bytes.
    pub(crate) fn words_for(self, bytes: u64) -> u64 {
        let readers = 2 * u64::from(self.has(runtime::KEEPS_READERS));
        self.cells_in(bytes) * (u64::from(self.has(runtime::HAS_SHADOW)) + readers)
    }

    pub(super) fn has(self, flag: u64) -> bool {
        self.flags & flag != 0
    }
}

/// The flags of the objects that a pointer to `space` may point into.
pub(super) fn space_flags(space: Space) -> u64 {
    match space {
        Space::Private => runtime::PRIVATE,
        Space::Local => runtime::LOCAL,
        Space::Global => runtime::GLOBAL,
        Space::Constant => runtime::CONSTANT,
        Space::Generic => runtime::PRIVATE | runtime::LOCAL | runtime::GLOBAL,
    }
}

impl Twin {
    /// What is kept for each object.
    pub(crate) fn tracking(&self, variant: &Variant) -> Vec<Tracking> {
        let with_usage = || self.model.objects.iter().zip(self.usages.of_objects.iter().copied());
        let alias = |object: &Object| object.argument().map(|position| variant.aliases[position]);
        let arguments = Vec::from_iter(with_usage().filter(|(it, _)| it.argument().is_some()));
        let track = |(object, usage): (&Object, Usage)| {
            let sharing = arguments.iter().filter(|(other, _)| alias(other) == alias(object));
            self.track(object, sharing.fold(usage, |all, &(_, other)| all.and(other)), variant)
        };
        with_usage().map(track).collect()
    }

    fn track(&self, object: &Object, usage: Usage, variant: &Variant) -> Tracking {
        let is_local = object.space == Space::Local;
        let has_room = match object.argument() {
            _ if is_local => variant.local_shadow.is_some(),
            Some(_) => variant.has_global_shadow,
            None => false,
        };
        let is_followed = usage.is_accessed && !usage.is_hidden;
        let finds_unwritten = is_followed && self.checks.contains(&Check::Uninit);
        let may_race = is_followed
            && has_room
            && self.checks.contains(&Check::Races)
            && (usage.has_plain_writes || usage.mixes_atomics());
        let starts_unset = matches!(object.storage, Storage::Variable { starts_unset: true, .. });
        let flags = [
            (runtime::STARTS_UNSET, finds_unwritten && starts_unset),
            (runtime::HAS_SHADOW, may_race || (finds_unwritten && is_local && has_room)),
            (runtime::MAY_RACE, may_race),
            (runtime::KEEPS_READERS, may_race && usage.has_readers()),
            (runtime::MIXES_ATOMICS, may_race && usage.mixes_atomics()),
        ];
        let flags: u64 = flags.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag).sum();
        let flags = flags | space_flags(object.space) | u64::from(usage.cell.ilog2());
        Tracking { cell: usage.cell, flags }
    }
}
