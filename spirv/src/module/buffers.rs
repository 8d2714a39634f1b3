//! The types of buffers' contents, with the program layout's offsets and strides.

use hlslc_codegen::view::Scalar;
use hlslc_frontend::layout::{Member, ResourceId, Shape, TypeLayoutId, TypeLayouts};
use hlslc_frontend::program::{Matrix, Orientation, Program};
use spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::{Module, Ty};

/// The struct that a buffer's variable has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub contents: Contents,
    /// It is a storage buffer, whichever storage class this version of SPIR-V gives those.
    pub is_storage: bool,
    pub read_only: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Contents {
    /// The members of a struct.
    Members(TypeLayoutId),
    /// Any number of elements, a stride apart.
    Elements(TypeLayoutId, u32),
    /// Any number of integers.
    Integers(Scalar),
    /// What [`Module::fields`] gives.
    Fields(ResourceId),
    Counter,
}

/// What stands for a matrix in a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StoredMatrix {
    /// Its one stored vector, or scalar.
    Vector,
    /// An array of its stored vectors, or scalars. SPIR-V's matrices hold only floats.
    Array,
    Native,
}

impl StoredMatrix {
    pub fn of(matrix: Matrix) -> Self {
        match matrix.stored_shape() {
            (1, _) => Self::Vector,
            (_, 2..) if matrix.scalar.is_float() => Self::Native,
            _ => Self::Array,
        }
    }
}

/// A member's position in its SPIR-V struct, which leaves out those that take no room.
pub(crate) fn member_index(layouts: &TypeLayouts, members: &[Member], position: usize) -> u32 {
    members[..position].iter().filter(|member| layouts[member.layout].size > 0).count() as u32
}

/// SPIR-V's validator counts the last row of a row-major matrix as long as the others.
fn claimed_padding(layouts: &TypeLayouts, layout: TypeLayoutId) -> u32 {
    match layouts[layout].shape {
        Shape::Matrix { matrix, stride }
            if StoredMatrix::of(matrix) == StoredMatrix::Native
                && matrix.orientation == Orientation::RowMajor =>
        {
            (u32::from(matrix.rows) * stride).saturating_sub(layouts[layout].size)
        }
        Shape::Array { element, .. } => claimed_padding(layouts, element),
        Shape::Struct { ref members, .. } => {
            members.last().map_or(0, |last| claimed_padding(layouts, last.layout))
        }
        _ => 0,
    }
}

impl Module<'_> {
    pub(super) fn block_type(&mut self, block: Block, name: &str) -> Word {
        // OpenGL may have to find a block by its name, so there each has a type of its own.
        let name = match (self.input.vulkan.translation, self.block_types.get(&block)) {
            (Some(_), _) => format!("{name}_block"),
            (None, Some(&known)) => return known,
            (None, None) => format!("type.{name}"),
        };
        let (id, members) = match block.contents {
            Contents::Members(layout) => self.struct_type(layout, &name),
            Contents::Elements(layout, stride) => {
                let element = self.buffer_type(layout);
                let array =
                    self.out.array(element, None, Some(if stride == 0 { 4 } else { stride }));
                let id = self.wrapper(&name, array);
                self.decorate_matrix(id, 0, layout);
                (id, 1)
            }
            Contents::Integers(scalar) => {
                let element = self.type_id(Ty::new(scalar, 1));
                let array = self.out.array(element, None, Some(scalar.bits() / 8));
                (self.wrapper(&name, array), 1)
            }
            Contents::Fields(resource) => {
                let fields = self.fields(resource).unwrap_or_default();
                (self.struct_of_fields(&fields, &name), fields.len() as u32)
            }
            Contents::Counter => {
                let counter = self.type_id(Ty::INT);
                (self.wrapper(&name, counter), 1)
            }
        };
        let is_old_storage = block.is_storage && self.storage_class() == StorageClass::Uniform;
        self.out.flag(id, if is_old_storage { Decoration::BufferBlock } else { Decoration::Block });
        for member in (0..members).filter(|_| block.read_only) {
            self.out.decorate_member(id, member, Decoration::NonWritable, &[]);
        }
        self.block_types.insert(block, id);
        id
    }

    /// The storage class of storage buffers.
    pub(super) fn storage_class(&self) -> StorageClass {
        if self.version() < 3 { StorageClass::Uniform } else { StorageClass::StorageBuffer }
    }

    pub(super) fn require_16bit_storage(&mut self, block: Block, class: StorageClass) {
        let is_narrow = match block.contents {
            Contents::Members(layout) | Contents::Elements(layout, _) => {
                holds_16_bits(&self.input.layout.types, layout)
            }
            Contents::Integers(scalar) => scalar.bits() == 16,
            Contents::Fields(_) | Contents::Counter => false,
        };
        match class {
            _ if !is_narrow => {}
            StorageClass::PushConstant => self.require(Capability::StoragePushConstant16),
            StorageClass::Uniform if !block.is_storage => {
                self.require(Capability::UniformAndStorageBuffer16BitAccess);
            }
            _ => self.require(Capability::StorageBuffer16BitAccess),
        }
    }

    /// The type of a payload, which has the shape of a layout but no offsets.
    pub fn record_type(&mut self, layout: TypeLayoutId) -> Word {
        let layouts = &self.input.layout.types;
        match layouts[layout].shape {
            Shape::Matrix { matrix, .. } => self.matrix_type(matrix, None),
            Shape::Array { element, count, .. } => {
                let element = self.record_type(element);
                self.out.array(element, Some(count), None)
            }
            Shape::Struct { ref members, .. } => {
                let stored = members.iter().filter(|member| layouts[member.layout].size > 0);
                let members: Vec<_> =
                    stored.map(|member| self.record_type(member.layout)).collect();
                self.out.ty(Op::TypeStruct, &members)
            }
            Shape::Scalar(scalar) => self.type_id(Ty::stored(scalar)),
            _ => self.buffer_type(layout),
        }
    }

    fn wrapper(&mut self, name: &str, member: Word) -> Word {
        let id = self.out.structure(name, &[member]);
        self.out.decorate_member(id, 0, Decoration::Offset, &[0]);
        if self.input.vulkan.translation.is_some() {
            self.out.name_member(id, 0, "data");
        }
        id
    }

    pub fn buffer_type(&mut self, layout: TypeLayoutId) -> Word {
        if let Some(&known) = self.buffer_types.get(&layout) {
            return known;
        }
        let input = self.input;
        let id = match input.layout.types[layout].shape {
            _ if let Some(pointee) = input.layout.types.pointee(layout) => {
                self.device_pointer_type(layout, pointee)
            }
            Shape::Scalar(scalar) => self.type_id(Ty::stored(scalar)),
            Shape::Vector(scalar, count) => self.type_id(Ty::stored(scalar).times(count.into())),
            Shape::Matrix { matrix, stride } => self.matrix_type(matrix, Some(stride)),
            Shape::Array { element, count, stride } => {
                let element = self.buffer_type(element);
                self.out.array(element, Some(count), Some(stride))
            }
            Shape::Struct { name, .. } => self.struct_type(layout, &input.names[name]).0,
            Shape::Nothing => self.out.structure("", &[]),
        };
        self.buffer_types.insert(layout, id);
        id
    }

    /// A struct may point to itself, so a pointer to one is announced first.
    fn device_pointer_type(&mut self, layout: TypeLayoutId, pointee: TypeLayoutId) -> Word {
        const CLASS: StorageClass = StorageClass::PhysicalStorageBuffer;
        self.require(Capability::PhysicalStorageBufferAddresses);
        if holds_16_bits(&self.input.layout.types, pointee) {
            self.require(Capability::StorageBuffer16BitAccess);
        }
        if !matches!(self.input.layout.types[pointee].shape, Shape::Struct { .. }) {
            let pointee = self.buffer_type(pointee);
            return self.out.pointer(CLASS, pointee);
        }
        let id = self.out.id();
        self.out.globals.push(Op::TypeForwardPointer, &[id, CLASS as Word]);
        self.buffer_types.insert(layout, id);
        let pointee = self.buffer_type(pointee);
        self.out.globals.push(Op::TypePointer, &[id, CLASS as Word, pointee]);
        id
    }

    /// Whether a matrix in a buffer is declared as its transpose: WGSL has only one order.
    pub fn is_transposed(&self, matrix: Matrix) -> bool {
        self.is_for_wgsl()
            && StoredMatrix::of(matrix) == StoredMatrix::Native
            && matrix.orientation == Orientation::ColumnMajor
    }

    fn matrix_type(&mut self, matrix: Matrix, stride: Option<u32>) -> Word {
        let scalar = Ty::stored(matrix.scalar);
        let (count, length) = matrix.stored_shape();
        match StoredMatrix::of(matrix) {
            StoredMatrix::Vector => self.type_id(scalar.times(length.into())),
            StoredMatrix::Native if self.is_transposed(matrix) => {
                self.type_id(scalar.matrix(count, length))
            }
            StoredMatrix::Native => self.type_id(scalar.matrix(matrix.rows, matrix.columns)),
            StoredMatrix::Array => {
                let vector = self.type_id(scalar.times(length.into()));
                self.out.array(vector, Some(count.into()), stride)
            }
        }
    }

    /// A new struct type, and the number of its members.
    fn struct_type(&mut self, layout: TypeLayoutId, name: &str) -> (Word, u32) {
        let layouts = &self.input.layout.types;
        let Shape::Struct { members, name: declared } = &layouts[layout].shape else {
            unreachable!("a constant buffer holds a struct")
        };
        let stored = || members.iter().filter(|member| layouts[member.layout].size > 0);
        let types: Vec<_> = stored().map(|member| self.buffer_type(member.layout)).collect();
        let id = self.out.structure(name, &types);
        let Program { types: source, vulkan, .. } = self.input.program;
        let fields = source.structs.values().find(|it| it.name == *declared).map(|it| &it.fields);
        for (index, member) in (0..).zip(stored()) {
            if vulkan.opaque_type(source, source.innermost(member.ty)).is_some() {
                self.unsupported("a 'vk::SpirvType' in a buffer");
            }
            if let Some(field) = fields.into_iter().flatten().find(|it| it.name == member.name) {
                self.decorate_inline(id, Some(index), &field.annotations);
            }
            self.out.name_member(id, index, unqualified(&self.input.names[member.name]));
            self.out.decorate_member(id, index, Decoration::Offset, &[member.offset]);
            self.decorate_matrix(id, index, member.layout);
        }
        // Drivers take such a module, so `-Vd` lets it through, as it does in DXC.
        let is_checked = !self.input.options.container.skip_validation
            && self.input.vulkan.translation.is_none();
        for (before, after) in stored().zip(stored().skip(1)).filter(|_| is_checked) {
            let end = before.offset + layouts[before.layout].size;
            if (end..end + claimed_padding(layouts, before.layout)).contains(&after.offset) {
                let [before, after] = [before, after].map(|it| &self.input.names[it.name]);
                self.error(format!(
                    "'{after}' lies in the padding of the row-major matrix that ends '{before}', \
                     which is not valid in SPIR-V; move it, or pass -Vd"
                ));
            }
        }
        (id, types.len() as u32)
    }

    /// Describes a member that is a matrix or an array of them.
    pub(super) fn decorate_matrix(&mut self, id: Word, member: u32, layout: TypeLayoutId) {
        match self.input.layout.types[layout].shape {
            Shape::Array { element, .. } => self.decorate_matrix(id, member, element),
            Shape::Matrix { matrix, stride }
                if StoredMatrix::of(matrix) == StoredMatrix::Native =>
            {
                // HLSL's rows are SPIR-V's columns.
                let order = match matrix.orientation {
                    Orientation::ColumnMajor if !self.is_transposed(matrix) => Decoration::RowMajor,
                    _ => Decoration::ColMajor,
                };
                self.out.decorate_member(id, member, Decoration::MatrixStride, &[stride]);
                self.out.decorate_member(id, member, order, &[]);
            }
            _ => {}
        }
    }
}

/// A name without its namespaces, as applications know it from DXC.
pub(crate) fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

fn holds_16_bits(layouts: &TypeLayouts, layout: TypeLayoutId) -> bool {
    match &layouts[layout].shape {
        Shape::Scalar(scalar) | Shape::Vector(scalar, _) => scalar.size() == 2,
        Shape::Matrix { matrix, .. } => matrix.scalar.size() == 2,
        Shape::Array { element, .. } => holds_16_bits(layouts, *element),
        Shape::Struct { members, .. } => members.iter().any(|it| holds_16_bits(layouts, it.layout)),
        Shape::Nothing => false,
    }
}
