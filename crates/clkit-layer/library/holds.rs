//! Knows when the program's own code can hold up a queue, so that a check never waits for ever.

use std::cell::Cell;
use std::mem;
use std::sync::atomic::{AtomicI64, Ordering};

use crate::call::Call;
use crate::format::{Function, Parameter as P};

/// The user events that are not set, the event callbacks that have not returned, and all native
/// kernels so far.
static HOLDS: AtomicI64 = AtomicI64::new(0);

thread_local!(static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) });

type Notify = unsafe extern "system" fn(usize, i32, usize);

struct Callback {
    function: Notify,
    user_data: usize,
}

pub(crate) fn any() -> bool {
    HOLDS.load(Ordering::SeqCst) > 0
}

/// Whether this thread is in an event's callback. The driver may need the thread to do any work.
pub(crate) fn is_in_callback() -> bool {
    IS_IN_CALLBACK.get()
}

/// Passes a call on, and counts what it begins or ends.
pub(crate) fn forward(call: &mut Call) {
    use Function::*;
    let begins = match call.function {
        clSetEventCallback => call.get(P::notify) != 0,
        function => matches!(function, clCreateUserEvent | clEnqueueNativeKernel),
    };
    if begins {
        HOLDS.fetch_add(1, Ordering::SeqCst);
    }
    match call.function {
        clSetEventCallback if begins => set_callback(call),
        _ => call.forward(),
    }
    let ends = if call.succeeded() { call.function == clSetUserEventStatus } else { begins };
    if ends {
        HOLDS.fetch_sub(1, Ordering::SeqCst);
    }
}

fn set_callback(call: &mut Call) {
    // SAFETY: the program gave a function of this type. The driver passes the box to `run` once, or
    // refuses the call, and then the box is still ours.
    unsafe {
        let function = mem::transmute::<usize, Notify>(call.get(P::notify) as usize);
        let user_data = call.get(P::user_data) as usize;
        let callback = Box::into_raw(Box::new(Callback { function, user_data }));
        call.forward_with(&[(P::notify, run as *const () as u64), (P::user_data, callback as u64)]);
        if !call.succeeded() {
            drop(Box::from_raw(callback));
        }
    }
}

unsafe extern "system" fn run(event: usize, status: i32, callback: Box<Callback>) {
    let was_in_callback = IS_IN_CALLBACK.replace(true);
    // SAFETY: the program asked for this call.
    unsafe { (callback.function)(event, status, callback.user_data) };
    IS_IN_CALLBACK.set(was_in_callback);
    HOLDS.fetch_sub(1, Ordering::SeqCst);
}
