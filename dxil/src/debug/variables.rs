//! Calls to `llvm.dbg.value` and `llvm.dbg.declare`, which say where the variables are.

use hlslc_codegen::view::{PieceId, SourceVariableId, VariableKind};
use hlslc_frontend::program::{Scalar, Type};

use super::Describer;
use crate::ir::{
    self, Attribute, Body, Field, Instruction, InstructionId, Metadata, Opcode, TypeId, Value,
};

/// Where a piece lies in its variable. All is in bits.
struct Placement {
    offset: u64,
    size: u64,
    scalar: u64,
    /// The stride and length of each array that encloses it, outermost first.
    levels: Vec<[u64; 2]>,
}

/// Takes the descriptions out of the blocks, so that nothing mistakes them for code.
pub fn set_aside(body: &mut Body) {
    for &block in &body.order {
        let mut waiting = Vec::new();
        body.blocks[block].instructions.retain(|&id| {
            match body.instructions[id].opcode {
                Opcode::Describe { .. } => waiting.push(id),
                // It is about to be replaced.
                Opcode::Handle { .. } => {}
                _ => body.descriptions.extend(waiting.drain(..).map(|described| (id, described))),
            }
            !body.instructions[id].is_description()
        });
    }
}

impl Describer<'_> {
    /// Puts the descriptions back, as calls.
    pub(super) fn restore_descriptions(&mut self, body: &mut Body) {
        let mut descriptions = std::mem::take(&mut body.descriptions).into_iter().peekable();
        let mut attachments = std::mem::take(&mut body.attachments).into_iter().peekable();
        for block in body.order.clone() {
            for next in std::mem::take(&mut body.blocks[block].instructions) {
                while let Some((_, id)) = descriptions.next_if(|&(before, _)| before == next) {
                    if self.make_call(body, id).is_some() {
                        body.blocks[block].instructions.push(id);
                    }
                }
                body.blocks[block].instructions.push(next);
                body.attachments
                    .extend(std::iter::from_fn(|| attachments.next_if(|it| it.0 == next)));
            }
        }
    }

    fn make_call(&mut self, body: &mut Body, id: InstructionId) -> Option<()> {
        let Instruction { opcode, ref operands, .. } = body.instructions[id];
        let Opcode::Describe { piece, component } = opcode else { return None };
        let value = operands.first().copied();
        let variable = self.info.pieces[piece].variable;
        let Placement { offset, size, scalar, mut levels } = self.place(piece);
        let offset = offset + u64::from(component.unwrap_or(0)) * scalar;

        let module = &mut *self.nodes.0;
        let held =
            value.map(|value| &module.types[module.types.inner(module.type_of(body, value))]);
        let length = if let Some(&ir::Type::Array(_, length)) = held { Some(length) } else { None };
        let covered =
            length.map_or(component.map_or(size, |_| scalar), |length| u64::from(length) * scalar);
        let is_whole = covered == self.extents.of(self.info.variables[variable].ty).size;
        if length.is_some() && !is_whole {
            let is_interleaved =
                covered > scalar * levels.iter().map(|[_, count]| count).product::<u64>();
            levels.extend(is_interleaved.then_some([scalar, size / scalar]));
            let numbers: Vec<_> =
                [offset].iter().chain(levels.as_flattened()).map(|&it| it as u32).collect();
            body.attachments.push((id, "dx.dbg.varlayout", module.u32_node(&numbers)?));
        }
        let value = value.unwrap_or_else(|| module.constants.undef(TypeId::I32));
        let value = Value::Metadata(module.metadata.intern(Metadata::Value(value)));
        let zero = length.is_none().then(|| module.constants.scalar(TypeId::I64, 0));
        let expression = self.nodes.expression((!is_whole).then_some([offset, covered]))?;
        let described = [self.variable(variable)?, expression].map(Value::Metadata);

        let call = &mut body.instructions[id];
        call.opcode = Opcode::Call;
        call.operands = [self.intrinsic(length.is_some()), value]
            .into_iter()
            .chain(zero)
            .chain(described)
            .collect();
        (covered > 0).then_some(())
    }

    fn intrinsic(&mut self, takes_address: bool) -> Value {
        let module = &mut *self.nodes.0;
        Value::Function(*self.intrinsics[usize::from(takes_address)].get_or_insert_with(|| {
            let metadata = module.types.intern(ir::Type::Metadata);
            let (name, parameters) = match takes_address {
                true => ("llvm.dbg.declare", [metadata; 3].into()),
                false => ("llvm.dbg.value", [metadata, TypeId::I64, metadata, metadata].into()),
            };
            let ty = module.types.function(TypeId::VOID, parameters);
            module.add_function(name.into(), ty, vec![Attribute::NoUnwind, Attribute::ReadNone])
        }))
    }

    fn variable(&mut self, id: SourceVariableId) -> Field {
        if let known @ Some(_) = self.variables[id.index()] {
            return known;
        }
        let variable = self.info.variables[id];
        let name = variable.name.map_or("this", |name| &self.input.names[name]);
        // Debuggers know a static variable by DXC's prefix.
        let (prefix, argument) = match variable.kind {
            VariableKind::Local => ("", None),
            VariableKind::Parameter(position) => ("", Some(position)),
            VariableKind::Static => ("global.", Some(0)),
        };
        let (scope, line, ty) =
            (self.scope(variable.scope), self.line(variable.span), self.ty(variable.ty));
        self.variables[id.index()] =
            self.nodes.local(&format!("{prefix}{name}"), scope, line, ty, argument);
        self.variables[id.index()]
    }

    fn place(&mut self, piece: PieceId) -> Placement {
        let (types, piece) = (&self.input.program.types, &self.info.pieces[piece]);
        let mut ty = self.info.variables[piece.variable].ty;
        let (mut offset, mut levels, mut path) = (0, Vec::new(), &piece.path[..]);
        while let [index, rest @ ..] = path {
            ty = match types[ty] {
                Type::Struct(id) => {
                    offset += self.extents.offsets(id)[*index as usize];
                    types.structs[id].fields[*index as usize].ty
                }
                Type::Array(element, count) => {
                    let stride = self.extents.of(element).size;
                    offset += u64::from(*index) * stride;
                    levels.push([stride, count.unwrap_or(0).into()]);
                    element
                }
                _ => break,
            };
            path = rest;
        }
        let scalar = self.extents.scalar(types.scalar(ty).unwrap_or(Scalar::Uint));
        let mut size = self.extents.of(ty).size;
        if let (Type::Matrix(matrix), [row, rest @ ..]) = (types[ty], path) {
            size /= u64::from(matrix.rows);
            offset += u64::from(*row) * size;
            levels.push([size, matrix.rows.into()]);
            path = rest;
        }
        if let [component] = *path {
            (offset, size) = (offset + u64::from(component) * scalar, scalar);
        }
        Placement { offset, size, scalar, levels }
    }
}
