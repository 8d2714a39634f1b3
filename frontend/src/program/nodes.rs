//! Work graphs: node shaders, and the objects that carry their records.

use super::TypeId;

/// [`super::ExprKind::Subscript`] of an input or of output records is one record, in place; `Get()`
/// is the subscript zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeObject {
    pub kind: NodeKind,
    /// A struct; `None` for the `Empty*` types.
    pub record: Option<TypeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// `EmptyNodeInput` belongs to coalescing nodes.
    Input {
        launch: Launch,
        is_writable: bool,
    },
    Output,
    OutputArray,
    /// `ThreadNodeOutputRecords` or `GroupNodeOutputRecords`.
    OutputRecords {
        per_thread: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Launch {
    #[default]
    Broadcasting,
    Coalescing,
    Thread,
}

impl NodeObject {
    /// The name of the type or template.
    pub fn name(self) -> String {
        let empty = if self.record.is_none() { "Empty" } else { "" };
        match self.kind {
            NodeKind::Input { .. } if self.record.is_none() => "EmptyNodeInput".into(),
            NodeKind::Input { launch, is_writable } => {
                let name = match launch {
                    Launch::Broadcasting => "DispatchNodeInputRecord",
                    Launch::Coalescing => "GroupNodeInputRecords",
                    Launch::Thread => "ThreadNodeInputRecord",
                };
                format!("{}{name}", if is_writable { "RW" } else { "" })
            }
            NodeKind::Output => format!("{empty}NodeOutput"),
            NodeKind::OutputArray => format!("{empty}NodeOutputArray"),
            NodeKind::OutputRecords { per_thread: true } => "ThreadNodeOutputRecords".into(),
            NodeKind::OutputRecords { per_thread: false } => "GroupNodeOutputRecords".into(),
        }
    }

    pub fn has_writable_records(self) -> bool {
        matches!(
            self.kind,
            NodeKind::Input { is_writable: true, .. } | NodeKind::OutputRecords { .. }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeMethod {
    Count,
    FinishedCrossGroupSharing,
    /// `outputs[index]`
    Select,
    IsValid,
    /// `GetThreadNodeOutputRecords` or `GetGroupNodeOutputRecords`.
    Allocate {
        per_thread: bool,
    },
    IncrementOutputCount {
        per_thread: bool,
    },
    OutputComplete,
}

/// The attributes of a node shader. Its thread group is always given.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub launch: Launch,
    pub is_program_entry: bool,
    pub id: NodeId,
    pub local_root_table_index: Option<u32>,
    pub shares_input_of: Option<NodeId>,
    pub dispatch_grid: Option<[u32; 3]>,
    pub max_dispatch_grid: Option<[u32; 3]>,
    pub max_recursion_depth: u32,
    /// One for each parameter that is a node object, in order.
    pub ports: Vec<NodePort>,
}

#[derive(Clone, Debug, Default)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

#[derive(Clone, Debug)]
pub struct NodePort {
    pub parameter: u32,
    pub object: NodeObject,
    /// The node that an output feeds.
    pub target: NodeId,
    pub max_records: Option<u32>,
    /// The position of the other output among the node's outputs.
    pub max_records_shared_with: Option<u32>,
    /// `u32::MAX` for `[UnboundedSparseNodes]`.
    pub array_size: Option<u32>,
    pub allows_sparse_nodes: bool,
    /// `[NodeTrackRWInputSharing]` on its record.
    pub tracks_sharing: bool,
    pub is_globally_coherent: bool,
    /// The fields that lead to the record's `SV_DispatchGrid`, or none.
    pub dispatch_grid: Vec<u32>,
}
