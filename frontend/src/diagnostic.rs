//! Errors and warnings as data.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// The `NAME` of `-WNAME`, for a warning.
    pub flag: Option<&'static str>,
    pub notes: Vec<(Span, String)>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, span, message, flag: None, notes: Vec::new() }
    }

    pub fn warning(flag: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, flag: Some(flag), ..Self::error(span, message) }
    }

    #[must_use]
    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push((span, message.into()));
        self
    }
}

/// The compile has failed long before this, so nothing later is kept.
const MAX_ERRORS: usize = 10_000;

/// What one compile has reported so far.
#[derive(Debug, Default)]
pub struct Diagnostics {
    reported: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        // An error with a flag may yet be turned off, so the compile has to go on.
        self.errors +=
            usize::from(diagnostic.severity == Severity::Error && diagnostic.flag.is_none());
        if self.errors <= MAX_ERRORS {
            self.reported.push(diagnostic);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    pub fn warning(&mut self, flag: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(flag, span, message));
    }

    pub fn note(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic { severity: Severity::Note, ..Diagnostic::error(span, message) });
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub(crate) fn errors_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.reported.iter_mut().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.reported
    }
}
