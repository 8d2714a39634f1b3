//! What earlier builds made, and from what.
//!
//! A line of JSON is added as each compile ends, so a killed build loses only the compiles that
//! were running. A line that cannot be read costs one compile and nothing else.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::manifest::Job;
use super::snapshot::{Digest, Snapshot};
use crate::products;

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub job: String,
    /// A hash of the compiler and the arguments.
    pub recipe: u64,
    pub inputs: IndexMap<String, Digest>,
    pub products: Vec<(String, u64)>,
    pub microseconds: u64,
}

impl Record {
    pub fn is_current(&self, recipe: u64, snapshot: &Snapshot) -> bool {
        let is_unchanged = |(path, digest): (&String, &Digest)| {
            snapshot.read(path).is_ok_and(|(_, now)| now == *digest)
        };
        let is_intact = |(path, digest): &(String, u64)| {
            fs::read(path).is_ok_and(|bytes| xxh3_64(&bytes) == *digest)
        };
        self.recipe == recipe
            && self.inputs.iter().all(is_unchanged)
            && self.products.iter().all(is_intact)
    }

    fn line(&self) -> String {
        serde_json::to_string(self).expect("a record's keys are strings") + "\n"
    }
}

pub struct Journal {
    /// By the job's name.
    pub records: HashMap<String, Record>,
    file: File,
    /// Keeps a second build out of the folder until this one ends, however it ends.
    _lock: File,
}

impl Journal {
    /// Keeps only the latest record of each of these jobs.
    pub fn open(output: &str, jobs: &[Job]) -> io::Result<Self> {
        let folder = PathBuf::from(output).join(".hlslc");
        fs::create_dir_all(&folder)?;
        let lock = lock(&folder.join("lock"))?;
        let path = folder.join("journal");
        let old = fs::read(&path).unwrap_or_default();
        let lines = || old.split_inclusive(|&byte| byte == b'\n');
        let read = lines().filter_map(|line| serde_json::from_slice::<Record>(line).ok());
        let mut all: HashMap<_, _> = read.map(|record| (record.job.clone(), record)).collect();
        let records: HashMap<_, _> =
            jobs.iter().filter_map(|job| all.remove_entry(&job.name)).collect();
        if records.len() != lines().count() || !old.ends_with(b"\n") {
            let text: String = records.values().map(Record::line).collect();
            products::replace(&path, text.as_bytes())?;
        }
        Ok(Self { records, file: File::options().append(true).open(path)?, _lock: lock })
    }

    pub fn add(&self, record: &Record) -> io::Result<()> {
        (&self.file).write_all(record.line().as_bytes())
    }
}

fn lock(path: &Path) -> io::Result<File> {
    let file = File::create(path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        products::report("Waiting for another build of the same folder\n");
        file.lock()?;
    }
    Ok(file)
}
