//! Resolves each use of a resource to one binding.

use hlslc_frontend::layout::ResourceId;
use hlslc_frontend::{Diagnostic, Span};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Importer;
use super::places::Leaf;
use crate::address::{Address, accesses, root_of};
use crate::emit::{Callee, Emitter};
use crate::llvm::{Opcode, Value};
use crate::view::Handle;

/// Everything that is computed from a `NonUniformResourceIndex`, through local arrays too.
pub fn non_uniform_values(ir: &Emitter) -> FxHashSet<Value> {
    let mut found = FxHashSet::default();
    let mut pending = ir.calls(|callee| callee == Callee::NonUniform);
    while let Some(value) = pending.pop() {
        if !found.insert(value) {
            continue;
        }
        if value.is(Opcode::LLVMStore) {
            pending
                .extend(Some(root_of(value.operand(1))).filter(|root| root.is(Opcode::LLVMAlloca)));
        }
        // What is read from a resource is new data, which needs a mark of its own.
        let passes_on = |user: &Value| {
            ir.callee(*user)
                .is_none_or(|callee| matches!(callee, Callee::Op(_) | Callee::Divide(_)))
        };
        pending.extend(value.users().filter(passes_on));
    }
    found
}

/// One thing that a resource's name may be.
#[derive(Clone, Copy)]
struct Candidate {
    /// Absent where a variable was never assigned.
    resource: Option<ResourceId>,
    /// What put it in a local array, if it comes from one.
    store: Option<Value>,
}

impl Importer<'_> {
    /// `at` is the instruction that uses the resource.
    pub(super) fn handle(&mut self, at: Value, name: Value, index: Value) -> Option<Handle> {
        let candidates = self.candidates(name);
        let [Candidate { resource: Some(resource), .. }] = candidates[..] else {
            self.report_unresolved(at, name, &candidates);
            return None;
        };
        let is_array = !self.layout.resources[resource].dimensions.is_empty();
        let non_uniform = is_array && self.non_uniform.contains(&index);
        Some(Handle { resource, index: is_array.then(|| self.value(index)), non_uniform })
    }

    fn report_unresolved(&mut self, at: Value, name: Value, candidates: &[Candidate]) {
        let resources: Vec<_> =
            candidates.iter().filter_map(|candidate| candidate.resource).collect();
        let message = match resources.len() {
            0 => return self.error(at, "this resource is used before it is initialised"),
            1 => "on one side of this choice, a resource is left uninitialised",
            _ => {
                "cannot choose between resources at run time, except by indexing one array of them"
            }
        };
        let used = self.span_of(at);
        let mut error = match self.choice_span(name, candidates) {
            Span::NONE => Diagnostic::error(used, message),
            choice => {
                Diagnostic::error(choice, message).with_note(used, "the resource is used here")
            }
        };
        for resource in resources.into_iter().map(|id| &self.layout.resources[id]) {
            error = error.with_note(resource.span, format!("it may be '{}'", resource.name));
        }
        self.diagnostics.report(error);
    }

    /// Where the source lets a name be more than one thing.
    fn choice_span(&self, name: Value, candidates: &[Candidate]) -> Span {
        let blocks = self.blocks;
        let places = match name.opcode() {
            Some(Opcode::LLVMPHI) => {
                let fork = blocks.graph.immediate_dominator(blocks.nodes[&name.block()]);
                fork.map(|node| blocks.list[node].terminator()).into_iter().collect()
            }
            Some(Opcode::LLVMSelect) => vec![name, name.operand(0)],
            _ => candidates.iter().rev().filter_map(|candidate| candidate.store).collect(),
        };
        let mut spans = places
            .into_iter()
            .filter(|place| place.is_instruction())
            .map(|place| self.ir.span_of(place));
        spans.find(|&span| span != Span::NONE).unwrap_or(Span::NONE)
    }

    /// What a name may be, through phis, selections and local arrays, in order of declaration.
    fn candidates(&self, name: Value) -> SmallVec<[Candidate; 1]> {
        if let resource @ Some(_) = self.lowered.resources.id_of(name) {
            return SmallVec::from_buf([Candidate { resource, store: None }]);
        }
        let leaf = |pointer| Leaf::at(&self.ir.module, &Address::of(&self.ir.module, pointer));
        let (mut found, mut seen, mut pending) =
            (SmallVec::new(), FxHashSet::default(), vec![(name, None)]);
        while let Some((name, store)) = pending.pop() {
            let through = |operand| (operand, store);
            match name.opcode() {
                _ if name.is_undefined() || !seen.insert(name) => {}
                Some(Opcode::LLVMPHI | Opcode::LLVMFreeze) => {
                    pending.extend(name.operands().map(through))
                }
                Some(Opcode::LLVMSelect) => pending.extend(name.operands().skip(1).map(through)),
                Some(Opcode::LLVMLoad) => {
                    let loaded = leaf(name.operand(0));
                    let is_source = |store: &Value| {
                        store.is(Opcode::LLVMStore) && leaf(store.operand(1)) == loaded
                    };
                    let stores = accesses(root_of(name.operand(0))).into_iter().filter(is_source);
                    pending.extend(stores.map(|store| (store.operand(0), Some(store))));
                }
                _ => found.push(Candidate { resource: self.lowered.resources.id_of(name), store }),
            }
        }
        found.sort_by_key(|candidate: &Candidate| candidate.resource);
        found
    }
}
