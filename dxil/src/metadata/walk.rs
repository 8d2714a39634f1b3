//! A way to walk the metadata of a module that has been read.

use crate::bitcode::stored;
use crate::ir;

/// A module of either form.
pub trait Described {
    type Id: Copy;

    fn named(&self, name: &str) -> Option<&[Self::Id]>;
    fn fields(&self, node: Self::Id) -> &[Option<Self::Id>];
    fn text(&self, id: Self::Id) -> Option<&str>;
    fn bits(&self, id: Self::Id) -> Option<u64>;
}

/// A place in a module's metadata. Whatever is missing is `null`, and has nothing in it.
pub struct Node<'a, M: Described> {
    pub module: &'a M,
    pub field: Option<M::Id>,
}

impl<M: Described> Clone for Node<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Described> Copy for Node<'_, M> {}

impl<'a, M: Described> Node<'a, M> {
    pub fn named(module: &'a M, name: &str) -> impl Iterator<Item = Self> + use<'a, M> {
        module.named(name).into_iter().flatten().map(move |&id| Self { module, field: Some(id) })
    }

    pub fn first(module: &'a M, name: &str) -> Self {
        Self::named(module, name).next().unwrap_or(Self { module, field: None })
    }

    fn fields(self) -> &'a [Option<M::Id>] {
        self.field.map_or(&[], |id| self.module.fields(id))
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> {
        self.fields().iter().map(move |&field| Self { field, ..self })
    }

    pub fn at(self, index: usize) -> Self {
        Self { field: self.fields().get(index).copied().flatten(), ..self }
    }

    /// The fields from `start` on, two at a time.
    pub fn pairs(self, start: usize) -> impl Iterator<Item = (Self, Self)> {
        (start..self.fields().len()).step_by(2).map(move |at| (self.at(at), self.at(at + 1)))
    }

    /// What follows a tag, in a node of tags and values.
    pub fn tagged(self, tag: u32) -> Self {
        let found = self.pairs(0).find(|(key, _)| key.number() == Some(tag));
        found.map_or(Self { field: None, ..self }, |(_, value)| value)
    }

    pub fn text(self) -> Option<&'a str> {
        self.module.text(self.field?)
    }

    pub fn bits(self) -> Option<u64> {
        self.module.bits(self.field?)
    }

    /// The low bits of a scalar.
    pub fn number(self) -> Option<u32> {
        self.bits().map(|bits| bits as u32)
    }

    /// The `N` numbers from field `start` on.
    pub fn numbers<const N: usize>(self, start: usize) -> Option<[u32; N]> {
        let numbers: Option<Vec<_>> = (start..start + N).map(|at| self.at(at).number()).collect();
        numbers?.try_into().ok()
    }
}

impl Described for ir::Module {
    type Id = ir::MetadataId;

    fn named(&self, name: &str) -> Option<&[Self::Id]> {
        self.metadata.named.iter().find(|(known, _)| *known == name).map(|(_, nodes)| &nodes[..])
    }

    fn fields(&self, node: Self::Id) -> &[ir::Field] {
        self.metadata[node].fields()
    }

    fn text(&self, id: Self::Id) -> Option<&str> {
        if let ir::Metadata::String(text) = &self.metadata[id] { Some(text) } else { None }
    }

    fn bits(&self, id: Self::Id) -> Option<u64> {
        let ir::Metadata::Value(value) = self.metadata[id] else { return None };
        self.constants.bits(value)
    }
}

impl Described for stored::Module {
    type Id = stored::MetadataId;

    fn named(&self, name: &str) -> Option<&[Self::Id]> {
        self.named_metadata.iter().find(|(known, _)| known == name).map(|(_, nodes)| &nodes[..])
    }

    fn fields(&self, node: Self::Id) -> &[stored::Field] {
        if let stored::Metadata::Node { fields, .. } = &self.metadata[node] { fields } else { &[] }
    }

    fn text(&self, id: Self::Id) -> Option<&str> {
        if let stored::Metadata::String(text) = &self.metadata[id] { Some(text) } else { None }
    }

    fn bits(&self, id: Self::Id) -> Option<u64> {
        let stored::Metadata::Value(value) = self.metadata[id] else { return None };
        self.bits(value)
    }
}
