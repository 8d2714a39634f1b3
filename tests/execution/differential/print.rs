//! A program as HLSL, without the functions and variables that it does not name.

use super::operations::DIVISIONS;
use super::program::*;

pub fn print(program: &Program) -> String {
    let last = program.functions.len() - 1;
    let mut text = format!(
        "[numthreads({LANES}, 1, 1)]\nvoid main(uint index : SV_GroupIndex) {{\n    \
         thread = index;\n    observe(f{last}());\n    Hashes[index] = hash;\n}}\n"
    );
    for number in (0..=last).rev() {
        if text.contains(&format!("f{number}(")) {
            text = program.function(number) + &text;
        }
    }
    let global = |(number, variable): (usize, &Variable)| {
        let (declared, ty) = (declare(&variable.ty, &name(number)), spell(&variable.ty));
        let initial = list(&variable.ty, &variable.initial[0]);
        match variable.home {
            Home::ConstantBuffer => format!("cbuffer Constants : register(b0) {{ {declared}; }}\n"),
            Home::Input => format!("StructuredBuffer<{ty}> Input : register(t0);\n"),
            Home::Output => format!("RWStructuredBuffer<{ty}> Output : register(u1);\n"),
            _ if !text.contains(&name(number)) => String::new(),
            Home::Constant => format!("static const {declared} = {initial};\n"),
            Home::Static => format!("static {declared} = {initial};\n"),
            _ => String::new(),
        }
    };
    let globals: String = program.variables.iter().enumerate().map(global).collect();
    let structs: String = program.structs.iter().map(define).collect();
    format!(
        "{structs}{globals}RWStructuredBuffer<uint> Hashes : register(u0);\n\
         static uint thread, hash;\n\
         void observe(uint value) {{ hash = (hash ^ hash >> 13) * 31 + value; }}\n{text}"
    )
}

/// None is the start of another.
fn name(variable: usize) -> String {
    format!("v{variable}_")
}

fn join(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn spell(ty: &Type) -> String {
    match ty {
        Type::Numeric(scalar, shape) => {
            let suffix = if scalar.bytes() == 8 { "_t" } else { "" };
            let scalar = format!("{scalar:?}{suffix}").to_lowercase();
            match shape {
                Shape::Scalar => scalar,
                Shape::Vector(length) => format!("{scalar}{length}"),
                Shape::Matrix(rows, columns) => format!("{scalar}{rows}x{columns}"),
            }
        }
        Type::Array(element, _) => spell(element),
        Type::Struct(number, _) => format!("S{number}"),
    }
}

fn declare(ty: &Type, name: &str) -> String {
    match ty {
        Type::Array(element, length) => declare(element, &format!("{name}[{length}]")),
        _ => format!("{} {name}", spell(ty)),
    }
}

fn define(ty: &Type) -> String {
    let Type::Struct(number, fields) = ty else { unreachable!("it is a struct") };
    let field = |(index, (ty, by_row)): (usize, &(Type, bool))| {
        let order = if *by_row && spell(ty).contains('x') { "row_major " } else { "" };
        format!(" {order}{};", declare(ty, &format!("m{index}")))
    };
    format!("struct S{number} {{{} }};\n", fields.iter().enumerate().map(field).collect::<String>())
}

fn literal(scalar: Scalar, number: i128) -> String {
    match scalar {
        Scalar::Bool => (number != 0).to_string(),
        Scalar::Uint => format!("{number}u"),
        Scalar::Uint64 => format!("{number}ull"),
        Scalar::Float => format!("({number}.0f)"),
        // A signed literal has no type of its own, and the least one has no positive twin.
        Scalar::Int => format!("int({}u)", number as u32),
        Scalar::Int64 => format!("int64_t({}ull)", number as u64),
    }
}

fn literals(ty: &Type, value: &Value) -> String {
    join(ty.scalars().into_iter().zip(value).map(|(scalar, &number)| literal(scalar, number)))
}

fn list(ty: &Type, value: &Value) -> String {
    format!("{{{}}}", literals(ty, value))
}

impl Program {
    fn function(&self, number: usize) -> String {
        let Function { parameters, body, result } = &self.functions[number];
        let body = format!("{}    return {};\n", self.block(body, 1), self.expr(result));
        let local = |(index, Variable { ty, home, initial }): (usize, &Variable)| {
            let (name, initial) = (name(index), list(ty, &initial[0]));
            match *home {
                Home::Local(owner) | Home::Counter(owner)
                    if owner == number && body.contains(&name) =>
                {
                    format!("    {} = {initial};\n", declare(ty, &name))
                }
                Home::Parameter(owner, Direction::Out) if owner == number => {
                    format!("    {{ {} = {initial}; {name} = first; }}\n", declare(ty, "first"))
                }
                _ => String::new(),
            }
        };
        let parameter = |&index: &usize| {
            let Variable { ty, home: Home::Parameter(_, direction), .. } = &self.variables[index]
            else {
                unreachable!("it is a parameter")
            };
            format!("{} {}", format!("{direction:?}").to_lowercase(), declare(ty, &name(index)))
        };
        let locals: String = self.variables.iter().enumerate().map(local).collect();
        let parameters = join(parameters.iter().map(parameter));
        format!("{} f{number}({parameters}) {{\n{locals}{body}}}\n", spell(&result.ty))
    }

    fn block(&self, block: &[Stmt], depth: usize) -> String {
        block
            .iter()
            .map(|it| format!("{}{}\n", "    ".repeat(depth), self.statement(it, depth)))
            .collect()
    }

    fn statement(&self, stmt: &Stmt, depth: usize) -> String {
        let indent = "    ".repeat(depth);
        let rest = |block: &[Stmt]| format!("\n{}{indent}}}", self.block(block, depth + 1));
        match stmt {
            Stmt::Assign(place, operator, value) => {
                format!("{} {operator}= {};", self.place(place), self.expr(value))
            }
            Stmt::Observe(value) => format!("observe({});", self.expr(value)),
            Stmt::Wave(name, value) => format!("observe({name}({}));", self.expr(value)),
            Stmt::If(hint, condition, then, otherwise) => {
                let otherwise = if otherwise.is_empty() {
                    String::new()
                } else {
                    format!(" else {{{}", rest(otherwise))
                };
                format!("{hint}if ({}) {{{}{otherwise}", self.expr(condition), rest(then))
            }
            Stmt::Loop(Loop { form, counter, bound, body }) => {
                let (i, body) = (name(*counter), rest(body));
                let test = format!("{i} < {} % 4u", self.expr(bound));
                match form {
                    LoopForm::For(hint) => format!("{hint}for ({i} = 0; {test}; {i}++) {{{body}"),
                    LoopForm::While => format!("{i} = 0; while ({test}) {{ ++{i};{body}"),
                    LoopForm::DoWhile => format!("{i} = 0; do {{ {i} += 1;{body} while ({test});"),
                    LoopForm::Endless => {
                        format!("{i} = 0; while (true) {{ if (!({test})) break; {i}++;{body}")
                    }
                }
            }
            Stmt::Switch(selector, default, cases) => {
                let case = |(at, block): (usize, &Vec<Stmt>)| {
                    let label =
                        if at == *default { "default".into() } else { format!("case {at}") };
                    format!("{indent}{label}: ;\n{}", self.block(block, depth + 1))
                };
                let (modulus, cases) = (cases.len() + 1, cases.iter().enumerate().map(case));
                let cases: String = cases.collect();
                format!("switch ({} % {modulus}u) {{\n{cases}{indent}}}", self.expr(selector))
            }
            Stmt::Call(callee, arguments, target) => {
                let arguments = join(arguments.iter().map(|argument| self.expr(argument)));
                format!("{} = f{callee}({arguments});", self.place(target))
            }
            Stmt::Break => "break;".into(),
            Stmt::Continue => "continue;".into(),
            Stmt::Return(value) => format!("return {};", self.expr(value)),
        }
    }

    fn place(&self, place: &Place) -> String {
        let Variable { ty, home, .. } = &self.variables[place.variable];
        let mut text = match home {
            Home::Thread => "thread".into(),
            Home::Input | Home::Output => format!("{home:?}[thread]"),
            _ => name(place.variable),
        };
        let mut ty = Some(ty);
        for step in &place.steps {
            text += &match (step, ty.take()) {
                (&Step::Field(index), Some(Type::Struct(_, fields))) => {
                    ty = Some(&fields[index].0);
                    format!(".m{index}")
                }
                (Step::Index(index, count), whole) => {
                    if let Some(Type::Array(element, _)) = whole {
                        ty = Some(element);
                    }
                    format!("[{} % {count}u]", self.expr(index))
                }
                (Step::Swizzle(picks), Some(&Type::Numeric(_, Shape::Matrix(_, columns)))) => {
                    let names =
                        picks.iter().map(|at| format!("_m{}{}", at / columns, at % columns));
                    format!(".{}", names.collect::<String>())
                }
                (Step::Swizzle(picks), _) => {
                    format!(".{}", picks.iter().map(|&at| &"xyzw"[at..=at]).collect::<String>())
                }
                _ => unreachable!("only a struct has fields"),
            };
        }
        text
    }

    fn expr(&self, Expr { ty, kind }: &Expr) -> String {
        let spelled = spell(ty);
        let (name, operands) = match kind {
            ExprKind::Constant(value) if value.len() == 1 => return literals(ty, value),
            ExprKind::Constant(value) => return format!("{spelled}({})", literals(ty, value)),
            ExprKind::Read(place) => return self.place(place),
            ExprKind::Apply(name, operands) => (*name, operands),
        };
        let operands: Vec<_> = operands.iter().map(|operand| self.expr(operand)).collect();
        let is_function = name.starts_with(char::is_alphabetic);
        match (name, &operands[..]) {
            ("cast", [a]) => format!("(({spelled}){a})"),
            ("small", [a]) => format!("(({spelled})(({a} & 7) - 3))"),
            ("limit", [a]) => format!("clamp({a}, -{FLOAT_LIMIT}.0f, {FLOAT_LIMIT}.0f)"),
            ("construct", _) => format!("{spelled}({})", operands.join(", ")),
            ("?", [condition, a, b]) => format!("({condition} ? {a} : {b})"),
            (_, [a, b]) if DIVISIONS.contains(&name) => format!("({a} {name} ({b} & 255 | 1))"),
            _ if is_function => format!("{name}({})", operands.join(", ")),
            (_, [a]) => format!("({name}{a})"),
            _ => format!("({})", operands.join(&format!(" {name} "))),
        }
    }
}
