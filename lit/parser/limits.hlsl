// Input that nests without end is an error, not a stack overflow.
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DBRACKETS %s 2>&1 | FileCheck %s --check-prefix=BRACKETS
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DCHAIN %s 2>&1 | FileCheck %s --check-prefix=DEPTH
// RUN: not %hlslc -T lib_6_3 -fsyntax-only -DSTATEMENTS %s 2>&1 | FileCheck %s --check-prefix=DEPTH
// RUN: %hlslc -T lib_6_3 -ast-dump -DCHAIN %s | FileCheck %s --check-prefix=DUMP

// BRACKETS: error: brackets nest more than 256 deep
// DEPTH: error: code nests more than 1024 levels deep
// DUMP: ...

#define TEN(x) x x x x x x x x x x
#define MANY(x) TEN(TEN(TEN(TEN(x))))

void f(int a) {
#if defined(BRACKETS)
  MANY({) MANY(})
#elif defined(CHAIN)
  MANY(a +) a;
#else
  MANY(if (a)) a = 0;
#endif
}
