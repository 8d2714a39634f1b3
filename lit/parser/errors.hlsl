// Each mistake makes one error, and parsing goes on.
// RUN: %hlslc -T lib_6_3 -verify %s

float missing_semicolon() {
  float a = 1 // expected-error {{expected ';' after '1'}}
  float b = 2;
  return a + b;
}

void missing_operand() {
  int a = 1 + ; // expected-error {{expected an expression, found ';'}}
}

void unclosed_call() {
  abs(1; // expected-error {{expected ')', found ';'}}
}

void pointer(float *p) {}   // expected-error {{HLSL has no pointers}}
void reference(float &r) {} // expected-error {{use an 'inout' parameter}}

void reserved() {
  goto end; // expected-error {{'goto' is a reserved keyword}}
}

void misplaced_modifier() {
  static return; // expected-error {{'static' is not allowed here}}
}

void inside_a_list() {
  int a[] = {1, , {2}}; // expected-error {{expected an expression, found ','}}
}

struct LastMember { int a }; // expected-error {{expected ';' after 'a'}}

struct Unended {} // expected-error {{expected ';' after '}'}}
static_assert(true);

void still_checked() {
  nothing = 1; // expected-error {{undeclared identifier 'nothing'}}
}

Buffer<vector<float, 2>> joined;          // expected-error {{write '> >'}}
template <typename T> T::Value first(T);  // expected-error {{needs 'typename'}}
