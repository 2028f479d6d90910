//! Comments that silence a lint.

use super::Lint;
use crate::Tokens;

impl Lint {
    /// The text of a comment that silences this lint.
    pub fn silencer(&self) -> String {
        format!("// {START}{})", self.kind.id())
    }

    /// Whether a comment allows it: on its line, alone on the line above, or on the line of a macro
    /// that it comes from.
    pub fn is_silenced(&self, tokens: &Tokens) -> bool {
        let above = tokens.sources.line_above(tokens.list[self.span.start as usize].origin);
        let above = above.filter(|it| ["//", "/*"].iter().any(|&s| it.trim_start().starts_with(s)));
        let macros = tokens.macro_chain(self.span.start).into_iter().map(|(_, place)| place);
        let lines = macros.chain([tokens.excerpt(self.span)]).map(|place| place.text);
        lines.chain(above.map(String::from)).any(|line| allows(&line, self.kind.id()))
    }
}

const START: &str = "clkit: allow(";

fn allows(line: &str, id: &str) -> bool {
    let lists = line.split(START).skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    lists.flat_map(|list| list.split(',')).any(|it| it.trim() == id)
}
