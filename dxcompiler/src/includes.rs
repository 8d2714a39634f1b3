//! `IDxcIncludeHandler`: the client's as the compiler's files, and the default one.

use std::io;
use std::path::{MAIN_SEPARATOR_STR, Path};

use hlslc::{DiskFiles, Files, Source};

use crate::blob::Blob;
use crate::com::{Class, Com, Error, IncludeHandler, Interface, Out, Outcome, Wide, interface};
use crate::ids;

/// Without a handler there are no files.
pub struct ClientFiles<'a>(pub Option<&'a Com<IncludeHandler>>);

/// A path as DXC gives it to clients, with `./` before a relative one and no doubled slash.
pub fn spelled(path: &str) -> String {
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "//",
        [b'/', ..] => "/",
        _ if path.starts_with("./") || Path::new(path).has_root() => "",
        _ => "./",
    };
    let parts = Vec::from_iter(path.split('/').filter(|part| !part.is_empty()));
    format!("{start}{}", parts.join("/")).replace('/', MAIN_SEPARATOR_STR)
}

impl ClientFiles<'_> {
    pub fn load(&self, path: &str) -> Option<Blob> {
        self.0?.load(&spelled(path))
    }
}

impl Files for ClientFiles<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Source>> {
        Ok(self.load(path).map(|blob| Source::new(path, blob.text())))
    }
}

pub struct DefaultHandler;

impl Class for DefaultHandler {
    const INTERFACES: &[Interface<Self>] = &[interface!([ids::INCLUDE_HANDLER] Self::load)];
}

impl DefaultHandler {
    fn load(&self, path: Wide, out: Out<Blob>) -> Outcome {
        let path = path.get().ok_or(Error::POINTER)?;
        // The exact name may be that of a root signature or of private data, which are not text.
        let exact = Path::new(&path).is_file().then(|| std::fs::read(&path).ok()).flatten();
        let in_any_case = || Some(DiskFiles.read(&path).ok()??.text().into());
        out.set(Blob::binary(exact.or_else(in_any_case).ok_or(Error::FILE_NOT_FOUND)?))
    }
}
