// A library of exports alone is refused at the first of them.
// RUN: %hlslc -spirv -T lib_6_3 -verify %s

export float twice(float x) { return 2 * x; } // expected-error {{needs an entry point}}
