//! A typed HLSL program to optimised LLVM IR, and what backends share.
