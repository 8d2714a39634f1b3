//! Vectors, matrices, arrays and structs as values.

use crate::harness::{Shader, check};

#[test]
fn swizzles_read_and_write() {
    let body = "int4 v = int4(In[0], In[1], In[2], In[3]); v.wx = v.xw; v.yz.y += 10; v[In[0]] *= 100;
        int3 w = v.wzy.xxz; Out[0] = v.x; Out[1] = v.y; Out[2] = v.z; Out[3] = v.w; Out[4] = w[In[1]];";
    check(body, &[1, 2, 3, 4], &[4, 200, 13, 1, 200]);
}

#[test]
fn matrix_rows_and_swizzles_read_and_write() {
    let body = "float2x3 m = { In[0], In[1], In[2], In[3], In[4], In[5] };
        m._m00_m12 = m._23_11; m[(int)In[0]].y = 50; m[0][(int)In[1]] = 30;
        for (int i = 0; i < 6; ++i) Out[i] = m[i / 3][i % 3];";
    check(body, &[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0], &[6.0f32, 2.0, 30.0, 4.0, 50.0, 1.0]);
}

#[test]
fn products_of_every_shape_in_floats_and_integers() {
    let body = |ty: &str| {
        format!(
            "{ty}2x3 a = {{ In[0], In[1], In[2], In[3], In[4], In[5] }}; {ty}3 v = {{ In[0], In[1], In[2] }};
             {ty}2 av = mul(a, v); {ty}3 va = mul(v.xy, a); {ty}2x2 aa = mul(a, transpose(a));
             {ty}1x3 row = v; {ty}3x1 column = v;
             {ty} results[] = {{ av, va, aa, mul(v, v), mul(row, column), mul(column, row)[2][1], mul(2, a)[1][0] }};
             for (int i = 0; i < 13; ++i) Out[i] = results[i];"
        )
    };
    let (input, expected) = ([1, 2, 3, 4, 5, 6], [14, 32, 9, 12, 15, 14, 32, 32, 77, 14, 14, 6, 8]);
    for ty in ["int", "float", "double"] {
        check(&body(ty), &input, &expected);
    }
}

#[test]
fn determinants() {
    let body = "float4x4 m = { In[0], 2, 0, 1, 0, In[1], 1, 0, 2, 0, In[2], 1, 1, 1, 0, In[3] };
        Out[0] = determinant((float2x2)m); Out[1] = determinant((float3x3)m); Out[2] = determinant(m);";
    check(body, &[1.0f32, 3.0, 2.0, 2.0], &[3.0f32, 10.0, 11.0]);
}

#[test]
fn flat_casts_convert_each_component() {
    let declarations = "struct A { float2 v; int i[2]; }; struct B { int a; bool b; float c; };";
    let body = "A a = { In[0], In[1], In[2], In[3] }; B b = (B)a; A all = (A)In[0]; int3 cut = (int3)a;
        Out[0] = b.a; Out[1] = b.b; Out[2] = b.c; Out[3] = all.v.y; Out[4] = all.i[1]; Out[5] = cut.z;";
    let expected = [1.0f32, 1.0, 3.0, 1.5, 1.0, 3.0];
    Shader::with_body(declarations, body, &[1.5f32, 2.5, 3.5, 4.5], &expected).dispatch(1);
}

#[test]
fn arrays_of_structs_take_variable_indices() {
    let declarations = "struct Item { bool on; int2 pair; int grid[2][3]; }; struct Box { int tag; Item items[3]; };";
    let body = "Box box = (Box)0; box.tag = 9;
        box.items[In[0]].on = true; box.items[In[0]].pair[In[1]] = 5; box.items[In[0]].grid[In[1]][In[0]] = 7;
        Box copy = box; Item item = copy.items[2];
        Out[0] = copy.tag; Out[1] = item.on; Out[2] = item.pair.y; Out[3] = item.grid[1][2];
        Out[4] = copy.items[In[1]].on;";
    Shader::with_body(declarations, body, &[2, 1], &[9, 1, 5, 7, 0]).dispatch(1);
}

#[test]
fn constant_tables() {
    let declarations = "struct Entry { int key; float2x2 m; };
        static const Entry table[2] = { { 1, 2, 3, 4, 5 }, { 6, 7, 8, 9, 10 } };
        static const float roots[3] = { sqrt(4.0), sqrt(9.0), sqrt(16.0) };";
    let body = "const int local[3] = { 10, 20, 30 }; Entry entry = table[In[0]];
        Out[0] = entry.key; Out[1] = entry.m[1][0]; Out[2] = local[In[0]]; Out[3] = roots[In[0]];";
    Shader::with_body(declarations, body, &[1], &[6, 9, 20, 3]).dispatch(1);
}

#[test]
fn long_arrays_are_copied_whole() {
    let body = "int a[200]; for (int i = 0; i < 200; ++i) a[i] = i * In[0];
        int b[200] = a; a[In[1]] = 0; Out[0] = b[In[1]]; Out[1] = b[199];";
    check(body, &[3, 150], &[450, 597]);
}

#[test]
fn bit_fields_wrap_and_keep_their_neighbours() {
    let declarations = "struct Bits { uint low : 4; uint middle : 8; uint high : 20; }; struct Signed { int a : 3; int b : 5; };";
    let body =
        "Bits bits = { 1, 2, 3 }; bits.middle = In[0]; bits.low += 15; Signed s = { In[1], -1 };
        Out[0] = bits.low; Out[1] = bits.middle; Out[2] = bits.high; Out[3] = s.a; Out[4] = s.b;";
    Shader::with_body(declarations, body, &[0x1ff, 5], &[0, 255, 3, -3, -1]).dispatch(1);
}

#[test]
fn an_index_that_is_one_of_a_few_constants() {
    let declarations = "void add(inout int to, int n) { to += n; }";
    let body = "int a[4] = { 1, 2, 3, 4 }; int grid[2][2] = { 0, 0, 0, 0 }; int at = 0;
        a[In[0] > 0 ? 1 : 2] = 20;
        [branch] if (In[1] > 0) at = 3; else if (In[0] > 5) at = 2;
        Out[0] = 9; add(a[at], 100);
        grid[In[0]][In[1] > 0] = 7; grid[In[1] > 5][In[0] > 5] = 8;
        for (int i = 0; i < 4; ++i) { Out[1 + i] = a[i]; Out[5 + i] = grid[i / 2][i % 2]; }";
    Shader::with_body(declarations, body, &[1, 1], &[9, 1, 20, 3, 104, 8, 0, 0, 7]).dispatch(1);
}

#[test]
fn a_long_array_in_a_struct_is_filled() {
    let declarations = "struct Wide { int rows[35][30]; uint low : 4; uint high : 28; };";
    let body = "Wide wide = (Wide)In[1]; wide.rows[In[0]][1] = 100;
        Out[0] = wide.rows[In[0]][1] + wide.rows[34][In[0]] + wide.low + wide.high;";
    Shader::with_body(declarations, body, &[7, 17], &[135]).dispatch(1);
}

#[test]
fn a_long_static_array_starts_as_zeros() {
    let body = "zeros[In[0]] = 100; Out[0] = zeros[In[1]]; Out[1] = zeros[In[1] + 1017];";
    Shader::with_body("static int zeros[1025];", body, &[7, 7], &[100, 0]).dispatch(1);
}

#[test]
fn a_long_array_is_copied_from_its_initialiser() {
    let ramp: Vec<_> = (0..1025).map(|number| number.to_string()).collect();
    let body = format!(
        "int ramp[] = {{ {} }}; ramp[In[0]] = 100; Out[0] = ramp[In[1]] + ramp[In[1] + 1017];",
        ramp.join(",")
    );
    check(&body, &[7, 7], &[1124]);
}
