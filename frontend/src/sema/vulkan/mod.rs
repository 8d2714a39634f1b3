//! The types and functions of the `vk` namespace that no table can describe.

mod inline;

use super::overload::Call;
use super::*;
use crate::builtins::VulkanTemplate;

/// Each instance of a [`VulkanTemplate`], with its arguments.
pub(super) type Instances = Vec<(TypeId, VulkanTemplate, Vec<Argument>)>;

const FUNCTIONS: [&str; 6] = [
    "vk::RawBufferLoad",
    "vk::RawBufferStore",
    "vk::static_pointer_cast",
    "vk::reinterpret_pointer_cast",
    "vk::ext_execution_mode",
    "vk::ext_execution_mode_id",
];

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.contains(&name)
}

impl Sema<'_> {
    pub(super) fn vulkan_instance(
        &mut self,
        template: VulkanTemplate,
        mut arguments: Vec<Argument>,
        span: Span,
    ) -> Checked<TypeId> {
        let int = self.scalar_type(Scalar::Int);
        for argument in &mut arguments {
            match argument {
                Argument::Type(ty) => *ty = ty.ty.into(),
                Argument::Value(ty, _) => *ty = int,
                Argument::Template(_) => {}
            }
        }
        let mut instances = self.vulkan_instances.iter();
        if let Some(&(known, ..)) = instances.find(|it| it.1 == template && it.2 == arguments) {
            return Ok(known);
        }
        let id = Id::new(self.program.types.enums.len());
        let underlying = match (template, &arguments[..]) {
            (VulkanTemplate::ResultId, &[Argument::Type(value)]) => return Ok(value.ty),
            (VulkanTemplate::BufferPointer, &[Argument::Type(pointee), ref rest @ ..]) => {
                let pointer = self.device_pointer(pointee.ty, rest.first(), span)?;
                self.program.vulkan.pointers.insert(id, pointer);
                Scalar::Uint64
            }
            (
                VulkanTemplate::SpirvType,
                &[
                    Argument::Value(_, opcode),
                    Argument::Value(..),
                    Argument::Value(..),
                    ref operands @ ..,
                ],
            )
            | (VulkanTemplate::SpirvOpaqueType, &[Argument::Value(_, opcode), ref operands @ ..]) =>
            {
                let operands = check_all(operands, |&operand| self.type_operand(operand, span))?;
                let opaque =
                    OpaqueType { opcode: opcode as u32, operands, needs: Needs::default() };
                self.program.vulkan.opaque_types.insert(id, opaque);
                Scalar::Uint
            }
            (VulkanTemplate::IntegralConstant, [Argument::Type(_), Argument::Value(..)])
            | (VulkanTemplate::Literal, [Argument::Type(_)]) => Scalar::Uint,
            _ => {
                return self.fail(
                    span,
                    format!("expected '{}{}'", template.name(), template.parameters()),
                );
            }
        };
        let spelled: Vec<_> = arguments.iter().map(|&it| self.spell_argument(it)).collect();
        let name = self.names.intern(&format!("{}<{}>", template.name(), spelled.join(", ")));
        self.program.types.enums.push(Enum { name, underlying, is_shown_unsigned: false });
        let scope = self.new_scope(Some(scope::ROOT), ScopeKind::Namespace, "");
        self.enums.push(EnumInfo { scope, is_scoped: true });
        let ty = self.intern(Type::Enum(id));
        self.vulkan_instances.push((ty, template, arguments));
        Ok(ty)
    }

    pub(super) fn vulkan_origin(&self, ty: TypeId) -> Option<(VulkanTemplate, &[Argument])> {
        self.vulkan_instances.iter().find(|it| it.0 == ty).map(|it| (it.1, &it.2[..]))
    }

    fn device_pointer(
        &mut self,
        pointee: TypeId,
        alignment: Option<&Argument>,
        span: Span,
    ) -> Checked<DevicePointer> {
        match alignment {
            None => Ok(DevicePointer { pointee, alignment: 0 }),
            Some(&Argument::Value(_, alignment)) => {
                Ok(DevicePointer { pointee, alignment: self.alignment(Some(alignment), span)? })
            }
            Some(_) => self.fail(span, "an alignment must be a value"),
        }
    }

    fn alignment(&mut self, value: Option<i64>, span: Span) -> Checked<u32> {
        let valid = value.and_then(|it| u32::try_from(it).ok()).filter(|it| it.is_power_of_two());
        valid.ok_or_else(|| self.error(span, "an alignment must be a constant power of two"))
    }

    fn type_operand(&mut self, operand: Argument, span: Span) -> Checked<TypeOperand> {
        let Argument::Type(QualifiedType { ty, .. }) = operand else {
            return self.fail(
                span,
                "a type's operand must be a type, a 'vk::integral_constant' or a 'vk::Literal'",
            );
        };
        match self.vulkan_origin(ty) {
            Some((
                VulkanTemplate::IntegralConstant,
                &[Argument::Type(ty), Argument::Value(_, value)],
            )) => Ok(TypeOperand::Constant(ty.ty, value as u64)),
            Some((VulkanTemplate::Literal, &[constant])) => {
                match self.type_operand(constant, span)? {
                    TypeOperand::Constant(_, value) => Ok(TypeOperand::Literal(value as u32)),
                    _ => self.fail(span, "'vk::Literal' takes a 'vk::integral_constant'"),
                }
            }
            _ => self.require_complete(ty, span, "an operand").map(|()| TypeOperand::Type(ty)),
        }
    }

    pub(super) fn as_pointer(&self, ty: TypeId) -> Option<DevicePointer> {
        let Type::Enum(id) = self.program.types[ty] else { return None };
        self.program.vulkan.pointers.get(&id).copied()
    }

    /// What lies at an address, which is an integer or a pointer.
    pub(super) fn at_address(
        &mut self,
        address: ExprId,
        pointer: DevicePointer,
        span: Span,
    ) -> Checked<ExprId> {
        self.require_complete(pointer.pointee, span, "what is at this address")?;
        self.require_plain_data(pointer.pointee, span)?;
        let wide = self.scalar_type(Scalar::Uint64);
        let address = match self.as_pointer(self.type_of(address)) {
            Some(_) => self.cast(address, wide.into(), span)?,
            None => self.convert(address, wide)?,
        };
        let kind = ExprKind::AtAddress { address, alignment: pointer.alignment };
        Ok(self.push(kind, pointer.pointee, span))
    }

    /// A call of one of the functions that [`is_function`] knows.
    pub(super) fn vulkan_call(&mut self, name: Symbol, call: Call) -> Checked<ExprId> {
        let (name, span) = (self.text(name).to_owned(), call.span);
        let explicit = call.explicit.unwrap_or_default();
        let stated = match explicit.first() {
            Some(Argument::Type(ty)) => Some(ty.ty),
            _ => None,
        };
        match (&name["vk::".len()..], &call.arguments[..]) {
            ("RawBufferLoad", &[address, ref alignment @ ..]) if alignment.len() < 2 => {
                let pointee = stated.unwrap_or_else(|| self.scalar_type(Scalar::Uint));
                let place = self.raw_place(address, pointee, alignment.first(), span)?;
                Ok(self.push(ExprKind::Construct([place].into_iter().collect()), pointee, span))
            }
            ("RawBufferStore", &[address, value, ref alignment @ ..]) if alignment.len() < 2 => {
                let pointee = stated.unwrap_or_else(|| self.concrete(self.type_of(value)));
                let target = self.raw_place(address, pointee, alignment.first(), span)?;
                let value = self.convert(value, pointee)?;
                let (store, void) = (
                    self.push(ExprKind::Assign { target, value }, pointee, span),
                    self.intern(Type::Void),
                );
                Ok(self.push(ExprKind::Convert(store), void, span))
            }
            (cast @ ("static_pointer_cast" | "reinterpret_pointer_cast"), &[pointer]) => {
                self.pointer_cast(pointer, explicit, cast.starts_with("static"), span)
            }
            (mode @ ("ext_execution_mode" | "ext_execution_mode_id"), [_, ..]) => {
                let words: Vec<_> = check_all(&call.arguments, |&it| self.literal_word(it))?;
                let (operands, are_ids) = (words[1..].to_vec(), mode.ends_with("_id"));
                let action = InlineAction::ExecutionMode { mode: words[0], operands, are_ids };
                Ok(self.inline_statement(action, Needs::default(), Arguments::new(), span))
            }
            _ => self.fail(span, format!("wrong number of arguments for '{name}'")),
        }
    }

    fn raw_place(
        &mut self,
        address: ExprId,
        pointee: TypeId,
        alignment: Option<&ExprId>,
        span: Span,
    ) -> Checked<ExprId> {
        let alignment = match alignment {
            Some(&stated) => self.alignment(self.integer_value(stated), self.span_of(stated))?,
            None => 0,
        };
        self.at_address(address, DevicePointer { pointee, alignment }, span)
    }

    fn pointer_cast(
        &mut self,
        value: ExprId,
        arguments: Vec<Argument>,
        is_static: bool,
        span: Span,
    ) -> Checked<ExprId> {
        let ty = self.vulkan_instance(VulkanTemplate::BufferPointer, arguments, span)?;
        let Some((from, to)) = self.as_pointer(self.type_of(value)).zip(self.as_pointer(ty)) else {
            return self.fail(
                span,
                format!("expected a 'vk::BufferPointer', not {}", self.describe(value)),
            );
        };
        let is_upcast = self
            .as_struct(to.pointee)
            .and_then(|base| self.derivation(from.pointee, base))
            .is_some();
        if is_static && !is_upcast && !self.same_type(from.pointee, to.pointee) {
            let (from, to) = (self.spell(from.pointee), self.spell(to.pointee));
            return self.fail(
                span,
                format!("'{to}' is not a base of '{from}'; use 'vk::reinterpret_pointer_cast'"),
            );
        }
        if from.alignment != 0 && to.alignment > from.alignment {
            return self.fail(span, "a cast cannot raise a pointer's alignment");
        }
        self.cast(value, ty.into(), span)
    }
}
