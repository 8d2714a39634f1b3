//! The `hlslc` command.

mod build;
mod products;
mod verify;

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use hlslc::{CommandLine, Destination, Diagnostic, DiskFiles, Format, Output, Severity, Source};

/// It replaces LLVM's `malloc` too. Its huge pages spare a large shader most of its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let mut format = default_format();
    let succeeded = arguments().and_then(|list| match list.first().map(String::as_str) {
        Some("build") => build::main(&list[1..], format),
        _ => {
            let line = CommandLine::parse(list).map_err(|error| error.to_string())?;
            format = line.diagnostic_format.unwrap_or(format);
            run(&line, format)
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

/// The process's arguments, with each `@file` replaced by the words in that file.
fn arguments() -> Result<Vec<String>, String> {
    let mut arguments = Vec::new();
    for argument in std::env::args_os().skip(1) {
        let argument = argument.into_string().map_err(|it| format!("{it:?} is not UTF-8"))?;
        match argument.strip_prefix('@') {
            Some(path) => arguments.extend(words(read(path)?.text())),
            None => arguments.push(argument),
        }
    }
    Ok(arguments)
}

/// Splits at white space outside double quotes.
fn words(text: &str) -> Vec<String> {
    let mut quoted = false;
    let separates = |character: char| {
        quoted ^= character == '"';
        !quoted && character.is_whitespace()
    };
    text.split(separates).map(|word| word.replace('"', "")).collect()
}

fn default_format() -> Format {
    let colored = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if colored { Format::ClangInColor } else { Format::Clang }
}

fn read(path: &str) -> Result<Source, String> {
    Ok(Source::new(if path == "-" { "<stdin>" } else { path }, read_bytes(path)?))
}

fn read_bytes(path: &str) -> Result<Vec<u8>, String> {
    let bytes = if path == "-" {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    bytes.map_err(|error| format!("cannot read '{path}': {error}"))
}

/// Tells whether the compile succeeded.
fn run(line: &CommandLine, format: Format) -> Result<bool, String> {
    if let Some(message) = &line.message {
        return products::write("-", message.as_bytes()).map(|()| true);
    }
    let source = (!line.link && !line.reads_object()).then(|| read(&line.input)).transpose()?;
    let mut output = match &source {
        Some(source) => hlslc::compile(source, &line.options, &DiskFiles),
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
