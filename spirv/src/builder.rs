//! The binary form of a module.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op, StorageClass, Word};

pub(crate) type Words = SmallVec<[Word; 8]>;

pub(crate) const DEBUG_SET: &str = "NonSemantic.Shader.DebugInfo.100";

/// The most that the length in an instruction's first word can say.
const MAX_INSTRUCTION_WORDS: usize = 0xffff;

pub(crate) fn concat(first: &[Word], rest: &[Word]) -> Words {
    let mut words = Words::from_slice(first);
    words.extend_from_slice(rest);
    words
}

/// A string as operands: UTF-8, ended and padded with zeros.
pub(crate) fn string(text: &str) -> Words {
    let (whole, rest) = text.as_bytes().as_chunks();
    let last = std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
    whole.iter().copied().chain([last]).map(Word::from_le_bytes).collect()
}

/// A run of instructions.
#[derive(Default)]
pub(crate) struct Section {
    pub words: Vec<Word>,
    pub overflowed: bool,
}

impl Section {
    pub fn push(&mut self, op: Op, operands: &[Word]) {
        self.push_parts(op, &[], operands);
    }

    pub fn push_parts(&mut self, op: Op, first: &[Word], rest: &[Word]) {
        let length = 1 + first.len() + rest.len();
        self.overflowed |= length > MAX_INSTRUCTION_WORDS;
        self.words.push((length as Word) << 16 | op as Word);
        self.words.extend_from_slice(first);
        self.words.extend_from_slice(rest);
    }

    pub fn instructions(&self) -> impl Iterator<Item = &[Word]> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || rest.split_off(..(rest.first()? >> 16).max(1) as usize))
    }

    pub fn append(&mut self, other: &Section) {
        self.words.extend_from_slice(&other.words);
        self.overflowed |= other.overflowed;
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    last_id: Word,
    pub capabilities: IndexSet<Capability, FxBuildHasher>,
    pub extensions: IndexSet<String, FxBuildHasher>,
    imports: IndexMap<String, Word, FxBuildHasher>,
    pub entry_points: Section,
    pub modes: Section,
    pub strings: Section,
    names: Section,
    pub decorations: Section,
    pub globals: Section,
    pub functions: Section,
    /// The next three hold only debug information.
    pub sources: Section,
    pub processes: Section,
    pub debug: Section,
    /// Types and constants by their opcode and operands, and arrays by their stride too.
    declared: FxHashMap<Words, Word>,
    flagged: FxHashSet<(Word, Decoration)>,
}

impl Builder {
    pub fn id(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    pub fn last_id(&self) -> Word {
        self.last_id
    }

    pub fn import(&mut self, set: &str) -> Word {
        self.imports.get(set).copied().unwrap_or_else(|| {
            let id = self.id();
            self.imports.insert(set.into(), id);
            id
        })
    }

    fn once(&mut self, key: Words, declare: impl FnOnce(&mut Self, Word)) -> Word {
        self.declared.get(&key).copied().unwrap_or_else(|| {
            let id = self.id();
            self.declared.insert(key, id);
            declare(self, id);
            id
        })
    }

    pub fn ty(&mut self, op: Op, operands: &[Word]) -> Word {
        let key = concat(&[op as Word], operands);
        self.once(key, |this, id| this.globals.push_parts(op, &[id], operands))
    }

    pub fn constant(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let key = concat(&[op as Word, ty], operands);
        self.once(key, |this, id| this.globals.push_parts(op, &[ty, id], operands))
    }

    pub fn uint(&mut self, value: u32) -> Word {
        let ty = self.ty(Op::TypeInt, &[32, 0]);
        self.constant(Op::Constant, ty, &[value])
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.ty(Op::TypePointer, &[class as Word, pointee])
    }

    /// Without a length, a run-time array.
    pub fn array(&mut self, element: Word, length: Option<u32>, stride: Option<u32>) -> Word {
        let op = if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        let length = length.map(|length| self.uint(length));
        let key = concat(&[op as Word, element, stride.unwrap_or(0)], length.as_slice());
        self.once(key, |this, id| {
            this.globals.push_parts(op, &[id, element], length.as_slice());
            if let Some(stride) = stride {
                this.decorate(id, Decoration::ArrayStride, &[stride]);
            }
        })
    }

    /// A new struct type, which can be decorated apart from others of the same members.
    pub fn structure(&mut self, name: &str, members: &[Word]) -> Word {
        let id = self.id();
        self.globals.push_parts(Op::TypeStruct, &[id], members);
        self.name(id, name);
        id
    }

    pub fn variable(
        &mut self,
        name: &str,
        class: StorageClass,
        ty: Word,
        value: Option<Word>,
    ) -> Word {
        let pointer = self.pointer(class, ty);
        let id = self.id();
        self.globals.push_parts(Op::Variable, &[pointer, id, class as Word], value.as_slice());
        self.name(id, name);
        id
    }

    pub fn name(&mut self, id: Word, name: &str) {
        if !name.is_empty() {
            self.names.push_parts(Op::Name, &[id], &string(name));
        }
    }

    pub fn name_member(&mut self, id: Word, member: Word, name: &str) {
        self.names.push_parts(Op::MemberName, &[id, member], &string(name));
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration, operands: &[Word]) {
        self.decorations.push_parts(Op::Decorate, &[id, decoration as Word], operands);
    }

    /// Applies a decoration without operands, unless the id has it.
    pub fn flag(&mut self, id: Word, decoration: Decoration) {
        if self.flagged.insert((id, decoration)) {
            self.decorate(id, decoration, &[]);
        }
    }

    pub fn decorate_member(&mut self, id: Word, member: Word, what: Decoration, operands: &[Word]) {
        self.decorations.push_parts(Op::MemberDecorate, &[id, member, what as Word], operands);
    }

    /// The module for SPIR-V 1.`minor`, unless an instruction is too long to encode.
    pub fn assemble(&self, minor: u8, keeps_debug: bool) -> Option<Vec<Word>> {
        let header =
            vec![spirv::MAGIC_NUMBER, 1 << 16 | Word::from(minor) << 8, 0, self.last_id + 1, 0];
        let mut module = Section { words: header, overflowed: false };
        for &capability in &self.capabilities {
            module.push(Op::Capability, &[capability as Word]);
        }
        for extension in &self.extensions {
            module.push(Op::Extension, &string(extension));
        }
        for (set, &id) in &self.imports {
            module.push_parts(Op::ExtInstImport, &[id], &string(set));
        }
        let addressing =
            match self.capabilities.contains(&Capability::PhysicalStorageBufferAddresses) {
                true => AddressingModel::PhysicalStorageBuffer64,
                false => AddressingModel::Logical,
            };
        let model = match self.capabilities.contains(&Capability::VulkanMemoryModel) {
            true => MemoryModel::Vulkan,
            false => MemoryModel::GLSL450,
        };
        module.push(Op::MemoryModel, &[addressing as Word, model as Word]);
        let none = Section::default();
        let [sources, processes, debug] = [&self.sources, &self.processes, &self.debug]
            .map(|section| if keeps_debug { section } else { &none });
        let Self { entry_points, modes, strings, names, decorations, globals, .. } = self;
        for section in
            [entry_points, modes, sources, strings, names, processes, decorations, globals, debug]
        {
            module.append(section);
        }
        if keeps_debug {
            module.append(&self.functions);
        } else {
            let set = self.imports.get(DEBUG_SET);
            let is_debug = |words: &[Word]| match Op::from_u32(words[0] & 0xffff) {
                Some(Op::ExtInst) => words.get(3) == set,
                op => op == Some(Op::Line),
            };
            module.words.extend(self.functions.instructions().filter(|it| !is_debug(it)).flatten());
        }
        (!module.overflowed).then_some(module.words)
    }
}
