//! Spells out what translators would take wrongly from an instruction.
//!
//! SPIR-V gives the sign of an operation, and naga takes it from the operands. No shading language
//! has comparisons that are true of a NaN, except `!=`.

use hlslc_codegen::view::Scalar;
use hlslc_frontend::Span;
use hlslc_frontend::translation::{Since, Translation};
use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use rustc_hash::FxHashMap;
use spirv::{GlslStd450Op as Glsl, Op, Word};

use super::Writer;
use crate::builder::{Section, Words, concat};
use crate::module::{NEVER, Ty, Val};

fn opcode(words: &[Word]) -> Op {
    Op::from_u32(words[0] & 0xffff).unwrap_or(Op::Nop)
}

fn has_typed_result(op: Op) -> bool {
    INSTRUCTION_TABLE
        .get(op)
        .operands
        .first()
        .is_some_and(|it| it.kind == OperandKind::IdResultType)
}

/// The operands that must have one sign, and whether that is signed. `None` is the result's sign.
fn sign_rule(op: Op, operands: &[Word]) -> Option<(std::ops::Range<usize>, Option<bool>)> {
    use Op::*;
    let all = 0..operands.len();
    Some(match op {
        SDiv | SConvert | ConvertSToF | ConvertFToS => (all, Some(true)),
        UConvert | ConvertUToF => (all, Some(false)),
        ShiftRightArithmetic | BitFieldSExtract => (0..1, Some(true)),
        ShiftRightLogical => (0..1, Some(false)),
        Not | BitCount | BitReverse | ShiftLeftLogical => (0..1, None),
        GroupNonUniformSMin | GroupNonUniformSMax => (2..3, Some(true)),
        GroupNonUniformUMin | GroupNonUniformUMax => (2..3, Some(false)),
        GroupNonUniformShuffle | GroupNonUniformQuadBroadcast => (2..3, Some(false)),
        ExtInst => (
            2..operands.len(),
            match Glsl::from_u32(operands[1])? {
                Glsl::SMin
                | Glsl::SMax
                | Glsl::SClamp
                | Glsl::SAbs
                | Glsl::SSign
                | Glsl::FindSMsb => Some(true),
                Glsl::UMin | Glsl::UMax | Glsl::UClamp | Glsl::FindUMsb | Glsl::UnpackHalf2x16 => {
                    Some(false)
                }
                Glsl::FindILsb => None,
                _ => return None,
            },
        ),
        _ => return None,
    })
}

/// Which languages have a wave operation, if not all that have waves. `ty` is that of its value.
fn wave_support(op: Op, ty: Ty) -> Option<Since> {
    use Op::*;
    let is_wave =
        (GroupNonUniformElect as Word..=GroupNonUniformQuadSwap as Word).contains(&(op as Word));
    Some(match op {
        _ if !is_wave => return None,
        GroupNonUniformAllEqual if ty.scalar() == Scalar::I64 => Since::new(NEVER, NEVER, 0, NEVER),
        _ if ty.scalar() == Scalar::I64 => Since::new(NEVER, NEVER, 0, 0),
        GroupNonUniformAll
        | GroupNonUniformAny
        | GroupNonUniformBallot
        | GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst => return None,
        GroupNonUniformIAdd | GroupNonUniformFAdd | GroupNonUniformIMul | GroupNonUniformFMul
            if ty.scalar().bits() == 32 =>
        {
            return None;
        }
        GroupNonUniformElect | GroupNonUniformAllEqual | GroupNonUniformBallotBitCount => {
            Since::new(0, 0, 0, NEVER)
        }
        _ => Since::new(NEVER, NEVER, 0, 0),
    })
}

/// An operation that the first versions of GLSL lack, and those that have it.
fn late_operation(op: Op, operands: &[Word]) -> Option<(&'static str, Since)> {
    let (name, glsl, es) = match op {
        Op::BitCount => ("'countbits'", 400, 310),
        Op::BitReverse => ("'reversebits'", 400, 310),
        Op::ExtInst => match Glsl::from_u32(operands[1])? {
            Glsl::FindILsb => ("'firstbitlow'", 400, 310),
            Glsl::FindSMsb | Glsl::FindUMsb => ("'firstbithigh'", 400, 310),
            Glsl::PackHalf2x16 => ("'f32tof16'", 420, 0),
            Glsl::UnpackHalf2x16 => ("'f16tof32'", 420, 0),
            _ => return None,
        },
        _ => return None,
    };
    Some((name, Since::new(glsl, es, 0, 0)))
}

struct Rewriter<'r, 'w, 'a> {
    out: &'r mut Writer<'w, 'a>,
    /// Of the scalars, vectors and matrices.
    types: FxHashMap<Word, Ty>,
    is_for_naga: bool,
}

impl Writer<'_, '_> {
    /// Rewrites the function's code, if it is to be translated.
    pub(super) fn make_explicit(&mut self) {
        let Some(translation) = self.m.input.vulkan.translation else { return };
        let code: Section = std::mem::take(&mut self.code);
        let declared = self.m.declared_types();
        let typed = self
            .m
            .out
            .globals
            .instructions()
            .chain(code.instructions())
            .filter(|it| has_typed_result(opcode(it)));
        let types = typed.filter_map(|words| Some((words[2], *declared.get(&words[1])?))).collect();
        let mut rewriter =
            Rewriter { out: self, types, is_for_naga: translation == Translation::Wgsl };
        for words in code.instructions() {
            if let (Op::Line, &[_, _, start, end]) = (opcode(words), words) {
                rewriter.out.m.span = Span { start, end };
            }
            if rewriter.rewrite(opcode(words), &words[1..]).is_none() {
                rewriter.out.code.words.extend_from_slice(words);
            }
        }
        self.code.overflowed |= code.overflowed;
    }
}

impl Rewriter<'_, '_, '_> {
    fn value(&self, id: Word) -> Option<Val> {
        Some(Val { id, ty: *self.types.get(&id)? })
    }

    /// `None` leaves the instruction as it is.
    fn rewrite(&mut self, op: Op, words: &[Word]) -> Option<()> {
        if let (Op::ImageWrite, &[image, coordinate, texel, ref rest @ ..]) = (op, words) {
            let texel =
                self.value(texel).filter(|it| self.is_for_naga && it.ty.components() < 4)?;
            let mut parts =
                Words::from_elem(self.out.m.splat(texel.ty.part(), 0.0), 5 - texel.ty.components());
            parts[0] = texel.id;
            let whole = self.out.op(Op::CompositeConstruct, texel.ty.times(4), &parts);
            self.out.effect(op, &concat(&[image, coordinate, whole.id], rest));
            return Some(());
        }
        let &[type_id, id, ref operands @ ..] = words else { return None };
        let ty = self.value(id).filter(|_| has_typed_result(op))?.ty;
        let compared =
            (op == Op::GroupNonUniformAllEqual).then(|| self.value(operands[1])).flatten();
        if let Some(since) = wave_support(op, compared.map_or(ty, |it| it.ty)) {
            self.out.m.translate("this wave operation", since);
        }
        if let Some((name, since)) = late_operation(op, operands) {
            self.out.m.translate(name, since);
        }
        let result = match self.comparison(op, ty, operands) {
            None if op == Op::Bitcast => self.regroup(self.value(operands[0])?, ty)?,
            None if self.is_for_naga => self
                .size_by_parts(op, ty, operands)
                .or_else(|| self.in_a_plane(op, ty, operands))
                .or_else(|| self.with_signs(op, ty, operands))?,
            None if op == Op::ExtInst && operands[1] == Glsl::UnpackHalf2x16 as Word => {
                self.with_signs(op, ty, operands)?
            }
            result => result?,
        };
        let copy = if result.ty == ty { Op::CopyObject } else { Op::Bitcast };
        self.out.effect(copy, &[type_id, id, result.id]);
        Some(())
    }

    fn comparison(&mut self, op: Op, ty: Ty, operands: &[Word]) -> Option<Val> {
        let opposite = match op {
            Op::FUnordLessThan => Op::FOrdGreaterThanEqual,
            Op::FUnordLessThanEqual => Op::FOrdGreaterThan,
            Op::FUnordGreaterThan => Op::FOrdLessThanEqual,
            Op::FUnordGreaterThanEqual => Op::FOrdLessThan,
            Op::FUnordEqual => Op::FOrdNotEqual,
            Op::FOrdNotEqual => {
                let sides = [Op::FOrdLessThan, Op::FOrdGreaterThan]
                    .map(|op| self.out.op(op, ty, operands).id);
                return Some(self.out.op(Op::LogicalNotEqual, ty, &sides));
            }
            Op::IsNan | Op::IsInf if self.is_for_naga => return self.classify(op, ty, operands[0]),
            Op::LogicalAnd | Op::LogicalOr if self.is_for_naga && ty.components() > 1 => {
                let (a, b) = (operands[0], operands[1]);
                let picks = if op == Op::LogicalAnd { [a, b, a] } else { [a, a, b] };
                return Some(self.out.op(Op::Select, ty, &picks));
            }
            _ => return None,
        };
        let answer = self
            .comparison(opposite, ty, operands)
            .unwrap_or_else(|| self.out.op(opposite, ty, operands));
        Some(self.out.op(Op::LogicalNot, ty, &[answer.id]))
    }

    /// Between a 64-bit number and its halves. Only Metal can simply rename the bits.
    fn regroup(&mut self, value: Val, ty: Ty) -> Option<Val> {
        let (out, pair) = (&mut *self.out, Ty::UINT.times(2));
        let is_metal = matches!(out.m.input.vulkan.translation, Some(Translation::Metal { .. }));
        (value.ty.components() != ty.components() && !is_metal).then_some(())?;
        let (narrow, wide) = if ty.components() == 1 { (value.ty, ty) } else { (ty, value.ty) };
        let is_double = wide.scalar() == Scalar::F64;
        if narrow.shape != pair.shape || wide.components() > 1 || (is_double && self.is_for_naga) {
            return Some(
                out.unsupported("taking a number apart, or making one from its halves,", ty),
            );
        }
        let long = Ty::new(Scalar::I64, 1);
        let cast = |out: &mut Writer, it: Val, ty| {
            if it.ty == ty { it } else { out.op(Op::Bitcast, ty, &[it.id]) }
        };
        let half_width = out.m.out.uint(32);
        if ty == wide {
            let halves = cast(out, value, pair).id;
            if is_double {
                return Some(out.glsl(Glsl::PackDouble2x32, ty, &[halves]));
            }
            let [low, high] = [0, 1].map(|at| {
                let half = out.op(Op::CompositeExtract, Ty::UINT, &[halves, at]);
                out.op(Op::UConvert, long, &[half.id]).id
            });
            let high = out.op(Op::ShiftLeftLogical, long, &[high, half_width]);
            return Some(out.op(Op::BitwiseOr, long, &[low, high.id]));
        }
        if is_double {
            return Some(out.glsl(Glsl::UnpackDouble2x32, pair, &[value.id]));
        }
        let whole = cast(out, value, long).id;
        let high = out.op(Op::ShiftRightLogical, long, &[whole, half_width]).id;
        let halves = [whole, high].map(|it| out.op(Op::UConvert, Ty::UINT, &[it]).id);
        Some(out.op(Op::CompositeConstruct, pair, &halves))
    }

    /// The count of an array's layers can be mended only where it is taken out alone.
    fn size_by_parts(&mut self, op: Op, ty: Ty, operands: &[Word]) -> Option<Val> {
        let is_size = matches!(op, Op::ImageQuerySize | Op::ImageQuerySizeLod);
        (is_size && ty.components() == 3).then_some(())?;
        let size = self.out.op(op, ty, operands);
        let part = |at| self.out.op(Op::CompositeExtract, Ty::UINT, &[size.id, at]).id;
        let parts: Words = (0..3).map(part).collect();
        Some(self.out.op(Op::CompositeConstruct, ty, &parts))
    }

    /// WGSL's geometric functions take no scalars, so each becomes a vector along an axis.
    fn in_a_plane(&mut self, op: Op, ty: Ty, operands: &[Word]) -> Option<Val> {
        (op == Op::ExtInst && ty.components() == 1).then_some(())?;
        let (function, mut arguments) =
            (Glsl::from_u32(operands[1])?, Words::from_slice(&operands[2..]));
        let vectors = match function {
            Glsl::Normalize => 1,
            Glsl::Reflect | Glsl::Refract => 2,
            Glsl::FaceForward => 3,
            _ => return None,
        };
        for argument in &mut arguments[..vectors] {
            let parts = [*argument, self.out.m.splat(ty, 0.0)];
            *argument = self.out.op(Op::CompositeConstruct, ty.times(2), &parts).id;
        }
        let result = self.out.glsl(function, ty.times(2), &arguments);
        Some(self.out.op(Op::CompositeExtract, ty, &[result.id, 0]))
    }

    /// WGSL has no `isnan` or `isinf`.
    fn classify(&mut self, op: Op, ty: Ty, number: Word) -> Option<Val> {
        let number = self.value(number).filter(|it| it.ty.scalar() != Scalar::F64)?;
        let number = self.out.convert(number, Ty::FLOAT);
        let word = ty.made_of(Ty::UINT);
        let [magnitude, infinity] =
            [i32::MAX as u32, f32::INFINITY.to_bits()].map(|it| self.out.m.splat(word, it.into()));
        let bits = self.out.op(Op::Bitcast, word, &[number.id]);
        let bits = self.out.op(Op::BitwiseAnd, word, &[bits.id, magnitude]);
        let test = if op == Op::IsNan { Op::UGreaterThan } else { Op::IEqual };
        Some(self.out.op(test, ty, &[bits.id, infinity]))
    }

    fn with_signs(&mut self, op: Op, ty: Ty, operands: &[Word]) -> Option<Val> {
        let (bound, signed) = sign_rule(op, operands)?;
        let (signed, mut operands) = (signed.unwrap_or(ty.signed), Words::from_slice(operands));
        for operand in &mut operands[bound] {
            if let Some(value) = self.value(*operand).filter(|it| it.ty != it.ty.with_sign(signed))
            {
                *operand = self.out.op(Op::Bitcast, value.ty.with_sign(signed), &[value.id]).id;
            }
        }
        if matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic)
            && let Some(count) = self.value(operands[1]).filter(|it| it.ty.scalar() != Scalar::I32)
        {
            operands[1] = self.out.op(Op::UConvert, count.ty.made_of(Ty::UINT), &[count.id]).id;
        }
        // The sign of a lane's index says nothing of the value's.
        let picks_lane =
            matches!(op, Op::GroupNonUniformShuffle | Op::GroupNonUniformQuadBroadcast);
        Some(self.out.op(op, if picks_lane { ty } else { ty.with_sign(signed) }, &operands))
    }
}
