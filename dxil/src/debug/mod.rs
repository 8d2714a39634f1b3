//! Debug information, as LLVM 3.7's metadata.
//!
//! It is added once the code has been written for the driver, which therefore never sees it.

mod nodes;
mod types;
mod variables;

use hlslc_codegen::Input;
use hlslc_codegen::view::{DebugInfo, Extents, ScopeId, SiteId};
use hlslc_frontend::Span;
use hlslc_frontend::program::{FunctionId, TypeId};
use nodes::{Line, Nodes};
use rustc_hash::FxHashMap;
pub use variables::set_aside;

use crate::ir::{self, Field, Location, Module, Value};
use crate::shader::Shader;
use crate::{PRODUCER, bitcode};

/// The bitcode of a module with its debug information.
pub fn write(
    mut module: Module,
    shader: &Shader,
    input: Input,
    info: &DebugInfo,
    has_sources: bool,
) -> Vec<u8> {
    describe(&mut module, shader, input, info);
    if has_sources {
        embed_sources(&mut module, input);
    }
    bitcode::write(&module)
}

/// Gives the module's instructions their locations, and describes its variables.
fn describe(module: &mut Module, shader: &Shader, input: Input, info: &DebugInfo) {
    let code = shader.functions.iter().map(|it| (it.role.function(input.program), it.prototype.id));
    let mut describer = Describer {
        nodes: Nodes(module),
        input,
        info,
        extents: Extents::new(&input.program.types, 16),
        code: code.collect(),
        files: FxHashMap::default(),
        types: FxHashMap::default(),
        scopes: vec![None; info.scopes.len()],
        calls: FxHashMap::default(),
        variables: vec![None; info.variables.len()],
        subprograms: Vec::new(),
        intrinsics: [None; 2],
    };
    let mut locations = vec![None; info.sites.len()];
    for id in shader.functions.iter().map(|function| function.prototype.id) {
        let Some(mut body) = describer.nodes.0.functions[id].body.take() else { continue };
        describer.restore_descriptions(&mut body);
        for site in body.in_order().filter_map(|(_, instruction)| instruction.site) {
            locations[site.index()] = locations[site.index()].or_else(|| describer.location(site));
        }
        describer.nodes.0.functions[id].body = Some(body);
    }
    let unit = describer.unit();
    module.locations = locations;
    module.name_metadata("llvm.dbg.cu", &[unit]);

    const WARN_ON_CONFLICT: u32 = 2;
    let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
        let fields = [
            module.u32_field(WARN_ON_CONFLICT),
            module.string_field(name),
            module.u32_field(version),
        ];
        module.node(&fields)
    });
    module.name_metadata("llvm.module.flags", &flags);
}

/// Adds what it takes to show the source, and to compile it again.
fn embed_sources(module: &mut Module, Input { sources, options, .. }: Input) {
    let mut strings = |texts: &mut dyn Iterator<Item = &str>| {
        let fields: Vec<_> = texts.map(|text| module.string_field(text)).collect();
        module.node(&fields)
    };
    let arguments = &options.debug.arguments;
    let spell = |(name, value): &(&str, String)| match *name {
        // DXC takes a warning's name only joined to the option.
        "W" => [format!("-W{value}"), String::new()],
        _ => [format!("-{name}"), value.clone()],
    };
    let words: Vec<_> = arguments.iter().flat_map(spell).collect();
    let contents: Vec<_> = sources
        .shown_files()
        .map(|file| strings(&mut [&*file.path, &file.text].into_iter()))
        .collect();
    let defines =
        strings(&mut arguments.iter().filter(|(name, _)| *name == "D").map(|(_, it)| it.as_str()));
    let main = strings(&mut sources.shown_files().take(1).map(|file| file.path.as_str()));
    let words = strings(&mut words.iter().filter(|word| !word.is_empty()).map(String::as_str));
    module.name_metadata("dx.source.contents", &contents);
    module.name_metadata("dx.source.defines", &[defines]);
    module.name_metadata("dx.source.mainFileName", &[main]);
    module.name_metadata("dx.source.args", &[words]);
}

struct Describer<'a> {
    nodes: Nodes<'a>,
    input: Input<'a>,
    info: &'a DebugInfo,
    extents: Extents<'a>,
    /// The functions that have not been inlined away.
    code: FxHashMap<FunctionId, ir::FunctionId>,
    files: FxHashMap<&'a str, Field>,
    types: FxHashMap<TypeId, Field>,
    scopes: Vec<Field>,
    calls: FxHashMap<SiteId, Field>,
    variables: Vec<Field>,
    subprograms: Vec<Field>,
    /// `llvm.dbg.value` and `llvm.dbg.declare`.
    intrinsics: [Option<ir::FunctionId>; 2],
}

impl Describer<'_> {
    /// LLVM drops a column that does not fit in 16 bits.
    fn line_and_column(&mut self, span: Span) -> (Line, u16) {
        let position = self.input.sources.stop(span);
        let file =
            *self.files.entry(position.path).or_insert_with(|| self.nodes.file(position.path));
        (Line { file, number: position.line }, (position.columns.start + 1).try_into().unwrap_or(0))
    }

    fn line(&mut self, span: Span) -> Line {
        self.line_and_column(span).0
    }

    /// Where built-in types are said to be.
    fn top(&mut self) -> Line {
        self.line(Span::NONE)
    }

    fn location(&mut self, id: SiteId) -> Option<Location> {
        let site = self.info.sites[id];
        let (line, column) = self.line_and_column(site.span);
        let mut scope = self.scope(site.scope);
        if line.file != self.line(self.info.scopes[site.scope].span).file {
            scope = self.nodes.block_file(scope, line.file);
        }
        let caller = site.caller.and_then(|call| self.call(call));
        Some(Location { line: line.number, column, scope: scope?, caller })
    }

    fn call(&mut self, site: SiteId) -> Field {
        if let Some(&known) = self.calls.get(&site) {
            return known;
        }
        let Location { line, column, scope, caller } = self.location(site)?;
        *self.calls.entry(site).or_insert(self.nodes.call(line, column, scope, caller))
    }

    fn scope(&mut self, id: ScopeId) -> Field {
        if let known @ Some(_) = self.scopes[id.index()] {
            return known;
        }
        let scope = self.info.scopes[id];
        let (line, column) = self.line_and_column(scope.span);
        self.scopes[id.index()] = match scope.parent.map(|parent| self.scope(parent)) {
            Some(parent) => self.nodes.block(parent, line, column),
            None => self.subprogram(scope.function, line),
        };
        self.scopes[id.index()]
    }

    fn subprogram(&mut self, id: FunctionId, line: Line) -> Field {
        let Input { program, names, .. } = self.input;
        let function = &program.functions[id];
        let parameters = function.parameters.iter().map(|it| program.locals[it.local].ty);
        let types = [function.result].into_iter().chain(function.this).chain(parameters);
        let types: Vec<_> = types.map(|ty| self.ty(ty)).collect();
        let ty = self.nodes.subroutine_type(&types);
        let code =
            self.code.get(&id).and_then(|&code| self.nodes.0.value_field(Value::Function(code)));
        let subprogram = self.nodes.subprogram(&names[function.name], line, ty, code);
        self.subprograms.push(subprogram);
        subprogram
    }

    fn unit(mut self) -> Field {
        let Input { program, names, .. } = self.input;
        let mut globals = Vec::new();
        for global in self.info.globals.iter().map(|&id| &program.globals[id]) {
            let (line, ty) = (self.line(global.span), self.ty(global.ty));
            globals.push(self.nodes.global(&names[global.name], line, ty));
        }
        let file = self.top().file;
        self.nodes.unit(file, PRODUCER, &self.subprograms, &globals)
    }
}
