// RUN: %hlslc -T lib_6_3 -verify -Whlslc-builtin-preferred %s

#define PICKS(type, call) static_assert(std::is_same<type, decltype(call)>::value, #call)

int wider(float);
uint wider(int64_t);
// A promotion beats a change of kind.
PICKS(uint, wider((int)1));
PICKS(int, wider(1.0));

int shaped(float2);
uint shaped(int);
// A splat is cheaper than a cast, and a truncation dearer than anything.
PICKS(int, shaped(1.0f));
PICKS(int, shaped(int2(1, 2)));

// The costs are summed, so C++ would find this call ambiguous.
int summed(float, float, int);
uint summed(int, int, float);
PICKS(int, summed(1.0f, 1.0f, 1.0f));

void sign_only(int);  // expected-note {{fits as well as any}}
void sign_only(uint); // expected-note {{fits as well as any}}
void ambiguous() { sign_only(1); } // expected-error {{the call 'sign_only(literal int)' is ambiguous}}

void shade(float3 normal);            // expected-note {{argument 1 is 'float2', which cannot stand for 'float3'}}
void shade(float2 uv, float lod);     // expected-note {{it takes 2 arguments}}
void shade(out float2 result);        // expected-note {{argument 1 is an output, but it is a value}}
void no_match() { shade(float2(0, 0)); } // expected-error {{no matching function for the call 'shade(float2)'}}

void builtin_mismatch(float2 v, Texture2D t, SamplerState s) {
  cross(v, v);      // expected-error {{argument 1 must be a longer vector}}
  asuint(1.0L);     // expected-error {{argument 1 must be a 32-bit type}}
  t.Sample(s);      // expected-error {{it takes 2 to 5 arguments}}
  t.Smaple(s, v);   // expected-error {{did you mean 'Sample'?}}
}

float abs(float x) { return x; }         // expected-note {{this overload is passed over}}
float hidden(float x) { return abs(x); } // expected-warning {{this calls the built-in function}}

float clash();  // expected-note {{the other is declared here}}
int clash();    // expected-error {{cannot differ only in their result type}}
