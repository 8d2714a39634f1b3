//! Ray-tracing pipelines and ray queries.

use hlslc_codegen::view::{self, Handle, Kind, RecordId, StageOp, Value};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{RayQueryMethod, RayValue};
use spirv::{BuiltIn, Capability, Op, StorageClass, Word};

use super::Writer;
use crate::builder::{Words, concat};
use crate::module::{Ty, Val};

const FORCES_TWO_STATE_MICROMAPS: u64 = 0x400;
/// The ray flags that skip triangles or procedural primitives.
const CULLS_PRIMITIVES: u64 = 0x300;

const POINT: Ty = Ty::new(view::Scalar::F32, 3);

impl Writer<'_, '_> {
    fn check_stage(&mut self, what: &str, stages: &[Stage]) {
        if !stages.contains(&self.entry.stage) {
            self.m.error(format!("a {} shader cannot use {what}", self.entry.stage.name()));
        }
    }

    fn check_ray_flags(&mut self, flags: Option<u64>) {
        if flags.is_some_and(|flags| flags & FORCES_TWO_STATE_MICROMAPS != 0) {
            self.m.require(Capability::RayTracingOpacityMicromapEXT);
        }
        if flags.is_some_and(|flags| flags & CULLS_PRIMITIVES != 0) {
            self.m.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    /// A record as the operand of a call. NVIDIA's extension names it by its location.
    fn call_operand(&mut self, record: RecordId) -> Word {
        let variable = self.record(record);
        if self.m.uses_nvidia_rays() { self.m.out.uint(variable.location) } else { variable.id }
    }

    pub(super) fn trace_ray(&mut self, scene: Handle, payload: RecordId, operands: &[Value]) {
        self.check_stage("'TraceRay'", &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
        self.check_ray_flags(self.function.constant(operands[0]).map(|bits| bits[0]));
        let mut words =
            concat(&[self.load_descriptor(scene).1], &self.ids_as(&operands[..5], Ty::UINT));
        words.extend(self.ids(&operands[5..]));
        words.push(self.call_operand(payload));
        self.effect(if self.m.uses_nvidia_rays() { Op::TraceNV } else { Op::TraceRayKHR }, &words);
    }

    pub(super) fn ray_operation(&mut self, op: StageOp, operands: &[Value], ty: Ty) -> Option<Val> {
        let pick =
            |[khronos, nvidia]: [Op; 2]| if self.m.uses_nvidia_rays() { nvidia } else { khronos };
        match op {
            StageOp::Ray { value, row } => return Some(self.ray_value(value, row)),
            StageOp::NewRayQuery { .. } => return Some(self.m.exact_constant(ty, &[0])),
            StageOp::RayQuery { method, row } => return self.ray_query(method, row, operands, ty),
            StageOp::ReportHit(attributes) => {
                self.check_stage("'ReportHit'", &[Stage::Intersection]);
                self.record(attributes);
                let operands = [self.get(operands[0]).id, self.get_as(operands[1], Ty::UINT)];
                return Some(self.op(Op::ReportIntersectionKHR, Ty::BOOL, &operands));
            }
            StageOp::CallShader(data) => {
                let op = pick([Op::ExecuteCallableKHR, Op::ExecuteCallableNV]);
                self.check_stage(
                    "'CallShader'",
                    &[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::Callable],
                );
                let operands = [self.get_as(operands[0], Ty::UINT), self.call_operand(data)];
                self.effect(op, &operands);
            }
            _ => {
                let op = pick(match op {
                    StageOp::IgnoreHit => [Op::IgnoreIntersectionKHR, Op::IgnoreIntersectionNV],
                    _ => [Op::TerminateRayKHR, Op::TerminateRayNV],
                });
                self.check_stage("'IgnoreHit' or 'AcceptHitAndEndSearch'", &[Stage::AnyHit]);
                self.effect(op, &[]);
                self.has_ended_block = !self.m.uses_nvidia_rays();
            }
        }
        None
    }

    fn ray_value(&mut self, value: RayValue, row: u8) -> Val {
        use {RayValue::*, Stage::*};
        const ANY: &[Stage] = &[Intersection, AnyHit, ClosestHit, Miss, RayGeneration, Callable];
        let (on_ray, in_instance, at_hit) = (&ANY[..4], &ANY[..3], &ANY[1..3]);
        let transform = Ty::FLOAT.matrix(4, 3);
        let (built_in, ty, stages) = match value {
            DispatchRaysIndex => (BuiltIn::LaunchIdKHR, Ty::UINT.times(3), ANY),
            DispatchRaysDimensions => (BuiltIn::LaunchSizeKHR, Ty::UINT.times(3), ANY),
            WorldRayOrigin => (BuiltIn::WorldRayOriginKHR, POINT, on_ray),
            WorldRayDirection => (BuiltIn::WorldRayDirectionKHR, POINT, on_ray),
            TMin => (BuiltIn::RayTminKHR, Ty::FLOAT, on_ray),
            T => (BuiltIn::RayTmaxKHR, Ty::FLOAT, on_ray),
            Flags => (BuiltIn::IncomingRayFlagsKHR, Ty::UINT, on_ray),
            ObjectRayOrigin => (BuiltIn::ObjectRayOriginKHR, POINT, in_instance),
            ObjectRayDirection => (BuiltIn::ObjectRayDirectionKHR, POINT, in_instance),
            ObjectToWorld => (BuiltIn::ObjectToWorldKHR, transform, in_instance),
            WorldToObject => (BuiltIn::WorldToObjectKHR, transform, in_instance),
            PrimitiveIndex => (BuiltIn::PrimitiveId, Ty::UINT, in_instance),
            InstanceId => (BuiltIn::InstanceCustomIndexKHR, Ty::UINT, in_instance),
            InstanceIndex => (BuiltIn::InstanceId, Ty::UINT, in_instance),
            GeometryIndex => (BuiltIn::RayGeometryIndexKHR, Ty::UINT, in_instance),
            HitKind => (BuiltIn::HitKindKHR, Ty::UINT, at_hit),
            _ => unreachable!("only a ray query has {value:?}"),
        };
        self.check_stage(&format!("the ray value {value:?}"), stages);
        if value == GeometryIndex {
            self.m.require(Capability::RayTracingKHR);
        }
        let variable = self.declare_built_in(built_in, StorageClass::Input, ty, &[]);
        // A reported hit changes it, so this is not a pure load.
        if value == T && self.entry.stage == Intersection {
            return self.load_volatile(variable.id, ty);
        }
        let loaded = self.pure(Op::Load, ty, &[variable.id]);
        if ty == transform { self.extract(loaded, row.into()) } else { loaded }
    }

    /// The variable of the one query that a value stands for, and the flags of its type.
    fn query_variable(&mut self, query: Value) -> (Word, u32) {
        let (mut sources, mut found) = (vec![query], Vec::new());
        let mut next = 0;
        while let Some(&value) = sources.get(next) {
            next += 1;
            match &self.function[value].kind {
                Kind::Phi(incoming) => {
                    let unseen: Vec<_> =
                        incoming.iter().map(|it| it.1).filter(|it| !sources.contains(it)).collect();
                    sources.extend(unseen);
                }
                Kind::Op(view::Op::Stage(StageOp::NewRayQuery { flags, .. }), _) => {
                    found.push(Some((value, *flags)))
                }
                Kind::Undefined => {}
                _ => found.push(None),
            }
        }
        found.dedup();
        let [Some((origin, flags))] = found[..] else {
            self.m.error("which 'RayQuery' this is must be known when compiling");
            return (0, 0);
        };
        self.m.require(Capability::RayQueryKHR);
        let variable = self.queries.get(&origin).copied().unwrap_or_else(|| {
            let ty = self.m.out.ty(Op::TypeRayQueryKHR, &[]);
            self.declare("", StorageClass::Function, ty, None)
        });
        self.queries.insert(origin, variable);
        (variable, flags)
    }

    pub(super) fn trace_ray_inline(&mut self, scene: Handle, operands: &[Value]) {
        let (query, type_flags) = self.query_variable(operands[0]);
        let constant = self.function.constant(operands[1]).map(|bits| bits[0] as u32);
        let known_flags = type_flags | constant.unwrap_or(0);
        self.check_ray_flags(Some(known_flags.into()));
        let mut flags = self.m.out.uint(known_flags);
        if constant.is_none() {
            let given = self.get_as(operands[1], Ty::UINT);
            flags = if type_flags == 0 {
                given
            } else {
                self.op(Op::BitwiseOr, Ty::UINT, &[given, flags]).id
            };
        }
        let words =
            concat(&[query, self.load_descriptor(scene).1, flags], &self.ids(&operands[2..]));
        self.effect(Op::RayQueryInitializeKHR, &words);
    }

    fn ray_query(
        &mut self,
        method: RayQueryMethod,
        row: u8,
        operands: &[Value],
        ty: Ty,
    ) -> Option<Val> {
        use RayQueryMethod::*;
        let query = self.query_variable(operands[0]).0;
        let op = match method {
            Proceed => return Some(self.op(Op::RayQueryProceedKHR, Ty::BOOL, &[query])),
            Ray(value) | Candidate(value) | Committed(value) => {
                let which = (method != Ray(value))
                    .then(|| self.m.out.uint((method == Committed(value)).into()));
                return Some(self.query_value(value, row, concat(&[query], which.as_slice()), ty));
            }
            Abort => Op::RayQueryTerminateKHR,
            CommitNonOpaqueTriangleHit => Op::RayQueryConfirmIntersectionKHR,
            CommitProceduralPrimitiveHit => Op::RayQueryGenerateIntersectionKHR,
            TraceRayInline => unreachable!("it takes a resource"),
        };
        let words = concat(&[query], &self.ids(&operands[1..]));
        self.effect(op, &words);
        None
    }

    fn query_value(&mut self, value: RayValue, row: u8, operands: Words, ty: Ty) -> Val {
        use RayValue::*;
        let op = match value {
            Flags => Op::RayQueryGetRayFlagsKHR,
            TMin => Op::RayQueryGetRayTMinKHR,
            WorldRayOrigin => Op::RayQueryGetWorldRayOriginKHR,
            WorldRayDirection => Op::RayQueryGetWorldRayDirectionKHR,
            Status => Op::RayQueryGetIntersectionTypeKHR,
            T => Op::RayQueryGetIntersectionTKHR,
            ObjectRayOrigin => Op::RayQueryGetIntersectionObjectRayOriginKHR,
            ObjectRayDirection => Op::RayQueryGetIntersectionObjectRayDirectionKHR,
            ObjectToWorld => Op::RayQueryGetIntersectionObjectToWorldKHR,
            WorldToObject => Op::RayQueryGetIntersectionWorldToObjectKHR,
            PrimitiveIndex => Op::RayQueryGetIntersectionPrimitiveIndexKHR,
            InstanceId => Op::RayQueryGetIntersectionInstanceCustomIndexKHR,
            InstanceIndex => Op::RayQueryGetIntersectionInstanceIdKHR,
            GeometryIndex => Op::RayQueryGetIntersectionGeometryIndexKHR,
            InstanceContribution => {
                Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
            }
            TriangleBarycentrics => Op::RayQueryGetIntersectionBarycentricsKHR,
            TriangleFrontFace => Op::RayQueryGetIntersectionFrontFaceKHR,
            ProceduralPrimitiveNonOpaque => {
                let opaque =
                    self.op(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, ty, &operands[..1]);
                return self.op(Op::LogicalNot, ty, &[opaque.id]);
            }
            DispatchRaysIndex | DispatchRaysDimensions | HitKind => {
                unreachable!("a query has no {value:?}")
            }
        };
        if matches!(value, ObjectToWorld | WorldToObject) {
            let transform = self.op(op, Ty::FLOAT.matrix(4, 3), &operands);
            return self.extract(transform, row.into());
        }
        self.op(op, ty, &operands)
    }
}
