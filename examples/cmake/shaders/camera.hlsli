cbuffer Camera {
    float4x4 view_projection;
    float3 position;
};
