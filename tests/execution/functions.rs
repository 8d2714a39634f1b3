//! Calls, parameter passing, methods, and the lifetime of variables.

use crate::harness::{Data, Shader};

#[track_caller]
fn run<T: Data>(declarations: &str, body: &str, input: &[T], expected: &[T]) {
    Shader::with_body(declarations, body, input, expected).dispatch(1);
}

#[test]
fn inout_is_copied_in_and_out() {
    let both = "int both(inout int a, inout int b) { a += 1; return b; }";
    run(both, "int x = In[0]; Out[0] = both(x, x);", &[5], &[5]);
    let peek = "static int g; int peek(inout int a) { a = 9; return g; }";
    run(peek, "g = In[0]; Out[0] = peek(g); Out[1] = g;", &[5], &[5, 9]);
}

#[test]
fn an_input_struct_is_a_copy() {
    let declarations = "struct S { int a[2]; };
        int read(S from, inout S to) { to.a[0] = 100; return from.a[0]; }
        int change(S s) { s.a[1] += 1; return s.a[1]; }";
    let body = "S s = { In[0], In[1] }; Out[0] = read(s, s); Out[1] = s.a[0]; Out[2] = change(s); Out[3] = s.a[1];";
    run(declarations, body, &[1, 2], &[1, 100, 3, 2]);
}

#[test]
fn outputs_reach_swizzles_and_other_types() {
    let declarations = "void halve(inout float2 v) { v /= 2; } void seven(out int i) { i = 7; }";
    let body = "float4 v = float4(In[0], In[1], In[2], 0); halve(v.zx); seven(v.w);
        int2 i = 5; halve(i);
        Out[0] = v.x; Out[1] = v.y; Out[2] = v.z; Out[3] = v.w; Out[4] = i.y;";
    run(declarations, body, &[2.0f32, 4.0, 6.0], &[1.0, 4.0, 3.0, 7.0, 2.0]);
}

#[test]
fn methods_work_on_objects_in_any_memory() {
    let source =
        "struct Counter { int n; void add(int k) { n += k; } int twice() { return 2 * n; } };
        cbuffer C : register(b0) { Counter constant; };
        RWStructuredBuffer<Counter> Out : register(u0);
        groupshared Counter inGroup;
        static Counter perThread;
        [numthreads(1, 1, 1)] void main() {
            inGroup.n = 1; inGroup.add(constant.twice());
            perThread.add(inGroup.twice());
            Out[0].add(perThread.twice());
        }";
    Shader::new(source)
        .buffer("b0", &[3, 0, 0, 0])
        .buffer("u0", &[100])
        .expect("u0", &[128])
        .dispatch(1);
}

#[test]
fn an_accessor_reads_a_constant_buffer_in_place() {
    let source = "struct Frame { int4 items[1024]; }; ConstantBuffer<Frame> frame : register(b0);
        RWStructuredBuffer<int> Out : register(u0);
        Frame current() { return frame; }
        int pick(Frame f, int i) { return f.items[i].y; }
        [numthreads(1, 1, 1)] void main() { Frame f = current(); Out[0] = pick(f, current().items[0].x); }";
    let mut items = vec![[0i32; 4]; 1024];
    (items[0][0], items[700][1]) = (700, 42);
    Shader::new(source).buffer("b0", &items).expect("u0", &[42]).dispatch(1);
}

#[test]
fn a_static_local_is_initialised_once() {
    let next = "int next() { static int n = In[0]; return n++; }";
    run(next, "Out[0] = next(); Out[1] = next(); Out[2] = next();", &[10], &[10, 11, 12]);
}

#[test]
fn constructors_run_before_the_entry_point_and_destructors_after() {
    let declarations = "static int order = 0;
        int note(int digit) { return order = order * 10 + digit; }
        __attribute__((constructor)) void early() { note(1); }
        static int a = note(2);
        static int b = note(In[0]);
        __attribute__((destructor)) void late() { Out[0] = note(5); }";
    run(declarations, "note(4); if (In[0] == 3) return; note(9);", &[3], &[12345]);
}

#[test]
fn resources_pass_through_locals_fields_and_calls() {
    let source = "StructuredBuffer<int> Sources[2] : register(t0); RWStructuredBuffer<int> Out : register(u0);
        struct Port { RWStructuredBuffer<int> to; int at; void put(int v) { to[at++] = v; } };
        static StructuredBuffer<int> first = Sources[0];
        StructuredBuffer<int> choose(bool second) { if (second) return Sources[1]; return first; }
        [numthreads(1, 1, 1)] void main() {
            Port port = { Out, 0 };
            port.put(choose(first[0] == 1)[0]);
            port.put(choose(first[0] == 2)[0]);
        }";
    Shader::new(source).buffer("t0", &[1]).buffer("t0", &[20]).expect("u0", &[20, 1]).dispatch(1);
}

#[test]
fn unoptimised_functions_that_stay_calls_compute_the_same() {
    Shader::with_body(
        "void split(float x, out float whole, out float part) { whole = floor(x); part = x - whole; }
         float2 walk(float x, int steps, bool back) {
             float table[2] = {x, 1}, whole, part;
             for (int i = 0; i < abs(steps); i++) {
                 if (table[0] > 9) return -1;
                 table[i & 1] += back ? -2 : 2;
             }
             split(table[0], whole, part);
             return float2(whole + table[1] * steps, part);
         }",
        "Out[0] = walk(In[0].x, -3, false); Out[1] = walk(In[0].x, 2, true); Out[2] = walk(In[0].y, 2, false);",
        &[[1.5f32, 8.0]],
        &[[-4f32, 0.5], [-3.0, 0.5], [-1.0, -1.0]],
    )
    .flags("-Od")
    .dispatch(1);
}
