//! `ID3D12ShaderReflectionConstantBuffer` and `ID3D12ShaderReflectionVariable`.

use std::sync::OnceLock;

use hlslc_dxil::reflect::{Member, Resource, shape};

use super::types::Type;
use super::{Findable, Name};
use crate::com::{Address, Child, Class, Error, Interface, Narrow, Out, Outcome, plain_interface};

const USED: u32 = 2;

/// `D3D12_SHADER_BUFFER_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
struct BufferDescription {
    name: Address,
    kind: u32,
    variables: u32,
    size: u32,
    flags: u32,
}

/// `D3D12_SHADER_VARIABLE_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
struct VariableDescription {
    name: Address,
    offset: u32,
    size: u32,
    flags: u32,
    default_value: Address,
    /// The first and the count of each.
    textures: [u32; 2],
    samplers: [u32; 2],
}

/// A buffer of constants, or the element of a structured buffer.
#[derive(Default)]
pub struct Buffer {
    description: Option<BufferDescription>,
    pub name: Name,
    variables: Vec<Child<Variable>>,
}

impl Class for Buffer {
    const INTERFACES: &[Interface<Self>] =
        plain_interface![Self::describe, Self::variable_at, Self::variable_named];
}

impl Buffer {
    /// `None` for a resource of any other kind.
    pub fn new(resource: &Resource) -> Option<Child<Self>> {
        let members = resource.members.as_deref().unwrap_or_default();
        let constants = || members.iter().map(|it| Variable::constant(resource, it)).collect();
        let (name, rows) = (&resource.name, resource.size.wrapping_add(15) & !15);
        let (kind, name, size, variables): (_, _, _, Vec<_>) = match resource.shape {
            shape::CONSTANTS => (0, name.clone(), rows, constants()),
            shape::TEXTURE_BUFFER => (1, name.clone(), rows, constants()),
            shape::STRUCTURED => {
                let ty = members.first().map_or_else(Type::blank, |it| Type::new(&it.ty, 0));
                let element = Variable::new(resource, "$Element", [0, resource.size, USED], ty);
                (3, format!("{name}{}", "[0]".repeat(resource.rank)), resource.size, vec![element])
            }
            _ => return None,
        };
        let (name, count) = (Name::new(&name), variables.len() as u32);
        let description =
            BufferDescription { name: name.address(), kind, variables: count, size, flags: 0 };
        let buffer = Child::new(Self { description: Some(description), name, variables });
        buffer.variables.iter().for_each(|it| _ = it.buffer.set(buffer.address()));
        Some(buffer)
    }

    pub fn find(&self, name: &Narrow) -> Option<&Child<Variable>> {
        self.variables.iter().find(|variable| variable.name.is(name))
    }

    fn describe(&self, out: Out<BufferDescription>) -> Outcome {
        out.set(self.description.ok_or(Error::FAIL)?)
    }

    fn variable_at(&self, index: u32) -> Address {
        Variable::address(self.variables.get(index as usize))
    }

    fn variable_named(&self, name: Narrow) -> Address {
        Variable::address(self.find(&name))
    }
}

#[derive(Default)]
pub struct Variable {
    description: Option<VariableDescription>,
    name: Name,
    ty: Option<Child<Type>>,
    buffer: OnceLock<Address>,
}

impl Class for Variable {
    const INTERFACES: &[Interface<Self>] = plain_interface![
        Self::describe,
        Self::ty,
        Self::buffer,
        /* GetInterfaceSlot */ |_: &Self| u32::MAX,
    ];
}

impl Variable {
    fn new(
        resource: &Resource,
        name: &str,
        [offset, size, flags]: [u32; 3],
        ty: Type,
    ) -> Child<Self> {
        let name = Name::new(name);
        let no_slots = [if resource.shape == shape::CONSTANTS { 0 } else { u32::MAX }, 0];
        let description = VariableDescription {
            name: name.address(),
            offset,
            size,
            flags,
            default_value: Address::NULL,
            textures: no_slots,
            samplers: no_slots,
        };
        let ty = Some(Child::new(ty));
        Child::new(Self { description: Some(description), name, ty, buffer: OnceLock::new() })
    }

    fn constant(resource: &Resource, member: &Member) -> Child<Self> {
        let mut ty = Type::new(&member.ty, 0);
        if resource.rank > 0 {
            ty.description.iter_mut().for_each(|it| it.elements = 1);
        }
        let is_alone = resource.members.as_ref().is_some_and(|all| all.len() == 1);
        let flags = if member.is_used || is_alone { USED } else { 0 };
        Self::new(resource, &member.name, [member.offset, member.ty.size(), flags], ty)
    }

    fn describe(&self, out: Out<VariableDescription>) -> Outcome {
        out.set(self.description.ok_or(Error::FAIL)?)
    }

    fn ty(&self) -> Address {
        Type::address(self.ty.as_ref())
    }

    fn buffer(&self) -> Address {
        self.buffer.get().copied().unwrap_or_else(|| Buffer::address(None))
    }
}
