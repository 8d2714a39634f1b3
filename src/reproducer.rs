//! One file that holds all that a compile reads.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};

use crate::files::Identity;
use crate::{CommandLine, Destination, Emit, Files, Options, Source};

const FORMAT: &str = "hlslc-reproducer";
const VERSION: u32 = 1;

/// What `--reproducer` writes and `--replay` reads. The type is not part of the stable API.
#[doc(hidden)]
#[derive(Deserialize, Serialize)]
pub struct Reproducer {
    format: String,
    version: u32,
    compiler: String,
    /// None of them names a file to read or write.
    arguments: Vec<String>,
    source: File,
    /// By the path that was asked for. A path that is not here has no file.
    files: BTreeMap<String, Answer>,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    File(File),
    Error(String),
}

#[derive(Deserialize, Serialize)]
struct File {
    path: String,
    /// The same for each spelling of one file's path.
    number: Option<u64>,
    text: String,
}

impl File {
    fn source(&self) -> Source {
        Source::new(&self.path, &self.text).with_identity(self.number.map(|number| [0, number]))
    }
}

struct Recorder<'a> {
    files: &'a dyn Files,
    answers: RefCell<BTreeMap<String, Answer>>,
    identities: RefCell<Vec<Identity>>,
}

impl Recorder<'_> {
    fn copy(&self, source: &Source) -> File {
        let mut identities = self.identities.borrow_mut();
        let number = source.identity().map(|identity| {
            identities.push(identity);
            identities.iter().take_while(|&&other| other != identity).count() as u64
        });
        File { path: source.path().into(), number, text: source.text().into() }
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        let found = self.files.read(path);
        let answer = match &found {
            Ok(source) => source.as_ref().map(|source| Answer::File(self.copy(source))),
            Err(error) => Some(Answer::Error(error.to_string())),
        };
        self.answers.borrow_mut().extend(answer.map(|answer| (path.into(), answer)));
        found
    }
}

impl Reproducer {
    /// Only preprocesses, so that the file exists even if the compile never ends.
    pub fn record(line: &CommandLine, source: &Source, files: &dyn Files) -> String {
        let recorder =
            Recorder { files, answers: RefCell::default(), identities: RefCell::default() };
        crate::compile(source, &line.options.clone().emit(Emit::Preprocessed), &recorder);
        let reproducer = Self {
            format: FORMAT.into(),
            version: VERSION,
            compiler: concat!("hlslc ", env!("CARGO_PKG_VERSION")).into(),
            arguments: line.compile_arguments.clone(),
            source: recorder.copy(source),
            files: recorder.answers.take(),
        };
        serde_json::to_string_pretty(&reproducer).expect("strings and numbers can be written")
            + "\n"
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let malformed = |error| format!("it is not a reproducer: {error}");
        match serde_json::from_str(text).map_err(malformed)? {
            Header { format, .. } if format != FORMAT => Err("it is not a reproducer".into()),
            Header { version: VERSION, .. } => serde_json::from_str(text).map_err(malformed),
            Header { version, .. } => {
                Err(format!("its version is {version}, and this hlslc reads {VERSION}"))
            }
        }
    }

    /// The stored options, followed by the user's. Only the user's may name files.
    pub fn command_line(&self, own: &[String]) -> Result<CommandLine, String> {
        Options::without_profile().arguments(&self.arguments).map_err(|error| error.0)?;
        let stored = self.arguments.iter().map(String::as_str).chain(["-fsyntax-only", "-"]);
        if CommandLine::parse(stored).map_err(|error| error.0)?.output(Destination::Debug).is_some()
        {
            return Err("'-Fd' is for the command line only".into());
        }
        CommandLine::parse(self.arguments.iter().chain(own)).map_err(|error| error.0)
    }

    pub fn source(&self) -> Source {
        self.source.source()
    }
}

impl Files for Reproducer {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        match self.files.get(path) {
            Some(Answer::File(file)) => Ok(Some(file.source())),
            Some(Answer::Error(message)) => Err(io::Error::other(message.clone())),
            None => Ok(None),
        }
    }
}
