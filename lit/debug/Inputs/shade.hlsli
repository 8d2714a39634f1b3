struct Light { float3 direction; int power[2]; };

float shade(Light light, float3 normal) {
  float facing = dot(light.direction, normal);
  return facing * light.power[1];
}
