//! A compute shader as the text of a CUDA kernel.

use std::fmt::Write;

use hlslc_codegen::Input;
use hlslc_codegen::view::{self, Kind, Op};
use hlslc_frontend::Diagnostics;
use hlslc_frontend::layout::Layout;

use crate::Shader;
use crate::emit::{Field, cuda_parameters, emit};
use crate::llvm::Machine;
use crate::plan::Lanes;

const WARP_SIZE: u32 = 32;
const MAX_SHARED_BYTES: u64 = 48 << 10;

/// Of the order and meaning of a kernel's parameters.
const LAYOUT_VERSION: u32 = 1;

pub fn ptx(
    module: view::Module,
    input: Input,
    layout: &Layout,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let shader = Shader::new(module, input, layout, Some(WARP_SIZE), diagnostics)?;
    let mut instructions = shader.structured.function.instructions();
    let lanes = match instructions
        .any(|(_, it)| matches!(it.kind, Kind::Op(Op::Wave(_) | Op::Derivative(_), _)))
    {
        true => Lanes::Lockstep,
        false => Lanes::Independent,
    };
    if !shader.name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        diagnostics.error(shader.span, "the name of a CUDA kernel must be ASCII");
        return None;
    }
    let machine = Machine::cuda();
    let (ir, needs) = emit(&shader, machine.new_module(), lanes, diagnostics)?;
    if needs.footprint.shared > MAX_SHARED_BYTES {
        diagnostics.error(
            shader.span,
            "a CUDA kernel can have no more than 48 KiB of 'groupshared' memory",
        );
        return None;
    }
    Some(preamble(&shader) + &machine.assembly(&ir))
}

/// Says how to launch the kernel.
fn preamble(shader: &Shader) -> String {
    let [x, y, z] = shader.group.size;
    let mut text = format!(
        "// hlslc kernel layout {LAYOUT_VERSION}\n// kernel {}\n// block {x} {y} {z}\n",
        shader.name
    );
    for (resource, field) in cuda_parameters(shader.layout) {
        let meaning = match field {
            Field::Base => "address",
            Field::Counter => "counter",
            _ => "size",
        };
        _ = writeln!(text, "// parameter {meaning} {}", shader.layout.resources[resource].name);
    }
    text
}
