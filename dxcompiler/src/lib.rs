//! hlslc behind the binary interface of DXC's `dxcompiler` library.
//!
//! [`com`] holds all of the `unsafe`. Each other module is a class in safe Rust, whose list of
//! interfaces gives its methods in the order of DXC's headers.

mod arguments;
mod blob;
mod builder;
mod com;
mod compiler;
mod container;
mod ids;
mod includes;
mod linker;
mod pdb;
mod reflection;
mod result;
mod stream;
mod text;
mod utils;
mod validator;
mod version;

use com::{Com, Error, Guid};

/// A new object of a class.
fn create(class: Guid) -> Result<Com, Error> {
    Ok(match class {
        ids::class::ARGUMENTS => Com::new(arguments::Arguments::default()),
        ids::class::COMPILER => Com::new(compiler::Compiler),
        ids::class::CONTAINER_BUILDER => Com::new(builder::Builder::default()),
        ids::class::CONTAINER_REFLECTION => Com::new(container::ContainerReflection::default()),
        ids::class::LINKER => Com::new(linker::Linker::default()),
        ids::class::PDB_UTILS => Com::new(pdb::PdbUtils::default()),
        ids::class::UTILS => Com::new(utils::Utils),
        ids::class::VALIDATOR => Com::new(validator::Validator),
        _ => return Err(Error::CLASS_NOT_REGISTERED),
    })
}
