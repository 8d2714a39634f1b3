//! Types as they lie in buffers.

use rustc_hash::FxHashMap;

use crate::program::{EnumId, Matrix, Orientation, Scalar, TypeId};
use crate::{Arena, Id, Symbol};

pub type TypeLayoutId = Id<TypeLayout>;

/// A set of packing rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Direct3D's constant buffers, in rows of 16 bytes.
    Legacy,
    /// Direct3D's structured and byte-address buffers.
    Structured,
    /// The same, with every matrix stored by row: `-fspv-use-legacy-buffer-matrix-order`.
    StructuredByRow,
    Std140,
    Std430,
    /// Vulkan's default for uniform buffers: std140 with vectors aligned as their components.
    RelaxedStd140,
    /// Vulkan's default for storage buffers.
    RelaxedStd430,
    Scalar,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeLayout {
    /// In bytes. Under [`Rules::Legacy`] it has no tail padding.
    pub size: u32,
    pub alignment: u32,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Enumerations too.
    Scalar(Scalar),
    Vector(Scalar, u16),
    /// Stored as vectors `stride` bytes apart: its rows or its columns, by its orientation.
    Matrix {
        matrix: Matrix,
        stride: u32,
    },
    Array {
        element: TypeLayoutId,
        count: u32,
        stride: u32,
    },
    /// One member for each field, in the fields' order, whatever their offsets.
    Struct {
        name: Symbol,
        members: Vec<Member>,
    },
    /// What takes no storage: a resource, or a bit-field that lives in an earlier member.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    pub name: Symbol,
    pub offset: u32,
    pub layout: TypeLayoutId,
    /// The declared type.
    pub ty: TypeId,
}

#[derive(Debug, Default)]
pub struct TypeLayouts {
    pub(super) layouts: Arena<TypeLayout>,
    pub(super) known: FxHashMap<(TypeId, Rules), TypeLayoutId>,
    /// The layouts that are those of an enumeration, which may be a `vk::BufferPointer`.
    pub(super) enumerations: FxHashMap<TypeLayoutId, EnumId>,
    /// What each `vk::BufferPointer` points to.
    pub(super) pointees: FxHashMap<EnumId, TypeLayoutId>,
    pub(super) for_vulkan: bool,
}

impl TypeLayouts {
    /// What lies at the address, if this is the layout of a `vk::BufferPointer`.
    pub fn pointee(&self, layout: TypeLayoutId) -> Option<TypeLayoutId> {
        self.pointees.get(self.enumerations.get(&layout)?).copied()
    }

    /// A layout that was worked out elsewhere. Equal ones have one id.
    pub fn intern(&mut self, layout: TypeLayout) -> TypeLayoutId {
        let known = self.layouts.ids().find(|&id| self.layouts[id] == layout);
        known.unwrap_or_else(|| self.layouts.push(layout))
    }
}

impl std::ops::Index<TypeLayoutId> for TypeLayouts {
    type Output = TypeLayout;

    fn index(&self, id: TypeLayoutId) -> &TypeLayout {
        &self.layouts[id]
    }
}

impl Matrix {
    /// How many vectors it is stored as, and their length.
    pub fn stored_shape(self) -> (u8, u8) {
        match self.orientation {
            Orientation::RowMajor => (self.rows, self.columns),
            Orientation::ColumnMajor => (self.columns, self.rows),
        }
    }
}
