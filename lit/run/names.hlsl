// RUN: rm -rf %t && split-file %s %t && cd %t

// Constants, structs and matrices, from the command line and from JSON.
// RUN: %hlslc run move.hlsl -T cs_6_0 --bind Bodies=bodies.json --bind 'Turn=[[0, 1], [2, 0]]' --bind Step=10 \
// RUN:   --out Bodies=- --out Fast=- --out Speeds=speeds.npy --out Speeds=speeds.bin | FileCheck %s --check-prefix=MOVE
// MOVE:      {"position": [2.0, 2.0], "id": 17},
// MOVE-NEXT: {"position": [4.5, 6.0], "id": 9}
// MOVE-NEXT: ]
// MOVE-NEXT: [
// MOVE-NEXT:   9
// MOVE-NEXT: ]

// What is written out can be read back.
// RUN: %hlslc run copy.hlsl -T cs_6_0 -DKIND=Buffer -DAT=x --bind In=speeds.npy --size Out=2 --out Out=- | FileCheck %s --check-prefix=SPEEDS
// RUN: %hlslc run copy.hlsl -T cs_6_0 -DKIND=Buffer -DAT=x --bind In=speeds.bin --size Out=2 --out Out=- | FileCheck %s --check-prefix=SPEEDS
// SPEEDS:      [2.0, 2.0],
// SPEEDS-NEXT: [4.5, 6.0]

// RUN: %hlslc run copy.hlsl -T cs_6_0 -DKIND=Texture2D -DAT=xy --bind In=0,0.2,1,3,0.4,0,0.2,1 --size In=2,2 \
// RUN:   --out Out=a.png --out Out=a.exr --out Out=a.npy
// RUN: %hlslc run copy.hlsl -T cs_6_0 -DKIND=Texture2D -DAT=xy --bind In=a.exr --out Out=- | FileCheck %s --check-prefix=TEXELS -DG=3.0
// RUN: %hlslc run copy.hlsl -T cs_6_0 -DKIND=Texture2D -DAT=xy --bind In=a.npy --out Out=- | FileCheck %s --check-prefix=TEXELS -DG=3.0
// RUN: %hlslc run copy.hlsl -T cs_6_0 -DKIND=Texture2D -DAT=xy --bind In=a.png --out Out=- | FileCheck %s --check-prefix=TEXELS -DG=1.0
// TEXELS:      [0.0, 0.2],
// TEXELS-NEXT: [1.0, [[G]]],
// TEXELS-NEXT: [0.4, 0.0],

// A picture has all its levels.
// RUN: %hlslc run look.hlsl -T cs_6_5 --bind In=a.png --bind S=point,wrap --bind Scene=scene.json | FileCheck %s --check-prefix=LOOK
// LOOK: 0.40 at 3

// RUN: echo earlier > kept.json
// RUN: not %hlslc run move.hlsl -T cs_6_0 --bind Bodies=1,2,3,4 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: error: cannot bind 'Bodies': each element takes 3 numbers, but there are 4
// RUN: not %hlslc run move.hlsl -T cs_6_0 --bind Step=0.5 2>&1 | FileCheck %s --check-prefix=FIT
// FIT: error: cannot bind 'Step': 0.5 does not fit in the type int32
// RUN: not %hlslc run move.hlsl -T cs_6_0 --bind Bodies=speeds.bin --out Fast=kept.json 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: move.hlsl:2:{{.*}} error: 'Bodies' has elements of 12 bytes, but is given 16
// RUN: not %hlslc run move.hlsl -T cs_6_0 --out Fast=kept.json 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: nothing is bound to 'Bodies'
// RUN: grep earlier kept.json
// RUN: not %hlslc run look.hlsl -T cs_6_5 --bind In=scene.json.png 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: cannot bind 'In': cannot read 'scene.json.png'
// RUN: not %hlslc run move.hlsl -T cs_6_0 -Fo move.dxil 2>&1 | FileCheck %s --check-prefix=OBJECT
// OBJECT: error: 'hlslc run' takes only the options that say how to compile

// RUN: not %hlslc run copy.hlsl -T cs_6_0 -DKIND=Buffer -DAT=x --bind In=1,2 --out Out=- --check 2>&1 | FileCheck %s --check-prefix=FAULT
// FAULT: copy.hlsl:3:{{.*}} error: a read of 'In' is out of bounds: element 1 of 1, in thread (1, 0, 0)

//--- move.hlsl
struct Body { float2 position; int id; };
RWStructuredBuffer<Body> Bodies;
RWBuffer<float2> Speeds;
AppendStructuredBuffer<int> Fast;
cbuffer Frame { int Step; float2x2 Turn; };
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
    Speeds[i] = Bodies[i].position = mul(Turn, Bodies[i].position);
    Bodies[i].id += Step;
    if (Bodies[i].position.x > 4) Fast.Append(Bodies[i].id);
}
//--- bodies.json
[{"id": 7, "position": [1, 2]}, [3, 4.5, -1]]
//--- copy.hlsl
#define WRITABLE(kind) WRITABLE_(kind)
#define WRITABLE_(kind) RW##kind
KIND<float2> In; WRITABLE(KIND)<float2> Out; [numthreads(2, 2, 1)] void main(uint2 at : SV_GroupThreadID) { Out[at.AT] = In[at.AT]; }
//--- look.hlsl
Texture2D<float> In; SamplerState S; RaytracingAccelerationStructure Scene;
[numthreads(1, 1, 1)] void main() {
    RayDesc ray = { float3(0.1, 0.1, 0), 0, float3(0, 0, 1), 9 };
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(Scene, 0, 0xff, ray);
    query.Proceed();
    printf("%.2f at %g\n", In.SampleLevel(S, 0.5, 1), query.CommittedRayT());
}
//--- scene.json
{"triangles": [[[0, 0, 3], [1, 0, 3], [0, 1, 3]]]}
