//! Compute shaders as native code and as PTX, and the runtime that dispatches the first.
//!
//! ```text
//! view → structured view → plan → LLVM IR → machine code → dispatch
//!                                        └→ PTX
//! ```

mod abi;
mod emit;
mod group;
mod interface;
mod llvm;
mod plan;
mod ptx;
mod runtime;
mod unassigned;

pub use ptx::ptx;
pub use runtime::{
    Addressing, Channel, Comparison, Filter, Format, Geometry, Instance, Limits, Model, Outcome,
    Resource, Sampler, Scene, general_notation,
};

use hlslc_codegen::Input;
use hlslc_codegen::structure::{Structured, structure};
use hlslc_codegen::view::{self, Kind, Level, Op, TextureOp, WaveOp};
use hlslc_frontend::layout::Layout;
use hlslc_frontend::options::{Denormals, Executor, Stage};
use hlslc_frontend::program::{Program, WaveSize};
use hlslc_frontend::{Diagnostics, Interner, Span};

use abi::{Footprint, Site};
use group::Group;
use interface::Interface;
use llvm::{Code, Machine};
use plan::Lanes;

/// The same on every processor, so that results are too. It fills a 256-bit register.
const DEFAULT_WAVE_SIZE: u32 = 8;

/// For each host thread.
const MAX_FRAME_BYTES: u64 = 1 << 30;
const MAX_SHARED_BYTES: u64 = 1 << 20;

/// A compute shader as machine code.
pub struct Kernel {
    code: Code,
    group: Group,
    interface: Interface,
    sites: Vec<Site>,
    footprint: Footprint,
    /// The constant flags of each ray query.
    queries: Vec<u32>,
    /// The name of each local variable, if the code is checked.
    locals: Option<Vec<(String, Span)>>,
}

impl Kernel {
    /// The layout must have its bindings.
    pub fn new(
        module: view::Module,
        input: Input,
        layout: &Layout,
        wave_size: Option<u32>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let shader = Shader::new(module, input, layout, wave_size, diagnostics)?;
        if shader.denormals == Denormals::FlushToZero && !shader.flushes_on_host() {
            diagnostics.error(
                shader.span,
                "'-denorm ftz' is not supported on the CPU in a shader that has doubles",
            );
        }
        let machine = Machine::host(!shader.is_checked);
        let (ir, needs) = emit::emit(&shader, machine.new_module(), Lanes::Vector, diagnostics)?;
        if needs.footprint.shared > MAX_SHARED_BYTES || needs.footprint.frames > MAX_FRAME_BYTES {
            let message =
                "a group can have at most 1 MiB of 'groupshared' memory and 1 GiB of locals";
            diagnostics.error(shader.span, message);
            return None;
        }
        let Some(code) = Code::load(&machine.object(&ir), emit::ENTRY_NAME) else {
            diagnostics.error(Span::NONE, "this system does not let generated code be loaded");
            return None;
        };
        let locals =
            input.program.locals.values().map(|local| (input.names[local.name].into(), local.span));
        Some(Self {
            code,
            group: shader.group,
            interface: Interface::new(&shader, &needs),
            sites: needs.sites,
            footprint: needs.footprint,
            queries: needs.queries,
            locals: shader.is_checked.then(|| locals.collect()),
        })
    }
}

/// A compute shader, and how it is to be run.
struct Shader<'a> {
    /// Its one function has become `structured`.
    module: view::Module,
    structured: Structured,
    program: &'a Program,
    names: &'a Interner,
    layout: &'a Layout,
    name: &'a str,
    span: Span,
    group: Group,
    denormals: Denormals,
    is_checked: bool,
}

impl<'a> Shader<'a> {
    fn new(
        mut module: view::Module,
        input: Input<'a>,
        layout: &'a Layout,
        wave_size: Option<u32>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let Input { program, names, options, .. } = input;
        let entry = program.entry_points.first().filter(|_| options.stage == Stage::Compute);
        let Some((entry, size)) = entry.and_then(|entry| Some((entry, entry.thread_group?))) else {
            diagnostics
                .error(Span::NONE, "only a compute shader can run on the CPU or as a CUDA kernel");
            return None;
        };
        let declaration = &program.functions[entry.function];
        let wave_size = choose_wave_size(wave_size, entry.wave_size)
            .inspect_err(|message| diagnostics.error(declaration.span, message))
            .ok()?;
        let is_checked = options.executor == Executor::Checked;
        if is_checked {
            unassigned::track(&mut module);
        }
        let function = module.functions.remove(0);
        let has_square_quads = options.shader_model.0 >= 6
            && size[..2].iter().all(|side| side % 2 == 0)
            && function.instructions().any(|(_, instruction)| uses_quads(&instruction.kind));
        Some(Self {
            structured: structure(&function),
            module,
            program,
            names,
            layout,
            name: names[declaration.name].rsplit("::").next()?,
            span: declaration.span,
            group: Group { size, wave_size, has_square_quads },
            denormals: options.denormals,
            is_checked,
        })
    }
}

impl Shader<'_> {
    /// GPUs flush the denormals of floats. A processor can do so only for doubles as well, whose
    /// denormals Direct3D keeps.
    fn flushes_on_host(&self) -> bool {
        let is_double = |ty| ty != view::Type::Void && view::Type::scalar(ty) == view::Scalar::F64;
        let mut instructions = self.structured.function.instructions();
        self.denormals != Denormals::Preserve && !instructions.any(|(_, it)| is_double(it.ty))
    }
}

fn choose_wave_size(wanted: Option<u32>, attribute: Option<WaveSize>) -> Result<u32, String> {
    let allowed = attribute.map_or(4..=128, |it| it.min..=it.max.max(it.min));
    let preferred = attribute.map(|it| it.preferred).filter(|&size| size != 0);
    let size =
        wanted.or(preferred).unwrap_or(DEFAULT_WAVE_SIZE.clamp(*allowed.start(), *allowed.end()));
    match size.is_power_of_two() && allowed.contains(&size) {
        true => Ok(size),
        false if attribute.is_some() => {
            Err(format!("'WaveSize' does not allow waves of {size} lanes"))
        }
        false => Err(format!("a wave has 4, 8, 16, 32, 64 or 128 lanes, not {size}")),
    }
}

fn uses_quads(kind: &Kind) -> bool {
    use WaveOp::*;
    match kind {
        Kind::Op(Op::Wave(op), _) => matches!(
            op,
            QuadReadLaneAt
                | QuadReadAcrossX
                | QuadReadAcrossY
                | QuadReadAcrossDiagonal
                | QuadAny
                | QuadAll
        ),
        Kind::Op(op, _) => matches!(op, Op::Derivative(_)),
        Kind::Texture(call) => {
            matches!(call.op, TextureOp::Sample | TextureOp::LevelOfDetail { .. })
                && matches!(call.level, Level::Implicit | Level::Bias(_))
        }
        _ => false,
    }
}
