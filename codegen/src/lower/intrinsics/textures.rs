//! Sampling, gathering, fetching and storing texels.

use hlslc_frontend::program::{Expr, ExprId, Method, ResourceKind, SampleLevel, Scalar, TypeId};

use super::resources::{Resource, UINT};
use crate::emit::{Addressing, Callee, TextureCallee, Values};
use crate::llvm::Value;
use crate::lower::Lowerer;
use crate::lower::types::Numeric;
use crate::view::TextureOp;

/// An element of a texture or typed buffer.
#[derive(Clone, Copy)]
pub struct Texel {
    pub resource: Resource,
    pub coordinate: Value,
    /// The mip level, or the sample of a multisampled texture.
    pub level: Option<Value>,
}

impl Texel {
    pub fn address(&self) -> (Addressing, Values) {
        let mut address = Values::from_slice(&self.resource.handle);
        address.push(self.coordinate);
        if !is_multisampled(&self.resource) {
            return (Addressing::Texel, address);
        }
        address.push(self.level.unwrap_or(self.resource.handle[1].ty().zero()));
        (Addressing::Sample, address)
    }
}

/// A texture operation whose arguments are being gathered, in the order of [`TextureCallee`].
struct Request {
    callee: TextureCallee,
    arguments: Values,
}

impl Request {
    fn new(op: TextureOp, texture: &Resource) -> Self {
        let callee = TextureCallee {
            op,
            is_writable: texture.is_writable(),
            sampled: false,
            sampler: false,
            coordinate: true,
            compare: false,
            level: SampleLevel::Implicit,
            offsets: 0,
            clamp: false,
        };
        Self { callee, arguments: Values::from_slice(&texture.handle) }
    }

    fn fetch(texel: Texel) -> Self {
        let resource = &texel.resource;
        let mut request = Self::new(TextureOp::Fetch, resource);
        request.arguments.push(texel.coordinate);
        if is_multisampled(resource) || has_levels(resource) {
            request.callee.level = SampleLevel::Explicit;
            request.arguments.push(texel.level.unwrap_or(resource.handle[1].ty().zero()));
        }
        request
    }
}

fn is_multisampled(resource: &Resource) -> bool {
    resource.ty.texture_shape().is_some_and(|shape| shape.is_multisampled())
}

fn has_levels(resource: &Resource) -> bool {
    resource.ty.texture_shape().is_some() && !is_multisampled(resource) && !resource.is_writable()
}

type Arguments<'a> = std::iter::Copied<std::slice::Iter<'a, ExprId>>;

impl Lowerer<'_> {
    pub(super) fn texture_method(
        &mut self,
        method: Method,
        texture: Resource,
        arguments: &[ExprId],
        call: &Expr,
    ) -> Value {
        let rest = &mut arguments.iter().copied();
        let request = match method {
            Method::Sample { level, compare } => {
                self.sample(TextureOp::Sample, &texture, level, compare, rest)
            }
            Method::WriteSamplerFeedback(level) => {
                self.sample(TextureOp::WriteFeedback, &texture, level, false, rest)
            }
            Method::Gather { channel, compare } => {
                self.gather(TextureOp::Gather(channel), &texture, compare, rest)
            }
            Method::GatherRaw => self.gather(TextureOp::GatherRaw, &texture, false, rest),
            Method::CalculateLevelOfDetail { clamped } => {
                self.start(TextureOp::LevelOfDetail { clamped }, &texture, false, rest)
            }
            Method::Load => self.fetch(texture, rest),
            Method::SubpassLoad => {
                let mut request = Request::new(TextureOp::Fetch, &texture);
                request.callee.coordinate = false;
                if self.push(&mut request, rest, 1) == 1 {
                    request.callee.level = SampleLevel::Explicit;
                }
                request
            }
            other => unreachable!("{other:?} is not a method of textures"),
        };
        self.ir.set_span(call.span);
        self.read_texture(request, rest.next(), call.ty)
    }

    /// Adds at most so many arguments, and says how many there were.
    fn push(&mut self, request: &mut Request, rest: &mut Arguments, most: usize) -> usize {
        let before = request.arguments.len();
        request.arguments.extend(rest.take(most).map(|argument| self.value(argument)));
        request.arguments.len() - before
    }

    /// Takes the sampler, the coordinate and the value to compare with.
    fn start(
        &mut self,
        op: TextureOp,
        texture: &Resource,
        compare: bool,
        rest: &mut Arguments,
    ) -> Request {
        let mut request = Request::new(op, texture);
        request.callee.sampled = op == TextureOp::WriteFeedback;
        request.callee.sampler = !matches!(texture.ty.kind, ResourceKind::SampledTexture(_));
        request.callee.compare = compare;
        for resource in
            rest.take(usize::from(request.callee.sampled) + usize::from(request.callee.sampler))
        {
            request.arguments.extend(self.resource(resource).handle);
        }
        self.push(&mut request, rest, 1 + usize::from(compare));
        request
    }

    fn sample(
        &mut self,
        op: TextureOp,
        texture: &Resource,
        level: SampleLevel,
        compare: bool,
        rest: &mut Arguments,
    ) -> Request {
        let mut request = self.start(op, texture, compare, rest);
        request.callee.level = level;
        let count = match level {
            SampleLevel::Implicit | SampleLevel::Zero => 0,
            SampleLevel::Bias | SampleLevel::Explicit => 1,
            SampleLevel::Gradient => 2,
        };
        self.push(&mut request, rest, count);
        if op == TextureOp::Sample && !is_cube(texture) {
            request.callee.offsets = self.push(&mut request, rest, 1) as u8;
        }
        if !matches!(level, SampleLevel::Explicit | SampleLevel::Zero) {
            request.callee.clamp = self.push(&mut request, rest, 1) == 1;
        }
        request
    }

    fn gather(
        &mut self,
        op: TextureOp,
        texture: &Resource,
        compare: bool,
        rest: &mut Arguments,
    ) -> Request {
        let mut request = self.start(op, texture, compare, rest);
        let count = if rest.len() >= 4 { 4 } else { usize::from(!is_cube(texture)) };
        request.callee.offsets = self.push(&mut request, rest, count) as u8;
        request
    }

    fn fetch(&mut self, resource: Resource, rest: &mut Arguments) -> Request {
        let ir = self.ir;
        let mut indices =
            rest.take(1 + usize::from(is_multisampled(&resource))).map(|index| self.index(index));
        let (mut coordinate, mut level) =
            (indices.next().expect("`Load` takes a location"), indices.next());
        if has_levels(&resource) {
            let last = coordinate.ty().len() - 1;
            (coordinate, level) =
                (ir.swizzle(coordinate, 0..last), Some(ir.part(coordinate, last)));
        }
        let mut request = Request::fetch(Texel { resource, coordinate, level });
        if resource.ty.texture_shape().is_some() && !resource.is_writable() {
            request.callee.offsets = self.push(&mut request, rest, 1) as u8;
        }
        request
    }

    fn read_texture(&mut self, request: Request, status: Option<ExprId>, ty: TypeId) -> Value {
        let (ir, callee) = (self.ir, Callee::Texture(request.callee));
        if request.callee.op == TextureOp::WriteFeedback {
            return ir.perform(callee, &request.arguments);
        }
        let texel = self.texel_vector(ty);
        let lowered = self.numeric_type(texel);
        let value = match status {
            None => ir.call(callee, lowered, &request.arguments),
            Some(status) => {
                let both = ir.call(
                    callee,
                    ir.module.structure(None, &[lowered, ir.i32()], false),
                    &request.arguments,
                );
                self.output_to(status, ir.part(both, 1), UINT);
                ir.part(both, 0)
            }
        };
        self.unflatten(value, texel, ty)
    }

    /// The vector that the device sees a texel's type as, which may be a small struct or matrix.
    fn texel_vector(&self, ty: TypeId) -> Numeric {
        let (scalar, count) = match self.numeric(ty) {
            Some(numeric) => (numeric.scalar, numeric.count()),
            None => {
                let parts =
                    (0..self.part_count(ty)).map(|at| self.texel_vector(self.part_type(ty, at)));
                parts
                    .fold((Scalar::Uint, 0), |(_, count), part| (part.scalar, count + part.columns))
            }
        };
        Numeric::vector(if scalar == Scalar::Bool { Scalar::Uint } else { scalar }, count.max(1))
    }

    pub(in crate::lower) fn load_texel(&mut self, texel: Texel, ty: TypeId) -> Value {
        self.read_texture(Request::fetch(texel), None, ty)
    }

    pub(in crate::lower) fn store_texel(&mut self, texel: Texel, ty: TypeId, value: Value) {
        if !texel.resource.is_writable() {
            return self.error("cannot write to a read-only resource");
        }
        let (addressing, mut arguments) = texel.address();
        arguments.push(self.flatten(value, ty, self.texel_vector(ty)));
        self.ir.perform(Callee::Store(addressing), &arguments);
    }
}

fn is_cube(texture: &Resource) -> bool {
    texture.ty.texture_shape().is_some_and(|shape| shape.is_cube())
}
