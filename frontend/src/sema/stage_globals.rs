//! Globals that are `in` or `out`: inputs and outputs of the entry points that reach them.

use super::ast::Modifier;
use super::walk::Event;
use super::*;

/// Which way a global goes, if it says.
pub(super) fn direction(specifiers: &ast::Specifiers) -> Option<Direction> {
    match (specifiers.has(Modifier::In), specifiers.has(Modifier::Out)) {
        (true, true) => Some(Direction::InOut),
        (true, false) => Some(Direction::In),
        (false, true) => Some(Direction::Out),
        (false, false) => specifiers.has(Modifier::InOut).then_some(Direction::InOut),
    }
}

impl Sema<'_> {
    pub(super) fn add_stage_global(
        &mut self,
        id: GlobalId,
        direction: Direction,
        specifiers: &ast::Specifiers,
        declarator: &ast::Declarator,
    ) -> Checked<()> {
        use Modifier::{Extern, GroupShared, Shared, Static, Uniform};
        let Global { ty, span, ref annotations, .. } = self.program.globals[id];
        let is_struct = self.as_struct(self.program.types.innermost(ty)).is_some();
        let mut storages = [Static, Uniform, Extern, Shared, GroupShared].into_iter();
        let problem = if direction == Direction::InOut {
            "can be 'in' or 'out', but not both".into()
        } else if let Some(storage) = storages.find(|&it| specifiers.has(it)) {
            format!("that is 'in' or 'out' cannot be '{}'", storage.spelling())
        } else if self.cx.buffer.is_some() {
            "in a constant buffer cannot be 'in' or 'out'".into()
        } else if self.contains_object(ty) {
            "that is 'in' or 'out' cannot hold a resource".into()
        } else if annotations.semantic.is_none() && !is_struct {
            "that is 'in' or 'out' needs a semantic".into()
        } else if direction == Direction::In && declarator.initializer.is_some() {
            "that is 'in' cannot have an initializer".into()
        } else {
            self.program.globals[id].is_const |= direction == Direction::In;
            self.stage_globals.push((id, direction));
            return Ok(());
        };
        self.fail(span, format!("a global variable {problem}"))
    }

    /// Gives a function that the pipeline or another library calls those that it reaches.
    pub(super) fn connect_stage_globals(&mut self, root: FunctionId, stage: Option<Stage>) {
        use Stage::*;
        if self.stage_globals.is_empty() {
            return;
        }
        let uses = self.global_uses(root);
        let mut reached = self.stage_globals.clone();
        reached.retain(|(id, _)| uses.contains_key(id));
        let user = match stage {
            None => "an exported function".into(),
            Some(
                stage @ (RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable),
            ) => {
                format!("a {} shader", stage.name())
            }
            Some(_) => {
                self.program.stage_globals.insert(root, reached);
                return;
            }
        };
        for (id, _) in reached {
            let name = self.text(self.program.globals[id].name);
            let message = format!("'{name}' is 'in' or 'out', so {user} cannot use it");
            self.error(uses[&id], message);
        }
    }

    /// One use of each global that `root` reaches, through calls and other globals' initialisers.
    fn global_uses(&self, root: FunctionId) -> FxHashMap<GlobalId, Span> {
        let functions = &self.program.functions;
        let runs_always = |&id: &FunctionId| {
            id == root || functions[id].constructor.or(functions[id].destructor).is_some()
        };
        let mut called: FxHashSet<_> = functions.ids().filter(runs_always).collect();
        let mut pending: Vec<_> = called.iter().copied().map(Event::Call).collect();
        let mut uses = FxHashMap::default();
        while let Some(next) = pending.pop() {
            let mut visit = |event, span| match event {
                Event::Call(id) if called.insert(id) => pending.push(event),
                Event::Global(id) if !uses.contains_key(&id) => {
                    uses.insert(id, span);
                    pending.push(event);
                }
                _ => {}
            };
            match next {
                Event::Call(id) if let Some(body) = &functions[id].body => {
                    self.walk_block(body, &mut visit)
                }
                Event::Global(id) if let Some(value) = self.program.globals[id].initializer => {
                    self.walk(value, &mut visit)
                }
                _ => {}
            }
        }
        uses
    }
}
