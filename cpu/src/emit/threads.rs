//! The values that tell a thread which one it is.

use hlslc_codegen::llvm::Value;
use hlslc_codegen::view::SystemOp;

use super::ir::Components;
use super::{Device, Emitter, cuda, one};

impl Emitter<'_> {
    pub(super) fn system_value(&self, value: SystemOp) -> Components {
        let (ir, group) = (&self.ir, self.shader.group);
        match value {
            SystemOp::GroupId => (0..3).map(|axis| self.group_id(axis)).collect(),
            SystemOp::GroupThreadId => (0..3).map(|axis| self.thread_id(axis)).collect(),
            SystemOp::DispatchThreadId => {
                let first = |axis| ir.mul(self.group_id(axis), ir.int(group.size[axis]));
                (0..3).map(|axis| ir.add(first(axis), self.thread_id(axis))).collect()
            }
            SystemOp::GroupIndex => one(self.group_index()),
            SystemOp::LaneIndex => one(self.lane_index()),
            SystemOp::LaneCount => one(ir.int(group.wave_size)),
            SystemOp::IsHelperLane => one(ir.bool(false)),
            SystemOp::RenderTargetSampleCount => self.unsupported("a render target"),
        }
    }

    pub(super) fn lane_index(&self) -> Value {
        match self.device {
            Device::Host(_) => self.ir.numbers(0..self.ir.width),
            Device::Cuda { .. } => self.ir.call("llvm.nvvm.read.ptx.sreg.laneid", &[]),
        }
    }

    pub(super) fn group_index(&self) -> Value {
        let (ir, group) = (&self.ir, self.shader.group);
        if !group.has_square_quads {
            return self.position();
        }
        let inward =
            |outer, axis| ir.add(ir.mul(outer, ir.int(group.size[axis])), self.thread_id(axis));
        (0..3).rev().fold(ir.int(0), inward)
    }

    fn group_id(&self, axis: usize) -> Value {
        match self.device {
            Device::Host(_) => self.ir.function.parameter(1 + axis as u32),
            Device::Cuda { .. } => cuda::special_register(&self.ir, "ctaid", axis),
        }
    }

    /// Of the wave's first lane among all the group's lanes.
    fn first_position(&self) -> Value {
        let (ir, group) = (&self.ir, self.shader.group);
        match &self.device {
            Device::Host(host) => ir.mul(host.wave, ir.int(group.wave_size)),
            Device::Cuda { .. } => ir.sub(self.position(), self.lane_index()),
        }
    }

    fn position(&self) -> Value {
        match self.device {
            Device::Host(_) => self.ir.add(self.first_position(), self.lane_index()),
            Device::Cuda { .. } => cuda::thread_index(&self.ir, self.shader.group.size),
        }
    }

    fn thread_id(&self, axis: usize) -> Value {
        let (ir, group) = (&self.ir, self.shader.group);
        let digit =
            |number, unit: u32, base: u32| ir.urem(ir.udiv(number, ir.int(unit)), ir.int(base));
        let (run, size) = (group.size[..axis].iter().product(), group.size[axis]);
        if size == 1 {
            ir.int(0)
        } else if group.has_square_quads && axis < 2 {
            let unit = if axis == 0 { 4 } else { 2 * run };
            let quad = digit(self.position(), unit, size / 2);
            ir.add(ir.mul(quad, ir.int(2)), digit(self.position(), 1 << axis, 2))
        } else if matches!(self.device, Device::Cuda { .. }) {
            cuda::special_register(ir, "tid", axis)
        } else if !group.varies(axis) {
            digit(self.first_position(), run, size)
        } else if axis == 0 && size.is_multiple_of(group.wave_size) {
            ir.add(digit(self.first_position(), 1, size), self.lane_index())
        } else {
            digit(self.position(), run, size)
        }
    }
}
