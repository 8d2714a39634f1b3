//! Every option: its spellings, its values, its help and its effect.

use std::time::Duration;

use hlslc_codegen::PASSES;
use hlslc_frontend::options::{Denormals, FlowControl, LanguageVersion, VulkanLayout};
use hlslc_frontend::program::Orientation;

use super::values::{Checked, choose, number, slot};
use super::{CommandLine, Destination, help};
use crate::reflection::Language;
use crate::{Emit, Format, Target};

pub(super) struct Row {
    /// Its names, separated by `|`, and then one word for each value.
    syntax: &'static str,
    /// A bit for the first character of each name.
    initials: u128,
    /// Empty to leave it out of `--help`.
    pub help: &'static str,
    pub form: Form,
}

pub(super) enum Form {
    Flag(fn(&mut CommandLine)),
    /// One value, which any text will do for.
    Text(fn(&mut CommandLine, &str)),
    Checked(fn(&mut CommandLine, &[&str]) -> Checked),
    /// Asks for what the compiler does anyway.
    Harmless,
    Unsupported,
}

impl Row {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.syntax.split(' ').take(1).flat_map(|names| names.split('|'))
    }

    /// A quick test that spares most rows a closer look.
    pub fn may_start(&self, argument: &str) -> bool {
        argument.bytes().next().is_some_and(|first| self.initials >> (first & 127) & 1 == 1)
    }

    pub fn arity(&self) -> usize {
        self.syntax.matches(' ').count()
    }

    pub fn usage(&self) -> String {
        format!("-{}", self.syntax.replace('|', ", -"))
    }
}

const fn row(syntax: &'static str, help: &'static str, form: Form) -> Row {
    let (bytes, mut initials, mut at) = (syntax.as_bytes(), 0, 0);
    while at < bytes.len() {
        if at == 0 || bytes[at - 1] == b'|' {
            initials |= 1 << bytes[at];
        }
        at += 1;
    }
    Row { syntax, initials, help, form }
}

const fn flag(syntax: &'static str, help: &'static str, apply: fn(&mut CommandLine)) -> Row {
    row(syntax, help, Form::Flag(apply))
}

const fn text(syntax: &'static str, help: &'static str, apply: fn(&mut CommandLine, &str)) -> Row {
    row(syntax, help, Form::Text(apply))
}

const fn checked(
    syntax: &'static str,
    help: &'static str,
    apply: fn(&mut CommandLine, &[&str]) -> Checked,
) -> Row {
    row(syntax, help, Form::Checked(apply))
}

pub(super) const DRIVER: &str = "Files and reports";
pub(super) const VULKAN: &str = "SPIR-V";

pub(super) static SECTIONS: [(&str, &[Row]); 9] = [
    ("Target", TARGET),
    (DRIVER, FILES),
    ("Stopping early", PHASES),
    ("Language", LANGUAGE),
    ("Warnings", WARNINGS),
    ("Debug information", DEBUG),
    ("DXIL", DXIL),
    (VULKAN, SPIRV),
    ("Accepted for DXC's sake", COMPATIBILITY),
];

#[rustfmt::skip]
const TARGET: &[Row] = &[
    checked("T <profile>", "Stage and shader model, such as ps_6_0 or lib_6_8; or rootsig_1_1", |c, v| {
        c.pending.has_profile = true;
        c.options.set_profile(v[0])
    }),
    checked("target|triple <triple>", "glsl, metal, wgsl, dxil-pc-shadermodel6.N-STAGE, spirv-unknown-vulkan1.N-STAGE or nvptx64-nvidia-cuda",
        |c, v| c.triple(v[0])),
    text("E <name>", "Entry point (default: main)", |c, v| c.options.frontend.entry_point = v.into()),
    flag("spirv", "Generate SPIR-V in place of DXIL", |c| {
        c.options.target = if c.options.target.goes_by_spirv() { c.options.target } else { Target::Spirv };
    }),
    checked("glsl-version <version>", "330, 400 to 460 (default: 450), 300es, 310es or 320es", |c, v| c.glsl_version(v[0])),
    flag("glsl-remap-depth", "Stretch clip-space depth from [0, w] to OpenGL's [-w, w]", |c| {
        c.pending.target_option = Some(("glsl-remap-depth", Target::Glsl));
        c.options.vulkan.remaps_depth = true;
    }),
    checked("metal-version <version>", "2.1 to 2.4, or 3.0 to 3.2 (default: 3.1)", |c, v| c.metal_version(v[0])),
    flag("O3|O2|O1", "Optimise (the default)", |c| c.options.frontend.optimize = true),
    flag("Od|O0", "Optimise only as far as valid output needs", |c| c.options.frontend.optimize = false),
    flag("Gfa", "Flatten branches that have no attribute",
        |c| c.options.frontend.flow_control = Some(FlowControl::Avoid)),
    flag("Gfp", "Keep branches that have no attribute",
        |c| c.options.frontend.flow_control = Some(FlowControl::Prefer)),
    checked("auto-binding-space <n>", "Space or set of resources that name none",
        |c, v| number(v[0]).map(|space| c.options.frontend.auto_binding_space = Some(space))),
];

#[rustfmt::skip]
const FILES: &[Row] = &[
    text("Fo <file>", "Write the object", |c, v| c.set_output(Destination::Object, v)),
    text("Fc|Fi <file>", "Write the disassembly or other text", |c, v| c.set_output(Destination::Text, v)),
    text("o <file>", "Write whichever of the two is produced", |c, v| c.pending.output = Some(v.into())),
    flag("S", "Make -o write the disassembly", |c| c.pending.assembly = true),
    text("Fh <file>", "Write the object as a C header", |c, v| c.set_output(Destination::Header, v)),
    text("Vn <name>", "Name of that header's array (default: g_ENTRY)", |c, v| c.header_variable = v.into()),
    text("Fe <file>", "Write the diagnostics", |c, v| c.set_output(Destination::Diagnostics, v)),
    text("reflect <file>", "Write the shader's interface as JSON", |c, v| c.set_output(Destination::Reflection, v)),
    checked("emit-header <file>", "Write its buffers' structs as C++ (.h, .hpp) or Rust (.rs)", |c, v| {
        let language = match v[0].rsplit_once('.') {
            Some((_, "h" | "hh" | "hpp" | "hxx" | "inl")) => Language::Cpp,
            Some((_, "rs")) => Language::Rust,
            _ => return Err(format!("'{}' must end in .h, .hpp or .rs, to name the language", v[0])),
        };
        c.set_output(Destination::Structs(language), v[0]);
        Ok(())
    }),
    text("Fre <file>", "Write the reflection data that DXC's library reads",
        |c, v| c.set_output(Destination::ReflectionData, v)),
    text("Frs <file>", "Write the root signature", |c, v| c.set_output(Destination::RootSignature, v)),
    text("Fsh <file>", "Write the shader's hash", |c, v| c.set_output(Destination::Hash, v)),
    flag("dumpbin", "Take a DXIL container as the input", |c| c.parts.reads_object = true),
    text("getprivate <file>", "Write the container's private data", |c, v| c.set_output(Destination::PrivateData, v)),
    text("setprivate <file>", "Add a file as private data", |c, v| c.parts.private = Some(v.into())),
    flag("extractrootsignature", "Make -Fo write the root signature", |c| c.parts.extract_root_signature = true),
    text("setrootsignature <file>", "Embed a compiled root signature", |c, v| c.parts.root_signature = Some(v.into())),
    text("verifyrootsignature <file>", "Check the shader against a compiled root signature",
        |c, v| c.parts.verified_root_signature = Some(v.into())),
    flag("M", "Print a make rule for the files read, and stop", |c| {
        c.options.emit = Emit::Preprocessed;
        c.set_output(Destination::Dependencies, "-");
    }),
    flag("MD", "Write that rule beside the object, as a .d file", |c| c.pending.dependency_file = true),
    text("MF <file>", "Write that rule", |c, v| c.set_output(Destination::Dependencies, v)),
    text("reproducer <file>", "Write the options and every file read, for a bug report",
        |c, v| c.set_output(Destination::Reproducer, v)),
    flag("replay", "Compile the reproducer that the input names", |c| c.replay = true),
    flag("H|Vi", "List the included files", |c| c.list_includes = true),
    checked("fdiagnostics-format <format>", "clang (the default), msvc or json", |c, v| {
        let formats = [("clang", Format::Clang), ("msvc", Format::Msvc), ("json", Format::Json)];
        choose(v[0], &formats).map(|format| c.diagnostic_format = Some(format))
    }),
    flag("fcolor-diagnostics|fdiagnostics-color", "Use colour even off a terminal",
        |c| c.diagnostic_format = Some(Format::ClangInColor)),
    flag("fno-color-diagnostics", "Never use colour", |c| _ = c.diagnostic_format.get_or_insert_default()),
    checked("ferror-limit <n>", "Errors to print (default: 20; 0 for all)",
        |c, v| number(v[0]).map(|limit| c.error_limit = limit)),
    flag("verify", "Check diagnostics against 'expected-error {{text}}' comments", |c| c.verify = true),
    // Of two rows with one name, the later takes the name alone.
    text("stats <file>", "Write what the shader costs", CommandLine::statistics),
    flag("stats", "Print that", |c| c.statistics("-")),
    flag("ftime-report", "Print the time of each stage", |c| c.report_time = true),
    text("ftime-trace <file>", "Write a trace of the stages and passes, in Chrome's format", CommandLine::trace),
    flag("ftime-trace", "Print that trace", |c| c.trace("-")),
    checked("ftime-trace-granularity <n>", "Leave out of it what takes under so many microseconds",
        |c, v| number(v[0]).map(|least| c.options.time_trace_least = Duration::from_micros(least))),
    checked("print-after <pass>", "Print the LLVM IR after each run of a pass, or of all", |c, v| {
        let chosen = PASSES.iter().filter(|&&pass| pass == v[0] || v[0] == "all");
        let known = || format!("'{}' is not a pass; they are {}", v[0], PASSES.join(", "));
        chosen.clone().next().ok_or_else(known).map(|_| c.options.print_after.extend(chosen))
    }),
    flag("help|h|?", "Print this list", |c| c.message = Some(help())),
    flag("version", "Print the version",
        |c| c.message = Some(concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n").into())),
];

#[rustfmt::skip]
const PHASES: &[Row] = &[
    flag("P", "Print the preprocessed source", |c| c.options.emit = Emit::Preprocessed),
    flag("Po", "Write it to the file that follows, or to INPUT.i", |c| {
        c.options.emit = Emit::Preprocessed;
        c.pending.preprocess_to_file = Some(c.input.is_empty());
    }),
    flag("ast-dump", "Print the syntax tree", |c| c.options.emit = Emit::SyntaxTree),
    flag("fsyntax-only", "Only check the source", |c| c.options.emit = Emit::Nothing),
    flag("emit-llvm", "Print the LLVM IR", |c| c.options.emit = Emit::LlvmIr),
    flag("disable-llvm-passes|fcgl", "Print the LLVM IR before any pass has run", |c| {
        c.options.emit = Emit::LlvmIr;
        c.options.skip_passes = true;
    }),
];

#[rustfmt::skip]
const LANGUAGE: &[Row] = &[
    text("D <name[=body]>", "Define a macro", CommandLine::define),
    text("U <name>", "Remove a macro", |c, v| c.options.frontend.preprocessor.macros.push((v.into(), None))),
    text("I <directory>", "Search a directory for includes",
        |c, v| c.options.frontend.preprocessor.include_directories.push(v.into())),
    checked("HV <version>", "HLSL 2016, 2017, 2018, 2021 (the default) or 202x", |c, v| {
        use LanguageVersion::*;
        let years = [("2016", V2016), ("2017", V2017), ("2018", V2018), ("2021", V2021), ("202x", V202x)];
        c.pending.has_language = true;
        choose(v[0], &years).map(|version| c.options.frontend.language = version)
    }),
    flag("enable-16bit-types", "Make half and the min16 types 16 bits wide",
        |c| c.options.frontend.native_16bit = true),
    flag("Zpr", "Store matrices by row", |c| c.options.frontend.orientation = Orientation::RowMajor),
    flag("Zpc", "Store matrices by column (the default)",
        |c| c.options.frontend.orientation = Orientation::ColumnMajor),
    flag("Gis", "Make every operation precise", |c| c.options.frontend.strict_ieee = true),
    flag("Gec", "Accept old shaders, as HLSL 2016", |c| c.options.frontend.backward_compatible = true),
    checked("denorm <mode>", "32-bit denormals: any (the default), preserve or ftz", |c, v| {
        let modes = [("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];
        choose(v[0], &modes).map(|mode| c.options.frontend.denormals = mode)
    }),
    flag("enable-payload-qualifiers", "Heed payload access qualifiers",
        |c| c.options.frontend.payload_qualifiers = Some(true)),
    flag("disable-payload-qualifiers", "Ignore them", |c| c.options.frontend.payload_qualifiers = Some(false)),
    flag("flegacy-macro-expansion", "Expand the operands of ## first, as FXC does",
        |c| c.options.frontend.preprocessor.expand_before_pasting = true),
    flag("ignore-line-directives", "Ignore #line",
        |c| c.options.frontend.preprocessor.ignore_line_directives = true),
];

#[rustfmt::skip]
const WARNINGS: &[Row] = &[
    text("W <name>", "Enable a warning; also -Wno-NAME, -Werror=NAME and -Whlslc", CommandLine::warning),
    flag("WX", "Make warnings errors; also -Werror", |c| c.options.warnings.as_errors = true),
    flag("no-warnings|w", "Print no warnings", |c| c.options.warnings.silent = true),
];

#[rustfmt::skip]
const DEBUG: &[Row] = &[
    flag("Zi", "Record lines, scopes, variables and the source", |c| c.options.debug.full = true),
    flag("Zs", "Record only the source and the options", |c| c.options.debug.sources_only = true),
    text("Fd <file>", "Write it to a file, or to one named by the hash in 'folder/'", |c, v| {
        c.options.debug.path = Some(v.into());
        c.set_output(Destination::Debug, v);
    }),
    flag("Qembed_debug", "Keep it in the object too", |c| c.options.debug.embed = true),
    flag("Qstrip_debug", "Keep it out of the object", |c| c.options.debug.strip = true),
    flag("Qsource_in_debug_module", "Give a PDB its source in the older form",
        |c| c.options.debug.sources_in_module = true),
    flag("Zsb", "Hash only the code (the default)", |c| c.options.debug.hash_sources = false),
    flag("Zss", "Hash the source too", |c| c.options.debug.hash_sources = true),
    checked("fspv-debug <kind>", "line, source, or for variables too vulkan or vulkan-with-source",
        |c, v| c.vulkan_debug(v[0])),
];

#[rustfmt::skip]
const DXIL: &[Row] = &[
    text("rootsig-define <macro>", "Embed the root signature that a macro holds",
        |c, v| c.options.frontend.container.root_signature_macro = Some(v.into())),
    checked("force-rootsig-ver <version>", "rootsig_1_0 or rootsig_1_1 (the default)", |c, v| {
        let minor = choose(v[0], &[("rootsig_1_0", 0), ("rootsig_1_1", 1)]);
        minor.map(|minor| c.options.frontend.container.root_signature_minor = Some(minor))
    }),
    checked("validator-version <1.N>", "Write what this validator expects; 0.0 for none", |c, v| {
        let container = &mut c.options.frontend.container;
        container.has_no_validator = v[0] == "0.0";
        let minor = v[0].strip_prefix("1.").map(number).transpose()?;
        container.validator_minor = minor;
        (minor.is_some() || container.has_no_validator).then_some(()).ok_or_else(|| format!("expected 1.N, found '{}'", v[0]))
    }),
    flag("Vd", "Leave the container unsigned", |c| c.options.frontend.container.skip_validation = true),
    flag("Qstrip_rootsignature", "Leave out the root signature",
        |c| c.options.frontend.container.strip_root_signature = true),
    flag("Qstrip_reflect", "Leave out reflection data", |c| c.options.frontend.container.strip_reflection = true),
    flag("Qstrip_priv", "Leave out private data", |c| c.parts.strip_private = true),
    flag("pack-optimized", "Pack signatures tightly",
        |c| c.options.frontend.container.pack_optimized = true),
    flag("pack-prefix-stable", "Pack signatures in order (the default)",
        |c| c.options.frontend.container.pack_optimized = false),
    flag("all-resources-bound", "Promise that every resource is bound",
        |c| c.options.frontend.container.all_resources_bound = true),
    flag("res-may-alias", "Assume that resources may alias",
        |c| c.options.frontend.container.resources_may_alias = true),
    flag("flegacy-resource-reservation", "Keep the registers of unused resources",
        |c| c.options.frontend.container.legacy_resource_reservation = true),
    text("exports <list>", "What a library exports: name[,clone=internal];...",
        |c, v| c.options.frontend.library.exports.extend(v.split(';').map(String::from))),
    flag("link", "Link the libraries that the input names, as in 'a.dxil;b.dxil'", |c| c.link = true),
    flag("export-shaders-only", "Export only entry points", |c| c.options.frontend.library.shaders_only = true),
    checked("default-linkage <linkage>", "internal or external, for a library's functions", |c, v| {
        let external = choose(v[0], &[("internal", false), ("external", true)]);
        external.map(|external| c.options.frontend.library.external_by_default = Some(external))
    }),
];

#[rustfmt::skip]
const SPIRV: &[Row] = &[
    checked("fspv-target-env <name>", "vulkan1.0 (the default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5",
        |c, v| c.vulkan_version(v[0])),
    text("fspv-extension <name>", "Allow only the extensions so named; KHR stands for all of Khronos's",
        |c, v| c.options.vulkan.extensions.push(v.into())),
    text("fspv-entrypoint-name <name>", "Rename the entry point",
        |c, v| c.options.vulkan.entry_point_name = Some(v.into())),
    flag("fvk-use-dx-layout", "Lay out buffers as Direct3D does", |c| c.options.vulkan.layout = VulkanLayout::Direct3D),
    flag("fvk-use-gl-layout", "Lay out buffers by strict std140 and std430",
        |c| c.options.vulkan.layout = VulkanLayout::OpenGl),
    flag("fvk-use-scalar-layout", "Align buffer members as their scalars",
        |c| c.options.vulkan.layout = VulkanLayout::Scalar),
    flag("fspv-use-legacy-buffer-matrix-order", "Store matrices by row in byte-address buffers",
        |c| c.options.vulkan.legacy_buffer_matrix_order = true),
    checked("fvk-b-shift <n> <space>", "Add to the bindings of b registers in a space, or in 'all'", |c, v| c.shift('b', v)),
    checked("fvk-t-shift <n> <space>", "The same for t registers", |c, v| c.shift('t', v)),
    checked("fvk-s-shift <n> <space>", "The same for s registers", |c, v| c.shift('s', v)),
    checked("fvk-u-shift <n> <space>", "The same for u registers", |c, v| c.shift('u', v)),
    flag("fvk-auto-shift-bindings", "Shift resources without a register too",
        |c| c.options.vulkan.auto_shift_bindings = true),
    checked("fvk-bind-register|vkbr <register> <space> <binding> <set>", "Bind one register",
        CommandLine::map_register),
    checked("fvk-bind-globals <binding> <set>", "Bind $Globals",
        |c, v| slot(v).map(|slot| c.options.vulkan.globals_slot = Some(slot))),
    checked("fvk-bind-resource-heap <binding> <set>", "Bind ResourceDescriptorHeap",
        |c, v| slot(v).map(|slot| c.options.vulkan.resource_heap_slot = Some(slot))),
    checked("fvk-bind-sampler-heap <binding> <set>", "Bind SamplerDescriptorHeap",
        |c, v| slot(v).map(|slot| c.options.vulkan.sampler_heap_slot = Some(slot))),
    checked("fvk-bind-counter-heap <binding> <set>", "Bind the counters of buffers from the heap",
        |c, v| slot(v).map(|slot| c.options.vulkan.counter_heap_slot = Some(slot))),
    flag("fspv-flatten-resource-arrays", "Give each element of a resource array its own binding",
        |c| c.options.vulkan.flatten_resource_arrays = true),
    flag("fspv-preserve-bindings", "Keep unused resources", |c| c.options.vulkan.preserve_bindings = true),
    flag("fspv-preserve-interface", "Keep unused inputs", |c| c.options.vulkan.preserve_interface = true),
    checked("fvk-stage-io-order <order>", "Assign locations in decl (the default) or alpha order", |c, v| {
        choose(v[0], &[("decl", false), ("alpha", true)]).map(|it| c.options.vulkan.alphabetical_locations = it)
    }),
    flag("fvk-invert-y", "Negate the y of SV_Position when it is written", |c| c.options.vulkan.invert_y = true),
    flag("fvk-use-dx-position-w", "Give a pixel shader Direct3D's SV_Position.w",
        |c| c.options.vulkan.dx_position_w = true),
    flag("fvk-support-nonzero-base-instance", "Count SV_InstanceID from the first instance",
        |c| c.options.vulkan.nonzero_base_instance = true),
    flag("fvk-support-nonzero-base-vertex", "Count SV_VertexID from the first vertex",
        |c| c.options.vulkan.nonzero_base_vertex = true),
    flag("fspv-reflect", "Record semantics and HLSL types for reflection", |c| c.options.vulkan.reflect = true),
    flag("fspv-enable-maximal-reconvergence", "Ask for maximal reconvergence",
        |c| c.options.vulkan.maximal_reconvergence = true),
    flag("fspv-use-vulkan-memory-model", "Use Vulkan's memory model", |c| c.options.vulkan.vulkan_memory_model = true),
    flag("fspv-use-unknown-image-format", "Give storage images no format unless they state one",
        |c| c.options.vulkan.unknown_image_format = true),
];

#[rustfmt::skip]
const COMPATIBILITY: &[Row] = &[
    checked("encoding <name>", "Text is written as UTF-8; another name gets a note", |c, v| {
        c.options.unused_encoding = (!v[0].eq_ignore_ascii_case("utf8")).then(|| v[0].into());
        Ok(())
    }),
    row("nologo", "Nothing to do, as for -Ges and others", Form::Harmless),
    row("Ges|verbose|v|Qunused-arguments|all-warnings|disable-exception-handling", "", Form::Harmless),
    row("Cc|Lx|Ni|No|no-legacy-cbuf-layout|not_use_legacy_cbuf_load", "", Form::Harmless),
    row("enable-lifetime-markers|disable-lifetime-markers|force-zero-store-lifetimes", "", Form::Harmless),
    row("fdiagnostics-show-option|fno-diagnostics-show-option|fdisable-loc-tracking", "", Form::Harmless),
    row("ffinite-math-only|fno-finite-math-only|fnew-inlining-behavior", "", Form::Harmless),
    row("fspv-reduce-load-size|fspv-fix-func-call-arguments|fspv-use-emulated-heap", "", Form::Harmless),
    row("Qstrip_reflect_from_dxil", "", Form::Harmless),
    row("fspv-max-id|memdep-block-scan-limit <n>", "", Form::Harmless),
    row("opt-enable|opt-disable <name>", "", Form::Harmless),
    row("opt-select <name> <variant>", "", Form::Harmless),
    row("Odump|Oconfig|fspv-print-all", "", Form::Unsupported),
    row("metal|recompile|fspv-use-descriptor-heap|Qpdb_in_private|Qkeep_reflect_in_dxil", "", Form::Unsupported),
    row("precise-output|preserve-intermediate-values|import-binding-table|binding-table-define", "", Form::Unsupported),
];
