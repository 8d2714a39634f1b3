//! Memory, and typed paths into it.

use hlslc_frontend::layout::{Member, ResourceId, Shape, TypeLayoutId, TypeLayouts};
use hlslc_frontend::{Id, Span};
use smallvec::SmallVec;

use super::{PieceId, SiteId, Type, Value};

pub type VariableId = Id<Variable>;

/// Memory that no application sees. Structs and array dimensions are gone: each scalar or vector
/// member has become a flat array of its own.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub storage: Storage,
    /// A scalar or vector, not of `Bool`.
    pub element: Type,
    pub count: u32,
    /// For debug information: the piece that its first element is, and where that is declared.
    /// The other elements follow through every array on the piece's path.
    pub holds: Vec<(PieceId, SiteId)>,
}

#[derive(Debug)]
pub enum Storage {
    /// In the one function that uses it.
    Local,
    GroupShared,
    /// A table, with the bits of every component of every element.
    Constant(Vec<u64>),
}

/// One descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    pub resource: ResourceId,
    /// Into the flattened array or the heap, from zero. Absent for a lone resource.
    pub index: Option<Value>,
    pub non_uniform: bool,
}

/// Indices and offsets are `I32`s.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// An element of a variable, or one component of a vector element.
    Variable { variable: VariableId, index: Value, component: Option<Value> },
    /// A scalar, vector or matrix in a constant buffer, or in an element of a structured buffer.
    Buffer { handle: Handle, element: Option<Value>, offset: Offset },
    /// A scalar, vector or matrix in a record.
    /// A node's record is chosen by an object and an index.
    Record { record: super::RecordId, element: Option<[Value; 2]>, offset: Offset },
    /// Up to four components of any type at a byte offset in a byte-address buffer.
    Raw { handle: Handle, offset: Value },
    /// Up to four components at an offset from a 64-bit address with this alignment, or zero.
    Device { address: Value, alignment: u32, offset: Value },
    /// An element of a writable typed buffer or texture, for stores and atomics.
    Texel { handle: Handle, coordinate: Value, sample: Option<Value> },
}

impl Place {
    pub fn handle(&self) -> Option<Handle> {
        match *self {
            Place::Variable { .. } | Place::Record { .. } | Place::Device { .. } => None,
            Place::Buffer { handle, .. }
            | Place::Raw { handle, .. }
            | Place::Texel { handle, .. } => Some(handle),
        }
    }

    pub(super) fn operands_mut(&mut self, visit: &mut impl FnMut(&mut Value)) {
        match self {
            Place::Variable { index, component, .. } => {
                std::iter::once(index).chain(component).for_each(visit);
            }
            Place::Buffer { handle, element, offset } => {
                let indices = offset.terms.iter_mut().map(|(index, _)| index);
                handle.index.iter_mut().chain(element).chain(indices).for_each(visit);
            }
            Place::Record { element, offset, .. } => {
                let indices = offset.terms.iter_mut().map(|(index, _)| index);
                element.iter_mut().flatten().chain(indices).for_each(visit);
            }
            Place::Raw { handle, offset } => {
                handle.index.iter_mut().chain([offset]).for_each(visit)
            }
            Place::Device { address, offset, .. } => [address, offset].into_iter().for_each(visit),
            Place::Texel { handle, coordinate, sample } => {
                handle.index.iter_mut().chain([coordinate]).chain(sample).for_each(visit);
            }
        }
    }
}

/// A distance in bytes: a constant, plus each index times its stride, outermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Offset {
    pub constant: u32,
    pub terms: SmallVec<[(Value, u32); 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Index {
    Constant(u32),
    Dynamic(Value),
}

/// One level down in a buffer's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Member(u32),
    Element(Index),
    /// One of the vectors that a matrix is stored as: a row or a column, by its orientation.
    Stored(Index),
    /// A component of a vector, or of the stored vector before it.
    Component(Index),
}

/// The way to a place, and the innermost scalar, vector or matrix on it.
#[derive(Debug)]
pub struct Path {
    pub steps: SmallVec<[Step; 4]>,
    pub leaf: TypeLayoutId,
}

impl Offset {
    /// The typed path to the value of type `accessed` at this offset in `root`. There is none if
    /// a constant index is out of bounds; such accesses never reach a backend that needs paths.
    pub fn path(&self, layouts: &TypeLayouts, root: TypeLayoutId, accessed: Type) -> Option<Path> {
        let mut cursor = Cursor::new(self);
        let mut steps = SmallVec::new();
        let mut leaf = root;
        let is_scalar = matches!(accessed, Type::Scalar(_));
        loop {
            match &layouts[leaf].shape {
                Shape::Struct { members, .. } => {
                    let position = member_at(layouts, members, cursor.rest)?;
                    let member = members[position];
                    cursor.rest -= member.offset;
                    steps.push(Step::Member(position as u32));
                    leaf = member.layout;
                    continue;
                }
                &Shape::Array { element, count, stride } => {
                    steps.push(Step::Element(cursor.index(stride, count)?));
                    leaf = element;
                    continue;
                }
                &Shape::Matrix { matrix, stride } if !matches!(accessed, Type::Matrix(..)) => {
                    let (count, length) = matrix.stored_shape();
                    let stored = match count {
                        1 => Index::Constant(0),
                        _ => cursor.index(stride, count.into())?,
                    };
                    steps.push(Step::Stored(stored));
                    if is_scalar {
                        steps.push(Step::Component(
                            cursor.index(matrix.scalar.size(), length.into())?,
                        ));
                    }
                }
                &Shape::Vector(scalar, count) if is_scalar => {
                    steps.push(Step::Component(cursor.index(scalar.size(), count.into())?));
                }
                Shape::Nothing => return None,
                _ => {}
            }
            return cursor.is_done().then_some(Path { steps, leaf });
        }
    }
}

/// The position of the last member with any bytes that starts at or before an offset.
fn member_at(layouts: &TypeLayouts, members: &[Member], offset: u32) -> Option<usize> {
    // They are in order unless the source gives offsets.
    let guess = members.partition_point(|member| member.offset <= offset).saturating_sub(1);
    let size = |member: &Member| layouts[member.layout].size;
    if members
        .get(guess)
        .is_some_and(|it| it.offset <= offset && offset - it.offset < size(it).min(4))
    {
        return Some(guess);
    }
    let candidates =
        members.iter().enumerate().filter(|(_, it)| it.offset <= offset && size(it) > 0);
    candidates.max_by_key(|(_, member)| member.offset).map(|(position, _)| position)
}

/// What is left of an [`Offset`] on the way down a type.
pub(crate) struct Cursor<'a> {
    pub rest: u32,
    terms: &'a [(Value, u32)],
}

impl<'a> Cursor<'a> {
    pub fn new(offset: &'a Offset) -> Self {
        Self { rest: offset.constant, terms: &offset.terms }
    }

    /// Takes the index of one array level. No pass moves a constant out of an index, so each
    /// level's is wholly constant or wholly dynamic.
    pub fn index(&mut self, stride: u32, count: u32) -> Option<Index> {
        let position = self.rest.checked_div(stride)?;
        self.rest %= stride;
        match self.terms {
            [(index, scale), rest @ ..] if *scale == stride && position == 0 => {
                self.terms = rest;
                Some(Index::Dynamic(*index))
            }
            _ => (position < count).then_some(Index::Constant(position)),
        }
    }

    pub fn is_done(&self) -> bool {
        self.rest == 0 && self.terms.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Add,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
    Exchange,
    CompareExchange,
}
