//! Remembers where each token was written, and which macros it came through.

use std::iter::successors;
use std::rc::Rc;

use super::lexer::Piece;
use super::text::Text;
use crate::{Excerpt, Token};

/// Where a token is spelled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Origin {
    /// An index in [`Sources::inclusions`].
    pub(super) inclusion: u32,
    pub(super) start: u32,
    pub(super) end: u32,
    /// For a token of a macro's body, 1 more than an index in [`Sources::expansions`]. Else 0.
    pub(super) expansion: u32,
}

/// One reading of a file.
#[derive(Debug)]
struct Inclusion {
    text: Rc<Text>,
    /// The first starts at line index 0. Each `#line` adds one.
    numberings: Vec<Numbering>,
}

#[derive(Debug)]
struct Numbering {
    from_index: usize,
    file: Rc<str>,
    line: usize,
}

/// One use of a macro.
#[derive(Debug)]
struct Expansion {
    name: Rc<str>,
    /// The name, with the arguments if they are in the same place.
    call: Origin,
    /// The use, outside all macros, that led to this one.
    outermost: Origin,
}

/// Everything that an [`Origin`] refers to.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    inclusions: Vec<Inclusion>,
    expansions: Vec<Expansion>,
}

impl Sources {
    pub(super) fn add_inclusion(&mut self, file: Rc<str>, text: Rc<Text>) -> u32 {
        let numberings = vec![Numbering { from_index: 0, file, line: 1 }];
        self.inclusions.push(Inclusion { text, numberings });
        self.inclusions.len() as u32 - 1
    }

    /// Records a use of the macro `name` that ends at `last`, for [`Origin::expansion`].
    pub(super) fn add_expansion(&mut self, name: &Piece, last: Origin) -> u32 {
        let call = joined(name.origin, last);
        let outermost = joined(self.outermost(name.origin), self.outermost(last));
        self.expansions.push(Expansion { name: name.text.clone(), call, outermost });
        self.expansions.len() as u32
    }

    /// Applies a `#line` whose last token is at `after`.
    pub(super) fn renumber(&mut self, after: Origin, line: usize, file: Option<Rc<str>>) {
        let file = file.unwrap_or_else(|| self.file_and_line(after).0.clone());
        let inclusion = &mut self.inclusions[after.inclusion as usize];
        let from_index = inclusion.text.line_index(after.end) + 1;
        inclusion.numberings.push(Numbering { from_index, file, line });
    }

    fn expansion(&self, origin: Origin) -> Option<&Expansion> {
        origin.expansion.checked_sub(1).map(|index| &self.expansions[index as usize])
    }

    /// The place outside all macro bodies that a token comes from.
    pub(super) fn outermost(&self, origin: Origin) -> Origin {
        self.expansion(origin).map_or(origin, |it| it.outermost)
    }

    pub(super) fn file_and_line(&self, origin: Origin) -> (&Rc<str>, usize) {
        let Inclusion { text, numberings } = &self.inclusions[origin.inclusion as usize];
        let index = text.line_index(origin.start);
        let numbering = &numberings[numberings.partition_point(|it| it.from_index <= index) - 1];
        (&numbering.file, numbering.line + (index - numbering.from_index))
    }

    pub(super) fn spelled_at(&self, origin: Origin) -> Excerpt {
        let (file, line) = self.file_and_line(origin);
        let text = &self.inclusions[origin.inclusion as usize].text;
        let (text, part) = text.line_with(origin.start..origin.end);
        Excerpt { file: file.to_string(), line, text: text.into(), part }
    }

    pub(crate) fn excerpt(&self, tokens: &[Token]) -> Excerpt {
        let whole = tokens.iter().map(|token| self.outermost(token.origin)).reduce(joined);
        whole.map(|origin| self.spelled_at(origin)).unwrap_or_default()
    }

    /// The line before the one that [`Self::excerpt`] gives for a token.
    pub(crate) fn line_above(&self, origin: Origin) -> Option<&str> {
        let origin = self.outermost(origin);
        self.inclusions[origin.inclusion as usize].text.line_above(origin.start)
    }

    pub(crate) fn macro_chain(&self, origin: Origin) -> Vec<(Rc<str>, Excerpt)> {
        successors(Some(origin), |&origin| Some(self.expansion(origin)?.call))
            .filter_map(|it| Some((self.expansion(it)?.name.clone(), self.spelled_at(it))))
            .collect()
    }
}

/// The smallest place that has both, or `first` if they are not in one text.
pub(super) fn joined(first: Origin, other: Origin) -> Origin {
    if (first.inclusion, first.expansion) != (other.inclusion, other.expansion) {
        return first;
    }
    Origin { start: first.start.min(other.start), end: first.end.max(other.end), ..first }
}
