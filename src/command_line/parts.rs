//! The options that read, add and remove the parts of a finished container.

use hlslc_dxil::reflect::Sources;
use hlslc_dxil::{Container, as_container};

use super::{CommandLine, Destination};
use crate::{Diagnostic, Emit, OptionError, Options, Output, Severity, Target};

#[derive(Clone, Debug, Default)]
pub(super) struct PartOptions {
    /// `-dumpbin`.
    pub reads_object: bool,
    pub strip_private: bool,
    pub extract_root_signature: bool,
    /// The files that `-setprivate`, `-setrootsignature` and `-verifyrootsignature` name.
    pub private: Option<String>,
    pub root_signature: Option<String>,
    pub verified_root_signature: Option<String>,
    /// Parts that leave the object only once they have been copied.
    stripped: Vec<&'static [u8; 4]>,
}

/// Reads the file that an option names.
type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

impl Destination {
    pub(super) fn is_part(self) -> bool {
        matches!(self, Self::ReflectionData | Self::RootSignature | Self::Hash | Self::PrivateData)
    }
}

/// What `hlslc` and `libdxcompiler` share. None of it is part of the stable API.
#[doc(hidden)]
impl CommandLine {
    /// Reads the arguments of a compile in memory, which needs no input and writes no file.
    /// Debug information stays in a container only for a caller that takes no debug file.
    pub fn parse_for_library(
        arguments: &[String],
        takes_debug_file: bool,
    ) -> Result<Self, OptionError> {
        let mut line = Self::read(Options::without_profile(), arguments).map_err(OptionError)?;
        if line.replay || line.output(Destination::Reproducer).is_some() {
            return Err(OptionError(
                "--reproducer and --replay are for the command line only".into(),
            ));
        }
        // The library encodes its text itself.
        line.options.unused_encoding = None;
        if line.input.is_empty() {
            line.input = "hlsl.hlsl".into();
        }
        if line.options.emit == Emit::Object && line.options.target == Target::Dxil {
            use Destination::*;
            let debug = &mut line.options.debug;
            debug.strip |= takes_debug_file;
            debug.embed |= debug.full && !debug.strip;
            let unnamed =
                [Object, ReflectionData, RootSignature, Hash].map(|it| (it, String::new()));
            line.outputs.extend(unnamed);
        }
        let emit = line.options.emit;
        if line.message.is_none() {
            line.settle().map_err(OptionError)?;
        }
        line.options.emit = emit;
        Ok(line)
    }

    pub fn emit(&self) -> Emit {
        self.options.emit
    }

    /// Whether the input is a container, in place of a source.
    pub fn reads_object(&self) -> bool {
        self.parts.reads_object
    }

    /// Treats a container, debug file or reflection data as if it had just been compiled.
    pub fn open_object(&self, bytes: &[u8]) -> Output {
        crate::guarded(&self.input, || self.dump(bytes))
    }

    fn dump(&self, bytes: &[u8]) -> Output {
        let object = as_container(bytes).into_owned();
        let text = match Container::open(&object) {
            None => Err("it is not a DXIL container"),
            Some(it) if self.options.emit == Emit::Disassembly => hlslc_dxil::disassemble(&it),
            Some(_) => Ok(String::new()),
        };
        match text {
            Ok(text) => Output { object, text, ..Output::default() },
            Err(why) => {
                let message = format!("cannot dump '{}': {why}", self.input);
                let diagnostics = vec![Diagnostic::new(Severity::Error, message)];
                Output { diagnostics, ..Output::default() }
            }
        }
    }

    /// Changes the object as the options ask, and copies the parts that have a destination.
    pub fn edit_parts(&self, output: &mut Output, read: Read) {
        if !output.object.is_empty()
            && self.touches_parts()
            && let Err(message) = self.try_edit_parts(output, read)
        {
            output.diagnostics.push(Diagnostic::new(Severity::Error, message));
            (output.object, output.text, output.parts) = Default::default();
        }
    }
}

#[doc(hidden)]
impl Output {
    /// What [`CommandLine::edit_parts`] copied.
    pub fn part(&self, wanted: Destination) -> Option<&[u8]> {
        self.parts.iter().find(|(kind, _)| *kind == wanted).map(|(_, contents)| &contents[..])
    }
}

impl CommandLine {
    fn touches_parts(&self) -> bool {
        let parts = &self.parts;
        let files = [&parts.private, &parts.root_signature, &parts.verified_root_signature];
        parts.reads_object
            || parts.extract_root_signature
            || files.iter().any(|path| path.is_some())
            || self.outputs.iter().any(|(kind, _)| kind.is_part())
    }

    pub(super) fn settle_parts(&mut self) -> Result<(), String> {
        if self.parts.extract_root_signature && self.output(Destination::Object).is_none() {
            return Err("-extractrootsignature needs -Fo, to name the file that it writes".into());
        }
        if self.parts.reads_object && (self.link || self.verify || self.options.reflect) {
            return Err("-dumpbin cannot go with -link, -verify, --reflect or --emit-header".into());
        }
        if self.touches_parts() {
            let container = &mut self.options.frontend.container;
            let flags = [
                (b"STAT", std::mem::take(&mut container.strip_reflection)),
                (b"RTS0", std::mem::take(&mut container.strip_root_signature)),
                (b"PRIV", self.parts.strip_private),
                (b"ILDB", self.parts.reads_object && self.options.debug.strip),
            ];
            self.parts.stripped.extend(flags.iter().filter(|(_, is_set)| *is_set).map(|it| it.0));
        }
        Ok(())
    }

    fn try_edit_parts(&self, output: &mut Output, read: Read) -> Result<(), String> {
        let options = &self.parts;
        let Some(original) = Container::open(&output.object) else {
            return Err("only DXIL has a root signature, hash, reflection or private data".into());
        };
        let private = options.private.as_deref().map(read).transpose()?;
        let root_signature = read_root_signature(options.root_signature.as_deref(), read)?;
        let mut edited = original.clone();
        options.stripped.iter().for_each(|name| _ = edited.remove(name));
        private.iter().for_each(|contents| edited.set(b"PRIV", contents));
        if let Some(contents) = &root_signature {
            edited.set(b"RTS0", contents);
            edited.validate_root_signature()?;
        }
        if let Some(contents) =
            read_root_signature(options.verified_root_signature.as_deref(), read)?
        {
            let mut trial = original.clone();
            trial.set(b"RTS0", &contents);
            trial.validate_root_signature()?;
            let message = "root signature verification succeeded";
            output.diagnostics.push(Diagnostic::new(Severity::Note, message));
        }

        let root_signature = || edited.root_signature().or_else(|| original.root_signature());
        for (kind, path) in self.outputs.iter().filter(|(kind, _)| kind.is_part()) {
            let (contents, name) = match kind {
                Destination::ReflectionData => (original.reflection_data(), "reflection data"),
                Destination::RootSignature => (root_signature(), "root signature"),
                Destination::Hash => (original.part(b"HASH").map(Vec::from), "hash"),
                _ => {
                    let part = edited.part(b"PRIV").or(original.part(b"PRIV"));
                    (Some(part.ok_or("the container has no private data")?.into()), "")
                }
            };
            if contents.is_none() && !path.is_empty() && !self.options.warnings.silent {
                let message = format!("there is no {name}, so '{path}' is not written");
                output.diagnostics.push(Diagnostic::new(Severity::Note, message));
            }
            output.parts.extend(contents.map(|contents| (*kind, contents)));
        }
        if options.reads_object && self.output(Destination::Debug).is_some() {
            let module = original.part(b"ILDB").ok_or("the container has no debug information")?;
            let name = Sources::of(&original).and_then(|it| it.debug_file_name);
            output.debug_file =
                Some((name.ok_or("the container names no debug file")?, module.into()));
        }
        if options.extract_root_signature {
            output.object = root_signature().ok_or("the container has no root signature")?;
        } else if edited.parts() != original.parts() {
            output.object = edited.to_bytes(original.is_signed());
        }
        Ok(())
    }
}

fn read_root_signature(path: Option<&str>, read: Read) -> Result<Option<Vec<u8>>, String> {
    let Some(path) = path else { return Ok(None) };
    let bytes = read(path)?;
    let part = Container::open(&bytes).and_then(|container| container.part(b"RTS0"));
    Ok(Some(
        part.ok_or_else(|| format!("'{path}' is not a container with a root signature"))?.into(),
    ))
}
