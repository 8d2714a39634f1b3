// RUN: %hlslc -T lib_6_3 -verify %s

float gain < string label = "Gain"; float range[2] = {0, 1}; >; // expected-warning {{effect annotation ignored}}
SamplerState wrap { Filter = MIN_MAG_MIP_LINEAR; };             // expected-warning {{effect state block ignored}}
sampler old = sampler_state { Texture = <albedo>; };            // expected-warning {{effect sampler_state ignored}}
BlendState additive;                                            // expected-warning {{effect object ignored}}
technique11 Main { pass P0 { SetPixelShader(NULL); } }          // expected-warning {{effect technique ignored}}

export float scaled(float x) { return x * gain; }
