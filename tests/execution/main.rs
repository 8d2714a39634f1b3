//! Tests that run shaders. Each checks every target that has what it uses against the same values.

mod aggregates;
mod buffers;
mod control_flow;
mod cpu;
mod debugging;
mod differential;
mod entry_points;
mod functions;
mod harness;
mod intrinsics;
mod language;
mod linking;
mod operators;
mod rays;
mod rendering;
mod scalar_code;
mod shared_memory;
mod stages;
mod structuring;
mod textures;
mod translations;
mod vulkan;
