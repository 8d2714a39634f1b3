//! The structs that shaders share in place: payloads, hit attributes and callable data.

use hlslc_codegen::view::{self, Kind, Offset, RecordId, RecordKind, ResourceOp, StageOp};
use hlslc_frontend::options::Stage;
use spirv::{Decoration, Scope, StorageClass, Word};

use super::Writer;
use super::memory::Pointer;
use crate::module::Ty;

#[derive(Clone, Copy)]
pub(super) struct RecordVariable {
    pub id: Word,
    class: StorageClass,
    /// Its number among those of its storage class.
    pub location: u32,
}

impl Writer<'_, '_> {
    /// Finds the storage class of each record that is an operation's argument.
    pub(super) fn classify_arguments(&mut self) {
        for (_, instruction) in self.function.instructions() {
            self.argument_classes.extend(match instruction.kind {
                Kind::Resource(ResourceOp::TraceRay(record), ..) => {
                    Some((record, StorageClass::RayPayloadKHR))
                }
                Kind::Op(view::Op::Stage(op), _) => match op {
                    StageOp::CallShader(record) => Some((record, StorageClass::CallableDataKHR)),
                    StageOp::ReportHit(record) => Some((record, StorageClass::HitAttributeKHR)),
                    StageOp::DispatchMesh(record) => {
                        Some((record, StorageClass::TaskPayloadWorkgroupEXT))
                    }
                    _ => None,
                },
                _ => None,
            });
        }
    }

    /// Records of one class and type share a variable, since each is used only around its call.
    pub(super) fn record(&mut self, id: RecordId) -> RecordVariable {
        use StorageClass::*;
        let record = self.m.input.source.records[id];
        let class = match (record.kind, self.entry.stage) {
            (RecordKind::SharedPayload, _) | (RecordKind::Parameter(_), Stage::Mesh) => {
                TaskPayloadWorkgroupEXT
            }
            (RecordKind::Parameter(_), Stage::Callable) => IncomingCallableDataKHR,
            (RecordKind::Parameter(0), _) => IncomingRayPayloadKHR,
            (RecordKind::Parameter(_), _) => HitAttributeKHR,
            // The operation that it was filled for is gone.
            _ => self.argument_classes.get(&id).copied().unwrap_or(Function),
        };
        let class = match class {
            TaskPayloadWorkgroupEXT if self.m.uses_nvidia_meshes() => {
                if self.entry.stage == Stage::Mesh { Input } else { Output }
            }
            _ => class,
        };
        if let Some(&known) = self.stage.records.get(&(class, record.layout)) {
            return known;
        }
        let location =
            self.stage.records.values().filter(|other| other.class == class).count() as u32;
        if location > 0 && matches!(class, HitAttributeKHR | TaskPayloadWorkgroupEXT) {
            self.m.span = record.span;
            self.m.unsupported("more than one type of hit attributes or mesh payload in a shader");
        }
        let ty = self.m.record_type(record.layout);
        let variable = RecordVariable { id: self.declare("", class, ty, None), class, location };
        if self.m.uses_nvidia_rays() && matches!(class, RayPayloadKHR | CallableDataKHR) {
            self.m.out.decorate(variable.id, Decoration::Location, &[location]);
        }
        if matches!(class, Input | Output) {
            self.m.out.flag(variable.id, Decoration::PerTaskNV);
            self.m.out.decorate(variable.id, Decoration::Offset, &[0]);
        }
        self.stage.records.insert((class, record.layout), variable);
        variable
    }

    pub(super) fn record_pointer(
        &mut self,
        id: RecordId,
        offset: &Offset,
        accessed: Ty,
    ) -> Pointer {
        let (variable, layout) = (self.record(id), self.m.input.source.records[id].layout);
        let Some((indices, pointee, _)) = self.path(layout, offset, accessed) else {
            self.m.error("an index into this payload is out of bounds");
            return Pointer::new(0, accessed, None);
        };
        let pointee_id = self.m.type_id(pointee);
        let is_shared = variable.class == StorageClass::TaskPayloadWorkgroupEXT;
        let id = self.chain(variable.id, variable.class, pointee_id, &indices);
        Pointer::new(id, pointee, is_shared.then_some(Scope::Workgroup))
    }
}
