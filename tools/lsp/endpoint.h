// JSON-RPC: each request gets one answer, even if it is malformed, cancelled or makes weft crash.

#ifndef TOOLS_LSP_ENDPOINT_H_
#define TOOLS_LSP_ENDPOINT_H_

#include <chrono>
#include <deque>
#include <optional>
#include <string>

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"
#include "tools/editor/channel.h"

namespace weft::lsp {

namespace json = llvm::json;
using editor::Utf8;
using llvm::lsp::ErrorCode;

using Result = llvm::Expected<json::Value>;

// An error for the client.
llvm::Error Refuse(ErrorCode code, const llvm::Twine& message);

// The value that the keys lead to, or null.
const json::Value* Find(const json::Object& object, llvm::ArrayRef<llvm::StringRef> keys);
std::optional<llvm::StringRef> FindString(const json::Object& object,
                                          llvm::ArrayRef<llvm::StringRef> keys);
bool IsTrue(const json::Object& object, llvm::ArrayRef<llvm::StringRef> keys);

class Endpoint {
 public:
  struct Message {
    std::optional<json::Value> id;  // none for a notification
    std::string method;
    json::Object params;
    bool is_cancelled = false;
  };

  explicit Endpoint(editor::Channel& channel) : channel_(channel) {}

  // Whether Receive() would return at once, after waiting at most so long for that.
  bool HasInput(std::chrono::milliseconds patience = {});
  // Nothing once the client has gone.
  std::optional<Message> Receive();

  // Does the work, unless the message is cancelled, and answers if it is a request. Returns false
  // after a crash, which may have left anything that the work touched half done.
  bool Handle(Message& message, llvm::function_ref<Result()> work);
  // An error once the request that is being handled is cancelled. Long work asks now and then.
  llvm::Error CheckCancelled();

  void Notify(llvm::StringRef method, json::Object params);
  // A request to the client, whose answer is dropped.
  void Ask(llvm::StringRef method, json::Value params = nullptr);

 private:
  void ReadOne();
  void Cancel(const json::Value& id);
  void Answer(json::Value id, Result result);

  editor::Channel& channel_;
  std::deque<Message> waiting_;
  Message* current_ = nullptr;
  bool is_closed_ = false;
  int64_t asked_ = 0;
};

}  // namespace weft::lsp

#endif  // TOOLS_LSP_ENDPOINT_H_
