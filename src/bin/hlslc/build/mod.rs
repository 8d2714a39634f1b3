//! `hlslc build`: every compile of a manifest, in one process.

mod jobs;
mod journal;
mod manifest;
mod report;
mod snapshot;

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hlslc::{Compiler, Diagnostic, Format, Severity};
use jobs::{Build, Status};
use journal::Journal;
use snapshot::Snapshot;
use xxhash_rust::xxh3::xxh3_64;

use crate::products;

const HELP: &str = "\
Compiles every shader of a manifest, for each of its permutations and targets.

Usage: hlslc build [options] [manifest (default: shaders.toml)]

  -j, --jobs <n>   Compiles to run at once (default: one for each core)
  -w, --watch      Build again whenever a file that was read changes
  -v, --verbose    Name every compile that a diagnostic comes from
  -h, --help       Print this list
";

/// Looking at the files, unlike waiting for events, also works on network and container mounts.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

struct Request {
    manifest: String,
    threads: usize,
    watch: bool,
    verbose: bool,
}

/// Tells whether every compile succeeded.
pub fn main(arguments: &[String], format: Format) -> Result<bool, String> {
    let Some(mut request) = Request::parse(arguments)? else {
        return products::write("-", HELP.as_bytes()).map(|()| true);
    };
    request.enter_folder()?;
    let compiler = Compiler::new();
    let executable = env::current_exe().and_then(fs::read);
    let digest = xxh3_64(&executable.map_err(|error| format!("cannot read myself: {error}"))?);
    loop {
        let mut snapshot = Snapshot::default();
        match request.build(&compiler, digest, &snapshot, format) {
            outcome if !request.watch => return outcome,
            Err(why) => products::report(&Diagnostic::new(Severity::Error, why).render(format)),
            Ok(_) => {}
        }
        products::report("Watching for changes\n");
        while !snapshot.is_outdated() {
            thread::sleep(WATCH_INTERVAL);
        }
        // An editor may still be writing.
        thread::sleep(WATCH_INTERVAL / 4);
    }
}

impl Request {
    /// `None` asks for help.
    fn parse(arguments: &[String]) -> Result<Option<Self>, String> {
        let (mut manifest, mut watch, mut verbose) = (None, false, false);
        let mut threads = thread::available_parallelism().map_or(1, usize::from);
        let mut rest = arguments.iter().map(String::as_str).filter(|it| !it.is_empty());
        while let Some(argument) = rest.next() {
            match argument {
                "-h" | "--help" => return Ok(None),
                "-w" | "--watch" => watch = true,
                "-v" | "--verbose" => verbose = true,
                _ if let Some(joined) =
                    argument.strip_prefix("--jobs").or(argument.strip_prefix("-j")) =>
                {
                    let value = if joined.is_empty() { rest.next() } else { Some(joined) };
                    let count = value.and_then(|it| it.trim_start_matches('=').parse().ok());
                    threads = count.filter(|&it| it > 0).ok_or("--jobs needs a number above 0")?;
                }
                _ if argument.starts_with('-') => {
                    return Err(format!("unknown option '{argument}'; see 'hlslc build --help'"));
                }
                _ if manifest.is_some() => return Err("more than one manifest".into()),
                _ => manifest = Some(argument),
            }
        }
        Ok(Some(Self {
            manifest: manifest.unwrap_or("shaders.toml").into(),
            threads,
            watch,
            verbose,
        }))
    }

    /// Every path in a manifest is relative to it, and so are those in the products.
    fn enter_folder(&mut self) -> Result<(), String> {
        let path = Path::new(&self.manifest);
        if let (Some(folder), Some(name)) = (path.parent(), path.file_name())
            && !folder.as_os_str().is_empty()
        {
            let shown = folder.display();
            env::set_current_dir(folder).map_err(|why| format!("cannot enter '{shown}': {why}"))?;
            // Editors follow this line of make's to find the files that diagnostics name.
            products::report(&format!("hlslc: Entering directory '{shown}'\n"));
            self.manifest = name.to_string_lossy().into();
        }
        Ok(())
    }

    fn build(
        &self,
        compiler: &Compiler,
        compiler_digest: u64,
        snapshot: &Snapshot,
        format: Format,
    ) -> Result<bool, String> {
        let start = Instant::now();
        let cannot_read = |why: String| format!("cannot read '{}': {why}", self.manifest);
        let (source, _) =
            snapshot.read(&self.manifest).map_err(|it| cannot_read(it.to_string()))?;
        let source = source.ok_or_else(|| cannot_read("there is no such file".into()))?;
        let plan = match manifest::read(source.text()) {
            Ok(plan) => plan,
            Err(mistake) => {
                let error = Diagnostic::new(Severity::Error, mistake.message);
                products::report(&error.at(&source, mistake.bytes).render(format));
                return Ok(false);
            }
        };
        let journal = &Journal::open(&plan.output, &plan.jobs)
            .map_err(|error| format!("cannot write to '{}': {error}", plan.output))?;
        let outcomes =
            Build { compiler, compiler_digest, snapshot, journal }.run(&plan.jobs, self.threads);

        let found = plan.jobs.iter().zip(&outcomes).map(|(job, it)| (&*job.name, &*it.diagnostics));
        products::report(&report::render(found, format, self.verbose));
        let [compiled, current, failed] = [Status::Compiled, Status::UpToDate, Status::Failed]
            .map(|status| outcomes.iter().filter(|outcome| outcome.status == status).count());
        let seconds = start.elapsed().as_secs_f64();
        products::report(&format!(
            "{compiled} compiled, {current} up to date, {failed} failed in {seconds:.2} s\n"
        ));
        Ok(failed == 0)
    }
}
