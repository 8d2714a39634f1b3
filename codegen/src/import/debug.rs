//! LLVM's locations and debug records to the view's sites and descriptions.

use hlslc_frontend::program::{self, TypeId, Types};
use hlslc_frontend::{Arena, Span};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Imported, Importer};
use crate::emit::Position;
use crate::llvm::{self, Location, Note, TypeKind};
use crate::lower::Described;
use crate::view::{
    DebugInfo, Function, Instruction, Kind, Op, Piece, PieceId, Site, SiteId, SourceVariableId,
    Type, Value,
};

type Path = SmallVec<[u32; 4]>;

#[derive(Default)]
pub struct Tables {
    sites: Arena<Site>,
    site_ids: FxHashMap<(Position, Option<Location>), Option<SiteId>>,
    pieces: IndexSet<Piece, FxBuildHasher>,
}

impl Tables {
    pub fn finish(self, described: &Described) -> DebugInfo {
        DebugInfo {
            scopes: described.scopes.clone(),
            sites: self.sites,
            variables: described.variables.clone(),
            pieces: self.pieces.into_iter().collect(),
            globals: described.globals.clone(),
        }
    }
}

impl Importer<'_> {
    pub(super) fn site_of(&mut self, instruction: llvm::Value) -> Option<SiteId> {
        if self.lowered.described.scopes.is_empty() {
            return None;
        }
        self.site(instruction.location()?)
    }

    fn site(&mut self, location: Location) -> Option<SiteId> {
        self.inlined_site(self.ir.numbered_position(location.number()), location.caller())
    }

    /// Where a note's variable is declared. LLVM drops the note's own line when it promotes one.
    fn declaration(&mut self, note: Note) -> Option<SiteId> {
        let variable = self.lowered.described.variables[variable_of(note)];
        let position = Position { span: variable.span, scope: Some(variable.scope) };
        self.inlined_site(position, note.location.caller())
    }

    fn inlined_site(&mut self, position: Position, call: Option<Location>) -> Option<SiteId> {
        if let Some(&known) = self.debug.site_ids.get(&(position, call)) {
            return known;
        }
        let caller = call.and_then(|call| self.site(call));
        let (sites, scopes) = (&mut self.debug.sites, &self.lowered.described.scopes);
        let span = position.span;
        let site = match (position.scope, caller.map(|id| sites[id])) {
            _ if span == Span::NONE => None,
            // The initialisers of globals count as part of the function that runs them.
            (None, call) => call.map(|call| Site { span, ..call }),
            // Nothing is recursive, so this is a wrapper's call, which the source does not show.
            (Some(scope), Some(call)) if scopes[call.scope].function == scopes[scope].function => {
                Some(Site { span, scope, caller: call.caller })
            }
            (Some(scope), _) => Some(Site { span, scope, caller }),
        };
        *self.debug.site_ids.entry((position, call)).or_insert(site.map(|site| sites.push(site)))
    }

    /// Imports the notes of values that come just before an instruction.
    pub(super) fn describe_before(&mut self, instruction: llvm::Value) {
        for note in self.ir.notes(instruction).into_iter().filter(|note| !note.is_address) {
            let Some((variable, mut path, ty)) = self.subject(note) else { continue };
            self.out.site = self.declaration(note);
            let value = note.value().filter(|&value| self.is_available(value, instruction));
            match value.filter(|value| value.ty() == ty) {
                _ if self.out.site.is_none() => {}
                Some(value) => {
                    let imported = self.imported(value);
                    self.describe(variable, &mut path, &imported);
                }
                None => self.push_description(variable, &path, None),
            }
        }
    }

    /// Says which of the source's variables each of a function's arrays holds.
    pub(super) fn describe_memory(&mut self, function: llvm::Value) {
        for note in self.ir.address_notes(function) {
            let Some(root) = note.value().filter(|root| root.is(llvm::Opcode::LLVMAlloca)) else {
                continue;
            };
            let Some((site, (variable, path, ty))) = self.declaration(note).zip(self.subject(note))
            else {
                continue;
            };
            let leaves = self.variables.ids.iter().filter(|(leaf, _)| leaf.root == root);
            let mut leaves: Vec<_> = leaves.map(|(leaf, &id)| (id, leaf.fields.clone())).collect();
            leaves.sort_unstable();
            for (id, fields) in leaves.into_iter().filter(|_| ty == root.stored_type()) {
                let path = [&path[..], &first_element(ty, &fields)].concat();
                if let Some(piece) = self.piece(variable, &path) {
                    self.variables.list[id].holds.push((piece, site));
                }
            }
        }
    }

    /// The variable that a note is about, the way to the part that it means, and that part's type.
    fn subject(&self, note: Note) -> Option<(SourceVariableId, Path, llvm::Type)> {
        let module = &self.ir.module;
        let variable = variable_of(note);
        let (mut path, mut ty) = (Path::new(), self.lowered.described.types[variable.index()]);
        let mut offset = note.offset / 8;
        let size = if note.size == 0 { module.size_of(ty) } else { note.size.div_ceil(8) };
        let held = note.value().map(|it| if note.is_address { held_at(it) } else { it.ty() });
        loop {
            // A struct with one field is as large as that field.
            let is_wrapper = ty.is_aggregate() && held.is_some_and(|held| held != ty);
            if offset == 0 && module.size_of(ty) <= size && !is_wrapper {
                return Some((variable, path, ty));
            }
            let (index, start) = match ty.kind() {
                TypeKind::Struct(count) => (0..count)
                    .map(|field| (field, module.offset_of(ty, field)))
                    .rfind(|&(field, at)| at <= offset && module.size_of(ty.part(field)) > 0)?,
                TypeKind::Array(element, count) | TypeKind::Vector(element, count) => {
                    let stride = module.size_of(element);
                    let index = offset.checked_div(stride).filter(|&at| at < count.into())?;
                    (index as u32, index * stride)
                }
                _ => return None,
            };
            path.push(index);
            (ty, offset) = (ty.part(index), offset - start);
        }
    }

    /// LLVM lets a note name a value that does not dominate it.
    fn is_available(&self, value: llvm::Value, at: llvm::Value) -> bool {
        let node = |instruction: llvm::Value| self.blocks.nodes[&instruction.block()];
        value.is_constant()
            || value.is_instruction()
                && self.values.contains_key(&value)
                && self.blocks.graph.dominates(node(value), node(at))
    }

    fn describe(&mut self, variable: SourceVariableId, path: &mut Path, value: &Imported) {
        match value {
            &Imported::Whole(whole) => self.push_description(variable, path, Some(whole)),
            Imported::Parts(parts) => {
                for (index, part) in (0..).zip(parts.iter()) {
                    path.push(index);
                    self.describe(variable, path, part);
                    path.pop();
                }
            }
        }
    }

    fn push_description(&mut self, variable: SourceVariableId, path: &[u32], value: Option<Value>) {
        if let Some(piece) = self.piece(variable, path) {
            self.out.push(Kind::Describe(piece, value), Type::Void);
        }
    }

    fn piece(&mut self, variable: SourceVariableId, path: &[u32]) -> Option<PieceId> {
        let ty = self.lowered.described.variables[variable].ty;
        let piece =
            avoids_objects(self.types, ty, path).then(|| Piece { variable, path: path.into() });
        piece.map(|piece| PieceId::new(self.debug.pieces.insert_full(piece).0))
    }
}

fn variable_of(note: Note) -> SourceVariableId {
    SourceVariableId::new(note.variable_number() as usize)
}

fn held_at(address: llvm::Value) -> llvm::Type {
    if address.is(llvm::Opcode::LLVMAlloca) { address.stored_type() } else { address.ty() }
}

/// The way through some fields, and the first element of each array, to a scalar or vector.
fn first_element(mut ty: llvm::Type, fields: &[u32]) -> Path {
    let (mut path, mut fields) = (Path::new(), fields.iter().copied());
    while ty.is_aggregate() {
        let field = matches!(ty.kind(), TypeKind::Struct(_)).then(|| fields.next()).flatten();
        path.push(field.unwrap_or(0));
        ty = ty.part(field.unwrap_or(0));
    }
    path
}

fn avoids_objects(types: &Types, ty: TypeId, path: &[u32]) -> bool {
    match (types[ty], path) {
        (program::Type::Object(_) | program::Type::String, _) => false,
        (program::Type::Array(element, _), [_, rest @ ..]) => avoids_objects(types, element, rest),
        (program::Type::Struct(id), [field, rest @ ..]) => {
            avoids_objects(types, types.structs[id].fields[*field as usize].ty, rest)
        }
        _ => true,
    }
}

/// Marks as live the descriptions that say something new, once the live code is known.
pub fn keep_descriptions(function: &mut Function, debug: &DebugInfo, is_live: &mut Vec<bool>) {
    let Function { values, blocks, .. } = function;
    let mut shown = FxHashSet::default();
    for block in blocks.values() {
        // The structuriser copies a block that only returns, and must find it as it would be.
        let is_idle = block.instructions.iter().all(|value| !is_live[value.index()]);
        if is_idle && blocks.len() > 1 && block.terminator.successors().is_empty() {
            continue;
        }
        let mut latest = FxHashMap::default();
        for &id in &block.instructions {
            let (&Kind::Describe(piece, value), Some(site)) = (&values[id].kind, values[id].site)
            else {
                continue;
            };
            let value = value.filter(|&value| revive(values, value, is_live));
            values[id].kind = Kind::Describe(piece, value);
            let instance = (debug.pieces[piece].variable, debug.sites[site].caller);
            shown.extend(value.map(|_| instance));
            is_live[id.index()] = shown.contains(&instance)
                && latest.insert(instance, (piece, value)) != Some((piece, value));
        }
    }
}

/// Whether a value can be had for no computation: it is live, or only rearranges values that are.
fn revive(values: &mut Arena<Instruction>, value: Value, is_live: &mut Vec<bool>) -> bool {
    let (op, mut operands) = match &values[value].kind {
        Kind::Undefined => return false,
        Kind::Constant(_) => return true,
        Kind::Op(
            op @ (Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_)),
            operands,
        ) if !is_live[value.index()] => (*op, operands.clone()),
        _ => return is_live[value.index()],
    };
    let present: SmallVec<[bool; 4]> =
        operands.iter().map(|&it| revive(values, it, is_live)).collect();
    if !present.contains(&true) {
        return false;
    }
    for (operand, _) in operands.iter_mut().zip(present).filter(|&(_, is_present)| !is_present) {
        *operand = values.push(Instruction::new(Kind::Undefined, values[*operand].ty));
        is_live.push(false);
    }
    values[value].kind = Kind::Op(op, operands);
    is_live[value.index()] = true;
    true
}
