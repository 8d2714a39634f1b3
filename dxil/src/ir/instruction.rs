//! Instructions, all of one shape: an opcode, a type and a list of operands.

use std::hash::{Hash, Hasher};

use hlslc_codegen::view::{PieceId, SiteId};
use hlslc_frontend::layout::ResourceId;
use smallvec::SmallVec;

use super::{DxOp, Effect, TypeId, Value};

pub type Operands = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub ty: TypeId,
    pub operands: Operands,
    /// A floating-point operation that may not be rearranged: it lacks `fast`.
    pub precise: bool,
    /// A read of memory that nothing writes while the shader runs.
    pub invariant: bool,
    /// Where it comes from, which does not make it a different instruction.
    pub site: Option<SiteId>,
}

impl PartialEq for Instruction {
    fn eq(&self, other: &Self) -> bool {
        self.meaning() == other.meaning()
    }
}

impl Hash for Instruction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.meaning().hash(state);
    }
}

impl Instruction {
    pub fn new(opcode: Opcode, ty: TypeId, operands: &[Value]) -> Self {
        Self { opcode, ty, operands: operands.into(), precise: false, invariant: false, site: None }
    }

    fn meaning(&self) -> (Opcode, TypeId, &[Value], bool, bool) {
        (self.opcode, self.ty, &self.operands, self.precise, self.invariant)
    }

    pub fn is_description(&self) -> bool {
        matches!(self.opcode, Opcode::Describe { .. })
    }

    pub fn dx_op(&self) -> Option<DxOp> {
        match self.opcode {
            Opcode::Dx { op, .. } => Some(op),
            _ => None,
        }
    }

    /// Whether it must run even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        use Opcode::*;
        match self.opcode {
            Dx { op, .. } => matches!(op.effect(), Effect::Writes | Effect::Barrier | Effect::Ends),
            Store | Atomic(_) | CompareExchange | Call => true,
            Branch | Switch | Return | Unreachable => true,
            _ => false,
        }
    }

    /// Whether its operands alone decide its result.
    pub fn is_repeatable(&self) -> bool {
        match self.opcode {
            _ if self.invariant => true,
            Opcode::Dx { op, .. } => op.effect() == Effect::Pure,
            Opcode::Alloca | Opcode::Load | Opcode::Describe { .. } => false,
            _ => !self.has_effect(),
        }
    }

    /// Whether it is written with the `fast` flag.
    pub fn is_fast(&self) -> bool {
        !self.precise
            && match self.opcode {
                Opcode::Binary(_) => self.ty.is_float(),
                Opcode::Compare(predicate) => predicate.is_float(),
                _ => false,
            }
    }
}

/// Each variant's comment lists its operands, where LLVM's syntax does not make them plain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Binary(BinaryOp),
    Compare(Predicate),
    Cast(CastOp),
    Select,
    /// Pairs of a value and the block that it comes from.
    Phi,
    ExtractValue(u32),
    Alloca,
    Load,
    /// The pointer, then the value.
    Store,
    ElementPointer,
    Atomic(AtomicOp),
    CompareExchange,
    /// A `dx.op` call before its function is declared: the arguments after the opcode.
    Dx {
        op: DxOp,
        overload: TypeId,
    },
    /// A descriptor, before registers are assigned: its index, if it is in an array or a heap.
    Handle {
        resource: ResourceId,
        non_uniform: bool,
    },
    /// For a debugger: what a piece of a variable or one component of it holds, or the array that
    /// starts there. With no operand, it is lost.
    Describe {
        piece: PieceId,
        component: Option<u16>,
    },
    /// The callee, then the arguments.
    Call,
    /// The target; or a condition and two targets.
    Branch,
    /// The selector and the default block, then pairs of a constant and a block.
    Switch,
    Return,
    /// Only after an operation that does not return.
    Unreachable,
}

/// Defines an enum whose variants have a code in bitcode and a name in text.
macro_rules! coded {
    ($name:ident { $($variant:ident = $code:literal $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn code(self) -> u64 {
                match self { $(Self::$variant => $code),* }
            }

            /// An operation on integers, and then one on floats, may share a code.
            pub fn with_code(code: u64) -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter().filter(move |op| op.code() == code)
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }
    };
}

coded!(BinaryOp {
    Add = 0 "add", Sub = 1 "sub", Mul = 2 "mul",
    UDiv = 3 "udiv", SDiv = 4 "sdiv", URem = 5 "urem", SRem = 6 "srem",
    Shl = 7 "shl", LShr = 8 "lshr", AShr = 9 "ashr",
    And = 10 "and", Or = 11 "or", Xor = 12 "xor",
    FAdd = 0 "fadd", FSub = 1 "fsub", FMul = 2 "fmul", FDiv = 4 "fdiv", FRem = 6 "frem",
});

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }
}

coded!(CastOp {
    Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext",
    FPToUI = 3 "fptoui", FPToSI = 4 "fptosi", UIToFP = 5 "uitofp", SIToFP = 6 "sitofp",
    FPTrunc = 7 "fptrunc", FPExt = 8 "fpext", PtrToInt = 9 "ptrtoint", IntToPtr = 10 "inttoptr",
    Bitcast = 11 "bitcast", AddrSpaceCast = 12 "addrspacecast",
});

coded!(AtomicOp {
    Exchange = 0 "xchg", Add = 1 "add", Sub = 2 "sub",
    And = 3 "and", Nand = 4 "nand", Or = 5 "or", Xor = 6 "xor",
    SMax = 7 "max", SMin = 8 "min", UMax = 9 "umax", UMin = 10 "umin",
});

/// A comparison, as the set of outcomes for which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub domain: Domain,
    pub outcomes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    Float,
    Unsigned,
    Signed,
}

impl Predicate {
    pub const EQUAL: u8 = 1;
    pub const GREATER: u8 = 2;
    pub const LESS: u8 = 4;
    pub const UNORDERED: u8 = 8;

    pub const EQ: Self = Self::new(Domain::Unsigned, Self::EQUAL);
    pub const NE: Self = Self::new(Domain::Unsigned, Self::LESS | Self::GREATER);

    pub const fn new(domain: Domain, outcomes: u8) -> Self {
        Self { domain, outcomes }
    }

    pub fn is_float(self) -> bool {
        self.domain == Domain::Float
    }

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        Self::new(self.domain, self.outcomes ^ if self.is_float() { 15 } else { 7 })
    }

    /// The predicate that means the same with the operands exchanged.
    pub fn swapped(self) -> Self {
        let kept = self.outcomes & (Self::EQUAL | Self::UNORDERED);
        let exchanged = (self.outcomes & Self::GREATER) << 1 | (self.outcomes & Self::LESS) >> 1;
        Self::new(self.domain, kept | exchanged)
    }

    pub fn from_code(code: u64) -> Option<Self> {
        let domains = [(Domain::Float, 0..16), (Domain::Unsigned, 1..7), (Domain::Signed, 2..6)];
        let mut all = domains
            .into_iter()
            .flat_map(|(domain, outcomes)| outcomes.map(move |it| Self::new(domain, it)));
        all.find(|predicate| predicate.code() == code)
    }

    /// LLVM's number for it.
    pub fn code(self) -> u64 {
        u64::from(match (self.domain, self.outcomes) {
            (Domain::Float, outcomes) => outcomes,
            (_, Self::EQUAL) => 32,
            (_, 6) => 33,
            (Domain::Unsigned, outcomes) => 32 + outcomes,
            (Domain::Signed, outcomes) => 36 + outcomes,
        })
    }

    pub fn name(self) -> &'static str {
        const FLOAT: [&str; 16] = [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
            "ult", "ule", "une", "true",
        ];
        const INT: [&str; 10] =
            ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
        let code = self.code() as usize;
        if self.is_float() { FLOAT[code] } else { INT[code - 32] }
    }
}
