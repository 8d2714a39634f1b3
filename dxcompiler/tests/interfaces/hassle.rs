//! The `hassle-rs` crate, which was written for DXC's library and uses its older interfaces.

use hassle_rs::{Dxc, DxcBlob, DxcIncludeHandler, Dxil};

use crate::client::library_path;

const SHADER: &str = r#"#include "sub//size.hlsli"
    RWBuffer<uint> ids;
    [numthreads(WIDTH, HEIGHT, 1)] void fill(uint id : SV_GroupIndex) { ids[id] = id; }"#;

struct Header;

impl DxcIncludeHandler for Header {
    fn load_source(&mut self, path: String) -> Option<String> {
        (path == "./sub/size.hlsli").then(|| "#define WIDTH 8".into())
    }
}

fn compile(dxc: &Dxc, arguments: &[&str], height: &str) -> Result<DxcBlob, String> {
    let (compiler, library) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let source = library.create_blob_with_encoding_from_str(SHADER).unwrap();
    let defines = [("HEIGHT", Some(height))];
    match compiler.compile(
        &source,
        "fill.hlsl",
        "fill",
        "cs_6_5",
        arguments,
        Some(&mut Header),
        &defines,
    ) {
        Ok(result) => Ok(result.get_result().unwrap()),
        Err((result, _)) => {
            Err(library.get_blob_as_string(&result.get_error_buffer().unwrap().into()).unwrap())
        }
    }
}

#[test]
fn it_compiles_reflects_and_disassembles() {
    let dxc = Dxc::new(Some(library_path())).unwrap();
    let object = compile(&dxc, &[], "4").unwrap();
    let listing = dxc.create_compiler().unwrap().disassemble(&object).unwrap();
    let listing = dxc.create_library().unwrap().get_blob_as_string(&listing.into()).unwrap();
    assert!(listing.contains("define void @fill()"));
    assert_eq!(
        dxc.create_reflector().unwrap().reflect(object).unwrap().thread_group_size(),
        [8, 4, 1]
    );
    assert_eq!(compile(&dxc, &["-spirv"], "4").unwrap().as_slice::<u32>()[0], 0x0723_0203);
    assert!(compile(&dxc, &[], "tall").err().unwrap().contains("fill.hlsl:3:"));
}

#[test]
fn it_validates_and_signs() {
    let (dxc, dxil) =
        (Dxc::new(Some(library_path())).unwrap(), Dxil::new(Some(library_path())).unwrap());
    let validator = dxil.create_validator().unwrap();
    assert_eq!(validator.version().unwrap(), (1, 9));
    let signed = validator.validate(compile(&dxc, &["-Vd"], "4").unwrap()).ok().unwrap();
    assert_eq!(signed.to_vec::<u8>(), compile(&dxc, &[], "4").unwrap().to_vec::<u8>());
}

#[test]
fn it_preprocesses_and_gets_a_debug_file() {
    let dxc = Dxc::new(Some(library_path())).unwrap();
    let (compiler, library) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let (source, defines) =
        (library.create_blob_with_encoding_from_str(SHADER).unwrap(), [("HEIGHT", None)]);
    let result =
        compiler.preprocess(&source, "fill.hlsl", &[], Some(&mut Header), &defines).ok().unwrap();
    assert!(
        library
            .get_blob_as_string(&result.get_result().unwrap())
            .unwrap()
            .contains("numthreads(8, 1, 1)")
    );

    let (_, name, file) = compiler
        .compile_with_debug(
            &source,
            "fill.hlsl",
            "fill",
            "cs_6_5",
            &["-Zi"],
            Some(&mut Header),
            &defines,
        )
        .ok()
        .unwrap();
    assert!(name.ends_with(".pdb") && file.as_slice::<u8>().starts_with(b"Microsoft C/C++ MSF"));
    // With nowhere else to go, the debug information stays in the object.
    let object = compile(&dxc, &["-Zi"], "4").unwrap();
    assert!(object.as_slice::<u8>().windows(4).any(|name| name == b"ILDB"));
}
