//! Functions that are called, and not inlined.

use hlslc_codegen::structure::structure;
use hlslc_codegen::view::{self, Value};
use spirv::{Op, StorageClass, Word};

use super::{StageState, Writer};
use crate::builder::{Words, concat};
use crate::module::{Module, Ty, Val};

/// What a subroutine has and an entry point has not. Its integers are all unsigned.
pub(super) struct Signature {
    pub parameters: Vec<Val>,
    pub result: Ty,
    /// The variable that holds the result, since structuring may move a return.
    variable: Word,
}

/// They belong to no entry point, and use none's state.
pub(crate) fn write_all(module: &mut Module) {
    let subroutines = &module.input.source.subroutines;
    module.subroutines = subroutines.iter().map(|_| module.out.id()).collect();
    for (subroutine, id) in subroutines.iter().zip(module.subroutines.clone()) {
        let parameter = |&ty| Val { id: module.out.id(), ty: module.lower(ty, false) };
        let parameters = subroutine.parameters.iter().map(parameter).collect();
        let (result, variable) = (module.lower(subroutine.result, false), module.out.id());
        let pointee = module.type_id(result);
        let pointer = module.out.pointer(StorageClass::Function, pointee);
        module.out.name(id, &subroutine.name);

        let (structured, mut stage) = (structure(&subroutine.function), StageState::default());
        let mut writer = Writer::new(module, &mut stage, 0, &structured.function);
        writer.locals.push(Op::Variable, &[pointer, variable, StorageClass::Function as Word]);
        writer.signature = Some(Signature { parameters, result, variable });
        writer.blocks(&structured);
        writer.finish_function(id, writer.labels[0]);
    }
}

impl Writer<'_, '_> {
    pub(super) fn subroutine_operation(&mut self, op: view::Op, operands: &[Value]) -> Option<Val> {
        if let view::Op::Call(position) = op {
            let callee = &self.m.input.source.subroutines[position as usize];
            let pass = |(&value, &ty)| self.get_as(value, self.m.lower(ty, false));
            let arguments: Words = operands.iter().zip(&callee.parameters).map(pass).collect();
            let operands = concat(&[self.m.subroutines[position as usize]], &arguments);
            return Some(self.op(Op::FunctionCall, self.m.lower(callee.result, false), &operands));
        }
        let &Signature { ref parameters, result, variable } = self.signature.as_ref()?;
        if let view::Op::Parameter(position) = op {
            return Some(parameters[position as usize]);
        }
        let value = self.get_as(operands[0], result);
        self.effect(Op::Store, &[variable, value]);
        None
    }

    /// Says whether this is a subroutine.
    pub(super) fn return_result(&mut self) -> bool {
        let Some(Signature { result, variable, .. }) = self.signature else { return false };
        let value = self.op(Op::Load, result, &[variable]);
        self.effect(Op::ReturnValue, &[value.id]);
        true
    }
}
