//! Copies tokens, and spells types.

use std::collections::BTreeSet;

use clkit_lang::tree::{Kind, Record, Space, Type, Unit};
use clkit_lang::{Span, Token, TokenKind};

use super::{Result, Rewriter};

/// The opening braces of the records that have no tag. A tag would change an anonymous member.
pub(super) fn new_tags(unit: &Unit) -> BTreeSet<u32> {
    let brace = |record: &Record| record.body.filter(|_| record.tag.is_none()).map(|it| it.start);
    let mut braces = BTreeSet::from_iter(unit.records.iter().filter_map(brace));
    for field in unit.records.iter().flat_map(|record| &record.fields) {
        if let (None, Kind::Record(id)) = (&field.name, &field.ty.kind) {
            brace(&unit[*id]).map(|brace| braces.remove(&brace));
        }
    }
    braces
}

/// The checks make a loop large, and unrolling it would make the build slow.
fn is_unroll_hint(token: &Token) -> bool {
    token.text.split(|c: char| !c.is_alphabetic()).any(|word| word == "unroll")
}

impl Rewriter<'_> {
    /// The tokens of `span`, unchanged.
    pub(super) fn tokens(&self, span: Span) -> String {
        let mut text = String::new();
        for (index, token) in (span.start..).zip(&self.unit.tokens.list[span.range()]) {
            if token.kind == TokenKind::Directive {
                if !is_unroll_hint(token) {
                    text += &format!("\n{}\n", token.text);
                }
                continue;
            }
            if &*token.text == "{" && self.new_tags.contains(&index) {
                text += &format!("clkit_record{index} ");
            }
            text += &token.text;
            text.push(if matches!(&*token.text, ";" | "{") { '\n' } else { ' ' });
        }
        text
    }

    /// The tokens of `span`, with other text in place of some parts.
    pub(super) fn tokens_with(&self, span: Span, mut parts: Vec<(Span, String)>) -> String {
        parts.sort_by_key(|(part, _)| *part);
        let (mut text, mut start) = (String::new(), span.start);
        for (part, replacement) in parts {
            text += &self.tokens(Span { start, end: part.start });
            text += &replacement;
            text.push(' ');
            start = part.end;
        }
        text + &self.tokens(Span { start, end: span.end })
    }

    /// The text of one token.
    pub(super) fn token(&self, index: u32) -> &str {
        &self.unit.tokens.list[index as usize].text
    }

    /// The code of `span` for a message.
    pub(super) fn quote(&self, span: Span) -> String {
        let mut text = String::new();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        for token in &self.unit.tokens.list[span.range()] {
            if text.ends_with(is_word) && token.text.starts_with(is_word) {
                text.push(' ');
            }
            text += &token.text;
        }
        text
    }

    /// What stands before and after the name, where a variable for a value of type `ty` is declared.
    pub(super) fn spell_value(&self, ty: &Type, span: Span) -> Result<(String, String)> {
        self.spell(&ty.kind.clone().into(), String::new()).ok_or_else(|| self.unknown_type(span))
    }

    /// `value`, cast to `ty`.
    pub(super) fn cast(&self, value: &str, ty: &Type, span: Span) -> Result<String> {
        let (before, after) = self.spell_value(ty, span)?;
        Ok(format!("(({before}{after})({value}))"))
    }

    fn spell(&self, ty: &Type, qualifiers: String) -> Option<(String, String)> {
        // Only the typedef has the attribute.
        if let (Some(alias), Some(_)) = (&ty.alias, ty.alignment) {
            return Some((qualifiers + alias, String::new()));
        }
        let name = match &ty.kind {
            Kind::Void => "void".into(),
            Kind::Bool => "bool".into(),
            Kind::Scalar(scalar) => scalar.to_string(),
            Kind::Vector(scalar, width) => format!("{scalar}{width}"),
            Kind::Atomic(_) if ty.alias.as_deref() == Some("atomic_flag") => "atomic_flag".into(),
            Kind::Atomic(scalar) => format!("atomic_{scalar}"),
            Kind::Opaque(name) => name.to_string(),
            Kind::Record(id) => {
                let Record { is_union, tag, body, .. } = &self.unit[*id];
                let new_tag = body.map(|body| format!("clkit_record{}", body.start));
                let tag = tag.as_deref().or(new_tag.as_deref())?;
                format!("{} {tag}", if *is_union { "union" } else { "struct" })
            }
            Kind::Pointer(target) => {
                let (before, after) = self.spell(target, qualifiers_of(target))?;
                return Some(match target.kind {
                    Kind::Array(..) => (format!("{before} (*{qualifiers}"), format!("){after}")),
                    _ => (format!("{before} *{qualifiers}"), after),
                });
            }
            Kind::Array(element, length) => {
                let (before, after) = self.spell(element, qualifiers)?;
                let length = length.map(|it| it.to_string()).unwrap_or_default();
                return Some((before, format!("[{length}]{after}")));
            }
            Kind::Image(_) | Kind::Sampler | Kind::Unknown => return None,
        };
        Some((qualifiers + &name, String::new()))
    }
}

fn qualifiers_of(ty: &Type) -> String {
    let space = match ty.space {
        Space::Private => "__private ",
        Space::Local => "__local ",
        Space::Global => "__global ",
        Space::Constant => "__constant ",
        Space::Generic => "",
    };
    let constness = if ty.is_const { "const " } else { "" };
    format!("{space}{constness}{}", if ty.is_volatile { "volatile " } else { "" })
}
