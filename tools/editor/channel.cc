#include "tools/editor/channel.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Transport.h"

namespace weft::editor {
namespace {

namespace json = llvm::json;

// LLVM's parser recurses once for each level.
bool NestsTooDeep(llvm::StringRef text) {
  constexpr int kMaxDepth = 512;
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxDepth; ++i) {
    const char next = text[i];
    if (next == '"') in_string = !in_string;
    if (in_string) {
      i += next == '\\' ? 1 : 0;
    } else {
      depth += int{next == '[' || next == '{'} - int{next == ']' || next == '}'};
    }
  }
  return depth > kMaxDepth;
}

}  // namespace

// The command's heap never gives one thread's memory to another, so messages cross as copies.
struct Channel::Inbox {
  void Fill(std::FILE* in) {
    llvm::lsp::JSONTransportInputOverFile input(in);
    for (std::string text; !is_closed; text.clear()) {
      // A header without a length makes an empty message.
      const bool is_whole = llvm::succeeded(input.readMessage(text));
      const std::scoped_lock lock(mutex);
      is_closed = !is_whole && (input.isEndOfInput() || input.hasError());
      if (!is_closed) {
        bytes += text;
        sizes.push_back(text.size());
      }
      filled.notify_one();
    }
  }

  bool IsReady() const { return is_closed || !sizes.empty(); }

  void MoveTo(std::deque<std::string>& messages) {
    size_t start = 0;
    for (const size_t size : sizes) {
      messages.emplace_back(bytes, start, size);
      start += size;
    }
    bytes.clear();
    sizes.clear();
  }

  std::mutex mutex;
  std::condition_variable filled;
  std::string bytes;
  std::vector<size_t> sizes;
  bool is_closed = false;
};

Channel::Channel(system::Streams streams) : inbox_(std::make_shared<Inbox>()), out_(streams.out) {
  std::thread([inbox = inbox_, in = streams.in] { inbox->Fill(in); }).detach();
}

bool Channel::HasInput(std::chrono::milliseconds patience) {
  if (!messages_.empty()) return true;
  std::unique_lock lock(inbox_->mutex);
  if (patience == std::chrono::milliseconds::zero()) return inbox_->IsReady();
  return inbox_->filled.wait_for(lock, patience, [&] { return inbox_->IsReady(); });
}

llvm::Expected<std::optional<json::Value>> Channel::Receive() {
  if (messages_.empty()) {
    std::unique_lock lock(inbox_->mutex);
    inbox_->filled.wait(lock, [&] { return inbox_->IsReady(); });
    inbox_->MoveTo(messages_);
  }
  if (messages_.empty()) return std::optional<json::Value>();
  const std::string text = std::move(messages_.front());
  messages_.pop_front();

  llvm::Expected<json::Value> message = ParseJson(text);
  if (message) return std::optional<json::Value>(std::move(*message));
  return llvm::createStringError("a message " + llvm::toString(message.takeError()));
}

void Channel::Send(const json::Value& message) {
  const std::string text = llvm::formatv("{0}", message);
  const std::string whole = "Content-Length: " + std::to_string(text.size()) + "\r\n\r\n" + text;
  // A client that has gone shows as the end of the input.
  std::fwrite(whole.data(), 1, whole.size(), out_);
  std::fflush(out_);
}

llvm::Expected<json::Value> ParseJson(llvm::StringRef text) {
  if (NestsTooDeep(text)) return llvm::createStringError("has too many arrays and objects");
  llvm::Expected<json::Value> value = json::parse(text);
  if (value) return value;
  return llvm::createStringError("is not JSON: " + llvm::toString(value.takeError()));
}

std::string Utf8(llvm::StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

}  // namespace weft::editor
