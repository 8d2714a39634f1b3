//! `IDxcCompiler3`, `IDxcResult`, `IDxcLinker` and `IDxcVersionInfo`.

use hlslc::{MemoryFiles, Options, Source};

use crate::client::*;

const SHADER: &str = r#"Buffer<float> b;
    [RootSignature("DescriptorTable(SRV(t0))")] float main() : SV_Target { return b[0]; }"#;

fn by_rust(arguments: &[&str]) -> Vec<u8> {
    let options = Options::new("ps_6_0").unwrap().arguments(arguments).unwrap();
    hlslc::compile(&Source::new("a.hlsl", SHADER), &options, &MemoryFiles::new()).object().into()
}

#[test]
fn objects_are_those_of_the_compiler_on_any_thread() {
    std::thread::scope(|scope| {
        for flag in ["-O3", "-spirv", "-Qstrip_reflect", "-Qstrip_rootsignature", "-Vd"] {
            scope.spawn(move || {
                let object = compile(SHADER, &format!("-T ps_6_0 {flag}")).product();
                assert_eq!(object.bytes(), by_rust(&[flag]), "{flag}");
            });
        }
    });
}

#[test]
fn stripped_parts_are_outputs_of_their_own() {
    let result =
        compile(SHADER, "-T ps_6_0 -Qstrip_reflect -Qstrip_rootsignature -Fre a.refl -Fo a.bin");
    let kinds = (0..result.call("GetNumOutputs", &[]))
        .map(|it| result.call("GetOutputByIndex", &[it as usize]));
    assert_eq!(Vec::from_iter(kinds), [1, 2, 4, 8, 9]);
    assert_eq!([result.call("PrimaryOutput", &[]), result.call("HasOutput", &[3])], [1, 0]);
    assert_eq!((result.errors().as_str(), result.output(1).1.as_deref()), ("", Some("a.bin")));

    assert!(result.output(2).0.bytes().is_empty());

    let whole = by_rust(&[]);
    let is_in_whole = |part: &[u8]| whole.windows(part.len()).any(|window| window == part);
    let (reflection, name) = result.output(8);
    assert!(reflection.bytes().starts_with(b"STAT") && is_in_whole(&reflection.bytes()));
    assert_eq!(name.as_deref(), Some("a.refl"));
    let (hash, root_signature) = (result.output(4).0.bytes(), result.output(9).0.bytes());
    assert!(hash.len() == 20 && is_in_whole(&hash));
    assert!(root_signature[36..].starts_with(b"RTS0") && is_in_whole(&root_signature[36..]));
}

#[test]
fn mistakes_are_a_status_and_a_message() {
    let result = compile("float main() : SV_Target {\n  return missing; }", "bad.hlsl -T ps_6_0");
    assert_eq!(result.get::<u32>("GetStatus", &[]), FAIL);
    assert!(result.errors().starts_with("bad.hlsl:2:10: error:"), "{}", result.errors());
    assert!(result.output(1).0.bytes().is_empty());

    let result = compile(SHADER, "-T ps_6_0 -nonsense");
    assert_eq!(result.get::<u32>("GetStatus", &[]), INVALID_ARGUMENT);
    assert!(result.errors().contains("unknown option '-nonsense'"));
    assert_eq!(Object::create("Compiler3").call("Compile", &[0; 6]), INVALID_ARGUMENT);
}

#[test]
fn text_is_preprocessed_with_the_default_handler() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("n.h"), "#define N 41").unwrap();
    let include = format!("-I {}", folder.path().display());
    let result = compile("#include <n.h>\nN M", &format!("-P -D M=42 -encoding wide {include}"));
    assert_eq!(result.call("PrimaryOutput", &[]), 6);
    assert!(result.product().query("BlobWide").unwrap().text().ends_with("41 42\n"));
    let rule = compile("#include <n.h>", &format!("a.hlsl -M {include}")).product().text();
    assert!(rule.starts_with("a.hlsl: a.hlsl") && rule.ends_with("/n.h\n"), "{rule}");
}

#[test]
fn a_wide_source_is_compiled_and_disassembled() {
    let (compiler, list) = (Object::create("Compiler3"), Strings::new("-T ps_6_0"));
    let source = Vec::from_iter(wide(SHADER).into_iter().flat_map(u32::to_ne_bytes));
    let arguments = [at(&buffer(&source, 12000)), list.at(), list.count(), 0];
    let object = compiler.request("Compile", &arguments, "Result").product().bytes();
    assert_eq!(object, by_rust(&[]));
    let text =
        compiler.request("Disassemble", &[at(&buffer(&object, 0))], "Result").product().text();
    assert!(text.contains("define void @main()"));
    let cut = compiler.request("Disassemble", &[at(&buffer(&object[..99], 0))], "Result");
    assert!(cut.errors().contains("not a DXIL container"));
}

#[test]
fn registered_libraries_are_linked() {
    let (linker, names) = (Object::create("Linker"), Strings::new("helper shader"));
    let sources = [
        "export float half_of(float x) { return x / 2; }",
        "float half_of(float x); [shader(\"pixel\")] float main() : SV_Target { return half_of(5); }",
    ];
    for (name, source) in read::<[usize; 2]>(names.at()).into_iter().zip(sources) {
        let library = compile(source, "-T lib_6_3").product();
        assert_eq!(linker.call("RegisterLibrary", &[name, library.address]), 0);
        assert_eq!(linker.call("RegisterLibrary", &[name, library.address]), INVALID_ARGUMENT);
    }
    let (entry, profile) = (wide("main"), wide("ps_6_3"));
    let link = |names: &Strings| {
        linker.object(
            "Link",
            &[at(&entry[..]), at(&profile[..]), names.at(), names.count(), 0, 0],
            "Result",
        )
    };
    let shader = link(&names).product().bytes();
    let text =
        Object::create("Compiler3").request("Disassemble", &[at(&buffer(&shader, 0))], "Result");
    assert!(text.product().text().contains("float 2.500000e+00"));
    assert!(link(&Strings::new("shader")).errors().contains("half_of"));
    assert!(link(&Strings::new("other")).errors().contains("no library is registered as 'other'"));
}

#[test]
fn the_version_names_the_compiler() {
    let info = Object::create("Compiler3").query("VersionInfo2").unwrap();
    let mut major = 0u32;
    assert_eq!((info.get::<u32>("GetVersion", &[out(&mut major)]), major), (9, 1));
    let text = info.query("VersionInfo3").unwrap().get("GetCustomVersionString", &[]);
    assert_eq!(read_narrow(text), concat!("hlslc ", env!("CARGO_PKG_VERSION")));
    free(text);
}
