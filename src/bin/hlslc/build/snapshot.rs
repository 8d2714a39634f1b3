//! The source files as one build sees them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{PoisonError, RwLock};
use std::time::SystemTime;
use std::{fs, io};

use hlslc::{DiskFiles, Files, Source};
use indexmap::IndexMap;
use xxhash_rust::xxh3::xxh3_64;

/// A hash of a file's contents, or `None` if there is no such file.
pub type Digest = Option<u64>;

/// Reads each path once, so that every compile sees the same text and its digest is of that text.
#[derive(Default)]
pub struct Snapshot(RwLock<HashMap<String, Entry>>);

struct Entry {
    source: Option<Source>,
    digest: Digest,
    /// From before it was read.
    stamp: Stamp,
}

/// What changes when a file does. Of a missing file it is the folder's, which changes when a file
/// appears there under any spelling.
#[derive(PartialEq)]
struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    fn of(path: &str) -> Self {
        let existing = Path::new(".").join(path).ancestors().find_map(|it| fs::metadata(it).ok());
        Self(existing.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len()))))
    }
}

impl Snapshot {
    pub fn read(&self, path: &str) -> io::Result<(Option<Source>, Digest)> {
        let contents = |entry: &Entry| (entry.source.clone(), entry.digest);
        if let Some(entry) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return Ok(contents(entry));
        }
        let stamp = Stamp::of(path);
        let source = DiskFiles.read(path)?;
        let digest = digest(source.as_ref());
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        Ok(contents(entries.entry(path.into()).or_insert(Entry { source, digest, stamp })))
    }

    /// Whether any path that was asked for would now read otherwise.
    pub fn is_outdated(&mut self) -> bool {
        let entries = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        entries.iter_mut().any(|(path, entry)| {
            let stamp = Stamp::of(path);
            let was_touched = entry.stamp != stamp;
            entry.stamp = stamp;
            was_touched
                && DiskFiles.read(path).map_or(true, |now| digest(now.as_ref()) != entry.digest)
        })
    }
}

fn digest(source: Option<&Source>) -> Digest {
    source.map(|source| xxh3_64(source.text().as_bytes()))
}

/// Notes what one compile asks for. A path with no file counts too: one that appeared there would
/// hide a header found later in the search.
pub struct Recorder<'a> {
    pub snapshot: &'a Snapshot,
    pub inputs: RefCell<IndexMap<String, Digest>>,
}

impl Files for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        let (source, digest) = self.snapshot.read(path)?;
        self.inputs.borrow_mut().insert(path.into(), digest);
        Ok(source)
    }
}
