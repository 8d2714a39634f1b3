//! The texts that `hlslc` and `libdxcompiler` both give of a compile. They are not stable API.

use super::CommandLine;
use crate::{Diagnostic, Format, Output, Severity};

#[doc(hidden)]
impl CommandLine {
    /// Up to the limit on errors.
    pub fn render_diagnostics(&self, output: &Output, format: Format) -> String {
        let mut text = String::new();
        let mut errors = 0;
        for diagnostic in output.diagnostics() {
            errors += usize::from(diagnostic.severity() == Severity::Error);
            if self.error_limit != 0 && errors > self.error_limit {
                let message = "there are more errors; -ferror-limit=0 prints them all";
                return text + &Diagnostic::new(Severity::Note, message).render(format);
            }
            text += &diagnostic.render(format);
        }
        text
    }

    /// A rule for `make` that lists the files read.
    pub fn make_rule(&self, output: &Output) -> String {
        let files = std::iter::once(self.input.as_str()).chain(output.included_files());
        let files: Vec<_> = files.map(escape).collect();
        format!("{}: {}\n", escape(&self.dependency_target), files.join(" \\\n  "))
    }
}

/// A path as `make` and Ninja read one. Backslashes before a special character are doubled.
fn escape(path: &str) -> String {
    let mut escaped = String::new();
    for (at, character) in path.char_indices() {
        let is_drive = character == ':' && at == 1 && path[2..].starts_with(['/', '\\']);
        if " \t#:".contains(character) && !is_drive {
            let before = &path[..at];
            escaped += &before[before.trim_end_matches('\\').len()..];
            escaped.push('\\');
        }
        escaped.extend((character == '$').then_some('$').into_iter().chain([character]));
    }
    escaped
}

#[doc(hidden)]
impl Output {
    pub fn time_report(&self) -> String {
        let line = |(stage, time): (_, std::time::Duration)| {
            format!("{:9.3} ms  {stage}\n", time.as_secs_f64() * 1e3)
        };
        self.timings().map(line).collect()
    }
}
