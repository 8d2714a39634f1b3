//! What debug information records of a compile: its files, its arguments and its compiler.

use super::Node;
use crate::container::{Container, word};

/// What a compressed list of files may grow to.
const MAX_TEXT_BYTES: usize = 1 << 30;

#[derive(Default)]
pub struct Sources {
    /// Paths and contents, the main file first.
    pub files: Vec<(String, String)>,
    /// Each option's name without its dash, and its value. The input has no name.
    pub arguments: Vec<(String, String)>,
    pub debug_file_name: Option<String>,
    pub compiler: Option<CompilerVersion>,
}

#[derive(Clone)]
pub struct CompilerVersion {
    pub number: [u32; 2],
    pub flags: u32,
    pub commit_count: u32,
    pub commit: String,
    pub description: String,
}

impl Sources {
    /// A container without debug information has no files. `None` if it is damaged.
    pub fn of(container: &Container) -> Option<Self> {
        let mut sources = Self {
            debug_file_name: container
                .part(b"ILDN")
                .and_then(|part| strings(part.get(4..)?).next()),
            compiler: container.part(b"VERS").and_then(compiler),
            ..Self::default()
        };
        if let Some(part) = container.part(b"SRCI") {
            sources.read_part(part)?;
        } else if container.part(b"ILDB").is_some() {
            sources.read_metadata(container)?;
        }
        // A warning's name is never a word of its own.
        for (name, value) in sources.arguments.iter_mut().filter(|(name, _)| name == "W") {
            *name += &std::mem::take(value);
        }
        Some(sources)
    }

    fn read_part(&mut self, part: &[u8]) -> Option<()> {
        const CONTENTS: u32 = 0;
        const NAMES: u32 = 1;
        const ARGUMENTS: u32 = 2;
        let (mut paths, mut texts) = (Vec::new(), Vec::new());
        for section in sized_records(part.get(8..)?, word(part, 4)? >> 16)? {
            let body = section.get(8..)?;
            match word(section, 4)? >> 16 {
                NAMES => {
                    let entries = sized_records(body.get(10..)?, word(body, 4)?)?;
                    paths =
                        entries.iter().map(|entry| counted(entry, 16)).collect::<Option<_>>()?;
                }
                CONTENTS => texts = contents(body)?,
                ARGUMENTS => {
                    let mut all = strings(body.get(12..)?);
                    let pair = |_| all.next().zip(all.next());
                    self.arguments = (0..word(body, 8)?).map(pair).collect::<Option<_>>()?;
                }
                _ => {}
            }
        }
        self.files = paths.into_iter().zip(texts).collect();
        Some(())
    }

    /// The older form, which a container has if it keeps its own debug information.
    fn read_metadata(&mut self, container: &Container) -> Option<()> {
        let module = container.module(b"ILDB")?;
        let file = |node: Node| Some((node.at(0).text()?.into(), node.at(1).text()?.into()));
        self.files = Node::named(&module, "dx.source.contents").map(file).collect::<Option<_>>()?;
        let main = Node::first(&module, "dx.source.mainFileName").at(0).text();
        self.files.sort_by_key(|(path, _)| Some(path.as_str()) != main);

        let is_option = |word: &str| word.starts_with('-') || word.rfind(['/', '.']) == Some(0);
        let mut words =
            Node::first(&module, "dx.source.args").items().filter_map(Node::text).peekable();
        while let Some(word) = words.next() {
            self.arguments.push(match word.get(1..).filter(|_| is_option(word)) {
                Some(name) => {
                    (name.into(), words.next_if(|it| !is_option(it)).unwrap_or("").into())
                }
                None => (String::new(), word.into()),
            });
        }
        Some(())
    }
}

/// Terminated strings, one after another.
fn strings(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.split(|&byte| byte == 0).map(|string| String::from_utf8_lossy(string).into())
}

/// The string that ends an entry, whose third word counts it and its terminator.
fn counted(entry: &[u8], start: usize) -> Option<String> {
    let length = word(entry, 8)?.checked_sub(1)? as usize;
    Some(String::from_utf8_lossy(entry.get(start..)?.get(..length)?).into())
}

/// So many records, each of which starts with its size.
fn sized_records(mut bytes: &[u8], count: u32) -> Option<Vec<&[u8]>> {
    (0..count)
        .map(|_| word(bytes, 0).and_then(|size| bytes.split_off(..size.max(4) as usize)))
        .collect()
}

fn contents(section: &[u8]) -> Option<Vec<String>> {
    let stored = section.get(20..)?.get(..word(section, 8)? as usize)?;
    let entries = match word(section, 4)? >> 16 {
        0 => stored.into(),
        _ => {
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(stored, MAX_TEXT_BYTES).ok()?
        }
    };
    sized_records(&entries, word(section, 16)?)?.iter().map(|entry| counted(entry, 12)).collect()
}

fn compiler(part: &[u8]) -> Option<CompilerVersion> {
    let mut texts = strings(part.get(16..)?);
    Some(CompilerVersion {
        number: word(part, 0).map(|both| [both & 0xffff, both >> 16])?,
        flags: word(part, 4)?,
        commit_count: word(part, 8)?,
        commit: texts.next()?,
        description: texts.next().unwrap_or_default(),
    })
}
