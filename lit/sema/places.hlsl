// RUN: %hlslc -T lib_6_3 -verify %s

float exposure; // expected-note {{it is declared here}}
StructuredBuffer<float> values;
struct Counter { int n; void peek() const { n++; } }; // expected-error {{the method is const}}

void writes(float3 v) {
  const int fixed = 1; // expected-note {{it is declared here}}
  fixed = 2;     // expected-error {{it is const}}
  exposure = 1;  // expected-error {{'exposure' is a uniform}}
  values[0] = 1; // expected-error {{'StructuredBuffer<float>' is read-only}}
  v.xx = 1;      // expected-error {{its swizzle repeats a component}}
  v + v = 1;     // expected-error {{it is a value, not a variable}}
  v.xxy.z = 1;
}

void atomic_on_a_local() {
  uint count = 0;
  InterlockedAdd(count, 1); // expected-error {{needs groupshared memory or a writable resource}}
}

void bounds(float2 v, float a[3]) {
  v[2];  // expected-error {{index 2 is out of bounds for 'float2'}}
  a[-1]; // expected-error {{index -1 is out of bounds for 'float[3]'}}
  if (sizeof(v) > 8) v[2];
}
