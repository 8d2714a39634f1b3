//! Interned metadata.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MetadataId(u32);

impl MetadataId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operand of a node; `None` is `null`.
pub type Field = Option<MetadataId>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(Box<str>),
    Value(Value),
    Node(Box<[Field]>),
    /// A distinct node whose first operand is itself, as loops and branch hints have.
    Distinct(Box<[Field]>),
}

impl Metadata {
    pub fn fields(&self) -> &[Field] {
        match self {
            Metadata::Node(fields) | Metadata::Distinct(fields) => fields,
            Metadata::String(_) | Metadata::Value(_) => &[],
        }
    }
}

#[derive(Default)]
pub struct MetadataTable {
    all: IndexSet<Metadata, FxBuildHasher>,
    pub named: Vec<(&'static str, Vec<MetadataId>)>,
}

impl MetadataTable {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn intern(&mut self, metadata: Metadata) -> MetadataId {
        MetadataId(self.all.insert_full(metadata).0 as u32)
    }

    pub fn distinct(&mut self, fields: &[Field]) -> MetadataId {
        let itself = Some(MetadataId(self.all.len() as u32));
        self.intern(Metadata::Distinct([&[itself], fields].concat().into()))
    }
}

impl std::ops::Index<MetadataId> for MetadataTable {
    type Output = Metadata;

    fn index(&self, id: MetadataId) -> &Metadata {
        &self.all[id.index()]
    }
}
