//! Resources that the command line gives by name, and takes back into files.

mod element;
mod json;
mod npy;
mod objects;
mod pictures;
mod storage;

use hlslc::cpu::{Resource, Sampler, Scene};
use hlslc::reflection::{self, Reflection, ResourceClass, Type};
use indexmap::IndexMap;
use storage::Storage;

use super::Session;
use crate::products;

enum Bound<'a> {
    Storage(Storage<'a>),
    Sampler(Sampler),
    Scene(Scene),
}

/// What a name stands for in the shader.
#[derive(Clone, Copy)]
enum Declaration<'a> {
    Resource(&'a reflection::Resource),
    Constant(&'a reflection::Member),
}

pub fn run(session: &Session) -> Result<bool, String> {
    let (request, reflection) = (&session.request, session.kernel.reflection());
    let groups = request.groups.unwrap_or([1; 3]);
    let group_size = reflection.entry_points[0].thread_group_size.unwrap_or([1; 3]);
    let threads = [0, 1, 2].map(|axis| groups[axis].saturating_mul(group_size[axis]));

    let mut wanted: IndexMap<&str, (Option<&str>, Option<[u32; 3]>)> = IndexMap::new();
    request
        .bindings
        .iter()
        .for_each(|(name, value)| wanted.entry(name).or_default().0 = Some(value));
    request.sizes.iter().for_each(|(name, size)| wanted.entry(name).or_default().1 = Some(*size));
    request.outputs.iter().for_each(|(name, _)| _ = wanted.entry(name).or_default());
    let mut all = IndexMap::new();
    for (name, (value, size)) in wanted {
        let declaration = find(reflection, name, value)
            .ok_or_else(|| format!("the shader has no resource or constant '{name}'"))?;
        let kind =
            if let Declaration::Resource(resource) = declaration { &*resource.kind } else { "" };
        let bound = match (kind, value) {
            ("SamplerState" | "SamplerComparisonState", _) => {
                objects::sampler(value.unwrap_or_default()).map(Bound::Sampler)
            }
            ("RaytracingAccelerationStructure", _) => {
                objects::scene(value.unwrap_or_default()).map(Bound::Scene)
            }
            (_, Some(value)) => {
                Storage::load(reflection, declaration, value, size).map(Bound::Storage)
            }
            (_, None) => {
                Storage::zeros(reflection, declaration, size.unwrap_or(threads)).map(Bound::Storage)
            }
        };
        all.insert(name, bound.map_err(|problem| format!("cannot bind '{name}': {problem}"))?);
    }

    let mut dispatch = session.kernel.dispatch(groups);
    for (&name, bound) in &mut all {
        let resource = match bound {
            Bound::Storage(storage) => storage.resource(),
            Bound::Sampler(sampler) => Resource::sampler(*sampler),
            Bound::Scene(scene) => Resource::scene(scene),
        };
        dispatch = dispatch.bind(name, resource);
    }
    if !session.run(dispatch)? {
        return Ok(false);
    }

    let encode = |(name, path): &(String, String)| match &all[&**name] {
        Bound::Storage(storage) => storage
            .encode(path)
            .map_err(|problem| format!("cannot write '{name}' to '{path}': {problem}")),
        _ => Err(format!("'{name}' is not a buffer or a texture, so it cannot be written out")),
    };
    let files: Vec<_> = request.outputs.iter().map(encode).collect::<Result<_, _>>()?;
    request
        .outputs
        .iter()
        .zip(files)
        .try_for_each(|((_, path), bytes)| products::write(path, &bytes))?;
    Ok(true)
}

fn find<'a>(
    reflection: &'a Reflection,
    name: &str,
    value: Option<&str>,
) -> Option<Declaration<'a>> {
    let array =
        name.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).map(|(array, _)| array);
    let named =
        reflection.resources.iter().filter(|it| it.name == name || Some(&*it.name) == array);
    // A heap is declared once for each type that the shader reads from it.
    let is_picture = value.is_some_and(pictures::is_picture);
    let resource = named.min_by_key(|it| storage::texture_axes(&it.kind).is_some() != is_picture);
    let members = reflection.resources.iter().filter_map(|resource| match resource.contents {
        Some(Type::Struct { index, .. })
            if resource.class == ResourceClass::ConstantBuffer
                || resource.kind == "TextureBuffer" =>
        {
            Some(&reflection.structs[index].members)
        }
        _ => None,
    });
    resource
        .map(Declaration::Resource)
        .or_else(|| members.flatten().find(|it| it.name == name).map(Declaration::Constant))
}

fn read_file(path: &str) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("cannot read '{path}': {error}"))
}

fn extension(path: &str) -> String {
    std::path::Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
