//! Turns a parameter or result of an entry point into signature elements.

use rustc_hash::FxHashMap;

use super::{Boundary, ElementId, Interpolation, Role, SignatureElement, Slot, SystemValue};
use crate::program::{Annotations, Modifiers, Orientation, Program, Scalar, Type, TypeId};
use crate::{Arena, Diagnostics, Interner, Options, Span, Symbol};

/// Far more rows than any signature holds. It bounds the work on an absurd array.
const MAX_SLOTS: usize = 1024;

const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NO_INTERPOLATION)
    .union(Modifiers::NO_PERSPECTIVE)
    .union(Modifiers::SAMPLE);

/// A parameter or field; without a name, the result.
#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub name: Option<Symbol>,
    pub ty: TypeId,
    pub span: Span,
    pub annotations: &'a Annotations,
}

/// What a declaration takes from those that enclose it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// The outermost semantic, and how many fields deep it is written.
    semantic: Option<(Symbol, Span, usize)>,
    modifiers: Modifiers,
}

/// The progress through one parameter. Paths name fields but not array elements, because all the
/// elements of an array share the rows of one signature element.
struct Walk {
    boundary: Boundary,
    path: Vec<u32>,
    elements: FxHashMap<Vec<u32>, ElementId>,
    /// How many indices the semantic at each path has given out.
    indices_used: FxHashMap<Vec<u32>, u32>,
    slots: Vec<Slot>,
    made: Vec<ElementId>,
}

pub(super) struct Flattener<'a> {
    pub elements: &'a mut Arena<SignatureElement>,
    pub program: &'a Program,
    pub names: &'a Interner,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Flattener<'a> {
    /// The declaration's slots, and the new elements that they are in.
    pub fn flatten(
        &mut self,
        declaration: Declaration<'a>,
        boundary: Boundary,
    ) -> (Vec<Slot>, Vec<ElementId>) {
        let mut walk = Walk {
            boundary,
            path: Vec::new(),
            elements: FxHashMap::default(),
            indices_used: FxHashMap::default(),
            slots: Vec::new(),
            made: Vec::new(),
        };
        self.declaration(declaration, Inherited::default(), &mut walk);
        (walk.slots, walk.made)
    }

    pub fn fail(&mut self, declaration: Declaration, problem: &str) -> Option<()> {
        let message = match declaration.name {
            Some(name) => format!("'{}' {problem}", &self.names[name]),
            None => format!("the entry point's return value {problem}"),
        };
        self.diagnostics.error(declaration.span, message);
        None
    }

    fn declaration(
        &mut self,
        declaration: Declaration<'a>,
        mut inherited: Inherited,
        walk: &mut Walk,
    ) -> Option<()> {
        let own = declaration.annotations;
        let own_semantic = own.semantic.map(|(name, span)| (name, span, walk.path.len()));
        inherited.semantic = inherited.semantic.or(own_semantic);
        if own.modifiers.intersects(INTERPOLATION) {
            inherited.modifiers -= INTERPOLATION;
        }
        inherited.modifiers |= own.modifiers;
        self.value(declaration, declaration.ty, inherited, walk)
    }

    /// Walks the part of a declaration that has type `ty`.
    fn value(
        &mut self,
        declaration: Declaration<'a>,
        ty: TypeId,
        inherited: Inherited,
        walk: &mut Walk,
    ) -> Option<()> {
        let types = &self.program.types;
        let (scalar, rows, columns, by_column) = match types[ty] {
            Type::Array(element, Some(count)) => {
                let mut elements = 0..count.min(MAX_SLOTS as u32 + 1);
                return elements
                    .try_for_each(|_| self.value(declaration, element, inherited, walk));
            }
            Type::Struct(id) => {
                let mut outcome = Some(());
                for (index, field) in (0..).zip(&types.structs[id].fields) {
                    let (ty, span, annotations) = (field.ty, field.span, &field.annotations);
                    let field = Declaration { name: Some(field.name), ty, span, annotations };
                    walk.path.push(index);
                    outcome = outcome.and(self.declaration(field, inherited, walk));
                    walk.path.pop();
                }
                return outcome;
            }
            Type::Scalar(scalar) => (scalar, 1, 1, false),
            Type::Enum(id) => (types.enums[id].underlying, 1, 1, false),
            Type::Vector(scalar, length @ ..=4) => (scalar, 1, length as u8, false),
            Type::Matrix(matrix) => match (matrix.orientation, self.options.vulkan()) {
                (Orientation::ColumnMajor, None) => {
                    (matrix.scalar, matrix.columns, matrix.rows, true)
                }
                _ => (matrix.scalar, matrix.rows, matrix.columns, false),
            },
            _ => return self.fail(declaration, "has a type that cannot pass between stages"),
        };
        if walk.slots.len() == MAX_SLOTS {
            return self.fail(declaration, "is too large to pass between stages");
        }
        self.leaf(declaration, inherited, (scalar, rows, columns, by_column), walk)
    }

    fn leaf(
        &mut self,
        declaration: Declaration,
        inherited: Inherited,
        (scalar, rows, columns, by_column): (Scalar, u8, u8, bool),
        walk: &mut Walk,
    ) -> Option<()> {
        let for_vulkan = self.options.vulkan().is_some();
        let vulkan = declaration.annotations.vulkan.as_ref().filter(|_| for_vulkan);
        let builtin = vulkan.and_then(|vulkan| vulkan.builtin);
        let stand_in = builtin.map(|(name, span)| (name, span, walk.path.len()));
        let Some((semantic, span, depth)) = inherited.semantic.or(stand_in) else {
            let problem = format!("needs a semantic, as {}", walk.boundary.description());
            return self.fail(declaration, &problem);
        };
        let (semantic, first_index) = split_semantic(&self.names[semantic]);
        let semantic = if self.options.backward_compatible {
            modern_name(semantic, walk.boundary)
        } else {
            semantic
        };
        let used = walk.indices_used.entry(walk.path[..depth].to_vec()).or_default();
        let first_index = first_index.saturating_add(*used);
        let system_value = SystemValue::from_name(semantic);
        // In Vulkan an element takes one index, however many rows it has.
        let indices = match for_vulkan && system_value != Some(SystemValue::Target) {
            true => u8::from(!walk.elements.contains_key(&walk.path)),
            false => rows,
        };
        *used += u32::from(indices);

        // In Direct3D each render target is an element of its own.
        if system_value == Some(SystemValue::Target) && !for_vulkan {
            walk.elements.remove(&walk.path);
        }
        let element = *walk.elements.entry(walk.path.clone()).or_insert_with(|| {
            let modifiers = inherited.modifiers;
            let id = self.elements.push(SignatureElement {
                semantic: semantic.into(),
                indices: Vec::new(),
                system_value,
                span,
                is_output: walk.boundary.is_output(),
                boundary: walk.boundary,
                stream: 0,
                ty: declaration.ty,
                scalar,
                rows: 0,
                columns,
                annotations: Annotations { modifiers, ..declaration.annotations.clone() },
                role: Role::Arbitrary,
                interpolation: Interpolation::Undefined,
                register: None,
            });
            walk.made.push(id);
            id
        });
        let table = &mut self.elements[element];
        walk.slots.push(Slot { element, row: table.rows, by_column });
        table.rows += u32::from(rows);
        table.indices.extend((0..indices).map(|row| first_index.saturating_add(row.into())));
        Some(())
    }
}

/// Splits `TEXCOORD3` into its name and index.
fn split_semantic(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, semantic[name.len()..].parse().unwrap_or(0))
}

/// The system value that a Direct3D 9 semantic stands for under `-Gec`; any other name itself.
fn modern_name(semantic: &str, boundary: Boundary) -> &str {
    let value = match (boundary, semantic.to_ascii_uppercase().as_str()) {
        (Boundary::PixelOut, "COLOR") => SystemValue::Target,
        (Boundary::PixelOut, "DEPTH") => SystemValue::Depth,
        (Boundary::VertexOut, "POSITION") | (Boundary::PixelIn, "VPOS") => SystemValue::Position,
        _ => return semantic,
    };
    value.name()
}
