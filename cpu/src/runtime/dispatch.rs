//! Spreads a dispatch's groups over threads, and calls the generated code.
//!
//! The `unsafe` here is that call and its calls back. The code touches only the memory that its
//! footprint claims, and that the descriptors bound.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use hlslc_frontend::{Diagnostic, Span};

use super::Resource;
use super::bindings::Bindings;
use super::sanitizer::earliest_faults;
use super::server::{Findings, Server};
use crate::Kernel;
use crate::abi::{Environment, MAX_VECTOR_BYTES, RunGroup, Table};

/// As in Direct3D.
const MAX_GROUPS: u32 = 65535;

/// Generated code spills to the stack. Untouched pages cost nothing.
const STACK_BYTES: usize = 256 << 20;

/// Each thread takes about this many batches, so that none is left waiting for long.
const BATCHES_PER_THREAD: u64 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub threads: Option<NonZero<usize>>,
    pub time: Option<Duration>,
}

#[derive(Default)]
pub struct Outcome {
    /// Group by group.
    pub printed: String,
    pub errors: Vec<Diagnostic>,
}

/// What the threads share.
struct Job<'a> {
    kernel: &'a Kernel,
    bindings: Bindings<'a>,
    groups: [u64; 3],
    batch: u64,
    next_group: AtomicU64,
    stop: AtomicBool,
}

// Descriptors are only read, and `Memory` explains the bytes that they lead to.
unsafe impl Sync for Job<'_> {}

impl Kernel {
    /// The calling thread works too, so it needs a large stack.
    pub fn dispatch(
        &self,
        resources: &[(String, Resource)],
        groups: [u32; 3],
        limits: Limits,
    ) -> Outcome {
        let error = |message: String| Diagnostic::error(Span::NONE, message);
        if groups.iter().any(|&count| count > MAX_GROUPS) {
            let errors =
                vec![error(format!("a dispatch has at most {MAX_GROUPS} groups along each axis"))];
            return Outcome { errors, ..Outcome::default() };
        }
        let bindings = match Bindings::new(&self.interface, resources) {
            Ok(bindings) => bindings,
            Err(errors) => return Outcome { errors, ..Outcome::default() },
        };
        let groups = groups.map(u64::from);
        let total: u64 = groups.iter().product();
        let threads = limits.threads.or_else(|| thread::available_parallelism().ok());
        let threads = threads.map_or(1, |count| count.get() as u64).min(total).max(1);
        let batch = (total / threads / BATCHES_PER_THREAD).max(1);
        let job =
            Job { kernel: self, bindings, groups, batch, next_group: 0.into(), stop: false.into() };
        let mut all = job.run(threads, limits.time);

        let mut printed: Vec<_> =
            all.iter_mut().flat_map(|findings| findings.printed.drain(..)).collect();
        printed.sort_by_key(|&(group, _)| group);
        let mut errors = earliest_faults(all.into_iter().flat_map(|findings| findings.faults));
        if let Some(time) = limits.time.filter(|_| job.stop.load(Relaxed)) {
            errors.push(error(format!("the dispatch did not end within {time:?}")));
        }
        Outcome { printed: printed.into_iter().map(|(_, text)| text).collect(), errors }
    }
}

impl Job<'_> {
    fn run(&self, threads: u64, time: Option<Duration>) -> Vec<Findings> {
        thread::scope(|scope| {
            let (running, finished) = channel::<()>();
            if let Some(time) = time {
                scope.spawn(move || {
                    self.stop.store(
                        finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout),
                        Relaxed,
                    )
                });
            }
            // If the system has no more threads to give, the others do the work.
            let spawn = |_| {
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || self.work())
                    .ok()
            };
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            let mut all = vec![self.work()];
            all.extend(
                helpers
                    .into_iter()
                    .map(|helper| helper.join().unwrap_or_else(|it| std::panic::resume_unwind(it))),
            );
            drop(running);
            all
        })
    }

    fn work(&self) -> Findings {
        let Job { kernel, groups: [width, height, depth], batch, .. } = *self;
        let table = |all: &[_]| Table { descriptors: all.as_ptr(), count: all.len() as u32 - 1 };
        let tables: Vec<_> = self.bindings.descriptors().map(table).collect();
        let footprint = kernel.footprint;
        let mut scratch = [footprint.shared, footprint.frames, footprint.exchange]
            .map(|bytes| vec![0u8; bytes as usize + MAX_VECTOR_BYTES as usize]);
        let [shared, frames, exchange] = scratch.each_mut().map(|bytes| {
            let start = bytes.as_mut_ptr();
            start.wrapping_add(start.align_offset(MAX_VECTOR_BYTES as usize))
        });
        let exchange = std::ptr::slice_from_raw_parts_mut(
            exchange.cast(),
            footprint.exchange as usize / size_of::<u32>(),
        );
        let mut worker = Worker { server: Server::new(kernel, &self.bindings), exchange };
        let worker = &raw mut worker;
        let environment = Environment {
            tables: tables.as_ptr(),
            shared,
            frames,
            exchange: exchange.cast(),
            stop: &self.stop,
            serve,
            server: worker.cast(),
        };
        let run_group = unsafe { std::mem::transmute::<*const (), RunGroup>(kernel.code.entry) };

        let total = width * height * depth;
        let batches = std::iter::repeat_with(|| self.next_group.fetch_add(batch, Relaxed))
            .take_while(|&first| first < total);
        for group in batches
            .flat_map(|first| first..total.min(first + batch))
            .take_while(|_| !self.stop.load(Relaxed))
        {
            let [x, y, z] =
                [group % width, group / width % height, group / width / height].map(|it| it as u32);
            unsafe {
                (*worker).server.begin_group(group, [x, y, z]);
                run_group(&environment, x, y, z);
            }
        }
        unsafe { (*worker).server.take_findings() }
    }
}

struct Worker<'a> {
    server: Server<'a>,
    exchange: *mut [u32],
}

unsafe extern "C" fn serve(worker: *mut c_void, site: u32, wave: u32) {
    let Worker { server, exchange } = unsafe { &mut *worker.cast() };
    server.serve(site, wave, unsafe { &mut **exchange });
}
