//! What `--print` and `--save` give, as text and as JSON.

use std::fmt;

use clkit_data::{Contents, Element, Layout};
use clkit_host::{message, say};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Number, Value};

/// An output with more elements than this is shortened.
const MAX_ELEMENTS: usize = 1024;
/// A shortened output has this many elements: half from its start, and half from its end.
const SHORTENED_ELEMENTS: usize = 32;

/// The printed buffers and the saved files of a run, without the rest of its report.
#[derive(Debug, Serialize)]
pub(crate) struct RunOutputs {
    #[serde(flatten)]
    pub(super) outputs: Printed,
    pub(super) saved: Vec<String>,
}

/// All that `--print` names. In JSON, it gives the keys `outputs` and `fields`.
#[derive(Debug)]
pub(super) struct Printed(pub(super) Vec<PrintedMemory>);

/// The contents of a buffer or an image, for `--print`.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PrintedMemory {
    name: String,
    /// The number of components in each element.
    width: usize,
    /// The numbers are kept as text, which holds the values of every type exactly.
    components: Vec<String>,
    /// The same elements by field, if they are structs whose fields are known.
    structs: Option<Vec<Contents>>,
    /// The number of elements that are left out of the middle.
    left_out: usize,
}

impl PrintedMemory {
    pub(super) fn new(
        name: String,
        (element, layout): (Element, Option<&Layout>),
        bytes: &[u8],
        keeps_all: bool,
    ) -> Self {
        let count = bytes.len() / element.size();
        let left_out =
            if keeps_all || count <= MAX_ELEMENTS { 0 } else { count - SHORTENED_ELEMENTS };
        let (start, rest) = bytes.split_at((count - left_out) / 2 * element.size());
        let end = &rest[left_out * element.size()..];
        let components = [start, end].into_iter().flat_map(|part| element.to_texts(part)).collect();
        let structs = layout.map(|layout| {
            let each = [start, end].into_iter().flat_map(|part| part.chunks_exact(element.size()));
            each.map(|bytes| layout.contents(bytes)).collect()
        });
        Self { name, width: element.width, components, structs, left_out }
    }
}

impl fmt::Display for RunOutputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outputs.fmt(f)?;
        write_saved(f, &self.saved)
    }
}

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|output| output.fmt(f))
    }
}

impl fmt::Display for PrintedMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |element: &[String]| match element {
            [scalar] => scalar.clone(),
            components => format!("({})", components.join(", ")),
        };
        let mut elements: Vec<_> = match &self.structs {
            Some(structs) => structs.iter().map(Contents::to_string).collect(),
            None => self.components.chunks(self.width).map(show).collect(),
        };
        if self.left_out > 0 {
            let gap = message!("... {count} more ...", count = self.left_out);
            elements.insert(elements.len() / 2, gap.localized());
        }
        match self.structs.is_some() && elements.len() > 1 {
            true => writeln!(f, "{} = [\n  {}\n]", self.name, elements.join(",\n  ")),
            false => writeln!(f, "{} = [{}]", self.name, elements.join(", ")),
        }
    }
}

pub(super) fn write_saved(f: &mut fmt::Formatter<'_>, paths: &[String]) -> fmt::Result {
    paths.iter().try_for_each(|path| say!(f, "Saved {path}", path))
}

impl Serialize for Printed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let numbers = self.0.iter().map(|output| {
            (&output.name, Vec::from_iter(output.components.iter().map(|text| to_json(text))))
        });
        let structs = self.0.iter().filter_map(|output| {
            Some((&output.name, Vec::from_iter(output.structs.as_ref()?.iter().map(AsJson))))
        });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("outputs", &Object(numbers))?;
        if structs.clone().next().is_some() {
            map.serialize_entry("fields", &Object(structs))?;
        }
        map.end()
    }
}

/// A JSON object with these keys and values, in their order.
struct Object<Entries>(Entries);

impl<Entries: Iterator<Item = (K, V)> + Clone, K: Serialize, V: Serialize> Serialize
    for Object<Entries>
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

/// A struct is an object in JSON. A vector is an array.
struct AsJson<'a>(&'a Contents);

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Contents::Number(text) => to_json(text).serialize(serializer),
            Contents::Vector(items) | Contents::Array(items) => {
                serializer.collect_seq(items.iter().map(AsJson))
            }
            Contents::Struct(fields) => {
                serializer.collect_map(fields.iter().map(|(name, it)| (name, AsJson(it))))
            }
        }
    }
}

/// JSON has no numbers for infinity and NaN, so these become strings.
fn to_json(text: &str) -> Value {
    let integer = text.parse().ok().and_then(Number::from_i128);
    let number = integer.or_else(|| text.parse().ok().and_then(Number::from_f64));
    number.map_or_else(|| text.to_lowercase().into(), Value::Number)
}
