//! Binds resources, runs one dispatch or one draw, and reads everything back.

// Vulkan is a C API. Every call here gets handles that the session owns.
#![allow(unsafe_code)]

use std::collections::BTreeMap;

use ash::ext::mesh_shader;
use ash::prelude::VkResult;
use ash::vk;

use super::device::{self, Buffer, Image, Session};
use super::{Data, Resource, Texture, View};

/// The bytes of each resource after a run.
pub type Contents = Vec<Vec<u8>>;

pub type Module = (vk::ShaderStageFlags, Vec<u32>);

pub struct Scene<'a> {
    /// How many `float4`s each vertex has.
    pub attributes: u32,
    /// Of vertices, or of groups in a mesh pipeline.
    pub count: u32,
    pub vertices: &'a [u8],
    pub size: [u32; 2],
}

pub fn dispatch(module: &[u32], resources: &[Resource], groups: u32) -> Contents {
    let run = || unsafe {
        let mut run = Run::begin(resources, vk::PipelineBindPoint::COMPUTE)?;
        run.compute_pipeline(module)?;
        run.session.device.cmd_dispatch(run.session.commands, groups, 1, 1);
        run.finish()
    };
    run().expect("Vulkan runs the dispatch")
}

/// Gives the picture too.
pub fn draw(modules: &[Module], resources: &[Resource], scene: &Scene) -> (Vec<u8>, Contents) {
    let run = || {
        let mut run = Run::begin(resources, vk::PipelineBindPoint::GRAPHICS)?;
        let target = run.render_target(scene.size)?;
        run.graphics_pipeline(modules, scene)?;
        run.draw(scene, target, has(modules, vk::ShaderStageFlags::MESH_EXT))?;
        let mut contents = run.finish()?;
        VkResult::Ok((contents.pop().unwrap_or_default(), contents))
    };
    run().expect("Vulkan runs the draw")
}

fn has(modules: &[Module], stage: vk::ShaderStageFlags) -> bool {
    modules.iter().any(|(present, _)| *present == stage)
}

pub struct Run {
    pub session: Session,
    pub layout: vk::PipelineLayout,
    /// The memory of each resource.
    storage: Vec<(Buffer, Option<Image>)>,
}

impl Run {
    pub fn begin(resources: &[Resource], point: vk::PipelineBindPoint) -> VkResult<Self> {
        let mut session = Session::begin()?;
        let device = session.device;
        let mut bindings = BTreeMap::new();
        let mut positions = Vec::new();
        for resource in resources {
            let binding = vk::DescriptorSetLayoutBinding::default()
                .binding(resource.binding)
                .descriptor_type(resource.ty)
                .stage_flags(vk::ShaderStageFlags::ALL);
            let binding = bindings.entry(resource.binding).or_insert(binding);
            positions.push(binding.descriptor_count);
            binding.descriptor_count += 1;
        }
        let bindings: Vec<_> = bindings.into_values().collect();
        let size = |r: &Resource| vk::DescriptorPoolSize { ty: r.ty, descriptor_count: 1 };
        let sizes: Vec<_> = resources.iter().map(size).collect();
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layout = device.create_descriptor_set_layout(&info, None)?;
            let set_layouts = [session.own(set_layout, ash::Device::destroy_descriptor_set_layout)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None)?;
            session.own(layout, ash::Device::destroy_pipeline_layout);
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            session.own(pool, ash::Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let sets = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?;

            let mut run = Self { session, layout, storage: Vec::new() };
            for (resource, position) in resources.iter().zip(positions) {
                run.bind(resource, sets[0], position)?;
            }
            device.cmd_bind_descriptor_sets(run.session.commands, point, layout, 0, &sets, &[]);
            Ok(run)
        }
    }

    fn bind(&mut self, resource: &Resource, set: vk::DescriptorSet, position: u32) -> VkResult<()> {
        let session = &mut self.session;
        let buffer = match resource.view {
            View::Addresses => {
                let addresses = self.storage.iter().map(|(buffer, _)| session.address(buffer));
                session.buffer(&addresses.flat_map(u64::to_le_bytes).collect::<Vec<_>>())?
            }
            _ => session.buffer(&resource.bytes)?,
        };
        let buffers =
            [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE }];
        let mut images =
            [vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL)];
        let mut views = [vk::BufferView::null()];
        let mut scenes = [vk::AccelerationStructureKHR::null()];
        let mut image = None;
        match resource.view {
            View::Buffer | View::Addresses => {}
            View::Scene => scenes[0] = super::rays::build_scene(session)?,
            View::TypedBuffer(format) => views[0] = session.typed_view(&buffer, format)?,
            View::Sampler(sampler) => images[0].sampler = session.sampler(sampler)?,
            View::Texture(format, shape) => {
                let usage = match resource.ty {
                    vk::DescriptorType::STORAGE_IMAGE => vk::ImageUsageFlags::STORAGE,
                    _ => vk::ImageUsageFlags::SAMPLED,
                };
                if let Some(sampler) = resource.sampler {
                    images[0].sampler = session.sampler(sampler)?;
                }
                images[0].image_view =
                    image.insert(session.image(format, shape, usage, &buffer)?).view;
            }
        }
        // Vulkan reads only the array that suits the type.
        let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(&scenes);
        let mut write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(resource.binding)
            .dst_array_element(position)
            .descriptor_type(resource.ty)
            .buffer_info(&buffers)
            .image_info(&images)
            .texel_buffer_view(&views);
        if let View::Scene = resource.view {
            write = write.push_next(&mut scenes);
        }
        unsafe { session.device.update_descriptor_sets(&[write], &[]) };
        self.storage.push((buffer, image));
        Ok(())
    }

    pub fn stage(
        &mut self,
        module: &[u32],
        stage: vk::ShaderStageFlags,
    ) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let info = vk::ShaderModuleCreateInfo::default().code(module);
        let module = unsafe { self.session.device.create_shader_module(&info, None)? };
        self.session.own(module, ash::Device::destroy_shader_module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    pub fn use_pipeline(&mut self, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        self.session.own(pipeline, ash::Device::destroy_pipeline);
        self.session.barrier(&[]);
        unsafe { self.session.device.cmd_bind_pipeline(self.session.commands, point, pipeline) };
    }

    pub fn compute_pipeline(&mut self, module: &[u32]) -> VkResult<()> {
        let stage = self.stage(module, vk::ShaderStageFlags::COMPUTE)?;
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout)];
        let device = self.session.device;
        let made = unsafe { device.create_compute_pipelines(Default::default(), &info, None) };
        self.use_pipeline(vk::PipelineBindPoint::COMPUTE, made.map_err(|(_, error)| error)?[0]);
        Ok(())
    }

    /// A picture of zeros, which comes after the resources in the contents.
    pub fn render_target(&mut self, [width, height]: [u32; 2]) -> VkResult<vk::ImageView> {
        let pixels = self.session.buffer(&vec![0; (width * height * 16) as usize])?;
        let (shape, usage) = (Texture::d2(width, height), vk::ImageUsageFlags::COLOR_ATTACHMENT);
        let target = self.session.image(<[f32; 4]>::format(), shape, usage, &pixels)?;
        let view = target.view;
        self.storage.push((pixels, Some(target)));
        Ok(view)
    }

    /// One with Direct3D's conventions: y points up, and front faces are clockwise.
    pub fn graphics_pipeline(&mut self, modules: &[Module], scene: &Scene) -> VkResult<()> {
        let format = <[f32; 4]>::format().format;
        let stages = modules.iter().map(|(stage, module)| self.stage(module, *stage));
        let stages = stages.collect::<VkResult<Vec<_>>>()?;
        let attribute = |location| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: location * 16,
        };
        let attributes: Vec<_> = (0..scene.attributes).map(attribute).collect();
        let bindings = [vk::VertexInputBindingDescription::default().stride(scene.attributes * 16)];
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let topology = match has(modules, vk::ShaderStageFlags::TESSELLATION_CONTROL) {
            true => vk::PrimitiveTopology::PATCH_LIST,
            false => vk::PrimitiveTopology::TRIANGLE_LIST,
        };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
        let [width, height] = scene.size.map(|size| size as f32);
        let viewports = [vk::Viewport {
            y: height,
            width,
            height: -height,
            max_depth: 1.0,
            ..Default::default()
        }];
        let scissors = [scene.area()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .front_face(vk::FrontFace::CLOCKWISE)
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let formats = [format];
        let mut rendering =
            vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        let info = [vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .color_blend_state(&blend)
            .layout(self.layout)
            .push_next(&mut rendering)];
        let device = self.session.device;
        let pipelines =
            unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &info, None) };
        self.use_pipeline(
            vk::PipelineBindPoint::GRAPHICS,
            pipelines.map_err(|(_, error)| error)?[0],
        );
        Ok(())
    }

    pub fn draw(&mut self, scene: &Scene, target: vk::ImageView, is_mesh: bool) -> VkResult<()> {
        let vertices = self.session.buffer(scene.vertices)?;
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(target)
            .image_layout(vk::ImageLayout::GENERAL)];
        let info = vk::RenderingInfo::default()
            .render_area(scene.area())
            .layer_count(1)
            .color_attachments(&attachments);
        let Session { device, commands, .. } = self.session;
        unsafe {
            device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
            device.cmd_begin_rendering(commands, &info);
            match is_mesh {
                true => mesh_shader::Device::new(device::instance(), device).cmd_draw_mesh_tasks(
                    commands,
                    scene.count,
                    1,
                    1,
                ),
                false => device.cmd_draw(commands, scene.count, 1, 0, 0),
            }
            device.cmd_end_rendering(commands);
        }
        Ok(())
    }

    pub fn finish(self) -> VkResult<Contents> {
        self.session.barrier(&[]);
        for (buffer, image) in &self.storage {
            image.iter().for_each(|image| self.session.copy_back(image, buffer));
        }
        self.session.submit_and_wait()?;
        Ok(self.storage.iter().map(|(buffer, _)| self.session.read(buffer)).collect())
    }
}

impl Scene<'_> {
    fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.size[0], height: self.size[1] }.into()
    }
}
