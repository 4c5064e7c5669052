// <vk/spirv.h>: SPIR-V's enumerations for inline SPIR-V, and pointers to groupshared memory.

#pragma once

namespace vk {

enum Scope {
  ScopeCrossDevice,
  ScopeDevice,
  ScopeWorkgroup,
  ScopeSubgroup,
  ScopeInvocation,
  ScopeQueueFamily,
  ScopeShaderCallKHR,
  ScopeQueueFamilyKHR = ScopeQueueFamily,
};

enum StorageClass { StorageClassWorkgroup = 4 };

enum MemoryAccessMask {
  MemoryAccessMaskNone = 0,
  MemoryAccessVolatileMask = 1 << 0,
  MemoryAccessAlignedMask = 1 << 1,
  MemoryAccessNontemporalMask = 1 << 2,
  MemoryAccessMakePointerAvailableMask = 1 << 3,
  MemoryAccessMakePointerVisibleMask = 1 << 4,
  MemoryAccessNonPrivatePointerMask = 1 << 5,
  MemoryAccessMakePointerAvailableKHRMask = MemoryAccessMakePointerAvailableMask,
  MemoryAccessMakePointerVisibleKHRMask = MemoryAccessMakePointerVisibleMask,
  MemoryAccessNonPrivatePointerKHRMask = MemoryAccessNonPrivatePointerMask,
};

enum CooperativeMatrixUse {
  CooperativeMatrixUseMatrixAKHR,
  CooperativeMatrixUseMatrixBKHR,
  CooperativeMatrixUseMatrixAccumulatorKHR,
};

enum CooperativeMatrixLayout {
  CooperativeMatrixLayoutRowMajorKHR,
  CooperativeMatrixLayoutColumnMajorKHR,
  CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202,
  CooperativeMatrixLayoutColumnBlockedInterleavedARM,
};

enum CooperativeMatrixOperandsMask {
  CooperativeMatrixOperandsMaskNone = 0,
  CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1 << 0,
  CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 1 << 1,
  CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,
  CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,
  CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4,
};

namespace detail {

template <uint N>
using Number = integral_constant<uint, N>;

// An OpTypePointer.
template <uint Class, typename T>
using Pointer = SpirvOpaqueType<32, Literal<Number<Class> >, T>;

}  // namespace detail

template <typename T>
using WorkgroupSpirvPointer = detail::Pointer<StorageClassWorkgroup, T>;

// An OpCopyObject of the variable's pointer.
template <typename T>
[[vk::ext_instruction(83)]] WorkgroupSpirvPointer<T> GetGroupSharedAddress(
    [[vk::ext_reference]] T variable);

}  // namespace vk
