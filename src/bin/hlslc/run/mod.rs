//! `hlslc run`: compiles a compute shader and dispatches it on the CPU.

mod named;
mod pipeline;
mod request;
mod tree;

use hlslc::cpu::{Dispatch, Error, Kernel};
use hlslc::{CommandLine, Diagnostic, DiskFiles, Format};
use pipeline::Pipeline;
use request::Request;

use crate::products;

/// Tells whether the shader compiled, ran without a fault, and gave the results that are expected.
pub fn main(arguments: &[String], format: &mut Format) -> Result<bool, String> {
    let Some(mut request) = Request::parse(arguments)? else {
        return products::write("-", request::HELP.as_bytes()).map(|()| true);
    };
    let pipeline = request.pipeline.as_deref().map(Pipeline::read).transpose()?;
    if let Some(pipeline) = &pipeline {
        request.compile_arguments.splice(..0, ["-E".into(), pipeline.entry.clone()]);
    }
    let line = request.command_line()?;
    *format = line.diagnostic_format.unwrap_or(*format);
    let source = crate::read(&line.input)?;
    let compiled = Kernel::compile(&source, &line.options, &DiskFiles, request.settings);
    let session = match compiled {
        Ok(kernel) => Session { kernel, request, format: *format },
        Err(error) => {
            report(error.diagnostics(), *format);
            return Ok(false);
        }
    };
    report(session.kernel.warnings(), *format);
    match pipeline {
        Some(pipeline) => pipeline.run(&session),
        None => named::run(&session),
    }
}

struct Session {
    kernel: Kernel,
    request: Request,
    format: Format,
}

impl Session {
    /// Runs a dispatch and prints what it has to say. Tells whether it succeeded.
    fn run(&self, mut dispatch: Dispatch) -> Result<bool, String> {
        if let Some(threads) = self.request.threads {
            dispatch = dispatch.threads(threads);
        }
        if !self.request.timeout.is_zero() {
            dispatch = dispatch.timeout(self.request.timeout);
        }
        let outcome = dispatch.run();
        products::write("-", outcome.as_deref().unwrap_or_else(Error::printed).as_bytes())?;
        Ok(outcome.inspect_err(|error| report(error.diagnostics(), self.format)).is_ok())
    }
}

impl Request {
    /// The arguments that are not ours, as long as they only say how to compile.
    fn command_line(&self) -> Result<CommandLine, String> {
        let line = CommandLine::parse(&self.compile_arguments).map_err(|it| it.to_string())?;
        let writes_a_file = line.outputs.iter().any(|(_, path)| path != "-");
        if writes_a_file
            || line.link
            || line.verify
            || line.report_time
            || line.list_includes
            || line.message.is_some()
        {
            return Err("'hlslc run' takes only the options that say how to compile".into());
        }
        Ok(line)
    }
}

fn report(diagnostics: &[Diagnostic], format: Format) {
    diagnostics.iter().for_each(|diagnostic| products::report(&diagnostic.render(format)));
}

/// Memory that is aligned for any scalar.
#[derive(Clone, Default)]
struct Bytes {
    words: Vec<u64>,
    length: usize,
}

impl Bytes {
    fn zeros(length: u64) -> Result<Self, String> {
        let length =
            u32::try_from(length).map_err(|_| "a resource must be smaller than 4 GiB")? as usize;
        Ok(Self { words: vec![0; length.div_ceil(size_of::<u64>())], length })
    }

    fn copy_of(bytes: &[u8]) -> Result<Self, String> {
        let mut copy = Self::zeros(bytes.len() as u64)?;
        copy.copy_from_slice(bytes);
        Ok(copy)
    }
}

impl std::ops::Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length]
    }
}

impl std::ops::DerefMut for Bytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.length]
    }
}

/// The bits of a scalar of at most eight bytes.
fn bits_of(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn sign_extend(bits: u64, bytes: usize) -> i64 {
    (bits << (64 - 8 * bytes)) as i64 >> (64 - 8 * bytes)
}
