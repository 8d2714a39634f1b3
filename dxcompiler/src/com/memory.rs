//! The bytes of a blob, which the client may write to and may own.

use std::ops::Range;

use super::{Address, Allocator, Blob, Com, Data};

pub struct Memory {
    start: *mut u8,
    size: usize,
    owner: Owner,
}

enum Owner {
    /// The client keeps the bytes for as long as it uses the blob.
    Client,
    Vector(#[expect(dead_code, reason = "it is kept for its bytes")] Vec<u8>),
    Blob(#[expect(dead_code, reason = "it is kept for its bytes")] Com<Blob>),
    /// With the start of the allocation.
    Allocator(Com<Allocator>, *mut u8),
}

// SAFETY: the library only reads the bytes, and each owner may be dropped on any thread.
unsafe impl Send for Memory {}
unsafe impl Sync for Memory {}

impl From<Vec<u8>> for Memory {
    fn from(mut bytes: Vec<u8>) -> Self {
        Self { start: bytes.as_mut_ptr(), size: bytes.len(), owner: Owner::Vector(bytes) }
    }
}

impl From<Com<Blob>> for Memory {
    fn from(blob: Com<Blob>) -> Self {
        let (start, size) = blob.extent();
        Self { start, size, owner: Owner::Blob(blob) }
    }
}

impl Memory {
    /// The client's bytes. An allocator frees them in the end.
    pub fn of_client(data: Data, size: u32, allocator: Option<Com<Allocator>>) -> Self {
        let (start, size) = (data.0.cast_mut(), data.get(size as usize).len());
        let owner = allocator.map_or(Owner::Client, |it| Owner::Allocator(it, start));
        Self { start, size, owner }
    }

    pub fn narrow(mut self, range: Range<usize>) -> Option<Self> {
        self.size = self.bytes().get(range.clone())?.len();
        self.start = self.start.wrapping_add(range.start);
        Some(self)
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the owner keeps so many bytes alive.
        if self.size == 0 {
            &[]
        } else {
            unsafe { std::slice::from_raw_parts(self.start, self.size) }
        }
    }

    /// With no bytes, it still reads as an empty string of any width.
    pub fn address(&self) -> Address {
        if self.size == 0 { Address::of(&[0u32]) } else { Address(self.start.cast()) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Owner::Allocator(allocator, start) = &self.owner {
            allocator.free(*start);
        }
    }
}
