//! Reads `stages.txt`, which has the parts that kernels are made of.
//!
//! A stage is a title, its helpers, and a block that changes `acc`. It has no mistake, and it can run
//! again at once. Its text has these marks:
//!
//! | Mark | Meaning |
//! |---|---|
//! | `` `a ~ b` `` | One of these, by chance |
//! | `` `@race1 a ~ b` `` | `a`, or `b` to plant the bug `race1` |
//! | `// race1` | A line that the findings of `race1` must name |
//! | `#` | The number of the stage, which gives it memory of its own |
//! | `$T` | The type of the elements of `tile#` |

use fastrand::Rng;

/// One stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Template(&'static str);

/// A mistake that a stage can have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bug {
    pub(crate) template: Template,
    pub(crate) name: &'static str,
}

impl Template {
    pub(super) fn all() -> Vec<Self> {
        include_str!("stages.txt").split("\n\n").map(Self).collect()
    }

    pub(crate) fn title(self) -> &'static str {
        self.0.lines().next().unwrap().trim_start_matches("// ")
    }

    pub(super) fn bugs(self) -> impl Iterator<Item = Bug> {
        let names = self.0.split("`@").skip(1).map(|rest| rest.split(' ').next().unwrap());
        names.map(move |name| Bug { template: self, name })
    }

    /// The helpers and the block. The lines that `bug` must be found at end in its id.
    pub(super) fn fill(self, bug: Option<Bug>, random: &mut Rng) -> (String, String) {
        let bug = bug.filter(|it| it.template == self);
        let mut text = String::new();
        for line in self.0.lines() {
            let (code, names) = line.split_once(" // ").unwrap_or((line, ""));
            for (position, part) in code.split('`').enumerate() {
                text += match part.strip_prefix('@').and_then(|it| it.split_once(' ')) {
                    Some((name, forms)) => {
                        let (right, wrong) = forms.split_once(" ~ ").unwrap();
                        if bug.is_some_and(|it| it.name == name) { wrong } else { right }
                    }
                    None if position % 2 == 0 => part,
                    None => random.choice(Vec::from_iter(part.split(" ~ "))).unwrap(),
                };
            }
            let named = bug.filter(|bug| names.split(' ').any(|it| it == bug.name));
            text += &named.map_or("\n".into(), |bug| format!(" // {}\n", bug.id()));
        }
        let (helpers, block) = text.split_at(text.find("\n{\n").unwrap() + 1);
        (helpers.into(), block.into())
    }
}

impl Bug {
    /// The id of its finding.
    pub(crate) fn id(self) -> &'static str {
        match self.name.trim_end_matches(char::is_numeric) {
            "bounds" => "out-of-bounds",
            "race" => "data-race",
            "unset" => "uninitialized-read",
            "divergence" => "barrier-divergence",
            name => panic!("no bug is called `{name}`"),
        }
    }
}
