//! The scalars of a buffer's element or a texture's texel, and the numbers that go in them.

use std::fmt;

use half::f16;
use hlslc::reflection::{Member, Reflection, Scalar, Type};

use crate::run::{Bytes, bits_of, sign_extend};

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub fn decode(scalar: Scalar, bytes: &[u8]) -> Self {
        let bits = bits_of(&bytes[..scalar.size() as usize]);
        match scalar {
            Scalar::Float16 => Self::Float(f16::from_bits(bits as u16).into()),
            Scalar::Float32 => Self::Float(f32::from_bits(bits as u32).into()),
            Scalar::Float64 => Self::Float(f64::from_bits(bits)),
            _ if is_signed(scalar) => {
                Self::Integer(sign_extend(bits, scalar.size() as usize).into())
            }
            _ => Self::Integer(bits.into()),
        }
    }

    pub fn float(self) -> f64 {
        match self {
            Self::Integer(number) => number as f64,
            Self::Float(number) => number,
        }
    }

    /// The bits of a scalar. An integer must fit exactly.
    pub fn encode(self, scalar: Scalar) -> Result<u64, String> {
        let range = 1i128 << (8 * scalar.size());
        let least = if is_signed(scalar) { -range / 2 } else { 0 };
        match (scalar, self) {
            (Scalar::Float16, _) => Ok(f16::from_f64(self.float()).to_bits().into()),
            (Scalar::Float32, _) => Ok((self.float() as f32).to_bits().into()),
            (Scalar::Float64, _) => Ok(self.float().to_bits()),
            (_, Self::Float(number)) if number.fract() == 0.0 => {
                Self::Integer(number as i128).encode(scalar)
            }
            (_, Self::Integer(number)) if (least..least + range).contains(&number) => {
                Ok(number as u64)
            }
            _ => Err(format!(
                "{self} does not fit in the type {}",
                format!("{scalar:?}").to_lowercase()
            )),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
        }
    }
}

pub fn is_signed(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Int16 | Scalar::Int32 | Scalar::Int64)
}

pub fn is_float(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Float16 | Scalar::Float32 | Scalar::Float64)
}

/// A type as a tree of offsets from the start of the whole. A matrix is a list of its rows.
pub enum Part<'a> {
    Scalar(u32, Scalar),
    List(Vec<Part<'a>>),
    Struct(Vec<(&'a str, Part<'a>)>),
}

impl<'a> Part<'a> {
    pub fn new(reflection: &'a Reflection, ty: &'a Type, at: u32) -> Self {
        let list = |count, part: &dyn Fn(u32) -> Self| Self::List((0..count).map(part).collect());
        match *ty {
            Type::Scalar { scalar, .. } => Self::Scalar(at, scalar),
            Type::Vector { scalar, length, .. } => {
                list(length, &|index| Self::Scalar(at + index * scalar.size(), scalar))
            }
            Type::Matrix { scalar, rows, columns, row_major, stride, .. } => {
                let (down, across) =
                    if row_major { (stride, scalar.size()) } else { (scalar.size(), stride) };
                list(rows, &|row| {
                    list(columns, &|column| Self::Scalar(at + row * down + column * across, scalar))
                })
            }
            Type::Array { ref element, length, stride, .. } => {
                list(length, &|index| Self::new(reflection, element, at + index * stride))
            }
            Type::Struct { index, .. } => {
                // The first of some bit-fields stands for the integer that they share.
                let members = reflection.structs[index]
                    .members
                    .iter()
                    .filter(|it| it.bits.is_none_or(|bits| bits.offset == 0));
                let part = |member: &'a Member| {
                    (&*member.name, Self::new(reflection, &member.ty, at + member.offset))
                };
                Self::Struct(members.map(part).collect())
            }
            _ => Self::List(Vec::new()),
        }
    }

    pub fn scalars(&self) -> Vec<(u32, Scalar)> {
        match self {
            &Self::Scalar(offset, scalar) => vec![(offset, scalar)],
            Self::List(parts) => parts.iter().flat_map(Self::scalars).collect(),
            Self::Struct(members) => members.iter().flat_map(|(_, part)| part.scalars()).collect(),
        }
    }
}

pub struct Element<'a> {
    pub root: Part<'a>,
    pub scalars: Vec<(u32, Scalar)>,
    pub stride: usize,
}

impl<'a> Element<'a> {
    /// With no `stride`, elements are packed.
    pub fn new(root: Part<'a>, stride: Option<u32>) -> Self {
        let scalars = root.scalars();
        let end = scalars.iter().map(|(offset, scalar)| offset + scalar.size()).max();
        Self { root, stride: stride.or(end).unwrap_or(1).max(1) as usize, scalars }
    }

    pub fn pack(&self, numbers: &[Number]) -> Result<Bytes, String> {
        let length = self.scalars.len();
        if length == 0 || !numbers.len().is_multiple_of(length) {
            return Err(format!(
                "each element takes {length} numbers, but there are {}",
                numbers.len()
            ));
        }
        let mut bytes = Bytes::zeros((numbers.len() / length * self.stride) as u64)?;
        for (element, numbers) in bytes.chunks_mut(self.stride).zip(numbers.chunks(length)) {
            for (&(offset, scalar), number) in self.scalars.iter().zip(numbers) {
                let size = scalar.size() as usize;
                element[offset as usize..][..size]
                    .copy_from_slice(&number.encode(scalar)?.to_le_bytes()[..size]);
            }
        }
        Ok(bytes)
    }

    pub fn unpack(&self, bytes: &[u8]) -> Vec<Number> {
        let elements = bytes.chunks_exact(self.stride);
        elements
            .flat_map(|it| {
                self.scalars
                    .iter()
                    .map(|&(offset, scalar)| Number::decode(scalar, &it[offset as usize..]))
            })
            .collect()
    }

    /// The type of all its scalars, if they have one.
    pub fn scalar(&self) -> Option<Scalar> {
        let (_, first) = *self.scalars.first()?;
        self.scalars.iter().all(|&(_, scalar)| scalar == first).then_some(first)
    }
}
