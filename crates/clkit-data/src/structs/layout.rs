//! Where the numbers of a struct are.

use clkit::Scalar;

use crate::Element;

/// The layout of a type on the device.
#[derive(Clone, Debug)]
pub enum Layout {
    /// A number or a vector.
    Numbers(Element),
    /// A `bool`, which is one byte.
    Bool,
    /// An array, with its element and its length.
    Array(Box<Layout>, usize),
    /// A struct.
    Struct {
        /// The fields, in order. They do not overlap.
        fields: Vec<Field>,
        /// The size in bytes, with the padding.
        size: usize,
    },
}

/// A field of a struct.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// The bytes before it in the struct.
    pub offset: usize,
    /// Its type.
    pub layout: Layout,
}

/// One number of a struct.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Component {
    pub(crate) offset: usize,
    pub(crate) scalar: Scalar,
    pub(crate) is_bool: bool,
}

impl Component {
    /// The number's bytes in the bytes of its struct.
    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.scalar.size()
    }
}

impl Layout {
    /// The size in bytes, with the padding.
    pub fn size(&self) -> usize {
        match self {
            Self::Numbers(element) => element.size(),
            Self::Bool => 1,
            Self::Array(element, length) => element.size() * length,
            Self::Struct { size, .. } => *size,
        }
    }

    /// How many numbers it holds. Each component of a vector counts as one.
    pub fn count(&self) -> usize {
        self.components().len()
    }

    /// Whether `bytes` look like structs from a host that aligns less than the device does.
    ///
    /// That is so if they hold something in the padding, and their length also suits a host's struct
    /// that has arrays in place of the vectors, or that has no padding.
    pub fn is_foreign(&self, bytes: &[u8]) -> bool {
        let mut is_padding = vec![true; self.size()];
        self.components().into_iter().for_each(|it| is_padding[it.range()].fill(false));
        let packed = is_padding.iter().filter(|&&padding| !padding).count();
        let suits = |size| size != self.size() && bytes.len().is_multiple_of(size);
        [packed, self.on_host().0].into_iter().any(suits)
            && bytes.iter().zip(is_padding.iter().cycle()).any(|(&byte, &it)| it && byte != 0)
    }

    /// The size and the alignment in C, with an array in place of each vector.
    fn on_host(&self) -> (usize, usize) {
        match self {
            Self::Numbers(Element { scalar, width, .. }) => (scalar.size() * width, scalar.size()),
            Self::Bool => (1, 1),
            Self::Array(element, length) => {
                let (size, alignment) = element.on_host();
                (size * length, alignment)
            }
            Self::Struct { fields, .. } => {
                let (mut end, mut largest) = (0usize, 1);
                for (size, alignment) in fields.iter().map(|field| field.layout.on_host()) {
                    end = end.next_multiple_of(alignment) + size;
                    largest = alignment.max(largest);
                }
                (end.next_multiple_of(largest), largest)
            }
        }
    }

    /// Every number, in order.
    pub(crate) fn components(&self) -> Vec<Component> {
        let mut components = Vec::new();
        self.add_components(0, &mut components);
        components
    }

    fn add_components(&self, offset: usize, all: &mut Vec<Component>) {
        match self {
            &Self::Numbers(Element { scalar, width, .. }) => {
                let offsets = (0..width).map(|index| offset + index * scalar.size());
                all.extend(offsets.map(|offset| Component { offset, scalar, is_bool: false }));
            }
            Self::Bool => all.push(Component { offset, scalar: Scalar::UChar, is_bool: true }),
            Self::Array(element, length) => (0..*length)
                .for_each(|index| element.add_components(offset + index * element.size(), all)),
            Self::Struct { fields, .. } => {
                fields.iter().for_each(|it| it.layout.add_components(offset + it.offset, all));
            }
        }
    }

    /// How a kernel names the number at `offset`, such as `.corners[1].y`.
    pub(crate) fn path_to(&self, offset: usize) -> String {
        match self {
            Self::Bool | Self::Numbers(Element { width: 1, .. }) => String::new(),
            Self::Numbers(Element { scalar, width, .. }) => match offset / scalar.size() {
                index if *width <= 4 => format!(".{}", ["x", "y", "z", "w"][index]),
                index => format!(".s{index:x}"),
            },
            Self::Array(element, _) => {
                format!("[{}]{}", offset / element.size(), element.path_to(offset % element.size()))
            }
            Self::Struct { fields, .. } => {
                let field = fields.iter().rfind(|field| field.offset <= offset);
                let path =
                    |it: &Field| format!(".{}{}", it.name, it.layout.path_to(offset - it.offset));
                field.map(path).unwrap_or_default()
            }
        }
    }
}
