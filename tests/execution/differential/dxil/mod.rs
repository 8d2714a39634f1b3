//! Runs a random program's DXIL from its disassembly, with no translator or driver in between.
//!
//! dxil-spirv cannot structure some of their control flow, and takes some of it wrongly.

mod instructions;
mod text;

use std::collections::HashMap;

use text::{Instruction, Module, Operand};

use super::program::LANES;

/// What `undef` and unwritten memory hold, so that a use of either shows.
const GARBAGE: u64 = 0x5bad_f00d_5bad_f00d;

/// A number's bits, a pointer, a handle or a load's result, with the rest zero.
type Value = [u64; 4];

struct Lane<'t> {
    values: HashMap<&'t str, Value>,
    /// Its arrays, an element in each word.
    memory: Vec<u64>,
    previous: &'t str,
    /// The next block, and where that comes in the wave's order. There is none after `ret`.
    next: Option<(usize, Vec<usize>)>,
}

/// Each buffer's register, stride and bytes.
pub type Buffers<'b> = [(&'b str, usize, &'b mut Vec<u8>)];

pub fn run(disassembly: &str, buffers: &mut Buffers) {
    let module = Module::parse(disassembly);
    let start = |_| Lane {
        values: module.globals.clone(),
        memory: module.tables.clone(),
        previous: "",
        next: Some((0, Vec::new())),
    };
    let mut lanes: [Lane; LANES] = std::array::from_fn(start);
    // The lanes that are furthest behind go on, so all meet again as early as they can.
    while let Some((at, order)) =
        lanes.iter().flat_map(|it| it.next.clone()).min_by(|a, b| a.1.cmp(&b.1))
    {
        let is_active =
            |(_, lane): &(usize, &mut Lane)| lane.next.as_ref().is_some_and(|it| it.1 == order);
        let mut active: Vec<_> = lanes.iter_mut().enumerate().filter(is_active).collect();
        let block = &module.blocks[at];
        let (terminator, body) = block.instructions.split_last().expect("a block has an end");
        // A block's phis take their values all at once.
        for step in body.chunk_by(|_, next| next.opcode == "phi") {
            let mut results = Vec::new();
            for instruction in step {
                results.push(instructions::execute(instruction, &mut active, buffers));
            }
            for (instruction, values) in step.iter().zip(results) {
                for ((_, lane), value) in active.iter_mut().zip(values) {
                    lane.values.insert(instruction.result, value);
                }
            }
        }
        for (_, lane) in active {
            lane.previous = block.label;
            lane.next = lane.successor(terminator).map(|label| module.edge(at, label));
        }
    }
}

impl<'t> Lane<'t> {
    fn get(&self, operand: &Operand) -> Value {
        self.values.get(operand.text).copied().unwrap_or_else(|| [operand.constant(), 0, 0, 0])
    }

    fn successor(&self, Instruction { opcode, operands, .. }: &Instruction<'t>) -> Option<&'t str> {
        let target = match (*opcode, &operands[..]) {
            ("ret", _) => return None,
            ("br", [only]) => only,
            ("br", [condition, then, otherwise]) => {
                if self.get(condition)[0] == 1 {
                    then
                } else {
                    otherwise
                }
            }
            ("switch", [selector, default, cases @ ..]) => {
                let chosen = cases.chunks(2).find(|case| self.get(&case[0]) == self.get(selector));
                chosen.map_or(default, |case| &case[1])
            }
            _ => panic!("a thread has reached '{opcode}'"),
        };
        Some(target.text)
    }
}
