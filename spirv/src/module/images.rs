//! The types of textures, typed buffers and subpass inputs.

use hlslc_codegen::view::{Kind, Scalar as Stored};
use hlslc_frontend::layout::Resource;
use hlslc_frontend::program::{Access, ResourceKind, Scalar, TextureShape, Type, TypeId, Types};
use hlslc_frontend::translation::Since;
use spirv::{Capability, Dim, ImageFormat, Op, Word};

use super::{Module, NEVER, Ty, View};

/// The names in `[[vk::image_format]]`, in the order of SPIR-V's numbers for them.
#[rustfmt::skip]
const FORMATS: [&str; 42] = [
    "unknown", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8snorm", "rg32f", "rg16f", "r11g11b10f",
    "r16f", "rgba16", "rgb10a2", "rg16", "rg8", "r16", "r8", "rgba16snorm", "rg16snorm",
    "rg8snorm", "r16snorm", "r8snorm", "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i",
    "rg8i", "r16i", "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10a2ui", "rg32ui",
    "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i",
];

#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub type_id: Word,
    /// The type of a texel's components.
    pub component: Ty,
    pub dimension: Dim,
    pub format: ImageFormat,
    pub multisampled: bool,
    /// It is read and written, not sampled.
    pub is_storage: bool,
    /// Its descriptor holds a sampler too.
    pub is_combined: bool,
}

impl Image {
    pub fn has_levels(self) -> bool {
        !self.is_storage && !self.multisampled && self.dimension != Dim::DimBuffer
    }
}

impl Module<'_> {
    pub(super) fn image(&mut self, resource: &Resource, view: View) -> Image {
        use TextureShape::*;
        let (shape, translation) = (resource.ty.texture_shape(), self.input.vulkan.translation);
        let (dimension, multisampled) = match (resource.ty.kind, shape) {
            // Only Vulkan has subpasses, so elsewhere an input is a texture.
            (ResourceKind::SubpassInput { multisampled }, _) if translation.is_some() => {
                (Dim::Dim2D, multisampled)
            }
            (ResourceKind::SubpassInput { multisampled }, _) => (Dim::DimSubpassData, multisampled),
            (_, None) => (Dim::DimBuffer, false),
            (_, Some(D1 | D1Array)) => (Dim::Dim1D, false),
            (_, Some(D3)) => (Dim::Dim3D, false),
            (_, Some(Cube | CubeArray)) => (Dim::DimCube, false),
            (_, Some(shape)) => (Dim::Dim2D, shape.is_multisampled()),
        };
        let arrayed = shape.is_some_and(TextureShape::is_array);
        let writable = resource.ty.access != Access::Read;
        match dimension {
            Dim::Dim1D if writable => self.require(Capability::Image1D),
            Dim::Dim1D => self.require(Capability::Sampled1D),
            Dim::DimBuffer if writable => self.require(Capability::ImageBuffer),
            Dim::DimBuffer => self.require(Capability::SampledBuffer),
            Dim::DimCube if arrayed => self.require(Capability::SampledCubeArray),
            Dim::DimSubpassData => self.require(Capability::InputAttachment),
            _ if writable && multisampled => self.require(Capability::StorageImageMultisample),
            _ => {}
        }
        for (applies, feature, since) in [
            (writable, "a writable texture", Since::new(420, 310, 0, 0)),
            (multisampled, "a multisampled texture", Since::new(0, 310, 0, 0)),
            (
                multisampled && arrayed,
                "an array of multisampled textures",
                Since::new(0, 320, 0, NEVER),
            ),
            (
                dimension == Dim::Dim1D && arrayed,
                "an array of 1D textures",
                Since::new(0, NEVER, 0, NEVER),
            ),
            (
                matches!(resource.ty.kind, ResourceKind::SampledTexture(_)),
                "a texture with its own sampler",
                Since::new(0, 0, NEVER, NEVER),
            ),
        ] {
            if applies {
                self.translate(feature, since);
            }
        }
        if writable && multisampled && arrayed {
            self.require(Capability::ImageMSArray);
        }

        // naga expects the type of a coordinate without its layer to be there already.
        if arrayed && translation.is_some() {
            let length = if dimension == Dim::DimCube { 3 } else { 2 };
            [Ty::FLOAT, Ty::INT, Ty::UINT]
                .into_iter()
                .for_each(|ty| _ = self.type_id(ty.times(length)));
        }

        let types = &self.input.program.types;
        let (scalar, count) = resource.ty.element.map_or((Scalar::Float, 4), |it| texel(types, it));
        let component = component_type(scalar);
        if component.scalar() == Stored::I64 {
            self.require(Capability::Int64ImageEXT);
        }
        let format = match resource.annotations.vk(|vk| vk.image_format) {
            Some((name, _)) => {
                named_format(&self.input.names[name]).unwrap_or(ImageFormat::Unknown)
            }
            None if self.input.vulkan.unknown_image_format => ImageFormat::Unknown,
            None if writable || dimension == Dim::DimBuffer && translation.is_none() => {
                implied_format(scalar, count)
            }
            None => ImageFormat::Unknown,
        };
        if is_extended(format) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        let is_storage = writable || dimension == Dim::DimSubpassData;
        let may_be_depth = match view {
            View::Combined(position) => {
                self.input.layout.combined_samplers[position as usize].compares.into()
            }
            _ if translation.is_some() => self.is_compared(resource).into(),
            _ => 2,
        };
        let usage = if is_storage { 2 } else { 1 };
        let shape = [dimension as Word, may_be_depth, arrayed.into(), multisampled.into()];
        let operands = [&[self.type_id(component)], &shape[..], &[usage, format as Word]].concat();
        let type_id = self.out.ty(Op::TypeImage, &operands);
        let is_combined = matches!(resource.ty.kind, ResourceKind::SampledTexture(_))
            || matches!(view, View::Combined(_))
            || (resource.annotations.vk(|vk| vk.combined_image_sampler)
                && !is_storage
                && translation.is_none());
        Image { type_id, component, dimension, format, multisampled, is_storage, is_combined }
    }

    /// Metal and WGSL have another type for a texture of depths.
    fn is_compared(&self, resource: &Resource) -> bool {
        let mut instructions = self.input.source.functions.iter().flat_map(|it| it.instructions());
        instructions.any(|(_, it)| matches!(&it.kind, Kind::Texture(call)
            if call.compare.is_some() && self.input.layout.resources[call.texture.resource].name == resource.name))
    }

    /// Checks `[[vk::image_format]]` against the type of the texels.
    pub(super) fn check_stated_format(&mut self, resource: &Resource) {
        let Some((name, _)) = resource.annotations.vk(|vk| vk.image_format) else { return };
        let (name, types) = (&self.input.names[name], &self.input.program.types);
        let width = if name.starts_with("r64") { Stored::I64 } else { Stored::I32 };
        let integer = Ty::new(width, 1).with_sign(!name.ends_with("ui"));
        let needed = if name.ends_with('i') { integer } else { Ty::FLOAT };
        let declared = resource.ty.element.map(|it| component_type(texel(types, it).0));
        self.span = resource.span;
        match named_format(name) {
            None => self.error(format!("unknown image format '{name}'")),
            Some(format) if format == ImageFormat::Unknown || declared == Some(needed) => {}
            Some(_) => self
                .error(format!("the image format '{name}' does not suit this resource's texels")),
        }
    }
}

/// Vulkan's texels have components of 32 bits, or integers of 64. As in Direct3D, a double is a
/// pair of integers.
fn component_type(scalar: Scalar) -> Ty {
    let stored = Ty::stored(scalar);
    match stored.scalar() {
        Stored::F16 => Ty::FLOAT,
        Stored::F64 => Ty::UINT,
        Stored::I16 => Ty::UINT.with_sign(stored.signed),
        _ => stored,
    }
}

fn named_format(name: &str) -> Option<ImageFormat> {
    ImageFormat::from_u32(FORMATS.iter().position(|&known| known == name)? as u32)
}

/// The format that DXC assumes of an image that states none.
fn implied_format(scalar: Scalar, count: u32) -> ImageFormat {
    if scalar == Scalar::Double {
        return implied_format(Scalar::Uint, 2 * count);
    }
    let channels = ["r", "rg", "", "rgba"].get(count as usize - 1).unwrap_or(&"");
    let encoding = match scalar {
        Scalar::Float => "32f",
        Scalar::Half | Scalar::Min16Float => "16f",
        Scalar::Int => "32i",
        Scalar::Min16Int => "16i",
        Scalar::Int64 => "64i",
        Scalar::Uint => "32ui",
        Scalar::Min16Uint => "16ui",
        Scalar::Uint64 => "64ui",
        _ => return ImageFormat::Unknown,
    };
    named_format(&format!("{channels}{encoding}")).unwrap_or(ImageFormat::Unknown)
}

fn is_extended(format: ImageFormat) -> bool {
    matches!(format as u32, 6..=20 | 25..=29 | 34..=39)
}

/// The type of a texel's components, and their number. It may be declared as a small struct.
pub(super) fn texel(types: &Types, ty: TypeId) -> (Scalar, u32) {
    match types[ty] {
        Type::Vector(scalar, count) => (scalar, count.into()),
        Type::Matrix(matrix) => (matrix.scalar, (matrix.rows * matrix.columns).into()),
        Type::Array(element, count) => {
            let (scalar, each) = texel(types, element);
            (scalar, each.saturating_mul(count.unwrap_or(1)))
        }
        Type::Struct(id) => {
            let fields = types.structs[id].fields.iter().map(|field| texel(types, field.ty));
            fields.reduce(|(scalar, a), (_, b)| (scalar, a + b)).unwrap_or((Scalar::Float, 4))
        }
        _ => (types.scalar(ty).unwrap_or(Scalar::Float), 1),
    }
}
