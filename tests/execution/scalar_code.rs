//! What becomes foldable only once vectors are split into scalars: one component is known, and
//! its neighbour is not.

use crate::harness::check;

#[test]
fn integer_identities_hold() {
    let body = "uint x = In[0];
                Out[0] = uint4(x, 9, x, x) * uint4(8, 3, 1, 0);
                Out[1] = uint4(x, 9, x, x) / uint4(4, 2, 1, 3);
                Out[2] = uint4(x, 9, x, x) % uint4(4, 2, 1, 5);
                Out[3] = ((uint4(x, 1, x, x) << uint4(30, 1, 4, 0)) << uint4(4, 1, 4, 0)) & uint4(~0u, 7, 255, 6);";
    check(body, &[14u32], &[[112u32, 27, 14, 0], [3, 4, 14, 4], [2, 1, 0, 4], [0, 4, 0, 6]]);
}

#[test]
fn signed_operations_fold_with_their_signs() {
    let body = "int4 v = int4(In[0], -7, -7, -7);
                Out[0] = v / 2; Out[1] = v % 4; Out[2] = v >> 1; Out[3] = max(v, int4(0, 1, -9, -7));
                Out[4] = v < int4(0, 0, -8, -7);";
    let expected = [[-3; 4], [-3; 4], [-4; 4], [0, 1, -7, -7], [1, 1, 0, 0]];
    check(body, &[-7], &expected);
}

#[test]
fn float_constants_merge() {
    let body = "float4 v = In[0];
                Out[0] = (v * float4(2, -1, 0, 1)) * float4(3, -1, 5, 1);
                Out[1] = float4(1, 0, 2, 3) - (v + float4(4, 0, 1, -1));
                Out[2] = -(v / float4(2, 1, 4, -1)) + v.wzyx;";
    let expected = [[6.0f32, 2.0, 0.0, 4.0], [-4.0, -2.0, -2.0, 0.0], [3.5, 1.0, 1.25, 5.0]];
    check(body, &[[1.0f32, 2.0, 3.0, 4.0]], &expected);
}

#[test]
fn a_folded_function_agrees_with_the_device() {
    let body = "float2 v = float2(In[0], 2.5);
                Out[0] = round(v); Out[1] = frac(-v); Out[2] = rsqrt(v); Out[3] = saturate(-v);
                Out[4] = firstbithigh(uint2(v * 4)); Out[5] = firstbithigh(int2(v * -4));";
    let expected = [2.0f32, 0.5, 0.632_455_5, 0.0, 3.0, 3.0].map(|value| [value; 2]);
    check(body, &[2.5f32], &expected);
}

#[test]
fn a_branch_on_a_known_component_is_decided() {
    let body = "int2 v = int2(In[0], 3);
                [loop] for (int i = 0; i < In[1]; i++) v = v * int2(2, 1);
                [branch] if (v.y == 3) Out[0] = v.x; else Out[1] = 1;";
    check(body, &[5, 2], &[20, 0]);
}

#[test]
fn cases_that_share_a_block_share_its_values() {
    let body = "for (int i = 0; i < 4; i++) {
                    int r = 7;
                    [branch] switch (In[i]) { case 1: case 2: break; case 3: r = Out[0] + 1; break; default: r = 0; }
                    Out[i] = r;
                }";
    check(body, &[1, 2, 3, 4], &[7, 7, 8, 0]);
}

#[test]
fn an_array_of_folded_constants_becomes_a_table() {
    let body = "float a[3]; [unroll] for (int i = 0; i < 3; i++) a[i] = frac(i * 0.75);
                float b[2] = { 1, 2 }; b[1] = 3;
                Out[0] = a[In[0]]; Out[1] = b[In[1]];";
    check(body, &[2, 1], &[0.5f32, 3.0]);
}

#[test]
fn a_store_at_an_unknown_index_hides_what_was_there() {
    let body = "int a[4]; a[In[0]] = 1; a[In[0] + 1] = 2; a[In[1]] = 3;
                Out[0] = a[In[0]]; Out[1] = a[In[0] + 1];";
    check(body, &[1, 1], &[3, 2]);
}

#[test]
fn unread_components_and_idle_loops_leave_the_rest_as_it_was() {
    check(
        "float4 color = In[0];
         uint steps = 0;
         if (In[1] > 0) {
             for (uint i = 0; i < In[2]; i++) color.rgb += sin(color.gbr);
             color.a *= In[1];
             steps = 1;
         }
         for (uint j = 0; j < In[2]; j++) { color = color.yzwx + 1; if (color.x > 99) break; }
         float4 other = 1;
         for (uint k = 0; k < In[2]; k++) other.xy = cos(other.yx);
         Out[0] = color.x + other.w + steps;",
        &[2f32, 5.0, 3.0],
        &[15f32],
    );
}

#[test]
fn an_array_that_is_filled_twice_is_read_in_between() {
    check(
        "int a[3] = {In[0], -1, In[1]};
         Out[0] = a[In[2]];
         a[0] = 7; a[1] = 8;
         Out[1] = a[In[2] - 1];
         a[2] = 9; a[0] = 4; a[1] = 5; a[0] = 6;
         Out[2] = a[In[2] - 2] * a[In[2]];",
        &[3, -4, 2],
        &[-4, 8, 54],
    );
}
