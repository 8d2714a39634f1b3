//! Calls on objects that may be the client's own.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::{Bool, Class, Error, Guid, Out, Outcome, Ulong, WideChar, wide};
use crate::ids;

/// `IDxcBlob`.
pub enum Blob {}
/// `IDxcIncludeHandler`.
pub enum IncludeHandler {}
/// `IMalloc`.
pub enum Allocator {}

/// A counted reference to an object, as the interface `K`.
#[repr(transparent)]
pub struct Com<K = ()>(NonNull<*const *const ()>, PhantomData<K>);

// SAFETY: DXC too keeps a client's objects in its own, which any thread may use.
unsafe impl<K> Send for Com<K> {}
unsafe impl<K> Sync for Com<K> {}

/// Calls the function in a slot of the object's table, which must have this signature.
macro_rules! call {
    ($object:expr, $slot:literal, ($($value:expr => $ty:ty),*) $(-> $result:ty)?) => {{
        type Function = unsafe extern "system" fn(NonNull<*const *const ()>, $($ty),*) $(-> $result)?;
        // SAFETY: the object is alive, and its interface has this function in this slot.
        unsafe { $object.0.read().add($slot).cast::<Function>().read()($object.0, $($value),*) }
    }};
}

fn succeeded(code: u32) -> Outcome {
    Error(code).unless(code as i32 >= 0)
}

impl<K> Com<K> {
    pub(super) fn from_raw(pointer: NonNull<*const *const ()>) -> Self {
        Self(pointer, PhantomData)
    }

    fn cast<L>(self) -> Com<L> {
        Com::from_raw(ManuallyDrop::new(self).0)
    }

    fn query(&self, id: &Guid) -> Result<Com, Error> {
        let mut found = None;
        succeeded(call!(self, 0, (id => &Guid, &mut found => &mut Option<Com>) -> u32))?;
        found.ok_or(Error::NO_INTERFACE)
    }

    /// Gives the caller the interface that it asks for.
    pub fn give_as(&self, id: Option<&Guid>, out: Out<Com>) -> Outcome {
        out.set(self.query(id.ok_or(Error::POINTER)?)?)
    }
}

impl<K> Clone for Com<K> {
    fn clone(&self) -> Self {
        call!(self, 1, () -> Ulong);
        Self::from_raw(self.0)
    }
}

impl<K> Drop for Com<K> {
    fn drop(&mut self) {
        call!(self, 2, () -> Ulong);
    }
}

impl Com<Blob> {
    /// A new object whose first interface is a blob.
    pub fn new_blob<T: Class>(value: T) -> Self {
        assert!(T::INTERFACES[0].ids.contains(&ids::BLOB));
        Com::new(value).cast()
    }

    pub(super) fn extent(&self) -> (*mut u8, usize) {
        let (start, size) = (call!(self, 3, () -> *mut u8), call!(self, 4, () -> usize));
        if start.is_null() { (NonNull::dangling().as_ptr(), 0) } else { (start, size) }
    }

    pub fn bytes(&self) -> &[u8] {
        let (start, size) = self.extent();
        // SAFETY: a blob's bytes last as long as it does.
        unsafe { std::slice::from_raw_parts(start, size) }
    }

    /// Replaces its first bytes. The client must have allowed that.
    pub fn overwrite(&mut self, bytes: &[u8]) {
        let (start, size) = self.extent();
        // SAFETY: no more is written than it has.
        unsafe { start.copy_from(bytes.as_ptr(), bytes.len().min(size)) };
    }

    pub fn code_page(&self) -> Option<u32> {
        let encoded = self.query(&ids::BLOB_ENCODING).ok()?;
        // There is room for a `BOOL` of either width.
        let (mut known, mut page) = (0u32, 0);
        let flag = (&raw mut known).cast();
        succeeded(call!(encoded, 5, (flag => *mut Bool, &mut page => &mut u32) -> u32)).ok()?;
        (known != 0).then_some(page)
    }
}

impl Com<IncludeHandler> {
    pub fn load(&self, path: &str) -> Option<Com<Blob>> {
        let (path, mut found) = (wide(path), None);
        let code = call!(self, 3, (path.as_ptr() => *const WideChar, &mut found => &mut Option<Com<Blob>>) -> u32);
        // After a failure the pointer means nothing, so it must not be released.
        let found = ManuallyDrop::new(found);
        succeeded(code).ok().and_then(|()| ManuallyDrop::into_inner(found))
    }
}

impl Com<Allocator> {
    pub(super) fn free(&self, memory: *mut u8) {
        call!(self, 5, (memory => *mut u8));
    }
}
