//! Optimised IR to Vulkan SPIR-V.
