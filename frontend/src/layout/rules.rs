//! Where each set of packing rules puts things.

use super::{Member, Rules, Shape, TypeLayout, TypeLayoutId, TypeLayouts};
use crate::Symbol;
use crate::program::{Annotations, Matrix, Orientation, Scalar, Type, TypeId, Types};

/// The bytes in a row of a constant buffer.
pub const ROW: u32 = 16;

/// Rounds up. Sizes saturate, so that the limits on buffers catch an absurd one.
pub(super) fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Rules {
    /// The least alignment of a struct, an array or a matrix's vectors.
    fn aggregate_alignment(self) -> u32 {
        match self {
            Rules::Legacy | Rules::Std140 | Rules::RelaxedStd140 => ROW,
            _ => 1,
        }
    }

    fn vector(self, scalar: Scalar, length: u16) -> TypeLayout {
        let alignment = match self {
            Rules::Legacy | Rules::Structured | Rules::StructuredByRow | Rules::Scalar => {
                scalar.size()
            }
            _ => scalar.size() * u32::from(length).min(4).next_power_of_two(),
        };
        let size = scalar.size() * u32::from(length);
        TypeLayout { size, alignment, shape: Shape::Vector(scalar, length) }
    }

    /// A run of `count` elements, given its shape for a stride.
    fn run(self, element: &TypeLayout, count: u32, shape: impl Fn(u32) -> Shape) -> TypeLayout {
        let alignment = element.alignment.max(self.aggregate_alignment());
        let stride = align(element.size, alignment);
        let last = if self == Rules::Legacy { element.size } else { stride };
        let size =
            count.checked_sub(1).map_or(0, |n| stride.saturating_mul(n).saturating_add(last));
        TypeLayout { size, alignment, shape: shape(stride) }
    }

    fn matrix(self, matrix: Matrix) -> TypeLayout {
        let (count, length) = matrix.stored_shape();
        let vector = self.vector(matrix.scalar, length.into());
        let mut layout = self.run(&vector, count.into(), |stride| Shape::Matrix { matrix, stride });
        if self == Rules::Legacy {
            if count == 1 {
                layout.alignment = vector.alignment;
            }
            // DXC reserves four bytes for each 16-bit component of the last vector.
            if matrix.scalar.size() == 2 {
                layout.size += vector.size;
            }
        }
        layout
    }

    /// Vulkan has a vector for a matrix of one row or column, unless Direct3D's rules spread it.
    fn vulkan_matrix(self, mut matrix: Matrix) -> TypeLayout {
        matrix.orientation = match (self, matrix.rows, matrix.columns) {
            (Rules::Legacy, ..) => matrix.orientation,
            (Rules::StructuredByRow, ..) | (_, 1, _) => Orientation::RowMajor,
            (_, _, 1) => Orientation::ColumnMajor,
            _ => matrix.orientation,
        };
        let (count, length) = matrix.stored_shape();
        let vector = self.vector(matrix.scalar, length.into());
        let shape = |stride| Shape::Matrix { matrix, stride };
        match count {
            1 => TypeLayout { shape: shape(vector.size), ..vector },
            _ => self.run(&vector, count.into(), shape),
        }
    }

    /// The first offset at or after `end` where a member may go.
    pub(super) fn place(self, end: u32, member: &TypeLayout) -> u32 {
        let (alignment, packed_size) = match (self, &member.shape) {
            (Rules::Legacy, Shape::Matrix { matrix, .. }) => {
                (member.alignment, matrix.scalar.size() * u32::from(matrix.rows * matrix.columns))
            }
            (Rules::Legacy, _) => (member.alignment, member.size),
            (Rules::RelaxedStd140 | Rules::RelaxedStd430, Shape::Vector(scalar, _))
                if scalar.size() <= 4 =>
            {
                (scalar.size(), member.size)
            }
            (Rules::RelaxedStd140 | Rules::RelaxedStd430, Shape::Matrix { matrix, .. })
                if matrix.stored_shape().0 == 1 && matrix.scalar.size() <= 4 =>
            {
                (matrix.scalar.size(), member.size)
            }
            _ => return align(end, member.alignment),
        };
        let offset = align(end, alignment);
        let straddles_rows = (offset % ROW).saturating_add(packed_size) > ROW;
        if straddles_rows { align(offset, ROW) } else { offset }
    }
}

/// A field of a struct, or a constant of a buffer, that is yet to be placed.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub name: Symbol,
    pub ty: TypeId,
    pub layout: TypeLayoutId,
    /// The offset that the source gives it.
    pub offset: Option<u32>,
}

impl TypeLayouts {
    pub fn of(&mut self, types: &Types, ty: TypeId, rules: Rules) -> TypeLayoutId {
        if let Some(&known) = self.known.get(&(ty, rules)) {
            return known;
        }
        let scalar =
            |scalar| TypeLayout { shape: Shape::Scalar(scalar), ..rules.vector(scalar, 1) };
        let layout = match types[ty] {
            Type::Scalar(ty) => scalar(ty),
            Type::Enum(id) => scalar(types.enums[id].underlying),
            Type::Vector(scalar, length) => rules.vector(scalar, length),
            Type::Matrix(matrix) if self.for_vulkan => rules.vulkan_matrix(matrix),
            Type::Matrix(matrix) => rules.matrix(matrix),
            Type::Array(element, Some(count)) => {
                let element = self.of(types, element, rules);
                match self[element].shape {
                    Shape::Nothing => TypeLayout::NOTHING,
                    _ => rules.run(&self[element], count, |stride| Shape::Array {
                        element,
                        count,
                        stride,
                    }),
                }
            }
            Type::Struct(id) => {
                let declaration = &types.structs[id];
                let fields = (0..).zip(&declaration.fields).map(|(index, field)| {
                    let layout = match field.bits {
                        Some(bits) if bits.holder != index => {
                            self.layouts.push(TypeLayout::NOTHING)
                        }
                        _ => self.of_field(types, field.ty, rules),
                    };
                    let offset = self.vulkan_offset(&field.annotations);
                    let name = match types[field.ty] {
                        Type::Struct(base) if field.is_base => types.structs[base].name,
                        _ => field.name,
                    };
                    Declared { name, ty: field.ty, layout, offset }
                });
                let fields: Vec<_> = fields.collect();
                self.structure(declaration.name, &fields, rules, Container::Struct)
            }
            Type::Array(_, None) | Type::Object(_) | Type::String | Type::Void => {
                TypeLayout::NOTHING
            }
        };
        let id = self.layouts.push(layout);
        self.enumerations.extend(if let Type::Enum(named) = types[ty] {
            Some((id, named))
        } else {
            None
        });
        self.known.insert((ty, rules), id);
        id
    }

    /// In a struct, but not directly in a buffer, DXC aligns what is declared with minimum
    /// precision as if it still took four bytes.
    fn of_field(&mut self, types: &Types, ty: TypeId, rules: Rules) -> TypeLayoutId {
        let id = self.of(types, ty, rules);
        let was_min_precision = types.synonym_tag(ty) != 0;
        if !was_min_precision
            || rules != Rules::Legacy
            || self.for_vulkan
            || self[id].alignment >= 4
        {
            return id;
        }
        self.layouts.push(TypeLayout { alignment: 4, ..self[id].clone() })
    }

    pub(super) fn vulkan_offset(&self, annotations: &Annotations) -> Option<u32> {
        annotations.vulkan.as_ref().filter(|_| self.for_vulkan)?.offset
    }

    pub(super) fn structure(
        &self,
        name: Symbol,
        fields: &[Declared],
        rules: Rules,
        container: Container,
    ) -> TypeLayout {
        let end_of = |field: &Declared, offset: u32| offset.saturating_add(self[field.layout].size);
        let placed_ends = fields.iter().filter_map(|field| Some(end_of(field, field.offset?)));
        let mut size = placed_ends.max().unwrap_or(0);
        let is_direct3d_buffer = container == Container::Buffer && !self.for_vulkan;
        let mut end = if container == Container::Buffer { size } else { 0 };
        let mut alignment = rules.aggregate_alignment();
        let mut row_is_min_precision = false;
        let mut members = Vec::with_capacity(fields.len());
        for field in fields {
            let layout = &self[field.layout];
            let offset = match field.offset {
                Some(offset) => offset,
                None if layout.size == 0 => end,
                None => {
                    // A buffer's minimum-precision constants share no row with its others.
                    if is_direct3d_buffer && !matches!(layout.shape, Shape::Array { .. }) {
                        let is_min_precision = self.ends_in_min_precision(field.layout);
                        if std::mem::replace(&mut row_is_min_precision, is_min_precision)
                            != is_min_precision
                        {
                            end = align(end, ROW);
                        }
                    }
                    rules.place(end, layout)
                }
            };
            if field.offset.is_none() || container == Container::Struct {
                end = end_of(field, offset);
            }
            size = size.max(end);
            alignment = alignment.max(layout.alignment);
            members.push(Member { name: field.name, offset, layout: field.layout, ty: field.ty });
        }
        let is_padded = !matches!(rules, Rules::Legacy);
        let size = if is_padded { align(size, alignment) } else { size };
        TypeLayout { size, alignment, shape: Shape::Struct { name, members } }
    }

    fn ends_in_min_precision(&self, layout: TypeLayoutId) -> bool {
        match &self[layout].shape {
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) => scalar.is_min_precision(),
            Shape::Matrix { matrix, .. } => matrix.scalar.is_min_precision(),
            Shape::Array { element, .. } => self.ends_in_min_precision(*element),
            Shape::Struct { members, .. } => {
                members.last().is_some_and(|last| self.ends_in_min_precision(last.layout))
            }
            Shape::Nothing => false,
        }
    }
}

/// What a list of members belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Struct,
    /// In Direct3D, constants without an offset go after all of those that have one.
    Buffer,
}

impl TypeLayout {
    const NOTHING: Self = Self { size: 0, alignment: 1, shape: Shape::Nothing };
}
