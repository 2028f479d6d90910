//! Chooses among overloads by the rules of C++, as OpenCL compilers do.

use super::{is_null, is_same};
use crate::tree::{Expr, Kind, Scalar, Space, Type, Unit, promoted};

/// How well an argument fits a parameter, from the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::parse) enum Rank {
    Same,
    /// A pointer's target gets more qualifiers, or becomes generic.
    Qualification,
    Promotion,
    Conversion,
    /// A scalar becomes a vector.
    Widening,
    /// A conversion that C allows with a warning.
    Mismatch,
    Unknown,
}

pub(in crate::parse) enum Choice<T> {
    None,
    Best { candidate: T, is_exact: bool },
    Ambiguous,
}

/// Finds the candidate that is better than each other one for some argument, and worse for none.
pub(in crate::parse) fn choose<T: Copy>(candidates: Vec<(T, Vec<Rank>)>) -> Choice<T> {
    // If one is the best for every argument, it is also the first in this order.
    let Some((candidate, best)) = candidates.iter().min_by_key(|(_, ranks)| ranks) else {
        return Choice::None;
    };
    let is_beaten = |other: &[Rank]| {
        other != best
            && !other.iter().chain(best).any(|rank| *rank == Rank::Unknown)
            && best.iter().zip(other).all(|(best, other)| best <= other)
    };
    if candidates.iter().filter(|(_, ranks)| !is_beaten(ranks)).count() > 1 {
        return Choice::Ambiguous;
    }
    Choice::Best { candidate: *candidate, is_exact: best.iter().all(|rank| *rank == Rank::Same) }
}

/// How well each argument fits. `None` if the function cannot be called with them.
pub(in crate::parse) fn ranks<'a>(
    unit: &Unit,
    arguments: &[Expr],
    parameters: impl ExactSizeIterator<Item = &'a Type>,
) -> Option<Vec<Rank>> {
    if arguments.len() != parameters.len() {
        return None;
    }
    arguments.iter().zip(parameters).map(|(given, wanted)| rank(unit, given, wanted)).collect()
}

fn rank(unit: &Unit, argument: &Expr, parameter: &Type) -> Option<Rank> {
    let given = argument.ty.value();
    match (&given.kind, &parameter.kind) {
        (Kind::Unknown, _) | (_, Kind::Unknown) => Some(Rank::Unknown),
        _ if is_same(&given, parameter) => Some(Rank::Same),
        (_, Kind::Pointer(_)) if is_null(unit, argument) => Some(Rank::Conversion),
        (Kind::Pointer(from), Kind::Pointer(to)) => pointer_rank(from, to),
        (from, Kind::Scalar(to)) => scalar_rank(from, *to),
        (Kind::Scalar(_) | Kind::Pointer(_), Kind::Bool) | (Kind::Scalar(_), Kind::Sampler) => {
            Some(Rank::Conversion)
        }
        (Kind::Scalar(_) | Kind::Bool, Kind::Vector(..)) => Some(Rank::Widening),
        _ => None,
    }
}

pub(super) fn scalar_rank(from: &Kind, to: Scalar) -> Option<Rank> {
    let promoted = promoted(from)?;

    Some(if *from == Kind::Scalar(to) {
        Rank::Same
    } else if promoted == to || (promoted, to) == (Scalar::Float, Scalar::Double) {
        Rank::Promotion
    } else {
        Rank::Conversion
    })
}

fn pointer_rank(from: &Type, to: &Type) -> Option<Rank> {
    if from.space != to.space && (to.space != Space::Generic || from.space == Space::Constant) {
        return None;
    }
    let loses_qualifier = from.is_const && !to.is_const || from.is_volatile && !to.is_volatile;
    Some(match (&from.kind, &to.kind) {
        (Kind::Unknown, _) | (_, Kind::Unknown) => Rank::Unknown,
        _ if loses_qualifier => Rank::Mismatch,
        _ if is_same(from, to) => Rank::Qualification,
        (_, Kind::Void) => Rank::Conversion,
        _ => Rank::Mismatch,
    })
}
