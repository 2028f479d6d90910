//! `#pragma pack`.

use crate::{Token, TokenKind};

/// The largest alignment that a member may have. `None` after a pragma that is not understood.
type Limit = Option<u64>;

const NO_LIMIT: Limit = Some(u64::MAX);

/// The index of each `#pragma pack`, with the limit after it.
pub(super) struct Packing(Vec<(u32, Limit)>);

impl Packing {
    pub(super) fn new(tokens: &[Token]) -> Self {
        let (mut changes, mut pushed, mut limit) = (Vec::new(), Vec::new(), NO_LIMIT);
        for (index, token) in (0..).zip(tokens).filter(|(_, it)| it.kind == TokenKind::Directive) {
            let words: Vec<_> = directive_words(token).collect();
            let ["pragma", "pack", arguments @ ..] = &words[..] else { continue };
            let number = |text: &str| text.parse().ok().filter(|it| [1, 2, 4, 8, 16].contains(it));
            limit = match arguments {
                [] => NO_LIMIT,
                ["push", new @ ..] => {
                    pushed.push(limit);
                    new.last().map_or(limit, |new| number(new))
                }
                ["pop"] => pushed.pop().unwrap_or(limit),
                [new] => number(new),
                _ => {
                    // A `pop` with a label may remove any number of entries.
                    pushed.fill(None);
                    None
                }
            };
            changes.push((index, limit));
        }
        Self(changes)
    }

    /// The limit for a record that begins at the token with this index.
    pub(super) fn limit_at(&self, index: u32) -> Limit {
        let before = self.0.partition_point(|(pragma, _)| *pragma < index);
        self.0[..before].last().map_or(NO_LIMIT, |(_, limit)| *limit)
    }
}

/// The names and numbers in a directive.
pub(super) fn directive_words(directive: &Token) -> impl Iterator<Item = &str> {
    directive.text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}
