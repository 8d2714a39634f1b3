//! Optimised LLVM IR to the [view](crate::view).

mod builder;
mod calls;
mod cleanup;
mod debug;
mod handles;
mod instructions;
mod lanes;
mod matrices;
mod payloads;
mod places;
mod simplify;

use std::rc::Rc;

use hlslc_frontend::layout::Layout;
use hlslc_frontend::program::Types;
use hlslc_frontend::{Arena, Diagnostics, Id, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blocks::Blocks;
use crate::emit::Emitter;
use crate::llvm::{self, Opcode, TypeKind};
use crate::lower::Lowered;
use crate::view::{
    Block, BlockId, Function, Kind, Module, Op, Operands, Role, Scalar, Subroutine, Terminator,
    Type, Value, Variable,
};
use crate::{Input, Target};
use builder::Builder;
use lanes::{Lane, Lanes};

pub fn import(
    ir: &Emitter,
    input: Input,
    lowered: &Lowered,
    target: &Target,
    layout: &Layout,
    diagnostics: &mut Diagnostics,
) -> Module {
    let mut variables = Variables::default();
    let mut debug = debug::Tables::default();
    let mut functions = Vec::new();
    let subroutines = lowered.subroutines.iter().map(|&function| (Role::default(), function));
    for (role, function) in lowered.wrappers.iter().copied().chain(subroutines) {
        let blocks = Blocks::of(function);
        if !blocks.graph.is_reducible() {
            diagnostics.error(
                Span::NONE,
                "internal compiler error: the optimiser made a loop with two entries",
            );
        }
        let mut importer = Importer {
            declared_at: input.program.functions[role.function(input.program)].span,
            ir,
            lowered,
            target,
            layout,
            diagnostics,
            types: &input.program.types,
            variables: &mut variables,
            debug: &mut debug,
            blocks: &blocks,
            out: Builder::new(&blocks.graph),
            values: FxHashMap::default(),
            non_uniform: handles::non_uniform_values(ir),
        };
        if target.loops_must_end {
            importer.report_endless_loops();
        }
        let mut function = importer.run(role, function);
        if input.options.has_payload_qualifiers() {
            payloads::remove_unseen_stores(
                &mut function,
                &lowered.records.list,
                input.program,
                layout,
            );
        }
        functions.push(function);
    }
    let (records, debug) = (lowered.records.list.clone(), debug.finish(&lowered.described));
    let imported = functions.split_off(lowered.wrappers.len());
    let subroutines =
        lowered.subroutines.iter().zip(imported).map(|(source, function)| Subroutine {
            name: source.name(),
            parameters: source.parameters().map(|parameter| view_type(parameter.ty())).collect(),
            result: view_type(source.result_type()),
            function,
        });
    let subroutines = subroutines.collect();
    let mut module = Module { variables: variables.list, records, functions, subroutines, debug };
    cleanup::clean_up(&mut module);
    module
}

#[derive(Default)]
struct Variables {
    list: Arena<Variable>,
    ids: FxHashMap<places::Leaf, Id<Variable>>,
}

/// What an LLVM value has become.
#[derive(Clone)]
enum Imported {
    /// An LLVM matrix or sparse result is one value if an operation gave it whole.
    Whole(Value),
    Parts(Rc<[Imported]>),
}

struct Importer<'a> {
    ir: &'a Emitter,
    lowered: &'a Lowered,
    target: &'a Target,
    layout: &'a Layout,
    diagnostics: &'a mut Diagnostics,
    types: &'a Types,
    variables: &'a mut Variables,
    debug: &'a mut debug::Tables,
    /// Of the function. It stands in for a position that the optimiser has lost.
    declared_at: Span,
    blocks: &'a Blocks,
    out: Builder<'a>,
    values: FxHashMap<llvm::Value, Imported>,
    /// What is computed from a `NonUniformResourceIndex`.
    non_uniform: FxHashSet<llvm::Value>,
}

impl Importer<'_> {
    fn run(mut self, role: Role, function: llvm::Value) -> Function {
        let blocks = self.blocks;
        let mut imported = Arena::default();
        for &node in blocks.graph.order() {
            let block = blocks.list[node];
            self.out.start_block(node);
            for (position, parameter) in (0..).zip(function.parameters()).filter(|_| node == 0) {
                let value = self.out.pure(Op::Parameter(position), view_type(parameter.ty()), &[]);
                self.values.insert(parameter, Imported::Whole(value));
            }
            let last = block.terminator();
            for instruction in block.instructions().filter(|&instruction| instruction != last) {
                self.describe_before(instruction);
                if let Some(result) = self.instruction(instruction) {
                    self.values.insert(instruction, result);
                }
            }
            self.describe_before(last);
            let (terminator, site) = (self.terminator(last), self.site_of(last));
            let loop_hint = blocks.loop_hint(self.ir, node).map(|(hint, _)| hint);
            imported.push(Block {
                instructions: self.out.finish_block(),
                terminator,
                loop_hint,
                site,
            });
        }
        for phi in blocks.graph.order().iter().flat_map(|&node| blocks.list[node].phis()) {
            self.complete_phi(phi);
        }
        self.describe_memory(function);
        Function { role, values: self.out.values, blocks: imported }
    }

    fn block_id(&self, block: llvm::Block) -> Option<BlockId> {
        self.blocks.graph.rank(self.blocks.nodes[&block]).map(Id::new)
    }

    fn complete_phi(&mut self, phi: llvm::Value) {
        let mut incoming: Vec<(BlockId, Value)> = Vec::new();
        for (from, value) in phi.incoming() {
            if let Some(from) =
                self.block_id(from).filter(|from| incoming.iter().all(|(seen, _)| seen != from))
            {
                incoming.push((from, self.value(value)));
            }
        }
        let phi = self.value(phi);
        self.out.values[phi].kind = Kind::Phi(incoming);
    }

    fn terminator(&mut self, branch: llvm::Value) -> Terminator {
        let targets: Vec<_> =
            branch.successors().filter_map(|target| self.block_id(target)).collect();
        let Some(condition) =
            branch.condition().filter(|_| targets.iter().any(|&target| target != targets[0]))
        else {
            return match targets.first() {
                Some(&target) => Terminator::Jump(target),
                None if branch.is(Opcode::LLVMRet) => {
                    if let Some(result) = branch.operands().next().map(|it| self.value(it)) {
                        self.out.push(
                            Kind::Op(Op::SetResult, [result].into_iter().collect()),
                            Type::Void,
                        );
                    }
                    Terminator::Return
                }
                None => Terminator::Unreachable,
            };
        };
        let hint = self.ir.branch_hint(branch);
        let condition =
            self.value(if condition.is_undefined() { condition.ty().zero() } else { condition });
        if branch.is(Opcode::LLVMSwitch) {
            let numbers = branch.cases().filter_map(|(number, _)| number.as_int());
            let cases = numbers.zip(targets[1..].iter().copied()).collect();
            return Terminator::Switch { selector: condition, cases, default: targets[0], hint };
        }
        match self.out.negated(condition) {
            Some(condition) => {
                Terminator::Branch { condition, then: targets[1], otherwise: targets[0], hint }
            }
            None => Terminator::Branch { condition, then: targets[0], otherwise: targets[1], hint },
        }
    }

    /// A scalar, a vector, or a matrix as one value.
    fn value(&mut self, value: llvm::Value) -> Value {
        match self.imported(value) {
            Imported::Whole(whole) => whole,
            Imported::Parts(_) => {
                let rows = self.rows(value);
                self.out.matrix(&rows)
            }
        }
    }

    /// As [`Importer::value`], but a constant keeps its undefined components, which are zeros
    /// otherwise. They say which parts of an output the source leaves unwritten.
    fn partial_value(&mut self, value: llvm::Value) -> Value {
        let parts = if value.is_constant() && value.ty().is_vector() {
            self.ir.parts(value)
        } else {
            Default::default()
        };
        if !parts.iter().any(|part| part.is_undefined()) {
            return self.value(value);
        }
        let lane = |part: &llvm::Value| part.as_bits().map_or(Lane::Undefined, Lane::Constant);
        self.out.compose(view_type(value.ty()).scalar(), &parts.iter().map(lane).collect::<Lanes>())
    }

    fn rows(&mut self, matrix: llvm::Value) -> Operands {
        let imported = self.imported(matrix);
        let row = |index| match self.part(&imported, index) {
            Imported::Whole(row) => row,
            Imported::Parts(_) => unreachable!("a matrix's row is a vector"),
        };
        (0..matrix.ty().len()).map(row).collect()
    }

    fn imported(&mut self, value: llvm::Value) -> Imported {
        if let Some(known) = self.values.get(&value) {
            return known.clone();
        }
        let ty = value.ty();
        let constant = if ty.is_aggregate() {
            let part = |index| {
                self.imported(value.constant_part(index).unwrap_or(ty.part(index).undefined()))
            };
            Imported::Parts((0..ty.len()).map(part).collect())
        } else if value.is_undefined() || !value.is_constant() || ty.scalar().is_none() {
            // A resource's name is not a value here: `handles` has resolved it.
            Imported::Whole(self.out.undefined(view_type(ty)))
        } else {
            Imported::Whole(self.constant(value))
        };
        self.values.insert(value, constant.clone());
        constant
    }

    fn constant(&mut self, constant: llvm::Value) -> Value {
        let bits = self.ir.parts(constant).into_iter().map(constant_bits).collect();
        self.out.constant(view_type(constant.ty()), bits)
    }

    fn part(&mut self, whole: &Imported, index: u32) -> Imported {
        match whole {
            Imported::Parts(parts) => parts[index as usize].clone(),
            &Imported::Whole(whole) => Imported::Whole(match self.out.ty(whole) {
                Type::Matrix(..) => self.out.row(whole, index as u16),
                Type::Sparse(scalar, count) => {
                    let ty = if index == 0 { Type::of(scalar, count.into()) } else { Type::I32 };
                    self.out.pure(Op::Extract(index as u16), ty, &[whole])
                }
                _ => whole,
            }),
        }
    }

    fn error(&mut self, at: llvm::Value, message: impl Into<String>) {
        self.diagnostics.error(self.span_of(at), message);
    }

    fn span_of(&self, instruction: llvm::Value) -> Span {
        Some(self.ir.span_of(instruction))
            .filter(|&span| span != Span::NONE)
            .unwrap_or(self.declared_at)
    }

    fn report_endless_loops(&mut self) {
        let blocks = self.blocks;
        for found in blocks.graph.loops() {
            if blocks.graph.exits(&found).is_empty() {
                let latch = blocks.latches(found.header).next().expect("a loop has a latch");
                self.error(latch, "this loop has no way to end");
            }
        }
    }
}

/// The type of anything but a struct or an array, which have none.
fn view_type(ty: llvm::Type) -> Type {
    let scalar = |ty: llvm::Type| ty.scalar().unwrap_or(Scalar::I32);
    match ty.kind() {
        TypeKind::Void => Type::Void,
        TypeKind::Vector(_, count) => Type::Vector(scalar(ty), count as u16),
        TypeKind::Array(row, rows) => Type::Matrix(scalar(ty), rows as u8, row.len() as u8),
        TypeKind::Struct(_) => Type::Sparse(scalar(ty.part(0)), ty.part(0).len() as u8),
        _ => Type::Scalar(scalar(ty)),
    }
}

/// The bits of a scalar constant. What is undefined may be anything, and is zero.
fn constant_bits(constant: llvm::Value) -> u64 {
    constant.as_bits().unwrap_or(0)
}
