//! Calls of shader operations.

use hlslc_frontend::program::SampleLevel;

use super::lanes::{Lane, Lanes};
use super::{Imported, Importer, view_type};
use crate::address::Address;
use crate::emit::{Addressing, Callee, Effect, TextureCallee};
use crate::llvm;
use crate::view::{
    Evaluation, GeometricOp, Handle, Kind, Level, Op, Operands, Place, TextureCall, TextureOp,
    Type, Value,
};

/// The arguments of a call that are still to be read.
struct Arguments {
    call: llvm::Value,
    next: u32,
}

impl Arguments {
    fn take(&mut self) -> llvm::Value {
        self.next += 1;
        self.call.operand(self.next - 1)
    }
}

impl Importer<'_> {
    pub(super) fn call(&mut self, call: llvm::Value) -> Option<Imported> {
        if let Some(position) = self.lowered.subroutines.iter().position(|&it| it == call.callee())
        {
            let operands = self.rest(&Arguments { call, next: 0 });
            let result = self.out.pure(Op::Call(position as u32), view_type(call.ty()), &operands);
            return Some(Imported::Whole(result));
        }
        // The other calls are LLVM's notes to itself, such as lifetimes and assumptions.
        let callee = self.ir.callee(call)?;
        let (ty, arguments) = (view_type(call.ty()), &mut Arguments { call, next: 0 });
        let kind = match callee {
            Callee::BufferPointer | Callee::RecordPointer(_) | Callee::Precise | Callee::Pin => {
                return None;
            }
            Callee::NonUniform => return Some(self.imported(call.operand(0))),
            Callee::LoadMatrix(stored) => return Some(self.load_matrix(call, stored)),
            Callee::StoreMatrix(stored) => {
                self.store_matrix(call, stored);
                return None;
            }
            Callee::Op(Op::Geometric(
                op @ (GeometricOp::MatrixProduct | GeometricOp::Transpose),
            )) if !self.target.has_geometric_ops => {
                return Some(self.expand_matrix_op(op, call));
            }
            Callee::Evaluate(how) => {
                let operands = self.rest(arguments);
                return Some(Imported::Whole(self.evaluate(call, how, &operands)));
            }
            Callee::Divide(op) => Kind::Op(Op::Binary(op), self.rest(arguments)),
            Callee::Op(op @ Op::StoreOutput { .. }) => Kind::Op(
                op,
                call.arguments().map(|argument| self.partial_value(argument)).collect(),
            ),
            Callee::Op(op) => Kind::Op(op, self.rest(arguments)),
            Callee::Load(addressing) => Kind::Load(self.addressed(addressing, arguments, ty)?),
            Callee::Status(addressing) => {
                Kind::Status(self.addressed(addressing, arguments, Type::Void)?)
            }
            Callee::Address(pointee) => {
                Kind::Address(self.addressed(Addressing::Pointer, arguments, pointee)?, pointee)
            }
            Callee::Store(addressing) => {
                Kind::Store(self.addressed(addressing, arguments, ty)?, self.next(arguments))
            }
            Callee::Atomic(op, addressing) => {
                let place = self.addressed(addressing, arguments, ty)?;
                Kind::Atomic {
                    op,
                    place,
                    value: self.next(arguments),
                    comparand: self.rest(arguments).pop(),
                }
            }
            Callee::Texture(texture) => Kind::Texture(Box::new(self.texture(texture, arguments)?)),
            Callee::Resource(op) => {
                Kind::Resource(op, self.next_handle(arguments)?, self.rest(arguments))
            }
        };
        Some(Imported::Whole(match kind {
            Kind::Op(op, operands) if callee.effect() == Effect::Arithmetic => {
                self.arithmetic(op, ty, &operands)
            }
            kind => self.out.push(kind, ty),
        }))
    }

    fn arithmetic(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match (op, operands) {
            (Op::Geometric(GeometricOp::Pow), &[base, exponent]) => {
                match self.out.square(base, exponent) {
                    Some(square) => square,
                    None if self.target.has_geometric_ops => self.out.pure(op, ty, operands),
                    None => self.out.power(base, exponent, ty),
                }
            }
            _ => self.out.pure(op, ty, operands),
        }
    }

    fn next(&mut self, arguments: &mut Arguments) -> Value {
        self.value(arguments.take())
    }

    fn next_if(&mut self, is_present: bool, arguments: &mut Arguments) -> Option<Value> {
        is_present.then(|| self.next(arguments))
    }

    fn rest(&mut self, arguments: &Arguments) -> Operands {
        arguments
            .call
            .arguments()
            .skip(arguments.next as usize)
            .map(|argument| self.value(argument))
            .collect()
    }

    fn next_handle(&mut self, arguments: &mut Arguments) -> Option<Handle> {
        self.handle(arguments.call, arguments.take(), arguments.take())
    }

    fn addressed(
        &mut self,
        addressing: Addressing,
        arguments: &mut Arguments,
        ty: Type,
    ) -> Option<Box<Place>> {
        Some(Box::new(match addressing {
            Addressing::Pointer => {
                self.place(arguments.call, &Address::of(&self.ir.module, arguments.take()), ty)?
            }
            Addressing::Raw => {
                Place::Raw { handle: self.next_handle(arguments)?, offset: self.next(arguments) }
            }
            Addressing::Device => Place::Device {
                address: self.next(arguments),
                alignment: arguments.take().as_int().unwrap_or(0) as u32,
                offset: self.next(arguments),
            },
            Addressing::Texel | Addressing::Sample => Place::Texel {
                handle: self.next_handle(arguments)?,
                coordinate: self.next(arguments),
                sample: self.next_if(addressing == Addressing::Sample, arguments),
            },
        }))
    }

    fn texture(&mut self, callee: TextureCallee, arguments: &mut Arguments) -> Option<TextureCall> {
        let texture = self.next_handle(arguments)?;
        let sampled = if callee.sampled { Some(self.next_handle(arguments)?) } else { None };
        let sampler = if callee.sampler { Some(self.next_handle(arguments)?) } else { None };
        let coordinate = self.next_if(callee.coordinate, arguments);
        let compare = self.next_if(callee.compare, arguments);
        let shape = self.layout.resources[texture.resource].ty.texture_shape();
        let has_samples =
            callee.op == TextureOp::Fetch && shape.is_none_or(|shape| shape.is_multisampled());
        let level = match callee.level {
            SampleLevel::Implicit => Level::Implicit,
            SampleLevel::Zero => Level::Zero,
            SampleLevel::Bias => Level::Bias(self.next(arguments)),
            SampleLevel::Explicit if has_samples => Level::Sample(self.next(arguments)),
            SampleLevel::Explicit => Level::Explicit(self.next(arguments)),
            SampleLevel::Gradient => Level::Gradient(self.next(arguments), self.next(arguments)),
        };
        let offsets = (0..callee.offsets).map(|_| self.next(arguments)).collect();
        let clamp = self.next_if(callee.clamp, arguments);
        Some(TextureCall {
            op: callee.op,
            texture,
            sampler,
            sampled,
            coordinate,
            level,
            compare,
            offsets,
            clamp,
        })
    }

    /// Interpolates again the input that each component was read from.
    fn evaluate(&mut self, call: llvm::Value, how: Evaluation, operands: &[Value]) -> Value {
        let (ty, lanes) = (self.out.ty(operands[0]), self.out.lanes(operands[0]));
        let out = &mut self.out;
        let again = |lane| {
            let (source, index) = match lane {
                Lane::Scalar(source) => (source, 0),
                Lane::Of(source, index) => (source, index),
                Lane::Constant(_) => return None,
                Lane::Undefined => return Some(lane),
            };
            let (Op::LoadInput { element, row }, _) = out.op(source)? else { return None };
            let evaluated =
                out.pure(Op::Evaluate { element, row, how }, out.ty(source), &operands[1..]);
            Some(out.lane(evaluated, index))
        };
        match lanes.into_iter().map(again).collect::<Option<Lanes>>() {
            Some(lanes) => self.out.compose(ty.scalar(), &lanes),
            None => {
                self.error(
                    call,
                    "an attribute can be evaluated only on an unchanged input of the shader",
                );
                self.out.undefined(ty)
            }
        }
    }
}
