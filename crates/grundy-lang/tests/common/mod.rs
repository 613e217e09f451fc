//! What the tests share.

use grundy_core::{Budget, Error, ErrorKind, Limits};

pub fn budget() -> Budget {
    Budget::new(Limits::with_memory(1 << 20))
}

/// The text that an input error points at. Also checks what every such error promises.
#[track_caller]
pub fn culprit<'a>(error: &Error, text: &'a str) -> &'a str {
    assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    assert!(!error.message().starts_with(char::is_uppercase) && !error.message().ends_with('.'), "{error}");
    let (kept, span) = error.location().unwrap_or_else(|| panic!("no location in {text:.80}: {error}"));
    assert!(kept == text, "{error} is tied to {kept:.80}, not {text:.80}");
    &text[span.start as usize..span.end as usize]
}
