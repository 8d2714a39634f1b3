//! Writes what a compile has produced.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hlslc::{CommandLine, Destination, Output};

/// Prints to standard error. If that is closed, there is nobody to tell.
pub fn report(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// No file is replaced until all have been written, so a full disk leaves the old set whole.
pub fn write_all(line: &CommandLine, output: &Output) -> Result<(), String> {
    let files = list(line, output);
    let mut staged = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, _)| path != "-") {
        staged.push((path, reported(path, Staged::new(Path::new(path), bytes))?));
    }
    staged.into_iter().try_for_each(|(path, staged)| reported(path, staged.commit()))?;
    files.iter().filter(|(path, _)| path == "-").try_for_each(|(path, bytes)| write(path, bytes))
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
            Destination::Statistics => output.statistics().unwrap_or_default().as_bytes().into(),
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
    reported(path, written)
}

/// A reader that has closed its pipe wants no more, which is not a failure.
fn reported<T: Default>(path: &str, result: io::Result<T>) -> Result<T, String> {
    result.or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(T::default()),
        _ => Err(format!("cannot write '{path}': {error}")),
    })
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::new(path, bytes)?.commit()
}

/// A finished file and the path that it is yet to be renamed to, so that no failure leaves half
/// of one. Dropping it removes the file.
#[derive(Default)]
struct Staged(Option<(PathBuf, PathBuf)>);

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        // A device or a pipe cannot be replaced, and a link should keep pointing where it does.
        let path = match path.metadata() {
            Ok(metadata) if !metadata.is_file() => {
                return fs::write(path, bytes).map(|()| Self(None));
            }
            Ok(_) if path.is_symlink() => path.canonicalize()?,
            _ => path.into(),
        };
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let temporary = path.with_file_name(format!(".hlslc-{}-{number}.tmp", std::process::id()));
        let staged = Self(Some((temporary.clone(), path)));
        fs::write(temporary, bytes).map(|()| staged)
    }

    fn commit(mut self) -> io::Result<()> {
        self.0.iter().try_for_each(|(temporary, path)| fs::rename(temporary, path))?;
        self.0 = None;
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.0.iter().for_each(|(temporary, _)| _ = fs::remove_file(temporary));
    }
}

fn header(variable: &str, object: &[u8]) -> String {
    let row = |bytes: &[u8]| bytes.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>();
    let rows: String = object.chunks(12).map(|bytes| format!(" {}\n", row(bytes))).collect();
    format!("const unsigned char {variable}[] = {{\n{rows}}};\n")
}
