//! The signature of a CUDA kernel, and the registers that tell its threads apart.

use hlslc_codegen::llvm::{self, Value};
use hlslc_codegen::view::Scalar;
use hlslc_frontend::layout::{Layout, Origin, ResourceId};
use hlslc_frontend::options::Denormals;
use hlslc_frontend::program::ResourceKind;

use super::Device;
use super::descriptors::Field;
use super::ir::Ir;
use crate::Shader;

pub const GLOBAL_SPACE: u32 = 1;
pub const SHARED_SPACE: u32 = 3;

/// What each parameter is. They depend on what is declared, so that dropping a use moves none.
pub fn cuda_parameters(layout: &Layout) -> Vec<(ResourceId, Field)> {
    use ResourceKind::*;
    let mut parameters = Vec::new();
    for (id, resource) in layout.resources.iter() {
        let is_buffer = matches!(
            resource.ty.kind,
            TypedBuffer
                | StructuredBuffer
                | AppendBuffer
                | ConsumeBuffer
                | ByteAddressBuffer
                | ConstantBuffer
                | TextureBuffer
        );
        if is_buffer && resource.dimensions.is_empty() && resource.origin != Origin::Heap {
            parameters.extend([(id, Field::Base), (id, Field::Size)]);
        }
    }
    let counted = layout.resources.ids().filter(|id| layout.counted.contains(id));
    parameters.extend(counted.map(|id| (id, Field::Counter)));
    parameters
}

pub(super) fn begin(shader: &Shader, module: llvm::Module) -> (Ir, Device, Value) {
    let ty = |&(_, field): &(_, Field)| match field {
        Field::Size => module.scalar(Scalar::I32),
        _ => module.pointer(GLOBAL_SPACE),
    };
    let parameters: Vec<_> = cuda_parameters(shader.layout).iter().map(ty).collect();
    let ir = Ir::new(module, shader.name, &parameters, 1);
    let (group, [x, y, z]) = (shader.group, shader.group.size);
    ir.function.make_cuda_kernel();
    ir.function.add_attribute("convergent", 0);
    if shader.denormals != Denormals::Preserve {
        ir.function.add_string_attribute("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    }
    ir.function.add_string_attribute("nvvm.reqntid", &format!("{x},{y},{z}"));

    let members = match group.threads() % group.wave_size {
        0 => ir.int(u32::MAX),
        rest => {
            let is_whole = ir.below(thread_index(&ir, group.size), ir.int(group.threads() - rest));
            ir.select(is_whole, ir.int(u32::MAX), ir.int((1 << rest) - 1))
        }
    };
    let full_mask = ir.bool(true);
    (ir, Device::Cuda { members }, full_mask)
}

pub fn special_register(ir: &Ir, name: &str, axis: usize) -> Value {
    ir.call(&format!("llvm.nvvm.read.ptx.sreg.{name}.{}", ["x", "y", "z"][axis]), &[])
}

/// The thread's position in its block, which is the order in which warps are filled.
pub fn thread_index(ir: &Ir, size: [u32; 3]) -> Value {
    (0..3).rev().filter(|&axis| size[axis] > 1).fold(ir.int(0), |outer, axis| {
        ir.add(ir.mul(outer, ir.int(size[axis])), special_register(ir, "tid", axis))
    })
}
