//! Splits local structs into their fields.
//!
//! SROA gives up on a whole struct when one array in it has a variable index. Once that array is
//! a variable of its own, the other fields become registers.

use crate::address::{Address, accesses, pointer_position};
use crate::emit::Emitter;
use crate::llvm::{Type, TypeKind, Value};

/// Says whether it split any.
pub fn split_structs(ir: &Emitter, function: Value) -> bool {
    let is_struct = |&local: &Value| matches!(local.stored_type().kind(), TypeKind::Struct(_));
    let structs: Vec<_> = function.locals().filter(is_struct).collect();
    structs.into_iter().filter(|&local| split(ir, local).is_some()).count() > 0
}

/// How many variables are still in memory though no index into them is variable.
pub fn count_promotable(ir: &Emitter, function: Value) -> usize {
    let is_fixed = |access: Value| {
        pointer_position(access)
            .is_some_and(|at| Address::of(&ir.module, access.operand(at)).terms.is_empty())
    };
    function.locals().filter(|&local| accesses(local).into_iter().all(is_fixed)).count()
}

/// A field that is not itself a struct.
struct Field {
    offset: i64,
    ty: Type,
    variable: Option<Value>,
}

fn split(ir: &Emitter, local: Value) -> Option<()> {
    let mut fields = Vec::new();
    flatten(ir, local.stored_type(), 0, &mut fields);
    let place = |access: Value| {
        let position = pointer_position(access)?;
        let accessed = if position == 0 { access.ty() } else { access.operand(0).ty() };
        let address = Address::of(&ir.module, access.operand(position));
        let field =
            fields.partition_point(|field| field.offset <= address.constant).checked_sub(1)?;
        (!accessed.is_aggregate()).then_some((access, position, address, field))
    };
    let places: Vec<_> = accesses(local).into_iter().map(place).collect::<Option<_>>()?;
    if places.is_empty() {
        return None;
    }
    for (access, position, address, field) in places {
        let field = &mut fields[field];
        let variable = *field.variable.get_or_insert_with(|| {
            ir.builder.move_before(local);
            ir.builder.alloca(field.ty)
        });
        ir.builder.move_before(access);
        let moved =
            Address { root: variable, constant: address.constant - field.offset, ..address };
        access.set_operand(position, moved.build(ir));
    }
    move_notes(ir, local, &fields);
    Some(())
}

/// Tells a debugger where each field has gone.
fn move_notes(ir: &Emitter, local: Value, fields: &[Field]) {
    let notes = ir.address_notes(local.block().function());
    for note in notes.into_iter().filter(|note| note.value() == Some(local)) {
        ir.builder.move_before(local);
        for field in fields.iter().filter(|field| field.variable.is_some()) {
            let mut moved = note.with_value(field.variable);
            moved.offset += 8 * field.offset as u64;
            moved.size = 8 * ir.module.size_of(field.ty);
            ir.builder.note(moved);
        }
    }
}

fn flatten(ir: &Emitter, ty: Type, offset: i64, fields: &mut Vec<Field>) {
    if let TypeKind::Struct(count) = ty.kind() {
        for index in 0..count {
            flatten(ir, ty.part(index), offset + ir.module.offset_of(ty, index) as i64, fields);
        }
    } else if ir.module.size_of(ty) > 0 {
        fields.push(Field { offset, ty, variable: None });
    }
}
