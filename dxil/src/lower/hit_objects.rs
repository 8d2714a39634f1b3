//! Shader execution reordering. A hit object arrives as an `i32`, and gets its real type here.

use hlslc_codegen::view::{self, Kind, Op, RecordId, ResourceOp, StageOp};
use hlslc_frontend::program::{HitObjectOp, RayValue};

use super::{Components, Lowerer, component_type};
use crate::ir::{DxOp, TypeId};

const VOID: TypeId = TypeId::VOID;

impl Lowerer<'_> {
    pub(super) fn hit_object_type(&mut self) -> TypeId {
        self.opaque_type("HitObject")
    }

    /// Finds the values that are hit objects: those that make one, and those that merge them.
    pub(super) fn find_hit_objects(&mut self) {
        use HitObjectOp::*;
        let mut found = if self.has_model(9) { None } else { Some(0) };
        while found.replace(self.hit_objects.len()) != Some(self.hit_objects.len()) {
            for (value, instruction) in self.function.values.iter() {
                let is_object = match &instruction.kind {
                    Kind::Op(Op::Stage(StageOp::HitObject { op, .. }), _) => {
                        matches!(op, MakeNop | MakeMiss | FromRayQuery | SetShaderTableIndex)
                    }
                    Kind::Resource(ResourceOp::TraceRay(_), ..) => {
                        instruction.ty != view::Type::Void
                    }
                    Kind::Phi(incoming) => {
                        incoming.iter().any(|(_, it)| self.hit_objects.contains(it))
                    }
                    Kind::Op(Op::Select, operands) => {
                        operands.iter().any(|it| self.hit_objects.contains(it))
                    }
                    _ => false,
                };
                self.hit_objects.extend(is_object.then_some(value));
            }
        }
    }

    /// The type of each component of a value.
    pub(super) fn lowered_type(&mut self, value: view::Value) -> TypeId {
        if self.hit_objects.contains(&value) {
            self.hit_object_type()
        } else {
            component_type(self.function[value].ty)
        }
    }

    pub(super) fn hit_object_operation(
        &mut self,
        op: HitObjectOp,
        row: u8,
        record: Option<RecordId>,
        operands: &[view::Value],
        ty: view::Type,
    ) -> Components {
        use HitObjectOp::*;
        let (mut x, object, scalar) =
            (self.flattened(operands), self.hit_object_type(), component_type(ty));
        let is_given_object =
            !matches!((op, x.len()), (MakeNop | MakeMiss | FromRayQuery, _) | (Reorder, 2));
        if is_given_object && self.b.ty(x[0]) != object {
            return self.reject("a hit object that is kept in an array with a varying index", ty);
        }
        let value = match (op, record) {
            (FromRayQuery, Some(record)) => {
                self.call_with_record(DxOp::HitFromRayQueryWithAttrs, object, x, record)
            }
            (Invoke, Some(record)) => self.call_with_record(DxOp::HitInvoke, VOID, x, record),
            (_, Some(record)) => self.call_with_record(DxOp::HitAttributes, VOID, x, record),
            (MakeNop, _) => self.b.dx(DxOp::HitMakeNop, VOID, object, &[]),
            (MakeMiss, _) => self.b.dx(DxOp::HitMakeMiss, VOID, object, &x),
            (FromRayQuery, _) => self.b.dx(DxOp::HitFromRayQuery, VOID, object, &x),
            (SetShaderTableIndex, _) => self.b.dx(DxOp::HitSetShaderTableIndex, VOID, object, &x),
            (LoadLocalRootTableConstant, _) => {
                self.b.dx(DxOp::HitLoadLocalRootTableConstant, VOID, scalar, &x)
            }
            (Reorder, _) => {
                match x.len() {
                    1 => x.extend([self.b.undef(TypeId::I32), self.b.i32(0)]),
                    2 => x.insert(0, self.b.dx(DxOp::HitMakeNop, VOID, object, &[])),
                    _ => {}
                }
                self.b.dx(DxOp::MaybeReorderThread, VOID, VOID, &x)
            }
            _ => {
                let read = |component: usize| {
                    let mut arguments = x.clone();
                    arguments.extend((ty.components() > 1).then(|| self.b.i32(component as u32)));
                    if matches!(op, Get(RayValue::ObjectToWorld | RayValue::WorldToObject)) {
                        arguments.push(self.b.i32(row.into()));
                    }
                    self.b.dx(accessor(op), scalar, scalar, &arguments)
                };
                return (0..ty.components()).map(read).collect();
            }
        };
        [value][..ty.components()].into()
    }
}

fn accessor(op: HitObjectOp) -> DxOp {
    use HitObjectOp::*;
    match op {
        IsMiss => DxOp::HitIsMiss,
        IsHit => DxOp::HitIsHit,
        IsNop => DxOp::HitIsNop,
        GetShaderTableIndex => DxOp::HitShaderTableIndex,
        Get(RayValue::Flags) => DxOp::HitRayFlags,
        Get(RayValue::TMin) => DxOp::HitRayTMin,
        Get(RayValue::T) => DxOp::HitRayTCurrent,
        Get(RayValue::WorldRayOrigin) => DxOp::HitWorldRayOrigin,
        Get(RayValue::WorldRayDirection) => DxOp::HitWorldRayDirection,
        Get(RayValue::ObjectRayOrigin) => DxOp::HitObjectRayOrigin,
        Get(RayValue::ObjectRayDirection) => DxOp::HitObjectRayDirection,
        Get(RayValue::ObjectToWorld) => DxOp::HitObjectToWorld,
        Get(RayValue::WorldToObject) => DxOp::HitWorldToObject,
        Get(RayValue::GeometryIndex) => DxOp::HitGeometryIndex,
        Get(RayValue::InstanceIndex) => DxOp::HitInstanceIndex,
        Get(RayValue::InstanceId) => DxOp::HitInstanceID,
        Get(RayValue::PrimitiveIndex) => DxOp::HitPrimitiveIndex,
        Get(RayValue::HitKind) => DxOp::HitHitKind,
        _ => unreachable!("{op:?} reads no state of a hit object"),
    }
}
