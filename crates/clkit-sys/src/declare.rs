//! Turns the list of declarations into a function table and a description of each function.

/// An OpenCL release, as `(major, minor)`.
pub type Release = (u32, u32);

/// What is known of one function of the C API.
#[derive(Debug)]
pub struct Function {
    /// The C name.
    pub name: &'static str,
    /// The heading under which the function is listed.
    pub topic: &'static str,
    /// What the function does, in one line.
    pub summary: &'static str,
    /// The function's position in a driver's dispatch table.
    pub slot: usize,
    /// The release that added the function.
    pub since: Release,
    /// The release that deprecated the function.
    pub deprecated: Option<Release>,
    /// Each parameter's name and Rust type.
    pub parameters: &'static [(&'static str, &'static str)],
    /// The Rust type that the function returns.
    pub returns: &'static str,
}

/// A type of callback that a program passes to the driver. No callback returns a value.
#[derive(Debug)]
pub struct Callback {
    /// The Rust type of a parameter that takes one.
    pub name: &'static str,
    /// Each parameter's name and Rust type.
    pub parameters: &'static [(&'static str, &'static str)],
}

/// A function that the table lacks.
#[derive(Clone, Copy, Debug)]
pub struct Missing {
    /// The release that added it.
    pub since: Release,
}

/// Declares the callback types. They are `extern "system"`, because OpenCL uses stdcall on 32-bit
/// Windows.
macro_rules! callbacks {
    ($($(#[$doc:meta])* $name:ident($($parameter:ident: $type:ty),*);)*) => {
        /// Every kind of callback in the core API.
        pub const CALLBACKS: &[Callback] = &[$(Callback {
            name: stringify!($name),
            parameters: &[$((stringify!($parameter), stringify!($type))),*],
        }),*];

        $($(#[$doc])* pub type $name = Option<unsafe extern "system" fn($($type),*)>;)*
    };
}
pub(crate) use callbacks;

/// Under each `"Topic":`, a function has a one-line doc comment, `[slot, since]` or
/// `[slot, since, deprecated]`, and its signature.
macro_rules! declare {
    ($($topic:literal: $(#[doc = $summary:literal] [$($history:tt)*]
        fn $name:ident $parameters:tt -> $returns:ty;)*)*) => {
        declare!(@flat $($([$topic, $summary, $($history)*] $name $parameters -> $returns;)*)*);
    };
    (@flat $([$topic:literal, $summary:literal, $slot:literal, $since:expr $(, $deprecated:expr)?]
        $name:ident($($parameter:ident: $type:ty),*) -> $returns:ty;)*) => {
        /// Every function of the core API.
        pub const FUNCTIONS: &[Function] = &[$(Function {
            name: stringify!($name),
            topic: $topic,
            summary: $summary.trim_ascii(),
            slot: $slot,
            since: $since,
            deprecated: declare!(@optional $($deprecated)?),
            parameters: &[$((stringify!($parameter), stringify!($type))),*],
            returns: stringify!($returns),
        }),*];

        /// The entry points of one loader or driver. Any of them may be absent.
        ///
        /// The pointers never dangle, because no library is ever unloaded.
        #[derive(Clone, Debug)]
        pub struct Api {$(
            #[doc = concat!("`", stringify!($name), "`, where there is one.")]
            pub $name: Option<unsafe extern "system" fn($($type),*) -> $returns>,
        )*}

        impl Api {
            /// Fills a table from `address_of`, which gives null for an absent function.
            ///
            /// # Safety
            /// Every address that is not null must point to that function, and stay valid until the
            /// process ends.
            pub unsafe fn resolve(
                mut address_of: impl FnMut(&Function) -> *mut c_void,
            ) -> Self {
                let mut addresses = FUNCTIONS.iter().map(&mut address_of);
                Self {$(
                    // SAFETY: an optional function pointer is laid out as a nullable address, and
                    // the caller guarantees the signature.
                    $name: addresses.next().and_then(|address| unsafe {
                        std::mem::transmute::<
                            *mut c_void,
                            Option<unsafe extern "system" fn($($type),*) -> $returns>,
                        >(address)
                    }),
                )*}
            }

            /// The address of the function of this name, if the table has it.
            pub fn address_of(&self, name: &str) -> Option<*mut c_void> {
                match name {
                    $(stringify!($name) => self.$name.map(|function| function as *mut c_void),)*
                    _ => None,
                }
            }

            /// This table without the functions that came after `release`.
            ///
            /// A loader exports all functions, and a call to a newer one would read past the end of
            /// an older driver's table.
            #[must_use]
            pub fn limited_to(&self, release: Release) -> Self {
                Self { $($name: self.$name.filter(|_| $since <= release),)* }
            }

            $(
                #[doc = $summary]
                ///
                /// # Safety
                /// The arguments must be as the OpenCL specification demands.
                #[inline]
                #[allow(clippy::too_many_arguments, reason = "the C API fixes them")]
                pub unsafe fn $name(&self, $($parameter: $type),*) -> Result<$returns, Missing> {
                    let function = self.$name.ok_or(Missing { since: $since })?;
                    // SAFETY: the caller's promise.
                    Ok(unsafe { function($($parameter),*) })
                }
            )*
        }
    };
    (@optional) => { None };
    (@optional $value:expr) => { Some($value) };
}
pub(crate) use declare;
