//! Ray tracing: the ray stages' functions, and ray queries.

use hlslc_frontend::program::{
    Expr, ExprId, HitObjectOp, Intrinsic, Object, RayQueryMethod, RayValue, Scalar, Type, TypeId,
};

use crate::emit::{Callee, Values};
use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::lower::places::Place;
use crate::lower::types::Numeric;
use crate::view::{Op, ResourceOp, StageOp};

impl Lowerer<'_> {
    /// `TraceRay`, `ReportHit` or `CallShader`, whose last argument goes to another shader.
    pub(super) fn invoke_shader(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let (ir, (&shared, arguments)) =
            (self.ir, arguments.split_last().expect("it has a payload"));
        let operands = self.ray_operands(arguments, call);
        let shared = self.place(shared);
        ir.set_span(call.span);
        let (id, record) = self.argument_record(&shared);
        let callee = match intrinsic {
            Intrinsic::ReportHit => {
                return ir.op(Op::Stage(StageOp::ReportHit(id)), ir.bool(), &operands);
            }
            Intrinsic::CallShader => Callee::Op(Op::Stage(StageOp::CallShader(id))),
            _ => Callee::Resource(ResourceOp::TraceRay(id)),
        };
        ir.perform(callee, &operands);
        self.copy(&shared, &record);
        ir.nothing()
    }

    pub(super) fn hit_object(
        &mut self,
        op: HitObjectOp,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        use HitObjectOp::*;
        let ir = self.ir;
        match (op, arguments) {
            (SetShaderTableIndex, &[object, index]) => {
                let (object, index) = (self.place(object), self.value(index));
                let op = Op::Stage(StageOp::HitObject { op, row: 0, record: None });
                let changed = ir.op(op, ir.i32(), &[self.load(&object), index]);
                self.store(&object, changed);
                ir.nothing()
            }
            (TraceRay | Invoke | GetAttributes | FromRayQuery, [plain @ .., shared])
                if !plain.is_empty() =>
            {
                let (operands, shared) = (self.ray_operands(plain, call), self.place(*shared));
                ir.set_span(call.span);
                let (id, record) = self.argument_record(&shared);
                let callee = match op {
                    TraceRay => Callee::Resource(ResourceOp::TraceRay(id)),
                    _ => Callee::Op(Op::Stage(StageOp::HitObject { op, row: 0, record: Some(id) })),
                };
                let result = ir.call(callee, self.result_type(call.ty), &operands);
                if op != FromRayQuery {
                    self.copy(&shared, &record);
                }
                result
            }
            _ => {
                let operands = self.ray_operands(arguments, call);
                self.read_by_rows(
                    |row| StageOp::HitObject { op, row, record: None },
                    &operands,
                    call.ty,
                )
            }
        }
    }

    /// With a handle as its two parts, and a `RayDesc` as its four.
    fn ray_operands(&mut self, arguments: &[ExprId], call: &Expr) -> Values {
        let operands = self.operands(arguments, call);
        let spread = |operand: Value| match operand.ty().is_aggregate() {
            true => self.ir.parts(operand),
            false => Values::from_slice(&[operand]),
        };
        operands.into_iter().flat_map(spread).collect()
    }

    /// `IgnoreHit` or `AcceptHitAndEndSearch`.
    pub(super) fn end_shader(&mut self, op: StageOp, call: &Expr) -> Value {
        let ir = self.ir;
        ir.set_span(call.span);
        ir.perform(Callee::Op(Op::Stage(op)), &[]);
        ir.builder.unreachable();
        ir.enter(ir.new_block(c"unreached"));
        ir.nothing()
    }

    pub(super) fn ray_value(&mut self, value: RayValue, call: &Expr) -> Value {
        self.ir.set_span(call.span);
        self.read_by_rows(|row| StageOp::Ray { value, row }, &[], call.ty)
    }

    /// Reads a transform as the rows of its 4x3 form, and anything else at once.
    fn read_by_rows(
        &mut self,
        op: impl Fn(u8) -> StageOp,
        operands: &[Value],
        ty: TypeId,
    ) -> Value {
        let ir = self.ir;
        let Some(rows) = self.numeric(ty).and_then(|numeric| numeric.rows) else {
            return ir.op(Op::Stage(op(0)), self.result_type(ty), operands);
        };
        let row_type = self.numeric_type(Numeric::vector(Scalar::Float, 3));
        let matrix =
            ir.matrix(&[0, 1, 2, 3].map(|row| ir.op(Op::Stage(op(row)), row_type, operands)));
        if rows == 4 { matrix } else { self.transpose(matrix) }
    }

    pub(super) fn ray_query(
        &mut self,
        method: RayQueryMethod,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let mut operands = self.ray_operands(arguments, call);
        if method != RayQueryMethod::TraceRayInline {
            return self.read_by_rows(|row| StageOp::RayQuery { method, row }, &operands, call.ty);
        }
        // The scene's handle goes in front of the query.
        operands[..3].rotate_left(1);
        self.ir.perform(Callee::Resource(ResourceOp::TraceRayInline), &operands)
    }

    /// The initial value of a ray query or a hit object.
    pub(in crate::lower) fn new_ray_query(&self, ty: TypeId) -> Option<Value> {
        let op = match self.program.types[ty] {
            Type::Object(Object::RayQuery { flags, query_flags }) => {
                StageOp::NewRayQuery { flags, query_flags }
            }
            Type::Object(Object::HitObject) => {
                StageOp::HitObject { op: HitObjectOp::MakeNop, row: 0, record: None }
            }
            _ => return None,
        };
        Some(self.ir.op(Op::Stage(op), self.ir.i32(), &[]))
    }

    pub(in crate::lower) fn holds_ray_query(&self, ty: TypeId) -> bool {
        let ty = self.program.types.innermost(ty);
        matches!(self.program.types[ty], Type::Object(Object::RayQuery { .. } | Object::HitObject))
            || self.fields(ty).iter().any(|field| self.holds_ray_query(field.ty))
    }

    /// Gives each ray query in a variable that has no initialiser its own state.
    pub(in crate::lower) fn allocate_ray_queries(&mut self, variable: &Place) {
        if let Some(query) = self.new_ray_query(variable.ty) {
            self.store(variable, query);
        } else if self.holds_ray_query(variable.ty) && self.fits_in_a_value(variable.ty) {
            for index in 0..self.part_count(variable.ty) {
                let part = self.part(variable, index);
                self.allocate_ray_queries(&part);
            }
        }
    }
}
