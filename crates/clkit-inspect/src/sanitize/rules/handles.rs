//! The rules that all calls share: real handles, whole wait lists, and one context.

use clkit_host::message;
use clkit_layer::format::{Function, Kind, Parameter as P, Shape};
use clkit_layer::read::Call;

use super::{Cause, Evidence, Proof};
use crate::findings::Severity;
use crate::objects::{Object, Objects};
use crate::sanitize::names::{noun, noun_of};

pub(super) fn check(evidence @ Evidence { call, objects, .. }: Evidence<'_>) -> Option<Cause> {
    wait_list(call)
        .or_else(|| null_handle(call))
        .or_else(|| invalid_handle(evidence))
        .or_else(|| mixed_contexts(call, objects))
}

/// Every handle that a call is given, with the kind that it should have.
pub(in crate::sanitize) fn handles_of(call: &Call) -> impl Iterator<Item = (Kind, u64)> {
    let lists = call.arguments().filter_map(|(_, shape, argument)| match shape {
        Shape::Handle(kind) => Some((kind, std::slice::from_ref(&argument.word))),
        Shape::Handles(kind) => Some((kind, &argument.list[..])),
        _ => None,
    });
    // A question about a kernel needs no device if the kernel has only one.
    let default_device = (call.get(P::kernel) != 0).then_some((Kind::Device, 0));
    let all = lists.flat_map(|(kind, list)| list.iter().map(move |&handle| (kind, handle)));
    all.filter(move |&given| Some(given) != default_device)
}

fn wait_list(call: &Call) -> Option<Cause> {
    let message = match (call.get(P::wait_count), call.get(P::wait_list)) {
        (count @ 1.., 0) => message!("the wait list is NULL, but its count is {count}", count),
        (0, 1..) => message!("the wait list is not NULL, but its count is 0"),
        _ => return None,
    };
    let help = message!("give the number of events with their list, or give 0 and NULL");
    Some(Cause::new(Proof::NeedsFailure, "wait-list", message, help))
}

fn null_handle(call: &Call) -> Option<Cause> {
    let (kind, _) = handles_of(call).find(|&(_, handle)| handle == 0)?;
    // A loader may take no platform to mean the default one.
    if kind == Kind::Platform && call.function == Function::clGetDeviceIDs {
        return None;
    }
    let (noun, function) = (noun(kind), call.function.name());
    let message = message!("the {noun} that is given to `{function}` is NULL", noun, function);
    let cause = |help| Cause::new(Proof::NeedsFailure, "null-handle", message, help);
    Some(match call.function.reference_change() < 0 {
        true => {
            cause(message!("this does no harm, but only an object that exists needs a release"))
                .with_severity(Severity::Note)
        }
        false => cause(message!("create the {noun} before this call", noun)),
    })
}

fn invalid_handle(Evidence { call, objects, history }: Evidence<'_>) -> Option<Cause> {
    if history.has_unseen_objects {
        return None;
    }
    let mut created =
        handles_of(call).filter(|(kind, _)| !matches!(kind, Kind::Platform | Kind::Device));
    let (kind, handle) =
        created.find(|&(kind, it)| objects.get(it).is_none_or(|it| it.kind != kind))?;
    let (noun, function) = (noun(kind), call.function.name());
    let cause = |proof, message, help| Cause::new(proof, "invalid-handle", message, help);
    Some(match objects.get(handle).filter(|object| object.references > 0) {
        Some(object) => {
            let given = noun_of(object);
            let message = message!(
                "the {given} is given to `{function}` in place of the {noun}",
                given,
                function,
                noun
            );
            let help = message!("check the function, and the order of its arguments");
            cause(Proof::Complete, message, help).and_created(&given, &object.created)
        }
        None => cause(
            Proof::NeedsFailure,
            message!(
                "the {noun} that is given to `{function}` is not one that the program has",
                noun,
                function
            ),
            message!(
                "check that the variable is set before this call, and that its address is not given in its place"
            ),
        ),
    })
}

fn mixed_contexts(call: &Call, objects: &Objects) -> Option<Cause> {
    let mut used = handles_of(call).filter_map(|(kind, handle)| {
        objects.get(handle).filter(|it| it.kind == kind && it.references > 0 && it.context != 0)
    });
    let first = used.next()?;
    of_two_contexts(first, used.find(|it| it.context != first.context)?, objects)
}

/// The mistake of using two objects together, if their contexts differ.
pub(super) fn of_two_contexts(one: &Object, other: &Object, objects: &Objects) -> Option<Cause> {
    if one.context == other.context || one.context == 0 || other.context == 0 {
        return None;
    }
    let mut cause = Cause::new(
        Proof::Complete,
        "mixed-contexts",
        message!(
            "the {one} and the {other} belong to different contexts",
            one = noun_of(one),
            other = noun_of(other)
        ),
        message!("create both from one context, or copy the data through the host"),
    );
    for object in [one, other].into_iter().filter(|it| it.kind != Kind::Context) {
        let noun = noun_of(object);
        cause = cause.and_created(&noun, &object.created);
        if let Some(context) = objects.get(object.context) {
            cause = cause.and(message!("the {noun}'s context was created", noun), &context.created);
        }
    }
    Some(cause)
}
