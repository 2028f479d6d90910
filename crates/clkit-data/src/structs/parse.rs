//! Reads text such as `{id=1, pos=(1,2,3,4)}` into the bytes of structs.

use clkit::Scalar;
use clkit_host::message;
use clkit_host::message::{Message, joined};

use super::{Field, Layout};
use crate::Element;
use crate::excerpt::excerpt;

impl Layout {
    /// The bytes of the values in `list`, which commas separate. The padding is 0.
    pub fn parse(&self, list: &str) -> Result<Vec<u8>, Message> {
        let items = split(list)?;
        let mut bytes = vec![0; items.len() * self.size()];
        for (index, item) in items.iter().enumerate() {
            let path = if items.len() > 1 { format!("[{index}]") } else { String::new() };
            self.write(item, &path, &mut bytes[index * self.size()..])?;
        }
        Ok(bytes)
    }

    /// Writes one value to the start of `bytes`. `path` names it in an error.
    fn write(&self, text: &str, path: &str, bytes: &mut [u8]) -> Result<(), Message> {
        let locate = |problem| at(path, problem);
        match self {
            Self::Bool => {
                bytes[0] = match text {
                    "0" | "false" => 0,
                    "1" | "true" => 1,
                    _ => return Err(locate(message!("a bool is 0, 1, false or true"))),
                };
            }
            Self::Numbers(element) => {
                let parsed = element.parse(&items(text, element.width).map_err(locate)?);
                bytes[..element.size()].copy_from_slice(&parsed.map_err(locate)?);
            }
            Self::Array(element, length) => {
                for (index, item) in items(text, *length).map_err(locate)?.iter().enumerate() {
                    let place = &mut bytes[index * element.size()..];
                    element.write(item, &format!("{path}[{index}]"), place)?;
                }
            }
            Self::Struct { fields, .. } => {
                for (field, value) in fields.iter().zip(values(text, fields).map_err(locate)?) {
                    let path = format!("{path}.{}", field.name);
                    field.layout.write(value, &path, &mut bytes[field.offset..])?;
                }
            }
        }
        Ok(())
    }

    /// A value of this type in which every number is 0, such as `{id=0,pos=(0,0)}`.
    pub fn example(&self) -> String {
        match self {
            Self::Numbers(Element { width: width @ 2..=4, .. }) => {
                format!("({})", vec!["0"; *width].join(","))
            }
            Self::Bool | Self::Numbers(_) => "0".into(),
            // One value stands for all elements, but a list would be read as the array itself.
            Self::Array(element, _) if matches!(**element, Self::Numbers(_)) => "0".into(),
            Self::Array(element, _) => element.example(),
            Self::Struct { fields, .. } => {
                let fields = fields.iter().map(|it| format!("{}={}", it.name, it.layout.example()));
                format!("{{{}}}", Vec::from_iter(fields).join(","))
            }
        }
    }

    /// An array of `size` bytes, for a type whose fields overlap.
    pub fn bytes(size: usize) -> Self {
        Self::Array(Box::new(Self::Numbers(Element::vector(Scalar::UChar, 1))), size)
    }
}

fn at(path: &str, problem: Message) -> Message {
    match path.trim_start_matches('.') {
        "" => problem,
        path => message!("in `{path}`: {problem}", path, problem),
    }
}

/// The text of each of `count` items. One value that is not a list stands for all of them.
fn items(text: &str, count: usize) -> Result<Vec<&str>, Message> {
    let Some(list) = inside(text, '(', ')').or_else(|| inside(text, '[', ']')) else {
        return Ok(vec![text; count]);
    };
    match split(list)? {
        items if items.len() == count => Ok(items),
        items if count == 1 => {
            Err(message!("it takes one value, not {given}", given = items.len()))
        }
        items => Err(message!("it takes {count} values, not {given}", count, given = items.len())),
    }
}

/// The text of each field's value, in the order of `fields`.
fn values<'a>(text: &'a str, fields: &[Field]) -> Result<Vec<&'a str>, Message> {
    let names = |keep: &dyn Fn(usize) -> bool| {
        joined((0..fields.len()).filter(|&it| keep(it)).map(|it| format!("`{}`", fields[it].name)))
    };
    let list = inside(text, '{', '}');
    let list =
        list.ok_or_else(|| message!("`{text}` is not a struct in braces", text = excerpt(text)))?;
    let mut values = vec![None; fields.len()];
    for item in split(list)? {
        let named = item.split_once('=').filter(|(name, _)| !name.contains(['{', '(', '[']));
        let Some((name, value)) = named else {
            return Err(message!("write `{item}` as FIELD=VALUE", item = excerpt(item)));
        };
        let name = name.trim();
        let Some(index) = fields.iter().position(|field| field.name == name) else {
            let (name, names) = (excerpt(name), names(&|_| true));
            return Err(message!("the struct has no field `{name}`, only {names}", name, names));
        };
        if values[index].replace(value.trim()).is_some() {
            return Err(message!("the field `{name}` is given twice", name));
        }
    }
    let given: Option<_> = values.iter().copied().collect();
    given.ok_or_else(|| {
        message!("no value is given for {names}", names = names(&|it| values[it].is_none()))
    })
}

fn inside(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// Splits at the commas that are outside all brackets. A comma may follow the last item.
fn split(list: &str) -> Result<Vec<&str>, Message> {
    let (mut items, mut start, mut closers) = (Vec::new(), 0, Vec::new());
    let unpaired = || message!("the brackets in `{list}` are not in pairs", list = excerpt(list));
    for (position, character) in list.char_indices() {
        match character {
            '{' => closers.push('}'),
            '(' => closers.push(')'),
            '[' => closers.push(']'),
            '}' | ')' | ']' if closers.pop() != Some(character) => return Err(unpaired()),
            ',' if closers.is_empty() => {
                items.push(list[start..position].trim());
                start = position + 1;
            }
            _ => {}
        }
    }
    items.extend(Some(list[start..].trim()).filter(|last| !last.is_empty()));
    if closers.is_empty() { Ok(items) } else { Err(unpaired()) }
}
