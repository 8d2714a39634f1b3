//! The notation in which the tables write signatures.
//!
//! `RESULT(PARAMETER, ...)`, where a parameter may start with `out`, `inout` or `ref`, and the list
//! may end before any parameter that starts with `?`. A type is an HLSL numeric type, one of the
//! words of [`Operand`], or a component followed by a shape:
//!
//! - The component is a scalar type or the letter of a [`Class`]. All uses of the letter stand for
//!   one type, found from the arguments.
//! - The shape is nothing for a scalar, `*` for any shape, `<n>` for a vector or `<r,c>` for a matrix.
//!   A size is a number or a letter. All uses of `*` or a letter get the smallest that any offers.

use super::{Shape, numeric_type};
use crate::program::Scalar;

#[derive(Clone, Debug)]
pub struct Signature {
    pub result: Operand,
    pub parameters: Vec<Parameter>,
    /// Whether any further arguments are accepted as they are: `...`.
    pub is_variadic: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub operand: Operand,
    pub passing: Passing,
    /// Whether a call may end before this parameter.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    InOut,
    /// The place itself, which alone decides its type.
    Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Numeric(Component, Form),
    Void,
    String,
    /// `element`: the object's template argument.
    Element,
    /// `texel4`: four of the components of that.
    Texel4,
    /// `T`: the call's template argument, or else the type of the argument, or else `uint`.
    Generic,
    /// `struct`: any struct.
    Struct,
    RayDesc,
    Sampler,
    ComparisonSampler,
    AnySampler,
    /// `scene`: an acceleration structure.
    Scene,
    /// `texture`: a read-only texture of the object's shape.
    Texture,
    /// `hit`: a `dx::HitObject`.
    HitObject,
    /// `query`: any ray query.
    RayQuery,
    /// `threadrecords` or `grouprecords`: output records like the object's.
    Records {
        per_thread: bool,
    },
    /// `memory`: anything that a barrier can order.
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Exactly(Scalar),
    OneOf(Class),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Scalar,
    Any,
    Vector(Size),
    Matrix(Size, Size),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Fixed(u16),
    /// `r`, `c` or `k`, as 0, 1 or 2.
    Variable(usize),
}

/// A set of scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// `A`
    Any,
    /// `N`: not `bool`.
    Number,
    /// `F`: floating, but not `double`.
    Float,
    /// `R`: floating.
    Real,
    /// `S`: `float`, or the `half` that is one.
    Single,
    /// `D`
    Double,
    /// `I`
    Integer,
    /// `U`: `uint` or `uint64_t`.
    Unsigned,
    /// `W`: any 32-bit number.
    Word,
    /// `H`: any 16-bit number.
    HalfWord,
    /// `X`: a 32- or 64-bit integer.
    Atomic,
    /// `E`: that, or `float`.
    Exchanged,
    /// `J`: `int` or `uint`.
    Int32,
    /// `L`: `int64_t` or `uint64_t`.
    Int64,
    /// `P`: a 16- or 32-bit integer.
    Packable,
    /// `Q`: a signed one.
    SignedPackable,
}

impl Class {
    fn from_letter(letter: &str) -> Option<Self> {
        Some(match letter {
            "A" => Self::Any,
            "N" => Self::Number,
            "F" => Self::Float,
            "R" => Self::Real,
            "S" => Self::Single,
            "D" => Self::Double,
            "I" => Self::Integer,
            "U" => Self::Unsigned,
            "W" => Self::Word,
            "H" => Self::HalfWord,
            "X" => Self::Atomic,
            "E" => Self::Exchanged,
            "J" => Self::Int32,
            "L" => Self::Int64,
            "P" => Self::Packable,
            "Q" => Self::SignedPackable,
            _ => return None,
        })
    }

    pub fn contains(self, scalar: Scalar) -> bool {
        use Scalar::*;
        let is_packed = matches!(scalar, PackedInt8 | PackedUint8);
        match self {
            Self::Any => !is_packed,
            Self::Number => scalar != Bool && !is_packed,
            Self::Float => scalar.is_float() && scalar != Double,
            Self::Real => scalar.is_float(),
            Self::Single => matches!(scalar, Float | Half | LiteralFloat),
            Self::Double => matches!(scalar, Double | LiteralFloat),
            Self::Integer => scalar.is_int() && !scalar.is_min_precision() && !is_packed,
            Self::Unsigned => matches!(scalar, Uint | Uint64 | LiteralInt),
            Self::Word => matches!(scalar, Float | Half | Int | Uint | LiteralInt | LiteralFloat),
            Self::HalfWord => {
                matches!(scalar, Float16 | Int16 | Uint16 | LiteralInt | LiteralFloat)
            }
            Self::Atomic => matches!(scalar, Int | Uint | Int64 | Uint64),
            Self::Exchanged => matches!(scalar, Int | Uint | Int64 | Uint64 | Float | Half),
            Self::Int32 => matches!(scalar, Int | Uint | LiteralInt),
            Self::Int64 => matches!(scalar, Int64 | Uint64 | LiteralInt),
            Self::Packable => matches!(scalar, Int | Uint | Int16 | Uint16 | LiteralInt),
            Self::SignedPackable => matches!(scalar, Int | Int16 | LiteralInt),
        }
    }

    /// The member that other types convert to.
    pub fn fallback(self) -> Scalar {
        match self {
            Self::Any | Self::Number | Self::Float | Self::Real | Self::Single | Self::Word => {
                Scalar::Float
            }
            Self::Double => Scalar::Double,
            Self::HalfWord => Scalar::Float16,
            Self::Unsigned | Self::Atomic | Self::Exchanged => Scalar::Uint,
            Self::Int64 => Scalar::Int64,
            Self::Integer | Self::Int32 | Self::Packable | Self::SignedPackable => Scalar::Int,
        }
    }

    /// For a class that refuses other types instead of converting them, what it wants.
    pub fn requirement(self) -> Option<&'static str> {
        Some(match self {
            Self::Double => "double",
            Self::Unsigned => "uint or uint64_t",
            Self::Word => "a 32-bit type",
            Self::HalfWord => "a 16-bit type",
            Self::Atomic => "a 32- or 64-bit integer",
            Self::Exchanged => "float or a 32- or 64-bit integer",
            Self::SignedPackable => "int or int16_t",
            _ => return None,
        })
    }
}

impl Signature {
    /// # Panics
    /// If the text is malformed, which a test of every table rules out.
    pub fn parse(text: &str) -> Self {
        let (result, list) = text.trim_end_matches(')').split_once('(').expect("a parameter list");
        let items = list.split(", ").filter(|item| !matches!(*item, "" | "..."));
        let parameters = items.map(Parameter::parse).collect();
        Self { result: Operand::parse(result), parameters, is_variadic: list.ends_with("...") }
    }

    pub fn accepts_count(&self, count: usize) -> bool {
        match self.parameters.get(count) {
            Some(next) => next.is_optional,
            None => count == self.parameters.len() || self.is_variadic,
        }
    }
}

impl Parameter {
    fn parse(text: &str) -> Self {
        let (passing, ty) = match text.trim_start_matches('?').split_once(' ') {
            Some(("out", ty)) => (Passing::Out, ty),
            Some(("inout", ty)) => (Passing::InOut, ty),
            Some(("ref", ty)) => (Passing::Reference, ty),
            _ => (Passing::In, text.trim_start_matches('?')),
        };
        Self { operand: Operand::parse(ty), passing, is_optional: text.starts_with('?') }
    }
}

impl Operand {
    fn parse(text: &str) -> Self {
        match text {
            "void" => Self::Void,
            "string" => Self::String,
            "element" => Self::Element,
            "texel4" => Self::Texel4,
            "T" => Self::Generic,
            "struct" => Self::Struct,
            "RayDesc" => Self::RayDesc,
            "sampler" => Self::Sampler,
            "cmpsampler" => Self::ComparisonSampler,
            "anysampler" => Self::AnySampler,
            "scene" => Self::Scene,
            "texture" => Self::Texture,
            "hit" => Self::HitObject,
            "query" => Self::RayQuery,
            "threadrecords" => Self::Records { per_thread: true },
            "grouprecords" => Self::Records { per_thread: false },
            "memory" => Self::Memory,
            _ => Self::parse_numeric(text),
        }
    }

    fn parse_numeric(text: &str) -> Self {
        let size = |text: &str| match ["r", "c", "k"].iter().position(|&it| it == text) {
            Some(index) => Size::Variable(index),
            None => Size::Fixed(text.parse().expect("a size")),
        };
        let (name, suffix) = text.split_at(text.find(['*', '<']).unwrap_or(text.len()));
        let (component, shape) = match Class::from_letter(name) {
            Some(class) => (Component::OneOf(class), Shape::Scalar),
            None => {
                let (scalar, shape) = numeric_type(name).expect("a numeric type");
                (Component::Exactly(scalar), shape)
            }
        };
        let form = match (suffix.trim_matches(['<', '>']), shape) {
            ("", Shape::Scalar) => Form::Scalar,
            ("", Shape::Vector(length)) => Form::Vector(Size::Fixed(length)),
            ("", Shape::Matrix(r, c)) => Form::Matrix(Size::Fixed(r.into()), Size::Fixed(c.into())),
            ("*", _) => Form::Any,
            (sizes, _) => match sizes.split_once(',') {
                Some((rows, columns)) => Form::Matrix(size(rows), size(columns)),
                None => Form::Vector(size(sizes)),
            },
        };
        Self::Numeric(component, form)
    }
}
