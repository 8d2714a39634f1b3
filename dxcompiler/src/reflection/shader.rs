//! `ID3D12ShaderReflection`.

use hlslc_dxil::reflect::Reflection;
use hlslc_frontend::options::Stage;

use super::Name;
use super::bindings::{self, Bindings};
use super::signatures::{self, Signature};
use crate::com::{Address, Class, Interface, Narrow, Out, Outcome, interface};
use crate::ids;

/// `D3D12_SHADER_DESC`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Description {
    version: u32,
    creator: Address,
    flags: u32,
    buffers: u32,
    resources: u32,
    inputs: u32,
    outputs: u32,
    instructions: u32,
    temporary_registers: u32,
    array_bytes: u32,
    definitions: u32,
    declarations: u32,
    /// Plain samples, loads, comparisons, and samples with a bias and with gradients.
    texture_instructions: [u32; 5],
    /// On floats, signed integers and unsigned ones.
    arithmetic_instructions: [u32; 3],
    static_branches: u32,
    dynamic_branches: u32,
    macro_instructions: u32,
    array_instructions: u32,
    cuts: u32,
    emits: u32,
    stream_topology: u32,
    max_vertex_count: u32,
    input_primitive: u32,
    patch_constants: u32,
    instances: u32,
    control_points: u32,
    tessellator_primitive: u32,
    partitioning: u32,
    domain: u32,
    barriers: u32,
    atomics: u32,
    texture_stores: u32,
}

pub struct Shader {
    description: Description,
    _creator: Name,
    bindings: Bindings,
    inputs: Signature,
    outputs: Signature,
    shared: Signature,
    geometry_primitive: u32,
    thread_group: [u32; 3],
    requirements: u64,
}

impl Class for Shader {
    #[rustfmt::skip]
    const INTERFACES: &[Interface<Self>] = &[interface!(
        [ids::SHADER_REFLECTION]
        Self::describe, Self::buffer_at, Self::buffer_named, Self::resource_at,
        Self::input, Self::output, Self::patch_constant, Self::variable_named, Self::resource_named,
        /* Counts of mov, movc, conversion and bitwise instructions */
        Self::zero, Self::zero, Self::zero, Self::zero,
        Self::geometry_primitive, /* IsSampleFrequencyShader */ Self::zero,
        /* GetNumInterfaceSlots */ Self::zero, Self::feature_level, Self::thread_group, Self::requirements,
    )];
}

/// `D3D_SHADER_REQUIRES_*`, from the features in the container.
pub fn requirements(features: u64, early_depth_stencil: bool) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;
    features & !EARLY_DEPTH_STENCIL | if early_depth_stencil { EARLY_DEPTH_STENCIL } else { 0 }
}

impl Shader {
    pub fn new(reflection: &Reflection) -> Self {
        const PATCH_OF_NO_POINTS: u32 = 7;
        let (entry, creator) = (&reflection.entry_points[0], Name::new(&reflection.compiler));
        let bindings = Bindings::new(&reflection.resources);
        let inputs = Signature::new(&entry.inputs, true, entry.domain);
        let outputs = Signature::new(&entry.outputs, false, entry.domain);
        // DXC masks patch constants as outputs, even in a domain shader.
        let shared = Signature::new(&entry.shared, false, entry.domain);
        let count = |name: &str| reflection.counters.get(name).copied().unwrap_or(0);
        let of_arrays = |what| {
            let each =
                ["local", "static", "tgsm"].map(|kind| count(&format!("array_{kind}_{what}")));
            each.into_iter().fold(0, u32::wrapping_add)
        };
        let (input_primitive, control_points) = match entry.stage {
            Stage::Hull => (
                PATCH_OF_NO_POINTS.wrapping_add(entry.input_control_points),
                entry.output_control_points,
            ),
            _ => (entry.input_primitive, entry.input_control_points),
        };
        let description = Description {
            version: reflection.version,
            creator: creator.address(),
            buffers: bindings.buffers.len() as u32,
            resources: bindings.resources.len() as u32,
            inputs: inputs.count(),
            outputs: outputs.count(),
            instructions: count("insts"),
            array_bytes: of_arrays("bytes"),
            texture_instructions: ["tex_norm", "tex_load", "tex_cmp", "tex_bias", "tex_grad"]
                .map(count),
            arithmetic_instructions: ["floats", "ints", "uints"].map(count),
            dynamic_branches: count("branches"),
            array_instructions: of_arrays("ldst"),
            cuts: count("gs_cut"),
            emits: count("gs_emit"),
            stream_topology: entry.stream_topology,
            max_vertex_count: entry.max_vertex_count,
            input_primitive,
            patch_constants: shared.count(),
            instances: entry.instances,
            control_points,
            tessellator_primitive: entry.tessellator_primitive,
            partitioning: entry.partitioning,
            domain: entry.domain,
            barriers: count("barrier"),
            atomics: count("atomic"),
            texture_stores: count("tex_store"),
            ..Description::default()
        };
        Self {
            description,
            _creator: creator,
            bindings,
            inputs,
            outputs,
            shared,
            geometry_primitive: entry.input_primitive,
            thread_group: entry.thread_group,
            requirements: requirements(reflection.features(), entry.early_depth_stencil),
        }
    }

    /// DXC's answer to what only older shader models recorded.
    fn zero(&self) -> u32 {
        0
    }

    fn describe(&self, out: Out<Description>) -> Outcome {
        out.set(self.description)
    }

    fn buffer_at(&self, index: u32) -> Address {
        self.bindings.buffer_at(Some(index as usize))
    }

    fn buffer_named(&self, name: Narrow) -> Address {
        self.bindings.buffer_named(&name)
    }

    fn resource_at(&self, index: u32, out: Out<bindings::Description>) -> Outcome {
        self.bindings.resource_at(Some(index as usize), out)
    }

    fn input(&self, index: u32, out: Out<signatures::Description>) -> Outcome {
        self.inputs.describe(index, out)
    }

    fn output(&self, index: u32, out: Out<signatures::Description>) -> Outcome {
        self.outputs.describe(index, out)
    }

    fn patch_constant(&self, index: u32, out: Out<signatures::Description>) -> Outcome {
        self.shared.describe(index, out)
    }

    fn variable_named(&self, name: Narrow) -> Address {
        self.bindings.variable_named(&name)
    }

    fn resource_named(&self, name: Narrow, out: Out<bindings::Description>) -> Outcome {
        self.bindings.resource_named(&name, out)
    }

    fn geometry_primitive(&self) -> u32 {
        self.geometry_primitive
    }

    fn feature_level(&self, out: Out<u32>) -> Outcome {
        const LEVEL_12_0: u32 = 0xc000;
        out.set(LEVEL_12_0)
    }

    fn thread_group(&self, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
        [x, y, z].into_iter().zip(self.thread_group).for_each(|(out, size)| out.offer(size));
        self.thread_group.into_iter().fold(1, u32::wrapping_mul)
    }

    fn requirements(&self) -> u64 {
        self.requirements
    }
}
