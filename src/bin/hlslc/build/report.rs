//! Each distinct diagnostic of a build, once.

use hlslc::{Diagnostic, Format, Severity};
use indexmap::IndexMap;

/// How many jobs are named under one diagnostic, unless all are asked for.
const JOBS_SHOWN: usize = 8;

/// `found` has each job's name and diagnostics, in the manifest's order.
pub fn render<'a>(
    found: impl Iterator<Item = (&'a str, &'a [Diagnostic])>,
    format: Format,
    names_all_jobs: bool,
) -> String {
    let mut distinct = IndexMap::<_, (&Diagnostic, Vec<&str>)>::new();
    for (job, diagnostics) in found {
        for diagnostic in diagnostics {
            // One header may be reached by several chains of includes, and by several spellings.
            let place = diagnostic.location().map(|at| {
                let path = std::fs::canonicalize(at.path()).unwrap_or_else(|_| at.path().into());
                (path, at.line(), at.column())
            });
            let entry = distinct.entry((place, diagnostic.message()));
            let (worst, jobs) = entry.or_insert((diagnostic, Vec::new()));
            if diagnostic.severity() == Severity::Error && worst.severity() != Severity::Error {
                *worst = diagnostic;
            }
            jobs.extend((jobs.last() != Some(&job)).then_some(job));
        }
    }
    let mut text = String::new();
    for (diagnostic, jobs) in distinct.values() {
        let shown = if names_all_jobs { jobs.len() } else { jobs.len().min(JOBS_SHOWN) };
        let mut list = format!("in {}", jobs[..shown].join(", "));
        if shown < jobs.len() {
            list += &format!(" and {} more (--verbose names them)", jobs.len() - shown);
        }
        text += &diagnostic.render(format);
        text += &Diagnostic::new(Severity::Note, list).render(format);
    }
    text
}
