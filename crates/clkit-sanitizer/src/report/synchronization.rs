//! Words for races, and for barriers and copies that the work-group does not make together.

use std::rc::Rc;

use clkit_host::message;
use clkit_host::message::Message;
use clkit_lang::tree::Space;

use super::{Hit, Reader, Words, action_of, element_at};
use crate::Argument;
use crate::twin::model::{Action, Form, Object, Site, SiteKind, Storage};

fn is_copy(site: &Site) -> bool {
    site.memory().is_some_and(|it| it.form == Form::Copy)
}

impl Reader<'_> {
    /// `other` is the work-item that made the earlier access.
    pub(super) fn race(&self, hit: &Hit, other: u64) -> Words {
        let (kernel, sites) = (&self.twin.kernel, [hit.site, self.other_site(hit)]);
        let what = match hit.object {
            Some(image) if matches!(image.storage, Storage::Image(_)) => {
                message!("a pixel of `{name}`", name = image.name)
            }
            object => message!(
                "`{element}`",
                element = object.map(|it| element_at(it, hit.a)).unwrap_or_default()
            ),
        };
        let are_both_writes = sites.iter().all(|site| action_of(site).writes());
        let how = match are_both_writes {
            true => message!("two work-items wrote it"),
            false => message!("one work-item wrote it and another one read it"),
        };
        let is_in_one_group = (hit.who ^ other) >> self.item_bits() == 0;
        let is_local = hit.object.is_some_and(|it| it.space == Space::Local);
        let order = match is_in_one_group {
            // There may be a barrier, but only for local memory.
            true if !is_local && self.twin.model.features.has_barriers => {
                message!("with no barrier for global memory between them")
            }
            true => message!("with no barrier between them"),
            false => message!("in different work-groups"),
        };
        let mut message = message!(
            "kernel `{kernel}` has a data race on {what}: {how}, {order}",
            kernel,
            what,
            how,
            order
        );
        let mut help = self.race_help(sites, is_in_one_group, is_local);
        if let Some([first, second]) = self.sharing_arguments(hit) {
            message = message!(
                "{message}; the arguments `{first}` and `{second}` share this memory",
                message,
                first,
                second
            );
            help = message!(
                "pass separate memory for `{first}` and `{second}`. If they must share it: {help}",
                first,
                second,
                help
            );
        }
        ("data-race", message, help)
    }

    fn race_help(&self, sites: [&Site; 2], is_in_one_group: bool, is_local: bool) -> Message {
        if is_in_one_group && sites.map(is_copy) == [false, true] {
            return message!("call `wait_group_events` for the copy before this access");
        }
        let fence = if is_local { "CLK_LOCAL_MEM_FENCE" } else { "CLK_GLOBAL_MEM_FENCE" };
        let usual = if std::ptr::eq(sites[0], sites[1]) && action_of(sites[0]).writes() {
            message!("give each work-item an element of its own, or use an atomic function")
        } else if !is_in_one_group {
            message!(
                "a barrier does not order work-groups; write to another buffer, use atomics, or use two launches"
            )
        } else if is_local || self.groups() == [1; 3] {
            message!("put `barrier({fence})` between the two accesses", fence)
        } else {
            message!(
                "put `barrier({fence})` between the two accesses. That helps only within one work-group, and this launch has several; \
                 if they share the element, use atomics or two launches",
                fence
            )
        };
        match sites.map(action_of) {
            [Action::Read, Action::Atomic { .. }] | [Action::Atomic { .. }, Action::Read]
                if !is_local && !sites.into_iter().any(is_copy) =>
            {
                message!(
                    "if an old value will do, read it through a `volatile` pointer. If not, {usual}",
                    usual
                )
            }
            _ if sites.iter().all(|site| self.may_be_under_unfenced_lock(site)) => message!(
                "if an atomic exchange is a lock here, call `mem_fence({fence})` after you take it and before you release it. If not, {usual}",
                fence,
                usual
            ),
            _ => usual,
        }
    }

    /// Whether a plain access follows an exchange whose result is used, in a kernel with no fence.
    fn may_be_under_unfenced_lock(&self, access: &Site) -> bool {
        let model = &self.twin.model;
        let takes_lock = |site: &Site| {
            matches!(
                action_of(site),
                Action::Atomic { writes: true, tolerates_reads: true, is_used: true, .. }
            ) && (site.unit != access.unit || site.span < access.span)
        };
        !model.features.has_fences
            && !matches!(action_of(access), Action::Atomic { .. })
            && model.sites.iter().any(takes_lock)
    }

    /// The names of the two buffers that have the byte of a race, unless both accesses name one.
    fn sharing_arguments(&self, hit: &Hit) -> Option<[Rc<str>; 2]> {
        let buffer = |object: &Object| match self.launch.arguments[object.buffer()?] {
            Argument::Buffer(buffer) => Some(buffer),
            _ => None,
        };
        let (object, earlier) = (hit.object?, self.other_site(hit));
        let own = buffer(object)?;
        let byte = own.origin.checked_add(hit.a)?;
        let tokens = &self.twin.program.units[earlier.unit].tokens.list[earlier.span.range()];
        let is_named = |object: &Object| tokens.iter().any(|token| *token.text == *object.name);
        let others = self.twin.targets_of(self.twin.shared_sites[hit.other_site]).filter(|other| {
            other.storage != object.storage
                && buffer(other).is_some_and(|it| {
                    it.root == own.root && (it.origin..it.origin + it.size).contains(&byte)
                })
        });
        let other = others.min_by_key(|other| !is_named(other))?;
        let mut pair = [object, other];
        pair.sort_by_key(|it| it.argument());
        (is_named(other) || !is_named(object)).then(|| pair.map(|it| it.name.clone()))
    }

    pub(super) fn absence(&self, hit: &Hit) -> Words {
        let what = match hit.site.kind {
            SiteKind::Barrier => message!("this barrier"),
            SiteKind::Wait => message!("this wait"),
            _ => message!("this async copy"),
        };
        let message = message!(
            "in kernel `{kernel}`, only {count} of the {all} work-items of a work-group reached {what}",
            kernel = self.twin.kernel,
            count = hit.a,
            all = hit.b,
            what
        );
        let help = message!(
            "the work-item that is named did not; move the call out of the condition or the loop, \
             and do not return before it"
        );
        ("barrier-divergence", message, help)
    }

    pub(super) fn different_copy(&self) -> Words {
        let message = message!(
            "in kernel `{kernel}`, the work-items of a work-group gave different arguments to an async copy",
            kernel = self.twin.kernel
        );
        let help = message!(
            "the work-group makes one copy together, so do not use a work-item's id in it"
        );
        ("barrier-divergence", message, help)
    }

    pub(super) fn open_copy(&self) -> Words {
        let message = message!(
            "kernel `{kernel}` ended before it waited for an async copy",
            kernel = self.twin.kernel
        );
        ("unfinished-copy", message, message!("call `wait_group_events` with the copy's event"))
    }
}
