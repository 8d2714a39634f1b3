//! Wave and quad operations, and derivatives.

use hlslc_codegen::llvm::{FloatPredicate, Opcode, Value};
use hlslc_codegen::view::{self, Derivative, Reduction, Scalar, WaveOp};

use super::ir::{Components, scalar_of};
use super::{Emitter, one};

/// A reduction, and whether its integers are signed.
type Operator = (Reduction, bool);

impl Emitter<'_> {
    pub(super) fn wave(&self, op: WaveOp, operands: &[view::Value]) -> Components {
        use WaveOp::*;
        let ir = &self.ir;
        let first_lane = || self.first_lane(self.ballot(self.mask.get()));
        let across = |flip| self.map(operands, |x| self.read_across(x[0], flip));
        let count = |condition| ir.resize(condition, 1, 32);
        let partition = || self.components(operands[1]);
        let first = || self.scalar(operands[0]);
        match op {
            IsFirstLane => one(ir.equal(self.lane_index(), first_lane())),
            AnyTrue => one(self.any(self.active(first()))),
            AllTrue => one(self.holds_in_active_lanes(first())),
            AllEqual => {
                let (value, other) = (first(), self.read_lane(first(), first_lane()));
                one(self.holds_in_active_lanes(match scalar_of(value).is_float() {
                    true => ir.compare_floats(FloatPredicate::LLVMRealOEQ, value, other),
                    false => ir.equal(value, other),
                }))
            }
            Ballot => {
                let bits =
                    ir.resize(self.ballot(self.active(first())), self.shader.group.wave_size, 128);
                (0..4)
                    .map(|word| ir.resize(ir.lshr(bits, bits.ty().int(32 * word)), 128, 32))
                    .collect()
            }
            ReadLaneAt => self.map(operands, |x| self.read_lane(x[0], x[1])),
            ReadLaneFirst => self.map(operands, |x| self.read_lane(x[0], first_lane())),
            CountBits => {
                one(self.as_word(ir.intrinsic("llvm.ctpop", &[self.ballot(self.active(first()))])))
            }
            PrefixCountBits => one(self.prefix((Reduction::Sum, false), count(first()))),
            Reduce { op, signed } => self.map(operands, |x| self.reduce((op, signed), x[0])),
            Prefix { op, signed } => self.map(operands, |x| self.prefix((op, signed), x[0])),
            Match => self.matching_lanes(first()),
            MultiPrefixCountBits => {
                one(self.partitioned_prefix((Reduction::Sum, false), count(first()), &partition()))
            }
            MultiPrefix { op, signed } => self
                .map(&operands[..1], |x| self.partitioned_prefix((op, signed), x[0], &partition())),
            QuadReadLaneAt => {
                self.map(operands, |x| self.read_in_quad(x[0], 3, ir.and(x[1], ir.int(3))))
            }
            QuadReadAcrossX => across(1),
            QuadReadAcrossY => across(2),
            QuadReadAcrossDiagonal => across(3),
            QuadAny => self.map(operands, |x| self.any_in_quad(x[0])),
            QuadAll => self.map(operands, |x| ir.not(self.any_in_quad(ir.not(x[0])))),
        }
    }

    pub(super) fn derivative(&self, kind: Derivative, value: Value) -> Value {
        use Derivative::*;
        let bit = if matches!(kind, X | CoarseX | FineX) { 1 } else { 2 };
        let chosen = if matches!(kind, FineX | FineY) { bit } else { 3 };
        let [near, far] = [0, bit].map(|lane| self.read_in_quad(value, chosen, self.ir.int(lane)));
        self.ir.fsub(far, near)
    }

    /// From the lane whose index is this one's with the `chosen` bits replaced.
    fn read_in_quad(&self, value: Value, chosen: u32, bits: Value) -> Value {
        let ir = &self.ir;
        self.read_lane(value, ir.or(ir.and(self.lane_index(), ir.int(!chosen)), bits))
    }

    fn read_across(&self, value: Value, flip: u32) -> Value {
        self.read_lane(value, self.ir.xor(self.lane_index(), self.ir.int(flip)))
    }

    fn any_in_quad(&self, condition: Value) -> Value {
        [1, 2]
            .into_iter()
            .fold(self.active(condition), |any, flip| self.ir.or(any, self.read_across(any, flip)))
    }

    fn holds_in_active_lanes(&self, condition: Value) -> Value {
        self.ir.not(self.any(self.active(self.ir.not(condition))))
    }

    fn reduce(&self, operator: Operator, value: Value) -> Value {
        let ir = &self.ir;
        let above_last = self.as_word(ir.count_zeros("llvm.ctlz", self.ballot(self.full_mask)));
        let last = ir.sub(ir.int(self.shader.group.wave_size - 1), above_last);
        self.read_lane(self.running_total(operator, value), last)
    }

    fn prefix(&self, operator: Operator, value: Value) -> Value {
        self.read_below(operator, self.running_total(operator, value), 1)
    }

    /// Over the active lanes up to and including each. No lane reads a higher one, which a warp
    /// may lack.
    fn running_total(&self, operator: Operator, value: Value) -> Value {
        let start =
            self.ir.select(self.mask.get(), value, self.identity(operator, scalar_of(value)));
        (0..self.shader.group.wave_size.ilog2()).fold(start, |total, step| {
            self.combine(operator, self.read_below(operator, total, 1 << step), total)
        })
    }

    fn read_below(&self, operator: Operator, value: Value, distance: u32) -> Value {
        let (ir, lane, distance) = (&self.ir, self.lane_index(), self.ir.int(distance));
        let has_none = ir.below(lane, distance);
        let read = self.read_lane(value, ir.select(has_none, lane, ir.sub(lane, distance)));
        ir.select(has_none, self.identity(operator, scalar_of(value)), read)
    }

    /// Over the lower active lanes among those that four words name.
    fn partitioned_prefix(&self, operator: Operator, value: Value, partition: &[Value]) -> Value {
        let ir = &self.ir;
        let start = ir.spread(self.identity(operator, scalar_of(value)));
        self.fold_lanes(self.ballot(self.mask.get()), &[start], |lane, total| {
            let word = self.choose(partition, ir.lshr(lane, ir.int(5)));
            let is_named = ir.is_nonzero(ir.and(word, self.bit_of(lane)));
            let counts = ir.and(is_named, ir.below(lane, self.lane_index()));
            one(ir.select(
                counts,
                self.combine(operator, total[0], self.read_lane(value, lane)),
                total[0],
            ))
        })[0]
    }

    fn matching_lanes(&self, value: Value) -> Components {
        let ir = &self.ir;
        let bits = ir.bitcast(value, ir.module.integer(scalar_of(value).bits()));
        self.fold_lanes(self.ballot(self.mask.get()), &[ir.spread(ir.int(0)); 4], |lane, words| {
            let is_same = ir.equal(bits, self.read_lane(bits, lane));
            let note = |(&word, at)| {
                let is_here = ir.equal(ir.lshr(lane, ir.int(5)), ir.int(at));
                ir.select(ir.and(is_same, is_here), ir.or(word, self.bit_of(lane)), word)
            };
            words.iter().zip(0..).map(note).collect()
        })
    }

    /// Within the word that holds it.
    fn bit_of(&self, lane: Value) -> Value {
        self.ir.shl(self.ir.int(1), self.ir.and(lane, self.ir.int(31)))
    }

    fn identity(&self, (op, signed): Operator, scalar: Scalar) -> Value {
        let (ty, sign) = (self.ir.ty(scalar), 1u64 << (scalar.bits() - 1));
        match op {
            Reduction::Product if scalar.is_float() => ty.float(1.0),
            // The least and greatest of floats ignore a NaN.
            Reduction::Min | Reduction::Max if scalar.is_float() => ty.float(f64::NAN),
            Reduction::Product => ty.int(1),
            Reduction::Min if signed => ty.int((sign - 1) as i64),
            Reduction::Max if signed => ty.int(sign as i64),
            Reduction::Min | Reduction::And => ty.int(-1),
            Reduction::Sum | Reduction::Max | Reduction::Or | Reduction::Xor => ty.zero(),
        }
    }

    pub(super) fn combine(&self, (op, signed): Operator, left: Value, right: Value) -> Value {
        let (ir, is_float) = (&self.ir, scalar_of(left).is_float());
        let extreme = |names: [&str; 3]| {
            ir.intrinsic(names[if is_float { 2 } else { signed.into() }], &[left, right])
        };
        let opcode = match op {
            Reduction::Min => return extreme(["llvm.umin", "llvm.smin", "llvm.minnum"]),
            Reduction::Max => return extreme(["llvm.umax", "llvm.smax", "llvm.maxnum"]),
            Reduction::Sum if is_float => Opcode::LLVMFAdd,
            Reduction::Product if is_float => Opcode::LLVMFMul,
            Reduction::Sum => Opcode::LLVMAdd,
            Reduction::Product => Opcode::LLVMMul,
            Reduction::And => Opcode::LLVMAnd,
            Reduction::Or => Opcode::LLVMOr,
            Reduction::Xor => Opcode::LLVMXor,
        };
        ir.binary(opcode, left, right)
    }
}
