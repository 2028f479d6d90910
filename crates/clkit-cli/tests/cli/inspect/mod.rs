//! `trace` and `sanitize`, on small C programs.

mod advice;
mod calls;
mod getting_in;
mod hiding;
mod host;
mod kernels;
mod ordering;
mod other_layer;
mod page;
mod real_programs;
mod sanitize;
mod stored_reports;
mod summary;
mod timeline;

pub(crate) use host::{Host, row};
