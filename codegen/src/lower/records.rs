//! Values that a function shares in place with its caller or with another shader.

use hlslc_frontend::layout::Rules;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{
    Direction, ExprId, ExprKind, FunctionId, GlobalId, Intrinsic, Type, TypeId,
};
use hlslc_frontend::{Arena, Id};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::buffers::Context;
use super::memory::{Buffer, BufferAccess, Memory, Storage};
use super::places::{Place, PlaceKind};
use crate::emit::{Callee, space};
use crate::llvm::{Linkage, Value};
use crate::view::{Op, Record, RecordId, RecordKind, StageOp};

#[derive(Default)]
pub struct Records {
    pub list: Arena<Record>,
    /// The record that each global stands for.
    pub ids: FxHashMap<Value, RecordId>,
}

impl Lowerer<'_> {
    pub(super) fn record(&mut self, kind: RecordKind, ty: TypeId) -> (RecordId, Place) {
        let ir = self.ir;
        let layout = self.layout.of(&self.program.types, ty, Rules::Structured);
        let lowered = self
            .resources
            .types
            .get(Context { ir, layouts: &self.layout.types, names: self.names }, layout);
        let address =
            ir.module.add_global("record", lowered, space::DEVICE, Linkage::LLVMExternalLinkage);
        let id = self.records.list.push(Record { kind, ty, layout, span: ir.span() });
        self.records.ids.insert(address, id);
        let storage =
            Storage::Buffer(Buffer { layout, access: BufferAccess::Record, is_writable: true });
        (id, Place::new(ty, PlaceKind::Memory(Memory { address, storage })))
    }

    /// The record that a place is the whole of.
    pub(super) fn as_record(&self, place: &Place) -> Option<RecordId> {
        let id = *self.records.ids.get(&place.memory()?.address)?;
        (self.records.list[id].ty == place.ty).then_some(id)
    }

    /// A new record that holds a copy of a place.
    pub(super) fn argument_record(&mut self, source: &Place) -> (RecordId, Place) {
        let (id, record) = self.record(RecordKind::Argument, source.ty);
        self.copy(&record, source);
        (id, record)
    }

    /// Whether `DispatchMesh` is given this groupshared variable, which then is the payload.
    pub(super) fn is_mesh_payload(&self, global: GlobalId) -> bool {
        let is_global = |&expr: &ExprId| matches!(self.program.exprs[expr].kind, ExprKind::Global(id) if id == global);
        let may_dispatch =
            self.program.entry_points.iter().any(|entry| entry.stage == Stage::Amplification);
        may_dispatch
            && self.program.exprs.values().any(|expr| match &expr.kind {
                ExprKind::Intrinsic(Intrinsic::DispatchMesh, arguments) => {
                    arguments.last().is_some_and(is_global)
                }
                _ => false,
            })
    }

    /// Calls a function that another library defines.
    pub(super) fn call_import(&mut self, id: FunctionId, arguments: &[ExprId]) -> Place {
        let (function, span) = (&self.program.functions[id], self.ir.span());
        let mut sources = Vec::new();
        for (parameter, &argument) in function.parameters.iter().zip(arguments) {
            let source = self.place(argument);
            sources.push(if parameter.direction == Direction::In {
                self.snapshot(source)
            } else {
                source
            });
        }
        self.ir.set_span(span);
        let first = Id::new(self.records.list.len());
        let mut outputs = Vec::new();
        for (parameter, source) in function.parameters.iter().zip(sources) {
            let (_, record) =
                self.record(RecordKind::Argument, self.program.locals[parameter.local].ty);
            if parameter.direction != Direction::Out {
                let converted = self.converted(source.clone(), record.ty);
                self.copy(&record, &converted);
            }
            outputs.extend((parameter.direction != Direction::In).then_some((source, record)));
        }
        let has_result = self.program.types[function.result] != Type::Void;
        let result = has_result.then(|| self.record(RecordKind::Argument, function.result).1);
        self.ir.perform(Callee::Op(Op::Stage(StageOp::CallImport { function: id, first })), &[]);
        for (target, record) in outputs {
            let converted = self.converted(record, target.ty);
            self.copy(&target, &converted);
        }
        Place::value(function.result, result.map_or(self.ir.nothing(), |result| self.load(&result)))
    }
}
