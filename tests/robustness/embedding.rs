//! What a host that loads the compiler may count on.

use std::io;
use std::process::{Command, Stdio};

use hlslc::{Compiler, Files, MemoryFiles, Options, Source};

use crate::folder::Folder;

const SHADER: &str = "#include \"shared.h\"
    RWStructuredBuffer<Item> items;
    float4 main(float4 at : SV_Position) : SV_Target {
        Item item = items[at.x];
        for (uint i = 0; i < SEED % 4; i++) item.weights[i] += at.y * SEED;
    #if SEED % 5 == 0
        missing();
    #endif
        return item.weights[at.z];
    }";
const HEADER: &str = "#pragma once\nstruct Item { float weights[4]; };";

fn project() -> Folder {
    Folder::new().with("a.hlsl", SHADER).with("shared.h", HEADER)
}

#[test]
fn threads_and_earlier_compiles_change_nothing() {
    let flags = |seed: usize| [format!("-DSEED={seed}"), ["-O3", "-spirv", "-Zi"][seed % 3].into()];
    let folder = project();
    let from_program = |seed| {
        let [define, mode] = flags(seed);
        folder.compile(&["a.hlsl", &define, &mode]).map(|(object, _)| object).unwrap_or_default()
    };
    let expected: Vec<_> = (0..12).map(from_program).collect();
    assert_eq!(expected.iter().filter(|object| object.is_empty()).count(), 3);

    let (compiler, source) = (Compiler::new(), Source::new("a.hlsl", SHADER));
    let files = MemoryFiles::new().with("shared.h", HEADER);
    let work = |thread: usize| {
        for seed in (0..expected.len()).map(|step| (step * 5 + thread) % expected.len()) {
            let options = Options::new("ps_6_0").unwrap().arguments(flags(seed)).unwrap();
            assert!(
                compiler.compile(&source, &options, &files).object() == expected[seed],
                "{seed}"
            );
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|thread| _ = scope.spawn(move || work(thread))));
}

#[test]
fn the_working_folder_changes_nothing() {
    let arguments = ["a.hlsl", "-DSEED=3", "-Zi", "-Zss"];
    assert!(project().compile(&arguments).unwrap() == project().compile(&arguments).unwrap());
}

struct Panicking;

impl Files for Panicking {
    fn read(&self, _: &str) -> io::Result<Option<Source>> {
        panic!("a staged fault")
    }
}

#[test]
fn a_fault_is_a_diagnostic_and_the_compiler_goes_on() {
    let (compiler, source) = (Compiler::new(), Source::new("a.hlsl", SHADER));
    let options = Options::new("ps_6_0").unwrap().define("SEED", "1");
    let failed = compiler.compile(&source, &options, &Panicking);
    let message = failed.diagnostics()[0].message();
    assert!(
        message.starts_with("internal compiler error on 'a.hlsl': a staged fault (tests/"),
        "{message}"
    );
    assert!(
        compiler
            .compile(&source, &options, &MemoryFiles::new().with("shared.h", HEADER))
            .succeeded()
    );
    std::panic::catch_unwind(|| panic!("the host's own")).unwrap_err();
}

#[test]
fn only_the_host_s_panics_are_printed() {
    let test = ["--nocapture", "a_fault_is_a_diagnostic"];
    let output = Command::new(std::env::current_exe().unwrap()).args(test).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(printed.contains("the host's own") && !printed.contains("a staged fault"), "{printed}");
}

#[test]
fn a_reproducer_needs_nothing_else() {
    for seed in ["-DSEED=3", "-DSEED=5"] {
        let folder = project();
        let original = folder.compile(&["a.hlsl", seed, "-Zi", "--reproducer", "bug.json"]);
        let elsewhere = Folder::new().with("bug.json", folder.read("bug.json"));
        assert!(elsewhere.run(&["--replay", "bug.json", "-Fo", "-"]) == original, "{original:?}");
    }
}

#[test]
fn the_first_format_of_reproducer_still_replays() {
    const STORED: &str = include_str!("../stored/reproducer-1.json");
    let replay = |text: &str| Folder::new().with("bug.json", text).run(&["--replay", "bug.json"]);
    let listing = String::from_utf8(replay(STORED).unwrap().0).unwrap();
    assert!(listing.contains("float 6.000000e+00"), "{listing}");
    assert!(
        replay(&STORED.replace("\"version\": 1", "\"version\": 2"))
            .unwrap_err()
            .contains("version is 2")
    );
    for writes in ["\"-Foa\"", "\"-Fda\""] {
        let errors = replay(&STORED.replace("\"-Od\"", writes)).unwrap_err();
        assert!(errors.contains("for the command line only"), "{errors}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_leaves_the_old_outputs() {
    let folder = project().with("a.dxil", "old");
    let arguments = ["-Tps_6_0", "a.hlsl", "-DSEED=1", "-Fo", "a.dxil"];
    let errors = folder.run(&[&arguments[..], &["-Fc", "/dev/full"]].concat()).unwrap_err();
    assert!(errors.contains("cannot write '/dev/full'"), "{errors}");
    assert_eq!(folder.read("a.dxil"), b"old");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 3);

    // The limit on a file's size kills it in the middle of the write.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "ulimit -c 0 && ulimit -f 1 && exec \"$0\" \"$@\"",
        env!("CARGO_BIN_EXE_hlslc"),
    ]);
    assert!(!limited.args(arguments).current_dir(folder.path("")).status().unwrap().success());
    assert_eq!(folder.read("a.dxil"), b"old");
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let (folder, (reader, writer)) = (project(), io::pipe().unwrap());
    drop(reader);
    let mut command =
        folder.command(&["-Tps_6_0", "a.hlsl", "-DSEED=1", "-Fo", "a.dxil", "-Fc", "-"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert!(folder.read("a.dxil") == folder.compile(&["a.hlsl", "-DSEED=1"]).unwrap().0);
}
