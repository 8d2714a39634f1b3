// RUN: %hlslc -P -verify %s

#inclde "a.h" // expected-error {{did you mean '#include'?}}
#define 3 // expected-error {{macro name must be an identifier}}
#define TWO(a, a) // expected-error {{duplicate macro parameter name 'a'}}
#define OPEN(a, // expected-error {{missing ')'}}
#define HASH(a) #b // expected-error {{'#' is not followed by a macro parameter}}
#define EDGE a ## // expected-error {{'##' cannot be at either end}}
#else // expected-error {{#else without #if}}

#if 1 / 0 // expected-error {{division by zero}}
#elif 1 + // expected-error {{expected a value}}
#elif 1.5 // expected-error {{expected an integer}}
#endif extra // expected-warning {{extra tokens}}

#define SIZE 1 // expected-note {{previous definition}}
#define SIZE 2 // expected-warning {{'SIZE' macro redefined}}
#define SIZE 2

#define GLUE(a, b) a##b // expected-note {{defined here}}
GLUE(1) // expected-error {{too few arguments for macro 'GLUE', which takes 2 but is given 1}}
GLUE(+, x) // expected-error {{pasting formed '+x'}}
@ // expected-error {{unexpected character '@'}}

// expected-error@+1 {{stop here}}
#error stop here

#ifdef OPEN_TO_THE_END // expected-error {{'#endif' is missing}}
