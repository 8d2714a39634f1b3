//! Removes the stores to a ray's payload that its access qualifiers show no shader can see.

use hlslc_frontend::Arena;
use hlslc_frontend::layout::Layout;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{PayloadAccess, PayloadStages, Program, Type, TypeId};
use smallvec::SmallVec;

use crate::view::{
    self, Function, Kind, Place, Record, RecordId, RecordKind, ResourceOp, Role, Step,
};

/// A qualified field, by its path of members from a record.
type Field = (RecordId, SmallVec<[u32; 2]>);

pub fn remove_unseen_stores(
    function: &mut Function,
    records: &Arena<Record>,
    program: &Program,
    layout: &Layout,
) {
    let traced = |(_, instruction): (_, &view::Instruction)| match instruction.kind {
        Kind::Resource(ResourceOp::TraceRay(record), ..) => Some(record),
        _ => None,
    };
    let traced: Vec<_> = function.instructions().filter_map(traced).collect();
    let own_stage = match function.role {
        Role::EntryPoint(index) => payload_stage(program.entry_points[index].stage),
        _ => None,
    };
    let field = |place: &Place, accessed| {
        let Place::Record { record, element: None, offset } = place else { return None };
        let Record { kind, ty, layout: root, .. } = records[*record];
        let stage = match kind {
            RecordKind::Parameter(0) => own_stage?,
            _ => traced.contains(record).then_some(PayloadStages::CALLER)?,
        };
        let (members, access) =
            qualifiers(program, ty, &offset.path(&layout.types, root, accessed)?.steps)?;
        Some(((*record, members), access, stage))
    };
    // A shader may use a field as its own variable, but a caller reads only what it may read.
    let read = |(_, instruction): (_, &view::Instruction)| match &instruction.kind {
        Kind::Load(place) => {
            field(place, instruction.ty).filter(|&(.., stage)| stage != PayloadStages::CALLER)
        }
        _ => None,
    };
    let read: Vec<Field> =
        function.instructions().filter_map(read).map(|(field, ..)| field).collect();
    let values = &function.values;
    let is_unseen = |kind: &Kind| {
        let Kind::Store(place, value) = kind else { return false };
        field(place, values[*value].ty).is_some_and(|(field, access, stage)| {
            !access.write.contains(stage) && !read.contains(&field)
        })
    };
    for block in function.blocks.values_mut() {
        block.instructions.retain(|&value| !is_unseen(&values[value].kind));
    }
}

fn payload_stage(stage: Stage) -> Option<PayloadStages> {
    match stage {
        Stage::AnyHit => Some(PayloadStages::ANY_HIT),
        Stage::ClosestHit => Some(PayloadStages::CLOSEST_HIT),
        Stage::Miss => Some(PayloadStages::MISS),
        _ => None,
    }
}

/// The first field on a path that has qualifiers. A field that is a payload itself has none.
fn qualifiers(
    program: &Program,
    mut ty: TypeId,
    steps: &[Step],
) -> Option<(SmallVec<[u32; 2]>, PayloadAccess)> {
    let mut members = SmallVec::new();
    for step in steps {
        let (&Step::Member(index), Type::Struct(id)) = (step, program.types[ty]) else { break };
        let field = &program.types.structs[id].fields[index as usize];
        members.push(index);
        match field.annotations.payload_access {
            Some(access) => return field.bits.is_none().then_some((members, access)),
            None => ty = field.ty,
        }
    }
    None
}
