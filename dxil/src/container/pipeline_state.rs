//! `PSV0`: what the runtime needs to check a pipeline without reading any bitcode.

use hlslc_frontend::layout::{Interpolation, SystemValue};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{RegisterClass, ResourceKind};

use super::Bytes;
use crate::shader::{Element, Entry, Resource, Shader};

const ELEMENT_SIZE: u32 = 16;

pub fn part(shader: &Shader, entry: &Entry) -> Bytes {
    let mut tables = Tables { strings: Bytes(vec![0]), indices: Vec::new() };
    let mut elements = Bytes::default();
    for element in entry.inputs.0.iter().chain(&entry.outputs.0).chain(&entry.shared.0) {
        tables.element(element, &mut elements);
    }
    let info = runtime_info(shader, entry, &mut tables.strings);
    let mut part = Bytes::of_words([info.len()]);
    part.bytes(&info.0);

    let resources: Vec<_> = shader.bindings().collect();
    part.words([resources.len() as u32]);
    let resource_words = if shader.validator() >= 6 { 6 } else { 4 };
    part.words((!resources.is_empty()).then_some(4 * resource_words as u32));
    part.words(resources.into_iter().flat_map(|it| binding(it).into_iter().take(resource_words)));

    tables.strings.pad_to_word();
    part.words([tables.strings.len()]);
    part.bytes(&tables.strings.0);
    part.words([tables.indices.len() as u32].into_iter().chain(tables.indices));
    part.words((elements.len() > 0).then_some(ELEMENT_SIZE));
    part.bytes(&elements.0);

    let dependencies = &entry.dependencies;
    let has_shared_outputs = matches!(entry.stage, Stage::Hull | Stage::Mesh);
    let outputs =
        || dependencies.streams.iter().chain(has_shared_outputs.then_some(&dependencies.shared));
    part.words(outputs().filter(|_| entry.uses_view_id).flat_map(|outputs| outputs.on_view_id()));
    part.words(outputs().flat_map(|outputs| outputs.on_inputs(entry.inputs.register_count(0) * 4)));
    if entry.stage == Stage::Domain {
        part.words(dependencies.streams[0].on_patch_constants(entry.shared.register_count(0) * 4));
    }
    part
}

/// The first four words, whose meaning depends on the stage.
fn stage_info(entry: &Entry) -> [u32; 4] {
    let Entry { inputs, outputs, layout, .. } = entry;
    let has_position = outputs.has(SystemValue::Position).into();
    let [points_in, points_out] = entry.control_points();
    match entry.stage {
        Stage::Vertex => [has_position, 0, 0, 0],
        Stage::Hull => [points_in, points_out, entry.domain(), entry.output_topology()],
        Stage::Domain => [points_in, has_position, entry.domain(), 0],
        Stage::Geometry => [
            entry.input_primitive(),
            entry.stream_topology(),
            entry.stream_mask().max(1),
            has_position,
        ],
        Stage::Pixel => {
            use Interpolation::{LinearSample, NoPerspectiveSample};
            let is_depth = |e: &Element| e.system_value.is_some_and(SystemValue::is_depth);
            let is_sampled =
                |e: &Element| matches!(e.interpolation, LinearSample | NoPerspectiveSample);
            let runs_per_sample =
                inputs.0.iter().any(is_sampled) || inputs.has(SystemValue::SampleIndex);
            [u32::from(outputs.0.iter().any(is_depth)) | u32::from(runs_per_sample) << 8, 0, 0, 0]
        }
        Stage::Mesh => {
            let counts = layout.output_vertices | layout.output_primitives << 16;
            [entry.group_shared_bytes, 0, entry.payload_size, counts]
        }
        Stage::Amplification => [entry.payload_size, 0, 0, 0],
        _ => [0; 4],
    }
}

fn runtime_info(shader: &Shader, entry: &Entry, strings: &mut Bytes) -> Bytes {
    let Entry { inputs, outputs, shared, .. } = entry;
    let mut info = Bytes::of_words(stage_info(entry));
    info.words(entry.wave_size.map_or([0, u32::MAX], |size| [size.min, size.max.max(size.min)]));
    info.bytes(&[entry.stage as u8, entry.uses_view_id.into()]);
    let of_stage = match entry.stage {
        Stage::Geometry => entry.attributes.max_vertex_count.unwrap_or(0),
        Stage::Mesh => shared.register_count(0) | entry.output_topology() << 8,
        _ => shared.register_count(0),
    };
    info.bytes(&(of_stage as u16).to_le_bytes());
    info.bytes(&[inputs, outputs, shared].map(|signature| signature.0.len() as u8));
    info.bytes(&[inputs.register_count(0) as u8]);
    info.bytes(&[0, 1, 2, 3].map(|stream| outputs.register_count(stream) as u8));
    if shader.validator() >= 6 {
        info.words(entry.thread_group.unwrap_or_default());
    }
    info.words((shader.validator() >= 8).then(|| strings.string(&shader.options.entry_point)));
    info.words((shader.validator() >= 10).then_some(entry.group_shared_bytes));
    info
}

fn binding(resource: &Resource) -> [u32; 6] {
    let is_raw = matches!(
        resource.ty.kind,
        ResourceKind::ByteAddressBuffer | ResourceKind::AccelerationStructure
    );
    let structure = u32::from(is_raw) + 2 * u32::from(resource.is_structured());
    let kind = match resource.ty.class() {
        RegisterClass::Sampler => 1,
        RegisterClass::ConstantBuffer => 2,
        RegisterClass::ShaderResource => 3 + structure,
        RegisterClass::UnorderedAccess => 6 + structure + u32::from(resource.usage.has_counter),
    };
    let [space, first, last] = resource.range();
    [kind, space, first, last, resource.shape(), resource.usage.atomic_64.into()]
}

/// What signature elements point into.
struct Tables {
    strings: Bytes,
    indices: Vec<u32>,
}

impl Tables {
    fn element(&mut self, element: &Element, out: &mut Bytes) {
        const ALLOCATED: u8 = 0x40;
        let name =
            if element.system_value.is_some() { 0 } else { self.strings.string(element.name()) };
        let known =
            self.indices.windows(element.indices.len()).position(|run| run == element.indices);
        let indices = known.unwrap_or_else(|| {
            self.indices.extend(&element.indices);
            self.indices.len() - element.indices.len()
        });
        let (row, column) =
            element.register.map_or((0, 0), |at| (at.row as u8, ALLOCATED | at.column << 4));
        out.words([name, indices as u32]);
        out.bytes(&[element.rows as u8, row, element.columns | column, element.semantic_kind()]);
        out.bytes(&[element.register_type(), element.interpolation as u8, element.stream << 4, 0]);
    }
}
