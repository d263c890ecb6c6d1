//! Cleanup before the process dies of a termination signal, and catching Ctrl-C instead.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

type CleanupHandler = Box<dyn Fn() + Send>;

static CLEANUP_HANDLERS: Mutex<Vec<CleanupHandler>> = Mutex::new(Vec::new());
/// Whether the next SIGINT only clears this flag.
static CATCHES_INTERRUPT: AtomicBool = AtomicBool::new(false);

/// While it exists, the first Ctrl-C does not end the process. A second one does.
pub struct InterruptGuard(());

impl InterruptGuard {
    pub fn new() -> Self {
        CATCHES_INTERRUPT.store(true, Ordering::Relaxed);
        register_cleanup(|| {});
        Self(())
    }

    pub fn is_interrupted(&self) -> bool {
        !CATCHES_INTERRUPT.load(Ordering::Relaxed)
    }
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        CATCHES_INTERRUPT.store(false, Ordering::Relaxed);
    }
}

/// Runs `handler` when a termination signal arrives, before the signal's default action. The first call spawns the
/// thread that receives the signals.
pub fn register_cleanup(handler: impl Fn() + Send + 'static) {
    let mut handlers = lock_handlers();
    #[cfg(unix)]
    if handlers.is_empty() {
        spawn_signal_thread();
    }
    handlers.push(Box::new(handler));
}

/// Keeps the signal thread from ending the process while `operation` runs.
pub fn defer_termination<T>(operation: impl FnOnce() -> T) -> T {
    let _handlers = lock_handlers();
    operation()
}

fn lock_handlers() -> MutexGuard<'static, Vec<CleanupHandler>> {
    CLEANUP_HANDLERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn spawn_signal_thread() {
    use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            if signal == SIGINT && CATCHES_INTERRUPT.swap(false, Ordering::Relaxed) {
                continue;
            }
            let handlers = lock_handlers();
            handlers.iter().for_each(|handler| handler());
            // Dying of the signal, unlike exiting, also stops a shell's loop.
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}
