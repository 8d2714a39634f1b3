//! The resources and buffers of a shader, or of all the functions in a library.

use hlslc_dxil::reflect::{Resource, shape};
use hlslc_frontend::program::RegisterClass::*;

use super::buffers::{Buffer, Variable};
use super::{Findable, Name};
use crate::com::{Address, Child, Error, Narrow, Out, Outcome};

/// `D3D12_SHADER_INPUT_BIND_DESC`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Description {
    name: Address,
    kind: u32,
    first: u32,
    count: u32,
    flags: u32,
    return_type: u32,
    dimension: u32,
    samples: u32,
    space: u32,
    id: u32,
}

#[derive(Default)]
pub struct Bindings {
    pub resources: Vec<(Name, Description)>,
    /// Each with the position of its resource.
    pub buffers: Vec<(usize, Child<Buffer>)>,
}

impl Bindings {
    pub fn new(resources: &[Resource]) -> Self {
        let of_class =
            |class| resources.iter().enumerate().filter(move |(_, it)| it.class == class);
        let buffers =
            [ConstantBuffer, UnorderedAccess, ShaderResource].into_iter().flat_map(of_class);
        Self {
            resources: resources.iter().map(describe).collect(),
            buffers: buffers
                .filter_map(|(at, resource)| Some((at, Buffer::new(resource)?)))
                .collect(),
        }
    }

    pub fn buffer_at(&self, index: Option<usize>) -> Address {
        Buffer::address(index.and_then(|index| self.buffers.get(index)).map(|(_, buffer)| buffer))
    }

    pub fn buffer_named(&self, name: &Narrow) -> Address {
        self.buffer_at(self.buffers.iter().rposition(|(_, buffer)| buffer.name.is(name)))
    }

    pub fn variable_named(&self, name: &Narrow) -> Address {
        Variable::address(self.buffers.iter().find_map(|(_, buffer)| buffer.find(name)))
    }

    pub fn resource_at(&self, index: Option<usize>, out: Out<Description>) -> Outcome {
        out.set(index.and_then(|index| self.resources.get(index)).ok_or(Error::INVALID_ARGUMENT)?.1)
    }

    pub fn resource_named(&self, name: &Narrow, out: Out<Description>) -> Outcome {
        name.get().ok_or(Error::INVALID_ARGUMENT)?;
        out.set(self.resources.iter().find(|(known, _)| known.is(name)).ok_or(Error::NOT_FOUND)?.1)
    }
}

fn describe(resource: &Resource) -> (Name, Description) {
    let name = Name::new(&resource.name);
    let description = Description {
        name: name.address(),
        kind: kind(resource),
        first: resource.first,
        count: resource.count.unwrap_or(if resource.class == ConstantBuffer {
            u32::MAX
        } else {
            0
        }),
        flags: flags(resource),
        return_type: return_type(resource),
        dimension: dimension(resource),
        samples: samples(resource),
        space: resource.space,
        id: resource.id,
    };
    (name, description)
}

/// `D3D_SHADER_INPUT_TYPE`. DXC calls an append or consume buffer one with a counter.
fn kind(resource: &Resource) -> u32 {
    let writes = u32::from(resource.class == UnorderedAccess);
    match resource.shape {
        shape::CONSTANTS => 0,
        shape::TEXTURE_BUFFER => 1,
        shape::SAMPLER => 3,
        shape::STRUCTURED if resource.has_counter => 11,
        shape::STRUCTURED => 5 + writes,
        shape::RAW_BUFFER => 7 + writes,
        shape::ACCELERATION_STRUCTURE => 12,
        shape::FEEDBACK | shape::FEEDBACK_ARRAY => 13,
        _ => 2 + 2 * writes,
    }
}

/// `D3D_SHADER_INPUT_FLAGS`.
fn flags(resource: &Resource) -> u32 {
    const USER_PACKED: u32 = 1;
    match (resource.shape, resource.texel) {
        (shape::CONSTANTS | shape::TEXTURE_BUFFER, _) => USER_PACKED,
        (..=shape::TYPED_BUFFER, (_, components @ 1..=4)) => (components - 1) << 2,
        _ => u32::from(resource.compares) << 1,
    }
}

/// `D3D_RESOURCE_RETURN_TYPE`.
fn return_type(resource: &Resource) -> u32 {
    match (resource.shape, resource.texel.0) {
        (shape::CONSTANTS | shape::SAMPLER | shape::TEXTURE_BUFFER, _) => 0,
        (_, 12 | 14 | 16) => 1,
        (_, 11 | 13 | 15) => 2,
        (_, 2 | 4 | 6) => 3,
        (_, 3 | 5 | 7) => 4,
        (_, 8 | 9) => 5,
        (_, 10) => 7,
        _ => 6,
    }
}

/// `D3D_SRV_DIMENSION`.
fn dimension(resource: &Resource) -> u32 {
    const BY_SHAPE: [u32; 19] = [0, 2, 4, 6, 8, 9, 3, 5, 7, 10, 1, 1, 1, 0, 0, 0, 0, 4, 5];
    BY_SHAPE.get(resource.shape as usize).copied().unwrap_or(0)
}

/// For a structured buffer it is the stride.
fn samples(resource: &Resource) -> u32 {
    match resource.shape {
        shape::MULTISAMPLED | shape::MULTISAMPLED_ARRAY => resource.samples,
        shape::STRUCTURED => resource.size,
        shape::CONSTANTS | shape::SAMPLER | shape::RAW_BUFFER | shape::TEXTURE_BUFFER => 0,
        _ => u32::MAX,
    }
}
