//! Entry points and their attributes.

use super::attributes::Attribute;
use super::*;

const STAGES: [Stage; 15] = {
    use Stage::*;
    [
        Compute,
        Vertex,
        Pixel,
        Hull,
        Domain,
        Geometry,
        RayGeneration,
        Intersection,
        AnyHit,
        ClosestHit,
        Miss,
        Callable,
        Mesh,
        Amplification,
        Node,
    ]
};

/// Attributes that only set a SPIR-V execution mode.
const EXECUTION_MODES: &[(&str, u32)] = &[
    ("vk::depth_unchanged", 16),
    ("vk::post_depth_coverage", 4446),
    ("vk::early_and_late_tests", 5017),
    ("vk::stencil_ref_unchanged_front", 5079),
    ("vk::stencil_ref_greater_equal_front", 5080),
    ("vk::stencil_ref_less_equal_front", 5081),
    ("vk::stencil_ref_unchanged_back", 5082),
    ("vk::stencil_ref_greater_equal_back", 5083),
    ("vk::stencil_ref_less_equal_back", 5084),
];

fn required_attributes(stage: Stage, is_vulkan: bool) -> &'static [&'static str] {
    match stage {
        Stage::Compute | Stage::Amplification => &["numthreads"],
        Stage::Mesh => &["numthreads", "outputtopology"],
        Stage::Geometry => &["maxvertexcount"],
        Stage::Domain => &["domain"],
        Stage::Hull if is_vulkan => &["patchconstantfunc", "outputcontrolpoints"],
        Stage::Hull => &["patchconstantfunc", "outputtopology", "outputcontrolpoints", "domain"],
        _ => &[],
    }
}

impl<'a> Sema<'a> {
    pub(super) fn entry_points(&mut self) {
        let is_library = self.options.stage == Stage::Library;
        let entries = if is_library {
            self.library_entries()
        } else {
            self.named_entry().into_iter().collect()
        };
        let mut roots: Vec<_> = entries.iter().map(|&(id, _)| id).collect();
        for (id, stage) in entries {
            let scope = self.functions[id.index()].scope;
            if let Ok(entry) = self.in_scope(scope, |sema| sema.entry_point(id, stage)) {
                let has_group = entry.thread_group.is_some()
                    && entry.node.as_ref().is_none_or(|it| it.launch != Launch::Thread);
                for root in [id].into_iter().chain(entry.attributes.patch_constants) {
                    self.check_requirements(root, Some((stage, has_group)));
                    self.connect_stage_globals(root, Some(stage));
                }
                self.check_mesh_protocol(&entry);
                roots.extend(entry.attributes.patch_constants);
                self.program.entry_points.push(entry);
            }
        }
        self.choose_exports();
        self.check_portable_exports();
        for id in self.program.functions.ids() {
            if self.program.functions[id].is_exported {
                self.check_requirements(id, None);
                self.connect_stage_globals(id, None);
                self.check_linkable(id);
            }
        }
        let is_root = |it: &Function| it.is_exported || it.constructor.or(it.destructor).is_some();
        roots.extend(self.program.functions.iter().filter(|(_, it)| is_root(it)).map(|(id, _)| id));
        let mut roots: Vec<_> =
            roots.into_iter().map(|id| (id, self.program.functions[id].span)).collect();
        roots.append(&mut self.initializer_calls);
        let reached = self.check_calls(&roots);
        if !self.diagnostics.has_errors() {
            for id in self.program.functions.ids().filter(|id| reached[id.index()]) {
                self.check_initialization(id);
                self.check_completed_records(id);
                if !self.is_vulkan() {
                    self.check_undefined_stores(id);
                }
            }
            self.check_constant_members();
        }
    }

    fn choose_exports(&mut self) {
        let library = &self.options.library;
        let may_export = self.options.stage == Stage::Library && !library.shaders_only;
        let by_default =
            library.external_by_default.unwrap_or(library.is_offline && !self.is_vulkan());
        for (id, info) in self.program.functions.ids().zip(&self.functions) {
            let is_entry = self.program.entry_points.iter().any(|entry| entry.function == id);
            let (specifiers, function) = (info.syntax.specifiers, &mut self.program.functions[id]);
            let has_linkage = !specifiers.has(ast::Modifier::Static)
                && !specifiers.has(ast::Modifier::Inline)
                && function.this.is_none()
                && info.origin.is_none();
            function.is_exported |= by_default && has_linkage;
            function.is_exported &= may_export && !is_entry && function.body.is_some();
        }
    }

    pub(super) fn find_attribute(&self, id: FunctionId, name: &str) -> Option<Attribute<'a>> {
        self.functions[id.index()].attributes.iter().rfind(|it| it.name == name).copied()
    }

    /// The stage that a function's `[shader]` attributes give it.
    fn declared_stage(&mut self, id: FunctionId) -> Option<(Stage, Span)> {
        let mut found: Option<(Stage, Span)> = None;
        let attributes =
            self.functions[id.index()].attributes.iter().filter(|it| it.name == "shader");
        for attribute in attributes.copied().collect::<Vec<_>>() {
            let stage = self
                .attribute_choice(attribute, &STAGES.map(|stage| (stage.name(), stage)))
                .ok()?;
            if let Some((other, span)) = found.filter(|&(other, _)| other != stage) {
                let message = format!(
                    "one function cannot be both a {} and a {} shader",
                    other.name(),
                    stage.name()
                );
                self.report(
                    Diagnostic::error(span, message)
                        .with_note(attribute.span, "the other attribute is here"),
                );
            }
            found = Some((stage, attribute.span));
        }
        found
    }

    fn library_entries(&mut self) -> Vec<(FunctionId, Stage)> {
        let mut entries: Vec<(FunctionId, Stage)> = Vec::new();
        for id in self.program.functions.ids() {
            let Some((stage, _)) = self.declared_stage(id) else { continue };
            let Function { name, span, .. } = self.program.functions[id];
            if let Some(&(other, _)) =
                entries.iter().find(|it| self.program.functions[it.0].name == name)
            {
                self.redefinition(
                    ast::Name { symbol: name, span },
                    Some(self.program.functions[other].span),
                );
            } else if self.functions[id.index()].syntax.body.is_some() {
                entries.push((id, stage));
            }
        }
        entries
    }

    fn named_entry(&mut self) -> Option<(FunctionId, Stage)> {
        let (name, stage) = (&self.options.entry_point, self.options.stage);
        let defined = self.defined_functions(name);
        let Some(&id) = defined.first() else {
            // After an error, its definition may be what was lost.
            if !self.diagnostics.has_errors() {
                let hint = suggest::did_you_mean(
                    name,
                    self.program.functions.values().map(|it| self.text(it.name)),
                );
                let declared = self
                    .global_functions(name)
                    .first()
                    .map_or(Span::NONE, |&id| self.program.functions[id].span);
                self.error(declared, format!("entry point '{name}' is not defined{hint}"));
            }
            return None;
        };
        if let Some(&other) = defined.get(1) {
            let error = Diagnostic::error(
                self.program.functions[other].span,
                format!("entry point '{name}' is overloaded"),
            );
            self.report(
                error.with_note(self.program.functions[id].span, "the first definition is here"),
            );
        }
        if let Some((declared, span)) = self.declared_stage(id).filter(|it| it.0 != stage) {
            self.error(
                span,
                format!(
                    "'{name}' is a {} shader, but the profile is for {} shaders",
                    declared.name(),
                    stage.name()
                ),
            );
        }
        Some((id, stage))
    }

    fn defined_functions(&mut self, name: &str) -> Vec<FunctionId> {
        let mut found = self.global_functions(name);
        found.retain(|id| self.functions[id.index()].syntax.body.is_some());
        found
    }

    fn entry_point(&mut self, id: FunctionId, stage: Stage) -> Checked<EntryPoint> {
        let span = self.program.functions[id].span;
        let required: Checked<()> =
            check_all(required_attributes(stage, self.is_vulkan()), |name| {
                match self.find_attribute(id, name) {
                    Some(_) => Ok(()),
                    None => self.fail(
                        span,
                        format!("a {} shader needs a [{name}] attribute", stage.name()),
                    ),
                }
            });
        let mut entry = EntryPoint {
            function: id,
            stage,
            thread_group: None,
            wave_size: None,
            early_depth_stencil: false,
            waves_include_helpers: false,
            root_signature: None,
            group_shared_limit: None,
            clip_planes: Vec::new(),
            attributes: StageAttributes::default(),
            node: None,
            execution_modes: Vec::new(),
        };
        let attributes = self.functions[id.index()].attributes.clone();
        let written: Checked<()> =
            check_all(attributes, |attribute| self.entry_attribute(&mut entry, attribute));
        if stage == Stage::Node {
            entry.node = Some(self.node(&mut entry)?);
        }
        self.check_stage_parameters(&entry).and(required).and(written)?;
        Ok(entry)
    }

    fn entry_attribute(&mut self, entry: &mut EntryPoint, attribute: Attribute<'a>) -> Checked<()> {
        use Stage::*;
        let Attribute { name, arguments, span } = attribute;
        match (name, entry.stage) {
            ("numthreads", Compute | Mesh | Amplification | Node) => {
                let size = self
                    .tentatively(|sema| sema.thread_group(attribute, entry.stage))
                    .map_err(|problem| {
                        let error =
                            Diagnostic::error(self.program.functions[entry.function].span, problem);
                        self.report(error.with_note(span, "its thread group is given here"))
                    });
                entry.thread_group = Some(size?);
            }
            ("wavesize", _) if entry.wave_size.is_some() => {
                let first = self.functions[entry.function.index()]
                    .attributes
                    .iter()
                    .find(|it| it.name == name)
                    .map_or(span, |it| it.span);
                if Some(self.wave_size(attribute)?) != entry.wave_size {
                    return Err(self.report(
                        Diagnostic::error(first, "a shader can have only one wave size")
                            .with_note(span, "another is given here"),
                    ));
                }
            }
            ("wavesize", Compute | Node) => entry.wave_size = Some(self.wave_size(attribute)?),
            ("wavesize", _) => {
                return self.fail(span, "[WaveSize] only applies to compute and node shaders");
            }
            ("groupsharedlimit", _) => {
                entry.group_shared_limit = self.optional_number(attribute, 0)?
            }
            ("earlydepthstencil", Pixel) => entry.early_depth_stencil = true,
            ("waveopsincludehelperlanes", _) => entry.waves_include_helpers = true,
            (
                "rootsignature",
                RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable,
            ) => {
                return self
                    .fail(span, "a ray tracing shader takes its root signature from a subobject");
            }
            ("rootsignature", _) => {
                entry.root_signature = Some((self.constant_string(arguments[0])?, span))
            }
            ("clipplanes", Vertex) => {
                let float4 = self.numeric_type(Scalar::Float, Shape::Vector(4));
                entry.clip_planes = check_all(arguments, |plane| self.initializer(plane, float4))?;
            }
            ("maxvertexcount", Geometry) => {
                entry.attributes.max_vertex_count =
                    Some(self.constant_in(arguments[0], 0..=1024, "the vertex count")?)
            }
            ("instance", Geometry) => {
                entry.attributes.instances = Some(self.constant_in(
                    arguments[0],
                    1..=if self.is_vulkan() { u32::MAX } else { 32 },
                    "the instance count",
                )?)
            }
            ("domain", Hull | Domain) => {
                let choices = [
                    ("tri", TessDomain::Triangle),
                    ("quad", TessDomain::Quad),
                    ("isoline", TessDomain::Isoline),
                ];
                entry.attributes.domain = Some(self.attribute_choice(attribute, &choices)?);
            }
            ("outputtopology", Hull | Mesh) => {
                use OutputTopology::*;
                let choices = [
                    ("point", Point),
                    ("line", Line),
                    ("triangle", Triangle),
                    ("triangle_cw", Triangle),
                    ("triangle_ccw", TriangleAnticlockwise),
                ];
                entry.attributes.output_topology =
                    Some(self.attribute_choice(attribute, &choices)?);
            }
            ("patchconstantfunc", Hull) => {
                entry.attributes.patch_constants = Some(self.patch_constant_function(attribute)?)
            }
            ("partitioning", Hull) => {
                use Partitioning::*;
                let choices = [
                    ("integer", Integer),
                    ("pow2", Pow2),
                    ("fractional_odd", FractionalOdd),
                    ("fractional_even", FractionalEven),
                ];
                entry.attributes.partitioning = Some(self.attribute_choice(attribute, &choices)?);
            }
            ("outputcontrolpoints", Hull) => {
                entry.attributes.output_control_points =
                    Some(self.constant_in(arguments[0], 0..=32, "the number of control points")?)
            }
            ("maxtessfactor", Hull) => {
                entry.attributes.max_tess_factor =
                    Some(self.constant_float(arguments[0], 1.0..=64.0, "the tessellation factor")?
                        as f32)
            }
            ("vk::spvexecutionmode", _) => {
                entry.execution_modes.push(self.attribute_number(attribute, 0)?)
            }
            _ => entry
                .execution_modes
                .extend(EXECUTION_MODES.iter().find(|it| it.0 == name).map(|it| it.1)),
        }
        Ok(())
    }

    fn thread_group(&mut self, attribute: Attribute<'a>, stage: Stage) -> Checked<[u32; 3]> {
        let (total, depth) = match stage {
            // Vulkan's limits belong to the device.
            _ if self.is_vulkan() => (u32::MAX, u32::MAX),
            Stage::Mesh | Stage::Amplification => (128, 128),
            _ => (1024, 64),
        };
        let mut size = [0; 3];
        for (axis, limit) in [total, total, depth].into_iter().enumerate() {
            size[axis] =
                self.constant_in(attribute.arguments[axis], 1..=limit, "a thread group's size")?;
        }
        let threads = size.iter().map(|&it| u128::from(it)).product::<u128>();
        if threads > total.into() {
            return self.fail(
                attribute.span,
                format!(
                    "a {} shader's group may have {total} threads, not {threads}",
                    stage.name()
                ),
            );
        }
        Ok(size)
    }

    fn wave_size(&mut self, attribute: Attribute<'a>) -> Checked<WaveSize> {
        let mut size =
            |index| self.optional_number(attribute, index).map(Option::unwrap_or_default);
        let (min, max, preferred) = (size(0)?, size(1)?, size(2)?);
        let model = if self.is_vulkan() { u8::MAX } else { self.options.shader_model.0 };
        let is_valid = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
        let problem = if model < 6 {
            "[WaveSize] needs shader model 6.6"
        } else if model < 8 && attribute.arguments.len() > 1 {
            "a range of wave sizes needs shader model 6.8"
        } else if !is_valid(min) || [max, preferred].iter().any(|&it| it != 0 && !is_valid(it)) {
            "a wave size must be a power of two from 4 to 128"
        } else if max != 0 && max <= min {
            "the largest wave size must be greater than the smallest"
        } else if preferred != 0 && !(min..=max).contains(&preferred) {
            "the preferred wave size must lie between the smallest and the largest"
        } else {
            return Ok(WaveSize { min, max, preferred });
        };
        self.fail(attribute.span, problem)
    }

    fn patch_constant_function(&mut self, attribute: Attribute<'a>) -> Checked<FunctionId> {
        let name = self.constant_string(attribute.arguments[0])?;
        let sibling =
            self.defined_functions(&format!("{}{name}", self.scopes[self.cx.scope].prefix)).pop();
        let found = sibling.or_else(|| self.defined_functions(&name).pop());
        found.ok_or_else(|| {
            self.error(attribute.span, format!("patch constant function '{name}' is not defined"))
        })
    }
}
