//! `IDxcCompiler3`, and the older `IDxcCompiler` and `IDxcCompiler2`.

#![expect(clippy::too_many_arguments, reason = "DXC's headers decide")]

use std::sync::LazyLock;

use hlslc::{CommandLine, Destination, Emit, Output, Source};
use hlslc_dxil::{Container, as_container};

use crate::blob::Blob;
use crate::com::{
    self, Array, Buffer, Class, Com, Define, Error, Guid, IncludeHandler, Interface, Lent, Out,
    Outcome, Owned, Wide, interface,
};
use crate::includes::ClientFiles;
use crate::result::{Outputs, kind};
use crate::version::Versioned;
use crate::{arguments, ids, text};

/// Engines make a new `IDxcCompiler` for each shader, so what compiles share is kept here.
static SHARED: LazyLock<hlslc::Compiler> = LazyLock::new(hlslc::Compiler::new);

pub struct Compiler;

impl Class for Compiler {
    const INTERFACES: &[Interface<Self>] = &[
        interface!([ids::COMPILER_3] Self::compile, Self::disassemble),
        interface!(
            [ids::COMPILER, ids::COMPILER_2]
            Self::compile_blob, Self::preprocess, Self::disassemble_blob, Self::compile_with_debug,
        ),
        Self::NUMBERS,
        Self::DESCRIPTION,
    ];
}

impl Versioned for Compiler {}

impl Compiler {
    fn compile(
        &self,
        source: Option<&Buffer>,
        arguments: Array<Wide>,
        count: u32,
        handler: Lent<IncludeHandler>,
        id: Option<&Guid>,
        out: Out<Com>,
    ) -> Outcome {
        let source = source.ok_or(Error::INVALID_ARGUMENT)?;
        let text = text::decode(source.bytes(), source.code_page);
        Com::new(compile(&text, &arguments.strings(count), &handler, true)).give_as(id, out)
    }

    fn disassemble(&self, object: Option<&Buffer>, id: Option<&Guid>, out: Out<Com>) -> Outcome {
        let outputs = match disassemble(object.ok_or(Error::INVALID_ARGUMENT)?.bytes()) {
            Ok(text) => Outputs::new(Ok(()), kind::DISASSEMBLY, Blob::utf8(text)),
            Err(why) => {
                Outputs::failure(Error::CONTAINER_INVALID, format!("cannot disassemble: {why}"))
            }
        };
        Com::new(outputs).give_as(id, out)
    }

    fn compile_blob(
        &self,
        source: Lent<com::Blob>,
        name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: Array<Wide>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Lent<IncludeHandler>,
        out: Out<Com>,
    ) -> Outcome {
        let named = [name.get(), entry_point.get(), profile.get()];
        let all =
            arguments::build(named, arguments.strings(count), defines.get(define_count as usize));
        out.set(Com::new(compile(&source.get()?.text(), &all, &handler, false)))
    }

    fn preprocess(
        &self,
        source: Lent<com::Blob>,
        name: Wide,
        arguments: Array<Wide>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Lent<IncludeHandler>,
        out: Out<Com>,
    ) -> Outcome {
        let named = [name.get(), None, None];
        let mut all =
            arguments::build(named, arguments.strings(count), defines.get(define_count as usize));
        all.push("-P".into());
        out.set(Com::new(compile(&source.get()?.text(), &all, &handler, false)))
    }

    fn disassemble_blob(&self, object: Lent<com::Blob>, out: Out<Blob>) -> Outcome {
        out.set(Blob::utf8(disassemble(object.get()?.bytes()).or(Err(Error::CONTAINER_INVALID))?))
    }

    fn compile_with_debug(
        &self,
        source: Lent<com::Blob>,
        name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: Array<Wide>,
        count: u32,
        defines: Array<Define>,
        define_count: u32,
        handler: Lent<IncludeHandler>,
        out: Out<Com>,
        debug_name: Out<Owned>,
        debug_file: Out<Blob>,
    ) -> Outcome {
        let named = [name.get(), entry_point.get(), profile.get()];
        let all =
            arguments::build(named, arguments.strings(count), defines.get(define_count as usize));
        let outputs = compile(&source.get()?.text(), &all, &handler, debug_file.is_wanted());
        if let Some((blob, name)) = outputs.get(kind::PDB) {
            debug_file.offer(blob.clone());
            if debug_name.is_wanted() {
                debug_name.set(Owned::wide(name)?)?;
            }
        }
        out.set(Com::new(outputs))
    }
}

fn compile(
    text: &[u8],
    arguments: &[String],
    handler: &Lent<IncludeHandler>,
    takes_debug_file: bool,
) -> Outputs {
    let files = ClientFiles(handler.get().ok());
    run(arguments, &files, takes_debug_file, |line| {
        SHARED.compile(&Source::new(&line.input, text), &line.options, &files)
    })
}

/// Reads the arguments of a compile or a link, runs it, and gathers what it made.
pub fn run(
    arguments: &[String],
    files: &ClientFiles,
    takes_debug_file: bool,
    work: impl FnOnce(&CommandLine) -> Output,
) -> Outputs {
    let line = match CommandLine::parse_for_library(arguments, takes_debug_file) {
        Ok(line) => line,
        Err(error) => return Outputs::failure(Error::INVALID_ARGUMENT, error),
    };
    let encode =
        |text: &str| if wants_wide_text(arguments) { Blob::wide(text) } else { Blob::utf8(text) };
    if let Some(message) = &line.message {
        return Outputs::new(Ok(()), kind::TEXT, encode(message));
    }
    let mut output = work(&line);
    line.edit_parts(&mut output, &|path| {
        files.load(path).map(|it| it.bytes().into()).ok_or_else(|| format!("cannot read '{path}'"))
    });

    let (primary, product, destination) = match line.emit() {
        // As in DXC, the rule takes the place of the object.
        _ if line.output(Destination::Dependencies).is_some() => {
            (kind::TEXT, encode(&line.make_rule(&output)), Destination::Dependencies)
        }
        Emit::Object => (kind::OBJECT, Blob::binary(output.object().to_vec()), Destination::Object),
        Emit::Preprocessed => (kind::HLSL, encode(output.text()), Destination::Text),
        _ => (kind::TEXT, encode(output.text()), Destination::Text),
    };
    let mut outputs =
        Outputs::new(Error::FAIL.unless(output.succeeded()), primary, product.clone());
    let name =
        |destination| line.output(destination).filter(|&path| path != "-").unwrap_or_default();
    outputs.add(primary, product, name(destination));
    let errors = line.render_diagnostics(&output, line.diagnostic_format.unwrap_or_default())
        + output.printed_ir();
    outputs.add(kind::ERRORS, encode(&errors), name(Destination::Diagnostics));
    for (kind, destination) in [
        (kind::HASH, Destination::Hash),
        (kind::REFLECTION, Destination::ReflectionData),
        (kind::ROOT_SIGNATURE, Destination::RootSignature),
    ] {
        if let Some(part) = output.part(destination) {
            outputs.add(kind, Blob::binary(part.to_vec()), name(destination));
        }
    }
    if let Some(name) = output.debug_file_name() {
        outputs.add(kind::PDB, Blob::binary(output.debug_file().to_vec()), name);
    }
    if let Some(trace) = output.time_trace() {
        outputs.add(kind::TIME_TRACE, encode(trace), "");
    }
    if line.list_includes {
        outputs.add(kind::REMARKS, encode(&Vec::from_iter(output.included_files()).join("\n")), "");
    }
    if line.report_time {
        outputs.add(kind::TIME_REPORT, encode(&output.time_report()), "");
    }
    outputs
}

fn wants_wide_text(arguments: &[String]) -> bool {
    let is_option = |argument: &str| argument.trim_start_matches(['-', '/']) == "encoding";
    let choice = arguments.windows(2).rfind(|pair| is_option(&pair[0]));
    choice.is_some_and(|pair| !pair[1].eq_ignore_ascii_case("utf8"))
}

fn disassemble(bytes: &[u8]) -> Result<String, &'static str> {
    let bytes = as_container(bytes);
    hlslc_dxil::disassemble(&Container::open(&bytes).ok_or("it is not a DXIL container")?)
}
