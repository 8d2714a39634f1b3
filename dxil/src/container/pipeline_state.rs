//! `PSV0`: what the runtime needs to check a pipeline without reading any bitcode.

use hlslc_frontend::layout::{Interpolation, SystemValue};
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{RegisterClass, ResourceKind};

use super::Bytes;
use crate::shader::{Element, Flags, Resource, Shader};

const RESOURCE_SIZE: u32 = 24;
const ELEMENT_SIZE: u32 = 16;

pub fn part(shader: &Shader) -> Bytes {
    use RegisterClass::*;
    let mut tables = Tables { strings: Bytes(vec![0]), indices: Vec::new() };
    let mut elements = Bytes::default();
    for element in shader.inputs.0.iter().chain(&shader.outputs.0) {
        tables.element(element, &mut elements);
    }
    let info = runtime_info(shader, &mut tables.strings);
    let mut part = Bytes::of_words([info.len()]);
    part.bytes(&info.0);

    let classes = [ConstantBuffer, Sampler, ShaderResource, UnorderedAccess];
    let resources: Vec<_> = classes.into_iter().flat_map(|class| shader.bound(class)).collect();
    part.words([resources.len() as u32]);
    part.words((!resources.is_empty()).then_some(RESOURCE_SIZE));
    part.words(resources.into_iter().flat_map(binding));

    tables.strings.pad_to_word();
    part.words([tables.strings.len()]);
    part.bytes(&tables.strings.0);
    part.words([tables.indices.len() as u32].into_iter().chain(tables.indices));
    part.words((elements.len() > 0).then_some(ELEMENT_SIZE));
    part.bytes(&elements.0);

    if shader.flags.contains(Flags::VIEW_ID) {
        part.words(shader.dependencies.on_view_id());
    }
    let inputs = 0..shader.inputs.register_count() * 4;
    part.words(inputs.flat_map(|input| shader.dependencies.on_input(input)));
    part
}

fn runtime_info(shader: &Shader, strings: &mut Bytes) -> Bytes {
    let Shader { entry, inputs, outputs, .. } = shader;
    let mut of_stage = [0; 16];
    match entry.stage {
        Stage::Vertex => of_stage[0] = outputs.has(SystemValue::Position).into(),
        Stage::Pixel => {
            use Interpolation::{LinearSample, NoPerspectiveSample};
            let is_depth = |e: &Element| e.system_value.is_some_and(SystemValue::is_depth);
            let is_sampled =
                |e: &Element| matches!(e.interpolation, LinearSample | NoPerspectiveSample);
            of_stage[0] = outputs.0.iter().any(is_depth).into();
            of_stage[1] =
                (inputs.0.iter().any(is_sampled) || inputs.has(SystemValue::SampleIndex)).into();
        }
        _ => {}
    }
    let mut info = Bytes(of_stage.into());
    info.words(entry.wave_size.map_or([0, u32::MAX], |size| [size.min, size.max.max(size.min)]));
    info.bytes(&[entry.stage as u8, shader.flags.contains(Flags::VIEW_ID).into(), 0, 0]);
    info.bytes(&[inputs.0.len() as u8, outputs.0.len() as u8, 0, inputs.register_count() as u8]);
    info.bytes(&[outputs.register_count() as u8, 0, 0, 0]);
    info.words(entry.thread_group.unwrap_or_default());
    info.words((shader.validator() >= 8).then(|| strings.string(shader.name())));
    info.words((shader.validator() >= 10).then_some(shader.group_shared_bytes as u32));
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
        out.bytes(&[element.register_type(), element.interpolation as u8, 0, 0]);
    }
}
