// Joined or separate, with a dash or a slash, or from a file.
// RUN: echo '/Tcs_6_5 -D "A=1 2"' > %t.rsp
// RUN: %hlslc @%t.rsp /DB -HV2018 -P - < %s | FileCheck %s
// RUN: %hlslc --target=dxil-pc-shadermodel6.5-compute "-DA=1 2" -D B -HV 2018 -P %s -o - | FileCheck %s
// CHECK: 5 5 2018 1 2 1
__SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __HLSL_VERSION A B

// RUN: not %hlslc -T ps_6_0 -sprv %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unknown option '-sprv'; did you mean '-spirv'?
// RUN: not %hlslc -T ps_7_0 %s 2>&1 | FileCheck %s --check-prefix=PROFILE
// PROFILE: error: -T: invalid profile 'ps_7_0'
// RUN: not %hlslc %s -T ps_6_0 -Fo 2>&1 | FileCheck %s --check-prefix=VALUE
// VALUE: error: '-Fo' needs a value
// RUN: not %hlslc -T ps_6_0 -fvk-t-shift 1 0 %s 2>&1 | FileCheck %s --check-prefix=VULKAN
// VULKAN: error: '-fvk-t-shift' needs -spirv
// RUN: not %hlslc -T ps_6_0 -enable-16bit-types %s 2>&1 | FileCheck %s --check-prefix=CONFLICT
// CONFLICT: error: -enable-16bit-types needs shader model 6.2
// RUN: %hlslc --help | FileCheck %s --check-prefix=HELP
// HELP: -T <profile>

// A failed compile leaves an earlier output as it was.
// RUN: echo earlier > %t.out
// RUN: not %hlslc -T ps_6_0 %s -Fo %t.out
// RUN: grep earlier %t.out
