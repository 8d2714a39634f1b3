// RUN: %hlslc -T ps_6_6 -Whlslc -verify %s -Fo %t
// RUN: %hlslc -T ps_6_6 -spirv -fspv-target-env=vulkan1.2 -Whlslc -verify %s -Fo %t
// expected-note@* 1+ {{}}

Texture2D images[];
StructuredBuffer<uint> materials : register(t0, space1);
cbuffer Constants { uint chosen; }

float4 first_texel(uint index) {
  return images[index][uint2(0, 0)]; // expected-warning {{index into 'images' can differ within a wave}}
}

float4 main(uint material : MATERIAL) : SV_Target {
  float4 sum = first_texel(materials[material]);
  Texture2D from_heap = ResourceDescriptorHeap[material];
  sum += from_heap[uint2(0, 0)]; // expected-warning {{needs NonUniformResourceIndex}}

  sum += images[NonUniformResourceIndex(material)][uint2(1, 0)];
  sum += images[materials[chosen]][uint2(material, 2)];
  sum += images[WaveReadLaneFirst(material)][uint2(3, 0)];
  // The threads that are still in the loop are all at one iteration.
  for (uint i = 0; i < material; i++) sum += images[i][uint2(4, 0)];
  return sum;
}
