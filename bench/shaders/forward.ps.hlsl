// Physically based shading by every light.
#include "engine/all.hlsli"

float4 main(float4 pixel : SV_Position) : SV_Target {
    Surface surface = Surface::at(pixel.xy);
    Lighting lighting = (Lighting)0;
    [loop] for (uint index = 0; index < light_count; index++)
        lighting = lighting + shade(surface, lights[index]);
    return float4(color::display(lighting.total(surface)), 1);
}
