// The Debug Adapter Protocol's requests, responses and events.

#ifndef TOOLS_DEBUGGER_CONNECTION_H_
#define TOOLS_DEBUGGER_CONNECTION_H_

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "pipeline/system/process.h"
#include "tools/editor/channel.h"

namespace weft::dap {

using editor::Utf8;

struct Request {
  int64_t number = 0;
  std::string command;
  llvm::json::Object arguments;
};

class Connection {
 public:
  explicit Connection(system::Streams streams) : channel_(streams) {}

  // Whether Receive() would return at once.
  bool HasInput() { return channel_.HasInput(); }
  // Nothing once the client has gone. Fails on what is no request.
  llvm::Expected<std::optional<Request>> Receive();

  void Respond(const Request& request, llvm::Expected<llvm::json::Object> body);
  void Notify(llvm::StringRef event, llvm::json::Object body = {});

 private:
  void Send(llvm::json::Object message);

  editor::Channel channel_;
  int64_t sent_ = 0;
};

}  // namespace weft::dap

#endif  // TOOLS_DEBUGGER_CONNECTION_H_
