//! `in` and `out` globals, and `WorkGroupSize()`.

use crate::harness::Shader;

#[test]
fn a_helper_reads_the_thread_from_a_global_and_the_size_of_its_group() {
    for level in ["-O0", "-O3"] {
        Shader::new(
            "RWStructuredBuffer<uint> Out : register(u0);
             in uint3 thread : SV_GroupThreadID;
             in uint group : SV_GroupID;
             static uint width = WorkGroupSize().x;
             uint position() { return (group * WorkGroupSize().y + thread.y) * width + thread.x; }
             [numthreads(3, 2, 1)] void main() { Out[position()] = 10 * group + thread.y; }",
        )
        .flags(level)
        .expect("u0", &[0u32, 0, 0, 1, 1, 1, 10, 10, 10, 11, 11, 11])
        .everywhere()
        .dispatch(2);
    }
}

#[test]
fn a_function_of_that_name_is_the_programs_own() {
    let own = "uint WorkGroupSize() { return 7; }";
    Shader::with_body(own, "Out[0] = WorkGroupSize().x + In[0];", &[1u32], &[8u32]).dispatch(1);
}

#[test]
fn globals_pass_between_stages_after_the_parameters() {
    let corners = [[-1.0, -1.0], [-1.0, 3.0], [3.0, -1.0]];
    Shader::new(
        "in float4 tint : TINT;
         out float4 passed : PASSED;
         in float4 received : PASSED;
         out float4 color : SV_Target;
         void pass_on() { passed = tint * 2; }
         float4 vertex(float4 at : POSITION) : SV_Position { pass_on(); return at; }
         void pixel(float4 at : SV_Position) { color = received; if (at.x > 1) return; color.x = 0; }",
    )
    .everywhere()
    .draw(
        &corners.map(|[x, y]| [[x, y, 0.0, 1.0], [1.0, 2.0, 3.0, 4.0]]),
        2,
        &[[0.0, 4.0, 6.0, 8.0], [2.0, 4.0, 6.0, 8.0]],
    );
}
