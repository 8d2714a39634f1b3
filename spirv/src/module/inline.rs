//! The types, decorations and capabilities that inline SPIR-V spells out.

use hlslc_codegen::view::Scalar as Stored;
use hlslc_frontend::layout::{Origin, Resource};
use hlslc_frontend::program::{
    Annotations, DecorationForm, EnumId, Needs, Object, ResourceKind, Scalar, Type, TypeId,
    TypeOperand,
};
use rspirv::dr::Operand;
use spirv::{Capability, Op, Word};

use super::{Module, Ty};
use crate::builder::{Words, concat};

impl Module<'_> {
    /// The source names these itself, so `-fspv-extension` does not limit them.
    pub fn meet(&mut self, needs: &Needs) {
        self.out.extensions.extend(needs.extensions.iter().cloned());
        for &number in &needs.capabilities {
            if let Some(capability) = self.known(Capability::from_u32(number), "capability", number)
            {
                self.require_stated(capability);
            }
        }
    }

    /// An opcode that the source names, with a capability that enables it.
    pub fn opcode(&mut self, number: u32) -> Option<Op> {
        let op = self.known(Op::from_u32(number), "opcode", number)?;
        self.require_any(rspirv::grammar::INSTRUCTION_TABLE.get(op).capabilities);
        Some(op)
    }

    /// Declares what SPIR-V's grammar says that an operand needs.
    pub fn meet_operand(&mut self, operand: &Operand) {
        self.require_any(&operand.required_capabilities());
        self.out.extensions.extend(operand.required_extensions().first().map(|&name| name.into()));
    }

    fn require_any(&mut self, choices: &[Capability]) {
        // `Shader` implies `Matrix`, and Vulkan has no `Kernel`.
        let is_present =
            |it: &Capability| *it == Capability::Matrix || self.out.capabilities.contains(it);
        let first = choices.iter().find(|&&it| it != Capability::Kernel);
        if let Some(&first) = first.filter(|_| !choices.iter().any(is_present)) {
            self.require_stated(first);
        }
    }

    fn require_stated(&mut self, capability: Capability) {
        let extensions = Operand::Capability(capability).required_extensions();
        if !extensions.iter().any(|&name| self.out.extensions.contains(name)) {
            self.out.extensions.extend(extensions.last().map(|&name| name.into()));
        }
        self.out.capabilities.insert(capability);
    }

    pub fn known<T>(&mut self, found: Option<T>, kind: &str, number: u32) -> Option<T> {
        if found.is_none() {
            self.error(format!("{number} is not a known SPIR-V {kind}"));
        }
        found
    }

    /// Applies `vk::ext_decorate` to an id, or to a member of it.
    pub fn decorate_inline(&mut self, id: Word, member: Option<u32>, annotations: &Annotations) {
        use DecorationForm::*;
        for inline in annotations.vulkan.iter().flat_map(|vulkan| &vulkan.decorations) {
            let op = match (member, inline.form) {
                (None, Literals) => Op::Decorate,
                (None, Strings) => Op::DecorateString,
                (None, Constants) => Op::DecorateId,
                (Some(_), Literals) => Op::MemberDecorate,
                (Some(_), Strings) => Op::MemberDecorateString,
                (Some(_), Constants) => {
                    return self.unsupported("'vk::ext_decorate_id' on a field");
                }
            };
            if inline.form == Strings && self.version() < 4 {
                self.out.extensions.insert("SPV_GOOGLE_hlsl_functionality1".into());
            }
            let mut target = concat(&[id], member.as_slice());
            target.push(inline.decoration);
            let operand =
                |&word: &u32| if inline.form == Constants { self.out.uint(word) } else { word };
            let operands: Words = inline.operands.iter().map(operand).collect();
            self.out.decorations.push_parts(op, &target, &operands);
        }
    }

    /// The type of a value that the source declares as a scalar, vector, matrix or opaque type.
    pub fn numeric_type(&self, ty: TypeId) -> Option<Ty> {
        let program = self.input.program;
        let component = match program.types.scalar(ty)? {
            Scalar::Bool => Ty::new(Stored::Bool, 1),
            scalar => Ty::stored(scalar),
        };
        Some(match program.types[ty] {
            Type::Vector(_, count) => component.times(count.into()),
            Type::Matrix(matrix) if matrix.rows == 1 || matrix.columns == 1 => {
                component.times((matrix.rows * matrix.columns).into())
            }
            Type::Matrix(matrix) => component.matrix(matrix.rows, matrix.columns),
            _ => Ty {
                opaque: program.vulkan.opaque_type(&program.types, ty).map(|it| it.0),
                ..component
            },
        })
    }

    /// Any type of the source, without a layout.
    pub fn declared_type(&mut self, ty: TypeId) -> Word {
        if let Some(numeric) = self.numeric_type(ty) {
            return self.type_id(numeric);
        }
        let types = &self.input.program.types;
        match types[ty] {
            Type::Array(element, length) => {
                let element = self.declared_type(element);
                self.out.array(element, length, None)
            }
            Type::Struct(id) => {
                let fields = types.structs[id].fields.iter();
                let fields: Words = fields.map(|field| self.declared_type(field.ty)).collect();
                self.out.ty(Op::TypeStruct, &fields)
            }
            Type::Object(Object::Resource(ty)) if is_opaque(ty.kind) => {
                let resource = Resource::new(
                    String::new(),
                    self.span,
                    ty,
                    Origin::Variable,
                    Annotations::default(),
                );
                self.opaque_descriptor(&resource, super::View::Declared).element
            }
            Type::Object(_) => {
                self.unsupported("this object as part of an inline type");
                self.type_id(Ty::UINT)
            }
            _ => self.out.ty(Op::TypeVoid, &[]),
        }
    }

    pub(super) fn opaque_type(&mut self, id: EnumId) -> Word {
        let opaque = &self.input.program.vulkan.opaque_types[&id];
        self.meet(&opaque.needs);
        let operand = |&operand: &TypeOperand| match operand {
            TypeOperand::Type(ty) => self.declared_type(ty),
            TypeOperand::Constant(ty, bits) => {
                let ty = self.numeric_type(ty).unwrap_or(Ty::UINT);
                self.exact_constant(ty.part(), &[bits]).id
            }
            TypeOperand::Literal(word) => word,
        };
        let operands: Words = opaque.operands.iter().map(operand).collect();
        let op = self.opcode(opaque.opcode).unwrap_or(Op::TypeVoid);
        self.out.ty(op, &operands)
    }
}

fn is_opaque(kind: ResourceKind) -> bool {
    use ResourceKind::*;
    !matches!(
        kind,
        StructuredBuffer
            | AppendBuffer
            | ConsumeBuffer
            | ByteAddressBuffer
            | ConstantBuffer
            | TextureBuffer
    )
}
