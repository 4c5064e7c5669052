#include "tools/batch/reporter.h"

#include <chrono>
#include <mutex>
#include <string>
#include <utility>

#include "llvm/Support/FormatVariadic.h"

namespace weft::batch {
namespace {

constexpr char kEraseLine[] = "\r\x1b[K";
constexpr size_t kBarWidth = 40;
constexpr std::chrono::milliseconds kRedrawInterval(50);

}  // namespace

void Reporter::Finished(size_t job, std::string messages) {
  const std::scoped_lock lock(mutex_);
  waiting_.emplace(job, std::move(messages));
  std::string text;
  while (auto next = waiting_.extract(shown_)) {
    text += next.mapped();
    ++shown_;
  }
  if (!text.empty() || shown_ == total_) out_ << (has_bar_ ? kEraseLine : "") + text;
  if (!has_bar_ || shown_ == total_) return;
  if (!text.empty() || std::chrono::steady_clock::now() - drawn_ > kRedrawInterval) DrawBar();
}

void Reporter::DrawBar() {
  const size_t finished = shown_ + waiting_.size();
  std::string bar(kBarWidth * finished / total_, '#');
  bar.resize(kBarWidth, '-');
  out_ << llvm::formatv("{0}[{1}] {2}/{3}", kEraseLine, bar, finished, total_).str();
  drawn_ = std::chrono::steady_clock::now();
}

}  // namespace weft::batch
