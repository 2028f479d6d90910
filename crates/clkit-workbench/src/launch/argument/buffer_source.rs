//! Where a buffer's elements come from: a list, a pattern such as `iota:N`, or a file.

use std::path::Path;

use clkit_data::{Element, ElementKind, Layout, Values};
use clkit_host::message;
use clkit_host::message::Message;
use clkit_host::output::Failure;
use fastrand::Rng;

use super::components;
use super::error::{LimitFor, ValueError};
use crate::launch::sizes::Sizes;

/// What `uninit:N` holds. A kernel that uses it gets NaN or -1, and so shows its mistake.
const UNINIT_BYTE: u8 = 0xFF;

/// The parsed text of a buffer's value.
#[derive(Debug, PartialEq)]
pub(super) enum BufferSource<'a> {
    List(Vec<&'a str>),
    /// Structs by field, with commas between them.
    Structs(&'a str),
    Generated(Sizes, Pattern<'a>),
    File(&'a Path),
}

#[derive(Debug, PartialEq)]
pub(super) enum Pattern<'a> {
    Zeros,
    Fill(Vec<&'a str>),
    FillStruct(&'a str),
    Iota,
    Random,
    /// Nothing counts as written.
    Uninit,
}

impl<'a> BufferSource<'a> {
    /// Returns `None` if the text does not have the form of a buffer, for example `3.5`.
    pub(super) fn parse(text: &'a str) -> Result<Option<Self>, Message> {
        if let Some(path) = text.strip_prefix('@') {
            return Ok(Some(Self::File(Path::new(path))));
        }
        if is_struct(text) {
            return Ok(Some(Self::Structs(text)));
        }
        if let Some(rest) = text.trim().strip_prefix('[') {
            let list = rest.strip_suffix(']');
            let list = list.ok_or_else(|| message!("`{text}` has no closing `]`", text))?;
            if is_struct(list) {
                return Ok(Some(Self::Structs(list)));
            }
            return Ok(Some(Self::List(components::split(list))));
        }
        let (shape, pattern) = match text.trim().split_once(':') {
            Some(("zeros", shape)) => (shape, Pattern::Zeros),
            Some(("iota", shape)) => (shape, Pattern::Iota),
            Some(("random", shape)) => (shape, Pattern::Random),
            Some(("uninit", shape)) => (shape, Pattern::Uninit),
            Some(("fill", rest)) => match rest.split_once(':') {
                Some((shape, value)) if is_struct(value) => (shape, Pattern::FillStruct(value)),
                Some((shape, value)) => (shape, Pattern::Fill(components::split(value))),
                None => return Err(message!("`{text}` lacks a value, as in fill:N:V", text)),
            },
            _ => return Ok(None),
        };
        Ok(Some(Self::Generated(Sizes::parse_shape(shape)?, pattern)))
    }

    /// Whether the elements have no values.
    pub(super) fn is_uninit(&self) -> bool {
        matches!(self, Self::Generated(_, Pattern::Uninit))
    }

    /// Whether the user has written out each number. For a struct, the numbers are its bytes.
    pub(super) fn lists_numbers(&self) -> bool {
        matches!(self, Self::List(_) | Self::Generated(_, Pattern::Fill(_)))
    }

    /// Whether the values can only be made from the fields of a struct.
    pub(super) fn needs_fields(&self, element: Element) -> bool {
        match self {
            Self::Structs(_) | Self::Generated(_, Pattern::FillStruct(_)) => true,
            Self::Generated(_, Pattern::Iota | Pattern::Random) => {
                element.kind == ElementKind::Struct
            }
            _ => false,
        }
    }

    /// The size in bytes, if the text alone gives it. A size that overflows is `u64::MAX`.
    pub(super) fn known_size(&self, element: Element) -> Option<u64> {
        let Self::Generated(shape, _) = self else { return None };
        let count = shape.product().map_or(u64::MAX, |count| count as u64);
        Some(count.saturating_mul(element.size() as u64))
    }

    /// Parses, generates or reads the elements. A pattern or a file may give at most `max_bytes`.
    ///
    /// `layout` must be given if the source [needs fields](Self::needs_fields).
    pub(super) fn values(
        &self,
        (element, layout): (Element, Option<&Layout>),
        max_bytes: u64,
        random: Rng,
        warnings: &mut Vec<Failure>,
    ) -> Result<Values, ValueError> {
        let fields = || layout.ok_or_else(|| message!("only a struct has fields"));
        let list = |bytes: Vec<u8>| {
            let shape = vec![bytes.len() / element.size()];
            Ok(Values::exact(bytes, shape))
        };
        let (shape, pattern) = match self {
            Self::File(path) => return Ok(clkit_data::load(path, element, max_bytes, warnings)?),
            Self::List(texts) => return list(components::parse_all(texts, element)?),
            Self::Structs(text) => return list(parse_structs(fields()?, text)?),
            Self::Generated(shape, pattern) => (shape, pattern),
        };
        let size = self.known_size(element).unwrap_or_default();
        let Some(count) = shape.product().filter(|_| size <= max_bytes) else {
            return Err(ValueError::too_large(size, max_bytes, LimitFor::Buffer));
        };
        let bytes = match pattern {
            Pattern::Zeros => vec![0; count * element.size()],
            Pattern::Fill(texts) if texts.len() == 1 => {
                components::parse_one(&vec![texts[0]; element.width], element)?.repeat(count)
            }
            Pattern::Fill(texts) => components::parse_one(texts, element)?.repeat(count),
            Pattern::FillStruct(text) => match parse_structs(fields()?, text)? {
                one if one.len() == element.size() => one.repeat(count),
                _ => return Err(message!("`fill` takes one struct").into()),
            },
            Pattern::Uninit => vec![UNINIT_BYTE; count * element.size()],
            Pattern::Iota if self.needs_fields(element) => {
                clkit_data::iota_structs(fields()?, count)?
            }
            Pattern::Random if self.needs_fields(element) => {
                clkit_data::random_structs(fields()?, count, random)?
            }
            Pattern::Iota => clkit_data::iota(element, count)?,
            Pattern::Random => clkit_data::random(element, count, random)?,
        };
        Ok(Values::exact(bytes, shape.0.iter().rev().copied().collect()))
    }
}

fn is_struct(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

fn parse_structs(layout: &Layout, text: &str) -> Result<Vec<u8>, ValueError> {
    layout.parse(text).map_err(|message| {
        let help =
            message!("give each field a value, as in '{example}'", example = layout.example());
        ValueError { message, help: Some(help) }
    })
}

#[cfg(test)]
mod tests {
    use clkit::Scalar;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_gives_whole_elements_within_the_limit_or_an_error(
            text in r"(zeros:|fill:|iota:|random:|uninit:|\[|)([0-9]{1,3}|[0-9]{18,21}|[-,:x. \]é]|nan|0x|e9){0,7}\]?",
            scalar in prop::sample::select(&[Scalar::Char, Scalar::ULong, Scalar::Half][..]),
            width in prop::sample::select(&[1usize, 3, 16][..]),
        ) {
            let element = Element::vector(scalar, width);
            if let Ok(Some(source)) = BufferSource::parse(&text)
                && let Ok(values) = source.values((element, None), 4096, fastrand::Rng::with_seed(0), &mut Vec::new())
            {
                prop_assert!(values.bytes.len() <= 4096);
                let count: usize = values.shape.iter().product();
                prop_assert_eq!(count * element.size(), values.bytes.len());
            }
        }
    }
}
