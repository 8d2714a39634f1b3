// Mistakes that show only in optimised code, and that would otherwise be left to the validator.

// RUN: split-file %s %t
// RUN: %hlslc -T ps_6_0 -verify %t/resources.hlsl
// RUN: %hlslc -T vs_6_0 -verify %t/unwritten.hlsl
// RUN: %hlslc -T cs_6_0 -verify %t/shared.hlsl

//--- resources.hlsl
Texture2D<float> images[2];
SamplerState smooth;
RWStructuredBuffer<uint> list;

float main(float2 uv : UV, int2 shift : SHIFT) : SV_Target {
  int2 far = 9;
  uint beyond = 2;
  float sum = list.IncrementCounter();
  sum += list.DecrementCounter(); // expected-error {{cannot count both up and down on 'list'}}
  sum += images[0].Sample(smooth, uv, far); // expected-error {{texel offset 9 is not from -8 to 7}}
  sum += images[0].Sample(smooth, uv, shift); // expected-error {{not a constant needs shader model 6.7}}
  sum += images[beyond].Sample(smooth, uv); // expected-error {{index 2 is out of bounds of 'images'}}
  return sum;
}

//--- unwritten.hlsl
struct Outputs {
  float4 position : SV_Position; // expected-error {{output 'SV_Position' is never written}}
  float data : DATA;
  float plain_data_may_be_left : MORE;
};
Outputs main() {
  Outputs outputs;
  outputs.data = 0;
  return outputs;
}

//--- shared.hlsl
groupshared float4 tile[2049];
RWBuffer<float4> sink;
[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) { // expected-error {{uses 32784 bytes of 'groupshared' memory}}
  sink[0] = tile[id];
}
