//! The Vulkan device that all tests share, and objects that live for one run.

// Vulkan is a C API. Every call here gets handles that this device made and has not destroyed.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::io::Write;
use std::sync::{LazyLock, Mutex};

use ash::prelude::VkResult;
use ash::{ext, khr, vk};

use super::{Format, Sampler, Texture};

struct Gpu {
    instance: ash::Instance,
    device: ash::Device,
    extensions: Vec<&'static CStr>,
    queue: Mutex<vk::Queue>,
    properties: vk::PhysicalDeviceProperties,
    memory: vk::PhysicalDeviceMemoryProperties,
    _loader: ash::Entry,
}

static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    open().expect("execution tests need a Vulkan 1.3 device, such as Mesa's lavapipe")
});

pub fn instance() -> &'static ash::Instance {
    &GPU.instance
}

pub fn properties() -> &'static vk::PhysicalDeviceProperties {
    &GPU.properties
}

/// Whether the device has an extension. If not, says that the test which asks is skipped.
pub fn supports(extension: &CStr) -> bool {
    let is_present = GPU.extensions.contains(&extension);
    if !is_present {
        // Written directly, since the test runner hides what a passing test prints.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "skipped {test}: the device lacks {extension:?}");
    }
    is_present
}

/// Opens a CPU device if there is one, with every feature that it has.
fn open() -> Result<Gpu, Box<dyn std::error::Error>> {
    unsafe {
        let loader = ash::Entry::load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = loader.create_instance(&info, None)?;
        let is_cpu = |&device: &vk::PhysicalDevice| {
            instance.get_physical_device_properties(device).device_type
                == vk::PhysicalDeviceType::CPU
        };
        let devices = instance.enumerate_physical_devices()?;
        let physical = devices.into_iter().max_by_key(is_cpu).ok_or("there is no device")?;

        let offered = instance.enumerate_device_extension_properties(physical)?;
        let mut extensions = vec![
            ext::mesh_shader::NAME,
            khr::acceleration_structure::NAME,
            khr::deferred_host_operations::NAME,
            khr::ray_query::NAME,
            khr::ray_tracing_pipeline::NAME,
        ];
        extensions
            .retain(|&name| offered.iter().any(|one| one.extension_name_as_c_str() == Ok(name)));
        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();

        let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
        let mut scenes = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
        let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
        let mut pipelines = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
        let mut v1_1 = vk::PhysicalDeviceVulkan11Features::default();
        let mut v1_2 = vk::PhysicalDeviceVulkan12Features::default();
        let mut v1_3 = vk::PhysicalDeviceVulkan13Features::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next(&mut v1_1)
            .push_next(&mut v1_2)
            .push_next(&mut v1_3);
        if extensions.contains(&ext::mesh_shader::NAME) {
            features = features.push_next(&mut mesh);
        }
        if extensions.contains(&khr::acceleration_structure::NAME) {
            features = features.push_next(&mut scenes);
        }
        if extensions.contains(&khr::ray_query::NAME) {
            features = features.push_next(&mut queries);
        }
        if extensions.contains(&khr::ray_tracing_pipeline::NAME) {
            features = features.push_next(&mut pipelines);
        }
        instance.get_physical_device_features2(physical, &mut features);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .push_next(&mut features);
        let device = instance.create_device(physical, &info, None)?;

        Ok(Gpu {
            queue: Mutex::new(device.get_device_queue(0, 0)),
            properties: instance.get_physical_device_properties(physical),
            memory: instance.get_physical_device_memory_properties(physical),
            instance,
            device,
            extensions,
            _loader: loader,
        })
    }
}

/// Records one command buffer, and destroys what it made when it is dropped.
pub struct Session {
    pub device: &'static ash::Device,
    pub commands: vk::CommandBuffer,
    cleanup: Vec<Box<dyn FnOnce()>>,
}

/// A buffer that the host can read for as long as its session lives.
pub struct Buffer {
    pub handle: vk::Buffer,
    mapped: *mut u8,
    size: usize,
}

pub struct Image {
    handle: vk::Image,
    pub view: vk::ImageView,
    /// Where its texels are in the buffer that fills it and receives them back.
    regions: Vec<vk::BufferImageCopy>,
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

impl Session {
    pub fn begin() -> VkResult<Self> {
        let device = &GPU.device;
        let mut session = Self { device, commands: vk::CommandBuffer::null(), cleanup: Vec::new() };
        unsafe {
            let pool = device.create_command_pool(&Default::default(), None)?;
            session.own(pool, ash::Device::destroy_command_pool);
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            session.commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(session.commands, &Default::default())?;
        }
        Ok(session)
    }

    pub fn own<T: Copy + 'static>(&mut self, object: T, destroy: Destroy<T>) -> T {
        let device = self.device;
        self.defer(move || unsafe { destroy(device, object, None) });
        object
    }

    pub fn defer(&mut self, cleanup: impl FnOnce() + 'static) {
        self.cleanup.push(Box::new(cleanup));
    }

    /// On the device if it can be, so that a benchmark does not time the bus.
    fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        wanted: vk::MemoryPropertyFlags,
    ) -> VkResult<vk::DeviceMemory> {
        let kind = |index: &u32| GPU.memory.memory_types[*index as usize].property_flags;
        let allowed = (0..32).filter(|index| needs.memory_type_bits & 1 << index != 0);
        let memory_type = allowed
            .filter(|index| kind(index).contains(wanted))
            .min_by_key(|index| !kind(index).contains(vk::MemoryPropertyFlags::DEVICE_LOCAL))
            .ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?;
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(memory_type)
            .push_next(&mut flags);
        let memory = unsafe { self.device.allocate_memory(&info, None)? };
        Ok(self.own(memory, ash::Device::free_memory))
    }

    pub fn buffer(&mut self, contents: &[u8]) -> VkResult<Buffer> {
        const EVERY_CORE_USAGE: u32 = 0xff;
        use vk::BufferUsageFlags as Usage;
        let mut usage = Usage::from_raw(EVERY_CORE_USAGE) | Usage::SHADER_DEVICE_ADDRESS;
        if GPU.extensions.contains(&khr::acceleration_structure::NAME) {
            usage |= Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR
                | Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
                | Usage::SHADER_BINDING_TABLE_KHR;
        }
        let info = vk::BufferCreateInfo::default().size(contents.len().max(4) as u64).usage(usage);
        unsafe {
            let handle =
                self.own(self.device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let needs = self.device.get_buffer_memory_requirements(handle);
            let host =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.allocate(needs, host)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped =
                self.device.map_memory(memory, 0, needs.size, Default::default())?.cast::<u8>();
            mapped.copy_from(contents.as_ptr(), contents.len());
            Ok(Buffer { handle, mapped, size: contents.len() })
        }
    }

    pub fn address(&self, buffer: &Buffer) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle);
        unsafe { self.device.get_buffer_device_address(&info) }
    }

    pub fn read(&self, buffer: &Buffer) -> Vec<u8> {
        unsafe { std::slice::from_raw_parts(buffer.mapped, buffer.size).to_vec() }
    }

    pub fn typed_view(&mut self, buffer: &Buffer, format: Format) -> VkResult<vk::BufferView> {
        let info = vk::BufferViewCreateInfo::default()
            .buffer(buffer.handle)
            .format(format.format)
            .range(vk::WHOLE_SIZE);
        let view = unsafe { self.device.create_buffer_view(&info, None)? };
        Ok(self.own(view, ash::Device::destroy_buffer_view))
    }

    pub fn sampler(&mut self, sampler: Sampler) -> VkResult<vk::Sampler> {
        let filter =
            if sampler == Sampler::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default()
            .min_filter(filter)
            .mag_filter(filter)
            .address_mode_u(clamp)
            .address_mode_v(clamp)
            .address_mode_w(clamp)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(sampler == Sampler::Less)
            .compare_op(vk::CompareOp::LESS);
        let sampler = unsafe { self.device.create_sampler(&info, None)? };
        Ok(self.own(sampler, ash::Device::destroy_sampler))
    }

    /// An image in the general layout, filled from `texels`.
    pub fn image(
        &mut self,
        Format { format, size: texel_size }: Format,
        shape: Texture,
        usage: vk::ImageUsageFlags,
        texels: &Buffer,
    ) -> VkResult<Image> {
        use vk::{ImageType, ImageViewType as Kind};
        let (ty, flags) = match shape.kind {
            Kind::TYPE_1D | Kind::TYPE_1D_ARRAY => (ImageType::TYPE_1D, Default::default()),
            Kind::TYPE_3D => (ImageType::TYPE_3D, Default::default()),
            Kind::CUBE | Kind::CUBE_ARRAY => {
                (ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE)
            }
            _ => (ImageType::TYPE_2D, Default::default()),
        };
        let is_depth = format == vk::Format::D32_SFLOAT;
        let aspect =
            if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let mut offset = 0;
        let region = |level: u32| {
            let [width, height, depth] = shape.size.map(|size| (size >> level).max(1));
            let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect).mip_level(level);
            let region = vk::BufferImageCopy::default()
                .buffer_offset(offset)
                .image_subresource(layers.layer_count(shape.layers))
                .image_extent(vk::Extent3D { width, height, depth });
            offset += u64::from(width * height * depth * shape.layers * texel_size);
            region
        };
        let regions: Vec<_> = (0..shape.levels).map(region).collect();
        assert_eq!(offset, texels.size as u64, "the texels fill the texture");
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(ty)
            .format(format)
            .extent(regions[0].image_extent)
            .mip_levels(shape.levels)
            .array_layers(shape.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(shape.levels)
            .layer_count(shape.layers);
        let (device, general) = (self.device, vk::ImageLayout::GENERAL);
        unsafe {
            let handle = self.own(device.create_image(&info, None)?, ash::Device::destroy_image);
            let needs = device.get_image_memory_requirements(handle);
            let memory = self.allocate(needs, Default::default())?;
            device.bind_image_memory(handle, memory, 0)?;
            let transition =
                vk::ImageMemoryBarrier::default().image(handle).subresource_range(whole);
            self.barrier(&[transition.new_layout(general)]);
            device.cmd_copy_buffer_to_image(
                self.commands,
                texels.handle,
                handle,
                general,
                &regions,
            );
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(shape.kind)
                .format(format)
                .subresource_range(whole);
            let view =
                self.own(device.create_image_view(&info, None)?, ash::Device::destroy_image_view);
            Ok(Image { handle, view, regions })
        }
    }

    pub fn copy_back(&self, image: &Image, texels: &Buffer) {
        let (general, regions) = (vk::ImageLayout::GENERAL, &image.regions);
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                self.commands,
                image.handle,
                general,
                texels.handle,
                regions,
            );
        }
    }

    /// Orders everything before against everything after, the host's reads included.
    pub fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let memory = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let before = vk::PipelineStageFlags::ALL_COMMANDS;
        let after = before | vk::PipelineStageFlags::HOST;
        let flags = vk::DependencyFlags::empty();
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                before,
                after,
                flags,
                &memory,
                &[],
                images,
            );
        }
    }

    pub fn submit_and_wait(&self) -> VkResult<()> {
        self.barrier(&[]);
        let queue = GPU.queue.lock().expect("no test panics while it holds the queue");
        let commands = [self.commands];
        let submission = [vk::SubmitInfo::default().command_buffers(&commands)];
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(*queue, &submission, vk::Fence::null())?;
            self.device.queue_wait_idle(*queue)
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.cleanup.drain(..).rev().for_each(|destroy| destroy());
    }
}
