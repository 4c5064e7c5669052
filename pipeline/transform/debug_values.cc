#include "pipeline/transform/debug_values.h"

#include <algorithm>
#include <optional>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/operations.h"

namespace weft {
namespace {

using Record = llvm::DbgVariableRecord;
using Path = llvm::ArrayRef<unsigned>;

// The most parts of one value that are looked for.
constexpr unsigned kMaxParts = 256;

// The fragment that a member is of the `type` that `record` describes; or null.
llvm::DIExpression* FragmentOf(const Record& record, llvm::Type* type, Path members) {
  if (members.empty()) return record.getExpression();
  const llvm::DataLayout& layout = record.getModule()->getDataLayout();
  const std::optional<uint64_t> whole = record.getFragmentSizeInBits();
  if (!type->isSized() || !whole) return nullptr;
  uint64_t offset = 0;
  for (const unsigned member : members) {
    auto* outer = llvm::dyn_cast<llvm::StructType>(type);
    type = PartType(type, member);
    offset += outer != nullptr ? layout.getStructLayout(outer)->getElementOffsetInBits(member)
                               : member * layout.getTypeAllocSizeInBits(type);
  }
  const uint64_t size = layout.getTypeAllocSizeInBits(type);
  if (size == 0 || offset + size > *whole) return nullptr;
  if (size == *whole) return record.getExpression();
  return llvm::DIExpression::createFragmentExpression(record.getExpression(), offset, size)
      .value_or(nullptr);
}

llvm::SmallVector<Record*, 2> DeclarationsOf(llvm::Instruction& pointer) {
  if (!pointer.isUsedByMetadata()) return {};
  return llvm::to_vector<2>(llvm::findDVRDeclares(&pointer));
}

// Where a store gives a variable its value: at the store's line, but in the variable's own call.
// Null if the variable is a parameter of a call that the store is not in.
const llvm::DILocation* LocationOf(const llvm::StoreInst& store, const Record& declaration) {
  const llvm::DILocation* declared = declaration.getDebugLoc().get();
  const auto is_own_frame = [&](const llvm::DILocation* frame) {
    return frame->getInlinedAt() == declared->getInlinedAt() &&
           frame->getScope()->getSubprogram() == declared->getScope()->getSubprogram();
  };
  const llvm::DILocation* frame = store.getDebugLoc().get();
  if (frame != nullptr && is_own_frame(frame)) return frame;
  while (frame != nullptr && !is_own_frame(frame)) frame = frame->getInlinedAt();
  if (frame == nullptr && declared->getInlinedAt() != nullptr) return nullptr;
  llvm::LLVMContext& context = store.getContext();
  llvm::DILocalScope* scope = (frame != nullptr ? frame : declared)->getScope();
  const llvm::DILocation* own = store.getDebugLoc().get();
  if (own == nullptr) return llvm::DILocation::get(context, 0, 0, scope, declared->getInlinedAt());
  if (own->getFile() != scope->getFile()) {
    scope = llvm::DILexicalBlockFile::get(context, scope, own->getFile(), /*Discriminator=*/0);
  }
  return llvm::DILocation::get(context, own->getLine(), own->getColumn(), scope,
                               declared->getInlinedAt());
}

bool IsPutTogether(const llvm::Value* vector) {
  return llvm::isa<llvm::InsertElementInst, llvm::ShuffleVectorInst>(vector);
}

// A scalar, or a component of a vector that was not put together from others.
struct Origin {
  llvm::Value* value = nullptr;
  std::optional<unsigned> lane = std::nullopt;
};

Origin OriginOf(llvm::Value* vector, unsigned lane) {
  for (unsigned steps = 0; steps < kMaxParts; ++steps) {
    if (auto* constant = llvm::dyn_cast<llvm::Constant>(vector)) {
      return {constant->getAggregateElement(lane)};
    }
    if (auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(vector)) {
      const int chosen = shuffle->getMaskValue(lane);
      if (chosen < 0) break;
      const unsigned width = PartCount(shuffle->getOperand(0)->getType());
      vector = shuffle->getOperand(chosen / width);
      lane = chosen % width;
      continue;
    }
    auto* insert = llvm::dyn_cast<llvm::InsertElementInst>(vector);
    if (insert == nullptr) return {vector, lane};
    const std::optional<unsigned> written = ConstantIndex(insert->getOperand(2), insert->getType());
    if (!written) break;
    vector = insert->getOperand(*written == lane ? 1 : 0);
    if (*written != lane) continue;
    auto* extract = llvm::dyn_cast<llvm::ExtractElementInst>(vector);
    const std::optional<unsigned> read =
        extract ? ConstantIndex(extract->getIndexOperand(), extract->getVectorOperandType())
                : std::nullopt;
    if (!read) return {vector};
    vector = extract->getVectorOperand();
    lane = *read;
  }
  return {};
}

class MemberDescriber {
 public:
  MemberDescriber(Record& whole, const Members& members)
      : whole_(whole), value_(whole.getVariableLocationOp(0)), members_(members), last_(&whole) {
    // An earlier round may have found some.
    for (auto next = std::next(whole.getIterator());
         next != whole.getMarker()->StoredDbgRecords.end(); ++next) {
      auto* record = llvm::dyn_cast<Record>(&*next);
      if (record == nullptr || record->getVariable() != whole.getVariable()) break;
      if (record->getDebugLoc() != whole.getDebugLoc()) break;
      IsNew(*record->getExpression());
    }
  }

  void Run() {
    if (value_->getType()->isVectorTy()) return DescribeComponents(value_);
    DescribeParts(value_->getType());
  }

 private:
  bool IsNew(const llvm::DIExpression& part) {
    const auto fragment = part.getFragmentInfo().value_or(llvm::DIExpression::FragmentInfo(0, 0));
    return described_.insert({fragment.OffsetInBits, fragment.SizeInBits}).second;
  }

  void DescribeParts(llvm::Type* type) {
    for (unsigned i = 0; i < PartCount(type) && ++searched_ <= kMaxParts; ++i) {
      path_.push_back(i);
      Describe(PartType(type, i));
      path_.pop_back();
    }
  }

  void DescribeComponents(llvm::Value* vector) {
    // LLVM packs a vector of bools into bits.
    if (!IsPutTogether(vector) || vector->getType()->getScalarSizeInBits() == 1) return;
    for (unsigned i = 0; i < PartCount(vector->getType()); ++i) {
      path_.push_back(i);
      Add(OriginOf(vector, i));
      path_.pop_back();
    }
  }

  void Describe(llvm::Type* type) {
    if (IsHandleType(type)) return;
    llvm::Value* value = members_.Find(value_, path_);
    if (llvm::isa_and_nonnull<llvm::UndefValue>(value)) return;
    if (type->isAggregateType() &&
        (value == nullptr || llvm::isa<llvm::Constant>(value) || Members::CanTrace(value))) {
      return DescribeParts(type);
    }
    Add({value});
    if (value != nullptr && type->isVectorTy()) DescribeComponents(value);
  }

  void Add(Origin origin) {
    llvm::Value* value = origin.value;
    if (value == nullptr || llvm::isa<llvm::UndefValue>(value)) return;
    llvm::DIExpression* part = FragmentOf(whole_, value_->getType(), path_);
    if (part == nullptr || !IsNew(*part)) return;
    if (origin.lane) {
      const uint64_t bits = value->getType()->getScalarSizeInBits();
      llvm::SmallVector<uint64_t, 6> lane = {llvm::dwarf::DW_OP_LLVM_extract_bits_zext,
                                             *origin.lane * bits, bits};
      part = llvm::DIExpression::prependOpcodes(part, lane);
    }
    Record* record =
        Record::createDbgVariableRecord(value, whole_.getVariable(), part, whole_.getDebugLoc());
    record->insertAfter(std::exchange(last_, record));
  }

  Record& whole_;
  llvm::Value* value_;
  const Members& members_;
  Record* last_;
  llvm::SmallVector<unsigned, 8> path_;
  llvm::SmallDenseSet<std::pair<uint64_t, uint64_t>, 8> described_;  // offsets and sizes
  unsigned searched_ = 0;
};

}  // namespace

Residents ResidentsOf(const Variable& variable) {
  Residents residents;
  for (Record* declaration : DeclarationsOf(*variable.storage)) {
    residents.push_back({declaration, {}, variable.type()});
  }
  for (llvm::Instruction* step : variable.scaffolding) {
    for (Record* declaration : DeclarationsOf(*step)) {
      Resident resident = {declaration, {}, variable.type()};
      const bool is_fixed =
          llvm::all_of(PathOf(step, PointeeOf(step)).indices, [&](const llvm::Value* index) {
            const std::optional<unsigned> member = ConstantIndex(index, resident.type);
            if (!member || resident.type->isVectorTy()) return false;
            resident.members.push_back(*member);
            resident.type = PartType(resident.type, *member);
            return true;
          });
      if (is_fixed) residents.push_back(std::move(resident));
    }
  }
  // The order of use lists must not show. Those that one store changes differ in one of these.
  std::ranges::sort(residents, {}, [](const Resident& resident) {
    unsigned depth = 0;
    for (auto* at = resident.declaration->getDebugLoc().get(); at; at = at->getInlinedAt()) ++depth;
    return std::pair(depth, resident.declaration->getVariable()->getArg());
  });
  return residents;
}

void DescribeStore(const Residents& residents, llvm::StoreInst& store, Path members,
                   llvm::Value* value) {
  for (const auto& [declaration, own, type] : residents) {
    if (members.take_front(own.size()) != Path(own)) continue;
    llvm::DIExpression* part = FragmentOf(*declaration, type, members.drop_front(own.size()));
    const llvm::DILocation* location = LocationOf(store, *declaration);
    if (part == nullptr || location == nullptr) continue;
    store.getParent()->insertDbgRecordBefore(
        Record::createDbgVariableRecord(value, declaration->getVariable(), part, location),
        store.getIterator());
  }
}

void DescribeSplit(const Variable& variable, llvm::ArrayRef<llvm::AllocaInst*> parts) {
  for (const auto& [declaration, members, type] : ResidentsOf(variable)) {
    if (members.size() == 1) declaration->replaceVariableLocationOp(0U, parts[members.front()]);
    if (!members.empty()) continue;
    for (unsigned i = 0; i < parts.size(); ++i) {
      if (llvm::DIExpression* fragment = FragmentOf(*declaration, type, i)) {
        Record::createDVRDeclare(parts[i], declaration->getVariable(), fragment,
                                 declaration->getDebugLoc(), *declaration);
      }
    }
  }
}

void DescribeArguments(Variable& variable) {
  for (Record* declaration : DeclarationsOf(*variable.storage)) {
    if ((declaration->getVariable()->getFlags() & llvm::DINode::FlagLValueReference) == 0) continue;
    llvm::BasicBlock::iterator before = declaration->getMarker()->MarkedInstr->getIterator();
    before.setHeadBit(true);
    auto* load = new llvm::LoadInst(variable.type(), variable.storage, "", before);
    variable.accesses.push_back({&load->getOperandUse(0), {}});
    Record::createDbgVariableRecord(load, declaration->getVariable(), declaration->getExpression(),
                                    declaration->getDebugLoc())
        ->insertAfter(declaration);
  }
}

void DescribeLocalized(const llvm::GlobalVariable& global, llvm::AllocaInst& local) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> sources;
  global.getDebugInfo(sources);
  llvm::DISubprogram* function = local.getFunction()->getSubprogram();
  if (sources.empty() || function == nullptr) return;
  const llvm::DIGlobalVariable& source = *sources.front()->getVariable();
  llvm::LLVMContext& context = local.getContext();
  auto* variable = llvm::DILocalVariable::get(context, function, source.getName(), source.getFile(),
                                              source.getLine(), source.getType(), /*Arg=*/0,
                                              llvm::DINode::FlagZero, /*AlignInBits=*/0, nullptr);
  local.getParent()->insertDbgRecordAfter(
      Record::createDVRDeclare(&local, variable, llvm::DIExpression::get(context, {}),
                               llvm::DILocation::get(context, 0, 0, function)),
      &local);
}

void DescribeMembers(llvm::BasicBlock& block, const Members& members) {
  llvm::SmallVector<Record*, 8> wholes;
  for (llvm::Instruction& instruction : block) {
    for (Record& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      if (!record.isDbgValue() || record.hasArgList() || record.isKillLocation()) continue;
      const llvm::Value* value = record.getVariableLocationOp(0);
      const llvm::Type* type = value->getType();
      if ((IsPutTogether(value) || (type->isAggregateType() && !IsHandleType(type))) &&
          !record.getExpression()->isComplex()) {
        wholes.push_back(&record);
      }
    }
  }
  for (Record* whole : wholes) MemberDescriber(*whole, members).Run();
}

std::optional<unsigned> LaneOf(const Record& record) {
  const llvm::DIExpression& expression = *record.getExpression();
  const llvm::ArrayRef<uint64_t> words = expression.getElements();
  const llvm::Type* type = record.getVariableLocationOp(0)->getType();
  if (words.size() != (expression.isFragment() ? 6 : 3) || !type->isVectorTy() ||
      words[0] != llvm::dwarf::DW_OP_LLVM_extract_bits_zext || words[2] == 0 ||
      words[2] != type->getScalarSizeInBits() || words[1] % words[2] != 0) {
    return std::nullopt;
  }
  return words[1] / words[2];
}

}  // namespace weft
