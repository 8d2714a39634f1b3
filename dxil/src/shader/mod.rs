//! What a finished module tells Direct3D about itself, in Direct3D's numbers.
//!
//! The metadata, the container's parts and the listing all say the same things; they read them here.

mod entry;
mod flags;
mod needs;
mod ports;
mod resources;
mod signature;
mod usage;
mod view_id;

pub use entry::Entry;
pub use flags::Flags;
use hlslc_codegen::view::Role;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{Program, RegisterClass, Scalar};
use hlslc_frontend::{Diagnostics, Interner, Options};
pub use needs::Needs;
pub use ports::Port;
pub use resources::Resource;
pub use signature::{Element, Signature};
pub use usage::{Cell, Usage};

use crate::Context;
use crate::ir::{Body, Module};
use crate::linkage::Prototype;

/// A function that the module defines.
pub struct Function<'a> {
    pub role: Role,
    pub prototype: &'a Prototype,
    pub usage: Usage,
    pub needs: Needs,
}

pub struct Shader<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub names: &'a Interner,
    pub options: &'a Options,
    pub functions: Vec<Function<'a>>,
    /// Exactly one, unless this is a library.
    pub entries: Vec<Entry<'a>>,
    /// Those in use, in order of declaration but with nested ones last.
    pub resources: Vec<Resource<'a>>,
    pub flags: Flags,
}

impl<'a> Shader<'a> {
    /// `bodies` are those of `functions`, whose needs are worked out here.
    pub fn new(
        Context { program, names, options, .. }: Context<'a>,
        layout: &'a Layout,
        module: &Module,
        functions: Vec<Function<'a>>,
        bodies: &[Body],
    ) -> Self {
        let entry = |index| Entry::new(program, layout, index, module, &functions, bodies);
        let mut shader = Self {
            program,
            layout,
            names,
            options,
            entries: (0..program.entry_points.len()).map(entry).collect(),
            resources: resources::in_use(program, layout, &functions),
            functions,
            flags: Flags::empty(),
        };
        for (index, body) in bodies.iter().enumerate() {
            shader.functions[index].needs =
                Needs::of(&shader, &shader.functions[index], module, body);
        }
        shader.flags = flags::of_module(&shader);
        shader
    }

    pub fn is_library(&self) -> bool {
        self.options.stage == Stage::Library
    }

    /// The N of the validator 1.N whose rules the container follows.
    pub fn validator(&self) -> u32 {
        const LATEST_RELEASE: u32 = 9;
        let least = LATEST_RELEASE.max(self.options.shader_model.0.into());
        self.options.container.validator_minor.unwrap_or(least)
    }

    /// The declared resources of this class, in the order of their range ids.
    pub fn declared(&self, class: RegisterClass) -> impl Iterator<Item = &Resource<'a>> {
        self.resources.iter().filter(move |r| !r.is_from_heap() && r.ty.class() == class)
    }

    /// The declared resources in the order in which the runtime's tables list them.
    pub fn bindings(&self) -> impl Iterator<Item = &Resource<'a>> {
        use RegisterClass::*;
        let classes = [ConstantBuffer, Sampler, ShaderResource, UnorderedAccess];
        classes.into_iter().flat_map(|class| self.declared(class))
    }

    /// Reports the mistakes that show only now, and that Direct3D would refuse the shader for.
    pub fn check(&self, diagnostics: &mut Diagnostics) {
        for resource in &self.resources {
            let (name, reorders) = (&resource.name, resource.is_reorder_coherent());
            if reorders && self.options.shader_model.0 < 9 {
                let message =
                    format!("'{name}' is 'reordercoherent', which needs shader model 6.9 or later");
                diagnostics.error(resource.span, message);
            } else if resource.usage.has_counter && (reorders || resource.globally_coherent) {
                diagnostics.error(
                    resource.span,
                    format!("'{name}' is coherent, so its counter cannot be used"),
                );
            }
        }
        for entry in &self.entries {
            entry.check(self.program, diagnostics);
            if let Some(root_signature) =
                entry.layout.root_signature.as_ref().filter(|_| !self.is_library())
            {
                for resource in &self.resources {
                    let has_counter = resource.usage.has_counter;
                    root_signature.check_covers(resource, has_counter, entry.stage, diagnostics);
                }
            }
        }
    }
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

/// The same where a `bool` is a `uint`: in a system value or a texel.
fn stored_component_type(scalar: Scalar) -> u32 {
    component_type(if scalar == Scalar::Bool { Scalar::Uint } else { scalar })
}
