//! Buffers as GLSL and WGSL can declare them.
//!
//! Neither lets a struct state its offsets. So that a buffer holds the same bytes on every target,
//! gaps are filled with padding, and what would still land elsewhere is declared as plain words.

use hlslc_codegen::view::{Function, Kind, Place, Step};
use hlslc_frontend::layout::{Member, Resource, ResourceId, Shape, TypeLayoutId, TypeLayouts};
use hlslc_frontend::program::ResourceKind;
use hlslc_frontend::translation::Translation;
use rustc_hash::FxHashSet;
use spirv::{Decoration, Word};

use super::{Input, Module, StoredMatrix, Ty, unqualified};

pub(crate) const ROW: u32 = 16;

/// How a language places what is in a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Placement {
    Std140,
    /// And WGSL's storage buffers.
    Std430,
    /// As std430, but arrays and structs must happen to lie as they would in std140.
    WgslUniform,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    alignment: u32,
}

impl Placement {
    /// `None` unless the language would put every part where the layout does.
    fn extent(self, layouts: &TypeLayouts, layout: TypeLayoutId) -> Option<Extent> {
        let vector = |scalar: u32, length: u32| Extent {
            size: scalar * length,
            alignment: scalar * length.next_power_of_two(),
        };
        let array = |element: Extent, count: u32, stride: u32| {
            let alignment = element.alignment.max(if self == Self::Std140 { ROW } else { 1 });
            let is_natural = stride == element.size.next_multiple_of(alignment)
                && (self == Self::Std430 || stride.is_multiple_of(ROW));
            is_natural.then_some(Extent { size: count.checked_mul(stride)?, alignment })
        };
        match layouts[layout].shape {
            Shape::Nothing => None,
            Shape::Scalar(scalar) => Some(vector(scalar.size(), 1)),
            Shape::Vector(scalar, length) => Some(vector(scalar.size(), length.into())),
            Shape::Matrix { matrix, stride } => {
                let (count, length) = matrix.stored_shape();
                let stored = vector(matrix.scalar.size(), length.into());
                match StoredMatrix::of(matrix) {
                    StoredMatrix::Vector => Some(stored),
                    _ => array(stored, count.into(), stride),
                }
            }
            Shape::Array { element, count, stride } => {
                array(self.extent(layouts, element)?, count, stride)
            }
            Shape::Struct { ref members, .. } => {
                let mut whole =
                    Extent { size: 0, alignment: if self == Self::Std140 { ROW } else { 1 } };
                for member in members.iter().filter(|it| layouts[it.layout].size > 0) {
                    let Extent { size, alignment } = self.place(layouts, member)?;
                    (member.offset == whole.size.next_multiple_of(alignment)).then_some(())?;
                    whole = Extent {
                        size: member.offset + size,
                        alignment: whole.alignment.max(alignment),
                    };
                }
                Some(Extent { size: whole.size.next_multiple_of(whole.alignment), ..whole })
            }
        }
    }

    /// A member's extent, if it can be where it is.
    fn place(self, layouts: &TypeLayouts, member: &Member) -> Option<Extent> {
        let extent = self.extent(layouts, member.layout)?;
        let is_aggregate =
            matches!(layouts[member.layout].shape, Shape::Array { .. } | Shape::Struct { .. });
        let grid = if is_aggregate && self == Self::WgslUniform { ROW } else { 1 };
        let is_aligned = member.offset.is_multiple_of(extent.alignment.max(grid));
        (is_aligned && extent.size.is_multiple_of(grid)).then_some(extent)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// As the source declares it.
    Typed(TypeLayoutId),
    /// One component of a vector that is not aligned as a whole, or padding.
    Scalar(Ty),
    /// So many vectors of four words.
    Rows(u32),
}

pub(crate) struct Field {
    name: String,
    pub offset: u32,
    pub form: Form,
}

/// The members of a block in order of their offsets, with no gap between them.
struct Fields {
    list: Vec<Field>,
    end: u32,
    paddings: u32,
}

impl Fields {
    /// Fails if it would overlap the last, which takes up to `self.end` in the language.
    fn push(&mut self, name: String, offset: u32, form: Form, extent: Extent) -> Option<()> {
        (offset >= self.end).then_some(())?;
        while self.end.next_multiple_of(extent.alignment) < offset {
            let rows = if self.end.is_multiple_of(ROW) { (offset - self.end) / ROW } else { 0 };
            let (padding, size) =
                if rows > 0 { (Form::Rows(rows), rows * ROW) } else { (Form::Scalar(Ty::UINT), 4) };
            (self.end.is_multiple_of(4) && self.end + size <= offset).then_some(())?;
            self.list.push(Field {
                name: format!("padding{}", self.paddings),
                offset: self.end,
                form: padding,
            });
            (self.end, self.paddings) = (self.end + size, self.paddings + 1);
        }
        self.list.push(Field { name, offset, form });
        self.end = offset + extent.size;
        Some(())
    }
}

/// The buffers with an atomic operation on a float or on a vector's component, if they are for
/// WGSL. It has neither, and cannot declare one binding with two types.
pub(super) fn untyped_atomics(input: Input) -> FxHashSet<ResourceId> {
    if input.vulkan.translation != Some(Translation::Wgsl) {
        return FxHashSet::default();
    }
    let buffer = |function: &Function, kind: &Kind| {
        let Kind::Atomic { place, value, .. } = kind else { return None };
        let Place::Buffer { handle, ref offset, .. } = **place else { return None };
        let (ty, contents) =
            (function[*value].ty, input.layout.resources[handle.resource].contents?);
        let path = offset.path(&input.layout.types, contents, ty)?;
        let is_component = matches!(path.steps.last(), Some(Step::Component(_)));
        (is_component || ty.scalar().is_float()).then_some(handle.resource)
    };
    let functions = input.source.functions.iter();
    functions
        .flat_map(|function| {
            function.instructions().filter_map(|(_, it)| buffer(function, &it.kind))
        })
        .collect()
}

impl Module<'_> {
    fn placement(&self, resource: &Resource) -> Option<Placement> {
        match self.input.vulkan.translation? {
            Translation::Metal { .. } => None,
            _ if resource.ty.kind != ResourceKind::ConstantBuffer => Some(Placement::Std430),
            Translation::Glsl { .. } => Some(Placement::Std140),
            Translation::Wgsl => Some(Placement::WgslUniform),
        }
    }

    /// Whether a buffer is declared as an array of 32-bit words.
    pub fn is_of_words(&self, id: ResourceId) -> bool {
        let resource = &self.input.layout.resources[id];
        let is_misplaced = |(placement, element): (Placement, TypeLayoutId)| {
            let extent = placement.extent(&self.input.layout.types, element);
            extent.is_none_or(|it| it.size.next_multiple_of(it.alignment) != resource.stride)
        };
        resource.ty.kind == ResourceKind::ByteAddressBuffer
            || self.untyped_atomics.contains(&id)
            || resource.stride > 0
                && self.placement(resource).zip(resource.contents).is_some_and(is_misplaced)
    }

    /// What a `cbuffer` or `tbuffer` is declared with, if the language cannot be told offsets.
    pub(super) fn fields_of(&self, resource: &Resource) -> Option<Vec<Field>> {
        let (layouts, placement) = (&self.input.layout.types, self.placement(resource)?);
        let root = &layouts[self.block_members(resource)?];
        let Shape::Struct { members, .. } = &root.shape else { return None };
        let mut members: Vec<_> = members.iter().filter(|it| layouts[it.layout].size > 0).collect();
        members.sort_by_key(|member| member.offset);
        let mut fields = Fields { list: Vec::new(), end: 0, paddings: 0 };
        let is_by_member = members.into_iter().try_for_each(|member| {
            let (name, offset) = (unqualified(&self.input.names[member.name]), member.offset);
            match (placement.place(layouts, member), &layouts[member.layout].shape) {
                (Some(extent), _) => {
                    fields.push(name.into(), offset, Form::Typed(member.layout), extent)
                }
                (None, &Shape::Vector(scalar, length @ ..=4)) if scalar.size() == 4 => {
                    let (form, extent) =
                        (Form::Scalar(Ty::stored(scalar)), Extent { size: 4, alignment: 4 });
                    let mut axes = (0..length.into()).zip("xyzw".chars());
                    axes.try_for_each(|(at, axis): (u32, _)| {
                        fields.push(format!("{name}_{axis}"), offset + 4 * at, form, extent)
                    })
                }
                _ => {
                    let rows = layouts[member.layout].size.div_ceil(ROW);
                    offset.is_multiple_of(ROW).then_some(())?;
                    fields.push(
                        name.into(),
                        offset,
                        Form::Rows(rows),
                        Extent { size: rows * ROW, alignment: ROW },
                    )
                }
            }
        });
        let whole = || {
            vec![Field {
                name: "rows".into(),
                offset: 0,
                form: Form::Rows(root.size.div_ceil(ROW)),
            }]
        };
        Some(is_by_member.map_or_else(whole, |()| fields.list))
    }

    /// A new struct type.
    pub(super) fn struct_of_fields(&mut self, fields: &[Field], name: &str) -> Word {
        let type_of = |field: &Field| match field.form {
            Form::Typed(layout) => self.buffer_type(layout),
            Form::Scalar(ty) => self.type_id(ty),
            Form::Rows(count) => {
                let row = self.type_id(Ty::UINT.times(4));
                self.out.array(row, Some(count), Some(ROW))
            }
        };
        let types: Vec<_> = fields.iter().map(type_of).collect();
        let id = self.out.structure(name, &types);
        for (index, field) in (0..).zip(fields) {
            self.out.name_member(id, index, &field.name);
            self.out.decorate_member(id, index, Decoration::Offset, &[field.offset]);
            if let Form::Typed(layout) = field.form {
                self.decorate_matrix(id, index, layout);
            }
        }
        id
    }
}
