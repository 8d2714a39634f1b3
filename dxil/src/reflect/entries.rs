//! Entry points and their signatures.

use hlslc_frontend::options::Stage;
use hlslc_frontend::program::Scalar;

use super::{Node, records_usage, scalar};
use crate::metadata::property;
use crate::shader::Flags;

/// Enumerations have Direct3D's numbers, and what its stage does not have is zero.
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
    /// The values for a whole patch or primitive.
    pub shared: Vec<Element>,
    pub thread_group: [u32; 3],
    pub early_depth_stencil: bool,
    pub input_primitive: u32,
    pub max_vertex_count: u32,
    pub stream_topology: u32,
    pub instances: u32,
    pub input_control_points: u32,
    pub output_control_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub tessellator_primitive: u32,
}

pub struct Element {
    pub name: String,
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// DXIL's number for its system value, or zero.
    pub semantic_kind: u32,
    pub scalar: Option<Scalar>,
    pub interpolation: u32,
    /// That of its first row.
    pub register: Option<u32>,
    /// The columns of the register that it takes, and those that the shader uses.
    pub mask: u8,
    pub used: u8,
    pub stream: u32,
}

impl EntryPoint {
    pub(super) fn read(node: Node, profile: Stage) -> Option<Self> {
        let properties = node.at(4);
        let state = |tag| properties.tagged(tag);
        let signature = |at| node.at(2).at(at).items().map(element).collect::<Option<_>>();
        let [input_primitive, max_vertex_count, _, stream_topology, instances] =
            state(property::GEOMETRY).numbers(0).unwrap_or_default();
        let of_domain = state(property::DOMAIN).numbers(0).map(|[domain, n]| [n, 0, domain, 0, 0]);
        let [input_control_points, output_control_points, domain, partitioning, primitive] =
            state(property::HULL).numbers(1).or(of_domain).unwrap_or_default();
        let of_meshes = [property::MESH, property::AMPLIFICATION].map(|tag| state(tag).at(0));
        let mut threads = [state(property::THREAD_GROUP)].into_iter().chain(of_meshes);
        let flags = Flags::from_bits_retain(state(property::FLAGS).bits().unwrap_or(0));
        Some(Self {
            name: node.at(1).text()?.into(),
            stage: state(property::STAGE).number().map_or(Some(profile), super::stage)?,
            inputs: signature(0)?,
            outputs: signature(1)?,
            shared: signature(2)?,
            thread_group: threads.find_map(|node| node.numbers(0)).unwrap_or_default(),
            early_depth_stencil: flags.contains(Flags::EARLY_DEPTH_STENCIL),
            input_primitive,
            max_vertex_count,
            stream_topology,
            instances,
            input_control_points,
            output_control_points,
            domain,
            partitioning,
            tessellator_primitive: primitive,
        })
    }
}

fn element(node: Node) -> Option<Element> {
    const STREAM: u32 = 0;
    const USED_COLUMNS: u32 = 3;
    let [component, semantic_kind] = node.numbers(2)?;
    let [interpolation, _rows, columns, row, column] = node.numbers(5)?;
    let register = (row != u32::MAX).then_some(row);
    let placed = |mask: u32| (mask << register.map_or(0, |_| column & 3)) as u8 & 0xf;
    let extra = |tag| node.at(10).tagged(tag).number().unwrap_or(0);
    let all = (1 << columns.min(4)) - 1;
    Some(Element {
        name: node.at(1).text()?.into(),
        indices: node.at(4).items().map(Node::number).collect::<Option<_>>()?,
        semantic_kind,
        scalar: scalar(component, node.module.has_native_16bit()),
        interpolation,
        register,
        mask: placed(all),
        used: placed(if records_usage(node.module) { extra(USED_COLUMNS) } else { all }),
        stream: extra(STREAM),
    })
}
