//! The parts that serve debuggers, and the file that holds them apart from the shader.

use hlslc_codegen::Input;
use hlslc_frontend::options::DebugLevel;
use md5::{Digest, Md5};

use super::{Bytes, Draft, assemble, hash_part, pdb, program};
use crate::PRODUCER;

impl Draft<'_> {
    /// The container, and the name and contents of its PDB. `write` gives the bitcode with debug
    /// information, with or without the sources.
    pub fn finish_with_debug(
        self,
        write: impl FnOnce(bool) -> Vec<u8>,
        input: Input,
    ) -> (Vec<u8>, (String, Vec<u8>)) {
        let options = &input.options.debug;
        let sources = (!options.sources_in_module).then(|| sources(input)).flatten();
        let has_module = options.level > DebugLevel::None || sources.is_none();
        let bitcode = has_module.then(|| write(options.is_embedded || sources.is_none()));
        let module = bitcode.map(|bitcode| (b"ILDB", program(self.shader, &bitcode)));

        let mut digest = Md5::new_with_prefix(&self.code);
        if options.hashes_sources {
            sources
                .iter()
                .chain(module.as_ref().map(|(_, it)| it))
                .for_each(|it| digest.update(&it.0));
        }
        let digest: [u8; 16] = digest.finalize().into();
        let hashed_name = || format!("{:032x}.pdb", u128::from_be_bytes(digest));
        let file_name = options.file_name.clone().unwrap_or_else(hashed_name);
        let identity = vec![(b"ILDN", name(&file_name)), hash_part(digest, options.hashes_sources)];

        let embedded = module.as_ref().filter(|_| options.is_embedded).cloned();
        let mut parts = identity.clone();
        parts.extend(sources.map(|part| (b"SRCI", part)));
        parts.push((b"VERS", version()));
        parts.extend(module.or_else(|| self.reflection_part()));
        let file = pdb::write(&assemble(&parts, false), &digest);
        (self.assemble(embedded, identity), (file_name, file))
    }
}

/// `ILDN`: the name of the debug file.
fn name(name: &str) -> Bytes {
    let mut part = Bytes::of_words([(name.len() as u32) << 16]);
    part.string(name);
    part.pad_to_word();
    part
}

/// `VERS`: a version, flags and a count of commits, then a commit's hash and a description.
fn version() -> Bytes {
    let [major, minor] = [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR")]
        .map(|number| number.parse().unwrap_or(0u32));
    let strings = format!("\0{PRODUCER}\0");
    let mut part = Bytes::of_words([minor << 16 | major, 0, 0, strings.len() as u32]);
    part.bytes(strings.as_bytes());
    part.pad_to_word();
    part
}

/// `SRCI`: the files and the arguments. There is none if the paths outgrow their 16-bit size.
fn sources(Input { sources, options, .. }: Input) -> Option<Bytes> {
    const CONTENTS: u32 = 0;
    const NAMES: u32 = 1 << 16;
    const ARGUMENTS: u32 = 2 << 16;
    let (mut paths, mut texts, mut count) = (Bytes::default(), Bytes::default(), 0);
    for file in sources.shown_files() {
        let [path_size, text_size] = [file.path.len(), file.text.len()].map(|size| size as u32 + 1);
        paths.sized(&[0, path_size, text_size], |entry| _ = entry.string(&file.path));
        texts.sized(&[0, text_size], |entry| _ = entry.string(&file.text));
        count += 1;
    }
    let paths_size = u16::try_from(paths.len()).ok()?;
    let main = sources.shown_files().take(1).map(|file| ("", &file.path));
    let pairs = options.debug.arguments.iter().map(|(name, value)| (*name, value)).chain(main);
    let pairs: Vec<_> = pairs.map(|(name, value)| format!("{name}\0{value}\0")).collect();

    let mut part = Bytes::default();
    part.sized(&[3 << 16], |part| {
        part.sized(&[NAMES, 0, count], |section| {
            section.bytes(&paths_size.to_le_bytes());
            section.bytes(&paths.0);
        });
        part.sized(&[CONTENTS], |section| {
            section.sized(&[0, texts.len(), texts.len(), count], |list| list.bytes(&texts.0));
        });
        let text = pairs.concat();
        part.sized(&[ARGUMENTS, 0, text.len() as u32, pairs.len() as u32], |it| {
            it.bytes(text.as_bytes())
        });
    });
    Some(part)
}

impl Bytes {
    /// Appends a padded record that starts with its own size.
    fn sized(&mut self, header: &[u32], contents: impl FnOnce(&mut Self)) {
        let start = self.0.len();
        self.words([0].iter().chain(header).copied());
        contents(self);
        self.pad_to_word();
        let size = self.len() - start as u32;
        self.0[start..start + 4].copy_from_slice(&size.to_le_bytes());
    }
}
