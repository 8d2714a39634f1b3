//! What a program must compute. The lanes run in step, and meet again as early as they can.

use super::operations;
use super::program::*;

/// One bit for each lane.
type Lanes = u8;

pub struct Results {
    /// Of all that each thread observed.
    pub hashes: [u32; LANES],
    pub outputs: [Value; LANES],
}

pub fn evaluate(program: &Program) -> Results {
    let memory = program.variables.iter().map(|variable| variable.initial.clone()).collect();
    let mut machine = Machine { program, memory, hashes: [0; LANES] };
    let last = program.functions.len() - 1;
    for (lane, result) in machine.run(last, (1 << LANES) - 1).iter().enumerate() {
        machine.observe(lane, result[0] as u32);
    }
    let outputs = machine.memory.swap_remove(program.variable_in(Home::Output).0);
    Results { hashes: machine.hashes, outputs }
}

struct Machine<'a> {
    program: &'a Program,
    /// Nothing is recursive, so each variable needs only one home.
    memory: Vec<[Value; LANES]>,
    hashes: [u32; LANES],
}

/// Where the lanes that have jumped are waiting.
#[derive(Default)]
struct Jumps {
    broken: Lanes,
    continued: Lanes,
    results: [Value; LANES],
}

fn each(lanes: Lanes) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| lanes & 1 << lane != 0)
}

fn those(lanes: Lanes, mut test: impl FnMut(usize) -> bool) -> Lanes {
    each(lanes).filter(|&lane| test(lane)).fold(0, |chosen, lane| chosen | 1 << lane)
}

impl Machine<'_> {
    fn observe(&mut self, lane: usize, value: u32) {
        self.hashes[lane] =
            (self.hashes[lane] ^ self.hashes[lane] >> 13).wrapping_mul(31).wrapping_add(value);
    }

    fn run(&mut self, number: usize, lanes: Lanes) -> [Value; LANES] {
        for (variable, memory) in self.program.variables.iter().zip(&mut self.memory) {
            if let Home::Local(owner)
            | Home::Counter(owner)
            | Home::Parameter(owner, Direction::Out) = variable.home
                && owner == number
            {
                memory.clone_from(&variable.initial);
            }
        }
        let (function, mut jumps) = (&self.program.functions[number], Jumps::default());
        let rest = self.block(&function.body, lanes, &mut jumps);
        each(rest).for_each(|lane| jumps.results[lane] = self.value(&function.result, lane));
        jumps.results
    }

    /// Gives the lanes that reach its end.
    fn block(&mut self, block: &[Stmt], lanes: Lanes, jumps: &mut Jumps) -> Lanes {
        let step = |lanes, stmt| if lanes == 0 { 0 } else { self.statement(stmt, lanes, jumps) };
        block.iter().fold(lanes, step)
    }

    fn statement(&mut self, stmt: &Stmt, lanes: Lanes, jumps: &mut Jumps) -> Lanes {
        match stmt {
            Stmt::Assign(place, operator, expr) => each(lanes).for_each(|lane| {
                let (positions, mut value) = (self.locate(place, lane), self.value(expr, lane));
                if !operator.is_empty() {
                    let operands = [(&expr.ty, self.read(place, lane)), (&expr.ty, value)];
                    value = operations::apply(operator, &expr.ty, &operands);
                }
                self.write(place.variable, lane, &positions, &value);
            }),
            Stmt::Observe(expr) => {
                each(lanes).for_each(|lane| self.observe(lane, self.number(expr, lane)));
            }
            Stmt::Wave(name, expr) => {
                let values: Vec<_> = each(lanes).map(|lane| self.number(expr, lane)).collect();
                for (position, lane) in each(lanes).enumerate() {
                    self.observe(lane, operations::wave(name, &values, position));
                }
            }
            Stmt::If(_, condition, then, otherwise) => {
                let taken = those(lanes, |lane| self.number(condition, lane) != 0);
                return self.block(then, taken, jumps)
                    | self.block(otherwise, lanes ^ taken, jumps);
            }
            Stmt::Loop(repetition) => return self.repeat(repetition, lanes, jumps),
            Stmt::Switch(selector, default, cases) => {
                let entry = |lane| match self.number(selector, lane) as usize % (cases.len() + 1) {
                    unlisted if unlisted == cases.len() => *default,
                    listed => listed,
                };
                let entries: Vec<_> =
                    (0..=cases.len()).map(|at| those(lanes, |it| entry(it) == at)).collect();
                let (outer, mut running) = (std::mem::take(&mut jumps.broken), 0);
                for (case, entering) in cases.iter().zip(&entries) {
                    running = self.block(case, running | entering, jumps);
                }
                return running
                    | entries[cases.len()]
                    | std::mem::replace(&mut jumps.broken, outer);
            }
            Stmt::Call(callee, arguments, target) => self.call(*callee, arguments, target, lanes),
            Stmt::Break => jumps.broken |= lanes,
            Stmt::Continue => jumps.continued |= lanes,
            Stmt::Return(expr) => {
                each(lanes).for_each(|lane| jumps.results[lane] = self.value(expr, lane));
            }
        }
        if matches!(stmt, Stmt::Break | Stmt::Continue | Stmt::Return(_)) { 0 } else { lanes }
    }

    fn repeat(&mut self, it: &Loop, mut lanes: Lanes, jumps: &mut Jumps) -> Lanes {
        let outer = (std::mem::take(&mut jumps.broken), std::mem::take(&mut jumps.continued));
        let is_for = matches!(it.form, LoopForm::For(_));
        for round in 0.. {
            let count = |machine: &mut Self, lanes, value: u32| {
                each(lanes).for_each(|lane| machine.memory[it.counter][lane] = vec![value.into()]);
            };
            count(self, lanes, round);
            if round > 0 || it.form != LoopForm::DoWhile {
                let done = those(lanes, |lane| round >= self.number(&it.bound, lane) % 4);
                (jumps.broken, lanes) = (jumps.broken | done, lanes ^ done);
            }
            if lanes == 0 {
                break;
            }
            // The other forms count first, so that `continue` cannot skip it.
            count(self, lanes, if is_for { round } else { round + 1 });
            lanes = self.block(&it.body, lanes, jumps) | std::mem::take(&mut jumps.continued);
        }
        jumps.continued = outer.1;
        std::mem::replace(&mut jumps.broken, outer.0)
    }

    /// Arguments are copied in, and then out again from left to right.
    fn call(&mut self, callee: usize, arguments: &[Expr], target: &Place, lanes: Lanes) {
        let mut copies = Vec::new();
        for (&parameter, argument) in
            self.program.functions[callee].parameters.iter().zip(arguments)
        {
            let is_input =
                self.program.variables[parameter].home == Home::Parameter(callee, Direction::In);
            for lane in each(lanes) {
                self.memory[parameter][lane] = self.value(argument, lane);
                if let (false, ExprKind::Read(place)) = (is_input, &argument.kind) {
                    copies.push((parameter, lane, place.variable, self.locate(place, lane)));
                }
            }
        }
        let results = self.run(callee, lanes);
        for (parameter, lane, variable, positions) in copies {
            self.write(variable, lane, &positions, &self.memory[parameter][lane].clone());
        }
        for lane in each(lanes) {
            self.write(target.variable, lane, &self.locate(target, lane), &results[lane]);
        }
    }

    fn number(&self, expr: &Expr, lane: usize) -> u32 {
        self.value(expr, lane)[0] as u32
    }

    fn value(&self, expr: &Expr, lane: usize) -> Value {
        match &expr.kind {
            ExprKind::Constant(value) => value.clone(),
            ExprKind::Read(place) => self.read(place, lane),
            ExprKind::Apply(name, operands) => {
                let operands = operands.iter().map(|it| (&it.ty, self.value(it, lane)));
                operations::apply(name, &expr.ty, &operands.collect::<Vec<_>>())
            }
        }
    }

    fn read(&self, place: &Place, lane: usize) -> Value {
        self.locate(place, lane).iter().map(|&at| self.memory[place.variable][lane][at]).collect()
    }

    fn write(&mut self, variable: usize, lane: usize, positions: &[usize], value: &Value) {
        positions.iter().zip(value).for_each(|(&at, &part)| self.memory[variable][lane][at] = part);
    }

    /// Which of its variable's components a place is.
    fn locate(&self, place: &Place, lane: usize) -> Vec<usize> {
        let mut ty = &self.program.variables[place.variable].ty;
        let mut positions: Vec<_> = (0..ty.scalars().len()).collect();
        for step in &place.steps {
            positions = match (step, ty) {
                (&Step::Field(index), Type::Struct(_, fields)) => {
                    let start: usize = fields[..index].iter().map(|it| it.0.scalars().len()).sum();
                    ty = &fields[index].0;
                    positions[start..][..ty.scalars().len()].into()
                }
                (Step::Index(index, count), _) => {
                    if let Type::Array(element, _) = ty {
                        ty = element;
                    }
                    let size = positions.len() / count;
                    positions[self.number(index, lane) as usize % count * size..][..size].into()
                }
                (Step::Swizzle(picks), _) => picks.iter().map(|&pick| positions[pick]).collect(),
                _ => unreachable!("only a struct has fields"),
            };
        }
        positions
    }
}
