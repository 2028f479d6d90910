//! Types.

use std::rc::Rc;

use clkit_spec::types::Scalar;

use crate::Span;

/// An address space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    /// `private`. Values that are not in memory have this space too.
    #[default]
    Private,
    /// `local`.
    Local,
    /// `global`.
    Global,
    /// `constant`.
    Constant,
    /// `generic`, which only a pointer's target can have.
    Generic,
}

/// A type with its qualifiers. An array and its elements have the same qualifiers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Type {
    /// The type without qualifiers and typedefs.
    pub kind: Kind,
    /// Where an object of this type is. A member has the space of its struct.
    pub space: Space,
    /// Whether it is `const`.
    pub is_const: bool,
    /// Whether it is `volatile`.
    pub is_volatile: bool,
    /// The typedef that names it, such as `size_t`.
    pub alias: Option<Rc<str>>,
    /// The alignment in bytes, if an attribute of a typedef has changed it, or if it is lower
    /// because the object is a member of a packed struct.
    pub alignment: Option<u64>,
}

/// The kinds of [`Type`].
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    /// `void`.
    Void,
    /// `bool`.
    Bool,
    /// A number. `size_t` is the integer of its size. An enum is a `uint`, or an `int` if it has a
    /// negative value.
    Scalar(Scalar),
    /// A vector of 2, 3, 4, 8 or 16 numbers.
    Vector(Scalar, u8),
    /// One of the `atomic_*` types, with the number that it holds.
    Atomic(Scalar),
    /// A pointer, with its target.
    Pointer(Rc<Type>),
    /// An array, with its element and its length. The length is `None` if it is not known.
    Array(Rc<Type>, Option<u64>),
    /// A struct or a union.
    Record(RecordId),
    /// An image.
    Image(ImageShape),
    /// `sampler_t`.
    Sampler,
    /// Any other built-in type, by its name, such as `event_t` or `queue_t`.
    Opaque(Rc<str>),
    /// The type of a name that only the driver knows, or of a result that depends on one.
    #[default]
    Unknown,
}

/// The coordinates of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageShape {
    /// 1, 2 or 3.
    pub dimensions: u8,
    /// Whether one more coordinate chooses a layer.
    pub is_array: bool,
    /// Whether a pixel is one depth, and not four channels.
    pub is_depth: bool,
}

/// An index into [`Unit::records`](super::Unit::records).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(pub u32);

/// A struct or a union.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Whether it is a union.
    pub is_union: bool,
    /// The name after `struct` or `union`.
    pub tag: Option<Rc<str>>,
    /// The braces around the members. `None` if the record is only declared.
    pub body: Option<Span>,
    /// The members, in order.
    pub fields: Vec<Field>,
    /// The size in bytes. `None` if the layout is not known, and the offsets then mean nothing.
    pub size: Option<u64>,
    /// The alignment in bytes.
    pub alignment: u64,
}

/// A member of a [`Record`].
#[derive(Clone, Debug)]
pub struct Field {
    /// `None` for an anonymous struct or union.
    pub name: Option<Rc<str>>,
    /// Its type.
    pub ty: Type,
    /// The bytes before it in the record.
    pub offset: u64,
    /// Its name, or else its type.
    pub span: Span,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }
}

impl Type {
    pub(crate) fn pointer(target: Self) -> Self {
        Kind::Pointer(Rc::new(target)).into()
    }

    pub(crate) fn array(element: Self, length: Option<u64>) -> Self {
        let Self { space, is_const, is_volatile, .. } = element;
        Self { space, is_const, is_volatile, ..Kind::Array(Rc::new(element), length).into() }
    }

    /// The type of the value that an object gives. It has no qualifiers, and an array is a pointer.
    pub fn value(&self) -> Self {
        match &self.kind {
            Kind::Array(element, _) => Kind::Pointer(Rc::clone(element)).into(),
            _ => {
                Self { space: Space::Private, is_const: false, is_volatile: false, ..self.clone() }
            }
        }
    }

    /// This type in `space`, with the qualifiers that it has and those that are given.
    pub(crate) fn qualified(mut self, space: Space, is_const: bool, is_volatile: bool) -> Self {
        self.space = space;
        self.is_const |= is_const;
        self.is_volatile |= is_volatile;
        if let Kind::Array(element, _) = &mut self.kind {
            *element = Rc::new(Self::clone(element).qualified(space, is_const, is_volatile));
        }
        self
    }

    pub(crate) fn placed(self, space: Space) -> Self {
        self.qualified(space, false, false)
    }

    /// This type in `space`, unless it is in a space that is not generic.
    pub(crate) fn or_in(self, space: Space) -> Self {
        if self.space == Space::Generic { self.placed(space) } else { self }
    }

    /// This type as that of a part of an object.
    pub(crate) fn inside(self, object: &Self) -> Self {
        self.qualified(object.space, object.is_const, object.is_volatile)
    }

    /// The element of an array with any number of dimensions, or else this type.
    pub(crate) fn innermost(&self) -> &Self {
        match &self.kind {
            Kind::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    pub(crate) fn is_opaque(&self, name: &str) -> bool {
        matches!(&self.kind, Kind::Opaque(own) if **own == *name)
    }

    /// What a pointer points to, or the element of an array.
    pub fn target(&self) -> Option<&Self> {
        match &self.kind {
            Kind::Pointer(target) | Kind::Array(target, _) => Some(target),
            _ => None,
        }
    }

    /// The component and the width of a number or a vector.
    pub fn components(&self) -> Option<(Scalar, u8)> {
        match self.kind {
            Kind::Scalar(scalar) => Some((scalar, 1)),
            Kind::Vector(scalar, width) => Some((scalar, width)),
            _ => None,
        }
    }
}
