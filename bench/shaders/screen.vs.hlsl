// One triangle that covers the screen.
#include "engine/all.hlsli"

float4 main(uint vertex : SV_VertexID) : SV_Position {
    return float4(float2(vertex & 1, vertex >> 1) * 4 - 1, 0, 1);
}
