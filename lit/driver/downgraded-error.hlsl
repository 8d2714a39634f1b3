// An error that has a flag can be turned off, and the compile then runs to its end.
// RUN: not %hlslc -T ps_6_0 -spirv %s 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: %hlslc -T ps_6_0 -spirv -Wno-return-type %s | FileCheck %s

// ERROR: error: {{.*}} [-Wreturn-type]
// CHECK: OpEntryPoint
float main(bool given : GIVEN) : SV_Target {
  if (given) return 1;
}
