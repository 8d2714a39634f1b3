//! A response file, the options in it, and a compile under those.
#![no_main]

use hlslc::{CommandLine, MemoryFiles, expand_response_files};

const SHADER: &str = r#"
    cbuffer Frame : register(b1) { float4x4 view; };
    Texture2D images[2] : register(t3, space1);
    RWStructuredBuffer<uint> counted;
    [shader("pixel")] float4 main(float4 at : SV_Position, half shade : SHADE) : SV_Target {
        counted.IncrementCounter();
        return mul(view, images[1][at.xy]) * shade;
    }"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = MemoryFiles::new().with("a", bytes).with("b", "-T ps_6_6");
    let Ok(arguments) = expand_response_files(["in.hlsl", "@a"], &files) else { return };
    if let Ok(line) = CommandLine::parse(arguments) {
        let mut output = hlslc_fuzz::compile(SHADER.as_bytes(), &line.options);
        line.edit_parts(&mut output, &|_| Ok(bytes.into()));
        line.make_rule(&output);
    }
});
