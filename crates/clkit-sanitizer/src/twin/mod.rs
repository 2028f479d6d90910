//! Rewrites a kernel into its twin.
//!
//! 1. `rewrite/` copies the kernel and the functions that it calls. Each pointer gets a companion that
//!    names its object. Each access gets a site, and uses macros such as `clkit_read7` as its checks.
//! 2. `flows.rs` and `usage.rs` find what each site may access.
//! 3. For a launch, `tracking.rs` decides what is kept for each object, and `definitions.rs` defines
//!    the macros. They call the functions in `runtime/`.

mod definitions;
mod flows;
pub(crate) mod model;
mod rewrite;
pub(crate) mod runtime;
mod tracking;
mod usage;

use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_lang::tree::Space;
use clkit_lang::{Excerpt, Span};
use model::{Memory, Model, Object, Site};
pub(crate) use tracking::{Tracking, Variant};
use usage::{Usage, Usages, can_point_into};

use crate::program::Program;
use crate::{Check, Gap};

/// A kernel with checks.
#[derive(Debug)]
pub(crate) struct Twin {
    pub(crate) program: Rc<Program>,
    pub(crate) kernel: String,
    pub(crate) parameter_count: usize,
    pub(crate) checks: Vec<Check>,
    pub(crate) model: Model,
    usages: Usages,
    /// The sites that may access local or global memory. A word of the shadow has an index into this.
    pub(crate) shared_sites: Vec<usize>,
    /// The rewritten text of each unit.
    texts: Vec<String>,
}

/// A parameter that the twin has after those of the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hidden {
    Report,
    GlobalShadow,
    LocalShadow,
    /// The marks of the written bytes, for the buffer at this position.
    Written(usize),
}

impl Twin {
    /// The error is the reason why the kernel cannot be checked.
    pub(crate) fn new(
        program: &Rc<Program>,
        kernel: &str,
        checks: &[Check],
    ) -> Result<Self, Message> {
        let reach = program.reach(kernel)?;
        let (texts, model) = rewrite::rewrite(program, &reach, checks)?;
        let is_shared = |site: &Site| site.memory().is_some_and(|it| it.space != Space::Private);
        let sites = model.sites.iter().enumerate();
        let shared_sites = Vec::from_iter(sites.filter(|it| is_shared(it.1)).map(|it| it.0));
        let mut twin = Self {
            program: program.clone(),
            kernel: kernel.into(),
            parameter_count: program.function(reach.kernel).parameters.len(),
            checks: checks.to_vec(),
            usages: Usages::of(&model),
            model,
            shared_sites,
            texts,
        };
        twin.forget_unshadowed_sites();
        let most = 1 << runtime::SITE_BITS;
        if twin.model.sites.len() > most || twin.shared_sites.len() > MOST_SHARED_SITES {
            return Err(message!(
                "it has over {most} accesses, or over {shared} to memory that work-items share",
                most,
                shared = MOST_SHARED_SITES
            ));
        }
        twin.add_gaps_of_unknown_objects();
        twin.model.gaps.retain(|gap| checks.contains(&gap.check));
        Ok(twin)
    }

    fn forget_unshadowed_sites(&mut self) {
        let Self { shared_sites, usages, model, .. } = self;
        let may_have_shadow = |it: &Object| it.argument().is_some() || it.space == Space::Local;
        shared_sites.retain(|&site| {
            usages.of_sites[site].objects.iter().any(|id| may_have_shadow(&model.objects[id.0]))
        });
    }

    fn add_gaps_of_unknown_objects(&mut self) {
        let Self { model, usages, .. } = &*self;
        let is_unsized = |it: &Object| it.argument().is_none() && it.size().is_none();
        let mut sites = model.sites.iter().zip(&usages.of_sites);
        let unchecked = sites.find(|(site, targets)| {
            let may_be_unlisted = |memory: &Memory| {
                usages.unlisted_spaces.iter().any(|&space| can_point_into(memory.space, space))
            };
            (targets.may_be_unknown && site.memory().is_some_and(may_be_unlisted))
                || targets.objects.iter().any(|id| is_unsized(&model.objects[id.0]))
        });
        if let Some((site, _)) = unchecked {
            let place = self.program.place(site.unit, site.span);
            let reason = message!("the size of what is accessed at {place} is not known", place);
            self.model.gaps.push(Gap { check: Check::Bounds, reason });
        }
    }

    /// Each object with its usage.
    pub(crate) fn objects(&self) -> impl Iterator<Item = (&Object, Usage)> {
        self.model.objects.iter().zip(self.usages.of_objects.iter().copied())
    }

    /// The objects that a site may access.
    pub(crate) fn targets_of(&self, site: usize) -> impl Iterator<Item = &Object> {
        self.usages.of_sites[site].objects.iter().map(|id| &self.model.objects[id.0])
    }

    /// Whether work-items may hand memory to each other with atomics.
    pub(crate) fn has_handovers(&self, variant: &Variant) -> bool {
        let Model { features, sites, .. } = &self.model;
        let actions = || sites.iter().flat_map(Site::memory).map(|it| it.action);
        self.checks.contains(&Check::Races)
            && variant.has_global_shadow
            && (features.has_fences || features.has_barriers)
            && actions().any(|it| it.acquires())
            && actions().any(|it| matches!(it, model::Action::Atomic { .. }))
    }

    /// The hidden parameters, in order.
    pub(crate) fn hidden(&self, variant: &Variant) -> Vec<Hidden> {
        let is_marked = |(object, usage): (&Object, Usage)| {
            let position = object.buffer().filter(|_| self.checks.contains(&Check::Uninit));
            position.filter(|_| usage.is_accessed).map(Hidden::Written)
        };
        let mut hidden = vec![Hidden::Report, Hidden::GlobalShadow];
        hidden.extend((variant.local_shadow == Some(Space::Local)).then_some(Hidden::LocalShadow));
        hidden.extend(self.objects().filter_map(is_marked));
        hidden
    }

    /// The bits of a word of the shadow that are left for the hash of a value.
    pub(crate) fn hash_bits(&self) -> u32 {
        runtime::SITE_AND_HASH_BITS - self.shared_sites.len().next_power_of_two().ilog2()
    }

    /// The texts to compile.
    pub(crate) fn units(&self, variant: &Variant) -> Vec<String> {
        let definitions = definitions::Definitions::new(self, variant);
        let whole = |(unit, text)| format!("{}{text}\n", definitions.for_unit(unit));
        self.texts.iter().enumerate().map(whole).collect()
    }
}

/// With more, the hash of a value would have under 8 bits.
const MOST_SHARED_SITES: usize = 1 << (runtime::SITE_AND_HASH_BITS - 8);

impl Program {
    /// The file and the line.
    fn place(&self, unit: usize, span: Span) -> String {
        let Excerpt { file, line, .. } = self.units[unit].tokens.excerpt(span);
        format!("{file}:{line}")
    }
}
