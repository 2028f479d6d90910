//! Sees out the work of what is dropped while it is busy.
//!
//! PoCL and rusticl compile kernels on threads of their own, and crash if exit handlers tear the
//! compiler down under them. A `?` in `main` just after a launch is enough. Dropping must not wait,
//! so another thread does, and the thread that dropped gives that one a little time when it ends.
//! For the main thread, that is before any exit handler runs.

use std::cell::RefCell;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// Long enough to compile a kernel, and short enough that an endless one does not hold up the exit.
const PATIENCE: Duration = Duration::from_secs(5);

/// Windows stops every other thread before it runs exit handlers.
const IS_NEEDED: bool = !cfg!(windows);

/// Work that this thread has left to another. It is done when this is dropped.
pub(crate) struct Errand {
    alive: Arc<()>,
}

#[derive(Default)]
struct Errands(Vec<Weak<()>>);

thread_local! {
    static ERRANDS: RefCell<Errands> = RefCell::default();
}

impl Errand {
    pub fn new() -> Self {
        let alive = Arc::new(());
        if IS_NEEDED {
            let _ = ERRANDS.try_with(|errands| errands.borrow_mut().add(&alive));
        }
        Self { alive }
    }
}

/// Runs `finish` in the background, or else just drops it.
pub(crate) fn see_out(finish: impl FnOnce() + Send + 'static) {
    if !IS_NEEDED {
        return;
    }
    let errand = Errand::new();
    // If this thread is ending already, it is waited for right here.
    let _late =
        ERRANDS.try_with(|_| ()).err().map(|_| Errands(vec![Arc::downgrade(&errand.alive)]));
    let _ = std::thread::Builder::new().name("clkit-release".into()).spawn(|| {
        finish();
        drop(errand);
    });
}

impl Errands {
    fn add(&mut self, errand: &Arc<()>) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|errand| errand.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        self.0.push(Arc::downgrade(errand));
    }
}

impl Drop for Errands {
    fn drop(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        while self.0.iter().any(|errand| errand.strong_count() > 0) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
