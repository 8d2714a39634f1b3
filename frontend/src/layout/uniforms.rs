//! Gathers what the application supplies into resources and constant buffers.

use super::rules::{Container, Declared};
use super::{Layout, Origin, Resource, ResourceId, Shape, Uniform, UniformVariable};
use crate::program::{
    Annotations, Modifiers, Object, Parameter, Program, ResourceKind, ResourceType, Storage, Type,
    TypeId,
};
use crate::{Diagnostic, Diagnostics, Interner, Span, Symbol};

/// The longest array of structs whose resources are split into parts.
const MAX_PARTS: u32 = 4096;

/// The most resources that a program may declare, with each of those parts as one.
const MAX_RESOURCES: usize = 1 << 16;

pub(super) fn collect(
    layout: &mut Layout,
    program: &Program,
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) {
    let mut collector = Collector { layout, program, names, diagnostics, blocks: Vec::new() };
    collector.globals();
    collector.parameters();
    for block in std::mem::take(&mut collector.blocks) {
        collector.lay_out(block);
    }
}

/// Whether the application sets this parameter of an entry point, and not the pipeline.
pub(super) fn is_uniform(program: &Program, parameter: &Parameter) -> bool {
    let annotations = &parameter.annotations;
    let ty = program.types.innermost(program.locals[parameter.local].ty);
    matches!(program.types[ty], Type::Object(Object::Resource(_)))
        || annotations.modifiers.contains(Modifiers::UNIFORM) && annotations.semantic.is_none()
}

#[derive(Clone, Copy)]
struct Variable<'a> {
    key: UniformVariable,
    name: Symbol,
    ty: TypeId,
    span: Span,
    annotations: &'a Annotations,
}

/// A constant buffer whose members are still being gathered.
struct Block<'a> {
    resource: ResourceId,
    members: Vec<Variable<'a>>,
}

/// The progress through the resources of one variable.
struct Walk {
    span: Span,
    annotations: Annotations,
    is_nested: bool,
    is_in_buffer: bool,
    found: Vec<ResourceId>,
    /// On a second walk, which makes the parts of those found: the one whose part is next.
    splitting: Option<usize>,
}

struct Collector<'a> {
    layout: &'a mut Layout,
    program: &'a Program,
    names: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    blocks: Vec<Block<'a>>,
}

impl<'a> Collector<'a> {
    fn globals(&mut self) {
        let program = self.program;
        let is_loose = |global: &&crate::program::Global| {
            global.storage == Storage::Uniform(None)
                && has_numbers(program, global.ty)
                && !is_own_block(&global.annotations, self.layout.types.for_vulkan)
        };
        // Direct3D puts `$Globals` first; Vulkan puts it where its first member is.
        let first_loose = program.globals.values().find(is_loose);
        let mut loose = first_loose
            .filter(|_| !self.layout.types.for_vulkan)
            .map(|first| self.implicit_block("$Globals", first.span));

        let mut declared = Vec::new();
        for (id, global) in program.globals.iter() {
            self.declare_blocks(&mut declared, id.index());
            let Storage::Uniform(buffer) = global.storage else { continue };
            let (name, ty, span, annotations) =
                (global.name, global.ty, global.span, &global.annotations);
            let variable =
                Variable { key: UniformVariable::Global(id), name, ty, span, annotations };
            let block = match buffer {
                _ if !has_numbers(program, ty) => None,
                None if self.layout.types.for_vulkan && has_only_objects(program, ty) => None,
                Some(buffer) => Some(declared[buffer.index()]),
                None if is_own_block(annotations, self.layout.types.for_vulkan) => {
                    let name = self.names[name].to_owned();
                    Some(self.block(name, span, ResourceKind::ConstantBuffer, annotations))
                }
                None => Some(*loose.get_or_insert_with(|| self.implicit_block("$Globals", span))),
            };
            self.variable(variable, block);
        }
        self.declare_blocks(&mut declared, usize::MAX);
    }

    /// Starts the `cbuffer`s and `tbuffer`s that come before the global at `position`.
    fn declare_blocks(&mut self, declared: &mut Vec<usize>, position: usize) {
        let rest = self.program.buffers.values().skip(declared.len());
        for buffer in rest.take_while(|buffer| buffer.position as usize <= position) {
            let kind = match buffer.is_texture_buffer {
                true => ResourceKind::TextureBuffer,
                false => ResourceKind::ConstantBuffer,
            };
            let name = self.names[buffer.name].to_owned();
            declared.push(self.block(name, buffer.span, kind, &buffer.annotations));
        }
    }

    fn parameters(&mut self) {
        let program = self.program;
        let mut shared = None;
        let functions = program.entry_points.iter().map(|entry| &program.functions[entry.function]);
        let parameters = functions.flat_map(|function| &function.parameters);
        for parameter in parameters.filter(|parameter| is_uniform(program, parameter)) {
            let local = &program.locals[parameter.local];
            let (name, ty, span) = (local.name, local.ty, local.span);
            let block = has_numbers(program, ty)
                .then(|| *shared.get_or_insert_with(|| self.implicit_block("$Params", span)));
            let key = UniformVariable::Parameter(parameter.local);
            let annotations = &parameter.annotations;
            self.variable(Variable { key, name, ty, span, annotations }, block);
        }
    }

    fn implicit_block(&mut self, name: &str, span: Span) -> usize {
        self.block(name.into(), span, ResourceKind::ConstantBuffer, &Annotations::default())
    }

    fn block(
        &mut self,
        name: String,
        span: Span,
        kind: ResourceKind,
        annotations: &Annotations,
    ) -> usize {
        let ty = ResourceType::plain(kind);
        let resource = Resource::new(name, span, ty, Origin::Block, annotations.clone());
        let resource = self.layout.add_resource(&self.program.types, resource);
        self.blocks.push(Block { resource, members: Vec::new() });
        self.blocks.len() - 1
    }

    fn variable(&mut self, variable: Variable<'a>, block: Option<usize>) {
        let member = block.map(|block| {
            let block = &mut self.blocks[block];
            block.members.push(variable);
            (block.resource, block.members.len() as u32 - 1)
        });
        let has_resources = self.program.types.contains_object(variable.ty);
        let resources = if has_resources { self.resources_of(variable) } else { Vec::new() };
        self.layout.uniforms.insert(variable.key, Uniform { member, resources });
    }

    fn resources_of(&mut self, variable: Variable) -> Vec<ResourceId> {
        let is_in_buffer = matches!(variable.key, UniformVariable::Global(id)
            if matches!(self.program.globals[id].storage, Storage::Uniform(Some(_))));
        let name = self.names[variable.name].to_owned();
        let mut walk = Walk {
            span: variable.span,
            annotations: variable.annotations.clone(),
            is_nested: is_in_buffer,
            is_in_buffer,
            found: Vec::new(),
            splitting: None,
        };
        self.resources(variable.ty, name.clone(), &[], &mut walk);
        let mut total = walk.found.iter().map(|&id| self.layout.resources[id].count());
        let is_small = total.all(|count| count.is_some_and(|count| count <= MAX_PARTS));
        if is_small && self.has_parts(variable.ty, is_in_buffer) {
            (walk.annotations, walk.splitting) = (variable.annotations.clone(), Some(0));
            walk.is_nested = is_in_buffer;
            self.resources(variable.ty, name, &[], &mut walk);
        }
        walk.found
    }

    /// Whether DXC makes a resource of each element of some array in this type: of one of structs,
    /// and for Direct3D, of any in a struct or buffer.
    fn has_parts(&self, ty: TypeId, is_nested: bool) -> bool {
        let types = &self.program.types;
        let is_array = types.innermost(ty) != ty;
        match types[types.innermost(ty)] {
            Type::Struct(_) if is_array => types.contains_object(ty),
            Type::Struct(id) => {
                types.structs[id].fields.iter().any(|field| self.has_parts(field.ty, true))
            }
            Type::Object(_) => is_array && is_nested && !self.layout.types.for_vulkan,
            _ => false,
        }
    }

    /// Adds the resources in a type. Each moves the register of its class on.
    fn resources(&mut self, ty: TypeId, name: String, dimensions: &[Option<u32>], walk: &mut Walk) {
        let types = &self.program.types;
        let is_full = self.layout.resources.len() >= MAX_RESOURCES;
        match types[ty] {
            _ if is_full && self.diagnostics.has_errors() => {}
            _ if is_full => {
                let message = format!("this passes the limit of {MAX_RESOURCES} resources");
                self.diagnostics.error(walk.span, message);
            }
            Type::Array(element, Some(size))
                if walk.splitting.is_some() && self.has_parts(ty, walk.is_nested) =>
            {
                let (first, mut element, mut size) = (walk.splitting, element, size);
                // On Vulkan, one index counts through all the dimensions.
                while let (Type::Array(inner, Some(count)), true) =
                    (types[element], self.layout.types.for_vulkan)
                {
                    (element, size) = (inner, size.saturating_mul(count));
                }
                for index in 0..size {
                    walk.splitting = first;
                    let part = match self.layout.types.for_vulkan {
                        true => format!("{name}[{index}]"),
                        false => format!("{name}.{index}"),
                    };
                    self.resources(element, part, dimensions, walk);
                }
            }
            Type::Array(element, size) => {
                self.resources(element, name, &[dimensions, &[size]].concat(), walk);
            }
            Type::Struct(id) => {
                walk.is_nested = true;
                for field in types.structs[id].fields.iter().filter(|f| types.contains_object(f.ty))
                {
                    let name = format!("{name}.{}", &self.names[field.name]);
                    let enclosing = walk.annotations.modifiers;
                    walk.annotations.modifiers |= field.annotations.modifiers;
                    self.resources(field.ty, name, dimensions, walk);
                    walk.annotations.modifiers = enclosing;
                }
            }
            Type::Object(Object::Resource(ty)) => {
                let resource = Resource {
                    dimensions: dimensions.to_vec(),
                    is_nested: walk.is_nested,
                    is_in_buffer: walk.is_in_buffer,
                    ..Resource::new(name, walk.span, ty, Origin::Variable, walk.annotations.clone())
                };
                for (class, slot) in walk.annotations.registers.iter_mut().flat_map(|r| &mut r.slot)
                {
                    if *class == ty.class() {
                        *slot = slot.saturating_add(resource.count().unwrap_or(1));
                    }
                }
                let id = self.layout.add_resource(types, resource);
                match &mut walk.splitting {
                    None => walk.found.push(id),
                    Some(next) => {
                        self.layout.resources[walk.found[*next]].parts.push(id);
                        *next += 1;
                    }
                }
            }
            _ => {}
        }
    }

    fn lay_out(&mut self, block: Block) {
        let resource = &self.layout.resources[block.resource];
        let rules = self.layout.rules_of(resource);
        let name = self.names.intern(&resource.name);
        let types = &mut self.layout.types;
        let declare = |member: &Variable| Declared {
            name: member.name,
            ty: member.ty,
            layout: types.of(&self.program.types, member.ty, rules),
            offset: types
                .vulkan_offset(member.annotations)
                .or(member.annotations.pack_offset.map(|(offset, _)| offset)),
        };
        let members: Vec<_> = block.members.iter().map(declare).collect();
        // In Vulkan, members simply follow one another unless Direct3D's offsets are in use.
        let is_packed = block.members.iter().any(|it| it.annotations.pack_offset.is_some());
        let container =
            if is_packed || !types.for_vulkan { Container::Buffer } else { Container::Struct };
        let contents = types.structure(name, &members, rules, container);
        let contents = types.layouts.push(contents);
        self.layout.resources[block.resource].contents = Some(contents);
        self.check_offsets(&block.members, &members);
    }

    fn check_offsets(&mut self, variables: &[Variable], members: &[Declared]) {
        let mut placed = Vec::new();
        for (variable, member) in variables.iter().zip(members) {
            let Some((offset, span)) = variable.annotations.pack_offset else { continue };
            let layout = &self.layout.types[member.layout];
            let name = &self.names[variable.name];
            let is_aggregate = !matches!(layout.shape, Shape::Scalar(_) | Shape::Vector(..));
            if super::Rules::Legacy.place(offset, layout) != offset && !self.layout.types.for_vulkan
            {
                let problem = match is_aggregate {
                    true => "must start at the first component of a register",
                    false => "is misaligned, or would cross the boundary of a register",
                };
                self.diagnostics.error(span, format!("'{name}' {problem} at this offset"));
            }
            placed.push((offset, offset.saturating_add(layout.size), name, span));
        }
        placed.sort_by_key(|&(offset, ..)| offset);
        for [(_, end, first, first_span), (start, _, second, span)] in placed.array_windows() {
            if start < end {
                let message = format!("'{second}' overlaps '{first}' at byte offset {start}");
                let note = format!("'{first}' is placed here, and ends at byte offset {end}");
                self.diagnostics
                    .report(Diagnostic::error(*span, message).with_note(*first_span, note));
            }
        }
    }
}

/// Whether a variable of this type takes a place in a constant buffer.
fn has_numbers(program: &Program, ty: TypeId) -> bool {
    !matches!(program.types[program.types.innermost(ty)], Type::Object(_) | Type::String)
}

/// Whether a loose variable is a buffer of its own, as a push constant is.
fn is_own_block(annotations: &Annotations, for_vulkan: bool) -> bool {
    let vulkan = annotations.vulkan.as_ref().filter(|_| for_vulkan);
    vulkan.is_some_and(|vulkan| vulkan.push_constant || vulkan.shader_record)
}

fn has_only_objects(program: &Program, ty: TypeId) -> bool {
    let types = &program.types;
    match types[types.innermost(ty)] {
        Type::Struct(id) => {
            types.contains_object(ty)
                && types.structs[id].fields.iter().all(|it| has_only_objects(program, it.ty))
        }
        other => matches!(other, Type::Object(_)),
    }
}
