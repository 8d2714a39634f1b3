//! What differs between Windows and the systems where DXC's `WinAdapter.h` stands in for it.

use super::{Address, Error};

pub type Ulong = std::ffi::c_ulong;

#[cfg(windows)]
mod system {
    pub type Bool = i32;
    pub type WideChar = u16;

    #[link(name = "ole32")]
    unsafe extern "system" {
        #[link_name = "CoTaskMemAlloc"]
        pub safe fn allocate(size: usize) -> *mut u8;
    }

    #[link(name = "oleaut32")]
    unsafe extern "system" {
        fn SysAllocStringLen(units: *const WideChar, count: u32) -> *mut u8;
    }

    pub fn allocate_counted(terminated: &[WideChar]) -> Option<*mut u8> {
        // SAFETY: there are so many units before the terminator.
        let string = unsafe { SysAllocStringLen(terminated.as_ptr(), terminated.len() as u32 - 1) };
        (!string.is_null()).then_some(string)
    }

    pub fn wide(text: &str) -> Vec<WideChar> {
        text.encode_utf16().chain([0]).collect()
    }

    pub fn from_wide(units: impl Iterator<Item = WideChar>) -> String {
        char::decode_utf16(units).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }
}

#[cfg(not(windows))]
mod system {
    pub type Bool = u8;
    pub type WideChar = u32;

    unsafe extern "C" {
        #[link_name = "malloc"]
        pub safe fn allocate(size: usize) -> *mut u8;
    }

    /// Its length in bytes comes before it.
    pub fn allocate_counted(terminated: &[WideChar]) -> Option<*mut u8> {
        let length = 4 * (terminated.len() as u32 - 1);
        Some(super::copy(&[&[length], terminated].concat())?.wrapping_add(4))
    }

    pub fn wide(text: &str) -> Vec<WideChar> {
        text.chars().map(u32::from).chain([0]).collect()
    }

    pub fn from_wide(units: impl Iterator<Item = WideChar>) -> String {
        units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }
}

pub(super) use system::from_wide;
pub use system::{Bool, WideChar, wide};

fn copy<T: Copy>(items: &[T]) -> Option<*mut u8> {
    let start = system::allocate(size_of_val(items));
    // SAFETY: that is room for them all, with any alignment.
    (!start.is_null())
        .then(|| unsafe { start.cast::<T>().copy_from(items.as_ptr(), items.len()) })?;
    Some(start)
}

/// A string that the client frees.
#[repr(transparent)]
pub struct Owned(Address);

impl Owned {
    fn new(start: Option<*mut u8>) -> Result<Self, Error> {
        start.map(|start| Self(Address(start.cast()))).ok_or(Error::OUT_OF_MEMORY)
    }

    /// For `CoTaskMemFree`.
    pub fn narrow(text: &str) -> Result<Self, Error> {
        Self::new(copy(&[text.as_bytes(), &[0]].concat()))
    }

    /// For `CoTaskMemFree`.
    pub fn wide(text: &str) -> Result<Self, Error> {
        Self::new(copy(&wide(text)))
    }

    /// A `BSTR`, for `SysFreeString`.
    pub fn counted(text: &str) -> Result<Self, Error> {
        Self::new(system::allocate_counted(&wide(text)))
    }
}
