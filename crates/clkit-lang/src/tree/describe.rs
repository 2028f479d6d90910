//! Writes types for messages.

use super::{Kind, Space, Type, Unit};

impl Unit {
    /// A type as the user would write it, such as `global const float4 *`. A typedef is preferred
    /// to what it stands for. The spaces `private` and `generic` are left out.
    pub fn describe(&self, ty: &Type) -> String {
        let (mut ty, mut declarator) = (ty, String::new());
        while let (Some(target), None) = (ty.target(), &ty.alias) {
            declarator = match ty.kind {
                Kind::Array(_, length) => {
                    let length = length.map(|it| it.to_string()).unwrap_or_default();
                    if declarator.starts_with('*') {
                        format!("({})[{length}]", declarator.trim_end())
                    } else {
                        format!("{declarator}[{length}]")
                    }
                }
                _ => format!("*{}{declarator}", qualifiers(ty)),
            };
            ty = target;
        }
        let gap = if declarator.starts_with('[') { "" } else { " " };
        format!("{}{}{gap}{declarator}", qualifiers(ty), self.name_of(ty)).trim_end().to_owned()
    }

    fn name_of(&self, ty: &Type) -> String {
        if let Some(alias) = &ty.alias {
            return alias.to_string();
        }
        match &ty.kind {
            Kind::Void => "void".to_owned(),
            Kind::Bool => "bool".to_owned(),
            Kind::Scalar(scalar) => scalar.to_string(),
            Kind::Vector(scalar, width) => format!("{scalar}{width}"),
            Kind::Atomic(scalar) => format!("atomic_{scalar}"),
            Kind::Record(id) => {
                let keyword = if self[*id].is_union { "union" } else { "struct" };
                format!("{keyword} {}", self[*id].tag.as_deref().unwrap_or("{...}"))
            }
            Kind::Image(shape) => {
                let array = if shape.is_array { "_array" } else { "" };
                let depth = if shape.is_depth { "_depth" } else { "" };
                format!("image{}d{array}{depth}_t", shape.dimensions)
            }
            Kind::Sampler => "sampler_t".to_owned(),
            Kind::Opaque(name) => name.to_string(),
            Kind::Pointer(_) | Kind::Array(..) | Kind::Unknown => "?".to_owned(),
        }
    }
}

/// The qualifiers, each with a blank after it.
fn qualifiers(ty: &Type) -> String {
    let space = match ty.space {
        Space::Private | Space::Generic => "",
        Space::Local => "local ",
        Space::Global => "global ",
        Space::Constant => "constant ",
    };
    let constant = if ty.is_const { "const " } else { "" };
    let volatile = if ty.is_volatile { "volatile " } else { "" };
    [space, constant, volatile].concat()
}
