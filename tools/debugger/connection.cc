#include "tools/debugger/connection.h"

#include <utility>

namespace weft::dap {

namespace json = llvm::json;

llvm::Expected<std::optional<Request>> Connection::Receive() {
  llvm::Expected<std::optional<json::Value>> message = channel_.Receive();
  if (!message) return message.takeError();
  if (!*message) return std::nullopt;
  json::Object* fields = (*message)->getAsObject();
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
    response["message"] = Utf8(llvm::toString(body.takeError()));
    response["body"] = json::Object();
  }
  Send(std::move(response));
}

void Connection::Notify(llvm::StringRef event, json::Object body) {
  Send(json::Object{{"type", "event"}, {"event", event}, {"body", std::move(body)}});
}

void Connection::Send(json::Object message) {
  message["seq"] = ++sent_;
  channel_.Send(std::move(message));
}

}  // namespace weft::dap
