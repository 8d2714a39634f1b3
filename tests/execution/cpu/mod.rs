//! What only the CPU target has: its API, its wave sizes, its bounds, its checks.

mod binding;
mod bounds;
mod checks;
mod functions;
mod lanes;
mod queries;
mod sampling;

use bytemuck::Pod;
use hlslc::cpu::{Dispatch, Error, Kernel, Resource, Settings};
use hlslc::{MemoryFiles, Options, Source};

fn try_compile(source: &str, flags: &str, settings: Settings) -> Result<Kernel, Error> {
    let options = Options::new("cs_6_8").unwrap().arguments(flags.split_whitespace()).unwrap();
    Kernel::compile(&Source::new("test.hlsl", source), &options, &MemoryFiles::new(), settings)
}

#[track_caller]
fn compile(source: &str) -> Kernel {
    try_compile(source, "", Settings::new()).unwrap()
}

/// What one group leaves in `Out`, which starts as so many zeros.
#[track_caller]
fn results<T: Pod>(kernel: &Kernel, count: usize, resources: Vec<(&str, Resource)>) -> Vec<T> {
    let mut out = vec![T::zeroed(); count];
    let dispatch = kernel.dispatch([1, 1, 1]).bind("Out", Resource::new_mut(&mut out));
    resources.into_iter().fold(dispatch, |all, (name, it)| all.bind(name, it)).run().unwrap();
    out
}

/// Each error as its line and message.
fn errors(error: &Error) -> Vec<String> {
    let line = |it: &hlslc::Diagnostic| it.location().map_or(0, |at| at.line());
    error.diagnostics().iter().map(|it| format!("{}: {}", line(it), it.message())).collect()
}

#[track_caller]
fn failure(dispatch: Dispatch) -> Vec<String> {
    errors(&dispatch.run().unwrap_err())
}
