//! Evaluates the shader operations that LLVM does not know, once their operands are constants.

use smallvec::SmallVec;

use crate::emit::{Callee, Emitter, Values};
use crate::llvm::Value;
use crate::view::{Conversion, GeometricOp, MathOp, Op};

type Numbers = SmallVec<[f64; 4]>;

/// Says whether it made a constant.
pub fn fold_calls(ir: &Emitter) -> bool {
    let is_candidate = |callee| match callee {
        Callee::Op(Op::Math(_) | Op::Geometric(_)) => callee.llvm_intrinsic().is_none(),
        _ => matches!(callee, Callee::Divide(_) | Callee::NonUniform),
    };
    let mut made_constant = false;
    for call in ir.calls(is_candidate) {
        ir.builder.move_before(call);
        if let Some(result) = fold_call(ir, call, &|operand| Some(operand)) {
            made_constant |= result.is_constant();
            call.replace_uses(result);
            call.erase();
        }
    }
    made_constant
}

/// `known` gives what an operand stands for. Only a division by a safe constant can give an
/// instruction, and only if its dividend is not constant.
pub fn fold_call(
    ir: &Emitter,
    call: Value,
    known: &dyn Fn(Value) -> Option<Value>,
) -> Option<Value> {
    let operands: Values = call.arguments().map(known).collect::<Option<_>>()?;
    let op = match ir.callee(call)? {
        Callee::Divide(op) => return ir.divide_by_constant(op, operands[0], operands[1]),
        _ if !operands.iter().all(|operand| operand.is_constant()) => return None,
        Callee::NonUniform => return Some(operands[0]),
        Callee::Op(op) if !call.ty().is_aggregate() && !operands.is_empty() => op,
        _ => return None,
    };
    let scalar = call.ty().part(0);
    let components = || operands.iter().map(|&operand| ir.parts(operand).into_iter());
    let results: Values = if operands[0].ty().scalar()?.is_float() {
        let floats: Vec<Numbers> = components()
            .map(|parts| parts.map(Value::as_float).collect())
            .collect::<Option<_>>()?;
        let results = of_floats(op, &floats)
            .filter(|results| results.iter().all(|result| result.is_finite()))?;
        let is_float = scalar.scalar()?.is_float();
        results
            .into_iter()
            .map(|result| if is_float { scalar.float(result) } else { scalar.int(result as i64) })
            .collect()
    } else {
        let at =
            |index| operands.iter().map(|operand| ir.part(*operand, index)).collect::<Values>();
        (0..call.ty().len())
            .map(|index| Some(scalar.int(of_integers(op, &at(index))?)))
            .collect::<Option<_>>()?
    };
    Some(ir.vector(&results))
}

fn of_floats(op: Op, operands: &[Numbers]) -> Option<Numbers> {
    let dot = |a: &Numbers, b: &Numbers| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let each = |apply: &dyn Fn(&[f64]) -> f64| {
        let at = |index| operands.iter().map(|operand| operand[index]).collect::<Numbers>();
        (0..operands[0].len()).map(|index| apply(&at(index))).collect()
    };
    let first = &operands[0];
    Some(match op {
        Op::Math(MathOp::Saturate) => each(&|x| x[0].clamp(0.0, 1.0)),
        Op::Math(MathOp::Frac) => each(&|x| x[0] - x[0].floor()),
        Op::Math(MathOp::Rsqrt) => each(&|x| x[0].sqrt().recip()),
        Op::Math(MathOp::IsNan) => each(&|x| x[0].is_nan().into()),
        Op::Math(MathOp::IsInf) => each(&|x| x[0].is_infinite().into()),
        Op::Math(MathOp::Dot) => Numbers::from_slice(&[dot(first, &operands[1])]),
        Op::Convert(Conversion::FloatToSigned | Conversion::FloatToUnsigned) => {
            first.iter().all(|x| (0.0..32768.0).contains(x)).then(|| first.clone())?
        }
        Op::Geometric(GeometricOp::FClamp) => each(&|x| x[0].max(x[1]).min(x[2])),
        Op::Geometric(GeometricOp::Lerp) => each(&|x| x[0] + x[2] * (x[1] - x[0])),
        Op::Geometric(GeometricOp::Step) => each(&|x| (x[1] >= x[0]).into()),
        Op::Geometric(GeometricOp::Length) => Numbers::from_slice(&[dot(first, first).sqrt()]),
        Op::Geometric(GeometricOp::Normalize) => each(&|x| x[0] / dot(first, first).sqrt()),
        _ => return None,
    })
}

fn of_integers(op: Op, operands: &[Value]) -> Option<i64> {
    let signed = |at: usize| operands[at].as_signed();
    let unsigned = |at: usize| operands[at].as_int();
    let position = |bit: Option<u32>| bit.map_or(-1, i64::from);
    Some(match op {
        Op::Math(MathOp::SMin) => signed(0)?.min(signed(1)?),
        Op::Math(MathOp::SMax) => signed(0)?.max(signed(1)?),
        Op::Math(MathOp::UMin) => unsigned(0)?.min(unsigned(1)?) as i64,
        Op::Math(MathOp::UMax) => unsigned(0)?.max(unsigned(1)?) as i64,
        Op::Math(MathOp::CountBits) => unsigned(0)?.count_ones().into(),
        Op::Math(MathOp::FirstBitLow) => {
            position(Some(unsigned(0)?.trailing_zeros()).filter(|&bit| bit < 64))
        }
        Op::Math(MathOp::FirstBitHigh) => position(unsigned(0)?.checked_ilog2()),
        Op::Geometric(GeometricOp::SAbs) => signed(0)?.wrapping_abs(),
        Op::Geometric(GeometricOp::SClamp) => signed(0)?.max(signed(1)?).min(signed(2)?),
        Op::Geometric(GeometricOp::UClamp) => {
            unsigned(0)?.max(unsigned(1)?).min(unsigned(2)?) as i64
        }
        _ => return None,
    })
}
