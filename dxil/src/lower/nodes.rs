//! The handles and records of node shaders.

use hlslc_codegen::view::{self, NodeOp};
use hlslc_frontend::program::{NodeKind, NodeMethod};

use super::{Components, Lowerer, component_type};
use crate::ir::{AddressSpace, DxOp, TypeId, Value};
use crate::shader::Port;

const VOID: TypeId = TypeId::VOID;

impl<'a> Lowerer<'a> {
    fn port(&self, position: u32) -> Option<Port<'a>> {
        let entry = self.source.entry?;
        Port::all(
            &self.source.input.program.entry_points[entry],
            &self.source.layout.entry_points[entry],
        )
        .nth(position as usize)
    }

    pub(super) fn node_operation(
        &mut self,
        op: NodeOp,
        operands: &[view::Value],
        ty: view::Type,
    ) -> Components {
        let (mut x, result) = (self.flattened(operands), component_type(ty));
        let value = match op {
            NodeOp::Port(position) => self.port_handle(position),
            NodeOp::RemainingRecursionLevels => {
                Some(self.b.dx(DxOp::GetRemainingRecursionLevels, VOID, result, &[]))
            }
            NodeOp::Barrier(semantics) => self.port_behind(x[0]).map(|_| {
                x.push(self.b.i32(semantics));
                self.b.dx(DxOp::BarrierByNodeRecordHandle, VOID, VOID, &x)
            }),
            NodeOp::Method(method) => {
                self.port_behind(x[0]).and_then(|port| self.node_method(method, port, x, result))
            }
        };
        let value = value.unwrap_or_else(|| self.b.undef(result));
        [value][..ty.components()].into()
    }

    fn node_method(
        &mut self,
        method: NodeMethod,
        position: u32,
        mut x: Components,
        result: TypeId,
    ) -> Option<Value> {
        if let NodeMethod::Allocate { per_thread }
        | NodeMethod::IncrementOutputCount { per_thread } = method
        {
            x.push(self.b.bool(per_thread));
        }
        let op = match method {
            NodeMethod::Select => {
                return self.new_handle(DxOp::IndexNodeHandle, &x, position, NodeKind::OutputArray);
            }
            NodeMethod::Allocate { per_thread } => {
                return self.new_handle(
                    DxOp::AllocateNodeOutputRecords,
                    &x,
                    position,
                    NodeKind::OutputRecords { per_thread },
                );
            }
            NodeMethod::Count => DxOp::GetInputRecordCount,
            NodeMethod::FinishedCrossGroupSharing => DxOp::FinishedCrossGroupSharing,
            NodeMethod::IsValid => DxOp::NodeOutputIsValid,
            NodeMethod::IncrementOutputCount { .. } => DxOp::IncrementOutputCount,
            NodeMethod::OutputComplete => DxOp::OutputComplete,
        };
        Some(self.b.dx(op, VOID, result, &x))
    }

    fn port_handle(&mut self, position: u32) -> Option<Value> {
        let port = self.port(position)?;
        let peers = (0..position)
            .filter(|&other| self.port(other).is_some_and(|it| it.is_input() == port.is_input()))
            .count();
        let op = if port.is_input() {
            DxOp::CreateNodeInputRecordHandle
        } else {
            DxOp::CreateNodeOutputHandle
        };
        let index = self.b.i32(peers as u32);
        self.new_handle(op, &[index], position, port.object.kind)
    }

    /// Makes and annotates a handle of this kind, which derives from the port at `position`.
    fn new_handle(
        &mut self,
        op: DxOp,
        arguments: &[Value],
        position: u32,
        kind: NodeKind,
    ) -> Option<Value> {
        let port = self.port(position)?;
        let (name, annotate) = match kind {
            NodeKind::Output | NodeKind::OutputArray => ("Node", DxOp::AnnotateNodeHandle),
            _ => ("NodeRecord", DxOp::AnnotateNodeRecordHandle),
        };
        let ty = self.opaque_type(&format!("{name}Handle"));
        let info_type = self.b.dx_struct(&format!("{name}Info"), &[TypeId::I32; 2]);
        let info = [port.flags_as(kind), port.record.size].map(|word| self.b.i32(word));
        let operands = [
            self.b.dx(op, VOID, ty, arguments),
            self.b.module.constants.aggregate(info_type, &info),
        ];
        let handle = self.b.dx(annotate, VOID, ty, &operands);
        self.node_ports.insert(handle, position);
        Some(handle)
    }

    pub(super) fn opaque_type(&mut self, name: &str) -> TypeId {
        let pointer = self.b.module.types.pointer(TypeId::I8, AddressSpace::Private);
        self.b.dx_struct(name, &[pointer])
    }

    fn port_behind(&mut self, handle: Value) -> Option<u32> {
        let position = self.node_ports.get(&handle).copied();
        if position.is_none() {
            self.error("this must be one input, output or allocation of records, whichever path leads here");
        }
        position
    }

    /// The address of a record of type `ty`.
    pub(super) fn node_record(&mut self, ty: TypeId, element: [view::Value; 2]) -> Option<Value> {
        let operands = self.flattened(&element);
        self.port_behind(operands[0])?;
        let pointer = self.b.module.types.pointer(ty, AddressSpace::NodeRecord);
        Some(self.b.dx(DxOp::GetNodeRecordPtr, ty, pointer, &operands))
    }
}
