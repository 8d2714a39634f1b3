//! Containers, PDBs and the bitcode in them, through everything that reads one.
#![no_main]

use hlslc::Options;
use hlslc_dxil::reflect::{Reflection, Sources};
use hlslc_dxil::{Container, as_container, disassemble};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = as_container(bytes);
    let Some(mut container) = Container::open(&bytes) else { return };
    _ = (disassemble(&container), container.validate(), container.root_signature());
    _ = (Reflection::of(&container), Sources::of(&container));

    // The linker cannot check a hash that covers the sources, so damage gets past it.
    container.set(b"HASH", &[1; 20]);
    let library = container.to_bytes(false);
    for profile in ["lib_6_8", "ps_6_8"] {
        hlslc_fuzz::checked(hlslc::link(&[("a", &library)], &Options::new(profile).unwrap()));
    }
});
