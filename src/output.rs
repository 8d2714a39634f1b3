//! What a compile gives back.

use std::time::Duration;

use crate::reflection::Reflection;
use crate::{Diagnostic, Severity};

/// The products and diagnostics of one compile. After an error it has no products.
#[derive(Clone, Debug, Default)]
pub struct Output {
    pub(crate) object: Vec<u8>,
    pub(crate) text: String,
    /// Its name and contents.
    pub(crate) debug_file: Option<(String, Vec<u8>)>,
    pub(crate) reflection: Option<Reflection>,
    pub(crate) parts: Vec<(crate::Destination, Vec<u8>)>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) included_files: Vec<String>,
    pub(crate) statistics: Option<String>,
    pub(crate) printed_ir: String,
    pub(crate) time_trace: Option<String>,
    pub(crate) timings: Vec<(&'static str, Duration)>,
}

impl Output {
    /// Whether there was no error.
    pub fn succeeded(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity() != Severity::Error)
    }

    /// The DXIL container, the SPIR-V module or another target's text. Empty unless one was [asked for](crate::Emit).
    pub fn object(&self) -> &[u8] {
        &self.object
    }

    /// The disassembly, preprocessed source, syntax tree or LLVM IR. Empty unless one was
    /// [asked for](crate::Emit).
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The debug information as a file of its own: a PDB for DXIL under `-Zi` or `-Zs`, and for
    /// SPIR-V under `-Fd`, the module with nothing stripped. Otherwise empty.
    pub fn debug_file(&self) -> &[u8] {
        self.debug_file.as_ref().map_or(&[], |(_, contents)| contents)
    }

    /// The name by which the object refers to its [debug file](Self::debug_file).
    pub fn debug_file_name(&self) -> Option<&str> {
        self.debug_file.as_ref().map(|(name, _)| name.as_str())
    }

    /// The object's interface, if it was [asked for](crate::Options::reflect).
    pub fn reflection(&self) -> Option<&Reflection> {
        self.reflection.as_ref()
    }

    /// In the order in which they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The path of each file that was read besides the source.
    pub fn included_files(&self) -> impl Iterator<Item = &str> {
        self.included_files.iter().map(String::as_str)
    }

    /// What `--stats` prints. It is for people, and its form may change.
    pub fn statistics(&self) -> Option<&str> {
        self.statistics.as_deref()
    }

    /// What `-print-after` prints.
    pub fn printed_ir(&self) -> &str {
        &self.printed_ir
    }

    /// What `-ftime-trace` writes: JSON for Chrome's tracing, Perfetto or Speedscope.
    pub fn time_trace(&self) -> Option<&str> {
        self.time_trace.as_deref()
    }

    /// About how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        let members = self.reflection.iter().flat_map(|it| &it.structs).map(|it| it.members.len());
        let entries = members.sum::<usize>() + self.included_files.len() + self.timings.len();
        self.object.len() + self.text.len() + entries * 128
    }

    /// How long each stage took. The stages' names may change between versions.
    pub fn timings(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.timings.iter().copied()
    }
}
