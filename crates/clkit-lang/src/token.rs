//! The tokens that the preprocessor gives to the parser.

use std::ops::Range;
use std::rc::Rc;

use crate::preprocess::{Language, Origin, Sources};

/// The kinds of [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    /// An integer or a floating-point literal.
    Number,
    /// A character literal, with its quotes.
    Character,
    /// A string literal, with its quotes.
    String,
    /// An operator or a separator. Digraphs have their usual spelling.
    Punctuation,
    /// A whole line that the driver must see, from its `#`: a `#pragma`, or an `#undef`.
    Directive,
}

/// One token after preprocessing.
#[derive(Clone, Debug)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// How it is spelled.
    pub text: Rc<str>,
    pub(crate) origin: Origin,
}

/// Some neighbours in [`Tokens::list`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The index of the first token.
    pub start: u32,
    /// The index after the last token.
    pub end: u32,
}

impl Span {
    /// The span of one token.
    pub fn at(index: u32) -> Self {
        Self { start: index, end: index + 1 }
    }

    /// The indices of the tokens.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A preprocessed text.
#[derive(Debug)]
pub struct Tokens {
    /// The tokens, in order.
    pub list: Vec<Token>,
    /// The dialect that the driver reads them in.
    pub language: Language,
    pub(crate) sources: Sources,
}

/// A part of a line, as the user wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// The file's name, after any `#line`.
    pub file: String,
    /// The line, from 1, after any `#line`.
    pub line: usize,
    /// The text of the whole line.
    pub text: String,
    /// The part's bytes in `text`.
    pub part: Range<usize>,
}

impl Tokens {
    /// Where the user wrote `span`. For a token from a macro's body, that is the use of the macro.
    ///
    /// An empty span shows the token after it. A span after the end shows the last token.
    pub fn excerpt(&self, span: Span) -> Excerpt {
        let start = span.range().start.min(self.list.len().saturating_sub(1));
        let end = span.range().end.max(start + 1).min(self.list.len());
        self.sources.excerpt(&self.list[start..end])
    }

    /// The macros whose bodies made the token at `index`, from the innermost. Each has its name, and
    /// the place in its definition.
    pub fn macro_chain(&self, index: u32) -> Vec<(Rc<str>, Excerpt)> {
        self.sources.macro_chain(self.list[index as usize].origin)
    }
}
