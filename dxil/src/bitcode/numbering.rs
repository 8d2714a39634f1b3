//! Finds what a module really uses, and gives each thing its number in the file.

use indexmap::IndexSet;

use crate::ir::{
    Attribute, ConstantId, Field, FunctionId, GlobalId, Metadata, MetadataId, Module, TypeId, Value,
};

/// Items in the order in which they are written, and each one's place in that order.
pub struct Table<T> {
    pub items: Vec<T>,
    places: Vec<Option<u32>>,
}

impl<T> Table<T> {
    fn new(keys: usize) -> Self {
        Self { items: Vec::new(), places: vec![None; keys] }
    }

    fn contains(&self, key: usize) -> bool {
        self.places[key].is_some()
    }

    fn push(&mut self, key: usize, item: T) {
        self.places[key] = Some(self.items.len() as u32);
        self.items.push(item);
    }

    pub fn place(&self, key: usize) -> u64 {
        self.places[key].expect("everything in use is numbered").into()
    }
}

pub struct Numbering<'a> {
    module: &'a Module,
    pub types: Table<TypeId>,
    pub globals: Table<GlobalId>,
    functions: Table<FunctionId>,
    pub constants: Table<ConstantId>,
    pub metadata: Table<MetadataId>,
    pub metadata_kinds: IndexSet<&'static str>,
    pub attribute_sets: IndexSet<&'a [Attribute]>,
}

impl<'a> Numbering<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut this = Self {
            module,
            types: Table::new(module.types.len()),
            globals: Table::new(module.globals.len()),
            functions: Table::new(module.functions.len()),
            constants: Table::new(module.constants.len()),
            metadata: Table::new(module.metadata.len()),
            metadata_kinds: IndexSet::new(),
            attribute_sets: IndexSet::new(),
        };
        for (id, used) in module.globals.ids().zip(module.globals_used_by(module.bodies())) {
            if used {
                this.add_value(Value::Global(id));
            }
        }
        for (id, function) in module.written_functions() {
            this.functions.push(id.index(), id);
            this.add_type(function.pointer);
            if !function.attributes.is_empty() {
                this.attribute_sets.insert(&function.attributes);
            }
        }
        for &node in module.metadata.named.iter().flat_map(|(_, nodes)| nodes) {
            this.add_metadata(node);
        }
        for body in module.bodies() {
            for &(_, kind, node) in &body.attachments {
                this.metadata_kinds.insert(kind);
                this.add_metadata(node);
            }
            for (_, instruction) in body.in_order() {
                this.add_type(instruction.ty);
                if let Some(at) = module.location(instruction) {
                    at.caller
                        .into_iter()
                        .chain([at.scope])
                        .for_each(|node| this.add_metadata(node));
                }
                instruction.operands.iter().for_each(|&operand| this.add_value(operand));
            }
        }
        this.group_constants_by_type();
        this
    }

    fn add_type(&mut self, ty: TypeId) {
        if !self.types.contains(ty.index()) {
            self.module.types[ty].parts().for_each(|part| self.add_type(part));
            self.types.push(ty.index(), ty);
        }
    }

    fn add_value(&mut self, value: Value) {
        match value {
            Value::Constant(id) if !self.constants.contains(id.index()) => {
                let constant = &self.module.constants[id];
                constant.kind.operands().iter().for_each(|&operand| self.add_value(operand));
                self.add_type(constant.ty);
                self.constants.push(id.index(), id);
            }
            Value::Global(id) if !self.globals.contains(id.index()) => {
                let global = &self.module.globals[id];
                self.add_type(global.pointer);
                self.globals.push(id.index(), id);
                global.initializer.into_iter().for_each(|value| self.add_value(value));
            }
            Value::Metadata(id) if self.module.metadata[id].local_value().is_none() => {
                self.add_metadata(id)
            }
            _ => {}
        }
    }

    fn add_metadata(&mut self, id: MetadataId) {
        if self.metadata.contains(id.index()) {
            return;
        }
        let metadata = &self.module.metadata[id];
        if let Metadata::Value(value) = metadata {
            self.add_value(*value);
        }
        for field in metadata.operands().filter(|&field| field != id) {
            self.add_metadata(field);
        }
        self.metadata.push(id.index(), id);
    }

    /// Each change of type costs a record. Scalars go first, since other constants refer to them.
    fn group_constants_by_type(&mut self) {
        let mut constants = std::mem::take(&mut self.constants.items);
        constants.sort_by_key(|&id| self.module.constants[id].ty.index());
        constants.into_iter().for_each(|id| self.constants.push(id.index(), id));
    }

    pub fn ty(&self, ty: TypeId) -> u64 {
        self.types.place(ty.index())
    }

    /// Zero stands for `null`.
    pub fn field(&self, field: Field) -> u64 {
        field.map_or(0, |id| self.metadata.place(id.index()) + 1)
    }

    /// The number of a value that belongs to no function.
    pub fn value(&self, value: Value) -> u64 {
        let globals = self.globals.items.len() as u64;
        let functions = self.functions.items.len() as u64;
        match value {
            Value::Global(id) => self.globals.place(id.index()),
            Value::Function(id) => globals + self.functions.place(id.index()),
            Value::Constant(id) => globals + functions + self.constants.place(id.index()),
            _ => unreachable!("{value:?} is local"),
        }
    }

    /// The number of each function's first local value.
    pub fn value_count(&self) -> u64 {
        (self.globals.items.len() + self.functions.items.len() + self.constants.items.len()) as u64
    }
}
