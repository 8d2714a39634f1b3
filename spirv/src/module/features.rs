//! Capabilities, and the extensions and Vulkan versions that they need.

use spirv::Capability;

use super::Module;

/// No version of SPIR-V has absorbed the extension.
const NEVER: u8 = u8::MAX;

const NVIDIA_RAYS: &str = "SPV_NV_ray_tracing";
const NVIDIA_MESHES: &str = "SPV_NV_mesh_shader";
const DEMOTE: &str = "SPV_EXT_demote_to_helper_invocation";

/// The extension that a capability comes from, and the N of the SPIR-V 1.N that includes it.
fn origin(capability: Capability) -> Option<(&'static str, u8)> {
    use Capability::*;
    Some(match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        DeviceGroup => ("SPV_KHR_device_group", 3),
        RuntimeDescriptorArray | ShaderNonUniform => ("SPV_EXT_descriptor_indexing", 5),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        DemoteToHelperInvocation => (DEMOTE, 6),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", NEVER),
        ShaderViewportMaskNV => ("SPV_NV_viewport_array2", NEVER),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", NEVER),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", NEVER),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", NEVER),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER),
        FragmentShaderPixelInterlockEXT
        | FragmentShaderSampleInterlockEXT
        | FragmentShaderShadingRateInterlockEXT => ("SPV_EXT_fragment_shader_interlock", NEVER),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER),
        ShaderClockKHR => ("SPV_KHR_shader_clock", NEVER),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", NEVER),
        QuadControlKHR => ("SPV_KHR_quad_control", NEVER),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER),
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER),
        RayTracingOpacityMicromapEXT => ("SPV_EXT_opacity_micromap", NEVER),
        RayTracingNV => (NVIDIA_RAYS, NEVER),
        MeshShadingNV => (NVIDIA_MESHES, NEVER),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER),
        _ => return None,
    })
}

impl Module<'_> {
    pub fn require(&mut self, capability: Capability) {
        if !self.out.capabilities.insert(capability) {
            return;
        }
        if self.input.vulkan.translation.is_some() {
            self.translate_capability(capability);
        }
        if let Some((extension, core_since)) = origin(capability) {
            self.extension_before(core_since, extension);
        }
        match capability {
            Capability::GroupNonUniform => self.require_version(3, "a wave operation"),
            Capability::RayTracingKHR => self.require_version(4, "ray tracing"),
            Capability::RayTracingOpacityMicromapEXT => {
                self.require_version(4, "an opacity micromap")
            }
            // A mesh shader uses NVIDIA's extension before then, which has all else.
            Capability::MeshShadingEXT => self.require_version(4, "'SV_CullPrimitive'"),
            _ => {}
        }
    }

    fn require_version(&mut self, minor: u8, feature: &str) {
        if self.version() < minor {
            let environment = if minor == 3 { "vulkan1.1" } else { "vulkan1.1spirv1.4" };
            self.error(format!("{feature} needs -fspv-target-env={environment} or later"));
        }
    }

    /// Uses an extension that SPIR-V 1.`core_since` includes.
    pub fn extension_before(&mut self, core_since: u8, name: &str) {
        if self.version() < core_since {
            self.extension(name);
        }
    }

    pub fn extension(&mut self, name: &str) {
        if self.out.extensions.insert(name.into()) && !self.allows(name) {
            self.error(format!("this needs the extension {name}; add -fspv-extension={name}"));
        }
    }

    pub fn allows(&self, name: &str) -> bool {
        let listed = &self.input.vulkan.extensions;
        let covers =
            |item: &String| item == name || (item == "KHR" && name.starts_with("SPV_KHR_"));
        listed.is_empty() || listed.iter().any(covers)
    }

    /// Whether the options ask for an extension by name.
    pub fn prefers(&self, name: &str) -> bool {
        self.input.vulkan.extensions.iter().any(|item| item == name)
    }

    /// Whether the options choose NVIDIA's older ray-tracing extension.
    pub fn uses_nvidia_rays(&self) -> bool {
        self.prefers(NVIDIA_RAYS)
    }

    /// As in DXC, NVIDIA's older mesh extension serves where the standard one cannot.
    pub fn uses_nvidia_meshes(&self) -> bool {
        self.version() < 4 || (self.prefers(NVIDIA_MESHES) && !self.allows("SPV_EXT_mesh_shader"))
    }

    /// Whether `discard` leaves a helper lane running, as in Direct3D. As in DXC, it does not
    /// before Vulkan 1.3 unless the extension is asked for.
    pub fn demotes(&self) -> bool {
        self.version() >= 6 || self.prefers(DEMOTE)
    }
}
