//! Cleans up after scalarisation, which exposes constants, repeats and dead components that the
//! optimiser could not see in whole vectors.

mod blocks;
mod combine;
mod dead_code;
mod fold;
mod hoist;
mod loops;
mod memory;
mod phi_webs;
mod promote;
mod rebuild;
mod rotate;

use crate::builder::Builder;
use crate::ir::{Body, Instruction, Module, Value};

/// Rebuilding can decide a branch, which can make a phi trivial, and so on; but seldom far.
const MAX_ROUNDS: usize = 4;

pub fn optimize(module: &mut Module, mut body: Body) -> Body {
    dead_code::remove(&mut body);
    memory::make_tables(module, &mut body);
    hoist::hoist_from_arms(&mut body);
    loops::canonicalize(&mut body);
    hoist::hoist_from_headers(&mut body);
    rotate::rotate_loops(&mut body);
    for _ in 0..MAX_ROUNDS {
        let edges = body.edge_count();
        phi_webs::settle(module, &mut body);
        body = rebuild::rebuild(module, &body);
        dead_code::remove(&mut body);
        blocks::tidy(&mut body);
        if body.edge_count() == edges {
            break;
        }
    }
    loops::canonicalize(&mut body);
    body
}

/// Optimises a function whose callees have been copied into it.
pub fn after_inlining(module: &mut Module, mut body: Body) -> Body {
    blocks::tidy(&mut body);
    promote::promote(module, &mut body);
    let body = rebuild::rebuild(module, &body);
    optimize(module, body)
}

/// A simpler way to get an instruction's value, if there is one. Puts it in canonical form if not.
pub fn simplify(builder: &mut Builder, instruction: &mut Instruction) -> Option<Value> {
    fold::fold(&mut builder.module.constants, instruction)
        .or_else(|| combine::combine(builder, instruction))
}

impl Body {
    fn edge_count(&self) -> usize {
        self.order.iter().map(|&block| self.successors(block).count()).sum()
    }
}
