// Many rows that tie in register and name must be in the order that the validator expects.

// REQUIRES: dxv
// RUN: %hlslc -T ps_6_0 %s -Fo %t && dxv %t

#define FOUR(n) float a##n : T##n##0, float b##n : T##n##1, float c##n : T##n##2, float d##n : T##n##3

float main(FOUR(1), FOUR(2), FOUR(3), FOUR(4), FOUR(5), FOUR(6), FOUR(7), FOUR(8), FOUR(9)) : SV_Target {
  return a1 + d9;
}
