// Arithmetic and conversions on any SPIR-V type, with the instruction chosen by its components.
#pragma once

namespace vk {
namespace detail {

template <uint Opcode, typename Result, typename Operand>
[[vk::ext_instruction(Opcode)]] Result unary(Operand operand);

template <uint Opcode, typename Result, typename Right>
[[vk::ext_instruction(Opcode)]] Result binary(Result left, Right right);

template <typename Component> struct Kind {
  static const bool is_float = Component(0.5) != Component(0);
  static const bool is_signed_int = !is_float && Component(-1) < Component(0);
};

} // namespace detail

namespace util {

template <typename Component> struct ArithmeticSelector {
  // Each of these instructions on integers comes just before its like on floats.
  static const uint on_floats = detail::Kind<Component>::is_float;
  static const uint divide = on_floats ? 136 : detail::Kind<Component>::is_signed_int ? 135 : 134;

  template <typename T> static T Negate(T a) { return detail::unary<126 + on_floats, T>(a); }
  template <typename T> static T Add(T a, T b) { return detail::binary<128 + on_floats, T>(a, b); }
  template <typename T> static T Sub(T a, T b) { return detail::binary<130 + on_floats, T>(a, b); }
  template <typename T> static T Mul(T a, T b) { return detail::binary<132 + on_floats, T>(a, b); }
  template <typename T> static T Div(T a, T b) { return detail::binary<divide, T>(a, b); }
};

template <typename From, typename To> struct ConversionSelector {
  typedef detail::Kind<From> Source;
  typedef detail::Kind<To> Target;

  static const uint opcode =
      Source::is_float && !Target::is_float ? (Target::is_signed_int ? 110 : 109) // OpConvertFTo*
      : !Source::is_float && Target::is_float ? (Source::is_signed_int ? 111 : 112) // OpConvert*ToF
      : sizeof(From) == sizeof(To) ? (Source::is_signed_int == Target::is_signed_int ? 83 : 124)
      : Source::is_float ? 115 // OpFConvert
      : Source::is_signed_int || Target::is_signed_int ? 114 // OpSConvert
      : 113; // OpUConvert

  template <typename Result, typename Operand> static Result Convert(Operand operand) {
    return detail::unary<opcode, Result>(operand);
  }
};

} // namespace util
} // namespace vk
