//! Vulkan's buffer layouts and its dialect.

use crate::harness::{Sampler, Shader, Target, Texture};

/// The offsets, in words, of `a`, `b`, `c[1]`, `m[1][0]`, `s.x` and `last` in a buffer.
fn check_offsets(flags: &str, register: &str, expected: [f32; 6]) {
    let declaration = match register {
        "b0" => "ConstantBuffer<Block> block : register(b0);",
        _ => "StructuredBuffer<Block> blocks : register(t1);\n#define block blocks[0]\n",
    };
    Shader::with_body(
        &format!(
            "struct Inner {{ float x; }};
             struct Block {{ float a; float3 b; float c[2]; row_major float2x3 m; Inner s; float last; }};
             {declaration}"
        ),
        "Out[0] = block.a; Out[1] = block.b.x; Out[2] = block.c[In[0]];
         Out[3] = block.m[1][0]; Out[4] = block.s.x; Out[5] = block.last;",
        &[1],
        &expected,
    )
    .only(Target::Spirv)
    .flags(flags)
    .buffer(register, &(0..64u8).map(f32::from).collect::<Vec<_>>())
    .dispatch(1);
}

fn run(declarations: &str, body: &str, input: &[i32], expected: &[i32]) {
    Shader::with_body(declarations, body, input, expected).only(Target::Spirv).dispatch(1);
}

#[test]
fn each_rule_set_places_the_members_of_a_constant_buffer() {
    check_offsets("", "b0", [0.0, 1.0, 8.0, 16.0, 20.0, 24.0]);
    check_offsets("-fvk-use-gl-layout", "b0", [0.0, 4.0, 12.0, 20.0, 24.0, 28.0]);
    check_offsets("-fvk-use-dx-layout", "b0", [0.0, 1.0, 8.0, 16.0, 20.0, 21.0]);
    check_offsets("-fvk-use-scalar-layout", "b0", [0.0, 1.0, 5.0, 9.0, 12.0, 13.0]);
}

#[test]
fn each_rule_set_places_the_members_of_a_structured_buffer() {
    check_offsets("", "t1", [0.0, 1.0, 5.0, 12.0, 16.0, 17.0]);
    check_offsets("-fvk-use-gl-layout", "t1", [0.0, 4.0, 8.0, 16.0, 20.0, 21.0]);
    check_offsets("-fvk-use-dx-layout", "t1", [0.0, 1.0, 5.0, 9.0, 12.0, 13.0]);
}

#[test]
fn signed_and_unsigned_values_mix_without_changing() {
    run(
        "groupshared uint shared_words[2];",
        "int2 pair = int2(In[0], In[1]);
         shared_words[In[2]] = pair.x;
         uint chosen = In[2] ? shared_words[1] : 7u;
         Out[0] = chosen / 2u; Out[1] = (int)chosen / 2; Out[2] = min(pair.x, pair.y);
         Out[3] = pair.x % pair.y;",
        &[-8, 3, 1],
        &[i32::MAX - 3, -4, -8, -2],
    );
}

#[test]
fn a_specialisation_constant_has_its_default() {
    run("[[vk::constant_id(3)]] const int scale = -6;", "Out[0] = In[0] * scale;", &[7], &[-42]);
}

#[test]
fn inline_instructions_take_values_literals_and_references() {
    run(
        "[[vk::ext_instruction(/* SClamp */ 45, \"GLSL.std.450\")]] int limit(int x, int low, int high);
         [[vk::ext_instruction(/* OpCompositeExtract */ 81)]] int part(int2 v, [[vk::ext_literal]] uint at);
         template <typename T> [[vk::ext_instruction(/* OpStore */ 62)]]
         void put([[vk::ext_reference]] T place, T value);",
        "int local = 0;
         put(local, limit(In[0], -2, 5));
         put(Out[1], part(int2(In[0], In[1]), 1));
         Out[0] = local;",
        &[9, 4],
        &[5, 4],
    );
}

#[test]
fn an_opaque_type_passes_through_variables_and_branches() {
    run(
        "using Pair = vk::SpirvOpaqueType</* OpTypeStruct */ 30, int, int>;
         [[vk::ext_instruction(/* OpCompositeConstruct */ 80)]] Pair make(int a, int b);
         [[vk::ext_instruction(/* OpCompositeExtract */ 81)]] int part(Pair p, [[vk::ext_literal]] uint at);",
        "Pair pairs[2] = { make(1, 2), make(3, 4) };
         Pair chosen = pairs[In[0]];
         [branch] if (In[1]) chosen = make(5, 6);
         Out[0] = part(chosen, 1);",
        &[1, 0],
        &[4],
    );
}

#[test]
fn a_built_in_input_is_read_by_its_number() {
    Shader::with_body(
        "[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 groups;",
        "Out[0] = groups.x + In[0];",
        &[10],
        &[13],
    )
    .only(Target::Spirv)
    .dispatch(3);
}

#[test]
fn byte_address_buffers_hold_16_and_64_bit_values_at_any_of_their_offsets() {
    Shader::with_body(
        "RWByteAddressBuffer bytes : register(u1);",
        "bytes.Store<uint16_t2>(2, uint16_t2(In[0], In[1]));
         bytes.Store<uint64_t>(12, bytes.Load<uint64_t>(0) + 1);
         Out[0] = bytes.Load<uint16_t>(4);",
        &[0x1111u32, 0x2222],
        &[0x2222u32],
    )
    .flags("-enable-16bit-types")
    .buffer("u1", &[0xaaaa_aaaau32, 0xbbbb_bbbb, 0, 0, 0])
    .expect("u1", &[0x1111_aaaau32, 0xbbbb_2222, 0, 0x1111_aaab, 0xbbbb_2222])
    .only(Target::Spirv)
    .dispatch(1);
}

#[test]
fn floats_are_compared_and_exchanged_by_their_bits() {
    Shader::with_body(
        "groupshared float shared_value;",
        "float old;
         shared_value = In[0];
         InterlockedCompareExchangeFloatBitwise(shared_value, 1.5, 4.0, old);
         Out[0] = old; Out[1] = shared_value; Out[2] = In[0];
         InterlockedCompareStoreFloatBitwise(Out[2], 1.5, 8.0);
         InterlockedCompareStoreFloatBitwise(Out[1], 1.5, 9.0);",
        &[1.5f32],
        &[1.5f32, 4.0, 8.0],
    )
    .only(Target::Spirv)
    .dispatch(1);
}

#[test]
fn an_offset_need_not_be_constant() {
    Shader::with_body(
        "Texture2D<float> image : register(t1); SamplerState nearest : register(s0);",
        "int2 offset = int2(In[0], In[1]);
         Out[0] = image.SampleLevel(nearest, 0.25, 0, offset);
         Out[1] = image.Load(0, offset.yx);",
        &[1, 0],
        &[2.0f32, 3.0],
    )
    .model(7)
    .texture("t1", Texture::d2(2, 2), &[1.0f32, 2.0, 3.0, 4.0])
    .sampler("s0", Sampler::Point)
    .only(Target::Spirv)
    .dispatch(1);
}

#[test]
fn device_pointers_load_store_and_follow_each_other() {
    Shader::new(
        "struct Node { int2 pair; vk::BufferPointer<int> more; int count; };
         StructuredBuffer<uint64_t> addresses : register(t0);
         [numthreads(1, 1, 1)] void main() {
             vk::BufferPointer<Node, 8> node = vk::BufferPointer<Node, 8>(addresses[0]);
             node.Get().more = vk::BufferPointer<int>(addresses[1] + 4);
             node.Get().more.Get() = node.Get().pair[node.Get().count];
             InterlockedAdd(node.Get().count, 41);
             Node copy = vk::RawBufferLoad<Node>(addresses[0], 8);
             vk::RawBufferStore(addresses[1] + 8, int2(copy.count, copy.pair.x));
         }",
    )
    .buffer("u0", &[5, 7, 0, 0, 1, 0])
    .expect("u1", &[0, 7, 42, 5])
    .addresses("t0")
    .only(Target::Spirv)
    .dispatch(1);
}

#[test]
fn a_typed_buffer_holds_doubles_as_pairs_of_integers() {
    let halves = |number: f64| [number.to_bits() as u32, (number.to_bits() >> 32) as u32];
    Shader::new(
        "RWBuffer<double> numbers : register(u0);
         [numthreads(1, 1, 1)] void main() { numbers[1] = numbers[0] * 4; }",
    )
    .typed_buffer("u0", &[halves(0.1), [0, 0]])
    .expect("u0", &[halves(0.1), halves(0.4)])
    .dispatch(1);
}

#[test]
fn each_lane_of_a_quad_may_read_a_different_one() {
    Shader::new(
        "StructuredBuffer<uint> In : register(t0); RWStructuredBuffer<uint> Out : register(u0);
         [numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
             Out[lane] = QuadReadLaneAt(10 * lane, In[lane]);
         }",
    )
    .buffer("t0", &[3u32, 0, 0, 2])
    .expect("u0", &[30u32, 0, 0, 20])
    .only(Target::Spirv)
    .dispatch(1);
}

#[test]
fn a_variable_index_chooses_among_separate_bindings() {
    let body = "int sum = 0;
        for (int i = 0; i < In[0]; ++i) { sum += AT(i)[0] * (i + 1); Out[i] = AT(2 - i)[0]; }
        Out[3] = sum;";
    let forms = [
        (
            "StructuredBuffer<int> all[3] : register(t3);\n#define AT(i) all[i]\n",
            "-fspv-flatten-resource-arrays",
        ),
        (
            "struct S { StructuredBuffer<int> b; } all[3] : register(t3);\n#define AT(i) all[i].b\n",
            "",
        ),
    ];
    for (declarations, flags) in forms {
        Shader::with_body(declarations, body, &[3], &[100, 10, 1, 321])
            .only(Target::Spirv)
            .flags(flags)
            .buffer("t3", &[1])
            .buffer("t4", &[10])
            .buffer("t5", &[100])
            .dispatch(1);
    }
}
