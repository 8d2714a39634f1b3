// RUN: split-file %s %t
// RUN: %hlslc run --pipeline %t/right.yaml -T cs_6_6 %t/source.hlsl | FileCheck %s
// CHECK:      - Name: Out
// CHECK-NEXT:   Format: Float32
// CHECK-NEXT:   Stride: 4
// CHECK-NEXT:   Counter: 3
// CHECK-NEXT:   Data: [ 1.5, 3.33333, 2e+10 ]

// RUN: sed 's/ULPT: 1/ULPT: 0/' %t/right.yaml > %t/strict.yaml
// RUN: not %hlslc run --pipeline %t/strict.yaml -T cs_6_6 %t/source.hlsl 2>&1 | FileCheck %s --check-prefix=STRICT
// STRICT: error: result 'Scaled' fails: element 0 of 'Out' is 1.5 (0x3FC00000), but 'Wanted' has 1.5 (0x3FC00001)

// RUN: sed 's/Register: 2/Register: 3/' %t/right.yaml > %t/missing.yaml
// RUN: not %hlslc run --pipeline %t/missing.yaml -T cs_6_6 %t/source.hlsl 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: source.hlsl:1:{{.*}} error: nothing is bound to 'In'

// RUN: sed 's/HasCounter/HasCount/' %t/right.yaml > %t/typo.yaml
// RUN: not %hlslc run --pipeline %t/typo.yaml -T cs_6_6 %t/source.hlsl 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: typo.yaml:14:{{.*}} unknown or repeated key 'HasCount'

// RUN: sed 's/Version: 1/Version: 2/' %t/right.yaml > %t/newer.yaml
// RUN: not %hlslc run --pipeline %t/newer.yaml -T cs_6_6 %t/source.hlsl 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: newer.yaml:1:10: this hlslc reads only version 1

//--- source.hlsl
Buffer<int> In : register(t2, space1);
AppendStructuredBuffer<float> Out : register(u0);
[numthreads(3, 1, 1)] void scale(uint i : SV_GroupIndex) {
    StructuredBuffer<float> factors = ResourceDescriptorHeap[5];
    Out.Append(In[i] * factors[i]);
}
//--- right.yaml
Version: 1
Shaders: [{ Stage: Compute, Entry: scale }]
Buffers:
  - { Name: In, Format: Int16, Data: [ -3, 0xA, 2 ] }
  - Name: Factors
    Format: Float32
    Data: [ -0.5, 0.33333334,
    1e10 ]
  - { Name: Out, Format: Float32, Stride: 4, FillSize: 12 }
  - { Name: Wanted, Format: Float32, Data: [ 0x1.800002p0, 3.3333335, 2e10 ] }
DescriptorSets:
  - Resources:
    - { Name: In, Kind: Buffer, DirectXBinding: { Register: 2, Space: 1 } }
    - { Name: Out, Kind: RWStructuredBuffer, HasCounter: true, DirectXBinding: { Register: 0, Space: 0 } }
    - { Name: Factors, Kind: StructuredBuffer, HeapIndex: 5 }
Results:
  - { Result: Scaled, Rule: BufferFloatULP, ULPT: 1, Actual: Out, Expected: Wanted }
