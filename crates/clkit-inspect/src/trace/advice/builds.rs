//! A program that is built again and again.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use clkit_host::message;
use clkit_layer::format::{Function, Parameter as P};
use clkit_layer::read::Call;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::advice;
use crate::findings::Findings;
use crate::objects::Input;
use crate::replay::{Observer, Process};
use crate::summary::Places;
use crate::units::Nanoseconds;

/// Libraries build one source with a few sets of options, such as one for each type.
const MANY_VARIANTS: usize = 16;
/// A program may keep a context for each thread. More than these were probably leaked.
const MOST_CONTEXTS: usize = 8;

/// The builds of each source for each set of devices, by a hash of both.
#[derive(Default)]
pub(super) struct RepeatedBuilds(BTreeMap<u64, Builds>);

#[derive(Default)]
struct Builds {
    options: FxHashMap<Vec<u8>, WithOptions>,
    /// The most builds with one set of options, among the sets that were repeated.
    most_alike: u64,
    /// The builds whose options had been used before, unless another context needed them.
    repeats: Tally,
    /// The other builds, except the first.
    variants: Tally,
}

/// The builds with one set of options.
#[derive(Default)]
struct WithOptions {
    count: u64,
    /// The first few contexts that have such a build.
    contexts: Vec<u64>,
}

#[derive(Default)]
struct Tally {
    count: u64,
    time: Nanoseconds,
    places: Places,
}

impl Observer for RepeatedBuilds {
    fn returned(&mut self, call: &Call, process: &Process<'_>, _: &mut Findings) {
        let is_build =
            matches!(call.function, Function::clBuildProgram | Function::clCompileProgram);
        if !is_build || !call.succeeded() {
            return;
        }
        let objects = &process.objects;
        let Some(program) = objects.program(call.subject()) else { return };
        let (Input::Source(texts) | Input::Binaries(texts)) = &*program.input else { return };
        let context = objects.context_of(call.subject());
        let of_context = objects.devices_of_context(context);
        let of_context = Vec::from_iter(of_context.unwrap_or_default().iter().map(|it| it.handle));
        let key = FxBuildHasher.hash_one((
            texts,
            of_context,
            call.list(P::devices),
            call.list(P::headers),
        ));

        let builds = self.0.entry(key).or_default();
        let WithOptions { count, contexts } =
            builds.options.entry(call.bytes(P::options).into()).or_default();
        *count += 1;
        // Contexts that live side by side each need a build. One that was released could have stayed.
        let is_released = |handle| objects.get(handle).is_none_or(|it| it.released.is_some());
        let replaced = (contexts.iter().position(|&it| it == context))
            .or_else(|| contexts.iter().position(|&it| is_released(it)));
        let is_repeat = replaced.is_some() || contexts.len() == MOST_CONTEXTS;
        let is_variant = contexts.is_empty();
        if let Some(index) = replaced {
            contexts[index] = context;
        } else if !is_repeat {
            contexts.push(context);
        }
        if is_repeat {
            builds.most_alike = builds.most_alike.max(*count);
        }
        let tally = match is_repeat {
            true => &mut builds.repeats,
            false if is_variant && builds.options.len() > 1 => &mut builds.variants,
            false => return,
        };
        tally.count += 1;
        tally.time += call.duration();
        tally.places.add(process.place_of(call));
    }

    fn ended(&mut self, _: &[&Call], _: &Process<'_>, findings: &mut Findings) {
        for (key, Builds { options, most_alike, repeats, variants }) in std::mem::take(&mut self.0)
        {
            if repeats.count > 0 {
                let message = message!(
                    "the same program was built {count} times, with the same options",
                    count = most_alike
                );
                let help = message!("build it once, and keep the program and its kernels");
                let finding = advice("program-rebuilt", repeats.count, repeats.time, message, help);
                findings.add_with_detail(key, finding.at(repeats.places.usual()));
            }
            if options.len() >= MANY_VARIANTS {
                let message = message!(
                    "the same source was built with {count} sets of options",
                    count = options.len()
                );
                let help = message!(
                    "if the options only carry values that change, pass those as arguments of the kernel"
                );
                let finding =
                    advice("program-variants", variants.count, variants.time, message, help);
                findings.add_with_detail(key, finding.at(variants.places.usual()));
            }
        }
    }
}
