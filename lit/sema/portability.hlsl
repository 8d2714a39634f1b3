// What only DXC cannot do is an error until a flag lifts it.
// RUN: %hlslc -T lib_6_3 -verify %s
// RUN: %hlslc -T lib_6_3 -Wno-dxc-limits -Wno-template-missing %s | FileCheck %s

static const int2 Size = {2, 3};
typedef vector<float, Size.y> Row; // expected-error {{a vector's component as a template argument}}

template <typename T> struct Outer { template <int N> struct Inner { T value; }; };
template <typename T> struct User {
  typename Outer<T>::Inner<0> bare; // expected-error {{needs 'template'}}
  typename Outer<T>::template Inner<1> marked;
};

Buffer<float> Table;
static Buffer<float> Chosen = Table; // expected-error {{a static resource that an exported function uses}}

// CHECK: call {{.*}} @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %{{[0-9]+}}, i32 12,
export float look_up() { return Chosen[sizeof(Row)]; }
