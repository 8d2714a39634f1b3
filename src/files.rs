//! Where source text comes from.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hlslc_frontend::preprocess::{
    FileSystem, Lexed, MAX_SOURCE_BYTES, is_same_but_for_case, normalize,
};
use hlslc_frontend::source::decode;

use crate::Compiler;

/// The text of one file. Clones share it.
#[derive(Clone, Debug)]
pub struct Source {
    path: String,
    text: Arc<str>,
    identity: Option<Identity>,
}

/// What a file on disk has in common under every path that leads to it.
pub(crate) type Identity = [u64; 2];

impl Source {
    /// Takes UTF-8, or UTF-16 with a byte-order mark. The path names the file in diagnostics, and
    /// its directory is searched for includes.
    pub fn new(path: impl Into<String>, contents: impl AsRef<[u8]>) -> Self {
        Self { path: path.into(), text: decode(contents.as_ref()), identity: None }
    }

    /// The path that it was given.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn with_identity(self, identity: Option<Identity>) -> Self {
        Self { identity, ..self }
    }

    pub(crate) fn identity(&self) -> Option<Identity> {
        self.identity
    }

    pub(crate) fn shared_text(&self) -> Arc<str> {
        self.text.clone()
    }
}

/// Supplies the files that `#include` asks for.
pub trait Files {
    /// The file at `path`, or `None` to let the search go on. The path is an include directory
    /// joined to the name in the directive, with `/` between its parts. If the file's own path
    /// differs from it only in letter case, the compiler warns and uses the file's.
    fn read(&self, path: &str) -> io::Result<Option<Source>>;
}

/// The file system. As on Windows, a name may differ in case from the file's.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        if let Some(exact) = read_regular(path)? {
            return Ok(Some(exact));
        }
        let spellings = other_spellings(Path::new(path));
        let paths = spellings.iter().filter(|it| it.is_file()).filter_map(|it| it.to_str());
        only_spelling(paths.collect())?.map_or(Ok(None), read_regular)
    }
}

/// A device or a pipe might never end, so it does not count as a file.
fn read_regular(path: &str) -> io::Result<Option<Source>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() > MAX_SOURCE_BYTES as u64 => {
            Err(io::Error::other(format!(
                "it passes the limit of {} MiB of source",
                MAX_SOURCE_BYTES >> 20
            )))
        }
        Ok(metadata) if metadata.is_file() => {
            Ok(Some(Source::new(path, fs::read(path)?).with_identity(identify(path, &metadata))))
        }
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(error),
        _ => Ok(None),
    }
}

#[cfg(unix)]
fn identify(_: &str, metadata: &Metadata) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    Some([metadata.dev(), metadata.ino()])
}

#[cfg(not(unix))]
fn identify(path: &str, _: &Metadata) -> Option<Identity> {
    let canonical = fs::canonicalize(path).ok()?;
    Some([0, xxhash_rust::xxh3::xxh3_64(canonical.as_os_str().as_encoded_bytes())])
}

/// The paths that exist and that differ from this one only in letter case. A part that exists as
/// it is spelled is taken so.
fn other_spellings(path: &Path) -> Vec<PathBuf> {
    const MOST: usize = 16;
    let follow = |folders: Vec<PathBuf>, part: Component| {
        let inside = |folder: &PathBuf| match (folder.join(part), part) {
            (exact, Component::Normal(wanted)) if !exact.exists() => {
                let entries =
                    Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
                let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
                let alike =
                    names.filter(|name| is_same_but_for_case(name, &wanted.to_string_lossy()));
                alike.map(|name| folder.join(name)).collect()
            }
            (exact, _) => vec![exact],
        };
        folders.iter().flat_map(inside).take(MOST).collect()
    };
    path.components().fold(vec![PathBuf::new()], follow)
}

fn only_spelling(mut paths: Vec<&str>) -> io::Result<Option<&str>> {
    paths.sort_unstable();
    match paths[..] {
        [first, second, ..] => Err(io::Error::other(format!(
            "it could be '{first}' or '{second}', which differ only in letter case"
        ))),
        _ => Ok(paths.pop()),
    }
}

/// Files held in memory. As on Windows, a name may differ in case from the file's.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(HashMap<String, BTreeMap<String, Source>>);

impl MemoryFiles {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    #[must_use]
    pub fn with(mut self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        let key = normalize(path);
        self.0.entry(key.to_lowercase()).or_default().insert(key, Source::new(path, contents));
        self
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        let key = normalize(path);
        let Some(alike) = self.0.get(&key.to_lowercase()) else { return Ok(None) };
        let key = match alike.contains_key(&key) {
            true => Some(key.as_str()),
            false => only_spelling(alike.keys().map(String::as_str).collect())?,
        };
        Ok(key.map(|key| alike[key].clone()))
    }
}

/// The caller's files as the preprocessor reads them.
pub(crate) struct Includes<'a>(pub &'a dyn Files, pub Option<&'a Compiler>);

impl FileSystem for Includes<'_> {
    fn read(&self, path: &str) -> io::Result<Option<(String, Arc<str>)>> {
        Ok(self.0.read(path)?.map(|source| (source.path, source.text)))
    }

    fn is_one_file(&self, paths: [&str; 2]) -> bool {
        let [first, second] = paths.map(|path| self.0.read(path).ok()??.identity);
        first.is_some() && first == second
    }

    fn lexed(&self, text: &Arc<str>) -> Option<Arc<Lexed>> {
        self.1?.lexed(text)
    }
}
