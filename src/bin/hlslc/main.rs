//! The `hlslc` command.

mod build;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod products;
#[cfg(feature = "cpu")]
mod run;
mod verify;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use hlslc::{
    CommandLine, Destination, Diagnostic, DiskFiles, Files, Format, Output, Reproducer, Severity,
    Source,
};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: heap::Allocator = heap::Allocator;

fn main() -> ExitCode {
    let mut format = default_format();
    let succeeded = arguments().and_then(|list| match list.first().map(String::as_str) {
        Some("build") => build::main(&list[1..], format),
        #[cfg(feature = "cpu")]
        Some("run") => run::main(&list[1..], &mut format),
        _ => {
            let line = CommandLine::parse(&list).map_err(|error| error.to_string())?;
            format = line.diagnostic_format.unwrap_or(format);
            match &line.message {
                Some(message) => products::write("-", message.as_bytes()).map(|()| true),
                None if line.replay => replay(&line.input, &list, format),
                None if line.link || line.reads_object() => run(&line, None, &DiskFiles, format),
                None => run(&line, Some(read(&line.input)?), &DiskFiles, format),
            }
        }
    });
    match succeeded {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            products::report(&Diagnostic::new(Severity::Error, message).render(format));
            ExitCode::FAILURE
        }
    }
}

fn arguments() -> Result<Vec<String>, String> {
    let as_text =
        |argument: OsString| argument.into_string().map_err(|it| format!("{it:?} is not UTF-8"));
    let given = std::env::args_os().skip(1).map(as_text).collect::<Result<Vec<_>, _>>()?;
    hlslc::expand_response_files(given, &NamedFiles).map_err(|error| error.to_string())
}

/// What the user names may be a pipe, unlike what a source includes.
struct NamedFiles;

impl Files for NamedFiles {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        match open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => Ok(Some(Source::new(path, bytes?))),
        }
    }
}

fn default_format() -> Format {
    let colored = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if colored { Format::ClangInColor } else { Format::Clang }
}

fn read(path: &str) -> Result<Source, String> {
    Ok(Source::new(if path == "-" { "<stdin>" } else { path }, read_bytes(path)?))
}

fn read_bytes(path: &str) -> Result<Vec<u8>, String> {
    open(path).map_err(|error| format!("cannot read '{path}': {error}"))
}

/// Reads a file, or standard input, unless it never ends.
fn open(path: &str) -> io::Result<Vec<u8>> {
    const LIMIT: u64 = 256 << 20;
    let mut bytes = Vec::new();
    let size = match path {
        "-" => io::stdin().take(LIMIT).read_to_end(&mut bytes)?,
        _ => {
            let file = std::fs::File::open(path)?;
            bytes.reserve(file.metadata()?.len().min(LIMIT) as usize);
            file.take(LIMIT).read_to_end(&mut bytes)?
        }
    };
    if size as u64 == LIMIT {
        return Err(io::Error::other(format!("it passes the limit of {} MiB", LIMIT >> 20)));
    }
    Ok(bytes)
}

fn replay(path: &str, arguments: &[String], format: Format) -> Result<bool, String> {
    let failed = |why| format!("cannot replay '{path}': {why}");
    let reproducer = Reproducer::parse(read(path)?.text()).map_err(failed)?;
    let line = reproducer.command_line(arguments).map_err(failed)?;
    run(&line, Some(reproducer.source()), &reproducer, format)
}

/// Tells whether the compile succeeded. There is no source if the input is compiled already.
fn run(
    line: &CommandLine,
    source: Option<Source>,
    files: &dyn Files,
    format: Format,
) -> Result<bool, String> {
    if let Some((path, source)) = line.output(Destination::Reproducer).zip(source.as_ref()) {
        products::write(path, Reproducer::record(line, source, files).as_bytes())?;
    }
    let mut output = match &source {
        Some(source) => hlslc::compile(source, &line.options.clone().without_cleanup(), files),
        None if line.link => link(line)?,
        None => line.open_object(&read_bytes(&line.input)?),
    };
    line.edit_parts(&mut output, &read_bytes);
    if let Some(source) = source.filter(|_| line.verify) {
        let mismatches = verify::mismatches(&source, &output)?;
        products::report(&mismatches);
        return Ok(mismatches.is_empty());
    }
    match line.output(Destination::Diagnostics) {
        Some(path) => {
            let format = line.diagnostic_format.unwrap_or_default();
            products::write(path, line.render_diagnostics(&output, format).as_bytes())?;
        }
        None => products::report(&line.render_diagnostics(&output, format)),
    }
    products::report(output.printed_ir());
    if line.list_includes {
        output.included_files().for_each(|path| products::report(&format!("; {path}\n")));
    }
    if line.report_time {
        products::report(&output.time_report());
    }
    if output.succeeded() {
        products::write_all(line, &output)?;
    }
    Ok(output.succeeded())
}

fn link(line: &CommandLine) -> Result<Output, String> {
    let paths: Vec<_> = line.input.split(';').filter(|path| !path.is_empty()).collect();
    let contents = paths.iter().copied().map(read_bytes).collect::<Result<Vec<_>, _>>()?;
    let libraries: Vec<_> = paths.iter().copied().zip(contents.iter().map(Vec::as_slice)).collect();
    Ok(hlslc::link(&libraries, &line.options))
}
