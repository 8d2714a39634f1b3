//! Barriers, discards, debugging and values that the device supplies.

use hlslc_codegen::view::{self, Barrier, Scalar, SystemOp, Value};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{ExprId, ExprKind};
use spirv::{
    BuiltIn, Capability, Decoration, MemoryAccess, MemorySemantics, Op, Scope, StorageClass, Word,
};

use super::Writer;
use crate::builder::{concat, string};
use crate::module::{Ty, Val};

// The flags of `Barrier`.
pub(super) const UAV_MEMORY: u32 = 1;
const GROUP_SHARED_MEMORY: u32 = 2;
const GROUP_SYNC: u32 = 1;
const DEVICE_SCOPE: u32 = 4;

impl Writer<'_, '_> {
    pub(super) fn system(&mut self, op: view::Op, operands: &[Value], ty: Ty) -> Option<Val> {
        use view::Op::*;
        match op {
            System(value) => return Some(self.system_value(value, ty)),
            StayInLoop => return Some(self.m.exact_constant(Ty::BOOL, &[1])),
            IsFullyMapped => {
                let status = self.get(operands[0]);
                return Some(self.convert(status, Ty::BOOL));
            }
            RenderTargetSamplePosition => {
                return Some(self.unsupported("'GetRenderTargetSamplePosition'", ty));
            }
            ReadClock => {
                self.m.require(Capability::ShaderClockKHR);
                return Some(self.apply(Op::ReadClockKHR, Ty::new(Scalar::I64, 1), operands));
            }
            Discard => self.discard(),
            Barrier(barrier) => self.plain_barrier(barrier),
            BarrierWithFlags { memory, semantics } => self.barrier(memory, semantics),
            Printf(format) => self.printf(format, operands),
            DebugBreak => self.non_semantic("NonSemantic.DebugBreak", &[]),
            _ => unreachable!("{op:?} is not a system operation"),
        }
        None
    }

    fn system_value(&mut self, value: SystemOp, ty: Ty) -> Val {
        let built_in = match value {
            SystemOp::DispatchThreadId => BuiltIn::GlobalInvocationId,
            SystemOp::GroupId => BuiltIn::WorkgroupId,
            SystemOp::GroupThreadId => BuiltIn::LocalInvocationId,
            SystemOp::GroupIndex => BuiltIn::LocalInvocationIndex,
            SystemOp::LaneIndex => BuiltIn::SubgroupLocalInvocationId,
            SystemOp::LaneCount => BuiltIn::SubgroupSize,
            SystemOp::IsHelperLane => return self.is_helper_lane(),
            SystemOp::RenderTargetSampleCount => {
                return self.unsupported("'GetRenderTargetSampleCount'", ty);
            }
        };
        // A ray stage may resume in another wave after it traces a ray.
        if self.is_ray_stage() {
            let variable = self.built_in(built_in, StorageClass::Input, None);
            return self.load_volatile(variable.id, variable.ty);
        }
        self.load_built_in(built_in)
    }

    pub(super) fn is_helper_lane(&mut self) -> Val {
        if self.entry.stage != Stage::Pixel {
            return self.m.exact_constant(Ty::BOOL, &[0]);
        }
        if self.m.demotes() && self.m.version() < 6 {
            self.m.require(Capability::DemoteToHelperInvocation);
            return self.op(Op::IsHelperInvocationEXT, Ty::BOOL, &[]);
        }
        if !self.m.demotes() {
            return self.load_built_in(BuiltIn::HelperInvocation);
        }
        let variable = self.built_in(BuiltIn::HelperInvocation, StorageClass::Input, None).id;
        self.load_volatile(variable, Ty::BOOL)
    }

    /// Reads a built-in variable that may change while the shader runs.
    pub(super) fn load_volatile(&mut self, variable: Word, ty: Ty) -> Val {
        if self.m.input.vulkan.vulkan_memory_model {
            return self.op(Op::Load, ty, &[variable, MemoryAccess::VOLATILE.bits()]);
        }
        self.m.out.flag(variable, Decoration::Volatile);
        self.op(Op::Load, ty, &[variable])
    }

    fn discard(&mut self) {
        if self.entry.stage != Stage::Pixel {
            self.m.error("only a pixel shader can discard");
        }
        if self.m.demotes() {
            self.m.require(Capability::DemoteToHelperInvocation);
            self.effect(Op::DemoteToHelperInvocation, &[]);
        } else {
            self.effect(Op::Kill, &[]);
            self.has_ended_block = true;
        }
    }

    fn plain_barrier(&mut self, Barrier { group_memory, device_memory, sync }: Barrier) {
        let flag = |wanted: bool, flag: u32| if wanted { flag } else { 0 };
        let memory = flag(group_memory, GROUP_SHARED_MEMORY) | flag(device_memory, UAV_MEMORY);
        self.barrier(memory, flag(sync, GROUP_SYNC) | flag(device_memory, DEVICE_SCOPE));
    }

    pub(super) fn barrier(&mut self, memory: u32, flags: u32) {
        let has_group = self.entry.thread_group.is_some();
        let mut semantics = MemorySemantics::RELAXED;
        if memory & UAV_MEMORY != 0 {
            semantics |= MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        }
        if memory & GROUP_SHARED_MEMORY != 0 && has_group {
            semantics |= MemorySemantics::WORKGROUP_MEMORY;
        }
        if !semantics.is_empty() {
            semantics |= MemorySemantics::ACQUIRE_RELEASE;
            if self.m.input.vulkan.vulkan_memory_model {
                semantics |= MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE;
            }
        }
        let group = self.m.out.uint(Scope::Workgroup as Word);
        let scope =
            if flags & DEVICE_SCOPE != 0 || !has_group { self.device_scope() } else { group };
        let operands = [group, scope, self.m.out.uint(semantics.bits())];
        match flags & GROUP_SYNC != 0 {
            true if has_group => self.effect(Op::ControlBarrier, &operands),
            true => self.m.error("only a stage with thread groups can synchronise one"),
            false if semantics.is_empty() => {}
            false => self.effect(Op::MemoryBarrier, &operands[1..]),
        }
    }

    /// Under Vulkan's memory model, the device scope needs a feature of its own.
    pub(super) fn device_scope(&mut self) -> Word {
        let vulkan_model = self.m.input.vulkan.vulkan_memory_model;
        self.m.out.uint(if vulkan_model { Scope::QueueFamily } else { Scope::Device } as Word)
    }

    fn printf(&mut self, format: ExprId, operands: &[Value]) {
        let ExprKind::String(text) = &self.m.input.program.exprs[format].kind else {
            return self.m.error("the format of 'printf' must be a string literal");
        };
        let id = self.m.out.id();
        self.m.out.strings.push_parts(Op::String, &[id], &string(text));
        let operands = concat(&[id], &self.ids(operands));
        self.non_semantic("NonSemantic.DebugPrintf", &operands);
    }

    /// The one instruction of a set that only tools heed.
    fn non_semantic(&mut self, set: &str, operands: &[Word]) {
        if self.m.input.vulkan.translation.is_some() {
            return self.m.unsupported("'printf' or 'DebugBreak'");
        }
        self.m.extension_before(6, "SPV_KHR_non_semantic_info");
        let (void, set) = (self.m.out.ty(Op::TypeVoid, &[]), self.m.out.import(set));
        self.raw_op(Op::ExtInst, void, &concat(&[set, 1], operands));
    }
}
