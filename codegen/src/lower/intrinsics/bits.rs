//! Functions of bit patterns and of packed numbers.

use hlslc_frontend::program::{Math, Scalar};

use crate::emit::Values;
use crate::llvm::{IntPredicate, Opcode, Value};
use crate::lower::Lowerer;
use crate::lower::memory::stored_in_buffers;
use crate::view::Scalar::{F32, F64, I32, I64};
use crate::view::{MathOp, Op, PackedOp};

impl Lowerer<'_> {
    /// There is no result if the function is not one of these.
    pub(super) fn bit_function(
        &self,
        math: Math,
        scalar: Scalar,
        result: Scalar,
        operands: &[Value],
    ) -> Option<Value> {
        let ir = self.ir;
        let native =
            |op, ty| self.target.has_packed_ops.then(|| ir.op(Op::Packed(op), ty, operands));
        let signed = result.is_signed_int();
        Some(match (math, operands) {
            (Math::Bitcast, &[x]) => {
                let full = self.convert_components(x, scalar, stored_in_buffers(scalar));
                ir.bitcast(full, self.representation(result))
            }
            (Math::AsDouble, _) => ir.map_components(operands, |halves| {
                ir.op(Op::Math(MathOp::MakeDouble), ir.module.scalar(F64), halves)
            }),
            (Math::F16ToF32, &[x]) => ir.math_as(MathOp::F16ToF32, F32, x),
            (Math::F32ToF16, &[x]) => ir.math_as(MathOp::F32ToF16, I32, x),
            (Math::CountBits, &[x]) => self.scan_bits(MathOp::CountBits, x),
            (Math::FirstBitLow, &[x]) => self.scan_bits(MathOp::FirstBitLow, x),
            (Math::FirstBitHigh, &[x]) if scalar.is_signed_int() => {
                self.scan_bits(MathOp::FirstBitHighSigned, x)
            }
            (Math::FirstBitHigh, &[x]) => self.scan_bits(MathOp::FirstBitHigh, x),
            (Math::ReverseBits, &[x]) => self.reverse_bits(x),
            (Math::AddUint64, &[a, b]) => self.add_with_carries(a, b),
            (Math::Dot2Add, &[a, b, sum]) => {
                native(PackedOp::Dot2Add, sum.ty()).unwrap_or_else(|| {
                    let [a, b] =
                        [a, b].map(|halves| self.convert_components(halves, scalar, Scalar::Float));
                    ir.add(self.dot(Scalar::Float, a, b), sum)
                })
            }
            (Math::Dot4AddPacked, &[a, b, sum]) => native(PackedOp::Dot4Add { signed }, sum.ty())
                .unwrap_or_else(|| {
                    ir.add(self.dot(result, self.unpack(a, signed), self.unpack(b, signed)), sum)
                }),
            (Math::Unpack, &[packed]) => {
                let component = self.representation(result);
                native(PackedOp::Unpack { signed }, ir.module.scalar(component).vector(4))
                    .unwrap_or_else(|| ir.resize(self.unpack(packed, signed), component, signed))
            }
            (Math::Pack, &[bytes]) => {
                native(PackedOp::Pack, ir.i32()).unwrap_or_else(|| self.pack(bytes))
            }
            (Math::PackClampSigned | Math::PackClampUnsigned, &[numbers]) => {
                let signed = math == Math::PackClampSigned;
                native(PackedOp::PackClamp { signed }, ir.i32()).unwrap_or_else(|| {
                    let [low, high] =
                        if signed { [-128, 127] } else { [0, 255] }.map(|n| numbers.ty().int(n));
                    self.pack(self.apply(Math::Clamp, Scalar::Int, &[numbers, low, high]))
                })
            }
            (Math::Msad4, &[reference, source, sums]) => {
                self.masked_differences(reference, source, sums)
            }
            _ => return None,
        })
    }

    /// The low and high words of 64-bit integers.
    fn words(&self, x: Value) -> [Value; 2] {
        [x, self.ir.shift_right(x, 32, false)].map(|word| self.ir.resize(word, I32, false))
    }

    fn scan_bits(&self, op: MathOp, x: Value) -> Value {
        let ir = self.ir;
        let scan = |op, x| ir.math_as(op, I32, x);
        if self.target.has_wide_bit_ops {
            return scan(op, x);
        }
        if x.ty().scalar() != Some(I64) {
            return scan(op, ir.resize(x, I32, op == MathOp::FirstBitHighSigned));
        }
        if op == MathOp::FirstBitHighSigned {
            let differences = ir.binary(Opcode::LLVMXor, x, ir.shift_right(x, 63, true));
            return self.scan_bits(MathOp::FirstBitHigh, differences);
        }
        let [low, high] = self.words(x).map(|word| scan(op, word));
        // "None" is all ones: it survives the `or`, and is the greatest unsigned and least signed.
        let raised = || ir.or(high, high.ty().int(32));
        match op {
            MathOp::CountBits => ir.add(low, high),
            MathOp::FirstBitLow => ir.math(MathOp::UMin, &[low, raised()]),
            _ => ir.math(MathOp::SMax, &[low, raised()]),
        }
    }

    fn reverse_bits(&self, x: Value) -> Value {
        let (ir, scalar) = (self.ir, x.ty().scalar().unwrap_or(I32));
        let reverse = |x| ir.math(MathOp::ReverseBits, &[x]);
        match scalar {
            _ if self.target.has_wide_bit_ops || scalar == I32 => reverse(x),
            I64 => {
                let [high, low] = self.words(x).map(|word| ir.resize(reverse(word), I64, false));
                ir.or(ir.shift_left(high, 32), low)
            }
            _ => ir.resize(
                ir.shift_right(reverse(ir.resize(x, I32, false)), 16, false),
                scalar,
                false,
            ),
        }
    }

    /// Adds pairs of words as 64-bit numbers, low word first.
    fn add_with_carries(&self, a: Value, b: Value) -> Value {
        let ir = self.ir;
        let mut sums = ir.parts(ir.add(a, b));
        for low in (0..sums.len() - 1).step_by(2) {
            let has_wrapped =
                ir.compare_ints(IntPredicate::LLVMIntULT, sums[low], ir.part(a, low as u32));
            sums[low + 1] = ir.add(sums[low + 1], ir.resize(has_wrapped, I32, false));
        }
        ir.vector(&sums)
    }

    /// The four bytes of a word, each in a word.
    fn unpack(&self, packed: Value, signed: bool) -> Value {
        let ir = self.ir;
        let counts = ir.vector(&[24, 16, 8, 0].map(|count| ir.int(count)));
        ir.shift_right(ir.binary(Opcode::LLVMShl, ir.splat(packed, 4), counts), 24, signed)
    }

    fn pack(&self, numbers: Value) -> Value {
        let ir = self.ir;
        let bytes = ir.parts(ir.mask(ir.resize(numbers, I32, false), 0xff));
        (1..4).fold(bytes[0], |packed, at| ir.or(packed, ir.shift_left(bytes[at], 8 * at as u32)))
    }

    /// `msad4`: compares the reference's nonzero bytes with each 4-byte window of 8 source bytes.
    fn masked_differences(&self, reference: Value, source: Value, sums: Value) -> Value {
        let ir = self.ir;
        let (low, high) = (ir.part(source, 0), ir.part(source, 1));
        let difference = |at: u32| {
            let window = match at {
                0 => low,
                _ => ir.or(ir.shift_right(low, 8 * at, false), ir.shift_left(high, 32 - 8 * at)),
            };
            let sum = ir.part(sums, at);
            if self.target.has_packed_ops {
                return ir.op(Op::Packed(PackedOp::Msad), ir.i32(), &[reference, window, sum]);
            }
            let wanted = self.unpack(reference, false);
            let distances =
                self.apply(Math::Abs, Scalar::Int, &[ir.sub(wanted, self.unpack(window, false))]);
            let counted = ir.select(ir.is_nonzero(wanted), distances, distances.ty().zero());
            ir.parts(counted).into_iter().fold(sum, |sum, distance| ir.add(sum, distance))
        };
        ir.vector(&(0..4).map(difference).collect::<Values>())
    }
}
