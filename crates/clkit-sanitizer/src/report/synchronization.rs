//! Words for races, and for barriers and copies that the work-group does not make together.

use clkit_host::message;
use clkit_lang::tree::Space;

use super::{Hit, Reader, Words, action_of, element_at};
use crate::twin::model::{Form, Site, SiteKind, Storage};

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
        let fence = if is_local { "CLK_LOCAL_MEM_FENCE" } else { "CLK_GLOBAL_MEM_FENCE" };
        let help = match sites.map(|site| (is_copy(site), action_of(site).writes())) {
            [(false, _), (true, _)] if is_in_one_group => {
                message!("call `wait_group_events` for the copy before this access")
            }
            _ if are_both_writes && std::ptr::eq(sites[0], sites[1]) => {
                message!("give each work-item an element of its own, or use an atomic function")
            }
            _ if is_in_one_group => {
                message!("put `barrier({fence})` between the two accesses", fence)
            }
            _ => message!(
                "a barrier does not order work-groups; write to another buffer, use atomics, or use two launches"
            ),
        };
        let message = message!(
            "kernel `{kernel}` has a data race on {what}: {how}, {order}",
            kernel,
            what,
            how,
            order
        );
        ("data-race", message, help)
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
