//! `-verify`: compares the diagnostics with those that comments in the source expect.
//!
//! The form is clang's: `expected-error@+1 2 {{part of the message}}`, with `warning` or `note`
//! for `error`. The line (`@N`, `@+N`, `@-N`, or `@*` for anywhere) and the count (`N` or `N+`) are
//! optional.

use hlslc::{Location, Output, Severity, Source};

const KINDS: [(&str, Severity); 3] =
    [("error", Severity::Error), ("warning", Severity::Warning), ("note", Severity::Note)];

struct Expectation<'a> {
    written_on: u32,
    severity: Severity,
    line: Option<u32>,
    count: usize,
    or_more: bool,
    text: &'a str,
}

/// One line for each difference.
pub fn mismatches(source: &Source, output: &Output) -> Result<String, String> {
    let path = source.path();
    let mut seen: Vec<(Severity, Option<&Location>, &str)> = Vec::new();
    for found in output.diagnostics() {
        seen.push((found.severity(), found.location(), found.message()));
        seen.extend(found.notes().iter().map(|it| (Severity::Note, it.location(), it.message())));
    }
    // Like clang, it leaves out the notes that only trace a position.
    seen.retain(|(.., message)| !message.starts_with("expanded from macro"));

    let mut report = String::new();
    for expected in expectations(source)? {
        let mut matched = 0;
        seen.retain(|&(severity, at, message)| {
            let here = |line| at.is_some_and(|at| at.line() == line && at.path() == path);
            let matches = severity == expected.severity
                && expected.line.is_none_or(here)
                && message.contains(expected.text)
                && (expected.or_more || matched < expected.count);
            matched += usize::from(matches);
            !matches
        });
        if matched < expected.count {
            let Expectation { written_on, text, .. } = expected;
            report += &format!("{path}:{written_on}: expected but not seen: {text}\n");
        }
    }
    for (severity, at, message) in seen {
        let (path, line) = at.map_or((path, 0), |at| (at.path(), at.line()));
        report += &format!("{path}:{line}: seen but not expected: {severity:?}: {message}\n");
    }
    Ok(report)
}

fn expectations(source: &Source) -> Result<Vec<Expectation<'_>>, String> {
    let mut all = Vec::new();
    for (number, line) in (1..).zip(source.text().lines()) {
        for directive in line.split("expected-").skip(1) {
            for (name, severity) in KINDS {
                let Some(rest) = directive.strip_prefix(name) else { continue };
                let malformed =
                    || format!("{}:{number}: malformed 'expected-{name}'", source.path());
                all.push(parse(rest, severity, number).ok_or_else(malformed)?);
            }
        }
    }
    if all.is_empty() && !source.text().contains("expected-no-diagnostics") {
        return Err("-verify found no expectation, and no 'expected-no-diagnostics'".into());
    }
    Ok(all)
}

fn parse(directive: &str, severity: Severity, written_on: u32) -> Option<Expectation<'_>> {
    let (modifiers, rest) = directive.split_once("{{")?;
    let (text, _) = rest.split_once("}}")?;
    let line = Some(written_on);
    let mut expected = Expectation { written_on, severity, line, count: 1, or_more: false, text };
    for word in modifiers.split_whitespace() {
        match word.strip_prefix('@') {
            Some("*" | "*:*") => expected.line = None,
            Some(offset) if offset.starts_with(['+', '-']) => {
                expected.line = Some(written_on.checked_add_signed(offset.parse().ok()?)?);
            }
            Some(line) => expected.line = Some(line.parse().ok()?),
            None => {
                expected.or_more = word.ends_with('+');
                expected.count = word.trim_end_matches('+').parse().ok()?;
            }
        }
    }
    Some(expected)
}
