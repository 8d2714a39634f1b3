//! The pointers that methods take and return, any of which may be null.

use std::ffi::{CStr, c_char};
use std::mem::ManuallyDrop;

use super::{Com, Error, Outcome, WideChar};

/// What a method can take.
pub trait Parameter {
    /// Runs before the method.
    fn prepare(&self) {}
}

impl Parameter for u32 {}
impl Parameter for i64 {}
impl Parameter for u64 {}
impl Parameter for Narrow {}
impl Parameter for Wide {}
impl Parameter for Room {}
impl Parameter for Address {}
impl<K> Parameter for Lent<K> {}
impl<T> Parameter for Array<T> {}
impl<T> Parameter for Option<&T> {}

impl<T> Parameter for Out<T> {
    /// A method that fails must leave null pointers behind.
    fn prepare(&self) {
        if !self.0.is_null() {
            // SAFETY: the caller has room for a `T`.
            unsafe { self.0.cast::<u8>().write_bytes(0, size_of::<T>()) };
        }
    }
}

/// Where the caller wants a result.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn is_wanted(&self) -> bool {
        !self.0.is_null()
    }

    pub fn set(self, value: T) -> Outcome {
        Error::POINTER.unless(self.is_wanted())?;
        // SAFETY: the caller has room for a `T`.
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }

    /// Sets a result that the caller may do without.
    pub fn offer(self, value: T) {
        _ = self.set(value);
    }
}

/// Where the caller wants bytes.
#[repr(transparent)]
pub struct Room(*mut u8);

impl Room {
    /// They must be no more than it asked for.
    pub fn fill(self, bytes: &[u8]) -> Outcome {
        Error::POINTER.unless(!self.0.is_null())?;
        // SAFETY: the caller has room for as many as it asked for.
        unsafe { self.0.copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }
}

/// An object that the caller keeps its reference to.
#[repr(transparent)]
pub struct Lent<K>(Option<ManuallyDrop<Com<K>>>);

impl<K> Lent<K> {
    pub fn get(&self) -> Result<&Com<K>, Error> {
        self.0.as_deref().ok_or(Error::INVALID_ARGUMENT)
    }
}

/// An array whose length is another parameter.
#[repr(transparent)]
pub struct Array<T>(pub(super) *const T);

pub type Data = Array<u8>;

impl<T> Array<T> {
    pub fn get(&self, count: usize) -> &[T] {
        // SAFETY: the caller has so many there.
        if self.0.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(self.0, count) } }
    }
}

impl Array<Wide> {
    pub fn strings(&self, count: u32) -> Vec<String> {
        self.get(count as usize).iter().filter_map(Wide::get).collect()
    }
}

/// A terminated string of UTF-8.
#[repr(transparent)]
pub struct Narrow(*const c_char);

impl Narrow {
    pub fn get(&self) -> Option<&CStr> {
        // SAFETY: it is terminated.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

/// A terminated string of `wchar_t`.
#[repr(transparent)]
pub struct Wide(*const WideChar);

impl Wide {
    pub fn get(&self) -> Option<String> {
        // SAFETY: nothing after the terminator is read.
        let units = (0..).map(|at| unsafe { self.0.add(at).read() }).take_while(|&unit| unit != 0);
        (!self.0.is_null()).then(|| super::platform::from_wide(units))
    }
}

/// `DxcBuffer`.
#[repr(C)]
pub struct Buffer {
    data: Data,
    size: usize,
    pub code_page: u32,
}

impl Buffer {
    pub fn bytes(&self) -> &[u8] {
        self.data.get(self.size)
    }
}

/// `DxcDefine`.
#[repr(C)]
pub struct Define {
    pub name: Wide,
    pub value: Wide,
}

/// A pointer that only the client follows. What it points to must be kept where it is.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Address(pub(super) *const ());

// SAFETY: the library never reads through it.
unsafe impl Send for Address {}
unsafe impl Sync for Address {}

impl Address {
    pub const NULL: Self = Self(std::ptr::null());

    pub fn of<T>(items: &[T]) -> Self {
        Self(items.as_ptr().cast())
    }

    pub fn of_text(text: &CStr) -> Self {
        Self::of(text.to_bytes_with_nul())
    }
}
