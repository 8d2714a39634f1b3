//! Builds acceleration structures, and runs ray-tracing pipelines.

// Vulkan is a C API. Every call here gets handles that the session owns.
#![allow(unsafe_code)]

use std::ffi::CStr;

use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::prelude::VkResult;
use ash::vk::{self, ShaderStageFlags as Stage};

use super::Resource;
use super::data::encode;
use super::device::{self, Session};
use super::run::{Contents, Run};

/// The functions of a ray pipeline, each of which the source must have.
pub const RAY_STAGES: [(&CStr, Stage); 7] = [
    (c"generate", Stage::RAYGEN_KHR),
    (c"missed", Stage::MISS_KHR),
    (c"called", Stage::CALLABLE_KHR),
    (c"hitTriangle", Stage::CLOSEST_HIT_KHR),
    (c"considerTriangle", Stage::ANY_HIT_KHR),
    (c"hitBox", Stage::CLOSEST_HIT_KHR),
    (c"intersectBox", Stage::INTERSECTION_KHR),
];

/// The one scene that tests trace, in which nothing is opaque.
///
/// Instance 0 has the id 10 and two triangles over the unit square's lower half, at z = 1 and
/// z = 2. Instance 1 has the id 20 and hit group 1: the unit box, moved by 10 in x and 3 in z.
pub fn build_scene(session: &mut Session) -> VkResult<vk::AccelerationStructureKHR> {
    let triangle = |z: f32| [[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]];
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(upload(session, &encode(&[triangle(1.0), triangle(2.0)]))?)
        .vertex_stride(12)
        .max_vertex(5)
        .index_type(vk::IndexType::NONE_KHR);
    let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
        .data(upload(session, &encode(&[[0.0f32; 3], [1.0; 3]]))?)
        .stride(24);
    let (_, mesh) = build(session, vk::GeometryTypeKHR::TRIANGLES, Geometry { triangles }, 2)?;
    let (_, cube) = build(session, vk::GeometryTypeKHR::AABBS, Geometry { aabbs }, 1)?;

    let instance = |[x, z]: [f32; 2], id: u32, hit_group: u32, address: u64| {
        let transform = [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, z]];
        [encode(&transform), encode(&[id | 0xff << 24, hit_group]), encode(&[address])].concat()
    };
    let both = [instance([0.0, 0.0], 10, 0, mesh), instance([10.0, 3.0], 20, 1, cube)].concat();
    let instances =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(upload(session, &both)?);
    Ok(build(session, vk::GeometryTypeKHR::INSTANCES, Geometry { instances }, 2)?.0)
}

type Geometry<'a> = vk::AccelerationStructureGeometryDataKHR<'a>;

fn upload(session: &mut Session, bytes: &[u8]) -> VkResult<vk::DeviceOrHostAddressConstKHR> {
    let buffer = session.buffer(bytes)?;
    Ok(vk::DeviceOrHostAddressConstKHR { device_address: session.address(&buffer) })
}

/// Gives the structure's address too.
fn build(
    session: &mut Session,
    ty: vk::GeometryTypeKHR,
    data: Geometry,
    count: u32,
) -> VkResult<(vk::AccelerationStructureKHR, u64)> {
    let api = acceleration_structure::Device::new(device::instance(), session.device);
    let level = match ty {
        vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
    };
    let geometries =
        [vk::AccelerationStructureGeometryKHR::default().geometry_type(ty).geometry(data)];
    let info =
        vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    unsafe {
        api.get_acceleration_structure_build_sizes(
            vk::AccelerationStructureBuildTypeKHR::DEVICE,
            &info,
            &[count],
            &mut sizes,
        );
        let storage = session.buffer(&vec![0; sizes.acceleration_structure_size as usize])?;
        let scratch = upload(session, &vec![0; sizes.build_scratch_size as usize])?.device_address;
        let create =
            vk::AccelerationStructureCreateInfoKHR::default().buffer(storage.handle).ty(level);
        let built = api
            .create_acceleration_structure(&create.size(sizes.acceleration_structure_size), None)?;
        let info = info
            .dst_acceleration_structure(built)
            .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch });
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        api.cmd_build_acceleration_structures(session.commands, &[info], &[&[range]]);
        session.barrier(&[]);
        let query =
            vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(built);
        let address = api.get_acceleration_structure_device_address(&query);
        session.defer(move || api.destroy_acceleration_structure(built, None));
        Ok((built, address))
    }
}

/// Takes a module and its entry point's name for each of [`RAY_STAGES`].
pub fn trace(modules: &[(Vec<u32>, &'static CStr)], resources: &[Resource], rays: u32) -> Contents {
    let run = || unsafe {
        let point = vk::PipelineBindPoint::RAY_TRACING_KHR;
        let mut run = Run::begin(resources, point)?;
        let api = ray_tracing_pipeline::Device::new(device::instance(), run.session.device);
        let stage = |((module, name), (_, stage)): (&(Vec<u32>, &'static CStr), _)| {
            Ok(run.stage(module, stage)?.name(name))
        };
        let stages = modules.iter().zip(RAY_STAGES).map(stage).collect::<VkResult<Vec<_>>>()?;
        let groups = shader_groups();
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(1)
            .layout(run.layout);
        let pipelines =
            api.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None);
        let pipeline = pipelines.map_err(|(_, error)| error)?[0];
        run.use_pipeline(point, pipeline);

        // Every known device has handles of this size.
        const HANDLE: usize = 32;
        let handles = api.get_ray_tracing_shader_group_handles(
            pipeline,
            0,
            groups.len() as u32,
            groups.len() * HANDLE,
        )?;
        let mut table = |groups: std::ops::Range<usize>| {
            let bytes = &handles[groups.start * HANDLE..groups.end * HANDLE];
            let device_address = upload(&mut run.session, bytes)?.device_address;
            VkResult::Ok(vk::StridedDeviceAddressRegionKHR {
                device_address,
                stride: HANDLE as u64,
                size: bytes.len() as u64,
            })
        };
        let [generate, miss, callable, hit] =
            [table(0..1)?, table(1..2)?, table(2..3)?, table(3..5)?];
        api.cmd_trace_rays(run.session.commands, &generate, &miss, &hit, &callable, rays, 1, 1);
        run.finish()
    };
    run().expect("Vulkan traces the rays")
}

fn shader_groups() -> [vk::RayTracingShaderGroupCreateInfoKHR<'static>; 5] {
    use vk::RayTracingShaderGroupTypeKHR as Kind;
    const NONE: u32 = vk::SHADER_UNUSED_KHR;
    [
        (Kind::GENERAL, [0, NONE, NONE, NONE]),
        (Kind::GENERAL, [1, NONE, NONE, NONE]),
        (Kind::GENERAL, [2, NONE, NONE, NONE]),
        (Kind::TRIANGLES_HIT_GROUP, [NONE, 3, 4, NONE]),
        (Kind::PROCEDURAL_HIT_GROUP, [NONE, 5, NONE, 6]),
    ]
    .map(|(ty, [general, closest, any, intersection])| {
        vk::RayTracingShaderGroupCreateInfoKHR::default()
            .ty(ty)
            .general_shader(general)
            .closest_hit_shader(closest)
            .any_hit_shader(any)
            .intersection_shader(intersection)
    })
}
