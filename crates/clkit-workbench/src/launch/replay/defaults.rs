//! Completes the flags of a launch from a capture.

use std::path::Path;

use clkit_capture::{Capture, Form};
use clkit_host::output::Failure;

use crate::launch::flags::LaunchFlags;
use crate::launch::sizes::Sizes;

impl LaunchFlags {
    /// The capture that `--replay` names.
    pub(crate) fn capture(&self) -> Result<Option<Capture>, Failure> {
        self.replay.as_ref().map(|folder| Capture::open(folder.as_ref())).transpose()
    }

    /// These flags, with the capture's file, kernel, options and sizes where the user gave none.
    pub(crate) fn completed(mut self) -> Result<Self, Failure> {
        let Some(capture) = self.capture()? else { return Ok(self) };
        let manifest = &capture.manifest;
        if self.file.is_empty() {
            self.file = capture.path(&manifest.program.file).into();
        }
        self.kernel.get_or_insert_with(|| manifest.kernel.clone());
        self.compiler.options.inherit(&manifest.program.options, capture.folder());
        // With another number of dimensions, the captured sizes mean nothing.
        let dimensions = self.global.get_or_insert(Sizes(manifest.global.clone())).0.len();
        if dimensions == manifest.global.len() {
            self.local = self.local.or(manifest.local.clone().map(Sizes));
            self.offset = self.offset.or(manifest.offset.clone().map(Sizes));
        }
        Ok(self)
    }

    /// What the file holds. Only a capture's own file can be anything but source.
    pub(crate) fn form(&self, capture: &Capture) -> Form {
        if self.has_file_of(capture) { capture.manifest.program.form } else { Form::Source }
    }

    /// Whether these completed flags change nothing about the captured launch.
    pub(super) fn are_those_of(&self, capture: &Capture) -> bool {
        let manifest = &capture.manifest;
        let sizes = [&self.global, &self.local, &self.offset].map(|it| it.as_ref().map(|it| &it.0));
        self.has_file_of(capture)
            && self.kernel.as_ref() == Some(&manifest.kernel)
            && sizes == [Some(&manifest.global), manifest.local.as_ref(), manifest.offset.as_ref()]
            && self.compiler.words().is_empty()
            && self.data.arguments.is_empty()
            && !self.sanitize.is_on()
    }

    fn has_file_of(&self, capture: &Capture) -> bool {
        Path::new(&self.file) == capture.path(&capture.manifest.program.file)
    }
}
