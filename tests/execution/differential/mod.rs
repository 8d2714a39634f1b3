//! Random programs must compute what an interpreter says, at every level and on every target.
//!
//! `HLSLC_SEEDS=0..20000` chooses the programs, and `HLSLC_DXC=PATH` also says where DXC differs.

mod dxil;
mod evaluate;
mod generate;
mod layout;
mod operations;
mod print;
mod program;
mod reflected;
mod shrink;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use hlslc::cpu::Settings;
use layout::Buffer;
use program::{Home, LANES, Program};

use crate::harness::{Cpu, Shader, Target, is_wanted};

const USUAL_COUNT: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Right,
    Wrong,
    /// The compiler refused it, or a validator refused the result.
    Invalid,
    /// GLSL or WGSL lacks something that it uses.
    Inexpressible,
}

#[derive(Clone, Copy, Debug)]
struct Build<'a> {
    target: Target,
    level: &'a str,
    dxc: Option<&'a str>,
    /// If it runs on the CPU, in place of the target.
    cpu: Option<Settings>,
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("HLSLC_SEEDS") else { return 0..USUAL_COUNT as u64 };
    let ends = range.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    ends.expect("HLSLC_SEEDS is FIRST..END")
}

fn builds(seed: u64) -> Vec<Build<'static>> {
    let build = |target, level| Build { target, level, dxc: None, cpu: None };
    let (shader, cpu) = (Shader::new(""), Some(Settings::new().wave_size(4 << (seed % 3))));
    let objects = shader.targets().into_iter().flat_map(|it| [build(it, "-O0"), build(it, "-O3")]);
    let texts = shader.translations().into_iter().map(|target| build(target, "-O3"));
    let native = is_wanted(&Cpu).then_some(Build { cpu, ..build(Target::Dxil, "-O3") });
    objects.chain(texts).chain(native).collect()
}

#[test]
fn random_programs_compute_what_the_interpreter_does() {
    let dxc = std::env::var("HLSLC_DXC").ok();
    let mut failures = Vec::new();
    for seed in seeds() {
        // In case a driver crashes.
        println!("seed {seed}");
        let program = generate::generate(seed);
        for build in builds(seed) {
            let verdict = build.judge(&program);
            if matches!(verdict, Verdict::Wrong | Verdict::Invalid) {
                println!("seed {seed}: {build:?} is {verdict:?}");
                failures.push((program.clone(), build, verdict));
            }
            let dxc = dxc.as_deref().filter(|_| build.target == Target::Spirv);
            match dxc.map(|_| Build { dxc, ..build }.judge(&program)) {
                None | Some(Verdict::Right) => {}
                Some(theirs) => {
                    println!("seed {seed}: DXC's SPIR-V at {} is {theirs:?}", build.level)
                }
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
        let contents = match catch_unwind(AssertUnwindSafe(|| self.run(&shader, &source))) {
            Ok(Some(contents)) => contents,
            Ok(None) => return Verdict::Inexpressible,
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

    fn run(self, shader: &Shader, source: &str) -> Option<Vec<Vec<u8>>> {
        Some(match (self.cpu, self.dxc, self.target) {
            (Some(settings), ..) => shader.run_on_cpu(settings, 1),
            (_, Some(dxc), _) => shader.run_spirv(&self.compile_with(dxc, source)),
            (.., Target::Spirv) => shader.run_spirv(shader.compile(Target::Spirv).object()),
            (.., Target::Dxil) => {
                let mut contents = shader.contents();
                let named = ["u0", "u1", "t0", "b0"].into_iter().zip(&mut contents);
                let mut buffers: Vec<_> =
                    named.map(|(name, it)| (name, it.len() / LANES, it)).collect();
                dxil::run(shader.compile(Target::Dxil).text(), &mut buffers);
                contents
            }
            _ => shader.dispatch_as(self.target, 1)?,
        })
    }

    fn compile_with(self, dxc: &str, source: &str) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("test.hlsl"), source).unwrap();
        let mut command = Command::new(dxc);
        command.args(["-T", "cs_6_6", "test.hlsl", "-Fo", "object", self.level]);
        command.args(Shader::vulkan_flags()).arg("-fvk-use-dx-layout").current_dir(&folder);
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
