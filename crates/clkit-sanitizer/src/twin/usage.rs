//! Sums up how the sites use each object.

use std::collections::BTreeSet;
use std::rc::Rc;

use clkit_lang::tree::Space;
use rustc_hash::FxHashMap;

use super::flows::{Holder, Origin, Targets};
use super::model::{Memory, Model, ObjectId, Storage};
use super::runtime;

/// How a kernel uses one object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    /// The bytes in a cell, which no access splits.
    pub(crate) cell: u64,
    pub(crate) is_accessed: bool,
    pub(crate) has_plain_writes: bool,
    /// One bit for each kind of access that is kept with the readers.
    reader_kinds: u8,
    /// Whether a pointer with no companion may point into it.
    pub(crate) is_listed: bool,
    /// Whether it may be written where the twin does not see it.
    pub(crate) is_hidden: bool,
}

impl Usage {
    const NONE: Self = Self {
        cell: 16,
        is_accessed: false,
        has_plain_writes: false,
        reader_kinds: 0,
        is_listed: false,
        is_hidden: false,
    };

    fn of(memory: &Memory) -> Self {
        Self {
            cell: memory.cell(),
            is_accessed: true,
            has_plain_writes: memory.action.is_plain_write(),
            reader_kinds: memory.action.kind_as_reader().map_or(0, |kind| 1 << kind),
            ..Self::NONE
        }
    }

    /// The usage of memory that has both uses.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            cell: self.cell.min(other.cell),
            is_accessed: self.is_accessed || other.is_accessed,
            has_plain_writes: self.has_plain_writes || other.has_plain_writes,
            reader_kinds: self.reader_kinds | other.reader_kinds,
            is_listed: self.is_listed || other.is_listed,
            is_hidden: self.is_hidden || other.is_hidden,
        }
    }

    pub(super) fn has_readers(self) -> bool {
        self.reader_kinds != 0
    }

    pub(super) fn mixes_atomics(self) -> bool {
        let both = 1 << runtime::READ | 1 << runtime::ATOMIC;
        self.reader_kinds & both == both
    }
}

/// The usage of all objects.
#[derive(Debug)]
pub(crate) struct Usages {
    pub(crate) of_objects: Vec<Usage>,
    /// What each site may access.
    pub(super) of_sites: Vec<Rc<Targets>>,
    /// The spaces in which a pointer with no companion may point into an object that is not listed.
    pub(super) unlisted_spaces: BTreeSet<Space>,
}

/// Whether a pointer to one space may point into an object in another.
pub(super) fn can_point_into(pointer: Space, object: Space) -> bool {
    pointer == object || (pointer == Space::Generic && object != Space::Constant)
}

impl Usages {
    pub(super) fn of(model: &Model) -> Self {
        let mut of_objects = vec![Usage::NONE; model.objects.len()];
        // A pointer may also have escaped in a constant's initializer.
        let mut unlisted_spaces = BTreeSet::from([Space::Constant]);
        unlisted_spaces.extend(model.features.has_global_variables.then_some(Space::Global));
        let mut escaped = model.flows.held_by(Holder::Escaped).objects;
        // The host may have put a buffer's address into memory.
        let buffers = model.objects.iter().enumerate().filter(|(_, it)| it.buffer().is_some());
        escaped.extend(buffers.map(|(index, _)| ObjectId(index)));
        let lent = model.flows.held_by(Holder::Lent);
        for id in lent.objects.iter().chain(escaped.iter().filter(|_| lent.may_be_unknown)) {
            of_objects[id.0].is_hidden = true;
        }
        escaped.retain(|id| {
            let object = &model.objects[id.0];
            // A listed variable may have gone out of scope, and its marks with it.
            of_objects[id.0].is_hidden |= object.space == Space::Private;
            let is_unlisted = matches!(
                object.storage,
                Storage::Variable { can_be_listed: false, .. }
                    | Storage::Variable { size: None, .. }
            );
            unlisted_spaces.extend(is_unlisted.then_some(object.space));
            !is_unlisted
        });

        let mut known: FxHashMap<(&[Origin], Space), Rc<Targets>> = FxHashMap::default();
        let mut of_sites = Vec::new();
        for site in &model.sites {
            let Some(memory) = site.memory() else {
                of_sites.push(Rc::default());
                continue;
            };
            let targets = known.entry((&memory.origins, memory.space)).or_insert_with(|| {
                let mut targets = model.flows.targets(&memory.origins);
                let may_be_found = |id: &&ObjectId| {
                    targets.may_be_unknown
                        && can_point_into(memory.space, model.objects[id.0].space)
                };
                let found = Vec::from_iter(escaped.iter().filter(may_be_found));
                found.iter().for_each(|id| of_objects[id.0].is_listed = true);
                targets.objects.extend(found);
                Rc::new(targets)
            });
            let usage = Usage::of(memory);
            targets.objects.iter().for_each(|id| of_objects[id.0] = of_objects[id.0].and(usage));
            of_sites.push(targets.clone());
        }
        Self { of_objects, of_sites, unlisted_spaces }
    }
}
