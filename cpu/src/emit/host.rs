//! The function that runs one group on the CPU.
//!
//! Waves take turns. Each runs until it ends or meets a barrier, and notes in its frame where to
//! go on. Rounds of turns follow each other until no wave waits.

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::mem::offset_of;

use hlslc_codegen::llvm::{self, Block, Value};
use hlslc_codegen::view::Scalar;

use super::ir::Ir;
use super::{Device, Emitter};
use crate::Shader;
use crate::abi::{Check, Environment, MAX_VECTOR_BYTES};

/// The name of the [`crate::abi::RunGroup`].
pub const ENTRY_NAME: &CStr = c"run_group";

/// A frame starts with where its wave goes on: one of these, or the number of a barrier.
const FROM_START: u32 = 0;
const NOWHERE: u32 = u32::MAX;

pub struct Host {
    /// The number of the wave whose turn it is.
    pub wave: Value,
    frame: Value,
    /// The jump that ends what each turn starts with.
    pub turn_start: Value,
    /// Where a masked or stray load reads, and where such a store writes.
    pub zeros: Value,
    pub sink: Value,
    /// The floating-point mode to restore, if it is changed.
    callers_mode: Option<Value>,
    /// Variables: the next turn's wave and frame, whether this is the first round, and whether any
    /// wave waits for another.
    next_wave: Value,
    next_frame: Value,
    is_first_round: Value,
    any_waits: Value,
    round: Block,
    turn: Block,
    /// Chooses where the wave goes on. It stays empty until every barrier is known.
    dispatch: Block,
    start: Block,
    turn_end: Block,
    finished: Block,
    after_barriers: RefCell<Vec<Block>>,
    frame_size: Cell<u64>,
    frame_alignment: Cell<u64>,
}

/// Emits what comes before a wave's first block. Gives the mask of the lanes that it has, too.
pub(super) fn begin(shader: &Shader, module: llvm::Module) -> (Ir, Device, Value) {
    let (pointer, word, group) = (module.pointer(0), module.scalar(Scalar::I32), shader.group);
    let ir = Ir::new(
        module,
        &ENTRY_NAME.to_string_lossy(),
        &[pointer, word, word, word],
        group.wave_size,
    );
    // A frame that is larger than the guard page must not step over it.
    ir.function.add_string_attribute("probe-stack", "inline-asm");
    let (builder, flag) = (&ir.builder, ir.ty(Scalar::Bool));
    let scratch = ir.module.byte().array(MAX_VECTOR_BYTES);
    let zeros = ir.module.add_global("zeros", scratch, 0, llvm::Linkage::LLVMPrivateLinkage);
    zeros.set_initializer(scratch.zero());
    zeros.set_read_only();
    let [next_wave, next_frame, is_first_round, any_waits, sink] =
        [word, pointer, flag, flag, scratch].map(|ty| ir.variable(ty));
    let [round, turn, dispatch, start, turn_end, finished] = [(); 6].map(|()| ir.new_block());

    let callers_mode = shader.flushes_on_host().then(|| flush_denormals(&ir));
    builder.store(is_first_round, ir.bool(true));
    builder.jump(round);
    ir.enter(round);
    builder.store(next_wave, ir.int(0));
    builder.store(next_frame, environment(&ir, offset_of!(Environment, frames)));
    builder.store(any_waits, ir.bool(false));
    builder.jump(turn);
    ir.enter(turn);
    let (wave, frame) = (builder.load(word, next_wave), builder.load(pointer, next_frame));
    let full_mask = match group.threads() % group.wave_size {
        0 => ir.spread(ir.bool(true)),
        _ => {
            let first = ir.mul(wave, ir.int(group.wave_size));
            ir.below(ir.add(first, ir.numbers(0..group.wave_size)), ir.int(group.threads()))
        }
    };
    let turn_start = builder.jump(dispatch);
    ir.enter(start);
    let host = Host {
        wave,
        frame,
        turn_start,
        zeros,
        sink,
        callers_mode,
        next_wave,
        next_frame,
        is_first_round,
        any_waits,
        round,
        turn,
        dispatch,
        start,
        turn_end,
        finished,
        after_barriers: RefCell::default(),
        frame_size: Cell::new(size_of::<u32>() as u64),
        frame_alignment: Cell::new(size_of::<u32>() as u64),
    };
    (ir, Device::Host(host), full_mask)
}

/// Gives the mode as it was.
fn flush_denormals(ir: &Ir) -> Value {
    let (mode, flush) = if cfg!(target_arch = "x86_64") {
        let (word, saved) = (ir.ty(Scalar::I32), ir.variable(ir.ty(Scalar::I32)));
        ir.call("llvm.x86.sse.stmxcsr", &[saved]);
        (ir.builder.load(word, saved), 1 << 15 | 1 << 6)
    } else {
        (ir.call("llvm.aarch64.get.fpcr", &[]), 1 << 24)
    };
    set_mode(ir, ir.or(mode, mode.ty().int(flush)));
    mode
}

fn set_mode(ir: &Ir, mode: Value) {
    if cfg!(target_arch = "x86_64") {
        let variable = ir.variable(mode.ty());
        ir.builder.store(variable, mode);
        ir.call("llvm.x86.sse.ldmxcsr", &[variable]);
    } else {
        ir.call("llvm.aarch64.set.fpcr", &[mode]);
    }
}

/// A pointer in the [`Environment`].
pub fn environment(ir: &Ir, offset: usize) -> Value {
    ir.in_prologue(|| ir.field(ir.module.pointer(0), ir.function.parameter(0), offset))
}

impl Emitter<'_> {
    /// Only what a CUDA kernel never comes to may ask.
    pub(super) fn host(&self) -> &Host {
        match &self.device {
            Device::Host(host) => host,
            Device::Cuda { .. } => unreachable!("a CUDA kernel has no host"),
        }
    }

    /// The address of new memory in the wave's frame.
    pub(super) fn in_frame(&self, size: u64, alignment: u64) -> Value {
        let (ir, host) = (&self.ir, self.host());
        let offset = host.frame_size.get().next_multiple_of(alignment);
        host.frame_size.set(offset + size);
        host.frame_alignment.set(host.frame_alignment.get().max(alignment));
        ir.before(host.turn_start, || ir.offset(host.frame, ir.int(offset as u32)))
    }

    /// Fills memory with zeros when a wave starts.
    pub(super) fn clear_at_start(&self, address: Value, size: u32) {
        let ir = &self.ir;
        let fill = ir.module.intrinsic("llvm.memset", &[address.ty(), ir.ty(Scalar::I32)]);
        let arguments = [address, ir.module.byte().zero(), ir.int(size), ir.bool(false)];
        ir.before(self.host().start.terminator(), || ir.builder.call(fill, &arguments));
    }

    /// Leaves the group if the dispatch has run out of time.
    pub(super) fn heed_stop(&self, host: &Host) {
        let ir = &self.ir;
        let stop = ir
            .builder
            .load(ir.module.byte(), environment(ir, offset_of!(Environment, stop)))
            .volatile();
        let onward = ir.new_block();
        ir.module.expect_taken(ir.builder.branch(
            ir.equal(stop, stop.ty().zero()),
            onward,
            host.finished,
        ));
        ir.enter(onward);
    }

    pub(super) fn yield_to_other_waves(&self, host: &Host) {
        let ir = &self.ir;
        if self.shader.is_checked {
            self.check(Check::Barrier, self.mask.get(), &[]);
        }
        self.suspended(|| {
            let (after, mut all) = (ir.new_block(), host.after_barriers.borrow_mut());
            all.push(after);
            ir.builder.store(host.frame, ir.int(all.len() as u32));
            ir.builder.store(host.any_waits, ir.bool(true));
            ir.builder.jump(host.turn_end);
            ir.enter(after);
        });
    }

    /// Emits what follows a wave's last block, and closes the loops that [`begin`] opened.
    pub(super) fn end_wave(&self, host: &Host) {
        let (ir, builder, waves) = (&self.ir, &self.ir.builder, self.shader.group.waves());
        let (flag, has_barriers) = (ir.ty(Scalar::Bool), self.plan.homes.has_barriers);
        let frame_size = host.frame_size.get().next_multiple_of(host.frame_alignment.get());
        if has_barriers {
            builder.store(host.frame, ir.int(NOWHERE));
        }
        builder.jump(host.turn_end);

        builder.move_to_end(host.dispatch);
        let is_first = builder.load(flag, host.is_first_round);
        let place =
            ir.select(is_first, ir.int(FROM_START), builder.load(ir.ty(Scalar::I32), host.frame));
        let places = [host.start].into_iter().chain(host.after_barriers.take());
        let cases: Vec<_> = (FROM_START..).map(|number| ir.int(number)).zip(places).collect();
        builder.switch(place, host.turn_end, &cases);

        builder.move_to_end(host.turn_end);
        let (next, round_end) = (ir.add(host.wave, ir.int(1)), ir.new_block());
        builder.store(host.next_wave, next);
        if has_barriers {
            builder.store(host.next_frame, ir.offset(host.frame, ir.int(frame_size as u32)));
        }
        builder.branch(ir.below(next, ir.int(waves)), host.turn, round_end);

        ir.enter(round_end);
        if has_barriers {
            if self.shader.is_checked {
                self.all_waiting();
            }
            builder.store(host.is_first_round, ir.bool(false));
            builder.branch(builder.load(flag, host.any_waits), host.round, host.finished);
        } else {
            builder.jump(host.finished);
        }
        ir.enter(host.finished);
        host.callers_mode.into_iter().for_each(|mode| set_mode(ir, mode));
        builder.ret(None);
        self.needs.borrow_mut().footprint.frames =
            frame_size * u64::from(if has_barriers { waves } else { 1 });
    }
}
