// RUN: %hlslc -T lib_6_3 -verify %s

float some_paths(bool b) {
  if (b) return 1;
} // expected-error {{control can reach the end of 'some_paths' without returning a value}}

enum Side { Left, Right };
float all_paths(bool b) { if (b) return 1; else return 2; }
float endless(bool b) { while (true) if (b) return 1; }
float every_case(Side side) { switch (side) { case Left: return 1; case Right: return 2; } }

void jumps(int i) {
  continue; // expected-error {{'continue' must be inside a loop}}
  switch (i) {
  case 1:     // expected-note {{the first is here}}
  case 2 - 1: // expected-error {{duplicate case value 1}}
    break;
  }
}

int odd(int n);
int even(int n) { // expected-error {{'even' calls itself, and shaders cannot recurse}}
  return odd(n);  // expected-note {{'even' calls 'odd' here}}
}
int odd(int n) { return even(n); } // expected-note {{'odd' calls 'even' here}}
export int parity(int n) { return even(n); }
