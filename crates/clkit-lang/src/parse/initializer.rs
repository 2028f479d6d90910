//! Initializers. They are followed through the object, because inner braces may be left out.

use super::{Parser, Result};
use crate::tree::{Expr, ExprKind, Kind, Type, Unit};

/// The part of an object that the next value is for.
struct Position {
    /// Each aggregate around the part, from the outermost, with the index of the part in it. It is
    /// empty once the position is not known.
    path: Vec<(Type, u64)>,
}

impl Position {
    fn part(&self, unit: &Unit) -> Option<Type> {
        let (outer, index) = self.path.last()?;
        match &outer.kind {
            Kind::Array(element, _) => Some(Type::clone(element)),
            Kind::Record(id) => Some(unit[*id].fields.get(*index as usize)?.ty.clone()),
            _ => None,
        }
    }

    /// Goes into the part, to its first element or member.
    fn enter(&mut self, unit: &Unit) {
        match self.part(unit) {
            Some(part) => self.path.push((part, 0)),
            None => self.path.clear(),
        }
    }

    fn select(&mut self, index: Option<u64>) {
        match (self.path.last_mut(), index) {
            (Some(last), Some(index)) => last.1 = index,
            _ => self.path.clear(),
        }
    }

    /// Goes into the part until it is one that `value` sets as a whole.
    fn enter_for(&mut self, value: &Expr, unit: &Unit) {
        while let Some(part) = self.part(unit) {
            match (&part.kind, &value.ty.kind) {
                (Kind::Unknown, _) | (Kind::Record(_), Kind::Unknown) => self.path.clear(),
                (Kind::Array(..), _) if is_string_for(value, &part) => return,
                (Kind::Array(_, None | Some(0)), _) => self.path.clear(),
                (Kind::Array(..), _) => self.enter(unit),
                (Kind::Record(_), given) if *given != part.kind => self.enter(unit),
                _ => return,
            }
        }
        self.path.clear();
    }

    fn step(&mut self, unit: &Unit) {
        while let [outer @ .., (ty, index)] = &mut self.path[..] {
            *index = index.saturating_add(1);
            let is_full = match &ty.kind {
                Kind::Array(_, length) => length.is_some_and(|length| *index >= length),
                Kind::Record(id) => unit[*id].is_union || *index >= unit[*id].fields.len() as u64,
                _ => true,
            };
            if !is_full || outer.is_empty() {
                return;
            }
            self.path.pop();
        }
    }
}

fn is_string_for(value: &Expr, array: &Type) -> bool {
    let element = array.target().map(|element| &element.kind);
    matches!((&value.kind, element), (ExprKind::String, Some(Kind::Scalar(_))))
}

impl Parser<'_> {
    /// Reads the value of an object. If that is an array with no length, this completes `ty`.
    pub(super) fn initializer(&mut self, ty: &mut Type, is_open_array: bool) -> Result<Expr> {
        let is_list = self.peek() == "{";
        let (mut value, count) = if is_list {
            self.nested(|parser| parser.list(ty))?
        } else {
            (self.assignment()?, None)
        };
        if is_open_array {
            let only = if is_list { value.children().next() } else { Some(&value) };
            let length = match only.filter(|it| is_string_for(it, ty)).map(|it| &it.ty.kind) {
                Some(Kind::Array(_, length)) => *length,
                _ => count,
            };
            if let Kind::Array(_, open) = &mut ty.kind {
                *open = length;
            }
            if is_list {
                value.ty = ty.clone();
            }
        }
        Ok(value)
    }

    /// Reads values in braces. Returns also how many elements of `ty` they reach, if that is known.
    fn list(&mut self, ty: &Type) -> Result<(Expr, Option<u64>)> {
        let start = self.at;
        self.advance();
        let mut position = Position { path: vec![(ty.clone(), 0)] };
        let (mut values, mut count) = (Vec::new(), Some(0));
        while self.peek() != "}" {
            if matches!(self.peek(), "." | "[") {
                position = self.designators(ty)?;
            }
            values.push(if self.peek() == "{" {
                let part = position.part(&self.unit).unwrap_or_default();
                self.initializer(&mut part.placed(ty.space), false)?
            } else {
                let value = self.assignment()?;
                position.enter_for(&value, &self.unit);
                value
            });
            let reached = position.path.first().and_then(|(_, index)| index.checked_add(1));
            count = count.zip(reached).map(|(count, reached)| reached.max(count));
            position.step(&self.unit);
            if !self.eat(",") {
                break;
            }
        }
        self.expect("`}`")?;
        Ok((self.node(start, ExprKind::List(values), ty.clone()), count))
    }

    /// Reads designators such as `[2].x =`, in an object of the type `ty`.
    fn designators(&mut self, ty: &Type) -> Result<Position> {
        let mut position = Position { path: vec![(ty.clone(), 0)] };
        loop {
            if self.advance() == "[" {
                let mut index = self.count()?;
                if self.eat("...") {
                    index = self.count()?;
                }
                self.expect("`]`")?;
                position.select(index);
            } else {
                let name = self.name()?;
                let path = match position.path.last() {
                    Some((Type { kind: Kind::Record(id), .. }, _)) => self.member_path(*id, name),
                    _ => None,
                };
                if path.is_none() {
                    position.select(None);
                }
                for (level, (index, _)) in path.into_iter().flatten().enumerate() {
                    if level > 0 {
                        position.enter(&self.unit);
                    }
                    position.select(Some(index as u64));
                }
            }
            if !matches!(self.peek(), "." | "[") {
                self.eat("=");
                return Ok(position);
            }
            position.enter(&self.unit);
        }
    }
}
