//! From source to a validated module that Vulkan can run.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding,
    VulkanBinding, VulkanDescriptorType,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};
use hlslc::{Emit, MemoryFiles, Options, Output, Source, Target};

use super::data::decode;
use super::{Data, Shader, first_binding};

/// SPIR-V whose entry point is `main`, unless it is a SPIR-V library. DXIL is translated.
#[track_caller]
pub fn to_spirv(shader: &Shader, target: Target, stage: &str, entry: &str) -> Vec<u32> {
    let output = compile(shader, target, stage, entry);
    if target == Target::Spirv {
        return validate_spirv(shader, output.object());
    }
    // LLVM rejects DXIL's data layout, whose `i8` is aligned to 32 bits.
    let read_back = ["--data-layout=e", "--passes=verify", "--disable-output"];
    assert!(
        validate(&llvm_tool("opt"), &read_back, bitcode(output.object())),
        "LLVM's opt is missing"
    );
    validate_dxil(output.object());
    translate(output.object(), (stage == "lib").then_some(entry))
        .expect("dxil-spirv translates the container")
}

#[track_caller]
pub fn compile(shader: &Shader, target: Target, stage: &str, entry: &str) -> Output {
    let output = attempt(shader, target, stage, entry);
    assert_succeeded(&output, target);
    output
}

#[track_caller]
pub fn attempt(shader: &Shader, target: Target, stage: &str, entry: &str) -> Output {
    let mut flags = shader.flags.clone();
    if target != Target::Dxil {
        flags.extend(Shader::vulkan_flags());
        flags.extend((stage != "lib").then(|| "-fspv-entrypoint-name=main".to_owned()));
        flags.extend(shader.spirv_flags.iter().cloned());
    }
    let options = Options::new(&format!("{stage}_6_{}", shader.model))
        .and_then(|options| {
            options.target(target).reflect(true).entry_point(entry).arguments(&flags)
        })
        .expect("the options are valid");
    let options = if target == Target::Dxil { options.emit(Emit::Disassembly) } else { options };
    let source = Source::new("test.hlsl", &shader.source);
    match shader.libraries[..] {
        [] => hlslc::compile(&source, &options, &MemoryFiles::new()),
        _ => link(shader, &options),
    }
}

#[track_caller]
pub fn validate_dxil(container: &[u8]) {
    validate("dxv".as_ref(), &[], container);
}

/// Gives the module's words.
#[track_caller]
pub fn validate_spirv(shader: &Shader, object: &[u8]) -> Vec<u32> {
    let packs_scalars =
        |flag: &String| flag.ends_with("dx-layout") || flag.ends_with("scalar-layout");
    let mut arguments = vec!["--target-env", "vulkan1.3"];
    arguments
        .extend(shader.spirv_flags.iter().any(packs_scalars).then_some("--scalar-block-layout"));
    assert!(validate("spirv-val".as_ref(), &arguments, object), "spirv-val is not on PATH");
    decode(object).collect()
}

#[track_caller]
pub fn assert_succeeded(output: &Output, target: Target) {
    let diagnostics: String = output.diagnostics().iter().map(ToString::to_string).collect();
    assert!(output.succeeded(), "on {target:?}, the shader does not compile:\n{diagnostics}");
}

/// Links the shader with its libraries, after linking those into one.
fn link(shader: &Shader, options: &Options) -> Output {
    let as_library = Options::new(&format!("lib_6_{}", shader.model.max(3)))
        .and_then(|options| options.arguments(&shader.flags))
        .expect("the options are valid");
    let checked = |output: Output| {
        assert_succeeded(&output, Target::Dxil);
        validate("dxv".as_ref(), &[], output.object());
        output
    };
    let compile = |text: &String| {
        checked(hlslc::compile(&Source::new("test.hlsl", text), &as_library, &MemoryFiles::new()))
    };
    let compiled: Vec<_> = shader.libraries.iter().map(compile).collect();
    let named: Vec<_> = compiled.iter().map(|output| ("library", output.object())).collect();
    let (main, joined) = (compile(&shader.source), checked(hlslc::link(&named, &as_library)));
    hlslc::link(&[("main", main.object()), ("joined", joined.object())], options)
}

fn llvm_tool(name: &str) -> PathBuf {
    let prefix = std::env::var("LLVM_SYS_221_PREFIX").unwrap_or_else(|_| "/usr/lib/llvm-22".into());
    Path::new(&prefix).join("bin").join(name)
}

/// Asserts that a tool accepts a file of these bytes. False if there is no such tool.
#[track_caller]
fn validate(tool: &Path, arguments: &[&str], bytes: &[u8]) -> bool {
    let name = format!("module-{}-{:?}", std::process::id(), std::thread::current().id());
    let file = std::env::temp_dir().join(name);
    std::fs::write(&file, bytes).expect("the temporary folder is writable");
    let outcome = Command::new(tool).args(arguments).arg(&file).output();
    std::fs::remove_file(&file).expect("the file is still there");
    let output = match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => return false,
        result => result.expect("the tool starts"),
    };
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{} rejects the module:\n{report}", tool.display());
    true
}

/// The bitcode in a container, whose last part is `DXIL`.
fn bitcode(container: &[u8]) -> &[u8] {
    let word = |at: usize| u32::from_bytes(&container[at..]) as usize;
    let part = word(28 + 4 * word(28));
    assert_eq!(&container[part..part + 4], b"DXIL");
    &container[part + 32..]
}

fn translate(container: &[u8], export: Option<&str>) -> dxil_spirv::Result<Vec<u32>> {
    let blob = ParsedBlob::parse(container)?;
    let mut converter = Converter::new(&blob)?;
    if let Some(export) = export {
        converter.set_entry_point(export)?;
    }
    for option in [
        ConverterOption::ShaderDemoteToHelper { supported: true },
        ConverterOption::TypedUavReadWithoutFormat { supported: true },
        ConverterOption::StorageInputOutput16Bit { supported: true },
        ConverterOption::SsboAlignment { alignment: 1 },
    ] {
        converter.add_option(&option)?;
    }
    converter.set_cbv_remapper(|register| Some(CbvVulkanBinding::Uniform(bind('b', register))));
    converter.set_sampler_remapper(|register| Some(bind('s', register)));
    converter.set_srv_remapper(|register| {
        let binding = bind('t', register);
        Some(SrvVulkanBinding { buffer_binding: binding, offset_binding: binding })
    });
    converter.set_uav_remapper(|uav| {
        let (binding, counter_binding) = (bind('u', &uav.binding), bind('c', &uav.binding));
        Some(UavVulkanBinding { buffer_binding: binding, counter_binding, offset_binding: binding })
    });
    converter.run()?;
    Ok(expand_signed_remainders(&converter.compiled_spirv()?))
}

/// dxil-spirv writes `OpSRem`, which Vulkan leaves undefined for negative operands.
fn expand_signed_remainders(module: &[u32]) -> Vec<u32> {
    let [subtract, multiply, divide, remainder] = [130, 132, 135, 138].map(|op| 5 << 16 | op);
    const NEXT_ID: usize = 3;
    let (header, mut rest) = module.split_at(5);
    let mut words = header.to_vec();
    while let Some(instruction) =
        rest.first().copied().and_then(|first| rest.split_off(..first as usize >> 16))
    {
        match *instruction {
            [op, ty, result, a, b] if op == remainder => {
                let (quotient, product) = (words[NEXT_ID], words[NEXT_ID] + 1);
                words[NEXT_ID] += 2;
                words.extend([divide, ty, quotient, a, b, multiply, ty, product, quotient, b]);
                words.extend([subtract, ty, result, a, product]);
            }
            _ => words.extend(instruction),
        }
    }
    words
}

fn bind(class: char, register: &D3dBinding) -> VulkanBinding {
    VulkanBinding {
        set: register.register_space,
        binding: first_binding(class) + register.register_index,
        root_constant_index: 0,
        bindless: Bindless { heap_root_offset: 0, use_heap: false },
        descriptor_type: match register.kind {
            ResourceKind::RawBuffer | ResourceKind::StructuredBuffer => VulkanDescriptorType::Ssbo,
            _ => VulkanDescriptorType::Identity,
        },
    }
}
