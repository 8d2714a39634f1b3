//! Where a value is kept between its definition and its uses.
//!
//! One host thread runs all the waves of a group, each up to its next barrier. What a wave needs
//! after a barrier is therefore kept in a frame of its own, and the rest in registers.

use hlslc_codegen::view::{BlockId, Function, Kind, Value};

use super::{Schedule, waits_for_group};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    /// A variable that LLVM turns into registers.
    Stack,
    Frame,
}

pub struct Homes {
    /// For each value that is used beyond its block, or after a barrier.
    pub latest: Vec<Option<Home>>,
    /// For each that is used after a loop which lanes leave apart: its last in every lane.
    pub left_behind: Vec<Option<Home>>,
    /// For the masks and phi operands of lanes that wait at a block.
    pub waiting: Home,
    pub has_barriers: bool,
}

impl Homes {
    /// Unless waves `take_turns`, a barrier is an instruction like any other.
    pub(super) fn new(function: &Function, schedule: &Schedule, take_turns: bool) -> Self {
        // Time counts barriers in block order, so a value crosses one if its range spans a tick.
        let mut defined = vec![None; function.values.len()];
        let mut times = vec![(0, 0); function.blocks.len()];
        let mut uses: Vec<(Value, BlockId, u32)> = Vec::new();
        let (mut time, mut waiting) = (0, Home::Stack);
        for block in schedule.blocks() {
            let start = time;
            for &value in &function.blocks[block].instructions {
                let kind = &function[value].kind;
                if !matches!(kind, Kind::Phi(_)) {
                    kind.for_each_operand(|operand| uses.push((operand, block, time)));
                }
                if take_turns && waits_for_group(kind) {
                    time += 1;
                    if !schedule[block].is_full {
                        waiting = Home::Frame;
                    }
                }
                defined[value.index()] = Some((block, time));
            }
            uses.extend(
                function.blocks[block].terminator.operand().map(|value| (value, block, time)),
            );
            times[block.index()] = (start, time);
        }
        for (_, instruction) in function.instructions() {
            if let Kind::Phi(incoming) = &instruction.kind {
                uses.extend(
                    incoming.iter().map(|&(from, value)| (value, from, times[from.index()].1)),
                );
            }
        }

        let none = vec![None; function.values.len()];
        let mut homes =
            Self { latest: none.clone(), left_behind: none, waiting, has_barriers: time > 0 };
        for (value, user, used) in uses {
            let Some((block, born)) = defined[value.index()] else { continue };
            // A use in a loop needs the value for as long as the loop runs.
            let repeated = schedule.loops_between(user, block).next();
            let dies = repeated.map_or(used, |found| times[found.blocks.end().index()].1);
            let home = if dies > born { Home::Frame } else { Home::Stack };
            if schedule.lanes_leave_apart(block, user) {
                let slot = &mut homes.left_behind[value.index()];
                *slot = Some(home.max(waiting)).max(*slot);
            } else if user != block || home == Home::Frame {
                let slot = &mut homes.latest[value.index()];
                *slot = Some(home).max(*slot);
            }
        }
        homes
    }
}
