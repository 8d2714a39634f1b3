#include "camera.hlsli"

float4 main(float3 vertex : POSITION) : SV_Position {
    return mul(view_projection, float4(vertex, 1));
}
