//! The records of a node shader's input and outputs.

use super::{Layout, Rules, Shape};
use crate::program::{NodePort, Program, Scalar};

/// All zero for an empty input or output.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeRecordLayout {
    pub size: u32,
    pub alignment: u32,
    pub dispatch_grid: Option<DispatchGrid>,
}

/// Where a record holds its `SV_DispatchGrid`.
#[derive(Clone, Copy, Debug)]
pub struct DispatchGrid {
    pub offset: u32,
    pub scalar: Scalar,
    pub components: u32,
}

pub(super) fn lay_out(layout: &mut Layout, program: &Program, port: &NodePort) -> NodeRecordLayout {
    let Some(record) = port.object.record else { return NodeRecordLayout::default() };
    let root = layout.of(&program.types, record, Rules::Structured);
    let (mut ty, mut part, mut offset) = (record, root, 0);
    for &field in &port.dispatch_grid {
        let Shape::Struct { members, .. } = &layout.types[part].shape else {
            unreachable!("the path leads through structs")
        };
        let member = &members[field as usize];
        (ty, part, offset) = (member.ty, member.layout, offset + member.offset);
    }
    let scalar = program.types.scalar(program.types.innermost(ty));
    let dispatch_grid = scalar.map(|scalar| DispatchGrid {
        offset,
        scalar,
        components: layout.types[part].size / scalar.size(),
    });
    NodeRecordLayout {
        size: layout.types[root].size,
        alignment: layout.types[root].alignment,
        dispatch_grid,
    }
}
