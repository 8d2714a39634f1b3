// RUN: %hlslc -T cs_6_6 -fsyntax-only -P -verify %s
// RUN: %hlslc -T cs_6_6 -P -verify -spirv -fspv-target-env=vulkan1.2 -DVULKAN %s
// expected-no-diagnostics

#if !(1 + 2 * 3 == 7 && -7 / 2 == -3 && (1 << 40) >> 38 == 4 && 010 == 8 && 'a' == 97)
#error arithmetic
#endif

#if -1 < 0u || !(-1 < 0) || (1 ? -1 : 0u) < 0
#error signedness
#endif

#if (0 && 1 / 0) || (1 ? 0 : 1 % 0) || UNDEFINED || !true
#error unevaluated operands
#endif

#define HAS(x) (defined VULKAN == x)
#if !HAS(defined(__spirv__)) || (defined(VULKAN) && __SPIRV_MINOR_VERSION__ != 5)
#error target
#endif

#if __SHADER_TARGET_STAGE != __SHADER_STAGE_COMPUTE || __SHADER_TARGET_MINOR != 6 || __HLSL_VERSION != 2021
#error profile
#endif

#if 0
  skipped text needn't be tokens @
  /*
#endif
  */
  #if garbage(
  #else
    #error nested
  #endif
#elif 1
  #define CHOSEN
#elif 1 / 0
#else
  #error else
#endif

#if !defined CHOSEN || !__has_include("conditions.hlsl") || __has_include(<no/such.h>)
#error elif or __has_include
#endif
