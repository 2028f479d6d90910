//! `__attribute__((...))`.

use super::{Parser, Result};
use crate::Span;
use crate::tree::{Kind, Type};

/// What the attributes of one thing say.
#[derive(Clone, Default)]
pub(super) struct Attributes {
    pub(super) alignment: Option<u64>,
    /// Whether `aligned` has a value that only the driver knows.
    pub(super) has_unknown_alignment: bool,
    pub(super) is_packed: bool,
    pub(super) is_overloadable: bool,
    pub(super) kernel_marks: Vec<Span>,
    pub(super) required_group_size: Option<[u64; 3]>,
    change: Option<TypeChange>,
}

#[derive(Clone, Copy)]
enum TypeChange {
    VectorOfWidth(u64),
    VectorOfSize(u64),
    Unknown,
}

impl Attributes {
    /// Applies an attribute that makes another type, such as `ext_vector_type`.
    pub(super) fn change(&self, ty: &mut Type) {
        let Some(change) = self.change else { return };
        let vector = |scalar, width| match width {
            2 | 3 | 4 | 8 | 16 => Kind::Vector(scalar, width as u8),
            _ => Kind::Unknown,
        };
        ty.alias = None;
        ty.alignment = None;
        ty.kind = match (change, &ty.kind) {
            (TypeChange::VectorOfWidth(width), &Kind::Scalar(scalar)) => vector(scalar, width),
            (TypeChange::VectorOfSize(size), &Kind::Scalar(scalar)) => {
                vector(scalar, size / scalar.size() as u64)
            }
            _ => Kind::Unknown,
        };
    }
}

impl<'t> Parser<'t> {
    /// Adds all the attributes that come next to `found`.
    pub(super) fn attributes(&mut self, found: &mut Attributes) -> Result<()> {
        while matches!(self.peek(), "__attribute__" | "__attribute") {
            let start = self.at;
            self.advance();
            self.expect("`(`")?;
            self.expect("`(`")?;
            let names = self.separated(|parser| parser.attribute(found))?;
            self.expect("`)`")?;
            self.expect("`)`")?;
            if names.into_iter().any(is_only_for_kernels) {
                found.kernel_marks.push(self.span_from(start));
            }
        }
        Ok(())
    }

    /// Reads attributes that change nothing in the tree.
    pub(super) fn skip_attributes(&mut self) -> Result<()> {
        self.attributes(&mut Attributes::default())
    }

    /// Reads `_Alignas(...)`.
    pub(super) fn alignas(&mut self, found: &mut Attributes) -> Result<()> {
        self.advance();
        let alignment = if self.is_at_type_in_parentheses() {
            let ty = self.type_in_parentheses()?;
            self.unit.alignment_of(&ty)
        } else {
            self.attribute_argument()?
        };
        align(found, alignment);
        Ok(())
    }

    fn attribute_argument(&mut self) -> Result<Option<u64>> {
        if !self.eat("(") {
            return Ok(None);
        }
        let value = self.count()?;
        self.expect("`)`")?;
        Ok(value)
    }

    /// Reads one attribute, and returns its name.
    fn attribute(&mut self, found: &mut Attributes) -> Result<&'t str> {
        if matches!(self.peek(), "," | ")") {
            return Ok("");
        }
        let name = self.name()?.trim_matches('_');
        match name {
            "aligned" => align(found, self.attribute_argument()?),
            "packed" => found.is_packed = true,
            "overloadable" => found.is_overloadable = true,
            "reqd_work_group_size" if self.eat("(") => {
                let sizes: Option<Vec<_>> = self.separated(Self::count)?.into_iter().collect();
                self.expect("`)`")?;
                found.required_group_size = sizes.and_then(|it| it.try_into().ok());
            }
            "ext_vector_type" => {
                let width = self.attribute_argument()?;
                found.change = Some(width.map_or(TypeChange::Unknown, TypeChange::VectorOfWidth));
            }
            "vector_size" => {
                let size = self.attribute_argument()?;
                found.change = Some(size.map_or(TypeChange::Unknown, TypeChange::VectorOfSize));
            }
            "mode" | "address_space" | "matrix_type" | "opencl_global" | "opencl_local"
            | "opencl_constant" | "opencl_private" | "opencl_generic" => {
                found.change = Some(TypeChange::Unknown);
            }
            _ => {}
        }
        if self.peek() == "(" {
            self.skip_group()?;
        }
        Ok(name)
    }
}

fn align(found: &mut Attributes, alignment: Option<u64>) {
    let alignment = alignment.filter(|it| it.is_power_of_two());
    found.has_unknown_alignment |= alignment.is_none();
    found.alignment = found.alignment.max(alignment);
}

fn is_only_for_kernels(attribute: &str) -> bool {
    attribute.starts_with("amdgpu_")
        || matches!(
            attribute,
            "reqd_work_group_size"
                | "work_group_size_hint"
                | "vec_type_hint"
                | "intel_reqd_sub_group_size"
                | "intel_reqd_workgroup_walk_order"
                | "qcom_reqd_sub_group_size"
                | "max_work_group_size"
        )
}
