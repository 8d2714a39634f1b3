//! The structured function while it is being built.

use hlslc_frontend::Arena;
use hlslc_frontend::program::LoopHint;
use rustc_hash::FxHashMap;

use super::{Construct, Structured, dominance};
use crate::view::{Block, BlockId, Function, Instruction, Kind, SiteId, Terminator, Type, Value};

/// Stand-ins for blocks that are opened after the edges into them are made.
pub(super) const MERGE: BlockId = BlockId::new(u32::MAX as usize);
pub(super) const BREAK: BlockId = BlockId::new(u32::MAX as usize - 1);
pub(super) const CONTINUE: BlockId = BlockId::new(u32::MAX as usize - 2);

pub(super) struct Draft {
    /// It shares the source's value ids. A block is `Unreachable` until it is closed.
    pub function: Function,
    constructs: Vec<Option<Construct>>,
    /// The newest loop's header, which has no construct until the loop ends.
    loop_header: Option<BlockId>,
    /// The block in which each source block's instructions end.
    ends: Vec<BlockId>,
    replacements: FxHashMap<Value, Value>,
    constants: FxHashMap<(Kind, Type), Value>,
}

impl Draft {
    pub fn new(source: &Function) -> Self {
        Self {
            function: Function {
                role: source.role,
                values: source.values.clone(),
                blocks: Arena::default(),
            },
            constructs: Vec::new(),
            loop_header: None,
            ends: vec![MERGE; source.blocks.len()],
            replacements: FxHashMap::default(),
            constants: FxHashMap::default(),
        }
    }

    pub fn current(&self) -> BlockId {
        BlockId::new(self.function.blocks.len() - 1)
    }

    pub fn upcoming(&self) -> BlockId {
        BlockId::new(self.function.blocks.len())
    }

    pub fn open(&mut self) -> BlockId {
        self.constructs.push(None);
        let terminator = Terminator::Unreachable;
        self.function.blocks.push(Block {
            instructions: Vec::new(),
            terminator,
            loop_hint: None,
            site: None,
        })
    }

    pub fn close(&mut self, terminator: Terminator) {
        self.set_terminator(self.current(), terminator);
    }

    pub fn set_terminator(&mut self, block: BlockId, terminator: Terminator) {
        self.function.blocks[block].terminator = terminator;
    }

    pub fn jump_to_new_block(&mut self) -> BlockId {
        self.close(Terminator::Jump(self.upcoming()));
        self.open()
    }

    pub fn open_loop_header(&mut self, hint: Option<LoopHint>) -> BlockId {
        let header = self.jump_to_new_block();
        self.function.blocks[header].loop_hint = hint;
        *self.loop_header.insert(header)
    }

    /// The current block, or a new one if that heads a loop.
    pub fn selection_header(&mut self) -> BlockId {
        let current = self.current();
        if self.loop_header == Some(current) { self.jump_to_new_block() } else { current }
    }

    pub fn make_header(&mut self, block: BlockId, construct: Construct) {
        self.constructs[block.index()] = Some(construct);
    }

    pub fn connect(&mut self, block: BlockId, placeholder: BlockId, target: BlockId) {
        for_each_target(&mut self.function.blocks[block].terminator, |slot| {
            if *slot == placeholder {
                *slot = target;
            }
        });
    }

    pub fn push(&mut self, value: Value) {
        let block = self.current();
        self.function.blocks[block].instructions.push(value);
    }

    pub fn mark_end_of(&mut self, source_block: BlockId, site: Option<SiteId>) {
        let current = self.current();
        self.ends[source_block.index()] = current;
        self.function.blocks[current].site = site;
    }

    pub fn append_to_end_of(&mut self, source_block: BlockId, kind: Kind, ty: Type) -> Value {
        let value = self.define(kind, ty);
        self.function.blocks[self.ends[source_block.index()]].instructions.push(value);
        value
    }

    pub fn phi(&mut self, block: BlockId, incoming: Vec<(BlockId, Value)>, ty: Type) -> Value {
        let value = self.define(Kind::Phi(incoming), ty);
        self.function.blocks[block].instructions.insert(0, value);
        value
    }

    pub fn boolean(&mut self, truth: bool) -> Value {
        self.constant(Kind::Constant([truth.into()].into_iter().collect()), Type::BOOL)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.constant(Kind::Undefined, ty)
    }

    fn constant(&mut self, kind: Kind, ty: Type) -> Value {
        let key = (kind, ty);
        self.constants.get(&key).copied().unwrap_or_else(|| {
            let value = self.define(key.0.clone(), ty);
            self.constants.insert(key, value);
            value
        })
    }

    fn define(&mut self, kind: Kind, ty: Type) -> Value {
        self.function.values.push(Instruction::new(kind, ty))
    }

    pub fn redefine(&mut self, value: Value, kind: Kind) {
        self.function.values[value].kind = kind;
    }

    pub fn replace(&mut self, old: Value, new: Value) {
        self.replacements.insert(old, new);
    }

    /// What a value has been replaced by, or itself.
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&replacement) = self.replacements.get(&value) {
            value = replacement;
        }
        value
    }

    pub fn finish(mut self) -> Structured {
        if self.function.blocks.len() > 1 || !self.replacements.is_empty() {
            dominance::restore(&mut self);
        }
        Structured { function: self.function, constructs: self.constructs }
    }
}

pub(super) fn for_each_target(terminator: &mut Terminator, mut visit: impl FnMut(&mut BlockId)) {
    match terminator {
        Terminator::Jump(target) => visit(target),
        Terminator::Branch { then, otherwise, .. } => [then, otherwise].into_iter().for_each(visit),
        Terminator::Switch { cases, default, .. } => {
            cases.iter_mut().map(|(_, target)| target).chain([default]).for_each(visit);
        }
        Terminator::Return | Terminator::Unreachable => {}
    }
}
