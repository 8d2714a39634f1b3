// RUN: %hlslc -T cs_6_0 -verify %s

RWBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
  float forgotten;    // expected-note {{it is declared here}}
  Out[0] = forgotten; // expected-error {{this stores 'forgotten', which has no defined value}}
}
