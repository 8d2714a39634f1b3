// A forward-lit surface: a shadowed sun and a list of point lights, with a microfacet BRDF.

static const float Pi = 3.14159265;

struct PointLight {
    float3 position;
    float range;
    float3 color;
};

cbuffer Frame : register(b0) {
    float4x4 worldToShadow;
    float3 eye;
    uint lightCount;
    float3 sunDirection;
    float shadowTexelSize;
    float3 sunColor;
};

Texture2D<float4> albedoMap : register(t1);
Texture2D<float3> normalMap : register(t2);
Texture2D<float2> roughnessMetalMap : register(t3);
Texture2D<float> shadowMap : register(t4);
StructuredBuffer<PointLight> lights : register(t5);
SamplerState materialSampler : register(s6);
SamplerComparisonState shadowSampler : register(s7);

struct Interpolants {
    float4 screen : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD0;
};

struct Surface {
    float3 diffuse;
    float3 specular;
    float3 normal;
    float3 toEye;
    float alpha;

    // The share of the light from a direction that leaves towards the eye.
    float3 reflectance(float3 toLight) {
        float3 halfway = normalize(toLight + toEye);
        float nl = saturate(dot(normal, toLight));
        float nv = max(dot(normal, toEye), 1e-4);
        float nh = saturate(dot(normal, halfway));

        float spread = nh * nh * (alpha * alpha - 1) + 1;
        float distribution = alpha * alpha / (Pi * spread * spread);
        float visibility = 0.5 / lerp(2 * nl * nv, nl + nv, alpha);
        float3 fresnel = lerp(specular, 1, pow(1 - saturate(dot(toEye, halfway)), 5));
        return (diffuse / Pi + distribution * visibility * fresnel) * nl;
    }
};

float sunVisibility(float3 position) {
    float4 projected = mul(worldToShadow, float4(position, 1));
    float3 at = projected.xyz / projected.w;
    float lit = 0;
    [unroll] for (int y = -1; y <= 1; ++y)
        [unroll] for (int x = -1; x <= 1; ++x)
            lit += shadowMap.SampleCmpLevelZero(shadowSampler, at.xy + float2(x, y) * shadowTexelSize, at.z);
    return lit / 9;
}

float4 main(Interpolants input) : SV_Target {
    float4 albedo = albedoMap.Sample(materialSampler, input.uv);
    clip(albedo.a - 0.5);
    float2 roughnessMetal = roughnessMetalMap.Sample(materialSampler, input.uv);
    float3 bitangent = cross(input.normal, input.tangent.xyz) * input.tangent.w;
    float3x3 tangentToWorld = float3x3(input.tangent.xyz, bitangent, input.normal);

    Surface surface;
    surface.diffuse = albedo.rgb * (1 - roughnessMetal.y);
    surface.specular = lerp(0.04, albedo.rgb, roughnessMetal.y);
    surface.normal = normalize(mul(normalMap.Sample(materialSampler, input.uv) * 2 - 1, tangentToWorld));
    surface.toEye = normalize(eye - input.position);
    surface.alpha = max(roughnessMetal.x * roughnessMetal.x, 1e-3);

    float3 radiance = surface.reflectance(-sunDirection) * sunColor * sunVisibility(input.position);
    for (uint i = 0; i < lightCount; ++i) {
        PointLight light = lights[i];
        float3 toLight = light.position - input.position;
        float separation = length(toLight);
        if (separation > light.range)
            continue;
        float falloff = 1 - separation / light.range;
        radiance += surface.reflectance(toLight / separation) * light.color * falloff * falloff;
    }
    return float4(radiance, albedo.a);
}
