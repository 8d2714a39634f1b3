//! Finds where each component of a vector really comes from, so that a chain of inserts, extracts
//! and shuffles becomes one instruction, or none.

use smallvec::SmallVec;

use super::builder::{Bits, Builder};
use crate::view::{Kind, Op, Operands, Scalar, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Undefined,
    Constant(u64),
    Scalar(Value),
    /// A component of a vector that is not itself a rearrangement.
    Of(Value, u16),
}

pub type Lanes = SmallVec<[Lane; 4]>;

/// A longer vector is cheaper to treat as a whole.
const LONGEST_TRACKED: usize = 16;

impl Builder<'_> {
    pub fn lane(&self, value: Value, mut index: u16) -> Lane {
        let is_vector = |value| matches!(self.ty(value), Type::Vector(..));
        let length = |value| self.ty(value).components() as u16;
        match &self.values[value].kind {
            _ if index >= length(value) => Lane::Undefined,
            Kind::Undefined => Lane::Undefined,
            Kind::Constant(bits) => Lane::Constant(bits[usize::from(index)]),
            Kind::Op(Op::Extract(at), operands) if is_vector(operands[0]) => {
                Lane::Of(operands[0], *at)
            }
            Kind::Op(Op::Insert(at), operands) if *at == index => self.lane(operands[1], 0),
            Kind::Op(Op::Insert(_), operands) if usize::from(length(value)) <= LONGEST_TRACKED => {
                self.lane(operands[0], index)
            }
            Kind::Op(op @ (Op::Construct | Op::Shuffle(_)), operands) => {
                if let Op::Shuffle(mask) = op {
                    index = mask[usize::from(index)].into();
                }
                for &operand in operands {
                    match index.checked_sub(length(operand)) {
                        Some(rest) => index = rest,
                        None => return self.lane(operand, index),
                    }
                }
                Lane::Undefined
            }
            _ if is_vector(value) => Lane::Of(value, index),
            _ => Lane::Scalar(value),
        }
    }

    pub fn lanes(&self, value: Value) -> Lanes {
        (0..self.ty(value).components() as u16).map(|index| self.lane(value, index)).collect()
    }

    pub fn extract(&mut self, vector: Value, index: u16) -> Value {
        self.scalar(self.ty(vector).scalar(), self.lane(vector, index))
    }

    pub fn insert(&mut self, vector: Value, component: Value, index: u16) -> Value {
        let ty = self.ty(vector);
        if ty.components() > LONGEST_TRACKED && usize::from(index) < ty.components() {
            return self.pure(Op::Insert(index), ty, &[vector, component]);
        }
        let mut lanes = self.lanes(vector);
        if let Some(lane) = lanes.get_mut(usize::from(index)) {
            *lane = self.lane(component, 0);
        }
        self.compose(ty.scalar(), &lanes)
    }

    pub fn splat(&mut self, vector: Value, index: u16, count: usize) -> Value {
        self.compose(self.ty(vector).scalar(), &Lanes::from_elem(self.lane(vector, index), count))
    }

    fn scalar(&mut self, scalar: Scalar, lane: Lane) -> Value {
        let ty = Type::Scalar(scalar);
        match lane {
            Lane::Undefined => self.undefined(ty),
            Lane::Constant(bits) => self.filled(ty, bits),
            Lane::Scalar(value) => value,
            Lane::Of(vector, index) => self.pure(Op::Extract(index), ty, &[vector]),
        }
    }

    /// The cheapest scalar or vector that has these lanes.
    pub fn compose(&mut self, scalar: Scalar, lanes: &[Lane]) -> Value {
        let ty = Type::of(scalar, lanes.len());
        if let [only] = *lanes {
            return self.scalar(scalar, only);
        }
        if lanes.iter().all(|&lane| lane == Lane::Undefined) {
            return self.undefined(ty);
        }
        if let Some(whole) = self.whole_vector(lanes).filter(|&whole| self.ty(whole) == ty) {
            return whole;
        }
        let bits = |lane: &Lane| if let Lane::Constant(bits) = lane { Some(*bits) } else { None };
        if let Some(bits) = lanes.iter().map(bits).collect::<Option<Bits>>() {
            return self.constant(ty, bits);
        }
        self.shuffle(ty, lanes)
            .or_else(|| self.replace_one(ty, lanes))
            .unwrap_or_else(|| self.construct(ty, lanes))
    }

    /// The vector that the first lanes spell out, all of it and in order.
    fn whole_vector(&self, lanes: &[Lane]) -> Option<Value> {
        let Lane::Of(vector, 0) = lanes[0] else { return None };
        let run = lanes.get(..self.ty(vector).components())?;
        (0..).zip(run).all(|(index, &lane)| lane == Lane::Of(vector, index)).then_some(vector)
    }

    /// Constants count as one vector.
    fn shuffle(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let mut sources = SmallVec::<[Value; 2]>::new();
        let mut constants = Bits::new();
        for &lane in lanes {
            match lane {
                Lane::Of(vector, _) if !sources.contains(&vector) => sources.push(vector),
                Lane::Of(..) => {}
                Lane::Constant(bits) => constants.push(bits),
                Lane::Undefined | Lane::Scalar(_) => return None,
            }
        }
        let is_short = |&vector: &Value| self.ty(vector).components() <= 4;
        let is_plain_append = !constants.is_empty() && self.whole_vector(lanes).is_some();
        if lanes.len() > 4
            || sources.len() + constants.len().min(1) > 2
            || !sources.iter().all(is_short)
            || is_plain_append
        {
            return None;
        }
        if !constants.is_empty() {
            constants.resize(constants.len().max(2), 0);
            sources.push(self.constant(Type::of(ty.scalar(), constants.len()), constants));
        }
        let second_start = self.ty(sources[0]).components() as u8;
        let (mut mask, mut next_constant) = ([0; 4], second_start..);
        for (pick, &lane) in mask.iter_mut().zip(lanes) {
            *pick = match lane {
                Lane::Of(vector, index) if vector == sources[0] => index as u8,
                Lane::Of(_, index) => second_start + index as u8,
                _ => next_constant.next()?,
            };
        }
        Some(self.pure(Op::Shuffle(mask), ty, &[sources[0], sources[sources.len() - 1]]))
    }

    fn replace_one(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let source =
            |lane: &Lane| if let Lane::Of(vector, _) = *lane { Some(vector) } else { None };
        let vector = lanes.iter().find_map(source).filter(|&vector| self.ty(vector) == ty)?;
        let mut others = (0..).zip(lanes).filter(|&(index, &lane)| lane != Lane::Of(vector, index));
        let (index, &lane) = others.next().filter(|_| others.next().is_none())?;
        let component = self.scalar(ty.scalar(), lane);
        Some(self.pure(Op::Insert(index), ty, &[vector, component]))
    }

    fn construct(&mut self, ty: Type, mut lanes: &[Lane]) -> Value {
        let mut operands = Operands::new();
        while let [first, ..] = *lanes {
            let same_source = |lane: &&Lane| matches!((first, **lane), (Lane::Of(a, _), Lane::Of(b, _)) if a == b);
            let run = lanes.iter().take_while(same_source).count();
            let operand = match self.whole_vector(lanes) {
                Some(whole) => whole,
                None if (2..=4).contains(&run) && run < ty.components() => {
                    self.compose(ty.scalar(), &lanes[..run])
                }
                None => self.scalar(ty.scalar(), first),
            };
            lanes = &lanes[self.ty(operand).components()..];
            operands.push(operand);
        }
        self.pure(Op::Construct, ty, &operands)
    }
}
