//! Moves a loop's test from its top to its bottom, with a copy before the loop.
//!
//! DXC does this even to unoptimised code, so some drivers handle no other shape.

use hlslc_codegen::graph::Graph;
use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Body, Effect, Instruction, InstructionId, Opcode, Operands, Value};

/// The most instructions that are worth copying.
const LONGEST_TEST: usize = 24;

/// The loops must be canonical, and may not be afterwards.
pub fn rotate_loops(body: &mut Body) {
    let graph = body.graph();
    let headers: Vec<_> = graph.loops().map(|found| BlockId::new(found.header)).collect();
    if headers.is_empty() {
        return;
    }
    let users = users_of(body, &headers);
    // Rotating a loop changes nothing that a later header dominates, so one graph serves for all.
    for header in headers {
        if let Some(rotation) = Rotation::plan(body, &graph, header.index(), &users[&header]) {
            rotation.apply(body, &users[&header]);
        }
    }
    body.order = body.graph().order().iter().map(|&index| BlockId::new(index)).collect();
}

type Users = Vec<(BlockId, InstructionId)>;

/// For each header, its phis and whatever else uses its values or has an edge from it.
fn users_of(body: &Body, headers: &[BlockId]) -> FxHashMap<BlockId, Users> {
    let mut owners = vec![None; body.instructions.len()];
    for &header in headers {
        body.blocks[header].instructions.iter().for_each(|id| owners[id.index()] = Some(header));
    }
    let mut users: FxHashMap<_, _> = headers.iter().map(|&it| (it, Users::new())).collect();
    for &block in &body.order {
        for &id in &body.blocks[block].instructions {
            let Instruction { opcode, operands, .. } = &body.instructions[id];
            let is_phi = *opcode == Opcode::Phi;
            let used = operands.iter().filter_map(|&operand| match operand {
                Value::Instruction(used) => {
                    owners[used.index()].filter(|&it| is_phi || it != block)
                }
                Value::Block(from) if is_phi => Some(from),
                _ => None,
            });
            for header in used.chain(is_phi.then_some(block)) {
                if let Some(list) = users.get_mut(&header)
                    && list.last() != Some(&(block, id))
                {
                    list.push((block, id));
                }
            }
        }
    }
    users
}

struct Rotation<'a> {
    /// As it was before.
    graph: &'a Graph,
    preheader: BlockId,
    header: BlockId,
    latch: BlockId,
    /// What each of the header's values is before the first iteration.
    copies: FxHashMap<Value, Value>,
    /// The phi that joins a value and its copy, in each block where their ways meet.
    joins: FxHashMap<(usize, Value), Value>,
}

impl<'a> Rotation<'a> {
    fn plan(body: &Body, graph: &'a Graph, header: usize, users: &Users) -> Option<Self> {
        let (&[preheader, latch], &[first, second]) =
            (graph.predecessors(header), graph.successors(header))
        else {
            return None;
        };
        let nodes = graph.loop_at(header)?.nodes;
        let tests_at_top = nodes.contains(&first) != nodes.contains(&second);
        let inside = if nodes.contains(&first) { first } else { second };
        let is_simple =
            [graph.successors(preheader), graph.successors(latch), graph.predecessors(inside)]
                .iter()
                .all(|edges| edges.len() == 1);

        let [preheader, header, latch] = [preheader, header, latch].map(BlockId::new);
        let test = body.code(header).map(|id| &body.instructions[id]);
        let test: Vec<_> = test.filter(|instruction| instruction.opcode != Opcode::Phi).collect();
        // Lanes must meet at one barrier or wave operation.
        let may_copy = |instruction: &&Instruction| {
            !instruction
                .dx_op()
                .is_some_and(|op| matches!(op.effect(), Effect::Wave | Effect::Barrier))
        };
        let is_cheap = test.len() <= LONGEST_TEST && test.iter().all(may_copy);
        (tests_at_top && is_simple && is_cheap && !shares_aggregate(body, header, users)).then(
            || Self {
                graph,
                preheader,
                header,
                latch,
                copies: FxHashMap::default(),
                joins: FxHashMap::default(),
            },
        )
    }

    fn apply(mut self, body: &mut Body, users: &Users) {
        self.copy_header(body);
        // Descriptions must not decide the order of the new phis.
        let (described, code): (Vec<_>, Vec<_>) =
            users.iter().partition(|&&(_, id)| body.instructions[id].is_description());
        for &(block, id) in code.into_iter().chain(described) {
            if body.instructions[id].opcode == Opcode::Phi {
                self.update_phi(body, block, id);
            } else {
                for position in 0..body.instructions[id].operands.len() {
                    let value = self.reaching(
                        body,
                        block.index(),
                        body.instructions[id].operands[position],
                    );
                    body.instructions[id].operands[position] = value;
                }
            }
        }
        self.describe_joins(body);
        body.blocks[self.header].hint = body.blocks[self.latch].hint.take();
    }

    /// Ends the preheader with the header's first run.
    fn copy_header(&mut self, body: &mut Body) {
        body.blocks[self.preheader].instructions.pop();
        for id in body.blocks[self.header].instructions.clone() {
            let mut copy = body.instructions[id].clone();
            let first = if copy.opcode == Opcode::Phi {
                let mut pairs = copy.operands.chunks_exact(2);
                pairs.find(|pair| pair[1] == Value::Block(self.preheader)).expect("it has the edge")
                    [0]
            } else {
                copy.operands.iter_mut().for_each(|operand| *operand = self.copy_of(*operand));
                let copy = body.instructions.push(copy);
                body.blocks[self.preheader].instructions.push(copy);
                Value::Instruction(copy)
            };
            self.copies.insert(Value::Instruction(id), first);
        }
    }

    /// What the header says of a value also holds of the phis that now stand for it.
    fn describe_joins(&self, body: &mut Body) {
        for id in body.blocks[self.header].instructions.clone() {
            let described = body.instructions[id].clone();
            let Some(&value) = described.operands.first().filter(|_| described.is_description())
            else {
                continue;
            };
            for &block in self.graph.successors(self.header.index()) {
                let Some(&phi) = self.joins.get(&(block, value)) else { continue };
                let copy = body
                    .instructions
                    .push(Instruction { operands: [phi][..].into(), ..described.clone() });
                let list = &mut body.blocks[BlockId::new(block)].instructions;
                list.insert(
                    list.partition_point(|&id| body.instructions[id].opcode == Opcode::Phi),
                    copy,
                );
            }
        }
    }

    fn copy_of(&self, value: Value) -> Value {
        self.copies.get(&value).copied().unwrap_or(value)
    }

    fn update_phi(&mut self, body: &mut Body, block: BlockId, id: InstructionId) {
        let mut operands = Operands::new();
        for pair in body.instructions[id].operands.clone().chunks_exact(2) {
            let Value::Block(from) = pair[1] else { unreachable!("a phi's operands are pairs") };
            if (from, block) != (self.preheader, self.header) {
                self.add_edge(body, &mut operands, from.index(), pair[0]);
            }
        }
        body.instructions[id].operands = operands;
    }

    /// Adds a phi's operands for the edge from `from`, and for its twin if it leaves the header.
    fn add_edge(&mut self, body: &mut Body, operands: &mut Operands, from: usize, value: Value) {
        operands.extend([self.reaching(body, from, value), Value::Block(BlockId::new(from))]);
        if from == self.header.index() {
            operands.extend([self.copy_of(value), Value::Block(self.preheader)]);
        }
    }

    /// What stands for `value` in a block.
    fn reaching(&mut self, body: &mut Body, mut block: usize, value: Value) -> Value {
        if block == self.header.index() || !self.copies.contains_key(&value) {
            return value;
        }
        while let Some(parent) =
            self.graph.immediate_dominator(block).filter(|&p| p != self.header.index())
        {
            block = parent;
        }
        if let Some(&known) = self.joins.get(&(block, value)) {
            return known;
        }
        let ty = body.definition(value).expect("the header computes it").ty;
        let phi = body.instructions.push(Instruction::new(Opcode::Phi, ty, &[]));
        body.blocks[BlockId::new(block)].instructions.insert(0, phi);
        self.joins.insert((block, value), Value::Instruction(phi));
        let mut operands = Operands::new();
        for &from in self.graph.predecessors(block) {
            self.add_edge(body, &mut operands, from, value);
        }
        body.instructions[phi].operands = operands;
        Value::Instruction(phi)
    }
}

/// Whether another block uses a struct, pointer or handle from this one. No phi may hold those.
fn shares_aggregate(body: &Body, block: BlockId, users: &Users) -> bool {
    let own = &body.blocks[block].instructions;
    let is_aggregate = |&&id: &&InstructionId| body.instructions[id].ty.bits() == 0;
    let aggregates: Vec<_> =
        own.iter().filter(is_aggregate).map(|&id| Value::Instruction(id)).collect();
    let mut operands = users.iter().flat_map(|&(_, id)| &body.instructions[id].operands);
    operands.any(|operand| aggregates.contains(operand))
}
