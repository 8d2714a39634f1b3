//! Reads back what [`super::write`] wrote. Other writers use abbreviations, which this refuses.

mod function;
mod stream;

use rustc_hash::FxHashMap;
use stream::{Block, signed, text};

use super::codes::{self, block};
use crate::ir::{
    AddressSpace, Attribute, ConstantKind, Global, Metadata, MetadataId, Module, Type, TypeId,
    Value,
};

/// The named metadata and the kinds of attachment that are kept.
const METADATA_NAMES: [&str; 9] = [
    "dx.controlflow.hints",
    "dx.dxrPayloadAnnotations",
    "dx.entryPoints",
    "dx.nonuniform",
    "dx.precise",
    "dx.resources",
    "dx.shaderModel",
    "dx.typeAnnotations",
    "llvm.loop",
];

pub fn read(bytes: &[u8]) -> Option<Module> {
    let top = Block::outermost(bytes)?;
    let mut reader = Reader::default();
    reader.types(&top)?;
    let initializers = reader.globals_and_functions(&top)?;
    reader.constants(&top)?;
    for (id, initializer) in reader.module.globals.ids().zip(initializers) {
        reader.module.globals[id].initializer =
            initializer.checked_sub(1).and_then(|number| reader.value(number));
    }
    reader.metadata(&top)?;
    reader.symbols(&top)?;
    let mut bodies = top.children(block::FUNCTION);
    for id in reader.module.functions.ids() {
        if reader.module.functions[id].body.is_some() {
            reader.module.functions[id].body =
                Some(function::read(&mut reader, id, bodies.next()?)?);
        }
    }
    Some(reader.module)
}

/// The module so far, and what the numbers in records stand for.
#[derive(Default)]
struct Reader {
    module: Module,
    types: Vec<TypeId>,
    values: Vec<Value>,
    metadata: Vec<MetadataId>,
    metadata_kinds: FxHashMap<u64, &'static str>,
}

impl Reader {
    fn ty(&self, number: u64) -> Option<TypeId> {
        self.types.get(number as usize).copied()
    }

    fn value(&self, number: u64) -> Option<Value> {
        self.values.get(number as usize).copied()
    }

    fn node(&self, number: u64) -> Option<MetadataId> {
        self.metadata.get(number as usize).copied()
    }

    fn types(&mut self, top: &Block) -> Option<()> {
        use codes::ty::*;
        let mut name = None;
        for record in top.records_in(block::TYPES) {
            let all = |parts: &[u64]| parts.iter().map(|&n| self.ty(n)).collect::<Option<_>>();
            let ty = match record {
                (COUNT, _) => continue,
                (STRUCT_NAME, characters) => {
                    name = Some(text(characters)?.into());
                    continue;
                }
                (VOID, _) => Type::Void,
                (HALF, _) => Type::Half,
                (FLOAT, _) => Type::Float,
                (DOUBLE, _) => Type::Double,
                (INTEGER, &[bits]) => Type::Int(bits as u32),
                (POINTER, &[target, space]) => {
                    Type::Pointer(self.ty(target)?, address_space(space))
                }
                (ARRAY, &[length, element]) => Type::Array(self.ty(element)?, length as u32),
                (VECTOR, &[length, element]) => Type::Vector(self.ty(element)?, length as u32),
                (LITERAL_STRUCT | NAMED_STRUCT, [_, fields @ ..]) => {
                    Type::Struct { name: name.take(), fields: all(fields)? }
                }
                (FUNCTION, [_, result, parameters @ ..]) => {
                    Type::Function { result: self.ty(*result)?, parameters: all(parameters)? }
                }
                _ => return None,
            };
            self.types.push(self.module.types.intern(ty));
        }
        Some(())
    }

    /// Returns the field that names each global's initialiser, which is yet to be read.
    fn globals_and_functions(&mut self, top: &Block) -> Option<Vec<u64>> {
        use codes::module::*;
        let groups = top.records_in(block::ATTRIBUTE_GROUPS);
        let sets = groups.map(|(_, fields)| attributes(fields.get(2..)?));
        let sets: Vec<_> = [Some(Vec::new())].into_iter().chain(sets).collect::<Option<_>>()?;
        let mut initializers = Vec::new();
        for (code, fields) in &top.records {
            match (*code, &fields[..]) {
                (DATA_LAYOUT, layout) => {
                    self.module.native_16bit = text(layout)?.contains("f16:16")
                }
                (GLOBAL, &[ty, flags, initializer, linkage, ..]) => {
                    let ty = self.ty(ty)?;
                    let global = Global {
                        name: String::new(),
                        pointer: self.module.types.pointer(ty, address_space(flags >> 2)),
                        initializer: None,
                        constant: flags & 1 != 0,
                        internal: linkage != 0,
                    };
                    self.values.push(Value::Global(self.module.globals.push(global)));
                    initializers.push(initializer);
                }
                (FUNCTION, &[ty, _, is_declaration, _, set, ..]) => {
                    let (ty, set) = (self.ty(ty)?, sets.get(set as usize)?.clone());
                    let id = self.module.add_function(String::new(), ty, set);
                    self.module.functions[id].body = (is_declaration == 0).then(Default::default);
                    self.values.push(Value::Function(id));
                }
                _ => {}
            }
        }
        Some(initializers)
    }

    fn constants(&mut self, top: &Block) -> Option<()> {
        use codes::constant::*;
        let mut ty = TypeId::I32;
        for record in top.records_in(block::CONSTANTS) {
            let every = |step, numbers: &[u64]| {
                numbers.iter().step_by(step).map(|&n| self.value(n)).collect::<Option<_>>()
            };
            let kind = match record {
                (SET_TYPE, &[number]) => {
                    ty = self.ty(number)?;
                    continue;
                }
                (UNDEF, _) => ConstantKind::Undef,
                (NULL, _) if ty.bits() == 0 => ConstantKind::Zero,
                (NULL, _) => ConstantKind::Scalar(0),
                (FLOAT, &[bits]) => ConstantKind::Scalar(bits),
                (INTEGER, &[n]) => ConstantKind::Scalar(signed(n) as u64 & crate::ir::mask(ty)),
                (DATA, elements) => ConstantKind::Data(elements.into()),
                (AGGREGATE, fields) => ConstantKind::Aggregate(every(1, fields)?),
                (CAST, &[_, _, global]) => ConstantKind::Bitcast(self.value(global)?),
                (INBOUNDS_ELEMENT_POINTER, [_, _, path @ ..]) => {
                    ConstantKind::ElementPointer(every(2, path)?)
                }
                _ => return None,
            };
            self.values.push(self.module.constants.intern(ty, kind));
        }
        Some(())
    }

    fn metadata(&mut self, top: &Block) -> Option<()> {
        use codes::metadata::*;
        let known =
            |name| METADATA_NAMES.into_iter().find(|&known| Some(known) == text(name).as_deref());
        let mut name = None;
        for record in top.records_in(block::METADATA) {
            let field = |&n: &u64| n.checked_sub(1).map_or(Some(None), |n| self.node(n).map(Some));
            let all = |fields: &[u64]| fields.iter().map(field).collect::<Option<Box<_>>>();
            let metadata = match record {
                (STRING, characters) => Metadata::String(text(characters)?.into()),
                (VALUE, &[_, value]) => Metadata::Value(self.value(value)?),
                (NODE, fields) => Metadata::Node(all(fields)?),
                (DISTINCT_NODE, [_itself, fields @ ..]) => {
                    let fields = all(fields)?;
                    self.metadata.push(self.module.metadata.distinct(&fields));
                    continue;
                }
                (NAME, characters) => {
                    name = known(characters);
                    continue;
                }
                (NAMED_NODE, nodes) => {
                    let nodes = nodes.iter().map(|&n| self.node(n)).collect::<Option<_>>()?;
                    self.module.metadata.named.extend(name.map(|name| (name, nodes)));
                    continue;
                }
                (KIND, [number, name @ ..]) => {
                    self.metadata_kinds.extend(known(name).map(|name| (*number, name)));
                    continue;
                }
                _ => return None,
            };
            self.metadata.push(self.module.metadata.intern(metadata));
        }
        Some(())
    }

    fn symbols(&mut self, top: &Block) -> Option<()> {
        for (_, fields) in top.records_in(block::SYMBOLS) {
            let (&number, name) = fields.split_first()?;
            match self.value(number)? {
                Value::Global(id) => self.module.globals[id].name = text(name)?,
                Value::Function(id) => self.module.functions[id].name = text(name)?,
                _ => return None,
            }
        }
        Some(())
    }
}

fn address_space(number: u64) -> AddressSpace {
    match number {
        3 => AddressSpace::GroupShared,
        _ => AddressSpace::Private,
    }
}

fn attributes(mut fields: &[u64]) -> Option<Vec<Attribute>> {
    let mut set = Vec::new();
    while !fields.is_empty() {
        let starts =
            |attribute| Some((attribute, fields.strip_prefix(&super::encode(attribute)[..])?));
        let (attribute, rest) = Attribute::ALL.into_iter().find_map(starts)?;
        set.push(attribute);
        fields = rest;
    }
    Some(set)
}
