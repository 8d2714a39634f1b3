// RUN: %hlslc --target=nvptx64-nvidia-cuda -E total %s | FileCheck %s
// RUN: not %hlslc --target=nvptx64-nvidia-cuda -E sampled %s 2>&1 | FileCheck %s --check-prefix=TEXTURE
// RUN: not %hlslc --target=nvptx64-nvidia-cuda -T ps_6_0 -E pixel %s 2>&1 | FileCheck %s --check-prefix=STAGE

// Every buffer that is declared has parameters, whether or not it is used.
// CHECK:      // hlslc kernel layout 1
// CHECK-NEXT: // kernel total
// CHECK-NEXT: // block 64 1 1
// CHECK-NEXT: // parameter address In
// CHECK-NEXT: // parameter size In
// CHECK-NEXT: // parameter address Unused
// CHECK-NEXT: // parameter size Unused
// CHECK-NEXT: // parameter address Out
// CHECK-NEXT: // parameter size Out
// CHECK-NEXT: // parameter counter Out
StructuredBuffer<uint> In;
ByteAddressBuffer Unused;
Texture2D<uint> Picture;
AppendStructuredBuffer<uint> Out;
groupshared uint Sum;

// CHECK:     .visible .entry total(
// CHECK:     .param .u64 {{.*}}total_param_6
// CHECK:     .reqntid 64, 1, 1
// CHECK-DAG: bar.sync
// CHECK-DAG: shfl.sync
// CHECK-DAG: atom{{.*}}.shared.add
// CHECK-DAG: atom{{.*}}.global.add
[numthreads(64, 1, 1)]
void total(uint i : SV_GroupIndex) {
    Sum = 0;
    GroupMemoryBarrierWithGroupSync();
    uint part = WaveActiveSum(In[i]);
    if (WaveIsFirstLane())
        InterlockedAdd(Sum, part);
    GroupMemoryBarrierWithGroupSync();
    if (i == 0)
        Out.Append(Sum);
}

// TEXTURE: ptx.hlsl:[[@LINE+1]]:{{.*}} error: a texture is not supported in a CUDA kernel
[numthreads(1, 1, 1)] void sampled() { Out.Append(Picture[uint2(0, 0)]); }

// STAGE: error: only a compute shader can run on the CPU or as a CUDA kernel
float4 pixel() : SV_Target { return 0; }
