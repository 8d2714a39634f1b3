//! The rules of built-in functions that a signature cannot express.

use super::places::Root;
use super::*;

impl Sema<'_> {
    pub(super) fn check_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[ExprId],
        result: TypeId,
        span: Span,
    ) -> Checked<()> {
        match intrinsic {
            Intrinsic::Method(Method::RayQuery(RayQueryMethod::TraceRayInline))
                if self.forces_micromaps_unprepared(operands) =>
            {
                return self.fail(span, "RAY_FLAG_FORCE_OMM_2_STATE needs a query with RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS");
            }
            Intrinsic::TraceRay
            | Intrinsic::HitObject(HitObjectOp::TraceRay | HitObjectOp::Invoke) => {
                self.check_ray_argument(operands, "payload")?
            }
            Intrinsic::Evaluate(Evaluation::AtVertex) => self.require_flat(operands[0])?,
            Intrinsic::CallShader => self.check_ray_argument(operands, "parameter")?,
            Intrinsic::ReportHit
            | Intrinsic::HitObject(HitObjectOp::GetAttributes | HitObjectOp::FromRayQuery)
                if operands.len() > 1 =>
            {
                self.check_ray_argument(operands, "hit attributes")?
            }
            Intrinsic::Method(Method::GatherRaw)
                if !matches!(
                    self.program.types.scalar(result),
                    Some(Scalar::Uint16 | Scalar::Uint | Scalar::Uint64)
                ) =>
            {
                return self.fail(
                    span,
                    "GatherRaw needs a texture of 16-, 32- or 64-bit unsigned integers",
                );
            }
            Intrinsic::Method(Method::Node(NodeMethod::FinishedCrossGroupSharing)) => {
                let record = self
                    .as_node(self.type_of(operands[0]))
                    .and_then(|it| self.as_struct(it.record?));
                if !record.is_some_and(|id| self.structs[id.index()].tracks_sharing) {
                    return self.fail(span, "FinishedCrossGroupSharing needs [NodeTrackRWInputSharing] on the record's struct");
                }
            }
            Intrinsic::Method(Method::RayQuery(_))
            | Intrinsic::HitObject(HitObjectOp::SetShaderTableIndex) => {
                if let Some(root) = self.root_of(operands[0]) {
                    self.mark_written(self.cx.function, root);
                }
            }
            Intrinsic::Atomic(_) => {
                let is_private = match self.root_of(operands[0]) {
                    Some(Root::Global(id)) => {
                        self.program.globals[id].storage != Storage::GroupShared
                    }
                    Some(Root::Local(id)) => !self.cx.function.is_some_and(|it| {
                        self.program.functions[it]
                            .parameters
                            .iter()
                            .any(|it| it.local == id && it.direction != Direction::In)
                    }),
                    _ => false,
                };
                if is_private {
                    return self.fail(
                        self.span_of(operands[0]),
                        "an atomic operation needs groupshared memory or a writable resource",
                    );
                }
            }
            Intrinsic::GetRenderTargetSampleCount | Intrinsic::GetRenderTargetSamplePosition
                if self.is_vulkan() =>
            {
                return self.fail(span, "Vulkan cannot tell a render target's samples");
            }
            Intrinsic::Math(Math::AddUint64) if !matches!(self.component_count(result), 2 | 4) => {
                return self.fail(span, "AddUint64 takes uint2 or uint4");
            }
            Intrinsic::Method(Method::Load) => self.require_plain_data(result, span)?,
            Intrinsic::Method(Method::Store) => {
                self.require_plain_data(self.type_of(operands[2]), span)?
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn require_plain_data(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        self.require_complete(ty, span, "the value")?;
        if self.contains_object(ty) || matches!(self.program.types[ty], Type::Array(_, None)) {
            return self.fail(
                span,
                format!("'{}' is not plain data, so a buffer cannot hold it", self.spell(ty)),
            );
        }
        Ok(())
    }

    fn forces_micromaps_unprepared(&self, operands: &[ExprId]) -> bool {
        const FORCE_OMM_2_STATE: i64 = 0x400;
        matches!(
            self.as_object(self.type_of(operands[0])),
            Some(Object::RayQuery { query_flags: 0, .. })
        ) && self.integer_value(operands[2]).is_some_and(|flags| flags & FORCE_OMM_2_STATE != 0)
    }

    /// Checks the last operand. A variable of the wrong type is reported where it is declared.
    fn check_ray_argument(&mut self, operands: &[ExprId], role: &str) -> Checked<()> {
        let data = operands[operands.len() - 1];
        let span = match self.program.exprs[data].kind {
            ExprKind::Local(id) if role == "payload" => self.program.locals[id].span,
            _ => self.span_of(data),
        };
        self.check_ray_data(self.type_of(data), span, role)
    }
}
