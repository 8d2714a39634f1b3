//! A description's `AccelerationStructures`.

use std::collections::HashMap;

use hlslc::cpu::{Geometry, Instance, Model, Scene};

use super::buffers::{Buffer, find};
use crate::run::bits_of;
use crate::run::tree::Node;

const INSTANCE_FLAGS: &[(&str, u32)] = &[
    ("TriangleCullDisable", 0x1),
    ("TriangleFrontCounterclockwise", 0x2),
    ("ForceOpaque", 0x4),
    ("ForceNonOpaque", 0x8),
];

/// Each top-level structure, which may be an array of scenes, by its name.
pub fn read(node: &Node, buffers: &[Buffer]) -> Result<HashMap<String, Vec<Scene>>, String> {
    let mut models = HashMap::new();
    for model in node.items("BLAS")? {
        let triangles = model.items("Triangles")?.iter().map(|it| triangles(it, buffers));
        let boxes = model.items("AABBs")?.iter().map(|it| boxes(it, buffers));
        let geometries: Vec<_> = triangles.chain(boxes).collect::<Result<_, _>>()?;
        models.insert(model.need("Name")?.text()?, Model::new(&geometries));
    }
    let scene = |instances: &Node| {
        let instances = instances.list()?.iter().map(|it| instance(it, &models));
        Ok(Scene::new(&instances.collect::<Result<Vec<_>, String>>()?))
    };
    let named = |top: &Node| {
        let instances = top.need("Instances")?;
        let scenes = match top.optional("ArraySize", Node::integer::<u32>)? {
            None | Some(1) => vec![scene(instances)?],
            Some(_) => instances.list()?.iter().map(scene).collect::<Result<_, String>>()?,
        };
        Ok((top.need("Name")?.text()?.into(), scenes))
    };
    node.items("TLAS")?.iter().map(named).collect()
}

fn instance(node: &Node, models: &HashMap<&str, Model>) -> Result<Instance, String> {
    let name = node.need("BLAS")?;
    let mut instance =
        Instance::new(models.get(name.text()?).ok_or_else(|| name.error("no BLAS has this name"))?);
    instance.transform = node.optional("Transform", transform)?.unwrap_or(instance.transform);
    instance.id = node.optional("InstanceID", Node::integer)?.unwrap_or(0);
    instance.mask = node.optional("InstanceMask", Node::integer)?.unwrap_or(instance.mask);
    instance.contribution =
        node.optional("InstanceContributionToHitGroupIndex", Node::integer)?.unwrap_or(0);
    for flag in node.items("InstanceFlags")? {
        instance.flags |= flag.choice(INSTANCE_FLAGS)?;
    }
    Ok(instance)
}

fn transform(node: &Node) -> Result<[[f32; 4]; 3], String> {
    let numbers: Vec<_> =
        node.list()?.iter().map(|it| it.float().map(|it| it as f32)).collect::<Result<_, _>>()?;
    let numbers = <[f32; 12]>::try_from(numbers).map_err(|_| node.error("expected 12 numbers"))?;
    Ok(bytemuck::cast(numbers))
}

/// The first `size` bytes of each of the `count` elements that lie `stride` apart in a buffer.
fn elements<'a>(
    name: &Node,
    buffers: &'a [Buffer],
    count: &Node,
    stride: usize,
    size: usize,
) -> Result<Vec<&'a [u8]>, String> {
    let bytes = &buffers[find(name, buffers)?].contents[0];
    let count: usize = count.integer()?;
    let elements: Vec<_> =
        bytes.chunks(stride.max(size)).map_while(|it| it.get(..size)).take(count).collect();
    if elements.len() == count {
        Ok(elements)
    } else {
        Err(name.error(format_args!("this buffer does not hold {count} elements")))
    }
}

fn triangles(node: &Node, buffers: &[Buffer]) -> Result<Geometry, String> {
    let sizes = [("RGB32Float", 12), ("RG32Float", 8)];
    let size = node.optional("VertexFormat", |it| it.choice(&sizes))?.unwrap_or(12);
    let stride = node.optional("VertexStride", Node::integer)?.unwrap_or(12);
    let matrix = node.optional("Transform", transform)?;
    let vertex = |bytes: &[u8]| {
        let mut point = [0.0, 0.0, 0.0, 1.0f32];
        bytemuck::bytes_of_mut(&mut point)[..size].copy_from_slice(bytes);
        let moved =
            matrix.map(|rows| rows.map(|row| row.iter().zip(point).map(|(a, b)| a * b).sum()));
        moved.unwrap_or([point[0], point[1], point[2]])
    };
    let vertices =
        elements(node.need("VertexBuffer")?, buffers, node.need("VertexCount")?, stride, size)?;
    let mut corners: Vec<[f32; 3]> = vertices.into_iter().map(vertex).collect();
    if let Some(name) = node.get("IndexBuffer") {
        let size = node
            .optional("IndexFormat", |it| it.choice(&[("Uint16", 2), ("Uint32", 4)]))?
            .unwrap_or(4);
        let indices = elements(name, buffers, node.need("IndexCount")?, size, size)?.into_iter();
        let indexed: Option<_> =
            indices.map(|index| corners.get(bits_of(index) as usize).copied()).collect();
        corners = indexed.ok_or_else(|| name.error("an index is beyond the last vertex"))?;
    }
    with_opacity(node, Geometry::triangles(corners.as_chunks().0))
}

fn boxes(node: &Node, buffers: &[Buffer]) -> Result<Geometry, String> {
    let size = size_of::<[[f32; 3]; 2]>();
    let stride = node.optional("AABBStride", Node::integer)?.unwrap_or(size);
    let boxes = elements(node.need("AABBBuffer")?, buffers, node.need("AABBCount")?, stride, size)?;
    with_opacity(
        node,
        Geometry::boxes(&boxes.into_iter().map(bytemuck::pod_read_unaligned).collect::<Vec<_>>()),
    )
}

fn with_opacity(node: &Node, geometry: Geometry) -> Result<Geometry, String> {
    Ok(geometry.opaque(node.optional("Opaque", Node::flag)?.unwrap_or(true)))
}
