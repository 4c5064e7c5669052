// LLVM's own atomic instructions and fences, which other compilers emit.

#include <algorithm>

#include "passes/select_instructions/composites.h"
#include "passes/select_instructions/conversions.h"
#include "passes/select_instructions/memory.h"
#include "passes/select_instructions/selector.h"

namespace weft::selection {
namespace {

using llvm::AtomicRMWInst;
using Semantics = spv::MemorySemanticsMask;

constexpr std::pair<AtomicRMWInst::BinOp, Op> kOperations[] = {
    {AtomicRMWInst::Xchg, Op::OpAtomicExchange}, {AtomicRMWInst::Add, Op::OpAtomicIAdd},
    {AtomicRMWInst::Sub, Op::OpAtomicISub},      {AtomicRMWInst::And, Op::OpAtomicAnd},
    {AtomicRMWInst::Or, Op::OpAtomicOr},         {AtomicRMWInst::Xor, Op::OpAtomicXor},
    {AtomicRMWInst::Max, Op::OpAtomicSMax},      {AtomicRMWInst::Min, Op::OpAtomicSMin},
    {AtomicRMWInst::UMax, Op::OpAtomicUMax},     {AtomicRMWInst::UMin, Op::OpAtomicUMin},
    {AtomicRMWInst::FAdd, Op::OpAtomicFAddEXT},  {AtomicRMWInst::FMax, Op::OpAtomicFMaxEXT},
    {AtomicRMWInst::FMin, Op::OpAtomicFMinEXT}};

Id ScopeOf(Selector& s, const llvm::Instruction& instruction) {
  const llvm::StringRef name = instruction.getContext()
                                   .getSyncScopeName(*llvm::getAtomicSyncScopeID(&instruction))
                                   .value_or("");
  // The widest scope serves for any that has no row.
  spv::Scope scope = s.builder.kernel() ? spv::Scope::CrossDevice : spv::Scope::Device;
  if (name == "device" || name == "singlethread") scope = spv::Scope::Device;
  if (name == "workgroup") scope = spv::Scope::Workgroup;
  if (name == "subgroup") scope = spv::Scope::Subgroup;
  return s.types.Uint(Word(scope));
}

// Vulkan has no sequential consistency, and lets only reads acquire and only writes release.
Id SemanticsOf(Selector& s, llvm::AtomicOrdering ordering, bool reads, bool writes) {
  const bool acquires = reads && llvm::isAcquireOrStronger(ordering);
  const bool releases = writes && llvm::isReleaseOrStronger(ordering);
  if (!acquires && !releases) return s.types.Uint(0);
  Semantics order = !acquires  ? Semantics::Release
                    : releases ? Semantics::AcquireRelease
                               : Semantics::Acquire;
  if (!s.builder.kernel()) {
    return s.types.Uint(Word(order | Semantics::UniformMemory | Semantics::WorkgroupMemory |
                             Semantics::ImageMemory));
  }
  if (ordering == llvm::AtomicOrdering::SequentiallyConsistent) {
    order = Semantics::SequentiallyConsistent;
  }
  return s.types.Uint(Word(order | Semantics::CrossWorkgroupMemory | Semantics::WorkgroupMemory));
}

Id SelectExchange(Selector& s, llvm::AtomicCmpXchgInst& exchange, Id scope) {
  const Id pointer =
      PointerTo(s, exchange.getPointerOperand(), exchange.getCompareOperand()->getType());
  const Type* type = s.TypeOf(pointer)->element;
  const Id expected = s.Get(exchange.getCompareOperand(), type);
  const Id old = s.Emit(Op::OpAtomicCompareExchange, type,
                        {pointer, scope, SemanticsOf(s, exchange.getMergedOrdering(), true, true),
                         SemanticsOf(s, exchange.getFailureOrdering(), true, false),
                         s.Get(exchange.getNewValOperand(), type), expected});
  const Id swapped = s.Pure(Op::OpIEqual, s.types.Bool(), {old, expected});
  return Construct(s, s.PlainOf(&exchange), {old, swapped});
}

}  // namespace

Id SelectAtomic(Selector& s, llvm::Instruction& instruction) {
  const Id scope = ScopeOf(s, instruction);
  if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
    return s.Emit(Op::OpMemoryBarrier, nullptr,
                  {scope, SemanticsOf(s, fence->getOrdering(), true, true)});
  }
  if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    return SelectExchange(s, *exchange, scope);
  }
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    const Id pointer = PointerTo(s, load->getPointerOperand(), load->getType());
    return s.Emit(Op::OpAtomicLoad, s.TypeOf(pointer)->element,
                  {pointer, scope, SemanticsOf(s, load->getOrdering(), true, false)});
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    llvm::Value* value = store->getValueOperand();
    const Id pointer = PointerTo(s, store->getPointerOperand(), value->getType());
    return s.Emit(Op::OpAtomicStore, nullptr,
                  {pointer, scope, SemanticsOf(s, store->getOrdering(), false, true),
                   s.Get(value, s.TypeOf(pointer)->element)});
  }
  auto& update = llvm::cast<AtomicRMWInst>(instruction);
  const auto* row = std::ranges::find(kOperations, update.getOperation(),
                                      &std::pair<AtomicRMWInst::BinOp, Op>::first);
  if (row == std::end(kOperations)) return s.Unsupported(instruction);
  const Id pointer = PointerTo(s, update.getPointerOperand(), update.getType());
  const Type* type = s.TypeOf(pointer)->element;
  return s.Emit(row->second, type,
                {pointer, scope, SemanticsOf(s, update.getOrdering(), true, true),
                 s.Get(update.getValOperand(), type)});
}

}  // namespace weft::selection
