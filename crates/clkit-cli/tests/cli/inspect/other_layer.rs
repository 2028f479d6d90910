//! `other_layer.c`, built.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::text;

pub(super) struct OtherLayer(TempDir);

impl OtherLayer {
    pub(super) fn new(flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("layer.c"), include_str!("other_layer.c")).unwrap();
        fs::write(folder.path().join("like_nvidia.h"), include_str!("like_nvidia.h")).unwrap();
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "layer.c", "-o", "layer.so"]).args(flags);
        cc.arg(format!("-DLAUNCHES={:?}", folder.path().join("launches")));
        text(cc.current_dir(folder.path()), 0);
        Self(folder)
    }

    /// Puts the layer below clkit's, and starts its count again.
    pub(super) fn add_to<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        fs::write(self.0.path().join("launches"), "").unwrap();
        command.env("OPENCL_LAYERS", self.0.path().join("layer.so"))
    }

    pub(super) fn launches(&self) -> u64 {
        self.0.path().join("launches").metadata().unwrap().len()
    }
}
