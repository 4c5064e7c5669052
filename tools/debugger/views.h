// What a stopped shader looks like to an editor: threads, frames, scopes and variables. The numbers
// that it hands out are good until the shader moves.

#ifndef TOOLS_DEBUGGER_VIEWS_H_
#define TOOLS_DEBUGGER_VIEWS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "pipeline/execute/debugger/debugger.h"

namespace weft::dap {

using Body = llvm::Expected<llvm::json::Object>;

// The protocol counts threads from 1.
inline int64_t IdOfThread(uint64_t number) { return static_cast<int64_t>(number) + 1; }
inline uint64_t ThreadOf(const llvm::json::Object& arguments) {
  return arguments.getInteger("threadId").value_or(1) - 1;
}

// What the client calls the first line and the first column.
struct Origin {
  int line = 1;
  int column = 1;
};

class Views {
 public:
  // `focus` is the thread that has stopped.
  Views(debugger::Debugger& debugger, Origin origin, uint64_t focus)
      : debugger_(debugger), origin_(origin), focus_(focus) {}

  Body Threads(const llvm::json::Object& arguments);
  Body StackTrace(const llvm::json::Object& arguments);
  Body Scopes(const llvm::json::Object& arguments);
  Body Variables(const llvm::json::Object& arguments);
  Body Evaluate(const llvm::json::Object& arguments);

 private:
  struct Place {
    const sim::Thread* thread;
    debugger::Frame frame;
  };

  struct List {
    uint64_t size;
    bool is_indexed;
    std::function<llvm::json::Object(uint64_t index)> item;
  };

  llvm::Expected<Place> PlaceOf(const llvm::json::Object& arguments);
  // Gives the object the fields that refer to the list.
  llvm::json::Object With(llvm::json::Object object, List list);
  List ListOf(std::vector<debugger::NamedValue> values);
  llvm::json::Object Variable(const std::string& name, const debugger::Value& value);
  llvm::json::Object AcrossLanes(const Place& place, const std::string& name);

  debugger::Debugger& debugger_;
  Origin origin_;
  uint64_t focus_;
  std::vector<Place> places_;
  std::vector<List> lists_;
};

}  // namespace weft::dap

#endif  // TOOLS_DEBUGGER_VIEWS_H_
