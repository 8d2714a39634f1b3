//! Keeps a fault in the compiler from reaching its host.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::{Diagnostic, Output, Severity};

/// The stages recurse as deeply as their limits on nesting allow. Untouched pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

thread_local! {
    /// While this thread compiles: where it has panicked, if it has.
    static PANICKED_AT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs a compile on a stack of its own, and turns a panic into a diagnostic.
pub(crate) fn guarded(input: &str, run: impl FnOnce() -> Output) -> Output {
    silence_panics();
    let outer = PANICKED_AT.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(|| stacker::grow(STACK_BYTES, run)));
    let place = PANICKED_AT.replace(outer).unwrap_or_default();
    result.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        let message = format!(
            "internal compiler error on '{input}': {cause}{place}; \
             '--reproducer FILE' saves what a bug report needs"
        );
        Output { diagnostics: vec![Diagnostic::new(Severity::Error, message)], ..Output::default() }
    })
}

/// The host's hook goes on getting every panic but a compile's.
fn silence_panics() {
    static INSTALLED: Once = Once::new();
    if std::thread::panicking() {
        return;
    }
    INSTALLED.call_once(|| {
        let host = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let note = |place: &RefCell<Option<String>>| {
                let at = info.location().map(|it| format!(" ({}:{})", it.file(), it.line()));
                place.borrow_mut().as_mut().map(|place| *place = at.unwrap_or_default())
            };
            if PANICKED_AT.try_with(note).ok().flatten().is_none() {
                host(info);
            }
        }));
    });
}
