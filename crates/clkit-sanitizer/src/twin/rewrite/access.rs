//! Puts checks around reads and writes.

use clkit_lang::Span;
use clkit_lang::tree::{Expr, Kind, Space, Type};

use super::objects::address;
use super::place::{Index, Place, Root};
use super::{Result, Rewriter, sequence};
use crate::Check;
use crate::twin::model::{Action, Form, Memory, Part, SiteKind, Stored};

/// The conditions of one access.
pub(super) struct Checks {
    /// Code that is true if the access is inside its object.
    pub(super) inside: String,
    /// The site with the macros `clkit_readN` and `clkit_writeN`, if there may be a shadow.
    pub(super) site: Option<usize>,
}

impl Rewriter<'_> {
    fn needs_checks(&self, place: &Place, ty: &Type) -> bool {
        match place.root {
            Root::Variable(variable, _) => !place.indices.is_empty() || self.is_followed(variable),
            // The size of an event is not known.
            Root::Pointer { .. } => !matches!(ty.kind, Kind::Opaque(_) | Kind::Void),
        }
    }

    /// Code for the value of an lvalue.
    pub(super) fn load(&mut self, expr: &Expr) -> Result<String> {
        let place = self.place(expr)?;
        if !self.needs_checks(&place, &expr.ty) {
            return Ok(if place.steps.is_empty() {
                place.text
            } else {
                sequence(&place.steps, &place.text)
            });
        }
        let is_polled =
            expr.ty.is_volatile && matches!(expr.ty.space, Space::Global | Space::Generic);
        let action = if is_polled { Action::Poll } else { Action::Read };
        let checks = self.check_place(&place, &expr.ty, expr.span, action, None)?;
        let value = self.with_lanes_checked(&place, expr)?;
        let value = self.or_zero(&self.may_read(&checks), &value, &expr.ty, expr.span)?;
        Ok(sequence(&place.steps, &value))
    }

    /// Code that changes an lvalue, and gives the result of the change. `operation` gets an lvalue, and
    /// returns the assignment to it. `reads` says whether that needs the old value.
    pub(super) fn change(
        &mut self,
        target: &Expr,
        reads: bool,
        operation: impl FnOnce(&Self, &str) -> String,
    ) -> Result<String> {
        let place = self.place(target)?;
        self.change_place(place, &target.ty, target.span, reads, operation)
    }

    pub(super) fn change_place(
        &mut self,
        place: Place,
        ty: &Type,
        span: Span,
        reads: bool,
        operation: impl FnOnce(&Self, &str) -> String,
    ) -> Result<String> {
        if !self.needs_checks(&place, ty) {
            return Ok(sequence(&place.steps, &operation(self, &place.text)));
        }
        let value = self.temporary(ty, span)?;
        let action = if reads { Action::Update } else { Action::Write };
        let stored = Some(self.stored(&value, ty, 1));
        let mut checks = self.check_place(&place, ty, span, action, stored)?;
        let (mut steps, mut result) = (place.steps, value.clone());
        let operation = operation(self, &value);
        if reads {
            checks.inside = self.keep(&checks.inside, &Kind::Bool.into(), span, &mut steps)?;
            let old = self.or_zero(&self.may_read(&checks), &place.text, ty, span)?;
            steps.push(format!("{value} = {old}"));
            result = self.keep(&operation, ty, span, &mut steps)?;
        } else {
            steps.insert(0, operation);
        }
        steps.push(self.write_if_allowed(&checks, &format!("{} = {value}", place.text)));
        Ok(sequence(&steps, &result))
    }

    pub(super) fn stored(&self, name: &str, ty: &Type, scale: u64) -> Stored {
        let size = match ty.components() {
            Some((scalar, width)) => scalar.size() as u64 * u64::from(width),
            None => self.unit.size_of(ty).unwrap_or(0),
        };
        Stored { name: name.into(), size, scale, mark: "CLKIT_SET".into() }
    }

    /// Code that is true if an index is in range.
    pub(super) fn check_index(&mut self, index: &Index, action: Action) -> String {
        let (array, length) = (self.quote(index.array), index.length);
        let site = self.add_site(index.span, SiteKind::Index { array, length, action });
        format!("clkit_index(clkit, {site}, {}, {length})", index.value)
    }

    /// Adds the sites of an access to `place`.
    pub(super) fn check_place(
        &mut self,
        place: &Place,
        ty: &Type,
        span: Span,
        action: Action,
        value: Option<Stored>,
    ) -> Result<Checks> {
        let mut conditions =
            Vec::from_iter(place.indices.iter().map(|it| self.check_index(it, action)));
        let (whole, ty) =
            place.components.as_ref().map_or((&place.text, ty), |it| (&it.vector, &it.ty));
        let (form, alignment) = match place.root {
            Root::Variable(variable, _) if !self.is_followed(variable) => {
                return Ok(Checks { inside: conditions.join(" && "), site: None });
            }
            Root::Variable(..) => (Form::Named, place.alignment),
            Root::Pointer { .. } => {
                (Form::Pointer, place.alignment.min(self.unit.alignment_of(ty).unwrap_or(1)))
            }
        };
        let size = self.unit.size_of(ty).ok_or_else(|| self.unknown_type(span))?;
        let (object, origins) = self.object_of_root(&place.root)?;
        let mut checks = self.check_memory(
            span,
            Memory {
                action,
                form,
                space: ty.space,
                object,
                origins,
                address: address(&format!("&{whole}"), ty.space),
                size,
                alignment,
                parts: place.components.as_ref().map_or_else(|| Part::whole(size), |it| it.parts()),
                value,
            },
        );
        conditions.push(checks.inside);
        checks.inside = conditions.join(" && ");
        Ok(checks)
    }

    pub(super) fn check_memory(&mut self, span: Span, memory: Memory) -> Checks {
        let form = memory.form;
        let site = self.add_site(span, SiteKind::Memory(Box::new(memory)));
        let inside = if form == Form::Pointer { format!("clkit_inside{site}") } else { "1".into() };
        Checks { inside, site: Some(site) }
    }

    /// Code that is true if the access is carried out. `step` is the macro for its shadows.
    fn is_allowed(&self, Checks { inside, site }: &Checks, step: &str) -> String {
        let step = site.map_or("1".into(), |site| format!("{step}{site}"));
        match self.checks.contains(&Check::Bounds) {
            true => format!("{inside} && {step}"),
            // The access is made as the kernel asks, but it must not reach outside a shadow.
            false => format!("(!({inside}) || {step})"),
        }
    }

    pub(super) fn may_read(&self, checks: &Checks) -> String {
        self.is_allowed(checks, "clkit_read")
    }

    pub(super) fn write_if_allowed(&self, checks: &Checks, write: &str) -> String {
        format!("{} && ({write}, 1)", self.is_allowed(checks, "clkit_write"))
    }

    /// Code for `value` if `condition` holds, and else for a zero of the same type.
    pub(super) fn or_zero(
        &mut self,
        condition: &str,
        value: &str,
        ty: &Type,
        span: Span,
    ) -> Result<String> {
        match ty.kind {
            Kind::Void => Ok(format!("((void)({condition} && ({value}, 1)))")),
            // An event has no zero, and Clang cannot choose between two events.
            Kind::Opaque(_) => {
                Ok(format!("(*({condition} ? &{value} : &{}))", self.temporary(ty, span)?))
            }
            Kind::Record(_) => {
                let (name, _) = self.spell_value(ty, span)?;
                let zero = self.declare(|zero| format!("{name} {zero} = {{0}}"));
                Ok(format!("({condition} ? {value} : {zero})"))
            }
            // The cast undoes the promotion of small integers, which would choose other overloads.
            _ => self.cast(
                &format!("{condition} ? {value} : {}", self.cast("0", ty, span)?),
                ty,
                span,
            ),
        }
    }
}
