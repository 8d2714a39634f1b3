//! Control flow that SPIR-V must restructure, and the lanes that run together afterwards.

use crate::harness::{Shader, Target, check};

/// Runs `f` on each input.
fn map(function: &str, input: &[i32], expected: &[i32]) {
    let body = format!("[loop] for (int i = 0; i < {}; ++i) Out[i] = f(In[i]);", input.len());
    Shader::with_body(function, &body, input, expected).dispatch(1);
}

/// Runs `body` on four lanes, each with `lane` and its input `x`, and checks each lane's `result`.
fn on_four_lanes(body: &str, input: [u32; 4], expected: [u32; 4]) {
    Shader::new(&format!(
        "StructuredBuffer<uint> In : register(t0);
         RWStructuredBuffer<uint> Out : register(u0);
         [numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {{
             uint x = In[lane], result = 0;
             {body}
             Out[lane] = result;
         }}"
    ))
    .buffer("t0", &input)
    .expect("u0", &expected)
    .dispatch(1);
}

#[test]
fn a_return_leaves_two_loops_at_once() {
    map(
        "int f(int product) {
             [loop] for (int a = 2; a < 6; ++a)
                 [loop] for (int b = a; b < 6; ++b) {
                     if (a * b > product) break;
                     if (a * b == product) return 10 * a + b;
                 }
             return -1;
         }",
        &[4, 15, 7, 25],
        &[22, 35, -1, 55],
    );
}

#[test]
fn cases_fall_through_and_continue_the_loop_around_them() {
    map(
        "int f(int x) {
             int sum = 0;
             [loop] for (int i = 0; i < 2; ++i) {
                 switch (x + i) {
                     case 0: sum += 1;
                     case 1: sum += 10; continue;
                     default: sum += 100;
                     case 3: sum += 1000; break;
                     case 5: return -sum;
                 }
                 sum *= 2;
             }
             return sum;
         }",
        &[0, 1, 2, 4],
        &[21, 2220, 6400, -2200],
    );
}

#[test]
fn short_circuits_share_the_blocks_that_they_skip_to() {
    check(
        "[loop] for (int i = 0; i < 8; ++i) {
             int calls = 0, bits = In[i];
             [branch] if ((++calls, bits & 1) && (++calls, bits & 2) || (++calls, bits & 4)) Out[i] = calls;
             else Out[i] = -calls;
         }",
        &[0, 1, 2, 3, 4, 5, 6, 7],
        &[-2, -3, -2, 2, 2, 3, 2, 2],
    );
}

#[test]
fn an_unrolled_search_may_have_more_exits_than_selections_may_nest() {
    let function = "int f(int x) {
        [unroll] for (int i = 0; i < 150; ++i) [branch] if (i * i >= x) return i;
        return -1;
    }";
    let body = "[loop] for (int i = 0; i < 4; ++i) Out[i] = f(In[i]);";
    // dxil-spirv nests the selections, past what lavapipe can run.
    Shader::with_body(function, body, &[0, 10, 14400, 30000], &[0, 4, 120, -1])
        .only(Target::Spirv)
        .dispatch(1);
}

#[test]
fn lanes_reconverge_after_a_loop_with_several_exits() {
    on_four_lanes(
        "[loop] for (uint i = 0; i < 3; ++i) {
             if (i == x) { result = 100; break; }
             if (i + 10 == x) { result = 200; break; }
         }
         result += WaveActiveCountBits(true);",
        [0, 11, 2, 7],
        [104, 204, 104, 4],
    );
}

#[test]
fn lanes_that_reach_a_block_by_different_edges_run_it_together() {
    on_four_lanes(
        "if (x == 1 || In[x] == 3) result = WaveActiveSum(1u << lane);",
        [1, 3, 0, 3],
        [0b1011, 0b1011, 0, 0b1011],
    );
}
