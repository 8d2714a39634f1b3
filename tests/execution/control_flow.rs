//! Branches, loops, unrolling, and which lanes run together.

use crate::harness::{Shader, Texture, check};

#[test]
fn loops_break_and_continue() {
    let body = "int sum = 0;
        for (int i = 0; i < In[0]; ++i) { if (i == 2) continue; if (i == In[1]) break; sum += i; }
        int j = 0; do { j += 3; } while (j < In[0]);
        int k = In[0]; while (k > 1) k /= 2;
        Out[0] = sum; Out[1] = j; Out[2] = k;";
    check(body, &[10, 5], &[8, 12, 1]);
}

#[test]
fn a_return_leaves_every_loop() {
    let find = "int find(int product) {
        for (int a = 1; a < In[0]; ++a) for (int b = a; b < In[0]; ++b) if (a * b == product) return 100 * a + b;
        return -1;
    }";
    Shader::with_body(
        find,
        "Out[0] = find(In[1]); Out[1] = find(In[2]);",
        &[9, 24, 11],
        &[308, -1],
    )
    .dispatch(1);
}

#[test]
fn cases_fall_through() {
    let body = "for (int i = 0; i < 5; ++i) {
        int r = 0;
        switch (In[i]) { case 0: r += 1; case 1: r += 10; break; default: r = 7; case 5: r += 100; break; case 9: continue; }
        Out[i] = r;
    }";
    check(body, &[0, 1, 5, 3, 9], &[11, 10, 100, 107, 0]);
}

#[test]
fn logical_operators_short_circuit_only_since_2021() {
    let body =
        "int calls = 0; bool a = In[0] != 0 && ++calls > 0; bool b = In[1] != 0 || ++calls > 0;
        int c = In[0] != 0 ? ++calls : 5; Out[0] = calls; Out[1] = a; Out[2] = b; Out[3] = c;";
    check(body, &[0, 1], &[0, 0, 1, 5]);
    Shader::with_body("", body, &[0, 1], &[3, 0, 1, 5]).flags("-HV 2018").dispatch(1);
}

#[test]
fn a_conditional_may_branch_again_on_either_side() {
    let pick = "int2 pick(int i, inout int calls) {
        return In[i] > 0 ? (In[i] > 5 && ++calls > 0 ? In[i] : int2(1, 2)) : In[i] < 0 ? -In[i] : ++calls;
    }";
    let body = "int calls = 0;
        for (int i = 0; i < 4; ++i) { int2 both = pick(i, calls); Out[i] = 10 * both.x + both.y; }";
    Shader::with_body(pick, body, &[7, 3, -4, 0], &[77, 12, 44, 22]).dispatch(1);
}

#[test]
fn unrolling_keeps_results_and_early_exits() {
    let body = "int last = -1, sum = 0;
        [unroll] for (int i = 0; i < 6; ++i) { last = In[i] * 2; if (In[i] < 0) break; sum += last; }
        Out[0] = last; Out[1] = sum;";
    check(body, &[1, 2, 3, -4, 5, 6], &[-8, 12]);
}

#[test]
fn unrolling_counts_float_halving_and_nested_loops() {
    let body = "float sum = 0;
        [unroll] for (float x = 0.25; x < 1.1; x += 0.25) sum += x * In[0];
        Out[0] = sum; sum = 0;
        [unroll] for (uint step = 16; step > 0; step >>= 1) sum += step * In[0];
        Out[1] = sum; sum = 0;
        [unroll] for (int i = 0; i < 4; ++i) [unroll] for (int j = i; j < 4; ++j) sum += In[0];
        Out[2] = sum; sum = 0;
        int2 at; [unroll] for (at.x = 0; at.x < 2; ++at.x) [unroll] for (at.y = 1; at.y < 4; ++at.y) sum += at.x + at.y * In[0];
        Out[3] = sum;";
    check(body, &[2.0f32], &[5.0f32, 62.0, 20.0, 27.0]);
}

#[test]
fn one_unrolled_loop_may_lead_straight_into_another() {
    let body = "Out[0] = Out[1] = Out[2] = Out[3] = 0;
        [unroll] for (int n = 1; n < 4; ++n)
        [unroll] for (int i = n; i > 0; --i) { if (In[i] > 0) Out[i - 1] += n; Out[3] += i; }";
    check(body, &[0, 1, 0, 1], &[6, 0, 3, 10]);
}

#[test]
fn an_unrolled_loop_may_hold_a_rolled_one() {
    let body = "[unroll] for (int i = 0; i < 3; ++i) { int n = 0; [loop] while (n * n < In[i]) ++n; Out[i] = n; }";
    check(body, &[9, 10, 0], &[3, 4, 0]);
}

#[test]
fn a_wave_operation_before_a_break_sees_only_its_own_iteration() {
    let source =
        "StructuredBuffer<uint> In : register(t0); RWStructuredBuffer<uint> Out : register(u0);
        [numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
            uint key = In[lane];
            for (;;) if (WaveReadLaneFirst(key) == key) { Out[lane] = WaveActiveSum(1); break; }
        }";
    Shader::new(source).buffer("t0", &[7u32, 3, 7, 7]).expect("u0", &[3u32, 1, 3, 3]).dispatch(1);
}

#[test]
fn code_after_a_division_by_zero_still_runs() {
    check(
        "int zero = 0; int q = In[0] / zero; if (q > 0 || q <= 0) Out[0] = 1; Out[1] = 2;",
        &[4],
        &[1, 2],
    );
}

#[test]
fn a_loop_is_unrolled_when_an_offset_or_a_resource_needs_it() {
    let source = "Texture2D<float> row : register(t0); StructuredBuffer<float> a : register(t1), b : register(t2);
        RWStructuredBuffer<float> Out : register(u0);
        [numthreads(1, 1, 1)] void main() {
            for (int x = -1; x <= 1; ++x) Out[x + 1] = row.Load(int3(1, 0, 0), int2(x, 0));
            StructuredBuffer<float> both[2] = { a, b };
            for (int i = 0; i < 2; ++i) if (Out[i] == 6) { Out[3] = both[i][0]; return; }
        }";
    Shader::new(source)
        .texture("t0", Texture::d2(3, 1), &[5.0f32, 6.0, 7.0])
        .buffer("t1", &[10.0f32])
        .buffer("t2", &[20.0f32])
        .expect("u0", &[5.0f32, 6.0, 7.0, 20.0])
        .dispatch(1);
}

#[test]
fn a_loop_stays_if_its_exit_or_a_flag_that_it_sets_matters() {
    let body = "int2 unused = 0; bool found = false, cleared = false;
        for (int i = 0; i < In[0]; ++i) unused.y += In[i];
        for (int j = 0; j < In[0]; ++j) if (In[j] == 7) { found = true; break; }
        for (int k = 0; k < In[0]; ++k) if (In[k] > 0) cleared = false;
        Out[0] = unused.x; Out[1] = found; Out[2] = cleared; Out[3] = (min16uint)In[1];";
    check(body, &[3, 7, 1], &[0, 1, 0, 7]);
    check(body, &[3, 5, 1], &[0, 0, 0, 5]);
}

#[test]
fn an_unrolled_loop_may_lead_straight_into_another() {
    check(
        "uint x = In[0];
         [unroll] for (uint i = 0; i < 2; i++) x = x * 3 + In[i];
         [unroll] for (uint j = 0; j < 2; j++) x = x * 5 + In[j];
         Out[0] = x;",
        &[1u32, 2],
        &[357u32],
    );
}
