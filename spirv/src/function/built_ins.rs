//! Vulkan's built-in variables, and the system values that they stand for.

use hlslc_frontend::layout::{SignatureElement, SystemValue};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::Modifiers;
use hlslc_frontend::translation::Since;
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass, Word};

use super::Writer;
use crate::builder::Words;
use crate::module::{NEVER, Ty, Val};

/// What `[[vk::builtin]]` can name, with the stages that have it and whether it is an output.
const NAMED: [(&str, BuiltIn, &[Stage], bool); 8] = {
    use Stage::*;
    const DRAWING: &[Stage] = &[Vertex, Mesh, Amplification];
    const ANY: &[Stage] = &[Vertex, Hull, Domain, Geometry, Pixel, Compute, Mesh, Amplification];
    [
        ("PointSize", BuiltIn::PointSize, &[Vertex, Hull, Domain, Geometry, Mesh], true),
        ("PointSize", BuiltIn::PointSize, &[Hull, Domain, Geometry], false),
        ("HelperInvocation", BuiltIn::HelperInvocation, &[Pixel], false),
        ("BaseVertex", BuiltIn::BaseVertex, &[Vertex], false),
        ("BaseInstance", BuiltIn::BaseInstance, &[Vertex], false),
        ("DrawIndex", BuiltIn::DrawIndex, DRAWING, false),
        ("DeviceIndex", BuiltIn::DeviceIndex, ANY, false),
        ("ViewportMaskNV", BuiltIn::ViewportMaskNV, &[Mesh], true),
    ]
};

#[derive(Clone, Copy)]
pub(super) struct BuiltInVariable {
    pub id: Word,
    /// Of one element, if it is an array.
    pub ty: Ty,
    pub is_array: bool,
}

impl Writer<'_, '_> {
    pub(super) fn built_in_of(&mut self, element: &SignatureElement) -> Option<BuiltIn> {
        use SystemValue::*;
        if let Some((name, span)) = element.annotations.vk(|vk| vk.builtin) {
            self.m.span = span;
            return Some(self.named_built_in(&self.m.input.names[name], element.is_output));
        }
        let is_pixel = self.entry.stage == Stage::Pixel;
        let is_linear = element.annotations.modifiers.contains(Modifiers::NO_PERSPECTIVE);
        Some(match element.system_value.filter(|_| element.is_built_in())? {
            Target => return None,
            Position if is_pixel => BuiltIn::FragCoord,
            Position => BuiltIn::Position,
            VertexId => BuiltIn::VertexIndex,
            InstanceId => BuiltIn::InstanceIndex,
            StartVertexLocation => BuiltIn::BaseVertex,
            StartInstanceLocation => BuiltIn::BaseInstance,
            RenderTargetArrayIndex => BuiltIn::Layer,
            ViewportArrayIndex => BuiltIn::ViewportIndex,
            ClipDistance => BuiltIn::ClipDistance,
            CullDistance => BuiltIn::CullDistance,
            OutputControlPointId | GsInstanceId => BuiltIn::InvocationId,
            DomainLocation => BuiltIn::TessCoord,
            TessFactor => BuiltIn::TessLevelOuter,
            InsideTessFactor => BuiltIn::TessLevelInner,
            PrimitiveId => BuiltIn::PrimitiveId,
            SampleIndex => BuiltIn::SampleId,
            IsFrontFace => BuiltIn::FrontFacing,
            Coverage => BuiltIn::SampleMask,
            InnerCoverage => BuiltIn::FullyCoveredEXT,
            Depth | DepthLessEqual | DepthGreaterEqual => BuiltIn::FragDepth,
            StencilRef => BuiltIn::FragStencilRefEXT,
            DispatchThreadId => BuiltIn::GlobalInvocationId,
            GroupId => BuiltIn::WorkgroupId,
            GroupIndex => BuiltIn::LocalInvocationIndex,
            GroupThreadId => BuiltIn::LocalInvocationId,
            ViewId => BuiltIn::ViewIndex,
            Barycentrics if is_linear => BuiltIn::BaryCoordNoPerspKHR,
            Barycentrics => BuiltIn::BaryCoordKHR,
            ShadingRate if is_pixel => BuiltIn::ShadingRateKHR,
            ShadingRate => BuiltIn::PrimitiveShadingRateKHR,
            CullPrimitive => BuiltIn::CullPrimitiveEXT,
        })
    }

    fn named_built_in(&mut self, name: &str, is_output: bool) -> BuiltIn {
        let stage = self.entry.stage;
        let mut rows = NAMED.iter().filter(|row| row.0 == name).peekable();
        let Some(&&(_, built_in, ..)) = rows.peek() else {
            self.m.error(format!("unknown built-in '{name}'"));
            return BuiltIn::DeviceIndex;
        };
        if !rows.any(|&(.., stages, output)| output == is_output && stages.contains(&stage)) {
            let role = if is_output { "an output" } else { "an input" };
            self.m
                .error(format!("the built-in '{name}' is not {role} of a {} shader", stage.name()));
        }
        built_in
    }

    /// Its type, and its length if it is an array.
    fn built_in_type(&self, built_in: BuiltIn, class: StorageClass) -> (Ty, Option<u32>) {
        use BuiltIn::*;
        let distances = |kind| {
            let (inputs, outputs) = (&self.signatures.inputs, &self.signatures.outputs);
            let signature = if class == StorageClass::Input { inputs } else { outputs };
            let elements = signature.iter().map(|&id| &self.m.input.layout.elements[id]);
            let matching = elements.filter(|element| element.system_value == Some(kind));
            Some(matching.map(|element| element.rows * u32::from(element.columns)).sum())
        };
        match built_in {
            Position | FragCoord => (Ty::FLOAT.times(4), None),
            TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => (Ty::FLOAT.times(3), None),
            PointSize | FragDepth => (Ty::FLOAT, None),
            ClipDistance => (Ty::FLOAT, distances(SystemValue::ClipDistance)),
            CullDistance => (Ty::FLOAT, distances(SystemValue::CullDistance)),
            TessLevelOuter => (Ty::FLOAT, Some(4)),
            TessLevelInner => (Ty::FLOAT, Some(2)),
            FrontFacing | HelperInvocation | FullyCoveredEXT | CullPrimitiveEXT => (Ty::BOOL, None),
            GlobalInvocationId | WorkgroupId | LocalInvocationId => (Ty::UINT.times(3), None),
            // SPIRV-Cross casts GLSL's other signed built-ins, and GLSL ES converts nothing.
            InvocationId if self.m.is_for_glsl() => (Ty::INT, None),
            SampleMask | ViewportMaskNV => (Ty::UINT, Some(1)),
            _ => (Ty::UINT, None),
        }
    }

    fn built_in_capability(&self, built_in: BuiltIn) -> Option<Capability> {
        use BuiltIn::*;
        let stage = self.entry.stage;
        let precedes_geometry = matches!(stage, Stage::Vertex | Stage::Domain);
        Some(match built_in {
            ClipDistance => Capability::ClipDistance,
            CullDistance => Capability::CullDistance,
            Layer | ViewportIndex if stage == Stage::Mesh => return None,
            CullPrimitiveEXT => Capability::MeshShadingEXT,
            Layer if precedes_geometry && self.m.version() >= 5 => Capability::ShaderLayer,
            ViewportIndex if precedes_geometry && self.m.version() >= 5 => {
                Capability::ShaderViewportIndex
            }
            Layer | ViewportIndex if precedes_geometry => Capability::ShaderViewportIndexLayerEXT,
            ViewportIndex => Capability::MultiViewport,
            Layer | PrimitiveId if stage == Stage::Pixel => Capability::Geometry,
            SampleId => Capability::SampleRateShading,
            FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
            FragStencilRefEXT => Capability::StencilExportEXT,
            ViewIndex => Capability::MultiView,
            BaryCoordKHR | BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
            ShadingRateKHR | PrimitiveShadingRateKHR => Capability::FragmentShadingRateKHR,
            BaseVertex | BaseInstance | DrawIndex => Capability::DrawParameters,
            DeviceIndex => Capability::DeviceGroup,
            ViewportMaskNV => Capability::ShaderViewportMaskNV,
            SubgroupSize | SubgroupLocalInvocationId => Capability::GroupNonUniform,
            _ => return None,
        })
    }

    /// With `items`, it is an array with a value for each vertex or primitive.
    pub(super) fn built_in(
        &mut self,
        built_in: BuiltIn,
        class: StorageClass,
        items: Option<u32>,
    ) -> BuiltInVariable {
        let (ty, length) = self.built_in_type(built_in, class);
        let lengths: Words = items.into_iter().chain(length).collect();
        BuiltInVariable {
            is_array: length.is_some(),
            ..self.declare_built_in(built_in, class, ty, &lengths)
        }
    }

    /// An entry point has each built-in once, so a later request gets the first one's type.
    pub(super) fn declare_built_in(
        &mut self,
        built_in: BuiltIn,
        class: StorageClass,
        ty: Ty,
        lengths: &[u32],
    ) -> BuiltInVariable {
        if let Some(&known) = self.stage.built_ins.get(&(built_in, class)) {
            return known;
        }
        if let Some(capability) = self.built_in_capability(built_in) {
            self.m.require(capability);
        }
        let translated = match built_in {
            BuiltIn::PointSize => Some(("a point's size", Since::new(0, 0, 0, NEVER))),
            BuiltIn::HelperInvocation => {
                Some(("asking for helper lanes", Since::new(450, 310, 230, NEVER)))
            }
            BuiltIn::SampleMask => Some(("'SV_Coverage'", Since::new(400, 320, 0, NEVER))),
            BuiltIn::PrimitiveId => Some(("'SV_PrimitiveID'", Since::new(0, 320, 230, 0))),
            BuiltIn::Layer if class == StorageClass::Input => {
                Some(("reading 'SV_RenderTargetArrayIndex'", Since::new(430, 320, 0, NEVER)))
            }
            BuiltIn::ViewportIndex if class == StorageClass::Input => {
                Some(("reading 'SV_ViewportArrayIndex'", Since::new(430, 0, 0, 0)))
            }
            _ => None,
        };
        translated.into_iter().for_each(|(feature, since)| self.m.translate(feature, since));
        if let Some(marker) = self.m.span_marker() {
            self.m.out.globals.push(Op::Line, &marker);
        }
        let is_pixel_input = self.entry.stage == Stage::Pixel && class == StorageClass::Input;
        if is_pixel_input && built_in == BuiltIn::CullPrimitiveEXT {
            self.m.unsupported("'SV_CullPrimitive' as an input");
        }
        let element = self.m.type_id(ty);
        let type_id =
            lengths.iter().rfold(element, |ty, &length| self.m.out.array(ty, Some(length), None));
        let id = self.m.out.variable("", class, type_id, None);
        self.m.out.decorate(id, Decoration::BuiltIn, &[built_in as Word]);
        if is_pixel_input && ty.is_int() {
            self.m.out.flag(id, Decoration::Flat);
        }
        self.mention(id, class);
        let variable = BuiltInVariable { id, ty, is_array: !lengths.is_empty() };
        self.stage.built_ins.insert((built_in, class), variable);
        variable
    }

    pub(super) fn load_built_in(&mut self, built_in: BuiltIn) -> Val {
        let variable = self.built_in(built_in, StorageClass::Input, None);
        self.pure(Op::Load, variable.ty, &[variable.id])
    }

    /// Makes a built-in input mean what it does in Direct3D, if the options ask.
    pub(super) fn adjust_input(&mut self, built_in: BuiltIn, value: Val) -> Val {
        let options = self.m.input.vulkan;
        let base = match built_in {
            BuiltIn::VertexIndex if options.nonzero_base_vertex => BuiltIn::BaseVertex,
            BuiltIn::InstanceIndex if options.nonzero_base_instance => BuiltIn::BaseInstance,
            BuiltIn::FragCoord if options.dx_position_w => {
                let (one, w) = (self.m.splat(Ty::FLOAT, 1.0), self.extract(value, 3));
                let inverse = self.op(Op::FDiv, Ty::FLOAT, &[one, w.id]);
                return self.op(Op::CompositeInsert, value.ty, &[inverse.id, value.id, 3]);
            }
            _ => return value,
        };
        let base = self.load_built_in(base);
        self.op(Op::ISub, value.ty, &[value.id, base.id])
    }

    pub(super) fn adjust_output(&mut self, built_in: BuiltIn, value: Val) -> Val {
        let feeds_rasterizer = self.entry.stage != Stage::Hull;
        if built_in != BuiltIn::Position || !self.m.input.vulkan.invert_y || !feeds_rasterizer {
            return value;
        }
        let y = self.extract(value, 1);
        let inverted = self.op(Op::FNegate, Ty::FLOAT, &[y.id]);
        self.op(Op::CompositeInsert, value.ty, &[inverted.id, value.id, 1])
    }
}
