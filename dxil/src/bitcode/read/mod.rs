//! Reads LLVM 3.7 bitcode from any compiler of DXIL.

mod constants;
mod function;
mod metadata;
pub mod stored;
pub(super) mod stream;
mod types;

use hlslc_frontend::Id;
use rustc_hash::FxHashMap;
use stored::{
    Attribute, Attributes, Function, Module, Type, TypeId, Value, ValueId, ValueKind, Variable,
};
use stream::{Block, text};

use super::codes::{self, block};

/// How deeply types and constants may nest, so that walking them cannot exhaust the stack.
const MAX_NESTING: u32 = 128;

/// `None` if the bitcode is damaged, or has something that DXIL cannot.
pub fn read(bytes: &[u8]) -> Option<Module> {
    let top = Block::outermost(bytes)?;
    let mut reader = Reader { attribute_sets: attribute_sets(&top)?, ..Reader::default() };
    reader.types(&top)?;
    let defined = reader.globals(&top)?;
    reader.constants(&top)?;
    reader.metadata(&top)?;
    reader.name_values(&top)?;
    reader.check_references(0, 0)?;
    let shared = [reader.module.values.len(), reader.module.metadata.len()];
    let mut bodies = top.children(block::FUNCTION);
    for index in defined {
        reader.values = Numbering { shared: shared[0], start: reader.module.values.len() };
        reader.nodes = Numbering { shared: shared[1], start: reader.module.metadata.len() };
        function::read(&mut reader, index, bodies.next()?)?;
        reader.check_references(reader.values.start, reader.nodes.start)?;
    }
    let mut initializers = reader.module.variables.iter().filter_map(|it| it.initializer);
    initializers.all(|value| value.index() < shared[0]).then_some(reader.module)
}

/// Each function numbers its own values and metadata from where the module's end.
#[derive(Clone, Copy, Default)]
struct Numbering {
    shared: usize,
    /// Where those of the current function start in the arena.
    start: usize,
}

impl Numbering {
    /// It may be yet to come, so it is checked later.
    fn id<T>(self, number: u64) -> Id<T> {
        let number = number as u32 as usize;
        let index = number.checked_sub(self.shared).map_or(number, |own| self.start + own);
        Id::new(index.min(i32::MAX as usize))
    }

    fn number_of(self, index: usize) -> u64 {
        (index - self.start + self.shared) as u64
    }
}

/// The module so far, and what the numbers in records stand for.
#[derive(Default)]
struct Reader {
    module: Module,
    attribute_sets: Vec<Attributes>,
    values: Numbering,
    nodes: Numbering,
}

impl Reader {
    fn push_value(&mut self, ty: TypeId, kind: ValueKind) -> ValueId {
        self.module.values.push(Value { ty, name: String::new(), kind })
    }

    /// Returns the positions of the functions that have a body.
    fn globals(&mut self, top: &Block) -> Option<Vec<usize>> {
        use codes::module::*;
        const EXPLICIT_TYPE: u64 = 2;
        let mut defined = Vec::new();
        for (code, fields) in &top.records {
            match (*code, &fields[..]) {
                (TRIPLE, triple) => self.module.triple = text(triple),
                (DATA_LAYOUT, layout) => self.module.data_layout = text(layout),
                (GLOBAL, &[ty, flags, initializer, linkage, align, ..]) => {
                    let mut ty = self.ty(ty)?;
                    if flags & EXPLICIT_TYPE != 0 {
                        ty = self.intern(Type::Pointer(ty, (flags >> 2) as u32));
                    }
                    let variable = Variable {
                        address: self.push_value(ty, ValueKind::Global),
                        linkage: linkage_name(linkage),
                        initializer: initializer.checked_sub(1).map(|it| self.values.id(it)),
                        is_constant: flags & 1 != 0,
                        has_unnamed_address: fields.get(8) == Some(&1),
                        alignment: alignment(align),
                    };
                    self.module.variables.push(variable);
                }
                (FUNCTION, &[ty, _, is_declaration, linkage, set, ..]) => {
                    let signature = self.module.inner(self.ty(ty)?);
                    let Type::Function(_) = self.module.types[signature] else { return None };
                    let ty = self.intern(Type::Pointer(signature, 0));
                    defined.extend((is_declaration == 0).then_some(self.module.functions.len()));
                    let function = Function {
                        address: self.push_value(ty, ValueKind::Global),
                        linkage: linkage_name(linkage),
                        attributes: self.attribute_sets.get(set as usize)?.clone(),
                        arguments: Vec::new(),
                        blocks: Vec::new(),
                    };
                    self.module.functions.push(function);
                }
                (GLOBAL | FUNCTION | ALIAS, _) => return None,
                _ => {}
            }
        }
        Some(defined)
    }

    fn name_values(&mut self, owner: &Block) -> Option<()> {
        for record in owner.records_in(block::SYMBOLS) {
            if let (codes::symbol::VALUE, [number, name @ ..]) = record {
                let id = self.known_value(self.values.id(*number))?;
                self.module.values[id].name = text(name);
            }
        }
        Some(())
    }

    fn known_value(&self, id: ValueId) -> Option<ValueId> {
        (id.index() < self.module.values.len()).then_some(id)
    }

    /// Checks what the values and metadata from these positions on refer to.
    fn check_references(&self, first_value: usize, first_node: usize) -> Option<()> {
        let mut depths = FxHashMap::default();
        for index in first_value..self.module.values.len() {
            self.nesting(Id::new(index), MAX_NESTING, &mut depths)?;
        }
        (first_node..self.module.metadata.len()).try_for_each(|it| self.check_node(Id::new(it)))
    }
}

/// The bytes that a field of alignment stands for.
fn alignment(field: u64) -> u32 {
    (1 << (field & 31)) >> 1
}

fn linkage_name(code: u64) -> &'static str {
    match code {
        2 => "appending",
        3 => "internal",
        7 => "extern_weak",
        8 => "common",
        9 => "private",
        12 => "available_externally",
        1 | 16 => "weak",
        10 | 17 => "weak_odr",
        4 | 18 => "linkonce",
        11 | 19 => "linkonce_odr",
        _ => "",
    }
}

/// Set 0 is empty.
fn attribute_sets(top: &Block) -> Option<Vec<Attributes>> {
    let mut groups = FxHashMap::<_, Vec<_>>::default();
    for (_, fields) in top.records_in(block::ATTRIBUTE_GROUPS) {
        let (&[group, subject], mut rest) = fields.split_first_chunk()?;
        while !rest.is_empty() {
            groups.entry(group).or_default().push((subject as u32, attribute(&mut rest)?));
        }
    }
    let set = |(_, members): (_, &[u64])| {
        Attributes(members.iter().filter_map(|it| groups.get(it)).flatten().cloned().collect())
    };
    let sets = top.records_in(block::ATTRIBUTES).map(set);
    Some([Attributes::default()].into_iter().chain(sets).collect())
}

/// Takes one attribute off the front of the fields.
fn attribute(fields: &mut &[u64]) -> Option<Attribute> {
    let number = |fields: &mut &[u64]| fields.split_off_first().copied();
    let string = |fields: &mut &[u64]| {
        let length = fields.iter().position(|&field| field == 0)?;
        Some(text(&fields.split_off(..=length)?[..length]))
    };
    Some(match number(fields)? {
        0 => Attribute::Known(number(fields)?, None),
        1 => Attribute::Known(number(fields)?, Some(number(fields)?)),
        3 => Attribute::Text(string(fields)?, String::new()),
        4 => Attribute::Text(string(fields)?, string(fields)?),
        _ => return None,
    })
}

impl Attribute {
    /// The same attribute in the compiler's IR, if that has it.
    pub fn known(&self) -> Option<crate::ir::Attribute> {
        let is_same = |it: &_| attribute(&mut &super::encode(*it)[..]).as_ref() == Some(self);
        crate::ir::Attribute::ALL.into_iter().find(is_same)
    }
}
