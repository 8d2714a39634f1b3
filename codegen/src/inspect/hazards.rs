//! Warnings about what needs threads to agree, where they may not.

use std::cell::OnceCell;

use hlslc_frontend::layout::Layout;
use hlslc_frontend::program::EntryPoint;
use hlslc_frontend::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::divergence::{Among, Divergence, Fact};
use super::span_of;
use crate::Input;
use crate::view::*;

const BARRIER: &str = "hlslc-divergent-barrier";
const INDEX: &str = "hlslc-non-uniform-index";
const DERIVATIVE: &str = "divergent-derivative";

/// The flags of the warnings.
pub const HAZARDS: [&str; 3] = [BARRIER, INDEX, DERIVATIVE];

/// Each is located, and explained, only as far as the view has sites.
pub fn hazards(module: &Module, input: Input, layout: &Layout) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for function in &module.functions {
        let (Role::EntryPoint(index) | Role::PatchConstants(index)) = function.role else {
            continue;
        };
        let entry = &input.program.entry_points[index];
        let checker = Checker { module, input, layout, entry, function, known: Default::default() };
        // An unrolled loop, or a helper that is called twice, has the same mistake again.
        let mut reported = FxHashSet::default();
        for (id, block) in function.blocks.iter() {
            for instruction in block.instructions.iter().map(|&value| &function[value]) {
                let found = checker.check(id, instruction);
                warnings.extend(found.filter(|it| reported.insert((it.flag, it.span))));
            }
        }
    }
    warnings
}

fn synchronizes(kind: &Kind) -> bool {
    const GROUP_SYNC: u32 = 1;
    match *kind {
        Kind::Op(Op::Barrier(barrier), _) => barrier.sync,
        Kind::Op(Op::BarrierWithFlags { semantics, .. }, _)
        | Kind::Op(Op::Stage(StageOp::Node(NodeOp::Barrier(semantics))), _)
        | Kind::Resource(ResourceOp::Barrier(semantics), ..) => semantics & GROUP_SYNC != 0,
        _ => false,
    }
}

/// What it is called, if it compares a value across a quad.
fn derivative(kind: &Kind) -> Option<&'static str> {
    match kind {
        Kind::Op(Op::Derivative(_) | Op::Geometric(GeometricOp::Fwidth), _) => Some("derivative"),
        Kind::Texture(call) => match (call.op, call.level) {
            (TextureOp::Sample | TextureOp::WriteFeedback, Level::Implicit | Level::Bias(_)) => {
                Some("sample's level of detail")
            }
            (TextureOp::LevelOfDetail { .. }, _) => Some("level of detail"),
            _ => None,
        },
        _ => None,
    }
}

struct Checker<'a> {
    module: &'a Module,
    input: Input<'a>,
    layout: &'a Layout,
    entry: &'a EntryPoint,
    function: &'a Function,
    known: [OnceCell<Divergence>; 3],
}

impl Checker<'_> {
    fn check(&self, block: BlockId, instruction: &Instruction) -> impl Iterator<Item = Diagnostic> {
        let kind = &instruction.kind;
        let barrier = synchronizes(kind).then(|| {
            let message = "some threads of a group may not reach this barrier".into();
            self.warn(BARRIER, instruction, Among::Group, Fact::Apart(block), message)
        });
        let derivative = derivative(kind).map(|what| {
            let message = format!("this {what} is undefined where only part of a quad reaches it");
            self.warn(DERIVATIVE, instruction, Among::Quad, Fact::Apart(block), message)
        });
        let index = kind.handles().filter(|handle| !handle.non_uniform).find_map(|handle| {
            let message = format!(
                "this index into '{}' can differ within a wave, so it needs NonUniformResourceIndex",
                self.layout.resources[handle.resource].name
            );
            self.warn(INDEX, instruction, Among::Wave, Fact::Varies(handle.index?), message)
        });
        [barrier.flatten(), derivative.flatten(), index].into_iter().flatten()
    }

    fn warn(
        &self,
        flag: &'static str,
        subject: &Instruction,
        among: Among,
        fact: Fact,
        message: String,
    ) -> Option<Diagnostic> {
        let Self { module, layout, entry, function, .. } = *self;
        if entry.thread_group == Some([1, 1, 1]) {
            return None;
        }
        let analyze = || Divergence::new(module, layout, entry, function, among);
        let facts = self.known[among as usize].get_or_init(analyze).explain(fact);
        let &Fact::Varies(source) = facts.last()? else { return None };
        let mut warning = Diagnostic::warning(flag, span_of(module, subject), message);
        let calls = subject.site.into_iter().flat_map(|site| module.debug.call_chain(site).skip(1));
        warning.notes.extend(calls.map(|call| (call.span, "it is reached by this call".into())));
        warning.notes.extend(facts.iter().filter_map(|&fact| self.step(fact)));
        warning.notes.push(self.origin(&function[source]));
        warning.notes.retain(|&(span, _)| span != Span::NONE);
        warning.notes.dedup();
        Some(warning)
    }

    /// A note, if the source shows this step on the way from the origin.
    fn step(&self, fact: Fact) -> Option<(Span, String)> {
        match fact {
            Fact::Parts(block) => {
                let block = &self.function.blocks[block];
                let condition = span_of(self.module, &self.function[block.terminator.operand()?]);
                let branch = block.site.map_or(condition, |it| self.module.debug.sites[it].span);
                Some((branch, "threads can go different ways here".into()))
            }
            Fact::Varies(value) => {
                let instruction = &self.function[value];
                let name = &self.layout.resources[instruction.kind.handles().next()?.resource].name;
                let note = format!("each thread can read another part of '{name}' here");
                Some((span_of(self.module, instruction), note))
                    .filter(|_| matches!(instruction.kind, Kind::Load(_) | Kind::Texture(_)))
            }
            _ => None,
        }
    }

    fn origin(&self, source: &Instruction) -> (Span, String) {
        let semantic = |element| {
            let element = &self.layout.elements[element];
            (element.span, format!("'{}'", element.spelled_semantic(self.input.names)))
        };
        let here = |what: &str| (span_of(self.module, source), what.into());
        let (span, what) = match source.kind {
            Kind::Op(Op::LoadInput { element, .. } | Op::Evaluate { element, .. }, _) => {
                semantic(element)
            }
            Kind::Op(Op::System(SystemOp::DispatchThreadId), _) => here("'SV_DispatchThreadID'"),
            Kind::Op(Op::System(SystemOp::GroupThreadId), _) => here("'SV_GroupThreadID'"),
            Kind::Op(Op::System(SystemOp::GroupIndex), _) => here("'SV_GroupIndex'"),
            Kind::Atomic { .. } | Kind::Resource(..) => here("the result of this atomic operation"),
            _ => here("this value"),
        };
        (span, format!("the divergence comes from {what}"))
    }
}
