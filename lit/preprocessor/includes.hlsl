// RUN: rm -rf %t && split-file %s %t
// RUN: %hlslc -P -I %t/library %t/main.hlsl | grep -v '^#line' | grep . | FileCheck %s --match-full-lines
// RUN: %hlslc -M -I %t/library %t/main.hlsl | FileCheck %s --check-prefix=RULE
// RUN: not %hlslc -P %t/main.hlsl 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not %hlslc -P %t/endless.hlsl 2>&1 | FileCheck %s --check-prefix=ENDLESS

// CHECK:      once
// CHECK-NEXT: guarded
// CHECK-NEXT: tail
// CHECK-NEXT: tail
// CHECK-NEXT: listed
// CHECK-NOT:  {{.}}

// RULE: main.hlsl: {{.*}}main.hlsl \
// RULE-NEXT: once.h \
// MISSING: main.hlsl:8:10: error: 'listed.h' file not found
// ENDLESS: error: #include passes the limit of 200 nested files

//--- main.hlsl
#include "sub/once.h"
#include "Sub\..\sub\once.h"
#include "sub/once.h"
#define HEADER "SUB/Guarded.h"
#include HEADER
#include HEADER

#include <listed.h>
//--- sub/once.h
#pragma once
#ifndef SEEN
#define SEEN
once
#endif
//--- sub/guarded.h
#ifndef GUARD
#define GUARD
guarded
#endif
tail
//--- library/listed.h
listed
//--- endless.hlsl
#include "endless.hlsl"
