//! Follows what a variable holds before it is assigned, to where the shader depends on it.
//!
//! A value that may be unassigned gets a twin of integers, each of which is zero or names the
//! variable. Copies copy the twin, and every other use tests it. A local array gets a twin array.

use hlslc_codegen::view::{
    BinaryOp, Comparison, Conversion, Function, Instruction, Kind, Module, Op, Place, Scalar,
    SiteId, Storage, Type, Value, Variable, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::abi::{UNKNOWN_VARIABLE, unassigned_mark};

pub fn track(module: &mut Module) {
    let mut arrays = FxHashMap::default();
    for id in module.variables.ids() {
        let Variable { ref name, span, ref storage, element, count, .. } = module.variables[id];
        if let Storage::Local = storage {
            let twin = Variable {
                name: name.clone(),
                span,
                storage: Storage::Local,
                element: twin_type(element),
                count,
                holds: Default::default(),
            };
            arrays.insert(id, module.variables.push(twin));
        }
    }
    let function = &mut module.functions[0];
    let mut tracker = Tracker { function, arrays, twins: FxHashMap::default(), out: Vec::new() };
    tracker.declare_twins();
    tracker.rewrite();
}

fn twin_type(ty: Type) -> Type {
    Type::of(Scalar::I32, ty.components())
}

struct Tracker<'a> {
    function: &'a mut Function,
    arrays: FxHashMap<VariableId, VariableId>,
    twins: FxHashMap<Value, Value>,
    /// The block that is being rewritten.
    out: Vec<Value>,
}

impl Tracker<'_> {
    /// The operands that an instruction passes on without looking at them.
    fn copied(&self, kind: &Kind) -> SmallVec<[Value; 4]> {
        match kind {
            Kind::Phi(incoming) => incoming.iter().map(|&(_, value)| value).collect(),
            _ if let Some(operand) = self.reinterpreted(kind) => smallvec![operand],
            Kind::Op(op, operands) => operands[copied_operands(*op, operands.len())].into(),
            Kind::Store(place, value) if self.twin_place(place).is_some() => smallvec![*value],
            _ => SmallVec::new(),
        }
    }

    /// The operand of a bit cast, or of a conversion between a `bool` and its form in memory.
    fn reinterpreted(&self, kind: &Kind) -> Option<Value> {
        let Kind::Op(op, operands) = kind else { return None };
        let is_zero = |value| {
            self.function.constant(value).is_some_and(|bits| bits.iter().all(|&it| it == 0))
        };
        match (op, &operands[..]) {
            (Op::Convert(Conversion::Bitcast | Conversion::ZeroExtend), &[operand]) => {
                Some(operand)
            }
            (Op::Compare(Comparison::Ne), &[operand, other]) if is_zero(other) => Some(operand),
            _ => None,
        }
    }

    fn twin_place(&self, place: &Place) -> Option<Box<Place>> {
        let &Place::Variable { variable, index, component } = place else { return None };
        Some(Place::Variable { variable: *self.arrays.get(&variable)?, index, component }.into())
    }

    /// Their definitions come later, since a phi's operands may.
    fn declare_twins(&mut self) {
        let mut tracked = FxHashSet::default();
        let mut order = Vec::new();
        loop {
            let before = order.len();
            for (value, instruction) in self.function.instructions() {
                let is_tracked = match &instruction.kind {
                    Kind::Op(Op::Unassigned(_), _) => true,
                    Kind::Load(place) => self.twin_place(place).is_some(),
                    Kind::Store(..) => false,
                    kind => self.copied(kind).iter().any(|operand| tracked.contains(operand)),
                };
                if is_tracked && tracked.insert(value) {
                    order.push(value);
                }
            }
            if order.len() == before {
                break;
            }
        }
        for value in order {
            let mark = match self.function[value].kind {
                Kind::Op(Op::Unassigned(variable), _) => unassigned_mark(variable),
                _ => 0,
            };
            let twin = self.filled(value, mark);
            self.twins.insert(value, twin);
        }
    }

    fn rewrite(&mut self) {
        for block in self.function.blocks.ids() {
            for value in std::mem::take(&mut self.function.blocks[block].instructions) {
                let Instruction { kind, site, .. } = self.function[value].clone();
                let copied = self.copied(&kind);
                kind.for_each_operand(|operand| {
                    if !copied.contains(&operand) {
                        self.test(operand, site);
                    }
                });
                self.out.push(value);
                self.mirror(value, kind, site);
            }
            let block_site = self.function.blocks[block].site;
            self.function.blocks[block]
                .terminator
                .operand()
                .into_iter()
                .for_each(|it| self.test(it, block_site));
            self.function.blocks[block].instructions = std::mem::take(&mut self.out);
        }
    }

    /// Does to the twins what an instruction does to the values.
    fn mirror(&mut self, value: Value, kind: Kind, site: Option<SiteId>) {
        // A twin array starts as zeros, which must read as unassigned.
        let flipped = |tracker: &mut Self, twin| {
            Kind::Op(
                Op::Binary(BinaryOp::Xor),
                smallvec![twin, tracker.filled(twin, UNKNOWN_VARIABLE)],
            )
        };
        if let Kind::Store(place, stored) = &kind
            && let Some(place) = self.twin_place(place)
        {
            let twin = self.twin(*stored);
            let kind = flipped(self, twin);
            let stored = self.add(kind, self.function[twin].ty, site);
            self.add(Kind::Store(place, stored), Type::Void, site);
        }
        let Some(&twin) = self.twins.get(&value) else { return };
        self.function.values[twin].kind = match kind {
            Kind::Op(Op::Unassigned(_), _) => return,
            _ if let Some(operand) = self.reinterpreted(&kind) => {
                Kind::Op(Op::Construct, smallvec![self.twin(operand)])
            }
            Kind::Op(op, mut operands) => {
                let copied = copied_operands(op, operands.len());
                operands[copied].iter_mut().for_each(|operand| *operand = self.twin(*operand));
                Kind::Op(op, operands)
            }
            Kind::Phi(incoming) => {
                Kind::Phi(incoming.into_iter().map(|(from, it)| (from, self.twin(it))).collect())
            }
            Kind::Load(place) => {
                let place = self.twin_place(&place).expect("only a local's load has a twin");
                let loaded = self.add(Kind::Load(place), self.function[twin].ty, site);
                flipped(self, loaded)
            }
            _ => unreachable!("nothing else has a twin"),
        };
        self.out.push(twin);
    }

    fn test(&mut self, value: Value, site: Option<SiteId>) {
        if let Some(&twin) = self.twins.get(&value) {
            self.add(Kind::Op(Op::ReportUnassigned, smallvec![twin]), Type::Void, site);
        }
    }

    fn twin(&mut self, value: Value) -> Value {
        self.twins.get(&value).copied().unwrap_or_else(|| self.filled(value, 0))
    }

    /// A constant twin for a value.
    fn filled(&mut self, value: Value, mark: u32) -> Value {
        let ty = twin_type(self.function[value].ty);
        self.function
            .values
            .push(Instruction::new(Kind::Constant(smallvec![mark.into(); ty.components()]), ty))
    }

    fn add(&mut self, kind: Kind, ty: Type, site: Option<SiteId>) -> Value {
        let value = self.function.values.push(Instruction { site, ..Instruction::new(kind, ty) });
        self.out.push(value);
        value
    }
}

fn copied_operands(op: Op, count: usize) -> std::ops::Range<usize> {
    match op {
        Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) => 0..count,
        Op::ExtractDynamic | Op::InsertDynamic => 0..count - 1,
        Op::Select => 1..count,
        _ => 0..0,
    }
}
