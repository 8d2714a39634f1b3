//! `IDxcContainerBuilder`, `IDxcContainerReflection` and `IDxcValidator`.

use crate::client::*;

const SHADER: &str = r#"Buffer<float> b;
    #define FITS "DescriptorTable(SRV(t0))"
    #define MISSES "DescriptorTable(SRV(t1))"
    float main() : SV_Target { return b[0]; }"#;

fn shader(flags: &str) -> Object {
    compile(SHADER, &format!("-T ps_6_0 {flags}")).product()
}

/// Where the contents of a part are.
fn find(container: &[u8], name: &[u8; 4]) -> std::ops::Range<usize> {
    let (mut start, whole) = (0usize, buffer(container, 0));
    let arguments = [at(&whole), part_name(name), out(&mut start)];
    let size: u32 = Object::create("Utils").get("GetDxilContainerPart", &arguments);
    start - at(container)..start - at(container) + size as usize
}

fn root_signature(name: &str) -> Object {
    let container = compile(SHADER, &format!("-T rootsig_1_1 -E {name}")).product().bytes();
    blob(&container[find(&container, b"RTS0")], 0)
}

#[test]
fn parts_are_added_and_removed() {
    let builder = Object::create("ContainerBuilder");
    assert_eq!(builder.call("Load", &[shader("").address]), 0);
    assert_eq!(builder.call("AddPart", &[part_name(b"PRIV"), blob(b"odd", 0).address]), 0);
    assert_eq!(
        builder.call("AddPart", &[part_name(b"PRIV"), blob(b"two", 0).address]),
        0x80aa_0011
    );
    assert_eq!(builder.call("AddPart", &[part_name(b"RTS0"), root_signature("FITS").address]), 0);
    let removals =
        [b"STAT", b"STAT", b"DXIL"].map(|name| builder.call("RemovePart", &[part_name(name)]));
    assert_eq!(removals, [0, 0x80aa_0012, INVALID_ARGUMENT]);
    let built = builder.object("SerializeContainer", &[], "Result").product();

    let parts = Object::create("ContainerReflection");
    assert_eq!(parts.call("Load", &[built.address]), 0);
    let count = parts.get::<u32>("GetPartCount", &[]) as usize;
    let names = (0..count).flat_map(|index| parts.get::<[u8; 4]>("GetPartKind", &[index]));
    assert_eq!(Vec::from_iter(names), b"SFI0ISG1OSG1PSV0HASHDXILRTS0PRIV");
    let private = parts.get::<u32>("FindFirstPartKind", &[part_name(b"PRIV")]) as usize;
    assert_eq!(parts.object("GetPartContent", &[private], "Blob").bytes(), b"odd");
    assert_eq!(parts.call("GetPartKind", &[count, out(&mut 0u32)]), 0x8000_000b);
    let signed = Object::create("Validator").object("Validate", &[built.address, 0], "Result");
    assert_eq!(signed.product().bytes(), built.bytes());
}

#[test]
fn a_root_signature_must_cover_the_shader() {
    let builder = Object::create("ContainerBuilder");
    builder.call("Load", &[shader("").address]);
    builder.call("AddPart", &[part_name(b"RTS0"), root_signature("MISSES").address]);
    let result = builder.object("SerializeContainer", &[], "Result");
    assert_eq!(result.get::<u32>("GetStatus", &[]), 0x80aa_0014);
    assert!(result.errors().contains("t0, space0 is not in the root signature"));
}

#[test]
fn validation_signs_a_copy_or_the_blob_itself() {
    let (validator, unsigned, signed) =
        (Object::create("Validator"), shader("-Vd"), shader("").bytes());
    assert_eq!(
        validator.object("Validate", &[unsigned.address, 0], "Result").product().bytes(),
        signed
    );
    assert_ne!(unsigned.bytes(), signed);
    validator.object("Validate", &[unsigned.address, 1], "Result").product();
    assert_eq!(unsigned.bytes(), signed);
}

#[test]
fn validation_finds_parts_that_disagree() {
    let original = shader("-Vd -rootsig-define FITS").bytes();
    let cases = [
        (b"SFI0", 0, "does not match the shader's flags"),
        (b"PSV0", 64, "does not match the shader's resources"),
        (b"HASH", 4, "hash is wrong"),
        (b"DXIL", 0, "another profile"),
        (b"DXIL", 24, "bitcode is damaged"),
        (b"RTS0", 52, "is not in the root signature"),
    ];
    for (name, offset, complaint) in cases {
        let mut bytes = original.clone();
        bytes[find(&original, name).start + offset] ^= 1;
        let result =
            Object::create("Validator").object("Validate", &[blob(&bytes, 0).address, 0], "Result");
        assert!(result.errors().contains(complaint), "{complaint}: {}", result.errors());
    }
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    const AFTER_PANIC: u32 = 0x8000_ffff;
    let source = "cbuffer C { float2x3 m[2]; } groupshared int g[4]; RWBuffer<float> b;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
            for (; i < 4; ++i) b[i] = g[i] + m[1][0].x; }";
    let [utils, compiler, validator] = ["Utils", "Compiler3", "Validator"].map(Object::create);
    let original = compile(source, "-T lib_6_3 -Vd").product().bytes();
    let (result, library) = (id("Result"), id("LibraryReflection"));
    for position in (0..original.len()).step_by(7) {
        let mut bytes = original.clone();
        bytes[position] ^= 1 << (position % 8);
        let (whole, mut made) = (buffer(&bytes, 0), 0usize);
        let codes = [
            utils.call("CreateReflection", &[at(&whole), at(&library), out(&mut made)]),
            compiler.call("Disassemble", &[at(&whole), at(&result), out(&mut made)]),
            validator.call("Validate", &[blob(&bytes, 0).address, 0, out(&mut made)]),
        ];
        assert!(!codes.contains(&AFTER_PANIC), "at byte {position}");
    }
}
