//! Interned metadata.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// A node of debug information, as its record in bitcode. A distinct one has an identity.
    Debug {
        code: u32,
        identity: Option<u32>,
        fields: Box<[DebugField]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugField {
    Number(u64),
    Node(Field),
    /// A node that cannot be `null`, and is numbered so.
    Required(MetadataId),
}

/// Where an instruction comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u16,
    pub scope: MetadataId,
    /// The call that it is inlined through.
    pub caller: Field,
}

impl Metadata {
    pub fn fields(&self) -> &[Field] {
        match self {
            Metadata::Node(fields) | Metadata::Distinct(fields) => fields,
            Metadata::String(_) | Metadata::Value(_) | Metadata::Debug { .. } => &[],
        }
    }

    /// The metadata that it refers to.
    pub fn operands(&self) -> impl Iterator<Item = MetadataId> {
        let debug = if let Metadata::Debug { fields, .. } = self { &fields[..] } else { &[] };
        let debug = debug.iter().map(|field| match *field {
            DebugField::Number(_) => None,
            DebugField::Node(node) => node,
            DebugField::Required(node) => Some(node),
        });
        self.fields().iter().copied().chain(debug).flatten()
    }

    /// The value of a function's that it wraps.
    pub fn local_value(&self) -> Option<Value> {
        match *self {
            Metadata::Value(value @ (Value::Instruction(_) | Value::Argument(_))) => Some(value),
            _ => None,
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
