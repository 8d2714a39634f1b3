//! An HLSL compiler for Direct3D 12 (DXIL) and Vulkan (SPIR-V).
