//! An unsigned library whose hash covers its source cannot be checked, so damage reaches the linker.

use hlslc::{MemoryFiles, Options, Source};
use hlslc_dxil::Container;

/// Links copies that each have one of these bits flipped, counted from the end.
fn link_damaged(library: &[u8], profile: &str, bits: impl Iterator<Item = usize>) {
    let mut library = Container::open(library).unwrap();
    library.set(b"HASH", &[1; 20]);
    let (whole, options) = (library.to_bytes(false), Options::new(profile).unwrap());
    assert!(hlslc::link(&[("whole", &whole)], &options).succeeded());
    for bit in bits.take_while(|bit| bit / 8 < whole.len()) {
        let mut damaged = whole.clone();
        damaged[whole.len() - 1 - bit / 8] ^= 1 << (bit % 8);
        for error in hlslc::link(&[("damaged", &damaged)], &options).diagnostics() {
            assert!(!error.message().starts_with("internal"), "at bit {bit}: {error}");
        }
    }
}

#[test]
fn a_damaged_library_is_linked_or_refused() {
    link_damaged(include_bytes!("../stored/library-1.dxil"), "lib_6_8", (0..).step_by(9));
}

#[test]
fn so_is_one_whose_code_and_signatures_are_used() {
    let text = r#"[shader("pixel")] float2 main(float2 a : A) : SV_Target {
        while (a.x < 9) a = a.y > 2 ? a.yx * 2 : sin(a) + 3;
        return a;
    }"#;
    let options = Options::new("lib_6_8").unwrap();
    let library = hlslc::compile(&Source::new("a.hlsl", text), &options, &MemoryFiles::new());
    link_damaged(library.object(), "ps_6_8", (0..4000).step_by(2));
}
