//! Recovers the declarations of entry points from a library's metadata.

use hlslc_frontend::Span;
use hlslc_frontend::layout::{
    Boundary, ElementId, EntryLayout, Interpolation, Primitive, Role, SignatureElement,
    SignatureRegister, SystemValue,
};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{
    self, Annotations, EntryPoint, Function, FunctionId, OutputTopology, Partitioning,
    StageAttributes, TessDomain, Topology, WaveSize,
};
use hlslc_frontend::root_signature::RootSignature;

use super::Declarations;
use super::library::Node;
use crate::ir::{Attribute, ConstantKind, Value};
use crate::metadata::property;
use crate::shader::Flags;

/// An entry point's node in `dx.entryPoints`.
#[derive(Clone, Copy)]
pub struct Entry<'a>(pub Node<'a>);

impl<'a> Entry<'a> {
    pub fn property(self, tag: u32) -> Node<'a> {
        self.0.at(4).tagged(tag)
    }

    pub fn function(self) -> Option<Value> {
        self.0.at(0).value()
    }

    pub fn patch_function(self) -> Option<Value> {
        self.property(property::HULL).at(0).value()
    }

    pub fn stage(self) -> Option<Stage> {
        use Stage::*;
        let number = self.property(property::STAGE).number()?;
        let rays = [RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
        let others = [Pixel, Vertex, Geometry, Hull, Domain, Compute, Mesh, Amplification, Node];
        rays.into_iter().chain(others).find(|&stage| stage as u32 == number)
    }

    fn wave_size(self) -> Option<WaveSize> {
        let fixed = || Some([self.property(property::WAVE_SIZE).at(0).number()?, 0, 0]);
        let [min, max, preferred] =
            self.property(property::WAVE_SIZE_RANGE).numbers(0).or_else(fixed)?;
        Some(WaveSize { min, max, preferred })
    }

    fn root_signature(self) -> Option<RootSignature> {
        let bytes = self.property(property::ROOT_SIGNATURE).at(0).value()?;
        let ConstantKind::Data(bytes) = &self.0.module.constants.get(bytes)?.kind else {
            return None;
        };
        RootSignature::deserialize(&bytes.iter().map(|&byte| byte as u8).collect::<Vec<_>>())
    }

    /// Fills in what only this stage has.
    fn stage_state(self, entry: &mut EntryPoint, layout: &mut EntryLayout) -> Option<()> {
        use OutputTopology::*;
        use Partitioning::*;
        let domain = |n| nth(n, &[TessDomain::Isoline, TessDomain::Triangle, TessDomain::Quad]);
        let attributes = &mut entry.attributes;
        match entry.stage {
            Stage::Compute => entry.thread_group = self.property(property::THREAD_GROUP).numbers(0),
            Stage::Geometry => {
                let [primitive, vertices, streams, topology, instances] =
                    self.property(property::GEOMETRY).numbers(0)?;
                layout.input_primitive = match primitive {
                    6 => Some(Primitive::LineAdjacency),
                    7 => Some(Primitive::TriangleAdjacency),
                    8.. => Some(Primitive::Patch(primitive - 7)),
                    _ => nth(primitive, &[Primitive::Point, Primitive::Line, Primitive::Triangle]),
                };
                let strips = [Topology::Point, Topology::Line, Topology::Triangle];
                let topology = *strips.get(topology as usize / 2)?;
                layout.streams = vec![topology; streams.count_ones() as usize];
                (attributes.max_vertex_count, attributes.instances) =
                    (Some(vertices), Some(instances));
            }
            Stage::Domain => {
                let [shape, points] = self.property(property::DOMAIN).numbers(0)?;
                attributes.domain = domain(shape);
                layout.input_primitive = Some(Primitive::Patch(points));
            }
            Stage::Hull => {
                let [given, made, shape, partitioning, topology, max_factor] =
                    self.property(property::HULL).numbers(1)?;
                layout.input_primitive = Some(Primitive::Patch(given));
                attributes.output_control_points = Some(made);
                attributes.domain = domain(shape);
                attributes.partitioning =
                    nth(partitioning, &[Integer, Pow2, FractionalOdd, FractionalEven]);
                attributes.output_topology =
                    nth(topology, &[Point, Line, Triangle, TriangleAnticlockwise]);
                attributes.max_tess_factor = Some(f32::from_bits(max_factor));
            }
            Stage::Mesh => {
                let state = self.property(property::MESH);
                let [vertices, primitives, topology, payload] = state.numbers(1)?;
                entry.thread_group = state.at(0).numbers(0);
                attributes.output_topology = nth(topology, &[Line, Triangle]);
                (layout.output_vertices, layout.output_primitives) = (vertices, primitives);
                layout.payload_size = payload;
            }
            Stage::Amplification => {
                let state = self.property(property::AMPLIFICATION);
                entry.thread_group = state.at(0).numbers(0);
                layout.payload_size = state.at(1).number()?;
            }
            _ => {}
        }
        Some(())
    }
}

/// DXIL counts from one, and keeps zero for what is not given.
fn nth<T: Copy>(number: u32, all: &[T]) -> Option<T> {
    all.get(number.checked_sub(1)? as usize).copied()
}

impl Declarations {
    /// Declares a function, of which only the name is known.
    pub fn add_function(&mut self, name: &str) -> FunctionId {
        self.program.functions.push(Function {
            name: self.names.intern(name),
            span: Span::NONE,
            this: None,
            writes_this: false,
            parameters: Vec::new(),
            result: self.program.types.intern(program::Type::Void),
            result_annotations: Annotations::default(),
            body: None,
            is_exported: true,
            is_noinline: false,
            constructor: None,
            destructor: None,
        })
    }

    /// Returns its position among the entry points.
    pub fn add_entry_point(&mut self, name: &str, source: Entry) -> Option<usize> {
        let Value::Function(function) = source.function()? else { return None };
        let attributes = &source.0.module.functions[function].attributes;
        let flags = source.property(property::FLAGS).number().unwrap_or(0);
        let mut entry = EntryPoint {
            function: self.add_function(name),
            stage: source.stage()?,
            thread_group: None,
            wave_size: source.wave_size(),
            early_depth_stencil: u64::from(flags) & Flags::EARLY_DEPTH_STENCIL.bits() != 0,
            waves_include_helpers: attributes.contains(&Attribute::WAVES_INCLUDE_HELPERS),
            root_signature: None,
            attributes: StageAttributes::default(),
            node: None,
            group_shared_limit: source.property(property::GROUP_SHARED_LIMIT).number(),
            clip_planes: Vec::new(),
            execution_modes: Vec::new(),
        };
        let mut signature = |at, is_output| {
            let elements = source.0.at(2).at(at).items();
            elements.map(|node| self.add_element(node, is_output)).collect::<Option<_>>()
        };
        let mut layout = EntryLayout {
            inputs: signature(0, false)?,
            outputs: signature(1, true)?,
            shared: signature(2, entry.stage != Stage::Domain)?,
            root_signature: source.root_signature(),
            ..EntryLayout::default()
        };
        source.stage_state(&mut entry, &mut layout)?;
        self.program.entry_points.push(entry);
        self.layout.entry_points.push(layout);
        Some(self.layout.entry_points.len() - 1)
    }

    /// It is packed already, so the boundary and role that packing went by are not recovered.
    fn add_element(&mut self, node: Node, is_output: bool) -> Option<ElementId> {
        use Interpolation::*;
        const STREAM: u32 = 0;
        const MODES: [Interpolation; 7] = [
            Constant,
            Linear,
            LinearCentroid,
            NoPerspective,
            NoPerspectiveCentroid,
            LinearSample,
            NoPerspectiveSample,
        ];
        let (semantic, [component, kind]) = (node.at(1).text()?, node.numbers(2)?);
        let [interpolation, rows, columns, row, column] = node.numbers(5)?;
        let scalar = self.scalar(component)?;
        let stream = node.at(10).tagged(STREAM).number().unwrap_or(0);
        let is_packed = row != u32::MAX;
        let fits = |first: u32, count, room: u32| {
            (1..=room.saturating_sub(if is_packed { first } else { 0 })).contains(&count)
        };
        let indices = node.at(4).items().map(Node::number).collect::<Option<_>>();
        if stream > 3 || !fits(row, rows, 32) || !fits(column, columns, 4) {
            return None;
        }
        Some(self.layout.elements.push(SignatureElement {
            semantic: semantic.into(),
            indices: indices.filter(|all: &Vec<_>| !all.is_empty())?,
            system_value: SystemValue::from_name(semantic).filter(|_| kind != 0),
            span: Span::NONE,
            is_output,
            boundary: if is_output { Boundary::VertexOut } else { Boundary::VertexIn },
            stream: stream as u8,
            ty: self.program.types.intern(program::Type::Scalar(scalar)),
            scalar,
            rows,
            columns: columns as u8,
            annotations: Annotations::default(),
            role: Role::Arbitrary,
            interpolation: nth(interpolation, &MODES).unwrap_or(Undefined),
            register: is_packed.then_some(SignatureRegister { row, column: column as u8 }),
        }))
    }
}
