//! `ID3D12LibraryReflection` and `ID3D12FunctionReflection`.

use std::sync::Arc;

use hlslc_dxil::reflect::{self, Reflection, shape};

use super::bindings::{self, Bindings};
use super::{Findable, Name, shader};
use crate::com::{
    Address, Bool, Child, Class, Error, Interface, Narrow, Out, Outcome, interface, plain_interface,
};
use crate::ids;

/// `D3D12_LIBRARY_DESC`.
#[derive(Default)]
#[repr(C)]
struct LibraryDescription {
    creator: Address,
    flags: u32,
    functions: u32,
}

/// `D3D12_FUNCTION_DESC`. DXC leaves most of it zero.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct FunctionDescription {
    version: u32,
    creator: Address,
    flags: u32,
    buffers: u32,
    resources: u32,
    statistics: [u32; 21],
    feature_level: u32,
    requirements: u64,
    name: Address,
    parameters: u32,
    has_result: Bool,
    has_level_9_shaders: [Bool; 2],
}

pub struct Library(Vec<Child<Function>>);

impl Class for Library {
    const INTERFACES: &[Interface<Self>] =
        &[interface!([ids::LIBRARY_REFLECTION] Self::describe, Self::function_at)];
}

impl Library {
    pub fn new(reflection: &Reflection) -> Self {
        let bindings = Arc::new(Bindings::new(&reflection.resources));
        let function = |function| Child::new(Function::new(reflection, function, bindings.clone()));
        Self(reflection.functions.iter().map(function).collect())
    }

    fn describe(&self, out: Out<LibraryDescription>) -> Outcome {
        out.set(LibraryDescription { functions: self.0.len() as u32, ..Default::default() })
    }

    fn function_at(&self, index: u32) -> Address {
        Function::address(self.0.get(index as usize))
    }
}

#[derive(Default)]
pub struct Function {
    description: Option<FunctionDescription>,
    _name: Name,
    /// The library's, which lookups by name search.
    bindings: Arc<Bindings>,
    /// The positions of those that it uses.
    resources: Vec<usize>,
    buffers: Vec<usize>,
}

impl Class for Function {
    const INTERFACES: &[Interface<Self>] = plain_interface![
        Self::describe,
        Self::buffer_at,
        Self::buffer_named,
        Self::resource_at,
        Self::variable_named,
        Self::resource_named,
        Self::parameter_at,
    ];
}

impl Function {
    fn new(library: &Reflection, function: &reflect::Function, bindings: Arc<Bindings>) -> Self {
        const USES_DERIVATIVES: u64 = 1 << 40;
        // DXC looks for a buffer by its resource's name, and an array's buffer has `[0]` after that.
        let is_found = |&&at: &&usize| {
            library.resources[at].shape != shape::STRUCTURED || library.resources[at].rank == 0
        };
        let buffer_of =
            |resource: &usize| bindings.buffers.iter().position(|(it, _)| it == resource);
        let buffers: Vec<_> =
            function.resources.iter().filter(is_found).filter_map(buffer_of).collect();
        let mut entries = library.entry_points.iter();
        let tests_early = entries.any(|it| it.name == function.name && it.early_depth_stencil);
        let name = Name::new(&function.name);
        let description = FunctionDescription {
            version: (function.stage as u32) << 16 | library.version & 0xffff,
            buffers: buffers.len() as u32,
            resources: function.resources.len() as u32,
            requirements: shader::requirements(function.features & !USES_DERIVATIVES, tests_early),
            name: name.address(),
            ..Default::default()
        };
        let resources = function.resources.clone();
        Self { description: Some(description), _name: name, bindings, resources, buffers }
    }

    fn describe(&self, out: Out<FunctionDescription>) -> Outcome {
        out.set(self.description.ok_or(Error::FAIL)?)
    }

    fn buffer_at(&self, index: u32) -> Address {
        self.bindings.buffer_at(self.buffers.get(index as usize).copied())
    }

    fn buffer_named(&self, name: Narrow) -> Address {
        self.bindings.buffer_named(&name)
    }

    fn resource_at(&self, index: u32, out: Out<bindings::Description>) -> Outcome {
        self.bindings.resource_at(self.resources.get(index as usize).copied(), out)
    }

    fn variable_named(&self, name: Narrow) -> Address {
        self.bindings.variable_named(&name)
    }

    fn resource_named(&self, name: Narrow, out: Out<bindings::Description>) -> Outcome {
        self.bindings.resource_named(&name, out)
    }

    fn parameter_at(&self, _: u32) -> Address {
        Parameter::address(None)
    }
}

/// DXIL records no function's parameters, so there is only the missing one.
#[derive(Default)]
pub struct Parameter;

impl Class for Parameter {
    const INTERFACES: &[Interface<Self>] =
        plain_interface![/* GetDesc */ |_: &Self| Outcome::Err(Error::FAIL)];
}
