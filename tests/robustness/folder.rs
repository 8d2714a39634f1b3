//! A scratch folder to run `hlslc` in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        command.args(arguments).current_dir(&self.0);
        command
    }

    /// Standard output and error, or only the latter after a failure.
    pub fn run(&self, arguments: &[&str]) -> Result<(Vec<u8>, String), String> {
        let output = self.command(arguments).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        match output.status.code() {
            Some(0) => Ok((output.stdout, errors)),
            Some(1) => Err(errors),
            _ => panic!("{}: {errors}", output.status),
        }
    }

    /// The object of a pixel shader, and the warnings.
    pub fn compile(&self, arguments: &[&str]) -> Result<(Vec<u8>, String), String> {
        self.run(&[&["-T", "ps_6_0", "-Fo", "-"], arguments].concat())
    }
}
