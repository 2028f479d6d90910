//! Structs and unions, and their layout.

use std::rc::Rc;

use super::attributes::Attributes;
use super::scopes::{Name, Symbol};
use super::specifiers::unplaced;
use super::{Parser, Result};
use crate::tree::{Field, Kind, Record, RecordId, Space, Type};
use crate::{Span, TokenKind};

/// A field, with what its place depends on.
struct Member {
    field: Field,
    attributes: Attributes,
    size: Option<u64>,
}

impl<'t> Parser<'t> {
    /// Reads the keyword of a record or an enum, and its tag if it has one.
    pub(super) fn tag(&mut self, attributes: &mut Attributes) -> Result<Option<&'t str>> {
        self.advance();
        self.attributes(attributes)?;
        if !self.is_at(TokenKind::Word) && self.peek() != "{" {
            return Err(self.expected("a name or `{`"));
        }
        Ok(self.is_at(TokenKind::Word).then(|| self.advance()))
    }

    pub(super) fn record(&mut self) -> Result<Type> {
        let is_union = self.peek() == "union";
        let mut attributes = Attributes::default();
        let tag = self.tag(&mut attributes)?;
        let id = self.record_with_tag(tag, is_union);
        if self.peek() == "{" {
            self.record_body(id, attributes)?;
        }
        Ok(unplaced(Kind::Record(id)))
    }

    /// Finds the record that a tag names here, or adds it.
    fn record_with_tag(&mut self, tag: Option<&'t str>, is_union: bool) -> RecordId {
        let known = tag.and_then(|tag| match self.peek() {
            "{" | ";" => self.scopes.find_in_innermost(Name::Tag(tag)),
            _ => self.scopes.find(Name::Tag(tag)),
        });
        if let Some(Symbol::Type(Type { kind: Kind::Record(id), .. })) = known {
            return *id;
        }
        let id = RecordId(self.unit.records.len() as u32);
        self.unit.records.push(Record { is_union, tag: tag.map(Rc::from), ..Record::default() });
        if let Some(tag) = tag {
            self.scopes.declare(Name::Tag(tag), Symbol::Type(unplaced(Kind::Record(id))));
        }
        id
    }

    fn record_body(&mut self, id: RecordId, mut attributes: Attributes) -> Result<()> {
        let start = self.at;
        self.advance();
        let mut members = Vec::new();
        while !self.eat("}") {
            self.members(&mut members)?;
        }
        if self.unit[id].body.is_some() {
            return Err(self.unsupported("a second definition of a struct"));
        }
        let body = self.span_from(start);
        self.attributes(&mut attributes)?;
        let mut depth = 0;
        for member in &members {
            depth = depth.max(self.type_depth(&member.field.ty)?);
        }
        self.record_depths.insert(id, depth);
        let layout = self.lay_out(&mut members, self.unit[id].is_union, &attributes, start);
        let record = &mut self.unit.records[id.0 as usize];
        record.body = Some(body);
        record.fields = members.into_iter().map(|member| member.field).collect();
        record.size = layout.map(|(size, _)| size);
        record.alignment = layout.map_or(1, |(_, alignment)| alignment);
        Ok(())
    }

    /// Reads one declaration of members.
    fn members(&mut self, members: &mut Vec<Member>) -> Result<()> {
        while self.eat("__extension__") {}
        if self.eat(";") || self.skip_assertion()? {
            return Ok(());
        }
        let start = self.at;
        let specifiers = self.specifiers(Attributes::default())?;
        loop {
            let declared = self.declarator(&specifiers)?;
            let ty = declared.ty.placed(Space::Private);
            let record = match ty.innermost().kind {
                Kind::Record(id) => Some(&self.unit[id]),
                _ => None,
            };
            let is_anonymous = record.is_some_and(|it| it.tag.is_none()) && ty.alias.is_none();
            let is_incomplete = record.is_some_and(|it| it.body.is_none());
            if declared.name.is_some() && (is_incomplete || declared.parameters.is_some()) {
                return Err(self.unsupported("a member whose type is not complete"));
            }
            let span = declared.name.map_or(self.span_from(start), Span::at);
            let is_bit_field = self.eat(":");
            let mut size = if declared.is_open_array { Some(0) } else { self.unit.size_of(&ty) };
            if is_bit_field {
                // OpenCL C has no bit-fields, so it gives them no layout.
                self.count()?;
                size = None;
            }
            if declared.name.is_some() || is_anonymous || is_bit_field {
                let name = declared.name.map(|it| Rc::clone(&self.list[it as usize].text));
                let ty = if is_bit_field { Type::default() } else { ty };
                let field = Field { name, ty, offset: 0, span };
                members.push(Member { field, attributes: declared.attributes, size });
            }
            if !self.eat(",") {
                // Compilers only warn if the last `;` is missing.
                return if self.peek() == "}" { Ok(()) } else { self.expect("`;`") };
            }
        }
    }

    /// Sets the offsets, and returns the size and the alignment. The body begins at `start`.
    fn lay_out(
        &self,
        members: &mut [Member],
        is_union: bool,
        record: &Attributes,
        start: u32,
    ) -> Option<(u64, u64)> {
        let limit = self.packing.limit_at(start).filter(|_| !record.has_unknown_alignment)?;
        let (mut size, mut alignment) = (0_u64, record.alignment.unwrap_or(1));
        for Member { field, attributes, size: field_size } in members {
            if attributes.has_unknown_alignment {
                return None;
            }
            let is_packed = record.is_packed || attributes.is_packed;
            let natural = if is_packed { 1 } else { self.unit.alignment_of(&field.ty)? };
            let wanted = natural.max(attributes.alignment.unwrap_or(1)).min(limit);
            field.offset = if is_union { 0 } else { size.checked_next_multiple_of(wanted)? };
            size = size.max(field.offset.checked_add((*field_size)?)?);
            alignment = alignment.max(wanted);
        }
        Some((size.checked_next_multiple_of(alignment)?, alignment))
    }

    /// The fields that lead to a member, through anonymous records. Each has its index.
    pub(super) fn member_path(&self, id: RecordId, name: &str) -> Option<Vec<(usize, &Field)>> {
        self.unit[id].fields.iter().enumerate().find_map(|(index, field)| {
            let mut path = match (&field.name, &field.ty.kind) {
                (Some(own), _) if **own == *name => Vec::new(),
                (None, Kind::Record(inner)) => self.member_path(*inner, name)?,
                _ => return None,
            };
            path.insert(0, (index, field));
            Some(path)
        })
    }
}
