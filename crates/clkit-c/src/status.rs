//! Turns errors and panics into a status and a message.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use clkit::{Code, Error, ErrorKind, Result};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Its documentation is in `header.h`.
#[unsafe(no_mangle)]
extern "C" fn clkit_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of the C function `function`, and returns its status.
pub(super) fn of(function: &'static str, body: impl FnOnce() -> Result<()>) -> i32 {
    // All that outlives a call is behind locks, and a panic never leaves it half-changed.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => 0,
        Ok(Err(error)) => report(function, error),
        Err(panic) => report(function, bug(&*panic)),
    }
}

fn report(function: &'static str, mut error: Error) -> i32 {
    // The caller knows the C function, and not the Rust function behind it.
    if error.call().starts_with("clkit") {
        error = Error::new(error.kind(), error.code(), function, error.message())
            .with_help(error.help());
    }
    let text = CString::new(error.to_string().replace('\0', " ")).unwrap_or_default();
    // This fails only in a thread that is ending.
    _ = LAST_ERROR.try_with(|last| last.replace(text));
    error.code().number()
}

fn bug(panic: &(dyn Any + Send)) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    let message = format!("clkit has a bug: {}", text.unwrap_or("a panic with no message"));
    refusal(Code::CL_INVALID_OPERATION, message, "please report it")
}

/// The error for a bad argument.
pub(super) fn invalid(message: impl Into<String>, help: impl Into<String>) -> Error {
    refusal(Code::CL_INVALID_VALUE, message, help)
}

/// Like [`invalid`], with another status.
pub(super) fn refusal(code: Code, message: impl Into<String>, help: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, code, "clkit", message).with_help(help)
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(of("clkit_sum", || panic!("index {}\0", 7)), -59);
        // SAFETY: the text lives until this thread's next failure.
        let text = unsafe { CStr::from_ptr(clkit_last_error()) }.to_string_lossy();
        clkit_testing::assert_mentions(text, &["in clkit_sum: clkit has a bug: index 7"]);
    }
}
