//! A module as LLVM 3.7 bitcode.

mod codes;
mod function;
mod numbering;
mod read;
mod stream;

use codes::block;
use numbering::Numbering;
pub use read::{read, stored};
use stream::{Stream, signed};

use crate::ir::{self, Attribute, ConstantKind, DebugField, Metadata, Module, Type, TypeId, Value};

const MAGIC: u32 = u32::from_le_bytes(*b"BC\xc0\xde");

pub fn write(module: &Module) -> Vec<u8> {
    let numbers = Numbering::new(module);
    let mut writer = Writer { module, numbers: &numbers, stream: Stream::default() };
    writer.stream.fixed(MAGIC, 32);
    writer.block(block::MODULE, |writer| {
        // Version 1 counts operands back from the instruction that uses them.
        writer.stream.record(codes::module::VERSION, &[1]);
        writer.attributes();
        writer.block(block::TYPES, Writer::types);
        writer.stream.text_record(codes::module::TRIPLE, &[], ir::TRIPLE);
        writer.stream.text_record(codes::module::DATA_LAYOUT, &[], module.data_layout());
        writer.globals_and_functions();
        writer.block(block::CONSTANTS, Writer::constants);
        writer.metadata();
        writer.block(block::METADATA, Writer::metadata_kinds);
        writer.block(block::SYMBOLS, Writer::symbols);
        for body in module.bodies() {
            writer.block(block::FUNCTION, |writer| function::write(writer, body));
        }
    });
    writer.stream.finish()
}

/// The kinds of metadata that LLVM 3.7 numbers in advance.
const FIXED_METADATA_KINDS: [&str; 14] = [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "tbaa.struct",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "llvm.mem.parallel_loop_access",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
];

struct Writer<'a> {
    module: &'a Module,
    numbers: &'a Numbering<'a>,
    stream: Stream,
}

impl Writer<'_> {
    fn block(&mut self, id: u32, contents: impl FnOnce(&mut Self)) {
        self.stream.enter_block(id);
        contents(self);
        self.stream.end_block();
    }

    /// The field that states the alignment of an object of this type.
    fn alignment(&self, ty: TypeId) -> u64 {
        u64::from(self.module.types.alignment(ty).ilog2()) + 1
    }

    fn attributes(&mut self) {
        const ON_THE_FUNCTION: u64 = u32::MAX as u64;
        let sets = &self.numbers.attribute_sets;
        if sets.is_empty() {
            return;
        }
        self.block(block::ATTRIBUTE_GROUPS, |writer| {
            for (group, set) in (1..).zip(sets) {
                let mut fields = vec![group, ON_THE_FUNCTION];
                fields.extend(set.iter().copied().flat_map(encode));
                writer.stream.record(codes::attribute::GROUP, &fields);
            }
        });
        self.block(block::ATTRIBUTES, |writer| {
            for group in 1..=sets.len() as u64 {
                writer.stream.record(codes::attribute::SET, &[group]);
            }
        });
    }

    fn types(&mut self) {
        use codes::ty::*;
        let numbers = self.numbers;
        self.stream.record(COUNT, &[numbers.types.items.len() as u64]);
        for &id in &numbers.types.items {
            let ty = &self.module.types[id];
            let (code, before, after) = match ty {
                Type::Void => (VOID, None, None),
                Type::Metadata => (METADATA, None, None),
                Type::Half => (HALF, None, None),
                Type::Float => (FLOAT, None, None),
                Type::Double => (DOUBLE, None, None),
                Type::Int(bits) => (INTEGER, Some(*bits), None),
                Type::Pointer(_, space) => (POINTER, None, Some(*space as u32)),
                Type::Array(_, length) => (ARRAY, Some(*length), None),
                Type::Vector(_, length) => (VECTOR, Some(*length), None),
                Type::Struct { name: None, .. } => (LITERAL_STRUCT, Some(0), None),
                Type::Struct { name: Some(name), .. } => {
                    self.stream.text_record(STRUCT_NAME, &[], name);
                    (NAMED_STRUCT, Some(0), None)
                }
                Type::Function { .. } => (FUNCTION, Some(0), None),
            };
            let mut fields = Vec::from_iter(before.map(u64::from));
            fields.extend(ty.parts().map(|part| numbers.ty(part)).chain(after.map(u64::from)));
            self.stream.record(code, &fields);
        }
    }

    fn globals_and_functions(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        const INTERNAL: u64 = 3;
        let (module, numbers) = (self.module, self.numbers);
        for &id in &numbers.globals.items {
            let global = &module.globals[id];
            let Type::Pointer(ty, space) = module.types[global.pointer] else {
                unreachable!("a global's address is a pointer")
            };
            let flags = (space as u64) << 2 | EXPLICIT_TYPE | u64::from(global.constant);
            let initializer = global.initializer.map_or(0, |value| numbers.value(value) + 1);
            let linkage = if global.internal { INTERNAL } else { 0 };
            let fields = [numbers.ty(ty), flags, initializer, linkage, self.alignment(ty), 0];
            self.stream.record(codes::module::GLOBAL, &fields);
        }
        for (_, function) in module.written_functions() {
            let attributes = numbers.attribute_sets.get_index_of(&function.attributes[..]);
            let mut fields = [0; 15];
            fields[0] = numbers.ty(module.types.inner(function.pointer));
            fields[2] = function.body.is_none().into();
            fields[4] = attributes.map_or(0, |index| index as u64 + 1);
            self.stream.record(codes::module::FUNCTION, &fields);
        }
    }

    fn constants(&mut self) {
        use codes::constant::*;
        let (module, numbers) = (self.module, self.numbers);
        let mut current_type = None;
        for &id in &numbers.constants.items {
            let ty = module.constants[id].ty;
            if current_type.replace(ty) != Some(ty) {
                self.stream.record(SET_TYPE, &[numbers.ty(ty)]);
            }
            match &module.constants[id].kind {
                ConstantKind::Undef => self.stream.record(UNDEF, &[]),
                ConstantKind::Zero | ConstantKind::Scalar(0) => self.stream.record(NULL, &[]),
                ConstantKind::Scalar(bits) if ty.is_float() => self.stream.record(FLOAT, &[*bits]),
                ConstantKind::Scalar(bits) => {
                    self.stream.record(INTEGER, &[signed(ir::sign_extend(ty, *bits))]);
                }
                ConstantKind::Data(elements) => self.stream.record(DATA, elements),
                ConstantKind::Aggregate(fields) => {
                    let fields: Vec<_> = fields.iter().map(|&f| numbers.value(f)).collect();
                    self.stream.record(AGGREGATE, &fields);
                }
                ConstantKind::Bitcast(global) => {
                    let [ty, global] = self.typed_value(*global);
                    self.stream.record(CAST, &[ir::CastOp::Bitcast.code(), ty, global]);
                }
                ConstantKind::ElementPointer(operands) => {
                    let pointee = module.types.inner(module.type_of_constant(operands[0]));
                    let mut fields = vec![numbers.ty(pointee)];
                    fields.extend(operands.iter().flat_map(|&operand| self.typed_value(operand)));
                    self.stream.record(INBOUNDS_ELEMENT_POINTER, &fields);
                }
            }
        }
    }

    fn typed_value(&self, value: Value) -> [u64; 2] {
        [self.numbers.ty(self.module.type_of_constant(value)), self.numbers.value(value)]
    }

    fn metadata(&mut self) {
        use codes::metadata::*;
        match self.module.locations.is_empty() {
            true => self.stream.enter_block(block::METADATA),
            false => self.stream.enter_block_of_texts(block::METADATA, STRING),
        }
        let table = &self.numbers.metadata;
        let mut fields = Vec::new();
        for &id in &table.items {
            let metadata = &self.module.metadata[id];
            fields.clear();
            fields.extend(metadata.fields().iter().map(|&field| self.numbers.field(field)));
            match metadata {
                Metadata::String(text) => self.stream.text_record(STRING, &[], text),
                Metadata::Value(value) => self.stream.record(VALUE, &self.typed_value(*value)),
                Metadata::Node(_) => self.stream.record(NODE, &fields),
                Metadata::Distinct(_) => self.stream.record(DISTINCT_NODE, &fields),
                Metadata::Debug { code, identity, fields: own } => {
                    fields.push(identity.is_some().into());
                    fields.extend(own.iter().map(|field| match *field {
                        DebugField::Number(number) => number,
                        DebugField::Node(node) => self.numbers.field(node),
                        DebugField::Required(node) => table.place(node.index()),
                    }));
                    self.stream.record(*code, &fields);
                }
            }
        }
        for (name, nodes) in &self.module.metadata.named {
            self.stream.text_record(NAME, &[], name);
            let nodes: Vec<_> = nodes.iter().map(|node| table.place(node.index())).collect();
            self.stream.record(NAMED_NODE, &nodes);
        }
        self.stream.end_block();
    }

    fn metadata_kinds(&mut self) {
        let kinds = FIXED_METADATA_KINDS.iter().chain(&self.numbers.metadata_kinds);
        for (number, name) in (0..).zip(kinds) {
            self.stream.text_record(codes::metadata::KIND, &[number], name);
        }
    }

    fn metadata_kind(&self, name: &str) -> u64 {
        let index = self.numbers.metadata_kinds.get_index_of(name).expect("kinds are numbered");
        (FIXED_METADATA_KINDS.len() + index) as u64
    }

    fn symbols(&mut self) {
        let (module, numbers) = (self.module, self.numbers);
        let globals = numbers.globals.items.iter().map(|&id| &module.globals[id].name);
        let functions = module.written_functions().map(|(_, function)| &function.name);
        for (number, name) in (0..).zip(globals.chain(functions)) {
            self.stream.text_record(codes::symbol::VALUE, &[number], name);
        }
    }
}

fn encode(attribute: Attribute) -> Vec<u64> {
    match attribute {
        Attribute::NoDuplicate => vec![0, 12],
        Attribute::NoReturn => vec![0, 17],
        Attribute::NoUnwind => vec![0, 18],
        Attribute::ReadNone => vec![0, 20],
        Attribute::ReadOnly => vec![0, 21],
        Attribute::Text(key, value) => {
            format!("\x04{key}\0{value}\0").bytes().map(u64::from).collect()
        }
    }
}
