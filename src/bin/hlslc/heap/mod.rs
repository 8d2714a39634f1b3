//! The command's allocator, for Rust and for LLVM.
//!
//! A compile lasts milliseconds, and much of that is the kernel handing out pages. General
//! allocators spread a small heap over several huge pages or fault on each small one. This one
//! packs a thread's blocks end to end in huge pages, and keeps freed ones in a list for each size.
//! Only the largest go back to the system, which suits a process that is soon to end.

// It exports C's allocation functions, and is made of raw memory.
#![allow(unsafe_code)]

mod c;

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::{copy_nonoverlapping, null_mut};

const ALIGNMENT: usize = 16;
const HUGE_PAGE: usize = 2 << 20;
/// How much address space a thread takes at a time.
const REGION: usize = 32 << 20;
/// A larger block is a mapping of its own.
const LARGEST: usize = 8 << 20;
/// Up to this size, classes go in steps of `ALIGNMENT`. Above it each doubling has four.
const FINE: usize = 512;
/// Smaller blocks are cut from spans of at least this size.
const SPAN: usize = 32 << 10;
const CLASSES: usize = class_of(LARGEST) + 1;

const fn class_of(size: usize) -> usize {
    if size <= FINE {
        return size.div_ceil(ALIGNMENT);
    }
    let step = (size - 1).ilog2() - 2;
    FINE / ALIGNMENT + 4 * (step + 2 - FINE.ilog2()) as usize + ((size - 1) >> step) - 3
}

const fn size_of_class(class: usize) -> usize {
    match class.checked_sub(FINE / ALIGNMENT + 1) {
        None => class * ALIGNMENT,
        Some(coarse) => (FINE / 4 * (5 + coarse % 4)) << (coarse / 4),
    }
}

/// Memory that has not been handed out.
struct Stretch {
    next: Cell<*mut u8>,
    left: Cell<usize>,
}

impl Stretch {
    const fn empty() -> Self {
        Self { next: Cell::new(null_mut()), left: Cell::new(0) }
    }

    /// Calls `refill` for another stretch, which may be null, if this one is too short.
    #[inline]
    fn cut(&self, size: usize, refill: impl FnOnce() -> (*mut u8, usize)) -> *mut u8 {
        let (block, left) = match self.left.get() {
            left if left >= size => (self.next.get(), left),
            _ => refill(),
        };
        if !block.is_null() {
            self.next.set(block.wrapping_add(size));
            self.left.set(left - size);
        }
        block
    }
}

/// A block belongs to whichever thread frees it, so threads share nothing.
struct Heap {
    /// The first word of a free block points to the next.
    free: [Cell<*mut u8>; CLASSES],
    span: Stretch,
    region: Stretch,
}

thread_local! {
    static HEAP: Heap = const {
        let free = [const { Cell::new(null_mut()) }; CLASSES];
        Heap { free, span: Stretch::empty(), region: Stretch::empty() }
    };
}

impl Heap {
    #[inline]
    fn reuse(&self, class: usize) -> Option<*mut u8> {
        let block = Some(self.free[class].get()).filter(|block| !block.is_null())?;
        self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
        Some(block)
    }

    #[inline]
    fn take(&self, class: usize) -> *mut u8 {
        self.reuse(class).unwrap_or_else(|| match size_of_class(class) {
            size if size <= SPAN / 8 => self.span.cut(size, || self.new_span()),
            size => self.untouched(size),
        })
    }

    /// One stage's lists, once freed, become the next stage's nodes.
    #[cold]
    fn new_span(&self) -> (*mut u8, usize) {
        let freed = |class| Some((self.reuse(class)?, size_of_class(class)));
        (class_of(SPAN)..CLASSES).find_map(freed).unwrap_or_else(|| (self.untouched(SPAN), SPAN))
    }

    #[cold]
    fn untouched(&self, size: usize) -> *mut u8 {
        self.region.cut(size, || {
            let start = map(REGION + HUGE_PAGE);
            (start.map_addr(|address| address.next_multiple_of(HUGE_PAGE)), REGION)
        })
    }
}

fn or_null(mapping: *mut libc::c_void) -> *mut u8 {
    if mapping == libc::MAP_FAILED { null_mut() } else { mapping.cast() }
}

/// Zeros, in huge pages if the system has them.
#[cold]
fn map(size: usize) -> *mut u8 {
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    unsafe {
        let mapping = libc::mmap(null_mut(), size, access, kind, -1, 0);
        libc::madvise(mapping, size, libc::MADV_HUGEPAGE);
        or_null(mapping)
    }
}

/// `size` is not zero.
#[inline]
fn allocate(size: usize) -> *mut u8 {
    if size > LARGEST { map(size) } else { HEAP.with(|heap| heap.take(class_of(size))) }
}

#[inline]
unsafe fn release(block: *mut u8, size: usize) {
    if size > LARGEST {
        return unsafe { _ = libc::munmap(block.cast(), size) };
    }
    HEAP.with(|heap| unsafe {
        block.cast::<*mut u8>().write(heap.free[class_of(size)].replace(block));
    });
}

unsafe fn resize(block: *mut u8, old: usize, new: usize) -> *mut u8 {
    if old.min(new) > LARGEST {
        return or_null(unsafe { libc::mremap(block.cast(), old, new, libc::MREMAP_MAYMOVE) });
    }
    if old.max(new) <= LARGEST && class_of(old) == class_of(new) {
        return block;
    }
    let moved = allocate(new);
    if !moved.is_null() {
        unsafe {
            copy_nonoverlapping(block, moved, old.min(new));
            release(block, old);
        }
    }
    moved
}

pub struct Allocator;

unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match layout.align() {
            ..=ALIGNMENT => allocate(layout.size()),
            alignment => c::with_header(alignment, layout.size()),
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match layout.align() {
            ..=ALIGNMENT => unsafe { release(block, layout.size()) },
            _ => unsafe { c::release_with_header(block) },
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { zeroed(self.alloc(layout), layout.size()) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match layout.align() {
            ..=ALIGNMENT => unsafe { resize(block, layout.size(), size) },
            alignment => unsafe { c::move_to(c::with_header(alignment, size), size, block) },
        }
    }
}

unsafe fn zeroed(block: *mut u8, size: usize) -> *mut u8 {
    if !block.is_null() && size <= LARGEST {
        unsafe { block.write_bytes(0, size) };
    }
    block
}

// Each size has the smallest class that holds it.
const _: () = {
    let mut class = 1;
    while class < CLASSES {
        let (least, most) = (size_of_class(class - 1) + 1, size_of_class(class));
        assert!(class_of(least) == class && class_of(most) == class);
        assert!(most.is_multiple_of(ALIGNMENT));
        class += 1;
    }
};
