//! A seed to a program.

use fastrand::Rng;

use super::operations::{COMPARISONS, DIVISIONS, INTEGER_OPERATORS, WAVE_OPERATIONS};
use super::program::*;

const UINT: Type = Type::Numeric(Scalar::Uint, Shape::Scalar);
const BOOL: Type = Type::Numeric(Scalar::Bool, Shape::Scalar);

pub fn generate(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let (has_waves, is_wide) = (random.u8(..4) == 0, random.u8(..4) == 0);
    let program = Program::default();
    let mut it = Generator { random, program, has_waves, is_wide, waves_in: Vec::new(), budget: 0 };
    for number in 0..3 {
        let fields = (0..it.random.usize(1..5)).map(|_| (it.any_type(1), it.random.bool()));
        // SPIR-V lets no member follow in the last row of a row-major matrix of floats.
        let fields =
            fields.map(|(ty, by_row)| (ty.clone(), by_row && !has_short_float_rows(&ty))).collect();
        it.program.structs.push(Type::Struct(number, fields));
    }
    it.declare(UINT, Home::Thread);
    for home in [Home::ConstantBuffer, Home::Input, Home::Output] {
        let ty = it.pick(&it.program.structs.clone());
        it.declare(ty, home);
    }
    for home in [Home::Constant, Home::Static, Home::Static] {
        let ty = it.any_type(2);
        it.declare(ty, home);
    }
    let callees = it.random.usize(..4);
    (0..=callees).for_each(|number| it.function(number == callees));
    it.program
}

struct Generator {
    random: Rng,
    program: Program,
    has_waves: bool,
    /// Whether there are 64-bit integers.
    is_wide: bool,
    /// For each function so far, whether it reaches a wave operation.
    waves_in: Vec<bool>,
    /// How many more statements this function may have.
    budget: i32,
}

/// What encloses a statement.
#[derive(Clone, Copy)]
struct Context<'a> {
    result: &'a Type,
    loops: u8,
    /// Where lanes meet again in a `switch` is not defined, so it holds no wave operation.
    in_switch: bool,
    depth: u8,
}

fn apply(name: &'static str, ty: &Type, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr { ty: ty.clone(), kind: ExprKind::Apply(name, operands.into()) }
}

fn has_short_float_rows(ty: &Type) -> bool {
    match ty {
        Type::Array(element, _) => has_short_float_rows(element),
        _ => matches!(ty, Type::Numeric(Scalar::Float, Shape::Matrix(_, ..4))),
    }
}

fn read(place: Place, ty: Type) -> Expr {
    Expr { ty, kind: ExprKind::Read(place.into()) }
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn integer(&mut self) -> Scalar {
        use Scalar::*;
        self.pick(&[Int, Uint, Int64, Uint64][..if self.is_wide { 4 } else { 2 }])
    }

    fn number(&mut self) -> Scalar {
        if self.random.u8(..3) == 0 { Scalar::Float } else { self.integer() }
    }

    fn any_type(&mut self, depth: u8) -> Type {
        let small = |ty: &&Type| ty.scalars().len() <= 16;
        let structs: Vec<_> = self.program.structs.iter().filter(small).cloned().collect();
        let shape = match self.random.u8(..if depth == 0 { 7 } else { 11 }) {
            0..3 => Shape::Scalar,
            3..=5 => Shape::Vector(self.random.usize(2..=4)),
            7 | 8 if !structs.is_empty() => return self.pick(&structs),
            9 | 10 => return Type::Array(self.any_type(depth - 1).into(), self.random.usize(1..4)),
            _ => Shape::Matrix(self.random.usize(2..4), self.random.usize(2..=4)),
        };
        Type::Numeric(if self.random.u8(..8) == 0 { Scalar::Bool } else { self.number() }, shape)
    }

    fn value(&mut self, ty: &Type) -> Value {
        let mut component = |scalar: Scalar| {
            scalar.wrap(match (scalar, self.random.u8(..8)) {
                (Scalar::Bool, _) => self.random.i128(0..2),
                (Scalar::Float, _) => self.random.i64(-FLOAT_LIMIT..=FLOAT_LIMIT).into(),
                (_, 0) => (1 << self.pick(&[4, 8, 16, 31, 32, 63])) - self.random.i128(0..2),
                (_, 1 | 2) => self.random.i128(..),
                _ => self.random.i128(-2..8),
            })
        };
        ty.scalars().into_iter().map(&mut component).collect()
    }

    fn declare(&mut self, ty: Type, home: Home) -> usize {
        let shared = self.value(&ty);
        let initial = std::array::from_fn(|lane| match home {
            Home::Thread => vec![lane as i128],
            Home::Input | Home::Output => self.value(&ty),
            _ => shared.clone(),
        });
        self.program.variables.push(Variable { ty, home, initial });
        self.program.variables.len() - 1
    }

    fn function(&mut self, is_last: bool) {
        let number = self.program.functions.len();
        let mut parameters = Vec::new();
        for _ in 0..if is_last { 0 } else { self.random.usize(..4) } {
            let direction =
                self.pick(&[Direction::In, Direction::Out, Direction::InOut, Direction::InOut]);
            // The types that are there already are the ones that can alias.
            let ty = if self.random.bool() { self.any_type(1) } else { self.place(true, 0).1 };
            parameters.push(self.declare(ty, Home::Parameter(number, direction)));
        }
        for _ in 0..self.random.usize(1..5) {
            let ty = self.any_type(2);
            self.declare(ty, Home::Local(number));
        }
        let result = &if is_last { UINT } else { self.any_type(0) };
        self.waves_in.push(false);
        self.budget = if is_last { 22 } else { 7 };
        let context = Context { result, loops: 0, in_switch: false, depth: 0 };
        let mut body = Vec::new();
        while self.budget > 0 {
            body.push(self.statement(context));
        }
        body.extend((0..if is_last { 4 } else { 1 }).map(|_| self.observation()));
        let result = self.stored(result);
        self.program.functions.push(Function { parameters, body, result });
    }

    fn block(&mut self, context: Context) -> Vec<Stmt> {
        let context = Context { depth: context.depth + 1, ..context };
        let mut block: Vec<_> =
            (0..self.random.usize(1..4)).map(|_| self.statement(context)).collect();
        block.truncate(if self.budget < -4 { 1 } else { 4 });
        block
    }

    fn jump(&mut self, context: Context) -> Stmt {
        match self.random.u8(..5) {
            0 | 1 if context.loops > 0 || context.in_switch => Stmt::Break,
            2 | 3 if context.loops > 0 => Stmt::Continue,
            _ => Stmt::Return(self.stored(context.result)),
        }
    }

    fn statement(&mut self, context: Context) -> Stmt {
        self.budget -= 1;
        let number = self.program.functions.len();
        let may_nest = self.budget > 0 && context.depth < 4;
        match self.random.u8(..20) {
            0..3 if may_nest => {
                let (hint, condition) =
                    (self.pick(&["", "", "[branch]", "[flatten]"]), self.condition());
                let mut arms = [self.block(context), vec![]];
                if self.random.bool() {
                    arms[1] = self.block(context);
                }
                if self.random.u8(..3) == 0 {
                    arms[self.random.usize(..2)].push(self.jump(context));
                }
                let [then, otherwise] = arms;
                Stmt::If(if self.has_waves { "" } else { hint }, condition, then, otherwise)
            }
            3..6 if may_nest && context.loops < 3 => self.repetition(context),
            6 if may_nest => {
                let (selector, context) =
                    (self.divergent(), Context { in_switch: true, ..context });
                let mut cases: Vec<_> =
                    (0..self.random.usize(1..5)).map(|_| self.block(context)).collect();
                cases.iter_mut().for_each(|case| match self.random.u8(..6) {
                    0..3 => case.push(Stmt::Break),
                    3 => case.push(self.jump(context)),
                    _ => {}
                });
                Stmt::Switch(selector, self.random.usize(..=cases.len()), cases)
            }
            7 | 8 if context.depth > 0 => {
                Stmt::If("", self.condition(), vec![self.jump(context)], vec![])
            }
            9..12 if number > 0 && context.loops < 2 => {
                let callee = self.random.usize(..number);
                if context.in_switch && self.waves_in[callee] {
                    return self.observation();
                }
                self.waves_in[number] |= self.waves_in[callee];
                self.call(callee)
            }
            12..15 if self.has_waves && !context.in_switch => {
                self.waves_in[number] = true;
                Stmt::Wave(self.pick(&WAVE_OPERATIONS), self.divergent())
            }
            12 | 15 => self.observation(),
            _ => {
                let (place, ty) = self.place(true, 1);
                let is_integer =
                    matches!(ty, Type::Numeric(it, _) if it != Scalar::Float && it != Scalar::Bool);
                let operator = if is_integer && self.random.bool() {
                    self.pick(&INTEGER_OPERATORS)
                } else {
                    ""
                };
                Stmt::Assign(place, operator, self.stored(&ty))
            }
        }
    }

    fn repetition(&mut self, context: Context) -> Stmt {
        use LoopForm::*;
        let form = self.pick(&[For(""), For("[loop]"), For("[unroll]"), While, DoWhile, Endless]);
        let bound = match form == For("[unroll]") || self.random.u8(..3) == 0 {
            true => Expr { ty: UINT, kind: ExprKind::Constant(vec![self.random.i128(1..4)]) },
            false => self.divergent(),
        };
        let counter = self.declare(UINT, Home::Counter(self.program.functions.len()));
        let body = self.block(Context { loops: context.loops + 1, ..context });
        Stmt::Loop(Loop { form, counter, bound, body })
    }

    fn call(&mut self, callee: usize) -> Stmt {
        self.budget -= 2;
        let Function { parameters, result, .. } = self.program.functions[callee].clone();
        let argument = |parameter: usize| {
            let Variable { ty, home, .. } = self.program.variables[parameter].clone();
            match home {
                Home::Parameter(_, Direction::In) => self.stored(&ty),
                _ => read(self.place_of(&ty, true, 1), ty),
            }
        };
        let arguments = parameters.into_iter().map(argument).collect();
        Stmt::Call(callee, arguments, self.place_of(&result.ty, true, 0))
    }

    fn observation(&mut self) -> Stmt {
        Stmt::Observe(self.leaf(&UINT, 1))
    }

    /// A `uint` that is likely to differ between lanes.
    fn divergent(&mut self) -> Expr {
        let thread = read(Place { variable: 0, steps: vec![] }, UINT);
        let (operator, other) = (self.pick(&["+", "^", "*", "-"]), self.expression(&UINT, 1));
        if self.random.u8(..4) == 0 { other } else { apply(operator, &UINT, [thread, other]) }
    }

    fn condition(&mut self) -> Expr {
        let mask = Expr { ty: UINT, kind: ExprKind::Constant(vec![self.random.i128(1..4)]) };
        match self.random.bool() {
            true => apply("cast", &BOOL, [apply("&", &UINT, [self.divergent(), mask])]),
            false => self.expression(&BOOL, 2),
        }
    }

    /// A place of any type. At `depth` zero its indices are constant.
    fn place(&mut self, is_written: bool, depth: u8) -> (Place, Type) {
        let current = self.program.functions.len();
        let is_usable = |variable: &Variable| match variable.home {
            Home::Local(owner) | Home::Parameter(owner, _) => owner == current,
            Home::Counter(owner) => owner == current && !is_written,
            Home::Static | Home::Output => true,
            _ => !is_written,
        };
        let variables = self.program.variables.iter().enumerate();
        let usable: Vec<_> = variables.filter(|(_, it)| is_usable(it)).map(|(at, _)| at).collect();
        let mut place = Place { variable: self.pick(&usable), steps: Vec::new() };
        let mut ty = self.program.variables[place.variable].ty.clone();
        while self.random.u8(..5) > u8::from(matches!(ty, Type::Numeric(..))) {
            let (count, part) = match ty.clone() {
                Type::Numeric(_, Shape::Scalar) => break,
                Type::Struct(_, fields) => {
                    let index = self.random.usize(..fields.len());
                    place.steps.push(Step::Field(index));
                    ty = fields[index].0.clone();
                    continue;
                }
                Type::Numeric(scalar, shape) if self.random.bool() => {
                    let mut picks: Vec<_> = (0..shape.count()).collect();
                    self.random.shuffle(&mut picks);
                    picks.truncate(self.random.usize(1..=4));
                    let shape =
                        if picks.len() == 1 { Shape::Scalar } else { Shape::Vector(picks.len()) };
                    place.steps.push(Step::Swizzle(picks));
                    return (place, Type::Numeric(scalar, shape));
                }
                Type::Numeric(scalar, Shape::Vector(length)) => {
                    (length, Type::Numeric(scalar, Shape::Scalar))
                }
                Type::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                    (rows, Type::Numeric(scalar, Shape::Vector(columns)))
                }
                Type::Array(element, length) => (length, *element),
            };
            let index = match depth > 0 && self.random.bool() {
                true => self.leaf(&UINT, depth - 1),
                false => Expr { ty: UINT, kind: ExprKind::Constant(vec![self.random.i128(0..4)]) },
            };
            place.steps.push(Step::Index(index, count));
            ty = part;
        }
        (place, ty)
    }

    /// A new local, if a few tries find no place of this type.
    fn place_of(&mut self, wanted: &Type, is_written: bool, depth: u8) -> Place {
        let found = (0..40).map(|_| self.place(is_written, depth)).find(|(_, ty)| ty == wanted);
        found.map(|(place, _)| place).unwrap_or_else(|| {
            let home = Home::Local(self.program.functions.len());
            Place { variable: self.declare(wanted.clone(), home), steps: Vec::new() }
        })
    }

    /// What may go in a variable.
    fn stored(&mut self, ty: &Type) -> Expr {
        match ty {
            Type::Numeric(Scalar::Float, _) => apply("limit", ty, [self.expression(ty, 2)]),
            Type::Numeric(..) => self.expression(ty, 2),
            _ => read(self.place_of(ty, false, 1), ty.clone()),
        }
    }

    /// Some place, converted to a numeric type.
    fn leaf(&mut self, ty: &Type, depth: u8) -> Expr {
        let (scalar, shape) = ty.numeric();
        let fits = |other: &Type| matches!(*other, Type::Numeric(_, it) if it == shape);
        match (0..12).map(|_| self.place(false, depth)).find(|(_, other)| fits(other)) {
            Some((place, other)) => convert(read(place, other), scalar),
            None if shape == Shape::Scalar => {
                Expr { ty: ty.clone(), kind: ExprKind::Constant(self.value(ty)) }
            }
            None => {
                let component = Type::Numeric(scalar, Shape::Scalar);
                let part = |at| match at < 2 {
                    true => self.leaf(&component, 0),
                    false => Expr {
                        ty: component.clone(),
                        kind: ExprKind::Constant(self.value(&component)),
                    },
                };
                apply("construct", ty, (0..shape.count()).map(part).collect::<Vec<_>>())
            }
        }
    }

    /// At a depth of two a float stays far below 2^24, however it is computed.
    fn expression(&mut self, ty: &Type, depth: u8) -> Expr {
        use Scalar::*;
        let (scalar, shape) = ty.numeric();
        let choice = self.random.u8(..20);
        if depth == 0 || choice < 3 {
            let constant = Expr { ty: ty.clone(), kind: ExprKind::Constant(self.value(ty)) };
            return if self.random.u8(..4) == 0 { constant } else { self.leaf(ty, 1) };
        }
        let (other, length) = (self.number(), self.random.usize(2..=4));
        let of = |scalar| Type::Numeric(scalar, shape);
        let shaped = |shape| Type::Numeric(scalar, shape);
        let (same, is_scalar) = (ty.clone(), shape == Shape::Scalar);
        let twice = |ty: Type| vec![ty.clone(), ty];
        let (name, operands) = match (choice, scalar, shape) {
            (3, ..) => return convert(self.expression(&of(other), depth - 1), scalar),
            (4, ..) => ("?", vec![BOOL, same.clone(), same]),
            (5, _, Shape::Scalar | Shape::Vector(_)) => {
                ("select", vec![of(Bool), same.clone(), same])
            }
            (6, _, Shape::Matrix(rows, columns)) => {
                ("transpose", vec![shaped(Shape::Matrix(columns, rows))])
            }
            (6, _, Shape::Vector(_)) => ("cast", vec![shaped(Shape::Scalar)]),
            (7 | 8, Bool, Shape::Scalar) => {
                (self.pick(&["any", "all"]), vec![Type::Numeric(Bool, Shape::Vector(length))])
            }
            (9..13, Bool, _) => {
                (self.pick(if is_scalar { &["&&", "||"] } else { &["and", "or"] }), twice(same))
            }
            (13, Bool, _) => ("!", vec![same]),
            (_, Bool, _) => (self.pick(&COMPARISONS), twice(of(other))),
            (7 | 8, _, Shape::Scalar) => ("dot", twice(shaped(Shape::Vector(length)))),
            (7, _, Shape::Vector(count)) => {
                ("mul", vec![shaped(Shape::Matrix(count, length)), shaped(Shape::Vector(length))])
            }
            (8, _, Shape::Vector(count)) => {
                ("mul", vec![shaped(Shape::Vector(length)), shaped(Shape::Matrix(length, count))])
            }
            (7, _, Shape::Matrix(rows, columns)) => (
                "mul",
                vec![shaped(Shape::Matrix(rows, length)), shaped(Shape::Matrix(length, columns))],
            ),
            (9, ..) => (self.pick(&["min", "max"]), twice(same)),
            (10, ..) => ("mad", vec![same; 3]),
            (11, ..) if scalar.is_signed() => (self.pick(&["-", "abs"]), vec![same]),
            (12, Float, _) => ("saturate", vec![same]),
            (13, Float, _) => ("step", twice(same)),
            (_, Float, _) => (self.pick(&["+", "-", "*"]), twice(same)),
            (11 | 12, Uint, Shape::Scalar | Shape::Vector(_)) => (
                self.pick(&["countbits", "reversebits", "firstbitlow", "firstbithigh"]),
                vec![same],
            ),
            (12, ..) => ("~", vec![same]),
            (13, ..) => (self.pick(&DIVISIONS), twice(same)),
            _ => (self.pick(&INTEGER_OPERATORS), twice(same)),
        };
        apply(
            name,
            ty,
            operands.iter().map(|ty| self.expression(ty, depth - 1)).collect::<Vec<_>>(),
        )
    }
}

/// A float goes through `int`, which holds any of them, and comes from only a few bits.
fn convert(value: Expr, to: Scalar) -> Expr {
    let (from, shape) = value.ty.numeric();
    let (ty, int) = (&Type::Numeric(to, shape), &Type::Numeric(Scalar::Int, shape));
    match (from, to) {
        _ if from == to => value,
        (Scalar::Bool, _) | (_, Scalar::Bool) | (Scalar::Float, Scalar::Int) => {
            apply("cast", ty, [value])
        }
        (Scalar::Float, _) => apply("cast", ty, [apply("cast", int, [value])]),
        (_, Scalar::Float) => apply("small", ty, [convert(value, Scalar::Int)]),
        _ => apply("cast", ty, [value]),
    }
}
