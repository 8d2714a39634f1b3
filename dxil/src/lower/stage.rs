//! What a shader exchanges with its stage: inputs, outputs, ids, derivatives and barriers.

use hlslc_codegen::view::{self, Barrier, Derivative, Evaluation, Kind, Op, SystemOp};
use hlslc_frontend::layout::{Boundary, ElementId, Interpolation, Role, SystemValue};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::Launch;

use super::{Components, Lowerer, component_type};
use crate::ir::{BinaryOp, DxOp, Opcode, Predicate, TypeId, Value};

/// The modes of `dx.op.barrier`.
mod fence {
    pub const SYNC: u32 = 1;
    pub const DEVICE: u32 = 2;
    pub const GROUP_SHARED: u32 = 8;
}

/// The flags of HLSL's `Barrier`.
mod flags {
    pub const UAV_MEMORY: u32 = 1;
    pub const GROUP_SHARED_MEMORY: u32 = 2;
    pub const NODE_MEMORY: u32 = 12;
    pub const ALL_MEMORY: u32 = 15;

    pub const GROUP_SYNC: u32 = 1;
    pub const GROUP_SCOPE: u32 = 2;
}

impl Lowerer<'_> {
    pub(super) fn stage_operation(
        &mut self,
        op: Op,
        operands: &[view::Value],
        ty: view::Type,
    ) -> Components {
        match op {
            Op::LoadInput { element, row } => return self.load_input(element, row, operands, ty),
            Op::Stage(op) => return self.pipeline_operation(op, operands, ty),
            Op::Evaluate { element, row, how } => {
                return self.evaluate(element, row, how, operands, ty);
            }
            Op::System(op) => return self.system(op, ty),
            Op::Derivative(how) => return self.derivative(how, operands),
            Op::StayInLoop => return [self.stay_in_loop()][..].into(),
            Op::RenderTargetSamplePosition => {
                let sample = self.scalar(operands[0]);
                return self.sample_position(DxOp::RenderTargetGetSamplePosition, &[sample]);
            }
            Op::StoreOutput { element, row } => self.store_output(element, row, operands),
            Op::Discard => self.discard(operands[0]),
            Op::Barrier(barrier) => self.barrier(barrier),
            Op::BarrierWithFlags { memory, semantics } => self.barrier_by_type(memory, semantics),
            Op::Printf(_) => return self.reject("'printf'", ty),
            Op::ReadClock => return self.reject("'vk::ReadClock'", ty),
            Op::DebugBreak => return self.reject("'DebugBreak'", ty),
            _ => return self.reject("this Vulkan operation", ty),
        }
        Components::new()
    }

    /// The signature element's id, row and column, as every input and output operation starts.
    fn cell(&mut self, element: ElementId, row: u32, column: usize) -> Components {
        let layout = self.source.layout;
        let entry =
            &layout.entry_points[self.source.entry.expect("only an entry point has signatures")];
        let mut signatures = [&entry.inputs, &entry.outputs].into_iter();
        let signature = signatures.find(|ids| ids.contains(&element)).unwrap_or(&entry.shared);
        let listed = signature.iter().filter(|&&id| layout.elements[id].role != Role::Intrinsic);
        let id = listed.take_while(|&&id| id != element).count();
        [self.b.i32(id as u32), self.b.i32(row), self.b.i8(column as u8)][..].into()
    }

    /// Converts a value as the signature holds it to the type that the shader wants.
    fn received(&mut self, value: Value, ty: view::Type) -> Value {
        match component_type(ty) {
            TypeId::I1 => self.b.compare_with(Predicate::NE, value, 0),
            wanted => self.b.resize(value, wanted),
        }
    }

    fn load_input(
        &mut self,
        element: ElementId,
        row: u32,
        vertex: &[view::Value],
        ty: view::Type,
    ) -> Components {
        use SystemValue::*;
        let input = &self.source.layout.elements[element];
        let is_read_by_operation =
            input.register.is_none() && input.system_value != Some(Barycentrics);
        let op = match input.system_value.filter(|_| is_read_by_operation) {
            Some(DomainLocation) => {
                let read = |axis| {
                    let axis = self.b.i8(axis);
                    let value = self.b.dx(DxOp::DomainLocation, TypeId::F32, TypeId::F32, &[axis]);
                    self.received(value, ty)
                };
                return (0..ty.components() as u8).map(read).collect();
            }
            Some(PrimitiveId) => DxOp::PrimitiveID,
            Some(OutputControlPointId) => DxOp::OutputControlPointID,
            Some(GsInstanceId) => DxOp::GSInstanceID,
            Some(CullPrimitive) => return [self.b.scalar(component_type(ty), 0)][..].into(),
            Some(SampleIndex) => DxOp::SampleIndex,
            Some(Coverage) => DxOp::Coverage,
            Some(InnerCoverage) => DxOp::InnerCoverage,
            Some(ViewId) => DxOp::ViewID,
            Some(StartVertexLocation) => DxOp::StartVertexLocation,
            Some(StartInstanceLocation) => DxOp::StartInstanceLocation,
            _ if input.boundary == Boundary::DomainIn => {
                return self.read_row(DxOp::LoadPatchConstant, element, row, &[], ty);
            }
            _ => {
                let op =
                    if input.is_output { DxOp::LoadOutputControlPoint } else { DxOp::LoadInput };
                let vertex = self.padded(vertex.first().copied(), 1, TypeId::I32);
                return self.read_row(op, element, row, &vertex, ty);
            }
        };
        let value = self.b.dx(op, TypeId::I32, TypeId::I32, &[]);
        [self.received(value, ty)][..].into()
    }

    fn read_row(
        &mut self,
        op: DxOp,
        element: ElementId,
        row: u32,
        more_arguments: &[Value],
        ty: view::Type,
    ) -> Components {
        let held = held_type(component_type(ty));
        (0..ty.components())
            .map(|column| {
                let mut arguments = self.cell(element, row, column);
                arguments.extend_from_slice(more_arguments);
                let value = self.b.dx(op, held, held, &arguments);
                self.received(value, ty)
            })
            .collect()
    }

    fn evaluate(
        &mut self,
        element: ElementId,
        row: u32,
        how: Evaluation,
        operands: &[view::Value],
        ty: view::Type,
    ) -> Components {
        let input = &self.source.layout.elements[element];
        let mut arguments = self.flattened(operands);
        let op = match how {
            Evaluation::Centroid => DxOp::EvalCentroid,
            Evaluation::AtSample => DxOp::EvalSampleIndex,
            Evaluation::Snapped => DxOp::EvalSnapped,
            Evaluation::AtVertex => DxOp::AttributeAtVertex,
        };
        if how == Evaluation::AtVertex {
            if input.interpolation != Interpolation::Constant {
                self.error("'GetAttributeAtVertex' needs an input that is 'nointerpolation'");
            }
            if self.b.bits(arguments[0]).is_some_and(|vertex| vertex > 2) {
                self.error("a triangle's vertices are numbered 0, 1 and 2");
            }
            arguments[0] = self.b.resize(arguments[0], TypeId::I8);
        } else if input.system_value == Some(SystemValue::Position) {
            self.error("'SV_Position' cannot be evaluated at another place");
        } else if input.interpolation == Interpolation::Constant {
            // It is the same all over the primitive.
            return self.load_input(element, row, &[], ty);
        }
        self.read_row(op, element, row, &arguments, ty)
    }

    fn store_output(&mut self, element: ElementId, row: u32, operands: &[view::Value]) {
        let op = match self.source.layout.elements[element].boundary {
            Boundary::PatchOut => DxOp::StorePatchConstant,
            Boundary::MeshVertexOut => DxOp::StoreVertexOutput,
            Boundary::MeshPrimitiveOut => DxOp::StorePrimitiveOutput,
            _ => DxOp::StoreOutput,
        };
        let owner = self.flattened(&operands[1..]);
        for (column, value) in self.maybe_undefined(operands[0]).into_iter().enumerate() {
            if !self.b.module.constants.is_undef(value) {
                let held = held_type(self.b.ty(value));
                let mut arguments = self.cell(element, row, column);
                arguments.push(self.b.resize(value, held));
                arguments.extend_from_slice(&owner);
                self.b.dx(op, held, TypeId::VOID, &arguments);
            }
        }
    }

    fn system(&mut self, op: SystemOp, ty: view::Type) -> Components {
        let (op, overload) = match op {
            SystemOp::DispatchThreadId => (DxOp::ThreadId, TypeId::I32),
            SystemOp::GroupId => (DxOp::GroupId, TypeId::I32),
            SystemOp::GroupThreadId => (DxOp::ThreadIdInGroup, TypeId::I32),
            SystemOp::GroupIndex => (DxOp::FlattenedThreadIdInGroup, TypeId::I32),
            SystemOp::LaneIndex => (DxOp::WaveGetLaneIndex, TypeId::VOID),
            SystemOp::LaneCount => (DxOp::WaveGetLaneCount, TypeId::VOID),
            SystemOp::IsHelperLane => return [self.is_helper_lane()][..].into(),
            SystemOp::RenderTargetSampleCount => (DxOp::RenderTargetGetSampleCount, TypeId::VOID),
        };
        let has_axes = matches!(op, DxOp::ThreadId | DxOp::GroupId | DxOp::ThreadIdInGroup);
        (0..ty.components() as u32)
            .map(|axis| {
                let axis = has_axes.then(|| self.b.i32(axis));
                let value = self.b.dx(op, overload, TypeId::I32, axis.as_slice());
                self.received(value, ty)
            })
            .collect()
    }

    /// Before shader model 6.6, a helper lane is one that covers no sample or has discarded.
    pub(super) fn track_discards(&mut self) {
        let mut kinds = self.function.instructions().map(|(_, instruction)| &instruction.kind);
        let asks = |kind: &Kind| matches!(kind, Kind::Op(Op::System(SystemOp::IsHelperLane), _));
        if self.stage() == Stage::Pixel && !self.has_model(6) && kinds.any(asks) {
            let flag = self.allocate(TypeId::I32);
            let coverage = self.b.dx(DxOp::Coverage, TypeId::I32, TypeId::I32, &[]);
            let is_uncovered = self.b.compare_with(Predicate::EQ, coverage, 0);
            let is_uncovered = self.b.resize(is_uncovered, TypeId::I32);
            self.b.op(Opcode::Store, TypeId::VOID, &[flag, is_uncovered]);
            self.discarded = Some(flag);
        }
    }

    fn is_helper_lane(&mut self) -> Value {
        match self.discarded {
            Some(flag) => {
                let flag = self.b.op(Opcode::Load, TypeId::I32, &[flag]);
                self.b.compare_with(Predicate::NE, flag, 0)
            }
            None if self.has_model(6) => self.b.dx(DxOp::IsHelperLane, TypeId::I1, TypeId::I1, &[]),
            None => self.b.bool(false),
        }
    }

    fn discard(&mut self, condition: view::Value) {
        let condition = self.scalar(condition);
        if self.b.bits(condition) == Some(0) {
            return;
        }
        if let Some(flag) = self.discarded {
            let before = self.b.op(Opcode::Load, TypeId::I32, &[flag]);
            let now = self.b.resize(condition, TypeId::I32);
            let either = self.b.binary(BinaryOp::Or, before, now);
            self.b.op(Opcode::Store, TypeId::VOID, &[flag, either]);
        }
        self.b.dx(DxOp::Discard, TypeId::VOID, TypeId::VOID, &[condition]);
    }

    fn derivative(&mut self, how: Derivative, operands: &[view::Value]) -> Components {
        self.require_derivatives("a derivative");
        let op = match how {
            Derivative::X | Derivative::CoarseX => DxOp::DerivCoarseX,
            Derivative::Y | Derivative::CoarseY => DxOp::DerivCoarseY,
            Derivative::FineX => DxOp::DerivFineX,
            Derivative::FineY => DxOp::DerivFineY,
        };
        self.map(operands, |l, x| l.b.dx_alike(op, x))
    }

    pub(super) fn require_derivatives(&mut self, what: &str) {
        let Some([x, y, z]) = self.thread_group() else {
            return self.require_stage(Stage::Pixel, what);
        };
        self.require_model(6, &format!("{what} in a {} shader", self.stage().name()));
        let forms_quads = if y == 1 && z == 1 { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
        if !forms_quads {
            self.error(format!(
                "{what} needs threads in quads: 'numthreads' must be (4N, 1, 1) or (2N, 2M, Z)"
            ));
        }
    }

    fn barrier(&mut self, barrier: Barrier) {
        if barrier.sync || barrier.group_memory {
            self.require_group();
        }
        let mode = u32::from(barrier.sync) * fence::SYNC
            + u32::from(barrier.device_memory) * fence::DEVICE
            + u32::from(barrier.group_memory) * fence::GROUP_SHARED;
        let mode = self.b.i32(mode);
        self.b.dx(DxOp::Barrier, TypeId::VOID, TypeId::VOID, &[mode]);
    }

    fn barrier_by_type(&mut self, mut memory: u32, semantics: u32) {
        use flags::*;
        let launch = self.source.entry().and_then(|entry| Some(entry.node.as_ref()?.launch));
        let has_group = self.thread_group().is_some() && launch != Some(Launch::Thread)
            || self.stage() == Stage::Library;
        if memory == ALL_MEMORY {
            memory = UAV_MEMORY | if has_group { GROUP_SHARED_MEMORY } else { 0 };
            memory |=
                if launch.is_some() || self.stage() == Stage::Library { NODE_MEMORY } else { 0 };
        } else if memory & NODE_MEMORY != 0 {
            self.require_stage(Stage::Node, "a barrier on node memory");
        }
        if memory & GROUP_SHARED_MEMORY != 0 {
            self.require_group();
        }
        let memory = self.b.i32(memory);
        self.barrier_on(DxOp::BarrierByMemoryType, memory, semantics);
    }

    /// HLSL's `Barrier`, on a kind of memory or on one resource.
    pub(super) fn barrier_on(&mut self, op: DxOp, memory: Value, semantics: u32) {
        if semantics & (flags::GROUP_SYNC | flags::GROUP_SCOPE) != 0 {
            self.require_group();
        }
        let semantics = self.b.i32(semantics);
        self.b.dx(op, TypeId::VOID, TypeId::VOID, &[memory, semantics]);
    }

    fn require_group(&mut self) {
        if self.thread_group().is_none() {
            self.require_stage(Stage::Compute, "a barrier across a thread group");
        }
    }
}

/// A signature holds a `bool` as 32 bits.
fn held_type(ty: TypeId) -> TypeId {
    if ty == TypeId::I1 { TypeId::I32 } else { ty }
}
