//! Random programs must compute what an interpreter says, at every level and on every target.
//!
//! `HLSLC_SEEDS=0..20000` chooses the programs, and `HLSLC_DXC=PATH` also says where DXC differs.

mod evaluate;
mod generate;
mod layout;
mod operations;
mod print;
mod program;
mod reflected;
mod shrink;

use std::ops::Range;
use std::panic::catch_unwind;
use std::process::Command;

use hlslc::cpu::Settings;
use layout::Buffer;
use program::{Home, LANES, Program};

use crate::harness::{Cpu, Shader, Target, Untranslatable, is_wanted};

const USUAL_COUNT: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Right,
    Wrong,
    /// The compiler refused it, or a validator refused the result.
    Invalid,
    /// dxil-spirv, which is not ours, could not make it run.
    Untranslatable,
}

#[derive(Clone, Copy, Debug)]
struct Build<'a> {
    target: Target,
    level: &'a str,
    dxc: Option<&'a str>,
    /// If it runs on the CPU, in place of a Vulkan device.
    cpu: Option<Settings>,
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("HLSLC_SEEDS") else { return 0..USUAL_COUNT as u64 };
    let ends = range.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    ends.expect("HLSLC_SEEDS is FIRST..END")
}

#[test]
fn random_programs_compute_what_the_interpreter_does() {
    let dxc = std::env::var("HLSLC_DXC").ok();
    let mut failures = Vec::new();
    for seed in seeds() {
        let program = generate::generate(seed);
        if is_wanted(&Cpu) {
            let cpu = Some(Settings::new().wave_size(4 << (seed % 3)));
            let build = Build { target: Target::Dxil, level: "-O3", dxc: None, cpu };
            let verdict = build.judge(&program);
            if verdict != Verdict::Right {
                println!("seed {seed}: on the CPU it is {verdict:?}");
                failures.push((program.clone(), build, verdict));
            }
        }
        for target in Shader::new("").targets() {
            let by_dxc = |level| {
                dxc.as_deref().map(|dxc| Build { target, level, dxc: Some(dxc), cpu: None })
            };
            for build in ["-O0", "-O3"].map(|level| Build { target, level, dxc: None, cpu: None }) {
                let verdict = build.judge(&program);
                if verdict == Verdict::Right {
                    continue;
                }
                let theirs = by_dxc(build.level).map(|build| build.judge(&program));
                println!(
                    "seed {seed}: {target:?} {} is {verdict:?}; DXC's is {theirs:?}",
                    build.level
                );
                if verdict != Verdict::Untranslatable {
                    failures.push((program.clone(), build, verdict));
                }
            }
            let theirs = by_dxc("-O3").filter(|_| target == Target::Dxil);
            if let Some(verdict) =
                theirs.map(|it| it.judge(&program)).filter(|&it| it != Verdict::Right)
            {
                println!("seed {seed}: DXC's DXIL is {verdict:?}");
            }
        }
    }
    println!("seeds {:?}: {} failures", seeds(), failures.len());
    assert!(failures.is_empty() || seeds().count() <= USUAL_COUNT, "run one seed to shrink it");
    if let Some((program, build, verdict)) = failures.into_iter().next() {
        let small = shrink::shrink(program, |program| build.judge(program) == verdict);
        let expected = evaluate::evaluate(&small).hashes;
        panic!(
            "{build:?} is {verdict:?}; the hashes should be {expected:?}\n{}",
            print::print(&small)
        );
    }
}

impl Build<'_> {
    fn judge(self, program: &Program) -> Verdict {
        let source = print::print(program);
        let encode = |home, values: Option<&[_]>, buffer| {
            let variable = program.variable_in(home).1;
            layout::encode(&variable.ty, values.unwrap_or(&variable.initial), buffer)
        };
        let shader = Shader::new(&source)
            .flags(&format!("{} -fvk-use-dx-layout", self.level))
            .buffer("u0", &[0u32; LANES])
            .buffer("u1", &encode(Home::Output, None, Buffer::Structured))
            .buffer("t0", &encode(Home::Input, None, Buffer::Structured))
            .buffer("b0", &encode(Home::ConstantBuffer, None, Buffer::Constant));
        let run = std::panic::AssertUnwindSafe(|| match self.dxc {
            Some(dxc) => shader.run_object(self.target, &self.compile_with(dxc, &source)),
            None if let Some(settings) = self.cpu => Ok(shader.run_on_cpu(settings, 1)),
            None => shader.run(self.target),
        });
        let contents = match catch_unwind(run) {
            Ok(Ok(contents)) => contents,
            Ok(Err(Untranslatable)) => return Verdict::Untranslatable,
            Err(_) => return Verdict::Invalid,
        };
        let expected = evaluate::evaluate(program);
        let outputs = encode(Home::Output, Some(&expected.outputs), Buffer::Structured);
        let words = |at: usize| contents[at].as_chunks().0.iter().copied().map(u32::from_le_bytes);
        // The sign of a float's zero is the compiler's to choose.
        let agrees = |(actual, wanted)| actual == wanted || (actual, wanted) == (1 << 31, 0);
        match words(0).eq(expected.hashes) && words(1).zip(outputs).all(agrees) {
            true => Verdict::Right,
            false => Verdict::Wrong,
        }
    }

    fn compile_with(self, dxc: &str, source: &str) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("test.hlsl"), source).unwrap();
        let mut command = Command::new(dxc);
        command
            .args(["-T", "cs_6_6", "test.hlsl", "-Fo", "object", self.level])
            .current_dir(&folder);
        if self.target == Target::Spirv {
            command.args(Shader::vulkan_flags()).arg("-fvk-use-dx-layout");
        }
        let output = command.output().expect("DXC starts");
        assert!(output.status.success(), "DXC says: {}", String::from_utf8_lossy(&output.stderr));
        std::fs::read(folder.path().join("object")).unwrap()
    }
}

#[test]
fn shrinking_leaves_only_what_the_failure_needs() {
    let has_switch = |program: &Program| print::print(program).contains("switch");
    let program = (0..).map(generate::generate).find(has_switch).unwrap();
    let small = print::print(&shrink::shrink(program, has_switch));
    assert!(
        small.contains("switch (0u %") && !small.contains("if (") && !small.contains("while"),
        "{small}"
    );
}
