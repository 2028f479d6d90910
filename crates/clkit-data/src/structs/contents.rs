//! The value of a struct, in the form that is printed.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Layout;

/// A value with its structure. `Display` gives text that [`Layout::parse`] reads back.
#[derive(Debug, Serialize, Deserialize)]
pub enum Contents {
    /// A number, as text, which holds the values of every type exactly.
    Number(String),
    /// The components of a vector.
    Vector(Vec<Contents>),
    /// The elements of an array.
    Array(Vec<Contents>),
    /// The name and the value of each field.
    Struct(Vec<(String, Contents)>),
}

impl Layout {
    /// The value at the start of `bytes`.
    pub fn contents(&self, bytes: &[u8]) -> Contents {
        match self {
            Self::Bool => Contents::Number(bytes[0].to_string()),
            Self::Numbers(element) => {
                let mut texts = element.to_texts(&bytes[..element.size()]);
                match element.width {
                    1 => Contents::Number(texts.remove(0)),
                    _ => Contents::Vector(texts.into_iter().map(Contents::Number).collect()),
                }
            }
            Self::Array(element, length) => {
                let at = |index| element.contents(&bytes[index * element.size()..]);
                Contents::Array((0..*length).map(at).collect())
            }
            Self::Struct { fields, .. } => {
                let fields = fields.iter();
                let fields =
                    fields.map(|it| (it.name.clone(), it.layout.contents(&bytes[it.offset..])));
                Contents::Struct(fields.collect())
            }
        }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[Self]| Vec::from_iter(items.iter().map(Self::to_string)).join(", ");
        match self {
            Self::Number(text) => f.write_str(text),
            Self::Vector(components) => write!(f, "({})", list(components)),
            Self::Array(elements) => write!(f, "[{}]", list(elements)),
            Self::Struct(fields) => {
                let fields = fields.iter().map(|(name, value)| format!("{name}={value}"));
                write!(f, "{{{}}}", Vec::from_iter(fields).join(", "))
            }
        }
    }
}
