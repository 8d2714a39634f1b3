//! Diagnostics as text.

use std::fmt::{self, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Location, Note, Severity};

/// A way to print diagnostics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `file:line:column: error: message`, then the source line.
    #[default]
    Clang,
    /// The same in a terminal's colours.
    ClangInColor,
    /// `file(line,column): error: message`, then the source line.
    Msvc,
    /// One JSON object on one line.
    Json,
}

impl Diagnostic {
    /// The diagnostic and its notes, ending with a line break.
    pub fn render(&self, format: Format) -> String {
        let mut text = String::new();
        _ = self.write(&mut text, format);
        text
    }

    fn write(&self, out: &mut dyn Write, format: Format) -> fmt::Result {
        if format == Format::Json {
            return self.write_json(out);
        }
        for Location { path, line, .. } in &self.included_from {
            writeln!(out, "In file included from {path}:{line}:")?;
        }
        self.main.write(out, self.severity, self.flag, format)?;
        self.notes.iter().try_for_each(|note| note.write(out, Severity::Note, None, format))
    }

    fn write_json(&self, out: &mut dyn Write) -> fmt::Result {
        write!(out, r#"{{"severity":"{}",{}"#, self.severity.name(), self.main.json_fields())?;
        if let Some(flag) = self.flag {
            write!(out, r#","flag":{}"#, json_string(flag))?;
        }
        let objects = |fields: Vec<String>| {
            fields.iter().map(|fields| format!("{{{fields}}}")).collect::<Vec<_>>().join(",")
        };
        let includes = objects(self.included_from.iter().map(Location::json_fields).collect());
        let notes = objects(self.notes.iter().map(Note::json_fields).collect());
        writeln!(out, r#","included_from":[{includes}],"notes":[{notes}]}}"#)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Format::Clang)
    }
}

impl Severity {
    fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

impl Note {
    fn write(
        &self,
        out: &mut dyn Write,
        severity: Severity,
        flag: Option<&str>,
        format: Format,
    ) -> fmt::Result {
        let (level, color) = match severity {
            Severity::Note => (Level::NOTE, AnsiColor::BrightGreen),
            Severity::Warning => (Level::WARNING, AnsiColor::Yellow),
            Severity::Error => (Level::ERROR, AnsiColor::BrightRed),
        };
        let (renderer, bold, tint) = match format {
            Format::ClangInColor => {
                (Renderer::styled(), Style::new().bold(), color.on_default().bold())
            }
            _ => (Renderer::plain(), Style::new(), Style::new()),
        };
        let place = match &self.location {
            None => "hlslc".into(),
            Some(at) if format == Format::Msvc => {
                format!("{}({},{})", at.path, at.line, at.column())
            }
            Some(at) => format!("{}:{}:{}", at.path, at.line, at.column()),
        };
        let (name, message) = (severity.name(), &self.message);
        let flag = flag.map(|flag| format!(" [-W{flag}]")).unwrap_or_default();
        writeln!(
            out,
            "{bold}{place}:{bold:#} {tint}{name}:{tint:#} {bold}{message}{flag}{bold:#}"
        )?;

        let Some(at) = self.location.as_ref().filter(|at| !at.line_text.is_empty()) else {
            return Ok(());
        };
        let snippet = Snippet::source(&at.line_text)
            .line_start(at.line as usize)
            .annotation(AnnotationKind::Primary.span(at.bytes.clone()));
        let drawing = renderer.render(&[Group::with_level(level).element(snippet)]);
        // The first line is only the gutter.
        drawing.lines().skip(1).try_for_each(|line| writeln!(out, "  {line}"))
    }

    fn json_fields(&self) -> String {
        let place = self.location.as_ref().map(|at| format!(",{}", at.json_fields()));
        format!(r#""message":{}{}"#, json_string(&self.message), place.unwrap_or_default())
    }
}

impl Location {
    fn json_fields(&self) -> String {
        let (file, line, column) = (json_string(&self.path), self.line, self.column());
        format!(r#""file":{file},"line":{line},"column":{column},"length":{}"#, self.bytes.len())
    }
}

fn json_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\0'..' ' => _ = write!(quoted, "\\u{:04x}", u32::from(character)),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
