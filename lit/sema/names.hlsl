// RUN: %hlslc -T lib_6_3 -verify %s

namespace lighting { float falloff; }
struct Surface { float3 albedo; };

float misspelled(float roughness, Surface s) {
  flaot3 a;          // expected-error {{unknown type name 'flaot3'; did you mean 'float3'?}}
  roughnes;          // expected-error {{did you mean 'roughness'?}}
  staurate(1);       // expected-error {{did you mean 'saturate'?}}
  s.albdeo;          // expected-error {{no member named 'albdeo' in 'Surface'; did you mean 'albedo'?}}
  falloff;           // expected-error {{did you mean 'lighting::falloff'?}}
  // What failed to be declared makes no further error.
  return a.x + a.y;
}

Unknown broken(Unknown u); // expected-error {{unknown type name 'Unknown'}} expected-error {{unknown type name 'Unknown'}}
float calls_broken() { return broken(1).x; }

void twice() {
  int a; // expected-note {{the previous definition is here}}
  int a; // expected-error {{redefinition of 'a'}}
}

// A variable may share its name with its type.
Surface Surface;
float3 shared_name() { Surface copy = Surface; return copy.albedo; }
