//! What the functions of a module share.

mod buffers;
mod debug;
mod debug_types;
mod features;
mod fields;
mod images;
mod inline;
mod resources;
mod translatable;
mod types;

pub(crate) use buffers::{StoredMatrix, member_index, unqualified};
use std::rc::Rc;

pub(crate) use fields::{Form, ROW};
use hlslc_codegen::view;
use hlslc_frontend::layout::{Layout, ResourceId, TypeLayoutId};
use hlslc_frontend::options::VulkanOptions;
use hlslc_frontend::program::{GlobalId, Program};
use hlslc_frontend::source::SourceMap;
use hlslc_frontend::{Diagnostics, Interner, Options, Span};
pub(crate) use images::Image;
use indexmap::IndexMap;
pub(crate) use resources::{Descriptors, View, is_coherent};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spirv::{Capability, Op, Word};
pub(crate) use translatable::NEVER;
pub(crate) use types::{Ty, Val};
use xxhash_rust::xxh3::xxh3_128;

use crate::Output;
use crate::builder::Builder;

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub source: &'a view::Module,
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub names: &'a Interner,
    pub options: &'a Options,
    pub sources: &'a SourceMap,
    pub vulkan: &'a VulkanOptions,
}

pub(crate) struct Module<'a> {
    pub input: Input<'a>,
    pub out: Builder,
    /// What errors point at: the source of the instruction being written.
    pub span: Span,
    /// The id of each of the source's.
    pub subroutines: Vec<Word>,
    diagnostics: &'a mut Diagnostics,
    value_types: FxHashMap<Ty, Word>,
    buffer_types: FxHashMap<TypeLayoutId, Word>,
    block_types: FxHashMap<buffers::Block, Word>,
    descriptors: IndexMap<resources::Key, Descriptors, FxBuildHasher>,
    fields: FxHashMap<ResourceId, Option<Rc<[fields::Field]>>>,
    untyped_atomics: FxHashSet<ResourceId>,
    specialization_constants: FxHashMap<GlobalId, Val>,
    described: debug::Described<'a>,
}

impl<'a> Module<'a> {
    pub fn new(input: Input<'a>, diagnostics: &'a mut Diagnostics) -> Self {
        let mut module = Self {
            input,
            out: Builder::default(),
            span: Span::NONE,
            diagnostics,
            subroutines: Vec::new(),
            value_types: FxHashMap::default(),
            buffer_types: FxHashMap::default(),
            block_types: FxHashMap::default(),
            descriptors: IndexMap::default(),
            fields: FxHashMap::default(),
            untyped_atomics: fields::untyped_atomics(input),
            specialization_constants: FxHashMap::default(),
            described: debug::Described::new(input),
        };
        module.require(Capability::Shader);
        if input.vulkan.vulkan_memory_model {
            module.out.capabilities.insert(Capability::VulkanMemoryModel);
            if module.version() < 5 {
                module.out.extensions.insert("SPV_KHR_vulkan_memory_model".into());
            }
        }
        module.meet(&input.program.vulkan.needs);
        if input.options.debug.is_wanted() && input.vulkan.translation.is_none() {
            module.begin_debug_information();
        }
        module
    }

    /// The N of SPIR-V 1.N.
    pub fn version(&self) -> u8 {
        self.input.vulkan.version.spirv_minor()
    }

    pub fn error(&mut self, message: impl Into<String>) {
        self.diagnostics.error(self.span, message);
    }

    /// Reports what the target has no way to do.
    pub fn unsupported(&mut self, what: &str) {
        let language = self.input.vulkan.translation.map_or("SPIR-V", |it| it.language());
        self.error(format!("{what} is not supported in {language}"));
    }

    /// Stands before what comes from a span, in a module that is to be translated.
    pub fn span_marker(&self) -> Option<[Word; 3]> {
        self.input.vulkan.translation.map(|_| [0, self.span.start, self.span.end])
    }

    pub fn finish(mut self) -> Option<Output> {
        if self.input.program.entry_points.is_empty() {
            let mut functions = self.input.program.functions.values();
            self.span = functions.find(|it| it.is_exported).map_or(Span::NONE, |it| it.span);
            self.error("a SPIR-V module needs an entry point; mark one with [shader(\"...\")]");
        }
        self.finish_resources();
        let (version, debug) = (self.version(), &self.input.options.debug);
        if !debug.is_wanted() || self.describes_variables() {
            self.out.strings.push(Op::Source, &self.language());
        }
        let Some(words) = self.out.assemble(version, true) else {
            self.error("a constant table, struct or switch is too large for SPIR-V");
            return None;
        };
        let mut output = Output { words, debug_file: None, spans: Vec::new() };
        if self.input.vulkan.translation.is_some() {
            output.take_span_markers();
        }
        if debug.is_split {
            let hash = format!("{:032x}", xxh3_128(&output.bytes()));
            let name = debug.file_name.clone().unwrap_or_else(|| format!("{hash}.spv"));
            self.identify_build(&hash, &name);
            output.words = self.out.assemble(version, true)?;
            output.debug_file = Some((name, output.bytes()));
            output.words = self.out.assemble(version, debug.is_embedded)?;
        }
        (!self.diagnostics.has_errors()).then_some(output)
    }
}
