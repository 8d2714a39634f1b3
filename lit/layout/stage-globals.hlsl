// An `in` or `out` global belongs to the entry points that reach it, after their parameters.
// RUN: %hlslc -T vs_6_0 -E both %s --reflect - | FileCheck %s --check-prefix=BOTH
// RUN: %hlslc -T vs_6_0 -E both -spirv %s --reflect - | FileCheck %s --check-prefix=BOTH
// RUN: %hlslc -T vs_6_0 -E neither %s --reflect - | FileCheck %s --implicit-check-not=WEIGHT --implicit-check-not=FOG
// RUN: %hlslc -T lib_6_3 -DMISTAKES -verify %s

in float weight : WEIGHT; // expected-note {{declared here}}
out float fog : FOG;
static float doubled = weight * 2;

void add_fog() { fog = doubled; }

// BOTH: "inputs"
// BOTH: "POSITION"
// BOTH: "WEIGHT"
// BOTH: "location": 1
// BOTH: "outputs"
// BOTH: "SV_Position"
// BOTH: "COLOR"
// BOTH: "FOG"
float4 both(float4 at : POSITION, out float4 color : COLOR) : SV_Position {
  add_fog();
  return color = at;
}

// CHECK: "POSITION"
float4 neither(float4 at : POSITION) : SV_Position { return at; }

#ifdef MISTAKES
in float nameless;                 // expected-error {{needs a semantic}}
inout float twofold : TWO;         // expected-error {{but not both}}
static in float hidden : HIDDEN;   // expected-error {{cannot be 'static'}}
in float given : GIVEN = 1;        // expected-error {{cannot have an initializer}}
out Texture2D image : IMAGE;       // expected-error {{cannot hold a resource}}
void overwrite() { weight = 1; }   // expected-error {{const}}
export float leak() { return weight; } // expected-error {{an exported function cannot use it}}
export uint3 size() { return WorkGroupSize(); } // expected-error {{needs an entry point}}
[shader("pixel")] float4 pixel() : SV_Target {
  return WorkGroupSize().x; // expected-error {{not available in pixel shaders}}
}
#endif
