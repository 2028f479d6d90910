//! Enums.

use super::attributes::Attributes;
use super::scopes::{Name, Symbol};
use super::specifiers::unplaced;
use super::{Parser, Result, typing};
use crate::tree::{Kind, Scalar, Type, convert};

impl Parser<'_> {
    pub(super) fn enumeration(&mut self) -> Result<Type> {
        let mut attributes = Attributes::default();
        let tag = self.tag(&mut attributes)?;
        if !self.eat("{") {
            return Ok(match tag.and_then(|tag| self.scopes.find(Name::Tag(tag))) {
                Some(Symbol::Type(ty)) => ty.clone(),
                _ => unplaced(Kind::Unknown),
            });
        }
        let (mut enumerators, mut next) = (Vec::new(), Some(0));
        while self.peek() != "}" {
            let name = self.name()?;
            self.skip_attributes()?;
            if self.eat("=") {
                let value = self.assignment()?;
                next = self.unit.constant(&value);
            }
            self.scopes.declare(Name::Plain(name), enumerator(next, &Kind::Unknown));
            enumerators.push((name, next));
            next = next.map(|value| value + 1);
            if !self.eat(",") {
                break;
            }
        }
        self.expect("`}`")?;
        self.attributes(&mut attributes)?;
        let values: Option<Vec<_>> = enumerators.iter().map(|(_, value)| *value).collect();
        let kind = values.map_or(Kind::Unknown, |it| holder(&it, attributes.is_packed));
        for (name, value) in enumerators {
            self.scopes.declare(Name::Plain(name), enumerator(value, &kind));
        }
        let ty = Type {
            alias: tag.map(|tag| format!("enum {tag}").into()),
            alignment: attributes.alignment,
            ..unplaced(kind)
        };
        if let Some(tag) = tag {
            self.scopes.declare(Name::Tag(tag), Symbol::Type(ty.clone()));
        }
        Ok(ty)
    }
}

/// An enumerator is an `int` if it fits in one. If not, it has the type of its enum.
fn enumerator(value: Option<i128>, enumeration: &Kind) -> Symbol {
    let is_int = value.is_some_and(|value| i32::try_from(value).is_ok());
    let kind = if is_int { Kind::Scalar(Scalar::Int) } else { enumeration.clone() };
    Symbol::Enumerator(value, kind.into())
}

/// The integer that compilers choose for an enum with these values.
fn holder(values: &[i128], is_packed: bool) -> Kind {
    let is_unsigned = values.iter().all(|value| *value >= 0);
    let sizes: &[usize] = if is_packed { &[1, 2, 4, 8] } else { &[4, 8] };
    sizes
        .iter()
        .map(|size| Kind::Scalar(typing::integer(*size, is_unsigned)))
        .find(|kind| values.iter().all(|value| convert(*value, kind) == Some(*value)))
        .unwrap_or_default()
}
