//! `ID3D12ShaderReflectionType`.

use hlslc_dxil::reflect::{self, Member, Shape};
use hlslc_frontend::program::Scalar;

use super::{Findable, Name};
use crate::com::{Address, Child, Class, Error, Interface, Narrow, Out, Outcome, plain_interface};

/// `D3D_SHADER_VARIABLE_CLASS`.
mod class {
    pub const SCALAR: u32 = 0;
    pub const VECTOR: u32 = 1;
    pub const MATRIX_ROWS: u32 = 2;
    pub const MATRIX_COLUMNS: u32 = 3;
    pub const OBJECT: u32 = 4;
    pub const STRUCT: u32 = 5;
    pub const BIT_FIELD: u32 = 8;
}

/// `D3D12_SHADER_TYPE_DESC`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Description {
    class: u32,
    scalar: u32,
    rows: u32,
    columns: u32,
    pub elements: u32,
    members: u32,
    offset: u32,
    name: Address,
}

#[derive(Default)]
pub struct Type {
    pub description: Option<Description>,
    _name: Name,
    members: Vec<(Name, Child<Type>)>,
}

impl Class for Type {
    #[rustfmt::skip]
    const INTERFACES: &[Interface<Self>] = plain_interface![
        Self::describe, Self::member_at, Self::member_named, Self::member_name,
        /* IsEqual */ Self::deny, /* GetSubType */ Self::no_relative, /* GetBaseClass */ Self::no_relative,
        /* GetNumInterfaces */ |_: &Self| 0u32, /* GetInterfaceByIndex */ Self::no_relative,
        /* IsOfType */ Self::deny, /* ImplementsInterface */ Self::deny,
    ];
}

/// Its `D3D_SHADER_VARIABLE_TYPE` and its name.
fn scalar(scalar: Scalar) -> (u32, &'static str) {
    match scalar {
        Scalar::Bool => (1, "bool"),
        Scalar::Int => (2, "int"),
        Scalar::Uint => (19, "uint"),
        Scalar::Double => (39, "double"),
        Scalar::Min16Float => (54, "min16float"),
        Scalar::Min16Int => (56, "min16int"),
        Scalar::Min16Uint => (57, "min16uint"),
        Scalar::Int16 => (58, "int16_t"),
        Scalar::Uint16 => (59, "uint16_t"),
        Scalar::Float16 => (60, "float16_t"),
        Scalar::Int64 => (61, "int64_t"),
        Scalar::Uint64 => (62, "uint64_t"),
        _ => (3, "float"),
    }
}

/// DXC trims the letters of each prefix, not the prefix, so it calls `struct.camera` `amera`.
/// Applications may have come to look for such names.
fn struct_name(mut name: &str) -> &str {
    for prefix in ["dx.alignment.legacy.", "hostlayout.", "struct."] {
        name = name.trim_start_matches(|letter| prefix.contains(letter));
    }
    name
}

impl Type {
    /// That of an element that the container does not describe.
    pub fn blank() -> Self {
        Self { description: Some(Description::default()), ..Self::default() }
    }

    pub fn new(ty: &reflect::Type, offset: u32) -> Self {
        let numeric = |class, of, rows, columns, suffix: String| {
            let (scalar, name) = scalar(of);
            (
                Description { class, scalar, rows, columns, ..Default::default() },
                format!("{name}{suffix}"),
            )
        };
        let mut members = Vec::new();
        let (description, name) = match ty.shape {
            Shape::Scalar(of @ Scalar::Uint) => {
                (numeric(class::SCALAR, of, 1, 1, "".into()).0, "dword".into())
            }
            Shape::Scalar(of) => numeric(class::SCALAR, of, 1, 1, "".into()),
            Shape::Vector(of, count) => numeric(class::VECTOR, of, 1, count, count.to_string()),
            Shape::Matrix { scalar, rows, columns, is_row_major } => {
                let class = if is_row_major { class::MATRIX_ROWS } else { class::MATRIX_COLUMNS };
                numeric(class, scalar, rows, columns, format!("{rows}x{columns}"))
            }
            Shape::Struct { ref name, members: ref fields } => {
                members.extend(
                    fields.iter().map(|it| (Name::new(&it.name), Child::new(Self::of_member(it)))),
                );
                let columns =
                    members.iter().fold(0u32, |sum, (_, it)| sum.wrapping_add(it.scalar_count()));
                let description =
                    Description { class: class::STRUCT, rows: 1, columns, ..Default::default() };
                (description, struct_name(name).into())
            }
            Shape::Object => {
                (Description { class: class::OBJECT, ..Default::default() }, "".into())
            }
        };
        let name = Name::new(&name);
        let description = Description {
            elements: if ty.dimensions.is_empty() { 0 } else { ty.element_count() },
            members: members.len() as u32,
            offset,
            name: name.address(),
            ..description
        };
        Self { description: Some(description), _name: name, members }
    }

    /// The bit-fields that share it are its members, whose columns and offsets count bits.
    fn of_member(member: &Member) -> Self {
        let mut ty = Self::new(&member.ty, member.offset);
        let mut offset = 0u32;
        for (name, width) in &member.bit_fields {
            let mut field = Self::new(&member.ty, offset);
            field
                .description
                .iter_mut()
                .for_each(|it| (it.class, it.columns) = (class::BIT_FIELD, *width));
            ty.members.push((Name::new(name), Child::new(field)));
            offset = offset.wrapping_add(*width);
        }
        ty.description.iter_mut().for_each(|it| it.members = ty.members.len() as u32);
        ty
    }

    fn scalar_count(&self) -> u32 {
        match self.description.unwrap_or_default() {
            Description { columns: 0, elements: 0, .. } => 0,
            it => [it.rows, it.columns, it.elements]
                .into_iter()
                .fold(1, |all, n| all.wrapping_mul(n.max(1))),
        }
    }

    fn describe(&self, out: Out<Description>) -> Outcome {
        out.set(self.description.ok_or(Error::FAIL)?)
    }

    fn member_at(&self, index: u32) -> Address {
        Self::address(self.members.get(index as usize).map(|(_, ty)| ty))
    }

    fn member_named(&self, name: Narrow) -> Address {
        let found = self.members.iter().find(|(known, _)| known.is(&name));
        found.map_or(self.no_relative(), |(_, ty)| ty.address())
    }

    fn member_name(&self, index: u32) -> Address {
        match self.description {
            Some(_) => {
                self.members.get(index as usize).map_or(Address::NULL, |(it, _)| it.address())
            }
            None => Address::of_text(c"$Invalid"),
        }
    }

    /// Classes and interfaces ended with shader model 5.
    fn no_relative(&self) -> Address {
        self.description.map_or_else(|| Self::address(None), |_| Address::NULL)
    }

    fn deny(&self) -> Outcome {
        Err(self.description.map_or(Error::FAIL, |_| Error::FALSE))
    }
}
