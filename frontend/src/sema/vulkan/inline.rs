//! Inline SPIR-V: the `vk::ext_*` attributes, and what they make of calls and variables.

use crate::sema::annotations::Site;
use crate::sema::attributes::Attribute;
use crate::sema::*;

// Decorations that the program layout must know of.
const LOCATION: u32 = 30;
const OFFSET: u32 = 35;

impl<'a> Sema<'a> {
    pub(in crate::sema) fn inline_attribute(
        &mut self,
        site: Site,
        attribute: Attribute<'a>,
        into: &mut VulkanAttributes,
    ) -> Checked<()> {
        let Attribute { name, arguments, span } = attribute;
        match &name["vk::ext_".len()..] {
            "capability" => into.needs.capabilities.push(self.attribute_number(attribute, 0)?),
            "extension" => into.needs.extensions.push(self.constant_string(arguments[0])?),
            "instruction" => {
                let set = arguments.get(1).map(|set| self.constant_string(set)).transpose()?;
                let opcode = self.attribute_number(attribute, 0)?;
                into.role = Some(InlineRole::Instruction {
                    opcode,
                    set: set.filter(|set| !set.is_empty()),
                });
            }
            "literal" if site == Site::Parameter => into.role = Some(InlineRole::Literal),
            "reference" if site == Site::Parameter => into.role = Some(InlineRole::Reference),
            "literal" | "reference" => {
                return self.fail(span, format!("attribute '{name}' only applies to parameters"));
            }
            "builtin_input" | "builtin_output" => {
                if !matches!(site, Site::Global(_)) || into.role.is_some() {
                    return self
                        .fail(span, "a built-in must be a global, and an input or an output");
                }
                let number = self.attribute_number(attribute, 0)?;
                into.role =
                    Some(InlineRole::BuiltIn { number, is_output: name.ends_with("output") });
            }
            "decorate" | "decorate_string" | "decorate_id" => {
                if matches!(
                    site,
                    Site::Local
                        | Site::Typedef
                        | Site::Global(Storage::Static | Storage::StaticLocal)
                ) {
                    self.warn(
                        "ignored-attributes",
                        span,
                        "only inputs, outputs, resources and their fields keep decorations",
                    );
                }
                self.inline_decoration(attribute, into)?;
            }
            _ => return self.fail(span, format!("attribute '{name}' is not supported")),
        }
        Ok(())
    }

    fn inline_decoration(
        &mut self,
        attribute: Attribute<'a>,
        into: &mut VulkanAttributes,
    ) -> Checked<()> {
        let decoration = self.attribute_number(attribute, 0)?;
        let form = match attribute.name {
            "vk::ext_decorate_string" => DecorationForm::Strings,
            "vk::ext_decorate_id" => DecorationForm::Constants,
            _ => DecorationForm::Literals,
        };
        let mut operands = Vec::new();
        for &argument in &attribute.arguments[1..] {
            if form == DecorationForm::Strings {
                let text = self.constant_string(argument)? + "\0\0\0\0";
                operands
                    .extend(text.as_bytes().as_chunks().0.iter().copied().map(u32::from_le_bytes));
            } else {
                let value = self.expression(argument)?;
                operands.push(self.literal_word(value)?);
            }
        }
        match (decoration, &operands[..]) {
            (LOCATION, &[location]) => into.location = Some(location),
            (OFFSET, &[offset]) => into.offset = Some(offset),
            _ => into.decorations.push(InlineDecoration { decoration, operands, form }),
        }
        Ok(())
    }

    pub(super) fn literal_word(&mut self, value: ExprId) -> Checked<u32> {
        match self.value_of(value) {
            Some(&[Number::Int(number)]) => Ok(number as u32),
            Some(&[Number::Float(number)]) => Ok((number as f32).to_bits()),
            _ => Err(self.not_constant(value, "a literal operand")),
        }
    }

    /// Functions, built-in variables and opaque types bring their needs only if they are used.
    pub(in crate::sema) fn record_needs(
        &mut self,
        site: Site,
        ty: TypeId,
        attributes: &VulkanAttributes,
    ) {
        if site == Site::Function || matches!(attributes.role, Some(InlineRole::BuiltIn { .. })) {
            return;
        }
        let Program { types, vulkan, .. } = &mut self.program;
        let opaque = match types[types.innermost(ty)] {
            Type::Enum(id) => vulkan.opaque_types.get_mut(&id),
            _ => None,
        };
        let needs = opaque.map_or(&mut vulkan.needs, |opaque| &mut opaque.needs);
        needs.capabilities.extend(&attributes.needs.capabilities);
        needs.extensions.extend(attributes.needs.extensions.iter().cloned());
    }

    fn inline(
        &mut self,
        action: InlineAction,
        needs: Needs,
        arguments: Arguments,
        ty: TypeId,
        span: Span,
    ) -> ExprId {
        let id = self.program.vulkan.inlines.push(Inline { action, needs });
        self.push(ExprKind::Intrinsic(Intrinsic::Inline(id), arguments), ty, span)
    }

    pub(super) fn inline_statement(
        &mut self,
        action: InlineAction,
        needs: Needs,
        arguments: Arguments,
        span: Span,
    ) -> ExprId {
        let void = self.intern(Type::Void);
        self.inline(action, needs, arguments, void, span)
    }

    /// The statement by which a function's body brings the function's needs.
    pub(in crate::sema) fn needs_statement(&mut self, id: FunctionId) -> Option<Stmt> {
        let function = &self.program.functions[id];
        let (needs, span) =
            (function.result_annotations.vulkan.as_ref()?.needs.clone(), function.span);
        let has_needs = !needs.capabilities.is_empty() || !needs.extensions.is_empty();
        has_needs.then(|| {
            Stmt::Expr(self.inline_statement(InlineAction::Nothing, needs, Arguments::new(), span))
        })
    }

    /// The instruction that a call stands for, if the function is one. The arguments are converted.
    pub(in crate::sema) fn inline_call(
        &mut self,
        id: FunctionId,
        given: &[ExprId],
        span: Span,
    ) -> Checked<Option<ExprId>> {
        let function = &self.program.functions[id];
        let Some(VulkanAttributes {
            role: Some(InlineRole::Instruction { opcode, set }),
            needs,
            ..
        }) = function.result_annotations.vulkan.as_deref().cloned()
        else {
            return Ok(None);
        };
        let (result, mut operands, mut arguments) = (function.result, Vec::new(), Arguments::new());
        for (position, &argument) in given.iter().enumerate() {
            let ty = self.type_of(argument);
            let is_opaque = self.program.vulkan.opaque_type(&self.program.types, ty).is_some();
            let parameter = &self.program.functions[id].parameters[position];
            operands.push(match parameter.annotations.vk(|vk| vk.role.clone()) {
                Some(InlineRole::Literal) if is_opaque => InlineOperand::Type(ty),
                Some(InlineRole::Literal) => InlineOperand::Literal(self.literal_word(argument)?),
                role if role.is_some() || parameter.direction != Direction::In => {
                    if let Err(places::Unwritable::Temporary) = self.writable_root(argument) {
                        return self.fail(
                            self.span_of(argument),
                            "a reference needs a variable, not a value",
                        );
                    }
                    if let Some(root) = self.root_of(argument) {
                        self.mark_written(self.cx.function, root);
                    }
                    arguments.push(argument);
                    InlineOperand::Pointer(ty)
                }
                _ => {
                    arguments.push(argument);
                    InlineOperand::Value(ty)
                }
            });
        }
        let action = InlineAction::Instruction { opcode, set, operands, result };
        Ok(Some(self.inline(action, needs, arguments, result, span)))
    }

    /// Makes a built-in input the variable's initialiser, or writes an output when the shader ends.
    pub(in crate::sema) fn connect_built_in(&mut self, id: GlobalId) -> Checked<()> {
        let Global { ty, span, is_const, storage, initializer, ref annotations, .. } =
            self.program.globals[id];
        let Some(VulkanAttributes {
            role: Some(InlineRole::BuiltIn { number, is_output }),
            needs,
            ..
        }) = annotations.vulkan.as_deref().cloned()
        else {
            return Ok(());
        };
        let (part, elements) = match self.program.types[ty] {
            Type::Array(element, Some(count @ ..=64)) => (element, (0..count).map(Some).collect()),
            _ => (ty, vec![None]),
        };
        if storage != Storage::Static
            || is_const == is_output
            || initializer.is_some()
            || self.as_numeric(part).is_none()
        {
            let message = "a built-in is static, holds numbers and has no initializer; an input is const, and an output is not";
            return self.fail(span, message);
        }
        let is_opposite = |other: &&Global| {
            let role = other.annotations.vk(|vk| vk.role.clone());
            matches!(role, Some(InlineRole::BuiltIn { number: same, is_output: way }) if same == number && way != is_output)
        };
        if let Some(other) = self.program.globals.values().find(is_opposite) {
            let error = Diagnostic::error(
                self.program.globals[id].annotations.vk(|vk| vk.span),
                format!("built-in {number} cannot be both an input and an output"),
            );
            return Err(self.report(error.with_note(other.span, "it is also declared here")));
        }
        let mut parts = Arguments::new();
        for element in elements {
            let action = InlineAction::BuiltIn { number, ty, element };
            if !is_output {
                parts.push(self.inline(action, needs.clone(), Arguments::new(), part, span));
                continue;
            }
            let mut value = self.push(ExprKind::Global(id), ty, span);
            if let Some(index) = element {
                let index = self.integer(Scalar::Uint, index.into(), span);
                value = self.push(ExprKind::Index(value, index), part, span);
            }
            let store =
                self.inline_statement(action, needs.clone(), [value].into_iter().collect(), span);
            self.program.vulkan.epilogue.push(store);
        }
        if !is_output {
            self.program.globals[id].initializer =
                Some(self.push(ExprKind::Construct(parts), ty, span));
        }
        Ok(())
    }
}
