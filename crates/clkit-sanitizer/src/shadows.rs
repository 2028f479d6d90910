//! Lays out the shadow memory of one launch.

use std::ops::Range;

use clkit_host::message;
use clkit_lang::tree::Space;

use crate::twin::model::Storage;
use crate::twin::{Twin, Variant, runtime};
use crate::{Argument, Check, Gap, Handle, Launch, Limits};

/// The bytes in a word of the shadow or of the report.
pub(crate) const WORD: u64 = 8;

/// A twin for a larger work-group is built for that size, so that its registers do not rule it out.
pub const SMALL_GROUP: u64 = 256;

/// Where the shadows of a launch are. All positions and lengths count words.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(crate) variant: Variant,
    /// The start of each argument's cells, in the global or the local shadow.
    cells: Vec<u64>,
    /// The length of one work-group's local shadow.
    pub(crate) local_words: u64,
    local_start: u64,
    handovers_start: u64,
    pub(crate) global_words: u64,
}

/// The memory that an argument covers, by its owner and its bytes there.
fn extent(argument: &Argument) -> Option<(Handle, Range<u64>)> {
    match argument {
        Argument::Buffer(it) => Some((it.root, it.origin..it.origin + it.size)),
        Argument::Image(it) => Some((it.handle, 0..it.pixels * runtime::PIXEL_SIZE)),
        _ => None,
    }
}

/// For each argument, the first one that it overlaps, perhaps through others.
fn aliases(arguments: &[Argument]) -> Vec<usize> {
    let mut aliases = Vec::from_iter(0..arguments.len());
    let extents = arguments.iter().enumerate().filter_map(|(at, it)| Some((at, extent(it)?)));
    for (later, (owner, bytes)) in extents.clone() {
        for (earlier, (other_owner, other)) in extents.clone().take_while(|it| it.0 < later) {
            if owner == other_owner && bytes.start < other.end && other.start < bytes.end {
                let (kept, merged) =
                    (aliases[earlier].min(aliases[later]), aliases[earlier].max(aliases[later]));
                aliases.iter_mut().filter(|it| **it == merged).for_each(|it| *it = kept);
            }
        }
    }
    aliases
}

impl Layout {
    /// The layouts that the device may have room for, from the one that checks the most.
    pub(crate) fn candidates(twin: &Twin, launch: &Launch, limits: Limits) -> Vec<Self> {
        let local = &launch.range.local;
        let group_size = (local.iter().product::<u64>() > SMALL_GROUP)
            .then(|| [0, 1, 2].map(|axis| local.get(axis).copied().unwrap_or(1)));
        let aliases = aliases(launch.arguments);
        let layout = |has_global_shadow, local_shadow| {
            let aliases = aliases.clone();
            Self::new(
                twin,
                launch,
                Variant { aliases, has_global_shadow, local_shadow, group_size },
            )
        };
        let local_words = layout(false, Some(Space::Local)).local_words;
        let spaces = match local_words {
            0 => vec![None],
            _ if local_words * WORD + own_local_memory(twin, launch) <= limits.local_memory => {
                vec![Some(Space::Local)]
            }
            // Without a local size, the number of work-groups is not known.
            _ if local.is_empty() => vec![None],
            _ => vec![Some(Space::Global), None],
        };
        let layouts = spaces.into_iter().flat_map(|it| [layout(true, it), layout(false, it)]);
        layouts.filter(|it| it.global_words <= limits.largest_buffer / WORD).collect()
    }

    fn new(twin: &Twin, launch: &Launch, variant: Variant) -> Self {
        let tracking = twin.tracking(&variant);
        let tracked = || twin.model.objects.iter().zip(&tracking);
        // The twin has the variables' shadows at fixed places, before those of the arguments.
        let mut local_words =
            tracked().filter_map(|(it, kept)| Some(kept.words_for(it.size()?))).sum();
        let (mut cells, mut global_words) = (vec![0; launch.arguments.len()], 0);
        for (position, kept) in tracked().filter_map(|(it, kept)| Some((it.argument()?, kept))) {
            if let Argument::Local(size) = launch.arguments[position] {
                cells[position] = local_words;
                local_words += kept.words_for(size);
            }
            let sharing = (position..cells.len()).filter(|&it| variant.aliases[it] == position);
            let sharing = Vec::from_iter(
                sharing.filter_map(|it| Some((it, extent(&launch.arguments[it])?.1))),
            );
            let start = sharing.iter().map(|(_, bytes)| bytes.start).min().unwrap_or(0);
            let end = sharing.iter().map(|(_, bytes)| bytes.end).max().unwrap_or(0);
            for (other, bytes) in sharing {
                cells[other] = global_words + kept.words_for(bytes.start - start);
            }
            global_words += kept.words_for(end - start);
        }

        let crate::Range { global, local, .. } = launch.range;
        let side = |axis| local.get(axis).copied().unwrap_or(1).max(1);
        let groups: u64 =
            global.iter().enumerate().map(|(axis, it)| it.div_ceil(side(axis))).product();
        let local_start = global_words;
        if variant.local_shadow == Some(Space::Global) {
            global_words = global_words.saturating_add(groups.saturating_mul(local_words));
        }
        let handovers_start = global_words;
        if twin.has_handovers(&variant) {
            // A row has two 32-bit numbers, and one more for each work-item.
            let numbers = groups * (2 + local.iter().product::<u64>());
            global_words = global_words.saturating_add(numbers.div_ceil(2));
        }
        Self { variant, cells, local_words, local_start, handovers_start, global_words }
    }

    /// The checks that this layout drops.
    pub(crate) fn gaps(&self, twin: &Twin, launch: &Launch) -> Vec<Gap> {
        let megabytes = |words: u64| words.saturating_mul(WORD).div_ceil(1 << 20);
        let mut gaps = Vec::new();
        let with = |has_global_shadow, local_shadow| {
            Self::new(
                twin,
                launch,
                Variant { has_global_shadow, local_shadow, ..self.variant.clone() },
            )
        };
        if !self.variant.has_global_shadow
            && let needed @ 1.. = with(true, None).global_words
        {
            let reason = message!(
                "there is no room for {size} MiB of shadow memory, so buffers and images were left out",
                size = megabytes(needed)
            );
            gaps.push(Gap { check: Check::Races, reason });
        }
        if self.variant.local_shadow.is_none() && with(false, Some(Space::Local)).local_words > 0 {
            let reason =
                message!("there is no room for the shadow of local memory, so that was left out");
            gaps.extend(
                [Check::Races, Check::Uninit].map(|check| Gap { check, reason: reason.clone() }),
            );
        }
        gaps.retain(|gap| twin.checks.contains(&gap.check));
        gaps
    }

    /// The report as the twin must find it.
    pub(crate) fn empty_report(&self, twin: &Twin, launch: &Launch) -> Vec<u8> {
        let mut words = vec![0; runtime::ARGUMENTS as usize];
        words[runtime::LOCAL_WORDS as usize] = self.local_words;
        words[runtime::LOCAL_START as usize] = self.local_start;
        words[runtime::HANDOVERS_START as usize] = self.handovers_start;
        let checks_flags = twin.checks.contains(&Check::Bounds);
        for (argument, &cells) in launch.arguments.iter().zip(&self.cells) {
            let given: [u64; runtime::ARGUMENT_WORDS as usize] = match *argument {
                Argument::Buffer(it) => {
                    let size_if =
                        |is_allowed: bool| if is_allowed || !checks_flags { it.size } else { 0 };
                    [size_if(it.is_readable), size_if(it.is_writable), cells, it.origin]
                }
                Argument::Local(size) => [size, size, cells, 0],
                Argument::Image(_) => [0, 0, cells, 0],
                Argument::Sampler { is_safe, is_normalized, .. } => {
                    let flags = [(!is_safe, runtime::UNSAFE), (is_normalized, runtime::NORMALIZED)];
                    [flags.iter().filter(|it| it.0).map(|it| it.1).sum(), 0, 0, 0]
                }
                Argument::Bytes(_) | Argument::Null => [0; 4],
            };
            words.extend(given);
        }
        words.into_iter().flat_map(u64::to_le_bytes).collect()
    }
}

/// The local memory that the kernel itself uses, with room for alignment.
fn own_local_memory(twin: &Twin, launch: &Launch) -> u64 {
    const LARGEST_ALIGNMENT: u64 = 128;
    let objects = twin.model.objects.iter().filter(|it| it.space == Space::Local);
    let sizes = objects.map(|object| match object.storage {
        Storage::Argument(position) => match launch.arguments[position] {
            Argument::Local(size) => size,
            _ => 0,
        },
        _ => object.size().unwrap_or(0),
    });
    sizes.map(|size| size.next_multiple_of(LARGEST_ALIGNMENT)).sum::<u64>() + 2 * LARGEST_ALIGNMENT
}
