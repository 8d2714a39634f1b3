//! What a finished shader tells Direct3D about itself, in Direct3D's numbers.
//!
//! The metadata, the container's parts and the listing all say the same things; they read them here.

mod flags;
mod resources;
mod signature;
mod usage;
mod view_id;

pub use flags::Flags;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{EntryPoint, Program, RegisterClass, Scalar};
use hlslc_frontend::{Diagnostics, Interner, Options, Span};
pub use resources::Resource;
pub use signature::{Element, Signature};
pub use usage::Usage;
pub use view_id::Dependencies;

use crate::ir::{AddressSpace, Body, Module, Type};

const MAX_GROUP_SHARED_BYTES: u64 = 32 * 1024;

pub struct Shader<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub names: &'a Interner,
    pub options: &'a Options,
    pub entry: &'a EntryPoint,
    pub inputs: Signature<'a>,
    pub outputs: Signature<'a>,
    /// Those in use, in order of declaration.
    pub resources: Vec<Resource<'a>>,
    pub flags: Flags,
    pub dependencies: Dependencies,
    pub group_shared_bytes: u64,
}

impl<'a> Shader<'a> {
    pub fn new(
        (program, layout, names, options): (&'a Program, &'a Layout, &'a Interner, &'a Options),
        module: &Module,
        body: &Body,
        usage: &Usage,
    ) -> Self {
        let entry_layout = &layout.entry_points[0];
        let inputs = Signature::new(layout, &entry_layout.inputs, &usage.inputs);
        let outputs = Signature::new(layout, &entry_layout.outputs, &usage.outputs);
        let mut shader = Self {
            program,
            layout,
            names,
            options,
            entry: &program.entry_points[0],
            dependencies: Dependencies::new(module, body, &inputs, &outputs),
            inputs,
            outputs,
            resources: resources::in_use(program, layout, usage),
            flags: Flags::empty(),
            group_shared_bytes: group_shared_bytes(module, body),
        };
        shader.flags = flags::collect(&shader, module, body);
        shader
    }

    pub fn name(&self) -> &'a str {
        &self.options.entry_point
    }

    fn span(&self) -> Span {
        self.program.functions[self.entry.function].span
    }

    /// The N of the validator 1.N whose rules the container follows.
    pub fn validator(&self) -> u32 {
        const LATEST_RELEASE: u32 = 9;
        let least = LATEST_RELEASE.max(self.options.shader_model.0.into());
        self.options.container.validator_minor.unwrap_or(least)
    }

    /// The profile's first letters, as in `ps_6_0`.
    pub fn profile(&self) -> &'static str {
        match self.entry.stage {
            Stage::Pixel => "ps",
            Stage::Vertex => "vs",
            Stage::Geometry => "gs",
            Stage::Hull => "hs",
            Stage::Domain => "ds",
            Stage::Compute => "cs",
            Stage::Mesh => "ms",
            Stage::Amplification => "as",
            _ => "lib",
        }
    }

    /// The resources that have registers of this class, in the order of their range ids.
    pub fn bound(&self, class: RegisterClass) -> impl Iterator<Item = &Resource<'a>> {
        self.resources.iter().filter(move |r| r.binding.is_some() && r.ty.class() == class)
    }

    /// Reports the mistakes that show only now, and that Direct3D would refuse the shader for.
    pub fn check(&self, diagnostics: &mut Diagnostics) {
        self.outputs.check_written(diagnostics);
        if self.group_shared_bytes > MAX_GROUP_SHARED_BYTES {
            let message = format!(
                "'{}' uses {} bytes of 'groupshared' memory; the limit is {MAX_GROUP_SHARED_BYTES}",
                self.name(),
                self.group_shared_bytes
            );
            diagnostics.error(self.span(), message);
        }
        if let Some(root_signature) = &self.layout.entry_points[0].root_signature {
            for resource in &self.resources {
                let has_counter = resource.usage.has_counter;
                root_signature.check_covers(resource, has_counter, self.entry.stage, diagnostics);
            }
        }
    }
}

fn group_shared_bytes(module: &Module, body: &Body) -> u64 {
    let globals = module.globals.values().zip(module.globals_used_by([body]));
    let bytes = |(global, used): (&crate::ir::Global, bool)| {
        let Type::Pointer(array, AddressSpace::GroupShared) = module.types[global.pointer] else {
            return None;
        };
        let Type::Array(element, length) = module.types[array] else { return None };
        let bits = if module.native_16bit { element.bits() } else { element.bits().max(32) };
        used.then_some(u64::from(bits / 8) * u64::from(length))
    };
    globals.filter_map(bytes).sum()
}

/// DXIL's number for a type of component, in metadata.
pub fn component_type(scalar: Scalar) -> u32 {
    use Scalar::*;
    match scalar {
        Bool => 1,
        Int16 | Min16Int => 2,
        Uint16 | Min16Uint => 3,
        Int | LiteralInt => 4,
        Uint | PackedInt8 | PackedUint8 => 5,
        Int64 => 6,
        Uint64 => 7,
        Float16 | Min16Float => 8,
        Half | Float | LiteralFloat => 9,
        Double => 10,
    }
}

/// The same where a `bool` is a `uint`: in a signature or a texel.
fn stored_component_type(scalar: Scalar) -> u32 {
    component_type(if scalar == Scalar::Bool { Scalar::Uint } else { scalar })
}
