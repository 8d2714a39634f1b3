//! How functions and shaders meet: names, parameters, and the LLVM types of shared records.

mod mangle;

use hlslc_codegen::view::{self, Kind, Op, Role, StageOp};
use hlslc_frontend::Interner;
use hlslc_frontend::layout::{Layout, Rules, Shape, TypeLayoutId, TypeLayouts};
use hlslc_frontend::options::{Denormals, Stage};
use hlslc_frontend::program::{self, Direction, Scalar};
use indexmap::IndexMap;
pub use mangle::unmangle;
use rustc_hash::FxHashMap;

use crate::Input;
use crate::ir::{AddressSpace, Attribute, FunctionId, Module, Stages, Type, TypeId, Types};

/// The functions that a module defines, in the optimised module's order, and those that it imports.
pub struct Linkage {
    pub defined: Vec<Prototype>,
    pub imported: FxHashMap<program::FunctionId, Prototype>,
    /// The ray payloads that say which stages access each field, with a mask for each.
    pub qualified_payloads: IndexMap<TypeId, Vec<u32>>,
}

pub struct Prototype {
    pub id: FunctionId,
    /// Empty where the pipeline passes the parameters through signatures.
    pub parameters: Vec<Passed>,
    /// If it is passed by address, that goes before the parameters.
    pub result: Option<Passed>,
}

#[derive(Clone, Copy)]
pub struct Passed {
    /// The type of its record, and that record's size.
    pub stored: TypeId,
    pub size: u32,
    /// The type of the value, unless it is passed by address.
    pub by_value: Option<TypeId>,
    pub is_signed: bool,
}

impl Prototype {
    pub fn returns_by_address(&self) -> bool {
        self.result.is_some_and(|result| result.by_value.is_none())
    }
}

impl Linkage {
    pub fn declare(module: &mut Module, input: Input, layout: &mut Layout) -> Self {
        let mut declarer = Declarer { module, input, layout, qualified_payloads: IndexMap::new() };
        let functions = &input.optimized.functions;
        let defined = functions.iter().map(|function| declarer.definition(function.role)).collect();
        let mut imported = FxHashMap::default();
        for (_, instruction) in functions.iter().flat_map(view::Function::instructions) {
            if let Kind::Op(Op::Stage(StageOp::CallImport { function, .. }), _) = instruction.kind {
                imported.entry(function).or_insert_with(|| declarer.callable(function, Vec::new()));
            }
        }
        for record in input.optimized.records.values() {
            declarer.note_payload(record.ty, record.layout);
        }
        Self { defined, imported, qualified_payloads: declarer.qualified_payloads }
    }
}

struct Declarer<'a> {
    module: &'a mut Module,
    input: Input<'a>,
    layout: &'a mut Layout,
    qualified_payloads: IndexMap<TypeId, Vec<u32>>,
}

impl Declarer<'_> {
    fn definition(&mut self, role: Role) -> Prototype {
        let Input { program, names, options, .. } = self.input;
        let denormals = match options.denormals {
            Denormals::Any => None,
            Denormals::Preserve => Some(Attribute::PRESERVE_DENORMALS),
            Denormals::FlushToZero => Some(Attribute::FLUSH_DENORMALS),
        };
        let mut attributes = Vec::from_iter(denormals);
        let name = match role {
            Role::Export(function) => return self.callable(function, attributes),
            Role::PatchConstants(index) => {
                let name =
                    mangle::mangle(program, names, &program.functions[role.function(program)]);
                // Each hull shader has its own copy, since the numbers of their inputs differ.
                let is_taken = self.module.functions.values().any(|other| other.name == name);
                if is_taken { format!("{name}.{index}") } else { name }
            }
            Role::EntryPoint(index) => {
                let entry = &program.entry_points[index];
                if entry.waves_include_helpers {
                    attributes.push(Attribute::WAVES_INCLUDE_HELPERS);
                }
                match options.stage {
                    _ if Stages::DISPATCH.contains(entry.stage) => {
                        return self.callable(entry.function, attributes);
                    }
                    Stage::Library => names[program.functions[entry.function].name].to_owned(),
                    _ => options.entry_point.clone(),
                }
            }
        };
        let ty = self.module.types.function(TypeId::VOID, [].into());
        Prototype {
            id: self.module.add_function(name, ty, attributes),
            parameters: Vec::new(),
            result: None,
        }
    }

    fn callable(&mut self, id: program::FunctionId, attributes: Vec<Attribute>) -> Prototype {
        let Input { program, names, .. } = self.input;
        let function = &program.functions[id];
        let passed = |p: &program::Parameter| self.passed(program.locals[p.local].ty, p.direction);
        let parameters: Vec<_> = function.parameters.iter().map(passed).collect();
        let has_result = program.types[function.result] != program::Type::Void;
        let result = has_result.then(|| self.passed(function.result, Direction::In));

        let types = &mut self.module.types;
        let by_address = result.filter(|result| result.by_value.is_none());
        let ty = |p: &Passed| {
            p.by_value.unwrap_or_else(|| types.pointer(p.stored, AddressSpace::Private))
        };
        let all = by_address.iter().chain(&parameters).map(ty).collect();
        let ty =
            types.function(result.and_then(|result| result.by_value).unwrap_or(TypeId::VOID), all);
        let id = self.module.add_function(mangle::mangle(program, names, function), ty, attributes);
        Prototype { id, parameters, result }
    }

    fn note_payload(&mut self, ty: program::TypeId, layout: TypeLayoutId) {
        let Input { program, names, options, .. } = self.input;
        let is_enabled = options.has_payload_qualifiers();
        if let program::Type::Struct(id) = program.types[ty]
            && is_enabled
            && program.types.structs[id]
                .fields
                .iter()
                .any(|f| f.annotations.payload_access.is_some())
        {
            let ty = record_type(
                &mut self.module.types,
                &self.layout.types,
                names,
                layout,
                Vectors::Kept,
            );
            self.qualified_payloads
                .insert(ty, program.types.structs[id].fields.iter().map(access_mask).collect());
        }
    }

    fn passed(&mut self, ty: program::TypeId, direction: Direction) -> Passed {
        let Input { program, names, .. } = self.input;
        let layout = self.layout.of(&program.types, ty, Rules::Structured);
        self.note_payload(ty, layout);
        let (types, layouts) = (&mut self.module.types, &self.layout.types);
        let stored = record_type(types, layouts, names, layout, Vectors::Kept);
        let by_value = match layouts[layout].shape {
            _ if direction != Direction::In => None,
            Shape::Scalar(scalar) => Some(register_type(scalar)),
            Shape::Vector(scalar, length) => {
                Some(types.intern(Type::Vector(register_type(scalar), length.into())))
            }
            Shape::Matrix { .. } => Some(stored),
            _ => None,
        };
        let is_signed = program.types.scalar(ty).is_some_and(Scalar::is_signed_int);
        Passed { stored, size: layouts[layout].size, by_value, is_signed }
    }
}

/// Each stage has four bits: the first for reading, and the second for writing.
fn access_mask(field: &program::Field) -> u32 {
    let spread = |stages: program::PayloadStages| {
        (0..4).map(|at| u32::from(stages.bits() >> at & 1) << (4 * at)).sum::<u32>()
    };
    let access = field.annotations.payload_access.unwrap_or_default();
    spread(access.read) | spread(access.write) << 1
}

/// Only a library may mention vector types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vectors {
    Kept,
    AsArrays,
}

pub fn record_type(
    types: &mut Types,
    layouts: &TypeLayouts,
    names: &Interner,
    layout: TypeLayoutId,
    vectors: Vectors,
) -> TypeId {
    let mut run = |scalar, length: u32| match vectors {
        Vectors::Kept => types.intern(Type::Vector(stored_type(scalar), length)),
        Vectors::AsArrays => types.array(stored_type(scalar), length),
    };
    match &layouts[layout].shape {
        Shape::Scalar(scalar) => stored_type(*scalar),
        Shape::Vector(scalar, length) => run(*scalar, (*length).into()),
        Shape::Matrix { matrix, .. } if vectors == Vectors::AsArrays => {
            run(matrix.scalar, (matrix.rows * matrix.columns).into())
        }
        // Whatever its orientation, DXC gives it the type of rows, and fills that in storage order.
        Shape::Matrix { matrix, .. } => {
            let row = run(matrix.scalar, matrix.columns.into());
            let rows = types.array(row, matrix.rows.into());
            let scalar = format!("{:?}", matrix.scalar).to_lowercase();
            types.named_struct(
                &format!("class.matrix.{scalar}.{}.{}", matrix.rows, matrix.columns),
                &[rows],
            )
        }
        Shape::Array { element, count, .. } => {
            let element = record_type(types, layouts, names, *element, vectors);
            types.array(element, *count)
        }
        Shape::Struct { name, members } => {
            let fields =
                members.iter().map(|m| record_type(types, layouts, names, m.layout, vectors));
            let fields: Vec<_> = fields.collect();
            types.named_struct(&format!("struct.{}", &names[*name]), &fields)
        }
        Shape::Nothing => types.named_struct("struct.nothing", &[]),
    }
}

/// The type of a scalar in memory, where `bool` and the minimum-precision types take 32 bits.
pub fn stored_type(scalar: Scalar) -> TypeId {
    TypeId::scalar(scalar.is_float(), scalar.size() * 8)
}

pub fn register_type(scalar: Scalar) -> TypeId {
    match scalar {
        Scalar::Bool => TypeId::I1,
        _ if scalar.is_min_precision() => TypeId::scalar(scalar.is_float(), 16),
        _ => stored_type(scalar),
    }
}
