// RUN: %hlslc -T lib_6_3 -verify %s

struct Point { float x, y; };
struct Size { float width, height; };
struct Pixel : Point { uint color; };
enum Mode { Off, On };

void implicit(float2 two, float4 four, float3x3 m, Point p, Pixel pixel) {
  float2 a = four;   // expected-warning {{implicit truncation of 'float4' to 'float2'}}
  float3 b = two;    // expected-error {{cannot convert 'float2' to 'float3'}}
  float4 c = m;      // expected-error {{cannot convert 'float3x3' to 'float4'}}
  Size d = p;        // expected-error {{cannot convert 'Point' to 'Size' without a cast}}
  Mode e = 1;        // expected-error {{without a cast}}
  Point base = pixel;
  if (two) {}        // expected-error {{a condition must be a scalar, not 'float2'; use any() or all()}}
}

void casts(float2 two, Point p, Texture2D t) {
  (Size)p; (Pixel)0; (float[2])two;
  (Pixel)p; // expected-error {{cannot cast 'Point' to 'Pixel'}}
  (float)t; // expected-error {{cannot cast 'Texture2D<float4>' to 'float'}}
}

void lists(float2 two) {
  float3 a = {two};      // expected-error {{too few values for 'float3': it has 3 components, not 2}}
  float3(two, two);      // expected-error {{too many values for 'float3'}}
  Point(1, 2);           // expected-error {{'Point' has no constructor}}
}

void heaps() {
  SamplerState s = ResourceDescriptorHeap[0]; // expected-error {{cannot convert an element of ResourceDescriptorHeap}}
  auto t = ResourceDescriptorHeap[0];         // expected-error {{'auto' cannot deduce a type}}
}
