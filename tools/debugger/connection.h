// The Debug Adapter Protocol's messages, on standard input and output. A thread of its own reads
// them, so that a running shader can be paused.

#ifndef TOOLS_DEBUGGER_CONNECTION_H_
#define TOOLS_DEBUGGER_CONNECTION_H_

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "pipeline/system/process.h"

namespace weft::dap {

struct Request {
  int64_t number = 0;
  std::string command;
  llvm::json::Object arguments;
};

class Connection {
 public:
  explicit Connection(system::Streams streams);

  // Whether Receive() would return at once.
  bool HasInput() const;
  // Nothing once the client has gone. Fails on what is no request.
  llvm::Expected<std::optional<Request>> Receive();

  void Respond(const Request& request, llvm::Expected<llvm::json::Object> body);
  void Notify(llvm::StringRef event, llvm::json::Object body = {});

 private:
  struct Inbox;

  void Send(llvm::json::Object message);

  std::shared_ptr<Inbox> inbox_;  // the reader may outlive the connection
  std::FILE* out_;
  int64_t sent_ = 0;
};

// JSON is UTF-8, whatever a shader's names and messages are.
std::string Text(llvm::StringRef bytes);

}  // namespace weft::dap

#endif  // TOOLS_DEBUGGER_CONNECTION_H_
