//! The optimised IR as backends read it: plain Rust data, with no LLVM behind it.
//!
//! Calls are inlined and every dead instruction gone. Vectors are whole, integers have no
//! sign, and there are no pointers, structs or arrays: memory is reached through a [`Place`].
//! Without `-enable-16bit-types`, [`Scalar::F16`] and [`Scalar::I16`] are minimum precision.

mod choices;
mod debug;
mod extents;
mod operations;
mod places;
mod stages;
mod switches;
mod textures;
mod types;

pub use choices::MOST_CHOICES;
pub use debug::*;
pub use extents::*;
pub use operations::*;
pub use places::*;
pub use stages::*;
pub use textures::*;
pub use types::*;

use hlslc_frontend::layout::{CombinedSampler, Layout, ResourceId};
use hlslc_frontend::program::{Access, BranchHint, LoopHint};
use hlslc_frontend::{Arena, Id, Span};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::graph::Graph;

pub type Value = Id<Instruction>;
pub type BlockId = Id<Block>;
pub type Operands = SmallVec<[Value; 4]>;

#[derive(Debug, Default)]
pub struct Module {
    pub variables: Arena<Variable>,
    pub records: Arena<Record>,
    /// The program's entry points in their order, and then the others.
    pub functions: Vec<Function>,
    /// Only a target that [keeps calls](crate::Target::keeps_calls) has any.
    pub subroutines: Vec<Subroutine>,
    pub debug: DebugInfo,
}

/// A function of scalars and vectors that has no effect. Its role means nothing.
#[derive(Debug)]
pub struct Subroutine {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Type,
    pub function: Function,
}

#[derive(Debug, Default)]
pub struct Function {
    pub role: Role,
    /// Includes dead ones: only those that a block lists, and their operands, count.
    pub values: Arena<Instruction>,
    /// All reachable, in reverse post-order. The graph is reducible.
    pub blocks: Arena<Block>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// Phis first.
    pub instructions: Vec<Value>,
    pub terminator: Terminator,
    /// The attribute of the loop that this block heads.
    pub loop_hint: Option<LoopHint>,
    /// Of the terminator.
    pub site: Option<SiteId>,
}

#[derive(Clone, Debug)]
pub enum Terminator {
    Jump(BlockId),
    /// The two targets differ.
    Branch {
        condition: Value,
        then: BlockId,
        otherwise: BlockId,
        hint: Option<BranchHint>,
    },
    Switch {
        selector: Value,
        cases: Vec<(u64, BlockId)>,
        default: BlockId,
        hint: Option<BranchHint>,
    },
    Return,
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub kind: Kind,
    pub ty: Type,
    /// A floating-point result that must not be contracted or reassociated.
    pub precise: bool,
    /// Where the source asks for it, if a backend may have to complain; otherwise [`Span::NONE`].
    pub span: Span,
    /// With debug information, all have one but those that the optimiser made from several places.
    pub site: Option<SiteId>,
}

impl Instruction {
    /// One that the source does not ask for.
    pub fn new(kind: Kind, ty: Type) -> Self {
        Self { kind, ty, precise: false, span: Span::NONE, site: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The bits of each component, zero-extended; a matrix's row by row. It is in no block.
    Constant(SmallVec<[u64; 2]>),
    /// It is in no block.
    Undefined,
    /// One value for each distinct predecessor.
    Phi(Vec<(BlockId, Value)>),
    Op(Op, Operands),
    /// Never of [`Scalar::Bool`], which is an [`Scalar::I32`] in memory.
    Load(Box<Place>),
    Store(Box<Place>, Value),
    /// Whether a buffer's place is mapped, in the form that [`Op::IsFullyMapped`] takes.
    Status(Box<Place>),
    /// A pointer to a place of this type, as an `I32` that only [`Op::Inline`] may take.
    Address(Box<Place>, Type),
    /// Gives the old value. It is a float only for the exchanges.
    Atomic {
        op: AtomicOp,
        place: Box<Place>,
        value: Value,
        comparand: Option<Value>,
    },
    Texture(Box<TextureCall>),
    Resource(ResourceOp, Handle, Operands),
    /// Tells a debugger what a piece of a variable holds from here on, or that it is lost.
    Describe(PieceId, Option<Value>),
}

impl Module {
    pub fn used_resources(&self) -> FxHashSet<ResourceId> {
        let instructions = self.functions.iter().flat_map(Function::instructions);
        instructions.flat_map(|(_, one)| one.kind.handles()).map(|handle| handle.resource).collect()
    }

    /// The buffers whose counters it changes, in order of first use.
    pub(crate) fn counted_resources(&self) -> Vec<ResourceId> {
        use ResourceOp::{DecrementCounter, IncrementCounter};
        let mut counted = Vec::new();
        for (_, instruction) in self.functions.iter().flat_map(Function::instructions) {
            if let Kind::Resource(IncrementCounter | DecrementCounter, handle, _) = instruction.kind
                && !counted.contains(&handle.resource)
            {
                counted.push(handle.resource);
            }
        }
        counted
    }

    /// In order of first use. Loads and queries share a sampler of their texture's if they can.
    pub(crate) fn combined_samplers(&self, layout: &Layout) -> Vec<CombinedSampler> {
        let (mut combined, mut read) = (Vec::new(), Vec::new());
        for function in &self.functions {
            for (_, instruction) in function.instructions() {
                match &instruction.kind {
                    Kind::Texture(call) if call.op != TextureOp::Fetch => {
                        let pair = call.combined_sampler(function);
                        if !combined.contains(&pair) {
                            combined.push(pair);
                        }
                    }
                    other => read.extend(other.handles().map(|handle| handle.resource)),
                }
            }
        }
        for texture in read {
            let ty = layout.resources[texture].ty;
            if ty.has_texels()
                && ty.access == Access::Read
                && !combined.iter().any(|it| it.texture == texture && !it.compares)
            {
                combined.push(CombinedSampler {
                    texture,
                    sampler: None,
                    compares: false,
                    unit: None,
                });
            }
        }
        combined
    }
}

impl Kind {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        self.clone().for_each_operand_mut(|value| visit(*value));
    }

    pub(crate) fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Kind::Constant(_) | Kind::Undefined => {}
            Kind::Phi(incoming) => incoming.iter_mut().for_each(|(_, value)| visit(value)),
            Kind::Op(_, operands) => operands.iter_mut().for_each(visit),
            Kind::Load(place) | Kind::Status(place) | Kind::Address(place, _) => {
                place.operands_mut(&mut visit)
            }
            Kind::Store(place, value) => {
                place.operands_mut(&mut visit);
                visit(value);
            }
            Kind::Atomic { place, value, comparand, .. } => {
                place.operands_mut(&mut visit);
                std::iter::once(value).chain(comparand).for_each(visit);
            }
            Kind::Texture(call) => call.operands_mut(&mut visit),
            Kind::Describe(_, value) => value.iter_mut().for_each(visit),
            Kind::Resource(_, handle, operands) => {
                handle.index.iter_mut().chain(operands).for_each(visit);
            }
        }
    }

    /// The resources that it touches.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        let (first, second, third) = match self {
            Kind::Load(place)
            | Kind::Store(place, _)
            | Kind::Status(place)
            | Kind::Address(place, _)
            | Kind::Atomic { place, .. } => (place.handle(), None, None),
            Kind::Texture(call) => (Some(call.texture), call.sampler, call.sampled),
            Kind::Resource(_, handle, _) => (Some(*handle), None, None),
            _ => (None, None, None),
        };
        [first, second, third].into_iter().flatten()
    }

    /// Whether it must run even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        match self {
            Kind::Store(..) | Kind::Atomic { .. } => true,
            Kind::Op(op, _) => op.has_effect(),
            Kind::Texture(call) => call.op == TextureOp::WriteFeedback,
            Kind::Resource(op, ..) => op.has_effect(),
            _ => false,
        }
    }
}

impl Terminator {
    /// With repeats, if several cases share a block.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Terminator::Jump(target) => SmallVec::from_slice(&[*target]),
            Terminator::Branch { then, otherwise, .. } => SmallVec::from_buf([*then, *otherwise]),
            Terminator::Switch { cases, default, .. } => {
                cases.iter().map(|&(_, target)| target).chain([*default]).collect()
            }
            Terminator::Return | Terminator::Unreachable => SmallVec::new(),
        }
    }

    pub fn operand(&self) -> Option<Value> {
        match *self {
            Terminator::Branch { condition, .. } => Some(condition),
            Terminator::Switch { selector, .. } => Some(selector),
            _ => None,
        }
    }
}

impl Function {
    /// The control-flow graph, whose nodes are the blocks' indices.
    pub fn graph(&self) -> Graph {
        let successors = |block: &Block| block.terminator.successors().into_iter().map(Id::index);
        Graph::new(self.blocks.values().map(successors))
    }

    /// Every instruction that runs, in block order.
    pub fn instructions(&self) -> impl Iterator<Item = (Value, &Instruction)> {
        self.blocks.values().flat_map(|block| &block.instructions).map(|&id| (id, &self[id]))
    }

    /// The bits of each component, if the value is a constant.
    pub fn constant(&self, value: Value) -> Option<&[u64]> {
        match &self[value].kind {
            Kind::Constant(bits) => Some(bits),
            _ => None,
        }
    }
}

impl std::ops::Index<Value> for Function {
    type Output = Instruction;

    fn index(&self, value: Value) -> &Instruction {
        &self.values[value]
    }
}
