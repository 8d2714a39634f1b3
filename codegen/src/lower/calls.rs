//! Calls. Arguments are copied in and out, except where nothing could tell the difference.

use hlslc_frontend::Span;
use hlslc_frontend::options::Stage;
use hlslc_frontend::program::{
    Direction, ExprId, ExprKind, Function, FunctionId, LocalId, Modifiers, Parameter, Stmt,
};
use smallvec::SmallVec;

use super::Lowerer;
use super::functions::Passing;
use super::memory::{Buffer, BufferAccess, Memory, Storage};
use super::places::{Place, PlaceKind};
use super::stage_io::MeshOutput;
use crate::emit::Values;

/// A call whose arguments are being gathered.
#[derive(Default)]
pub struct PendingCall {
    passing: SmallVec<[Passing; 4]>,
    values: Values,
    /// Where to copy to afterwards, and from.
    write_backs: Vec<(Place, Place)>,
}

impl PendingCall {
    /// Passes a place as it is, if it has an address or is nothing but resources.
    fn pass_in_place(&mut self, place: &Place) -> bool {
        let (passing, value) = match &place.kind {
            PlaceKind::Memory(memory) if !memory.storage.is_raw() => {
                (Passing::Reference(memory.storage), memory.address)
            }
            PlaceKind::Resources { resources, index, numbers: None } => {
                (Passing::Resources(resources.clone()), *index)
            }
            _ => return false,
        };
        self.passing.push(passing);
        self.values.push(value);
        true
    }
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        this: Option<ExprId>,
        arguments: &[ExprId],
        span: Span,
    ) -> Place {
        let function = &self.program.functions[id];
        if let Some(accessed) = self.accessed_by(function) {
            return self.call_accessor(function, accessed, this, arguments);
        }
        if function.body.is_none() && self.options.stage == Stage::Library && this.is_none() {
            self.ir.set_span(span);
            return self.call_import(id, arguments);
        }
        let mut call = PendingCall::default();
        if let Some(this) = this {
            let object = self.place(this);
            self.pass_this(&mut call, function, &object);
        }
        let outputs =
            function.parameters.iter().zip(arguments).filter(|(p, _)| p.direction != Direction::In);
        let referenced = outputs.map(|(_, &argument)| argument).chain(this);
        let referenced: SmallVec<[LocalId; 4]> =
            referenced.filter_map(|expr| self.root(expr)).collect();
        for (position, (parameter, &argument)) in
            function.parameters.iter().zip(arguments).enumerate()
        {
            let ty = self.program.locals[parameter.local].ty;
            if parameter.direction == Direction::In && !self.is_aggregate(ty) {
                call.passing.push(Passing::Value);
                call.values.push(self.value(argument));
                continue;
            }
            // A callee can reach a local of its caller's only through its parameters.
            let own_uses = usize::from(parameter.direction != Direction::In);
            let is_unaliased = self.root(argument).is_some_and(|root| {
                referenced.iter().filter(|&&other| other == root).count() == own_uses
                    && arguments[position + 1..].iter().all(|&later| self.is_plain(later, &mut 32))
            });
            let place = self.place(argument);
            self.pass(&mut call, parameter, &place, is_unaliased);
        }
        self.ir.set_span(span);
        self.finish_call(id, call)
    }

    pub(super) fn finish_call(&mut self, id: FunctionId, call: PendingCall) -> Place {
        let result = self.call_instance((id, call.passing), &call.values);
        for (target, temporary) in call.write_backs {
            let source = self.converted(temporary, target.ty);
            self.copy(&target, &source);
        }
        Place::value(self.program.functions[id].result, result)
    }

    fn pass_this(&mut self, call: &mut PendingCall, function: &Function, object: &Place) {
        let is_read_only = self.is_read_only(object);
        if !(function.writes_this && is_read_only) && call.pass_in_place(object) {
            return;
        }
        let temporary = self.copy_to_temporary(object);
        call.pass_in_place(&temporary);
        if function.writes_this && !is_read_only {
            call.write_backs.push((object.clone(), temporary));
        }
    }

    pub(super) fn pass(
        &mut self,
        call: &mut PendingCall,
        parameter: &Parameter,
        place: &Place,
        is_unaliased: bool,
    ) {
        let local = &self.program.locals[parameter.local];
        let is_input = parameter.direction == Direction::In;
        if is_input && !self.is_aggregate(local.ty) {
            call.passing.push(Passing::Value);
            call.values.push(self.load(place));
            return;
        }
        if let PlaceKind::MeshOutput(MeshOutput { slots, position: None }) = &place.kind {
            call.passing.push(Passing::MeshOutput(slots.clone()));
            return call.values.push(self.ir.nothing());
        }
        let storage = place.memory().map(|memory| memory.storage);
        let is_exclusive = is_unaliased && storage == Some(Storage::Private);
        // Copying a whole groupshared array would race with the threads that work on its elements.
        let is_shared_array =
            storage == Some(Storage::GroupShared) && self.longest_array(place.ty) > 0;
        // A function that is given a ray's payload may end the shader, and never copy it back.
        let is_record =
            matches!(storage, Some(Storage::Buffer(Buffer { access: BufferAccess::Record, .. })));
        let must_share = is_shared_array
            || parameter.annotations.modifiers.contains(Modifiers::GROUP_SHARED)
            || is_record && (is_unaliased || !is_input && self.is_aggregate(place.ty));
        let may_share = match is_input {
            true => {
                !local.is_reassigned
                    && (is_exclusive
                        || must_share
                        || self.is_worth_aliasing(place)
                        || is_table(place))
            }
            false => place.ty == local.ty && (is_exclusive && !place.is_precise || must_share),
        };
        if may_share && call.pass_in_place(place) {
            return;
        }
        let temporary = self.temporary("", local.ty);
        if parameter.direction != Direction::Out {
            let source = self.converted(place.clone(), local.ty);
            self.copy(&temporary, &source);
        } else {
            self.mark_unassigned(&temporary, parameter.local);
        }
        call.pass_in_place(&temporary);
        if !is_input {
            // A global resource may be lent, but it stays what it is.
            if !matches!(place.kind, PlaceKind::Resources { .. }) {
                call.write_backs.push((place.clone(), temporary));
            }
        }
    }

    fn is_read_only(&self, place: &Place) -> bool {
        match place.kind {
            PlaceKind::Value(_) | PlaceKind::Resources { .. } => true,
            PlaceKind::Memory(Memory { storage: Storage::Buffer(buffer), .. }) => {
                !buffer.is_writable
            }
            _ => is_table(place),
        }
    }

    /// The local variable that an expression is part of.
    fn root(&self, expr: ExprId) -> Option<LocalId> {
        match self.program.exprs[expr].kind {
            ExprKind::Local(local) => Some(local),
            ExprKind::Member(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle(base, _)
            | ExprKind::Convert(base) => self.root(base),
            _ => None,
        }
    }

    /// What a function returns, if all that it does is to name an aggregate. Engines reach their
    /// constant buffers through such functions, and a copy of the result can be 64 KiB.
    fn accessed_by(&self, function: &Function) -> Option<ExprId> {
        let [Stmt::Return(Some(accessed))] = function.body.as_deref()? else { return None };
        let is_plain = |p: &Parameter| {
            p.direction == Direction::In && !self.program.locals[p.local].is_reassigned
        };
        let is_access = matches!(
            self.program.exprs[*accessed].kind,
            ExprKind::Global(_)
                | ExprKind::Member(..)
                | ExprKind::Index(..)
                | ExprKind::Subscript { .. }
                | ExprKind::Contents(_)
        );
        let is_accessor = is_access && self.is_aggregate(function.result) && !function.writes_this;
        (is_accessor && function.parameters.iter().all(is_plain) && self.frame.accessor_depth < 8)
            .then_some(*accessed)
    }

    fn call_accessor(
        &mut self,
        function: &Function,
        accessed: ExprId,
        this: Option<ExprId>,
        arguments: &[ExprId],
    ) -> Place {
        let object = this.map(|this| self.place(this));
        let mut sources = Vec::new();
        for &argument in arguments {
            let source = self.place(argument);
            sources.push(self.snapshot(source));
        }
        for (parameter, source) in function.parameters.iter().zip(sources) {
            self.bind_unchanging(parameter.local, source);
        }
        let outer_this = std::mem::replace(&mut self.frame.this, object);
        self.frame.accessor_depth += 1;
        let place = self.place(accessed);
        self.frame.accessor_depth -= 1;
        self.frame.this = outer_this;
        self.snapshot(place)
    }

    /// A place with the same value that no later store can change.
    pub(super) fn snapshot(&mut self, place: Place) -> Place {
        if self.is_aggregate(place.ty) && (self.is_worth_aliasing(&place) || is_table(&place)) {
            return place;
        }
        Place::value(place.ty, self.load(&place))
    }
}

fn is_table(place: &Place) -> bool {
    place
        .memory()
        .is_some_and(|memory| memory.storage == Storage::Private && memory.address.is_read_only())
}
