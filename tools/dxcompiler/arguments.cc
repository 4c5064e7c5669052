#include "tools/dxcompiler/arguments.h"

#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "tools/dxcompiler/text.h"

namespace weft::dxc {
namespace {

template <typename Character>
bool AreStrings(const Character* const* strings, uint32_t count) {
  return count == 0 ||
         (strings != nullptr && !llvm::is_contained(llvm::ArrayRef(strings, count), nullptr));
}

class Arguments final : public Object<IDxcCompilerArgs> {
 public:
  void Add(std::wstring word) { pointers_.push_back(words_.emplace_back(std::move(word)).c_str()); }

  const Wide* GetArguments() override { return pointers_.data(); }
  uint32_t GetCount() override { return pointers_.size(); }

  Status AddArguments(const Wide* arguments, uint32_t count) override {
    if (!AreStrings(arguments, count)) return kBadArgument;
    // From a copy, since they may be this object's own.
    for (const Wide word : llvm::ArrayRef(arguments, count).vec()) Add(word);
    return kOk;
  }

  Status AddArgumentsUTF8(const char* const* arguments, uint32_t count) override {
    if (!AreStrings(arguments, count)) return kBadArgument;
    for (const char* word : llvm::ArrayRef(arguments, count)) Add(Widen(word));
    return kOk;
  }

  Status AddDefines(const Define* defines, uint32_t count) override {
    if (count != 0 && defines == nullptr) return kBadArgument;
    for (const auto& [name, value] : llvm::ArrayRef(defines, count)) {
      if (name == nullptr) return kBadArgument;
      Add(L"-D");
      Add(value == nullptr ? name : std::wstring(name) + L"=" + value);
    }
    return kOk;
  }

 private:
  std::deque<std::wstring> words_;  // which never move
  std::vector<Wide> pointers_;
};

}  // namespace

Ref<IDxcCompilerArgs> MakeArguments() { return Make<Arguments>(); }

Status JoinArguments(Wide name, Wide entry, Wide profile, const Wide* arguments, uint32_t count,
                     const Define* defines, uint32_t define_count, IDxcCompilerArgs** out) {
  if (arguments == nullptr) count = 0;
  if (out == nullptr || !AreStrings(arguments, count)) return kBadArgument;
  Ref<Arguments> all = Make<Arguments>();
  if (name != nullptr) all->Add(name);
  std::wstring replaced;  // the letters of flags
  for (const auto& [letter, value] : {std::pair(L'E', entry), std::pair(L'T', profile)}) {
    if (value == nullptr || *value == 0) continue;
    all->Add({L'-', letter});
    all->Add(value);
    replaced += letter;
  }
  for (uint32_t i = 0; i < count; ++i) {
    const std::wstring_view word = arguments[i];
    const bool is_flag = word.size() >= 2 && (word[0] == L'-' || word[0] == L'/');
    // A value such as the folder /Engine/Shaders only looks like the flag /E.
    const bool is_path = word.find(L'/', 1) != std::wstring_view::npos;
    if (!is_flag || is_path || !llvm::is_contained(replaced, word[1])) {
      all->Add(arguments[i]);
    } else if (word.size() == 2) {
      ++i;
    }
  }
  const Status status = defines == nullptr ? kOk : all->AddDefines(defines, define_count);
  return Failed(status) ? status : Give(std::move(all), out);
}

}  // namespace weft::dxc
