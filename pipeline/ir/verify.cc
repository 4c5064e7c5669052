#include "pipeline/ir/verify.h"

#include <string>

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/raw_ostream.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/support/near_name.h"

namespace weft {
namespace {

using enum AttributeRow::Places;

bool Fits(Attribute attribute, unsigned index, char letter) {
  if (letter == 'i') return attribute.Int(index).has_value();
  if (letter == 's') return attribute.String(index).has_value();
  if (letter == 'c') return attribute.Constant(index) != nullptr;
  return letter == '*';
}

bool HasArguments(Attribute attribute, const AttributeRow& row) {
  for (unsigned i = 0; i < attribute.size(); ++i) {
    if (!Fits(attribute, i, row.ArgumentAt(i))) return false;
  }
  return attribute.size() >= row.RequiredArguments();
}

// What the source wrote is checked at its line, by the front end and by the pass that reads it.
std::string FlawOf(Attribute attribute, AttributeRow::Places place) {
  const AttributeRow* row = FindAttribute(attribute.name());
  const std::string name = "the attribute '" + attribute.name().str() + "'";
  if (row == nullptr) {
    const auto names = llvm::map_range(
        AttributeTable(), [](const AttributeRow& other) -> llvm::StringRef { return other.name; });
    return name + ", which does not exist" + DidYouMean(attribute.name(), names);
  }
  if (row->IsWritten()) return "";
  if (row->origin != AttributeRow::kSyntax && (row->places & place) == 0) {
    return name + " where it cannot stand";
  }
  if (HasArguments(attribute, *row)) return "";
  return name + " with other arguments than \"" + row->arguments.str() + "\"";
}

// Keeps the first flaw.
struct AttributeChecker {
  void Check(Attributes attributes, AttributeRow::Places place) {
    for (const Attribute attribute : attributes.All()) {
      if (flaw.empty()) flaw = FlawOf(attribute, place);
    }
  }

  void Check(Declaration declaration, AttributeRow::Places place) {
    Check(declaration.attributes(), place);
    Check(declaration.type());
    for (const Declaration parameter : declaration.parameters()) Check(parameter, kOnParameter);
  }

  void Check(DeclaredType type) {
    using Kind = DeclaredType::Kind;
    if (!seen.insert(type.node()).second) return;
    Check(type.attributes(), kOnType);
    if (type.Is(Kind::kStruct)) {
      for (const Declaration field : type.fields()) Check(field, kOnField);
    } else if (type.kind() >= Kind::kVector && !type.Is(Kind::kSpirv)) {
      Check(type.element());
    }
  }

  std::string flaw;
  llvm::SmallDenseSet<const llvm::MDNode*, 16> seen;
};

llvm::Error VerifyDeclarations(const llvm::Module& module) {
  AttributeChecker checker;
  for (const llvm::GlobalObject& global : module.global_objects()) {
    const llvm::MDNode* node = global.getMetadata(kDeclarationMetadata);
    if (node == nullptr) continue;
    const std::string subject = ("the !" + kDeclarationMetadata + " of @" + global.getName()).str();
    if (!IsWellFormedDeclaration(node)) return llvm::createStringError(subject + " is malformed");
    checker.Check(*Declaration::Of(global),
                  llvm::isa<llvm::Function>(global) ? kOnFunction : kOnGlobal);
    if (!checker.flaw.empty()) return llvm::createStringError(subject + " has " + checker.flaw);
  }
  return llvm::Error::success();
}

// A call may promise an optimizer less than its row does, but never more.
const char* BrokenEffect(const llvm::CallBase& call, Effect effect) {
  const bool writes = effect == Effect::kWrites || effect == Effect::kConvergentWrites;
  if (writes && call.onlyReadsMemory()) return "has side effects";
  if (effect == Effect::kReads && call.doesNotAccessMemory()) return "reads memory";
  if (effect != Effect::kPure && call.hasFnAttr(llvm::Attribute::Speculatable)) {
    return "is not speculatable";
  }
  const bool is_convergent = effect == Effect::kConvergent || effect == Effect::kConvergentWrites ||
                             effect == Effect::kMarksPlace;
  return is_convergent && !call.isConvergent() ? "is convergent" : nullptr;
}

std::string FlawOf(const llvm::CallBase& call) {
  const llvm::StringRef name = OperationName(&call);
  if (!IsNeutralName(name)) return "";
  const OperationRow& row = OperationNamed(name);
  if (row.id == IrOp::kNone) {
    const auto names = llvm::map_range(
        OperationTable(), [](const OperationRow& other) -> llvm::StringRef { return other.name; });
    return "there is no operation '" + name.str() + "'" + DidYouMean(name, names);
  }
  if (!HasTypes(call, row.types)) {
    return ("'" + name + "' cannot take these types; its row has \"" + row.types + "\"").str();
  }
  const char* truth = BrokenEffect(call, row.effect);
  return truth == nullptr ? "" : "'" + name.str() + "' " + truth + ", against its attributes here";
}

}  // namespace

bool FitsTable(Attribute attribute, AttributeRow::Places place) {
  return FlawOf(attribute, place).empty();
}

llvm::Error VerifyAgainstTables(const llvm::Module& module) {
  if (llvm::Error error = VerifyDeclarations(module)) return error;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      std::string flaw = call != nullptr ? FlawOf(*call) : "";
      if (flaw.empty()) continue;
      llvm::raw_string_ostream(flaw) << "\n" << instruction;
      return llvm::createStringError(flaw);
    }
  }
  return llvm::Error::success();
}

}  // namespace weft
