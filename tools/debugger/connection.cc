#include "tools/debugger/connection.h"

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Transport.h"

namespace weft::dap {

namespace json = llvm::json;

struct Connection::Inbox {
  // Messages are framed as in the Language Server Protocol.
  void Fill(std::FILE* stream) {
    llvm::lsp::JSONTransportInputOverFile input(stream);
    for (bool is_open = true; is_open;) {
      std::string text;
      is_open = llvm::succeeded(input.readMessage(text));
      const std::scoped_lock lock(mutex);
      messages.push_back(is_open ? std::optional(std::move(text)) : std::nullopt);
      filled.notify_one();
    }
  }

  std::mutex mutex;
  std::condition_variable filled;
  std::deque<std::optional<std::string>> messages;  // nothing is the end
};

std::string Text(llvm::StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

Connection::Connection(system::Streams streams)
    : inbox_(std::make_shared<Inbox>()), out_(streams.out) {
  std::thread([inbox = inbox_, in = streams.in] { inbox->Fill(in); }).detach();
}

bool Connection::HasInput() const {
  const std::scoped_lock lock(inbox_->mutex);
  return !inbox_->messages.empty();
}

llvm::Expected<std::optional<Request>> Connection::Receive() {
  std::unique_lock lock(inbox_->mutex);
  inbox_->filled.wait(lock, [&] { return !inbox_->messages.empty(); });
  const std::optional<std::string> text = std::move(inbox_->messages.front());
  inbox_->messages.pop_front();
  if (!text) return std::nullopt;

  // The parser recurses once for each level.
  constexpr ptrdiff_t kMaxParts = 4096;
  if (std::ranges::count(*text, '[') + std::ranges::count(*text, '{') > kMaxParts)
    return llvm::createStringError("a message has too many arrays and objects");
  llvm::Expected<json::Value> message = json::parse(*text);
  if (!message)
    return llvm::createStringError("a message is not JSON: " + llvm::toString(message.takeError()));
  json::Object* fields = message->getAsObject();
  if (!fields || !fields->getInteger("seq") || !fields->getString("command"))
    return llvm::createStringError("a message is no request of the Debug Adapter Protocol");
  json::Object* arguments = fields->getObject("arguments");
  return Request{*fields->getInteger("seq"), fields->getString("command")->str(),
                 arguments ? std::move(*arguments) : json::Object()};
}

void Connection::Respond(const Request& request, llvm::Expected<json::Object> body) {
  json::Object response{{"type", "response"},
                        {"request_seq", request.number},
                        {"command", request.command},
                        {"success", static_cast<bool>(body)}};
  if (body) {
    response["body"] = std::move(*body);
  } else {
    response["message"] = Text(llvm::toString(body.takeError()));
    response["body"] = json::Object();
  }
  Send(std::move(response));
}

void Connection::Notify(llvm::StringRef event, json::Object body) {
  Send(json::Object{{"type", "event"}, {"event", event}, {"body", std::move(body)}});
}

void Connection::Send(json::Object message) {
  message["seq"] = ++sent_;
  const std::string text = llvm::formatv("{0}", json::Value(std::move(message)));
  const std::string framed = "Content-Length: " + std::to_string(text.size()) + "\r\n\r\n" + text;
  // A client that has gone shows as the end of the input.
  std::fwrite(framed.data(), 1, framed.size(), out_);
  std::fflush(out_);
}

}  // namespace weft::dap
