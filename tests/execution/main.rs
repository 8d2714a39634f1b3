//! Tests that run shaders. Each checks DXIL and SPIR-V against the same values.

mod buffers;
mod harness;
mod rendering;
mod scalar_code;
mod shared_memory;
mod textures;
