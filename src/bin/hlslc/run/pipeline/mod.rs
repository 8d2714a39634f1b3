//! Run descriptions: the pipeline format of LLVM's offload-test-suite, for a compute shader.

mod buffers;
mod results;
mod samplers;
mod scenes;

use std::collections::HashMap;

use buffers::Buffer;
use hlslc::cpu::{Resource, Sampler, Scene};
use hlslc::{Diagnostic, Severity};
use results::Expectation;

use super::tree::Node;
use super::{Bytes, Session};
use crate::products;

/// The format as the suite had it at commit 0703aa82. The suite's own files state no version.
const VERSION: u32 = 1;

/// Direct3D gives a constant buffer whole rows, and reads beyond them as zeros.
const MAX_CONSTANT_BYTES: usize = 64 << 10;

pub struct Pipeline {
    pub entry: String,
    groups: [u32; 3],
    buffers: Vec<Buffer>,
    samplers: HashMap<String, Sampler>,
    scenes: HashMap<String, Vec<Scene>>,
    bindings: Vec<Binding>,
    expectations: Vec<Expectation>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Bytes,
    Constants,
    Typed,
    Texture,
    Sampler,
    Scene,
}

/// With the letter of their registers.
const KINDS: &[(&str, (Kind, char))] = &[
    ("Buffer", (Kind::Typed, 't')),
    ("StructuredBuffer", (Kind::Bytes, 't')),
    ("ByteAddressBuffer", (Kind::Bytes, 't')),
    ("Texture2D", (Kind::Texture, 't')),
    ("RWBuffer", (Kind::Typed, 'u')),
    ("RWStructuredBuffer", (Kind::Bytes, 'u')),
    ("RWByteAddressBuffer", (Kind::Bytes, 'u')),
    ("RWTexture2D", (Kind::Texture, 'u')),
    ("ConstantBuffer", (Kind::Constants, 'b')),
    ("Sampler", (Kind::Sampler, 's')),
    ("AccelerationStructure", (Kind::Scene, 't')),
];

struct Binding {
    name: String,
    kind: Kind,
    class: char,
    /// The first register and its space, or the first index in a heap.
    slot: u32,
    space: Option<u32>,
    has_counter: bool,
    buffer: Option<usize>,
}

impl Pipeline {
    pub fn read(path: &str) -> Result<Self, String> {
        let root = Node::parse(path, crate::read(path)?.text())?;
        if let Some(version) = root.get("Version").filter(|it| it.integer() != Ok(VERSION)) {
            return Err(version.error(format_args!("this hlslc reads only version {VERSION}")));
        }
        let [shader] = root.need("Shaders")?.list()? else {
            return Err(root.need("Shaders")?.error("expected one compute shader"));
        };
        shader.need("Stage")?.choice(&[("Compute", ())])?;
        let graphics =
            ["RuntimeSettings", "PushConstants", "Bindings", "HitGroups", "ShaderBindingTable"];
        for (node, key) in graphics
            .map(|key| (&root, key))
            .into_iter()
            .chain([(shader, "SpecializationConstants")])
        {
            if let Some(node) = node.get(key) {
                return Err(node.error(format_args!("'{key}' is not supported on the CPU")));
            }
        }
        let buffers = root
            .need("Buffers")?
            .list()?
            .iter()
            .map(Buffer::read)
            .collect::<Result<Vec<_>, _>>()?;
        let mut pipeline = Self {
            entry: shader.need("Entry")?.text()?.into(),
            groups: root.optional("DispatchParameters", groups)?.unwrap_or([1; 3]),
            samplers: root
                .items("Samplers")?
                .iter()
                .map(samplers::read)
                .collect::<Result<_, _>>()?,
            scenes: root
                .optional("AccelerationStructures", |it| scenes::read(it, &buffers))?
                .unwrap_or_default(),
            expectations: root
                .items("Results")?
                .iter()
                .map(|it| Expectation::read(it, &buffers))
                .collect::<Result<_, _>>()?,
            bindings: Vec::new(),
            buffers,
        };
        for set in root.need("DescriptorSets")?.list()? {
            for resource in set.need("Resources")?.list()? {
                pipeline.bindings.push(pipeline.binding(resource)?);
            }
        }
        root.refuse_unknown_keys().map(|()| pipeline)
    }

    fn binding(&self, node: &Node) -> Result<Binding, String> {
        let (name, (kind, class)) = (node.need("Name")?, node.need("Kind")?.choice(KINDS)?);
        let (slot, space) = match (node.get("DirectXBinding"), node.get("HeapIndex")) {
            (Some(register), None) => {
                (register.need("Register")?.integer()?, Some(register.need("Space")?.integer()?))
            }
            (None, Some(index)) => (index.integer()?, None),
            _ => return Err(node.error("expected either 'DirectXBinding' or 'HeapIndex'")),
        };
        node.ignore("VulkanBinding");
        if node.get("TilesMapped").is_some()
            || node.optional("IsReserved", Node::flag)? == Some(true)
        {
            return Err(node.error("a reserved resource is not supported on the CPU"));
        }
        let buffer = match kind {
            Kind::Sampler if self.samplers.contains_key(name.text()?) => None,
            Kind::Scene if self.scenes.contains_key(name.text()?) => None,
            Kind::Sampler | Kind::Scene => {
                return Err(name.error("nothing of this kind has this name"));
            }
            _ => Some(buffers::find(name, &self.buffers)?),
        };
        let has_counter = node.optional("HasCounter", Node::flag)? == Some(true);
        Ok(Binding { name: name.text()?.into(), kind, class, slot, space, has_counter, buffer })
    }

    /// Prints the buffers afterwards, and tells whether they are as expected.
    pub fn run(mut self, session: &Session) -> Result<bool, String> {
        // As on a GPU, each binding has memory of its own.
        let mut copies = self
            .bindings
            .iter()
            .map(|binding| self.upload(binding))
            .collect::<Result<Vec<_>, _>>()?;
        let mut dispatch = session.kernel.dispatch(session.request.groups.unwrap_or(self.groups));
        for (binding, copies) in self.bindings.iter().zip(&mut copies) {
            let resources: Vec<_> = match binding.kind {
                Kind::Sampler => vec![Resource::sampler(self.samplers[&binding.name])],
                Kind::Scene => self.scenes[&binding.name].iter().map(Resource::scene).collect(),
                _ => copies
                    .iter_mut()
                    .map(|(bytes, counter)| self.view(binding, bytes, counter))
                    .collect(),
            };
            for (resource, slot) in resources.into_iter().zip(u64::from(binding.slot)..) {
                dispatch = dispatch.bind(binding.address(slot), resource);
            }
        }
        if !session.run(dispatch)? {
            return Ok(false);
        }

        for (binding, copies) in self.bindings.iter().zip(copies).filter(|(it, _)| it.class == 'u')
        {
            let Some(buffer) = binding.buffer.map(|index| &mut self.buffers[index]) else {
                continue;
            };
            (buffer.contents, buffer.counters) = copies.into_iter().unzip();
            buffer.counters.retain(|_| binding.has_counter);
        }
        let listing: String = self.buffers.iter().map(Buffer::to_string).collect();
        products::write("-", format!("---\nBuffers:\n{listing}...\n").as_bytes())?;
        let failures = self.expectations.iter().filter_map(|it| it.failure(&self.buffers));
        let failures: Vec<_> =
            failures.map(|message| Diagnostic::new(Severity::Error, message)).collect();
        super::report(&failures, session.format);
        Ok(failures.is_empty())
    }

    /// The memory and counter of each descriptor.
    fn upload(&self, binding: &Binding) -> Result<Vec<(Bytes, u32)>, String> {
        let least = if binding.kind == Kind::Constants { MAX_CONSTANT_BYTES } else { 0 };
        let copy = |contents: &Bytes| {
            let mut copy = Bytes::zeros(contents.len().max(least) as u64)?;
            copy[..contents.len()].copy_from_slice(contents);
            Ok((copy, 0))
        };
        binding.buffer.iter().flat_map(|&index| &self.buffers[index].contents).map(copy).collect()
    }

    fn view<'a>(
        &self,
        binding: &Binding,
        bytes: &'a mut [u8],
        counter: &'a mut u32,
    ) -> Resource<'a> {
        let mut resource = Resource::new_mut(bytes);
        let Some(buffer) = binding.buffer.map(|index| &self.buffers[index]) else {
            return resource;
        };
        if matches!(binding.kind, Kind::Typed | Kind::Texture) {
            resource = resource.format(buffer.texel_format());
        }
        if let (Kind::Texture, Some([width, height, depth, levels])) =
            (binding.kind, buffer.picture)
        {
            resource = resource.texture(width, height, depth).levels(levels);
        }
        if binding.has_counter { resource.counter(counter) } else { resource }
    }
}

impl Binding {
    fn address(&self, slot: u64) -> String {
        match (self.space, self.kind) {
            (Some(space), _) => format!("register({}{slot}, space{space})", self.class),
            (None, Kind::Sampler) => format!("SamplerDescriptorHeap[{slot}]"),
            (None, _) => format!("ResourceDescriptorHeap[{slot}]"),
        }
    }
}

fn groups(parameters: &Node) -> Result<[u32; 3], String> {
    let Some(count) = parameters.get("DispatchGroupCount") else { return Ok([1; 3]) };
    match count.list()? {
        [x, y, z] => Ok([x.integer()?, y.integer()?, z.integer()?]),
        _ => Err(count.error("expected three numbers")),
    }
}
