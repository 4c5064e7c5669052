// A unit as Lua holds it. Handles to its parts share the state, which tells them when they are
// stale.

#ifndef LUA_BINDINGS_UNIT_HANDLE_H_
#define LUA_BINDINGS_UNIT_HANDLE_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lua/bindings/binding.h"
#include "lua/bindings/loose_ends.h"
#include "pipeline/core/unit.h"
#include "pipeline/run/runner.h"

namespace weft::lua {

struct FlowFacts;
struct SpirvView;

struct Timing {
  std::string pass;
  double seconds = 0;
  bool changed = false;
  bool foreign = false;
};

struct UnitState {
  // Call after an edit.
  void Touch() {
    ++edits;
    loose_ends.Remember(std::exchange(unit->properties, {}));
  }
  // Fails if edits have left the IR invalid, since LLVM's analyses and passes may crash on that.
  llvm::Error CheckEdits();
  // Call before code is added.
  void PrepareToAdd();
  // Call when a script has done editing. Leaves invalid IR as it is.
  void FinishEdits();
  // Call when passes have run, which may have moved or replaced anything.
  void ForgetSpirv() { spirv.reset(); }

  Unit* unit = nullptr;  // null once a borrowed unit has gone back
  std::unique_ptr<Unit> owned;
  size_t edits = 0;
  size_t edits_checked = 0;
  LooseEnds loose_ends;
  std::vector<Timing> timings;
  std::shared_ptr<FlowFacts> flow;
  std::shared_ptr<SpirvView> spirv;
};

struct UnitHandle {
  static const Class& Descriptor();
  static UnitHandle Own(Unit unit);
  llvm::Error Check() const;
  const void* Identity() const { return state.get(); }
  Unit& operator*() const { return *state->unit; }
  Unit* operator->() const { return state->unit; }

  std::shared_ptr<UnitState> state;
};

// Lends a unit that C++ owns to Lua, for the life of this object.
class BorrowedUnit {
 public:
  explicit BorrowedUnit(Unit& unit) { handle_.state->unit = &unit; }
  ~BorrowedUnit() { handle_.state->unit = nullptr; }

  const UnitHandle& handle() const { return handle_; }

 private:
  UnitHandle handle_ = {std::make_shared<UnitState>()};
};

// Keeps a unit's state up to date while passes run on it.
class TimeKeeper : public RunObserver {
 public:
  explicit TimeKeeper(UnitState& state) : state_(state) {}
  bool After(const Unit& unit, const PassRun& run) override;

 private:
  UnitState& state_;
};

// What a unit is compiled for and with, as a pipeline's conditions see it.
struct OptionsHandle {
  static const Class& Descriptor();
  static OptionsHandle Of(const Unit& unit) { return {unit.options, unit.triple, unit.language}; }
  llvm::Error Check() const { return llvm::Error::success(); }

  Options options;
  llvm::Triple triple;
  Language language;
};

// Reads a table such as { profile = "cs_6_5", defines = { "N=4" } }.
llvm::Expected<Options> ReadOptions(Fields& fields);

// An error that holds the unit's diagnostics from number `first` on, rendered.
llvm::Error FailWithDiagnostics(const Unit& unit, size_t first = 0);

llvm::ArrayRef<Member> UnitFunctions();

}  // namespace weft::lua

#endif  // LUA_BINDINGS_UNIT_HANDLE_H_
