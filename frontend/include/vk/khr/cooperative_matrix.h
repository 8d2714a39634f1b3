// SPV_KHR_cooperative_matrix: matrices that the lanes of a scope hold and multiply together.
#pragma once

#if __SPIRV_MINOR_VERSION__ < 6
#error cooperative matrices need -fspv-target-env=vulkan1.3 or later
#endif

#include <vk/opcode_selector.h>
#include <vk/spirv.h>

namespace vk {
namespace detail {

template <typename Pointee>
using FunctionPointer =
    SpirvOpaqueType</* OpTypePointer */ 32, Literal<integral_constant<uint, 7> >, Pointee>;

template <typename Component, typename Matrix>
[[vk::ext_instruction(/* OpAccessChain */ 65)]]
FunctionPointer<Component> component([[vk::ext_reference]] Matrix matrix_, uint index);

template <typename Component>
[[vk::ext_instruction(/* OpStore */ 62)]]
void store(FunctionPointer<Component> pointer, Component value);

template <typename Matrix>
[[vk::ext_instruction(/* OpCooperativeMatrixLengthKHR */ 4460)]]
uint length([[vk::ext_literal]] Matrix type);

template <typename Matrix, typename A, typename B>
[[vk::ext_instruction(/* OpCooperativeMatrixMulAddKHR */ 4459)]]
Matrix multiply_add(A a, B b, Matrix c, [[vk::ext_literal]] uint operands);

// The forms of OpCooperativeMatrixLoadKHR and OpCooperativeMatrixStoreKHR. Memory operands that
// make a pointer visible or available take a scope.
template <typename Matrix, typename Element>
[[vk::ext_instruction(4457)]]
Matrix load([[vk::ext_reference]] Element first, uint layout, uint stride,
            [[vk::ext_literal]] uint access);

template <typename Matrix, typename Element>
[[vk::ext_instruction(4457)]]
Matrix load([[vk::ext_reference]] Element first, uint layout, uint stride,
            [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer>
[[vk::ext_instruction(4457)]]
Matrix load_through(Pointer first, uint layout, uint stride, [[vk::ext_literal]] uint access,
                    uint scope);

template <typename Matrix, typename Element>
[[vk::ext_instruction(4458)]]
void store([[vk::ext_reference]] Element first, Matrix value, uint layout, uint stride,
           [[vk::ext_literal]] uint access);

template <typename Matrix, typename Element>
[[vk::ext_instruction(4458)]]
void store([[vk::ext_reference]] Element first, Matrix value, uint layout, uint stride,
           [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer>
[[vk::ext_instruction(4458)]]
void store_through(Pointer first, Matrix value, uint layout, uint stride,
                   [[vk::ext_literal]] uint access, uint scope);

static const uint visible = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint available =
    MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

} // namespace detail

namespace khr {

template <typename Component, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
  using SpirvMatrixType [[vk::ext_extension("SPV_KHR_cooperative_matrix"),
                          vk::ext_capability(/* CooperativeMatrixKHR */ 6022),
                          vk::ext_capability(/* VulkanMemoryModel */ 5345)]] =
      SpirvOpaqueType</* OpTypeCooperativeMatrixKHR */ 4456, Component,
                      integral_constant<uint, scope>, integral_constant<uint, rows>,
                      integral_constant<uint, columns>, integral_constant<uint, use> >;
  typedef util::ArithmeticSelector<Component> Arithmetic;

  static const bool hasSignedIntegerComponentType = detail::Kind<Component>::is_signed_int;

  SpirvMatrixType _matrix;

  static CooperativeMatrix Of(SpirvMatrixType value) {
    CooperativeMatrix result;
    result._matrix = value;
    return result;
  }

  static CooperativeMatrix Splat(Component value) {
    return Of(detail::unary</* OpCompositeConstruct */ 80, SpirvMatrixType>(value));
  }

  // How many components each lane holds. `Get` and `Set` count among those.
  static uint GetLength() {
    SpirvMatrixType unused;
    return detail::length(unused);
  }

  Component Get(uint index) {
    SpirvMatrixType copy = _matrix;
    return detail::unary</* OpLoad */ 61, Component>(detail::component<Component>(copy, index));
  }

  void Set(Component value, uint index) {
    SpirvMatrixType copy = _matrix;
    detail::store<Component>(detail::component<Component>(copy, index), value);
    _matrix = copy;
  }

  template <typename Other> CooperativeMatrix<Other, scope, rows, columns, use> cast() {
    typedef CooperativeMatrix<Other, scope, rows, columns, use> Result;
    typedef util::ConversionSelector<Component, Other> Selector;
    return Result::Of(detail::unary<Selector::opcode, typename Result::SpirvMatrixType>(_matrix));
  }

  // Component by component.
  CooperativeMatrix negate() { return Of(Arithmetic::Negate(_matrix)); }
  CooperativeMatrix operator+(CooperativeMatrix b) { return Of(Arithmetic::Add(_matrix, b._matrix)); }
  CooperativeMatrix operator-(CooperativeMatrix b) { return Of(Arithmetic::Sub(_matrix, b._matrix)); }
  CooperativeMatrix operator*(CooperativeMatrix b) { return Of(Arithmetic::Mul(_matrix, b._matrix)); }
  CooperativeMatrix operator/(CooperativeMatrix b) { return Of(Arithmetic::Div(_matrix, b._matrix)); }
  CooperativeMatrix operator*(Component factor) {
    return Of(detail::binary</* OpMatrixTimesScalar */ 143, SpirvMatrixType>(_matrix, factor));
  }

  // Where there is no index, `data` is a WorkgroupSpirvPointer.
  template <uint access, CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix Load(T data, uint stride) {
    return Of(detail::load_through<SpirvMatrixType>(data, layout, stride, access | detail::visible,
                                                    ScopeWorkgroup));
  }

  template <uint access, CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
    return Of(detail::load<SpirvMatrixType>(data[index], layout, stride, access));
  }

  template <uint access, CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
    return Of(detail::load<SpirvMatrixType>(data[index], layout, stride, access));
  }

  template <uint access, CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index,
                                        uint stride) {
    return Of(detail::load<SpirvMatrixType>(data[index], layout, stride, access | detail::visible,
                                            ScopeQueueFamily));
  }

  template <uint access, CooperativeMatrixLayout layout, typename T>
  void Store(T data, uint stride) {
    detail::store_through(data, _matrix, layout, stride, access | detail::available, ScopeWorkgroup);
  }

  template <uint access, CooperativeMatrixLayout layout, typename T>
  void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
    detail::store(data[index], _matrix, layout, stride, access);
  }

  template <uint access, CooperativeMatrixLayout layout, typename T>
  void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
    detail::store(data[index], _matrix, layout, stride, access | detail::available, ScopeQueueFamily);
  }

  // The same without memory operands.
  template <CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix Load(T data, uint stride) {
    return Load<0, layout, T>(data, stride);
  }

  template <CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
    return Load<0, layout, T>(data, index, stride);
  }

  template <CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
    return Load<0, layout, T>(data, index, stride);
  }

  template <CooperativeMatrixLayout layout, typename T>
  static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index,
                                        uint stride) {
    return CoherentLoad<0, layout, T>(data, index, stride);
  }

  template <CooperativeMatrixLayout layout, typename T>
  void Store(T data, uint stride) {
    Store<0, layout, T>(data, stride);
  }

  template <CooperativeMatrixLayout layout, typename T>
  void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
    Store<0, layout, T>(data, index, stride);
  }

  template <CooperativeMatrixLayout layout, typename T>
  void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
    CoherentStore<0, layout, T>(data, index, stride);
  }
};

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixA =
    CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixB =
    CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// `a` times `b`, plus `c`. The low four bits of the operands say which matrices are signed.
template <typename Component, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<Component, scope, rows, columns>
cooperativeMatrixMultiplyAdd(CooperativeMatrixA<Component, scope, rows, inner> a,
                             CooperativeMatrixB<Component, scope, inner, columns> b,
                             CooperativeMatrixAccumulator<Component, scope, rows, columns> c) {
  const uint operands = detail::Kind<Component>::is_signed_int ? 0xf : 0;
  c._matrix = detail::multiply_add(a._matrix, b._matrix, c._matrix, operands);
  return c;
}

template <typename Component, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<Component, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<Component, scope, rows, inner> a,
    CooperativeMatrixB<Component, scope, inner, columns> b,
    CooperativeMatrixAccumulator<Component, scope, rows, columns> c) {
  const uint operands = (detail::Kind<Component>::is_signed_int ? 0xf : 0) |
                        CooperativeMatrixOperandsSaturatingAccumulationKHRMask;
  c._matrix = detail::multiply_add(a._matrix, b._matrix, c._matrix, operands);
  return c;
}

} // namespace khr
} // namespace vk
