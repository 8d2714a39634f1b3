//! `ID3D12ShaderReflection` and `ID3D12LibraryReflection`.

use crate::client::*;

fn reflect(source: &str, arguments: &str, interface: &'static str) -> Object {
    let data = compile(source, &format!("{arguments} -Qstrip_reflect")).output(8).0.bytes();
    Object::create("Utils").request("CreateReflection", &[at(&buffer(&data, 0))], interface)
}

/// A description, as its words.
fn describe(object: &Object, method: &str, arguments: &[usize]) -> Vec<u32> {
    object.get::<[[u32; 8]; 6]>(method, arguments).concat()
}

fn name_at(words: &[u32], index: usize) -> String {
    read_narrow(read(at(&words[index])))
}

/// The name that starts a description, and so many words after it.
fn named(words: &[u32], count: usize) -> String {
    format!(
        "{} {:?}",
        name_at(words, 0),
        Vec::from_iter(words[2..2 + count].iter().map(|&it| it as i32))
    )
}

fn child(parent: &Object, method: &str, argument: usize, interface: &'static str) -> Object {
    Object::new(parent.word(method, &[argument]), interface)
}

/// Its name, then its class, scalar, rows, columns, elements, members and offset.
fn shown(ty: &Object) -> String {
    let words = describe(ty, "GetDesc", &[]);
    format!("{} {:?}", name_at(&words, 8), &words[..7])
}

const PIXEL: &str = "
    enum Mode { Flat, Lit };
    struct Light { float3 color; row_major float2x3 turn; Mode mode; };
    cbuffer Frame : register(b2, space1) { float unused; Light lights[2]; };
    RWStructuredBuffer<Light> record : register(u1);
    Texture2DArray<unorm float2> maps[] : register(t0, space4);
    SamplerComparisonState shadow;
    [earlydepthstencil] float2 main(float4 at : SV_Position, nointerpolation int2 id : ID3) : SV_Target1 {
        record[record.IncrementCounter()] = lights[id.y];
        return maps[id.y].SampleCmpLevelZero(shadow, at.xyz, 0);
    }";

#[test]
fn bindings_and_signatures() {
    let shader = reflect(PIXEL, "-T ps_6_1", "ShaderReflection");
    let words = describe(&shader, "GetDesc", &[]);
    assert_eq!((words[0], &words[5..9]), (0x61, &[2, 4, 2, 1][..]));
    // Comparisons and stores.
    assert_eq!((words[16], words[39] > 0), (1, true));
    assert_eq!(shader.word("GetRequiresFlags", &[]), 2);

    let bindings =
        [0, 1, 2, 3].map(|it| named(&describe(&shader, "GetResourceBindingDesc", &[it]), 9));
    let expected = [
        "Frame [0, 2, 1, 1, 0, 0, 0, 1, 0]",
        "shadow [3, 0, 1, 2, 0, 0, 0, 0, 0]",
        "maps [2, 0, 0, 4, 1, 5, -1, 4, 0]",
        "record [11, 1, 1, 0, 6, 1, 40, 0, 0]",
    ];
    assert_eq!(bindings, expected);
    assert_eq!(
        named(&describe(&shader, "GetResourceBindingDescByName", &[at(c"maps")]), 9),
        expected[2]
    );

    let parameter = |method, index| {
        let words = describe(&shader, method, &[index]);
        format!("{} {:04x}", named(&words, 4), words[6] & 0xffff)
    };
    assert_eq!(parameter("GetInputParameterDesc", 0), "SV_POSITION [0, 0, 1, 3] 070f");
    assert_eq!(parameter("GetInputParameterDesc", 1), "ID [3, 1, 0, 2] 0203");
    assert_eq!(parameter("GetOutputParameterDesc", 0), "SV_TARGET [1, 1, 64, 3] 0c03");
}

#[test]
fn one_struct_has_a_layout_for_each_kind_of_buffer() {
    let shader = reflect(PIXEL, "-T ps_6_1", "ShaderReflection");
    let frame = child(&shader, "GetConstantBufferByName", at(c"Frame"), "ConstantBuffer");
    assert_eq!(named(&describe(&frame, "GetDesc", &[]), 3), "Frame [0, 2, 112]");
    let [unused, lights] = [0, 1].map(|it| child(&frame, "GetVariableByIndex", it, "Variable"));
    assert_eq!(named(&describe(&unused, "GetDesc", &[]), 3), "unused [0, 4, 0]");
    assert_eq!(named(&describe(&lights, "GetDesc", &[]), 3), "lights [16, 96, 2]");
    assert_eq!(lights.word("GetBuffer", &[]), frame.address);

    let element = child(&shader, "GetVariableByName", at(c"$Element"), "Variable");
    let types = [lights, element].map(|variable| {
        let ty = child(&variable, "GetType", 0, "Type");
        let member = |name| shown(&child(&ty, "GetMemberTypeByName", name, "Type"));
        [shown(&ty), member(at(c"turn")), member(at(c"mode"))].join(" ")
    });
    let expected = [
        "Light [5, 0, 1, 10, 2, 3, 0] float2x3 [2, 3, 2, 3, 0, 0, 16] dword [0, 19, 1, 1, 0, 0, 44]",
        "Light [5, 0, 1, 10, 0, 3, 0] float2x3 [2, 3, 2, 3, 0, 0, 12] dword [0, 19, 1, 1, 0, 0, 36]",
    ];
    assert_eq!(types, expected);
}

#[test]
fn what_is_missing_can_still_be_asked() {
    let shader = reflect(PIXEL, "-T ps_6_1", "ShaderReflection");
    let buffer = child(&shader, "GetConstantBufferByIndex", 9, "ConstantBuffer");
    let variable = child(&buffer, "GetVariableByName", 0, "Variable");
    let ty = child(&variable, "GetType", 0, "Type");
    let mut room = [0u64; 8];
    assert_eq!([buffer, variable, ty].map(|it| it.call("GetDesc", &[out(&mut room)])), [FAIL; 3]);
    assert_eq!(shader.call("GetResourceBindingDesc", &[9, out(&mut room)]), INVALID_ARGUMENT);
    assert!(shader.query("LibraryReflection").is_none());
}

#[test]
fn a_hull_shader_has_its_state_and_patch_constants() {
    let source = r#"struct Point { float4 p : P; };
        struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
        Factors patch() { return (Factors)1; }
        [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
        [outputcontrolpoints(3)] [patchconstantfunc("patch")]
        Point main(InputPatch<Point, 4> points) { return points[0]; }"#;
    let shader = reflect(source, "-T hs_6_0", "ShaderReflection");
    assert_eq!(describe(&shader, "GetDesc", &[])[30..37], [11, 4, 0, 3, 4, 3, 2]);
    let last_edge = describe(&shader, "GetPatchConstantParameterDesc", &[2]);
    assert_eq!(named(&last_edge, 3), "SV_TESSFACTOR [2, 2, 13]");
}

#[test]
fn each_function_of_a_library_has_its_own_resources() {
    let source = r#"RWBuffer<float> target : register(u3); float scale;
        export float scaled(float x) { return x * scale; }
        [shader("compute")] [numthreads(1, 1, 1)] void clear() { target[0] = WaveGetLaneCount(); }"#;
    let library = reflect(source, "-T lib_6_5", "LibraryReflection");
    assert_eq!(describe(&library, "GetDesc", &[])[3], 2);
    let functions = [0, 1].map(|index| {
        let function = child(&library, "GetFunctionByIndex", index, "Function");
        let words = describe(&function, "GetDesc", &[]);
        let binding = named(&describe(&function, "GetResourceBindingDesc", &[0]), 8);
        format!(
            "{} {:x} {:?} {:x} {binding}",
            name_at(&words, 32),
            words[0],
            &words[5..7],
            words[30]
        )
    });
    let expected = [
        "\u{1}?scaled@@YAMM@Z 60065 [1, 1] 0 $Globals [0, -1, 1, 1, 0, 0, 0, 0]",
        "clear 50065 [0, 1] 4000 target [4, 3, 1, 0, 5, 1, -1, 0]",
    ];
    assert_eq!(functions, expected);
}
