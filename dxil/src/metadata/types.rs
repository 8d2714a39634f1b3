//! The LLVM types that stand for resources and their contents, and the annotations from which
//! reflection learns the names, types and offsets of members.

use hlslc_frontend::layout::{Member, Origin, ResourceId, Shape, TypeLayoutId};
use hlslc_frontend::program::{self, Access, Orientation, ResourceKind, Scalar, TextureShape};
use rustc_hash::FxHashMap;

use super::tagged;
use crate::ir::{AddressSpace, ConstantKind, Field, Global, Module, Type, TypeId, Value};
use crate::linkage::{register_type, stored_type};
use crate::lower::ConstantsRead;
use crate::shader::{Resource, Shader, component_type};

/// The tags of a member's annotation.
pub mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;
}

/// How a module refers to a resource.
#[derive(Clone, Copy)]
pub struct Host {
    /// In metadata: a pointer whose type describes it.
    pub symbol: Value,
    /// In a library's code: the variable that handles are made from.
    pub variable: Option<Value>,
}

#[derive(Default)]
pub struct HostTypes {
    resources: FxHashMap<ResourceId, Host>,
    structs: FxHashMap<TypeLayoutId, TypeId>,
    /// Each struct, followed by its annotation.
    annotations: Vec<Field>,
}

impl HostTypes {
    pub fn new(module: &mut Module, shader: &Shader, constants_read: &ConstantsRead) -> Self {
        let mut maker = Maker { module, shader, constants_read, made: Self::default() };
        for resource in shader.resources.iter().filter(|resource| !resource.is_from_heap()) {
            let host = maker.host(resource);
            maker.made.resources.insert(resource.id, host);
        }
        maker.made
    }

    pub fn of_resource(&self, id: ResourceId) -> Host {
        self.resources[&id]
    }

    pub fn annotations(&self, module: &mut Module) -> Field {
        const STRUCTS: u32 = 0;
        self.annotations.first()?;
        let fields = [&[module.u32_field(STRUCTS)], &self.annotations[..]].concat();
        module.node(&fields)
    }
}

struct Maker<'a> {
    module: &'a mut Module,
    shader: &'a Shader<'a>,
    constants_read: &'a ConstantsRead,
    made: HostTypes,
}

/// A member of a struct that is being made.
struct Part<'a> {
    name: &'a str,
    offset: u32,
    layout: TypeLayoutId,
    /// Absent for a block of constants, which has no type in the source.
    declared: Option<program::TypeId>,
    is_read: bool,
    bit_fields: Field,
}

impl<'a> Maker<'a> {
    fn host(&mut self, resource: &'a Resource) -> Host {
        let described = self.resource(resource);
        let Module { types, constants, globals, .. } = &mut *self.module;
        let held = if self.shader.options.shader_model.0 >= 6 { types.handle() } else { described };
        let [described, held] = [described, held].map(|one| {
            // Reflection looks through only one level of array.
            let count = (!resource.dimensions.is_empty()).then(|| resource.count().unwrap_or(0));
            let whole = count.map_or(one, |count| types.array(one, count));
            types.pointer(whole, AddressSpace::Private)
        });
        if !self.shader.is_library() {
            return Host { symbol: constants.undef(described), variable: None };
        }
        let name = format!("{}.{}", resource.name, globals.len());
        let global =
            Global { name, pointer: held, initializer: None, constant: true, internal: false };
        let variable = Value::Global(globals.push(global));
        let symbol = if held == described {
            variable
        } else {
            constants.intern(described, ConstantKind::Bitcast(variable))
        };
        Host { symbol, variable: Some(variable) }
    }

    fn resource(&mut self, resource: &'a Resource) -> TypeId {
        let Some(contents) = resource.contents else {
            let field = match resource.texel {
                Some((scalar, 1)) => texel_type(scalar),
                Some((scalar, count)) => self.vector(texel_type(scalar), count),
                None => TypeId::I32,
            };
            return self.module.types.named_struct(&class_name(resource), &[field]);
        };
        let shader = self.shader;
        let size = shader.layout.types[contents].size;
        if let (Origin::Block, Shape::Struct { members, .. }) =
            (resource.origin, &shader.layout.types[contents].shape)
        {
            let part = |member: &Member| {
                let end = member.offset.saturating_add(shader.layout.types[member.layout].size);
                let bytes = (resource.id, member.offset)..(resource.id, end);
                let is_read = self.constants_read.range(bytes).next().is_some();
                Part { is_read, ..Part::of(shader, member) }
            };
            return self.structure(&resource.name, size, members.iter().map(part).collect());
        }
        let (name, field) = match resource.is_structured() {
            true => (class_name(resource), "h"),
            false => (resource.name.clone(), resource.name.as_str()),
        };
        let (declared, is_read) = (resource.ty.element, !resource.is_structured());
        let part =
            Part { name: field, offset: 0, layout: contents, declared, is_read, bit_fields: None };
        self.structure(&name, size, vec![part])
    }

    fn vector(&mut self, scalar: TypeId, count: u32) -> TypeId {
        self.module.types.intern(Type::Vector(scalar, count))
    }

    fn ty(&mut self, layout: TypeLayoutId, declared: Option<program::TypeId>) -> TypeId {
        let shader = self.shader;
        let types = &shader.program.types;
        match &shader.layout.types[layout].shape {
            Shape::Scalar(scalar) => stored_type(*scalar),
            Shape::Vector(scalar, count) => self.vector(stored_type(*scalar), (*count).into()),
            Shape::Matrix { matrix, .. } => {
                let (count, length) = matrix.stored_shape();
                let vector = self.vector(stored_type(matrix.scalar), length.into());
                if count == 1 { vector } else { self.module.types.array(vector, count.into()) }
            }
            Shape::Array { element, count, .. } => {
                let element = self.ty(*element, declared);
                self.module.types.array(element, *count)
            }
            Shape::Struct { .. } if let Some(&known) = self.made.structs.get(&layout) => known,
            Shape::Struct { name, members } => {
                let fields = match declared.map(|ty| types[types.innermost(ty)]) {
                    Some(program::Type::Struct(id)) => &types.structs[id].fields[..],
                    _ => &[],
                };
                let part = |(index, member)| match self.bit_fields(fields, index) {
                    None => Part::of(shader, member),
                    bit_fields => Part { name: "", bit_fields, ..Part::of(shader, member) },
                };
                let parts = (0..).zip(members).map(part).collect();
                let mut name = format!("struct.{}", &shader.names[*name]);
                // A number would become part of the name that reflection gives; this prefix does not.
                while self.module.types.is_taken(&name) {
                    name.insert_str(0, "hostlayout.");
                }
                let ty = self.structure(&name, shader.layout.types[layout].size, parts);
                self.made.structs.insert(layout, ty);
                ty
            }
            Shape::Nothing => self.module.types.named_struct("struct.nothing", &[]),
        }
    }

    /// The annotations of the bit-fields that live in field `holder`.
    fn bit_fields(&mut self, fields: &[program::Field], holder: u32) -> Field {
        let (module, shader) = (&mut *self.module, self.shader);
        let annotate = |field: &program::Field| {
            let bits = field.bits.filter(|bits| bits.holder == holder)?;
            let scalar = shader.program.types.scalar(field.ty)?;
            let items = [
                (tag::NAME, module.string_field(&shader.names[field.name])),
                (tag::OFFSET, module.u32_field(bits.shift.into())),
                (tag::COMPONENT_TYPE, module.u32_field(component_type(scalar))),
                (tag::BIT_WIDTH, module.u32_field(bits.width.into())),
            ];
            Some(tagged(module, &items))
        };
        let nodes: Vec<_> = fields.iter().filter_map(annotate).collect();
        module.node_unless_empty(&nodes)
    }

    fn structure(&mut self, name: &str, size: u32, mut parts: Vec<Part>) -> TypeId {
        let layouts = &self.shader.layout.types;
        parts.retain(|part| !matches!(layouts[part.layout].shape, Shape::Nothing));
        let fields: Vec<_> = parts.iter().map(|part| self.ty(part.layout, part.declared)).collect();
        let ty = self.module.types.distinct_struct(name, &fields);

        let mut annotation = vec![self.module.u32_field(size)];
        annotation.extend(parts.iter().map(|part| self.annotate(part)));
        let symbol = self.module.constants.undef(ty);
        self.made
            .annotations
            .extend([self.module.value_field(symbol), self.module.node(&annotation)]);
        ty
    }

    fn annotate(&mut self, part: &Part) -> Field {
        let (module, layouts) = (&mut *self.module, &self.shader.layout.types);
        let mut shape = &layouts[part.layout].shape;
        while let Shape::Array { element, .. } = shape {
            shape = &layouts[*element].shape;
        }
        let (scalar, vector_size, matrix) = match *shape {
            Shape::Scalar(scalar) => (Some(scalar), None, None),
            Shape::Vector(scalar, count) => (Some(scalar), module.u32_field(count.into()), None),
            Shape::Matrix { matrix, .. } => {
                let order = if matrix.orientation == Orientation::RowMajor { 1 } else { 2 };
                let node = module.u32_node(&[matrix.rows.into(), matrix.columns.into(), order]);
                (Some(matrix.scalar), None, node)
            }
            _ => (None, None, None),
        };
        let types = &self.shader.program.types;
        let scalar = match part.declared.map(|ty| types[types.innermost(ty)]) {
            Some(program::Type::Enum(id)) if types.enums[id].is_shown_unsigned => {
                Some(Scalar::Uint)
            }
            _ => scalar,
        };
        let items = [
            (tag::NAME, (!part.name.is_empty()).then(|| module.string_field(part.name)).flatten()),
            (tag::MATRIX, matrix),
            (tag::OFFSET, module.u32_field(part.offset)),
            (tag::COMPONENT_TYPE, scalar.and_then(|s| module.u32_field(component_type(s)))),
            (tag::USED, part.is_read.then(|| module.int_field(TypeId::I1, 1)).flatten()),
            (tag::BIT_FIELDS, part.bit_fields),
            (tag::VECTOR_SIZE, vector_size),
        ];
        tagged(module, &items)
    }
}

impl<'a> Part<'a> {
    fn of(shader: &Shader<'a>, member: &Member) -> Self {
        let Member { name, offset, layout, ty } = *member;
        let name = &shader.names[name];
        Self { name, offset, layout, declared: Some(ty), is_read: false, bit_fields: None }
    }
}

fn texel_type(scalar: Scalar) -> TypeId {
    if scalar == Scalar::Bool { TypeId::I32 } else { register_type(scalar) }
}

/// The name of a resource's type. Reflection tells append and consume buffers apart by it.
fn class_name(resource: &Resource) -> String {
    use ResourceKind::*;
    let access = match (resource.ty.kind, resource.ty.access) {
        (AppendBuffer | ConsumeBuffer | FeedbackTexture { .. }, _) | (_, Access::Read) => "",
        (_, Access::ReadWrite) => "RW",
        (_, Access::RasterizerOrdered) => "RasterizerOrdered",
    };
    let name = match resource.ty.kind {
        Texture(shape) | SampledTexture(shape) => match shape {
            TextureShape::D1 => "Texture1D",
            TextureShape::D1Array => "Texture1DArray",
            TextureShape::D2 => "Texture2D",
            TextureShape::D2Array => "Texture2DArray",
            TextureShape::D2Multisampled => "Texture2DMS",
            TextureShape::D2MultisampledArray => "Texture2DMSArray",
            TextureShape::D3 => "Texture3D",
            TextureShape::Cube => "TextureCube",
            TextureShape::CubeArray => "TextureCubeArray",
        },
        TypedBuffer => "Buffer",
        StructuredBuffer => "StructuredBuffer",
        AppendBuffer => "AppendStructuredBuffer",
        ConsumeBuffer => "ConsumeStructuredBuffer",
        ByteAddressBuffer => "ByteAddressBuffer",
        ConstantBuffer => "ConstantBuffer",
        TextureBuffer => "TextureBuffer",
        Sampler => "SamplerState",
        ComparisonSampler => "SamplerComparisonState",
        AccelerationStructure => "RaytracingAccelerationStructure",
        FeedbackTexture { array: false, .. } => "FeedbackTexture2D",
        FeedbackTexture { array: true, .. } => "FeedbackTexture2DArray",
        SubpassInput { .. } => "SubpassInput",
    };
    match resource.ty.element {
        Some(_) => format!("class.{access}{name}<>"),
        None => format!("struct.{access}{name}"),
    }
}
