//! Text for a person, kept as a template with arguments until it is shown.
//!
//! The template is English, and stays in the code that has something to say. It is also the key
//! under which a translation can be looked up. JSON always gets the English text.
//!
//! ```
//! use clkit_host::message;
//!
//! let (path, line) = ("add.cl", 3);
//! let place = message!("line {line} of `{path}`", line, path);
//! let error = message!("there is a mistake on {place}", place);
//! assert_eq!(error.english(), "there is a mistake on line 3 of `add.cl`");
//! ```
//!
//! A placeholder holds only a name. The compiler checks that placeholders and arguments agree:
//!
//! ```compile_fail,E0080
//! clkit_host::message!("{count} errors in `{path}`", count = 2);
//! ```

mod lists;
mod macros;
mod serialize;
mod template;
#[cfg(test)]
mod tests;
mod tree;

pub use lists::{indented, joined, quoted, separated};
pub use serialize::for_another_process;
pub(crate) use serialize::is_for_another_process;
#[doc(hidden)]
pub use template::has_placeholders;
pub use tree::{Message, Template, ToMessage};
