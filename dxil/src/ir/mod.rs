//! A module of LLVM 3.7, with its typed pointers: the language that DXIL is written in.

mod constants;
mod instruction;
mod metadata;
mod operations;
mod stages;
mod types;

pub use constants::{ConstantId, ConstantKind, Constants, float_value, mask, sign_extend};
use hlslc_codegen::graph::Graph;
use hlslc_frontend::{Arena, Id};
pub use instruction::{
    AtomicOp, BinaryOp, CastOp, Domain, Instruction, Opcode, Operands, Predicate,
};
pub use metadata::{DebugField, Field, Location, Metadata, MetadataId, MetadataTable};
pub use operations::{DxOp, Effect};
pub use stages::Stages;
pub use types::{AddressSpace, Type, TypeId, Types};

pub const TRIPLE: &str = "dxil-ms-dx";

pub type InstructionId = Id<Instruction>;
pub type BlockId = Id<Block>;
pub type GlobalId = Id<Global>;
pub type FunctionId = Id<Function>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Instruction(InstructionId),
    Argument(u32),
    Block(BlockId),
    Global(GlobalId),
    Function(FunctionId),
    Constant(ConstantId),
    /// An argument of `llvm.dbg.value` or `llvm.dbg.declare`.
    Metadata(MetadataId),
}

#[derive(Default)]
pub struct Module {
    /// Whether `half` and `i16` take 16 bits of storage, not 32.
    pub native_16bit: bool,
    pub types: Types,
    pub constants: Constants,
    pub globals: Arena<Global>,
    pub functions: Arena<Function>,
    pub metadata: MetadataTable,
    /// For each site. While it is empty, instructions are written without a location.
    pub locations: Vec<Option<Location>>,
}

impl Module {
    pub fn data_layout(&self) -> &'static str {
        if self.native_16bit {
            "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
        } else {
            "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        }
    }

    /// The type of a value that may be local to `body`.
    pub fn type_of(&self, body: &Body, value: Value) -> TypeId {
        match value {
            Value::Instruction(id) => body.instructions[id].ty,
            Value::Argument(position) => body.parameters[position as usize],
            _ => self.type_of_constant(value),
        }
    }

    /// The type of a value that belongs to no function.
    pub fn type_of_constant(&self, value: Value) -> TypeId {
        match value {
            Value::Constant(id) => self.constants[id].ty,
            Value::Global(id) => self.globals[id].pointer,
            Value::Function(id) => self.functions[id].pointer,
            _ => TypeId::VOID,
        }
    }

    pub fn location(&self, instruction: &Instruction) -> Option<Location> {
        *self.locations.get(instruction.site?.index())?
    }

    /// The bytes that an object takes under the module's data layout.
    pub fn size_of(&self, ty: TypeId) -> u32 {
        match &self.types[ty] {
            Type::Array(element, count) | Type::Vector(element, count) => {
                self.size_of(*element).saturating_mul(*count)
            }
            Type::Struct { fields, .. } => {
                let after = |end: u32, &field: &TypeId| {
                    end.next_multiple_of(self.types.alignment(field))
                        .saturating_add(self.size_of(field))
                };
                fields.iter().fold(0, after).next_multiple_of(self.types.alignment(ty))
            }
            _ => ty.bits().max(if self.native_16bit { 16 } else { 32 }) / 8,
        }
    }

    pub fn add_function(
        &mut self,
        name: String,
        ty: TypeId,
        attributes: Vec<Attribute>,
    ) -> FunctionId {
        let pointer = self.types.pointer(ty, AddressSpace::Private);
        self.functions.push(Function { name, pointer, attributes, body: None, is_dropped: false })
    }

    pub fn written_functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        self.functions.iter().filter(|(_, function)| !function.is_dropped)
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.functions.values().filter_map(|function| function.body.as_ref())
    }

    /// Which globals some instruction refers to. The others are not written.
    pub fn globals_used_by<'a>(&self, bodies: impl IntoIterator<Item = &'a Body>) -> Vec<bool> {
        let mut used = vec![false; self.globals.len()];
        let instructions = bodies.into_iter().flat_map(Body::in_order);
        for &operand in instructions.flat_map(|(_, instruction)| &instruction.operands) {
            let inner = self.constants.get(operand).and_then(|c| c.kind.operands().first());
            if let Value::Global(id) = *inner.unwrap_or(&operand) {
                used[id.index()] = true;
            }
        }
        used
    }

    pub fn int_field(&mut self, ty: TypeId, value: u64) -> Field {
        let constant = self.constants.scalar(ty, value);
        self.value_field(constant)
    }

    pub fn u32_field(&mut self, value: u32) -> Field {
        self.int_field(TypeId::I32, value.into())
    }

    pub fn value_field(&mut self, value: Value) -> Field {
        Some(self.metadata.intern(Metadata::Value(value)))
    }

    pub fn array_field(&mut self, element: TypeId, bits: Box<[u64]>) -> Field {
        let ty = self.types.array(element, bits.len() as u32);
        let array = self.constants.intern(ty, ConstantKind::Data(bits));
        self.value_field(array)
    }

    pub fn string_field(&mut self, text: &str) -> Field {
        Some(self.metadata.intern(Metadata::String(text.into())))
    }

    pub fn node(&mut self, fields: &[Field]) -> Field {
        Some(self.metadata.intern(Metadata::Node(fields.into())))
    }

    /// A node, or `null` in place of an empty one.
    pub fn node_unless_empty(&mut self, fields: &[Field]) -> Field {
        if fields.is_empty() { None } else { self.node(fields) }
    }

    pub fn u32_node(&mut self, values: &[u32]) -> Field {
        let fields: Vec<_> = values.iter().map(|&value| self.u32_field(value)).collect();
        self.node(&fields)
    }

    /// Names the nodes that are present, if any is.
    pub fn name_metadata(&mut self, name: &'static str, nodes: &[Field]) {
        let nodes: Vec<_> = nodes.iter().flatten().copied().collect();
        if !nodes.is_empty() {
            self.metadata.named.push((name, nodes));
        }
    }
}

pub struct Global {
    pub name: String,
    /// The type of its address.
    pub pointer: TypeId,
    pub initializer: Option<Value>,
    pub constant: bool,
    pub internal: bool,
}

pub struct Function {
    pub name: String,
    /// The type of its address.
    pub pointer: TypeId,
    pub attributes: Vec<Attribute>,
    pub body: Option<Body>,
    /// An import whose calls have all been optimised away. It is not written.
    pub is_dropped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    NoDuplicate,
    NoReturn,
    NoUnwind,
    ReadNone,
    ReadOnly,
    Text(&'static str, &'static str),
}

impl Attribute {
    pub const PRESERVE_DENORMALS: Self = Self::Text("fp32-denorm-mode", "preserve");
    pub const FLUSH_DENORMALS: Self = Self::Text("fp32-denorm-mode", "ftz");
    pub const WAVES_INCLUDE_HELPERS: Self = Self::Text("waveops-include-helper-lanes", "");
    pub const ALL: [Self; 8] = [
        Self::NoDuplicate,
        Self::NoReturn,
        Self::NoUnwind,
        Self::ReadNone,
        Self::ReadOnly,
        Self::PRESERVE_DENORMALS,
        Self::FLUSH_DENORMALS,
        Self::WAVES_INCLUDE_HELPERS,
    ];
}

#[derive(Default)]
pub struct Body {
    pub parameters: Vec<TypeId>,
    /// Every instruction ever made; only those that a block lists are part of the function.
    pub instructions: Arena<Instruction>,
    pub blocks: Arena<Block>,
    /// The blocks that are part of the function, each after its dominators.
    pub order: Vec<BlockId>,
    /// Metadata on instructions, with the name of its kind, in the order of the instructions.
    pub attachments: Vec<(InstructionId, &'static str, MetadataId)>,
    /// The descriptions that have been set aside, each after the instruction that it precedes.
    pub descriptions: Vec<(InstructionId, InstructionId)>,
}

impl Body {
    pub fn in_order(&self) -> impl Iterator<Item = (InstructionId, &Instruction)> {
        let ids = self.order.iter().flat_map(|&block| &self.blocks[block].instructions);
        ids.map(|&id| (id, &self.instructions[id]))
    }

    /// A block's instructions other than its descriptions, which no decision may depend on.
    pub fn code(&self, block: BlockId) -> impl DoubleEndedIterator<Item = InstructionId> {
        let all = self.blocks[block].instructions.iter().copied();
        all.filter(|&id| !self.instructions[id].is_description())
    }

    pub fn terminator(&self, block: BlockId) -> Option<&Instruction> {
        self.blocks[block].instructions.last().map(|&id| &self.instructions[id])
    }

    /// The targets of a block's terminator, once for each edge.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        let operands = self.terminator(block).into_iter().flat_map(|last| &last.operands);
        operands.filter_map(|&operand| match operand {
            Value::Block(target) => Some(target),
            _ => None,
        })
    }

    /// The control-flow graph, whose nodes are the blocks' indices.
    pub fn graph(&self) -> Graph {
        Graph::new(self.blocks.ids().map(|block| self.successors(block).map(Id::index)))
    }

    /// The instruction that computes a value, if one does.
    pub fn definition(&self, value: Value) -> Option<&Instruction> {
        match value {
            Value::Instruction(id) => Some(&self.instructions[id]),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Block {
    /// Phis first, the terminator last.
    pub instructions: Vec<InstructionId>,
    pub hint: Option<Hint>,
}

/// What the source asked of the construct that a block's terminator belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Branch,
    Flatten,
    DontUnroll,
}
