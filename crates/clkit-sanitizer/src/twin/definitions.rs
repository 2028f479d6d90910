//! Defines the macros that the rewritten text and the runtime use.

use std::fmt::Write;

use clkit_lang::tree::Space;

use super::model::{Action, Form, Memory, Object, ObjectId, Storage, Stored};
use super::tracking::space_flags;
use super::{Hidden, Tracking, Twin, Variant, runtime};
use crate::Check;

pub(super) struct Definitions<'a> {
    twin: &'a Twin,
    variant: &'a Variant,
    tracking: Vec<Tracking>,
}

/// The text of some `#define`s.
#[derive(Default)]
struct Macros(String);

impl Macros {
    fn define(&mut self, name: impl std::fmt::Display, value: impl std::fmt::Display) {
        _ = writeln!(self.0, "#define {name} {value}");
    }
}

impl<'a> Definitions<'a> {
    pub(super) fn new(twin: &'a Twin, variant: &'a Variant) -> Self {
        Self { twin, variant, tracking: twin.tracking(variant) }
    }

    /// All that comes before the rewritten text of a unit.
    pub(super) fn for_unit(&self, unit: usize) -> String {
        let mut macros = Macros::default();
        self.settings(unit, &mut macros);
        macros.0 += runtime::CODE;
        self.entry(&mut macros);
        self.objects(&mut macros);
        for (index, site) in self.twin.model.sites.iter().enumerate() {
            if let Some(memory) = site.memory().filter(|_| site.unit == unit) {
                self.site(index, memory, &mut macros);
            }
        }
        macros.0
    }

    fn checks(&self, check: Check) -> bool {
        self.twin.checks.contains(&check)
    }

    fn settings(&self, unit: usize, macros: &mut Macros) {
        let Self { twin, variant, .. } = self;
        let features = &twin.model.features;
        let language = twin.program.units[unit].tokens.language;
        let is_in_global = variant.local_shadow == Some(Space::Global);
        let switches = [
            ("CHECKS_BOUNDS", self.checks(Check::Bounds)),
            ("CHECKS_RACES", self.checks(Check::Races)),
            ("CHECKS_UNINIT", self.checks(Check::Uninit)),
            ("CHECKS_BARRIERS", self.checks(Check::Barriers)),
            ("CHECKS_WITHIN_GROUPS", !features.has_sub_group_barriers),
            ("IS_MASKED", features.is_masked),
            ("HAS_FENCES", features.has_fences),
            ("HAS_COPIES", features.has_copies),
            ("HAS_HANDOVERS", twin.has_handovers(variant)),
            ("HAS_GENERIC_SPACE", language.has_generic_space),
            ("LOCAL_SHADOW_IS_GLOBAL", is_in_global),
        ];
        let numbers = [
            ("LISTED", twin.objects().filter(|(_, usage)| usage.is_listed).count() as u64),
            ("UNLISTED_SPACES", twin.usages.unlisted_spaces.iter().copied().map(space_flags).sum()),
            ("HASH_BITS", twin.hash_bits().into()),
            ("SHARED_SITE_MASK", (1 << (runtime::SITE_AND_HASH_BITS - twin.hash_bits())) - 1),
        ];
        let switches = switches.map(|(name, is_on)| (name, u64::from(is_on)));
        for (name, value) in runtime::CONSTANTS.iter().chain(&switches).chain(&numbers) {
            macros.define(format_args!("CLKIT_{name}"), format_args!("{value}u"));
        }
        macros.define("CLKIT_LOCAL_SHADOW_SPACE", if is_in_global { "global" } else { "local" });
    }

    /// The kernel's attributes, its hidden parameters, and its first statements.
    fn entry(&self, macros: &mut Macros) {
        let Self { twin, variant, .. } = self;
        let parameter = |hidden| match hidden {
            Hidden::Report => "global ulong *clkit_report_words".into(),
            Hidden::GlobalShadow => "global ulong *clkit_shadow".into(),
            Hidden::LocalShadow => "local ulong *clkit_local_shadow".into(),
            Hidden::Written(position) => format!("global uchar *clkit_written{position}"),
        };
        let parameters = Vec::from_iter(twin.hidden(variant).into_iter().map(parameter));
        macros.define("CLKIT_HIDDEN_PARAMETERS", parameters.join(", "));
        let size = variant.group_size.map(|[width, height, depth]| {
            format!("__attribute__((reqd_work_group_size({width}, {height}, {depth})))")
        });
        macros.define("CLKIT_GROUP_SIZE_ATTRIBUTE", size.unwrap_or_default());

        let mut start = vec![
            "clkit_state clkit_own = {0}",
            "private clkit_state *clkit = &clkit_own",
            "clkit_start(clkit, clkit_report_words)",
            "clkit->shadow = clkit_shadow",
        ];
        if twin.has_handovers(variant) {
            start.push("clkit_find_handovers(clkit)");
        }
        match variant.local_shadow {
            Some(Space::Local) => start.push("clkit_clear_local_shadow(clkit, clkit_local_shadow)"),
            Some(_) => start.push("clkit_find_local_shadow(clkit)"),
            None => {}
        }
        let features = &twin.model.features;
        if features.is_masked || (features.has_copies && self.checks(Check::Barriers)) {
            start.extend(["local uint clkit_votes[3]", "clkit_clear_votes(clkit, clkit_votes)"]);
        }
        macros.define("CLKIT_START", start.join("; "));
    }

    fn objects(&self, macros: &mut Macros) {
        let hidden = self.twin.hidden(self.variant);
        let (mut listed, mut local_words) = (0, 0);
        for (index, (object, usage)) in self.twin.objects().enumerate() {
            let (number, tracking) = (ObjectId(index).number(), self.tracking[index]);
            let flags = tracking.flags;
            let (mut marks, mut fill) = (String::new(), "((void)0)".into());
            let made = match object.storage {
                Storage::Argument(position) | Storage::Image(position) => {
                    let written = match hidden.contains(&Hidden::Written(position)) {
                        true => format!("clkit_written{position}"),
                        false => "0".into(),
                    };
                    format!("clkit_argument(clkit, {number}, {flags}, at, {position}, {written})")
                }
                Storage::Variable { size: None, .. } => {
                    format!("clkit_variable({number}, {flags}, 0, ULONG_MAX, 0, 0)")
                }
                Storage::Variable { size: Some(size), .. } => {
                    let mut set = "0".into();
                    if tracking.has(runtime::STARTS_UNSET) {
                        set = format!("clkit_set{index}");
                        let count = tracking.cells_in(size).max(1);
                        marks = format!("uchar {set}[{count}] = {{0}};");
                        fill = format!("clkit_fill({set}, {count}, mark)");
                    }
                    let cells = local_words;
                    local_words += tracking.words_for(size);
                    format!("clkit_variable({number}, {flags}, at, {size}, {cells}, {set})")
                }
            };
            macros.define(format_args!("clkit_object{index}(at)"), made);
            macros.define(format_args!("clkit_declare{index}"), marks);
            macros.define(format_args!("clkit_fill{index}(mark)"), fill);
            let listing = usage.is_listed.then(|| format!("clkit->listed[{listed}] = object;"));
            macros.define(format_args!("clkit_list{index}(object)"), listing.unwrap_or_default());
            listed += usize::from(usage.is_listed);
        }
    }

    fn site(&self, index: usize, memory: &Memory, macros: &mut Macros) {
        let Memory { action, address, size, alignment, .. } = memory;
        let shared = self.twin.shared_sites.binary_search(&index).unwrap_or(0);
        let site = format!("{}u", index | shared << runtime::SITE_BITS);
        let mut object = memory.object.clone();
        if self.twin.usages.of_sites[index].may_be_unknown {
            let spaces = space_flags(memory.space);
            object = format!("clkit_find(clkit, {object}, {spaces}, {address}, {size})");
        }
        let [reads, writes] = [action.reads(), action.writes()].map(u8::from);
        match memory.form {
            Form::Copy => {
                let end = format!("clkit_end({site}, {object}, {address}, step_in_bytes)");
                return macros.define(format_args!("clkit_end{index}(step_in_bytes)"), end);
            }
            Form::Pointer => macros.define(
                format_args!("clkit_inside{index}"),
                format_args!(
                    "clkit_inside(clkit, {site}, {object}, {address}, {size}, {alignment}, {reads}, {writes})"
                ),
            ),
            Form::Named | Form::Pixel => {}
        }
        let steps = Steps { definitions: self, index, memory, site, object };
        if *action != Action::Write {
            macros.define(format_args!("clkit_read{index}"), steps.read());
        }
        if let Some(value) = &memory.value {
            macros.define(format_args!("clkit_write{index}"), steps.write(value));
        }
    }
}

/// The calls that keep the shadows of one site up to date.
struct Steps<'a> {
    definitions: &'a Definitions<'a>,
    index: usize,
    memory: &'a Memory,
    /// Code for the site's number, and for its object.
    site: String,
    object: String,
}

impl Steps<'_> {
    fn may_access(&self, is_wanted: impl Fn(&Object, Tracking) -> bool) -> bool {
        let Definitions { twin, tracking, .. } = self.definitions;
        let mut targets = twin.usages.of_sites[self.index].objects.iter();
        targets.any(|id| is_wanted(&twin.model.objects[id.0], tracking[id.0]))
    }

    fn may_have(&self, flag: u64) -> bool {
        self.may_access(|_, tracking| tracking.has(flag))
    }

    fn may_have_marks(&self) -> bool {
        self.definitions.checks(Check::Uninit) && self.may_access(|it, _| it.buffer().is_some())
    }

    /// Whether the read is part of a plain copy to a place that keeps the value's mark, or drops the value.
    fn is_copy(&self) -> bool {
        let Definitions { twin, tracking, .. } = self.definitions;
        let keeps_mark = |&ObjectId(id): &ObjectId| {
            let (tracking, usage) = (tracking[id], twin.usages.of_objects[id]);
            tracking.has(runtime::STARTS_UNSET)
                || (tracking.has(runtime::LOCAL) && tracking.has(runtime::HAS_SHADOW))
                || !(usage.is_accessed || usage.is_hidden)
        };
        let targets =
            twin.model.plain_copies.get(&self.index).map(|it| twin.model.flows.targets(it));
        targets.is_some_and(|it| !it.may_be_unknown && it.objects.iter().all(keeps_mark))
    }

    /// Each part's object, address and size, as arguments of a call.
    fn parts(&self) -> impl Iterator<Item = String> {
        let (object, address) = (&self.object, &self.memory.address);
        let parts = self.memory.parts.iter();
        parts.map(move |part| format!("{object}, {address} + {}, {}", part.offset, part.size))
    }

    /// Code for a read or an atomic. It is false if the kernel must not use the value.
    fn read(&self) -> String {
        let (Self { site, object, .. }, action) = (self, self.memory.action);
        let kind = action.kind_as_reader().unwrap_or(runtime::READ);
        let is_atomic = matches!(action, Action::Atomic { .. });
        let (reads, writes) = (action.reads(), is_atomic && action.writes());
        let is_copy = self.is_copy();
        let first = if is_atomic { format!("clkit_release(clkit, {object})") } else { "1".into() };
        let (mut steps, mut conditions) = (Vec::new(), vec![first]);
        // A value passes if any part of it is written, so scattered components count as their vector.
        let Memory { address, size, parts, .. } = self.memory;
        let whole = match parts.len() {
            1 => self.parts().collect(),
            _ => format!("{object}, {address}, {size}"),
        };
        if self.may_have_marks() {
            steps.extend(
                reads.then(|| format!("clkit_check_written(clkit, {site}, {whole}, {is_copy})")),
            );
            steps.extend(writes.then(|| format!("clkit_mark_written({whole})")));
        }
        if self.may_have(runtime::HAS_SHADOW) {
            let read = |part| format!("clkit_shadow_read(clkit, {site}, {part}, {kind}, {writes})");
            let marks = self
                .parts()
                .map(read)
                .reduce(|all, mark| format!("clkit_best_mark({all}, {mark})"));
            steps.extend(marks.map(|mark| match reads {
                true => format!(
                    "clkit_check_mark(clkit, {site}, {object}, {address}, {mark}, {is_copy})"
                ),
                false => mark,
            }));
        }
        if self.may_have(runtime::STARTS_UNSET) {
            let is_one_piece = parts.len() == 1;
            conditions
                .push(format!("clkit_is_set(clkit, {site}, {whole}, {is_copy}, {is_one_piece})"));
        }
        steps.extend(action.acquires().then(|| format!("clkit_acquire(clkit, {object})")));
        steps.push(conditions.join(" && "));
        format!("({})", steps.join(", "))
    }

    /// Code for a plain write. It is true.
    fn write(&self, Stored { name, size, scale, mark }: &Stored) -> String {
        let (mut steps, mut used) = (Vec::new(), 0);
        let plain_mark = format!("CLKIT_WITHOUT_HOLES({mark})");
        let mark = if self.memory.parts.len() == 1 { mark } else { &plain_mark };
        for (part, bytes) in self.parts().zip(self.memory.parts.iter().map(|it| it.size)) {
            if self.may_have(runtime::STARTS_UNSET) {
                steps.push(format!("clkit_set({part}, {mark})"));
            }
            if self.may_have_marks() {
                steps.push(format!("clkit_mark_written({part})"));
            }
            if self.may_have(runtime::HAS_SHADOW) {
                let (site, rest) = (&self.site, size.saturating_sub(used));
                let value = format!("(private const uchar *)&{name} + {used}, {rest}, {scale}");
                steps.push(format!(
                    "clkit_shadow_write(clkit, {site}, {part}, {value}, {plain_mark})"
                ));
            }
            used += bytes;
        }
        steps.push("1".into());
        format!("({})", steps.join(", "))
    }
}
