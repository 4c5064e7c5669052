// What no session can show on demand: a crash, a cancellation in mid-work, and another system's
// paths.

#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "gtest/gtest.h"
#include "llvm/Support/FormatVariadic.h"
#include "passes/parse_hlsl/builtins/builtins.h"
#include "pipeline/support/paths.h"
#include "tools/lsp/descriptions.h"
#include "tools/lsp/endpoint.h"
#include "tools/lsp/files.h"

namespace weft::lsp {
namespace {

// An endpoint that reads these messages, and what it has written.
class Session {
 public:
  explicit Session(llvm::ArrayRef<std::string> messages)
      : out_(std::tmpfile()), channel_({Input(messages), out_}) {}

  bool HandleNext(llvm::function_ref<Result()> work) {
    std::optional<Endpoint::Message> message = endpoint.Receive();
    return message && endpoint.Handle(*message, work);
  }

  std::string Output() {
    std::string text(std::ftell(out_), '\0');
    std::fseek(out_, 0, SEEK_SET);
    EXPECT_EQ(std::fread(text.data(), 1, text.size(), out_), text.size());
    return text;
  }

 private:
  static std::FILE* Input(llvm::ArrayRef<std::string> messages) {
    std::FILE* file = std::tmpfile();
    for (const std::string& message : messages)
      std::fprintf(file, "Content-Length: %zu\r\n\r\n%s", message.size(), message.c_str());
    std::fseek(file, 0, SEEK_SET);
    return file;
  }

  std::FILE* out_;
  editor::Channel channel_;

 public:
  Endpoint endpoint{channel_};
};

TEST(EndpointTest, AnswersACrashAndGoesOn) {
  Session session({R"({"id": 1, "method": "a"})", R"({"id": 2, "method": "b"})"});
  EXPECT_FALSE(session.HandleNext([]() -> Result { std::abort(); }));
  EXPECT_TRUE(session.HandleNext([] { return "fine"; }));
  const std::string output = session.Output();
  EXPECT_TRUE(
      llvm::StringRef(output).contains(R"({"error":{"code":-32603,"message":"weft crashed)"))
      << output;
  EXPECT_TRUE(llvm::StringRef(output).ends_with(R"({"id":2,"jsonrpc":"2.0","result":"fine"})"))
      << output;
}

TEST(EndpointTest, StopsWhatIsCancelled) {
  Session session({R"({"id": 1, "method": "long"})", R"({"id": "2", "method": "waiting"})",
                   R"({"method": "$/cancelRequest", "params": {"id": "2"}})",
                   R"({"method": "$/cancelRequest", "params": {"id": 1}})"});
  session.HandleNext([&]() -> Result {
    for (;; std::this_thread::yield()) {
      if (llvm::Error error = session.endpoint.CheckCancelled()) return error;
    }
  });
  session.HandleNext([] {
    ADD_FAILURE() << "a cancelled request was started";
    return nullptr;
  });
  EXPECT_EQ(llvm::StringRef(session.Output()).count(R"("code":-32800)"), 2U);
}

TEST(FilesTest, UrisKeepDriveLettersAndEscapes) {
  EXPECT_EQ(PathOfUri("file:///c%3A/My%20Game/a.hlsl"), "c:/My Game/a.hlsl");
  EXPECT_EQ(PathOfUri("file:///C:/a/../b.hlsl"), "C:/b.hlsl");
  EXPECT_EQ(UriOfPath(kHasWindowsPaths ? "C:/My Game/#1.hlsl" : "/C:/My Game/#1.hlsl"),
            "file:///C:/My%20Game/%231.hlsl");
  EXPECT_EQ(PathOfUri("untitled:1"), std::nullopt);
}

TEST(DescriptionsTest, EveryBuiltinHasOne) {
  for (const llvm::StringRef name : hlsl::BuiltinNames()) {
    EXPECT_FALSE(DescribeIntrinsic(name, /*is_method=*/false).empty()) << name.str();
  }
  hlsl::TypeTable types(/*enable_16bit_types=*/true);
  for (const ObjectKind& kind : ObjectTable()) {
    for (const llvm::StringRef name :
         hlsl::BuiltinNames(types.Object(&kind, types.Get(hlsl::Scalar::kFloat)))) {
      EXPECT_FALSE(DescribeIntrinsic(name, /*is_method=*/true).empty()) << name.str();
    }
  }
}

}  // namespace

}  // namespace weft::lsp
