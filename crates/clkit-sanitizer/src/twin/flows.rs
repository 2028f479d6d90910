//! Finds the objects that each pointer may point into.
//!
//! A companion gives the exact object while the twin runs. This analysis only saves work: an object
//! that the kernel never writes needs no shadow, and one that it accesses in words needs no cell for
//! each byte.

use std::collections::BTreeSet;

use clkit_lang::tree::VariableId;
use rustc_hash::FxHashMap;

use super::model::ObjectId;
use crate::program::Definition;

/// Where a pointer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Origin {
    Object(ObjectId),
    /// Memory, or an integer.
    Unknown,
    Holder(Holder),
}

/// Something that a pointer can be put in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Holder {
    /// A variable or a parameter, in the unit with this index.
    Variable(usize, VariableId),
    Result(Definition),
    /// Memory, or an integer.
    Escaped,
    /// Code that the twin cannot see into.
    Lent,
}

#[derive(Debug, Default)]
pub(super) struct Flows {
    into: FxHashMap<Holder, BTreeSet<Origin>>,
}

/// The objects that a pointer may point into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    pub(crate) objects: BTreeSet<ObjectId>,
    /// Whether the pointer may have no companion.
    pub(crate) may_be_unknown: bool,
}

impl Flows {
    pub(super) fn add(&mut self, holder: Holder, origins: &[Origin]) {
        self.into.entry(holder).or_default().extend(origins);
    }

    pub(super) fn targets(&self, origins: &[Origin]) -> Targets {
        let (mut targets, mut seen) = (Targets::default(), BTreeSet::new());
        let mut open = origins.to_vec();
        while let Some(origin) = open.pop() {
            match origin {
                Origin::Object(object) => _ = targets.objects.insert(object),
                Origin::Unknown => targets.may_be_unknown = true,
                Origin::Holder(holder) if seen.insert(holder) => {
                    open.extend(self.into.get(&holder).into_iter().flatten());
                }
                Origin::Holder(_) => {}
            }
        }
        targets
    }

    pub(super) fn held_by(&self, holder: Holder) -> Targets {
        self.targets(&[Origin::Holder(holder)])
    }
}
