//! Instances of the built-in templates.

use super::*;
use crate::builtins::{BuiltinTemplate, BuiltinType};

type Written<'a> = &'a [ast::TemplateArgument<'a>];

impl<'a> Sema<'a> {
    pub(super) fn builtin_instance(
        &mut self,
        template: BuiltinTemplate,
        path: &'a ast::Path<'a>,
    ) -> Checked<QualifiedType> {
        let arguments = path.arguments.unwrap_or_default();
        let counts = argument_counts(template);
        if !counts.contains(&arguments.len()) {
            let (amount, count) = match arguments.len() < *counts.start() {
                true => ("needs", counts.start()),
                false => ("takes at most", counts.end()),
            };
            let (name, plural) = (self.text(path.name.symbol), if *count == 1 { "" } else { "s" });
            return self
                .fail(path.span, format!("'{name}' {amount} {count} template argument{plural}"));
        }
        let object = match template {
            BuiltinTemplate::Vector | BuiltinTemplate::Matrix => {
                return self.numeric_instance(template, arguments);
            }
            BuiltinTemplate::Resource(kind, access) => {
                let resource = ResourceType { access, ..ResourceType::plain(kind) };
                Object::Resource(self.resource_instance(resource, arguments, path.span)?)
            }
            BuiltinTemplate::Stream(topology) => {
                Object::Stream(topology, self.data_argument(arguments[0])?.ty)
            }
            BuiltinTemplate::InputPatch | BuiltinTemplate::OutputPatch => {
                let point = self.data_argument(arguments[0])?.ty;
                let count =
                    self.ranged_argument(arguments[1], 0..=32, "the number of control points")?;
                let is_input = template == BuiltinTemplate::InputPatch;
                if is_input {
                    Object::InputPatch(point, count)
                } else {
                    Object::OutputPatch(point, count)
                }
            }
            BuiltinTemplate::Vulkan(template) => {
                let arguments = self.template_arguments(arguments)?;
                return self.vulkan_instance(template, arguments, path.span).map(Into::into);
            }
            BuiltinTemplate::Node(kind) => {
                Object::Node(NodeObject { kind, record: Some(self.node_record(arguments[0])?) })
            }
            BuiltinTemplate::IsSame => {
                return Ok(self.sameness_trait(arguments, path.span)?.into());
            }
            BuiltinTemplate::RayQuery => self.ray_query_instance(arguments, path.span)?,
        };
        Ok(self.intern(Type::Object(object)).into())
    }

    fn numeric_instance(
        &mut self,
        template: BuiltinTemplate,
        arguments: Written<'a>,
    ) -> Checked<QualifiedType> {
        let component = match arguments.first() {
            Some(&argument) => self.type_argument(argument)?,
            None => self.scalar_type(Scalar::Float).into(),
        };
        let Type::Scalar(scalar) = self.program.types[component.ty] else {
            let message =
                format!("a component must be a scalar, not '{}'", self.spell(component.ty));
            return self.fail(instances::argument_span(arguments[0]), message);
        };
        let longest = if self.options.shader_model.0 >= 9 { 1024 } else { 4 };
        let mut size = |index: usize, max, what| {
            arguments.get(index).map_or(Ok(4), |&it| self.ranged_argument(it, 1..=max, what))
        };
        let shape = match template {
            BuiltinTemplate::Vector => Shape::Vector(size(1, longest, "a vector's length")? as u16),
            _ => Shape::Matrix(
                size(1, 4, "the number of rows")? as u8,
                size(2, 4, "the number of columns")? as u8,
            ),
        };
        Ok(QualifiedType { ty: self.numeric_type(scalar, shape), is_const: false, ..component })
    }

    pub(super) fn ranged_argument(
        &mut self,
        argument: ast::TemplateArgument<'a>,
        range: std::ops::RangeInclusive<u32>,
        what: &str,
    ) -> Checked<u32> {
        match argument {
            ast::TemplateArgument::Expr(expr) => {
                self.constant_in(expr, range, what).inspect(|_| self.check_portable_argument(expr))
            }
            ast::TemplateArgument::Type(ty) => {
                self.fail(ty.specifiers.span, format!("{what} must be a value"))
            }
        }
    }

    /// A type argument that describes memory, and so holds no object.
    pub(super) fn data_argument(
        &mut self,
        argument: ast::TemplateArgument<'a>,
    ) -> Checked<QualifiedType> {
        let (ty, span) = (self.type_argument(argument)?, instances::argument_span(argument));
        self.require_complete(ty.ty, span, "the element")?;
        if self.contains_object(ty.ty) || matches!(self.program.types[ty.ty], Type::Array(_, None))
        {
            return self.fail(
                span,
                format!("'{}' is not plain data, so it cannot be an element", self.spell(ty.ty)),
            );
        }
        Ok(ty)
    }

    fn resource_instance(
        &mut self,
        mut resource: ResourceType,
        arguments: Written<'a>,
        span: Span,
    ) -> Checked<ResourceType> {
        if let ResourceKind::FeedbackTexture { kind, .. } = &mut resource.kind {
            *kind = self.feedback_kind(arguments[0])?;
            return Ok(resource);
        }
        let holds_constants =
            matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        let element = match arguments.first() {
            Some(&argument) if holds_constants => self.type_argument(argument)?,
            Some(&argument) => self.data_argument(argument)?,
            None => self.numeric_type(Scalar::Float, Shape::Vector(4)).into(),
        };
        resource.element = Some(element.ty);
        if let Some(&samples) = arguments.get(1) {
            resource.samples = self.ranged_argument(samples, 0..=128, "the number of samples")?;
        }
        let problem = match resource.kind {
            ResourceKind::StructuredBuffer
            | ResourceKind::AppendBuffer
            | ResourceKind::ConsumeBuffer => None,
            _ if holds_constants => {
                self.require_complete(element.ty, span, "the buffer's contents")?;
                self.reject_long_vectors(element.ty, span, "a constant buffer")?;
                self.as_struct(element.ty).is_none().then_some("a struct")
            }
            _ => {
                if element.modifiers.intersects(Modifiers::UNORM | Modifiers::SNORM) {
                    let is_signed = element.modifiers.contains(Modifiers::SNORM);
                    resource.normalization = Some(if is_signed {
                        Normalization::Signed
                    } else {
                        Normalization::Unsigned
                    });
                }
                match self.as_arithmetic(element.ty) {
                    None | Some((_, Shape::Matrix(..))) => Some("a scalar or a vector"),
                    Some((scalar, shape)) => (shape.components() > 4
                        || shape.components() * scalar.size() > 16)
                        .then_some("at most four components and 16 bytes"),
                }
            }
        };
        let Some(needs) = problem else { return Ok(resource) };
        let (name, found) = (resource.name(), self.spell(element.ty));
        self.fail(span, format!("the element of '{name}' must be {needs}, not '{found}'"))
    }

    fn feedback_kind(&mut self, argument: ast::TemplateArgument<'a>) -> Checked<FeedbackKind> {
        if let ast::TemplateArgument::Expr(ast::Expr { kind: ast::ExprKind::Path(path), .. }) =
            argument
            && let Entity::Special(BuiltinType::Feedback(kind)) =
                self.resolve(path, Wanted::Anything)?
        {
            return Ok(kind);
        }
        let message = "expected SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED";
        self.fail(instances::argument_span(argument), message)
    }

    fn ray_query_instance(&mut self, arguments: Written<'a>, span: Span) -> Checked<Object> {
        const FORCE_OMM_2_STATE: u32 = 0x400;
        let mut flags_at = |index: usize| {
            arguments
                .get(index)
                .map_or(Ok(0), |&it| self.ranged_argument(it, 0..=u32::MAX, "a set of flags"))
        };
        let (flags, query_flags) = (flags_at(0)?, flags_at(1)?);
        if query_flags != 0 && self.options.shader_model.0 < 9 {
            return self.fail(span, "ray query flags need shader model 6.9");
        }
        if flags & FORCE_OMM_2_STATE != 0 && query_flags & 1 == 0 {
            return self.fail(
                span,
                "RAY_FLAG_FORCE_OMM_2_STATE needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS",
            );
        }
        Ok(Object::RayQuery { flags, query_flags })
    }

    /// The built-in template that `ty` is an instance of, and its arguments.
    pub(super) fn builtin_origin(
        &mut self,
        ty: TypeId,
    ) -> Option<(BuiltinTemplate, Vec<Argument>)> {
        use BuiltinTemplate as T;
        let int = self.scalar_type(Scalar::Int);
        let (template, element, sizes): (_, _, Vec<u32>) = match self.program.types[ty] {
            Type::Vector(scalar, length) => {
                (T::Vector, Some(self.scalar_type(scalar)), vec![length.into()])
            }
            Type::Matrix(it) => (
                T::Matrix,
                Some(self.scalar_type(it.scalar)),
                vec![it.rows.into(), it.columns.into()],
            ),
            Type::Object(object) => match object {
                Object::Resource(it) => {
                    (T::Resource(it.kind, it.access), it.element, vec![it.samples])
                }
                Object::Stream(topology, vertex) => (T::Stream(topology), Some(vertex), vec![]),
                Object::InputPatch(point, count) => (T::InputPatch, Some(point), vec![count]),
                Object::OutputPatch(point, count) => (T::OutputPatch, Some(point), vec![count]),
                Object::Node(it) => (T::Node(it.kind), it.record, vec![]),
                Object::HitObject => return None,
                Object::RayQuery { flags, query_flags } => {
                    (T::RayQuery, None, vec![flags, query_flags])
                }
            },
            _ => {
                return self
                    .vulkan_origin(ty)
                    .map(|(it, arguments)| (T::Vulkan(it), arguments.to_vec()));
            }
        };
        let element = element.map(|ty| Argument::Type(ty.into()));
        let sizes = sizes.into_iter().map(|size| Argument::Value(int, size.into()));
        Some((template, element.into_iter().chain(sizes).collect()))
    }
}

fn argument_counts(template: BuiltinTemplate) -> std::ops::RangeInclusive<usize> {
    use ResourceKind::*;
    let is_multisampled = matches!(template, BuiltinTemplate::Resource(Texture(shape) | SampledTexture(shape), _) if shape.is_multisampled());
    match template {
        BuiltinTemplate::Vector => 0..=2,
        BuiltinTemplate::Matrix => 0..=3,
        BuiltinTemplate::Resource(_, Access::ReadWrite | Access::RasterizerOrdered)
            if !is_multisampled =>
        {
            1..=1
        }
        _ if is_multisampled => 1..=2,
        BuiltinTemplate::Resource(
            Texture(_) | SampledTexture(_) | TypedBuffer | SubpassInput { .. },
            _,
        ) => 0..=1,
        BuiltinTemplate::Resource(..) | BuiltinTemplate::Stream(_) | BuiltinTemplate::Node(_) => {
            1..=1
        }
        BuiltinTemplate::InputPatch | BuiltinTemplate::OutputPatch | BuiltinTemplate::IsSame => {
            2..=2
        }
        BuiltinTemplate::RayQuery => 1..=2,
        BuiltinTemplate::Vulkan(_) => 1..=usize::MAX,
    }
}
