//! The library's public API, on real drivers. The tests share one program, because linking is slow.

mod arguments;
mod buffers;
mod commands;
mod coverage;
mod derives;
mod devices;
mod diagnostics;
mod events;
mod examples;
#[cfg(unix)]
mod exit;
mod extending;
mod images;
mod interop;
mod launches;
mod lifetimes;
mod loading;
mod mapping;
mod model;
mod ordering;
mod partitions;
mod programs;
mod sizes;
mod sources;
mod staging;
mod strain;
mod streams;
mod svm;
mod versions;
#[cfg(windows)]
mod windows;

use clkit::{Args, Code, Context, Error, ErrorKind, Kernel, Queue, Result};

/// The kernel called `k` in `source`.
fn kernel(context: &Context, source: &str) -> Result<Kernel> {
    context.build(source)?.kernel("k")
}

/// Runs one work-item.
fn run(queue: &Queue, kernel: &Kernel, arguments: impl Args) -> Result<()> {
    // SAFETY: the tests' kernels stay within what they are given, if they are launched at all.
    unsafe { queue.launch(kernel, 1, arguments) }
}

/// Fails unless `outcome` is an error with this code that mentions each of `parts`.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T>, code: Code, parts: &[&str]) -> Error {
    let error = outcome.unwrap_err();
    assert_eq!(error.code(), code, "{error}");
    clkit_testing::assert_mentions(&error, &[&code.to_string(), error.call(), "\n  help: "]);
    clkit_testing::assert_mentions(&error, parts);
    error
}

/// The value of `outcome` if the device `has` the feature. Otherwise, checks that `outcome` is an
/// error that names the feature.
#[track_caller]
fn if_supported<T: std::fmt::Debug>(has: bool, outcome: Result<T>, name: &str) -> Option<T> {
    if has {
        return Some(outcome.unwrap());
    }
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    clkit_testing::assert_mentions(error, &[name]);
    None
}

fn is_on(context: &Context, platform: &str) -> bool {
    context.device().platform().name() == platform
}
