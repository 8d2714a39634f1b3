//! The settings that decide what a program means.

use crate::program::Orientation;
use crate::translation::Translation;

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
    /// The first letters of the profile that compiles it, as in `ps_6_0`.
    pub fn profile(self) -> &'static str {
        match self {
            Stage::Pixel => "ps",
            Stage::Vertex => "vs",
            Stage::Geometry => "gs",
            Stage::Hull => "hs",
            Stage::Domain => "ds",
            Stage::Compute => "cs",
            Stage::Mesh => "ms",
            Stage::Amplification => "as",
            _ => "lib",
        }
    }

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

impl VulkanVersion {
    /// The N of SPIR-V 1.N.
    pub fn spirv_minor(self) -> u8 {
        match self {
            VulkanVersion::V1_0 => 0,
            VulkanVersion::V1_1 => 3,
            VulkanVersion::V1_1Spirv1_4 => 4,
            VulkanVersion::V1_2 => 5,
            VulkanVersion::V1_3 | VulkanVersion::V1_4 => 6,
        }
    }
}

/// The family of rules that lays out Vulkan's buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VulkanLayout {
    /// std140 and std430, with vectors aligned as their elements are.
    #[default]
    Relaxed,
    /// `-fvk-use-gl-layout`.
    OpenGl,
    /// `-fvk-use-dx-layout`.
    Direct3D,
    /// `-fvk-use-scalar-layout`.
    Scalar,
}

/// A place in Vulkan's descriptor sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DescriptorSlot {
    pub set: u32,
    pub binding: u32,
}

/// `-fvk-b-shift` and its kin.
#[derive(Clone, Copy, Debug)]
pub struct BindingShift {
    /// The register's letter, in lower case.
    pub letter: char,
    /// `None` for every space.
    pub space: Option<u32>,
    pub shift: u32,
}

/// `-fvk-bind-register`.
#[derive(Clone, Copy, Debug)]
pub struct RegisterMapping {
    /// The register's letter, in lower case.
    pub letter: char,
    pub register: u32,
    pub space: u32,
    pub slot: DescriptorSlot,
}

/// The `-fvk-*` and `-fspv-*` options, each under about its own name.
#[derive(Clone, Debug, Default)]
pub struct VulkanOptions {
    pub version: VulkanVersion,
    /// `-fspv-target-env=universal1.5`: SPIR-V without Vulkan's limits, so a library may export.
    pub universal: bool,
    pub layout: VulkanLayout,
    pub shifts: Vec<BindingShift>,
    pub auto_shift_bindings: bool,
    pub register_mappings: Vec<RegisterMapping>,
    pub globals_slot: Option<DescriptorSlot>,
    pub resource_heap_slot: Option<DescriptorSlot>,
    pub sampler_heap_slot: Option<DescriptorSlot>,
    pub counter_heap_slot: Option<DescriptorSlot>,
    /// The extensions that a module may use. Empty for any.
    pub extensions: Vec<String>,
    pub entry_point_name: Option<String>,
    pub alphabetical_locations: bool,
    pub invert_y: bool,
    pub dx_position_w: bool,
    pub nonzero_base_instance: bool,
    pub nonzero_base_vertex: bool,
    pub legacy_buffer_matrix_order: bool,
    pub reflect: bool,
    pub flatten_resource_arrays: bool,
    pub maximal_reconvergence: bool,
    pub vulkan_memory_model: bool,
    pub unknown_image_format: bool,
    pub preserve_bindings: bool,
    pub preserve_interface: bool,
    /// If the module is only a step on the way to another language.
    pub translation: Option<Translation>,
    /// `--glsl-remap-depth`.
    pub remaps_depth: bool,
}

/// What happens to 32-bit denormal numbers: `-denorm`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

/// The options of a DXIL container. SPIR-V heeds only `pack_optimized`.
#[derive(Clone, Debug, Default)]
pub struct ContainerOptions {
    /// `-rootsig-define`: the macro that holds the root signature.
    pub root_signature_macro: Option<String>,
    /// `-force-rootsig-ver`: the N of 1.N.
    pub root_signature_minor: Option<u32>,
    /// `-validator-version`: the N of 1.N.
    pub validator_minor: Option<u32>,
    /// `-validator-version 0.0`.
    pub has_no_validator: bool,
    /// `-Vd`: leave the container unsigned.
    pub skip_validation: bool,
    pub strip_root_signature: bool,
    pub strip_reflection: bool,
    /// `-pack-optimized`.
    pub pack_optimized: bool,
    pub all_resources_bound: bool,
    pub resources_may_alias: bool,
    /// `-flegacy-resource-reservation`: unused resources keep their registers.
    pub legacy_resource_reservation: bool,
}

/// How much the code tells of its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugLevel {
    #[default]
    None,
    /// Each instruction's position, scope and chain of inlined calls.
    Lines,
    /// And where each variable is.
    Variables,
}

/// What debug information to write, and where.
#[derive(Clone, Debug, Default)]
pub struct DebugOptions {
    pub level: DebugLevel,
    /// Whether the files' text and the arguments are recorded.
    pub has_sources: bool,
    /// Whether the object itself holds it.
    pub is_embedded: bool,
    /// Whether there must be a debug file. DXIL always has one.
    pub is_split: bool,
    /// `-Fd`: the debug file's name, in place of one made from the hash.
    pub file_name: Option<String>,
    /// `-Zss`: the hash covers the debug information too.
    pub hashes_sources: bool,
    /// `-Qsource_in_debug_module`: a debug file has its sources as metadata, not as a part.
    pub sources_in_module: bool,
    /// The name and value of each option that would repeat the compile.
    pub arguments: Vec<(&'static str, String)>,
}

impl DebugOptions {
    pub fn is_wanted(&self) -> bool {
        self.level > DebugLevel::None || self.has_sources
    }
}

/// What a library profile exports.
#[derive(Clone, Debug, Default)]
pub struct LibraryOptions {
    /// The items of `-exports`, each `name` or `name,clone=internal`. Empty for all.
    pub exports: Vec<String>,
    /// `-export-shaders-only`.
    pub shaders_only: bool,
    /// `-default-linkage`: whether a function that states no linkage is exported.
    pub external_by_default: Option<bool>,
    /// `lib_6_x`, `lib_6_1` or `lib_6_2`: only a linker reads the library.
    pub is_offline: bool,
}

/// `-Gfa` and `-Gfp`: the hint for a branch or loop that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowControl {
    Avoid,
    Prefer,
}

#[derive(Clone, Debug, Default)]
pub struct PreprocessorOptions {
    /// Each macro's name, with its parameters if any, and its body. No body removes the macro.
    pub macros: Vec<(String, Option<String>)>,
    pub include_directories: Vec<String>,
    /// `-flegacy-macro-expansion`: the operands of `##` are expanded first.
    pub expand_before_pasting: bool,
    pub ignore_line_directives: bool,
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
    /// `-Gec`: among other things, a uniform may be written.
    pub backward_compatible: bool,
    pub denormals: Denormals,
    pub flow_control: Option<FlowControl>,
    /// `-auto-binding-space`: the space or set of a resource that names none.
    pub auto_binding_space: Option<u32>,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`.
    pub payload_qualifiers: Option<bool>,
    pub executor: Executor,
    pub preprocessor: PreprocessorOptions,
    pub container: ContainerOptions,
    pub library: LibraryOptions,
    pub debug: DebugOptions,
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
            backward_compatible: false,
            denormals: Denormals::Any,
            flow_control: None,
            auto_binding_space: None,
            payload_qualifiers: None,
            executor: Executor::Driver,
            preprocessor: PreprocessorOptions::default(),
            container: ContainerOptions::default(),
            library: LibraryOptions::default(),
            debug: DebugOptions::default(),
        }
    }

    pub fn has_payload_qualifiers(&self) -> bool {
        self.payload_qualifiers.unwrap_or(self.shader_model.0 >= 7)
    }

    pub fn translation(&self) -> Option<Translation> {
        self.vulkan()?.translation
    }

    pub fn vulkan(&self) -> Option<&VulkanOptions> {
        match &self.api {
            Api::Direct3D => None,
            Api::Vulkan(vulkan) => Some(vulkan),
        }
    }
}

/// What takes the optimised code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Executor {
    /// A graphics driver, as DXIL or SPIR-V.
    Driver,
    /// One of LLVM's code generators.
    Native,
    /// The same, for a run that reports faults where the source has them.
    Checked,
}
