//! Reads the little of LLVM's syntax that one compute shader of scalars has.

use std::collections::HashMap;

use hlslc_codegen::graph::Graph;

use super::{GARBAGE, Value};

#[derive(Clone, Copy)]
pub struct Operand<'t> {
    /// Its own, or the last one before it.
    pub ty: &'t str,
    pub text: &'t str,
}

pub struct Instruction<'t> {
    pub result: &'t str,

    pub opcode: &'t str,
    /// A predicate, a callee, or an array's length.
    pub detail: &'t str,
    /// The first type that it names, and the last.
    pub types: [&'t str; 2],
    pub operands: Vec<Operand<'t>>,
}

pub struct Block<'t> {
    pub label: &'t str,
    pub instructions: Vec<Instruction<'t>>,
    /// The ranks of the headers of the loops around it, outermost first, and then its own.
    order: Vec<usize>,
}

pub struct Module<'t> {
    pub blocks: Vec<Block<'t>>,
    /// Where each is in `tables`.
    pub globals: HashMap<&'t str, Value>,
    pub tables: Vec<u64>,
}

pub fn width(ty: &str) -> u32 {
    ty.strip_prefix('i').and_then(|bits| bits.parse().ok()).unwrap_or(32)
}

pub fn wrap(ty: &str, bits: u64) -> u64 {
    bits & u64::MAX >> (64 - width(ty))
}

impl Operand<'_> {
    pub fn constant(self) -> u64 {
        let single = |number: f64| (number as f32).to_bits().into();
        wrap(
            self.ty,
            match (self.ty, self.text) {
                (_, "undef") => GARBAGE,
                (_, "true") => 1,
                (_, "false" | "zeroinitializer") => 0,
                ("float", text) if let Some(digits) = text.strip_prefix("0x") => {
                    single(f64::from_bits(u64::from_str_radix(digits, 16).unwrap()))
                }
                ("float", text) => single(text.parse().unwrap()),
                (_, text) => {
                    text.parse::<i64>().unwrap_or_else(|_| panic!("{text} has no value")) as u64
                }
            },
        )
    }
}

impl<'t> Instruction<'t> {
    fn parse(line: &'t str) -> Self {
        let line = line.split(", align").next().unwrap().split([';', '!']).next().unwrap();
        let (result, rest) = line.trim().split_once(" = ").unwrap_or(("", line));
        let mut words = rest
            .split([' ', ',', '(', ')', '[', ']', '{', '}', '*', '\n'])
            .filter(|it| !it.is_empty())
            .peekable();
        let mut parsed = Self {
            result,
            opcode: words.next().unwrap(),
            detail: "",
            types: [""; 2],
            operands: Vec::new(),
        };
        while let Some(word) = words.next() {
            match word {
                "fast" | "nsw" | "nuw" | "exact" | "inbounds" | "to" | "getelementptr"
                | "constant" => {}
                "i1" | "i8" | "i32" | "i64" | "float" | "void" | "label" => parsed.types[1] = word,
                _ if word.starts_with("%dx.types") => parsed.types[1] = word,
                _ if word.starts_with("@dx.op") || words.next_if_eq(&"x").is_some() => {
                    parsed.detail = word
                }
                _ if parsed.types[1].is_empty() => parsed.detail = word,
                text => parsed.operands.push(Operand { ty: parsed.types[1], text }),
            }
            if parsed.types[0].is_empty() {
                parsed.types[0] = parsed.types[1];
            }
        }
        for label in parsed
            .operands
            .iter_mut()
            .enumerate()
            .filter(|(at, it)| it.ty == "label" || parsed.opcode == "phi" && at % 2 == 1)
        {
            label.1.text = &label.1.text[1..];
        }
        parsed
    }
}

impl<'t> Module<'t> {
    pub fn parse(text: &'t str) -> Self {
        let mut module = Self { blocks: Vec::new(), globals: HashMap::new(), tables: Vec::new() };
        for table in text.lines().filter(|line| line.starts_with('@')).map(Instruction::parse) {
            module.globals.insert(table.result, [module.tables.len() as u64, 0, 0, 0]);
            let elements = table.operands.iter().map(|it| it.constant());
            module.tables.extend(elements.cycle().take(table.detail.parse().unwrap()));
        }
        let body =
            text.split("define void @main() {\n").nth(1).unwrap().split("\n}").next().unwrap();
        for block in body.split("\n\n; <label>:") {
            let (label, mut rest) = if module.blocks.is_empty() {
                ("0", block)
            } else {
                block.split_once('\n').unwrap()
            };
            let mut instructions = Vec::new();
            while !rest.is_empty() {
                // A `switch` takes all of the last lines.
                let (line, after) = rest
                    .split_once('\n')
                    .filter(|_| !rest.starts_with("  switch"))
                    .unwrap_or((rest, ""));
                instructions.push(Instruction::parse(line));
                rest = after;
            }
            module.blocks.push(Block { label, instructions, order: Vec::new() });
        }
        module.order_blocks();
        module
    }

    fn position(&self, label: &str) -> usize {
        self.blocks.iter().position(|block| block.label == label).expect("the block is there")
    }

    fn order_blocks(&mut self) {
        let graph = Graph::new(self.blocks.iter().map(|block| {
            let operands = &block.instructions.last().expect("a block has an end").operands;
            operands.iter().filter(|it| it.ty == "label").map(|it| self.position(it.text))
        }));
        for found in graph.loops() {
            found
                .nodes
                .iter()
                .for_each(|&it| self.blocks[it].order.extend(graph.rank(found.header)));
        }
        (0..).zip(&mut self.blocks).for_each(|(at, block)| block.order.extend(graph.rank(at)));
    }

    /// The target and its place in the order. A loop's next iteration comes after all of this one.
    pub fn edge(&self, from: usize, label: &str) -> (usize, Vec<usize>) {
        let to = self.position(label);
        let mut order = self.blocks[to].order.clone();
        if order <= self.blocks[from].order {
            *order.last_mut().expect("it has a rank") = usize::MAX;
        }
        (to, order)
    }
}
