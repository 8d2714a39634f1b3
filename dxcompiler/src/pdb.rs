//! `IDxcPdbUtils` and `IDxcPdbUtils2`, which differ mostly in how they give strings.

use hlslc_dxil::reflect::Sources;
use hlslc_dxil::{Container, as_container};

use crate::blob::Blob;
use crate::com::{
    self, Class, Com, Error, Interface, Lent, Out, Outcome, Owned, Shared, interface,
};
use crate::{ids, includes};

#[derive(Default)]
pub struct PdbUtils(Shared<Loaded>);

#[derive(Default)]
struct Loaded {
    sources: Sources,
    hash: Option<Vec<u8>>,
    has_debug_module: bool,
}

/// A string as one of the interfaces gives it.
trait Text: Sized {
    fn of(text: &str) -> Result<Self, Error>;
}

impl Text for Owned {
    fn of(text: &str) -> Result<Self, Error> {
        Self::counted(text)
    }
}

impl Text for Blob {
    fn of(text: &str) -> Result<Self, Error> {
        Ok(Self::wide(text))
    }
}

/// What is empty stays null.
fn give<T: Text>(text: &str, out: Out<T>) -> Outcome {
    if text.is_empty() { Error::POINTER.unless(out.is_wanted()) } else { out.set(T::of(text)?) }
}

/// The lists that the arguments are shown as.
const ARGUMENTS: u8 = 0;
const DEFINES: u8 = 1;
/// The arguments other than the entry point, the profile and the defines.
const FLAGS: u8 = 2;

impl Class for PdbUtils {
    #[rustfmt::skip]
    const INTERFACES: &[Interface<Self>] = &[
        interface!(
            [ids::PDB_UTILS]
            Self::load, Self::source_count, Self::source, Self::source_name::<Owned>,
            Self::count::<FLAGS>, Self::item::<FLAGS, Owned>,
            Self::count::<ARGUMENTS>, Self::item::<ARGUMENTS, Owned>, Self::pair_count, Self::pair::<Owned>,
            Self::count::<DEFINES>, Self::item::<DEFINES, Owned>,
            Self::profile::<Owned>, Self::entry_point::<Owned>, Self::main_file::<Owned>,
            Self::hash, Self::name::<Owned>, Self::is_full, /* GetFullPDB */ Self::retired, Self::version,
            /* SetCompiler */ Self::retired, /* CompileForFullPDB */ Self::retired,
            /* OverrideArgs */ Self::retired, /* OverrideRootSignature */ Self::retired,
        ),
        interface!(
            [ids::PDB_UTILS_2]
            Self::load, Self::source_count, Self::source, Self::source_name::<Blob>,
            /* GetLibraryPDBCount */ Self::zero, Self::library,
            Self::count::<FLAGS>, Self::item::<FLAGS, Blob>,
            Self::count::<ARGUMENTS>, Self::item::<ARGUMENTS, Blob>, Self::pair_count, Self::pair::<Blob>,
            Self::count::<DEFINES>, Self::item::<DEFINES, Blob>,
            Self::profile::<Blob>, Self::entry_point::<Blob>, Self::main_file::<Blob>,
            Self::hash, Self::name::<Blob>, Self::version, /* GetCustomToolchainID */ Self::zero,
            /* GetCustomToolchainData */ Self::nothing, /* GetWholeDxil */ Self::nothing,
            Self::is_full, Self::is_reference,
        ),
    ];
}

impl PdbUtils {
    /// Takes a debug file, a container, or one program.
    fn load(&self, file: Lent<com::Blob>) -> Outcome {
        *self.0.lock() = Loaded::default();
        let bytes = as_container(file.get().or(Err(Error::POINTER))?.bytes());
        let container = Container::open(&bytes).ok_or(Error::INVALID_ARGUMENT)?;
        *self.0.lock() = Loaded {
            sources: Sources::of(&container).ok_or(Error::FAIL)?,
            hash: container.part(b"HASH").map(Vec::from),
            has_debug_module: container.part(b"ILDB").is_some(),
        };
        Ok(())
    }

    fn source_count(&self, out: Out<u32>) -> Outcome {
        out.set(self.0.lock().sources.files.len() as u32)
    }

    fn source(&self, index: u32, out: Out<Blob>) -> Outcome {
        let files = &self.0.lock().sources.files;
        out.set(Blob::utf8(&files.get(index as usize).ok_or(Error::INVALID_ARGUMENT)?.1))
    }

    fn source_name<T: Text>(&self, index: u32, out: Out<T>) -> Outcome {
        let files = &self.0.lock().sources.files;
        give(&includes::spelled(&files.get(index as usize).ok_or(Error::INVALID_ARGUMENT)?.0), out)
    }

    fn main_file<T: Text>(&self, out: Out<T>) -> Outcome {
        let files = &self.0.lock().sources.files;
        give(&files.first().map(|(path, _)| includes::spelled(path)).unwrap_or_default(), out)
    }

    fn list(&self, which: u8) -> Vec<String> {
        let words = |(name, value): &(String, String)| match (which, name.as_str()) {
            (DEFINES, "D") | (ARGUMENTS | FLAGS, "") => vec![value.clone()],
            (DEFINES, _) | (FLAGS, "E" | "T" | "D") => vec![],
            _ if value.is_empty() => vec![format!("-{name}")],
            _ => vec![format!("-{name}"), value.clone()],
        };
        self.0.lock().sources.arguments.iter().flat_map(words).collect()
    }

    fn count<const LIST: u8>(&self, out: Out<u32>) -> Outcome {
        out.set(self.list(LIST).len() as u32)
    }

    fn item<const LIST: u8, T: Text>(&self, index: u32, out: Out<T>) -> Outcome {
        give(self.list(LIST).get(index as usize).ok_or(Error::INVALID_ARGUMENT)?, out)
    }

    fn pair_count(&self, out: Out<u32>) -> Outcome {
        out.set(self.0.lock().sources.arguments.len() as u32)
    }

    fn pair<T: Text>(&self, index: u32, name: Out<T>, value: Out<T>) -> Outcome {
        let arguments = &self.0.lock().sources.arguments;
        let pair = arguments.get(index as usize).ok_or(Error::INVALID_ARGUMENT)?;
        give(&pair.0, name).and(give(&pair.1, value))
    }

    fn value_of(&self, option: &str) -> Option<String> {
        let arguments = &self.0.lock().sources.arguments;
        arguments.iter().rfind(|(name, _)| name == option).map(|(_, value)| value.clone())
    }

    fn profile<T: Text>(&self, out: Out<T>) -> Outcome {
        give(&self.value_of("T").unwrap_or_default(), out)
    }

    fn entry_point<T: Text>(&self, out: Out<T>) -> Outcome {
        let default = if self.0.lock().sources.files.is_empty() { "" } else { "main" };
        give(self.value_of("E").as_deref().unwrap_or(default), out)
    }

    fn hash(&self, out: Out<Blob>) -> Outcome {
        self.0.lock().hash.clone().map_or(Ok(()), |hash| out.set(Blob::binary(hash)))
    }

    fn name<T: Text>(&self, out: Out<T>) -> Outcome {
        give(self.0.lock().sources.debug_file_name.as_deref().unwrap_or_default(), out)
    }

    fn version(&self, out: Out<Com>) -> Outcome {
        out.set(Com::new(self.0.lock().sources.compiler.clone().ok_or(Error::FAIL)?))
    }

    fn is_full(&self) -> bool {
        self.0.lock().has_debug_module
    }

    /// Whether it only names the file that has the debug information.
    fn is_reference(&self) -> bool {
        let sources = &self.0.lock().sources;
        sources.files.is_empty() && sources.debug_file_name.is_some()
    }

    // Only the debug files of other toolchains hold libraries, a whole shader or data of their own.

    fn zero(&self, out: Out<u32>) -> Outcome {
        out.set(0)
    }

    fn nothing(&self, out: Out<Blob>) -> Outcome {
        Error::POINTER.unless(out.is_wanted())
    }

    fn library(&self, _index: u32, _: Out<Com>, _name: Out<Blob>) -> Outcome {
        Err(Error::INVALID_ARGUMENT)
    }

    /// DXC has withdrawn the methods that compile again.
    fn retired(&self) -> Outcome {
        Err(Error::NOT_IMPLEMENTED)
    }
}
