//! Blocks and branches, in the order that the schedule gives.

use hlslc_codegen::llvm::{self, Block};
use hlslc_codegen::view::{BlockId, Kind, Terminator, Value};

use super::{Device, Emitter};

/// The LLVM block of each block, and the one that the wave ends in.
struct Labels {
    blocks: Vec<Option<Block>>,
    end: Block,
}

impl Labels {
    fn of(&self, block: Option<BlockId>) -> Block {
        block.and_then(|block| self.blocks[block.index()]).unwrap_or(self.end)
    }
}

impl Emitter<'_> {
    pub(super) fn blocks(&self) {
        let (ir, schedule) = (&self.ir, &self.plan.schedule);
        let label = |block| schedule[block].is_reachable.then(|| ir.new_block());
        let labels =
            Labels { blocks: self.function.blocks.ids().map(label).collect(), end: ir.new_block() };
        ir.builder.jump(labels.of(Some(BlockId::new(0))));
        for block in schedule.blocks() {
            ir.enter(labels.of(Some(block)));
            self.begin_block(block, &labels);
            self.function.blocks[block]
                .instructions
                .iter()
                .for_each(|&value| self.instruction(value));
            self.end_block(block, &labels);
        }
        ir.enter(labels.end);
        match &self.device {
            Device::Host(host) => self.end_wave(host),
            Device::Cuda { .. } => ir.builder.ret(None),
        }
    }

    fn begin_block(&self, block: BlockId, labels: &Labels) {
        let (ir, schedule) = (&self.ir, &self.plan.schedule);
        let step = &schedule[block];
        self.block.set(block);
        self.values.borrow_mut().clear();
        let mask = if step.is_full { self.full_mask } else { self.unpark(block) };
        self.mask.set(mask);
        if step.may_be_empty {
            let body = ir.new_block();
            ir.builder.branch(self.any(mask), body, labels.of(schedule.next(block, &[])));
            ir.enter(body);
        }
        for &reunion in step.reunions.iter().filter(|_| !step.is_full) {
            self.park(reunion, mask, false);
        }
    }

    fn end_block(&self, block: BlockId, labels: &Labels) {
        let (ir, mask) = (&self.ir, self.mask.get());
        let terminator = &self.function.blocks[block].terminator;
        let mut targets = terminator.successors();
        targets.sort();
        targets.dedup();
        terminator.operand().into_iter().for_each(|value| self.recall(value));
        for &target in &targets {
            self.phi_operands(target).for_each(|(_, operand)| self.recall(operand));
        }
        if let (Device::Host(host), true) = (&self.device, targets.iter().any(|&to| to <= block)) {
            self.heed_stop(host);
        }
        let go_on = |targets: &[BlockId]| {
            ir.builder.jump(labels.of(self.plan.schedule.next(block, targets)))
        };
        if self.plan.schedule[block].parts_lanes || targets.len() < 2 {
            for &target in &targets {
                self.take_edge(target, ir.and(mask, self.leads_to(terminator, target)));
            }
            go_on(&targets);
            return;
        }

        let edges: Vec<_> = targets.iter().map(|_| ir.new_block()).collect();
        let edge = |target| edges[targets.binary_search(&target).expect("it is a target")];
        match *terminator {
            Terminator::Branch { condition, then, otherwise, .. } => {
                ir.builder.branch(self.scalar(condition), edge(then), edge(otherwise))
            }
            Terminator::Switch { selector, ref cases, default, .. } => {
                let selector = self.scalar(selector);
                let case = |&(value, target)| (selector.ty().int(value as i64), edge(target));
                ir.builder.switch(
                    selector,
                    edge(default),
                    &cases.iter().map(case).collect::<Vec<_>>(),
                )
            }
            _ => unreachable!("no other terminator has two targets"),
        };
        for &target in &targets {
            ir.enter(edge(target));
            self.take_edge(target, mask);
            go_on(&[target]);
        }
    }

    /// Whether a lane goes to one of the terminator's targets.
    fn leads_to(&self, terminator: &Terminator, target: BlockId) -> llvm::Value {
        let ir = &self.ir;
        match *terminator {
            Terminator::Branch { condition, then, otherwise, .. } if then != otherwise => {
                let condition = self.scalar(condition);
                if target == then { condition } else { ir.not(condition) }
            }
            Terminator::Switch { selector, ref cases, default, .. } => {
                let (selector, is_default) = (self.scalar(selector), target == default);
                let deciding = cases.iter().filter(|&&(_, to)| (to == target) != is_default);
                let matches =
                    deciding.map(|&(value, _)| ir.equal(selector, selector.ty().int(value as i64)));
                let any = matches.fold(ir.bool(false), |a, b| ir.or(a, b));
                if is_default { ir.not(any) } else { any }
            }
            _ => ir.bool(true),
        }
    }

    fn take_edge(&self, target: BlockId, mask: llvm::Value) {
        let schedule = &self.plan.schedule;
        let others_wait = schedule[self.block.get()].waiting.contains(&target);
        for (phi, operand) in self.phi_operands(target) {
            self.bring(phi, operand, mask, others_wait);
        }
        if !schedule[target].is_full && !schedule[target].is_reunion {
            self.park(target, mask, others_wait);
        }
    }

    /// Each phi of a block, with its operand from the current one.
    fn phi_operands(&self, target: BlockId) -> impl Iterator<Item = (Value, Value)> {
        self.function.blocks[target].instructions.iter().filter_map(|&phi| {
            let Kind::Phi(incoming) = &self.function[phi].kind else { return None };
            incoming
                .iter()
                .find(|&&(from, _)| from == self.block.get())
                .map(|&(_, value)| (phi, value))
        })
    }

    pub(super) fn barrier(&self) {
        match &self.device {
            Device::Host(host) => self.yield_to_other_waves(host),
            Device::Cuda { .. } => {
                self.ir.call("llvm.nvvm.barrier.cta.sync.aligned.all", &[self.ir.int(0)]);
            }
        }
    }

    /// Orders this thread's accesses, as the other threads of its group or of the device see them.
    pub(super) fn fence(&self, is_device_wide: bool) {
        match (&self.device, is_device_wide) {
            (Device::Host(_), true) => self.ir.builder.fence(),
            (Device::Host(_), false) => {}
            (Device::Cuda { .. }, true) => _ = self.ir.call("llvm.nvvm.membar.gl", &[]),
            (Device::Cuda { .. }, false) => _ = self.ir.call("llvm.nvvm.membar.cta", &[]),
        }
    }
}
