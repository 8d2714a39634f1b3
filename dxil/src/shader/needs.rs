//! What one function needs of the device and of the shader that calls it.

use hlslc_codegen::view::Role;
use hlslc_frontend::options::Stage;

use super::{Flags, Function, Shader, flags};
use crate::ir::{Body, DxOp, Instruction, Module, Stages};

#[derive(Clone, Copy)]
pub struct Needs {
    pub flags: Flags,
    /// Those that may run it.
    pub stages: Stages,
    /// The N of the first shader model 6.N that it can be linked for.
    pub model: u8,
}

impl Needs {
    pub const NOTHING: Self = Self { flags: Flags::empty(), stages: Stages::ANY, model: 0 };

    pub(super) fn of(shader: &Shader, function: &Function, module: &Module, body: &Body) -> Self {
        let mut needs =
            Self { flags: flags::of_function(shader, function, module, body), ..Self::NOTHING };
        for &op in &function.usage.operations {
            use DxOp::*;
            // The linker can express these in older operations.
            let is_translated =
                matches!(op, RawBufferLoad | RawBufferStore | QuadVote | BarrierByMemoryType);
            let takes_quads = op.stages() == Stages::QUADS && shader.validator() < 8;
            let stages =
                if takes_quads { Stages::of(&[Stage::Library, Stage::Pixel]) } else { op.stages() };
            needs.require(stages, if is_translated { 0 } else { op.model() });
        }
        if body.in_order().any(|(_, instruction)| flags::is_group_barrier(module, instruction)) {
            needs.require(Stages::GROUP.with(&[Stage::Library]), 0);
        }
        for (_, instruction) in body.in_order() {
            needs.require_for_barrier(module, instruction);
        }
        if function.usage.resources.values().any(|usage| usage.atomic_64) {
            needs.require(Stages::ANY, 6);
        }
        if let Role::EntryPoint(index) = function.role {
            let entry = &shader.entries[index];
            let has_derivatives = needs.flags.contains(Flags::USES_DERIVATIVES);
            let model = match (entry.stage, entry.wave_size) {
                (Stage::Node, _) => 8,
                (_, Some(size)) if size.max != 0 => 8,
                (_, Some(_)) => 6,
                (stage, _) if has_derivatives && Stages::GROUP.contains(stage) => 6,
                (Stage::Mesh | Stage::Amplification, _) => 5,
                (stage, _) if Stages::DISPATCH.contains(stage) => 3,
                _ => 0,
            };
            needs.require(
                Stages::of(&[entry.stage]),
                if shader.validator() >= 8 { model } else { 0 },
            );
        }
        // Before 1.8, only the first features had any say in the model.
        let first = Flags::LOW_PRECISION
            | Flags::NATIVE_LOW_PRECISION
            | Flags::VIEW_ID
            | Flags::BARYCENTRICS;
        let counted = if shader.validator() >= 8 { needs.flags } else { needs.flags & first };
        needs.require(Stages::ANY, counted.model());
        if shader.validator() < 8 {
            needs.require(Stages::BEFORE_NODES, 0);
        }
        // 1.6 does not know that a linker can take the annotations off handles.
        if shader.validator() == 6
            && shader.options.shader_model.0 == 6
            && !function.usage.resources.is_empty()
        {
            needs.require(Stages::ANY, 6);
        }
        needs
    }

    fn require_for_barrier(&mut self, module: &Module, instruction: &Instruction) {
        const NODE_MEMORY: u64 = 12;
        const ALL_MEMORY: u64 = 15;
        const REORDER_SCOPE: u64 = 8;
        if !matches!(
            instruction.dx_op(),
            Some(DxOp::BarrierByMemoryType | DxOp::BarrierByMemoryHandle)
        ) {
            return;
        }
        let [memory, semantics] =
            [0, 1].map(|at| module.constants.bits(instruction.operands[at]).unwrap_or(0));
        if semantics & REORDER_SCOPE != 0 {
            self.require(Stages::REORDERERS, 9);
        } else if memory & NODE_MEMORY != 0 && memory != ALL_MEMORY {
            self.require(Stages::NODE.with(&[Stage::Library]), 8);
        }
    }

    fn require(&mut self, stages: Stages, model: u8) {
        self.stages = self.stages.intersection(stages);
        self.model = self.model.max(model);
    }
}
