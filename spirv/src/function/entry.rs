//! An entry point's declaration and execution modes.

use hlslc_frontend::layout::SystemValue;
use hlslc_frontend::options::{Denormals, Stage};
use hlslc_frontend::program::Access;
use hlslc_frontend::translation::Since;
use rspirv::dr::Operand;
use spirv::{Capability, ExecutionMode, ExecutionModel, Op, Word};

use super::Writer;
use crate::builder::{Words, concat, string};
use crate::module::unqualified;

impl Writer<'_, '_> {
    pub(super) fn mode(&mut self, mode: ExecutionMode, operands: &[Word]) {
        self.stage.modes.insert((mode, Words::from_slice(operands)), Op::ExecutionMode);
    }

    pub(super) fn begin_entry_point(&mut self) {
        let input = self.m.input;
        self.m.span = input.program.functions[self.entry.function].span;
        let stage = self.entry.stage;
        self.m.translate(&format!("the {} stage", stage.name()), Since::stage(stage));
        let is_position =
            |&id: &_| input.layout.elements[id].system_value == Some(SystemValue::Position);
        if stage == Stage::Vertex && !self.signatures.outputs.iter().any(is_position) {
            self.m.translate(
                "a vertex shader with no 'SV_Position'",
                Since::new(0, 0, 0, Since::NEVER),
            );
        }
        if let Some(size) = self.entry.thread_group {
            self.mode(ExecutionMode::LocalSize, &size);
        }
        for &number in &self.entry.execution_modes {
            if let Some(mode) =
                self.m.known(ExecutionMode::from_u32(number), "execution mode", number)
            {
                self.stated_mode(mode, &[]);
            }
        }
        self.float_modes();
        let includes_helpers = self.entry.waves_include_helpers && self.entry.stage == Stage::Pixel;
        if input.vulkan.maximal_reconvergence || includes_helpers {
            self.m.extension("SPV_KHR_maximal_reconvergence");
            self.mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        match self.entry.stage {
            Stage::Pixel => self.pixel_modes(),
            Stage::Geometry => self.geometry_modes(),
            Stage::Hull | Stage::Domain => self.tessellation_modes(),
            Stage::Mesh => self.mesh_modes(),
            _ => {}
        }
        match self.entry.stage {
            Stage::Mesh | Stage::Amplification if self.m.uses_nvidia_meshes() => {
                self.m.require(Capability::MeshShadingNV)
            }
            Stage::Mesh | Stage::Amplification => self.m.require(Capability::MeshShadingEXT),
            _ if !self.is_ray_stage() => {}
            _ if self.m.uses_nvidia_rays() => self.m.require(Capability::RayTracingNV),
            _ => self.m.require(Capability::RayTracingKHR),
        }
        self.declare_signatures();
    }

    /// A mode that the source or the options name, with what it needs.
    fn stated_mode(&mut self, mode: ExecutionMode, operands: &[Word]) {
        self.m.meet_operand(&Operand::ExecutionMode(mode));
        self.mode(mode, operands);
    }

    fn float_modes(&mut self) {
        let options = self.m.input.options;
        if options.strict_ieee && options.translation().is_none() {
            self.stated_mode(ExecutionMode::SignedZeroInfNanPreserve, &[32]);
        }
        match options.denormals {
            Denormals::Any => {}
            Denormals::Preserve => self.stated_mode(ExecutionMode::DenormPreserve, &[32]),
            Denormals::FlushToZero => self.stated_mode(ExecutionMode::DenormFlushToZero, &[32]),
        }
    }

    pub(super) fn is_ray_stage(&self) -> bool {
        use Stage::*;
        matches!(
            self.entry.stage,
            RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable
        )
    }

    fn pixel_modes(&mut self) {
        self.mode(ExecutionMode::OriginUpperLeft, &[]);
        if self.entry.early_depth_stencil {
            self.m.translate("'[earlydepthstencil]'", Since::new(0, 310, 0, 0));
            self.mode(ExecutionMode::EarlyFragmentTests, &[]);
        }
        if self.entry.waves_include_helpers {
            self.m.require(Capability::QuadControlKHR);
            self.mode(ExecutionMode::RequireFullQuadsKHR, &[]);
        }
        let layout = self.m.input.layout;
        let system_values = |ids: &[_]| -> Vec<_> {
            ids.iter().filter_map(|&id| layout.elements[id].system_value).collect()
        };
        for value in system_values(&self.signatures.outputs) {
            if value.is_depth() {
                self.mode(ExecutionMode::DepthReplacing, &[]);
            }
            match value {
                SystemValue::DepthGreaterEqual => self.mode(ExecutionMode::DepthGreater, &[]),
                SystemValue::DepthLessEqual => self.mode(ExecutionMode::DepthLess, &[]),
                SystemValue::StencilRef => self.mode(ExecutionMode::StencilRefReplacingEXT, &[]),
                _ => {}
            }
        }

        let mut handles = self.function.instructions().flat_map(|(_, it)| it.kind.handles());
        if handles.any(|it| layout.resources[it.resource].ty.access == Access::RasterizerOrdered) {
            self.interlock(&system_values(&self.signatures.inputs));
        }
    }

    /// The critical section must run once, in uniform control flow, so it is the whole function.
    fn interlock(&mut self, inputs: &[SystemValue]) {
        use {Capability::*, ExecutionMode::*};
        let (capability, mode) = if inputs.contains(&SystemValue::SampleIndex) {
            (FragmentShaderSampleInterlockEXT, SampleInterlockOrderedEXT)
        } else if inputs.contains(&SystemValue::ShadingRate) {
            (FragmentShaderShadingRateInterlockEXT, ShadingRateInterlockOrderedEXT)
        } else {
            (FragmentShaderPixelInterlockEXT, PixelInterlockOrderedEXT)
        };
        self.m.require(capability);
        self.mode(mode, &[]);
        self.effect(Op::BeginInvocationInterlockEXT, &[]);
        self.interlocked = true;
    }

    pub(super) fn end_entry_point(&mut self, id: Word) {
        let input = self.m.input;
        let model = match self.entry.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Pixel => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
            Stage::Geometry => ExecutionModel::Geometry,
            Stage::Hull => ExecutionModel::TessellationControl,
            Stage::Domain => ExecutionModel::TessellationEvaluation,
            Stage::Mesh if self.m.uses_nvidia_meshes() => ExecutionModel::MeshNV,
            Stage::Amplification if self.m.uses_nvidia_meshes() => ExecutionModel::TaskNV,
            Stage::Mesh => ExecutionModel::MeshEXT,
            Stage::Amplification => ExecutionModel::TaskEXT,
            Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
            Stage::Intersection => ExecutionModel::IntersectionKHR,
            Stage::AnyHit => ExecutionModel::AnyHitKHR,
            Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
            Stage::Miss => ExecutionModel::MissKHR,
            Stage::Callable => ExecutionModel::CallableKHR,
            Stage::Node | Stage::Library => return self.m.unsupported("a node shader"),
        };
        let own_name = unqualified(&input.names[input.program.functions[self.entry.function].name]);
        let renamed = input.vulkan.entry_point_name.as_deref();
        let name = renamed.filter(|_| input.options.stage != Stage::Library).unwrap_or(own_name);
        let out = &mut self.m.out;
        out.name(id, own_name);
        let interface: Vec<_> = self.stage.interface.iter().copied().collect();
        let declaration = concat(&[model as Word, id], &string(name));
        out.entry_points.push_parts(Op::EntryPoint, &declaration, &interface);
        for (&(mode, ref operands), &op) in &self.stage.modes {
            out.modes.push_parts(op, &[id, mode as Word], operands);
        }
    }
}
