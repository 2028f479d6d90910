//! Compiles a user's kernel in a child process, and shows the diagnostics with their hints.
//!
//! | To | Use |
//! |---|---|
//! | Accept `-I`, `-D`, `--std` and `--options` | [`CompilerFlags`] |
//! | Accept `--with` too, and build the files | [`BuildFlags`] |
//! | Check a file's name before any driver is loaded | [`require_readable`] |
//! | Compile a file on a device | [`compile()`] |
//! | Add hints, and find the flags that help | [`advise`] |
//! | Add clkit's own warnings | [`add_lints`], [`lint_warning`] |
//! | Get the diagnostics of a build in your own child process | [`Diagnostics::from_error`] |
//! | Get the diagnostics of a build in a user's program | [`diagnose_logs`] |
//! | Show diagnostics | `Display` for people, [`Diagnostics::for_editor`], or `Serialize` |
//!
//! This crate is internal to clkit. Its API may change in any release.

mod advice;
mod build_flags;
mod compilation;
mod compile;
mod compiler_flags;
mod diagnostics;
mod hints;
mod job;
mod kernel_facts;
mod kernel_file;
mod lints;
pub mod pattern;

pub use advice::{advise, compile_again, diagnose_logs};
pub use build_flags::BuildFlags;
pub use compilation::Compilation;
pub use compile::compile;
pub use compiler_flags::CompilerFlags;
pub use diagnostics::{Diagnostic, Diagnostics, EditorFormat};
pub use hints::{KernelRule, kernel_rules};
pub use job::Compile;
pub use kernel_facts::KernelFacts;
pub use kernel_file::{printable_path, require_readable};
pub use lints::{FindLints, LintFlags, add_lints, lint_warning};
