//! `hlslc build`, on the manifest of the first release that had it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const MANIFEST: &str = include_str!("stored/shaders-1.toml");
const LIT: &str = "#include <light.hlsli>
float main() : SV_Target {
#ifdef FOG
    return fog() * LIGHTS;
#endif
    return GAIN * LIGHTS;
}";

struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("shaders.toml", MANIFEST);
        project.write("lit.hlsl", LIT);
        project.write("flat.hlsl", "float4 flat() : SV_Target { return COLOR; }");
        project.write("second/light.hlsli", "float fog() { return 7; }");
        project
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join(path)).unwrap()
    }

    fn hlslc(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// What it prints, which must hold `expected`.
    #[track_caller]
    fn build(&self, expected: &str) -> String {
        let output = self.hlslc("build").output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(printed.contains(expected), "{printed}");
        assert_eq!(output.status.success(), printed.contains(" 0 failed"), "{printed}");
        printed
    }
}

#[test]
fn each_product_is_that_of_the_command_line() {
    let project = Project::new();
    project.build("9 compiled, 0 up to date");
    for (product, options) in [
        ("dxil/lit.LIGHTS=1.dxil", "-DGAIN=2 -DLIGHTS=1"),
        ("dxil/lit.FOG.LIGHTS=4.dxil", "-DGAIN=2 -DLIGHTS=4 -DFOG"),
        ("vulkan/lit.LIGHTS=4.spv", "-DGAIN=0.5 -DLIGHTS=4 -spirv -fspv-target-env=vulkan1.2"),
    ] {
        let line = format!("-T ps_6_0 -Isecond lit.hlsl -Fo - {options}");
        let expected = project.hlslc(&line).output().unwrap().stdout;
        assert!(project.read(&format!("out/{product}")) == expected, "{product}");
    }
    assert!(project.read("out/vulkan/lit.FOG.LIGHTS=1.json").starts_with(b"{"));
    assert!(project.read("out/dxil/ui/flat.dxil").starts_with(b"DXBC"));
}

#[test]
fn only_what_has_changed_is_compiled_again() {
    let project = Project::new();
    project.build("9 compiled");
    project.write("lit.hlsl", LIT);
    project.build("0 compiled, 9 up to date");
    project.write("second/light.hlsli", "float fog() { return 8; }");
    project.build("8 compiled, 1 up to date");
    project.write("first/light.hlsli", "float fog() { return 9; }");
    project.build("8 compiled, 1 up to date");
    project.write("shaders.toml", MANIFEST.replace("0.5", "0.25"));
    project.build("4 compiled, 5 up to date");
    project.write("out/dxil/ui/flat.dxil", "damaged");
    project.build("1 compiled, 8 up to date");
}

#[test]
fn a_killed_build_loses_only_what_it_was_writing() {
    let project = Project::new();
    project.build("9 compiled");
    let journal = project.read("out/.hlslc/journal");
    project.write("out/.hlslc/journal", &journal[..journal.len() - 10]);
    project.build("1 compiled, 8 up to date");
    project.build("0 compiled, 9 up to date");
}

#[test]
fn an_error_is_reported_once_and_damages_nothing() {
    let project = Project::new();
    project.build("9 compiled");
    let before = project.read("out/dxil/lit.FOG.LIGHTS=1.dxil");
    project.write("second/light.hlsli", "");
    let printed = project.build("4 compiled, 1 up to date, 4 failed");
    assert_eq!(printed.matches("lit.hlsl:4:12: error:").count(), 1, "{printed}");
    let jobs = "in dxil/lit.FOG.LIGHTS=1, dxil/lit.FOG.LIGHTS=4, vulkan/lit.FOG.LIGHTS=1, vulkan/";
    assert!(printed.contains(jobs), "{printed}");
    assert_eq!(project.read("out/dxil/lit.FOG.LIGHTS=1.dxil"), before);
}

#[test]
fn a_mistake_in_the_manifest_has_a_line() {
    let project = Project::new();
    for (right, wrong, error) in [
        ("version = 1", "version = 2", ":1:11: error: this hlslc reads manifests of version 1"),
        ("entry =", "entri =", ":22:1: error: unknown field `entri`"),
        ("[\"dxil\"]", "[\"metl\"]", ":24:12: error: there is no [targets.metl]"),
        ("-Zpr", "-Zpx", ":20:8: error: unknown option '-Zpx'"),
        ("[1, 4]", "[]", ":17:39: error: 'LIGHTS' needs at least one value"),
        ("ui/flat", "LIT.lights=1", ":20:8: error: two compiles would write"),
    ] {
        project.write("shaders.toml", MANIFEST.replace(right, wrong));
        project.build(&format!("shaders.toml{error}"));
    }
}

#[test]
fn watching_builds_again_after_an_edit() {
    let project = Project::new();
    let mut child = project.hlslc("build --watch").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut summary = || lines.find(|line| line.contains(" compiled, ")).unwrap();
    let first = summary();
    project.write("flat.hlsl", "float4 flat() : SV_Target { return 2 * COLOR; }");
    let second = summary();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.starts_with("9 compiled") && second.starts_with("1 compiled"), "{second}");
}

#[test]
fn a_target_may_be_another_language() {
    let project = Project::new();
    project.write(
        "shaders.toml",
        "version = 1
         defines = { COLOR = 1 }
         targets = { metal = {}, wgsl = {}, es = { format = 'glsl', arguments = ['--glsl-version=300es'] } }
         shader = [{ file = 'flat.hlsl', entry = 'flat', profile = 'ps_6_0' }]",
    );
    project.build("3 compiled");
    for (product, part) in [
        ("metal/flat.metal", "fragment "),
        ("wgsl/flat.wgsl", "@fragment"),
        ("es/flat.glsl", "#version 300 es"),
    ] {
        let text = String::from_utf8(project.read(&format!("compiled/{product}"))).unwrap();
        assert!(text.contains(part), "{text}");
    }
}
