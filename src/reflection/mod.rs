//! What an application must know to use a compiled shader.
//!
//! ```
//! use hlslc::{MemoryFiles, Options, Source};
//!
//! let source = Source::new(
//!     "tint.hlsl",
//!     "cbuffer Material : register(b2) { float gloss; float4 tint; }
//!      float4 main() : SV_Target { return tint * gloss; }",
//! );
//! let options = Options::new("ps_6_0")?.reflect(true);
//! let output = hlslc::compile(&source, &options, &MemoryFiles::new());
//!
//! let reflection = output.reflection().unwrap();
//! assert_eq!(reflection.resources[0].binding.unwrap().slot, 2);
//! assert_eq!(reflection.structs[0].members[1].offset, 16);
//! # Ok::<(), hlslc::OptionError>(())
//! ```

mod describe;
mod header;

use std::io;

pub(crate) use describe::describe;
pub use header::Language;
use serde::{Deserialize, Serialize};

/// A field may be added under the same version, since readers skip those that they do not know.
const FORMAT_VERSION: u32 = 1;

/// Gives each type of the format what they all have. Their comments are the schema's too.
macro_rules! format_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $item
    )*};
}

format_types! {
/// The interface of one compiled shader or library. Sizes, offsets and strides are in bytes.
pub struct Reflection {
    /// The version of this format.
    pub version: u32,
    /// What the code is, such as `dxil`, `spirv`, `glsl`, `metal` or `wgsl`.
    pub target: String,
    /// The profile's one, or each of a library's.
    pub entry_points: Vec<EntryPoint>,
    /// In order of declaration, used or not. Push constants are among them.
    pub resources: Vec<Resource>,
    /// What GLSL has in place of textures and samplers. Other targets have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub combined_samplers: Vec<CombinedSampler>,
    /// Each `[[vk::constant_id]]`.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// Every struct that a buffer holds, after those that it contains. One that is packed under
    /// two sets of rules may be here twice.
    pub structs: Vec<Struct>,
}

/// A function that a pipeline can run.
pub struct EntryPoint {
    /// Its name in the compiled code.
    pub name: String,
    /// As in `[shader("...")]`, such as `pixel`.
    pub stage: String,
    /// `[numthreads]`.
    pub thread_group_size: Option<[u32; 3]>,
    /// What it reads from the pipeline.
    pub inputs: Vec<SignatureElement>,
    /// What it writes to the pipeline.
    pub outputs: Vec<SignatureElement>,
    /// A hull or domain shader's patch constants, or a mesh shader's outputs for each primitive.
    pub per_primitive: Vec<SignatureElement>,
}

/// One input or output of a stage.
pub struct SignatureElement {
    /// As written, without its number.
    pub semantic: String,
    /// That number.
    pub semantic_index: u32,
    /// The usual spelling of a semantic that the pipeline interprets, such as `SV_Position`.
    pub system_value: Option<String>,
    /// The type of its components.
    pub scalar: Scalar,
    /// More than one for an array or a matrix.
    pub rows: u32,
    /// The components in each row.
    pub columns: u32,
    /// Its first register in Direct3D, or its location in Vulkan. A built-in may have none.
    pub location: Option<u32>,
    /// Its first component there.
    pub component: u32,
    /// The geometry shader's stream that it belongs to.
    pub stream: u32,
}

/// A buffer, texture, sampler or acceleration structure, or an array of them.
pub struct Resource {
    /// Loose uniforms are in `$Globals`.
    pub name: String,
    /// Its HLSL type without template arguments, such as `RWTexture2D`. A `cbuffer` is a
    /// `ConstantBuffer`.
    pub kind: String,
    /// How the application supplies it.
    pub class: ResourceClass,
    /// Whether the optimised code touches it.
    pub used: bool,
    /// Direct3D gives none to an unused resource that declares none.
    pub binding: Option<Binding>,
    /// The binding of a structured buffer's counter, except in Direct3D.
    pub counter_binding: Option<Binding>,
    /// How many descriptors it takes. Null if it is unbounded.
    pub count: Option<u32>,
    /// Whether it stands for all descriptors of its type that are read from a descriptor heap.
    pub from_heap: bool,
    /// A constant buffer's contents, or one element of another buffer or a texture.
    pub contents: Option<Type>,
    /// The distance between a structured buffer's elements.
    pub stride: Option<u32>,
}

/// A texture with one of the samplers that it is used with.
pub struct CombinedSampler {
    /// Of its uniform in the GLSL.
    pub name: String,
    /// One of `resources`.
    pub texture: String,
    /// Another, unless the texture is only loaded from or brings its own.
    pub sampler: Option<String>,
    /// Which of that array of samplers, or zero.
    pub sampler_index: u32,
    /// Its texture unit, or the first of an array's.
    pub binding: Binding,
}

/// How the application supplies a resource.
#[derive(Copy, Eq)]
#[serde(rename_all = "snake_case")]
pub enum ResourceClass {
    /// A `b` register.
    ConstantBuffer,
    /// A `t` register.
    ShaderResource,
    /// A `u` register.
    UnorderedAccess,
    /// An `s` register.
    Sampler,
    /// Vulkan's push constants.
    PushConstant,
    /// The data in a Vulkan shader binding table.
    ShaderRecord,
}

/// A register and space in Direct3D, a binding and set in Vulkan, or a binding and group in WGSL.
/// GLSL and Metal number each kind of resource apart, and have no spaces.
#[derive(Copy, Eq)]
pub struct Binding {
    /// The register or binding.
    pub slot: u32,
    /// The space or set.
    pub space: u32,
}

/// A constant that a Vulkan pipeline may override.
pub struct SpecializationConstant {
    /// The variable's.
    pub name: String,
    /// Its `constantID`.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The default value in decimal. A Boolean is 0 or 1.
    pub default: String,
}

/// A struct, or the contents of a `cbuffer`.
pub struct Struct {
    /// With its namespaces and template arguments.
    pub name: String,
    /// Direct3D's constant buffers count no padding after the last member.
    pub size: u32,
    /// In order of declaration, a base class first. Resources are left out.
    pub members: Vec<Member>,
}

/// A field of a struct.
pub struct Member {
    /// A base class has its type's name.
    pub name: String,
    /// From the start of the struct.
    pub offset: u32,
    /// Direct3D's constant buffers count no padding after an array's last element.
    pub size: u32,
    /// Of a bit-field, the type of the integer that holds it.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Where a bit-field lies in that integer.
    pub bits: Option<Bits>,
}

/// A run of bits.
#[derive(Copy, Eq)]
pub struct Bits {
    /// From the least significant.
    pub offset: u32,
    /// How many.
    pub width: u32,
}

/// A type as it lies in memory.
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Type {
    /// One number. An enumeration is its underlying integer.
    #[non_exhaustive]
    Scalar {
        /// Its type.
        scalar: Scalar,
    },
    /// Numbers side by side.
    #[non_exhaustive]
    Vector {
        /// Their type.
        scalar: Scalar,
        /// How many.
        length: u32,
    },
    /// A run of vectors.
    #[non_exhaustive]
    Matrix {
        /// The type of the components.
        scalar: Scalar,
        /// As HLSL counts them.
        rows: u32,
        /// As HLSL counts them.
        columns: u32,
        /// Whether the vectors are the rows. Otherwise they are the columns.
        row_major: bool,
        /// The distance between the vectors.
        stride: u32,
    },
    /// A run of any type.
    #[non_exhaustive]
    Array {
        /// That type.
        element: Box<Type>,
        /// How many.
        length: u32,
        /// The distance between them.
        stride: u32,
    },
    /// One of `structs`.
    #[non_exhaustive]
    Struct {
        /// Its position there.
        index: usize,
    },
}

/// A number as it is stored. A minimum-precision type is stored in 32 bits.
#[derive(Copy, Eq)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Scalar {
    /// 32 bits; any but zero is true.
    Bool,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float16,
    Float32,
    Float64,
}
}

impl Scalar {
    /// Its size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Scalar::Int16 | Scalar::Uint16 | Scalar::Float16 => 2,
            Scalar::Bool | Scalar::Int32 | Scalar::Uint32 | Scalar::Float32 => 4,
            Scalar::Int64 | Scalar::Uint64 | Scalar::Float64 => 8,
        }
    }
}

impl Reflection {
    /// What `--reflect` writes.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("the format has no map and no float") + "\n"
    }

    /// Reads what this or an earlier release wrote.
    pub fn from_json(json: &str) -> io::Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let invalid = |message: String| Err(io::Error::new(io::ErrorKind::InvalidData, message));
        let Versioned { version } = serde_json::from_str(json)?;
        if version != FORMAT_VERSION {
            return invalid(format!("reflection of version {version} needs a newer hlslc"));
        }
        let reflection: Self = serde_json::from_str(json)?;
        let refers_ahead = |ty: &Type, position| ty.struct_index().is_some_and(|it| it >= position);
        let mut structs = reflection.structs.iter().enumerate();
        let mut contents = reflection.resources.iter().flat_map(|resource| &resource.contents);
        if structs.any(|(at, it)| it.members.iter().any(|member| refers_ahead(&member.ty, at)))
            || contents.any(|ty| refers_ahead(ty, reflection.structs.len()))
        {
            return invalid("a type refers to a struct that is not listed before it".into());
        }
        Ok(reflection)
    }
}

impl Type {
    /// The struct under any number of array dimensions.
    fn struct_index(&self) -> Option<usize> {
        match self {
            Type::Struct { index } => Some(*index),
            Type::Array { element, .. } => element.struct_index(),
            _ => None,
        }
    }
}

#[test]
fn the_published_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reflection.schema.json");
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(Reflection)).unwrap() + "\n";
    if std::env::var_os("HLSLC_BLESS").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "HLSLC_BLESS=1 rewrites {path}");
}
