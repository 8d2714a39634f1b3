//! What the debug options come to, taken together.

use hlslc_frontend::options::{DebugLevel, DebugOptions};

use crate::{Options, Target};

/// The debug options as they are given.
#[derive(Clone, Debug, Default)]
pub(crate) struct DebugRequest {
    /// `-Zi`.
    pub full: bool,
    /// `-Zs`.
    pub sources_only: bool,
    /// `-Qembed_debug`.
    pub embed: bool,
    /// `-Qstrip_debug`.
    pub strip: bool,
    /// `-Zss`.
    pub hash_sources: bool,
    /// `-Qsource_in_debug_module`.
    pub sources_in_module: bool,
    /// `-Fd`.
    pub path: Option<String>,
    /// The most that `-fspv-debug` asks for: a level, and whether to have the sources.
    pub vulkan: Option<(DebugLevel, bool)>,
    /// The options that [`Options`] cannot spell again from its own fields.
    pub arguments: Vec<(&'static str, String)>,
}

impl DebugRequest {
    pub fn is_made(&self) -> bool {
        self.full || self.sources_only || self.vulkan.is_some()
    }

    /// An option that was given, but that only says what to do with debug information.
    pub fn idle_option(&self) -> Option<&'static str> {
        let given = [
            ("-Fd", self.path.is_some()),
            ("-Qembed_debug", self.embed),
            ("-Zss", self.hash_sources),
        ];
        given.into_iter().find(|&(_, is_given)| is_given && !self.is_made()).map(|(name, _)| name)
    }
}

/// Whether `-Fd` names a folder, where the file takes its name from the shader's hash.
fn is_folder(path: &str) -> bool {
    path.ends_with(['/', '\\'])
}

impl Options {
    pub(crate) fn resolve_debug(&self) -> DebugOptions {
        let request = &self.debug;
        let is_split = request.path.is_some();
        let is_embedded = request.embed || !is_split && !request.strip;
        let (level, has_sources) = match (self.target, request.vulkan) {
            (Target::Spirv, _) if !is_embedded && !is_split => return DebugOptions::default(),
            (Target::Spirv, Some(chosen)) => chosen,
            (Target::Spirv, None) if request.full => (DebugLevel::Lines, true),
            _ if request.full => (DebugLevel::Variables, true),
            _ if request.sources_only => (DebugLevel::None, true),
            _ => return DebugOptions::default(),
        };
        DebugOptions {
            level,
            has_sources,
            is_embedded,
            is_split,
            file_name: request.path.clone().filter(|path| !is_folder(path)),
            hashes_sources: request.hash_sources,
            sources_in_module: request.sources_in_module && request.full,
            arguments: self.recorded_arguments(),
        }
    }

    fn recorded_arguments(&self) -> Vec<(&'static str, String)> {
        let options = &self.frontend;
        let profile = format!("{}_6_{}", options.stage.profile(), options.shader_model.0);
        let mut arguments = vec![("E", options.entry_point.clone()), ("T", profile)];
        arguments.extend((self.target == Target::Spirv).then(|| ("spirv", String::new())));
        arguments.extend(self.debug.full.then(|| ("Zi", String::new())));
        arguments.extend(self.debug.arguments.iter().cloned());
        arguments.extend(options.preprocessor.macros.iter().map(|(name, body)| match body {
            Some(body) => ("D", format!("{name}={body}")),
            None => ("U", name.clone()),
        }));
        arguments
            .extend(options.preprocessor.include_directories.iter().map(|it| ("I", it.clone())));
        arguments
    }
}
