//! What lowering and the optimiser need to know of a target.

use hlslc_frontend::Options;
use hlslc_frontend::options::{Api, DebugLevel, Executor, LanguageVersion, VulkanVersion};

#[derive(Clone, Debug)]
pub struct Target {
    pub triple: String,
    /// Whether it has float matrices and [`crate::view::GeometricOp`]s. If not, they are expanded.
    pub has_geometric_ops: bool,
    /// Whether it has [`crate::view::PackedOp`]s. If not, they are expanded.
    pub has_packed_ops: bool,
    /// Whether it counts and reverses the bits of 16- and 64-bit integers.
    pub has_wide_bit_ops: bool,
    /// Whether `min16int` may be an `i16`. A target that would widen it again needs its sign.
    pub has_min_precision_ints: bool,
    /// Whether its integer remainder is defined for negative operands. Vulkan's is not, and
    /// NVIDIA's driver gives the unsigned one.
    pub has_signed_remainder: bool,
    /// Whether a loop with no way out is an error.
    pub loops_must_end: bool,
    /// Whether a local resource that only some paths assign is an error, and not that resource.
    pub resources_must_be_assigned: bool,
    /// Whether an `[unroll]` that fails is an error, and not a hint to pass on to the driver.
    pub must_unroll: bool,
    /// Whether its drivers unroll a loop that has the hint.
    pub has_unroll_hint: bool,
    /// Whether functions that only compute are called, and not inlined.
    pub keeps_calls: bool,
    /// Whether a component that nothing reads may be left undefined.
    pub drops_components: bool,
    /// Whether the code must compute only what the source does, and keep what is unassigned.
    pub is_checked: bool,
}

impl Target {
    pub fn new(options: &Options) -> Self {
        let stage = options.stage.name();
        let triple = match &options.api {
            Api::Direct3D => format!("dxil-pc-shadermodel6.{}-{stage}", options.shader_model.0),
            Api::Vulkan(vulkan) => {
                let minor = match vulkan.version {
                    VulkanVersion::V1_0 => 0,
                    VulkanVersion::V1_1 | VulkanVersion::V1_1Spirv1_4 => 1,
                    VulkanVersion::V1_2 => 2,
                    VulkanVersion::V1_3 => 3,
                    VulkanVersion::V1_4 => 4,
                };
                format!("spirv-unknown-vulkan1.{minor}-{stage}")
            }
        };
        let is_direct3d = options.vulkan().is_none();
        Self {
            triple,
            has_geometric_ops: !is_direct3d,
            has_packed_ops: is_direct3d && options.executor == Executor::Driver,
            has_wide_bit_ops: is_direct3d,
            has_min_precision_ints: is_direct3d,
            has_signed_remainder: is_direct3d,
            loops_must_end: is_direct3d,
            resources_must_be_assigned: is_direct3d,
            has_unroll_hint: !is_direct3d,
            keeps_calls: !is_direct3d
                && !options.optimize
                && options.debug.level == DebugLevel::None,
            drops_components: options.optimize && options.executor != Executor::Checked,
            must_unroll: is_direct3d && options.language > LanguageVersion::V2016,
            is_checked: options.executor == Executor::Checked,
        }
    }
}
