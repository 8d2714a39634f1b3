//! A manifest's text to its list of compiles.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use hlslc::{CommandLine, Destination};
use hlslc_frontend::source::describe_lookalike;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

const FORMAT_VERSION: u32 = 1;
const MAX_JOBS: usize = 1_000_000;

/// What a target can be: the format's name, its files' extension, and the options that choose it.
const FORMATS: [(&str, &str, &[&str]); 5] = [
    ("dxil", "dxil", &[]),
    ("spirv", "spv", &["-spirv"]),
    ("glsl", "glsl", &["--target=glsl"]),
    ("metal", "metal", &["--target=metal"]),
    ("wgsl", "wgsl", &["--target=wgsl"]),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(rename = "version")]
    _version: u32,
    output: Option<String>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    defines: Defines,
    #[serde(default)]
    targets: IndexMap<Spanned<String>, Target>,
    #[serde(default, rename = "shader")]
    shaders: Vec<Shader>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Target {
    format: Option<String>,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    defines: Defines,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shader {
    file: Spanned<String>,
    profile: String,
    entry: Option<String>,
    name: Option<String>,
    targets: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    defines: Defines,
    #[serde(default)]
    permutations: IndexMap<Spanned<String>, Vec<Value>>,
}

type Defines = IndexMap<String, Value>;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected true, false, a number or a string")]
enum Value {
    /// Defined as 1, or not defined.
    Switch(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

impl Value {
    fn body(&self) -> Option<String> {
        match self {
            Value::Switch(on) => on.then(|| "1".into()),
            Value::Integer(number) => Some(number.to_string()),
            Value::Float(number) => Some(format!("{number:?}")),
            Value::Text(text) => Some(text.clone()),
        }
    }

    fn option(&self, name: &str) -> String {
        self.body().map_or_else(|| format!("-U{name}"), |body| format!("-D{name}={body}"))
    }

    /// What it adds to a file's name.
    fn suffix(&self, name: &str) -> String {
        let is_unportable = |it: char| !it.is_alphanumeric() && !"+-._".contains(it);
        match self.body() {
            None => String::new(),
            Some(_) if matches!(self, Value::Switch(_)) => format!(".{name}"),
            Some(body) => format!(".{name}={}", body.replace(is_unportable, "_")),
        }
    }
}

pub struct Plan {
    /// The folder of the products.
    pub output: String,
    pub jobs: Vec<Job>,
}

/// One permutation of one shader for one target.
pub struct Job {
    /// The object's path in the output folder, without its extension.
    pub name: String,
    /// A whole command line.
    pub arguments: Vec<String>,
}

/// What is wrong with a manifest, and where.
#[derive(Debug)]
pub struct Mistake {
    pub bytes: Range<usize>,
    pub message: String,
}

fn mistake(bytes: Range<usize>, message: impl fmt::Display) -> Mistake {
    Mistake { bytes, message: message.to_string() }
}

impl Mistake {
    /// A pasted character on the line of a syntax error is its likely cause.
    fn blaming_lookalike(self, text: &str) -> Self {
        let start =
            text[..text.floor_char_boundary(self.bytes.start)].rfind('\n').map_or(0, |at| at + 1);
        let mut line = text[start..].char_indices().take_while(|&(_, it)| it != '\n' && it != '#');
        let found = line.find_map(|(at, it)| {
            Some((start + at..start + at + it.len_utf8(), describe_lookalike(it)?))
        });
        found.map_or(self, |(bytes, message)| mistake(bytes, message))
    }
}

impl From<toml::de::Error> for Mistake {
    fn from(error: toml::de::Error) -> Self {
        mistake(error.span().unwrap_or_default(), error.message())
    }
}

pub fn read(text: &str) -> Result<Plan, Mistake> {
    check_version(text).map_err(|mistake| mistake.blaming_lookalike(text))?;
    let mut manifest: Manifest = toml::from_str(text)?;
    if manifest.targets.is_empty() {
        manifest.targets.insert(Spanned::new(0..0, "dxil".into()), Target::default());
    }
    let output = manifest.output.as_deref().map_or("compiled".into(), portable_path);
    let mut plan = Plan { output, jobs: Vec::new() };
    // Without regard to case, as a Windows or macOS folder holds them.
    let mut names = HashSet::new();
    for shader in &manifest.shaders {
        let first = plan.jobs.len();
        for (name, target) in manifest.targets_of(shader)? {
            manifest.add_jobs(shader, name, target, &mut plan)?;
        }
        for Job { name, .. } in &plan.jobs[first..] {
            if !names.insert(name.to_lowercase()) {
                let message = format!("two compiles would write '{name}'; give one another `name`");
                return Err(mistake(shader.file.span(), message));
            }
        }
    }
    Ok(plan)
}

/// Before the rest, which a later version may have changed.
fn check_version(text: &str) -> Result<(), Mistake> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<u32>>,
    }
    match toml::from_str::<Versioned>(text)?.version {
        None => Err(mistake(0..0, format!("a manifest starts with `version = {FORMAT_VERSION}`"))),
        Some(version) if *version.as_ref() != FORMAT_VERSION => {
            let message = format!("this hlslc reads manifests of version {FORMAT_VERSION}");
            Err(mistake(version.span(), message))
        }
        Some(_) => Ok(()),
    }
}

fn check_options(arguments: &[String]) -> Result<(), String> {
    let line = CommandLine::parse(arguments).map_err(|error| error.to_string())?;
    let reports = line.message.is_some() || line.list_includes || line.report_time;
    let prints = |(kind, path): &(_, String)| {
        matches!(kind, Destination::Diagnostics | Destination::Reproducer) || path == "-"
    };
    if line.link || line.replay || line.verify || reports || line.outputs.iter().any(prints) {
        return Err("a manifest's arguments can only compile a source and write files".into());
    }
    Ok(())
}

fn portable_path(path: &str) -> String {
    path.replace('\\', "/")
}

impl Manifest {
    fn targets_of(&self, shader: &Shader) -> Result<Vec<(&Spanned<String>, &Target)>, Mistake> {
        let Some(names) = &shader.targets else { return Ok(self.targets.iter().collect()) };
        let find = |name: &Spanned<String>| {
            let unknown = || mistake(name.span(), format!("there is no [targets.{name}]"));
            self.targets.get_key_value(name).ok_or_else(unknown)
        };
        names.iter().map(find).collect()
    }

    fn add_jobs(
        &self,
        shader: &Shader,
        target_name: &Spanned<String>,
        target: &Target,
        plan: &mut Plan,
    ) -> Result<(), Mistake> {
        let format = target.format.as_ref().unwrap_or(target_name.as_ref());
        let Some(&(_, extension, choice)) = FORMATS.iter().find(|(name, ..)| name == format) else {
            let known = FORMATS.map(|(name, ..)| name).join(", ");
            let message = format!("'{format}' is not a format; set `format` to one of: {known}");
            return Err(mistake(target_name.span(), message));
        };
        let file = portable_path(shader.file.as_ref());
        let mut shared: Vec<String> = choice.iter().map(|&option| option.into()).collect();
        shared.extend(["-T".into(), shader.profile.clone()]);
        shared.extend(shader.entry.iter().flat_map(|entry| ["-E".into(), entry.clone()]));
        shared.extend(self.include.iter().flat_map(|folder| ["-I".into(), portable_path(folder)]));
        for (defines, arguments) in [
            (&self.defines, &self.arguments),
            (&target.defines, &target.arguments),
            (&shader.defines, &shader.arguments),
        ] {
            shared.extend(arguments.iter().cloned());
            for (name, value) in defines {
                // A later table overrides an earlier one, and is not warned of as a redefinition.
                shared.extend([format!("-U{name}"), value.option(name)]);
            }
        }

        let stem = std::path::Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
        let base = format!("{target_name}/{}", shader.name.as_deref().unwrap_or(&stem));
        for index in 0..shader.permutation_count(MAX_JOBS - plan.jobs.len())? {
            let (mut name, mut defines) = (base.clone(), Vec::new());
            for (macro_name, value) in shader.permutation(index) {
                name += &value.suffix(macro_name);
                defines.extend([format!("-U{macro_name}"), value.option(macro_name)]);
            }
            let output = format!("{}/{name}", plan.output);
            let arguments = shared.iter().map(|argument| argument.replace("{output}", &output));
            let files = [file.clone(), "-Fo".into(), format!("{output}.{extension}")];
            let arguments: Vec<_> = arguments.chain(defines).chain(files).collect();
            // The others differ only in macros and paths.
            if index == 0 {
                check_options(&arguments).map_err(|why| mistake(shader.file.span(), why))?;
            }
            plan.jobs.push(Job { name, arguments });
        }
        Ok(())
    }
}

impl Shader {
    fn permutation_count(&self, room: usize) -> Result<usize, Mistake> {
        let mut count: usize = 1;
        for (name, values) in &self.permutations {
            if values.is_empty() {
                return Err(mistake(name.span(), format!("'{name}' needs at least one value")));
            }
            count = count.saturating_mul(values.len());
        }
        let message = format!("a manifest may ask for at most {MAX_JOBS} compiles");
        if count > room { Err(mistake(self.file.span(), message)) } else { Ok(count) }
    }

    /// One value for each macro. The first macro changes fastest.
    fn permutation(&self, mut index: usize) -> impl Iterator<Item = (&str, &Value)> {
        self.permutations.iter().map(move |(name, values)| {
            let value = &values[index % values.len()];
            index /= values.len();
            (name.as_ref().as_str(), value)
        })
    }
}
