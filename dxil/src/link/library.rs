//! A compiled library.

use super::load::load;
use super::verify::is_well_formed;
use crate::container::Container;
use crate::ir::{Metadata, Module, TypeId, Value};
use crate::metadata::walk;

pub struct Library<'a> {
    pub path: &'a str,
    pub code: Module,
    /// The same declarations with the members of buffers, unless that was stripped.
    pub reflection: Option<Module>,
    pub has_subobjects: bool,
}

impl<'a> Library<'a> {
    pub fn open(path: &'a str, container: &[u8]) -> Result<Self, String> {
        let parts = Container::open(container)
            .ok_or_else(|| format!("'{path}' is not a DXIL container"))?;
        let read = |name| {
            let stored = parts.module(name)?;
            // DXC's libraries follow other conventions, which the linker's passes do not know.
            let compiler = walk::Node::first(&stored, "llvm.ident").at(0).text()?;
            compiler.starts_with("hlslc ").then(|| load(&stored))?.filter(is_well_formed)
        };
        let code =
            parts.is_intact().then(|| read(b"DXIL")).flatten().ok_or_else(|| unreadable(path))?;
        match Node::first(&code, "dx.shaderModel").at(0).text() {
            Some("lib") => {}
            _ => {
                return Err(format!(
                    "'{path}' is not a library; compile it with '-T lib_6_3' or later"
                ));
            }
        }
        Ok(Self { path, code, reflection: read(b"STAT"), has_subobjects: parts.has_subobjects() })
    }

    pub fn unreadable(&self) -> String {
        unreadable(self.path)
    }

    /// The node of each entry point. The library's own has no function, and is left out.
    pub fn entry_points(&self) -> impl Iterator<Item = Node<'_>> {
        Node::named(&self.code, "dx.entryPoints").filter(|node| node.at(0).value().is_some())
    }
}

fn unreadable(path: &str) -> String {
    format!("'{path}' is damaged, or was not compiled by hlslc")
}

pub type Node<'a> = walk::Node<'a, Module>;

impl Node<'_> {
    /// The structs in a list of annotations, each with its own.
    pub(super) fn annotated(self) -> impl Iterator<Item = (TypeId, Self)> {
        self.pairs(1).filter_map(|(symbol, annotation)| Some((symbol.ty()?, annotation)))
    }

    pub(super) fn value(self) -> Option<Value> {
        match self.module.metadata[self.field?] {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn ty(self) -> Option<TypeId> {
        self.value().map(|value| self.module.type_of_constant(value))
    }
}
