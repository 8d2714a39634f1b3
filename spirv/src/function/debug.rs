//! Lines, scopes and the values of variables, among a function's instructions.

use hlslc_codegen::view::{PieceId, SiteId, SourceVariableId, Value, Variable};
use hlslc_frontend::program::Type;
use spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, Word};

use super::Writer;
use crate::builder::{Words, concat};
use crate::module::Ty;

/// What is in force in the current block.
#[derive(Default)]
pub(super) struct Position {
    site: Option<SiteId>,
    scope: Words,
    line: Option<[Word; 3]>,
}

impl Writer<'_, '_> {
    fn debug(&mut self, op: DebugOp, operands: &[Word]) {
        let head = self.m.debug_head(op);
        self.code.push_parts(Op::ExtInst, &head, operands);
    }

    /// Says where the instructions that follow come from.
    pub(super) fn move_to(&mut self, site: Option<SiteId>) {
        let Some(site) = site.filter(|&site| self.position.site != Some(site)) else { return };
        let span = self.m.input.source.debug.sites[site].span;
        if self.m.input.vulkan.translation.is_some() {
            self.m.span = span;
            self.m.span_marker().into_iter().for_each(|marker| self.code.push(Op::Line, &marker));
        } else if self.m.describes_variables() {
            self.enter_scope(site);
            let place @ [source, line, column] = self.m.place(span);
            if self.position.line.replace(place) != Some(place) {
                self.debug(DebugOp::DebugLine, &[source, line, line, column, column]);
            }
        } else {
            let line = self.m.line(span);
            if self.position.line.replace(line) != Some(line) {
                self.code.push(Op::Line, &line);
            }
        }
        self.position.site = Some(site);
    }

    fn enter_scope(&mut self, site: SiteId) {
        let scope = self.m.inlined_scope(site);
        if scope != self.position.scope {
            self.debug(DebugOp::DebugScope, &scope);
            (self.position.scope, self.position.site) = (scope, None);
        }
    }

    pub(super) fn describe(&mut self, piece: PieceId, value: Option<Value>, site: Option<SiteId>) {
        site.into_iter().for_each(|site| self.enter_scope(site));
        let value = match value {
            Some(value) => self.get(value).id,
            None => self.m.undefined(Ty::UINT).id,
        };
        let piece = &self.m.input.source.debug.pieces[piece];
        let operands = self.binding(piece.variable, value, &piece.path);
        self.debug(DebugOp::DebugValue, &operands);
    }

    /// Names an array for the variables that it holds. A debugger can follow only one that is an
    /// array of the source's as it stands, and not several of those flattened.
    pub(super) fn describe_memory(&mut self, variable: &Variable, id: Word) {
        let input = self.m.input;
        let (debug, types) = (&input.source.debug, &input.program.types);
        let current = self.position.site;
        for &(piece, site) in &variable.holds {
            let piece = &debug.pieces[piece];
            let (mut ty, mut fields) = (debug.variables[piece.variable].ty, 0);
            while let Type::Struct(id) = types[ty] {
                ty = types.structs[id].fields[piece.path[fields] as usize].ty;
                fields += 1;
            }
            if piece.path.len() == fields + usize::from(variable.count > 1) {
                self.enter_scope(site);
                let operands = self.binding(piece.variable, id, &piece.path[..fields]);
                self.debug(DebugOp::DebugDeclare, &operands);
            }
        }
        self.move_to(current);
    }

    fn binding(&mut self, variable: SourceVariableId, id: Word, path: &[u32]) -> Words {
        let indices: Words = path.iter().map(|&index| self.m.number(index)).collect();
        concat(
            &[self.m.debug_variable(variable), id, self.m.node(DebugOp::DebugExpression, &[])],
            &indices,
        )
    }

    /// Ties a function to its description, after its variables.
    pub(super) fn describe_definition(&mut self, function: Word) {
        let input = self.m.input;
        let declared = self.function.role.function(input.program);
        let mut scopes = input.source.debug.scopes.iter().filter(|_| self.m.describes_variables());
        let Some((body, _)) = scopes.find(|(_, it)| it.function == declared && it.parent.is_none())
        else {
            return;
        };
        let (described, head) =
            (self.m.scope(body), self.m.debug_head(DebugOp::DebugFunctionDefinition));
        self.locals.push_parts(Op::ExtInst, &head, &[described, function]);
        if declared == self.entry.function {
            self.m.describe_entry_point(described);
        }
    }
}
