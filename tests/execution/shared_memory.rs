//! Group-shared memory, local arrays and constant tables.

use crate::harness::{Shader, check};

#[test]
fn threads_exchange_structs_through_shared_memory() {
    Shader::new(
        "struct Item { float2 v; uint n; }; groupshared Item items[4];
         RWStructuredBuffer<float> to : register(u0);
         [numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
             items[id].v = float2(id, id * 10);
             items[id].n = id * 100;
             GroupMemoryBarrierWithGroupSync();
             to[id] = items[3 - id].v[id & 1] + items[3 - id].n;
         }",
    )
    .expect("u0", &[303.0f32, 220.0, 101.0, 0.0])
    .dispatch(1);
}

#[test]
fn atomics_on_shared_memory_combine_every_thread() {
    Shader::new(
        "groupshared uint sum; groupshared int least[2]; RWStructuredBuffer<int> to : register(u0);
         [numthreads(4, 1, 1)] void main(int id : SV_GroupIndex) {
             if (id == 0) { sum = 1; least[0] = least[1] = 0; }
             GroupMemoryBarrierWithGroupSync();
             InterlockedAdd(sum, 2);
             InterlockedMin(least[id & 1], -id);
             GroupMemoryBarrierWithGroupSync();
             if (id == 0) {
                 InterlockedCompareExchange(sum, 9, 20, to[0]);
                 to[1] = sum; to[2] = least[0]; to[3] = least[1];
             }
         }",
    )
    .expect("u0", &[9, 20, -2, -3])
    .dispatch(1);
}

#[test]
fn local_arrays_of_vectors_take_dynamic_indices() {
    let body = "int2 a[3] = { 1, 2, 3, 4, 5, 6 }; a[In[0]] = In[1];
                int3 b[2] = { 1, 2, 3, 4, 5, 6 }; b[In[0]][In[2]] = 9;
                Out[0] = a[In[2]].y; Out[1] = a[1].x; Out[2] = b[1].z; Out[3] = b[0][In[2]];";
    check(body, &[1, 7, 2], &[6, 7, 9, 3]);
}

#[test]
fn constant_tables_take_dynamic_indices() {
    let body = "static const float2 table[3] = { 1, 2, 3, 4, 5, 6 };
                Out[0] = table[In[0]].x; Out[1] = table[In[1]].y;";
    check(body, &[2, 1], &[5.0f32, 4.0]);
}
