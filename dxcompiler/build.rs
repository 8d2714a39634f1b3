//! Names the shared library as DXC's is named, and keeps it loaded.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdxcompiler.so");
        // Some clients close it after each compile, or while they still hold its blobs.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
