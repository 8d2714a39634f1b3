//! Copies a function into the linked module, with its calls inlined, and with its handles,
//! operations and hints as they were before [`crate::finish`].

use hlslc_frontend::layout::ResourceId;

use super::library::Node;
use super::{Linker, Result, Symbol};
use crate::ir::{
    AddressSpace, Block, BlockId, Body, ConstantKind, DxOp, Hint, Instruction, InstructionId,
    Module, Opcode, Operands, Type, TypeId, Value,
};
use crate::linkage::unmangle;

const MAX_INSTRUCTIONS: usize = 1 << 22;

pub fn copy(linker: &mut Linker, root: Symbol) -> Result<Body> {
    let signature = linker.import_signature(root);
    let parameters: Vec<_> = linker.module.types[signature].parts().skip(1).collect();
    let arguments: Operands = (0..parameters.len() as u32).map(Value::Argument).collect();
    let mut body = Body { parameters, ..Body::default() };
    let block = body.blocks.push(Block::default());
    let mut copier = Copier { linker, body, block, allocations: Vec::new(), callers: Vec::new() };
    copier.function(root, &arguments, None)?;

    let Copier { mut body, allocations, .. } = copier;
    body.blocks[block].instructions.splice(..0, allocations);
    body.order = body.graph().order().iter().map(|&index| BlockId::new(index)).collect();
    Ok(body)
}

struct Copier<'a, 'libraries> {
    linker: &'a mut Linker<'libraries>,
    body: Body,
    block: BlockId,
    allocations: Vec<InstructionId>,
    callers: Vec<Symbol>,
}

/// One call of a function that is being copied.
struct Frame<'a> {
    library: usize,
    module: &'a Module,
    body: &'a Body,
    arguments: &'a [Value],
    /// What each instruction has become. Those that only lead up to a handle become nothing.
    values: Vec<Option<Value>>,
    /// The block that each one starts in.
    starts: Vec<BlockId>,
}

/// Where an inlined function goes when it returns, and where it leaves its result.
type Exit = (BlockId, Option<Value>);

impl<'libraries> Copier<'_, 'libraries> {
    fn append(&mut self, instruction: Instruction) -> Value {
        let is_allocation = instruction.opcode == Opcode::Alloca;
        let id = self.body.instructions.push(instruction);
        let block = &mut self.body.blocks[self.block].instructions;
        if is_allocation { &mut self.allocations } else { block }.push(id);
        Value::Instruction(id)
    }

    fn jump(&mut self, target: BlockId) -> Value {
        self.append(Instruction::new(Opcode::Branch, TypeId::VOID, &[Value::Block(target)]))
    }

    fn value(&mut self, frame: &Frame, value: Value) -> Result<Value> {
        let copy = match value {
            Value::Instruction(id) => frame.values[id.index()],
            Value::Argument(position) => frame.arguments.get(position as usize).copied(),
            Value::Block(id) => frame.starts.get(id.index()).copied().map(Value::Block),
            _ => Some(self.linker.import_constant(frame.library, value)),
        };
        copy.ok_or_else(|| self.linker.libraries[frame.library].unreadable())
    }

    fn values(&mut self, frame: &Frame, values: &[Value]) -> Result<Operands> {
        values.iter().map(|&value| self.value(frame, value)).collect()
    }

    fn function(&mut self, symbol: Symbol, arguments: &[Value], exit: Option<Exit>) -> Result<()> {
        let (libraries, library) = (self.linker.libraries, symbol.library);
        let name = unmangle(&symbol.function(libraries).name);
        if self.callers.contains(&symbol) {
            return Err(format!(
                "'{name}' calls itself through another library; HLSL has no recursion"
            ));
        } else if self.body.instructions.len() > MAX_INSTRUCTIONS {
            return Err(format!(
                "inlining '{name}' makes more than {MAX_INSTRUCTIONS} instructions"
            ));
        }
        let body = symbol.function(libraries).body.as_ref();
        let body = body.filter(|body| !body.order.is_empty());
        let body = body.ok_or_else(|| libraries[library].unreadable())?;
        let mut frame = Frame {
            library,
            module: &libraries[library].code,
            body,
            arguments,
            values: vec![None; body.instructions.len()],
            starts: body.order.iter().map(|_| self.body.blocks.push(Block::default())).collect(),
        };
        self.jump(frame.starts[0]);
        self.callers.push(symbol);
        let mut ends = Vec::new();
        for &block in &body.order {
            self.block = frame.starts[block.index()];
            for &id in &body.blocks[block].instructions {
                frame.values[id.index()] = self.instruction(&frame, id, exit)?;
            }
            self.body.blocks[self.block].hint = frame.hint(block);
            ends.push(Value::Block(self.block));
        }
        self.callers.pop();
        self.complete_phis(&frame, &ends)
    }

    fn complete_phis(&mut self, frame: &Frame, ends: &[Value]) -> Result<()> {
        for (id, phi) in frame.body.in_order().filter(|(_, it)| it.opcode == Opcode::Phi) {
            let Some(Value::Instruction(copy)) = frame.values[id.index()] else { continue };
            for pair in phi.operands.chunks_exact(2) {
                let Value::Block(from) = pair[1] else { continue };
                let pair = [self.value(frame, pair[0])?, ends[from.index()]];
                let operands = &mut self.body.instructions[copy].operands;
                if !operands.contains(&pair[1]) {
                    operands.extend(pair);
                }
            }
        }
        Ok(())
    }

    fn instruction(
        &mut self,
        frame: &Frame,
        id: InstructionId,
        exit: Option<Exit>,
    ) -> Result<Option<Value>> {
        let original = &frame.body.instructions[id];
        let (opcode, operands) = match (original.opcode, &original.operands[..]) {
            (Opcode::Load | Opcode::ElementPointer, &[address, ..])
                if self.resource_at(frame, address).is_some() =>
            {
                return Ok(None);
            }
            (Opcode::Phi, _) => (Opcode::Phi, &[][..]),
            (Opcode::Return, result) if let Some((target, place)) = exit => {
                if let Some((place, &result)) = place.zip(result.first()) {
                    let operands = [place, self.value(frame, result)?];
                    self.append(Instruction::new(Opcode::Store, TypeId::VOID, &operands));
                }
                return Ok(Some(self.jump(target)));
            }
            (Opcode::Call, &[Value::Function(function), ref arguments @ ..]) => match frame
                .operation(original)
            {
                None => {
                    let arguments = self.values(frame, arguments)?;
                    return self.call(Symbol { library: frame.library, function }, arguments);
                }
                Some((DxOp::CreateHandleFromHeap, _)) => return Ok(None),
                Some((DxOp::CreateHandleForLib | DxOp::AnnotateHandle, _)) => {
                    let handle = self.handle(frame, &arguments[1..]).map(Some);
                    return handle.ok_or_else(|| self.linker.libraries[frame.library].unreadable());
                }
                Some((op, overload)) => {
                    let overload = self.linker.import_type(frame.library, overload);
                    (Opcode::Dx { op, overload }, &arguments[1..])
                }
            },
            other => other,
        };
        let copy = Instruction {
            site: None,
            opcode,
            ty: self.linker.import_type(frame.library, original.ty),
            operands: self.values(frame, operands)?,
            precise: original.precise || frame.attachment(id, "dx.precise").is_some(),
            invariant: matches!(opcode, Opcode::Dx { op: DxOp::CBufferLoadLegacy, .. }),
        };
        Ok(Some(self.append(copy)))
    }

    fn call(&mut self, declared: Symbol, mut arguments: Operands) -> Result<Option<Value>> {
        let signature = self.linker.import_signature(declared);
        let result = self.linker.module.types[signature].parts().next().unwrap_or(TypeId::VOID);
        let Some(definition) = self.linker.resolve(declared)? else {
            arguments.insert(0, Value::Function(self.linker.import_declaration(declared)));
            return Ok(Some(self.append(Instruction::new(Opcode::Call, result, &arguments))));
        };
        let place = (result != TypeId::VOID).then(|| {
            let module = &mut self.linker.module;
            let pointer = module.types.pointer(result, AddressSpace::Private);
            let one = module.constants.scalar(TypeId::I32, 1);
            self.append(Instruction::new(Opcode::Alloca, pointer, &[one]))
        });
        let after = self.body.blocks.push(Block::default());
        self.function(definition, &arguments, Some((after, place)))?;
        self.block = after;
        Ok(place.map(|place| self.append(Instruction::new(Opcode::Load, result, &[place]))))
    }

    /// The resource that an address is in, and its index there.
    fn resource_at(&self, frame: &Frame, address: Value) -> Option<(ResourceId, Option<Value>)> {
        let path = match (frame.body.definition(address), frame.module.constants.get(address)) {
            (Some(computed), _) => &computed.operands[..],
            (_, Some(constant)) => constant.kind.operands(),
            _ => std::slice::from_ref(&address),
        };
        let &Value::Global(variable) = path.first()? else { return None };
        Some((*self.linker.resources[frame.library].get(&variable)?, path.get(2).copied()))
    }

    /// What a call that makes or annotates a handle stands for.
    fn handle(&mut self, frame: &Frame, arguments: &[Value]) -> Option<Value> {
        let source = frame.body.definition(*arguments.first()?)?;
        let constants = &frame.module.constants;
        let (resource, index, non_uniform) = match (frame.operation(source), &source.operands[..]) {
            (None, &[address]) => {
                let (resource, index) = self.resource_at(frame, address)?;
                let varies = matches!(address, Value::Instruction(id) if frame.attachment(id, "dx.nonuniform").is_some());
                (resource, index, varies)
            }
            (Some((DxOp::CreateHandleFromHeap, _)), &[_, _, index, _, varies]) => {
                let ConstantKind::Aggregate(words) = &constants.get(*arguments.get(1)?)?.kind
                else {
                    return None;
                };
                let word = |at: usize| Some(constants.bits(*words.get(at)?)? as u32);
                let resource = self.linker.declarations.heap_resource([word(0)?, word(1)?])?;
                (resource, Some(index), constants.bits(varies)? != 0)
            }
            _ => return self.value(frame, arguments[0]).ok(),
        };
        let operands = self.values(frame, index.as_slice()).ok()?;
        let ty = self.linker.module.types.handle();
        Some(self.append(Instruction::new(Opcode::Handle { resource, non_uniform }, ty, &operands)))
    }
}

impl Frame<'_> {
    fn attachment(&self, id: InstructionId, kind: &str) -> Option<Node<'_>> {
        let all = &self.body.attachments;
        let from_here = &all[all.partition_point(|&(owner, ..)| owner < id)..];
        let mut own = from_here.iter().take_while(|(owner, ..)| *owner == id);
        let &(.., node) = own.find(|(_, name, _)| *name == kind)?;
        Some(Node { module: self.module, field: Some(node) })
    }

    fn hint(&self, block: BlockId) -> Option<Hint> {
        let &last = self.body.blocks[block].instructions.last()?;
        match self.attachment(last, "dx.controlflow.hints") {
            Some(node) if node.at(2).number() == Some(1) => Some(Hint::Branch),
            Some(_) => Some(Hint::Flatten),
            None => self.attachment(last, "llvm.loop").map(|_| Hint::DontUnroll),
        }
    }

    /// The operation and overload of a `dx.op` call.
    fn operation(&self, call: &Instruction) -> Option<(DxOp, TypeId)> {
        let &[Value::Function(callee), number, ..] = &call.operands[..] else { return None };
        let (types, callee) = (&self.module.types, &self.module.functions[callee]);
        let class_and_overload = callee.name.strip_prefix("dx.op.")?;
        let op = DxOp::from_number(self.module.constants.bits(number)?)?;
        let Some((_, overload)) = class_and_overload.split_once('.') else {
            return Some((op, TypeId::VOID));
        };
        // An overload that is not a scalar is a record, which the operation takes or returns.
        let mentioned = types[types.inner(callee.pointer)].parts().map(|part| types.inner(part));
        let records = mentioned.filter(|&ty| matches!(types[ty], Type::Struct { .. }));
        let mut candidates = TypeId::SCALARS.into_iter().chain(records);
        Some((op, candidates.find(|&ty| types.overload_name(ty) == overload)?))
    }
}
