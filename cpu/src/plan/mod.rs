//! What a wave does with a function: which values its lanes share, where they part and meet again,
//! and which values must outlive a barrier.
//!
//! The first two depend on each other. A branch parts lanes if its condition varies, and a phi
//! varies if parted lanes meet at it. Both only grow, so they are found by iteration.

mod schedule;
mod storage;
mod uniformity;

pub use schedule::Schedule;
pub use storage::{Home, Homes};
pub use uniformity::{Uniformity, component_count, moved_component};

use hlslc_codegen::structure::Structured;
use hlslc_codegen::view::{Kind, Module, Op, ResourceOp};

use crate::group::Group;

/// How the lanes of a wave are run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lanes {
    /// In the lanes of vector registers, under a mask.
    Vector,
    /// As the threads of a warp that branch together, under a mask. Left to itself, a warp need
    /// not bring them together where the source does.
    Lockstep,
    /// As threads that never see each other, to which every value is uniform.
    Independent,
}

pub struct Plan {
    pub schedule: Schedule,
    pub uniformity: Uniformity,
    pub homes: Homes,
}

impl Plan {
    pub fn new(module: &Module, structured: &Structured, group: Group, lanes: Lanes) -> Self {
        let function = &structured.function;
        let mut schedule = Schedule::new(structured);
        let mut uniformity = Uniformity::new(function);
        while lanes != Lanes::Independent
            && uniformity.spread(module, function, &schedule, group, lanes)
        {
            schedule.update(function, &uniformity);
        }
        schedule.find_reunions(structured);
        let homes = Homes::new(function, &schedule, lanes == Lanes::Vector);
        Self { schedule, uniformity, homes }
    }
}

/// Whether an instruction waits for the whole group.
pub fn waits_for_group(kind: &Kind) -> bool {
    const GROUP_SYNC: u32 = 1;
    match *kind {
        Kind::Op(Op::Barrier(barrier), _) => barrier.sync,
        Kind::Op(Op::BarrierWithFlags { semantics, .. }, _)
        | Kind::Resource(ResourceOp::Barrier(semantics), ..) => semantics & GROUP_SYNC != 0,
        _ => false,
    }
}
