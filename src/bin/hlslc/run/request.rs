//! The arguments of `hlslc run`.

use std::time::Duration;

use hlslc::cpu::Settings;

pub const HELP: &str = "\
Compiles a compute shader and runs it on the CPU.

Usage: hlslc run <file> -T cs_6_N [options] [compile options]

Resources by name:
  --groups <x[,y[,z]]>     Groups to dispatch (default: 1)
  --bind <name>=<value>    A .png, .exr, .npy, .json or raw file; numbers or JSON; or a
                           sampler such as linear,wrap
  --out <name>=<file>      Where to write a resource afterwards; - prints it as JSON
  --size <name>=<x[,y[,z]]>
                           The elements or texels of a resource that starts as zeros, or
                           whose file has no shape (default for --out: one for each thread)

Resources by register:
  --pipeline <file>        A description in the YAML of LLVM's offload-test-suite

Running:
  --check                  Report NaNs and infinities, uninitialised reads, accesses out of
                           bounds, groupshared races and divergent barriers
  --wave-size <n>          Lanes in a wave: 4, 8 (the default), 16, 32, 64 or 128
  --threads <n>            Threads to use (default: one for each core)
  --timeout <seconds>      Fail if the dispatch takes longer; 0 for no limit (default: 60)
  -h, --help               Print this list; 'hlslc --help' lists the compile options
";

#[derive(Default)]
pub struct Request {
    pub compile_arguments: Vec<String>,
    pub settings: Settings,
    pub threads: Option<usize>,
    /// Zero for none.
    pub timeout: Duration,
    pub pipeline: Option<String>,
    pub groups: Option<[u32; 3]>,
    pub bindings: Vec<(String, String)>,
    pub outputs: Vec<(String, String)>,
    pub sizes: Vec<(String, [u32; 3])>,
}

impl Request {
    /// `None` asks for help.
    pub fn parse(arguments: &[String]) -> Result<Option<Self>, String> {
        let mut request = Self { timeout: Duration::from_secs(60), ..Self::default() };
        let mut rest = arguments.iter().map(String::as_str);
        while let Some(argument) = rest.next() {
            let (option, joined) =
                argument.split_once('=').map_or((argument, None), |(it, value)| (it, Some(value)));
            let mut value = || joined.or_else(|| rest.next()).unwrap_or_default();
            let needs = |what| format!("{option} needs {what}");
            let named = |text: &str| {
                let (name, value) =
                    text.split_once('=').ok_or_else(|| needs("a name, '=' and a value"))?;
                Ok::<_, String>((name.to_owned(), value.to_owned()))
            };
            let triple = |text: &str| {
                triple(text).ok_or_else(|| needs("one to three numbers, such as 64,64"))
            };
            match option {
                "-h" | "--help" => return Ok(None),
                "--check" if joined.is_none() => request.settings = request.settings.check(true),
                "--wave-size" => {
                    request.settings =
                        request.settings.wave_size(value().parse().map_err(|_| needs("a number"))?);
                }
                "--threads" => {
                    let count = value().parse().ok().filter(|&count| count > 0);
                    request.threads = Some(count.ok_or_else(|| needs("a number above 0"))?);
                }
                "--timeout" => {
                    let time =
                        value().parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
                    request.timeout = time.ok_or_else(|| needs("a number of seconds"))?;
                }
                "--pipeline" => request.pipeline = Some(value().into()),
                "--groups" => request.groups = Some(triple(value())?),
                "--bind" => request.bindings.push(named(value())?),
                "--out" => request.outputs.push(named(value())?),
                "--size" => {
                    let (name, size) = named(value())?;
                    request.sizes.push((name, triple(&size)?));
                }
                _ => request.compile_arguments.push(argument.into()),
            }
        }
        let has_names = !(request.bindings.is_empty()
            && request.outputs.is_empty()
            && request.sizes.is_empty());
        if request.pipeline.is_some() && has_names {
            return Err("--pipeline cannot go with --bind, --out or --size".into());
        }
        Ok(Some(request))
    }
}

fn triple(text: &str) -> Option<[u32; 3]> {
    let mut numbers = [1; 3];
    for (index, part) in text.split([',', 'x']).enumerate() {
        *numbers.get_mut(index)? = part.trim().parse().ok()?;
    }
    Some(numbers)
}
