//! The Rust API, with everything in memory.

use hlslc::{Compiler, Emit, MemoryFiles, Options, Severity, Source, Target, compile};

const SHADER: &str =
    "#include \"lib/color.hlsli\"\nfloat4 shade() : SV_Target { return COLOR * SCALE; }";

fn headers() -> MemoryFiles {
    MemoryFiles::new().with("shaders/lib/color.hlsli", "#define COLOR float4(1, 0, 0, 1)")
}

fn options() -> Options {
    Options::new("ps_6_0").unwrap().entry_point("shade").define("SCALE", "2")
}

#[test]
fn includes_are_found_beside_the_source() {
    let output = compile(&Source::new("shaders/flat.hlsl", SHADER), &options(), &headers());
    assert!(output.succeeded() && output.object().starts_with(b"DXBC"));
    assert!(output.included_files().eq(["shaders/lib/color.hlsli"]));
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_object() {
    let object = |bytes: Vec<u8>| {
        let options = options().target(Target::Spirv).include_directory("shaders");
        compile(&Source::new("flat.hlsl", bytes), &options, &headers()).object().to_vec()
    };
    let marked = format!("\u{feff}{}", SHADER.replace('\n', "\r\n"));
    let expected = object(SHADER.into());
    assert!(!expected.is_empty());
    assert_eq!(object(marked.encode_utf16().flat_map(u16::to_le_bytes).collect()), expected);
    assert_eq!(object(marked.encode_utf16().flat_map(u16::to_be_bytes).collect()), expected);
    assert_eq!(object([marked.as_bytes(), b"// \xe9t\xe9"].concat()), expected);
}

#[test]
fn threads_compile_at_once_and_agree() {
    let (source, headers) = (Source::new("shaders/flat.hlsl", SHADER), headers());
    for target in [Target::Dxil, Target::Spirv] {
        let options = options().target(target);
        let object = || compile(&source, &options, &headers).object().to_vec();
        let objects = std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(object)).map(|it| it.join().unwrap())
        });
        assert!(objects.iter().all(|it| !it.is_empty() && *it == objects[0]));
    }
}

#[test]
fn a_diagnostic_has_a_place_and_notes_and_leaves_no_product() {
    let source =
        Source::new("broken.hlsl", "#define BAD missing\nfloat main() : SV_Target { return BAD; }");
    let options = Options::new("ps_6_0").unwrap().emit(Emit::Disassembly);
    let output = compile(&source, &options, &MemoryFiles::new());
    let [error] = output.diagnostics() else { panic!("{:?}", output.diagnostics()) };
    let place = error.location().unwrap();
    assert_eq!(
        (error.severity(), place.path(), place.line(), place.column()),
        (Severity::Error, "broken.hlsl", 2, 35)
    );
    assert_eq!(error.notes()[0].message(), "expanded from macro 'BAD'");
    assert!(output.object().is_empty() && output.text().is_empty());
}

#[test]
fn arguments_reach_every_setting_but_no_file() {
    let options =
        options().arguments(["-spirv", "-fspv-target-env=vulkan1.3", "-Ishaders"]).unwrap();
    let output = compile(&Source::new("flat.hlsl", SHADER), &options, &headers());
    let spirv_1_6 = [0, 6, 1, 0];
    assert_eq!(output.object()[4..8], spirv_1_6);
    let error = options.arguments(["-Fo", "flat.spv"]).unwrap_err();
    assert_eq!(error.to_string(), "'-Fo' is for the command line only");
}

#[test]
fn a_compiler_reuses_only_what_is_the_same() {
    let (compiler, source) = (Compiler::new(), Source::new("shaders/flat.hlsl", SHADER));
    let compiled_afresh = |options: &Options, headers: &MemoryFiles| {
        let output = compiler.compile(&source, options, headers);
        assert_eq!(output.object(), compile(&source, options, headers).object());
        output.timings().any(|(stage, _)| stage == "analyze")
    };
    assert!(compiled_afresh(&options(), &headers()));
    assert!(!compiled_afresh(&options().define("UNUSED", "1"), &headers()));
    assert!(compiled_afresh(&options().target(Target::Spirv), &headers()));
    let edited = headers().with("shaders/lib/color.hlsli", "#define COLOR float4(0, 0, 0, 1)");
    assert!(compiled_afresh(&options(), &edited));
}

#[test]
fn a_header_that_was_lexed_before_reads_the_same() {
    let header = "#if A\n don't /* \n#else */ \"\n#elif B // \\\n#endif\n#define F(x) x\\\n+ y\n\
                  #include <a//b.h> /*\n c */\n#else\n#pragma \\\n once\n#error it's \"off\"\n#endif\n\
                  na\\\nme F(1) # >>= __LINE__\n#ifdef\n#endif extra\n/* open";
    let headers = MemoryFiles::new().with("h", header).with("a/b.h", "inner").with("e", "");
    let (compiler, source) = (Compiler::new(), Source::new("s", "#include \"e\"\n#include \"h\""));
    for closed in [false, true] {
        let mended = header.replace("#ifdef", "#if 1") + "*/";
        let headers = if closed { headers.clone().with("h", mended) } else { headers.clone() };
        for name in ["A", "B", "C"] {
            let options = options().emit(Emit::Preprocessed).define(name, "1");
            let seen = |it: hlslc::Output| format!("{} {:?}", it.text(), it.diagnostics());
            let expected = seen(compile(&source, &options, &headers));
            assert_eq!(seen(compiler.compile(&source, &options, &headers)), expected);
            assert_eq!(expected.contains("name 1+ y"), closed && name == "B", "{expected}");
        }
    }
}
