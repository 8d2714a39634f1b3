//! Compiling.

use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hlslc::{Compiler, Files, Options, Output, Source};

use crate::files::{HostFiles, hlslc_read_file};
use crate::foreign::{slice, string};
use crate::result::hlslc_result;

/// Remembers what its compiles have in common. An edited file is always noticed.
pub struct hlslc_compiler(Compiler);

/// One compile. Start from zeroes, and set `struct_size`.
#[repr(C)]
pub struct hlslc_request {
    /// `sizeof(hlslc_request)`, which lets a later version add members.
    pub struct_size: usize,
    /// Names the source in diagnostics. Its directory is searched for includes.
    pub path: *const c_char,
    /// The source's text. If null, `path` is read as an included file is.
    pub source: *const c_char,
    /// Its length in bytes.
    pub source_size: usize,
    /// Such as "ps_6_0" or "lib_6_8".
    pub profile: *const c_char,
    /// Options as the command line spells them, other than those that name its files.
    pub arguments: *const *const c_char,
    pub argument_count: usize,
    /// If null, files are read from disk.
    pub read_file: hlslc_read_file,
    /// Passed to `read_file`.
    pub context: *mut c_void,
}

/// A new compiler, for `hlslc_compiler_destroy` to free.
#[unsafe(no_mangle)]
pub extern "C" fn hlslc_compiler_create() -> *mut hlslc_compiler {
    Box::into_raw(hlslc_compiler(Compiler::new()).into())
}

/// Frees a compiler, or does nothing with null. Its results live on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_compiler_destroy(compiler: *mut hlslc_compiler) {
    if !compiler.is_null() {
        drop(unsafe { Box::from_raw(compiler) });
    }
}

/// Compiles one shader or library. It always gives a result, for `hlslc_result_destroy` to free:
/// a bad request and a fault in the compiler are errors in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_compile(
    compiler: *const hlslc_compiler,
    request: *const hlslc_request,
) -> *mut hlslc_result {
    let attempt = || match unsafe { (compiler.as_ref(), request.as_ref()) } {
        (Some(compiler), Some(request)) => unsafe { request.compile(&compiler.0) },
        _ => Err("the compiler or the request is null".into()),
    };
    let result = catch_unwind(AssertUnwindSafe(|| hlslc_result::new(attempt())));
    let failure = |_| hlslc_result::new(Err("internal compiler error".into()));
    Box::into_raw(result.unwrap_or_else(failure).into())
}

impl hlslc_request {
    /// Its pointers are as their comments say.
    pub(crate) unsafe fn read(&self) -> Result<(Source, Options, HostFiles), String> {
        if self.struct_size != size_of::<Self>() {
            return Err("'struct_size' is not the size of a request that this library knows".into());
        }
        let path = unsafe { string(self.path, "'path'") }?;
        let profile = unsafe { string(self.profile, "'profile'") }?;
        let arguments = unsafe { slice(self.arguments, self.argument_count) }.iter();
        let arguments = arguments.map(|&argument| unsafe { string(argument, "an argument") });
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let options = Options::new(profile).and_then(|options| options.arguments(arguments));

        let files = HostFiles { read: self.read_file, context: self.context };
        let source = if self.source.is_null() {
            let found = files.read(path).map_err(|why| format!("cannot read '{path}': {why}"))?;
            found.ok_or_else(|| format!("cannot read '{path}': there is no such file"))?
        } else {
            Source::new(path, unsafe { slice(self.source.cast::<u8>(), self.source_size) })
        };
        Ok((source, options.map_err(|error| error.to_string())?, files))
    }

    unsafe fn compile(&self, compiler: &Compiler) -> Result<Output, String> {
        let (source, options, files) = unsafe { self.read() }?;
        Ok(compiler.compile(&source, &options.reflect(true), &files))
    }
}
