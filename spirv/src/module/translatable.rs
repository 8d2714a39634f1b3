//! What GLSL, Metal and WGSL have of SPIR-V's capabilities.

use hlslc_frontend::Diagnostic;
use hlslc_frontend::translation::{Since, Translation};
use spirv::Capability;

use super::Module;

pub(crate) const NEVER: u16 = Since::NEVER;

/// What the source has asked for, and the first GLSL, GLSL ES, Metal and WGSL to have it.
#[rustfmt::skip]
fn feature(capability: Capability) -> Option<(&'static str, Since)> {
    use Capability::*;
    let (name, [glsl, es, metal, wgsl]) = match capability {
        Shader | ImageQuery | Geometry | Tessellation => ("", [0, 0, 0, 0]),
        Int16 => ("a 16-bit integer", [NEVER, NEVER, 0, NEVER]),
        Float16 | StorageBuffer16BitAccess | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16 | StorageInputOutput16 => ("a 16-bit type", [NEVER, NEVER, 0, 0]),
        Float64 => ("'double'", [400, NEVER, NEVER, 0]),
        Int64 => ("a 64-bit integer", [400, NEVER, 230, 0]),
        Int64Atomics | Int64ImageEXT => ("a 64-bit atomic operation or texel", [NEVER; 4]),
        DerivativeControl => ("a coarse or fine derivative", [450, NEVER, 0, 0]),
        ComputeDerivativeGroupLinearKHR | ComputeDerivativeGroupQuadsKHR => ("a derivative outside a pixel shader", [NEVER; 4]),
        InterpolationFunction => ("evaluating an input", [400, 320, 230, NEVER]),
        SampleRateShading => ("shading each sample", [400, 320, 0, 0]),
        ClipDistance => ("'SV_ClipDistance'", [0, 0, 0, 0]),
        CullDistance => ("'SV_CullDistance'", [450, 0, NEVER, NEVER]),
        MultiView => ("'SV_ViewID'", [NEVER, NEVER, NEVER, 0]),
        MultiViewport => ("'SV_ViewportArrayIndex'", [410, NEVER, 0, NEVER]),
        ShaderViewportIndexLayerEXT => ("choosing a layer or viewport in this stage", [410, NEVER, 0, NEVER]),
        DrawParameters => ("a draw's first vertex, first instance or index", [450, NEVER, 0, NEVER]),
        StencilExportEXT => ("'SV_StencilRef'", [0, NEVER, 210, NEVER]),
        FragmentBarycentricKHR => ("'SV_Barycentrics'", [450, 320, 230, 0]),
        FragmentShadingRateKHR => ("'SV_ShadingRate'", [NEVER; 4]),
        FragmentFullyCoveredEXT => ("'SV_InnerCoverage'", [NEVER; 4]),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => ("a rasterizer-ordered view", [450, NEVER, 0, NEVER]),
        GeometryStreams => ("a second stream", [400, NEVER, NEVER, NEVER]),
        Sampled1D | Image1D => ("a 1D texture", [0, NEVER, 0, 0]),
        SampledBuffer => ("a typed buffer", [0, 320, 210, NEVER]),
        ImageBuffer => ("a typed buffer", [420, 320, 210, NEVER]),
        SampledCubeArray => ("an array of cube maps", [400, 320, 0, 0]),
        StorageImageMultisample | ImageMSArray => ("a writable multisampled texture", [420, NEVER, NEVER, NEVER]),
        StorageImageExtendedFormats => ("this image format", [420, NEVER, 0, 0]),
        StorageImageReadWithoutFormat => ("reading a writable texture with no [[vk::image_format]]", [420, NEVER, 0, NEVER]),
        StorageImageWriteWithoutFormat => ("writing a texture with no [[vk::image_format]]", [420, NEVER, 0, NEVER]),
        ImageGatherExtended => ("a gather with four offsets, or one that is not constant,", [400, 320, NEVER, NEVER]),
        MinLod => ("clamping the level of detail", [450, NEVER, 220, NEVER]),
        SparseResidency => ("the status of a read", [450, NEVER, NEVER, NEVER]),
        RuntimeDescriptorArray => ("an unbounded array of resources, or a descriptor heap,", [NEVER; 4]),
        ShaderNonUniform | UniformBufferArrayNonUniformIndexing | SampledImageArrayNonUniformIndexing
        | StorageBufferArrayNonUniformIndexing | StorageImageArrayNonUniformIndexing
        | UniformTexelBufferArrayNonUniformIndexing | StorageTexelBufferArrayNonUniformIndexing =>
            ("'NonUniformResourceIndex' without -fspv-flatten-resource-arrays", [NEVER, NEVER, 0, NEVER]),
        GroupNonUniform | GroupNonUniformVote | GroupNonUniformBallot | GroupNonUniformShuffle
        | GroupNonUniformArithmetic | GroupNonUniformQuad => ("a wave operation", [430, NEVER, 210, 0]),
        GroupNonUniformPartitionedEXT | QuadControlKHR => ("this wave operation", [NEVER; 4]),
        RayQueryKHR => ("ray tracing", [NEVER, NEVER, 240, NEVER]),
        PhysicalStorageBufferAddresses => ("a device address", [NEVER, NEVER, 300, NEVER]),
        ShaderClockKHR => ("'vk::ReadClock'", [NEVER; 4]),
        _ => return None,
    };
    Some((name, Since::new(glsl, es, metal, wgsl)))
}

impl Module<'_> {
    pub fn is_for_glsl(&self) -> bool {
        self.input.vulkan.translation.is_some_and(Translation::is_glsl)
    }

    pub fn is_for_wgsl(&self) -> bool {
        self.input.vulkan.translation == Some(Translation::Wgsl)
    }

    /// Reports a feature if the module is to be translated to a language that lacks it.
    pub fn translate(&mut self, feature: &str, since: Since) {
        if let Some(message) = self.input.vulkan.translation.and_then(|it| it.lacks(feature, since))
        {
            self.error(message);
        }
    }

    /// An author who can do without `precise` on one target may turn this error off.
    pub fn translate_precision(&mut self) {
        let lacks = |it: Translation| it.lacks("'precise'", Since::new(400, 320, 0, NEVER));
        if let Some(message) = self.input.vulkan.translation.and_then(lacks) {
            let error = Diagnostic::error(self.span, message);
            self.diagnostics.report(Diagnostic { flag: Some("unsupported-precise"), ..error });
        }
    }

    pub(super) fn translate_capability(&mut self, capability: Capability) {
        match feature(capability) {
            Some((name, since)) => self.translate(name, since),
            None => self.unsupported(&format!("SPIR-V's capability {capability:?}")),
        }
    }
}
