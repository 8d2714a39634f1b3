//! The tables of `RDAT` that describe node shaders.

use hlslc_frontend::program::{Node, NodeId};
use indexmap::IndexSet;

use super::{Bytes, Pools, table};
use crate::shader::{Entry, Port};

/// Rows that are stored once however often they are added.
#[derive(Default)]
struct Rows(IndexSet<Vec<u32>>);

impl Rows {
    fn add(&mut self, row: &[u32]) -> u32 {
        self.0.insert_full(row.into()).0 as u32
    }
}

#[derive(Default)]
pub(super) struct NodeTables {
    ids: Rows,
    port_attributes: Rows,
    node_attributes: Rows,
    ports: Rows,
    nodes: Rows,
}

impl NodeTables {
    /// Each table, with the number of its part.
    pub(super) fn parts(self) -> impl Iterator<Item = (u32, Bytes)> {
        let tables = [
            (7, self.ids),
            (9, self.node_attributes),
            (8, self.port_attributes),
            (10, self.ports),
            (11, self.nodes),
        ];
        tables.into_iter().map(|(part, rows)| (part, table(rows.0.into_iter())))
    }
}

mod node {
    pub const ID: u32 = 1;
    pub const THREAD_GROUP: u32 = 2;
    pub const SHARES_INPUT_OF: u32 = 3;
    pub const DISPATCH_GRID: u32 = 4;
    pub const MAX_RECURSION_DEPTH: u32 = 5;
    pub const LOCAL_ROOT_TABLE_INDEX: u32 = 6;
    pub const MAX_DISPATCH_GRID: u32 = 7;
}

mod port {
    pub const TARGET: u32 = 1;
    pub const MAX_RECORDS: u32 = 2;
    pub const MAX_RECORDS_SHARED_WITH: u32 = 3;
    pub const RECORD_SIZE: u32 = 4;
    pub const DISPATCH_GRID: u32 = 5;
    pub const ARRAY_SIZE: u32 = 6;
    pub const ALLOWS_SPARSE_NODES: u32 = 7;
    pub const RECORD_ALIGNMENT: u32 = 8;
}

impl Pools {
    /// Gives the node's row.
    pub(super) fn node(&mut self, entry: &Entry, node: &Node) -> u32 {
        let attributes = [
            (node::ID, Some(self.node_id(&node.id))),
            (node::THREAD_GROUP, entry.thread_group.map(|size| self.array(&size))),
            (node::LOCAL_ROOT_TABLE_INDEX, node.local_root_table_index),
            (node::SHARES_INPUT_OF, node.shares_input_of.as_ref().map(|id| self.node_id(id))),
            (node::DISPATCH_GRID, node.dispatch_grid.map(|size| self.array(&size))),
            (node::MAX_RECURSION_DEPTH, Some(node.max_recursion_depth).filter(|&it| it > 0)),
            (node::MAX_DISPATCH_GRID, node.max_dispatch_grid.map(|size| self.array(&size))),
        ];
        let attributes = present(&mut self.nodes.node_attributes, &attributes);
        let attributes = self.array(&attributes);
        let [inputs, outputs] = [true, false].map(|is_input| {
            let ports = Port::all(entry, entry.layout).filter(|it| it.is_input() == is_input);
            let ports: Vec<_> = ports.map(|it| self.port(it)).collect();
            self.array(&ports)
        });
        self.nodes.nodes.add(&[
            node.launch as u32 + 1,
            entry.group_shared_bytes,
            attributes,
            outputs,
            inputs,
        ])
    }

    fn node_id(&mut self, id: &NodeId) -> u32 {
        let name = self.string(&id.name);
        self.nodes.ids.add(&[name, id.index])
    }

    fn port(&mut self, port: Port) -> u32 {
        let (is_output, nonzero) =
            (!port.is_input(), |value: u32| Some(value).filter(|&it| it > 0));
        let attributes = [
            (port::TARGET, is_output.then(|| self.node_id(&port.target))),
            (port::ARRAY_SIZE, is_output.then_some(port.array_size.unwrap_or(0))),
            (port::MAX_RECORDS, port.max_records.and_then(nonzero)),
            (port::MAX_RECORDS_SHARED_WITH, port.max_records_shared_with),
            (port::ALLOWS_SPARSE_NODES, port.allows_sparse_nodes.then_some(1)),
            (port::RECORD_SIZE, nonzero(port.record.size)),
            (
                port::DISPATCH_GRID,
                port.grid().map(|[offset, ty, count]| offset | count << 16 | ty << 18),
            ),
            (port::RECORD_ALIGNMENT, nonzero(port.record.alignment)),
        ];
        let attributes = present(&mut self.nodes.port_attributes, &attributes);
        let attributes = self.array(&attributes);
        self.nodes.ports.add(&[port.flags(), attributes])
    }
}

/// Adds the attributes that have a value, and gives their rows.
fn present(rows: &mut Rows, attributes: &[(u32, Option<u32>)]) -> Vec<u32> {
    attributes.iter().filter_map(|&(kind, value)| Some(rows.add(&[kind, value?]))).collect()
}
