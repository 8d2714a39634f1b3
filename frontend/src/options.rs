//! The settings that decide what a program means.

use crate::program::Orientation;

/// A pipeline stage, or the pseudo-stage of a library profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    Node,
}

impl Stage {
    /// The name in `[shader("...")]` and in target triples.
    pub fn name(self) -> &'static str {
        match self {
            Stage::Pixel => "pixel",
            Stage::Vertex => "vertex",
            Stage::Geometry => "geometry",
            Stage::Hull => "hull",
            Stage::Domain => "domain",
            Stage::Compute => "compute",
            Stage::Library => "library",
            Stage::RayGeneration => "raygeneration",
            Stage::Intersection => "intersection",
            Stage::AnyHit => "anyhit",
            Stage::ClosestHit => "closesthit",
            Stage::Miss => "miss",
            Stage::Callable => "callable",
            Stage::Mesh => "mesh",
            Stage::Amplification => "amplification",
            Stage::Node => "node",
        }
    }
}

/// Shader model 6.N, as N.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel(pub u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

/// The graphics API that the program is compiled for.
#[derive(Clone, Debug)]
pub enum Api {
    Direct3D,
    Vulkan(VulkanOptions),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum VulkanVersion {
    #[default]
    V1_0,
    V1_1,
    /// Vulkan 1.1 with SPIR-V 1.4.
    V1_1Spirv1_4,
    V1_2,
    V1_3,
    V1_4,
}

#[derive(Clone, Debug, Default)]
pub struct VulkanOptions {
    pub version: VulkanVersion,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub api: Api,
    pub stage: Stage,
    pub shader_model: ShaderModel,
    /// The function that a profile other than a library's compiles.
    pub entry_point: String,
    pub language: LanguageVersion,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// The storage order of matrices that state none: `-Zpr` or `-Zpc`.
    pub orientation: Orientation,
    /// `-Gis`: every operation is `precise`.
    pub strict_ieee: bool,
    /// False under `-Od` and `-O0`.
    pub optimize: bool,
}

impl Options {
    /// DXC's defaults for a profile.
    pub fn new(api: Api, stage: Stage, shader_model: ShaderModel) -> Self {
        Self {
            api,
            stage,
            shader_model,
            entry_point: "main".into(),
            language: LanguageVersion::default(),
            native_16bit: false,
            orientation: Orientation::ColumnMajor,
            strict_ieee: false,
            optimize: true,
        }
    }

    pub fn vulkan(&self) -> Option<&VulkanOptions> {
        match &self.api {
            Api::Direct3D => None,
            Api::Vulkan(vulkan) => Some(vulkan),
        }
    }
}
