//! Work graphs. A node object is an `i32` that stands for its handle.

use hlslc_frontend::program::{Expr, ExprId, NodeMethod, Object, Type, TypeId};

use crate::emit::{Callee, space};
use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::lower::places::{Place, PlaceKind};
use crate::view::{NodeOp, Op, RecordKind, StageOp};

impl Lowerer<'_> {
    pub(in crate::lower) fn is_node_object(&self, ty: TypeId) -> bool {
        matches!(self.program.types[ty], Type::Object(Object::Node(_)))
    }

    pub(in crate::lower) fn node_op(
        &mut self,
        op: NodeOp,
        operands: &[Value],
        ty: TypeId,
    ) -> Value {
        self.ir.op(Op::Stage(StageOp::Node(op)), self.result_type(ty), operands)
    }

    pub(super) fn node_method(
        &mut self,
        method: NodeMethod,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let operands = self.operands(arguments, call);
        self.node_op(NodeOp::Method(method), &operands, call.ty)
    }

    /// One of the records of an input or an allocation.
    pub(super) fn node_record(&mut self, object: ExprId, index: ExprId, ty: TypeId) -> Place {
        let operands = [self.value(object), self.index(index)];
        let (id, mut place) = self.record(RecordKind::Node, ty);
        if let PlaceKind::Memory(memory) = &mut place.kind {
            memory.address = self.ir.call(
                Callee::RecordPointer(id),
                self.ir.module.pointer(space::DEVICE),
                &operands,
            );
        }
        place
    }
}
