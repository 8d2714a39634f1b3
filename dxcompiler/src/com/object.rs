//! Makes objects with tables of virtual functions from Rust values and their methods.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU32, Ordering};

use super::parameters::Parameter;
use super::{Address, Com, Error, Guid, Out, Outcome, Ulong};
use crate::ids;

pub trait Class: Send + Sync + Sized + 'static {
    const INTERFACES: &'static [Interface<Self>];

    /// Whether this object has an interface that its class lists.
    fn offers(&self, _: Guid) -> bool {
        true
    }
}

/// One table, and the interfaces that it serves: each extends the one before.
pub struct Interface<T: 'static> {
    pub ids: &'static [Guid],
    pub table: &'static [Slot<T>],
}

/// An interface of `Self`, whose methods follow those of `IUnknown`.
macro_rules! interface {
    ([$($id:expr),*] $($method:expr),* $(,)?) => {{
        use $crate::com::object::Slot;
        $crate::com::Interface {
            ids: &[$($id),*],
            table: &[Slot::QUERY, Slot::ADD_REFERENCE, Slot::RELEASE, $(Slot::of($method)),*],
        }
    }};
}

/// The only interface of a [`Child`].
macro_rules! plain_interface {
    ($($method:expr),* $(,)?) => {
        &[$crate::com::Interface { ids: &[], table: &[$($crate::com::object::Slot::of($method)),*] }]
    };
}

pub(crate) use {interface, plain_interface};

/// A virtual function of an object that holds a `T`.
#[repr(transparent)]
pub struct Slot<T>(*const (), PhantomData<fn(&T)>);

impl<T: Class> Slot<T> {
    pub const QUERY: Self = Self(query::<T> as *const (), PhantomData);
    pub const ADD_REFERENCE: Self = Self(add_reference::<T> as *const (), PhantomData);
    pub const RELEASE: Self = Self(release::<T> as *const (), PhantomData);

    pub const fn of<F: Method<T, P>, P>(_: F) -> Self {
        assert!(size_of::<F>() == 0, "a method must be a function that captures nothing");
        Self(F::THUNK, PhantomData)
    }
}

/// A function of `&T` and the parameters in the tuple `P`.
pub trait Method<T, P>: Copy {
    const THUNK: *const ();
}

macro_rules! methods {
    () => { methods!(@one); };
    ($first:ident $($rest:ident)*) => { methods!(@one $first $($rest)*); methods!($($rest)*); };
    (@one $($P:ident)*) => {
        impl<T: Class, F, R: Return, $($P: Parameter),*> Method<T, ($($P,)*)> for F
        where
            F: Fn(&T, $($P),*) -> R + Copy,
        {
            const THUNK: *const () = {
                #[allow(non_snake_case)]
                extern "system" fn thunk<T: Class, F, R: Return, $($P: Parameter),*>(
                    this: &Face<T>, $($P: $P),*
                ) -> R::Raw
                where
                    F: Fn(&T, $($P),*) -> R,
                {
                    $($P.prepare();)*
                    // SAFETY: `Slot::of` was given an `F`, and saw that it has no bytes.
                    let method: F = unsafe { std::mem::zeroed() };
                    guarded(|| method(&this.object().value, $($P),*))
                }
                thunk::<T, F, R, $($P),*> as *const ()
            };
        }
    };
}

methods!(P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11 P12);

/// What a method can return.
pub trait Return {
    type Raw;
    const AFTER_PANIC: Self;

    fn into_raw(self) -> Self::Raw;
}

impl Return for Outcome {
    type Raw = u32;
    const AFTER_PANIC: Self = Err(Error::UNEXPECTED);

    fn into_raw(self) -> u32 {
        Error::code_of(self)
    }
}

macro_rules! returned {
    ($($ty:ty as $raw:ty = $after_panic:expr;)*) => {$(
        impl Return for $ty {
            type Raw = $raw;
            const AFTER_PANIC: Self = $after_panic;

            fn into_raw(self) -> $raw {
                self.into()
            }
        }
    )*};
}

returned! {
    // Headers differ on the width of `BOOL`, and a whole word suits them all.
    bool as u32 = false;
    u32 as u32 = 0;
    u64 as u64 = 0;
    usize as usize = 0;
    Address as Address = Address::NULL;
}

/// Keeps a panic from reaching the caller.
pub fn guarded<R: Return>(run: impl FnOnce() -> R) -> R::Raw {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or(R::AFTER_PANIC).into_raw()
}

/// What a pointer to an interface points to.
#[repr(C)]
struct Face<T> {
    table: *const Slot<T>,
    object: NonNull<Object<T>>,
}

impl<T> Face<T> {
    fn object(&self) -> &Object<T> {
        // SAFETY: an object owns its faces, so it outlives them.
        unsafe { self.object.as_ref() }
    }
}

struct Object<T> {
    references: AtomicU32,
    /// One for each of the class's interfaces.
    faces: Vec<Face<T>>,
    value: T,
}

impl<T: Class> Object<T> {
    fn allocate(value: T) -> NonNull<Self> {
        let object = Self { references: AtomicU32::new(1), faces: Vec::new(), value };
        let mut object = NonNull::from(Box::leak(Box::new(object)));
        let faces = T::INTERFACES.iter().map(|it| Face { table: it.table.as_ptr(), object });
        let faces = faces.collect();
        // SAFETY: nothing else refers to it yet.
        unsafe { object.as_mut().faces = faces };
        object
    }

    /// A pointer to one of its faces, which takes over one of its references.
    fn face<K>(&self, index: usize) -> Com<K> {
        Com::from_raw(NonNull::from(&self.faces[index]).cast())
    }
}

impl Com {
    /// A new object, as its first interface.
    pub fn new<T: Class>(value: T) -> Self {
        // SAFETY: it has just been allocated.
        unsafe { Object::allocate(value).as_ref() }.face(0)
    }
}

extern "system" fn query<T: Class>(this: &Face<T>, id: Option<&Guid>, out: Out<Com>) -> u32 {
    out.prepare();
    guarded(|| {
        let (object, id) = (this.object(), *id.ok_or(Error::POINTER)?);
        let has = |it: &Interface<T>| {
            id == ids::UNKNOWN || it.ids.contains(&id) && object.value.offers(id)
        };
        let index = T::INTERFACES.iter().position(has).ok_or(Error::NO_INTERFACE)?;
        add_reference(this);
        out.set(object.face(index))
    })
}

extern "system" fn add_reference<T>(this: &Face<T>) -> Ulong {
    (this.object().references.fetch_add(1, Ordering::Relaxed) + 1).into()
}

extern "system" fn release<T>(this: NonNull<Face<T>>) -> Ulong {
    // SAFETY: the caller gives up a reference, and only the last one frees the object.
    unsafe {
        let object = this.as_ref().object;
        let left = object.as_ref().references.fetch_sub(1, Ordering::AcqRel) - 1;
        if left == 0 {
            drop(Box::from_raw(object.as_ptr()));
        }
        left.into()
    }
}

/// An object that counts no references, and lives as long as its owner.
pub struct Child<T: Class>(NonNull<Object<T>>);

// SAFETY: it is a box of a `T`, which every class must allow to be sent and shared.
unsafe impl<T: Class> Send for Child<T> {}
unsafe impl<T: Class> Sync for Child<T> {}

impl<T: Class> Child<T> {
    pub fn new(value: T) -> Self {
        Self(Object::allocate(value))
    }

    fn object(&self) -> &Object<T> {
        // SAFETY: only dropping `self` frees it.
        unsafe { self.0.as_ref() }
    }

    pub fn address(&self) -> Address {
        Address::of(&self.object().faces)
    }
}

impl<T: Class> std::ops::Deref for Child<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object().value
    }
}

impl<T: Class> Drop for Child<T> {
    fn drop(&mut self) {
        // SAFETY: it came from a box, and has no other owner.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}
