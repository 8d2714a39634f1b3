//! The named metadata that describes a shader to drivers and to reflection.

mod resources;
mod types;

use crate::ir::{Field, FunctionId, Module, TypeId, Value};
use crate::lower::ConstantsRead;
use crate::shader::{Element, Flags, Shader, Signature};
use types::HostTypes;

/// Who reads a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Driver,
    /// It also gets the names of resources, and the members of buffers.
    Reflection,
}

/// The tags of an entry point's properties.
mod property {
    pub const FLAGS: u32 = 0;
    pub const THREAD_GROUP: u32 = 4;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

pub struct Describer<'a> {
    shader: &'a Shader<'a>,
    function: FunctionId,
    types: HostTypes,
}

impl<'a> Describer<'a> {
    pub fn new(
        module: &mut Module,
        shader: &'a Shader<'a>,
        function: FunctionId,
        constants_read: &ConstantsRead,
    ) -> Self {
        Self { shader, function, types: HostTypes::new(module, shader, constants_read) }
    }

    /// Replaces the module's named metadata.
    pub fn describe(&self, module: &mut Module, audience: Audience) {
        let shader = self.shader;
        let model = u32::from(shader.options.shader_model.0);
        module.metadata.named.clear();

        let compiler = module.string_field(concat!("hlslc ", env!("CARGO_PKG_VERSION")));
        let compiler = module.node(&[compiler]);
        module.name_metadata("llvm.ident", &[compiler]);
        let version = module.u32_node(&[1, model]);
        module.name_metadata("dx.version", &[version]);
        let validator = module.u32_node(&match audience {
            Audience::Driver => [1, shader.validator()],
            Audience::Reflection => [0, 0],
        });
        module.name_metadata("dx.valver", &[validator]);
        let profile =
            [module.string_field(shader.profile()), module.u32_field(6), module.u32_field(model)];
        let profile = module.node(&profile);
        module.name_metadata("dx.shaderModel", &[profile]);

        let resources = resources::describe(module, shader, &self.types, audience);
        module.name_metadata("dx.resources", &[resources]);
        if audience == Audience::Reflection {
            let annotations = self.types.annotations(module);
            module.name_metadata("dx.typeAnnotations", &[annotations]);
        }
        let view_id_state = view_id_state(module, shader);
        module.name_metadata("dx.viewIdState", &[view_id_state]);

        let entry = [
            module.value_field(Value::Function(self.function)),
            module.string_field(shader.name()),
            signatures(module, shader),
            resources,
            properties(module, shader),
        ];
        let entry = module.node(&entry);
        module.name_metadata("dx.entryPoints", &[entry]);
    }
}

/// A node of tags, each followed by its value. Absent values are left out.
fn tagged(module: &mut Module, items: &[(u32, Field)]) -> Field {
    let present = items.iter().filter(|(_, value)| value.is_some());
    let fields: Vec<_> = present.flat_map(|&(tag, value)| [module.u32_field(tag), value]).collect();
    module.node_unless_empty(&fields)
}

fn properties(module: &mut Module, shader: &Shader) -> Field {
    let flags = Some(shader.flags.bits()).filter(|&bits| bits != 0);
    let flags = flags.and_then(|bits| module.int_field(TypeId::I64, bits));
    let thread_group = shader.entry.thread_group.and_then(|size| module.u32_node(&size));
    let mut items = vec![(property::FLAGS, flags), (property::THREAD_GROUP, thread_group)];
    items.extend(shader.entry.wave_size.map(|size| match shader.options.shader_model.0 {
        ..8 => (property::WAVE_SIZE, module.u32_node(&[size.min])),
        _ => (property::WAVE_SIZE_RANGE, module.u32_node(&[size.min, size.max, size.preferred])),
    }));
    tagged(module, &items)
}

fn signatures(module: &mut Module, shader: &Shader) -> Field {
    let mut signature = |Signature(elements): &Signature| {
        let nodes: Vec<_> = (0..).zip(elements).map(|(id, e)| element(module, id, e)).collect();
        module.node_unless_empty(&nodes)
    };
    let all = [signature(&shader.inputs), signature(&shader.outputs), None];
    all.iter().any(Option::is_some).then(|| module.node(&all))?
}

fn element(module: &mut Module, id: u32, element: &Element) -> Field {
    const USED_COLUMNS: u32 = 3;
    let (row, column) = element.register.map_or((u32::MAX, u8::MAX), |at| (at.row, at.column));
    let used = (element.used != 0).then(|| module.u32_field(element.used.into())).flatten();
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
        tagged(module, &[(USED_COLUMNS, used)]),
    ];
    module.node(&fields)
}

fn view_id_state(module: &mut Module, shader: &Shader) -> Field {
    let (inputs, outputs) = (shader.inputs.scalar_count(), shader.outputs.scalar_count());
    if inputs == 0 && outputs == 0 {
        return None;
    }
    let mut words = vec![inputs, outputs];
    if shader.flags.contains(Flags::VIEW_ID) {
        words.extend(shader.dependencies.on_view_id());
    }
    words.extend((0..inputs).flat_map(|input| shader.dependencies.on_input(input)));
    let ty = module.types.array(TypeId::I32, words.len() as u32);
    let words = crate::ir::ConstantKind::Data(words.into_iter().map(u64::from).collect());
    let words = module.constants.intern(ty, words);
    let words = module.value_field(words);
    module.node(&[words])
}
