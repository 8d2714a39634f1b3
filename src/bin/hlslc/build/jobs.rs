//! Runs a plan's jobs on every core.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{fs, thread};

use hlslc::{CommandLine, Compiler, Diagnostic, Files, Severity};
use indicatif::{ProgressBar, ProgressStyle};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::journal::{Journal, Record};
use super::manifest::Job;
use super::snapshot::{Recorder, Snapshot};
use crate::products;

pub struct Build<'a> {
    pub compiler: &'a Compiler,
    /// A hash of the executable, which tells apart even two builds of one version.
    pub compiler_digest: u64,
    pub snapshot: &'a Snapshot,
    pub journal: &'a Journal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    UpToDate,
    Compiled,
    Failed,
}

pub struct Outcome {
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
}

impl Build<'_> {
    /// One outcome for each job, in their order.
    pub fn run(&self, jobs: &[Job], threads: usize) -> Vec<Outcome> {
        // The slowest go first, so that no core waits for one at the end.
        let mut order: Vec<_> = (0..jobs.len()).collect();
        let last_time = |job: &Job| self.journal.records.get(&job.name).map(|it| it.microseconds);
        order.sort_by_cached_key(|&index| Reverse(last_time(&jobs[index]).unwrap_or(u64::MAX)));

        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}");
        let style = style.expect("the template is well formed").progress_chars("=> ");
        let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
        let outcomes: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(&index) = order.get(next.fetch_add(1, Ordering::Relaxed)) {
                bar.set_message(jobs[index].name.clone());
                _ = outcomes[index].set(self.update(&jobs[index]));
                bar.inc(1);
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads.min(jobs.len()) {
                // If the system refuses a thread, the others take its share.
                _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        bar.finish_and_clear();
        outcomes.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn update(&self, job: &Job) -> Outcome {
        let recipe = xxh3_64_with_seed(job.arguments.join("\0").as_bytes(), self.compiler_digest);
        let record = self.journal.records.get(&job.name);
        if record.is_some_and(|record| record.is_current(recipe, self.snapshot)) {
            return Outcome { status: Status::UpToDate, diagnostics: Vec::new() };
        }
        let mut diagnostics = Vec::new();
        if let Err(message) = self.compile(job, recipe, &mut diagnostics) {
            diagnostics.push(Diagnostic::new(Severity::Error, message));
        }
        let failed = diagnostics.iter().any(|it| it.severity() == Severity::Error);
        Outcome { status: if failed { Status::Failed } else { Status::Compiled }, diagnostics }
    }

    fn compile(&self, job: &Job, recipe: u64, found: &mut Vec<Diagnostic>) -> Result<(), String> {
        let start = Instant::now();
        let line = CommandLine::parse(&job.arguments).map_err(|error| error.to_string())?;
        let files = Recorder { snapshot: self.snapshot, inputs: Default::default() };
        let unreadable =
            |why: &dyn std::fmt::Display| format!("cannot read '{}': {why}", line.input);
        let source = files.read(&line.input).map_err(|error| unreadable(&error))?;
        let source = source.ok_or_else(|| unreadable(&"there is no such file"))?;
        let mut output = self.compiler.compile(&source, &line.options, &files);
        line.edit_parts(&mut output, &|path| {
            Err(format!("a manifest cannot put '{path}' in a container"))
        });
        found.extend_from_slice(output.diagnostics());
        if !output.succeeded() {
            return Ok(());
        }
        let mut written = Vec::new();
        for (path, bytes) in products::list(&line, &output) {
            write_if_changed(&path, &bytes)?;
            written.push((path, xxh3_64(&bytes)));
        }
        let record = Record {
            job: job.name.clone(),
            recipe,
            inputs: files.inputs.into_inner(),
            products: written,
            microseconds: start.elapsed().as_micros() as u64,
        };
        self.journal.add(&record).map_err(|error| format!("cannot write the journal: {error}"))
    }
}

/// A product that is as it was keeps its date, so that nothing after this build runs again for it.
fn write_if_changed(path: &str, bytes: &[u8]) -> Result<(), String> {
    if Path::new(path).is_file() && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    if let Some(folder) = Path::new(path).parent() {
        let cannot = |error| format!("cannot create '{}': {error}", folder.display());
        fs::create_dir_all(folder).map_err(cannot)?;
    }
    products::write(path, bytes)
}
