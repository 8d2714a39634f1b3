//! The little that the classifier knows about names: which are types and which are templates.

use super::terminal::{Word, word};
use crate::options::LanguageVersion;
use crate::{Interner, Symbol, builtins};

bitflags::bitflags! {
    /// What a name denotes. A class template is both a type and a template.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Meaning: u8 {
        const VALUE = 1;
        const TYPE = 2;
        const TEMPLATE = 4;
        /// A template's type parameter.
        const PARAMETER = 8;
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub word: Word,
    /// The meaning of the unqualified name here.
    pub visible: Meaning,
    /// Every meaning that it has had, one of which a qualified use of it has.
    pub ever: Meaning,
}

/// Declarations to forget when their scope ends, each with the meaning that it hid.
pub type UndoLog = Vec<(Symbol, Meaning)>;

pub struct Names {
    language: LanguageVersion,
    entries: Vec<Option<Entry>>,
}

impl Names {
    pub fn new(language: LanguageVersion) -> Self {
        Self { language, entries: Vec::new() }
    }

    pub fn entry(&mut self, symbol: Symbol, texts: &Interner) -> &mut Entry {
        if symbol.index() >= self.entries.len() {
            self.entries.resize((symbol.index() + 1).next_power_of_two(), None);
        }
        self.entries[symbol.index()].get_or_insert_with(|| {
            let text = &texts[symbol];
            let mut meaning = Meaning::empty();
            let (is_type, is_template) = builtins::classify(text);
            meaning.set(Meaning::TYPE, is_type);
            meaning.set(Meaning::TEMPLATE, is_template);
            Entry { word: word(text, self.language), visible: meaning, ever: meaning }
        })
    }

    /// Forgets the declarations that `log` has gained since it was `length` long. A type or template
    /// that hid nothing stays visible, since inheritance or `using` may bring it back unseen.
    pub fn undo(&mut self, log: &mut UndoLog, length: usize) {
        for (symbol, hidden) in log.drain(length.min(log.len())..).rev() {
            if let Some(entry) = &mut self.entries[symbol.index()]
                && (entry.visible == Meaning::VALUE
                    || entry.visible.contains(Meaning::PARAMETER)
                    || !hidden.is_empty())
            {
                entry.visible = hidden;
            }
        }
    }
}
