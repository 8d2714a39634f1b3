//! Joins libraries into a library or a finished shader.
//!
//! Each function that is kept is copied with its calls inlined, and the declarations that the
//! backend reads are recovered from metadata. From there on it is an ordinary compile.

mod entries;
mod flatten;
mod import;
mod inline;
mod library;
mod load;
mod resources;
mod roots;
mod verify;

use hlslc_codegen::view::Role;
use hlslc_frontend::layout::{EntryLayout, Layout, Origin, ResourceId};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::Program;
use hlslc_frontend::{Diagnostics, Interner, Options, Span};
use indexmap::IndexMap;
use library::{Library, Node};
use roots::Root;
use rustc_hash::FxHashMap;

use crate::ir::{Body, DxOp, Function, FunctionId, GlobalId, Module, Opcode, TypeId, Value};
use crate::linkage::{Linkage, Passed, Prototype, unmangle};
use crate::lower::ConstantsRead;
use crate::metadata::property;
use crate::shader::Cell;
use crate::{Code, Context, Output, optimize};

type Result<T> = std::result::Result<T, String>;

/// Links containers that this crate made, each given with its path.
pub fn link(
    containers: &[(&str, &[u8])],
    options: &Options,
    disassemble: bool,
    diagnostics: &mut Diagnostics,
) -> Option<Output> {
    let mut report = |message| diagnostics.error(Span::NONE, message);
    let libraries = containers.iter().map(|&(path, bytes)| Library::open(path, bytes));
    let libraries = libraries.collect::<Result<Vec<_>>>().map_err(&mut report).ok()?;
    let mut linker = Linker::new(&libraries, options).map_err(&mut report).ok()?;
    let code = linker.run().map_err(report).ok()?;
    for library in
        libraries.iter().filter(|it| it.has_subobjects && options.stage == Stage::Library)
    {
        let message = format!("linking drops the subobjects of '{}'", library.path);
        diagnostics.warning("link-subobjects", Span::NONE, message);
    }
    let Declarations { program, layout, names, .. } = &mut linker.declarations;
    let context = Context { program, names, options: &linker.options, debug: None };
    crate::complete(code, context, layout, disassemble, diagnostics)
}

/// A function of one of the libraries.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Symbol {
    library: usize,
    function: FunctionId,
}

impl Symbol {
    fn function<'a>(self, libraries: &'a [Library]) -> &'a Function {
        &libraries[self.library].code.functions[self.function]
    }
}

/// What the frontend would have made of the libraries' sources, as far as the backend needs it.
#[derive(Default)]
struct Declarations {
    native_16bit: bool,
    program: Program,
    layout: Layout,
    names: Interner,
    constants_read: ConstantsRead,
    heap_resources: FxHashMap<[u32; 2], ResourceId>,
}

struct Linker<'a> {
    libraries: &'a [Library<'a>],
    options: Options,
    declarations: Declarations,
    module: Module,
    definitions: FxHashMap<&'a str, Vec<Symbol>>,
    /// What the resources, types and variables of each library have become.
    resources: Vec<FxHashMap<GlobalId, ResourceId>>,
    types: FxHashMap<(usize, TypeId), TypeId>,
    globals: FxHashMap<(usize, GlobalId), GlobalId>,
}

impl<'a> Linker<'a> {
    fn new(libraries: &'a [Library<'a>], options: &Options) -> Result<Self> {
        let native_16bit =
            libraries.first().ok_or("there is no library to link")?.code.native_16bit;
        if let Some(other) = libraries.iter().find(|it| it.code.native_16bit != native_16bit) {
            let (first, other) = (libraries[0].path, other.path);
            return Err(format!(
                "only one of '{first}' and '{other}' was compiled with -enable-16bit-types"
            ));
        } else if native_16bit && options.shader_model.0 < 2 {
            return Err(
                "the libraries use 16-bit types, which need shader model 6.2 or later".into()
            );
        }
        let options = Options { native_16bit, ..options.clone() };
        crate::check_options(&options)?;

        let mut declarations = Declarations { native_16bit, ..Declarations::default() };
        let mut definitions: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut resources = Vec::new();
        for (library, contents) in libraries.iter().enumerate() {
            resources
                .push(declarations.add_resources(contents).ok_or_else(|| contents.unreadable())?);
            for (function, defined) in
                contents.code.functions.iter().filter(|it| it.1.body.is_some())
            {
                definitions.entry(&*defined.name).or_default().push(Symbol { library, function });
            }
        }
        let module = Module { native_16bit, ..Module::default() };
        let (types, globals) = Default::default();
        Ok(Self {
            libraries,
            options,
            declarations,
            module,
            definitions,
            resources,
            types,
            globals,
        })
    }

    fn run(&mut self) -> Result<Code> {
        let mut kept = Vec::new();
        for root in self.roots()? {
            self.declare(root, &mut kept)?;
        }
        let (mut roles, mut bodies, mut defined) = (Vec::new(), Vec::new(), Vec::new());
        for (role, symbol, prototype) in kept {
            bodies.push(self.define(role, symbol)?);
            roles.push(role);
            defined.push(prototype);
        }
        self.check_resources(&bodies)?;
        let qualified_payloads = self.qualified_payloads();
        Ok(Code {
            module: std::mem::take(&mut self.module),
            linkage: Linkage { defined, imported: FxHashMap::default(), qualified_payloads },
            roles,
            bodies,
            constants_read: std::mem::take(&mut self.declarations.constants_read),
        })
    }

    fn declare(&mut self, root: Root, kept: &mut Vec<(Role, Symbol, Prototype)>) -> Result<()> {
        let (name, library) = (unmangle(&root.name), root.symbol.library);
        let Some(entry) = root.entry else {
            let role = Role::Export(self.declarations.add_function(name));
            kept.push((role, root.symbol, self.prototype(root.name, root.symbol, &[])));
            return Ok(());
        };
        if entry.stage() == Some(Stage::Node) {
            return Err(format!("linking the work-graph node '{name}' is not supported"));
        }
        let index = self.declarations.add_entry_point(name, entry);
        let index = index.ok_or_else(|| self.libraries[library].unreadable())?;
        let sizes = [property::PAYLOAD_SIZE, property::ATTRIBUTE_SIZE];
        let sizes: Vec<_> =
            sizes.into_iter().filter_map(|tag| entry.property(tag).number()).collect();
        kept.push((
            Role::EntryPoint(index),
            root.symbol,
            self.prototype(root.name, root.symbol, &sizes),
        ));
        if let Some(Value::Function(function)) = entry.patch_function() {
            let symbol = Symbol { library, function };
            let name = format!("{}.{index}", symbol.function(self.libraries).name);
            kept.push((Role::PatchConstants(index), symbol, self.prototype(name, symbol, &[])));
        }
        Ok(())
    }

    /// `sizes` are those of a ray shader's records.
    fn prototype(&mut self, name: String, symbol: Symbol, sizes: &[u32]) -> Prototype {
        let ty = self.import_signature(symbol);
        let id =
            self.module.add_function(name, ty, symbol.function(self.libraries).attributes.clone());
        let types = &self.module.types;
        let passed = |(pointer, &size)| Passed {
            stored: types.inner(pointer),
            size,
            by_value: None,
            is_signed: false,
        };
        Prototype {
            id,
            parameters: types[ty].parts().skip(1).zip(sizes).map(passed).collect(),
            result: None,
        }
    }

    fn define(&mut self, role: Role, symbol: Symbol) -> Result<Body> {
        let mut body = inline::copy(self, symbol)?;
        if self.options.stage != Stage::Library && !flatten::flatten(&mut self.module, &mut body) {
            return Err(self.libraries[symbol.library].unreadable());
        }
        let mut body = optimize::after_inlining(&mut self.module, body);
        if self.options.shader_model.0 < 2 {
            use_plain_buffer_access(&mut body);
        }
        let stage = match role {
            Role::EntryPoint(index) | Role::PatchConstants(index) => {
                if !self.keeps_to_signatures(&body, index) {
                    return Err(self.libraries[symbol.library].unreadable());
                }
                Some(self.declarations.program.entry_points[index].stage)
            }
            Role::Export(_) => None,
        };
        let name = unmangle(&symbol.function(self.libraries).name);
        let model = self.options.shader_model.0;
        for (_, instruction) in body.in_order() {
            let problem = match instruction.opcode {
                Opcode::Dx { op: DxOp::RawBufferLoad | DxOp::RawBufferStore, overload }
                    if overload.bits() == 64 && model < 3 =>
                {
                    Some("a library's 64-bit buffer access needs shader model 6.3 or later".into())
                }
                Opcode::Dx { op, .. } => op.unavailable(model, stage),
                Opcode::Handle { resource, .. }
                    if model < 6
                        && self.declarations.layout.resources[resource].origin == Origin::Heap =>
                {
                    Some("a descriptor heap needs shader model 6.6 or later".into())
                }
                _ => None,
            };
            problem.map_or(Ok(()), |problem| Err(format!("in '{name}': {problem}")))?;
        }
        Ok(body)
    }

    /// A library's code and its metadata disagree only if it is damaged.
    fn keeps_to_signatures(&self, body: &Body, entry: usize) -> bool {
        let layout = &self.declarations.layout;
        let EntryLayout { inputs, outputs, shared, .. } = &layout.entry_points[entry];
        let mut cells = body.in_order().filter_map(|(_, it)| Cell::accessed_by(&self.module, it));
        cells.all(|cell| {
            let id = [inputs, outputs, shared][cell.part as usize].get(cell.element);
            id.map(|&id| &layout.elements[id])
                .is_some_and(|it| cell.row < it.rows && cell.column < it.columns.into())
        })
    }

    /// The definition of a function that is called. A library may go on importing one.
    fn resolve(&mut self, declared: Symbol) -> Result<Option<Symbol>> {
        let (libraries, mangled) = (self.libraries, &declared.function(self.libraries).name);
        let (name, caller) = (unmangle(mangled), libraries[declared.library].path);
        match self.definitions.get(mangled.as_str()).cloned().unwrap_or_default()[..] {
            [] if self.options.stage == Stage::Library => Ok(None),
            [] => Err(format!(
                "'{caller}' calls '{name}', but no library exports it with those types"
            )),
            [only] if self.import_signature(only) == self.import_signature(declared) => {
                Ok(Some(only))
            }
            [only] => {
                let owner = libraries[only.library].path;
                Err(format!("'{caller}' and '{owner}' disagree on the structs that '{name}' takes"))
            }
            [first, second, ..] => Err(self.defined_twice(mangled, first, second)),
        }
    }

    fn defined_twice(&self, name: &str, first: Symbol, second: Symbol) -> String {
        let [first, second] = [first, second].map(|symbol| self.libraries[symbol.library].path);
        format!("'{}' is defined both in '{first}' and in '{second}'", unmangle(name))
    }

    /// Equal declarations have become one resource, so two with one name must differ.
    fn check_resources(&self, bodies: &[Body]) -> Result<()> {
        let mut by_name = FxHashMap::default();
        for (_, instruction) in bodies.iter().flat_map(Body::in_order) {
            let Opcode::Handle { resource, .. } = instruction.opcode else { continue };
            let owner = |id| self.resources.iter().position(|all| all.values().any(|&it| it == id));
            let name = &self.declarations.layout.resources[resource].name;
            let first = *by_name.entry(name).or_insert(resource);
            if first != resource
                && let Some((first, second)) = owner(first).zip(owner(resource))
                && first != second
            {
                let [first, second] = [first, second].map(|at| self.libraries[at].path);
                return Err(format!(
                    "'{name}' is declared differently in '{first}' and in '{second}'"
                ));
            }
        }
        Ok(())
    }

    fn qualified_payloads(&mut self) -> IndexMap<TypeId, Vec<u32>> {
        let mut payloads = IndexMap::new();
        let libraries = if self.options.shader_model.0 >= 6 { self.libraries } else { &[] };
        for (index, library) in libraries.iter().enumerate() {
            for (ty, fields) in Node::first(&library.code, "dx.dxrPayloadAnnotations").annotated() {
                let access = fields.items().filter_map(|field| field.at(1).number());
                payloads.insert(self.import_type(index, ty), access.collect());
            }
        }
        payloads
    }
}

/// Before shader model 6.2, raw and structured buffers are read and written as typed ones are.
fn use_plain_buffer_access(body: &mut Body) {
    for instruction in body.instructions.values_mut() {
        let Opcode::Dx { op, overload } = &mut instruction.opcode else { continue };
        let (plain, operands) = match op {
            DxOp::RawBufferLoad if overload.bits() == 32 => (DxOp::BufferLoad, 3),
            DxOp::RawBufferStore if overload.bits() == 32 => (DxOp::BufferStore, 8),
            _ => continue,
        };
        *op = plain;
        instruction.operands.truncate(operands);
    }
}

/// A name without the number that made it unique in its module.
fn without_number(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, last)| last.parse::<u32>().is_ok())
        .map_or(name, |(first, _)| first)
}
