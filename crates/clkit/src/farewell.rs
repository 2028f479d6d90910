//! Sees out the work of a queue that is dropped while it is busy.
//!
//! PoCL and rusticl compile kernels on threads of their own, and crash if exit handlers tear the
//! compiler down under them. A `?` in `main` just after a launch is enough. Dropping must not wait,
//! so a helper thread does, and the thread that dropped the queue gives that helper a little time
//! when it ends. For the main thread, that is before any exit handler runs.

use std::cell::RefCell;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Long enough to compile a kernel, and short enough that an endless one does not hold up the exit.
const PATIENCE: Duration = Duration::from_secs(5);

struct Helpers(Vec<JoinHandle<()>>);

thread_local! {
    static HELPERS: RefCell<Helpers> = const { RefCell::new(Helpers(Vec::new())) };
}

/// Runs `finish` in the background, or else just drops it.
pub(crate) fn see_out(finish: impl FnOnce() + Send + 'static) {
    // Windows stops every other thread before it runs exit handlers.
    if cfg!(windows) {
        return;
    }
    if let Ok(helper) = std::thread::Builder::new().name("clkit-release".into()).spawn(finish) {
        let helper = Helpers(vec![helper]);
        // If this thread is ending already, `helper` is dropped, and so waited for, right here.
        let _ = HELPERS.try_with(move |helpers| helpers.borrow_mut().adopt(helper));
    }
}

impl Helpers {
    fn adopt(&mut self, mut others: Self) {
        self.0.retain(|helper| !helper.is_finished());
        self.0.append(&mut others.0);
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        while !self.0.iter().all(JoinHandle::is_finished) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
