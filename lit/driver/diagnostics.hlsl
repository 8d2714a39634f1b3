// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: not %hlslc -P main.hlsl 2>&1 | FileCheck %s
// RUN: not %hlslc -P main.hlsl -fdiagnostics-format=msvc 2>&1 | FileCheck %s --check-prefix=MSVC
// RUN: not %hlslc -P main.hlsl -fdiagnostics-format=json 2>&1 | FileCheck %s --check-prefix=JSON

// CHECK:      In file included from main.hlsl:1:
// CHECK-NEXT: header.h:3:5: error: unexpected character '`'
// CHECK-NEXT: 3 | int OUTER;
// CHECK-NEXT:   |     ^^^^^
// CHECK-NEXT: header.h:2:15: note: expanded from macro 'OUTER'
// CHECK:      header.h:1:15: note: expanded from macro 'INNER'
// MSVC: header.h(3,5): error: unexpected character
// JSON: {"severity":"error","message":"unexpected character '`'","file":"header.h","line":3,"column":5,"length":5,"included_from":[{"file":"main.hlsl"

// RUN: %hlslc -P warn.hlsl 2>&1 | FileCheck %s --check-prefix=WARN --implicit-check-not=warning:
// RUN: not %hlslc -P warn.hlsl -WX 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: %hlslc -P warn.hlsl -WX -Wno-macro-redefined 2>&1 | FileCheck %s --check-prefix=QUIET
// WARN: warn.hlsl:6:9: warning: 'A' macro redefined [-Wmacro-redefined]
// ERROR: warn.hlsl:6:9: error: 'A' macro redefined
// QUIET-NOT: redefined

//--- main.hlsl
#include "header.h"
//--- header.h
#define INNER `
#define OUTER INNER
int OUTER;
//--- warn.hlsl
#define A 1
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wmacro-redefined"
#define A 2
#pragma dxc diagnostic pop
#define A 3
