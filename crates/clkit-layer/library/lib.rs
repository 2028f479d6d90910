//! The shared library that runs inside a program.
//!
//! A loader with layers starts it through `loader.rs`. For any other loader, the program loads it
//! in the loader's place. Either way, each call arrives in `entry_points.rs`, and `intercept.rs`
//! shows what happens next.
//!
//! This code is a guest in another process, so it keeps these rules:
//!
//! - It records, and makes the calls that the command asks for. The command does the thinking.
//! - It never panics, prints, or keeps a file open.
//! - It holds none of its locks while it calls the driver, the system's loader or Python.
//! - It hides what it changes from the program.

#![cfg(any(windows, all(target_os = "linux", target_env = "gnu")))]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[macro_use]
#[path = "../src/format/mod.rs"]
#[allow(dead_code, unused_imports, unreachable_pub, reason = "the command uses the rest")]
mod format;

mod argument_info;
mod arguments;
mod call;
mod capture;
mod driver;
mod entry_points;
mod evidence;
mod extensions;
mod facts;
mod hashes;
mod holds;
mod host_memory;
mod intercept;
mod loader;
mod only_device;
mod only_driver;
mod os;
mod per_process;
mod plan;
mod profiling;
mod python;
mod recorder;
mod references;
mod sampling;
mod stack;
mod tail;
mod timing;
mod twins;

use std::sync::{Mutex, MutexGuard, PoisonError};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
