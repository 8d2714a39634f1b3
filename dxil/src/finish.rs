//! Rewrites what only this crate understands as plain LLVM: handles, `dx.op` calls and hints.

use hlslc_frontend::layout::ResourceId;
use hlslc_frontend::program::RegisterClass;
use rustc_hash::FxHashMap;

use crate::ir::{
    BinaryOp, Body, DxOp, FunctionId, Hint, Instruction, InstructionId, Module, Opcode, Operands,
    TypeId, Value,
};
use crate::shader::{Resource, Shader};

pub fn finish(module: &mut Module, body: &mut Body, shader: &Shader) {
    create_handles(module, body, shader);
    narrow_raw_loads(module, body);
    repeat_phi_edges(body);
    attach_hints(module, body);
    declare_operations(module, body);
}

fn dx_call(op: DxOp, ty: TypeId, arguments: &[Value]) -> Instruction {
    Instruction::new(Opcode::Dx { op, overload: TypeId::VOID }, ty, arguments)
}

fn create_handles(module: &mut Module, body: &mut Body, shader: &Shader) {
    let resources: FxHashMap<ResourceId, &Resource> =
        shader.resources.iter().map(|resource| (resource.id, resource)).collect();
    let mut handles = Handles { module, shader, made: Vec::new() };
    // A handle with a constant index is made once, at the start, as drivers expect.
    let mut hoisted: FxHashMap<Instruction, InstructionId> = FxHashMap::default();
    let mut preamble = Vec::new();
    let mut replacements = FxHashMap::default();
    for &block in &body.order {
        let mut instructions = Vec::with_capacity(body.blocks[block].instructions.len());
        for id in std::mem::take(&mut body.blocks[block].instructions) {
            let instruction = &mut body.instructions[id];
            let Opcode::Handle { resource, non_uniform } = instruction.opcode else {
                for operand in instruction.operands.iter_mut().take(3) {
                    *operand = *replacements.get(operand).unwrap_or(operand);
                }
                instructions.push(id);
                continue;
            };
            let index = instruction.operands.first().copied();
            let is_constant = !matches!(index, Some(Value::Instruction(_)));
            let first =
                if is_constant { *hoisted.entry(instruction.clone()).or_insert(id) } else { id };
            if first != id {
                replacements.insert(Value::Instruction(id), Value::Instruction(first));
                continue;
            }
            body.instructions[id] =
                handles.create(&mut body.instructions, resources[&resource], index, non_uniform);
            let home = if is_constant { &mut preamble } else { &mut instructions };
            home.extend(handles.made.drain(..).chain([id]));
        }
        body.blocks[block].instructions = instructions;
    }
    body.blocks[body.order[0]].instructions.splice(..0, preamble);
}

struct Handles<'a> {
    module: &'a mut Module,
    shader: &'a Shader<'a>,
    /// The instructions that must precede the last handle created.
    made: Vec<InstructionId>,
}

impl Handles<'_> {
    fn create(
        &mut self,
        arena: &mut hlslc_frontend::Arena<Instruction>,
        resource: &Resource,
        index: Option<Value>,
        non_uniform: bool,
    ) -> Instruction {
        let handle = self.module.types.handle();
        let (types, constants) = (&mut self.module.types, &mut self.module.constants);
        let mut make = |instruction| {
            self.made.push(arena.push(instruction));
            Value::Instruction(self.made[self.made.len() - 1])
        };
        let [space, first, last] =
            resource.range().map(|n| constants.scalar(TypeId::I32, n.into()));
        let first_slot = u64::from(resource.range()[1]);
        let slot = match index.map(|index| (index, constants.bits(index))) {
            None => first,
            Some((_, Some(known))) => constants.scalar(TypeId::I32, first_slot + known),
            Some((index, None)) if first_slot == 0 => index,
            Some((index, None)) => {
                make(Instruction::new(Opcode::Binary(BinaryOp::Add), TypeId::I32, &[index, first]))
            }
        };
        let class = constants.scalar(TypeId::I8, resource.ty.class() as u64);
        let non_uniform = constants.scalar(TypeId::I1, non_uniform.into());
        if self.shader.options.shader_model.0 < 6 {
            let range = constants.scalar(TypeId::I32, resource.range_id.into());
            return dx_call(DxOp::CreateHandle, handle, &[class, range, slot, non_uniform]);
        }
        let bare = make(if resource.binding.is_some() {
            let fields = [TypeId::I32, TypeId::I32, TypeId::I32, TypeId::I8];
            let ty = types.named_struct("dx.types.ResBind", &fields);
            let binding = constants.aggregate(ty, &[first, last, space, class]);
            dx_call(DxOp::CreateHandleFromBinding, handle, &[binding, slot, non_uniform])
        } else {
            let is_sampler = resource.ty.class() == RegisterClass::Sampler;
            let is_sampler = constants.scalar(TypeId::I1, is_sampler.into());
            dx_call(DxOp::CreateHandleFromHeap, handle, &[slot, is_sampler, non_uniform])
        });
        let ty = types.named_struct("dx.types.ResourceProperties", &[TypeId::I32; 2]);
        let words = resource.properties(self.shader.layout);
        let words = words.map(|word| constants.scalar(TypeId::I32, word.into()));
        dx_call(DxOp::AnnotateHandle, handle, &[bare, constants.aggregate(ty, &words)])
    }
}

/// Asks each raw load for no more components than are used.
fn narrow_raw_loads(module: &mut Module, body: &mut Body) {
    const MASK: usize = 3;
    let mut last_used: FxHashMap<InstructionId, u32> = FxHashMap::default();
    for (_, instruction) in body.in_order() {
        if let Opcode::ExtractValue(component @ ..4) = instruction.opcode
            && let Value::Instruction(load) = instruction.operands[0]
            && body.instructions[load].dx_op() == Some(DxOp::RawBufferLoad)
        {
            let last = last_used.entry(load).or_default();
            *last = component.max(*last);
        }
    }
    for (load, last) in last_used {
        body.instructions[load].operands[MASK] =
            module.constants.scalar(TypeId::I8, (2 << last) - 1);
    }
}

/// LLVM wants a phi to list a `switch` once for each case that leads to it.
fn repeat_phi_edges(body: &mut Body) {
    for &block in &body.order {
        for &id in &body.blocks[block].instructions {
            if body.instructions[id].opcode != Opcode::Phi {
                break;
            }
            let repeated = body.instructions[id].operands.chunks_exact(2).flat_map(|pair| {
                let Value::Block(from) = pair[1] else {
                    unreachable!("a phi's operands are pairs")
                };
                pair.repeat(body.successors(from).filter(|&target| target == block).count())
            });
            body.instructions[id].operands = repeated.collect::<Operands>();
        }
    }
}

fn attach_hints(module: &mut Module, body: &mut Body) {
    for &block in &body.order {
        let instructions = &body.blocks[block].instructions;
        for &id in instructions {
            let instruction = &body.instructions[id];
            if instruction.precise && instruction.dx_op().is_some() {
                body.attachments.extend(module.u32_node(&[1]).map(|node| (id, "dx.precise", node)));
            }
        }
        let Some((hint, &last)) = body.blocks[block].hint.zip(instructions.last()) else {
            continue;
        };
        let (kind, fields) = if hint == Hint::DontUnroll {
            let name = module.string_field("llvm.loop.unroll.disable");
            ("llvm.loop", vec![module.node(&[name])])
        } else if body.instructions[last].operands.len() > 1 {
            let kind = "dx.controlflow.hints";
            let number = if hint == Hint::Branch { 1 } else { 2 };
            (kind, vec![module.string_field(kind), module.u32_field(number)])
        } else {
            continue;
        };
        body.attachments.push((last, kind, module.metadata.distinct(&fields)));
    }
}

/// Declares one function for each class and overload in use, and calls those.
fn declare_operations(module: &mut Module, body: &mut Body) {
    let mut declared: FxHashMap<(&str, TypeId), FunctionId> = FxHashMap::default();
    for &id in body.order.iter().flat_map(|&block| &body.blocks[block].instructions) {
        let instruction = &body.instructions[id];
        let Opcode::Dx { op, overload } = instruction.opcode else { continue };
        let callee = *declared.entry((op.class(), overload)).or_insert_with(|| {
            let arguments = instruction.operands.iter().map(|&value| module.type_of(body, value));
            let parameters = std::iter::once(TypeId::I32).chain(arguments).collect();
            let ty = module.types.function(instruction.ty, parameters);
            let name = format!("dx.op.{}.{}", op.class(), overload.suffix());
            let attributes = op.effect().attributes().into();
            module.add_function(name.trim_end_matches('.').into(), ty, attributes)
        });
        let number = module.constants.scalar(TypeId::I32, op as u64);
        let instruction = &mut body.instructions[id];
        instruction.opcode = Opcode::Call;
        instruction.operands.insert_from_slice(0, &[Value::Function(callee), number]);
    }
}
