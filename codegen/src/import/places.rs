//! Recovers typed places from addresses.

use hlslc_frontend::Span;
use smallvec::SmallVec;

use super::{Importer, constant_bits, view_type};
use crate::address::Address;
use crate::emit::{Callee, space};
use crate::llvm::{self, Module, TypeKind};
use crate::view::{
    BinaryOp, Cursor, Handle, Index, Offset, Place, Scalar, Storage, Type, Value, Variable,
    VariableId,
};

/// A scalar or vector member of a variable, in all elements of the arrays around it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub root: llvm::Value,
    /// The field that it is in, for each struct on the way down.
    pub fields: SmallVec<[u32; 4]>,
}

/// The way down a variable's type to an address.
struct Descent {
    leaf: Leaf,
    ty: llvm::Type,
    /// The index and length of each array level.
    levels: SmallVec<[(Index, u32); 2]>,
}

impl Leaf {
    pub fn at(module: &Module, address: &Address) -> Option<Leaf> {
        let offset = Offset { constant: address.constant.try_into().ok()?, terms: SmallVec::new() };
        if !address.root.is_global() && !address.root.is(llvm::Opcode::LLVMAlloca) {
            return None;
        }
        Some(descend(module, address.root, &mut Cursor::new(&offset))?.leaf)
    }
}

fn descend(module: &Module, root: llvm::Value, cursor: &mut Cursor) -> Option<Descent> {
    let mut descent = Descent {
        leaf: Leaf { root, fields: SmallVec::new() },
        ty: root.stored_type(),
        levels: SmallVec::new(),
    };
    loop {
        let ty = descent.ty;
        descent.ty = match ty.kind() {
            TypeKind::Array(element, count) => {
                descent.levels.push((cursor.index(module.size_of(element) as u32, count)?, count));
                element
            }
            TypeKind::Struct(count) => {
                let holds = |&field: &u32| {
                    module.offset_of(ty, field) <= cursor.rest.into()
                        && module.size_of(ty.part(field)) > 0
                };
                let field = (0..count).rfind(holds)?;
                cursor.rest -= module.offset_of(ty, field) as u32;
                descent.leaf.fields.push(field);
                ty.part(field)
            }
            _ => return Some(descent),
        };
    }
}

/// A type as memory holds it.
pub fn widened(ty: Type) -> Type {
    match ty {
        Type::Scalar(Scalar::Bool) | Type::Vector(Scalar::Bool, _) => {
            Type::of(Scalar::I32, ty.components())
        }
        _ => ty,
    }
}

impl Importer<'_> {
    /// There is none if a constant index is out of bounds. Such an access is undefined, but it is
    /// common in unrolled code that never runs, and so it is dropped and not refused.
    pub(super) fn place(
        &mut self,
        at: llvm::Value,
        address: &Address,
        accessed: Type,
    ) -> Option<Place> {
        let terms =
            address.terms.iter().map(|&(index, stride)| (self.value(index), stride)).collect();
        let offset = Offset { constant: address.constant.try_into().ok()?, terms };
        let root = address.root;
        let record = match self.ir.callee(root) {
            Some(Callee::RecordPointer(record)) => {
                Some((record, Some([0, 1].map(|at| self.value(root.operand(at))))))
            }
            _ => self.lowered.records.ids.get(&root).map(|&record| (record, None)),
        };
        if let Some((record, element)) = record {
            let layout = self.lowered.records.list[record].layout;
            return offset.path(&self.layout.types, layout, accessed).and(Some(Place::Record {
                record,
                element,
                offset,
            }));
        }
        let (handle, element) = if let Some(resource) = self.lowered.resources.id_of(root) {
            (Handle { resource, index: None, non_uniform: false }, None)
        } else if self.ir.callee(root) == Some(Callee::BufferPointer) {
            let element = root.arguments().nth(2).map(|element| self.value(element));
            (self.handle(root, root.operand(0), root.operand(1))?, element)
        } else if root.is_global() || root.is(llvm::Opcode::LLVMAlloca) {
            return self.variable_place(root, &offset, accessed);
        } else {
            if !root.is_undefined() {
                self.error(at, "internal compiler error: the optimiser merged two addresses");
            }
            return None;
        };
        let contents = self.layout.resources[handle.resource].contents?;
        let needs_path = self.target.has_geometric_ops && accessed != Type::Void;
        let is_valid = !needs_path || offset.path(&self.layout.types, contents, accessed).is_some();
        is_valid.then_some(Place::Buffer { handle, element, offset })
    }

    fn variable_place(
        &mut self,
        root: llvm::Value,
        offset: &Offset,
        accessed: Type,
    ) -> Option<Place> {
        let mut cursor = Cursor::new(offset);
        let descent = descend(&self.ir.module, root, &mut cursor)?;
        assert!(descent.ty.kind() != TypeKind::Other, "the optimiser has retyped a variable");
        let element = view_type(descent.ty);
        let component = match element {
            _ if element == accessed => None,
            Type::Vector(scalar, count) if accessed == Type::Scalar(scalar) => {
                Some(cursor.index(scalar.bits() / 8, count.into())?)
            }
            _ => return None,
        };
        if !cursor.is_done() {
            return None;
        }
        let mut index = self.out.int(0);
        for &(level, count) in &descent.levels {
            let (level, count) = (self.index(level), self.out.int(count));
            index = self.multiply_add(index, count, level);
        }
        Some(Place::Variable {
            variable: self.variable(descent),
            index,
            component: component.map(|at| self.index(at)),
        })
    }

    fn index(&mut self, index: Index) -> Value {
        match index {
            Index::Constant(number) => self.out.int(number),
            Index::Dynamic(value) => value,
        }
    }

    fn multiply_add(&mut self, a: Value, b: Value, c: Value) -> Value {
        let out = &mut self.out;
        let product = match (out.uniform_bits(a), out.uniform_bits(b)) {
            (Some(a), Some(b)) => out.int((a * b) as u32),
            (_, Some(1)) => a,
            _ => out.binary(BinaryOp::Mul, a, b),
        };
        match (out.uniform_bits(product), out.uniform_bits(c)) {
            (Some(a), Some(b)) => out.int((a + b) as u32),
            (Some(0), _) => c,
            (_, Some(0)) => product,
            _ => out.binary(BinaryOp::Add, product, c),
        }
    }

    fn variable(&mut self, descent: Descent) -> VariableId {
        if let Some(&known) = self.variables.ids.get(&descent.leaf) {
            return known;
        }
        let Leaf { root, fields } = &descent.leaf;
        let storage = if root.ty().kind() == TypeKind::Pointer(space::GROUP_SHARED) {
            Storage::GroupShared
        } else if let Some(contents) = root.is_read_only().then(|| root.initializer()).flatten() {
            let mut bits = Vec::new();
            gather(contents, fields, &mut bits);
            Storage::Constant(bits)
        } else {
            Storage::Local
        };
        let name = fields.iter().fold(root.name(), |name, field| format!("{name}.{field}"));
        let span = self.lowered.declarations.get(root).copied().unwrap_or(Span::NONE);
        let count = descent.levels.iter().map(|&(_, count)| count).product();
        let id = self.variables.list.push(Variable {
            name,
            span,
            storage,
            element: widened(view_type(descent.ty)),
            count,
            holds: Vec::new(),
        });
        self.variables.ids.insert(descent.leaf, id);
        id
    }
}

/// The components of one leaf of a constant, through all of its arrays.
fn gather(constant: llvm::Value, fields: &[u32], bits: &mut Vec<u64>) {
    let part = |index| constant.constant_part(index);
    match constant.ty().kind() {
        TypeKind::Struct(_) => {
            part(fields[0]).into_iter().for_each(|field| gather(field, &fields[1..], bits))
        }
        TypeKind::Array(_, count) | TypeKind::Vector(_, count) => {
            (0..count).filter_map(part).for_each(|element| gather(element, fields, bits));
        }
        _ => bits.push(constant_bits(constant)),
    }
}
