//! `dx.entryPoints` and `dx.viewIdState`.

use hlslc_frontend::options::Stage;

use super::tagged;
use crate::container;
use crate::ir::{Field, Module, TypeId, Value};
use crate::shader::{Element, Entry, Flags, Shader, Signature};

/// The tags of an entry point's properties.
pub mod property {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREAD_GROUP: u32 = 4;
    pub const AUTO_BINDING_SPACE: u32 = 5;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTE_SIZE: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const WAVE_SIZE_RANGE: u32 = 23;
    pub const GROUP_SHARED_LIMIT: u32 = 24;
}

/// A library's first node stands for the whole, and holds its resources and flags.
pub fn describe(module: &mut Module, shader: &Shader, resources: Field) -> Vec<Field> {
    let mut nodes = Vec::new();
    if shader.is_library() {
        let space = shader.options.auto_binding_space.and_then(|space| module.u32_node(&[space]));
        let properties = [flags(module, shader.flags), (property::AUTO_BINDING_SPACE, space)];
        let fields = [None, module.string_field(""), None, resources, tagged(module, &properties)];
        nodes.push(module.node(&fields));
    }
    for entry in &shader.entries {
        let name = module.functions[entry.id].name.clone();
        let fields = [
            module.value_field(Value::Function(entry.id)),
            module.string_field(&name),
            signatures(module, entry),
            resources.filter(|_| !shader.is_library()),
            properties(module, shader, entry),
        ];
        nodes.push(module.node(&fields));
    }
    nodes
}

fn flags(module: &mut Module, flags: Flags) -> (u32, Field) {
    let bits = Some(flags.bits()).filter(|&bits| bits != 0);
    (property::FLAGS, bits.and_then(|bits| module.int_field(TypeId::I64, bits)))
}

fn properties(module: &mut Module, shader: &Shader, entry: &Entry) -> Field {
    let mut items = if shader.is_library() {
        let own = Flags::EARLY_DEPTH_STENCIL.when(entry.early_depth_stencil);
        vec![(property::STAGE, module.u32_field(entry.stage as u32)), flags(module, own)]
    } else {
        vec![flags(module, shader.flags)]
    };
    items.extend(stage_state(module, entry));
    items.extend(entry.wave_size.map(|size| match shader.options.shader_model.0 {
        ..8 => (property::WAVE_SIZE, module.u32_node(&[size.min])),
        _ => (property::WAVE_SIZE_RANGE, module.u32_node(&[size.min, size.max, size.preferred])),
    }));
    items.push((
        property::GROUP_SHARED_LIMIT,
        entry.group_shared_limit.and_then(|bytes| module.u32_field(bytes)),
    ));
    if let Some(signature) = entry
        .layout
        .root_signature
        .as_ref()
        .filter(|_| shader.is_library() && shader.validator() >= 7)
    {
        let bytes = container::serialize_root_signature(signature);
        let bytes = module.array_field(TypeId::I8, bytes.into_iter().map(u64::from).collect());
        items.push((property::ROOT_SIGNATURE, module.node(&[bytes])));
    }
    tagged(module, &items)
}

fn stage_state(module: &mut Module, entry: &Entry) -> Vec<(u32, Field)> {
    let (attributes, layout) = (entry.attributes, entry.layout);
    let threads = entry.thread_group.and_then(|size| module.u32_node(&size));
    let [points_in, points_out] = entry.control_points();
    let mut after_threads = |numbers: &[u32]| {
        let mut fields = vec![threads];
        fields.extend(numbers.iter().map(|&number| module.u32_field(number)));
        module.node(&fields)
    };
    vec![match entry.stage {
        Stage::Compute => (property::THREAD_GROUP, threads),
        Stage::Node if let Some(node) = &entry.node => {
            let mut items = super::nodes::properties(module, entry, node);
            items.push((property::THREAD_GROUP, threads));
            return items;
        }
        Stage::Geometry => {
            let numbers = [
                entry.input_primitive(),
                attributes.max_vertex_count.unwrap_or(0),
                entry.stream_mask(),
                entry.stream_topology(),
                attributes.instances.unwrap_or(1),
            ];
            (property::GEOMETRY, module.u32_node(&numbers))
        }
        Stage::Domain => (property::DOMAIN, module.u32_node(&[entry.domain(), points_in])),
        Stage::Hull => {
            let partitioning = attributes.partitioning.map_or(0, |how| how as u32 + 1);
            let numbers =
                [points_in, points_out, entry.domain(), partitioning, entry.output_topology()];
            let function =
                entry.patch_function.and_then(|id| module.value_field(Value::Function(id)));
            let mut fields = vec![function];
            fields.extend(numbers.map(|number| module.u32_field(number)));
            let max_factor = attributes.max_tess_factor.unwrap_or(64.0);
            fields.push(module.int_field(TypeId::F32, max_factor.to_bits().into()));
            (property::HULL, module.node(&fields))
        }
        Stage::Mesh => {
            let (vertices, primitives) = (layout.output_vertices, layout.output_primitives);
            let numbers = [vertices, primitives, entry.output_topology(), entry.payload_size];
            (property::MESH, after_threads(&numbers))
        }
        Stage::Amplification => (property::AMPLIFICATION, after_threads(&[entry.payload_size])),
        Stage::Miss | Stage::Callable => {
            (property::PAYLOAD_SIZE, module.u32_field(entry.payload_size))
        }
        Stage::AnyHit | Stage::ClosestHit => {
            return vec![
                (property::PAYLOAD_SIZE, module.u32_field(entry.payload_size)),
                (property::ATTRIBUTE_SIZE, module.u32_field(entry.attribute_size)),
            ];
        }
        _ => return Vec::new(),
    }]
}

fn signatures(module: &mut Module, entry: &Entry) -> Field {
    let all = [&entry.inputs, &entry.outputs, &entry.shared].map(|Signature(elements)| {
        let nodes: Vec<_> = (0..).zip(elements).map(|(id, e)| element(module, id, e)).collect();
        module.node_unless_empty(&nodes)
    });
    all.iter().any(Option::is_some).then(|| module.node(&all))?
}

fn element(module: &mut Module, id: u32, element: &Element) -> Field {
    const STREAM: u32 = 0;
    const USED_COLUMNS: u32 = 3;
    let (row, column) = element.register.map_or((u32::MAX, u8::MAX), |at| (at.row, at.column));
    let extras = [(STREAM, element.stream), (USED_COLUMNS, element.used)]
        .map(|(tag, value)| (tag, (value != 0).then(|| module.u32_field(value.into())).flatten()));
    let byte = |module: &mut Module, value: u8| module.int_field(TypeId::I8, value.into());
    let fields = [
        module.u32_field(id),
        module.string_field(element.name()),
        byte(module, element.component_type() as u8),
        byte(module, element.semantic_kind()),
        module.u32_node(&element.indices),
        byte(module, element.interpolation as u8),
        module.u32_field(element.rows),
        byte(module, element.columns),
        module.u32_field(row),
        byte(module, column),
        tagged(module, &extras),
    ];
    module.node(&fields)
}

pub fn view_id_state(module: &mut Module, entry: &Entry) -> Field {
    let dependencies = &entry.dependencies;
    let inputs = entry.inputs.scalar_count(0);
    let mut words = vec![inputs];
    let has_shared_outputs = matches!(entry.stage, Stage::Hull | Stage::Mesh);
    let streams = &dependencies.streams[..entry.stream_count().into()];
    for outputs in streams.iter().chain(has_shared_outputs.then_some(&dependencies.shared)) {
        words.push(outputs.len());
        words.extend(outputs.on_view_id().filter(|_| entry.uses_view_id));
        words.extend(outputs.on_inputs(inputs));
    }
    if entry.stage == Stage::Domain {
        let constants = entry.shared.scalar_count(0);
        words.push(constants);
        words.extend(streams[0].on_patch_constants(constants));
    }
    words.iter().find(|&&word| word != 0)?;
    let words = module.array_field(TypeId::I32, words.into_iter().map(u64::from).collect());
    module.node(&[words])
}
