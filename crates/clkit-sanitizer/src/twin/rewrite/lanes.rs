//! Finds a private or local vector that is used whole, although only some of its components are set.
//!
//! Most reads pass if any component is set, because the others may never be used. That cannot be so if
//! the vector goes to global memory, or to a function such as `dot`.

use clkit_lang::tree::{BinaryOperator, Expr, ExprKind, Kind, Space};

use super::place::{Components, Lanes, Place, Root};
use super::{Result, Rewriter};
use crate::Check;
use crate::twin::model::Action;

/// Whether the result of a built-in function depends on every component of its arguments.
pub(super) fn uses_all_lanes(function: &str) -> bool {
    ["dot", "length", "distance", "normalize"].contains(&function.trim_start_matches("fast_"))
}

impl Rewriter<'_> {
    /// Notes that every component of `value` is used. Call this before `value` is rewritten.
    pub(super) fn require_lanes(&mut self, value: &Expr) {
        use BinaryOperator::*;
        let mut open = vec![value];
        while let Some(expr) = open.pop() {
            match expr.kind {
                _ if !matches!(expr.ty.kind, Kind::Vector(..)) => {}
                ExprKind::Binary(Add | Subtract | Multiply | Divide, ..) => {
                    open.extend(expr.children())
                }
                _ => _ = self.function.whole_reads.insert(expr.span),
            }
        }
    }

    /// Code for the value of `place`, which has passed its other checks. It reports a component that
    /// is required and not set. The components that are set keep their values.
    pub(super) fn with_lanes_checked(&mut self, place: &Place, expr: &Expr) -> Result<String> {
        let Kind::Vector(_, width) = &expr.ty.kind else { return Ok(place.text.clone()) };
        let is_required = self.function.whole_reads.contains(&expr.span)
            && self.checks.contains(&Check::Uninit)
            && match place.root {
                Root::Variable(variable, _) => self.is_followed(variable),
                Root::Pointer { .. } => expr.ty.space == Space::Local,
            };
        let (vector, ty, lanes) = match &place.components {
            None if is_required => (&place.text, &expr.ty, Vec::from_iter(0..*width)),
            Some(Components { vector, ty, lanes: Lanes::Fixed(lanes) }) if is_required => {
                (vector, ty, lanes.clone())
            }
            _ => return Ok(place.text.clone()),
        };
        // `.hi` of a vector of three has a fourth component, which nothing can set.
        let exists = |&lane: &u8| ty.components().is_some_and(|(_, width)| lane < width);
        let mut reads = Vec::new();
        for lane in lanes.into_iter().filter(exists) {
            let (vector, lanes) = (vector.clone(), Lanes::Fixed(vec![lane]));
            let mut part =
                Place::new(Vec::new(), String::new(), place.root.clone(), place.alignment);
            part.components = Some(Components { vector, ty: ty.clone(), lanes });
            let checks = self.check_place(&part, ty, expr.span, Action::Read, None)?;
            reads.push(self.may_read(&checks));
        }
        Ok(format!("((void)({}), {})", reads.join(" && "), place.text))
    }
}
