//! Arguments as build scripts pass them.

use hlslc::{CommandLine, Destination, MemoryFiles, Options, Source, expand_response_files};

fn object(arguments: &[&str]) -> Vec<u8> {
    let options = Options::new("vs_6_0").unwrap().arguments(arguments).unwrap();
    let text = "Buffer<float> b; float shade() : SV_Target { return b[SLOT]; }";
    let output = hlslc::compile(&Source::new("a.hlsl", text), &options, &MemoryFiles::new());
    assert!(output.succeeded(), "{arguments:?}: {:?}", output.diagnostics());
    output.object().into()
}

#[test]
fn every_spelling_gives_the_same_object() {
    let plain =
        ["-T", "ps_6_2", "-E", "shade", "-D", "SLOT=3", "-denorm", "ftz", "-all-resources-bound"];
    let others: [&[&str]; 4] = [
        &["/Tps_6_2", "/Eshade", "/DSLOT=3", "/denormftz", "/all_resources_bound"],
        &["-T ps_6_2", "-E  shade", "-D SLOT=3", "-denorm ftz", "-all-resources-bound "],
        &[
            "",
            "-T",
            "ps_6_2",
            "-I",
            "",
            "-E",
            "shade",
            "",
            "-DSLOT=3",
            "-denorm=ftz",
            "--all-resources-bound",
        ],
        &[
            "-T",
            "ps_6_2",
            "-Eshade",
            "-E",
            "",
            "-D",
            "",
            "-DSLOT=3",
            "-denorm",
            "ftz",
            "-all_resources_bound",
        ],
    ];
    for arguments in others {
        assert!(object(arguments) == object(&plain), "{arguments:?}");
    }
    assert!(object(&plain[..8]) != object(&plain));
}

#[test]
fn several_values_may_share_their_option_s_argument() {
    let common = ["-Tps_6_0", "-Eshade", "-DSLOT=0", "-spirv", "-fvk-auto-shift-bindings"];
    let with = |shift: &[&str]| object(&[&common, shift].concat());
    assert!(with(&["-fvk-t-shift 7 0"]) == with(&["-fvk-t-shift", "7", "0"]));
    assert!(with(&["-fvk-t-shift 7 0"]) != with(&[]));
}

#[test]
fn fxc_s_way_to_preprocess_names_its_output() {
    let text = |arguments: &[&str]| {
        let line = CommandLine::parse(arguments).unwrap();
        (line.input.clone(), line.output(Destination::Text).unwrap().to_owned())
    };
    assert_eq!(text(&["-Po", "a.hlsl"]), ("a.hlsl".into(), "a.i".into()));
    assert_eq!(text(&["-Po", "out.txt", "a.hlsl"]), ("a.hlsl".into(), "out.txt".into()));
    assert_eq!(text(&["a.hlsl", "-Po", "out.txt"]), ("a.hlsl".into(), "out.txt".into()));
}

#[test]
fn a_pasted_dash_is_named() {
    let error = CommandLine::parse(["\u{2013}T", "ps_6_0", "a.hlsl"]).unwrap_err().to_string();
    assert!(error.contains("en dash (U+2013)"), "{error}");
}

fn expand(contents: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let files = MemoryFiles::new().with("dir/main.rsp", contents).with("dir/more.rsp", "-Zi\r\n");
    expand_response_files(["first", "@dir/main.rsp"], &files).map_err(|error| error.to_string())
}

#[test]
fn response_files_are_quoted_as_on_windows() {
    let text = r#"# a comment
        -I "C:\My Shaders\" -I "D:\b\\" a\b.hlsl
        -DA=\"x\" "-DB=\"y z\" w" "-DC=""q""" "" @more.rsp"#;
    let expected = [
        "first",
        "-I",
        r"C:\My Shaders\",
        "-I",
        r"D:\b\",
        r"a\b.hlsl",
        "-DA=\"x\"",
        "-DB=\"y z\" w",
        "-DC=\"q\"",
        "",
        "-Zi",
    ];
    assert_eq!(expand(text).unwrap(), expected);
}

#[test]
fn response_files_come_in_any_encoding() {
    let text = "\u{feff}-E schön\r-Od";
    let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for contents in
        [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes), b"-E sch\xf6n -Od".into()]
    {
        assert_eq!(expand(contents).unwrap(), ["first", "-E", "schön", "-Od"]);
    }
}

#[test]
fn mistakes_in_response_files_are_located() {
    assert!(expand("@main.rsp").unwrap_err().contains("limit of 32 nested response files"));
    assert!(expand("@none.rsp").unwrap_err().contains("cannot read 'none.rsp'"));
    let error = expand("-Od\n-T\u{a0}ps_6_0").unwrap_err();
    assert!(error.starts_with("dir/main.rsp:2: ") && error.contains("no-break space"), "{error}");
    assert!(expand("-I \u{201c}a b\u{201d}").unwrap_err().contains("curly quote"));
}
