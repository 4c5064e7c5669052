// <vk/khr/cooperative_matrix.h>: SPV_KHR_cooperative_matrix as a class, in inline SPIR-V.

#pragma once

#include <vk/spirv.h>

namespace vk {
namespace detail {

template <typename T>
struct Traits {
  static const bool is_float = (T)0.5 != (T)0;
  static const bool is_signed = !is_float && (T)(-1) < (T)0;
};

// The opcode of whichever kind of number T is.
#define WEFT_BY_KIND(T, on_float, on_signed, on_unsigned)  \
  (detail::Traits<T>::is_float    ? (on_float)             \
   : detail::Traits<T>::is_signed ? (on_signed)            \
                                  : (on_unsigned))

// Every instruction asks for CooperativeMatrixKHR and the VulkanMemoryModel that it relies on.
#define WEFT_INSTRUCTION(opcode) \
  [[vk::ext_capability(6022), vk::ext_capability(5345), vk::ext_instruction(opcode)]]

template <uint Opcode, typename Result, typename A>
WEFT_INSTRUCTION(Opcode) Result Apply(A a);

template <uint Opcode, typename Result, typename A, typename B>
WEFT_INSTRUCTION(Opcode) Result Apply(A a, B b);

template <typename T, typename Matrix>
WEFT_INSTRUCTION(65) Pointer<7, T> ComponentOf([[vk::ext_reference]] Matrix matrix, uint index);

template <typename Result, typename A, typename B>
WEFT_INSTRUCTION(4459) Result MultiplyAdd(A a, B b, Result c, [[vk::ext_literal]] uint operands);

// An access that other invocations see has a scope after its mask.
template <typename Matrix, typename T>
WEFT_INSTRUCTION(4457) Matrix Load([[vk::ext_reference]] T first, uint layout, uint stride,
                                   [[vk::ext_literal]] uint mask);
template <typename Matrix, typename T>
WEFT_INSTRUCTION(4457) Matrix Load([[vk::ext_reference]] T first, uint layout, uint stride,
                                   [[vk::ext_literal]] uint mask, uint scope);
template <typename Matrix, typename Address>
WEFT_INSTRUCTION(4457) Matrix LoadAt(Address first, uint layout, uint stride,
                                     [[vk::ext_literal]] uint mask, uint scope);

template <typename Matrix, typename T>
WEFT_INSTRUCTION(4458) void Store([[vk::ext_reference]] T first, Matrix matrix, uint layout,
                                  uint stride, [[vk::ext_literal]] uint mask);
template <typename Matrix, typename T>
WEFT_INSTRUCTION(4458) void Store([[vk::ext_reference]] T first, Matrix matrix, uint layout,
                                  uint stride, [[vk::ext_literal]] uint mask, uint scope);
template <typename Matrix, typename Address>
WEFT_INSTRUCTION(4458) void StoreAt(Address first, Matrix matrix, uint layout, uint stride,
                                    [[vk::ext_literal]] uint mask, uint scope);

static const uint kVisible = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint kAvailable =
    MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

}  // namespace detail

namespace khr {

template <typename T, Scope S, uint Rows, uint Columns, CooperativeMatrixUse Use>
class CooperativeMatrix {
  using SpirvMatrixType = SpirvOpaqueType<4456, T, detail::Number<S>, detail::Number<Rows>,
                                          detail::Number<Columns>, detail::Number<Use> >;

  static const bool hasSignedIntegerComponentType = detail::Traits<T>::is_signed;

  SpirvMatrixType _matrix;

  static CooperativeMatrix Wrap(SpirvMatrixType matrix) {
    CooperativeMatrix result;
    result._matrix = matrix;
    return result;
  }

  template <uint Opcode, typename Operand>
  CooperativeMatrix With(Operand operand) {
    return Wrap(detail::Apply<Opcode, SpirvMatrixType>(_matrix, operand));
  }

  static CooperativeMatrix Splat(T value) { return Wrap(detail::Apply<80, SpirvMatrixType>(value)); }

  // The number of components that this invocation holds.
  static uint GetLength() {
    SpirvMatrixType any;
    return detail::Apply<4460, uint>(any);
  }

  T Get(uint index) { return detail::Apply<61, T>(detail::ComponentOf<T>(_matrix, index)); }
  void Set(T value, uint index) {
    detail::Apply<62, void>(detail::ComponentOf<T>(_matrix, index), value);
  }

  template <typename U>
  CooperativeMatrix<U, S, Rows, Columns, Use> cast() {
    using Result = CooperativeMatrix<U, S, Rows, Columns, Use>;
    static const uint kFromFloat = WEFT_BY_KIND(U, 115, 110, 109);
    static const uint kToFloat = WEFT_BY_KIND(T, 115, 111, 112);
    // OpUConvert cannot give signed components.
    static const uint kResize = detail::Traits<T>::is_signed || detail::Traits<U>::is_signed ? 114 : 113;
    static const bool kReinterprets =
        sizeof(T) == sizeof(U) && detail::Traits<T>::is_float == detail::Traits<U>::is_float;
    static const uint kOpcode = kReinterprets                 ? 124
                                : detail::Traits<T>::is_float ? kFromFloat
                                : detail::Traits<U>::is_float ? kToFloat
                                                              : kResize;
    return Result::Wrap(detail::Apply<kOpcode, typename Result::SpirvMatrixType>(_matrix));
  }

  CooperativeMatrix negate() {
    return Wrap(detail::Apply<WEFT_BY_KIND(T, 127, 126, 126), SpirvMatrixType>(_matrix));
  }
  CooperativeMatrix operator+(CooperativeMatrix other) {
    return With<WEFT_BY_KIND(T, 129, 128, 128)>(other._matrix);
  }
  CooperativeMatrix operator-(CooperativeMatrix other) {
    return With<WEFT_BY_KIND(T, 131, 130, 130)>(other._matrix);
  }
  CooperativeMatrix operator*(CooperativeMatrix other) {
    return With<WEFT_BY_KIND(T, 133, 132, 132)>(other._matrix);
  }
  CooperativeMatrix operator/(CooperativeMatrix other) {
    return With<WEFT_BY_KIND(T, 136, 135, 134)>(other._matrix);
  }
  CooperativeMatrix operator*(T scalar) { return With<143>(scalar); }

// Each transfer comes with a memory access mask and without.
#define WEFT_TRANSFER(head, parameters, body)                                      \
  template <uint Mask, CooperativeMatrixLayout Layout, typename E> head parameters { body; } \
  template <CooperativeMatrixLayout Layout, typename E> head parameters {          \
    static const uint Mask = MemoryAccessMaskNone;                                 \
    body;                                                                          \
  }

  WEFT_TRANSFER(static CooperativeMatrix Load, (StructuredBuffer<E> data, uint index, uint stride),
                return Wrap(detail::Load<SpirvMatrixType>(data[index], Layout, stride, Mask)))
  WEFT_TRANSFER(static CooperativeMatrix Load, (RWStructuredBuffer<E> data, uint index, uint stride),
                return Wrap(detail::Load<SpirvMatrixType>(data[index], Layout, stride, Mask)))
  WEFT_TRANSFER(static CooperativeMatrix CoherentLoad,
                (RWStructuredBuffer<E> data, uint index, uint stride),
                return Wrap(detail::Load<SpirvMatrixType>(data[index], Layout, stride,
                                                          Mask | detail::kVisible, ScopeQueueFamily)))
  WEFT_TRANSFER(static CooperativeMatrix Load, (E address, uint stride),
                return Wrap(detail::LoadAt<SpirvMatrixType>(address, Layout, stride,
                                                            Mask | detail::kVisible, ScopeWorkgroup)))
  WEFT_TRANSFER(void Store, (RWStructuredBuffer<E> data, uint index, uint stride),
                detail::Store(data[index], _matrix, Layout, stride, Mask))
  WEFT_TRANSFER(void CoherentStore, (RWStructuredBuffer<E> data, uint index, uint stride),
                detail::Store(data[index], _matrix, Layout, stride, Mask | detail::kAvailable,
                              ScopeQueueFamily))
  WEFT_TRANSFER(void Store, (E address, uint stride),
                detail::StoreAt(address, _matrix, Layout, stride, Mask | detail::kAvailable,
                                ScopeWorkgroup))
};

template <typename T, Scope S, uint Rows, uint Columns>
using CooperativeMatrixA = CooperativeMatrix<T, S, Rows, Columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope S, uint Rows, uint Columns>
using CooperativeMatrixB = CooperativeMatrix<T, S, Rows, Columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope S, uint Rows, uint Columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<T, S, Rows, Columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// The low four operand bits say which of a, b, c and the result have signed components.
#define WEFT_MULTIPLY_ADD(name, operands)                                                       \
  template <typename A, typename B, typename C>                                                 \
  C name(A a, B b, C c) {                                                                       \
    static const uint kSigns = (A::hasSignedIntegerComponentType ? 1 : 0) |                     \
                               (B::hasSignedIntegerComponentType ? 2 : 0) |                     \
                               (C::hasSignedIntegerComponentType ? 12 : 0);                     \
    return C::Wrap(detail::MultiplyAdd(a._matrix, b._matrix, c._matrix, kSigns | (operands)));  \
  }

WEFT_MULTIPLY_ADD(cooperativeMatrixMultiplyAdd, CooperativeMatrixOperandsMaskNone)
WEFT_MULTIPLY_ADD(cooperativeMatrixSaturatingMultiplyAdd,
                  CooperativeMatrixOperandsSaturatingAccumulationKHRMask)

}  // namespace khr
}  // namespace vk

// Shaders call these without their namespace.
using vk::khr::cooperativeMatrixMultiplyAdd;
using vk::khr::cooperativeMatrixSaturatingMultiplyAdd;

#undef WEFT_BY_KIND
#undef WEFT_INSTRUCTION
#undef WEFT_MULTIPLY_ADD
#undef WEFT_TRANSFER
