//! Runs WGSL with wgpu, on the same device and resources as SPIR-V gets.

use std::sync::{LazyLock, Mutex, PoisonError};

use ash::vk;
use hlslc::Output;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::data::Format;
use super::run::{Contents, Scene};
use super::{Data, Resource, Sampler, Texture, View};

static GPU: LazyLock<Mutex<(wgpu::Device, wgpu::Queue)>> = LazyLock::new(|| {
    let adapters =
        pollster::block_on(wgpu::Instance::default().enumerate_adapters(wgpu::Backends::VULKAN));
    let is_cpu = |it: &wgpu::Adapter| it.get_info().device_type == wgpu::DeviceType::Cpu;
    let adapter = adapters.into_iter().max_by_key(is_cpu).expect("wgpu finds a Vulkan device");
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() - wgpu::Features::all_experimental_mask(),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    Mutex::new(pollster::block_on(adapter.request_device(&descriptor)).expect("the device opens"))
});

enum Bound {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView, Format, Texture),
    Sampler(wgpu::Sampler),
}

struct Run<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    resources: &'a [Resource],
    /// Each resource that the text declares, with its binding there.
    bound: Vec<Option<(u32, Bound)>>,
}

pub fn dispatch(output: &Output, resources: &[Resource], groups: u32) -> Contents {
    let (device, queue) = &*GPU.lock().unwrap_or_else(PoisonError::into_inner);
    let run = Run::new(device, queue, std::slice::from_ref(output), resources);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &run.module(output),
        entry_point: entry_point(output),
        compilation_options: Default::default(),
        cache: None,
    });
    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &run.group(|| pipeline.get_bind_group_layout(0)), &[]);
    pass.dispatch_workgroups(groups, 1, 1);
    drop(pass);
    queue.submit([commands.finish()]);
    run.contents()
}

/// The stages are a vertex shader and a pixel shader.
pub fn draw(stages: &[Output], resources: &[Resource], scene: &Scene) -> (Vec<u8>, Contents) {
    let (device, queue) = &*GPU.lock().unwrap_or_else(PoisonError::into_inner);
    let run = Run::new(device, queue, stages, resources);
    let attribute = |shader_location| wgpu::VertexAttribute {
        format: wgpu::VertexFormat::Float32x4,
        offset: u64::from(shader_location) * 16,
        shader_location,
    };
    let vertices = wgpu::VertexBufferLayout {
        array_stride: u64::from(scene.attributes) * 16,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &(0..scene.attributes).map(attribute).collect::<Vec<_>>(),
    };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &run.module(&stages[0]),
            entry_point: entry_point(&stages[0]),
            compilation_options: Default::default(),
            buffers: &[Some(vertices)],
        },
        fragment: Some(wgpu::FragmentState {
            module: &run.module(&stages[1]),
            entry_point: entry_point(&stages[1]),
            compilation_options: Default::default(),
            targets: &[Some(TextureFormat::Rgba32Float.into())],
        }),
        primitive: wgpu::PrimitiveState { front_face: wgpu::FrontFace::Cw, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let (format, shape) = (<[f32; 4]>::format(), Texture::d2(scene.size[0], scene.size[1]));
    let zeros = vec![0; (scene.size[0] * scene.size[1] * format.size) as usize];
    let view = run.texture(format, shape, TextureUsages::RENDER_ATTACHMENT, &zeros);
    let target = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &run.group(|| pipeline.get_bind_group_layout(0)), &[]);
    pass.set_vertex_buffer(0, run.buffer(scene.vertices).slice(..));
    pass.draw(0..scene.count, 0..1);
    drop(pass);
    queue.submit([commands.finish()]);
    (run.read_texels(view.texture(), format, shape), run.contents())
}

fn entry_point(output: &Output) -> Option<&str> {
    output.reflection().map(|it| it.entry_points[0].name.as_str())
}

impl<'a> Run<'a> {
    fn new(
        device: &'a wgpu::Device,
        queue: &'a wgpu::Queue,
        stages: &[Output],
        resources: &'a [Resource],
    ) -> Self {
        let mut run = Self { device, queue, resources, bound: Vec::new() };
        let text: String = stages.iter().map(|it| String::from_utf8_lossy(it.object())).collect();
        for (position, resource) in resources.iter().enumerate() {
            // The elements of an array follow one another.
            let element =
                resources[..position].iter().filter(|it| it.binding == resource.binding).count();
            let binding = resource.binding + element as u32;
            run.bound.push(
                text.contains(&format!("@binding({binding})"))
                    .then(|| (binding, run.upload(resource))),
            );
        }
        run
    }

    fn module(&self, output: &Output) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(String::from_utf8_lossy(output.object()));
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    fn upload(&self, resource: &Resource) -> Bound {
        match resource.view {
            View::Texture(format, shape) => {
                let is_written = resource.ty == vk::DescriptorType::STORAGE_IMAGE;
                let usage = if is_written {
                    TextureUsages::STORAGE_BINDING
                } else {
                    TextureUsages::TEXTURE_BINDING
                };
                Bound::Texture(self.texture(format, shape, usage, &resource.bytes), format, shape)
            }
            View::Sampler(kind) => {
                let filter = if kind == Sampler::Linear {
                    wgpu::FilterMode::Linear
                } else {
                    wgpu::FilterMode::Nearest
                };
                let compare = (kind == Sampler::Less).then_some(wgpu::CompareFunction::Less);
                let descriptor = wgpu::SamplerDescriptor {
                    mag_filter: filter,
                    min_filter: filter,
                    compare,
                    ..Default::default()
                };
                Bound::Sampler(self.device.create_sampler(&descriptor))
            }
            // WebGPU wants all of a constant buffer's last row.
            _ if resource.ty == vk::DescriptorType::UNIFORM_BUFFER => {
                Bound::Buffer(self.buffer(&[&resource.bytes[..], &[0; 16]].concat()))
            }
            _ => Bound::Buffer(self.buffer(&resource.bytes)),
        }
    }

    fn buffer(&self, contents: &[u8]) -> wgpu::Buffer {
        let usage = BufferUsages::STORAGE
            | BufferUsages::UNIFORM
            | BufferUsages::VERTEX
            | BufferUsages::MAP_READ
            | BufferUsages::COPY_DST;
        let contents = if contents.is_empty() { &[0; 16] } else { contents };
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    fn texture(
        &self,
        format: Format,
        shape: Texture,
        usage: TextureUsages,
        texels: &[u8],
    ) -> wgpu::TextureView {
        use {
            TextureFormat::*, vk::Format as Vk, vk::ImageViewType as Kind,
            wgpu::TextureViewDimension as Seen,
        };
        let formats = [
            (Vk::R32_SFLOAT, R32Float),
            (Vk::R32G32_SFLOAT, Rg32Float),
            (Vk::R32G32B32A32_SFLOAT, Rgba32Float),
            (Vk::R32_UINT, R32Uint),
            (Vk::R32G32_UINT, Rg32Uint),
            (Vk::R32G32B32A32_UINT, Rgba32Uint),
            (Vk::R32_SINT, R32Sint),
            (Vk::R32G32_SINT, Rg32Sint),
            (Vk::R32G32B32A32_SINT, Rgba32Sint),
            (Vk::D32_SFLOAT, Depth16Unorm),
        ];
        let format =
            formats.into_iter().find(|it| it.0 == format.format).expect("the format is listed").1;
        // WebGPU cannot upload 32-bit depths.
        let narrowed = |depth: f32| ((depth * 65535.0).round() as u16).to_le_bytes();
        let depths: Vec<_> = super::data::decode(texels).flat_map(narrowed).collect();
        let seen = match shape.kind {
            Kind::TYPE_1D => Seen::D1,
            Kind::TYPE_2D => Seen::D2,
            Kind::TYPE_2D_ARRAY => Seen::D2Array,
            Kind::TYPE_3D => Seen::D3,
            Kind::CUBE => Seen::Cube,
            _ => Seen::CubeArray,
        };
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: extent(shape),
            mip_level_count: shape.levels,
            sample_count: 1,
            dimension: seen.compatible_texture_dimension(),
            format,
            usage: usage | TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let (order, texels) = (
            wgpu::util::TextureDataOrder::MipMajor,
            if format == Depth16Unorm { &depths } else { texels },
        );
        let texture = self.device.create_texture_with_data(self.queue, &descriptor, order, texels);
        texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(seen),
            ..Default::default()
        })
    }

    fn group(&self, layout: impl FnOnce() -> wgpu::BindGroupLayout) -> Option<wgpu::BindGroup> {
        let entries = self.bound.iter().flatten().map(|(binding, bound)| wgpu::BindGroupEntry {
            binding: *binding,
            resource: match bound {
                Bound::Buffer(buffer) => buffer.as_entire_binding(),
                Bound::Texture(view, ..) => BindingResource::TextureView(view),
                Bound::Sampler(sampler) => BindingResource::Sampler(sampler),
            },
        });
        let entries = &entries.collect::<Vec<_>>();
        let create = || {
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout(),
                entries,
            })
        };
        (!entries.is_empty()).then(create)
    }

    fn contents(&self) -> Contents {
        let read = |(resource, bound): (&Resource, &Option<_>)| match bound {
            Some((_, Bound::Buffer(buffer))) => self.read(buffer),
            Some((_, Bound::Texture(view, format, shape)))
                if resource.ty == vk::DescriptorType::STORAGE_IMAGE =>
            {
                self.read_texels(view.texture(), *format, *shape)
            }
            _ => resource.bytes.clone(),
        };
        self.resources.iter().zip(&self.bound).map(read).collect()
    }

    fn read(&self, buffer: &wgpu::Buffer) -> Vec<u8> {
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).expect("the device finishes");
        buffer.get_mapped_range(..).expect("it is mapped").to_vec()
    }

    fn read_texels(&self, texture: &wgpu::Texture, format: Format, shape: Texture) -> Vec<u8> {
        let (size, row) = (extent(shape), shape.size[0] * format.size);
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            self.buffer(&vec![0; (pitch * size.height * size.depth_or_array_layers) as usize]);
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch),
            rows_per_image: Some(size.height),
        };
        let mut commands = self.device.create_command_encoder(&Default::default());
        commands.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        self.queue.submit([commands.finish()]);
        self.read(&buffer)
            .chunks(pitch as usize)
            .flat_map(|bytes| &bytes[..row as usize])
            .copied()
            .collect()
    }
}

fn extent(Texture { size: [width, height, depth], layers, .. }: Texture) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: depth * layers }
}
