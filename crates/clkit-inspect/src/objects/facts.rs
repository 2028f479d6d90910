//! The driver's answers about one object.

use clkit_layer::format::Note;
use clkit_layer::read::Call;

/// Properties, such as `CL_DEVICE_NAME`, with their values. A property that failed is absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts(Vec<(u64, Vec<u8>)>);

impl Facts {
    /// What the layer learned in `call` about an object. `about_detail` is a device, an index or 0.
    pub(crate) fn noted(call: &Call, object: u64, about_detail: u64) -> Self {
        let answers = call.notes.iter().filter_map(|note| match note {
            Note::Answer { subject, detail, property, value }
                if (*subject, *detail) == (object, about_detail) =>
            {
                Some((*property, value.clone()))
            }
            _ => None,
        });
        Self(answers.collect())
    }

    fn bytes(&self, property: u64) -> Option<&[u8]> {
        self.0.iter().find(|(name, _)| *name == property).map(|(_, value)| value.as_slice())
    }

    pub(crate) fn number(&self, property: u64) -> Option<u64> {
        number_in(self.bytes(property)?)
    }

    /// A list of sizes or handles.
    pub(crate) fn list(&self, property: u64) -> Vec<u64> {
        let items = self.bytes(property).unwrap_or_default().chunks_exact(size_of::<usize>());
        items.filter_map(number_in).collect()
    }

    pub(crate) fn text(&self, property: u64) -> Option<String> {
        let text = self.bytes(property)?.split(|&byte| byte == 0).next()?;
        Some(String::from_utf8_lossy(text).trim().to_owned())
    }
}

/// An integer of 4 or 8 bytes.
pub(crate) fn number_in(bytes: &[u8]) -> Option<u64> {
    let narrow = || bytes.try_into().ok().map(|bytes| u32::from_ne_bytes(bytes).into());
    bytes.try_into().ok().map(u64::from_ne_bytes).or_else(narrow)
}
