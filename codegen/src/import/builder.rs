//! Adds instructions to a function of the view, reusing those that it has already.

use hlslc_frontend::{Arena, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::Graph;
use crate::view::{Instruction, Kind, Op, Scalar, SiteId, Type, Value};

pub type Bits = SmallVec<[u64; 2]>;

pub struct Builder<'a> {
    pub values: Arena<Instruction>,
    /// Of the LLVM instruction that is being imported.
    pub span: Span,
    pub site: Option<SiteId>,
    pub precise: bool,
    graph: &'a Graph,
    node: usize,
    block: Vec<Value>,
    /// The latest of each distinct pure instruction, and the node that it is in.
    numbered: FxHashMap<(Kind, Type, bool), (Value, usize)>,
}

impl<'a> Builder<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let (values, numbered) = Default::default();
        Self {
            values,
            span: Span::NONE,
            site: None,
            precise: false,
            graph,
            node: 0,
            block: Vec::new(),
            numbered,
        }
    }

    pub fn start_block(&mut self, node: usize) {
        self.node = node;
    }

    pub fn finish_block(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.block)
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The operation that makes a value, and its operands.
    pub fn op(&self, value: Value) -> Option<(Op, &[Value])> {
        match &self.values[value].kind {
            Kind::Op(op, operands) => Some((*op, operands)),
            _ => None,
        }
    }

    pub fn bits(&self, value: Value) -> Option<&[u64]> {
        match &self.values[value].kind {
            Kind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// The bits of a constant whose components are all the same.
    pub fn uniform_bits(&self, value: Value) -> Option<u64> {
        self.bits(value)
            .filter(|bits| bits.iter().all(|&other| other == bits[0]))
            .map(|bits| bits[0])
    }

    pub fn push(&mut self, kind: Kind, ty: Type) -> Value {
        let Self { precise, span, site, .. } = *self;
        let value = self.values.push(Instruction { kind, ty, precise, span, site });
        self.block.push(value);
        value
    }

    /// An operation that gives the same result wherever it runs.
    pub fn pure(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let is_move = matches!(op, Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_));
        let precise = self.precise && !is_move;
        let key = (Kind::Op(op, operands.into()), ty, precise);
        match self.numbered.get(&key) {
            Some(&(known, node)) if self.graph.dominates(node, self.node) => known,
            _ => {
                let value = self.push(key.0.clone(), ty);
                self.values[value].precise = precise;
                self.numbered.insert(key, (value, self.node));
                value
            }
        }
    }

    pub fn constant(&mut self, ty: Type, bits: Bits) -> Value {
        self.outside_blocks(Kind::Constant(bits), ty)
    }

    pub fn filled(&mut self, ty: Type, bits: u64) -> Value {
        self.constant(ty, Bits::from_elem(bits, ty.components()))
    }

    pub fn int(&mut self, number: u32) -> Value {
        self.filled(Type::I32, number.into())
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.outside_blocks(Kind::Undefined, ty)
    }

    fn outside_blocks(&mut self, kind: Kind, ty: Type) -> Value {
        let values = &mut self.values;
        let add =
            |(kind, ..): &(Kind, Type, bool)| (values.push(Instruction::new(kind.clone(), ty)), 0);
        self.numbered.entry((kind, ty, false)).or_insert_with_key(add).0
    }
}

pub fn to_float(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::F16 => half::f16::from_bits(bits as u16).to_f64(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

pub fn from_float(scalar: Scalar, number: f64) -> u64 {
    match scalar {
        Scalar::F16 => half::f16::from_f64(number).to_bits().into(),
        Scalar::F32 => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    }
}
