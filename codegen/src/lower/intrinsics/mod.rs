//! Built-in functions and methods. What the target has no instruction for is expanded here.

mod atomics;
mod bits;
mod linear;
mod math;
mod nodes;
mod rays;
mod resources;
mod tessellation;
mod textures;
mod vulkan;
mod waves;

pub use resources::Resource;
pub use textures::Texel;

use hlslc_frontend::program::{Expr, ExprId, Intrinsic, Method, Scalar};

use super::Lowerer;
use super::memory::Storage;
use super::places::Place;
use super::types::Numeric;
use crate::emit::{Callee, Values};
use crate::llvm::Value;
use crate::view::{
    Barrier, Derivative, GeometricOp, MathOp, NodeOp, Op, RecordId, RecordKind, ResourceOp,
    StageOp, SystemOp,
};

impl Lowerer<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let ir = self.ir;
        let op = match intrinsic {
            Intrinsic::Math(math) => return self.math(math, arguments, call),
            Intrinsic::Wave(wave) => return self.wave(wave, arguments, call),
            Intrinsic::Method(Method::RayQuery(method)) => {
                return self.ray_query(method, arguments, call);
            }
            Intrinsic::Method(Method::Node(method)) => {
                return self.node_method(method, arguments, call);
            }
            Intrinsic::HitObject(op) => return self.hit_object(op, arguments, call),
            Intrinsic::RemainingRecursionLevels => {
                Op::Stage(StageOp::Node(NodeOp::RemainingRecursionLevels))
            }
            Intrinsic::Method(method) => return self.method(method, arguments, call),
            Intrinsic::Atomic(atomic) => {
                let target = self.place(arguments[0]);
                return self.atomic(atomic, &target, &arguments[1..], call);
            }
            Intrinsic::Select => {
                let operands = self.operands(arguments, call);
                return self.select(operands[0], operands[1], operands[2]);
            }
            Intrinsic::Derivative(derivative) => {
                let operands = self.operands(arguments, call);
                return ir.map_rows(&operands, |row| {
                    ir.op(Op::Derivative(derivative), row[0].ty(), row)
                });
            }
            Intrinsic::Fwidth => {
                let operands = self.operands(arguments, call);
                return ir.map_rows(&operands, |row| self.fwidth(row[0]));
            }
            Intrinsic::Evaluate(how) => {
                let operands = self.operands(arguments, call);
                return ir.map_rows(&operands[..1], |row| {
                    let arguments: Values = row.iter().chain(&operands[1..]).copied().collect();
                    ir.call(Callee::Evaluate(how), row[0].ty(), &arguments)
                });
            }
            Intrinsic::NonUniformResourceIndex => {
                let operands = self.operands(arguments, call);
                return ir.map_rows(&operands, |row| ir.call(Callee::NonUniform, row[0].ty(), row));
            }
            Intrinsic::WorkGroupSize => {
                let global = self.group_size.expect("the source has spelled its name");
                return ir.builder.load(global.stored_type(), global);
            }
            Intrinsic::Clip => {
                let operands = self.operands(arguments, call);
                let is_negative = ir.map_rows(&operands, |row| ir.is_negative(row[0]));
                return ir.perform(
                    Callee::Op(Op::Discard),
                    &[self.any_or_all(GeometricOp::Any, is_negative)],
                );
            }
            Intrinsic::BarrierWithFlags => return self.barrier_with_flags(arguments, call),
            Intrinsic::Printf => return self.printf(arguments, call),
            Intrinsic::Inline(id) => return self.inline_spirv(id, arguments, call),
            Intrinsic::TraceRay | Intrinsic::ReportHit | Intrinsic::CallShader => {
                return self.invoke_shader(intrinsic, arguments, call);
            }
            Intrinsic::IgnoreHit => return self.end_shader(StageOp::IgnoreHit, call),
            Intrinsic::AcceptHitAndEndSearch => {
                return self.end_shader(StageOp::AcceptHitAndEndSearch, call);
            }
            Intrinsic::RayValue(value) => return self.ray_value(value, call),
            Intrinsic::DispatchMesh => return self.dispatch_mesh(arguments, call),
            Intrinsic::ProcessTessFactors(domain, reduction) => {
                return self.process_tess_factors(domain, reduction, arguments, call);
            }
            Intrinsic::SetMeshOutputCounts => Op::Stage(StageOp::SetMeshOutputCounts),
            Intrinsic::Barrier(barrier) => Op::Barrier(barrier),
            Intrinsic::DebugBreak => Op::DebugBreak,
            Intrinsic::CheckAccessFullyMapped => Op::IsFullyMapped,
            Intrinsic::IsHelperLane => Op::System(SystemOp::IsHelperLane),
            Intrinsic::GetRenderTargetSampleCount => Op::System(SystemOp::RenderTargetSampleCount),
            Intrinsic::GetRenderTargetSamplePosition => Op::RenderTargetSamplePosition,
            Intrinsic::ReadClock => Op::ReadClock,
            other => return self.unsupported(&format!("the built-in function {other:?}"), call.ty),
        };
        let operands = self.operands(arguments, call);
        ir.op(op, self.result_type(call.ty), &operands)
    }

    /// Evaluates arguments in order, and makes their call the thing being lowered again.
    fn operands(&mut self, arguments: &[ExprId], call: &Expr) -> Values {
        let operands = arguments.iter().map(|&argument| self.value(argument)).collect();
        self.ir.set_span(call.span);
        operands
    }

    fn numeric_at(&self, expr: ExprId) -> Numeric {
        self.numeric(self.type_of(expr)).unwrap_or(Numeric::vector(Scalar::Uint, 1))
    }

    /// Writes an `out` argument, which may be of another type than the result.
    fn output(&mut self, target: &Place, value: Value, numeric: Numeric) {
        let value = self.unflatten(value, numeric, target.ty);
        self.store(target, value);
    }

    fn output_to(&mut self, argument: ExprId, value: Value, numeric: Numeric) {
        let target = self.place(argument);
        self.output(&target, value, numeric);
    }

    fn fwidth(&self, value: Value) -> Value {
        let ir = self.ir;
        if self.target.has_geometric_ops {
            return ir.geometric(GeometricOp::Fwidth, value.ty(), &[value]);
        }
        let width =
            |along| ir.math(MathOp::FAbs, &[ir.op(Op::Derivative(along), value.ty(), &[value])]);
        ir.add(width(Derivative::CoarseX), width(Derivative::CoarseY))
    }

    fn barrier_with_flags(&mut self, arguments: &[ExprId], call: &Expr) -> Value {
        let operands = self.operands(arguments, call);
        let flags = |value: Value| value.as_int().map(|flags| flags as u32);
        match (flags(operands[0]), flags(operands[1])) {
            (_, Some(semantics)) if self.is_node_object(self.type_of(arguments[0])) => {
                self.node_op(NodeOp::Barrier(semantics), &operands[..1], call.ty)
            }
            (Some(memory), Some(semantics)) => {
                self.ir.perform(Callee::Op(Op::BarrierWithFlags { memory, semantics }), &[])
            }
            (None, Some(semantics)) if operands[0].ty() == self.handle_type() => self.ir.perform(
                Callee::Resource(ResourceOp::Barrier(semantics)),
                &self.ir.parts(operands[0]),
            ),
            _ => self.unsupported("a barrier whose flags are not constant", call.ty),
        }
    }

    fn dispatch_mesh(&mut self, arguments: &[ExprId], call: &Expr) -> Value {
        let (groups, payload) = (self.operands(&arguments[..3], call), self.place(arguments[3]));
        let is_shared = |&id: &RecordId| self.records.list[id].kind == RecordKind::SharedPayload;
        self.ir.set_span(call.span);
        let record = self.as_record(&payload).filter(is_shared).unwrap_or_else(|| {
            if payload.memory().is_some_and(|memory| memory.storage != Storage::Private) {
                // The call implies a barrier, which the copy must come after.
                let barrier = Barrier { group_memory: true, device_memory: false, sync: true };
                self.ir.perform(Callee::Op(Op::Barrier(barrier)), &[]);
            }
            self.argument_record(&payload).0
        });
        self.ir.perform(Callee::Op(Op::Stage(StageOp::DispatchMesh(record))), &groups)
    }

    fn printf(&mut self, arguments: &[ExprId], call: &Expr) -> Value {
        let operands = self.operands(&arguments[1..], call);
        if operands.iter().any(|operand| operand.ty().is_aggregate()) {
            return self.unsupported("printing anything but scalars and vectors", call.ty);
        }
        self.ir.perform(Callee::Op(Op::Printf(arguments[0])), &operands)
    }
}
