//! Recovers the declarations of resources from a library's metadata.

use hlslc_frontend::Span;
use hlslc_frontend::layout::{
    Member, Origin, Resource, ResourceId, Shape, TypeLayout, TypeLayoutId,
};
use hlslc_frontend::program::{
    self, Access, Annotations, FeedbackKind, Matrix, Modifiers, Normalization, Orientation,
    Register, RegisterClass, ResourceKind, ResourceType, Scalar, TextureShape,
};
use rustc_hash::FxHashMap;

use super::Declarations;
use super::library::{Library, Node};
use crate::ir::{GlobalId, Module, Type, TypeId, Value};
use crate::metadata::{member_tag, resource_tag};
use crate::reflect::shape::{CONSTANTS, SAMPLER, STRUCTURED};

const CLASSES: [RegisterClass; 4] = {
    use RegisterClass::*;
    [ShaderResource, UnorderedAccess, ConstantBuffer, Sampler]
};

/// What both a resource's node and a handle's annotation tell, in DXIL's numbers.
#[derive(Default)]
struct Traits {
    shape: u32,
    is_writable: bool,
    is_ordered: bool,
    is_coherent: bool,
    /// A texel's type, a sampler's mode, or a feedback texture's kind.
    variant: u32,
    components: u32,
    samples: u32,
    /// Of a constant buffer, or of a structured buffer's element.
    size: u32,
    alignment: u32,
}

impl Declarations {
    /// Declares a library's resources, and returns the one that each variable stands for.
    pub fn add_resources(&mut self, library: &Library) -> Option<FxHashMap<GlobalId, ResourceId>> {
        let code = &library.code;
        let [plain, annotated] = [code, library.reflection.as_ref().unwrap_or(code)]
            .map(|module| Node::first(module, "dx.resources"));
        let mut declared = Vec::new();
        for (at, class) in CLASSES.into_iter().enumerate() {
            for (plain, annotated) in plain.at(at).items().zip(annotated.at(at).items()) {
                let symbol = plain.at(1).value()?;
                let inner = code.constants.get(symbol).and_then(|c| c.kind.operands().first());
                let Value::Global(variable) = *inner.unwrap_or(&symbol) else { return None };
                declared.push((variable, class, annotated));
            }
        }
        let add = |(variable, class, node): (GlobalId, _, _)| {
            let name = super::without_number(&code.globals[variable].name);
            Some((variable, self.add_variable(name, class, node)?))
        };
        declared.into_iter().map(add).collect()
    }

    fn add_variable(&mut self, name: &str, class: RegisterClass, node: Node) -> Option<ResourceId> {
        let types = &node.module.types;
        let whole = types.inner(node.at(1).ty()?);
        let host = types.inner(whole);
        let mut resource = self.resource(name, Origin::Variable, traits(class, node, host)?)?;
        let [space, first, count] = node.numbers(3)?.map(|n| (n != u32::MAX).then_some(n));
        resource.dimensions.extend((host != whole).then_some(count));
        let slot = first.map(|first| (class, first));
        resource.annotations.registers.push(Register { slot, space, span: Span::NONE });

        let reorders =
            node.items().next_back()?.tagged(resource_tag::REORDER_COHERENT).field.is_some();
        resource.annotations.modifiers.set(Modifiers::REORDER_COHERENT, reorders);

        // Only the name of its type tells these from other structured buffers.
        match types.overload_name(host) {
            name if name.starts_with("class.Append") => {
                resource.ty.kind = ResourceKind::AppendBuffer
            }
            name if name.starts_with("class.Consume") => {
                resource.ty.kind = ResourceKind::ConsumeBuffer
            }
            _ => {}
        }
        let annotation = annotation(node.module, host);
        if let Some(members) = annotation.and_then(|it| self.members(host, it)) {
            resource.contents = Some(match resource.origin {
                Origin::Block => self.structure(name, annotation?.at(0).number()?, 1, members),
                _ => members.first()?.layout,
            });
        }

        let key = |r: &Resource| {
            (r.ty, r.count(), r.contents, r.globally_coherent, r.declared_register())
        };
        let is_same =
            |(_, known): &(_, &Resource)| known.name == name && key(known) == key(&resource);
        let known = self.layout.resources.iter().find(is_same).map(|(id, _)| id);
        let id = known.unwrap_or_else(|| self.layout.resources.push(resource));
        let members = annotation.into_iter().flat_map(Node::items);
        let read = members.filter(|member| member.tagged(member_tag::USED).field.is_some());
        let offsets = read.filter_map(|member| member.tagged(member_tag::OFFSET).number());
        self.constants_read.extend(offsets.map(|offset| (id, offset)));
        Some(id)
    }

    /// The resource for the descriptors in a heap that are annotated with these properties.
    pub fn heap_resource(&mut self, [basic, detail]: [u32; 2]) -> Option<ResourceId> {
        if let Some(&known) = self.heap_resources.get(&[basic, detail]) {
            return Some(known);
        }
        let [variant, components, samples, _] = detail.to_le_bytes().map(u32::from);
        let (shape, bit) = (basic & 0xff, |at: u32| basic >> at & 1);
        let traits = Traits {
            shape,
            is_writable: bit(12) != 0,
            is_ordered: bit(13) != 0,
            is_coherent: bit(14) != 0,
            variant: if shape == SAMPLER { bit(15) } else { variant },
            components,
            samples,
            size: detail,
            alignment: 1 << (basic >> 8 & 0xf),
        };
        let resource = self.resource("DescriptorHeap", Origin::Heap, traits)?;
        let resource = Resource { origin: Origin::Heap, dimensions: vec![None], ..resource };
        let id = self.layout.resources.push(resource);
        Some(*self.heap_resources.entry([basic, detail]).or_insert(id))
    }

    /// A resource whose contents have a size, but no members.
    fn resource(&mut self, name: &str, origin: Origin, traits: Traits) -> Option<Resource> {
        use ResourceKind::*;
        let access = match traits {
            Traits { is_ordered: true, .. } => Access::RasterizerOrdered,
            Traits { is_writable: true, .. } => Access::ReadWrite,
            _ => Access::Read,
        };
        let kind = kind(&traits)?;
        let ty = ResourceType { kind, access, element: None, normalization: None, samples: 0 };
        let mut resource =
            Resource::new(name.into(), Span::NONE, ty, origin, Annotations::default());
        resource.globally_coherent = traits.is_coherent;
        match kind {
            Texture(_) | TypedBuffer => {
                let (scalar, normalization) = self.texel(traits.variant)?;
                let texel = program::Type::Vector(scalar, traits.components as u16);
                let element = Some(self.program.types.intern(texel));
                resource.ty =
                    ResourceType { element, normalization, samples: traits.samples, ..ty };
            }
            StructuredBuffer | ConstantBuffer | TextureBuffer => {
                resource.contents =
                    Some(self.structure(name, traits.size, traits.alignment, Vec::new()));
                if kind == StructuredBuffer {
                    resource.ty.element = Some(self.program.types.intern(program::Type::Void));
                    resource.stride = traits.size;
                } else {
                    resource.origin = Origin::Block;
                }
            }
            _ => {}
        }
        Some(resource)
    }

    fn texel(&self, number: u32) -> Option<(Scalar, Option<Normalization>)> {
        const F16: u32 = 8;
        const SNORM_F16: u32 = 11;
        let Some(at) = number.checked_sub(SNORM_F16) else {
            return Some((self.scalar(number)?, None));
        };
        let sign = if at % 2 == 0 { Normalization::Signed } else { Normalization::Unsigned };
        Some((self.scalar(F16 + at / 2)?, Some(sign)))
    }

    /// The scalar with this number in metadata.
    pub fn scalar(&self, number: u32) -> Option<Scalar> {
        crate::reflect::scalar(number, self.native_16bit)
    }

    fn structure(
        &mut self,
        name: &str,
        size: u32,
        alignment: u32,
        members: Vec<Member>,
    ) -> TypeLayoutId {
        let shape = Shape::Struct { name: self.names.intern(name), members };
        self.layout.types.intern(TypeLayout { size, alignment, shape })
    }

    fn members(&mut self, ty: TypeId, annotation: Node) -> Option<Vec<Member>> {
        let unknown = self.program.types.intern(program::Type::Void);
        let member = |(&ty, node): (&TypeId, Node)| {
            Some(Member {
                name: self.names.intern(node.tagged(member_tag::NAME).text().unwrap_or("")),
                offset: node.tagged(member_tag::OFFSET).number()?,
                layout: self.member_layout(ty, node)?,
                ty: unknown,
            })
        };
        annotation
            .module
            .types
            .fields(ty)
            .iter()
            .zip(annotation.items().skip(1))
            .map(member)
            .collect()
    }

    /// Reflection records no strides, so these are the least that they could be.
    fn member_layout(&mut self, ty: TypeId, node: Node) -> Option<TypeLayoutId> {
        let (module, types) = (node.module, &node.module.types);
        let (size, alignment) = (module.size_of(ty), types.alignment(ty));
        let scalar = node.tagged(member_tag::COMPONENT_TYPE).number().and_then(|n| self.scalar(n));
        let matrix = node.tagged(member_tag::MATRIX).numbers(0).zip(scalar);
        let matrix = matrix.map(|([rows, columns, order], scalar)| {
            let orientation =
                if order == 1 { Orientation::RowMajor } else { Orientation::ColumnMajor };
            Matrix { scalar, rows: rows as u8, columns: columns as u8, orientation }
        });
        // A matrix of one vector is that vector; any other is an array of them.
        let vectors = matrix.map_or(1, |matrix| matrix.stored_shape().0);
        let holds_vectors = matches!(types[types.inner(ty)], Type::Vector(..));
        let shape = match (&types[ty], matrix) {
            (&Type::Array(element, count), _) if vectors == 1 || !holds_vectors => {
                let stride = module.size_of(element);
                Shape::Array { element: self.member_layout(element, node)?, count, stride }
            }
            (_, Some(matrix)) => Shape::Matrix { matrix, stride: size / u32::from(vectors) },
            (&Type::Vector(_, count), _) => Shape::Vector(scalar?, count as u16),
            (Type::Struct { .. }, _) => {
                let annotation = annotation(module, ty)?;
                let name = super::without_number(types.overload_name(ty));
                let (size, members) = (annotation.at(0).number()?, self.members(ty, annotation)?);
                return Some(self.structure(
                    name.trim_start_matches("hostlayout.").trim_start_matches("struct."),
                    size,
                    alignment,
                    members,
                ));
            }
            _ => Shape::Scalar(scalar?),
        };
        Some(self.layout.types.intern(TypeLayout { size, alignment, shape }))
    }
}

fn annotation(module: &Module, wanted: TypeId) -> Option<Node<'_>> {
    let mut all = Node::first(module, "dx.typeAnnotations").annotated();
    all.find(|&(ty, _)| ty == wanted).map(|(_, annotation)| annotation)
}

fn traits(class: RegisterClass, node: Node, host: TypeId) -> Option<Traits> {
    const UINT64: u32 = 7;
    const DOUBLE: u32 = 10;
    let (module, first, extras) = (node.module, node.at(6).number()?, node.items().next_back()?);
    let extra = |tag| extras.tagged(tag).number();
    let contents = module.types.fields(host).first().copied().unwrap_or(host);
    let common = Traits {
        shape: first,
        variant: match module.types.inner(contents) {
            TypeId::I64 => UINT64,
            TypeId::F64 => DOUBLE,
            _ => {
                extra(resource_tag::TEXEL_TYPE).or(extra(resource_tag::FEEDBACK_KIND)).unwrap_or(0)
            }
        },
        components: if let Type::Vector(_, count) = module.types[contents] { count } else { 1 },
        size: extra(resource_tag::STRIDE).unwrap_or_else(|| module.size_of(host)),
        alignment: module.types.alignment(host),
        ..Traits::default()
    };
    Some(match class {
        RegisterClass::ShaderResource => Traits { samples: node.at(7).number()?, ..common },
        RegisterClass::UnorderedAccess => {
            let [is_coherent, _has_counter, is_ordered] = node.numbers(7)?.map(|bit| bit != 0);
            Traits { is_writable: true, is_coherent, is_ordered, ..common }
        }
        RegisterClass::ConstantBuffer => Traits { shape: CONSTANTS, size: first, ..common },
        RegisterClass::Sampler => Traits { shape: SAMPLER, variant: first, ..common },
    })
}

fn kind(&Traits { shape, variant, .. }: &Traits) -> Option<ResourceKind> {
    use ResourceKind::*;
    use TextureShape::*;
    const TEXTURES: [TextureShape; 9] =
        [D1, D2, D2Multisampled, D3, Cube, D1Array, D2Array, D2MultisampledArray, CubeArray];
    Some(match shape {
        1..=9 => Texture(TEXTURES[shape as usize - 1]),
        10 => TypedBuffer,
        11 => ByteAddressBuffer,
        STRUCTURED => StructuredBuffer,
        CONSTANTS => ConstantBuffer,
        SAMPLER if variant == 0 => Sampler,
        SAMPLER => ComparisonSampler,
        15 => TextureBuffer,
        16 => AccelerationStructure,
        17 | 18 => {
            let kind =
                if variant == 0 { FeedbackKind::MinMip } else { FeedbackKind::MipRegionUsed };
            FeedbackTexture { array: shape == 18, kind }
        }
        _ => return None,
    })
}
