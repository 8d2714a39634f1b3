//! Runs the kernels in `bench/kernels` with `hlslc::cpu`, and on a Vulkan device such as lavapipe.
//!
//!     cargo bench --bench cpu [-- NAME]
//!
//! Both use every core. A time is the shortest of several dispatches, without compiling.

#[allow(dead_code, unused_imports)]
#[path = "../tests/execution/harness/mod.rs"]
mod harness;

use std::error::Error;
use std::time::{Duration, Instant};

use harness::timing::Work;
use harness::{Data, kernels};
use hlslc::cpu::Settings;

const RUNS: u32 = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let filter =
        std::env::args().skip(1).find(|argument| argument != "--bench").unwrap_or_default();
    println!(
        "{}, on {} cores",
        harness::timing::device_name(),
        std::thread::available_parallelism()?
    );
    println!(
        "{:16}{:>12}{:>12}{:>12}{:>8}  values that differ",
        "", "compile", "hlslc", "Vulkan", "ratio"
    );
    let (mut shader, mut ratios) = (kernels::resources(), Vec::new());
    for kernels::Kernel { name, source, groups } in
        kernels::all().into_iter().filter(|it| it.name.contains(&filter))
    {
        shader.set_source(&source);
        let start = Instant::now();
        let kernel = shader.compile_for_cpu(Settings::new());
        let (compile, mut contents, mut ours) = (start.elapsed(), shader.contents(), Duration::MAX);
        // The device runs once before its clock starts, and atomics must add up to the same.
        for _ in 0..=RUNS {
            let start = Instant::now();
            shader.bind_on_cpu(kernel.dispatch(groups), &mut contents).run()?;
            ours = ours.min(start.elapsed());
        }
        let (theirs, expected) =
            shader.time(&Work::Dispatch { module: &shader.spirv(), groups }, RUNS)?;

        let share =
            contents.last().zip(expected.last()).map_or(1.0, |(a, b)| differing(a, b)) * 100.0;
        let [compile, ours, theirs] = [compile, ours, theirs].map(|time| time.as_secs_f64() * 1e3);
        ratios.push(ours / theirs);
        println!(
            "{name:16}{compile:9.1} ms{ours:9.2} ms{theirs:9.2} ms{:8.3}  {share:.4}%",
            ours / theirs
        );
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("{:52}{mean:8.3}", "geometric mean");
    Ok(())
}

/// The share of written words that differ: floats by more than a thousandth, and integers at all.
fn differing(ours: &[u8], theirs: &[u8]) -> f64 {
    let words = |bytes| <[u8]>::chunks_exact(bytes, 4).map(u32::from_bytes);
    let written: Vec<_> = words(ours).zip(words(theirs)).filter(|&pair| pair != (0, 0)).collect();
    assert!(!written.is_empty(), "the kernel computes nothing");
    let is_near = |a: f32, b: f32| b.is_normal() && (a - b).abs() <= 1e-3 * b.abs().max(1.0);
    let differs = |&&(a, b): &&(u32, u32)| a != b && !is_near(f32::from_bits(a), f32::from_bits(b));
    written.iter().filter(differs).count() as f64 / written.len() as f64
}
