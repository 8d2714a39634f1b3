//! The validator's rules that only optimised code can be held to.

use hlslc_codegen::graph::Graph;
use hlslc_frontend::options::Stage;
use hlslc_frontend::{Diagnostics, Span};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Source;
use crate::ir::{Body, DxOp};

/// Where the source first asks for each operation.
pub type Origins = FxHashMap<DxOp, Span>;

/// The operation to point at, and what is wrong.
type Broken = (DxOp, &'static str);

impl Source<'_> {
    pub(super) fn check_rules(self, body: &Body, origins: &Origins, diagnostics: &mut Diagnostics) {
        let options = self.input.options;
        let stage = self.entry().map(|entry| entry.stage);
        let span_of = |op| origins.get(&op).copied().unwrap_or(self.span);
        for op in operations(body).map(|(_, op)| op).collect::<IndexSet<_, FxBuildHasher>>() {
            if let Some(message) = op.unavailable(options.shader_model.0, stage) {
                diagnostics.error(span_of(op), message);
            }
        }
        if options.container.skip_validation {
            return;
        }
        let graph = body.graph();
        // Scalar code can show that an exit is never taken, where vector code did not.
        if graph.loops().any(|found| graph.exits(&found).is_empty()) {
            diagnostics.error(self.span, "a loop that this function runs has no way to end");
        }
        let broken = match stage {
            Some(Stage::Amplification) => check_dispatch(body, &graph),
            Some(Stage::Mesh) => check_output_counts(body, &graph),
            _ => Ok(()),
        };
        if let Err((op, message)) = broken {
            diagnostics.error(span_of(op), message);
        }
    }
}

/// Each operation with its block.
fn operations(body: &Body) -> impl Iterator<Item = (usize, DxOp)> {
    body.order.iter().flat_map(|&block| {
        let operations = body.code(block).filter_map(|id| body.instructions[id].dx_op());
        operations.map(move |op| (block.index(), op))
    })
}

/// The block of an operation that a function may have only once.
fn only_block(body: &Body, wanted: DxOp) -> Result<Option<usize>, Broken> {
    let mut blocks = operations(body).filter(|&(_, op)| op == wanted).map(|(block, _)| block);
    match (blocks.next(), blocks.next()) {
        (first, None) => Ok(first),
        _ => Err((wanted, "a shader can make this call only once, and from one place")),
    }
}

fn check_dispatch(body: &Body, graph: &Graph) -> Result<(), Broken> {
    let call = only_block(body, DxOp::DispatchMesh)?;
    let mut ends = graph.order().iter().filter(|&&block| graph.successors(block).is_empty());
    match call.is_some_and(|call| ends.all(|&end| graph.dominates(call, end))) {
        true => Ok(()),
        false => Err((
            DxOp::DispatchMesh,
            "an amplification shader must call DispatchMesh on every path",
        )),
    }
}

fn check_output_counts(body: &Body, graph: &Graph) -> Result<(), Broken> {
    use DxOp::*;
    let call = only_block(body, SetMeshOutputCounts)?;
    let mut stores = operations(body)
        .filter(|(_, op)| matches!(op, StoreVertexOutput | StorePrimitiveOutput | EmitIndices));
    match stores.find(|&(block, _)| call.is_none_or(|call| !graph.dominates(call, block))) {
        None => Ok(()),
        Some((_, op)) => Err((
            op,
            "SetMeshOutputCounts must be called on every path before an output is written",
        )),
    }
}
