//! Reads a command line by the option table.

mod parts;
mod reports;
mod response;
mod spelling;
mod table;
#[cfg(test)]
mod tests;
mod values;

use std::fmt::Write;

use hlslc_frontend::options::LanguageVersion;
pub use response::expand_response_files;
use spelling::Found;
use table::{Form, Row, SECTIONS};

use crate::reflection::Language;
use crate::{Emit, Format, OptionError, Options, Target};

/// The options that debug information records from the settings, and not as they are given.
const SPELLED_AGAIN: [&str; 10] =
    ["T", "target", "triple", "E", "D", "U", "I", "spirv", "Zi", "Fd"];

/// A file that a command line can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// [`crate::Output::object`].
    Object,
    /// [`crate::Output::text`].
    Text,
    /// The object as an array in a C header.
    Header,
    /// The diagnostics, in place of standard error.
    Diagnostics,
    /// A rule for `make` that lists the files read.
    Dependencies,
    /// [`crate::Output::reflection`] as JSON.
    Reflection,
    /// The buffers' structs in a host language.
    Structs(Language),
    /// [`crate::Output::time_trace`].
    TimeTrace,
    /// What DXC's `CreateReflection` reads: the container's `STAT` and `RDAT` parts.
    ReflectionData,
    /// A container of the root signature alone.
    RootSignature,
    /// The container's `HASH` part.
    Hash,
    /// The container's `PRIV` part.
    PrivateData,
    /// [`crate::Output::debug_file`]. A path that ends in a separator is the folder for it.
    Debug,
    /// The options and every file read, for a bug report.
    Reproducer,
    /// [`crate::Output::statistics`].
    Statistics,
}

/// The arguments of `hlslc`: a compile's options, and what to do around it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommandLine {
    /// The settings of the compile.
    pub options: Options,
    /// The source's path, or `-` for standard input. Empty if there is only a `message` to print.
    pub input: String,
    /// The path of each file to write, or `-` for standard output.
    pub outputs: Vec<(Destination, String)>,
    /// What `--help` or `--version` asks to print, in place of compiling.
    pub message: Option<String>,
    /// The name of the array in a C header.
    pub header_variable: String,
    /// What a rule for `make` says is built.
    dependency_target: String,
    /// How to print diagnostics, if the arguments say.
    pub diagnostic_format: Option<Format>,
    /// How many errors to print; zero for all.
    pub error_limit: usize,
    /// `-verify`: compare the diagnostics with those that the source's comments expect.
    pub verify: bool,
    /// `-link`: the input is a list of compiled libraries, separated by semicolons.
    pub link: bool,
    /// `--replay`: the input is a reproducer.
    pub replay: bool,
    /// `-ftime-report`.
    pub report_time: bool,
    /// `-H`.
    pub list_includes: bool,
    parts: parts::PartOptions,
    /// The arguments that name no file but those to include.
    pub(crate) compile_arguments: Vec<String>,
    pending: Pending,
}

/// What only has a meaning once every argument is known.
#[derive(Clone, Debug, Default)]
struct Pending {
    has_profile: bool,
    has_language: bool,
    /// `-o`, which takes whichever product there is.
    output: Option<String>,
    /// `-S`.
    assembly: bool,
    /// `-Po`, and whether it came before the input.
    preprocess_to_file: Option<bool>,
    /// `-MD`.
    dependency_file: bool,
    /// An option that means nothing to DXIL.
    vulkan_option: Option<&'static str>,
    /// An option that only one target has.
    target_option: Option<(&'static str, Target)>,
    /// An argument that means nothing to a compile in memory.
    driver_argument: Option<String>,
}

impl CommandLine {
    /// Reads the arguments after the program's name.
    pub fn parse<S: AsRef<str>>(
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Self, OptionError> {
        let mut line = Self::read(Options::without_profile(), arguments).map_err(OptionError)?;
        if line.message.is_none() {
            line.settle().map_err(OptionError)?;
        }
        Ok(line)
    }

    pub(crate) fn apply<S: AsRef<str>>(
        options: Options,
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Options, OptionError> {
        let line = Self::read(options, arguments).map_err(OptionError)?;
        match line.pending.driver_argument.or(line.link.then(|| "-link".into())) {
            Some(argument) => {
                Err(OptionError(format!("'{argument}' is for the command line only")))
            }
            None => Ok(line.options),
        }
    }

    /// The path of an output, if it is asked for.
    pub fn output(&self, wanted: Destination) -> Option<&str> {
        self.outputs.iter().find(|(kind, _)| *kind == wanted).map(|(_, path)| path.as_str())
    }

    fn trace(&mut self, path: &str) {
        self.options.time_trace = true;
        self.set_output(Destination::TimeTrace, path);
    }

    fn statistics(&mut self, path: &str) {
        self.options.statistics = true;
        self.set_output(Destination::Statistics, path);
    }

    fn set_output(&mut self, kind: Destination, path: &str) {
        self.outputs.retain(|(other, _)| *other != kind);
        self.outputs.push((kind, path.into()));
    }

    fn read<S: AsRef<str>>(
        options: Options,
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Self, String> {
        let mut line = Self {
            options,
            input: String::new(),
            outputs: Vec::new(),
            message: None,
            header_variable: String::new(),
            dependency_target: String::new(),
            diagnostic_format: None,
            error_limit: 20,
            verify: false,
            link: false,
            replay: false,
            compile_arguments: Vec::new(),
            report_time: false,
            list_includes: false,
            parts: Default::default(),
            pending: Pending::default(),
        };
        let arguments: Vec<_> = arguments.into_iter().collect();
        let mut rest = arguments.iter().map(S::as_ref);
        while let Some(argument) = rest.find(|argument| !argument.is_empty()) {
            match spelling::find(argument)? {
                Some(Found { section, row, name, mut values }) => {
                    values.extend(rest.by_ref().take(row.arity() - values.len()));
                    // A script's variable is unset, so the option says nothing.
                    if values != [""] {
                        line.obey(section, row, name, &values)?;
                    }
                }
                None => line.take_file(argument)?,
            }
        }
        if let Some(name) = line.pending.vulkan_option
            && !line.options.target.goes_by_spirv()
        {
            return Err(format!("'-{name}' needs -spirv"));
        }
        if let Some((name, target)) = line.pending.target_option
            && line.options.target != target
        {
            return Err(format!(
                "'--{name}' needs --target={}",
                format!("{target:?}").to_lowercase()
            ));
        }
        if line.options.frontend.backward_compatible && !line.pending.has_language {
            line.options.frontend.language = LanguageVersion::V2016;
        }
        Ok(line)
    }

    fn take_file(&mut self, path: &str) -> Result<(), String> {
        self.pending.driver_argument = Some(path.into());
        match self.pending.preprocess_to_file {
            _ if self.input.is_empty() => self.input = path.into(),
            // As for FXC, the file after `-Po` is the output.
            Some(is_first) if self.output(Destination::Text).is_none() => {
                let output = if is_first {
                    std::mem::replace(&mut self.input, path.into())
                } else {
                    path.into()
                };
                self.set_output(Destination::Text, &output);
            }
            _ => return Err(format!("more than one input: '{}' and '{path}'", self.input)),
        }
        Ok(())
    }

    fn obey(
        &mut self,
        section: &str,
        row: &Row,
        name: &'static str,
        values: &[&str],
    ) -> Result<(), String> {
        if values.len() < row.arity() {
            return Err(format!("'-{name}' needs a value: {}", row.usage()));
        }
        match section {
            // Builds pass the others to both targets, and DXC lets them.
            table::VULKAN if name.ends_with("-shift") || name.starts_with("fvk-bind") => {
                self.pending.vulkan_option = Some(name)
            }
            table::DRIVER => self.pending.driver_argument = Some(format!("-{name}")),
            _ => {}
        }
        if section != table::DRIVER && name != "Fd" {
            self.compile_arguments.push(format!("-{name}"));
            self.compile_arguments.extend(values.iter().map(|&value| value.into()));
        }
        if section != table::DRIVER && !SPELLED_AGAIN.contains(&name) {
            self.options.debug.arguments.push((name, values.join(" ")));
        }
        match row.form {
            Form::Flag(apply) => apply(self),
            Form::Text(apply) => apply(self, values[0]),
            Form::Checked(apply) => apply(self, values).map_err(|why| format!("-{name}: {why}"))?,
            Form::Harmless => {}
            Form::Unsupported => return Err(format!("'-{name}' is not supported")),
        }
        Ok(())
    }

    /// Decides what to produce and where it goes.
    fn settle(&mut self) -> Result<(), String> {
        if self.input.is_empty() {
            return Err("no input file; 'hlslc --help' lists the options".into());
        }
        if self.link && self.verify {
            return Err("-verify needs a source, so it cannot go with -link".into());
        }
        let reproduces = self.replay || self.output(Destination::Reproducer).is_some();
        if reproduces && (self.link || self.parts.reads_object) {
            return Err("--reproducer and --replay cannot go with -link or -dumpbin".into());
        }
        let builds_object = self.options.emit == Emit::Object;
        let has_profile = self.pending.has_profile || self.parts.reads_object || self.replay;
        if !has_profile && (builds_object || self.options.emit == Emit::LlvmIr) {
            return Err("no target profile; give one such as '-T ps_6_0'".into());
        }
        if let Some(path) = self.pending.output.take() {
            let is_object = builds_object && !self.pending.assembly;
            self.set_output(if is_object { Destination::Object } else { Destination::Text }, &path);
        }
        let product = self.output(Destination::Object).or(self.output(Destination::Header));
        let target = product.filter(|path| !path.is_empty()).unwrap_or(&self.input).to_owned();
        if self.pending.dependency_file && self.output(Destination::Dependencies).is_none() {
            let path = std::path::Path::new(&target).with_extension("d");
            self.set_output(Destination::Dependencies, &path.to_string_lossy());
        }
        self.dependency_target = target;
        if self.pending.preprocess_to_file.is_some() && self.output(Destination::Text).is_none() {
            let path = std::path::Path::new(&self.input).with_extension("i");
            self.set_output(Destination::Text, &path.to_string_lossy());
        }
        let is_reflection =
            |kind| matches!(kind, Destination::Reflection | Destination::Structs(_));
        self.options.reflect = self.outputs.iter().any(|&(kind, _)| is_reflection(kind));
        let has_source = !self.link && !self.parts.reads_object;
        if self.options.statistics && !(has_source && builds_object) {
            return Err("--stats needs a source that is compiled in full".into());
        }
        if self.options.reflect && (self.link || !builds_object) {
            return Err("--reflect and --emit-header need a source that is compiled in full".into());
        }
        self.settle_parts()?;
        let is_binary = |kind| {
            matches!(kind, Destination::Object | Destination::Header)
                || is_reflection(kind)
                || kind.is_part()
        };
        let has_product = builds_object && self.outputs.iter().any(|&(kind, _)| is_binary(kind));
        let prints = self.outputs.iter().any(|(_, path)| path == "-")
            || self.verify
            || self.parts.verified_root_signature.is_some();
        if !has_product && !prints && self.output(Destination::Text).is_none() {
            let path = self.output(Destination::Object).unwrap_or("-").to_owned();
            self.set_output(Destination::Text, &path);
        }
        if !builds_object {
            self.outputs.retain(|&(kind, _)| !is_binary(kind));
        } else if self.output(Destination::Text).is_some() {
            self.options.emit = Emit::Disassembly;
        }
        if self.options.emit == Emit::Nothing {
            self.outputs.retain(|&(kind, _)| kind != Destination::Text);
        }
        if self.header_variable.is_empty() {
            self.header_variable = format!("g_{}", self.options.frontend.entry_point);
        }
        Ok(())
    }
}

fn rows() -> impl Iterator<Item = (&'static str, &'static Row)> {
    SECTIONS.iter().flat_map(|&(section, rows)| rows.iter().map(move |row| (section, row)))
}

fn help() -> String {
    let mut text = String::from(
        "Compiles HLSL to DXIL, SPIR-V, GLSL, Metal or WGSL.\n\n\
         Usage: hlslc -T <profile> [options] <file>\n       hlslc build [--help] [<manifest>]\n       \
         hlslc run [--help] <file> [options]\n\n\
         An option starts with -, -- or /. A file named - is standard input or output.\n",
    );
    for (section, rows) in SECTIONS {
        _ = writeln!(text, "\n{section}:");
        for row in rows.iter().filter(|row| !row.help.is_empty()) {
            let usage = row.usage();
            let gap = if usage.len() > 32 { format!("\n{:34}", "") } else { String::new() };
            _ = writeln!(text, "  {usage:32}{gap} {}", row.help);
        }
    }
    text
}
