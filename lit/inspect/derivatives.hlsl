// RUN: %hlslc -T ps_6_0 -Wdivergent-derivative -verify %s -Fo %t
// RUN: %hlslc -T ps_6_0 -spirv -Wdivergent-derivative -verify %s -Fo %t
// RUN: %hlslc -T ps_6_0 -Wall -Whlslc -WX %s -Fo %t
// RUN: %hlslc -T ps_6_0 -DBY_PRAGMA -verify %s -Fo %t
// expected-note@* 1+ {{}}

#ifdef BY_PRAGMA
#pragma dxc diagnostic warning "-Wdivergent-derivative"
#endif

Texture2D image;
SamplerState smooth;
cbuffer Constants { bool is_textured; }

float4 main(float2 uv : UV, nointerpolation float layer : LAYER) : SV_Target {
  float4 color = 0;
  if (uv.x > 0.5) {
    color += image.Sample(smooth, uv); // expected-warning {{level of detail is undefined}}
    color += ddx(color.x);             // expected-warning {{derivative is undefined}}
    color += image.SampleLevel(smooth, uv, 1);
  }
  if (is_textured) color += image.Sample(smooth, uv * 2);
  // A quad's pixels have one flat input, and one that is discarded goes on helping.
  if (layer > 0) color += image.Sample(smooth, uv * 3);
  if (color.a < 0.1) discard;
  return color + image.Sample(smooth, uv * 4);
}
