// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %hlslc -T ps_6_0 %s -Fo whole -Fc whole.txt
// RUN: %hlslc -dumpbin whole | diff - whole.txt

// Parts are copied before they are stripped.
// RUN: %hlslc -T ps_6_0 %s -Fo bare -Qstrip_reflect -Qstrip_rootsignature -Fre reflection -Frs signature -Fsh hash
// RUN: %hlslc -dumpbin whole -Qstrip_reflect -Qstrip_rootsignature -Fo stripped && cmp bare stripped
// RUN: obj2yaml bare | not grep -e STAT -e RTS0
// RUN: %if dxv %{ dxv bare -o signed && cmp bare signed %}
// RUN: %hlslc -dumpbin reflection | FileCheck %s --check-prefix=REFLECTION
// REFLECTION: values t0 0 1
// REFLECTION: declare void @main()
// RUN: od -An -tx1 -j4 hash | tr -d ' ' > digest && grep -f digest whole.txt

// A root signature is the same however it is got.
// RUN: %hlslc -T rootsig_1_1 -E FITS %s -Fo compiled && cmp compiled signature
// RUN: %hlslc -dumpbin whole -extractrootsignature -Fo extracted && cmp extracted signature
// RUN: %hlslc -T rootsig_1_0 -E FITS %s -Fo old && obj2yaml old | grep 'Version: *1'
// RUN: %hlslc -dumpbin bare -setrootsignature signature -Fo restored -Frs again && cmp again signature
// RUN: %if dxv %{ dxv restored -o signed && cmp restored signed %}
// RUN: %hlslc -dumpbin bare -verifyrootsignature old 2>&1 | grep 'verification succeeded'

// RUN: %hlslc -T rootsig_1_1 -E MISSES %s -Fo misses
// RUN: not %hlslc -dumpbin bare -verifyrootsignature misses 2>&1 | FileCheck %s --check-prefix=MISSES
// RUN: not %hlslc -T ps_6_0 %s -setrootsignature misses -Fo never 2>&1 | FileCheck %s --check-prefix=MISSES
// RUN: not ls never
// MISSES: error: the resource at t0, space0 is not visible to pixel shaders in the root signature

// Private data may have any length.
// RUN: printf seven.. > private
// RUN: %hlslc -T ps_6_0 %s -setprivate private -Fo marked
// RUN: %hlslc -dumpbin marked -getprivate copy && cmp private copy
// RUN: %hlslc -dumpbin marked -Qstrip_priv -Fo unmarked && cmp whole unmarked

// RUN: %hlslc -T ps_6_0 %s -Zi -Qembed_debug -Fo debuggable
// RUN: %hlslc -dumpbin debuggable -Qstrip_debug -Fd module -Fo lean && obj2yaml lean | not grep ILDB
// RUN: %hlslc -dumpbin module | grep 'DISubprogram(.*name: "main"'

// RUN: not %hlslc -dumpbin whole -getprivate copy 2>&1 | grep 'has no private data'
// RUN: not %hlslc -dumpbin bare -extractrootsignature -Fo never 2>&1 | grep 'has no root signature'
// RUN: not %hlslc -dumpbin %s 2>&1 | grep 'is not a DXIL container'
// RUN: head -c 999 whole > cut && not %hlslc -dumpbin cut 2>&1 | grep 'is not a DXIL container'
// RUN: not %hlslc -T rootsig_1_1 -E ABSENT %s 2>&1 | grep "'ABSENT' is not one"
// RUN: not %hlslc -T ps_6_0 -spirv %s -Fo never -Fre never 2>&1 | grep 'only DXIL has'

#define FITS "SRV(t0)"
#define MISSES "SRV(t0, visibility = SHADER_VISIBILITY_VERTEX)"

StructuredBuffer<float> values;

[RootSignature(FITS)]
float main() : SV_Target { return values[0]; }
