//! Algebraic rewrites. None makes more instructions than it replaces.

use crate::builder::Builder;
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, DxOp, Instruction, Opcode, Predicate, TypeId, Value, mask,
};

pub fn combine(b: &mut Builder, instruction: &mut Instruction) -> Option<Value> {
    canonicalize(b, instruction);
    let ty = instruction.ty;
    match (instruction.opcode, &instruction.operands[..]) {
        (Opcode::Binary(op), &[left, right]) if ty.is_int() => integer(b, op, left, right),
        (Opcode::Binary(op), &[left, right]) if !instruction.precise => float(b, op, left, right),
        (Opcode::Compare(predicate), &[left, right]) => compare(b, predicate, left, right),
        (Opcode::Select, &[condition, then, otherwise]) => select(b, condition, then, otherwise),
        (Opcode::Cast(op), &[value]) => cast(b, op, value, ty),
        (Opcode::Dx { op, .. }, operands) => operation(b, op, operands, instruction.precise),
        (Opcode::Load, &[address]) => super::memory::table_entry(b.module, address),
        (Opcode::Phi, operands) => phi(b, operands),
        (Opcode::ElementPointer, operands @ [Value::Global(_), indices @ ..])
            if indices.iter().all(|&index| b.bits(index).is_some()) =>
        {
            Some(b.module.constants.intern(ty, ConstantKind::ElementPointer(operands.into())))
        }
        _ => None,
    }
}

/// Orders operands, with constants last, so that equal instructions look equal; and settles
/// branches.
fn canonicalize(b: &mut Builder, instruction: &mut Instruction) {
    use DxOp::*;
    let operands = &mut instruction.operands;
    match &mut instruction.opcode {
        Opcode::Binary(op) if op.is_commutative() => operands.sort_unstable(),
        Opcode::Dx { op: FMin | FMax | IMin | IMax | UMin | UMax | FMad | IMad | UMad, .. } => {
            operands[..2].sort_unstable();
        }
        Opcode::Compare(predicate) if operands[0] > operands[1] => {
            operands.swap(0, 1);
            *predicate = predicate.swapped();
        }
        Opcode::Handle { non_uniform, .. } => {
            *non_uniform &= operands.iter().any(|&index| b.bits(index).is_none());
        }
        Opcode::Branch if operands.len() == 3 => {
            if let Some(taken) = b.bits(operands[0]) {
                *operands = [operands[2 - taken as usize]][..].into();
            } else if let Some(condition) = b.complement(operands[0]) {
                *operands = [condition, operands[2], operands[1]][..].into();
            }
        }
        Opcode::Switch if b.bits(operands[0]).is_some() => {
            let case = operands[2..].chunks_exact(2).find(|case| case[0] == operands[0]);
            *operands = [case.map_or(operands[1], |case| case[1])][..].into();
            instruction.opcode = Opcode::Branch;
        }
        _ => {}
    }
}

impl Builder<'_> {
    /// The operands of `value`, if it is an instruction with this opcode that may be rearranged.
    fn operands_of<const N: usize>(&self, opcode: Opcode, value: Value) -> Option<[Value; N]> {
        let found = self.body.definition(value).filter(|i| i.opcode == opcode && !i.precise)?;
        found.operands[..].try_into().ok()
    }

    /// The `x` and `k` of `x op k`.
    fn with_constant(&self, op: BinaryOp, value: Value) -> Option<(Value, Value)> {
        let [left, right] = self.operands_of(Opcode::Binary(op), value)?;
        self.bits(right).map(|_| (left, right))
    }

    /// The `x` of `!x`.
    fn complement(&self, value: Value) -> Option<Value> {
        let (inner, constant) = self.with_constant(BinaryOp::Xor, value)?;
        (self.bits(constant) == Some(mask(self.ty(value)))).then_some(inner)
    }

    /// The `x` of the float `-x`.
    fn negation(&self, value: Value) -> Option<Value> {
        let [zero, inner] = self.operands_of(Opcode::Binary(BinaryOp::FSub), value)?;
        (self.number(zero) == Some(0.0)).then_some(inner)
    }

    /// The condition and the two results of a value that is one of two constants.
    fn either_constant(&mut self, value: Value) -> Option<[Value; 3]> {
        let instruction = self.body.definition(value)?;
        let (opcode, ty) = (instruction.opcode, instruction.ty);
        match (opcode, &instruction.operands[..]) {
            (Opcode::Select, &[condition, then, otherwise]) => {
                self.bits(then).and(self.bits(otherwise)).map(|_| [condition, then, otherwise])
            }
            (Opcode::Cast(op), &[condition]) if self.ty(condition) == TypeId::I1 => {
                let [then, otherwise] = [true, false].map(|truth| {
                    let truth = self.bool(truth);
                    self.cast(op, truth, ty)
                });
                Some([condition, then, otherwise])
            }
            _ => None,
        }
    }

    /// The bits of an integer that may be set, looking `depth` instructions back.
    fn possible_bits(&self, value: Value, depth: u32) -> u64 {
        use BinaryOp::*;
        let all = mask(self.ty(value));
        let Some(instruction) = self.body.definition(value).filter(|_| depth > 0) else {
            return self.bits(value).unwrap_or(all);
        };
        let bits = |index: usize| self.possible_bits(instruction.operands[index], depth - 1);
        let count = || self.bits(instruction.operands[1]).filter(|&count| count < 64);
        all & match instruction.opcode {
            Opcode::Binary(And) => bits(0) & bits(1),
            Opcode::Binary(Or | Xor) => bits(0) | bits(1),
            Opcode::Binary(Shl) => count().map_or(all, |count| bits(0) << count),
            Opcode::Binary(LShr) => count().map_or(all, |count| bits(0) >> count),
            Opcode::Cast(CastOp::ZExt | CastOp::Trunc) => bits(0),
            Opcode::Select => bits(1) | bits(2),
            _ => all,
        }
    }
}

fn integer(b: &mut Builder, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    if let Some(constant) = b.bits(right) {
        return integer_with_constant(b, op, left, constant);
    }
    let ty = b.ty(left);
    match op {
        Sub | Xor if left == right => return Some(b.scalar(ty, 0)),
        And | Or if left == right => return Some(left),
        Shl | LShr | AShr if b.bits(left) == Some(0) => return Some(left),
        Sub if let Some([x, y]) = b.operands_of(Opcode::Binary(Add), left) => {
            return if y == right { Some(x) } else { (x == right).then_some(y) };
        }
        _ => {}
    }
    None
}

fn integer_with_constant(b: &mut Builder, op: BinaryOp, x: Value, k: u64) -> Option<Value> {
    use BinaryOp::*;
    let ty = b.ty(x);
    let ones = mask(ty);
    let constant = b.scalar(ty, k);
    Some(match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr if k == 0 => x,
        Mul | UDiv | SDiv if k == 1 => x,
        Mul | And if k == 0 => constant,
        Or if k == ones => constant,
        // The validator rejects a constant zero divisor; this is what the device would give.
        UDiv | SDiv | URem | SRem if k == 0 => b.scalar(ty, ones),
        Sub => b.binary_with(Add, x, k.wrapping_neg()),
        Mul if k.is_power_of_two() => b.binary_with(Shl, x, k.ilog2().into()),
        UDiv if k.is_power_of_two() => b.binary_with(LShr, x, k.ilog2().into()),
        URem if k.is_power_of_two() => b.binary_with(And, x, k - 1),
        And if b.possible_bits(x, 4) & !k == 0 => x,
        And if b.possible_bits(x, 4) & k == 0 => b.scalar(ty, 0),
        Add | Mul | And | Or | Xor if let Some((inner, first)) = b.with_constant(op, x) => {
            let both = b.binary(op, first, constant);
            b.binary(op, inner, both)
        }
        Shl | LShr if let Some((inner, first)) = b.with_constant(op, x) => {
            let total = b.bits(first)?.saturating_add(k);
            if total < ty.bits().into() { b.binary_with(op, inner, total) } else { b.scalar(ty, 0) }
        }
        Shl if let Some((inner, factor)) = b.with_constant(Mul, x) => {
            let factor = b.binary(Shl, factor, constant);
            b.binary(Mul, inner, factor)
        }
        Xor if let Some(&Instruction { opcode: Opcode::Compare(predicate), precise, .. }) =
            b.body.definition(x) =>
        {
            let operands = b.body.definition(x)?.operands.clone();
            let inverse = Instruction::new(Opcode::Compare(predicate.inverse()), ty, &operands);
            b.emit(Instruction { precise, ..inverse })
        }
        _ => return None,
    })
}

/// Only for operations that are not `precise`.
fn float(b: &mut Builder, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use BinaryOp::*;
    if let Some(constant) = b.number(right) {
        return float_with_constant(b, op, left, constant);
    }
    let is_negation = op == FSub && b.number(left) == Some(0.0);
    Some(match (op, b.negation(left), b.negation(right)) {
        (FAdd, _, Some(y)) => b.binary(FSub, left, y),
        (FAdd, Some(x), _) => b.binary(FSub, right, x),
        (FSub, _, Some(y)) => b.binary(FAdd, left, y),
        (FMul | FDiv, Some(x), Some(y)) => b.binary(op, x, y),
        _ if is_negation && b.bits(left) == Some(0) => b.negate(right),
        _ if is_negation && let Some([x, y]) = b.operands_of(Opcode::Binary(FSub), right) => {
            b.binary(FSub, y, x)
        }
        _ if is_negation && let Some((x, factor)) = b.with_constant(FMul, right) => {
            let factor = b.negate(factor);
            b.binary(FMul, x, factor)
        }
        (FSub, ..) if b.bits(left).is_some() && !is_negation => {
            let (x, addend) = b.with_constant(FAdd, right)?;
            let difference = b.binary(FSub, left, addend);
            b.binary(FSub, difference, x)
        }
        _ => return None,
    })
}

fn float_with_constant(b: &mut Builder, op: BinaryOp, x: Value, k: f64) -> Option<Value> {
    use BinaryOp::*;
    let ty = b.ty(x);
    // A merged constant must not have overflowed or lost its precision.
    let rewrite = |b: &mut Builder, op, operand, value: f64| {
        let least = match ty {
            TypeId::F16 => half::f16::MIN_POSITIVE.to_f64(),
            TypeId::F32 => f32::MIN_POSITIVE.into(),
            _ => f64::MIN_POSITIVE,
        };
        let constant = b.float(ty, value);
        let rounded = b.number(constant)?;
        let is_sound = rounded.is_finite() && (rounded.abs() >= least || op == FAdd);
        is_sound.then(|| b.binary(op, operand, constant))
    };
    match op {
        FAdd | FSub if k == 0.0 => Some(x),
        FMul | FDiv if k == 1.0 => Some(x),
        FMul if k == 0.0 => Some(b.float(ty, 0.0)),
        FMul if k == -1.0 => Some(b.negate(x)),
        FSub => rewrite(b, FAdd, x, -k),
        FDiv => rewrite(b, FMul, x, k.recip()),
        FMul if let Some(inner) = b.negation(x) => rewrite(b, FMul, inner, -k),
        FMul if let Some((inner, first)) = b.with_constant(FMul, x) => {
            rewrite(b, FMul, inner, b.number(first)? * k)
        }
        FAdd if let Some((inner, first)) = b.with_constant(FAdd, x) => {
            rewrite(b, FAdd, inner, b.number(first)? + k)
        }
        FAdd => {
            let [first, inner] = b.operands_of(Opcode::Binary(FSub), x)?;
            let sum = b.float(ty, b.number(first)? + k);
            Some(b.binary(FSub, sum, inner))
        }
        _ => None,
    }
}

fn compare(b: &mut Builder, predicate: Predicate, left: Value, right: Value) -> Option<Value> {
    if left == right && !predicate.is_float() {
        return Some(b.bool(predicate.outcomes & Predicate::EQUAL != 0));
    }
    b.bits(right)?;
    let [condition, then, otherwise] = match b.ty(left) {
        TypeId::I1 => [left, b.bool(true), b.bool(false)],
        _ => b.either_constant(left)?,
    };
    let then = b.compare(predicate, then, right);
    let otherwise = b.compare(predicate, otherwise, right);
    Some(b.select(condition, then, otherwise))
}

fn select(b: &mut Builder, condition: Value, then: Value, otherwise: Value) -> Option<Value> {
    if let Some(taken) = b.bits(condition) {
        return Some(if taken == 1 { then } else { otherwise });
    }
    if let Some(inner) = b.complement(condition) {
        return Some(b.select(inner, otherwise, then));
    }
    let ty = b.ty(then);
    Some(match (b.bits(then), b.bits(otherwise)) {
        _ if then == otherwise => then,
        (Some(1), Some(0)) if ty.is_int() => b.cast(CastOp::ZExt, condition, ty),
        (Some(0), Some(1)) if ty == TypeId::I1 => b.not(condition),
        (Some(1), _) if ty == TypeId::I1 => b.binary(BinaryOp::Or, condition, otherwise),
        (_, Some(0)) if ty == TypeId::I1 => b.binary(BinaryOp::And, condition, then),
        _ => return None,
    })
}

fn cast(b: &mut Builder, op: CastOp, value: Value, to: TypeId) -> Option<Value> {
    use CastOp::*;
    if let Some([condition, then, otherwise]) = b.either_constant(value) {
        let (then, otherwise) = (b.cast(op, then, to), b.cast(op, otherwise, to));
        return Some(b.select(condition, then, otherwise));
    }
    let inner = b.body.definition(value)?;
    let (Opcode::Cast(first), &[source]) = (inner.opcode, &inner.operands[..]) else { return None };
    match (first, op) {
        (Bitcast, Bitcast) | (ZExt, ZExt) | (SExt, SExt) | (Trunc, Trunc) | (FPExt, FPExt) => {
            Some(b.cast(op, source, to))
        }
        // A load that is narrowed is of a narrow variable, for which DXC reports minimum precision.
        (Trunc, ZExt)
            if b.ty(source) == to && b.operands_of::<1>(Opcode::Load, source).is_none() =>
        {
            Some(b.binary_with(BinaryOp::And, source, mask(b.ty(value))))
        }
        (ZExt | SExt, Trunc) | (FPExt, FPTrunc) if b.ty(source) == to => Some(source),
        _ => None,
    }
}

fn operation(b: &mut Builder, op: DxOp, operands: &[Value], precise: bool) -> Option<Value> {
    use DxOp::*;
    let first_op = operands.first().and_then(|&x| b.body.definition(x)?.dx_op());
    Some(match (op, operands) {
        (FAbs | Saturate | RoundDown | RoundUp, &[x]) if first_op == Some(op) => x,
        (FAbs, &[x]) if let Some(inner) = b.negation(x) => b.dx_alike(FAbs, &[inner]),
        (FMin | FMax | IMin | IMax | UMin | UMax, &[x, y]) if x == y => x,
        (UMax, &[x, y]) if b.bits(y) == Some(0) => x,
        (FMad | IMad | UMad, &[x, y, z]) if !precise => {
            let is_float = op == FMad;
            let is = |value, k: u8| match is_float {
                true => b.number(value) == Some(k.into()),
                false => b.bits(value) == Some(k.into()),
            };
            let (mul, add) = match is_float {
                true => (BinaryOp::FMul, BinaryOp::FAdd),
                false => (BinaryOp::Mul, BinaryOp::Add),
            };
            if !(is(y, 0) || is(y, 1) || is(z, 0) || b.bits(x).is_some()) {
                return None;
            }
            let product = b.binary(mul, x, y);
            b.binary(add, product, z)
        }
        _ => return None,
    })
}

fn phi(b: &mut Builder, operands: &[Value]) -> Option<Value> {
    let values = operands.iter().step_by(2);
    let mut defined = values.clone().filter(|&&value| !b.module.constants.is_undef(value));
    let Some(&first) = defined.next() else { return Some(b.defined(operands[0])) };
    // Where another edge brings `undef`, only a constant is sure to dominate the phi.
    let is_only = match first {
        Value::Constant(_) => defined.all(|&value| value == first),
        _ => values.clone().all(|&value| value == first),
    };
    is_only.then_some(first)
}
