//! The target-neutral functions that stand for shader operations in the IR.
//!
//! A handle is two arguments: the resource's global, and an index into it.

use std::fmt::Write;

use hlslc_frontend::program::{Evaluation, Orientation, SampleLevel};

use crate::llvm::{Type, TypeKind};
use crate::view::{
    AtomicOp, BinaryOp, Conversion, GeometricOp, MathOp, Op, ResourceOp, StageOp, SystemOp,
    TextureOp,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Op(Op),
    /// An integer division whose divisor may be zero, which LLVM's own would make undefined.
    Divide(BinaryOp),
    /// Handle, then the element if it is a structured buffer. Gives a pointer.
    BufferPointer,
    /// A node object and an index. Gives a pointer.
    RecordPointer(crate::view::RecordId),
    /// Pointer.
    LoadMatrix(StoredMatrix),
    /// Pointer, value.
    StoreMatrix(StoredMatrix),
    /// The address that [`Addressing`] says.
    Load(Addressing),
    /// Address, value.
    Store(Addressing),
    /// Address.
    Status(Addressing),
    /// A pointer to this type, which inline SPIR-V will use.
    Address(crate::view::Type),
    /// Address, value, then the comparand if there is one.
    Atomic(AtomicOp, Addressing),
    Texture(TextureCallee),
    /// Handle, then its operands.
    Resource(ResourceOp),
    /// A value that is made of inputs, then what [`Op::Evaluate`] takes.
    Evaluate(Evaluation),
    /// Gives its argument.
    NonUniform,
    /// Says that its argument is `precise`.
    Precise,
    /// Keeps a block from being speculated.
    Pin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StoredMatrix(pub Orientation, pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    Pointer,
    /// Handle, byte offset.
    Raw,
    /// 64-bit address, alignment, byte offset.
    Device,
    /// Handle, coordinate.
    Texel,
    /// Handle, coordinate, sample.
    Sample,
}

/// Which arguments follow the texture's handle, in the order of these fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureCallee {
    pub op: TextureOp,
    pub is_writable: bool,
    pub sampled: bool,
    pub sampler: bool,
    pub coordinate: bool,
    pub compare: bool,
    /// For a fetch from a multisampled texture, the explicit level is the sample.
    pub level: SampleLevel,
    pub offsets: u8,
    pub clamp: bool,
}

/// What the optimiser may assume of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It may be merged, dropped, or run where the source would not run it.
    Arithmetic,
    /// It may be merged or dropped.
    Pure,
    /// As pure, but it reads other lanes' operands.
    Derivative,
    /// It depends on which lanes are active.
    Wave,
    ReadsMemory,
    /// It changes what no load can see.
    Output,
    WritesMemory,
    Barrier,
}

impl Effect {
    /// The value of LLVM's `memory` attribute, which has two bits for each kind of memory.
    pub fn memory(self) -> Option<u64> {
        match self {
            Effect::Arithmetic | Effect::Pure | Effect::Derivative => Some(0),
            Effect::Wave => Some(0b01_00),
            Effect::Output => Some(0b11_00),
            Effect::ReadsMemory => Some(0b01_01_01_01_01_01),
            Effect::WritesMemory | Effect::Barrier => None,
        }
    }

    /// Whether a call may go if nothing reads its result.
    pub fn is_removable(self) -> bool {
        !matches!(self, Effect::Output | Effect::WritesMemory | Effect::Barrier)
    }

    pub fn is_convergent(self) -> bool {
        matches!(self, Effect::Derivative | Effect::Wave | Effect::Barrier)
    }
}

impl Callee {
    pub fn effect(self) -> Effect {
        match self {
            Callee::Op(op) => op_effect(op),
            Callee::Divide(_) | Callee::NonUniform => Effect::Arithmetic,
            Callee::BufferPointer | Callee::RecordPointer(_) | Callee::Evaluate(_) => Effect::Pure,
            Callee::Texture(texture) => match (texture.op, texture.level) {
                (TextureOp::WriteFeedback, _) => Effect::Barrier,
                (TextureOp::LevelOfDetail { .. }, _)
                | (TextureOp::Sample, SampleLevel::Implicit | SampleLevel::Bias) => {
                    Effect::Derivative
                }
                _ if texture.is_writable => Effect::ReadsMemory,
                _ => Effect::Pure,
            },
            Callee::LoadMatrix(_) | Callee::Load(_) | Callee::Status(_) => Effect::ReadsMemory,
            Callee::StoreMatrix(_) | Callee::Store(_) | Callee::Atomic(..) => Effect::WritesMemory,
            Callee::Resource(ResourceOp::Barrier(_)) | Callee::Address(_) => Effect::Barrier,
            Callee::Resource(ResourceOp::TraceRay(_)) => Effect::WritesMemory,
            Callee::Resource(op) if op.has_effect() => Effect::Output,
            Callee::Resource(_) => Effect::Pure,
            Callee::Precise | Callee::Pin => Effect::Output,
        }
    }

    /// LLVM's intrinsic of the same meaning. Using it lets LLVM fold constants.
    pub fn llvm_intrinsic(self) -> Option<&'static str> {
        Some(match self {
            Callee::Pin => "llvm.sideeffect",
            Callee::Op(Op::Convert(Conversion::FloatToSigned)) => "llvm.fptosi.sat",
            Callee::Op(Op::Convert(Conversion::FloatToUnsigned)) => "llvm.fptoui.sat",
            Callee::Op(Op::Geometric(GeometricOp::Pow)) => "llvm.pow",
            Callee::Op(Op::Geometric(GeometricOp::Exp)) => "llvm.exp",
            Callee::Op(Op::Geometric(GeometricOp::Log)) => "llvm.log",
            Callee::Op(Op::Math(op)) => match op {
                MathOp::FAbs => "llvm.fabs",
                MathOp::FMin => "llvm.minnum",
                MathOp::FMax => "llvm.maxnum",
                MathOp::SMin => "llvm.smin",
                MathOp::SMax => "llvm.smax",
                MathOp::UMin => "llvm.umin",
                MathOp::UMax => "llvm.umax",
                MathOp::Floor => "llvm.floor",
                MathOp::Ceil => "llvm.ceil",
                MathOp::Trunc => "llvm.trunc",
                MathOp::RoundEven => "llvm.roundeven",
                MathOp::Sqrt => "llvm.sqrt",
                MathOp::Exp2 => "llvm.exp2",
                MathOp::Log2 => "llvm.log2",
                MathOp::Sin => "llvm.sin",
                MathOp::Cos => "llvm.cos",
                MathOp::Tan => "llvm.tan",
                MathOp::Asin => "llvm.asin",
                MathOp::Acos => "llvm.acos",
                MathOp::Atan => "llvm.atan",
                MathOp::Sinh => "llvm.sinh",
                MathOp::Cosh => "llvm.cosh",
                MathOp::Tanh => "llvm.tanh",
                MathOp::FMad => "llvm.fmuladd",
                MathOp::Fma => "llvm.fma",
                MathOp::ReverseBits => "llvm.bitreverse",
                _ => return None,
            },
            _ => return None,
        })
    }

    /// A name for people who read the IR, such as `hlsl.wave.read.lane.first.v4f32`. The compiler
    /// never parses it.
    pub fn name(self, overload: Type) -> String {
        let description = match self {
            Callee::Op(Op::Math(op)) => format!("{op:?}"),
            Callee::Op(Op::Geometric(op)) => format!("{op:?}"),
            Callee::Op(Op::System(op)) => format!("{op:?}"),
            Callee::Op(Op::LoadInput { element, row }) => format!("LoadInput {element:?} {row}"),
            Callee::Op(Op::StoreOutput { element, row }) => {
                format!("StoreOutput {element:?} {row}")
            }
            Callee::Op(Op::Stage(op)) => format!("{op:?}"),
            Callee::Op(op) => format!("{op:?}"),
            Callee::Divide(op) => format!("{op:?}"),
            Callee::Texture(texture) => format!("Texture {:?} {:?}", texture.op, texture.level),
            other => format!("{other:?}"),
        };
        let mut name = String::from("hlsl");
        let mut previous = ' ';
        for letter in description.chars() {
            if letter.is_ascii_alphanumeric() {
                if !previous.is_ascii_alphanumeric()
                    || letter.is_uppercase() && !previous.is_uppercase()
                {
                    name.push('.');
                }
                name.push(letter.to_ascii_lowercase());
            }
            previous = letter;
        }
        if overload.scalar().is_some() {
            name.push('.');
            mangle(overload, &mut name);
        }
        name
    }
}

fn op_effect(op: Op) -> Effect {
    match op {
        Op::Derivative(_) | Op::Geometric(GeometricOp::Fwidth) => Effect::Derivative,
        Op::Wave(_) | Op::System(SystemOp::IsHelperLane) | Op::StayInLoop | Op::InlineInput(_) => {
            Effect::Wave
        }
        Op::Barrier(_) | Op::BarrierWithFlags { .. } | Op::Inline(_) => Effect::Barrier,
        Op::Stage(op) if op.has_effect() => Effect::Barrier,
        // A hit changes as the query proceeds, or as one is reported.
        Op::Stage(StageOp::RayQuery { .. } | StageOp::Ray { .. } | StageOp::HitObject { .. }) => {
            Effect::ReadsMemory
        }
        Op::Stage(StageOp::Node(_)) => Effect::Pure,
        Op::ReadClock | Op::Stage(_) => Effect::Output,
        _ if op.has_effect() => Effect::Output,
        Op::Evaluate { .. } | Op::IsFullyMapped => Effect::Pure,
        _ => Effect::Arithmetic,
    }
}

fn mangle(ty: Type, name: &mut String) {
    let _ = match ty.kind() {
        TypeKind::Scalar(s) => write!(name, "{}{}", if s.is_float() { 'f' } else { 'i' }, s.bits()),
        TypeKind::Vector(_, count) => write!(name, "v{count}"),
        _ => write!(name, "a{}", ty.len()),
    };
    if !matches!(ty.kind(), TypeKind::Scalar(_)) {
        mangle(ty.part(0), name);
    }
}
