//! The formats, samplers and scenes that a dispatch may be given.

// C makes the enumerations' values.
#![allow(dead_code)]

use hlslc::cpu::{
    Addressing, Channel, Comparison, Filter, Format, Geometry, Instance, Model, Sampler, Scene,
};

use crate::foreign::slice;

/// How one channel of a texel is stored.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum hlslc_channel {
    HLSLC_UNORM8,
    HLSLC_SRGB8,
    HLSLC_SNORM8,
    HLSLC_UINT8,
    HLSLC_SINT8,
    HLSLC_UNORM16,
    HLSLC_SNORM16,
    HLSLC_UINT16,
    HLSLC_SINT16,
    HLSLC_FLOAT16,
    HLSLC_UINT32,
    HLSLC_SINT32,
    HLSLC_FLOAT32,
    HLSLC_UINT64,
    HLSLC_SINT64,
    HLSLC_FLOAT64,
}

impl hlslc_channel {
    pub(crate) fn format(self, channels: u32) -> Format {
        use Channel::*;
        #[rustfmt::skip]
        let all = [
            Unorm8, Srgb8, Snorm8, Uint8, Sint8, Unorm16, Snorm16, Uint16, Sint16, Float16,
            Uint32, Sint32, Float32, Uint64, Sint64, Float64,
        ];
        Format::new(all[self as usize], channels)
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub enum hlslc_filter {
    HLSLC_POINT,
    HLSLC_LINEAR,
}

/// What a coordinate outside zero to one means.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum hlslc_addressing {
    HLSLC_CLAMP,
    HLSLC_WRAP,
    HLSLC_MIRROR,
    HLSLC_MIRROR_ONCE,
    HLSLC_BORDER,
}

/// Of the reference value with the texel.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum hlslc_comparison {
    HLSLC_NEVER,
    HLSLC_LESS,
    HLSLC_EQUAL,
    HLSLC_LESS_EQUAL,
    HLSLC_GREATER,
    HLSLC_NOT_EQUAL,
    HLSLC_GREATER_EQUAL,
    HLSLC_ALWAYS,
}

#[repr(C)]
pub struct hlslc_sampler {
    pub minify: hlslc_filter,
    pub magnify: hlslc_filter,
    pub mip: hlslc_filter,
    pub addressing: [hlslc_addressing; 3],
    pub border: [f32; 4],
    pub level_bias: f32,
    /// The least and the greatest level of detail.
    pub level_range: [f32; 2],
    pub comparison: hlslc_comparison,
}

impl From<&hlslc_sampler> for Sampler {
    fn from(given: &hlslc_sampler) -> Self {
        use Addressing::*;
        use Comparison::*;
        let mut sampler = Self::default();
        [sampler.minify, sampler.magnify, sampler.mip] = [given.minify, given.magnify, given.mip]
            .map(|it| [Filter::Point, Filter::Linear][it as usize]);
        sampler.addressing =
            given.addressing.map(|it| [Clamp, Wrap, Mirror, MirrorOnce, Border][it as usize]);
        (sampler.border, sampler.level_bias, sampler.level_range) =
            (given.border, given.level_bias, given.level_range);
        sampler.comparison =
            [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always]
                [given.comparison as usize];
        sampler
    }
}

/// Triangles or procedural boxes.
#[repr(C)]
pub struct hlslc_geometry {
    /// Three floats for each corner: three corners of a triangle, or a box's least and greatest.
    pub corners: *const f32,
    /// Of triangles or boxes.
    pub count: usize,
    pub boxes: bool,
    pub opaque: bool,
}

/// A bottom-level acceleration structure.
pub struct hlslc_model(Model);

/// A model placed in a scene.
#[repr(C)]
pub struct hlslc_instance {
    pub model: *const hlslc_model,
    /// From the model's space to the world's, row by row.
    pub transform: [[f32; 4]; 3],
    pub id: u32,
    pub contribution: u32,
    /// Direct3D's `D3D12_RAYTRACING_INSTANCE_FLAGS`.
    pub flags: u32,
    /// A ray sees it only if their masks share a bit.
    pub mask: u8,
}

/// A top-level acceleration structure.
pub struct hlslc_scene(pub(crate) Scene);

/// A new model, for `hlslc_model_destroy` to free. It copies the geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_model_create(
    geometries: *const hlslc_geometry,
    count: usize,
) -> *mut hlslc_model {
    let geometry = |given: &hlslc_geometry| match given.boxes {
        true => Geometry::boxes(unsafe { slice(given.corners.cast(), given.count) })
            .opaque(given.opaque),
        false => Geometry::triangles(unsafe { slice(given.corners.cast(), given.count) })
            .opaque(given.opaque),
    };
    let geometries: Vec<_> = unsafe { slice(geometries, count) }.iter().map(geometry).collect();
    Box::into_raw(hlslc_model(Model::new(&geometries)).into())
}

/// Frees a model, or does nothing with null. The scenes that show it live on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_model_destroy(model: *mut hlslc_model) {
    if !model.is_null() {
        drop(unsafe { Box::from_raw(model) });
    }
}

/// A new scene, for `hlslc_scene_destroy` to free. An instance with no model is never hit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_scene_create(
    instances: *const hlslc_instance,
    count: usize,
) -> *mut hlslc_scene {
    let nothing = Model::new(&[]);
    let instance = |given: &hlslc_instance| {
        let mut instance =
            Instance::new(unsafe { given.model.as_ref() }.map_or(&nothing, |model| &model.0));
        (instance.transform, instance.id, instance.mask) = (given.transform, given.id, given.mask);
        (instance.contribution, instance.flags) = (given.contribution, given.flags);
        instance
    };
    let instances: Vec<_> = unsafe { slice(instances, count) }.iter().map(instance).collect();
    Box::into_raw(hlslc_scene(Scene::new(&instances)).into())
}

/// Frees a scene, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_scene_destroy(scene: *mut hlslc_scene) {
    if !scene.is_null() {
        drop(unsafe { Box::from_raw(scene) });
    }
}
