//! The host's own files.

use std::ffi::{c_char, c_void};
use std::io;

use hlslc::{DiskFiles, Files, Source};

use crate::foreign::{c_string, hlslc_bytes, slice};

/// Supplies the file at `path`, or returns false to let the search go on. The path is an include
/// directory joined to the name in the directive. The contents must stay valid until the next call
/// or the end of the compile, whichever is first.
pub type hlslc_read_file = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        path: *const c_char,
        contents: *mut hlslc_bytes,
    ) -> bool,
>;

/// The disk, if there is no callback.
pub(crate) struct HostFiles {
    pub read: hlslc_read_file,
    pub context: *mut c_void,
}

impl Files for HostFiles {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        let Some(read) = self.read else { return DiskFiles.read(path) };
        let mut contents = hlslc_bytes::of(&[]);
        // SAFETY: the host vouches for its callback and for what that gives.
        unsafe {
            let found = read(self.context, c_string(path).as_ptr(), &raw mut contents);
            Ok(found.then(|| Source::new(path, slice(contents.data, contents.size))))
        }
    }
}
