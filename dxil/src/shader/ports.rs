//! A node's input and outputs, as DXIL describes them.

use hlslc_frontend::layout::{EntryLayout, NodeRecordLayout};
use hlslc_frontend::program::{EntryPoint, Launch, NodeKind, NodePort, Scalar};

const INPUT: u32 = 0x1;
const OUTPUT: u32 = 0x2;
const WRITABLE: u32 = 0x4;
const EMPTY: u32 = 0x8;
const ARRAY: u32 = 0x10;
const PER_THREAD: u32 = 0x20;
const PER_GROUP: u32 = 0x40;
const TRACKS_SHARING: u32 = 0x100;
const GLOBALLY_COHERENT: u32 = 0x200;

#[derive(Clone, Copy)]
pub struct Port<'a> {
    declared: &'a NodePort,
    pub record: NodeRecordLayout,
}

impl<'a> Port<'a> {
    pub fn all(entry: &'a EntryPoint, layout: &'a EntryLayout) -> impl Iterator<Item = Self> {
        let declared = entry.node.iter().flat_map(|node| &node.ports);
        declared.zip(&layout.node_records).map(|(declared, &record)| Self { declared, record })
    }

    pub fn is_input(self) -> bool {
        matches!(self.object.kind, NodeKind::Input { .. })
    }

    pub fn flags(self) -> u32 {
        self.flags_as(self.object.kind)
    }

    /// The flags of a handle of this kind that derives from the port.
    pub fn flags_as(self, kind: NodeKind) -> u32 {
        let when = |condition: bool, flag| if condition { flag } else { 0 };
        let is_empty = self.object.record.is_none();
        let (direction, is_writable) = match kind {
            NodeKind::Input { .. } if is_empty => (INPUT, false),
            NodeKind::Input { launch, is_writable } => (
                INPUT
                    | when(launch != Launch::Coalescing, PER_THREAD)
                    | when(launch != Launch::Thread, PER_GROUP),
                is_writable,
            ),
            NodeKind::Output => (OUTPUT, !is_empty),
            NodeKind::OutputArray => (OUTPUT | ARRAY, !is_empty),
            NodeKind::OutputRecords { per_thread } => {
                (OUTPUT | if per_thread { PER_THREAD } else { PER_GROUP }, true)
            }
        };
        direction
            | when(is_writable, WRITABLE)
            | when(is_empty, EMPTY)
            | when(self.tracks_sharing, TRACKS_SHARING)
            | when(self.is_globally_coherent, GLOBALLY_COHERENT)
    }

    /// The offset, component type and number of components of the record's `SV_DispatchGrid`.
    pub fn grid(self) -> Option<[u32; 3]> {
        const U16: u32 = 3;
        const U32: u32 = 5;
        let grid = self.record.dispatch_grid?;
        Some([grid.offset, if grid.scalar == Scalar::Uint16 { U16 } else { U32 }, grid.components])
    }
}

impl std::ops::Deref for Port<'_> {
    type Target = NodePort;

    fn deref(&self) -> &NodePort {
        self.declared
    }
}
