// RUN: split-file %s %t
// RUN: %hlslc -T ps_6_0 -verify %t/offsets.hlsl
// RUN: %hlslc -T ps_6_0 -verify %t/registers.hlsl
// RUN: %hlslc -T ps_6_0 -verify %t/signature.hlsl
// RUN: %hlslc -T lib_6_3 -verify %t/library.hlsl

//--- offsets.hlsl
cbuffer C {
  float4 whole : packoffset(c0); // expected-note {{'whole' is placed here, and ends at byte offset 16}}
  float inside : packoffset(c0.z); // expected-error {{'inside' overlaps 'whole' at byte offset 8}}
}
float main() : SV_Target { return inside; }

//--- registers.hlsl
Buffer<float> three[3] : register(t1); // expected-note {{'three' takes t1 to t3}}
Buffer<float> clash : register(t3); // expected-error {{resource 'clash' at register t3 overlaps 'three'}}
Buffer<float> endless[] : register(t0, space1); // expected-note {{give it a space of its own}}
Buffer<float> homeless : register(space1); // expected-error {{no 't' register is left for 'homeless' in space 1}}
cbuffer Huge { float4 rows[4097]; } // expected-error {{'Huge' takes 65552 bytes; the limit is 65536}}
float main() : SV_Target { return three[0][0] + clash[0] + endless[0][0] + homeless[0] + rows[0].x; }

//--- library.hlsl
RWBuffer<float> all[] : register(u0); // expected-note {{'all' takes every register from u0 on}}
RWBuffer<float> one : register(u2); // expected-error {{resource 'one' at register u2 overlaps 'all'}}
export void first() { all[0][0] = 1; }
export void second() { one[0] = 1; }

//--- signature.hlsl
float main(float4 many[32] : A,
           float more : B) : SV_Target { // expected-error {{'B' does not fit: a signature has 32}}
  return more;
}
