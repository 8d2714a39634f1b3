//! LLVM's own instructions.

use super::lanes::{Lane, Lanes};
use super::places::widened;
use super::{Imported, Importer, view_type};
use crate::address::Address;
use crate::emit::space;
use crate::llvm::Opcode::*;
use crate::llvm::{self, FloatPredicate, IntPredicate, Opcode, TypeKind};
use crate::view::{BinaryOp, Comparison, Conversion, Kind, Op, Operands, Scalar, Type, Value};

impl Importer<'_> {
    /// There is no result for what has none, nor for an address: its users work it out.
    pub(super) fn instruction(&mut self, instruction: llvm::Value) -> Option<Imported> {
        let opcode = instruction.opcode()?;
        self.out.span = self.ir.span_of(instruction);
        self.out.site = self.site_of(instruction);
        self.out.precise = instruction.is_precise()
            && !matches!(opcode, LLVMPHI | LLVMSelect | LLVMFPExt | LLVMFPTrunc);
        let operand = |index| instruction.operand(index);
        match opcode {
            LLVMAlloca | LLVMGetElementPtr => None,
            LLVMCall => self.call(instruction),
            LLVMLoad => Some(self.load_parts(
                instruction,
                &mut Address::of(&self.ir.module, operand(0)),
                instruction.ty(),
            )),
            LLVMStore => {
                let (value, mut address) =
                    (self.imported(operand(0)), Address::of(&self.ir.module, operand(1)));
                self.store_parts(instruction, &mut address, operand(0).ty(), &value);
                None
            }
            LLVMFreeze => Some(self.imported(operand(0))),
            LLVMExtractValue => {
                let whole = self.imported(operand(0));
                Some(
                    instruction
                        .indices()
                        .into_iter()
                        .fold(whole, |whole, index| self.part(&whole, index)),
                )
            }
            LLVMInsertValue => {
                let (whole, part) = (self.imported(operand(0)), self.imported(operand(1)));
                Some(self.with_part(&whole, instruction.ty(), &instruction.indices(), part))
            }
            _ => match self.computation(instruction, opcode) {
                Some(value) => Some(Imported::Whole(value)),
                None => {
                    self.error(instruction, format!("internal compiler error: the optimiser made a {opcode:?} that no target has"));
                    None
                }
            },
        }
    }

    fn with_part(
        &mut self,
        whole: &Imported,
        ty: llvm::Type,
        path: &[u32],
        new: Imported,
    ) -> Imported {
        let Some((&index, rest)) = path.split_first() else { return new };
        let mut parts: Vec<_> = (0..ty.len()).map(|at| self.part(whole, at)).collect();
        parts[index as usize] =
            self.with_part(&parts[index as usize].clone(), ty.part(index), rest, new);
        Imported::Parts(parts.into())
    }

    fn computation(&mut self, instruction: llvm::Value, opcode: Opcode) -> Option<Value> {
        let is_name = instruction.ty().kind() == TypeKind::Pointer(space::RESOURCE);
        if instruction.ty().is_aggregate() || instruction.ty().scalar().is_none() && !is_name {
            return None;
        }
        let ty = view_type(instruction.ty());
        if opcode == LLVMPHI {
            return Some(self.out.push(Kind::Phi(Vec::new()), ty));
        }
        let is_move = matches!(opcode, LLVMInsertElement | LLVMShuffleVector);
        let operands: Operands = instruction
            .operands()
            .map(|operand| if is_move { self.partial_value(operand) } else { self.value(operand) })
            .collect();
        let out = &mut self.out;
        let index =
            |at: usize| out.bits(operands[at]).map(|bits| bits[0].min(u16::MAX.into()) as u16);
        Some(match opcode {
            LLVMFNeg => out.pure(Op::FNegate, ty, &operands),
            LLVMICmp => {
                out.pure(Op::Compare(int_comparison(instruction.int_predicate())), ty, &operands)
            }
            LLVMFCmp => out.pure(
                Op::Compare(float_comparison(instruction.float_predicate())?),
                ty,
                &operands,
            ),
            LLVMSelect => out.select(operands[0], operands[1], operands[2]),
            LLVMExtractElement => match index(1) {
                Some(index) => out.extract(operands[0], index),
                None => out.pure(Op::ExtractDynamic, ty, &operands),
            },
            LLVMInsertElement => match index(2) {
                Some(index) => out.insert(operands[0], operands[1], index),
                None => out.pure(Op::InsertDynamic, ty, &operands),
            },
            LLVMShuffleVector => {
                let sources = [out.lanes(operands[0]), out.lanes(operands[1])].concat();
                let lane =
                    |pick: Option<u32>| pick.map_or(Lane::Undefined, |pick| sources[pick as usize]);
                out.compose(ty.scalar(), &instruction.shuffle_mask().map(lane).collect::<Lanes>())
            }
            LLVMTrunc if ty.scalar() == Scalar::Bool => {
                let source = out.ty(operands[0]);
                let (one, zero) = (out.filled(source, 1), out.filled(source, 0));
                let low_bit = out.binary(BinaryOp::And, operands[0], one);
                out.pure(Op::Compare(Comparison::Ne), ty, &[low_bit, zero])
            }
            _ => match (binary_op(opcode), conversion(opcode)) {
                (Some(op), _) => out.binary(op, operands[0], operands[1]),
                (_, Some(conversion)) if out.ty(operands[0]).components() == ty.components() => {
                    out.pure(Op::Convert(conversion), ty, &operands)
                }
                _ => return None,
            },
        })
    }

    /// The distance from an aggregate's start to a part's.
    fn part_offset(&self, ty: llvm::Type, index: u32) -> i64 {
        let module = &self.ir.module;
        match ty.kind() {
            TypeKind::Struct(_) => module.offset_of(ty, index) as i64,
            _ => module.size_of(ty.part(0)) as i64 * i64::from(index),
        }
    }

    fn load_parts(&mut self, at: llvm::Value, address: &mut Address, ty: llvm::Type) -> Imported {
        if !ty.is_aggregate() {
            return Imported::Whole(self.load(at, address, view_type(ty)));
        }
        let start = address.constant;
        let part = |index| {
            address.constant = start + self.part_offset(ty, index);
            self.load_parts(at, address, ty.part(index))
        };
        Imported::Parts((0..ty.len()).map(part).collect())
    }

    pub(super) fn load(&mut self, at: llvm::Value, address: &Address, ty: Type) -> Value {
        let Some(place) = self.place(at, address, ty) else { return self.out.undefined(ty) };
        let stored = widened(ty);
        let value = self.out.push(Kind::Load(Box::new(place)), stored);
        if stored == ty {
            return value;
        }
        let zero = self.out.filled(stored, 0);
        self.out.pure(Op::Compare(Comparison::Ne), ty, &[value, zero])
    }

    fn store_parts(
        &mut self,
        at: llvm::Value,
        address: &mut Address,
        ty: llvm::Type,
        value: &Imported,
    ) {
        let start = address.constant;
        match value {
            &Imported::Whole(mut value) if !ty.is_aggregate() => {
                let ty = self.out.ty(value);
                let Some(place) = self
                    .place(at, address, ty)
                    .filter(|_| self.out.values[value].kind != Kind::Undefined)
                else {
                    return;
                };
                let stored = widened(ty);
                if stored != ty {
                    value = match self.out.bits(value) {
                        Some(bits) => self.out.constant(stored, bits.into()),
                        None => {
                            self.out.pure(Op::Convert(Conversion::ZeroExtend), stored, &[value])
                        }
                    };
                }
                self.out.push(Kind::Store(Box::new(place), value), Type::Void);
            }
            _ => {
                for index in 0..ty.len() {
                    address.constant = start + self.part_offset(ty, index);
                    let part = self.part(value, index);
                    self.store_parts(at, address, ty.part(index), &part);
                }
            }
        }
    }
}

fn binary_op(opcode: Opcode) -> Option<BinaryOp> {
    Some(match opcode {
        LLVMAdd => BinaryOp::Add,
        LLVMSub => BinaryOp::Sub,
        LLVMMul => BinaryOp::Mul,
        LLVMUDiv => BinaryOp::UDiv,
        LLVMSDiv => BinaryOp::SDiv,
        LLVMURem => BinaryOp::URem,
        LLVMSRem => BinaryOp::SRem,
        LLVMShl => BinaryOp::Shl,
        LLVMLShr => BinaryOp::LShr,
        LLVMAShr => BinaryOp::AShr,
        LLVMAnd => BinaryOp::And,
        LLVMOr => BinaryOp::Or,
        LLVMXor => BinaryOp::Xor,
        LLVMFAdd => BinaryOp::FAdd,
        LLVMFSub => BinaryOp::FSub,
        LLVMFMul => BinaryOp::FMul,
        LLVMFDiv => BinaryOp::FDiv,
        LLVMFRem => BinaryOp::FRem,
        _ => return None,
    })
}

fn conversion(opcode: Opcode) -> Option<Conversion> {
    Some(match opcode {
        LLVMTrunc => Conversion::Truncate,
        LLVMZExt => Conversion::ZeroExtend,
        LLVMSExt => Conversion::SignExtend,
        LLVMFPExt | LLVMFPTrunc => Conversion::FloatResize,
        LLVMSIToFP => Conversion::SignedToFloat,
        LLVMUIToFP => Conversion::UnsignedToFloat,
        LLVMBitCast => Conversion::Bitcast,
        _ => return None,
    })
}

fn int_comparison(predicate: IntPredicate) -> Comparison {
    use IntPredicate::*;
    match predicate {
        LLVMIntEQ => Comparison::Eq,
        LLVMIntNE => Comparison::Ne,
        LLVMIntUGT => Comparison::UGt,
        LLVMIntUGE => Comparison::UGe,
        LLVMIntULT => Comparison::ULt,
        LLVMIntULE => Comparison::ULe,
        LLVMIntSGT => Comparison::SGt,
        LLVMIntSGE => Comparison::SGe,
        LLVMIntSLT => Comparison::SLt,
        LLVMIntSLE => Comparison::SLe,
    }
}

fn float_comparison(predicate: FloatPredicate) -> Option<Comparison> {
    use FloatPredicate::*;
    Some(match predicate {
        LLVMRealOEQ => Comparison::FOEq,
        LLVMRealONE => Comparison::FONe,
        LLVMRealOLT => Comparison::FOLt,
        LLVMRealOLE => Comparison::FOLe,
        LLVMRealOGT => Comparison::FOGt,
        LLVMRealOGE => Comparison::FOGe,
        LLVMRealUEQ => Comparison::FUEq,
        LLVMRealUNE => Comparison::FUNe,
        LLVMRealULT => Comparison::FULt,
        LLVMRealULE => Comparison::FULe,
        LLVMRealUGT => Comparison::FUGt,
        LLVMRealUGE => Comparison::FUGe,
        _ => return None,
    })
}
