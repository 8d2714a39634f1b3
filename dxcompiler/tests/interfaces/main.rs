//! Loads the shared library and uses it as applications do.

#![cfg(target_os = "linux")]

mod blobs;
mod client;
mod compiling;
mod containers;
mod debug_files;
mod hassle;
mod reflection;

#[test]
fn only_the_two_entry_points_are_exported() {
    let mut nm = std::process::Command::new("nm");
    let listing =
        nm.args(["-D", "--defined-only", "-j"]).arg(client::library_path()).output().unwrap();
    assert_eq!(
        String::from_utf8(listing.stdout).unwrap(),
        "DxcCreateInstance\nDxcCreateInstance2\n"
    );
}
