//! Makes a kernel from a seed, with or without one planted bug.
//!
//! The kernel is a few stages, each inside random loops, conditions and functions. In it, `i` counts
//! the `N` work-items, `l` counts the `L` work-items of a work-group, and `g` counts the work-groups.
//! The first work-group may skip a stage. The others run all stages, so a bug always shows.

mod template;

use std::collections::BTreeSet;
use std::fmt::Write;

use clkit_sanitizer::Range;
use fastrand::Rng;
pub(crate) use template::Bug;
use template::Template;

pub(crate) const KERNEL: &str = "generated";

/// The code before and after a block. Those that test `in` are uniform, but only a run can show it.
const SURROUNDINGS: &[(&str, &str)] = &[
    ("for (int round = 0; round < 2; round++) {", "}"),
    ("for (uint round = 0; round < in[1 + g % 2]; round++) {", "}"),
    ("for (int round = 0; round < 3; round++) { if (round == 1) continue;", "}"),
    ("for (int round = 0; ; round++) {", "if (in[round] == 1) break; }"),
    ("{ int rounds = n / N + 1; do {", "} while (--rounds); }"),
    ("if (n > 0) {", "}"),
    ("if (g > 0) {", "} else acc += 3;"),
    ("if (in[i] < L) acc *= 5; else {", "}"),
];

/// A kernel and its launch.
pub(crate) struct Case {
    pub(crate) seed: u64,
    pub(crate) text: String,
    pub(crate) range: Range,
    pub(crate) bug: Option<Bug>,
}

/// Seeds take these in turn.
pub(crate) fn bugs() -> Vec<Bug> {
    Template::all().into_iter().flat_map(Template::bugs).collect()
}

impl Case {
    /// The correct kernel of this seed, and the same kernel with its bug.
    pub(crate) fn pair(seed: u64) -> [Self; 2] {
        let bugs = bugs();
        let bug = bugs[seed as usize % bugs.len()];
        [None, Some(bug)].map(|planted| Self::new(seed, bug.template, planted))
    }

    fn new(seed: u64, needed: Template, bug: Option<Bug>) -> Self {
        let random = &mut Rng::with_seed(seed);
        let range = random_range(random);
        let mut templates = Template::all();
        templates.retain(|&it| it != needed);
        random.shuffle(&mut templates);
        templates.truncate(random.usize(1..=2));
        templates.insert(random.usize(..=templates.len()), needed);

        let mut parts = Parts::default();
        for (number, template) in templates.into_iter().enumerate() {
            let (helpers, block) = template.fill(bug, random);
            parts.add(number, &helpers, block, random);
        }
        Self { seed, text: parts.join(&range, random), range, bug }
    }

    /// The lines that the findings must name.
    pub(crate) fn lines(&self) -> BTreeSet<usize> {
        let is_marked = |line: &str| self.bug.is_some_and(|bug| line.ends_with(bug.id()));
        (1..).zip(self.text.lines()).filter(|it| is_marked(it.1)).map(|it| it.0).collect()
    }
}

fn random_range(random: &mut Rng) -> Range {
    // With 12 work-items, llvmpipe itself drops the last 4 from a loop with a barrier and a `break`.
    const GROUPS: &[&[u64]] = &[
        &[4],
        &[24],
        &[64],
        &[128],
        &[4, 4],
        &[4, 6],
        &[16, 8],
        &[2, 2, 2],
        &[8, 1, 3],
        &[8, 4, 2],
    ];
    let local = random.choice(GROUPS).unwrap().to_vec();
    let mut global = Vec::from_iter(local.iter().map(|side| side * random.u64(1..=2)));
    // A race between work-groups needs two, besides the first.
    global[random.usize(..local.len())] *= 3;
    let has_offset = random.bool();
    let offset = local.iter().filter(|_| has_offset).map(|_| random.u64(..100)).collect();
    Range { offset, global, local }
}

/// The text of a kernel so far.
#[derive(Default)]
struct Parts {
    helpers: String,
    parameters: String,
    variables: String,
    body: String,
}

impl Parts {
    fn add(&mut self, number: usize, helpers: &str, mut block: String, random: &mut Rng) {
        let (mut parameters, mut arguments) = (String::new(), String::new());
        let mut element = random.choice(["uchar", "ushort", "uint", "ulong"]).unwrap();
        let mut part = Self { helpers: helpers.into(), ..Self::default() };
        let memories = [
            ("tile#", "local $T"),
            ("counts#", "local uint"),
            ("other#", "global uint"),
            ("blank#", "global uint"),
        ];
        for (name, ty) in memories.into_iter().filter(|it| block.contains(it.0)) {
            let parameter = format!(", {ty} *{name}");
            if name == "tile#" && random.u8(..3) == 0 {
                element = "uint";
                part.parameters += &parameter;
            } else if ty.starts_with("local") {
                writeln!(part.variables, "{ty} {name}[L];").unwrap();
            } else {
                part.parameters += &parameter;
            }
            parameters += &parameter;
            write!(arguments, ", {name}").unwrap();
        }

        for depth in 0..random.usize(..=2) {
            if random.u8(..3) > 0 {
                let (before, after) = random.choice(SURROUNDINGS).unwrap();
                block = format!("{before}\n{block}{after}\n");
                continue;
            }
            let head = format!("uint stage#_{depth}(uint acc, int i, int l, int g, {COMMON}");
            let exit = random.choice(["", "if (g == 0) return 1;\n"]).unwrap();
            writeln!(part.helpers, "{head}{parameters}) {{\n{exit}{block}return acc;\n}}").unwrap();
            block = format!("acc = stage#_{depth}(acc, i, l, g, in, table, n{arguments});\n");
        }

        let filled = |text: &str| text.replace('#', &number.to_string()).replace("$T", element);
        self.helpers += &filled(&part.helpers);
        self.parameters += &filled(&part.parameters);
        self.variables += &filled(&part.variables);
        self.body += &filled(&block);
    }

    fn join(self, range: &Range, random: &mut Rng) -> String {
        let Self { helpers, parameters, variables, body } = self;
        let [items, group] = [&range.global, &range.local].map(|it| it.iter().product::<u64>());
        let flat = |id: &str, size: &str| {
            let axes = (0..range.global.len()).rev().map(|axis| axis.to_string());
            axes.fold("0".to_owned(), |outer, axis| {
                format!("({outer}) * {size}({axis}) + {}", id.replace('#', &axis))
            })
        };
        let local_ids =
            ["get_local_id(#)", "(get_global_id(#) - get_global_offset(#)) % get_local_size(#)"];
        let l = flat(random.choice(local_ids).unwrap(), "get_local_size");
        let g = flat("get_group_id(#)", "get_num_groups");
        let exits = ["", "", "if (g == 0) return;\n", "if (i >= n) return;\n"];
        let exit = random.choice(exits).unwrap();
        format!(
            "#define N {items}
#define L {group}
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE
{helpers}kernel void {KERNEL}(global uint *out, {COMMON}{parameters}) {{
{variables}int l = {l};
int g = {g};
int i = g * L + l;
uint acc = in[i];
{exit}{body}if (l == 2) return;
out[i] = acc;
}}
"
        )
    }
}

/// The parameters that each stage can use.
const COMMON: &str = "global const uint *in, constant uint *table, int n";
