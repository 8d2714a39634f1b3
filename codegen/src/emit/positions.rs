//! Ties instructions and values to the source.
//!
//! Without debug information, only what may be the subject of a later error has a position.

use std::cell::{Cell, RefCell};

use hlslc_frontend::Span;
use hlslc_frontend::options::DebugLevel;

use super::Emitter;
use crate::llvm::{Location, Metadata, Module, Note, Type, Value};
use crate::view::{ScopeId, SourceVariableId};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub span: Span,
    /// There is none without debug information, or outside the source's functions.
    pub scope: Option<ScopeId>,
}

pub(super) struct Positions {
    level: DebugLevel,
    /// A location's number is its position's index here. The first is no position.
    numbered: RefCell<Vec<Position>>,
    /// Of what is being lowered.
    current: Cell<Position>,
    llvm_scope: Metadata,
}

impl Positions {
    pub fn new(module: &Module, level: DebugLevel) -> Self {
        let numbered = vec![Position::default()].into();
        Self { level, numbered, current: Cell::default(), llvm_scope: module.debug_scope() }
    }
}

impl Emitter {
    pub fn debug_level(&self) -> DebugLevel {
        self.positions.level
    }

    pub fn position(&self) -> Position {
        self.positions.current.get()
    }

    pub fn set_position(&self, position: Position) {
        self.positions.current.set(position);
        if self.debug_level() >= DebugLevel::Lines {
            self.builder.set_location(self.location());
        }
    }

    pub fn span(&self) -> Span {
        self.position().span
    }

    pub fn set_span(&self, span: Span) {
        self.set_position(Position { span, ..self.position() });
    }

    /// Gives an instruction the current position, for errors that are found after optimisation.
    pub fn located(&self, value: Value) -> Value {
        if value.is_instruction() {
            value.set_location(self.location());
        }
        value
    }

    pub fn span_of(&self, instruction: Value) -> Span {
        self.numbered_position(instruction.location().map_or(0, Location::number)).span
    }

    fn location(&self) -> Location {
        self.module.location(self.position_number(), self.positions.llvm_scope)
    }

    pub(super) fn position_number(&self) -> u32 {
        let mut numbered = self.positions.numbered.borrow_mut();
        if numbered.last() != Some(&self.position()) {
            numbered.push(self.position());
        }
        numbered.len() as u32 - 1
    }

    pub fn numbered_position(&self, number: u32) -> Position {
        self.positions.numbered.borrow()[number as usize]
    }

    /// Notes that a variable of type `ty` has this value from here on, or lies at this address.
    pub fn describe(&self, variable: SourceVariableId, ty: Type, value: Value) {
        let (number, bits) = (variable.index() as u32, 8 * self.module.size_of(ty));
        let variable = self.module.debug_variable(number, bits, self.positions.llvm_scope);
        self.builder.note(Note::new(variable, self.location(), value, value.ty() != ty));
    }

    /// The notes that come just before an instruction.
    pub fn notes(&self, instruction: Value) -> Vec<Note> {
        if self.debug_level() == DebugLevel::Variables { instruction.notes() } else { Vec::new() }
    }

    /// The notes in a function that give a variable's address.
    pub fn address_notes(&self, function: Value) -> Vec<Note> {
        if self.debug_level() < DebugLevel::Variables {
            return Vec::new();
        }
        function.instructions().flat_map(Value::notes).filter(|note| note.is_address).collect()
    }
}
