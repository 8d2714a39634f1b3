//! The members of buffers, from LLVM's types and their annotations.

use hlslc_frontend::program::Scalar;
use rustc_hash::FxHashMap;

use super::{Node, records_usage};
use crate::bitcode::stored::{self, Metadata, Module, TypeId};
use crate::metadata::member_tag as tag;

/// A few nested structs can stand for any number of members.
const MAX_MEMBERS: usize = 1 << 20;
const ROW: u32 = 16;

pub struct Member {
    pub name: String,
    /// From the start of the struct or buffer that holds it.
    pub offset: u32,
    /// Only known of a buffer's own members.
    pub is_used: bool,
    pub ty: Type,
    /// The names and widths of the bit-fields that share it.
    pub bit_fields: Vec<(String, u32)>,
}

impl Member {
    pub fn end(&self) -> u32 {
        self.offset.saturating_add(self.ty.size())
    }
}

pub struct Type {
    pub shape: Shape,
    /// The lengths of the arrays around it, outermost first.
    pub dimensions: Vec<u32>,
    /// The bytes in one element, and from one to the next.
    pub element_size: u32,
    pub stride: u32,
}

impl Type {
    pub fn element_count(&self) -> u32 {
        self.dimensions.iter().fold(1, |count, &length| count.saturating_mul(length))
    }

    pub fn size(&self) -> u32 {
        let before_last = self.element_count().saturating_sub(1);
        before_last.saturating_mul(self.stride).saturating_add(self.element_size)
    }
}

pub enum Shape {
    Scalar(Scalar),
    Vector(Scalar, u32),
    Matrix {
        scalar: Scalar,
        rows: u32,
        columns: u32,
        is_row_major: bool,
    },
    /// Its name is LLVM's, with a prefix such as `struct.`.
    Struct {
        name: String,
        members: Vec<Member>,
    },
    /// A resource, or anything else that takes no room in a buffer.
    Object,
}

/// The scalar with this number in metadata.
pub fn scalar(number: u32, native_16bit: bool) -> Option<Scalar> {
    use Scalar::*;
    const F16: u32 = 8;
    const SNORM_F16: u32 = 11;
    let plain =
        if (SNORM_F16..17).contains(&number) { F16 + (number - SNORM_F16) / 2 } else { number };
    let narrow = match native_16bit {
        true => [Int16, Uint16, Float16],
        false => [Min16Int, Min16Uint, Min16Float],
    };
    let mut all = [Bool, Int, Uint, Int64, Uint64, Float, Double].into_iter().chain(narrow);
    all.find(|&scalar| crate::shader::component_type(scalar) == plain)
}

impl Node<'_> {
    pub(super) fn ty(self) -> Option<TypeId> {
        let Metadata::Value(value) = self.module.metadata[self.field?] else { return None };
        Some(self.module.values[value].ty)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    /// That of constant buffers, whose offsets the annotations give.
    Rows,
    /// That of LLVM's data layout.
    Structured,
}

pub(super) struct Types<'a> {
    module: &'a Module,
    annotations: FxHashMap<TypeId, Node<'a>>,
    /// The size and alignment of each type under the data layout.
    layouts: Vec<(u32, u32)>,
    records_usage: bool,
    member_count: usize,
}

impl<'a> Types<'a> {
    pub fn new(module: &'a Module) -> Self {
        const STRUCTS: u32 = 0;
        let lists = Node::named(module, "dx.typeAnnotations");
        let pairs =
            lists.filter(|it| it.at(0).number() == Some(STRUCTS)).flat_map(|it| it.pairs(1));
        let mut types = Self {
            module,
            annotations: pairs.filter_map(|(symbol, node)| Some((symbol.ty()?, node))).collect(),
            layouts: Vec::new(),
            records_usage: records_usage(module),
            member_count: 0,
        };
        module.types.values().for_each(|ty| types.layouts.push(types.lay_out(ty)));
        types
    }

    pub fn is_exhausted(&self) -> bool {
        self.member_count > MAX_MEMBERS
    }

    pub fn size_of(&self, ty: TypeId) -> u32 {
        self.layouts[ty.index()].0
    }

    fn lay_out(&self, ty: &stored::Type) -> (u32, u32) {
        use stored::Type::*;
        let bytes = match *ty {
            Array(element, count) | Vector(element, count) => {
                let (size, alignment) = self.layouts[element.index()];
                return (size.saturating_mul(count), alignment);
            }
            Struct { ref fields, .. } => {
                let widest = fields.iter().map(|field| self.layouts[field.index()].1).max();
                let last = self.offsets(fields).into_iter().zip(fields).next_back();
                let end = last.map_or(0, |(offset, &ty)| offset.saturating_add(self.size_of(ty)));
                return (round_up(end, widest.unwrap_or(1)), widest.unwrap_or(1));
            }
            Int(64) | Primitive("double") => 8,
            Int(16) | Primitive("half") if self.module.has_native_16bit() => 2,
            _ => 4,
        };
        (bytes, bytes)
    }

    fn offsets(&self, fields: &[TypeId]) -> Vec<u32> {
        let place = |end: &mut u32, field: &TypeId| {
            let (size, alignment) = self.layouts[field.index()];
            let offset = round_up(*end, alignment);
            *end = offset.saturating_add(size);
            Some(offset)
        };
        fields.iter().scan(0, place).collect()
    }

    /// Those of a struct that has an annotation.
    pub fn members(&mut self, ty: TypeId, packing: Packing) -> Option<Vec<Member>> {
        let annotation = *self.annotations.get(&ty)?;
        let fields = self.module.types[ty].parts();
        self.member_count += fields.len();
        if self.is_exhausted() {
            return None;
        }
        let offsets = self.offsets(fields);
        let name = |node: Node| node.tagged(tag::NAME).text().unwrap_or_default().to_owned();
        let member = |((&ty, node), offset): ((&TypeId, Node), u32)| Member {
            name: name(node),
            offset: match packing {
                Packing::Rows => node.tagged(tag::OFFSET).number().unwrap_or(0),
                Packing::Structured => offset,
            },
            is_used: !self.records_usage || node.tagged(tag::USED).number().unwrap_or(0) != 0,
            ty: self.ty(ty, node, packing),
            bit_fields: (node.tagged(tag::BIT_FIELDS).items())
                .map(|it| (name(it), it.tagged(tag::BIT_WIDTH).number().unwrap_or(0)))
                .collect(),
        };
        Some(fields.iter().zip(annotation.items().skip(1)).zip(offsets).map(member).collect())
    }

    fn ty(&mut self, mut ty: TypeId, node: Node, packing: Packing) -> Type {
        let module = self.module;
        let component = node.tagged(tag::COMPONENT_TYPE).number();
        let scalar = component.and_then(|number| scalar(number, module.has_native_16bit()));
        let stated = scalar.and_then(|scalar| match node.tagged(tag::MATRIX).numbers(0) {
            Some([rows, columns, order]) => {
                Some(Shape::Matrix { scalar, rows, columns, is_row_major: order == 1 })
            }
            None => node.tagged(tag::VECTOR_SIZE).number().map(|it| Shape::Vector(scalar, it)),
        });
        let mut dimensions = Vec::new();
        while let stored::Type::Array(element, length) = module.types[ty]
            && !stated.as_ref().is_some_and(|shape| self.is_stored_as(shape, ty))
        {
            dimensions.push(length);
            ty = element;
        }
        let shape = stated.unwrap_or_else(|| match (&module.types[ty], scalar) {
            (&stored::Type::Vector(_, count), Some(scalar)) => Shape::Vector(scalar, count),
            (stored::Type::Struct { name: Some(name), .. }, _) if !is_object(name) => {
                let mut members = self.members(ty, packing).unwrap_or_default();
                members.retain(|member| !matches!(member.ty.shape, Shape::Object));
                if members.iter().all(|member| member.ty.size() == 0) {
                    members.clear();
                }
                Shape::Struct { name: name.clone(), members }
            }
            (stored::Type::Struct { .. }, _) | (_, None) => Shape::Object,
            (_, Some(scalar)) => Shape::Scalar(scalar),
        });
        let (element_size, stride) = match packing {
            Packing::Rows => (shape.size_in_rows(), round_up(shape.size_in_rows(), ROW)),
            Packing::Structured => (self.size_of(ty), self.size_of(ty)),
        };
        Type { shape, dimensions, element_size, stride }
    }

    /// Whether an array is the vector or matrix itself, and not an array of them.
    fn is_stored_as(&self, shape: &Shape, mut ty: TypeId) -> bool {
        let Some((_, vectors, length)) = shape.vectors() else { return false };
        let (mut scalars, mut levels) = (1u32, 0);
        while let stored::Type::Array(inner, count) | stored::Type::Vector(inner, count) =
            self.module.types[ty]
        {
            (ty, scalars, levels) = (inner, scalars.saturating_mul(count), levels + 1);
        }
        scalars == vectors.saturating_mul(length) && levels <= vectors.min(2)
    }
}

impl Shape {
    /// The scalar, the number of vectors, and the length of each, as they lie in memory.
    fn vectors(&self) -> Option<(Scalar, u32, u32)> {
        Some(match *self {
            Shape::Scalar(scalar) => (scalar, 1, 1),
            Shape::Vector(scalar, count) => (scalar, 1, count),
            Shape::Matrix { scalar, rows, columns, is_row_major: true } => (scalar, rows, columns),
            Shape::Matrix { scalar, rows, columns, .. } => (scalar, columns, rows),
            Shape::Struct { .. } | Shape::Object => return None,
        })
    }

    fn size_in_rows(&self) -> u32 {
        if let Shape::Struct { members, .. } = self {
            return members.last().map_or(0, Member::end);
        }
        self.vectors().map_or(0, |(scalar, vectors, length)| {
            let bytes = scalar.size().saturating_mul(length);
            round_up(bytes, ROW).saturating_mul(vectors.saturating_sub(1)).saturating_add(bytes)
        })
    }
}

fn round_up(bytes: u32, alignment: u32) -> u32 {
    bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// Whether a struct is one of HLSL's resources or samplers.
fn is_object(name: &str) -> bool {
    let name = name.trim_start_matches("hostlayout.");
    match name.strip_prefix("class.").and_then(|it| it.split_once('<')) {
        Some((template, _)) => template.contains("Texture") || template.ends_with("Buffer"),
        None => name.strip_prefix("struct.").is_some_and(|name| {
            name.ends_with("ByteAddressBuffer")
                || matches!(name, "SamplerState" | "SamplerComparisonState")
        }),
    }
}
