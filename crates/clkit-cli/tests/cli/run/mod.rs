//! `clkit run`, on real drivers.

mod arguments;
mod faults;
mod files;
mod oclgrind;
mod results;
mod sanitize;
mod structs;

use std::fs;
use std::process::Command;

use clkit_testing::{OCLGRIND, POCL, RUSTICL, Vendors, assert_mentions};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{clkit, json, text};

const ADD: &str =
    "kernel void add(global const float *a, global const float *b, global float *c, int n) {
    int i = get_global_id(0);
    if (i < n) c[i] = a[i] + b[i];
}";
const ADD_ARGUMENTS: &str =
    "--global 4 --arg a=iota:4 --arg b=fill:4:0.5 --arg c=zeros:4 --arg n=4";

/// A line that drivers compile, and that is beyond a limit of clkit's own front end.
fn unreadable_line() -> String {
    format!("typedef int {}Deep;\n", "*".repeat(300))
}

/// A folder with a kernel in `k.cl`.
struct KernelFolder {
    folder: TempDir,
    vendors: Vendors,
}

impl KernelFolder {
    fn on(driver: &str, source: &str) -> Self {
        let kernel_folder = Self {
            folder: TempDir::new().unwrap(),
            vendors: Vendors::empty().with("only", driver),
        };
        kernel_folder.write("k.cl", source);
        kernel_folder
    }

    /// Uses Oclgrind, which compiles fastest.
    fn with(source: &str) -> Self {
        Self::on(OCLGRIND, source)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        fs::read(self.folder.path().join(name))
    }

    fn run(&self, arguments: &str) -> Command {
        let mut command = clkit(&self.vendors, &format!("run k.cl {arguments}"));
        command.current_dir(&self.folder).env("SHELL", "/bin/bash");
        command
    }

    #[track_caller]
    fn outputs(&self, arguments: &str) -> Value {
        json(&mut self.run(arguments), 0)["outputs"].take()
    }
}
