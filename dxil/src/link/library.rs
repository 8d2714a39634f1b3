//! A compiled library, and a way to walk its metadata.

use crate::container::Parts;
use crate::ir::{Field, Metadata, Module, TypeId, Value};

pub struct Library<'a> {
    pub path: &'a str,
    pub code: Module,
    /// The same declarations with the members of buffers, unless that was stripped.
    pub reflection: Option<Module>,
    pub has_subobjects: bool,
}

impl<'a> Library<'a> {
    pub fn open(path: &'a str, container: &[u8]) -> Result<Self, String> {
        let parts =
            Parts::of(container).ok_or_else(|| format!("'{path}' is not a DXIL container"))?;
        let read = |name| crate::bitcode::read(parts.bitcode(name)?);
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

/// A place in a module's metadata. Whatever is missing is `null`, and has nothing in it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub module: &'a Module,
    pub field: Field,
}

impl<'a> Node<'a> {
    fn named(module: &'a Module, name: &str) -> impl Iterator<Item = Self> {
        let found = module.metadata.named.iter().find(|(known, _)| *known == name);
        let nodes = found.into_iter().flat_map(|(_, nodes)| nodes);
        nodes.map(move |&id| Self { module, field: Some(id) })
    }

    pub fn first(module: &'a Module, name: &str) -> Self {
        Self::named(module, name).next().unwrap_or(Self { module, field: None })
    }

    fn fields(self) -> &'a [Field] {
        self.field.map_or(&[], |id| self.module.metadata[id].fields())
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        self.fields().iter().map(move |&field| Self { field, ..self })
    }

    pub fn at(self, index: usize) -> Self {
        Self { field: self.fields().get(index).copied().flatten(), ..self }
    }

    /// The fields from `start` on, two at a time.
    fn pairs(self, start: usize) -> impl Iterator<Item = (Self, Self)> {
        (start..self.fields().len()).step_by(2).map(move |at| (self.at(at), self.at(at + 1)))
    }

    /// What follows a tag, in a node of tags and values.
    pub fn tagged(self, tag: u32) -> Self {
        let found = self.pairs(0).find(|(key, _)| key.number() == Some(tag));
        found.map_or(Self { field: None, ..self }, |(_, value)| value)
    }

    /// The structs in a list of annotations, each with its own.
    pub fn annotated(self) -> impl Iterator<Item = (TypeId, Self)> {
        self.pairs(1).filter_map(|(symbol, annotation)| Some((symbol.ty()?, annotation)))
    }

    pub fn text(self) -> Option<&'a str> {
        match &self.module.metadata[self.field?] {
            Metadata::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn value(self) -> Option<Value> {
        match self.module.metadata[self.field?] {
            Metadata::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn ty(self) -> Option<TypeId> {
        self.value().map(|value| self.module.type_of_constant(value))
    }

    /// The low bits of a scalar.
    pub fn number(self) -> Option<u32> {
        self.module.constants.bits(self.value()?).map(|bits| bits as u32)
    }

    /// The `N` numbers from field `start` on.
    pub fn numbers<const N: usize>(self, start: usize) -> Option<[u32; N]> {
        let numbers: Option<Vec<_>> = (start..start + N).map(|at| self.at(at).number()).collect();
        numbers?.try_into().ok()
    }
}
