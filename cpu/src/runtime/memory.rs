//! A caller's bytes, which every thread of a dispatch may use at once.
//!
//! No Rust reference to them exists while they are bound, so a shader's races disturb only its own
//! results. Each access here is checked against the length.
#![allow(unsafe_code)]

use std::marker::PhantomData;

#[derive(Clone, Copy, Debug)]
pub struct Memory<'a> {
    start: *mut u8,
    length: usize,
    is_writable: bool,
    borrow: PhantomData<&'a mut [u8]>,
}

unsafe impl Send for Memory<'_> {}
unsafe impl Sync for Memory<'_> {}

impl<'a> Memory<'a> {
    pub fn shared(bytes: &'a [u8]) -> Self {
        Self {
            start: bytes.as_ptr().cast_mut(),
            length: bytes.len(),
            is_writable: false,
            borrow: PhantomData,
        }
    }

    pub fn exclusive(bytes: &'a mut [u8]) -> Self {
        Self {
            start: bytes.as_mut_ptr(),
            length: bytes.len(),
            is_writable: true,
            borrow: PhantomData,
        }
    }

    pub fn start(self) -> *mut u8 {
        self.start
    }

    pub fn length(self) -> usize {
        self.length
    }

    pub fn is_writable(self) -> bool {
        self.is_writable
    }

    /// Leaves `into` as it is if the bytes are not all there.
    #[inline]
    pub fn read(self, offset: usize, into: &mut [u8]) {
        if offset.checked_add(into.len()).is_some_and(|end| end <= self.length) {
            unsafe { self.start.add(offset).copy_to_nonoverlapping(into.as_mut_ptr(), into.len()) }
        }
    }

    /// Does nothing if the bytes do not all fit.
    #[inline]
    pub fn write(self, offset: usize, bytes: &[u8]) {
        if self.is_writable && offset.checked_add(bytes.len()).is_some_and(|end| end <= self.length)
        {
            unsafe { self.start.add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
        }
    }

    pub fn to_vec(self) -> Vec<u8> {
        let mut bytes = vec![0; self.length];
        self.read(0, &mut bytes);
        bytes
    }
}
