//! Removes the phis and selections of addresses that SROA leaves behind.
//!
//! SROA rewrites `a[c ? 1 : 2]` as a choice between two addresses, and keeps that choice wherever
//! it cannot load from both. No target has one. Private memory is safe to read and write back, so
//! each access goes to every option instead.

use crate::address::{Address, accesses, pointer_position};
use crate::emit::{Emitter, Values};
use crate::llvm::{Opcode, Value};

/// Runs straight after SROA, when each option is still defined ahead of its choice. Says whether
/// it found any.
pub fn remove_address_choices(ir: &Emitter, function: Value) -> bool {
    let is_choice = |user: &Value| user.is(Opcode::LLVMPHI) || user.is(Opcode::LLVMSelect);
    let mut pending: Vec<_> = function.locals().flat_map(accesses).filter(is_choice).collect();
    let mut found = Vec::new();
    while let Some(choice) = pending.pop() {
        if !found.contains(&choice) {
            found.push(choice);
            pending.extend(accesses(choice).into_iter().filter(is_choice));
        }
    }
    // Removing one gives new accesses to the choices that it chose between.
    let mut removed = false;
    while let Some(at) = found.iter().position(|&choice| !accesses(choice).iter().any(is_choice)) {
        let choice = found.remove(at);
        removed |= spread_accesses(ir, choice);
    }
    removed
}

/// Says whether the choice is gone, as it is unless a call takes it.
fn spread_accesses(ir: &Emitter, choice: Value) -> bool {
    let Some(uses) = accesses(choice)
        .into_iter()
        .map(|access| Some((access, pointer_position(access)?)))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let (selector, options) = number_options(ir, choice);
    for (access, position) in uses {
        let address = Address::of(&ir.module, access.operand(position));
        ir.builder.move_before(access);
        let pointers = options.iter().map(|&root| Address { root, ..address.clone() }.build(ir));
        if access.is(Opcode::LLVMLoad) {
            let values: Values =
                pointers.map(|pointer| ir.builder.load(access.ty(), pointer)).collect();
            access.replace_uses(ir.choose(selector, &values));
        } else {
            for (number, pointer) in (0u32..).zip(pointers) {
                let (new, is_chosen) = (access.operand(0), ir.equal(selector, ir.int(number)));
                ir.builder
                    .store(pointer, ir.select(is_chosen, new, ir.builder.load(new.ty(), pointer)));
            }
        }
        access.erase();
    }
    choice.replace_uses(choice.ty().undefined());
    choice.erase();
    true
}

/// The distinct addresses, and the position among them of the one that is chosen.
fn number_options(ir: &Emitter, choice: Value) -> (Value, Values) {
    let mut options = Values::new();
    let mut number = |option| {
        let known = options.iter().position(|&known| known == option);
        options.extend(known.is_none().then_some(option));
        ir.int(known.unwrap_or(options.len() - 1) as u32)
    };
    ir.builder.move_before(choice);
    let selector = if choice.is(Opcode::LLVMSelect) {
        ir.select(choice.operand(0), number(choice.operand(1)), number(choice.operand(2)))
    } else {
        let phi = ir.builder.phi(ir.i32());
        choice.incoming().for_each(|(from, option)| phi.add_incoming(from, number(option)));
        phi
    };
    (selector, options)
}
