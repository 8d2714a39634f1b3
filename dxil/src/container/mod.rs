//! The `DXBC` container: a signed list of named parts.

mod debug;
mod digest;
mod parts;
pub mod pdb;
mod pipeline_state;
mod root_signature;
mod runtime_data;
mod signature;
mod tie_order;
mod validate;

use hlslc_frontend::Diagnostics;
use hlslc_frontend::root_signature::RootSignature;
use md5::{Digest, Md5};
pub use parts::{Container, PartName, as_container};
pub(crate) use parts::{records, word};

use crate::bitcode;
use crate::ir::Module;
use crate::shader::Shader;

type Part<'a> = (&'a PartName, Bytes);

/// Where a container's signature lies.
const DIGEST: std::ops::Range<usize> = 4..20;

/// Little-endian data under construction.
#[derive(Clone, Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn of_words(words: impl IntoIterator<Item = u32>) -> Self {
        let mut bytes = Self::default();
        bytes.words(words);
        bytes
    }

    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Appends a terminated string, and returns its offset.
    fn string(&mut self, text: &str) -> u32 {
        let offset = self.len();
        self.0.extend(text.bytes().chain([0]));
        offset
    }

    fn pad_to_word(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    fn len(&self) -> u32 {
        self.0.len() as u32
    }
}

/// A container that lacks only its hash and what debuggers read.
pub struct Draft<'a> {
    shader: &'a Shader<'a>,
    interface: Vec<Part<'static>>,
    /// The bitcode of the module's counterpart for reflection, and its own.
    reflection: Option<Vec<u8>>,
    code: Vec<u8>,
}

impl<'a> Draft<'a> {
    pub fn new(
        shader: &'a Shader,
        module: &Module,
        reflection: Option<Vec<u8>>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let interface = interface(shader, module, diagnostics);
        Self { shader, interface, reflection, code: bitcode::write(module) }
    }

    pub fn finish(self) -> Vec<u8> {
        let hash = hash_part(Md5::digest(&self.code).into(), false);
        self.assemble(None, vec![hash])
    }

    fn assemble(self, debug: Option<Part<'static>>, identity: Vec<Part<'static>>) -> Vec<u8> {
        let (reflection, mut parts) = (self.reflection_part(), self.interface);
        parts.extend(debug.into_iter().chain(reflection).chain(identity));
        parts.push((b"DXIL", program(self.shader, &self.code)));
        assemble(&parts, !self.shader.options.container.skip_validation)
    }

    fn reflection_part(&self) -> Option<Part<'static>> {
        self.reflection.as_ref().map(|bitcode| (b"STAT", program(self.shader, bitcode)))
    }
}

/// The parts from which the runtime learns how to call the code.
fn interface(
    shader: &Shader,
    module: &Module,
    diagnostics: &mut Diagnostics,
) -> Vec<Part<'static>> {
    let options = &shader.options.container;
    let mut parts: Vec<Part<'static>> =
        vec![(b"SFI0", Bytes(shader.flags.features().to_le_bytes().into()))];
    if shader.is_library() {
        parts.push((b"RDAT", runtime_data::part(shader, module, diagnostics)));
    } else {
        let entry = &shader.entries[0];
        parts.push((b"ISG1", signature::part(&entry.inputs, entry, shader.validator())));
        parts.push((b"OSG1", signature::part(&entry.outputs, entry, shader.validator())));
        parts.extend(
            (!entry.shared.0.is_empty())
                .then(|| (b"PSG1", signature::part(&entry.shared, entry, shader.validator()))),
        );
        parts.push((b"PSV0", pipeline_state::part(shader, entry)));
        let root_signature =
            entry.layout.root_signature.as_ref().filter(|_| !options.strip_root_signature);
        parts.extend(root_signature.map(|signature| (b"RTS0", root_signature::part(signature))));
    }
    parts
}

fn hash_part(digest: [u8; 16], covers_sources: bool) -> Part<'static> {
    let mut part = Bytes::of_words([covers_sources.into()]);
    part.bytes(&digest);
    (b"HASH", part)
}

/// A container of a root signature alone.
pub fn of_root_signature(signature: &RootSignature, signed: bool) -> Vec<u8> {
    assemble(&[(b"RTS0", root_signature::part(signature))], signed)
}

pub fn serialize_root_signature(signature: &RootSignature) -> Vec<u8> {
    root_signature::part(signature).0
}

fn program(shader: &Shader, bitcode: &[u8]) -> Bytes {
    const HEADER_WORDS: u32 = 6;
    const BITCODE_OFFSET: u32 = 16;
    let model = u32::from(shader.options.shader_model.0);
    let size = bitcode.len() as u32;
    let mut part = Bytes::of_words([
        (shader.options.stage as u32) << 16 | 6 << 4 | model,
        HEADER_WORDS + size / 4,
        u32::from_le_bytes(*b"DXIL"),
        1 << 8 | model,
        BITCODE_OFFSET,
        size,
    ]);
    part.bytes(bitcode);
    part
}

fn assemble(parts: &[Part], signed: bool) -> Vec<u8> {
    const VERSION: u32 = 1;
    let mut size = 32 + 4 * parts.len() as u32;
    let mut offsets = Vec::new();
    for (_, part) in parts {
        offsets.push(size);
        size += 8 + part.len();
    }
    let mut container = Bytes(b"DXBC".into());
    container.bytes(&[0; 16]);
    container.words([VERSION, size, parts.len() as u32].into_iter().chain(offsets));
    for (name, part) in parts {
        container.bytes(*name);
        container.words([part.len()]);
        container.bytes(&part.0);
    }
    if signed {
        let digest = digest::sign(&container.0[DIGEST.end..]);
        container.0[DIGEST].copy_from_slice(&digest);
    }
    container.0
}
