#include "tools/lsp/endpoint.h"

#include <utility>

#include "pipeline/system/crashes.h"

namespace weft::lsp {
namespace {

json::Object Describe(llvm::Error error) {
  ErrorCode code = ErrorCode::RequestFailed;
  std::string message;
  llvm::handleAllErrors(
      std::move(error),
      [&](const llvm::lsp::LSPError& own) {
        code = own.code;
        message = own.message;
      },
      [&](const llvm::ErrorInfoBase& other) { message = other.message(); });
  return json::Object{{"code", static_cast<int>(code)}, {"message", Utf8(message)}};
}

}  // namespace

llvm::Error Refuse(ErrorCode code, const llvm::Twine& message) {
  return llvm::make_error<llvm::lsp::LSPError>(message.str(), code);
}

const json::Value* Find(const json::Object& object, llvm::ArrayRef<llvm::StringRef> keys) {
  const json::Value* value = object.get(keys.front());
  if (value == nullptr || keys.size() == 1) return value;
  const json::Object* inner = value->getAsObject();
  return inner != nullptr ? Find(*inner, keys.drop_front()) : nullptr;
}

std::optional<llvm::StringRef> FindString(const json::Object& object,
                                          llvm::ArrayRef<llvm::StringRef> keys) {
  const json::Value* value = Find(object, keys);
  return value != nullptr ? value->getAsString() : std::nullopt;
}

bool IsTrue(const json::Object& object, llvm::ArrayRef<llvm::StringRef> keys) {
  const json::Value* value = Find(object, keys);
  return value != nullptr && value->getAsBoolean().value_or(false);
}

void Endpoint::ReadOne() {
  llvm::Expected<std::optional<json::Value>> read = channel_.Receive();
  if (!read)
    return Answer(nullptr, Refuse(ErrorCode::ParseError, llvm::toString(read.takeError())));
  is_closed_ = !*read;
  if (is_closed_) return;
  json::Object none;
  json::Object& fields = (*read)->getAsObject() != nullptr ? *(*read)->getAsObject() : none;
  const std::optional<llvm::StringRef> method = fields.getString("method");
  if (!method && (fields.get("result") != nullptr || fields.get("error") != nullptr)) return;

  const json::Value* id = fields.get("id");
  const bool has_good_id = id != nullptr && (id->getAsNumber() || id->getAsString());
  if (!method || (id != nullptr && !has_good_id)) {
    return Answer(has_good_id ? *id : nullptr,
                  Refuse(ErrorCode::InvalidRequest,
                         "a request needs a method, and a number or a string as its id"));
  }
  Message message = {.method = method->str()};
  if (id != nullptr) message.id = *id;
  if (json::Object* params = fields.getObject("params")) message.params = std::move(*params);
  if (message.method != "$/cancelRequest" || message.id) {
    waiting_.push_back(std::move(message));
  } else if (const json::Value* cancelled = message.params.get("id")) {
    Cancel(*cancelled);
  }
}

void Endpoint::Cancel(const json::Value& id) {
  if (current_ != nullptr && current_->id && *current_->id == id) current_->is_cancelled = true;
  for (Message& message : waiting_) message.is_cancelled |= message.id && *message.id == id;
}

bool Endpoint::HasInput(std::chrono::milliseconds patience) {
  while (waiting_.empty() && !is_closed_ && channel_.HasInput(patience)) ReadOne();
  return !waiting_.empty() || is_closed_;
}

std::optional<Endpoint::Message> Endpoint::Receive() {
  while (waiting_.empty() && !is_closed_) ReadOne();
  if (waiting_.empty()) return std::nullopt;
  Message message = std::move(waiting_.front());
  waiting_.pop_front();
  return message;
}

llvm::Error Endpoint::CheckCancelled() {
  while (!is_closed_ && channel_.HasInput()) ReadOne();
  if (current_ == nullptr || !current_->is_cancelled) return llvm::Error::success();
  return Refuse(ErrorCode::RequestCancelled, "the request was cancelled");
}

bool Endpoint::Handle(Message& message, llvm::function_ref<Result()> work) {
  current_ = &message;
  std::optional<Result> result;
  const std::optional<std::string> crash = system::CatchCrash([&] {
    llvm::Error cancelled = CheckCancelled();
    result.emplace(cancelled ? Result(std::move(cancelled)) : work());
  });
  current_ = nullptr;
  if (crash) result.emplace(Refuse(ErrorCode::InternalError, "weft crashed: " + *crash));
  if (message.id) {
    Answer(*message.id, std::move(*result));
  } else if (!*result) {
    constexpr int kError = 1;
    json::Object error = Describe(result->takeError());
    Notify("window/logMessage",
           json::Object{{"type", kError},
                        {"message", message.method + ": " + error.getString("message")->str()}});
  }
  return !crash;
}

void Endpoint::Answer(json::Value id, Result result) {
  json::Object response{{"jsonrpc", "2.0"}, {"id", std::move(id)}};
  if (result) {
    response["result"] = std::move(*result);
  } else {
    response["error"] = Describe(result.takeError());
  }
  channel_.Send(std::move(response));
}

void Endpoint::Notify(llvm::StringRef method, json::Object params) {
  channel_.Send(
      json::Object{{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}});
}

void Endpoint::Ask(llvm::StringRef method, json::Value params) {
  json::Object request{{"jsonrpc", "2.0"}, {"id", ++asked_}, {"method", method}};
  if (!params.getAsNull()) request["params"] = std::move(params);
  channel_.Send(std::move(request));
}

}  // namespace weft::lsp
