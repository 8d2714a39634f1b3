// RUN: %hlslc -T lib_6_3 -verify %s

row_major float4 not_a_matrix;            // expected-error {{'row_major' applies to a matrix, not to 'float4'}}
globallycoherent Texture2D read_only;     // expected-error {{applies to a writable resource}}
static uniform float both;                // expected-error {{'static' and 'uniform' cannot be used together}}
float loose : packoffset(c0);             // expected-error {{packoffset is only allowed in a constant buffer}}
Texture2D typo : regsiter(t0);            // expected-error {{did you mean 'register'?}}
Texture2D<float4x4> matrices;             // expected-error {{must be a scalar or a vector}}
StructuredBuffer<Texture2D> handles;      // expected-error {{is not plain data}}
ConstantBuffer<float> bare;               // expected-error {{must be a struct}}
float16_t narrow;                         // expected-error {{'float16_t' needs -enable-16bit-types}}
float unsized[];                          // expected-error {{only an array of resources can do without a length}}
RaytracingShaderConfig config = {16};     // expected-error {{does not take 1 values}}

struct Itself { Itself inner; };          // expected-error {{a field has incomplete type 'Itself'}}
struct Wide { uint bits : 33; };          // expected-error {{a bit-field's width must be from 1 to 32}}
struct Assigns { void operator=(int); };  // expected-error {{'operator=' cannot be overloaded}}

void statements(int i) {
  decltype(++i) alias;                    // expected-error {{is a reference}}
  groupshared float local;                // expected-error {{'groupshared' is not allowed on a local variable}}
  [unrol] for (;;) {}                     // expected-warning {{did you mean 'unroll'?}}
  [branch] for (;;) {}                    // expected-warning {{it only applies to 'if' and 'switch' statements}}
}

float4 unused() : SV_Target8;             // expected-error {{only eight render targets}}
