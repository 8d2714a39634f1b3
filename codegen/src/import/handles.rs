//! Resolves each use of a resource to one binding.

use hlslc_frontend::layout::ResourceId;
use hlslc_frontend::{Diagnostic, Span};
use rustc_hash::FxHashSet;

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

impl Importer<'_> {
    /// `at` is the instruction that uses the resource.
    pub(super) fn handle(&mut self, at: Value, name: Value, index: Value) -> Option<Handle> {
        let resource = match self.candidates(name)[..] {
            [only] => only,
            [] => {
                self.error(at, "this resource is used before it is initialised");
                return None;
            }
            ref several => {
                self.report_ambiguity(at, name, several);
                return None;
            }
        };
        let is_array = !self.layout.resources[resource].dimensions.is_empty();
        let non_uniform = is_array && self.non_uniform.contains(&index);
        Some(Handle { resource, index: is_array.then(|| self.value(index)), non_uniform })
    }

    fn report_ambiguity(&mut self, at: Value, name: Value, candidates: &[ResourceId]) {
        let blocks = self.blocks;
        let choice = match name.is(Opcode::LLVMPHI) {
            true => blocks
                .graph
                .immediate_dominator(blocks.nodes[&name.block()])
                .map_or(name, |node| blocks.list[node].terminator()),
            false => name,
        };
        let (choice, used) = (self.ir.span_of(choice), self.span_of(at));
        let message =
            "cannot choose between resources at run time, except by indexing one array of them";
        let mut error = match choice {
            Span::NONE => Diagnostic::error(used, message),
            _ => Diagnostic::error(choice, message).with_note(used, "the resource is used here"),
        };
        for resource in candidates.iter().map(|&id| &self.layout.resources[id]) {
            error = error.with_note(resource.span, format!("it may be '{}'", resource.name));
        }
        self.diagnostics.report(error);
    }

    /// The resources that a name may be, through phis, selections and local arrays.
    fn candidates(&self, name: Value) -> Vec<ResourceId> {
        if let Some(resource) = self.lowered.resources.id_of(name) {
            return vec![resource];
        }
        let leaf = |pointer| Leaf::at(&self.ir.module, &Address::of(&self.ir.module, pointer));
        let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![name]);
        while let Some(name) = pending.pop() {
            match name.opcode() {
                _ if !seen.insert(name) => {}
                Some(Opcode::LLVMPHI | Opcode::LLVMFreeze) => pending.extend(name.operands()),
                Some(Opcode::LLVMSelect) => pending.extend(name.operands().skip(1)),
                Some(Opcode::LLVMLoad) => {
                    let loaded = leaf(name.operand(0));
                    let is_source = |store: &Value| {
                        store.is(Opcode::LLVMStore) && leaf(store.operand(1)) == loaded
                    };
                    let stores = accesses(root_of(name.operand(0))).into_iter().filter(is_source);
                    pending.extend(stores.map(|store| store.operand(0)));
                }
                _ => found.extend(self.lowered.resources.id_of(name)),
            }
        }
        found.sort();
        found
    }
}
