//! Moving between a wave and its lanes. On a GPU every thread of the warp must do so together.

use hlslc_codegen::llvm::{Opcode, Type, Value};

use super::ir::{Components, scalar_of};
use super::{Device, Emitter};

impl Emitter<'_> {
    /// An integer with a bit for each lane, whether or not it is active.
    pub(super) fn ballot(&self, condition: Value) -> Value {
        let ir = &self.ir;
        match self.device {
            Device::Host(_) => ir.builder.cast(
                Opcode::LLVMBitCast,
                ir.spread(condition),
                ir.module.integer(ir.width),
            ),
            Device::Cuda { members } => {
                ir.call("llvm.nvvm.vote.ballot.sync", &[members, condition])
            }
        }
    }

    pub(super) fn any(&self, condition: Value) -> Value {
        self.ir.is_nonzero(self.ballot(condition))
    }

    pub(super) fn all(&self, condition: Value) -> Value {
        let bits = self.ballot(condition);
        self.ir.equal(bits, self.ir.not(bits.ty().zero()))
    }

    pub(super) fn active(&self, condition: Value) -> Value {
        self.ir.and(self.mask.get(), condition)
    }

    /// A count or position within a ballot, as an `i32`.
    pub(super) fn as_word(&self, number: Value) -> Value {
        self.ir.resize(number, self.shader.group.wave_size, 32)
    }

    pub(super) fn first_lane(&self, ballot: Value) -> Value {
        self.as_word(self.ir.count_zeros("llvm.cttz", ballot))
    }

    /// The value in the lane that each lane names. The result is uniform if either operand is.
    pub(super) fn read_lane(&self, value: Value, lane: Value) -> Value {
        let (ir, builder) = (&self.ir, &self.ir.builder);
        let last = ir.int(self.shader.group.wave_size - 1);
        let lane = ir.and(lane, last);
        if let Device::Cuda { members } = self.device {
            let read = |word| ir.call("llvm.nvvm.shfl.sync.idx.i32", &[members, word, lane, last]);
            return ir.join_words(
                &ir.words(value).into_iter().map(read).collect::<Components>(),
                scalar_of(value),
            );
        }
        if !value.ty().is_vector() {
            value
        } else if !lane.ty().is_vector() {
            builder.extract_element(value, lane)
        } else if lane.is_constant() {
            builder.shuffle(value, value, lane)
        } else {
            self.collect_lanes(|at| builder.extract_element(value, self.in_lane(lane, at)))
        }
    }

    pub(super) fn in_lane(&self, value: Value, lane: u32) -> Value {
        if value.ty().is_vector() {
            self.ir.builder.extract_element(value, self.ir.int(lane))
        } else {
            value
        }
    }

    pub(super) fn collect_lanes(&self, value_of: impl Fn(u32) -> Value) -> Value {
        let ir = &self.ir;
        let insert = |vector, lane| ir.builder.insert_element(vector, value_of(lane), ir.int(lane));
        (1..ir.width).fold(ir.spread(value_of(0)), insert)
    }

    /// Folds over the lanes of a ballot that is not empty, lowest first.
    pub(super) fn fold_lanes(
        &self,
        ballot: Value,
        initial: &[Value],
        step: impl FnOnce(Value, &[Value]) -> Components,
    ) -> Components {
        let ir = &self.ir;
        let mut state = ir.repeat(&[initial, &[ballot]].concat(), |state| {
            let (&remaining, folded) = state.split_last().expect("the ballot is last");
            let mut next = step(self.first_lane(remaining), folded);
            let rest = ir.and(remaining, ir.sub(remaining, remaining.ty().int(1)));
            next.push(rest);
            (next, ir.is_nonzero(rest))
        });
        state.pop();
        state
    }

    /// Runs scalar code for each lane of `mask` in turn. In the others, its results are zero.
    pub(super) fn each_lane(
        &self,
        mask: Value,
        operands: &[Value],
        results: &[Type],
        body: impl FnOnce(&[Value]) -> Components,
    ) -> Components {
        let (ir, builder) = (&self.ir, &self.ir.builder);
        if ir.width == 1 {
            return ir.guarded(mask, results, || body(operands));
        }
        let spill = |value: Value| {
            let variable = ir.variable(value.ty());
            builder.store(variable, value);
            (variable, value.ty())
        };
        let inputs: Vec<_> = operands.iter().map(|&value| spill(ir.spread(value))).collect();
        let outputs: Vec<_> = results.iter().map(|ty| spill(ty.vector(ir.width).zero())).collect();
        let ballot = self.ballot(mask);
        ir.guarded(ir.is_nonzero(ballot), &[], || {
            self.fold_lanes(ballot, &[], |lane, _| {
                let element = |&(variable, ty): &(Value, Type)| {
                    builder.address(ty.part(0), variable, &[lane])
                };
                let scalars: Components = inputs
                    .iter()
                    .map(|input| builder.load(input.1.part(0), element(input)))
                    .collect();
                for (output, result) in outputs.iter().zip(body(&scalars)) {
                    builder.store(element(output), result);
                }
                Components::new()
            })
        });
        outputs.into_iter().map(|(variable, ty)| builder.load(ty, variable)).collect()
    }
}
