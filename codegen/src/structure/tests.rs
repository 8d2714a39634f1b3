//! Runs random reducible graphs before and after structuring.

use super::{Construct, Structured, structure};
use crate::graph::Graph;
use crate::view::*;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = scramble(self.0.wrapping_add(1));
        (self.0 % limit as u64) as usize
    }
}

fn scramble(value: u64) -> u64 {
    let product = value.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product ^ (product >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 1
}

/// The successors of each node, numbered in reverse post-order.
fn random_graph(random: &mut Random) -> Vec<Vec<usize>> {
    let count = 2 + random.below(14);
    let mut edges: Vec<Vec<_>> = (0..count)
        .map(|node| {
            let fan = if node + 1 == count { 0 } else { [0, 1, 1, 2, 2, 2, 2, 3][random.below(8)] };
            (0..fan).map(|_| node + 1 + random.below((count - node - 1).min(5))).collect()
        })
        .collect();
    let graph = Graph::new(edges.clone());
    for &node in graph.order() {
        let dominators = std::iter::successors(Some(node), |&it| graph.immediate_dominator(it));
        let target = dominators.take(1 + random.below(4)).last().filter(|&it| it != 0);
        edges[node].extend(target.filter(|_| random.below(4) == 0));
    }
    let graph = Graph::new(edges);
    let ranks = |&node| graph.successors(node).iter().filter_map(|&to| graph.rank(to)).collect();
    graph.order().iter().map(ranks).collect()
}

fn define(function: &mut Function, kind: Kind) -> Value {
    function.values.push(Instruction::new(kind, Type::I32))
}

/// Each block mixes a phi, a value from its dominator and its own number, and branches on that.
fn function_of(edges: &[Vec<usize>], random: &mut Random) -> Function {
    let graph = Graph::new(edges.to_vec());
    let mut function = Function::default();
    let mixes: Vec<_> = edges.iter().map(|_| define(&mut function, Kind::Undefined)).collect();
    for (node, targets) in edges.iter().enumerate() {
        let number = define(&mut function, Kind::Constant([node as u64].into_iter().collect()));
        let mut instructions = Vec::new();
        let mut operands = Operands::from_slice(&[number]);
        if let Some(dominator) = graph.immediate_dominator(node) {
            let incoming = graph.predecessors(node).iter().map(|&it| (BlockId::new(it), mixes[it]));
            instructions.push(define(&mut function, Kind::Phi(incoming.collect())));
            operands.extend([instructions[0], mixes[dominator]]);
        }
        function.values[mixes[node]].kind = Kind::Op(Op::Construct, operands);
        instructions.push(mixes[node]);
        let targets: Vec<_> = targets.iter().map(|&target| BlockId::new(target)).collect();
        let (selector, hint) = (mixes[node], None);
        let terminator = match targets[..] {
            [] => {
                instructions.truncate(random.below(2) * 2);
                Terminator::Return
            }
            [target] => Terminator::Jump(target),
            [then, otherwise] => Terminator::Branch { condition: selector, then, otherwise, hint },
            [default, ref cases @ ..] => {
                let cases = (0..).zip(cases.iter().copied()).collect();
                Terminator::Switch { selector, cases, default, hint }
            }
        };
        function.blocks.push(Block { instructions, terminator, loop_hint: None, site: None });
    }
    function
}

/// The first hundred mixes that a run computes.
fn trace(function: &Function, seed: u64) -> Vec<u64> {
    let mut values: Vec<_> =
        function.values.ids().map(|it| Some(function.constant(it)?[0])).collect();
    let (mut previous, mut block) = (BlockId::new(0), BlockId::new(0));
    let mut trace = Vec::new();
    while trace.len() < 100 {
        let on_entry = values.clone();
        for &value in &function.blocks[block].instructions {
            let read = |operand: &Value| values[operand.index()].expect("a defined operand");
            values[value.index()] = match &function[value].kind {
                Kind::Phi(incoming) => {
                    on_entry[incoming.iter().find(|it| it.0 == previous).unwrap().1.index()]
                }
                Kind::Op(Op::Construct, operands) => {
                    trace.push(operands.iter().map(read).fold(seed, |a, b| scramble(a ^ b)));
                    trace.last().copied()
                }
                Kind::Op(_, operands) => Some(read(&operands[0]) ^ read(&operands[1])),
                other => panic!("unexpected {other:?}"),
            };
        }
        let terminator = &function.blocks[block].terminator;
        let choice = terminator.operand().map_or(0, |it| values[it.index()].unwrap());
        previous = block;
        block = match *terminator {
            Terminator::Jump(target) => target,
            Terminator::Branch { then, otherwise, .. } => [otherwise, then][choice as usize & 1],
            Terminator::Switch { ref cases, default, .. } => {
                cases.iter().find(|case| case.0 == choice % 4).map_or(default, |case| case.1)
            }
            Terminator::Return => break,
            Terminator::Unreachable => panic!("reached an unreachable block"),
        };
    }
    trace.truncate(100);
    trace
}

/// Checks the promises of [`Structured`], and that definitions dominate their uses.
fn check_shape(Structured { function, constructs }: &Structured) {
    let graph = function.graph();
    let mut open: Vec<(BlockId, Construct)> = Vec::new();
    let mut homes = vec![None; function.values.len()];
    let merge_of = |(Construct::Selection { merge } | Construct::Loop { merge, .. })| merge;
    for (block, contents) in function.blocks.iter() {
        open.pop_if(|(_, construct)| merge_of(*construct) == block);
        open.extend(constructs[block.index()].map(|construct| (block, construct)));
        let innermost_loop = open.iter().rev().find_map(|&(header, construct)| match construct {
            Construct::Loop { merge, latch } => Some([header, merge, latch]),
            Construct::Selection { .. } => None,
        });
        let targets = contents.terminator.successors();
        let jumps = |target: &BlockId| innermost_loop.is_some_and(|it| it.contains(target));
        for target in targets.iter().filter(|target| !jumps(target)) {
            assert!(*target > block && open.last().is_none_or(|it| *target <= merge_of(it.1)));
        }
        let is_selection = matches!(constructs[block.index()], Some(Construct::Selection { .. }));
        assert!(targets.len() < 2 || is_selection || targets.iter().any(jumps));
        contents.instructions.iter().for_each(|it| homes[it.index()] = Some(block.index()));
    }
    assert!(open.is_empty());
    for (value, instruction) in function.instructions() {
        let check = |operand: Value, user: usize| {
            assert!(homes[operand.index()].is_none_or(|home| graph.dominates(home, user)));
        };
        let home = homes[value.index()].unwrap();
        match &instruction.kind {
            Kind::Phi(incoming) => {
                assert_eq!(incoming.len(), graph.predecessors(home).len());
                incoming.iter().for_each(|&(from, operand)| check(operand, from.index()));
            }
            other => other.for_each_operand(|operand| check(operand, home)),
        }
    }
}

fn check(edges: &[Vec<usize>], random: &mut Random) -> Structured {
    let source = function_of(edges, random);
    let structured = structure(&source);
    check_shape(&structured);
    for seed in 0..8 {
        assert_eq!(trace(&source, seed), trace(&structured.function, seed), "on {edges:?}");
    }
    structured
}

#[test]
fn random_graphs_compute_what_they_did() {
    let mut random = Random(1);
    for _ in 0..3000 {
        check(&random_graph(&mut random), &mut random);
    }
}

#[test]
fn a_long_chain_of_early_exits_nests_only_so_far() {
    let links = 300;
    let mut edges: Vec<_> = (0..links).map(|node| vec![node + 1, links + 1]).collect();
    edges.extend([vec![links + 1], vec![links + 2], vec![]]);
    let constructs = check(&edges, &mut Random(1)).constructs;
    let encloses = |at: usize, (header, construct): (usize, &Option<Construct>)| matches!(construct, Some(Construct::Selection { merge }) if (header..merge.index()).contains(&at));
    let depth = |at| constructs.iter().enumerate().filter(|&it| encloses(at, it)).count();
    assert!((0..constructs.len()).map(depth).max() <= Some(super::MAX_DEPTH + 2));
}
