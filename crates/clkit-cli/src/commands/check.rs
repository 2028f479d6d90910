//! `clkit check`.

use std::path::PathBuf;
use std::process::ExitCode;

use clkit_compile::{BuildFlags, LintFlags};
use clkit_host::output;
use clkit_host::output::Outcome;
use clkit_host::settings::Settings;
use clkit_workbench::check::{Format, Request};

#[derive(Debug, clap::Args)]
pub(crate) struct Flags {
    /// OpenCL C source files. Without --join, each file is compiled separately
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Build the files as one program, in this order
    #[arg(long)]
    join: bool,
    /// Compile on every usable device. With -d, compile on every device that matches
    #[arg(long)]
    all: bool,
    /// How to show errors and warnings
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
    /// Exit with status 1 if there is a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    lints: LintFlags,
    #[command(flatten)]
    compiler: BuildFlags,
}

pub(crate) fn run(settings: &Settings, flags: &Flags, json: bool) -> ExitCode {
    let Flags { files, join, all, format, deny_warnings, lints, compiler } = flags;
    let request = Request {
        files,
        join: *join,
        flags: compiler,
        on_every_device: *all,
        format: *format,
        lints,
        denies_warnings: *deny_warnings,
    };
    output::show(json, Outcome::of(|warnings| request.check(settings, warnings)))
}
