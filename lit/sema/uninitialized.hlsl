// RUN: %hlslc -T lib_6_3 -verify -Whlslc -fsyntax-only %s
// RUN: %hlslc -T lib_6_3 -WX -fsyntax-only %s

export float never_written() {
  float sum; // expected-note {{it is declared here, with no value}}
  sum += 1;  // expected-warning {{'sum' is read before anything writes it}}
  return sum;
}

export void forgotten(out float result) {} // expected-warning {{output 'result' is never written}}

export float written_somehow(int n) {
  float previous, sine, cosine, total = 0;
  sincos(n, sine, cosine);
  for (int i = 0; i < n; i++) {
    if (i > 0) total += previous;
    previous = sine + cosine;
  }
  return total;
}
