//! The header is generated, but committed so that building needs no generator.

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    if std::env::var_os("HLSLC_BLESS").is_some() {
        std::fs::write("include/hlslc.h", &header).unwrap();
    }
    assert!(std::fs::read("include/hlslc.h").unwrap() == header, "HLSLC_BLESS=1 rewrites it");
}
