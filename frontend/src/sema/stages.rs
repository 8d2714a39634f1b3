//! What the ray-tracing and mesh stages demand of an entry point's parameters.

use super::*;

const MAX_MESH_OUTPUTS: u32 = 256;

impl Sema<'_> {
    pub(super) fn check_stage_parameters(&mut self, entry: &EntryPoint) -> Checked<()> {
        use Stage::*;
        let Function { result, span, .. } = self.program.functions[entry.function];
        let returns_nothing = !matches!(entry.stage, Vertex | Pixel | Hull | Domain);
        let result = match self.is_void(result) || !returns_nothing {
            true => Ok(()),
            false => self.fail(span, format!("a {} shader must return 'void'", entry.stage.name())),
        };
        let parameters = match entry.stage {
            RayGeneration | Intersection => self.ray_parameters(entry, &[]),
            AnyHit | ClosestHit => self.ray_parameters(
                entry,
                &[(Direction::InOut, "payload"), (Direction::In, "hit attributes")],
            ),
            Miss => self.ray_parameters(entry, &[(Direction::InOut, "payload")]),
            Callable => self.ray_parameters(entry, &[(Direction::InOut, "parameter")]),
            Mesh => self.mesh_parameters(entry).and_then(|()| self.mesh_outputs(entry)),
            Hull if entry
                .attributes
                .patch_constants
                .is_some_and(|it| self.reached_from(entry.function).contains(&it))
                && !self.is_vulkan() =>
            {
                self.fail(span, "a hull shader cannot call its patch constant function")
            }
            _ => Ok(()),
        };
        result.and(parameters)
    }

    fn ray_parameters(
        &mut self,
        entry: &EntryPoint,
        expected: &[(Direction, &str)],
    ) -> Checked<()> {
        let (function, stage) = (&self.program.functions[entry.function], entry.stage.name());
        let parameters: Vec<_> =
            function.parameters.iter().map(|it| (it.local, it.direction)).collect();
        if parameters.len() != expected.len() {
            let list: Vec<_> = expected.iter().map(|it| format!("its {}", it.1)).collect();
            let list = if list.is_empty() { "no parameters".into() } else { list.join(" and ") };
            return self.fail(function.span, format!("a {stage} shader takes {list}"));
        }
        check_all(parameters.into_iter().zip(expected), |((local, direction), &(wanted, role))| {
            let Local { ty, span, .. } = self.program.locals[local];
            if direction != wanted {
                let word = if wanted == Direction::In { "in" } else { "inout" };
                return self.fail(span, format!("a {stage} shader's {role} must be '{word}'"));
            }
            self.check_ray_data(ty, span, role)
        })
    }

    /// Checks the type of a payload, of hit attributes or of a callable shader's parameter.
    pub(super) fn check_ray_data(&mut self, ty: TypeId, span: Span, role: &str) -> Checked<()> {
        let Some(id) = self.as_struct(ty).filter(|_| !self.contains_object(ty)) else {
            return self.fail(
                span,
                format!("the {role} must be a struct of numbers, not '{}'", self.spell(ty)),
            );
        };
        if role == "payload"
            && self.has_payload_qualifiers()
            && !self.structs[id.index()].is_payload
        {
            return self.fail(
                span,
                format!("'{}' is used as a payload, so it needs [raypayload]", self.spell(ty)),
            );
        }
        self.reject_long_vectors(ty, span, &format!("the {role}"))
    }

    pub(super) fn reject_long_vectors(
        &mut self,
        ty: TypeId,
        span: Span,
        what: &str,
    ) -> Checked<()> {
        match self.has_long_vectors(ty) {
            true => {
                self.fail(span, format!("{what} cannot hold a vector of more than four components"))
            }
            false => Ok(()),
        }
    }

    pub(super) fn has_long_vectors(&self, ty: TypeId) -> bool {
        match self.program.types[self.program.types.innermost(ty)] {
            Type::Struct(id) => self.structs[id.index()].has_long_vectors,
            ty => matches!(ty, Type::Vector(_, 5..)),
        }
    }

    fn mesh_parameters(&mut self, entry: &EntryPoint) -> Checked<()> {
        const ROLES: [(Modifiers, &str); 4] = [
            (Modifiers::INDICES, "indices"),
            (Modifiers::VERTICES, "vertices"),
            (Modifiers::PRIMITIVES, "primitives"),
            (Modifiers::PAYLOAD, "payload"),
        ];
        let mut seen = Modifiers::empty();
        let count = self.program.functions[entry.function].parameters.len();
        check_all::<_, _, ()>(0..count, |index| {
            let Parameter { local, direction, ref annotations } =
                self.program.functions[entry.function].parameters[index];
            let Some(&(role, word)) = ROLES.iter().find(|it| annotations.modifiers.contains(it.0))
            else {
                return Ok(());
            };
            let Local { ty, span, .. } = self.program.locals[local];
            let is_repeated = seen.contains(role);
            seen |= role;
            match if is_repeated {
                Some("is declared twice".into())
            } else {
                self.mesh_parameter_problem(entry, role, ty, direction)
            } {
                Some(problem) => self.fail(span, format!("a mesh shader's '{word}' {problem}")),
                None => Ok(()),
            }
        })
    }

    fn mesh_parameter_problem(
        &self,
        entry: &EntryPoint,
        role: Modifiers,
        ty: TypeId,
        direction: Direction,
    ) -> Option<String> {
        if role == Modifiers::PAYLOAD {
            return (direction != Direction::In).then(|| "must be an 'in' parameter".into());
        }
        let corners = match entry.attributes.output_topology? {
            OutputTopology::Point => return None,
            OutputTopology::Line => Type::Vector(Scalar::Uint, 2),
            _ => Type::Vector(Scalar::Uint, 3),
        };
        let (element, length) = match self.program.types[ty] {
            Type::Array(element, Some(length))
                if !matches!(self.program.types[element], Type::Array(..)) =>
            {
                (element, length)
            }
            _ => return Some("must be an array of one dimension".into()),
        };
        if direction != Direction::Out {
            Some("must be an 'out' parameter".into())
        } else if length > MAX_MESH_OUTPUTS && !self.is_vulkan() {
            Some(format!("may have at most {MAX_MESH_OUTPUTS} elements"))
        } else {
            let is_wrong = role == Modifiers::INDICES && self.program.types[element] != corners;
            is_wrong.then(|| "must be 'uint3' for triangles and 'uint2' for lines".into())
        }
    }

    /// Checks a function that a library exports or imports.
    pub(super) fn check_linkable(&mut self, id: FunctionId) {
        let Function { result, span, .. } = self.program.functions[id];
        let is_private = |&ty: &TypeId| {
            matches!(
                self.as_object(self.program.types.innermost(ty)),
                Some(Object::Node(_) | Object::HitObject)
            )
        };
        let private = self.parameter_types(id).map(|it| it.0).chain([result]).find(is_private);
        if let Some(ty) = private {
            self.error(
                span,
                format!("passing a '{}' between libraries is not supported", self.spell(ty)),
            );
        }
    }

    fn mesh_outputs(&mut self, entry: &EntryPoint) -> Checked<()> {
        const INTERPOLATED: Modifiers = Modifiers::LINEAR
            .union(Modifiers::CENTROID)
            .union(Modifiers::SAMPLE)
            .union(Modifiers::NO_PERSPECTIVE);
        let Function { span, ref parameters, .. } = self.program.functions[entry.function];
        let find = |role| {
            parameters
                .iter()
                .find(|it| it.annotations.modifiers.contains(role))
                .map(|it| self.program.locals[it.local].ty)
        };
        let length = |role| {
            if let Type::Array(_, length) = self.program.types[find(role)?] { length } else { None }
        };
        if self.is_vulkan()
            && length(Modifiers::INDICES)
                .zip(length(Modifiers::PRIMITIVES))
                .is_some_and(|(a, b)| a != b)
        {
            return self.fail(span, "a mesh shader needs as many 'primitives' as 'indices'");
        }
        if self.is_vulkan() {
            return match find(Modifiers::VERTICES).and(find(Modifiers::INDICES)) {
                Some(_) => Ok(()),
                None => self.fail(
                    span,
                    "on Vulkan a mesh shader needs both 'out vertices' and 'out indices'",
                ),
            };
        }
        let primitive = find(Modifiers::PRIMITIVES)
            .and_then(|it| self.as_struct(self.program.types.innermost(it)));
        let mut fields =
            primitive.into_iter().flat_map(|id| &self.program.types.structs[id].fields);
        let Some(field) = fields.find(|it| it.annotations.modifiers.intersects(INTERPOLATED))
        else {
            return Ok(());
        };
        let error = Diagnostic::error(span, "a mesh shader's 'primitives' cannot be interpolated");
        Err(self.report(error.with_note(field.span, "this field asks for it")))
    }
}
