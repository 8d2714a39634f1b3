//! Files as people save them.

use hlslc::{MemoryFiles, Options, Source};

use crate::folder::Folder;

const MAIN: &str =
    "#include \"gain.h\" // COMMENT\nfloat main() : SV_Target {\n  return GAIN + __LINE__;\n}\n";
const HEADER: &str = "#pragma once\n// COMMENT\n#define GAIN \\\n  gain()\n/* COMMENT */ float gain() { return 2; }\n";

fn commented(text: &str, comment: &[u8]) -> Vec<u8> {
    text.split("COMMENT").map(str::as_bytes).collect::<Vec<_>>().join(comment)
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn clean() -> Vec<u8> {
    Folder::new().with("a.hlsl", MAIN).with("gain.h", HEADER).compile(&["a.hlsl"]).unwrap().0
}

#[test]
fn every_form_gives_the_same_object() {
    type Save = fn(&str) -> Vec<u8>;
    let forms: [(&str, Save); 10] = [
        ("byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16LE", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
        ("Windows-1252", |text| commented(text, b"\xa9 caf\xe9 \x93\xa0\x94\x85")),
        ("Shift-JIS", |text| commented(text, b"\x93\xfa\x96\x7b")),
        ("Shift-JIS that ends in 0x5c", |text| commented(text, b"\x89\xc2\x94\x5c")),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("no final newline", |text| text.trim_end().into()),
        ("Control-Z", |text| format!("{text}\x1a").into()),
    ];
    let clean = clean();
    for (name, save) in forms {
        let folder = Folder::new().with("a.hlsl", save(MAIN)).with("gain.h", save(HEADER));
        assert!(folder.compile(&["a.hlsl"]) == Ok((clean.clone(), String::new())), "{name}");
    }
}

#[test]
fn paths_hold_spaces_and_any_script() {
    let folder = Folder::new().with("моя игра/光 1.hlsl", MAIN).with("$ökö #2/gain.h", HEADER);
    let (object, _) =
        folder.compile(&["моя игра/光 1.hlsl", "-I", "$ökö #2", "-MF", "rule"]).unwrap();
    assert!(object == clean());
    let rule = String::from_utf8(folder.read("rule")).unwrap();
    assert_eq!(rule, "-: моя\\ игра/光\\ 1.hlsl \\\n  $$ökö\\ \\#2/gain.h\n");
}

#[test]
fn a_path_in_json_is_escaped() {
    let folder = Folder::new().with("a\"b\\c.hlsl", "oops");
    let errors = folder.compile(&["a\"b\\c.hlsl", "-fdiagnostics-format=json"]).unwrap_err();
    let first: serde_json::Value = serde_json::from_str(errors.lines().next().unwrap()).unwrap();
    assert!(first.to_string().contains(r#""a\"b\\c.hlsl""#), "{first}");
}

#[test]
fn includes_written_on_windows_are_found() {
    let main = MAIN.replace("gain.h", r"..\SHARED\Gain.H");
    let folder = Folder::new().with("own/a.hlsl", main).with("Shared/gain.h", HEADER);
    let (object, warnings) = folder.compile(&["own/a.hlsl", "-WX", "-MF", "rule"]).unwrap();
    assert!(object == clean());
    assert!(warnings.contains("a.hlsl:1:10: warning: the file is 'Shared/gain.h'"), "{warnings}");
    assert!(folder.read("rule").ends_with(b"own/../Shared/gain.h\n"));
    folder.compile(&["own/a.hlsl", "-Werror=nonportable-include-path"]).unwrap_err();
}

#[test]
fn two_candidates_that_differ_only_in_case_are_an_error() {
    let folder = Folder::new().with("a.hlsl", MAIN).with("Gain.h", HEADER).with("GAIN.h", HEADER);
    let errors = folder.compile(&["a.hlsl"]).unwrap_err();
    assert!(
        errors.contains("a.hlsl:1:10: error:") && errors.contains("'GAIN.h' or 'Gain.h'"),
        "{errors}"
    );
    assert!(folder.with("gain.h", HEADER).compile(&["a.hlsl"]).unwrap().0 == clean());
}

#[test]
fn files_in_memory_may_differ_in_case_too() {
    let (source, options) = (Source::new("a.hlsl", MAIN), Options::new("ps_6_0").unwrap());
    let files = MemoryFiles::new().with("Gain.h", HEADER);
    let output = hlslc::compile(&source, &options, &files);
    assert!(output.object() == clean() && output.diagnostics().len() == 1);
    assert!(!hlslc::compile(&source, &options, &files.with("GAIN.H", HEADER)).succeeded());
}

#[cfg(unix)]
#[test]
fn pragma_once_knows_a_file_under_any_spelling() {
    let folder = Folder::new().with("gain.h", HEADER).with("inner/other.h", "");
    std::os::unix::fs::symlink("gain.h", folder.path("link.h")).unwrap();
    let absolute = folder.path("gain.h").display().to_string();
    let spellings = ["GAIN.h", "./gain.h", r"inner\..\gain.h", "link.h", &absolute];
    let again: String = spellings.iter().map(|it| format!("#include \"{it}\"\n")).collect();
    let folder = folder.with("a.hlsl", MAIN.to_owned() + &again);
    assert!(folder.compile(&["a.hlsl"]).unwrap().0 == clean());

    // A copy is another file.
    let folder =
        folder.with("copy.h", HEADER).with("b.hlsl", MAIN.to_owned() + "#include \"copy.h\"");
    assert!(folder.compile(&["b.hlsl"]).unwrap_err().contains("gain"));
}

#[test]
fn a_pasted_character_is_named() {
    let cases = [
        ("float\u{a0}a;", "1:6: error: unexpected no-break space (U+00A0)"),
        ("#include \u{201c}a.h\u{201d}", "1:10: error: unexpected curly quote (U+201C)"),
        ("#define A\u{a0}1\nint a = A;", "error: unexpected no-break space"),
        ("#if\u{a0}1\n#endif", "1:4: error: unexpected no-break space"),
        ("static int a = 2 \u{2013} 1;", "1:18: error: unexpected en dash"),
    ];
    for (text, expected) in cases {
        let errors = Folder::new().with("a.hlsl", text).compile(&["a.hlsl"]).unwrap_err();
        assert!(errors.lines().next().unwrap().contains(expected), "{text}: {errors}");
    }
}

#[test]
fn manifests_come_in_the_same_forms() {
    let manifest =
        "version = 1\r[[shader]]\rfile = 'own\\a.hlsl'\rprofile = \"ps_6_0\"\rname = 'a'";
    let folder = Folder::new().with("own/a.hlsl", MAIN).with("own/gain.h", HEADER);
    let folder = folder.with("shaders.toml", utf16(manifest, u16::to_le_bytes));
    folder.run(&["build"]).unwrap();
    assert!(folder.read("compiled/dxil/a.dxil") == clean());

    let folder = folder.with("shaders.toml", manifest.replace('"', "\u{201d}"));
    let errors = folder.run(&["build"]).unwrap_err();
    assert!(errors.contains("shaders.toml:4:11: error: unexpected curly quote"), "{errors}");
}
