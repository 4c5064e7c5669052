// Logical addressing lets a function take neither a resource nor most pointers, and drivers inline
// everything anyway. Afterwards the only calls left go to `noinline` functions that can legally be
// called, and the only other functions are entry points and exports.
//
//   main: ... f(x) ...        main: ... if (x) goto done;
//   f: if (x) return;    =>         g's body
//      g(); return;           done: ...
//
// A function with one call is moved there as it is. One with several is first completed and
// cleaned up, so that each copy is small.

#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "passes/inline/inline_call.h"
#include "pipeline/analysis/memory.h"
#include "pipeline/core/leftovers.h"
#include "pipeline/core/pass.h"
#include "pipeline/core/property.h"
#include "pipeline/core/unit.h"
#include "pipeline/ir/access_paths.h"
#include "pipeline/ir/declaration.h"
#include "pipeline/ir/operation_table.h"
#include "pipeline/ir/operations.h"
#include "pipeline/ir/walk.h"
#include "pipeline/transform/control_flow.h"
#include "pipeline/transform/promote.h"

namespace weft::inlining {
namespace {

using Calls = llvm::SmallVector<llvm::CallInst*, 8>;

llvm::Function* DefinedCallee(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->empty() && !callee->isVarArg() ? callee : nullptr;
}

Calls CallsIn(llvm::Function& function) {
  Calls calls;
  for (llvm::Instruction& instruction : InstructionsOf(function)) {
    if (DefinedCallee(instruction) != nullptr) {
      calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
    }
  }
  return calls;
}

// Whether something outside the module may call `function`.
bool IsRoot(const llvm::Function& function) {
  if (function.hasFnAttribute("hlsl.shader") ||
      function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL) {
    return true;
  }
  if (!function.hasFnAttribute(llvm::Attribute::AlwaysInline) && Declaration::Of(function)) {
    return true;
  }
  // `entry-points` has yet to call it.
  if (function.getName() == kStaticInitializer && function.use_empty()) return true;
  if (function.isDiscardableIfUnused()) return function.hasAddressTaken();
  if (!function.hasHiddenVisibility() || function.hasAddressTaken()) return true;
  // Clang leaves behind the hidden functions that it has inlined.
  return function.use_empty() && !function.hasFnAttribute(llvm::Attribute::AlwaysInline);
}

bool IsLegalArgument(llvm::Value* argument) {
  if (!argument->getType()->isPointerTy()) return !ContainsHandle(argument->getType());
  auto* local = llvm::dyn_cast<llvm::AllocaInst>(RootOf(argument));
  return local != nullptr && !ContainsHandle(local->getAllocatedType()) &&
         (PointeeOf(argument) == nullptr || PathOf(argument, PointeeOf(argument)).type != nullptr);
}

bool HasLegalCalls(llvm::Function& function) {
  llvm::Type* result = function.getReturnType();
  if (result->isPointerTy() || ContainsHandle(result)) return false;
  return llvm::all_of(function.users(), [](llvm::User* user) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call == nullptr || llvm::all_of(call->args(), IsLegalArgument);
  });
}

bool NeedsCaller(const llvm::Instruction& instruction) {
  return OperationOf(&instruction).Has(OperationRow::kNeedsCaller);
}

// Where pointer arithmetic leads shows only in the variable that the caller passes.
bool StepsFromParameter(const llvm::Instruction& instruction) {
  const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&instruction);
  return step != nullptr && !IsTypedStep(*step) && llvm::isa<llvm::Argument>(RootOf(step));
}

// A part of a variable is passed as a copy, as HLSL's `inout` is. In other compilers' IR the callee
// may reach beyond that part, or meet it again through another parameter.
bool TakesWholeVariables(llvm::Function& function) {
  llvm::SmallVector<llvm::Type*, 4> types(function.arg_size());
  return llvm::all_of(function.users(), [&](llvm::User* user) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    llvm::SmallPtrSet<llvm::Value*, 4> passed;
    return call == nullptr || llvm::all_of(llvm::zip(call->args(), types), [&](auto pair) {
             auto& [argument, type] = pair;
             if (!argument->getType()->isPointerTy() ||
                 call->isByValArgument(argument.getOperandNo()))
               return true;
             if (type == nullptr) type = PointeeOf(argument);
             return llvm::isa<llvm::AllocaInst>(argument) && PointeeOf(argument) == type &&
                    passed.insert(argument).second;
           });
  });
}

bool CanBeCalled(llvm::Function& function) {
  return HasLegalCalls(function) && llvm::none_of(InstructionsOf(function), NeedsCaller);
}

std::string SourceName(const llvm::Function& function) {
  if (const llvm::DISubprogram* subprogram = function.getSubprogram()) {
    return subprogram->getName().str();
  }
  return function.getName().str();
}

class Inliner {
 public:
  Inliner(Unit& unit, int64_t limit) : unit_(unit), limit_(limit) {}

  Outcome Run() {
    llvm::Module& module = *unit_.ir;
    for (llvm::Function& function : module) {
      if (function.empty()) continue;
      if (IsRoot(function)) facts_[&function].stays = true;
      has_calls_ |= !function.use_empty();
    }
    for (llvm::Function& function : module) {
      if (facts_.lookup(&function).stays && !Explore(function)) return Outcome::kFailed;
    }
    EraseFunctions([&](llvm::Function& function) { return !facts_.lookup(&function).finished; });
    // With a subprogram, every inlined location would have to be made anew.
    if (!unit_.options.debug.rich && !unit_.options.debug.calls) {
      for (llvm::Function* function : order_) {
        if (!facts_[function].calls.empty()) function->setSubprogram(nullptr);
      }
    }
    for (llvm::Function* function : order_) {
      if (!Complete(*function)) return Outcome::kFailed;
    }
    EraseFunctions([&](llvm::Function& function) {
      const Facts facts = facts_.lookup(&function);
      return !facts.stays && (!facts.called || function.use_empty());
    });
    return ChangedIf(changed_);
  }

 private:
  struct Facts {
    Calls calls;
    bool entered = false;
    bool finished = false;
    bool stays = false;     // in the module
    bool called = false;    // rather than inlined
    bool deferred = false;  // it will be moved into its only caller with its calls still in it
  };

  // Appends what `root` reaches to `order_`, callees first.
  bool Explore(llvm::Function& root) {
    struct Frame {
      llvm::Function* function;
      size_t next_call;
    };
    std::vector<Frame> stack;
    const auto enter = [&](llvm::Function& function) {
      if (has_calls_) changed_ |= RemoveUnreachableBlocks(function);
      changed_ |= PromoteVariables(function);
      facts_[&function].entered = true;
      if (has_calls_) facts_[&function].calls = CallsIn(function);
      stack.push_back({&function, 0});
    };
    if (!facts_[&root].entered) enter(root);
    while (!stack.empty()) {
      Frame& frame = stack.back();
      Facts& facts = facts_[frame.function];
      if (frame.next_call == facts.calls.size()) {
        facts.finished = true;
        order_.push_back(frame.function);
        stack.pop_back();
        continue;
      }
      llvm::Function* callee = facts.calls[frame.next_call++]->getCalledFunction();
      if (!facts_[callee].entered) {
        enter(*callee);
      } else if (!facts_[callee].finished) {
        Calls cycle;
        for (const Frame& outer : stack) {
          if (cycle.empty() && outer.function != callee) continue;
          cycle.push_back(facts_[outer.function].calls[outer.next_call - 1]);
        }
        ReportRecursion(cycle);
        return false;
      }
    }
    return true;
  }

  void ReportRecursion(const Calls& cycle) {
    std::string path = SourceName(*cycle.front()->getFunction());
    for (const llvm::CallInst* call : cycle)
      path += " -> " + SourceName(*call->getCalledFunction());
    unit_.Error(*cycle.back(), "recursion is not allowed: " + path);
    for (const llvm::CallInst* call : llvm::drop_end(cycle)) {
      unit_.Note(LocationOf(*call), "'" + SourceName(*call->getFunction()) + "' calls '" +
                                        SourceName(*call->getCalledFunction()) + "' here");
    }
  }

  bool MayStayCalled(llvm::Function& function) const {
    return CanBeCalled(function) && (unit_.language != Language::kIr ||
                                     (TakesWholeVariables(function) &&
                                      llvm::none_of(InstructionsOf(function), StepsFromParameter)));
  }

  // Readies `function` for its callers. Its callees are ready.
  bool Complete(llvm::Function& function) {
    Facts& facts = facts_[&function];
    const bool is_kernel = HasPhysicalPointers(*unit_.ir);
    const bool may_be_called = function.hasFnAttribute(llvm::Attribute::NoInline) &&
                               (is_kernel || HasLegalCalls(function));
    facts.deferred = !facts.stays && !may_be_called && function.hasOneUse();
    if (facts.deferred) return true;
    Calls pending = facts.calls;
    while (!pending.empty()) {
      if (!Inline(*pending.pop_back_val(), pending)) return false;
    }
    if (!facts.stays || !function.use_empty()) changed_ |= CleanUp(function);
    facts.called = may_be_called && (is_kernel || MayStayCalled(function));
    return true;
  }

  bool Inline(llvm::CallInst& call, Calls& pending) {
    llvm::Function& callee = *call.getCalledFunction();
    const Facts& facts = facts_[&callee];
    if (facts.called) return true;
    if (facts.deferred) llvm::append_range(pending, facts.calls);
    const bool is_last = !facts.stays && callee.hasOneUse();
    if (!is_last) copied_ += InstructionCount(callee);
    if (copied_ > limit_) {
      unit_.Error(call, "inlining '" + SourceName(callee) +
                            "' here copies more than the limit of " + llvm::Twine(limit_) +
                            " instructions");
      return false;
    }
    InlineCall(call, is_last ? Transfer::kMove : Transfer::kCopy);
    changed_ = true;
    return true;
  }

  // Among the functions that have or had a body.
  void EraseFunctions(llvm::function_ref<bool(llvm::Function&)> unwanted) {
    std::vector<llvm::Function*> functions;
    for (llvm::Function& function : *unit_.ir) {
      const bool had_body = !function.empty() || facts_.contains(&function);
      if (had_body && !function.isVarArg() && unwanted(function)) functions.push_back(&function);
    }
    for (llvm::Function* function : functions) function->dropAllReferences();
    for (llvm::Function* function : functions) {
      function->replaceAllUsesWith(llvm::PoisonValue::get(function->getType()));
      function->eraseFromParent();
    }
    changed_ |= !functions.empty();
  }

  Unit& unit_;
  int64_t limit_;
  int64_t copied_ = 0;
  llvm::DenseMap<llvm::Function*, Facts> facts_;
  std::vector<llvm::Function*> order_;
  bool has_calls_ = false;
  bool changed_ = false;
};

Outcome Run(Unit& unit, const PassArguments& arguments) {
  return Inliner(unit, arguments.Int("limit")).Run();
}

constexpr PassOption kOptions[] = {
    {"limit", "the most instructions to copy", int64_t{2'000'000}},
};

// Takes away the functions that call no others until only cycles, and their callers, are left.
Flaw FindRecursion(llvm::Module& module) {
  llvm::DenseMap<const llvm::Function*, size_t> calls_left;
  std::vector<const llvm::Function*> done;
  for (llvm::Function& function : module) {
    if (!function.empty() && (calls_left[&function] = CallsIn(function).size()) == 0)
      done.push_back(&function);
  }
  for (size_t i = 0; i < done.size(); ++i) {
    for (const llvm::Use& use : done[i]->uses()) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
      if (call == nullptr || !call->isCallee(&use) || DefinedCallee(*call) == nullptr) continue;
      if (--calls_left[call->getFunction()] == 0) done.push_back(call->getFunction());
    }
  }
  for (const llvm::Function& function : module) {
    if (calls_left.lookup(&function) != 0)
      return "@" + function.getName().str() + " leads to recursion";
  }
  return std::nullopt;
}

// `import-resources` cannot follow one through a call.
bool PassesForeignResource(const llvm::Function& function) {
  const auto is_resource = [](llvm::Value* argument) {
    const auto* local = argument->getType()->isPointerTy()
                            ? llvm::dyn_cast<llvm::AllocaInst>(RootOf(argument))
                            : nullptr;
    return HoldsResource(local != nullptr ? local->getAllocatedType() : argument->getType());
  };
  return HoldsResource(function.getReturnType()) ||
         llvm::any_of(function.users(), [&](const llvm::User* user) {
           const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
           return call != nullptr && llvm::any_of(call->args(), is_resource);
         });
}

Flaw Verify(const Unit& unit) {
  for (llvm::Function& function : *unit.ir) {
    if (function.empty() || function.isVarArg() || function.use_empty()) continue;
    const bool is_foreign =
        unit.language == Language::kIr && !function.hasFnAttribute(llvm::Attribute::NoInline);
    if (CanBeCalled(function) && !(is_foreign && PassesForeignResource(function))) continue;
    return "@" + function.getName().str() + " takes or needs what only its caller can have";
  }
  return FindRecursion(*unit.ir);
}

}  // namespace
}  // namespace weft::inlining

namespace weft::passes {

const Pass& Inline() {
  static constexpr std::string_view kIncludes[] = {"promote-variables"};
  static constexpr Pass kPass = {
      .name = "inline",
      .summary = "Replace calls by the bodies of their functions",
      .options = inlining::kOptions,
      .needs = {Property::kTokens},
      .provides = {Property::kInlined},
      .invalidates = {Property::kReducible, Property::kStructured, Property::kPromoted,
                      Property::kUnrolled, Property::kDirectResources, Property::kFinished},
      .includes = kIncludes,
      .verify = inlining::Verify,
      .run = inlining::Run,
  };
  return kPass;
}

}  // namespace weft::passes
