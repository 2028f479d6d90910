//! Takes an lvalue apart, so that it can be checked and then used.

use clkit_lang::tree::{Expr, ExprKind, Kind, Scalar, Space, Type, UnaryOperator, VariableId};
use clkit_lang::{Span, with_stack};

use super::objects::object_at;
use super::pointer::Pointer;
use super::{Result, Rewriter};
use crate::twin::flows::Origin;
use crate::twin::model::{Part, power_of_two_in};

/// An lvalue.
pub(super) struct Place {
    /// What must be done first.
    pub(super) steps: Vec<String>,
    /// Code for the lvalue, with no side effects.
    pub(super) text: String,
    pub(super) root: Root,
    pub(super) indices: Vec<Index>,
    /// The address is a multiple of this. For a variable, that counts from its start.
    pub(super) alignment: u64,
    /// Set if the lvalue is some components of a vector, which have no address.
    pub(super) components: Option<Components>,
}

/// What an lvalue is a part of.
#[derive(Clone)]
pub(super) enum Root {
    Variable(VariableId, Span),
    /// The target of a pointer.
    Pointer {
        object: String,
        origins: Vec<Origin>,
    },
}

/// An index into a fixed array or a vector, which is not known to be in range.
pub(super) struct Index {
    /// Code with no side effects.
    pub(super) value: String,
    pub(super) length: u64,
    pub(super) array: Span,
    /// The array with its index.
    pub(super) span: Span,
}

pub(super) struct Components {
    /// Code for the whole vector.
    pub(super) vector: String,
    pub(super) ty: Type,
    pub(super) lanes: Lanes,
}

pub(super) enum Lanes {
    Fixed(Vec<u8>),
    /// Code for the position of one component.
    Computed(String),
}

/// The base and the index, also for `index[base]`.
fn base_and_index<'a>(left: &'a Expr, right: &'a Expr) -> (&'a Expr, &'a Expr) {
    if right.ty.target().is_some() { (right, left) } else { (left, right) }
}

/// Whether `expr` names a variable or a pointer's target, or a part of one.
pub(super) fn is_place(expr: &Expr) -> bool {
    with_stack(|| match &expr.kind {
        ExprKind::Variable(_) | ExprKind::Unary(UnaryOperator::Dereference, _) => true,
        ExprKind::Index(left, right) => {
            let (base, _) = base_and_index(left, right);
            !matches!(base.ty.kind, Kind::Vector(..)) || is_place(base)
        }
        ExprKind::Member { base, .. } | ExprKind::Swizzle(base, _) => {
            base.ty.target().is_some() || is_place(base)
        }
        _ => false,
    })
}

/// The variable that `expr` names, or names a part of.
pub(super) fn root_variable(mut expr: &Expr) -> Option<VariableId> {
    loop {
        expr = match &expr.kind {
            ExprKind::Variable(variable) => return Some(*variable),
            ExprKind::Index(left, right) => base_and_index(left, right).0,
            ExprKind::Member { base, .. } | ExprKind::Swizzle(base, _)
                if base.ty.target().is_none() =>
            {
                base
            }
            _ => return None,
        };
        // These are accessed through a pointer.
        if matches!(expr.ty.kind, Kind::Pointer(_) | Kind::Array(_, None)) {
            return None;
        }
    }
}

impl Rewriter<'_> {
    /// `expr` must pass [`is_place`].
    pub(super) fn place(&mut self, expr: &Expr) -> Result<Place> {
        with_stack(|| match &expr.kind {
            ExprKind::Variable(variable) => {
                let root = Root::Variable(*variable, expr.span);
                if self.unit[*variable].ty.space == Space::Global {
                    self.object_of(*variable, expr.span)?;
                }
                Ok(Place::new(Vec::new(), self.unit[*variable].name.to_string(), root, u64::MAX))
            }
            ExprKind::Index(left, right) => {
                let (base, index) = base_and_index(left, right);
                self.element(expr.span, base, index)
            }
            ExprKind::Member { base, offset } => {
                let mut place = self.whole(base)?;
                place.text = format!("{}.{}", place.text, self.token(expr.span.end - 1));
                place.alignment = place.alignment.min(power_of_two_in(*offset));
                Ok(place)
            }
            ExprKind::Swizzle(base, lanes) => {
                let mut place = self.whole(base)?;
                place.narrow(base.ty.target().unwrap_or(&base.ty), Lanes::Fixed(lanes.clone()));
                place.text = format!("{}.{}", place.text, self.token(expr.span.end - 1));
                Ok(place)
            }
            _ => self.target(expr.children().next().expect("`*` has an operand"), None),
        })
    }

    /// What stands before a `.`, or what the pointer before a `->` points to.
    fn whole(&mut self, base: &Expr) -> Result<Place> {
        match base.ty.target() {
            Some(_) => self.target(base, None),
            None => self.place(base),
        }
    }

    /// What `base`, plus an index if there is one, points to.
    pub(super) fn target(&mut self, base: &Expr, index: Option<String>) -> Result<Place> {
        let target = base.ty.target().ok_or_else(|| self.unknown_type(base.span))?;
        let Pointer { mut steps, mut value, object, origins } = self.pointer(base)?;
        if let Some(index) = index {
            value = format!("({value}) + ({index})");
        }
        let name = self.keep_pointer(&value, &base.ty, base.span, &mut steps)?;
        let alignment = self.unit.alignment_of(target).unwrap_or(1);
        Ok(Place::new(steps, format!("(*{name})"), Root::Pointer { object, origins }, alignment))
    }

    fn element(&mut self, span: Span, base: &Expr, index: &Expr) -> Result<Place> {
        let length = match base.ty.kind {
            Kind::Vector(_, width) => Some(width.into()),
            // A last member with one element often stands for as many as the buffer has room for.
            Kind::Array(_, Some(..=1)) if is_member_behind_pointer(base) => None,
            Kind::Array(_, length) if is_place(base) => length,
            _ => None,
        };
        let Some(length) = length else {
            let index = self.value(index)?;
            return self.target(base, Some(index));
        };
        let mut place = self.place(base)?;
        let fixed = self.unit.constant(index).filter(|it| (0..length.into()).contains(it));
        let value = match fixed {
            Some(fixed) => fixed.to_string(),
            None => {
                let (value, long) = (self.value(index)?, Kind::Scalar(Scalar::Long).into());
                let value = self.keep(&value, &long, index.span, &mut place.steps)?;
                place.indices.push(Index { value: value.clone(), length, array: base.span, span });
                value
            }
        };
        match base.ty.target() {
            Some(element) => {
                let size = self.unit.size_of(element).unwrap_or(1);
                place.alignment = place.alignment.min(power_of_two_in(size));
            }
            None => place.narrow(&base.ty, Lanes::Computed(value.clone())),
        }
        place.text = format!("{}[{value}]", place.text);
        Ok(place)
    }

    /// Code for the object of a root, and where that may come from.
    pub(super) fn object_of_root(&mut self, root: &Root) -> Result<(String, Vec<Origin>)> {
        match root {
            Root::Pointer { object, origins } => Ok((object.clone(), origins.clone())),
            Root::Variable(variable, span) => {
                let (id, declared) = (self.object_of(*variable, *span)?, &self.unit[*variable]);
                let object = object_at(id, &format!("&{}", declared.name), declared.ty.space);
                Ok((object, vec![Origin::Object(id)]))
            }
        }
    }
}

fn is_member_behind_pointer(expr: &Expr) -> bool {
    let ExprKind::Member { base, .. } = &expr.kind else { return false };
    base.descendants().any(|it| matches!(it.ty.kind, Kind::Pointer(_)))
}

impl Place {
    pub(super) fn new(steps: Vec<String>, text: String, root: Root, alignment: u64) -> Self {
        Self { steps, text, root, indices: Vec::new(), alignment, components: None }
    }

    /// Keeps only some components of this lvalue, which is a vector of type `ty`.
    fn narrow(&mut self, ty: &Type, lanes: Lanes) {
        match (&mut self.components, lanes) {
            (None, lanes) => {
                let (vector, ty) = (self.text.clone(), ty.clone());
                self.components = Some(Components { vector, ty, lanes });
            }
            (Some(Components { lanes: Lanes::Fixed(outer), .. }), Lanes::Fixed(inner)) => {
                *outer =
                    inner.iter().filter_map(|&it| outer.get(usize::from(it)).copied()).collect();
            }
            // A computed index into a swizzle counts as an access to the whole swizzle.
            _ => {}
        }
    }
}

impl Components {
    /// The bytes that are touched, in the order of the value's components.
    pub(super) fn parts(&self) -> Vec<Part> {
        let size = self.ty.components().map_or(1, |(scalar, _)| scalar.size() as u64);
        match &self.lanes {
            Lanes::Computed(lane) => {
                vec![Part { offset: format!("{lane} * {size}"), size, alignment: size }]
            }
            Lanes::Fixed(lanes) => {
                let runs = lanes.chunk_by(|left, right| left + 1 == *right).map(|run| {
                    let offset = u64::from(run[0]) * size;
                    let (size, alignment) = (run.len() as u64 * size, power_of_two_in(offset));
                    Part { offset: offset.to_string(), size, alignment }
                });
                runs.collect()
            }
        }
    }
}
