// Mistakes that show only after optimisation still have their line.
// RUN: split-file %s %t
// RUN: %hlslc -T ps_6_0 -verify %t/unroll.hlsl
// RUN: %hlslc -T ps_6_0 -verify %t/resources.hlsl
// RUN: %hlslc -T ps_6_0 -verify %t/evaluate.hlsl
// RUN: %hlslc -T cs_6_0 -verify %t/endless.hlsl
// RUN: %hlslc -T vs_6_0 -verify %t/unwritten.hlsl
// RUN: %hlslc -T ps_6_0 -verify %t/unassigned.hlsl

//--- unroll.hlsl
float main(uint n : N) : SV_Target {
    float sum = 0;
    [unroll] for (uint i = 0; i < n; ++i) // expected-error {{cannot unroll this loop}}
        sum += sin(i);
    return sum;
}

//--- resources.hlsl
Buffer<float> near; // expected-note {{it may be 'near'}}
Buffer<float> far;  // expected-note {{it may be 'far'}}

float first(Buffer<float> from) {
    return from[0]; // expected-note {{the resource is used here}}
}

float main(uint n : N) : SV_Target {
    Buffer<float> chosen = near;
    if (n > 0) // expected-error {{cannot choose between resources}}
        chosen = far;
    return first(chosen);
}

//--- evaluate.hlsl
float main(float x : X) : SV_Target {
    return EvaluateAttributeCentroid(x * 2); // expected-error {{only on an unchanged input}}
}

//--- endless.hlsl
RWBuffer<uint> counts;

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i >= 0; ++i) // expected-error {{this loop has no way to end}}
        counts[0] = i;
}

//--- unwritten.hlsl
void main(out float4 position : SV_Position) { // expected-error {{is never written}}
    position.xy = 1;
}

//--- unassigned.hlsl
Buffer<float> weights; // expected-note {{it may be 'weights'}}

float main(uint n : N) : SV_Target {
    Buffer<float> chosen;
    if (n > 0) // expected-error {{a resource is left uninitialised}}
        chosen = weights;
    return chosen[0]; // expected-note {{the resource is used here}}
}
