//! Where source text comes from.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hlslc_frontend::preprocess::{FileSystem, Lexed, normalize};
use hlslc_frontend::source::decode;

use crate::Compiler;

/// The text of one file. Clones share it.
#[derive(Clone, Debug)]
pub struct Source {
    path: String,
    text: Arc<str>,
}

impl Source {
    /// Takes UTF-8, or UTF-16 with a byte-order mark. The path names the file in diagnostics, and
    /// its directory is searched for includes.
    pub fn new(path: impl Into<String>, contents: impl AsRef<[u8]>) -> Self {
        Self { path: path.into(), text: decode(contents.as_ref()) }
    }

    /// The path that it was given.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn shared_text(&self) -> Arc<str> {
        self.text.clone()
    }
}

/// Supplies the files that `#include` asks for.
pub trait Files {
    /// The file at `path`, or `None` to let the search go on. The path is an include directory
    /// joined to the name in the directive, with `/` between its parts.
    fn read(&self, path: &str) -> io::Result<Option<Source>>;
}

/// The file system. As on Windows, a name may differ in case from the file's.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        let mut contents = read_regular(Path::new(path))?;
        if contents.is_none()
            && let Some(respelled) = match_case(Path::new(path))
        {
            contents = read_regular(&respelled)?;
        }
        Ok(contents.map(|bytes| Source::new(path, bytes)))
    }
}

/// A device or a pipe might never end, so it does not count as a file.
fn read_regular(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => std::fs::read(path).map(Some),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(error),
        _ => Ok(None),
    }
}

fn match_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::from(".");
    for component in path.components() {
        found.push(component);
        if let Component::Normal(wanted) = component
            && !found.exists()
        {
            let entries = found.parent()?.read_dir().ok()?;
            let names = entries.filter_map(|entry| Some(entry.ok()?.file_name()));
            found.set_file_name(names.filter(|name| name.eq_ignore_ascii_case(wanted)).min()?);
        }
    }
    Some(found)
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(HashMap<String, Source>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    #[must_use]
    pub fn with(mut self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.0.insert(normalize(path), Source::new(path, contents));
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        Ok(self.0.get(&normalize(path)).cloned())
    }
}

/// The caller's files as the preprocessor reads them.
pub(crate) struct Includes<'a>(pub &'a dyn Files, pub Option<&'a Compiler>);

impl FileSystem for Includes<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Arc<str>>> {
        Ok(self.0.read(path)?.map(|source| source.text))
    }

    fn lexed(&self, text: &Arc<str>) -> Option<Arc<Lexed>> {
        self.1?.lexed(text)
    }
}
