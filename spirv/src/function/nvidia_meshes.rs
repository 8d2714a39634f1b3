//! `SPV_NV_mesh_shader`, which has output variables where the standard extension has instructions.

use hlslc_codegen::view::{StageOp, Value};
use spirv::{BuiltIn, Op, StorageClass};

use super::Writer;
use crate::module::Ty;

impl Writer<'_, '_> {
    pub(super) fn nvidia_mesh_operation(&mut self, op: StageOp, operands: &[Value]) {
        let (built_in, count) = match op {
            StageOp::SetMeshOutputCounts => {
                (BuiltIn::PrimitiveCountNV, self.get_as(operands[1], Ty::UINT))
            }
            StageOp::DispatchMesh(payload) => {
                self.record(payload);
                if operands[1..].iter().any(|&count| self.function.constant(count) != Some(&[1])) {
                    self.m.error(
                        "before SPIR-V 1.4, 'DispatchMesh' can only launch (x, 1, 1) groups",
                    );
                }
                (BuiltIn::TaskCountNV, self.get_as(operands[0], Ty::UINT))
            }
            _ => return self.store_flat_indices(operands[0], operands[1]),
        };
        let variable = self.declare_built_in(built_in, StorageClass::Output, Ty::UINT, &[]);
        self.effect(Op::Store, &[variable.id, count]);
    }

    fn store_flat_indices(&mut self, primitive: Value, indices: Value) {
        let (class, indices) = (StorageClass::Output, self.get_converted(indices, Ty::UINT));
        let corners = indices.ty.components() as u32;
        let length = self.signatures.output_primitives * corners;
        let variable =
            self.declare_built_in(BuiltIn::PrimitiveIndicesNV, class, Ty::UINT, &[length]);
        let factors = [self.get(primitive).id, self.m.out.uint(corners)];
        let (first, pointee) = (self.op(Op::IMul, Ty::UINT, &factors), self.m.type_id(Ty::UINT));
        for corner in 0..corners {
            let terms = [first.id, self.m.out.uint(corner)];
            let position = self.op(Op::IAdd, Ty::UINT, &terms);
            let pointer = self.chain(variable.id, class, pointee, &[position.id]);
            let index = self.extract(indices, corner);
            self.effect(Op::Store, &[pointer, index.id]);
        }
    }
}
