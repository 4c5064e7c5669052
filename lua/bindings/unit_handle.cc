#include "lua/bindings/unit_handle.h"

#include <optional>
#include <utility>

#include "llvm/Support/Path.h"
#include "lua/bindings/ir_details.h"
#include "lua/bindings/ir_globals.h"
#include "lua/bindings/ir_handles.h"
#include "lua/bindings/jobs.h"
#include "lua/bindings/spirv_handles.h"
#include "lua/host/interpreter.h"
#include "passes/registry.h"
#include "pipeline/debug/diff.h"
#include "pipeline/debug/listing.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/run/load.h"
#include "pipeline/run/properties.h"
#include "pipeline/run/read_ir.h"
#include "pipeline/run/render_diagnostics.h"
#include "pipeline/run/saved_unit.h"
#include "pipeline/spirv/lines.h"
#include "pipeline/support/files.h"

namespace weft::lua {
namespace {

using llvm::StringRef;

llvm::Expected<UnitHandle> Adopt(Unit unit) {
  if (unit.HasErrors()) return FailWithDiagnostics(unit);
  unit.options.debug.calls = true;
  return UnitHandle::Own(std::move(unit));
}

llvm::Expected<UnitHandle> Load(Call& call, StringRef path, Slot table) {
  call.interpreter().NoteOutsideUse();
  Fields fields(table);
  llvm::Expected<Options> options = ReadOptions(fields);
  if (!options) return options.takeError();
  return Adopt(LoadUnit(path, std::move(*options)));
}

llvm::Expected<UnitHandle> Source(Call& call, std::string text, Slot table) {
  call.interpreter().NoteOutsideUse();  // it may include files
  StringRef name = "<source>";
  Fields fields(table);
  llvm::Expected<Options> options = ReadOptions(fields.Get("name", name));
  if (!options) return options.takeError();
  return Adopt(CreateUnit(name, std::move(text), std::move(*options)));
}

StringRef FormName(Call&, const UnitHandle& self) { return RowOf(self->form).name; }

std::string Path(Call&, const UnitHandle& self) { return self->files.front().path; }

OptionsHandle OptionsOf(Call&, const UnitHandle& self) { return OptionsHandle::Of(*self); }

llvm::Expected<std::string> Text(Call&, const UnitHandle& self) {
  if (llvm::Error error = self.state->CheckEdits()) return error;
  return UnitBody(*self);
}

llvm::Expected<std::string> Serialize(Call&, const UnitHandle& self) {
  if (llvm::Error error = self.state->CheckEdits()) return error;
  return SaveUnit(*self);
}

llvm::Expected<std::string> Bytes(Call&, const UnitHandle& self) {
  if (self->form != Form::kBinary) {
    return Fail("the unit is " + RowOf(self->form).phrase + ", not yet a binary");
  }
  return std::string(reinterpret_cast<const char*>(self->binary.data()), self->binary.size() * 4);
}

llvm::Error Save(Call& call, const UnitHandle& self, StringRef path) {
  call.interpreter().NoteOutsideUse();
  if (self->HasErrors()) return Fail("a unit with errors cannot be saved");
  const StringRef extension = llvm::sys::path::extension(path);
  const bool as_binary = extension == ".spv" || (self->form == Form::kBinary &&
                                                 extension != ".weft" && extension != ".spvasm");
  llvm::Expected<std::string> contents = as_binary ? Bytes(call, self) : Serialize(call, self);
  return contents ? WriteFile(path, *contents) : contents.takeError();
}

llvm::Expected<UnitHandle> Clone(Call&, const UnitHandle& self) {
  if (llvm::Error error = self.state->CheckEdits()) return error;
  return UnitHandle::Own(CloneUnit(*self));
}

llvm::Expected<std::optional<std::string>> Diff(Call&, const UnitHandle& self,
                                                const UnitHandle& other) {
  if (llvm::Error error = llvm::joinErrors(self.state->CheckEdits(), other.state->CheckEdits()))
    return error;
  std::string diff = UnifiedDiff(UnitBody(*self), UnitBody(*other));
  return diff.empty() ? std::nullopt : std::optional(std::move(diff));
}

llvm::Expected<std::vector<StringRef>> PropertiesOf(Call&, const UnitHandle& self) {
  if (llvm::Error error = self.state->CheckEdits()) return error;
  std::vector<StringRef> names;
  for (const PropertyRow& row : PropertyTable()) {
    if (self->form != row.form || VerifyProperty(*self, row.property, StockPasses())) continue;
    names.push_back(row.name);
  }
  return names;
}

std::vector<Record> Files(Call&, const UnitHandle& self) {
  std::vector<Record> files;
  for (const auto& [path, text] : self->files) files.push_back({{"path", path}, {"text", text}});
  return files;
}

std::vector<Record> Diagnostics(Call&, const UnitHandle& self) {
  constexpr const char* kSeverities[] = {"note", "warning", "error"};
  std::vector<Record> records;
  for (const Diagnostic& diagnostic : self->diagnostics) {
    records.push_back({{"severity", kSeverities[static_cast<size_t>(diagnostic.severity)]},
                       {"message", diagnostic.message},
                       {"flag", diagnostic.flag},
                       {"file", diagnostic.location.file},
                       {"line", diagnostic.location.line},
                       {"column", diagnostic.location.column}});
  }
  return records;
}

std::vector<Record> Timings(Call&, const UnitHandle& self) {
  std::vector<Record> records;
  for (const auto& [pass, seconds, changed, foreign] : self.state->timings) {
    records.push_back({{"pass", pass}, {"seconds", seconds}, {"changed", changed}});
  }
  return records;
}

llvm::Expected<std::string> Dot(Call&, const UnitHandle& self) {
  if (llvm::Error error = self.state->CheckEdits()) return error;
  return ToDot(MakeListing(*self).graphs);
}

// From an instruction of either kind, a declared global or function, or a location.
llvm::Expected<Location> ReadPlace(const UnitHandle& unit, Slot at) {
  Location location = {.file = unit->files.front().path};
  if (at.type() != LUA_TUSERDATA) {
    Fields fields(at);
    fields.Get("file", location.file).Get("line", location.line).Get("column", location.column);
    fields.Take("function_name");
    fields.Take("inlined_at");
    if (llvm::Error error = fields.Finish()) return error;
    return location;
  }
  Location found;
  if (const SpirvHandle* instruction = at.GetIf<SpirvHandle>()) {
    if (llvm::Error error = instruction->Check()) return error;
    found = spirv::Locate(instruction->state->unit->spirv, **instruction);
  } else if (IrRef ref; llvm::Error error = Read(at, ref)) {
    return error;
  } else if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(ref.value)) {
    found = LocationOf(*instruction);
  } else if (const auto* global = llvm::dyn_cast<llvm::GlobalObject>(ref.value)) {
    if (const auto declaration = Declaration::Of(*global)) found = declaration->location();
  }
  return found.line != 0 ? found : location;
}

template <Severity kSeverity>
llvm::Error Report(Call&, const UnitHandle& self, StringRef message, Slot at,
                   std::optional<StringRef> flag) {
  llvm::Expected<Location> location = ReadPlace(self, at);
  if (!location) return location.takeError();
  if (kSeverity == Severity::kError) self->Error(*location, message);
  if (kSeverity == Severity::kWarning) self->Warning(*location, flag.value_or("script"), message);
  if (kSeverity == Severity::kNote) self->Note(*location, message);
  return llvm::Error::success();
}

constexpr Member kMembers[] = {
    Method<AddHlsl>("add_hlsl"),
    Method<AddIr>("add_ir"),
    Method<Bindings>("bindings"),
    Method<Bytes>("bytes"),
    Method<Clone>("clone"),
    Method<MakeConstant>("constant"),
    Method<Definition>("definition"),
    Method<Diagnostics>("diagnostics"),
    Method<Diff>("diff"),
    Method<Dispatch>("dispatch"),
    Method<Dot>("dot"),
    Method<Report<Severity::kError>>("error"),
    Method<Files>("files"),
    Method<FindGlobal>("find"),
    Getter<FormName>("form"),
    Method<Functions>("functions"),
    Method<Globals>("globals"),
    Method<Instructions>("instructions"),
    Method<Report<Severity::kNote>>("note"),
    Getter<OptionsOf>("options"),
    Getter<Path>("path"),
    Method<PropertiesOf>("properties"),
    Method<Reflect>("reflect"),
    Method<Save>("save"),
    Method<Serialize>("serialize"),
    Method<Simulate>("simulate"),
    Method<SpirvInstructions>("spirv"),
    Method<Text>("text"),
    Method<Timings>("timings"),
    Method<TypeInfo>("type_info"),
    Method<Report<Severity::kWarning>>("warn"),
};

}  // namespace

llvm::Error UnitState::CheckEdits() {
  if (edits == edits_checked || unit->form != Form::kIr) return llvm::Error::success();
  loose_ends.CompleteTokens(*unit->ir);
  if (llvm::Error error = VerifyIr(*unit->ir)) {
    return Fail("the unit's IR is invalid: " + llvm::toString(std::move(error)));
  }
  edits_checked = edits;
  return llvm::Error::success();
}

void UnitState::PrepareToAdd() {
  if (!loose_ends.IsOpen()) loose_ends.NoteLowering(*unit, !llvm::errorToBool(CheckEdits()));
}

void UnitState::FinishEdits() {
  if (!loose_ends.IsOpen() || llvm::errorToBool(CheckEdits())) return;
  loose_ends.Lower(*unit);
  flow.reset();
}

bool TimeKeeper::After(const Unit&, const PassRun& run) {
  state_.timings.push_back(
      {run.label.str(), run.seconds, run.outcome == Outcome::kChanged, run.step.foreign});
  state_.ForgetSpirv();
  state_.loose_ends = {};
  if (run.outcome != Outcome::kUnchanged) ++state_.edits;
  if (run.outcome != Outcome::kFailed) state_.edits_checked = state_.edits;
  return true;
}

const Class& UnitHandle::Descriptor() {
  static constexpr Class kClass = {"weft.Unit", kMembers};
  return kClass;
}

UnitHandle UnitHandle::Own(Unit unit) {
  auto state = std::make_shared<UnitState>();
  state->owned = std::make_unique<Unit>(std::move(unit));
  state->unit = state->owned.get();
  return {std::move(state)};
}

llvm::Error UnitHandle::Check() const {
  if (state->unit != nullptr) return llvm::Error::success();
  return Fail("stale handle: this unit's compilation is over; keep a unit:clone() instead");
}

llvm::Error FailWithDiagnostics(const Unit& unit, size_t first) {
  const std::string text = RenderDiagnostics(llvm::ArrayRef(unit.diagnostics).drop_front(first),
                                             unit.files, {.color = false});
  return Fail("the unit has errors:\n" + StringRef(text).rtrim());
}

llvm::ArrayRef<Member> UnitFunctions() {
  static constexpr Member kFunctions[] = {Method<Load>("load"), Method<Source>("source")};
  return kFunctions;
}

}  // namespace weft::lua
