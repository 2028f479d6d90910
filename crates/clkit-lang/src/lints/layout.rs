//! Structs that a kernel gets from the host, and that the host is likely to lay out differently.
//!
//! A host's C compiler pads numbers as the device does. It does not pad an array of numbers as the
//! device pads a vector.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Lint, LintKind};
use crate::tree::{Field, Kind, Record, RecordId, Space, Type, Unit};

/// A struct as the device has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The name of its type.
    pub name: String,
    /// Its size in bytes.
    pub size: u64,
    /// Its members, in order.
    pub members: Vec<Member>,
    /// Why the host may differ.
    pub difference: Difference,
}

/// One member of a [`Layout`].
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// `None` for an anonymous struct or union.
    pub name: Option<Rc<str>>,
    /// The bytes before it.
    pub offset: u64,
    /// Its size in bytes.
    pub size: u64,
}

/// Why a [`Layout`] may differ from the host's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    /// It has a `bool`, whose size the driver chooses.
    Bool,
    /// It has a vector of three, which takes the room of four.
    VectorOfThree,
    /// It has padding that only the alignment of a vector causes.
    Padding,
}

/// One lint for each struct, at the first parameter that has it.
pub(super) fn find(unit: &Unit) -> impl Iterator<Item = Lint> {
    let kernels = unit.functions.iter().filter(|it| it.is_kernel && it.body.is_some());
    let mut seen = FxHashSet::default();
    kernels.flat_map(|kernel| &kernel.parameters).filter_map(move |&parameter| {
        let parameter = &unit[parameter];
        let ty = parameter.ty.target().unwrap_or(&parameter.ty).innermost();
        let Kind::Record(id) = ty.kind else { return None };
        // The host never sees local memory.
        let record = Some(&unit[id]).filter(|_| ty.space != Space::Local && seen.insert(id))?;
        let member = |Field { name, ty, offset, .. }: &Field| {
            Some(Member { name: name.clone(), offset: *offset, size: unit.size_of(ty)? })
        };
        let layout = Layout {
            size: record.size?,
            difference: difference(unit, id)?,
            name: unit.describe(&Type { alias: ty.alias.clone(), ..Kind::Record(id).into() }),
            members: record.fields.iter().map(member).collect::<Option<_>>()?,
        };
        Some(Lint { span: parameter.span, kind: LintKind::StructLayout(layout) })
    })
}

fn difference(unit: &Unit, root: RecordId) -> Option<Difference> {
    let (mut waiting, mut seen) = (vec![root], FxHashSet::default());
    let mut padding = None;
    while let Some(id) = waiting.pop() {
        for field in &unit[id].fields {
            match field.ty.innermost().kind {
                Kind::Bool => return Some(Difference::Bool),
                Kind::Vector(_, 3) => return Some(Difference::VectorOfThree),
                Kind::Record(inner) if seen.insert(inner) => waiting.push(inner),
                _ => {}
            }
        }
        padding = padding.or(is_padded_for_vector(unit, &unit[id]).then_some(Difference::Padding));
    }
    padding
}

/// Whether there is a gap that numbers alone would not leave.
fn is_padded_for_vector(unit: &Unit, record: &Record) -> bool {
    let (mut end, mut widest, mut has_vector) = (0u64, 1, false);
    for field in &record.fields {
        let vector = vector_component(unit, &field.ty);
        let alignment = vector.or(unit.alignment_of(&field.ty)).unwrap_or(1);
        if vector.is_some() && field.offset > end.next_multiple_of(alignment) {
            return true;
        }
        end = end.max(field.offset + unit.size_of(&field.ty).unwrap_or(0));
        (widest, has_vector) = (widest.max(alignment), has_vector || vector.is_some());
    }
    has_vector && record.size > Some(end.next_multiple_of(widest))
}

/// The size of a component, if a vector decides the alignment of `ty`.
fn vector_component<'a>(unit: &'a Unit, mut ty: &'a Type) -> Option<u64> {
    loop {
        ty = match ty.innermost().kind {
            Kind::Vector(scalar, _) => return Some(scalar.size() as u64),
            Kind::Record(id) => {
                &unit[id].fields.iter().max_by_key(|it| unit.alignment_of(&it.ty))?.ty
            }
            _ => return None,
        };
    }
}
