#include <cstdio>

#include "shaders.h"

int main() {
  constexpr uint32_t kMagicNumber = 0x07230203;
  for (const shaders::Shader* shader : shaders::kAll) {
    std::printf("%s: %zu bytes\n", shader->name, shader->size);
    if (shader->code[0] != kMagicNumber) return 1;
  }
  return shaders::kAll.size() == 5 && shaders::kAll[0] == &shaders::checked ? 0 : 1;
}
