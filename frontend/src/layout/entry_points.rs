//! Decides where each parameter of an entry point meets the pipeline.

use super::flatten::{Declaration, Flattener};
use super::vulkan::locations;
use super::{
    Boundary, ElementId, EntryLayout, FunctionLayout, Interpolation, Layout, Primitive, Role,
    SignatureElement, Slot, StageVariable, SystemValue, packing, semantics, stage_rules, uniforms,
};
use crate::options::Stage;
use crate::program::{
    Direction, EntryPoint, FunctionId, Global, Modifiers, Object, Parameter, Program, Type, TypeId,
};
use crate::root_signature::RootSignature;
use crate::{Diagnostics, Interner, Options};

const MAX_STREAMS: usize = 4;

const PRIMITIVES: [(Modifiers, Primitive); 5] = [
    (Modifiers::POINT, Primitive::Point),
    (Modifiers::LINE, Primitive::Line),
    (Modifiers::TRIANGLE, Primitive::Triangle),
    (Modifiers::LINE_ADJACENCY, Primitive::LineAdjacency),
    (Modifiers::TRIANGLE_ADJACENCY, Primitive::TriangleAdjacency),
];

pub(super) fn lay_out(
    layout: &mut Layout,
    program: &Program,
    entry: &EntryPoint,
    names: &Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> EntryLayout {
    use Boundary::*;
    let elements = &mut layout.elements;
    let flattener = Flattener { elements, program, names, options, diagnostics };
    let mut this = Router { flattener, stage: entry.stage, entry: EntryLayout::default() };
    let boundaries = match entry.stage {
        Stage::Vertex => Some((VertexIn, Some(VertexOut))),
        Stage::Hull => Some((HullIn, Some(HullPointOut))),
        Stage::Domain => Some((DomainIn, Some(DomainOut))),
        Stage::Geometry => Some((GeometryIn, None)),
        Stage::Pixel => Some((PixelIn, Some(PixelOut))),
        Stage::Compute | Stage::Amplification | Stage::Node => Some((ComputeIn, None)),
        Stage::Mesh => Some((MeshIn, None)),
        _ => None,
    };
    let FunctionLayout { parameters, result, globals } = match boundaries {
        Some((input, output)) => this.function(entry.function, input, output),
        None => FunctionLayout {
            parameters: vec![
                Default::default();
                program.functions[entry.function].parameters.len()
            ],
            result: StageVariable::default(),
            globals: Vec::new(),
        },
    };
    let function = entry.attributes.patch_constants.filter(|_| entry.stage == Stage::Hull);
    let patch_constants = function.map(|function| this.function(function, PatchIn, Some(PatchOut)));
    let mut laid_out = EntryLayout { parameters, result, globals, patch_constants, ..this.entry };

    add_clip_distances(layout, entry, &mut laid_out.outputs);
    let ports = entry.node.iter().flat_map(|node| &node.ports);
    laid_out.node_records =
        ports.map(|port| super::nodes::lay_out(layout, program, port)).collect();
    let payload =
        laid_out.payload.map(|ty| layout.of(&program.types, ty, super::Rules::Structured));
    laid_out.payload_size = payload.map_or(0, |payload| layout.types[payload].size);
    if let (Some((text, span)), None) = (&entry.root_signature, options.vulkan()) {
        let version = options.container.root_signature_minor.unwrap_or(1);
        laid_out.root_signature = RootSignature::parse(text, *span, version, diagnostics);
    }
    let EntryLayout { inputs, outputs, shared, .. } = &laid_out;
    for signature in [inputs, outputs, shared] {
        semantics::check_together(&layout.elements, signature, diagnostics);
    }
    if !diagnostics.has_errors() {
        stage_rules::check(layout, program, entry, &laid_out, options, diagnostics);
    }
    let elements = &mut layout.elements;
    match options.vulkan() {
        _ if diagnostics.has_errors() => {}
        Some(_) => {
            for (own, is_output) in [(inputs, false), (outputs, true)] {
                let shared = shared.iter().filter(|&&id| elements[id].is_output == is_output);
                let mut all: Vec<_> = own.iter().chain(shared).copied().collect();
                all.sort_unstable();
                locations::assign(elements, &all, &program.types, names, options, diagnostics);
            }
        }
        None => {
            for signature in [inputs, outputs, shared] {
                packing::pack(elements, signature, options.container.pack_optimized, diagnostics);
            }
        }
    }
    laid_out
}

fn add_clip_distances(layout: &mut Layout, entry: &EntryPoint, outputs: &mut Vec<ElementId>) {
    let is_position =
        |&id: &ElementId| layout.elements[id].system_value == Some(SystemValue::Position);
    let Some(position) = outputs.iter().copied().find(is_position) else { return };
    for (index, &plane) in (0..).zip(&entry.clip_planes) {
        let distance = layout.elements.push(SignatureElement {
            semantic: SystemValue::ClipDistance.name().into(),
            indices: vec![index],
            system_value: Some(SystemValue::ClipDistance),
            columns: 1,
            annotations: Default::default(),
            role: Role::ClipOrCull,
            interpolation: Interpolation::Linear,
            ..layout.elements[position].clone()
        });
        outputs.push(distance);
        layout.clip_planes.entry(position).or_default().push((plane, distance));
    }
}

struct Router<'a> {
    flattener: Flattener<'a>,
    stage: Stage,
    entry: EntryLayout,
}

impl<'a> Router<'a> {
    fn function(
        &mut self,
        id: FunctionId,
        input: Boundary,
        output: Option<Boundary>,
    ) -> FunctionLayout {
        let program = self.flattener.program;
        let function = &program.functions[id];
        let mut result = StageVariable::default();
        if program.types[function.result] != Type::Void {
            let (ty, annotations) = (function.result, &function.result_annotations);
            let declaration = Declaration { name: None, ty, span: function.span, annotations };
            result.writes = self.output(declaration, output);
        }
        let parameters = function.parameters.iter().map(|p| self.parameter(p, input, output));
        let parameters = parameters.collect();
        let reached = program.stage_globals.get(&id).into_iter().flatten();
        let globals = reached.map(|&(id, direction)| {
            let Global { name, ty, span, ref annotations, .. } = program.globals[id];
            let declaration = Declaration { name: Some(name), ty, span, annotations };
            (id, self.variable(declaration, direction, input, output))
        });
        FunctionLayout { parameters, result, globals: globals.collect() }
    }

    fn parameter(
        &mut self,
        parameter: &'a Parameter,
        input: Boundary,
        output: Option<Boundary>,
    ) -> StageVariable {
        let program = self.flattener.program;
        let local = &program.locals[parameter.local];
        let (ty, annotations) = (local.ty, &parameter.annotations);
        let declaration = Declaration { name: Some(local.name), ty, span: local.span, annotations };
        let mut variable = StageVariable::default();
        if uniforms::is_uniform(program, parameter)
            || self.special_parameter(declaration, input, &mut variable).is_some()
        {
            return variable;
        }
        self.variable(declaration, parameter.direction, input, output)
    }

    fn variable(
        &mut self,
        declaration: Declaration<'a>,
        direction: Direction,
        input: Boundary,
        output: Option<Boundary>,
    ) -> StageVariable {
        let mut variable = StageVariable::default();
        if direction != Direction::Out {
            variable.reads = self.flatten(declaration, input, input == Boundary::PatchIn);
        }
        if direction != Direction::In {
            variable.writes = self.output(declaration, output);
        }
        variable
    }

    /// Lays out a patch, primitive, stream or mesh array. `None` if the parameter is none of those.
    fn special_parameter(
        &mut self,
        declaration: Declaration<'a>,
        input: Boundary,
        variable: &mut StageVariable,
    ) -> Option<()> {
        use Boundary::*;
        let modifiers = declaration.annotations.modifiers;
        let of = |ty: TypeId| Declaration { ty, ..declaration };
        let primitive = PRIMITIVES.iter().find(|(modifier, _)| modifiers.contains(*modifier));
        let is_patch_function = input == PatchIn;
        match (input, self.flattener.program.types[declaration.ty]) {
            (HullIn | PatchIn | GeometryIn, Type::Object(Object::InputPatch(point, count)))
            | (DomainIn, Type::Object(Object::OutputPatch(point, count))) => {
                let boundary = match input {
                    DomainIn => DomainPointIn,
                    GeometryIn => GeometryVertexIn,
                    _ => HullPointIn,
                };
                let earlier = self.entry.input_primitive.replace(Primitive::Patch(count));
                if earlier.is_some_and(|e| !is_patch_function || e != Primitive::Patch(count)) {
                    self.flattener
                        .fail(declaration, "conflicts with the shader's other input patch");
                }
                variable.reads = self.flatten(of(point), boundary, is_patch_function);
            }
            (PatchIn, Type::Object(Object::OutputPatch(point, count))) => {
                self.entry.output_vertices = count;
                variable.reads = self.flatten(of(point), HullPointOut, true);
            }
            (GeometryIn, Type::Object(Object::Stream(topology, vertex))) => {
                if self.entry.streams.len() == MAX_STREAMS {
                    self.flattener.fail(declaration, "is a fifth stream; the limit is four");
                    return Some(());
                }
                variable.stream = self.entry.streams.len() as u8;
                self.entry.streams.push(topology);
                variable.writes = self.flatten(of(vertex), GeometryOut, false);
                for slot in &variable.writes {
                    self.flattener.elements[slot.element].stream = variable.stream;
                }
            }
            (GeometryIn, ty) if let Some(&(_, primitive)) = primitive => {
                let count = primitive.vertices();
                if self.entry.input_primitive.replace(primitive).is_some_and(|e| e != primitive) {
                    self.flattener.fail(declaration, "conflicts with the shader's other primitive");
                }
                match ty {
                    Type::Array(vertex, length) if length == Some(count) => {
                        variable.reads = self.flatten(of(vertex), GeometryVertexIn, false);
                    }
                    _ => {
                        let problem = format!("must be an array of {count}, for its primitive");
                        self.flattener.fail(declaration, &problem);
                    }
                }
            }
            (ComputeIn, Type::Object(Object::Node(_))) if self.stage == Stage::Node => {}
            (MeshIn, _) if modifiers.contains(Modifiers::PAYLOAD) => {
                self.entry.payload = Some(declaration.ty);
            }
            (MeshIn, Type::Array(item, Some(count))) if modifiers.contains(Modifiers::VERTICES) => {
                self.entry.output_vertices = count;
                variable.writes = self.flatten(of(item), MeshVertexOut, false);
            }
            (MeshIn, Type::Array(item, Some(count)))
                if modifiers.intersects(Modifiers::PRIMITIVES | Modifiers::INDICES) =>
            {
                if ![0, count]
                    .contains(&std::mem::replace(&mut self.entry.output_primitives, count))
                {
                    let problem = "must be as long as the shader's other array of primitives";
                    self.flattener.fail(declaration, problem);
                }
                if modifiers.contains(Modifiers::PRIMITIVES) {
                    variable.writes = self.flatten(of(item), MeshPrimitiveOut, false);
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn output(&mut self, declaration: Declaration<'a>, boundary: Option<Boundary>) -> Vec<Slot> {
        let Some(boundary) = boundary else {
            let problem = format!("cannot be an output of a {} shader", self.stage.name());
            self.flattener.fail(declaration, &problem);
            return Vec::new();
        };
        self.flatten(declaration, boundary, false)
    }

    /// Adds a declaration's elements to their signatures. A patch-constant function's inputs are
    /// `borrowed` from the hull shader, which has added them already.
    fn flatten(
        &mut self,
        declaration: Declaration<'a>,
        boundary: Boundary,
        borrowed: bool,
    ) -> Vec<Slot> {
        let (mut slots, made) = self.flattener.flatten(declaration, boundary);
        let Flattener { elements, options, diagnostics, .. } = &mut self.flattener;
        for id in made {
            semantics::resolve(&mut elements[id], options, diagnostics);
            let element = &elements[id];
            let signature = match boundary {
                Boundary::PatchOut | Boundary::MeshPrimitiveOut => &mut self.entry.shared,
                Boundary::DomainIn if element.role != Role::Intrinsic => &mut self.entry.shared,
                _ if element.is_output => &mut self.entry.outputs,
                _ => &mut self.entry.inputs,
            };
            let is_same = |&&other: &&ElementId| {
                let other = &elements[other];
                other.semantic.eq_ignore_ascii_case(&element.semantic)
                    && (&other.indices, other.columns) == (&element.indices, element.columns)
                    && other.scalar == element.scalar
            };
            match signature.iter().find(is_same).filter(|_| borrowed) {
                Some(&owned) => {
                    slots
                        .iter_mut()
                        .filter(|slot| slot.element == id)
                        .for_each(|s| s.element = owned);
                }
                None if borrowed && boundary.is_arrayed() => {
                    let (name, place) = (&element.semantic, boundary.description());
                    let message = format!("'{name}' is not {place}, or has another type there");
                    diagnostics.error(element.span, message);
                }
                None => signature.push(id),
            }
        }
        slots
    }
}
