//! What the geometry, tessellation and mesh stages demand of an entry point as a whole.

use super::{EntryLayout, Layout, Primitive, SystemValue};
use crate::options::Stage;
use crate::program::{EntryPoint, OutputTopology, Program, TessDomain, Topology};
use crate::{Diagnostics, Options};

const MAX_CONTROL_POINTS: u32 = 32;
const MAX_GEOMETRY_INSTANCES: u32 = 32;
const MAX_GEOMETRY_SCALARS: u32 = 1024;
const MAX_MESH_OUTPUTS: u32 = 256;
pub const MAX_MESH_PAYLOAD: u32 = 16384;

type Outcome = Result<(), String>;

pub(super) fn check(
    layout: &Layout,
    program: &Program,
    entry: &EntryPoint,
    laid_out: &EntryLayout,
    options: &Options,
    diagnostics: &mut Diagnostics,
) {
    let checker = Checker { layout, entry, laid_out, for_direct3d: options.vulkan().is_none() };
    let outcome = match entry.stage {
        Stage::Vertex => checker.vertex(),
        Stage::Geometry => checker.geometry(),
        Stage::Hull => checker.hull(),
        Stage::Domain => checker.tessellation(),
        Stage::Mesh => checker.mesh(),
        Stage::Node if !checker.for_direct3d => Err("is not supported on Vulkan".into()),
        _ => Ok(()),
    };
    if let Err(problem) = outcome {
        let message = format!("this {} shader {problem}", entry.stage.name());
        diagnostics.error(program.functions[entry.function].span, message);
    }
}

fn needs<T>(value: Option<T>, what: &str) -> Result<T, String> {
    value.ok_or_else(|| format!("needs {what}"))
}

fn at_most(value: u32, limit: u32, what: &str) -> Outcome {
    if value <= limit { Ok(()) } else { Err(format!("has {value} {what}; the limit is {limit}")) }
}

struct Checker<'a> {
    layout: &'a Layout,
    entry: &'a EntryPoint,
    laid_out: &'a EntryLayout,
    for_direct3d: bool,
}

impl Checker<'_> {
    fn vertex(&self) -> Outcome {
        let mut outputs = self.laid_out.outputs.iter().map(|&id| &self.layout.elements[id]);
        let has_position = outputs.any(|it| it.system_value == Some(SystemValue::Position));
        needs(
            (has_position || self.entry.clip_planes.is_empty()).then_some(()),
            "an 'SV_Position' output for its [clipplanes]",
        )
    }

    fn geometry(&self) -> Outcome {
        let (attributes, streams) = (self.entry.attributes, &self.laid_out.streams);
        let vertices = needs(attributes.max_vertex_count, "[maxvertexcount]")?;
        if !self.for_direct3d {
            needs(self.laid_out.input_primitive, "an input that is 'point', 'line' or 'triangle'")?;
        }
        if attributes.instances == Some(0) {
            return Err("needs at least one instance".into());
        }
        if !self.for_direct3d {
            return Ok(());
        }
        at_most(attributes.instances.unwrap_or(1), MAX_GEOMETRY_INSTANCES, "instances")?;
        if streams.len() > 1 && streams.iter().any(|&topology| topology != Topology::Point) {
            return Err("has several streams, so each must be a 'PointStream'".into());
        }
        let outputs = self.laid_out.outputs.iter().map(|&id| &self.layout.elements[id]);
        let scalars: u32 = outputs.map(|element| element.rows * u32::from(element.columns)).sum();
        let total = vertices.saturating_mul(scalars.max(1));
        at_most(total, MAX_GEOMETRY_SCALARS, "scalars in all of its output vertices")
    }

    fn hull(&self) -> Outcome {
        use OutputTopology::*;
        let attributes = self.entry.attributes;
        needs(attributes.patch_constants, "[patchconstantfunc]")?;
        let points = needs(attributes.output_control_points, "[outputcontrolpoints]")?;
        at_most(points, MAX_CONTROL_POINTS, "output control points")?;
        if ![0, points].contains(&self.laid_out.output_vertices) {
            return Err(format!("has {points} control points, so its 'OutputPatch' must too"));
        }
        // Vulkan takes the tessellator's settings from either of its two stages.
        if !self.for_direct3d {
            return Ok(());
        }
        needs(attributes.partitioning, "[partitioning]")?;
        let topology = needs(attributes.output_topology, "[outputtopology]")?;
        self.tessellation()?;
        match (attributes.domain == Some(TessDomain::Isoline), topology) {
            (true, Triangle | TriangleAnticlockwise) => Err("makes triangles of isolines".into()),
            (false, Line) => Err("makes lines of a domain other than 'isoline'".into()),
            _ => Ok(()),
        }
    }

    fn tessellation(&self) -> Outcome {
        let domain = needs(self.entry.attributes.domain, "[domain]")?;
        let points = self.laid_out.input_primitive.map_or(0, Primitive::vertices);
        at_most(points, MAX_CONTROL_POINTS, "input control points")?;
        let [edges, insides] = match domain {
            TessDomain::Isoline => [2, 0],
            TessDomain::Triangle => [3, 1],
            TessDomain::Quad | TessDomain::Quad2D => [4, 2],
        };
        for (value, wanted) in
            [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, insides)]
        {
            let mut constants = self.laid_out.shared.iter().map(|&id| &self.layout.elements[id]);
            let found = constants.find(|element| element.system_value == Some(value));
            let is_right = match found {
                Some(element) => (element.rows, element.columns) == (wanted, 1),
                None => wanted == 0 || self.entry.stage == Stage::Domain,
            };
            if !is_right && self.for_direct3d {
                return Err(format!("needs {wanted} of '{}' for its domain", value.name()));
            }
        }
        Ok(())
    }

    fn mesh(&self) -> Outcome {
        let topology = needs(self.entry.attributes.output_topology, "[outputtopology]")?;
        if self.for_direct3d && topology == OutputTopology::Point {
            return Err("must output 'line' or 'triangle'".into());
        }
        at_most(self.laid_out.output_vertices, MAX_MESH_OUTPUTS, "output vertices")?;
        at_most(self.laid_out.output_primitives, MAX_MESH_OUTPUTS, "output primitives")?;
        at_most(self.laid_out.payload_size, MAX_MESH_PAYLOAD, "bytes of payload")
    }
}
