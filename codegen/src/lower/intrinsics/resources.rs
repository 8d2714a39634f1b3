//! The methods of resources, and their subscripts.

use hlslc_frontend::program::{
    Access, Expr, ExprId, Method, Object, ResourceKind, ResourceType, Scalar, Type, TypeId,
};

use super::Texel;
use crate::emit::{Addressing, Callee, Values};
use crate::llvm::{self, Value};
use crate::lower::Lowerer;
use crate::lower::places::{Place, PlaceKind};
use crate::lower::types::Numeric;
use crate::view::ResourceOp;

pub const UINT: Numeric = Numeric { scalar: Scalar::Uint, rows: None, columns: 1 };

#[derive(Clone, Copy)]
pub struct Resource {
    pub ty: ResourceType,
    pub handle: [Value; 2],
}

impl Resource {
    pub fn is_writable(&self) -> bool {
        self.ty.access != Access::Read
    }

    fn is_structured(&self) -> bool {
        use ResourceKind::*;
        matches!(self.ty.kind, StructuredBuffer | AppendBuffer | ConsumeBuffer)
    }
}

impl Lowerer<'_> {
    pub(in crate::lower) fn resource(&mut self, expr: ExprId) -> Resource {
        let Type::Object(Object::Resource(ty)) = self.program.types[self.type_of(expr)] else {
            unreachable!("analysis has shown that this is a resource")
        };
        let value = self.value(expr);
        Resource { ty, handle: [0, 1].map(|index| self.ir.part(value, index)) }
    }

    pub(in crate::lower) fn resource_element(
        &mut self,
        resource: ExprId,
        coordinate: ExprId,
        level: Option<ExprId>,
        ty: TypeId,
    ) -> Place {
        if self.is_node_object(self.type_of(resource)) {
            return self.node_record(resource, coordinate, ty);
        }
        let span = self.program.exprs[resource].span;
        let resource = self.resource(resource);
        let (level, coordinate) = (level.map(|level| self.index(level)), self.index(coordinate));
        self.ir.set_span(span);
        match resource.is_structured() {
            true => self.buffer_contents(&resource, Some(coordinate), ty),
            false => Place::new(ty, PlaceKind::Texel(Texel { resource, coordinate, level })),
        }
    }

    pub(super) fn method(&mut self, method: Method, arguments: &[ExprId], call: &Expr) -> Value {
        let (ir, (&object, arguments)) =
            (self.ir, arguments.split_first().expect("a method has an object"));
        if let Type::Object(Object::Stream(..)) = self.program.types[self.type_of(object)] {
            let (stream, vertex) =
                (self.place(object), arguments.first().map(|&vertex| self.place(vertex)));
            ir.set_span(call.span);
            self.write_to_stream(&stream, vertex.as_ref());
            return ir.nothing();
        }
        let resource = self.resource(object);
        ir.set_span(call.span);
        let is_raw = resource.ty.kind == ResourceKind::ByteAddressBuffer;
        match method {
            Method::Load if is_raw || resource.is_structured() => {
                self.load_from_buffer(&resource, arguments, call)
            }
            Method::Store => {
                let (offset, source) = (self.index(arguments[0]), self.place(arguments[1]));
                let target = self.raw_place(&resource, offset, source.ty);
                ir.set_span(call.span);
                self.copy(&target, &source);
                ir.nothing()
            }
            Method::Atomic(atomic) => {
                let offset = self.index(arguments[0]);
                let target = self.raw_place(&resource, offset, self.type_of(arguments[1]));
                self.atomic(atomic, &target, &arguments[1..], call)
            }
            Method::IncrementCounter => {
                self.query(ResourceOp::IncrementCounter, &resource, ir.i32(), None)
            }
            Method::DecrementCounter => {
                self.query(ResourceOp::DecrementCounter, &resource, ir.i32(), None)
            }
            Method::Append => {
                let source = self.place(arguments[0]);
                let end = self.query(ResourceOp::IncrementCounter, &resource, ir.i32(), None);
                let target = self.buffer_contents(&resource, Some(end), source.ty);
                self.copy(&target, &source);
                ir.nothing()
            }
            Method::Consume => {
                let last = self.query(ResourceOp::DecrementCounter, &resource, ir.i32(), None);
                let source = self.buffer_contents(&resource, Some(last), call.ty);
                self.load(&source)
            }
            Method::GetDimensions { with_level } => {
                self.dimensions(&resource, with_level, arguments)
            }
            Method::GetSamplePosition => {
                let (sample, ty) = (self.index(arguments[0]), self.value_type(call.ty));
                self.query(ResourceOp::SamplePosition, &resource, ty, Some(sample))
            }
            _ => self.texture_method(method, resource, arguments, call),
        }
    }

    fn query(
        &self,
        op: ResourceOp,
        resource: &Resource,
        result: llvm::Type,
        operand: Option<Value>,
    ) -> Value {
        let arguments: Values = resource.handle.into_iter().chain(operand).collect();
        self.ir.call(Callee::Resource(op), result, &arguments)
    }

    fn load_from_buffer(
        &mut self,
        resource: &Resource,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let (ir, position) = (self.ir, self.index(arguments[0]));
        ir.set_span(call.span);
        let source = match resource.is_structured() {
            true => self.buffer_contents(resource, Some(position), call.ty),
            false => self.raw_place(resource, position, call.ty),
        };
        let value = self.load(&source);
        if let (Some(&output), Some(memory)) = (arguments.get(1), source.memory()) {
            let [global, index] = resource.handle;
            let status = match resource.is_structured() {
                true => ir.call(Callee::Status(Addressing::Pointer), ir.i32(), &[memory.address]),
                false => {
                    ir.call(Callee::Status(Addressing::Raw), ir.i32(), &[global, index, position])
                }
            };
            self.output_to(output, status, UINT);
        }
        value
    }

    fn dimensions(&mut self, resource: &Resource, with_level: bool, arguments: &[ExprId]) -> Value {
        let (ir, shape) = (self.ir, resource.ty.texture_shape());
        let (level, outputs) = arguments.split_at(with_level.into());
        let is_multisampled = shape.is_some_and(|shape| shape.is_multisampled());
        let has_levels = shape.is_some() && !is_multisampled && !resource.is_writable();
        let level = level.first().map(|&level| self.index(level)).or(has_levels.then(|| ir.int(0)));
        let extents = ir.i32().vector(shape.map_or(1, |shape| shape.extents().into()));
        let mut numbers = ir.parts(self.query(ResourceOp::Size, resource, extents, level));
        if with_level {
            numbers.push(self.query(ResourceOp::Levels, resource, ir.i32(), None));
        } else if is_multisampled {
            numbers.push(self.query(ResourceOp::Samples, resource, ir.i32(), None));
        } else if let Some(element) = resource.ty.element.filter(|_| resource.is_structured()) {
            let rules = self.layout.contents_rules(resource.ty.kind);
            let element = self.layout.of(&self.program.types, element, rules);
            let element = &self.layout.types[element];
            numbers.push(ir.int(element.size.next_multiple_of(element.alignment.max(1))));
        }
        for (&output, number) in outputs.iter().zip(numbers) {
            self.output_to(output, number, UINT);
        }
        ir.nothing()
    }
}
