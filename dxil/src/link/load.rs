//! Brings a module that this compiler wrote back into the form that its passes work on.

use rustc_hash::FxHashMap;

use crate::bitcode::stored::{self, Attributes, Operand, Operation, ValueKind};
use crate::ir::{
    self, AddressSpace, Block, BlockId, Body, ConstantKind, Global, Instruction, InstructionId,
    Metadata, MetadataId, Module, Opcode, Operands, Type, TypeId, Value,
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

fn kept(name: &str) -> Option<&'static str> {
    METADATA_NAMES.into_iter().find(|&known| known == name)
}

/// `None` if it has something that the compiler's IR cannot.
pub fn load(stored: &stored::Module) -> Option<Module> {
    let module = Module { native_16bit: stored.has_native_16bit(), ..Module::default() };
    let mut loader =
        Loader { stored, module, types: Vec::new(), values: Default::default(), nodes: Vec::new() };
    for ty in stored.types.values() {
        let ty = loader.convert_type(ty);
        loader.types.push(ty);
    }
    loader.globals_and_functions()?;
    for node in stored.metadata.values() {
        let node = loader.convert_metadata(node);
        loader.nodes.push(node);
    }
    for (name, nodes) in &stored.named_metadata {
        if let Some(name) = kept(name) {
            let nodes = nodes.iter().map(|&id| loader.node(id)).collect::<Option<_>>()?;
            loader.module.metadata.named.push((name, nodes));
        }
    }
    for (id, function) in loader.module.functions.ids().zip(&stored.functions) {
        if !function.blocks.is_empty() {
            loader.module.functions[id].body = Some(loader.body(function)?);
        }
    }
    Some(loader.module)
}

/// The module so far, and what each stored id has become.
struct Loader<'a> {
    stored: &'a stored::Module,
    module: Module,
    types: Vec<Option<TypeId>>,
    values: FxHashMap<stored::ValueId, Value>,
    nodes: Vec<Option<MetadataId>>,
}

impl Loader<'_> {
    fn type_of(&self, value: stored::ValueId) -> Option<TypeId> {
        self.types[self.stored.values[value].ty.index()]
    }

    fn node(&self, id: stored::MetadataId) -> Option<MetadataId> {
        *self.nodes.get(id.index())?
    }

    fn convert_type(&mut self, ty: &stored::Type) -> Option<TypeId> {
        use AddressSpace::*;
        let parts: Box<_> =
            ty.parts().iter().map(|it| self.types[it.index()]).collect::<Option<_>>()?;
        let converted = match *ty {
            stored::Type::Primitive("void") => Type::Void,
            stored::Type::Primitive("half") => Type::Half,
            stored::Type::Primitive("float") => Type::Float,
            stored::Type::Primitive("double") => Type::Double,
            stored::Type::Int(bits) => Type::Int(bits),
            stored::Type::Pointer(_, space) => {
                let mut spaces = [Private, GroupShared, NodeRecord].into_iter();
                Type::Pointer(parts[0], spaces.find(|&known| known as u32 == space)?)
            }
            stored::Type::Array(_, length) => Type::Array(parts[0], length),
            stored::Type::Vector(_, length) => Type::Vector(parts[0], length),
            stored::Type::Struct { .. } => {
                Type::Struct { name: ty.name().map(Box::from), fields: parts }
            }
            stored::Type::Function(_) => {
                Type::Function { result: parts[0], parameters: parts[1..].into() }
            }
            stored::Type::Primitive(_) | stored::Type::Opaque(_) => return None,
        };
        Some(self.module.types.intern(converted))
    }

    fn globals_and_functions(&mut self) -> Option<()> {
        let stored = self.stored;
        for variable in &stored.variables {
            let id = self.module.globals.push(Global {
                name: stored.values[variable.address].name.clone(),
                pointer: self.type_of(variable.address)?,
                initializer: None,
                constant: variable.is_constant,
                internal: !variable.linkage.is_empty(),
            });
            self.values.insert(variable.address, Value::Global(id));
        }
        for function in &stored.functions {
            let name = stored.values[function.address].name.clone();
            let signature = self.module.types.inner(self.type_of(function.address)?);
            let attributes = function.attributes.of(Attributes::FUNCTION).map(|it| it.known());
            let id = self.module.add_function(name, signature, attributes.collect::<Option<_>>()?);
            self.values.insert(function.address, Value::Function(id));
        }
        for (id, variable) in self.module.globals.ids().zip(&stored.variables) {
            if let Some(initializer) = variable.initializer {
                self.module.globals[id].initializer = Some(self.value(initializer)?);
            }
        }
        Some(())
    }

    fn value(&mut self, id: stored::ValueId) -> Option<Value> {
        if let Some(&known) = self.values.get(&id) {
            return Some(known);
        }
        let (ty, kind) = (self.type_of(id)?, &self.stored.values[id].kind);
        let operands: Box<_> =
            kind.operands().iter().map(|&it| self.value(it)).collect::<Option<_>>()?;
        let kind = match kind {
            ValueKind::Undef => ConstantKind::Undef,
            ValueKind::Zero => ConstantKind::Zero,
            ValueKind::Scalar(bits) => ConstantKind::Scalar(bits & ir::mask(ty)),
            ValueKind::Data(elements) => ConstantKind::Data(elements[..].into()),
            ValueKind::Aggregate(_) => ConstantKind::Aggregate(operands),
            ValueKind::Expression(Operation::Cast(_), _) => ConstantKind::Bitcast(operands[0]),
            ValueKind::Expression(Operation::ElementPointer { .. }, _) => {
                ConstantKind::ElementPointer(operands)
            }
            _ => return None,
        };
        let value = self.module.constants.intern(ty, kind);
        Some(*self.values.entry(id).or_insert(value))
    }

    fn convert_metadata(&mut self, metadata: &stored::Metadata) -> Option<MetadataId> {
        let field = |field: &stored::Field| field.map_or(Some(None), |id| self.node(id).map(Some));
        let all = |fields: &[stored::Field]| fields.iter().map(field).collect::<Option<Box<_>>>();
        let converted = match metadata {
            stored::Metadata::String(text) => Metadata::String(text[..].into()),
            stored::Metadata::Value(value) => Metadata::Value(self.value(*value)?),
            stored::Metadata::Node { is_distinct: false, fields } => Metadata::Node(all(fields)?),
            stored::Metadata::Node { fields, .. } => {
                let after_itself = all(fields.get(1..)?)?;
                return Some(self.module.metadata.distinct(&after_itself));
            }
            stored::Metadata::Specialized { .. } => return None,
        };
        Some(self.module.metadata.intern(converted))
    }

    fn body(&mut self, function: &stored::Function) -> Option<Body> {
        let mut body = Body::default();
        for (position, &argument) in (0..).zip(&function.arguments) {
            body.parameters.push(self.type_of(argument)?);
            self.values.insert(argument, Value::Argument(position));
        }
        for (position, instruction) in function.instructions().enumerate() {
            let value = Value::Instruction(InstructionId::new(position));
            self.values.extend(instruction.result.map(|result| (result, value)));
        }
        for stored in &function.blocks {
            let mut block = Block::default();
            for instruction in &stored.instructions {
                let id = body.instructions.push(self.instruction(instruction)?);
                block.instructions.push(id);
                for (kind, node) in &instruction.attachments {
                    if let Some(kind) = kept(self.stored.attachment_kinds.get(kind)?) {
                        body.attachments.push((id, kind, self.node(*node)?));
                    }
                }
            }
            body.order.push(body.blocks.push(block));
        }
        Some(body)
    }

    fn instruction(&mut self, stored: &stored::Instruction) -> Option<Instruction> {
        let operand = |operand: &Operand| match *operand {
            Operand::Value(value) => self.value(value),
            Operand::Block(number) => Some(Value::Block(BlockId::new(number))),
            Operand::Metadata(_) => None,
        };
        let mut operands: Operands = stored.operands.iter().map(operand).collect::<Option<_>>()?;
        let ty = stored.result.map_or(Some(TypeId::VOID), |result| self.type_of(result))?;
        let (opcode, precise) = match stored.operation {
            Operation::Binary(op, flags) => (Opcode::Binary(op), ty.is_float() && flags == 0),
            Operation::Compare(how, flags) => (Opcode::Compare(how), how.is_float() && flags == 0),
            ref other => (opcode(other)?, false),
        };
        if opcode == Opcode::Store {
            operands.reverse();
        }
        Some(Instruction { precise, ..Instruction::new(opcode, ty, &operands) })
    }
}

fn opcode(operation: &Operation) -> Option<Opcode> {
    Some(match *operation {
        Operation::Cast(op) => Opcode::Cast(op),
        Operation::Select => Opcode::Select,
        Operation::Phi => Opcode::Phi,
        Operation::ElementPointer { .. } => Opcode::ElementPointer,
        Operation::ExtractValue(ref path) if path.len() == 1 => {
            Opcode::ExtractValue(path[0] as u32)
        }
        Operation::Alloca(_) => Opcode::Alloca,
        Operation::Load(_) => Opcode::Load,
        Operation::Store(_) => Opcode::Store,
        Operation::Atomic(op, _) => Opcode::Atomic(op),
        Operation::CompareExchange(..) => Opcode::CompareExchange,
        Operation::Call { .. } => Opcode::Call,
        Operation::Branch => Opcode::Branch,
        Operation::Switch => Opcode::Switch,
        Operation::Return => Opcode::Return,
        Operation::Unreachable => Opcode::Unreachable,
        _ => return None,
    })
}
