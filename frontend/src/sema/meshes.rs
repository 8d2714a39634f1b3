//! Direct3D's rules for the order of calls and writes in mesh and amplification shaders.

use super::walk::Event;
use super::*;

/// Whether the call that a stage must make once has been made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Made {
    /// Nor has control branched. DXC lets outputs be written here all the same.
    AtStart,
    No,
    OnSomePaths,
    Yes,
}

struct Protocol {
    call: Intrinsic,
    errors: Vec<(Span, &'static str)>,
}

impl Sema<'_> {
    pub(super) fn check_mesh_protocol(&mut self, entry: &EntryPoint) {
        let call = match entry.stage {
            _ if self.is_vulkan() || self.options.container.skip_validation => return,
            Stage::Mesh => Intrinsic::SetMeshOutputCounts,
            Stage::Amplification => Intrinsic::DispatchMesh,
            _ => return,
        };
        let Some(body) = &self.program.functions[entry.function].body else { return };
        let mut protocol = Protocol { call, errors: Vec::new() };
        self.follow_protocol(body, Made::AtStart, &mut protocol);
        if let Some(&(span, message)) = protocol.errors.first() {
            self.error(span, message);
        }
    }

    fn follow_protocol(&self, block: &Block, mut made: Made, protocol: &mut Protocol) -> Made {
        for statement in block {
            match statement {
                Stmt::Block(inner) => made = self.follow_protocol(inner, made, protocol),
                Stmt::If { condition, then, otherwise, .. } => {
                    if made == Made::AtStart && self.integer_value(*condition).is_none() {
                        made = Made::No;
                    }
                    let mut arms =
                        [(then, 0), (otherwise, 1)].into_iter().filter_map(|(arm, excluded_by)| {
                            let after = (self.integer_value(*condition) != Some(excluded_by))
                                .then(|| self.follow_protocol(arm, made, protocol));
                            after.filter(|_| self.falls_through(arm))
                        });
                    made = match (arms.next(), arms.next()) {
                        (Some(a), Some(b)) if a != b => Made::OnSomePaths,
                        (first, _) => first.unwrap_or(made),
                    };
                }
                _ => self.walk_statement(statement, &mut |event, span| {
                    protocol.errors.extend(
                        self.protocol_step(event, protocol.call, &mut made)
                            .map(|message| (span, message)),
                    );
                }),
            }
        }
        made
    }

    /// Returns the rule that `event` breaks.
    fn protocol_step(
        &self,
        event: Event,
        call: Intrinsic,
        made: &mut Made,
    ) -> Option<&'static str> {
        const OUTPUTS: Modifiers =
            Modifiers::VERTICES.union(Modifiers::PRIMITIVES).union(Modifiers::INDICES);
        match event {
            Event::Intrinsic(intrinsic) if intrinsic == call => {
                (std::mem::replace(made, Made::Yes) == Made::Yes)
                    .then_some("a shader can make this call only once")
            }
            Event::Call(callee) if self.reaches_intrinsic(callee, call) => {
                *made = Made::Yes;
                None
            }
            // A callee that is handed a whole array may set the counts itself.
            Event::Write(id, place)
                if self.locals[id.index()].modifiers.intersects(OUTPUTS)
                    && !self.passed_places.contains(&place) =>
            {
                if matches!(made, Made::No | Made::OnSomePaths) {
                    return Some(
                        "SetMeshOutputCounts must be called on every path before an output is written",
                    );
                }
                let is_partial = self.locals[id.index()].modifiers.contains(Modifiers::INDICES)
                    && self.component_count(self.type_of(place)) == 1;
                is_partial.then_some("a primitive's indices must be written together")
            }
            _ => None,
        }
    }
}
