//! Resources and their bindings.

use hlslc_frontend::program::RegisterClass::{self, *};

use super::Node;
use super::types::{Member, Packing, Types};
use crate::bitcode::stored::{Module, Type};
use crate::metadata::resource_tag;

/// DXIL's numbers for the kinds of resource. Those below 10 are textures.
pub mod shape {
    pub const MULTISAMPLED: u32 = 3;
    pub const MULTISAMPLED_ARRAY: u32 = 8;
    pub const TYPED_BUFFER: u32 = 10;
    pub const RAW_BUFFER: u32 = 11;
    pub const STRUCTURED: u32 = 12;
    pub const CONSTANTS: u32 = 13;
    pub const SAMPLER: u32 = 14;
    pub const TEXTURE_BUFFER: u32 = 15;
    pub const ACCELERATION_STRUCTURE: u32 = 16;
    pub const FEEDBACK: u32 = 17;
    pub const FEEDBACK_ARRAY: u32 = 18;
}

pub struct Resource {
    pub name: String,
    pub class: RegisterClass,
    /// Its position among those of its class.
    pub id: u32,
    /// See [`shape`].
    pub shape: u32,
    /// This and the register are all ones if a library leaves it unbound.
    pub space: u32,
    pub first: u32,
    /// `None` if it is unbounded.
    pub count: Option<u32>,
    /// How many levels of array it has.
    pub rank: usize,
    /// DXIL's number for the type of a texel's components, and how many there are.
    pub texel: (u32, u32),
    pub samples: u32,
    pub has_counter: bool,
    pub compares: bool,
    /// The bytes in a buffer of constants, or in one element of a structured buffer.
    pub size: u32,
    /// The constants, or that element as the only member. `None` if they are not described.
    pub members: Option<Vec<Member>>,
}

pub(super) fn read(module: &Module) -> Option<Vec<Resource>> {
    let lists = Node::first(module, "dx.resources");
    let mut types = Types::new(module);
    let classes = [ConstantBuffer, Sampler, ShaderResource, UnorderedAccess].into_iter();
    let nodes =
        classes.flat_map(|class| lists.at(class as usize).items().map(move |it| (class, it)));
    nodes.map(|(class, node)| resource(class, node, &mut types)).collect()
}

fn resource(class: RegisterClass, node: Node, types: &mut Types) -> Option<Resource> {
    let module = node.module;
    let [space, first, count, detail] = node.numbers(3)?;
    let shape = match class {
        ConstantBuffer => shape::CONSTANTS,
        Sampler => shape::SAMPLER,
        ShaderResource | UnorderedAccess => detail,
    };
    let (mut host, mut rank) = (module.inner(node.at(1).ty()?), 0);
    while let Type::Array(element, _) = module.types[host] {
        (host, rank) = (element, rank + 1);
    }
    let components = match module.types[host].parts().first().map(|&ty| &module.types[ty]) {
        Some(&Type::Vector(_, count)) => count,
        _ => 1,
    };
    let members = match shape {
        shape::STRUCTURED => types.members(host, Packing::Structured),
        shape::CONSTANTS | shape::TEXTURE_BUFFER => types.members(host, Packing::Rows),
        _ => None,
    };
    let size = match shape {
        shape::STRUCTURED => types.size_of(host),
        shape::CONSTANTS => detail,
        _ => members.iter().flatten().map(Member::end).max().unwrap_or(0),
    };
    let texel = node.items().next_back()?.tagged(resource_tag::TEXEL_TYPE).number();
    (!types.is_exhausted()).then_some(Resource {
        name: node.at(2).text()?.into(),
        class,
        id: node.at(0).number()?,
        shape,
        space,
        first,
        count: (count != u32::MAX).then_some(count),
        rank,
        texel: (texel.unwrap_or(0), components),
        samples: if class == ShaderResource { node.at(7).number()? } else { 0 },
        has_counter: class == UnorderedAccess && node.at(8).number()? != 0,
        compares: class == Sampler && detail == 1,
        size,
        members,
    })
}
