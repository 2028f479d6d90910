//! Splits a text into preprocessing tokens. It never fails, as a skipped group may hold anything.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::sources::Origin;
use crate::{Token, TokenKind};

/// A token, with what only the preprocessor must know of it.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) text: Rc<str>,
    pub(super) kind: TokenKind,
    pub(super) origin: Origin,
    pub(super) starts_line: bool,
    pub(super) follows_space: bool,
    /// Whether it names a macro, but was met inside that macro. Then it never expands.
    pub(super) is_blocked: bool,
    /// Whether it has passed a point where the driver would expand a macro of its own.
    pub(super) is_scanned: bool,
}

impl Piece {
    pub(super) fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub(super) fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// A new token in the place of this one.
    pub(super) fn replaced(&self, kind: TokenKind, text: &str) -> Self {
        Self { kind, text: text.into(), is_blocked: false, is_scanned: false, ..*self }
    }

    pub(super) fn into_token(self) -> Token {
        Token { kind: self.kind, text: self.text, origin: self.origin }
    }
}

/// The tokens of `text`, whose continued lines are already joined.
pub(super) fn lex(text: &str) -> Vec<Piece> {
    let (mut pieces, mut spellings) = (Vec::new(), FxHashMap::<&str, Rc<str>>::default());
    let (mut rest, mut starts_line, mut follows_space) = (text, true, false);
    while let Some(first) = rest.chars().next() {
        let gap = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |at| at + 4),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => 0,
        };
        if gap > 0 {
            (starts_line, follows_space) = (starts_line || first == '\n', true);
            rest = &rest[gap..];
            continue;
        }
        let (kind, length) = first_token(rest);
        let (start, spelling) = ((text.len() - rest.len()) as u32, usual_spelling(&rest[..length]));
        pieces.push(Piece {
            text: spellings.entry(spelling).or_insert_with(|| spelling.into()).clone(),
            kind,
            origin: Origin { start, end: start + length as u32, ..Origin::default() },
            starts_line,
            follows_space,
            is_blocked: false,
            is_scanned: false,
        });
        (rest, starts_line, follows_space) = (&rest[length..], false, false);
    }
    pieces
}

/// The tokens of a text that is in no file, all placed at `origin`.
pub(super) fn lex_at(text: &str, origin: Origin) -> Vec<Piece> {
    lex(text).into_iter().map(|piece| Piece { origin, starts_line: false, ..piece }).collect()
}

/// The kind and length of the token that a text starts with. The text must not be empty.
pub(super) fn first_token(text: &str) -> (TokenKind, usize) {
    match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(text)),
        [b'"' | b'\'', ..] => quoted(text, 0),
        [b'L', b'"' | b'\'', ..] => quoted(text, 1),
        bytes => match text.find(|c| !is_in_word(c)).unwrap_or(text.len()) {
            0 => (TokenKind::Punctuation, punctuation_length(bytes)),
            length => (TokenKind::Word, length),
        },
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$' || !(c.is_ascii() || c.is_whitespace())
}

fn number_length(text: &str) -> usize {
    let mut previous = ' ';
    let end = text.find(|c| {
        let is_sign = matches!((previous, c), ('e' | 'E' | 'p' | 'P', '+' | '-'));
        previous = c;
        !(is_in_word(c) || c == '.' || is_sign)
    });
    end.unwrap_or(text.len())
}

/// A quote that is not closed takes the rest of its line, and is no literal.
fn quoted(text: &str, opening: usize) -> (TokenKind, usize) {
    let (bytes, mut is_escaped) = (text.as_bytes(), false);
    let kind = if bytes[opening] == b'"' { TokenKind::String } else { TokenKind::Character };
    for (at, &byte) in bytes.iter().enumerate().skip(opening + 1) {
        if byte == b'\n' {
            return (TokenKind::Punctuation, at);
        } else if byte == bytes[opening] && !is_escaped {
            return (kind, at + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (TokenKind::Punctuation, text.len())
}

fn punctuation_length(text: &[u8]) -> usize {
    match text {
        [b'%', b':', b'%', b':', ..] => 4,
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
        [b'-', b'>', ..] | [b'<', b':' | b'%', ..] | [b':' | b'%', b'>', ..] | [b'%', b':', ..] => {
            2
        }
        [first, b'=', ..] if b"+-*/%&|^<>=!".contains(first) => 2,
        [first, second, ..] if first == second && b"+-&|<>#".contains(first) => 2,
        _ => 1,
    }
}

pub(super) fn usual_spelling(token: &str) -> &str {
    match token {
        "<:" => "[",
        ":>" => "]",
        "<%" => "{",
        "%>" => "}",
        "%:" => "#",
        "%:%:" => "##",
        other => other,
    }
}

/// The tokens as text, with one space wherever there was any.
pub(super) fn spell(pieces: &[Piece]) -> String {
    spell_with(pieces, |piece, text| *text += &piece.text)
}

/// The string literal that `#` makes of the tokens.
pub(super) fn stringify(pieces: &[Piece]) -> String {
    let inside = spell_with(pieces, |piece, text| match piece.kind {
        TokenKind::String | TokenKind::Character => *text += &escape(&piece.text),
        _ => *text += &piece.text,
    });
    format!("\"{inside}\"")
}

fn spell_with(pieces: &[Piece], write: impl Fn(&Piece, &mut String)) -> String {
    let mut text = String::new();
    for piece in pieces {
        if piece.follows_space && !text.is_empty() {
            text.push(' ');
        }
        write(piece, &mut text);
    }
    text
}

pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

/// What is between the quotes of a string literal, with the work of [`escape`] undone.
pub(super) fn unescape(literal: &Piece) -> String {
    let inside = clkit_source::unquote(literal.text.trim_start_matches('L'));
    Vec::from_iter(inside.split("\\\\").map(|part| part.replace("\\\"", "\""))).join("\\")
}

/// The number of tokens in the first line of `pieces`.
pub(super) fn line_length(pieces: &[Piece]) -> usize {
    pieces.iter().skip(1).position(|it| it.starts_line).map_or(pieces.len(), |index| index + 1)
}
