//! Moves static variables into the entry points, where they can live in registers.

use crate::address::accesses;
use crate::emit::{Emitter, Values, space};
use crate::llvm::{Opcode, TypeKind, Value};

/// Runs after inlining, when nothing but an entry point or an export is left to use one.
pub fn localize(ir: &Emitter, entry_points: &[Value]) {
    for global in ir.module.globals() {
        let is_private = global.ty().kind() == TypeKind::Pointer(space::PRIVATE);
        let Some(initial) = global.initializer().filter(|_| is_private && !global.is_read_only())
        else {
            continue;
        };
        let accesses = accesses(global);
        if accesses.is_empty() {
            continue;
        }
        let is_written = accesses.iter().any(|access| !access.is(Opcode::LLVMLoad));
        if !is_written && !holds_handles(global.stored_type()) {
            global.set_read_only();
            continue;
        }
        let is_user = |&&function: &&Value| {
            accesses.iter().any(|access| access.block().function() == function)
        };
        let initial = without_null_handles(initial);
        let filler = (!holds_handles(initial.ty())).then(|| ir.filler(initial)).flatten();
        for &function in entry_points.iter().filter(is_user) {
            let first =
                function.entry_block().instructions().next().expect("a block has a terminator");
            ir.builder.move_before(first);
            let local = ir.builder.alloca(global.stored_type()).named(&global.name());
            for note in
                ir.address_notes(function).into_iter().filter(|it| it.value() == Some(global))
            {
                ir.builder.note(note.with_value(Some(local)));
            }
            redirect(ir, function, global, local);
            match filler {
                Some(filler) => run_first(ir, function, filler, local),
                None => _ = ir.builder.store(local, initial),
            }
        }
        filler.into_iter().for_each(Value::delete);
    }
}

/// Inlines a call before all of a function's code. Its variables must stay in the entry block.
fn run_first(ir: &Emitter, function: Value, callee: Value, argument: Value) {
    let (old_entry, entry) = (function.entry_block(), function.append_block(c"entry"));
    let locals: Vec<_> = function.locals().collect();
    entry.move_before(old_entry);
    ir.builder.move_to_end(entry);
    locals.into_iter().for_each(|local| ir.builder.take(local));
    let call = ir.builder.call(callee, &[argument]);
    ir.builder.jump(old_entry);
    call.inline();
}

fn holds_handles(ty: crate::llvm::Type) -> bool {
    match ty.kind() {
        TypeKind::Pointer(_) => true,
        TypeKind::Array(element, _) => holds_handles(element),
        TypeKind::Struct(count) => (0..count).any(|field| holds_handles(ty.part(field))),
        _ => false,
    }
}

/// A resource that is not assigned yet must merge with any resource, as only `undef` does.
fn without_null_handles(constant: Value) -> Value {
    let ty = constant.ty();
    if !holds_handles(ty) {
        return constant;
    }
    if !ty.is_aggregate() {
        return ty.undefined();
    }
    let parts = (0..ty.len()).filter_map(|index| constant.constant_part(index));
    ty.constant(&parts.map(without_null_handles).collect::<Values>())
}

/// Replaces a constant pointer in one function. Constant addresses within it become instructions.
fn redirect(ir: &Emitter, function: Value, old: Value, new: Value) {
    for user in old.users().collect::<Vec<_>>() {
        if user.is_instruction() {
            if user.block().function() == function {
                user.replace_operand(old, new);
            }
        } else if user.is(Opcode::LLVMGetElementPtr) {
            let indices: Values = user.operands().skip(1).collect();
            redirect(ir, function, user, ir.builder.address(user.indexed_type(), new, &indices));
        }
    }
}
