//! Optimised IR to a signed DXIL container.
