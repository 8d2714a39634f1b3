//! What a compile gives back.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::OnceLock;

use hlslc::reflection::Reflection;
use hlslc::{Diagnostic, Output, Severity};

use crate::foreign::{c_string, hlslc_bytes};

/// The products and diagnostics of one compile.
pub struct hlslc_result {
    output: Output,
    succeeded: bool,
    /// By a dispatch.
    printed: Option<String>,
    messages: CString,
    reflection: OnceLock<CString>,
    diagnostics: Vec<hlslc_diagnostic>,
    /// What the diagnostics point at.
    _strings: Vec<CString>,
    included_files: Vec<CString>,
}

/// How much a diagnostic matters.
#[repr(C)]
pub enum hlslc_severity {
    HLSLC_NOTE,
    HLSLC_WARNING,
    HLSLC_ERROR,
}

/// One error or warning. A later version may add members.
#[repr(C)]
pub struct hlslc_diagnostic {
    pub severity: hlslc_severity,
    pub message: *const c_char,
    /// Null if it is about the options.
    pub path: *const c_char,
    /// Counted from 1.
    pub line: u32,
    /// In bytes, counted from 1.
    pub column: u32,
    /// As the command line prints it, with the source line and any notes.
    pub rendered: *const c_char,
}

impl hlslc_result {
    /// An `Err` says why no compile could start.
    pub(crate) fn new(outcome: Result<Output, String>) -> Self {
        let refusal = outcome.as_ref().err().map(|why| Diagnostic::new(Severity::Error, why));
        Self::with(outcome.unwrap_or_default(), refusal.as_slice())
    }

    /// Of compiling a kernel, or of dispatching one.
    #[cfg(feature = "cpu")]
    pub(crate) fn of_run(
        diagnostics: &[Diagnostic],
        printed: &str,
        reflection: Option<&Reflection>,
    ) -> Self {
        let reflection = reflection.map_or_else(OnceLock::new, |it| c_string(&it.to_json()).into());
        Self {
            printed: Some(printed.into()),
            reflection,
            ..Self::with(Output::default(), diagnostics)
        }
    }

    fn with(output: Output, others: &[Diagnostic]) -> Self {
        let found = || output.diagnostics().iter().chain(others);
        let mut strings = Vec::new();
        let mut keep = |text: &str| strings.push_mut(c_string(text)).as_ptr();
        let convert = |diagnostic: &Diagnostic| hlslc_diagnostic {
            severity: match diagnostic.severity() {
                Severity::Error => hlslc_severity::HLSLC_ERROR,
                Severity::Warning => hlslc_severity::HLSLC_WARNING,
                _ => hlslc_severity::HLSLC_NOTE,
            },
            message: keep(diagnostic.message()),
            path: diagnostic.location().map_or(ptr::null(), |at| keep(at.path())),
            line: diagnostic.location().map_or(0, |at| at.line()),
            column: diagnostic.location().map_or(0, |at| at.column()),
            rendered: keep(&diagnostic.to_string()),
        };
        Self {
            succeeded: found().all(|diagnostic| diagnostic.severity() != Severity::Error),
            printed: None,
            messages: c_string(&found().map(Diagnostic::to_string).collect::<String>()),
            reflection: OnceLock::new(),
            diagnostics: found().map(convert).collect(),
            _strings: strings,
            included_files: output.included_files().map(c_string).collect(),
            output,
        }
    }
}

/// Frees a result, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_result_destroy(result: *mut hlslc_result) {
    if !result.is_null() {
        drop(unsafe { Box::from_raw(result) });
    }
}

/// Whether there was no error.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_succeeded(result: Option<&hlslc_result>) -> bool {
    result.is_some_and(|result| result.succeeded)
}

/// The DXIL container, the SPIR-V module or another target's text. Empty after an error.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_object(result: Option<&hlslc_result>) -> hlslc_bytes {
    hlslc_bytes::of(result.map_or(&[], |result| result.output.object()))
}

/// What an option such as -P or -emit-llvm asks for, or what a dispatch printed.
/// It does not end with a zero.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_text(result: Option<&hlslc_result>) -> hlslc_bytes {
    hlslc_bytes::of(
        result.map_or(&[], |result| {
            result.printed.as_deref().unwrap_or(result.output.text()).as_bytes()
        }),
    )
}

/// The object's interface as JSON, as --reflect writes it. Null if there is no object.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_reflection(result: Option<&hlslc_result>) -> *const c_char {
    let json = result.and_then(|result| {
        let describe = |it: &Reflection| result.reflection.get_or_init(|| c_string(&it.to_json()));
        result.output.reflection().map(describe).or(result.reflection.get())
    });
    json.map_or(ptr::null(), |json| json.as_ptr())
}

/// Every diagnostic, as the command line prints them.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_messages(result: Option<&hlslc_result>) -> *const c_char {
    result.map_or(c"", |result| &result.messages).as_ptr()
}

/// One diagnostic, or null after the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_diagnostic(
    result: Option<&hlslc_result>,
    index: usize,
) -> Option<&hlslc_diagnostic> {
    result?.diagnostics.get(index)
}

/// The path of one file that was read besides the source, or null after the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_included_file(
    result: Option<&hlslc_result>,
    index: usize,
) -> *const c_char {
    result.and_then(|it| it.included_files.get(index)).map_or(ptr::null(), |path| path.as_ptr())
}
