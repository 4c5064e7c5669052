#include "lua/bindings/ir_globals.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "lua/bindings/ir_operands.h"
#include "lua/bindings/ir_text.h"
#include "passes/registry.h"
#include "pipeline/ir/attributes.h"
#include "pipeline/ir/decorations.h"
#include "pipeline/ir/operations.h"
#include "pipeline/run/load.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/support/near_name.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

llvm::Expected<Record> Add(const UnitHandle& unit,
                           llvm::Expected<std::unique_ptr<llvm::Module>> scratch) {
  if (!scratch) return scratch.takeError();
  unit.state->PrepareToAdd();
  llvm::Expected<Adopted> adopted = AdoptScratch(**scratch, *unit->ir);
  if (!adopted) return adopted.takeError();
  unit.state->Touch();
  Record handles;
  for (const auto& [name, global] : *adopted) {
    if (auto* function = llvm::dyn_cast<llvm::Function>(global)) {
      if (function->empty()) continue;
      for (llvm::Instruction& added : llvm::make_early_inc_range(llvm::instructions(function))) {
        unit.state->loose_ends.AwaitToken(added);
      }
    }
    handles.push_back({name, IrRef{unit.state, {}}.Wrap(global)});
  }
  return handles;
}

// As a library with the unit's options, in the unit's context.
llvm::Expected<std::unique_ptr<llvm::Module>> CompileLibrary(Unit& unit, std::string text) {
  Options options = unit.options;
  options.stage = Stage::kLibrary;
  options.shader_model_minor = std::max(options.shader_model_minor, 3U);
  options.preserve_bindings = true;  // the script is yet to use them
  options.debug = {};
  Unit library;
  library.options = std::move(options);
  library.triple = unit.triple;
  library.read_file = unit.read_file;
  library.files.push_back({"<add_hlsl>", std::move(text)});
  llvm::Expected<Steps> steps = ParseSteps("parse-hlsl", StockPasses());
  if (!steps) return steps.takeError();
  std::swap(library.context, unit.context);
  const Outcome outcome = steps->front().run(library);
  std::swap(library.context, unit.context);
  if (outcome != Outcome::kFailed && !library.HasErrors()) return std::move(library.ir);
  const std::string errors =
      RenderDiagnostics(library.diagnostics, library.files, {.color = false});
  return Fail("the HLSL has errors:\n" + StringRef(errors).rtrim());
}

// Its functions become the unit's own. They have no lines, so their code counts as their callers'.
llvm::Expected<std::unique_ptr<llvm::Module>> MakeHelpers(Unit& unit, std::string text) {
  llvm::Expected<std::unique_ptr<llvm::Module>> library = CompileLibrary(unit, std::move(text));
  if (!library) return library;
  if ((*library)->getFunction(kStaticInitializer) != nullptr) {
    return Fail("a static variable that is added must start as a constant");
  }
  llvm::StripDebugInfo(**library);
  for (llvm::Function& function : **library) {
    if (function.empty()) continue;
    if (AttributesOf(function).Has(Attr::kShader)) return Fail("an entry point cannot be added");
    function.setMetadata(kDeclarationMetadata, nullptr);
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  return library;
}

llvm::Expected<llvm::GlobalObject&> Declared(const IrRef& ref) {
  auto* global = llvm::dyn_cast<llvm::GlobalObject>(ref.value);
  if (global == nullptr || !Declaration::Of(*global)) return Fail("this has no declaration");
  return *global;
}

llvm::Expected<const AttributeRow&> AttributeNamed(StringRef name) {
  if (const AttributeRow* row = FindAttribute(name)) return *row;
  const auto names = llvm::map_range(AttributeTable(),
                                     [](const AttributeRow& row) -> StringRef { return row.name; });
  return Fail("there is no attribute '" + name + "'" + DidYouMean(name, names));
}

llvm::Expected<AttributeArgument> ReadArgument(Slot slot, char letter, llvm::LLVMContext& context) {
  if (letter == 's' || (letter == '*' && slot.type() == LUA_TSTRING)) {
    StringRef text;
    if (llvm::Error error = Read(slot, text)) return error;
    return AttributeArgument(text);
  }
  if (letter == 'i' || slot.type() != LUA_TUSERDATA) {
    int64_t number = 0;
    if (llvm::Error error = Read(slot, number)) return error;
    return AttributeArgument(number);
  }
  IrRef ref;
  if (llvm::Error error = Read(slot, ref)) return error;
  auto* constant = llvm::dyn_cast<llvm::Constant>(ref.value);
  if (constant == nullptr || &constant->getContext() != &context) {
    return slot.Mismatch("a constant or a global of this unit");
  }
  return AttributeArgument(constant);
}

}  // namespace

llvm::Expected<Record> AddIr(Call&, const UnitHandle& unit, StringRef text) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  return Add(unit, ParseScratch(text, *unit->ir));
}

llvm::Expected<Record> AddHlsl(Call&, const UnitHandle& unit, std::string text) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  return Add(unit, MakeHelpers(*unit, std::move(text)));
}

llvm::Expected<Datum> MakeConstant(Call&, const UnitHandle& unit, StringRef type, Slot value) {
  if (llvm::Error error = CheckHasIr(unit)) return error;
  llvm::Expected<llvm::Type*> parsed = ParseType(type, *unit->ir);
  if (!parsed) return parsed.takeError();
  llvm::Expected<llvm::Constant*> constant = ReadConstant(value, *parsed);
  if (!constant) return constant.takeError();
  return IrRef{unit.state, {}}.Wrap(*constant);
}

llvm::Error AddAttribute(Call& call, IrRef self, StringRef name) {
  llvm::Expected<llvm::GlobalObject&> global = Declared(self);
  if (!global) return global.takeError();
  llvm::Expected<const AttributeRow&> row = AttributeNamed(name);
  if (!row) return row.takeError();
  const bool is_function = llvm::isa<llvm::Function>(*global);
  if ((row->places & (is_function ? AttributeRow::kOnFunction : AttributeRow::kOnGlobal)) == 0) {
    return Fail("'" + name + "' cannot stand on a " + (is_function ? "function" : "global"));
  }
  constexpr int kFirstArgument = 3;  // after the handle and the name
  const unsigned count = lua_gettop(call.state) + 1 - kFirstArgument;
  if (count < row->RequiredArguments() || (count != 0 && row->ArgumentAt(count - 1) == 0)) {
    return Fail("'" + name + "' takes the arguments \"" + row->arguments + "\"");
  }
  std::vector<AttributeArgument> arguments;
  for (unsigned i = 0; i < count; ++i) {
    const Slot slot(call.state, kFirstArgument + static_cast<int>(i));
    auto argument = ReadArgument(slot, row->ArgumentAt(i), global->getContext());
    if (!argument) return argument.takeError();
    arguments.push_back(*argument);
  }
  SetAttributes(*global, AttributesOf(*global).With(row->id, arguments));
  self.state->Touch();
  return llvm::Error::success();
}

llvm::Error RemoveAttribute(Call&, IrRef self, StringRef name) {
  llvm::Expected<llvm::GlobalObject&> global = Declared(self);
  if (!global) return global.takeError();
  llvm::Expected<const AttributeRow&> row = AttributeNamed(name);
  if (!row) return row.takeError();
  if (!AttributesOf(*global).Has(row->id)) return llvm::Error::success();
  SetAttributes(*global, AttributesOf(*global).Without(row->id));
  self.state->Touch();
  return llvm::Error::success();
}

}  // namespace weft::lua
