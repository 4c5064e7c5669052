// JSON messages as an editor frames them, for the debug adapter and the language server. A thread
// of its own reads them, so that work can be interrupted.

#ifndef TOOLS_EDITOR_CHANNEL_H_
#define TOOLS_EDITOR_CHANNEL_H_

#include <chrono>
#include <cstdio>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "pipeline/system/process.h"

namespace weft::editor {

class Channel {
 public:
  explicit Channel(system::Streams streams);

  // Whether Receive() would return at once, after waiting at most so long for that.
  bool HasInput(std::chrono::milliseconds patience = {});
  // Nothing once the client has gone. Fails on a message that is not JSON, and may be called again.
  llvm::Expected<std::optional<llvm::json::Value>> Receive();

  void Send(const llvm::json::Value& message);

 private:
  struct Inbox;

  std::shared_ptr<Inbox> inbox_;  // the reader may outlive the channel
  std::deque<std::string> messages_;
  std::FILE* out_;
};

// An error goes on a sentence whose subject is the text: "is not JSON: ...".
llvm::Expected<llvm::json::Value> ParseJson(llvm::StringRef text);

// JSON is UTF-8, whatever a shader's names and messages are.
std::string Utf8(llvm::StringRef bytes);

}  // namespace weft::editor

#endif  // TOOLS_EDITOR_CHANNEL_H_
