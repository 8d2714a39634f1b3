// RUN: %hlslc -T ps_6_0 -verify %s

struct Inputs {
  float unnamed; // expected-error {{'unnamed' needs a semantic, as an input of a pixel shader}}
  float misspelt : SV_Postion; // expected-error {{did you mean 'SV_Position'?}}
  uint elsewhere : SV_GroupID; // expected-error {{not valid on an input of a pixel shader}}
  float3 short_position : SV_Position; // expected-error {{'SV_Position' must be 'float4'}}
  uint view : SV_ViewID; // expected-error {{needs shader model 6.1 or later}}
  double wide : WIDE; // expected-error {{64-bit components}}
  float pair[2] : A0; // expected-note {{it is first used here}}
  float again : a1; // expected-error {{semantic 'a1' is used twice}}
  uint coverage : SV_Coverage; // expected-note {{the other is declared here}}
  uint inner : SV_InnerCoverage; // expected-error {{cannot be used with 'SV_Coverage'}}
};

void main(Inputs inputs,
          out float color : COLOR, // expected-error {{a colour is 'SV_Target'}}
          out float ninth : SV_Target8) { // expected-error {{has index 8, but the highest is 7}}
  color = ninth = 0;
}
