//! The variables by which a stage takes its inputs and gives its outputs.

use hlslc_codegen::view::{self, Evaluation, Kind, Scalar, Value};
use hlslc_frontend::layout::{Boundary, ElementId, EntryLayout, SignatureElement, SystemValue};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{Modifiers, Type};
use hlslc_frontend::translation::{Since, Translation};
use smallvec::{SmallVec, smallvec};
use spirv::{BuiltIn, Capability, Decoration, GlslStd450Op as Glsl, Op, StorageClass, Word};

use super::Writer;
use crate::builder::{Words, concat};
use crate::module::{NEVER, Ty, Val};

#[derive(Clone)]
pub(super) struct StageVariable {
    /// One, or one for each row if the language has no arrays or matrices between stages.
    ids: SmallVec<[Word; 1]>,
    class: StorageClass,
    built_in: Option<BuiltIn>,
    /// The type of one row, or of one distance.
    row: Ty,
    /// The lengths of the arrays, matrix or vector that hold the rows, outermost first.
    lengths: SmallVec<[u32; 2]>,
    /// It is an array with an element for each vertex or primitive.
    is_arrayed: bool,
}

impl StageVariable {
    fn id_of(&self, row: u32) -> Word {
        self.ids[row as usize % self.ids.len()]
    }
}

impl<'a> Writer<'_, 'a> {
    fn element(&self, id: ElementId) -> &'a SignatureElement {
        &self.m.input.layout.elements[id]
    }

    /// Declares every output, which the next stage may look for, and the inputs that matter even
    /// when unread: those that make a pixel shader run for each sample.
    pub(super) fn declare_signatures(&mut self) {
        let entry_span = self.m.span;
        let EntryLayout { inputs, outputs, shared, .. } = self.signatures;
        for &id in inputs.iter().chain(outputs).chain(shared) {
            let element = self.element(id);
            let per_sample = element.system_value == Some(SystemValue::SampleIndex)
                || element.annotations.modifiers.contains(Modifiers::SAMPLE);
            let is_named = element.annotations.vk(|vk| vk.builtin.is_some());
            if element.is_output || per_sample || is_named || self.m.input.vulkan.preserve_interface
            {
                self.stage_variable(id);
            }
        }
        self.m.span = entry_span;
    }

    fn stage_variable(&mut self, id: ElementId) -> StageVariable {
        if let Some(known) = self.stage.variables.get(&id) {
            return known.clone();
        }
        let element = self.element(id);
        self.m.span = element.span;
        let class = if element.is_output { StorageClass::Output } else { StorageClass::Input };
        let variable = match self.built_in_of(element) {
            Some(which) => self.built_in_variable(element, which, class),
            None => self.located_variable(id, class),
        };
        variable.ids.iter().for_each(|&id| self.decorate_stage_variable(id, &variable, element));
        self.stage.variables.insert(id, variable.clone());
        variable
    }

    fn decorate_stage_variable(
        &mut self,
        id: Word,
        variable: &StageVariable,
        element: &SignatureElement,
    ) {
        let is_pixel_input = self.entry.stage == Stage::Pixel && !element.is_output;
        if is_pixel_input
            || (element.is_output && !matches!(self.entry.stage, Stage::Pixel | Stage::Hull))
        {
            self.decorate_interpolation(id, variable, element, is_pixel_input);
        }
        match element.boundary {
            Boundary::PatchOut => self.m.out.flag(id, Decoration::Patch),
            Boundary::DomainIn if element.system_value != Some(SystemValue::PrimitiveId) => {
                self.m.out.flag(id, Decoration::Patch);
            }
            Boundary::MeshPrimitiveOut => self.m.out.flag(id, Decoration::PerPrimitiveEXT),
            Boundary::GeometryOut if element.stream > 0 && variable.built_in.is_none() => {
                self.m.require(Capability::GeometryStreams);
                self.m.out.decorate(id, Decoration::Stream, &[element.stream.into()]);
            }
            _ => {}
        }
        let is_shared =
            matches!(variable.built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance));
        if self.m.input.vulkan.reflect && !is_shared {
            let semantic = element.spelled_semantic(self.m.input.names);
            self.m.decorate_with_text(id, Decoration::UserSemantic, &semantic);
        }
        self.m.decorate_inline(id, None, &element.annotations);
    }

    /// The length of an element's array of vertices or primitives, if it has one.
    fn item_count(&self, element: &SignatureElement) -> Option<u32> {
        match element.boundary {
            Boundary::HullPointOut => Some(self.output_control_points()),
            Boundary::MeshVertexOut => Some(self.signatures.output_vertices),
            Boundary::MeshPrimitiveOut => Some(self.signatures.output_primitives),
            boundary => self
                .signatures
                .input_primitive
                .filter(|_| boundary.is_arrayed())
                .map(|it| it.vertices()),
        }
    }

    fn built_in_variable(
        &mut self,
        element: &SignatureElement,
        which: BuiltIn,
        class: StorageClass,
    ) -> StageVariable {
        let items = self.item_count(element);
        let variable = self.built_in(which, class, items);
        let (given, wanted) = (usize::from(element.columns), variable.ty.components());
        let is_distance = matches!(which, BuiltIn::ClipDistance | BuiltIn::CullDistance);
        let fits = if element.is_output { given == wanted } else { given <= wanted };
        if !is_distance && (!fits || (element.rows > 1 && !variable.is_array)) {
            let plural = if wanted == 1 { "" } else { "s" };
            self.m.error(format!("'{}' must have {wanted} component{plural}", element.semantic));
        }
        let lengths = variable.is_array.then_some(u32::MAX).into_iter().collect();
        StageVariable {
            ids: smallvec![variable.id],
            class,
            built_in: Some(which),
            row: variable.ty,
            lengths,
            is_arrayed: items.is_some(),
        }
    }

    fn located_variable(&mut self, id: ElementId, class: StorageClass) -> StageVariable {
        let (element, input) = (self.element(id), self.m.input);
        let types = &input.program.types;
        let row = Ty::stored(element.scalar).times(element.columns.into());
        let mut lengths = SmallVec::<[u32; 2]>::new();
        let mut declared = element.ty;
        while let Type::Array(inner, Some(length)) = types[declared] {
            lengths.push(length);
            declared = inner;
        }
        let (leaf, leaf_rows) = match types[declared] {
            Type::Matrix(matrix) if matrix.rows == 1 => (row, None),
            Type::Matrix(matrix) if matrix.columns == 1 => {
                (row.times(matrix.rows.into()), Some(matrix.rows))
            }
            Type::Matrix(matrix) if matrix.scalar.is_float() => {
                (row.matrix(matrix.rows, matrix.columns), Some(matrix.rows))
            }
            Type::Matrix(matrix) => {
                lengths.push(matrix.rows.into());
                (row, None)
            }
            _ => (row, None),
        };
        // The declared type may have the array of vertices, and lack those of the structs around it.
        let own_rows = lengths.iter().product::<u32>() * u32::from(leaf_rows.unwrap_or(1));
        if element.rows < own_rows {
            lengths.remove(0);
        } else if element.rows > own_rows {
            lengths.insert(0, element.rows / own_rows);
        }

        // WGSL has no arrays or matrices here, and GLSL ES few.
        let is_split = input.vulkan.translation.is_some()
            && element.rows > 1
            && element.rows_per_vector(types) == 1
            && !matches!(input.vulkan.translation, Some(Translation::Glsl { is_es: false, .. }));
        let (leaf, leaf_rows) = if is_split { (row, None) } else { (leaf, leaf_rows) };
        lengths.retain(|_| !is_split);

        let per_vertex = self.is_read_at_vertex(id);
        let leaf = self.m.type_id(leaf);
        let items = per_vertex.then_some(3).or(self.item_count(element));
        let arrays = items.into_iter().chain(lengths.iter().copied());
        let type_id =
            arrays.rev().fold(leaf, |ty, length| self.m.out.array(ty, Some(length), None));
        lengths.extend(leaf_rows.map(u32::from));
        let declare = |part| self.declare_located(element, class, type_id, part, per_vertex);
        let ids = (0..if is_split { element.rows } else { 1 }).map(declare).collect();
        StageVariable { ids, class, built_in: None, row, lengths, is_arrayed: items.is_some() }
    }

    /// Older GLSL matches one stage's outputs to the next one's inputs by name.
    fn located_name(&self, element: &SignatureElement, part: u32) -> String {
        let (input, prefix) = (self.m.input, if element.is_output { "out" } else { "in" });
        let is_varying = matches!(element.boundary, Boundary::VertexOut | Boundary::PixelIn);
        let numbered =
            || format!("{}{}", element.semantic.to_uppercase(), element.indices[0] + part);
        match input.vulkan.translation {
            None => format!("{prefix}.var.{}", element.spelled_semantic(input.names)),
            Some(Translation::Glsl { .. }) if is_varying => format!("var_{}", numbered()),
            Some(_) if part > 0 => {
                format!("{prefix}_{}_{part}", element.spelled_semantic(input.names))
            }
            Some(_) => format!("{prefix}_{}", element.spelled_semantic(input.names)),
        }
    }

    /// The variable of a whole element, or of the row that `part` numbers.
    fn declare_located(
        &mut self,
        element: &SignatureElement,
        class: StorageClass,
        type_id: Word,
        part: u32,
        per_vertex: bool,
    ) -> Word {
        if let Some(marker) = self.m.span_marker() {
            self.m.out.globals.push(Op::Line, &marker);
        }
        let name = self.located_name(element, part);
        let variable = self.m.out.variable(&name, class, type_id, None);
        self.mention(variable, class);

        let location = element.register.map_or(0, |register| register.row) + part;
        if !element.is_decorated_as_built_in() {
            self.m.out.decorate(variable, Decoration::Location, &[location]);
        }
        if let Some(register) = element.register.filter(|register| register.column > 0) {
            self.m.translate("sharing a location", Since::new(440, NEVER, 0, NEVER));
            self.m.out.decorate(variable, Decoration::Component, &[register.column.into()]);
        }
        if let Some(index) = element.annotations.vk(|vk| vk.index) {
            self.m.out.decorate(variable, Decoration::Index, &[index]);
        }
        if element.scalar.is_min_precision() {
            self.m.out.flag(variable, Decoration::RelaxedPrecision);
        }
        if element.scalar.size() == 2 {
            self.m.require(Capability::StorageInputOutput16);
        }
        if per_vertex {
            self.m.translate("reading an input at a vertex", Since::new(450, 320, NEVER, NEVER));
            self.m.require(Capability::FragmentBarycentricKHR);
            self.m.out.flag(variable, Decoration::PerVertexKHR);
            self.m.out.flag(variable, Decoration::Flat);
        }
        variable
    }

    /// As in DXC, once one flat input is read at a vertex, all of them have a value for each.
    fn is_read_at_vertex(&self, id: ElementId) -> bool {
        let is_flat = self.element(id).annotations.modifiers.contains(Modifiers::NO_INTERPOLATION);
        is_flat
            && !self.element(id).is_output
            && self.function.instructions().any(|(_, instruction)| {
                matches!(
                    instruction.kind,
                    Kind::Op(view::Op::Evaluate { how: Evaluation::AtVertex, .. }, _)
                )
            })
    }

    fn decorate_interpolation(
        &mut self,
        id: Word,
        variable: &StageVariable,
        element: &SignatureElement,
        is_pixel_input: bool,
    ) {
        let has = |modifier| element.annotations.modifiers.contains(modifier);
        let is_located = variable.built_in.is_none();
        let is_barycentric = element.system_value == Some(SystemValue::Barycentrics);
        if (variable.is_arrayed && is_pixel_input)
            || !(is_located || is_barycentric || (is_pixel_input && has(Modifiers::SAMPLE)))
        {
            return;
        }
        let must_be_flat = variable.row.is_int() || variable.row.scalar() == Scalar::F64;
        let is_flat = must_be_flat || has(Modifiers::NO_INTERPOLATION);
        for (applies, decoration) in [
            (is_flat, Decoration::Flat),
            (!is_flat && is_located && has(Modifiers::NO_PERSPECTIVE), Decoration::NoPerspective),
            (has(Modifiers::CENTROID) && !has(Modifiers::SAMPLE), Decoration::Centroid),
            (has(Modifiers::SAMPLE), Decoration::Sample),
        ] {
            if applies {
                self.m.out.flag(id, decoration);
            }
        }
        if !is_flat && has(Modifiers::NO_PERSPECTIVE) {
            self.m.translate("'noperspective'", Since::new(0, NEVER, 0, 0));
        }
        if has(Modifiers::SAMPLE) {
            self.m.require(Capability::SampleRateShading);
        }
    }

    /// The indices of a row. A hull shader's own control point is the default item.
    fn row_indices(
        &mut self,
        variable: &StageVariable,
        item: Option<Value>,
        mut row: u32,
    ) -> Words {
        let mut indices = Words::new();
        for &length in variable.lengths.iter().rev() {
            indices.insert(0, self.m.out.uint(row % length));
            row /= length;
        }
        match item {
            _ if !variable.is_arrayed => {}
            None if self.entry.stage == Stage::Hull => {
                indices.insert(0, self.load_built_in(BuiltIn::InvocationId).id);
            }
            _ => indices.insert(0, self.value_or_zero(item)),
        }
        indices
    }

    fn row_pointer(&mut self, variable: &StageVariable, item: Option<Value>, row: u32) -> Word {
        let (indices, pointee) =
            (self.row_indices(variable, item, row), self.m.type_id(variable.row));
        self.chain(variable.id_of(row), variable.class, pointee, &indices)
    }

    /// Where the components of a row of clip or cull distances are in their built-in array.
    fn distances(&self, id: ElementId, row: u32) -> Option<std::ops::Range<u32>> {
        let element = self.element(id);
        let first = element.register?.row + row * u32::from(element.columns);
        element.is_built_in().then(|| first..first + u32::from(element.columns))
    }

    pub(super) fn load_input(
        &mut self,
        id: ElementId,
        row: u32,
        vertex: Option<Value>,
        ty: Ty,
    ) -> Val {
        let variable = self.stage_variable(id);
        let read = |this: &mut Self, row| {
            let pointer = this.row_pointer(&variable, vertex, row);
            this.pure(Op::Load, variable.row, &[pointer])
        };
        let value = match (self.distances(id, row), variable.built_in) {
            (Some(positions), _) => {
                let parts: Words = positions.map(|position| read(self, position).id).collect();
                self.construct(Ty::FLOAT.times(parts.len()), &parts)
            }
            (_, Some(BuiltIn::HelperInvocation)) => self.is_helper_lane(),
            (_, Some(built_in)) => {
                let value = read(self, row);
                self.adjust_input(built_in, value)
            }
            (_, None) => read(self, row),
        };
        self.convert(value, ty)
    }

    pub(super) fn evaluate(
        &mut self,
        id: ElementId,
        row: u32,
        how: Evaluation,
        operands: &[Value],
        ty: Ty,
    ) -> Val {
        let variable = self.stage_variable(id);
        let operand = operands.first().map(|&operand| self.get(operand));
        if variable.built_in.is_some()
            && self.element(id).system_value != Some(SystemValue::Barycentrics)
        {
            return self.unsupported("evaluating a system value", ty);
        }
        let (function, operand) = match (how, operand) {
            (Evaluation::AtVertex, _) if !variable.is_arrayed => {
                self.m.error("'GetAttributeAtVertex' needs an input that is 'nointerpolation'");
                return self.m.undefined(ty);
            }
            (Evaluation::AtVertex, _) => {
                return self.load_input(id, row, operands.first().copied(), ty);
            }
            _ if variable.row.is_int() || variable.is_arrayed => {
                return self.load_input(id, row, None, ty);
            }
            _ if variable.row.scalar() != Scalar::F32 => {
                return self.unsupported("evaluating an input that is not of 32-bit floats", ty);
            }
            (Evaluation::Snapped, Some(offset)) => {
                (Glsl::InterpolateAtOffset, Some(self.snapped(offset)))
            }
            (Evaluation::AtSample, Some(_)) => {
                (Glsl::InterpolateAtSample, Some(self.sample_index(Some(operands[0]))))
            }
            _ => (Glsl::InterpolateAtCentroid, None),
        };
        self.m.require(Capability::InterpolationFunction);
        let operands: Words =
            [self.row_pointer(&variable, None, row)].into_iter().chain(operand).collect();
        let value = self.glsl(function, variable.row, &operands);
        self.convert(value, ty)
    }

    /// An offset in pixels, from one in sixteenths that is four signed bits wide.
    fn snapped(&mut self, offset: Val) -> Word {
        let (first_bit, width) = (self.m.out.uint(0), self.m.out.uint(4));
        let steps = self.op(Op::BitFieldSExtract, offset.ty, &[offset.id, first_bit, width]);
        let steps = self.op(Op::ConvertSToF, Ty::FLOAT.times(2), &[steps.id]);
        let sixteenth = self.m.splat(Ty::FLOAT, 1.0 / 16.0);
        self.op(Op::VectorTimesScalar, steps.ty, &[steps.id, sixteenth]).id
    }

    /// The operands are the row's value, and in a mesh shader its vertex or primitive.
    pub(super) fn store_output(
        &mut self,
        id: ElementId,
        row: u32,
        operands: &[Value],
    ) -> Option<Val> {
        let (defined, item) = (self.defined_components(operands[0]), operands.get(1).copied());
        let is_undefined = !defined.contains(&true);
        // DXC stores whatever is there, so tools that match stages up count the output as written.
        if is_undefined && (item.is_some() || self.entry.stage == Stage::Pixel) {
            return None;
        }
        let variable = self.stage_variable(id);
        let mut value = match is_undefined {
            true => self.m.exact_constant(variable.row, &vec![0; variable.row.components()]),
            false => self.get_converted(operands[0], variable.row),
        };
        let defined =
            defined.iter().map(|&defined| defined || is_undefined).collect::<SmallVec<[bool; 4]>>();
        if let Some(built_in) = variable.built_in {
            value = self.adjust_output(built_in, value);
        }
        let distances = self.distances(id, row);
        // Other threads may write the rest of a mesh shader's row.
        if distances.is_none() && (item.is_none() || !defined.contains(&false)) {
            let pointer = self.row_pointer(&variable, item, row);
            self.effect(Op::Store, &[pointer, value.id]);
            return None;
        }
        let pointee = self.m.type_id(value.ty.part());
        for component in (0..).zip(defined).filter_map(|(at, defined)| defined.then_some(at)) {
            let indices = match &distances {
                Some(positions) => self.row_indices(&variable, item, positions.start + component),
                None => {
                    concat(&self.row_indices(&variable, item, row), &[self.m.out.uint(component)])
                }
            };
            let pointer = self.chain(variable.id_of(row), variable.class, pointee, &indices);
            let part = self.extract(value, component);
            self.effect(Op::Store, &[pointer, part.id]);
        }
        None
    }

    fn defined_components(&self, value: Value) -> SmallVec<[bool; 4]> {
        let of = |&part: &Value| self.defined_components(part);
        let (kind, count) = (&self.function[value].kind, self.function[value].ty.components());
        match kind {
            Kind::Op(view::Op::Construct, parts) => parts.iter().flat_map(of).collect(),
            Kind::Op(view::Op::Shuffle(picks), sources) => {
                let all: SmallVec<[bool; 8]> = sources.iter().flat_map(of).collect();
                picks[..count].iter().map(|&pick| all[usize::from(pick)]).collect()
            }
            Kind::Op(view::Op::Insert(index), operands) => {
                let mut defined = of(&operands[0]);
                defined[usize::from(*index)] = of(&operands[1])[0];
                defined
            }
            _ => SmallVec::from_elem(*kind != Kind::Undefined, count),
        }
    }
}
