//! `RDAT`: the resources, functions and subobjects of a library, as tables.

mod nodes;

use hlslc_codegen::view::Role;
use hlslc_frontend::Diagnostics;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{Subobject, SubobjectKind};
use hlslc_frontend::root_signature::RootSignature;
use rustc_hash::FxHashMap;

use super::{Bytes, root_signature};
use crate::ir::Module;
use crate::linkage::unmangle;
use crate::shader::{Function, Resource, Shader};

const VERSION: u32 = 0x10;
const NULL: u32 = u32::MAX;
const LOCAL_ROOT_SIGNATURE: u32 = 0x80;

/// Bytes in which equal runs are stored once.
#[derive(Default)]
struct Pool {
    bytes: Bytes,
    offsets: FxHashMap<Vec<u8>, u32>,
}

impl Pool {
    fn intern(&mut self, run: Vec<u8>) -> u32 {
        *self.offsets.entry(run).or_insert_with_key(|run| {
            self.bytes.bytes(run);
            self.bytes.len() - run.len() as u32
        })
    }
}

#[derive(Default)]
struct Pools {
    strings: Pool,
    arrays: Pool,
    blobs: Pool,
    nodes: nodes::NodeTables,
}

pub fn part(shader: &Shader, module: &Module, diagnostics: &mut Diagnostics) -> Bytes {
    // The validator makes this part again and compares bytes, so the order of interning matters.
    let mut pools = Pools::default();
    pools.string("");
    let resources = table(shader.bindings().map(|resource| pools.resource(resource)));
    for import in module
        .functions
        .ids()
        .filter(|id| shader.functions.iter().any(|f| f.usage.calls.contains(id)))
    {
        pools.string(&module.functions[import].name);
    }
    let functions = table(shader.functions.iter().map(|f| pools.function(shader, module, f)));
    let subobjects = shader.program.subobjects.iter();
    let subobjects =
        table(subobjects.map(|subobject| pools.subobject(shader, subobject, diagnostics)));

    let Pools { strings, arrays, blobs, nodes } = pools;
    let mut parts = vec![
        (1, strings.bytes),
        (3, resources),
        (4, functions),
        (2, arrays.bytes),
        (5, blobs.bytes),
        (6, subobjects),
    ];
    parts.extend(nodes.parts());
    parts.retain(|(_, contents)| contents.len() > 0);
    let mut header = Bytes::of_words([VERSION, parts.len() as u32]);
    let start = header.len() + 4 * parts.len() as u32;
    let mut body = Bytes::default();
    for (kind, mut contents) in parts {
        contents.pad_to_word();
        header.words([start + body.len()]);
        body.words([kind, contents.len()]);
        body.bytes(&contents.0);
    }
    header.bytes(&body.0);
    header
}

fn table(rows: impl Iterator<Item = Vec<u32>>) -> Bytes {
    let rows: Vec<_> = rows.collect();
    let header = rows.first().map(|first| [rows.len() as u32, 4 * first.len() as u32]);
    Bytes::of_words(header.into_iter().flatten().chain(rows.concat()))
}

impl Pools {
    fn string(&mut self, text: &str) -> u32 {
        self.strings.intern(text.bytes().chain([0]).collect())
    }

    fn array(&mut self, items: &[u32]) -> u32 {
        self.arrays.intern(Bytes::of_words([&[items.len() as u32], items].concat()).0) / 4
    }

    fn array_unless_empty(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() { NULL } else { self.array(items) }
    }

    fn resource(&mut self, resource: &Resource) -> Vec<u32> {
        let [space, first, last] = resource.range();
        let flags = u32::from(resource.globally_coherent)
            | u32::from(resource.usage.has_counter) << 1
            | u32::from(resource.is_ordered()) << 2
            | u32::from(resource.usage.atomic_64) << 4
            | u32::from(resource.is_reorder_coherent()) << 5;
        let (class, name) = (resource.ty.class() as u32, self.string(resource.short_name()));
        vec![class, resource.shape(), resource.range_id, space, first, last, name, flags]
    }

    fn function(&mut self, shader: &Shader, module: &Module, function: &Function) -> Vec<u32> {
        let name = &module.functions[function.prototype.id].name;
        let mut row = vec![self.string(name), self.string(unmangle(name))];
        let is_used = |(_, r): &(u32, &Resource)| function.usage.resources.contains_key(&r.id);
        let resources: Vec<_> =
            (0..).zip(shader.bindings()).filter(is_used).map(|(at, _)| at).collect();
        let calls = function.usage.calls.iter().map(|&id| self.string(&module.functions[id].name));
        let calls: Vec<_> = calls.collect();
        row.extend([self.array_unless_empty(&resources), self.array_unless_empty(&calls)]);

        let entry = match function.role {
            Role::EntryPoint(index) => Some(&shader.entries[index]),
            _ => None,
        };
        let stage = entry.map_or(Stage::Library, |entry| entry.stage) as u32;
        let of_ray = entry.filter(|entry| entry.thread_group.is_none());
        let (needs, features) = (function.needs, function.needs.flags.features());
        row.push(stage);
        row.extend(of_ray.map_or([0, 0], |entry| [entry.payload_size, entry.attribute_size]));
        row.extend([features as u32, (features >> 32) as u32, needs.stages.0]);
        row.push(stage << 16 | 6 << 4 | u32::from(needs.model));
        if shader.validator() < 8 {
            return row;
        }
        let wave_size = entry.and_then(|entry| entry.wave_size);
        let node = entry.and_then(|entry| Some((entry, entry.node.as_ref()?)));
        let is_program_entry = node.is_some_and(|(_, node)| node.is_program_entry);
        row.push(
            wave_size.map_or(0, |size| size.min | size.max.max(size.min) << 8)
                | u32::from(is_program_entry) << 16,
        );
        row.push(node.map_or(NULL, |(entry, node)| self.node(entry, node)));
        row
    }

    fn subobject(
        &mut self,
        shader: &Shader,
        subobject: &Subobject,
        diagnostics: &mut Diagnostics,
    ) -> Vec<u32> {
        let name = self.string(&shader.names[subobject.name]);
        let (kind, fields) = match &subobject.kind {
            SubobjectKind::StateObjectConfig { flags } => (0, [*flags, 0, 0, 0]),
            SubobjectKind::RootSignature { is_local, text } => {
                let version = shader.options.container.root_signature_minor.unwrap_or(1);
                let parsed = RootSignature::parse(text, subobject.span, version, diagnostics);
                let mut signature = parsed.unwrap_or_default();
                if *is_local {
                    signature.flags |= LOCAL_ROOT_SIGNATURE;
                } else if signature.flags & LOCAL_ROOT_SIGNATURE != 0 {
                    diagnostics.error(
                        subobject.span,
                        "a global root signature cannot be flagged as local",
                    );
                }
                let bytes = root_signature::part(&signature);
                let size = bytes.len();
                (1 + u32::from(*is_local), [self.blobs.intern(bytes.0), size, 0, 0])
            }
            SubobjectKind::Association { subobject, exports } => {
                let subobject = self.string(subobject);
                let exports = exports.split(';').map(str::trim).filter(|name| !name.is_empty());
                let exports: Vec<_> = exports.map(|name| self.string(name)).collect();
                (8, [subobject, self.array(&exports), 0, 0])
            }
            SubobjectKind::ShaderConfig { max_payload_size, max_attribute_size } => {
                (9, [*max_payload_size, *max_attribute_size, 0, 0])
            }
            SubobjectKind::PipelineConfig { max_depth, flags } => {
                (if flags.is_some() { 12 } else { 10 }, [*max_depth, flags.unwrap_or(0), 0, 0])
            }
            SubobjectKind::HitGroup { any_hit, closest_hit, intersection } => {
                let shaders = [any_hit, closest_hit, intersection.as_deref().unwrap_or("")];
                let [any_hit, closest_hit, intersect] = shaders.map(|name| self.string(name));
                (11, [intersection.is_some().into(), any_hit, closest_hit, intersect])
            }
        };
        [&[kind, name], &fields[..]].concat()
    }
}
