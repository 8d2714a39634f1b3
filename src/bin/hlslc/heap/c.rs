//! C's allocation functions, in place of glibc's.
//!
//! None calls another: the optimiser knows them by name, and would assume that there is no header.

use std::ffi::c_int;
use std::ptr::copy_nonoverlapping;

use super::{ALIGNMENT, allocate, release, zeroed};

/// C frees without a size, so this stands just before what it is given.
#[repr(C)]
struct Header {
    block: *mut u8,
    size: usize,
}

unsafe fn header_of(memory: *mut u8) -> *mut Header {
    unsafe { memory.cast::<Header>().sub(1) }
}

unsafe fn usable_size(memory: *mut u8) -> usize {
    let Header { block, size } = unsafe { header_of(memory).read() };
    size - (memory.addr() - block.addr())
}

#[inline]
pub unsafe fn release_with_header(memory: *mut u8) {
    if !memory.is_null() {
        unsafe {
            let Header { block, size } = header_of(memory).read();
            release(block, size);
        }
    }
}

pub unsafe fn move_to(new: *mut u8, size: usize, old: *mut u8) -> *mut u8 {
    if !new.is_null() && !old.is_null() {
        unsafe {
            copy_nonoverlapping(old, new, size.min(usable_size(old)));
            release_with_header(old);
        }
    }
    new
}

#[inline]
pub fn with_header(alignment: usize, size: usize) -> *mut u8 {
    let size = size.saturating_add(alignment);
    let block = allocate(size);
    if block.is_null() {
        return block;
    }
    unsafe {
        let memory = block.add(alignment - (block.addr() & (alignment - 1)));
        header_of(memory).write(Header { block, size });
        memory
    }
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut u8 {
    with_header(ALIGNMENT, size)
}

#[unsafe(no_mangle)]
extern "C" fn memalign(alignment: usize, size: usize) -> *mut u8 {
    with_header(alignment.max(ALIGNMENT), size)
}

#[unsafe(no_mangle)]
extern "C" fn aligned_alloc(alignment: usize, size: usize) -> *mut u8 {
    with_header(alignment.max(ALIGNMENT), size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(result: *mut *mut u8, alignment: usize, size: usize) -> c_int {
    let memory = with_header(alignment.max(ALIGNMENT), size);
    unsafe { result.write(memory) };
    if memory.is_null() { libc::ENOMEM } else { 0 }
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    let size = count.saturating_mul(size);
    unsafe { zeroed(with_header(ALIGNMENT, size), size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(memory: *mut u8, size: usize) -> *mut u8 {
    unsafe { move_to(with_header(ALIGNMENT, size), size, memory) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(memory: *mut u8) {
    unsafe { release_with_header(memory) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc_usable_size(memory: *mut u8) -> usize {
    if memory.is_null() { 0 } else { unsafe { usable_size(memory) } }
}
