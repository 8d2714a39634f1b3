// Input that nests without end is an error, not a stack overflow.
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DBRACKETS %s 2>&1 | FileCheck %s --check-prefix=BRACKETS
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DCHAIN %s 2>&1 | FileCheck %s --check-prefix=DEPTH
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DSTATEMENTS %s 2>&1 | FileCheck %s --check-prefix=DEPTH
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DMODIFIERS %s 2>&1 | FileCheck %s --check-prefix=PARTS
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DTEMPLATES %s 2>&1 | FileCheck %s --check-prefix=INSTANCES
// RUN: %hlslc -T lib_6_3 -ast-dump -DCHAIN %s | FileCheck %s --check-prefix=DUMP

// BRACKETS: error: brackets nest more than 256 deep
// DEPTH: error: code nests more than 1024 levels deep
// PARTS: error: this declaration passes the limit of 256 parts
// INSTANCES: error: template instances nest more than 256 deep
// DUMP: ...

#define TEN(x) x x x x x x x x x x
#define MANY(x) TEN(TEN(TEN(TEN(x))))

template <int N> int fork() { return fork<N + 1>() + fork<N + 1000>(); }

void f(int a) {
#if defined(BRACKETS)
  MANY({) MANY(})
#elif defined(CHAIN)
  MANY(a +) a;
#elif defined(MODIFIERS)
  MANY(const) int b = a;
#elif defined(TEMPLATES)
  fork<0>();
#else
  MANY(if (a)) a = 0;
#endif
}
