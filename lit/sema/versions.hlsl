// RUN: %hlslc -T lib_6_3 -HV 2018 -verify %s
// RUN: not %hlslc -T lib_6_3 -HV 2021 -fsyntax-only %s 2>&1 | FileCheck %s
// RUN: %hlslc -T lib_6_3 -HV 202x -fsyntax-only %s

#if __HLSL_VERSION <= 2021
struct A { float x; };
struct B { float y; };

float2 old_rules(bool2 mask, float2 v, A a) {
  B b = a;             // CHECK: :[[@LINE]]:{{.*}} error: cannot convert 'A' to 'B' without a cast
  mask = mask && mask; // CHECK: :[[@LINE]]:{{.*}} error: '&&' takes only scalars in HLSL 2021; use and()
  v = mask ? v : 0;    // CHECK: :[[@LINE]]:{{.*}} error: the condition of '?:' must be a scalar in HLSL 2021; use select()
  for (int i = 0; i < 2; i++) {}
  return v + i;        // CHECK: :[[@LINE]]:{{.*}} error: use of undeclared identifier 'i'
}

struct Packed { uint low : 4; };     // expected-error {{bit-fields need HLSL 2021}}
template <typename T> void take(T) {} // expected-error {{'template' needs HLSL 2021}}
#else
// A literal has a type of its own.
static_assert(std::is_same<float, decltype((half)1 * 2.0)>::value);
static_assert(std::is_same<int64_t, decltype(4294967296)>::value);
#endif
