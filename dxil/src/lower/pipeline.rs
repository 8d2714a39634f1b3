//! Operations that drive the pipeline: streams, meshes, rays and ray queries.

use hlslc_codegen::view::{self, StageOp};
use hlslc_frontend::layout::MAX_MESH_PAYLOAD;
use hlslc_frontend::program::{RayQueryMethod, RayValue};

use super::{Components, Lowerer, component_type};
use crate::ir::{DxOp, TypeId, Value};

const VOID: TypeId = TypeId::VOID;

impl Lowerer<'_> {
    pub(super) fn pipeline_operation(
        &mut self,
        op: StageOp,
        operands: &[view::Value],
        ty: view::Type,
    ) -> Components {
        let mut x = self.flattened(operands);
        let result = component_type(ty);
        let value = match op {
            StageOp::EmitVertex(stream) | StageOp::EndPrimitive(stream) => {
                let is_vertex = matches!(op, StageOp::EmitVertex(_));
                let stream = self.b.i8(stream);
                self.b.dx(
                    if is_vertex { DxOp::EmitStream } else { DxOp::CutStream },
                    VOID,
                    VOID,
                    &[stream],
                )
            }
            StageOp::SetMeshOutputCounts => self.b.dx(DxOp::SetMeshOutputCounts, VOID, VOID, &x),
            StageOp::StoreIndices => {
                x.resize(4, self.b.i32(0));
                self.b.dx(DxOp::EmitIndices, VOID, VOID, &x)
            }
            StageOp::DispatchMesh(record) => {
                let layout = self.source.input.optimized.records[record].layout;
                let size = self.source.layout.types[layout].size;
                if size > MAX_MESH_PAYLOAD {
                    self.error(format!(
                        "the payload takes {size} bytes; the limit is {MAX_MESH_PAYLOAD}"
                    ));
                }
                self.call_with_record(DxOp::DispatchMesh, VOID, x, record)
            }
            StageOp::ReportHit(record) => self.call_with_record(DxOp::ReportHit, result, x, record),
            StageOp::CallShader(record) => self.call_with_record(DxOp::CallShader, VOID, x, record),
            StageOp::IgnoreHit => self.b.dx(DxOp::IgnoreHit, VOID, VOID, &[]),
            StageOp::AcceptHitAndEndSearch => {
                self.b.dx(DxOp::AcceptHitAndEndSearch, VOID, VOID, &[])
            }
            StageOp::Ray { value, row } => {
                return self.ray_value(of_stage(value), value, row, &x, ty);
            }
            StageOp::NewRayQuery { flags, query_flags: 0 } => {
                let flags = self.b.i32(flags);
                self.b.dx(DxOp::AllocateRayQuery, VOID, result, &[flags])
            }
            StageOp::NewRayQuery { flags, query_flags } => {
                let flags = [flags, query_flags].map(|flags| self.b.i32(flags));
                self.b.dx(DxOp::AllocateRayQuery2, VOID, result, &flags)
            }
            StageOp::RayQuery { method, row } => {
                use RayQueryMethod::*;
                let op = match method {
                    Ray(value) | Candidate(value) | Committed(value) => {
                        let op = of_query(value, matches!(method, Committed(_)));
                        return self.ray_value(op, value, row, &x, ty);
                    }
                    TraceRayInline => DxOp::QueryTraceRayInline,
                    Proceed => DxOp::QueryProceed,
                    Abort => DxOp::QueryAbort,
                    CommitNonOpaqueTriangleHit => DxOp::CommitNonOpaqueTriangleHit,
                    CommitProceduralPrimitiveHit => DxOp::CommitProceduralHit,
                };
                self.b.dx(op, result, result, &x)
            }
            StageOp::Node(op) => return self.node_operation(op, operands, ty),
            StageOp::HitObject { op, row, record } => {
                return self.hit_object_operation(op, row, record, operands, ty);
            }
            StageOp::CallImport { function, first } => {
                self.call_import(function, first);
                return Components::new();
            }
        };
        [value][..ty.components()].into()
    }

    /// Reads each component of a value with a call of its own, after the query if there is one.
    fn ray_value(
        &mut self,
        op: Option<DxOp>,
        value: RayValue,
        row: u8,
        query: &[Value],
        ty: view::Type,
    ) -> Components {
        let Some(op) = op else { return self.reject(&format!("{value:?} here"), ty) };
        let scalar = component_type(ty);
        let read = |component: usize| {
            let mut arguments = query.to_vec();
            if matches!(value, RayValue::ObjectToWorld | RayValue::WorldToObject) {
                // DXIL's transforms are 3x4, and this is a row of the transpose.
                arguments.extend([self.b.i32(component as u32), self.b.i8(row)]);
            } else if ty.components() > 1 {
                arguments.push(self.b.i8(component as u8));
            }
            self.b.dx(op, scalar, scalar, &arguments)
        };
        (0..ty.components()).map(read).collect()
    }
}

fn of_stage(value: RayValue) -> Option<DxOp> {
    use RayValue::*;
    Some(match value {
        DispatchRaysIndex => DxOp::DispatchRaysIndex,
        DispatchRaysDimensions => DxOp::DispatchRaysDimensions,
        WorldRayOrigin => DxOp::WorldRayOrigin,
        WorldRayDirection => DxOp::WorldRayDirection,
        ObjectRayOrigin => DxOp::ObjectRayOrigin,
        ObjectRayDirection => DxOp::ObjectRayDirection,
        ObjectToWorld => DxOp::ObjectToWorld,
        WorldToObject => DxOp::WorldToObject,
        TMin => DxOp::RayTMin,
        T => DxOp::RayTCurrent,
        Flags => DxOp::RayFlags,
        PrimitiveIndex => DxOp::PrimitiveIndex,
        InstanceId => DxOp::InstanceID,
        InstanceIndex => DxOp::InstanceIndex,
        GeometryIndex => DxOp::GeometryIndex,
        HitKind => DxOp::HitKind,
        _ => return None,
    })
}

fn of_query(value: RayValue, committed: bool) -> Option<DxOp> {
    use DxOp::*;
    let pair = match value {
        RayValue::Flags => [QueryRayFlags; 2],
        RayValue::TMin => [QueryRayTMin; 2],
        RayValue::WorldRayOrigin => [QueryWorldRayOrigin; 2],
        RayValue::WorldRayDirection => [QueryWorldRayDirection; 2],
        RayValue::ProceduralPrimitiveNonOpaque => [CandidateProceduralNonOpaque; 2],
        RayValue::Status => [CandidateType, CommittedStatus],
        RayValue::T => [CandidateTriangleRayT, CommittedRayT],
        RayValue::ObjectRayOrigin => [CandidateObjectRayOrigin, CommittedObjectRayOrigin],
        RayValue::ObjectRayDirection => [CandidateObjectRayDirection, CommittedObjectRayDirection],
        RayValue::ObjectToWorld => [CandidateObjectToWorld, CommittedObjectToWorld],
        RayValue::WorldToObject => [CandidateWorldToObject, CommittedWorldToObject],
        RayValue::PrimitiveIndex => [CandidatePrimitiveIndex, CommittedPrimitiveIndex],
        RayValue::InstanceId => [CandidateInstanceID, CommittedInstanceID],
        RayValue::InstanceIndex => [CandidateInstanceIndex, CommittedInstanceIndex],
        RayValue::GeometryIndex => [CandidateGeometryIndex, CommittedGeometryIndex],
        RayValue::InstanceContribution => {
            [CandidateInstanceContribution, CommittedInstanceContribution]
        }
        RayValue::TriangleBarycentrics => {
            [CandidateTriangleBarycentrics, CommittedTriangleBarycentrics]
        }
        RayValue::TriangleFrontFace => [CandidateTriangleFrontFace, CommittedTriangleFrontFace],
        _ => return None,
    };
    Some(pair[usize::from(committed)])
}
