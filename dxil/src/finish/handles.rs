//! Makes handles in the way that the profile wants, now that resources have registers.

use hlslc_codegen::view::SiteId;
use hlslc_frontend::Arena;
use hlslc_frontend::program::RegisterClass;
use rustc_hash::FxHashMap;

use crate::ir::{
    AddressSpace, BinaryOp, Body, ConstantKind, DxOp, Instruction, InstructionId, Module, Opcode,
    TypeId, Value,
};
use crate::metadata::HostTypes;
use crate::shader::{Resource, Shader};

/// Returns the instructions that index a library's resource array non-uniformly.
pub fn create(
    module: &mut Module,
    body: &mut Body,
    shader: &Shader,
    host_types: &HostTypes,
) -> Vec<InstructionId> {
    let resources: FxHashMap<_, _> = shader.resources.iter().map(|r| (r.id, r)).collect();
    let arena = &mut body.instructions;
    let mut maker = Maker {
        module,
        arena,
        shader,
        host_types,
        site: None,
        made: Vec::new(),
        non_uniform: Vec::new(),
    };
    // A handle with a constant index is made once, at the start, as drivers expect.
    let mut hoisted = FxHashMap::default();
    let mut preamble = Vec::new();
    let mut handles = FxHashMap::default();
    for &block in &body.order {
        let mut instructions = Vec::with_capacity(body.blocks[block].instructions.len());
        for id in std::mem::take(&mut body.blocks[block].instructions) {
            let operands = &mut maker.arena[id].operands;
            for operand in operands.iter_mut().take(3) {
                *operand = *handles.get(operand).unwrap_or(operand);
            }
            let index = operands.first().copied();
            let Opcode::Handle { resource, non_uniform } = maker.arena[id].opcode else {
                instructions.push(id);
                continue;
            };
            let resource = resources[&resource];
            let index = index.filter(|_| !resource.dimensions.is_empty());
            maker.site = maker.arena[id].site;
            let mut make = || maker.handle(resource, index, non_uniform);
            let (handle, home) = match index {
                None | Some(Value::Constant(_)) => {
                    (*hoisted.entry((resource.id, index)).or_insert_with(make), &mut preamble)
                }
                _ => (make(), &mut instructions),
            };
            home.append(&mut maker.made);
            handles.insert(Value::Instruction(id), handle);
        }
        body.blocks[block].instructions = instructions;
    }
    body.blocks[body.order[0]].instructions.splice(..0, preamble);
    maker.non_uniform
}

struct Maker<'a> {
    module: &'a mut Module,
    arena: &'a mut Arena<Instruction>,
    shader: &'a Shader<'a>,
    host_types: &'a HostTypes,
    site: Option<SiteId>,
    /// The instructions that are yet to be put in a block.
    made: Vec<InstructionId>,
    non_uniform: Vec<InstructionId>,
}

impl Maker<'_> {
    fn make(&mut self, opcode: Opcode, ty: TypeId, operands: &[Value]) -> Value {
        let id = self
            .arena
            .push(Instruction { site: self.site, ..Instruction::new(opcode, ty, operands) });
        self.made.push(id);
        Value::Instruction(id)
    }

    fn call(&mut self, op: DxOp, overload: TypeId, arguments: &[Value]) -> Value {
        let handle = self.module.types.handle();
        self.make(Opcode::Dx { op, overload }, handle, arguments)
    }

    fn constant(&mut self, ty: TypeId, value: impl Into<u64>) -> Value {
        self.module.constants.scalar(ty, value.into())
    }

    fn structure(&mut self, name: &str, fields: &[Value]) -> Value {
        let types: Vec<_> =
            fields.iter().map(|&field| self.module.type_of_constant(field)).collect();
        let ty = self.module.types.named_struct(name, &types);
        self.module.constants.aggregate(ty, fields)
    }

    fn handle(&mut self, resource: &Resource, index: Option<Value>, non_uniform: bool) -> Value {
        let is_annotated = self.shader.options.shader_model.0 >= 6;
        let varies = self.constant(TypeId::I1, non_uniform);
        let class = self.constant(TypeId::I8, resource.ty.class() as u8);
        let bare = if resource.is_from_heap() {
            let is_sampler =
                self.constant(TypeId::I1, resource.ty.class() == RegisterClass::Sampler);
            let index = self.slot(0, index);
            self.call(DxOp::CreateHandleFromHeap, TypeId::VOID, &[index, is_sampler, varies])
        } else if let Some(variable) = self.host_types.of_resource(resource.id).variable {
            self.load_variable(variable, index, non_uniform)
        } else if is_annotated {
            let [space, first, last] =
                resource.range().map(|number| self.constant(TypeId::I32, number));
            let binding = self.structure("dx.types.ResBind", &[first, last, space, class]);
            let slot = self.slot(resource.range()[1], index);
            self.call(DxOp::CreateHandleFromBinding, TypeId::VOID, &[binding, slot, varies])
        } else {
            let range = self.constant(TypeId::I32, resource.range_id);
            let slot = self.slot(resource.range()[1], index);
            self.call(DxOp::CreateHandle, TypeId::VOID, &[class, range, slot, varies])
        };
        if !is_annotated {
            return bare;
        }
        let words =
            resource.properties(self.shader.layout).map(|word| self.constant(TypeId::I32, word));
        let properties = self.structure("dx.types.ResourceProperties", &words);
        self.call(DxOp::AnnotateHandle, TypeId::VOID, &[bare, properties])
    }

    /// The register that is `index` after `first`.
    fn slot(&mut self, first: u32, index: Option<Value>) -> Value {
        let start = self.constant(TypeId::I32, first);
        match index.map(|index| (index, self.module.constants.bits(index))) {
            None => start,
            Some((_, Some(known))) => self.constant(TypeId::I32, u64::from(first) + known),
            Some((index, None)) if first == 0 => index,
            Some((index, None)) => {
                self.make(Opcode::Binary(BinaryOp::Add), TypeId::I32, &[index, start])
            }
        }
    }

    /// A library's resources are variables, which the linker binds.
    fn load_variable(&mut self, variable: Value, index: Option<Value>, non_uniform: bool) -> Value {
        let whole = self.module.types.inner(self.module.type_of_constant(variable));
        let one = self.module.types.inner(whole);
        let pointer = self.module.types.pointer(one, AddressSpace::Private);
        let path = [variable, self.constant(TypeId::I32, 0u32), self.slot(0, index)];
        let address = match path[2] {
            _ if one == whole => variable,
            Value::Constant(_) => {
                self.module.constants.intern(pointer, ConstantKind::ElementPointer(path.into()))
            }
            _ => self.make(Opcode::ElementPointer, pointer, &path),
        };
        self.non_uniform.extend(self.made.last().filter(|_| non_uniform));
        let loaded = self.make(Opcode::Load, one, &[address]);
        self.call(DxOp::CreateHandleForLib, one, &[loaded])
    }
}
