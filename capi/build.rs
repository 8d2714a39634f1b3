//! Names the shared library as it is installed.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // The number changes only if a function does, and none ever may.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhlslc.so.1");
    }
}
