//! As much of COM as DXC's interfaces use.
//!
//! A method is a safe function whose parameters have the types in [`parameters`]. Only a caller
//! from C can make values of those, and it promises what DXC's headers say of each. The `unsafe`
//! here relies on that promise, and on an array being read with the count that came with it.

#![allow(unsafe_code)]

mod exports;
mod foreign;
mod memory;
pub mod object;
pub mod parameters;
mod platform;

pub use foreign::{Allocator, Blob, Com, IncludeHandler};
pub use memory::Memory;
pub use object::{Child, Class, Interface};
pub(crate) use object::{interface, plain_interface};
pub use parameters::{Address, Array, Buffer, Data, Define, Lent, Narrow, Out, Room, Wide};
pub use platform::{Bool, Owned, Ulong, WideChar, wide};

// On 32-bit Windows a few of DXC's methods have another calling convention than the rest.
const _: () = assert!(size_of::<usize>() == 8, "only 64-bit systems are supported");

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From its digits, in the order in which they are written.
    pub const fn new(digits: u128) -> Self {
        let last = (digits as u64).to_be_bytes();
        Self((digits >> 96) as u32, (digits >> 80) as u16, (digits >> 64) as u16, last)
    }
}

/// An `HRESULT` other than `S_OK`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(pub u32);

pub type Outcome = Result<(), Error>;

impl Error {
    /// `S_FALSE`, which is an answer and no failure.
    pub const FALSE: Self = Self(1);
    pub const BOUNDS: Self = Self(0x8000_000b);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const POINTER: Self = Self(0x8000_4003);
    pub const FAIL: Self = Self(0x8000_4005);
    pub const UNEXPECTED: Self = Self(0x8000_ffff);
    pub const CLASS_NOT_REGISTERED: Self = Self(0x8004_0154);
    pub const FILE_NOT_FOUND: Self = Self(0x8007_0002);
    pub const OUT_OF_MEMORY: Self = Self(0x8007_000e);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);
    pub const INVALID_STATE: Self = Self(0x8007_139f);
    /// Elsewhere than on Windows, DXC makes it from `ENOTSUP`.
    pub const NOT_FOUND: Self = Self(if cfg!(windows) { 0x8007_0490 } else { 0x8007_005f });
    pub const VALIDATION_FAILED: Self = Self(0x80aa_0009);
    pub const CONTAINER_INVALID: Self = Self(0x80aa_000d);
    pub const DUPLICATE_PART: Self = Self(0x80aa_0011);
    pub const MISSING_PART: Self = Self(0x80aa_0012);
    pub const INCORRECT_ROOT_SIGNATURE: Self = Self(0x80aa_0014);

    pub fn code_of(outcome: Outcome) -> u32 {
        outcome.err().map_or(0, |Self(code)| code)
    }

    /// This error, unless a condition holds.
    pub fn unless(self, condition: bool) -> Outcome {
        if condition { Ok(()) } else { Err(self) }
    }
}

/// The state of an object that clients may use from several threads.
#[derive(Default)]
pub struct Shared<T>(std::sync::Mutex<T>);

impl<T> Shared<T> {
    pub fn lock(&self) -> std::sync::MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}
