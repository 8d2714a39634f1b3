//! Out of bounds, a read gives zero and a write is dropped. The memory around a resource is safe.

use hlslc::cpu::{Resource, Settings};

use super::{compile, results, try_compile};

const GUARD: u32 = 0xdead_beef;

/// Each is an index that is just too large, negative, or wraps to a small offset.
const STRAY: &str =
    "static const uint Stray[8] = { 8, 9, -1, -2, 1u << 28, 1u << 30, 1u << 31, 0x40000001 };";

#[test]
fn no_kind_of_resource_lets_an_index_out() {
    for (declaration, access, extent) in [
        ("RWStructuredBuffer<uint>", "Target[at]", None),
        ("RWStructuredBuffer<uint4>", "Target[at / 4 | at & 0xf0000000].w", None),
        ("RWBuffer<uint>", "Target[at]", None),
        ("RWTexture2D<uint>", "Target[uint2(at, 0)]", Some([4, 2])),
        ("RWTexture2D<uint>", "Target[uint2(1, at)]", Some([4, 2])),
    ] {
        let source = format!(
            "{declaration} Target; RWStructuredBuffer<uint> Out; uint Nine; {STRAY}
             void poke(uint at, uint i) {{ {access} = 5; InterlockedAdd({access}, 1); Out[i] += {access}; }}
             [numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) {{
                 poke(Stray[i % 8], i); poke(Nine, i); poke(Nine + i, i);
             }}"
        );
        for size in [8, 32] {
            let kernel = try_compile(&source, "", Settings::new().wave_size(size)).unwrap();
            let mut memory = [GUARD; 72];
            let mut target = Resource::new_mut(&mut memory[32..40]);
            if let Some([width, height]) = extent {
                target = target.texture(width, height, 1);
            }
            let read: Vec<u32> =
                results(&kernel, 16, vec![("Target", target), ("Nine", Resource::new(&[9]))]);
            assert_eq!((read, memory), (vec![0; 16], [GUARD; 72]), "{declaration} {access}");
        }
    }
}

#[test]
fn a_byte_address_buffer_checks_each_component() {
    let kernel = compile(
        "RWByteAddressBuffer Bytes; RWStructuredBuffer<uint4> Out;
         [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
             uint at = i == 3 ? -4 : i * 8 + 1;
             Out[i] = Bytes.Load4(at);
             if (i > 0) Bytes.Store4(at, 9);
         }",
    );
    let mut memory = [GUARD, 1, 2, 3, 4, 5, GUARD, GUARD];
    let read: Vec<[u32; 4]> =
        results(&kernel, 4, vec![("Bytes", Resource::new_mut(&mut memory[1..6]))]);
    assert_eq!(read, [[1, 2, 3, 4], [3, 4, 5, 0], [5, 0, 0, 0], [0; 4]]);
    assert_eq!(memory, [GUARD, 1, 2, 9, 9, 9, GUARD, GUARD]);
}

#[test]
fn arrays_of_every_storage_keep_to_themselves() {
    let kernel = compile(&format!(
        "RWStructuredBuffer<uint> Out; cbuffer Constants {{ uint4 Rows[2]; }}; {STRAY}
         groupshared uint Before[8], Shared[8];
         [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {{
             uint local[8], at = Stray[i];
             for (uint j = 0; j < 8; j++) local[(i + j) % 8] = 1;
             Before[i] = Shared[i] = 10;
             local[at] = Shared[at] = 1000;
             at = Stray[7 - i];
             uint strays = local[at] + Shared[at] + Stray[at] + Rows[i + 2].x;
             Out[i] = strays + local[i] + Shared[i] + Before[i];
         }}"
    ));
    assert_eq!(results::<u32>(&kernel, 8, vec![("Rows", Resource::new(&[7u32; 8]))]), [21; 8]);
}

#[test]
fn a_descriptor_that_is_missing_reads_as_zero() {
    let kernel = compile(
        "StructuredBuffer<uint> Sources[] : register(t0); RWStructuredBuffer<uint> Out;
         [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
             Texture2D<uint> picture = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
             ByteAddressBuffer bytes = ResourceDescriptorHeap[NonUniformResourceIndex(i - 1)];
             Out[i] = Sources[NonUniformResourceIndex(i % 4 * 2)][i / 4] + picture[uint2(0, 0)] + bytes.Load(0);
         }",
    );
    let resources = vec![
        ("Sources[0]", Resource::new(&[1, 2])),
        ("register(t4)", Resource::new(&[3])),
        ("ResourceDescriptorHeap[1]", Resource::new(&[20]).texture(1, 1, 1)),
        ("ResourceDescriptorHeap[4]", Resource::new(&[100])),
    ];
    assert_eq!(results::<u32>(&kernel, 8, resources), [1, 20, 3, 0, 2, 100, 0, 0]);
}
