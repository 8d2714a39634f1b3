//! What a kernel must be given, in a form that outlives its program.

use std::ops::Range;

use hlslc_frontend::layout::{Binding, Origin, ResourceId, Shape};
use hlslc_frontend::program::{ResourceKind, ResourceType, Scalar, Type, TypeId, Types};
use hlslc_frontend::{Arena, Span};

use crate::emit::Needs;
use crate::{Channel, Format, Shader};

pub struct Interface {
    /// One for each of the layout's resources, in its order.
    pub parameters: Arena<Parameter>,
}

pub struct Parameter {
    pub name: String,
    pub span: Span,
    pub ty: ResourceType,
    pub register: Option<Binding>,
    /// How many descriptors it takes, unless it is unbounded.
    pub count: Option<u32>,
    pub is_used: bool,
    pub is_heap: bool,
    pub needs_counter: bool,
    pub has_atomics: bool,
    /// The size of a structured buffer's element, or of a constant buffer's contents.
    pub size: u32,
    /// The format that holds a texel of its element type as it is.
    pub texel: Format,
    /// The members of a `cbuffer`, or the loose uniforms.
    pub constants: Vec<Constant>,
}

pub struct Constant {
    pub name: String,
    pub bytes: Range<u32>,
    pub is_used: bool,
}

impl Interface {
    pub fn new(shader: &Shader, needs: &Needs) -> Self {
        let layout = shader.layout;
        let constants = |id: ResourceId, shape: &Shape| {
            let Shape::Struct { members, .. } = shape else { return Vec::new() };
            let constants = members.iter().map(|member| {
                let bytes = member.offset..member.offset + layout.types[member.layout].size;
                let is_used =
                    needs.constants.iter().any(|(buffer, at)| *buffer == id && bytes.contains(at));
                Constant { name: shader.names[member.name].into(), bytes, is_used }
            });
            constants.filter(|constant| !constant.bytes.is_empty()).collect()
        };
        let parameters = layout.resources.iter().map(|(id, resource)| {
            let contents = resource.contents.map(|contents| &layout.types[contents]);
            let block = contents.filter(|_| resource.origin == Origin::Block);
            let is_constant = matches!(
                resource.ty.kind,
                ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer
            );
            Parameter {
                name: resource.name.clone(),
                span: resource.span,
                ty: resource.ty,
                register: resource.binding,
                count: resource.count(),
                is_used: needs.resources.contains(&id),
                is_heap: resource.origin == Origin::Heap,
                needs_counter: needs.counted.contains(&id),
                has_atomics: needs.atomics.contains(&id),
                size: if is_constant { contents.map_or(0, |it| it.size) } else { resource.stride },
                texel: texel_of(&shader.program.types, resource.ty),
                constants: block.map_or_else(Vec::new, |block| constants(id, &block.shape)),
            }
        });
        Self { parameters: parameters.collect() }
    }
}

/// The format that holds a typed resource's element as it is.
pub fn texel_of(types: &Types, resource: ResourceType) -> Format {
    let is_typed = resource.kind == ResourceKind::TypedBuffer || resource.texture_shape().is_some();
    let element = resource.element.filter(|_| is_typed);
    let (scalar, count) = element.map_or((Scalar::Uint, 1), |element| scalars_of(types, element));
    let channel = match (scalar.is_float(), scalar.is_signed_int(), scalar.size()) {
        (true, _, 2) => Channel::Float16,
        (true, _, 4) => Channel::Float32,
        (true, ..) => Channel::Float64,
        (_, true, 2) => Channel::Sint16,
        (_, true, 4) => Channel::Sint32,
        (_, true, _) => Channel::Sint64,
        (.., 2) => Channel::Uint16,
        (.., 4) => Channel::Uint32,
        _ => Channel::Uint64,
    };
    Format::new(channel, count.max(1))
}

/// A texel's type may be a small struct or matrix, all of one scalar type.
fn scalars_of(types: &Types, ty: TypeId) -> (Scalar, u32) {
    match types[ty] {
        Type::Vector(scalar, count) => (scalar, count.into()),
        Type::Matrix(matrix) => (matrix.scalar, (matrix.rows * matrix.columns).into()),
        Type::Array(element, length) => {
            let (scalar, count) = scalars_of(types, element);
            (scalar, count * length.unwrap_or(0))
        }
        Type::Struct(id) => {
            let fields = types.structs[id].fields.iter().map(|field| scalars_of(types, field.ty));
            fields.fold((Scalar::Uint, 0), |(_, total), (scalar, count)| (scalar, total + count))
        }
        _ => (types.scalar(ty).unwrap_or(Scalar::Uint), 1),
    }
}
