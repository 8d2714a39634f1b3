//! Running compute shaders on the CPU.

use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use hlslc::cpu::{Error, Kernel, Resource, Settings};

use crate::compiler::hlslc_request;
use crate::foreign::{slice, string};
use crate::objects::{hlslc_channel, hlslc_sampler, hlslc_scene};
use crate::result::hlslc_result;

/// A compute shader as machine code. Any number of threads may dispatch it at once.
pub struct hlslc_kernel(Kernel);

/// One resource of a dispatch: a sampler, a scene, or else memory. Start from zeroes.
#[repr(C)]
pub struct hlslc_binding {
    /// A resource or constant; "Maps[2]"; "ResourceDescriptorHeap[2]"; or "register(t2, space1)".
    pub name: *const c_char,
    /// In Direct3D's layout. A texture goes row by row, then layer by layer, then level by level.
    pub data: *const c_void,
    /// In bytes.
    pub size: usize,
    /// Whether the shader may write to `data`, which then must not overlap another binding's.
    pub writable: bool,
    /// A texture's width, height, and depth or layers; or zeroes.
    pub extent: [u32; 3],
    /// A texture's mip levels, if it has more than one.
    pub levels: u32,
    /// A multisampled texture's samples.
    pub samples: u32,
    /// How many channels a texel has, or zero if its format is the shader's element type.
    pub channels: u32,
    /// How each of those is stored.
    pub channel: hlslc_channel,
    /// The counter of a structured buffer, or null.
    pub counter: *mut u32,
    pub sampler: *const hlslc_sampler,
    pub scene: *const hlslc_scene,
}

/// One dispatch. Start from zeroes, and set `struct_size`.
#[repr(C)]
pub struct hlslc_dispatch {
    /// `sizeof(hlslc_dispatch)`, which lets a later version add members here and to a binding.
    pub struct_size: usize,
    pub groups: [u32; 3],
    pub bindings: *const hlslc_binding,
    pub binding_count: usize,
    /// Zero for one on each core.
    pub threads: u32,
    /// Zero for no limit.
    pub timeout_milliseconds: u32,
}

/// Compiles a compute shader for the CPU. It always gives a result, for `hlslc_result_destroy` to
/// free, and sets `*kernel` to a kernel for `hlslc_kernel_destroy` to free, or to null.
///
/// A `wave_size` of zero is the default. With `check`, a dispatch fails if it makes a NaN or an
/// infinity, reads what is uninitialised, goes out of bounds, races on groupshared memory, or meets
/// a barrier with only part of a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_kernel_compile(
    request: *const hlslc_request,
    wave_size: u32,
    check: bool,
    kernel: *mut *mut hlslc_kernel,
) -> *mut hlslc_result {
    guarded(|| {
        let kernel = unsafe { kernel.as_mut() }.ok_or("'kernel' is null")?;
        *kernel = std::ptr::null_mut();
        let (source, options, files) =
            unsafe { request.as_ref().ok_or("the request is null")?.read() }?;
        let settings = Settings::new().check(check);
        let settings = if wave_size == 0 { settings } else { settings.wave_size(wave_size) };
        Ok(Kernel::compile(&source, &options, &files, settings).map(|compiled| {
            let result = hlslc_result::of_run(compiled.warnings(), "", Some(compiled.reflection()));
            *kernel = Box::into_raw(hlslc_kernel(compiled).into());
            result
        }))
    })
}

/// Frees a kernel, or does nothing with null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_kernel_destroy(kernel: *mut hlslc_kernel) {
    if !kernel.is_null() {
        drop(unsafe { Box::from_raw(kernel) });
    }
}

/// Runs every group. It always gives a result, whose text is what `printf` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_kernel_dispatch(
    kernel: *const hlslc_kernel,
    dispatch: *const hlslc_dispatch,
) -> *mut hlslc_result {
    guarded(|| {
        let (kernel, request) = unsafe { kernel.as_ref().zip(dispatch.as_ref()) }
            .ok_or("the kernel or the dispatch is null")?;
        if request.struct_size != size_of::<hlslc_dispatch>() {
            return Err(
                "'struct_size' is not the size of a dispatch that this library knows".into()
            );
        }
        let mut dispatch = kernel.0.dispatch(request.groups).threads(request.threads as usize);
        if request.timeout_milliseconds != 0 {
            dispatch = dispatch.timeout(Duration::from_millis(request.timeout_milliseconds.into()));
        }
        for binding in unsafe { slice(request.bindings, request.binding_count) } {
            dispatch = unsafe {
                dispatch.bind(string(binding.name, "a binding's name")?, binding.resource())
            };
        }
        Ok(dispatch.run().map(|printed| hlslc_result::of_run(&[], &printed, None)))
    })
}

/// The outer error says why nothing could start.
fn guarded(
    attempt: impl FnOnce() -> Result<Result<hlslc_result, Error>, String>,
) -> *mut hlslc_result {
    let outcome =
        catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(Err("internal compiler error".into()));
    let result = match outcome {
        Ok(Ok(result)) => result,
        Ok(Err(error)) => hlslc_result::of_run(error.diagnostics(), error.printed(), None),
        Err(refusal) => hlslc_result::new(Err(refusal)),
    };
    Box::into_raw(result.into())
}

impl hlslc_binding {
    /// Its pointers are as their comments say.
    unsafe fn resource(&self) -> Resource<'_> {
        let data = self.data.cast::<u8>();
        let mut resource = match unsafe { (self.sampler.as_ref(), self.scene.as_ref()) } {
            (Some(sampler), _) => return Resource::sampler(sampler.into()),
            (_, Some(scene)) => return Resource::scene(&scene.0),
            _ if self.writable && !data.is_null() => Resource::new_mut(unsafe {
                std::slice::from_raw_parts_mut(data.cast_mut(), self.size)
            }),
            _ if self.writable => Resource::new_mut::<u8>(&mut []),
            _ => Resource::new(unsafe { slice(data, self.size) }),
        };
        if let [width @ (1..), height, depth] = self.extent {
            resource = resource
                .texture(width, height.max(1), depth.max(1))
                .levels(self.levels.max(1))
                .samples(self.samples.max(1));
        }
        if self.channels != 0 {
            resource = resource.format(self.channel.format(self.channels));
        }
        match unsafe { self.counter.as_mut() } {
            Some(counter) => resource.counter(counter),
            None => resource,
        }
    }
}
