//! Declares each part of the interface once, for both the library and the header.
//!
//! A file may use each macro once. In tests, the macro also makes a constant that describes its
//! items to `header`.

/// Declares functions that return a status. A body gives a `Result<()>`, which may use `?`.
macro_rules! functions {
    ($(
        $(#[doc = $doc:expr])*
        fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $body:block
    )*) => {
        $(
            $(#[doc = $doc])*
            ///
            /// # Safety
            /// Each handle must be null or live, and each pointer null or valid for its use.
            #[cfg_attr(not(test), unsafe(no_mangle))]
            #[cfg_attr(test, allow(dead_code))]
            unsafe extern "C" fn $name($($parameter: $type),*) -> i32 {
                super::status::of(stringify!($name), || $body)
            }
        )*

        #[cfg(test)]
        pub(super) const FUNCTIONS: &[super::header::Item] = &[$(super::header::Item {
            doc: &[$($doc),*],
            name: stringify!($name),
            parts: &[$((stringify!($parameter), stringify!($type))),*],
        }),*];
    };
}

/// Declares functions that start with a queue, and end with a wait list and an event, as
/// `clEnqueue*` does. The first parameter stands for all four, as a [`Call`](super::call::Call).
macro_rules! operations {
    ($(
        $(#[doc = $doc:expr])*
        fn $name:ident($call:ident, $($parameter:ident: $type:ty),* $(,)?) $body:block
    )*) => {
        functions! {$(
            $(#[doc = $doc])*
            fn $name(
                queue: cl_command_queue, $($parameter: $type,)*
                num_events_in_wait_list: cl_uint, event_wait_list: *const cl_event,
                event: *mut cl_event,
            ) {
                let work = |$call: &super::call::Call<'_>| -> clkit::Result<()> { $body };
                let count = num_events_in_wait_list;
                // SAFETY: the C caller's promise, which also covers the buffers that `work` wraps.
                unsafe { super::call::enqueue(queue, count, event_wait_list, event, &work) }
            }
        )*}
    };
}

/// Declares integer types, each with its named values.
macro_rules! constants {
    ($($(#[doc = $doc:expr])* type $name:ident { $($constant:ident = $value:literal,)* })*) => {
        $(
            $(#[doc = $doc])*
            pub(super) type $name = i32;
            $(pub(super) const $constant: $name = $value;)*
        )*

        #[cfg(test)]
        pub(super) const CONSTANTS: &[super::header::Item] = &[$(super::header::Item {
            doc: &[$($doc),*],
            name: stringify!($name),
            parts: &[$((stringify!($constant), stringify!($value))),*],
        }),*];
    };
}

/// Declares a struct.
macro_rules! structure {
    ($(#[doc = $doc:expr])* struct $name:ident { $($field:ident: $type:ty,)* }) => {
        $(#[doc = $doc])*
        #[repr(C)]
        struct $name {
            $($field: $type,)*
        }

        #[cfg(test)]
        pub(super) const STRUCTURE: super::header::Item = super::header::Item {
            doc: &[$($doc),*],
            name: stringify!($name),
            parts: &[$((stringify!($field), stringify!($type))),*],
        };
    };
}
