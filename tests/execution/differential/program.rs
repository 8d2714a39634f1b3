//! A random program, as a tree in which every edit keeps the behaviour defined.
//!
//! A float is always a small whole number, so no rounding or reassociation can change one. Every
//! index is wrapped, every divisor is positive, and every loop has a counter of its own.

/// The threads of the one group. They fit in any device's wave.
pub const LANES: usize = 4;

/// The most that a float in a variable or buffer can be, either side of zero.
pub const FLOAT_LIMIT: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Int64,
    Uint64,
    Float,
}

impl Scalar {
    pub fn bytes(self) -> usize {
        if matches!(self, Scalar::Int64 | Scalar::Uint64) { 8 } else { 4 }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Int | Scalar::Int64 | Scalar::Float)
    }

    /// A number brought into this type's range.
    pub fn wrap(self, number: i128) -> i128 {
        match self {
            Scalar::Bool => (number != 0).into(),
            Scalar::Int => (number as i32).into(),
            Scalar::Uint => (number as u32).into(),
            Scalar::Int64 => (number as i64).into(),
            Scalar::Uint64 => (number as u64).into(),
            Scalar::Float => number,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    Matrix(usize, usize),
}

impl Shape {
    pub fn count(self) -> usize {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(length) => length,
            Shape::Matrix(rows, columns) => rows * columns,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Numeric(Scalar, Shape),
    Array(Box<Type>, usize),
    /// Its number, and its fields. With each is whether its matrices are stored by row.
    Struct(usize, Vec<(Type, bool)>),
}

impl Type {
    /// The type of each component, in the order of an initialiser list.
    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Type::Numeric(scalar, shape) => vec![*scalar; shape.count()],
            Type::Array(element, length) => element.scalars().repeat(*length),
            Type::Struct(_, fields) => fields.iter().flat_map(|(ty, _)| ty.scalars()).collect(),
        }
    }

    pub fn numeric(&self) -> (Scalar, Shape) {
        match *self {
            Type::Numeric(scalar, shape) => (scalar, shape),
            _ => unreachable!("only numbers are operands"),
        }
    }
}

/// The components of a value of any type.
pub type Value = Vec<i128>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// The thread's number.
    Thread,
    Constant,
    ConstantBuffer,
    /// The thread's own element of a read-only structured buffer.
    Input,
    /// The same in a writable one.
    Output,
    Static,
    /// Of the function with this number, as are the next two.
    Local(usize),
    Counter(usize),
    Parameter(usize, Direction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub home: Home,
    /// For each lane. They differ only for the thread's number and its elements.
    pub initial: [Value; LANES],
}

#[derive(Clone, Debug)]
pub struct Place {
    pub variable: usize,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum Step {
    Field(usize),
    /// Of an array, vector or matrix with so many parts. The index is a `uint`.
    Index(Expr, usize),
    /// Distinct components of a vector or matrix.
    Swizzle(Vec<usize>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Value),
    Read(Box<Place>),
    /// An operator or a function, by its name in HLSL or in [`super::operations`].
    Apply(&'static str, Vec<Expr>),
}

#[derive(Clone, Debug)]
pub enum Stmt {
    /// With the operator of a compound assignment, or none.
    Assign(Place, &'static str, Expr),
    /// Mixes a `uint` into the thread's result.
    Observe(Expr),
    /// Observes a wave operation on an operand.
    Wave(&'static str, Expr),
    /// With an attribute, or none.
    If(&'static str, Expr, Vec<Stmt>, Vec<Stmt>),
    Loop(Loop),
    /// On a `uint` modulo one more than the number of cases. The case at this position is the
    /// default. Each falls through unless it jumps.
    Switch(Expr, usize, Vec<Vec<Stmt>>),
    /// A callee, its arguments, and where its result goes.
    Call(usize, Vec<Expr>, Place),
    Break,
    Continue,
    Return(Expr),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub form: LoopForm,
    pub counter: usize,
    /// A `uint`, taken modulo four before each iteration.
    pub bound: Expr,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoopForm {
    /// With an attribute, or none.
    For(&'static str),
    While,
    DoWhile,
    /// `while (true)` with a `break`.
    Endless,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Each a variable.
    pub parameters: Vec<usize>,
    pub body: Vec<Stmt>,
    /// What it returns if it reaches its end.
    pub result: Expr,
}

/// A function calls only earlier ones, and `main` calls the last.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub structs: Vec<Type>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
}

impl Program {
    pub fn variable_in(&self, home: Home) -> (usize, &Variable) {
        self.variables.iter().enumerate().find(|(_, it)| it.home == home).expect("there is one")
    }
}
