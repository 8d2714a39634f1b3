//! The control-flow graph of an LLVM function.

use hlslc_frontend::Span;
use hlslc_frontend::program::LoopHint;
use rustc_hash::FxHashMap;

use crate::emit::Emitter;
use crate::graph::Graph;
use crate::llvm::{Block, Value};

pub struct Blocks {
    /// The block of each of the graph's nodes.
    pub list: Vec<Block>,
    pub nodes: FxHashMap<Block, usize>,
    pub graph: Graph,
}

impl Blocks {
    pub fn of(function: Value) -> Self {
        let list: Vec<_> = function.blocks().collect();
        let nodes: FxHashMap<_, _> = list.iter().copied().zip(0..).collect();
        let successors =
            |block: &Block| block.terminator().successors().map(|target| nodes[&target]);
        let graph = Graph::new(list.iter().map(successors));
        Self { list, nodes, graph }
    }

    /// The branches back to a node.
    pub fn latches(&self, header: usize) -> impl Iterator<Item = Value> {
        let from = self.graph.predecessors(header).iter();
        from.filter(move |&&from| self.graph.is_back_edge(from, header))
            .map(|&from| self.list[from].terminator())
    }

    /// The attribute of the loop that a node heads, and where that loop is.
    pub fn loop_hint(&self, ir: &Emitter, header: usize) -> Option<(LoopHint, Span)> {
        self.latches(header).find_map(|latch| ir.loop_hint(latch))
    }
}
