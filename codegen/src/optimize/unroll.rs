//! Replaces loops with a copy of their body for each iteration.

use hlslc_frontend::program::LoopHint;
use hlslc_frontend::{Diagnostic, Diagnostics, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::trips::{Body, Iteration, Visit, simulate};
use crate::Target;
use crate::address::{accesses, pointer_position, root_of};
use crate::blocks::Blocks;
use crate::emit::{Callee, Emitter, space};
use crate::graph::Loop;
use crate::llvm::{Block, Opcode, TypeKind, Value};
use crate::view::TextureOp;

/// The most iterations of an `[unroll]` loop that states no count.
const MOST_ITERATIONS: usize = 1024;

/// The most instructions that unrolling may make in one function.
const MOST_INSTRUCTIONS: usize = 1 << 20;

/// The same for a loop with no attribute, which is unrolled only to free an array from memory.
const MOST_UNASKED_INSTRUCTIONS: usize = 192;

/// The same for a loop that a driver can unroll, if copies of it would have little to fold.
const MOST_HINTED_INSTRUCTIONS: usize = 128;

/// A loop that is known to end, and that there is a reason to unroll.
struct Plan {
    header: usize,
    body: Body,
    iterations: Vec<Iteration>,
    /// Whether the only reason is to free an array.
    is_optional: bool,
}

impl Plan {
    fn unrolled_size(&self) -> usize {
        let visits = self.iterations.iter().flat_map(|it| self.body.blocks.iter().zip(it));
        let runs = visits.filter(|&(_, &visit)| visit != Visit::Skipped);
        runs.map(|(block, _)| block.instructions().count()).sum()
    }
}

/// What unrolling has done to one function.
#[derive(Clone, Default)]
pub struct Growth {
    instructions: usize,
    /// The first `[unroll]` loop that there was no room for.
    refused: Option<Span>,
}

impl Growth {
    pub fn error(&self) -> Option<Diagnostic> {
        let message = || {
            format!(
                "unrolling this loop passes the limit of {MOST_INSTRUCTIONS} instructions in one function"
            )
        };
        self.refused.map(|span| Diagnostic::error(span, message()))
    }
}

/// Unrolls the loops that should be, but none inside another of them. Says whether it did any.
/// The old blocks stay, unreachable, for `simplifycfg` to remove.
pub fn unroll_loops(ir: &Emitter, function: Value, target: &Target, growth: &mut Growth) -> bool {
    let blocks = Blocks::of(function);
    let loops: Vec<_> = blocks.graph.loops().collect();
    if loops.is_empty() {
        return false;
    }
    let needed = needed_constants(ir, function);
    // Inner loops go first, so that they are folded before they are copied.
    let (mut plans, mut planned) = (Vec::new(), FxHashSet::default());
    let mut waiting = FxHashSet::default();
    for found in loops.iter().rev() {
        let (body, is_needed) = body_of(&blocks, found, &needed);
        if body.blocks.iter().any(|block| waiting.contains(block)) {
            planned.extend(body.blocks);
        } else if let Some(plan) = plan(ir, &blocks, found.header, body, is_needed, target) {
            planned.extend(&plan.body.blocks);
            waiting.extend(plan.body.blocks.iter().copied().filter(|_| !plan.is_optional));
            plans.push(plan);
        }
    }
    let mut stuck = FxHashMap::default();
    let mut is_freed = |variable: Value| {
        let stays = |&access: &Value| is_indexed(access) && !planned.contains(&access.block());
        !*stuck.entry(variable).or_insert_with(|| accesses(variable).iter().any(stays))
    };
    plans.retain(|plan| !plan.is_optional || indexed_locals(&plan.body).any(&mut is_freed));

    let mut replaced = FxHashSet::default();
    for plan in plans {
        let Plan { header, body, iterations, .. } = &plan;
        if body.blocks.iter().any(|block| replaced.contains(block)) {
            continue;
        }
        let grown = growth.instructions + plan.unrolled_size();
        if grown > MOST_INSTRUCTIONS {
            let hint = blocks.loop_hint(ir, *header);
            growth.refused = growth.refused.or(hint.map(|(_, span)| span));
            continue;
        }
        growth.instructions = grown;
        blocks.latches(*header).for_each(|latch| ir.remove_loop_hint(latch));
        keep_results_in_memory(ir, body);
        unroll(ir, body, iterations);
        replaced.extend(plan.body.blocks);
    }
    !replaced.is_empty()
}

/// Also says whether something that must be constant depends on the loop.
fn body_of(blocks: &Blocks, found: &Loop, needed: &[(Value, Value)]) -> (Body, bool) {
    let waiting = needed.iter().filter(|&&(_, operand)| depends_on_loop(blocks, found, operand));
    let waiting: Vec<_> = waiting.map(|(user, _)| blocks.nodes[&user.block()]).collect();
    let is_needed = !waiting.is_empty();
    let list: Vec<_> =
        extended_to(blocks, found, waiting).iter().map(|&node| blocks.list[node]).collect();
    (Body { positions: list.iter().copied().zip(0..).collect(), blocks: list }, is_needed)
}

fn plan(
    ir: &Emitter,
    blocks: &Blocks,
    header: usize,
    body: Body,
    is_needed: bool,
    target: &Target,
) -> Option<Plan> {
    let size = body.instructions().count();
    let indexes_a_local = indexed_locals(&body).next().is_some();
    let is_left = target.has_unroll_hint && !is_needed && folds_little(&body);
    let (most, is_optional) = match blocks.loop_hint(ir, header) {
        Some((LoopHint::Unroll(count), _)) => {
            let room = if is_left && !indexes_a_local {
                MOST_HINTED_INSTRUCTIONS
            } else {
                MOST_INSTRUCTIONS
            };
            ((count.unwrap_or(0) as usize).max(MOST_ITERATIONS).min(room / size), false)
        }
        None if is_needed => (MOST_ITERATIONS.min(MOST_INSTRUCTIONS / size), false),
        None if indexes_a_local && is_left => (MOST_HINTED_INSTRUCTIONS / size, true),
        None if indexes_a_local => (MOST_UNASKED_INSTRUCTIONS / size, true),
        _ => return None,
    };
    let iterations = simulate(ir, &body, most)?;
    Some(Plan { header, body, iterations, is_optional })
}

/// Whether it skips parts of its body, or has no integer to count with. DXC leaves such a loop to
/// the driver too.
fn folds_little(body: &Body) -> bool {
    let branches = body.blocks.iter().filter(|block| block.terminator().condition().is_some());
    let is_integer = |phi: Value| phi.ty().scalar().is_some_and(|scalar| !scalar.is_float());
    branches.count() > 2 || !body.header().phis().any(is_integer)
}

pub fn report_failures(ir: &Emitter, function: Value, diagnostics: &mut Diagnostics) {
    let blocks = Blocks::of(function);
    let mut reported = FxHashSet::default();
    for &header in blocks.graph.order() {
        if let Some((LoopHint::Unroll(None), span)) = blocks.loop_hint(ir, header)
            && reported.insert(span)
        {
            let message = format!(
                "cannot unroll this loop: it is not known to end within the limit of {MOST_ITERATIONS} iterations \
                 and {MOST_INSTRUCTIONS} instructions; give its bound as '[unroll(N)]'"
            );
            diagnostics.error(span, message);
        }
    }
}

/// The operands that every target needs to be constant in the end, each with its instruction:
/// texel offsets, and whatever picks among different resources.
fn needed_constants(ir: &Emitter, function: Value) -> Vec<(Value, Value)> {
    let is_name = |value: &Value| value.ty().kind() == TypeKind::Pointer(space::RESOURCE);
    let picks =
        function.locals().flat_map(accesses).filter(is_name).map(|load| (load, load.operand(0)));
    let offset = |call: Value| {
        let Callee::Texture(texture) = ir.callee(call)? else { return None };
        let offset = call
            .arguments()
            .nth_back(texture.clamp.into())
            .filter(|offset| !offset.is_constant())?;
        (texture.offsets == 1 && matches!(texture.op, TextureOp::Sample | TextureOp::Fetch))
            .then_some((call, offset))
    };
    let textures = ir.calls(|callee| matches!(callee, Callee::Texture(_))).into_iter();
    let offsets = textures.filter(|call| call.block().function() == function).filter_map(offset);
    let choices =
        function.instructions().filter(|choice| choice.is(Opcode::LLVMSelect) && is_name(choice));
    picks.chain(offsets).chain(choices.map(|choice| (choice, choice.operand(0)))).collect()
}

/// Whether a value is computed from one of a loop's.
fn depends_on_loop(blocks: &Blocks, found: &Loop, value: Value) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
    while let Some(value) = pending.pop() {
        if value.is_instruction() && seen.insert(value) {
            if !value.is(Opcode::LLVMPHI) {
                pending.extend(value.operands());
            } else if blocks
                .nodes
                .get(&value.block())
                .is_some_and(|node| found.nodes.contains(node))
            {
                return true;
            }
        }
    }
    false
}

/// A loop's nodes, and those on the way from it to some others: a block that ends in `return` or
/// `break` is in the loop in the source, but not in the graph.
fn extended_to(blocks: &Blocks, found: &Loop, mut pending: Vec<usize>) -> Vec<usize> {
    let mut nodes = found.nodes.clone();
    while let Some(node) = pending.pop() {
        if !nodes.contains(&node) {
            nodes.push(node);
            pending.extend(blocks.graph.predecessors(node));
        }
    }
    nodes.sort_by_key(|&node| blocks.graph.rank(node));
    nodes
}

/// Whether a load or store has an index that is not constant.
fn is_indexed(access: Value) -> bool {
    let is_step = |pointer: &Value| pointer.is(Opcode::LLVMGetElementPtr);
    let last = pointer_position(access).map(|at| access.operand(at)).filter(is_step);
    let mut steps = std::iter::successors(last, |step| Some(step.operand(0)).filter(is_step));
    steps.any(|step| step.operands().skip(1).any(|index| !index.is_constant()))
}

fn indexed_locals(body: &Body) -> impl Iterator<Item = Value> {
    let roots =
        body.instructions().filter_map(|it| Some(root_of(it.operand(pointer_position(it)?))));
    roots.filter(|root| root.is(Opcode::LLVMAlloca))
}

/// Passes the loop's results out through variables, since each will have a definition in every
/// iteration. SROA makes the phis afterwards.
fn keep_results_in_memory(ir: &Emitter, body: &Body) {
    // An address cannot go through a phi, so it is computed again where it is used. Going
    // backwards, its operands are then seen to be results too.
    for value in body.instructions().collect::<Vec<_>>().into_iter().rev() {
        let is_address =
            matches!(value.ty().kind(), TypeKind::Pointer(space) if space != space::RESOURCE);
        let mut variable = None;
        for user in value.users().filter(|user| !body.contains(user.block())).collect::<Vec<_>>() {
            for (position, _) in (0..).zip(user.operands()).filter(|&(_, operand)| operand == value)
            {
                let edge = user
                    .is(Opcode::LLVMPHI)
                    .then(|| user.incoming().nth(position as usize))
                    .flatten();
                let point = match edge {
                    Some((from, _)) if body.contains(from) => continue,
                    Some((from, _)) => from.terminator(),
                    None => user,
                };
                let variable =
                    (!is_address).then(|| *variable.get_or_insert_with(|| store_after(ir, value)));
                ir.builder.move_before(point);
                let replacement = match variable {
                    Some(variable) => ir.builder.load(value.ty(), variable),
                    None => ir.builder.copy(value),
                };
                user.set_operand(position, replacement);
            }
        }
    }
}

fn store_after(ir: &Emitter, value: Value) -> Value {
    ir.builder.move_to_start(value.block().function().entry_block());
    let variable = ir.builder.alloca(value.ty());
    match value.next_instruction().filter(|_| !value.is(Opcode::LLVMPHI)) {
        Some(next) => ir.builder.move_before(next),
        None => ir.builder.move_to_start(value.block()),
    }
    ir.builder.store(variable, value);
    variable
}

/// One iteration's copies of the body's blocks and values.
#[derive(Default)]
struct Copies {
    blocks: FxHashMap<Block, Block>,
    values: FxHashMap<Value, Value>,
}

impl Copies {
    /// Starts with the blocks that run, and their phis.
    fn new(ir: &Emitter, body: &Body, iteration: &Iteration) -> Self {
        let mut copies = Self::default();
        for (&block, _) in
            body.blocks.iter().zip(iteration).filter(|&(_, &visit)| visit != Visit::Skipped)
        {
            let copy = block.function().append_block(c"unrolled");
            copy.move_before(body.header());
            ir.builder.move_to_end(copy);
            copies.blocks.insert(block, copy);
            copies.values.extend(block.phis().map(|phi| (phi, ir.builder.phi(phi.ty()))));
        }
        copies
    }

    fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }

    /// Gives the target's phis their values for a copy of an edge, and says where that copy leads.
    fn connect(&self, from: Block, to: Block, destination: &Copies) -> Block {
        let source = self.blocks.get(&from).copied().unwrap_or(from);
        for phi in to.phis() {
            if let Some(value) = phi.incoming_from(from) {
                destination.value(phi).add_incoming(source, self.value(value));
            }
        }
        destination.blocks.get(&to).copied().unwrap_or(to)
    }
}

fn unroll(ir: &Emitter, body: &Body, iterations: &[Iteration]) {
    let (header, outside) = (body.header(), Copies::default());
    let mut current = Copies::new(ir, body, &iterations[0]);
    let mut entries: Vec<_> =
        header.entries().filter(|branch| !body.contains(branch.block())).collect();
    entries.dedup();
    for branch in entries {
        for (index, _) in branch.successors().enumerate().filter(|&(_, to)| to == header) {
            branch.set_successor(index, outside.connect(branch.block(), header, &current));
        }
    }
    for (number, iteration) in iterations.iter().enumerate() {
        let next =
            iterations.get(number + 1).map(|next| Copies::new(ir, body, next)).unwrap_or_default();
        for (&block, &visit) in
            body.blocks.iter().zip(iteration).filter(|&(_, &visit)| visit != Visit::Skipped)
        {
            ir.builder.move_to_end(current.blocks[&block]);
            let branch = copy_instructions(ir, block, visit, &mut current);
            for (index, to) in branch.successors().enumerate() {
                let destination = if to == header { &next } else { &current };
                branch.set_successor(index, current.connect(block, to, destination));
            }
        }
        current = next;
    }
}

/// Gives the copy's terminator, which still leads to the original blocks.
fn copy_instructions(ir: &Emitter, block: Block, visit: Visit, copies: &mut Copies) -> Value {
    for instruction in block.instructions().filter(|instruction| !instruction.is(Opcode::LLVMPHI)) {
        for note in ir.notes(instruction) {
            ir.builder.note(note.with_value(note.value().map(|value| copies.value(value))));
        }
        if let Visit::Takes(edge) = visit
            && instruction == block.terminator()
            && let Some(target) = instruction.successors().nth(edge)
        {
            return ir.builder.jump(target);
        }
        let copy = ir.builder.copy(instruction);
        for (position, operand) in (0..).zip(instruction.operands()) {
            if let Some(&replacement) = copies.values.get(&operand) {
                copy.set_operand(position, replacement);
            }
        }
        copies.values.insert(instruction, copy);
    }
    copies.blocks[&block].terminator()
}
