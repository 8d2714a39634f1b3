//! Writes what a compile has produced.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use hlslc::{CommandLine, Destination, Output};

/// Prints to standard error. If that is closed, there is nobody to tell.
pub fn report(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub fn write_all(line: &CommandLine, output: &Output) -> Result<(), String> {
    list(line, output).iter().try_for_each(|(path, bytes)| write(path, bytes))
}

/// The path and contents of each file that the command line asks for.
pub fn list<'a>(line: &'a CommandLine, output: &'a Output) -> Vec<(String, Cow<'a, [u8]>)> {
    let mut files = Vec::new();
    for (destination, path) in &line.outputs {
        let bytes: Cow<[u8]> = match destination {
            Destination::Object => output.object().into(),
            Destination::Text => output.text().as_bytes().into(),
            Destination::Header => {
                header(&line.header_variable, output.object()).into_bytes().into()
            }
            Destination::Dependencies => line.make_rule(output).into_bytes().into(),
            Destination::TimeTrace => output.time_trace().unwrap_or_default().as_bytes().into(),
            Destination::Reflection if let Some(reflection) = output.reflection() => {
                reflection.to_json().into_bytes().into()
            }
            Destination::Structs(language) if let Some(reflection) = output.reflection() => {
                let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
                reflection.to_header(*language, &name).into_bytes().into()
            }
            Destination::Debug if let Some(name) = output.debug_file_name() => {
                let in_folder =
                    path.strip_suffix(['/', '\\']).map(|folder| format!("{folder}/{name}"));
                files.push((in_folder.unwrap_or_else(|| path.clone()), output.debug_file().into()));
                continue;
            }
            _ if let Some(part) = output.part(*destination) => part.into(),
            _ => continue,
        };
        files.push((path.clone(), bytes));
    }
    files
}

pub fn write(path: &str, bytes: &[u8]) -> Result<(), String> {
    let written = match path {
        "-" => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        _ => replace(Path::new(path), bytes),
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write '{path}': {error}"))
        }
        _ => Ok(()),
    }
}

/// Renames a finished file into place, so that no failure leaves half of one.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device or a pipe cannot be replaced, and a link should keep pointing where it does.
    let path = match path.metadata() {
        Ok(metadata) if !metadata.is_file() => return fs::write(path, bytes),
        Ok(_) if path.is_symlink() => path.canonicalize()?,
        _ => path.into(),
    };
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path));
    written.inspect_err(|_| _ = fs::remove_file(&temporary))
}

fn header(variable: &str, object: &[u8]) -> String {
    let row = |bytes: &[u8]| bytes.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
    let rows: String = object.chunks(12).map(|bytes| format!(" {}\n", row(bytes))).collect();
    format!("const unsigned char {variable}[] = {{\n{rows}}};\n")
}
