//! The properties of a node shader.

use hlslc_frontend::program::{Node, NodeId};

use super::tagged;
use crate::ir::{Field, Module, TypeId};
use crate::shader::{Entry, Port};

mod property {
    pub const LAUNCH: u32 = 13;
    pub const IS_PROGRAM_ENTRY: u32 = 14;
    pub const ID: u32 = 15;
    pub const LOCAL_ROOT_TABLE_INDEX: u32 = 16;
    pub const SHARES_INPUT_OF: u32 = 17;
    pub const DISPATCH_GRID: u32 = 18;
    pub const MAX_RECURSION_DEPTH: u32 = 19;
    pub const INPUTS: u32 = 20;
    pub const OUTPUTS: u32 = 21;
    pub const MAX_DISPATCH_GRID: u32 = 22;
}

mod port {
    pub const TARGET: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const MAX_RECORDS_SHARED_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOWS_SPARSE_NODES: u32 = 6;
}

mod record {
    pub const SIZE: u32 = 0;
    pub const DISPATCH_GRID: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

pub fn properties(module: &mut Module, entry: &Entry, node: &Node) -> Vec<(u32, Field)> {
    let [inputs, outputs] = [true, false].map(|is_input| {
        let ports = Port::all(entry, entry.layout).filter(|it| it.is_input() == is_input);
        let ports: Vec<_> = ports.map(|it| describe_port(module, it)).collect();
        module.node_unless_empty(&ports)
    });
    vec![
        (property::LAUNCH, module.u32_field(node.launch as u32 + 1)),
        (property::IS_PROGRAM_ENTRY, if_true(module, node.is_program_entry)),
        (property::ID, id(module, &node.id)),
        (
            property::LOCAL_ROOT_TABLE_INDEX,
            module.u32_field(node.local_root_table_index.unwrap_or(u32::MAX)),
        ),
        (property::SHARES_INPUT_OF, node.shares_input_of.as_ref().and_then(|it| id(module, it))),
        (property::DISPATCH_GRID, node.dispatch_grid.and_then(|it| module.u32_node(&it))),
        (property::MAX_DISPATCH_GRID, node.max_dispatch_grid.and_then(|it| module.u32_node(&it))),
        (
            property::MAX_RECURSION_DEPTH,
            number(module, Some(node.max_recursion_depth).filter(|&it| it > 0)),
        ),
        (property::INPUTS, inputs),
        (property::OUTPUTS, outputs),
    ]
}

fn describe_port(module: &mut Module, port: Port) -> Field {
    let record = (port.record.size > 0).then(|| {
        let items = [
            (record::SIZE, module.u32_field(port.record.size)),
            (record::DISPATCH_GRID, port.grid().and_then(|grid| module.u32_node(&grid))),
            (record::ALIGNMENT, module.u32_field(port.record.alignment)),
        ];
        tagged(module, &items)
    });
    let items = [
        (port::FLAGS, module.u32_field(port.flags())),
        (port::RECORD, record.flatten()),
        (port::MAX_RECORDS, number(module, port.max_records.or((!port.is_input()).then_some(0)))),
        (port::ARRAY_SIZE, number(module, port.array_size)),
        (port::MAX_RECORDS_SHARED_WITH, number(module, port.max_records_shared_with)),
        (port::ALLOWS_SPARSE_NODES, if_true(module, port.allows_sparse_nodes)),
        (port::TARGET, if port.is_input() { None } else { id(module, &port.target) }),
    ];
    tagged(module, &items)
}

fn id(module: &mut Module, id: &NodeId) -> Field {
    let fields = [module.string_field(&id.name), module.u32_field(id.index)];
    module.node(&fields)
}

fn number(module: &mut Module, value: Option<u32>) -> Field {
    module.u32_field(value?)
}

fn if_true(module: &mut Module, condition: bool) -> Field {
    condition.then(|| module.int_field(TypeId::I1, 1))?
}
