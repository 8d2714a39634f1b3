// RUN: %hlslc -P -DFROM_OPTIONS=7 -D FLAG %s | FileCheck %s --match-full-lines
// CHECK: #line {{.*}}

options FROM_OPTIONS FLAG
// CHECK: options 7 1

// A macro does not expand inside itself, even by way of another, or when rescanned later.
#define ping pong + 1
#define pong ping * 2
#define ID(x) x
cycle ID(ping) pong
// CHECK: cycle ping * 2 + 1 pong + 1 * 2

// An invocation may end outside the expansion that names it.
#define TWICE(x) x x
#define ALIAS TWICE
late ALIAS(a) TWICE
// CHECK: late a a TWICE

// Arguments expand first, except beside # and ##.
#define N 4
#define GLUE(a, b) a##b
#define JOIN(a, b) GLUE(a, b)
#define TEXT(x) #x
paste GLUE(float, N) JOIN(float, N) GLUE(, y) GLUE(x, ) GLUE(>, >) GLUE(+, =)
// CHECK: paste floatN float4 y x >> +=
text TEXT(N  +"a\n") TEXT()
// CHECK: text "N +\"a\\n\"" ""

#define THREE(a, b, c) < a##b##c >
empty THREE(, , z) THREE(x, , z) THREE(, , )
// CHECK: empty <{{ ?}}z > < xz > < >

#define CALL(f, ...) f(0, ##__VA_ARGS__)
#define NAMED(rest...) [rest]
variadic CALL(g) CALL(g, 1, (2, 3)) NAMED(4, 5)
// CHECK: variadic g(0) g(0,1, (2, 3)) [4, 5]

// Neighbours stay separate tokens in the text.
#define MINUS -
apart -MINUS 1
// CHECK: apart - - 1

#define LO\
NG "one \
two" // a comment \
that goes on
spliced LONG
// CHECK: spliced "one two"

#pragma push_macro("N")
#undef N
#pragma pop_macro("N")
restored N __COUNTER__ __COUNTER__
// CHECK: restored 4 0 1

#define ROWS _Pragma("pack_matrix(row_major)")
ROWS
// CHECK: #pragma pack_matrix(row_major)

#line 500 "elsewhere.hlsl"
position __FILE__ __LINE__
// CHECK: position "elsewhere.hlsl" 500
