//! Direct3D 12's reflection interfaces, with the answers that DXC gives.

mod bindings;
mod buffers;
mod library;
mod shader;
mod signatures;
mod types;

use std::ffi::CString;

use hlslc_dxil::Container;
use hlslc_dxil::reflect::Reflection;
use hlslc_frontend::options::Stage;

use crate::com::{Address, Child, Class, Com, Error, Narrow};

/// The reflection of a shader or of a library.
pub fn of(container: &Container) -> Result<Com, Error> {
    let has_program = [b"STAT", b"ILDB", b"DXIL"].iter().any(|name| container.part(name).is_some());
    Error::MISSING_PART.unless(has_program)?;
    let reflection = Reflection::of(container).ok_or(Error::INVALID_ARGUMENT)?;
    Ok(match reflection.stage {
        Stage::Library => Com::new(library::Library::new(&reflection)),
        _ => Com::new(shader::Shader::new(&reflection)),
    })
}

/// A string that a description points to.
#[derive(Default)]
struct Name(CString);

impl Name {
    fn new(text: &str) -> Self {
        Self(CString::new(text).unwrap_or_default())
    }

    fn address(&self) -> Address {
        Address::of_text(&self.0)
    }

    fn is(&self, wanted: &Narrow) -> bool {
        wanted.get() == Some(&self.0)
    }
}

/// A class whose lookups give an object even if they find nothing. Its description is an error.
trait Findable: Class + Default {
    fn missing() -> &'static Child<Self>;

    fn address(found: Option<&Child<Self>>) -> Address {
        found.unwrap_or_else(|| Self::missing()).address()
    }
}

macro_rules! findable {
    ($($class:ty),*) => {$(
        impl Findable for $class {
            fn missing() -> &'static Child<Self> {
                static MISSING: std::sync::OnceLock<Child<$class>> = std::sync::OnceLock::new();
                MISSING.get_or_init(|| Child::new(Self::default()))
            }
        }
    )*};
}

findable!(buffers::Buffer, buffers::Variable, library::Function, library::Parameter, types::Type);
