//! Copies types, constants and variables from a library's module to the linked one.

use super::{Linker, Symbol, without_number};
use crate::ir::{ConstantKind, FunctionId, Global, GlobalId, Type, TypeId, Value};

impl Linker<'_> {
    pub fn import_type(&mut self, from: usize, ty: TypeId) -> TypeId {
        if let Some(&known) = self.types.get(&(from, ty)) {
            return known;
        }
        let original = &self.libraries[from].code.types[ty];
        let parts: Vec<_> = original.parts().map(|part| self.import_type(from, part)).collect();
        let types = &mut self.module.types;
        let copy = match *original {
            Type::Pointer(_, space) => types.pointer(parts[0], space),
            Type::Array(_, length) => types.array(parts[0], length),
            Type::Vector(_, length) => types.intern(Type::Vector(parts[0], length)),
            Type::Struct { name: Some(ref name), .. } => types.named_struct(name, &parts),
            Type::Struct { .. } => types.intern(Type::Struct { name: None, fields: parts.into() }),
            Type::Function { .. } => types.function(parts[0], parts[1..].into()),
            _ => ty,
        };
        *self.types.entry((from, ty)).or_insert(copy)
    }

    pub fn import_signature(&mut self, Symbol { library, function }: Symbol) -> TypeId {
        let code = &self.libraries[library].code;
        self.import_type(library, code.types.inner(code.functions[function].pointer))
    }

    /// A constant, or the address of a variable.
    pub fn import_constant(&mut self, from: usize, value: Value) -> Value {
        let constant = match value {
            Value::Global(id) => return Value::Global(self.import_global(from, id)),
            Value::Constant(id) => &self.libraries[from].code.constants[id],
            _ => return value,
        };
        let mut all =
            |values: &[Value]| values.iter().map(|&v| self.import_constant(from, v)).collect();
        let kind = match &constant.kind {
            ConstantKind::Aggregate(fields) => ConstantKind::Aggregate(all(fields)),
            ConstantKind::ElementPointer(path) => ConstantKind::ElementPointer(all(path)),
            ConstantKind::Bitcast(global) => {
                ConstantKind::Bitcast(self.import_constant(from, *global))
            }
            plain => plain.clone(),
        };
        let ty = self.import_type(from, constant.ty);
        self.module.constants.intern(ty, kind)
    }

    /// Group-shared variables of different libraries are one if their names and types agree.
    fn import_global(&mut self, from: usize, id: GlobalId) -> GlobalId {
        if let Some(&known) = self.globals.get(&(from, id)) {
            return known;
        }
        let original = &self.libraries[from].code.globals[id];
        let (name, pointer) =
            (without_number(&original.name), self.import_type(from, original.pointer));
        let is_same = |&(copy, global): &(GlobalId, &Global)| {
            let is_from_here = || self.globals.iter().any(|(key, &to)| key.0 == from && to == copy);
            !global.internal
                && global.pointer == pointer
                && without_number(&global.name) == name
                && !is_from_here()
        };
        let known = self.module.globals.iter().find(is_same).map(|(copy, _)| copy);
        let copy = known.unwrap_or_else(|| {
            let initializer = original.initializer.map(|value| self.import_constant(from, value));
            let name = format!("{name}.{}", self.module.globals.len());
            self.module.globals.push(Global { name, pointer, initializer, ..*original })
        });
        *self.globals.entry((from, id)).or_insert(copy)
    }

    /// Declares a function that no library defines.
    pub fn import_declaration(&mut self, symbol: Symbol) -> FunctionId {
        let name = &symbol.function(self.libraries).name;
        let is_same = |&id: &FunctionId| self.module.functions[id].name == *name;
        self.module.functions.ids().find(is_same).unwrap_or_else(|| {
            let ty = self.import_signature(symbol);
            self.module.add_function(name.clone(), ty, Vec::new())
        })
    }
}
